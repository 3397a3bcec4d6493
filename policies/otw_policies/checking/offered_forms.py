"""Keeps a ban on a command from catching the form of it that the same quote offers."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from otw_policies.checking.check_grounds import is_offered
from otw_policies.checking.mentions import Mention, fold
from otw_policies.shell.commands import split_commands
from otw_policies.shell.phrases import starts_with

if TYPE_CHECKING:
    from collections.abc import Iterator

    from otw_events.checks import Check

_PREFIX = r"(?<![-\w./])(?:(?:\w+=\S+|sudo|nice|timeout \d\w*) )*(?:[-\w.~/]*/)?"
_PROSE = r"(?:and|are|but|for|here|if|in|instead|is|myself|not|on|or|rather|so|to|when|with)\b"
_ARGUMENTS = rf"(?![-\w])(?: (?!{_PROSE})[-\w./:=@]*[\w/])*"
_ALLOWED = (
    r"[^,;]*(?:\b(?:is|are)(?: \w+ly| still)? (?:fine|ok|allowed)|괜찮|도 돼|ていい|てもいい|可以)"
)


def spare_offered_forms(check: Check, quote: str) -> Check | None:
    """Give "use go test -race, not go test" its `unless`, or None if no argument tells the two."""
    if not check.starts or check.contains or check.unless or check.first:
        return check
    unless: list[str] = []
    for phrase in check.starts:
        banned = phrase.split()
        for head, *arguments in _offered(quote, phrase):
            if head == banned[0]:
                unless += [word for word in arguments if word not in banned][:1]
            elif "=" in head:
                unless.append(head.partition("=")[0])
            elif "/" in head:
                path = head.removeprefix("./")
                unless += [path] if path.startswith(("/", "~")) else [path, f"./{path}"]
            else:  # `unless` can't see a wrapper such as sudo.
                return None
    return check.replace(unless=tuple(dict.fromkeys(unless)))


def _offered(quote: str, phrase: str) -> Iterator[list[str]]:
    """The command lines that the quote recommends or allows, and that the phrase matches."""
    program, _, subcommand = phrase.partition(" ")
    # Not folded, since an option's case counts.
    text = quote.replace("`", "").replace(" (", ", ")
    for form in re.finditer(_PREFIX + re.escape(program) + _ARGUMENTS, text, re.ASCII):
        before, after = fold(text[: form.start()]), fold(text[form.end() :])
        mention = Mention.between(before, after)
        offered = not mention.refused and (is_offered(mention) or re.match(_ALLOWED, after))
        # A program alone, such as .venv/bin/pip, is offered for all of its subcommands.
        line = f"{form[0]} {subcommand}" if form[0].endswith(f"/{program}") else form[0]
        if offered and any(starts_with(each, phrase) for each in split_commands(line)):
            yield form[0].split()
