"""The Gemini API, as far as Gemini CLI needs it."""

import json

from support.scripted_api import Request, ScriptedApi, strings


class GeminiApi(ScriptedApi):
    def serves(self, path):
        return path.endswith((":generateContent", ":streamGenerateContent"))

    def read(self, body):
        declared = (tool.get("functionDeclarations", []) for tool in body.get("tools", []))
        tools = [function["name"] for functions in declared for function in functions]
        return Request(body, "\n".join(strings(body["contents"][-1:])), tools, wants_json=False)

    def respond(self, rule, request, path):
        parts = [{"functionCall": {"name": t["name"], "args": t["input"]}} for t in rule.tools]
        if rule.text or not parts:
            parts.insert(0, {"text": rule.text or "ok"})
        used = rule.input_tokens
        answer = {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": used, "totalTokenCount": used + 5},
        }
        if ":stream" in path:
            return "text/event-stream", f"data: {json.dumps(answer)}\n\n"
        return "application/json", json.dumps(answer)
