"""Tells a custom command's expansion from the user's words, where a host does not mark it."""

import re
from collections.abc import Iterable

MIN_FIXED_CHARS = 12
"""A template with less text of its own could be anybody's opening words."""


def expanded_arguments(prompt: str, templates: Iterable[str], slot: str, filled: str) -> str | None:
    """Give the arguments of the command that a prompt is the expansion of, or else `None`.

    `slot` stands for the arguments in a template, and `filled` is a pattern for whatever else the
    host fills in. Where that leaves the arguments unclear, they are empty.
    """
    for template in map(str.strip, templates):
        fixed = [part.strip() for part in re.split(f"{re.escape(slot)}|{filled}", template)]
        if sum(map(len, fixed)) < MIN_FIXED_CHARS or not _follows(prompt, fixed):
            continue
        if re.search(filled, template) or template.count(slot) > 1:
            return ""
        # With no slot, a host puts the arguments after the template.
        before, _, after = template.partition(slot)
        rest = prompt.removeprefix(before.rstrip())
        return rest.removesuffix(after.lstrip()).strip()
    return None


def _follows(prompt: str, fixed: list[str]) -> bool:
    at = 0
    for part in fixed:
        if (at := prompt.find(part, at)) < 0:
            return False
        at += len(part)
    return prompt.startswith(fixed[0])


def typed_arguments(typed: str) -> str:
    """Give what follows a slash command's name."""
    return "".join(typed.split(maxsplit=1)[1:]) if typed.startswith("/") else ""
