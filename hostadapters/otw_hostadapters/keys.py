"""`Observed.key` for the user's words. A hook and a transcript must give them the same one."""


def prompt_key(turn: str, prompt: str) -> str:
    """A message sent in mid-turn shares the turn's id, so the text is part of the key."""
    return f"{turn}:{prompt}" if turn else ""


def feedback_key(call: str) -> str:
    return f"feedback:{call}" if call else ""


def answer_key(call: str) -> str:
    return f"answer:{call}" if call else ""
