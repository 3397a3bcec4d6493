"""The OpenAI Responses API, as far as Codex needs it."""

import json

from support.scripted_api import Request, ScriptedApi, new_id, strings


class ResponsesApi(ScriptedApi):
    """A call's `input` is an object for a function, and a string for a freeform tool."""

    path = "/v1/responses"

    def read(self, body):
        items = body.get("input", [])
        start = max((i + 1 for i, item in enumerate(items) if _from_model(item)), default=0)
        newest = "\n".join(strings([item for item in items[start:] if "tools" not in item]))
        tools = [name for holder in (body, *items) for name in _tool_names(holder)]
        return Request(body, newest, tools, "format" in (body.get("text") or {}))

    def events(self, rule, request):
        text = rule.text if rule.structured is None else json.dumps(rule.json_for(request))
        items = [_call(tool) for tool in rule.tools]
        if text or not items:
            items.insert(0, _message(text or "ok", "commentary" if items else "final_answer"))
        response = {"id": new_id("resp")}
        yield {"type": "response.created", "response": response}
        for item in items:
            yield {"type": "response.output_item.done", "item": item}
        used = rule.input_tokens
        usage = {"input_tokens": used, "output_tokens": 5, "total_tokens": used + 5}
        yield {"type": "response.completed", "response": response | {"usage": usage}}


def _from_model(item):
    return item.get("role") == "assistant" or item.get("type", "").endswith("_call")


def _tool_names(holder):
    for tool in holder.get("tools") or []:
        yield tool.get("name", tool.get("type"))
        yield from _tool_names(tool)


def _message(text, phase):
    return {
        "type": "message",
        "id": new_id("msg"),
        "role": "assistant",
        "phase": phase,
        "content": [{"type": "output_text", "text": text}],
    }


def _call(tool):
    call = tool | {"call_id": new_id("call")}
    if isinstance(tool["input"], str):
        return call | {"type": "custom_tool_call", "id": new_id("ctc")}
    arguments = json.dumps(call.pop("input"))
    return call | {"type": "function_call", "id": new_id("fc"), "arguments": arguments}
