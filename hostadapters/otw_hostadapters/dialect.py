"""The hook protocol that Claude Code defined, as far as other hosts speak it too."""

import json
from collections.abc import Mapping
from typing import Any

from otw.api import Channel, HostOther, Observed, Reply, TurnEnded, WindowOpened
from otw_hostadapters.payloads import required, text

ON_PROMPT: tuple[Channel, ...] = ("context", "answer", "notice")
ON_COMMAND: tuple[Channel, ...] = ("context", "notice")
"""For words that are meant for a slash command or a dialog, and so are never a chat command."""
ON_STOP: tuple[Channel, ...] = ("send_back", "notice")


def on_call(*, context: bool = True, asks: bool = False) -> tuple[Channel, ...]:
    """`asks` is for a host that opens a dialog, when somebody is there to answer it."""
    channels: dict[Channel, bool] = {"context": context, "ask": asks}
    return (*ON_STOP, *(channel for channel, taken in channels.items() if taken))


def locate(payload: Mapping[str, Any], **fields: Any) -> Observed:
    """Say where a payload's event happened. An adapter then replaces the event, if it knows it."""
    return Observed(
        event=HostOther(name=required(payload, "hook_event_name")),
        session=required(payload, "session_id"),
        agent=text(payload, "agent_id"),
        **fields,
    )


def session_start(payload: Mapping[str, Any], seen: Observed) -> Observed:
    match payload.get("source"):
        case "compact":
            # In mid-turn no prompt follows, so the brief cannot wait for one.
            return seen.replace(event=WindowOpened(source="compact"), accepts=("context", "notice"))
        case "startup" | "resume" | "fork" | "clear" as source:
            return seen.replace(event=WindowOpened(source=source), accepts=("notice",))
    return seen


def subagent_start(seen: Observed) -> Observed:
    return seen.replace(event=WindowOpened(source="subagent"), accepts=("context",))


def stop(payload: Mapping[str, Any], seen: Observed, scheduled: tuple[str, ...] = ()) -> Observed:
    ended = TurnEnded(
        answer=text(payload, "last_assistant_message"),
        continued=payload.get("stop_hook_active") is True,
        scheduled=scheduled,
    )
    return seen.replace(event=ended, accepts=ON_STOP)


def permission(reply: Reply) -> dict[str, str]:
    """Decide on a call. It is never "allow", which would grant what the user has not."""
    if not (reason := reply.send_back or reply.ask):
        return {}
    decision = "deny" if reply.send_back else "ask"
    return {"permissionDecision": decision, "permissionDecisionReason": reason}


def format_reply(event: str, reply: Reply, **specific: object) -> str:
    """Write a reply, with any further `hookSpecificOutput` fields that only one host knows."""
    output: dict[str, object] = {}
    if reply.context:
        specific["additionalContext"] = reply.context
    if event == "PreToolUse":
        specific |= permission(reply)
    elif reason := reply.answer or reply.send_back:
        output |= {"decision": "block", "reason": reason}
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event, **specific}
    if reply.notice:
        output["systemMessage"] = reply.notice
    return json.dumps(output) if output else ""
