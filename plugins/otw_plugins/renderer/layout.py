"""The layout that the built-in renderers share. Each supplies only its words."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from otw.api import Block, Quote


class Wording(NamedTuple):
    first: str
    later: str
    standing: str
    reminders: str
    call: str
    stop: str
    call_again: str
    call_firm: str
    stop_again: str
    no_permission: str
    today: str
    days: str
    times: str
    about: str
    marks: str = '""'


def lay_out(block: Block, words: Wording) -> str:
    standing = [_line(quote, words) for quote in block.standing]
    reminders = [_line(quote, words) for quote in block.reminders]
    if block.purpose != "context":
        opening, outcome = words.stop, words.stop_again
        if block.purpose == "call":
            opening, outcome = words.call, words.call_firm if block.firm else words.call_again
        return "\n".join([opening, *standing, *reminders, outcome, words.no_permission])
    lines = [words.first if block.first else words.later]
    if standing:
        lines += [words.standing, *standing]
    if reminders and (standing or block.first):
        lines.append(words.reminders)
    return "\n".join(lines + reminders)


def _line(quote: Quote, words: Wording) -> str:
    notes = [words.days.format(quote.days) if quote.days else words.today]
    if quote.count > 1:
        notes.append(words.times.format(quote.count))
    if quote.about:
        notes.append(words.about.format(quote.about))
    return f"- {words.marks[0]}{quote.text}{words.marks[1]} ({', '.join(notes)})"
