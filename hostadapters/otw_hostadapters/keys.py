"""`Observed.key`. A hook and a transcript must give the user's words the same one."""

from otw.api import ToolRequested


def call_key(time: str, call: ToolRequested) -> str:
    """For a host that has no ids. Calls that run side by side can end in the same millisecond."""
    return f"{time}:{call.tool}:{call.command}" if time else ""


def prompt_key(turn: str, prompt: str) -> str:
    """A message sent in mid-turn shares the turn's id, so the text is part of the key."""
    return f"{turn}:{prompt}" if turn else ""


def feedback_key(call: str) -> str:
    return f"feedback:{call}" if call else ""


def answer_key(call: str) -> str:
    return f"answer:{call}" if call else ""
