"""The Anthropic Messages API, as far as Claude Code needs it."""

import json

from support.scripted_api import Request, ScriptedApi, new_id, strings

JSON_TOOL = "StructuredOutput"


class AnthropicApi(ScriptedApi):
    path = "/v1/messages"

    def read(self, body):
        messages = body.get("messages", [])
        start = max((i + 1 for i, m in enumerate(messages) if m["role"] == "assistant"), default=0)
        tools = [tool.get("name") for tool in body.get("tools", [])]
        return Request(body, "\n".join(strings(messages[start:])), tools, JSON_TOOL in tools)

    def events(self, rule, request):
        calls = list(rule.tools)
        if rule.structured is not None:
            calls.append({"name": JSON_TOOL, "input": rule.json_for(request)})
        blocks = [_text(rule.text or "ok")] if rule.text or not calls else []
        blocks += map(_call, calls)
        usage = {"input_tokens": rule.input_tokens, "output_tokens": 5}
        message = {
            "id": new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": request.body.get("model"),
            "content": [],
            "stop_reason": None,
            "stop_sequence": None,
            "usage": usage,
        }
        yield {"type": "message_start", "message": message}
        for index, (block, delta) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        stop = {"stop_reason": "tool_use" if calls else "end_turn", "stop_sequence": None}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}


def _text(text):
    return {"type": "text", "text": ""}, {"type": "text_delta", "text": text}


def _call(call):
    block = {"type": "tool_use", "id": new_id("toolu"), "name": call["name"], "input": {}}
    return block, {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
