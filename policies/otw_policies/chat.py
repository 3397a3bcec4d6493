"""Commands that the user types in the chat, for otw and not for the model."""

COMMANDS = frozenset({"undo", "why", "list", "pause", "resume"})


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
