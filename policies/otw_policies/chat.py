"""Commands that the user types in the chat, for otw and not for the model."""

import re

COMMANDS = frozenset({"undo", "why", "list", "pause", "resume"})

_LEFTOVER = re.compile(
    rf"\A(?:\s*otw\s+(?:{'|'.join(sorted(COMMANDS))})(?!(?:s|e?d|ing)\b))+\s*", re.IGNORECASE
)


def chat_command(prompt: str) -> tuple[str, str] | None:
    """The command's name and its text. A prompt that merely mentions one is no command."""
    words = prompt.split(None, 1)
    if len(words) != 2 or words[0].lower() != "otw":
        return None
    rest = words[1].strip()
    if rest.lower() in COMMANDS:
        return rest.lower(), ""
    name, colon, text = rest.replace("：", ":", 1 if ":" not in rest[:10] else 0).partition(":")
    return ("remember", text.strip()) if colon and name.strip().lower() == "remember" else None


def without_command(words: str) -> str:
    """Some hosts leave an answered command in the input box, and the user types on after it."""
    return _LEFTOVER.sub("", words, count=1)
