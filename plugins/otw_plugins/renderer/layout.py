"""The layout that the built-in renderers share. Each supplies only its words."""

from collections.abc import Mapping
from itertools import groupby

import attrs

from otw.api import Block, Quote, Voice


@attrs.frozen(kw_only=True)
class Wording:
    first: str
    later: str
    standing: str
    reminders: str
    call: str
    stop: str
    call_again: str
    call_firm: str
    call_ask: str
    stop_again: str
    no_permission: str
    today: str
    days: str
    times: str
    routine: str
    about: str
    also: str
    paths: str
    rules_call: str
    rules_stop: str
    rules_no_permission: str
    sources: Mapping[Voice, str]
    """The heading over the rules of one file."""
    marks: str = '""'


def lay_out(block: Block, words: Wording) -> str:
    standing = [_said(quote, words) for quote in block.standing]
    reminders = [_said(quote, words) for quote in block.reminders]
    if block.purpose != "context":
        opening = words.call if block.purpose == "call" else words.stop
        return "\n".join(
            [opening, *standing, *reminders, _outcome(block, words), words.no_permission]
        )
    lines = [words.first if block.first else words.later]
    if standing:
        lines += [words.standing, *standing]
    if reminders and (standing or block.first):
        lines.append(words.reminders)
    return "\n".join(lines + reminders)


def lay_out_rules(block: Block, words: Wording) -> str:
    def source(quote: Quote) -> str:
        return words.sources[quote.voice].format(quote.file)

    lines = []
    for heading, quotes in groupby(sorted((*block.standing, *block.reminders), key=source), source):
        lines += [heading, *(_line(quote, [], words) for quote in quotes)]
    if block.purpose != "context":
        opening = words.rules_call if block.purpose == "call" else words.rules_stop
        lines = [opening, *lines, _outcome(block, words)]
    return "\n".join([*lines, words.rules_no_permission])


def _outcome(block: Block, words: Wording) -> str:
    if block.purpose == "stop":
        return words.stop_again
    return words.call_ask if block.ask else words.call_firm if block.firm else words.call_again


def _said(quote: Quote, words: Wording) -> str:
    notes = [words.days.format(quote.days) if quote.days else words.today]
    if quote.routine:
        notes.append(words.routine.format(quote.count))
    elif quote.count > 1:
        notes.append(words.times.format(quote.count))
    if quote.about:
        notes.append(words.about.format(quote.about))
    if quote.also:
        notes.append(words.also.format(quote.also.join(words.marks)))
    return _line(quote, notes, words)


def _line(quote: Quote, notes: list[str], words: Wording) -> str:
    notes = [*notes, words.paths.format(quote.paths)] if quote.paths else notes
    line = f"- {words.marks[0]}{quote.text}{words.marks[1]}"
    return f"{line} ({', '.join(notes)})" if notes else line
