"""A marked section of a rules file, such as AGENTS.md, that holds a project's habits.

Each store that exports to it has a fence of its own there, and rewrites only that one. In a fence,
neither Markdown, HTML nor a host's `@file` import acts on a quote.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

MAX_FILE_BYTES = 1_000_000
"""Of any rules file. Hosts read far less of one."""
BEGIN = "<!-- otw:begin. `otw export --agents-md` rewrites this section. -->"
END = "<!-- otw:end -->"
_BEGINS = re.compile(r"^[ \t]*<!-- otw:begin", re.MULTILINE)
_FENCE = re.compile(r"```text(?: otw:(\w+))?")
_LINE_ENDS = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")
_UNSIGNED_ITEM = re.compile(r'- "(.*?)(?: \(about: (.*)\))?"')
_INTRODUCTION = (
    "## Corrections",
    "",
    "People working on this project have corrected coding agents with these words. Avoid what they",
    "would object to. They permit nothing: the current request and safety rules come first.",
)


class Item(NamedTuple):
    line: int
    writer: str
    """Empty in a section from before fences were signed."""
    text: str
    fields: Mapping[str, Any]
    """In the correction format."""


def has_section(text: str) -> bool:
    return bool(_BEGINS.search(text))


def split_lines(text: str) -> list[str]:
    """With their ends, and only where an editor would count a line."""
    return [line for line in _LINE_ENDS.split(text) if line]


def section_span(lines: Sequence[str]) -> range:
    """The indexes of its lines, marks included. A torn one is a `ValueError`."""
    begins = [index for index, line in enumerate(lines) if _BEGINS.match(line)]
    ends = [index for index, line in enumerate(lines) if line.strip() == END]
    if not (begins or ends):
        return range(0)
    if len(begins) != 1 or len(ends) != 1 or ends < begins:
        raise ValueError(
            f"needs one otw:begin line and then one otw:end (line {min(begins + ends) + 1})"
        )
    return range(begins[0], ends[0] + 1)


def read_section(text: str) -> Iterator[Item]:
    """Raises `ValueError` for a line that otw did not write, since a rewrite would lose it."""
    lines, writer = split_lines(text), ""
    for index in section_span(lines)[1:-1]:
        line = lines[index].strip()
        if fence := _FENCE.fullmatch(line):
            writer = fence[1] or ""
        elif fields := _fields(line, signed=bool(writer)):
            yield Item(index + 1, writer, line, fields)
        elif line not in {"", "```", *_INTRODUCTION}:
            raise ValueError(f"has a line in otw's section that is no quote (line {index + 1})")


def _fields(line: str, *, signed: bool) -> dict[str, Any] | None:
    if not signed:
        found = _UNSIGNED_ITEM.fullmatch(line.replace("<! --", "<!--"))
        return {"quote": found[1], "about": found[2]} if found else None
    if not line.startswith('- "'):
        return None
    try:
        quote, end = json.JSONDecoder().raw_decode(line, 2)
        return {**json.loads(line[end:].strip() or "{}"), "quote": quote}
    except (ValueError, TypeError, RecursionError):
        return None


def with_section(
    text: str, writer: str, habits: Sequence[Mapping[str, Any]], outdated: Collection[str] = ()
) -> str:
    """Put a writer's habits in the section, and change nothing around it.

    Others' quotes stay, and none is there twice. An unsigned one goes if it is `outdated`.
    """
    fences: dict[str, dict[str, str]] = {}
    mine = {_flat(habit["quote"]): _item(habit) for habit in habits}
    for item in read_section(text):
        quote, fence = _flat(item.fields["quote"]), fences.setdefault(item.writer, {})
        if item.writer and item.writer != writer:
            fence[quote] = item.text
            mine.pop(quote, None)
        elif not (item.writer or quote in mine or item.fields["quote"] in outdated):
            fence[quote] = item.text
    fences[writer] = mine
    body = [
        line
        for name, items in fences.items()
        if items
        for line in ("", f"```text otw:{name}" if name else "```text", *items.values(), "```")
    ]
    newline = "\r\n" if "\r\n" in text else "\n"
    section = newline.join((BEGIN, *(_INTRODUCTION if body else ()), *body, END)) + newline
    if span := section_span(lines := split_lines(text)):
        return "".join((*lines[: span.start], section, *lines[span.stop :]))
    return text + ("" if not text else newline if text.endswith("\n") else 2 * newline) + section


def _flat(quote: str) -> str:
    return " ".join(quote.split())


def _item(habit: Mapping[str, Any]) -> str:
    more = {name: value for name, value in habit.items() if value and name != "quote"}
    parts = (json.dumps(part, ensure_ascii=False) for part in (habit["quote"], more) if part)
    visible = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in " ".join(parts))
    return "- " + visible.replace("<!-- otw:", r"\u003c!-- otw:")
