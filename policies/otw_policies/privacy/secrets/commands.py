"""Secrets in a known client's arguments. The same option of another program keeps its value.

A command is read from the program's name on, so it is found in prose and in `sh -c` alike.
"""

import re
from collections.abc import Iterator, Sequence

from otw_policies.privacy.secrets.clients import CLIENTS
from otw_policies.privacy.secrets.looks import QUOTED, Look, Span, look_of, value_span

MAX_ARGUMENTS = 60
MIN_WORDS_FOR_LAST = 2


def _by_program() -> dict[str, list[tuple[str, list[str]]]]:
    table: dict[str, list[tuple[str, list[str]]]] = {}
    for names, places in CLIENTS:
        for name in names.split(", "):
            program, _, subcommand = name.partition(" ")
            table.setdefault(program, []).append((subcommand, places.split()))
    return table


_PROGRAMS = _by_program()
_PROGRAM = re.compile(r"(?<![\w-])([\w-]++)(?:\.exe|\.jar)?(?=[ \t])", re.ASCII)
_ARGUMENT = re.compile(
    r"""(?:[ \t]|\\\r?\n)++((?:"[^"\n]{0,500}+"|'[^'\n]{0,500}+'|[^\s"'`|;&]|&(?=\w))++)"""
)
_PORTS = re.compile(r"[\d.]+:\d+(?::\d+)?")
_CARRIED = frozenset({"ssh", "scp", "sftp", "rsync"})
"""The options after these are their own."""
_AFTER_A_USER = re.compile(
    r" (?:-[uUl]|--?user(?:name)?)[ =][\w.@\\-]{1,60}+(?: -\w \S{1,100}+){0,3}? -(?:[pPw]|pw) ?"
    rf"(?:{QUOTED}|(?P<bare>[^\s\"'`|;]{{1,200}}+))"
)
"""A user's name and then this is a login, whichever the program."""


def find(text: str, _lower: str) -> Iterator[Span]:
    for start, end in map(value_span, _AFTER_A_USER.finditer(text)):
        if look_of(text[start:end]) >= Look.MIXED and not _PORTS.match(text, start):
            yield start, end
    read_until: dict[str, int] = {}
    for program in _PROGRAM.finditer(text):
        name = program[1]
        if name not in _PROGRAMS or program.start() < read_until.get(name, 0):
            continue
        arguments = list(_arguments(text, program.end()))
        for subcommand, places in _PROGRAMS[name] if arguments else ():
            if not subcommand or text[slice(*arguments[0])] == subcommand:
                read_until[name] = arguments[-1][1]
                for place in places:
                    yield from _secrets_at(place, text, arguments[bool(subcommand) :])


def _arguments(text: str, position: int) -> Iterator[Span]:
    for _ in range(MAX_ARGUMENTS):
        if not (argument := _ARGUMENT.match(text, position)) or argument[1] in _CARRIED:
            return
        position = argument.end()
        yield argument.span(1)


def _secrets_at(place: str, text: str, arguments: Sequence[Span]) -> Iterator[Span]:
    values = _of_option if place[0] in "-/" else _by_position
    for start, end, least in values(place, text, arguments):
        first, last = _unquoted(text, start, end)
        value = text[first:last]
        needed = min(least, Look.PROSE) if first > start else least
        if not _PORTS.fullmatch(value) and look_of(value) >= needed:
            yield first, last


def _of_option(place: str, text: str, arguments: Sequence[Span]) -> Iterator[tuple[int, int, Look]]:
    option = place.rstrip("+:%,")
    sign = place[len(option) :]
    # Letters that take no value may stand before it, as in `curl -fsu`.
    cluster = "" if sign == "+" or option[1] == "-" else "(?:[a-zA-Z]{1,4}(?=.$))?"
    lead = re.compile(f"{option[0]}{cluster}{re.escape(option[1:])}=?")
    in_command = sum(text[start] == "-" for start, _ in arguments) > 1
    for index, (start, end) in enumerate(arguments):
        if not (found := lead.match(text, start, end)):
            continue
        attached = found.end() < end
        if not attached and (sign == "+" or index + 1 == len(arguments)):
            continue
        first, last = (found.end(), end) if attached else arguments[index + 1]
        if sign.strip("+"):
            first, last = _unquoted(text, first, last)
            if (at := text.find(sign, first, last)) >= 0:
                yield at + 1, last, Look.PROSE
        elif text[first] not in "-:":
            # An attached word may be the rest of a longer option, as in `-port`.
            sure = sign == "+" or (in_command and not attached)
            yield first, last, Look.PROSE if sure else Look.WORD


def _by_position(
    place: str, text: str, arguments: Sequence[Span]
) -> Iterator[tuple[int, int, Look]]:
    plain = [(start, end) for start, end in arguments if text[start] not in "-/"]
    if place != "$":
        yield from ((*span, Look.WORD) for span in plain[int(place) - 1 : int(place)])
    elif len(plain) >= MIN_WORDS_FOR_LAST:
        yield *plain[-1], Look.MIXED


def _unquoted(text: str, start: int, end: int) -> Span:
    if end - start > 1 and text[start] == text[end - 1] and text[start] in "\"'":
        return start + 1, end - 1
    return start, start + len(text[start:end].rstrip(".,)"))
