"""The chat-completions API, as far as OpenCode and Copilot CLI need it."""

import json
from itertools import takewhile

from otw_policies.judging.briefing import INSTRUCTIONS
from support.scripted_api import Request, ScriptedApi, new_id, strings


class ChatApi(ScriptedApi):
    """These hosts have no structured output, so a judge's call is known by its instructions."""

    path = "/v1/chat/completions"

    def read(self, body):
        messages = body.get("messages", [])
        newest = takewhile(lambda m: m["role"] not in ("assistant", "system"), reversed(messages))
        tools = [tool[tool["type"]]["name"] for tool in body.get("tools") or []]
        judging = any(INSTRUCTIONS.strip() in text for text in strings(messages))
        return Request(body, "\n".join(strings(list(newest))), tools, judging)

    def respond(self, rule, request, path):
        text = rule.text if rule.structured is None else json.dumps(rule.json_for(request))
        message = {"role": "assistant", "content": text or (None if rule.tools else "ok")}
        if rule.tools:
            message["tool_calls"] = [_call(index, tool) for index, tool in enumerate(rule.tools)]
        streamed, used = request.body.get("stream"), rule.input_tokens
        choice = {"index": 0, "finish_reason": "tool_calls" if rule.tools else "stop"}
        completion = {
            "id": new_id("chatcmpl"),
            "object": "chat.completion.chunk" if streamed else "chat.completion",
            "created": 0,
            "model": request.body["model"],
            "choices": [choice | {"delta" if streamed else "message": message}],
            "usage": {"prompt_tokens": used, "completion_tokens": 5, "total_tokens": used + 5},
        }
        if streamed:
            return "text/event-stream", f"data: {json.dumps(completion)}\n\ndata: [DONE]\n\n"
        return "application/json", json.dumps(completion)


def _call(index, tool):
    function = {"name": tool["name"], "arguments": json.dumps(tool["input"])}
    return {"index": index, "id": new_id("call"), "type": "function", "function": function}
