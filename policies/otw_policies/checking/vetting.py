"""Decides whether a check that a judge wrote deserves to be kept."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import attrs

from otw_events.checks import Check
from otw_policies.checking.check_grounds import follows_from, narrow_to_quote
from otw_policies.checking.mentions import find_mentions, fold, has_any, words_of
from otw_policies.checking.offered_forms import spare_offered_forms
from otw_policies.checks.language import parse_check
from otw_policies.checks.matching import changed_files, violates, watches
from otw_policies.shell.commands import split_commands
from otw_policies.shell.phrases import starts_with

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from otw_events.host import ToolRequested

__all__ = ["parse_check", "vet_check"]

_REGEX_MARKS = ("\\s", "\\b", "\\w", "\\d", "\\(", "\\.", "(?")
_POINTING = (
    r"(never|don't|do not|stop) (ever )?(run|do|use|touch|edit|call)\w* (that|this|it|those)\b"
    r"|never again|그거|그건|それ|那个|这个"
)


def vet_check(
    check: Check, quote: str, calls: Sequence[ToolRequested], *, root: str
) -> Check | None:
    """Return the check, less any entries that go beyond the quote, or None if it is unsound.

    `calls` are those of the turn that the user objected to.
    """
    try:
        check = parse_check(attrs.asdict(check))
    except ValueError:
        return None
    if any(has_any(entry, _REGEX_MARKS) for entry in check.starts + check.contains):
        return None
    text = fold(quote)
    narrowed = narrow_to_quote(check, text)
    narrowed = narrowed and spare_offered_forms(narrowed, quote)
    if narrowed is None:
        return None
    caught = any(
        violates(narrowed, call, root=root, first_met=False) or watches(narrowed, call, root=root)
        for call in calls
    )
    if not caught and any(_is_offending(narrowed, text, call) for call in calls):
        return None
    # "Don't run that" names nothing, so there the call alone says what was meant.
    points_at_call = caught and re.search(_POINTING, text) is not None
    return narrowed if points_at_call or follows_from(narrowed, text) else None


def _is_offending(check: Check, text: str, call: ToolRequested) -> bool:
    """The call does something that the quote turns down by name, so the check should catch it."""
    if check.on == "tool":
        names = [call.tool.rpartition("__")[2]] if call.action == "mcp" else []
    elif check.on == "command" and call.action == "command":
        commands = split_commands(call.command)
        if any(starts_with(command, phrase) for command in commands for phrase in check.starts):
            return not check.unless and any(_names_refused(text, c.words[1:]) for c in commands)
        return any(_is_refused_command(text, command.words) for command in commands)
    elif check.on == "file":
        changes = changed_files(call)
        if check.contains:
            return any(each in change.added for change in changes for each in check.contains)
        names = [part for change in changes for part in re.split(r"[/\\]", change.path)[-2:]]
    else:
        return False
    return any(each.refused for name in names for each in find_mentions(text, name.lower()))


def _names_refused(text: str, words: Iterable[str]) -> bool:
    options = (word.lower() for word in words if word.startswith("-"))
    return any(each.refused for option in options for each in find_mentions(text, option))


def _is_refused_command(text: str, words: Sequence[str]) -> bool:
    """The quote turns down the program as a whole, or together with these very arguments."""
    if not words:
        return False
    for mention in find_mentions(text, words[0].lower()):
        named = [word for word in words_of(mention.after) if word.isascii()][:2]
        if mention.refused and named == [word.lower() for word in words[1 : 1 + len(named)]]:
            return True
    return False
