"""Commands that the user types in the chat, for otw and not for the model."""

import re

COMMANDS = frozenset({"undo", "why", "list", "pause", "resume", "help", "keep", "drop"})
MAX_NAMING_WORDS = 8
"""More after `otw forget` is talk about the command."""

_REMEMBER = re.compile(r"remember(\s+everywhere)?\s*[:：]", re.IGNORECASE)
_ANSWERED = "|".join((*sorted(COMMANDS), r"forget(?:\s+\w+\s+--yes)?"))
_LEFTOVER = re.compile(rf"\A(?:\s*otw\s+(?:{_ANSWERED})(?!(?:s|e?d|t?ing)\b))+\s*", re.IGNORECASE)


def chat_command(prompt: str) -> tuple[str, str] | None:
    """The command's name and its text. A prompt that merely mentions one is no command."""
    words = prompt.split(None, 1)
    if len(words) != 2 or words[0].lower() != "otw":
        return None
    rest = words[1].strip()
    if rest.lower() in COMMANDS:
        return rest.lower(), ""
    if remember := _REMEMBER.match(rest):
        return "remember" + " everywhere" * bool(remember[1]), rest[remember.end() :].strip()
    name, *naming = rest.split(None, MAX_NAMING_WORDS + 1)
    if name.lower() == "forget" and len(naming) <= MAX_NAMING_WORDS and "\n" not in rest:
        return "forget", " ".join(naming)
    return None


def without_command(words: str) -> str:
    """Some hosts leave an answered command in the input box, and the user types on after it."""
    return _LEFTOVER.sub("", words, count=1)
