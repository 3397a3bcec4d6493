"""The Gemini API, as far as Gemini CLI needs it."""

import json

from otw.api import JUDGE_INSTRUCTIONS
from support.scripted_api import Request, ScriptedApi, strings


class GeminiApi(ScriptedApi):
    def serves(self, path):
        return path.endswith((":generateContent", ":streamGenerateContent"))

    def read(self, body):
        declared = (tool.get("functionDeclarations", []) for tool in body.get("tools", []))
        tools = [function["name"] for functions in declared for function in functions]
        judging = any(JUDGE_INSTRUCTIONS.strip() in text for text in strings(body))
        return Request(body, "\n".join(strings(body["contents"][-1:])), tools, judging)

    def respond(self, rule, request, path):
        parts = [{"functionCall": {"name": t["name"], "args": t["input"]}} for t in rule.tools]
        text = rule.text if rule.structured is None else json.dumps(rule.json_for(request))
        if text or not parts:
            parts.insert(0, {"text": text or "ok"})
        used = rule.input_tokens
        answer = {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": used, "totalTokenCount": used + 5},
        }
        if ":stream" in path:
            return "text/event-stream", f"data: {json.dumps(answer)}\n\n"
        return "application/json", json.dumps(answer)
