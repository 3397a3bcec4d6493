"""Material that a person pasted without any tag."""


def without_pastes(text: str) -> list[str]:
    """Return the stretches of a text that lie outside fenced blocks."""
    return [part.strip() for part in text.split("```")[::2] if part.strip()]
