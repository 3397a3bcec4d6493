"""Material that a person pasted with no tag around it."""

import re
from collections.abc import Iterator
from itertools import groupby

from otw_plugins.origin.documents import pasted_document
from otw_plugins.origin.tells import is_output, is_prose, is_shell_prompt, sounds_typed

FENCES = ("```", "~~~", '"""')
NOT_CODE = frozenset({"console", "diff", "log", "markdown", "md", "output", "text", "txt"})
SHORT_CODE_LINES = 7  # With its two fences.
SHORT_CODE_CHARS = 300
CODE_BLOCK_LINES = 8
CODE_SHARE = 1 / 3
CODE_ENDINGS = ("{", "}", ";", "(", "[", "},", "],")
END_LINES = 1000
POINTER = " <- "
"""People paste a sentence, and put this between it and their comment."""

EXPORTED = re.compile(
    r"""
    <!--\ otw:begin.*?(?:<!--\ otw:end\ -->|\Z)
    | (?:^\#*\ ?Corrections\s{1,9})?
      People\ working\ on\ this\ project\ have\ corrected\ coding\s+agents.{0,200}?come\s+first\.
      (?:\s{1,9}(?:```[^\n]*|[-*•]?\ ?"[^\n]*))*
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
"""The section that otw writes into a rules file, with or without the comments around it."""

KEPT_CODE = "`"
"""Stands for a line of short code, so that nothing in it is taken for a heading or a log."""


def without_pastes(text: str) -> list[str]:
    """Return the stretches of a text that its sender wrote."""
    return [part for rest in EXPORTED.split(text) for part in _typed(rest.strip())]


def _typed(text: str) -> list[str]:
    if "\n" not in text:
        return [text] if text else []
    lines, pasted = _ends(text)
    view = [line.rstrip() for line in lines]
    for block in list(_fenced(view)):
        short = _is_short_code(view[block.start : block.stop])
        view[block.start : block.stop] = [KEPT_CODE if short else ""] * len(block)
        pasted.update(() if short else block)
    pasted.update(pasted_document(view))
    paragraphs = _paragraphs(view)
    for paragraph in paragraphs:
        pasted.update(_output(view, paragraph, after_paste=paragraph.start - 2 in pasted))
        pasted.update(n for n in paragraph if _is_quoted(view[n]))
    runs = groupby(range(len(lines)), pasted.__contains__)
    kept = ("\n".join(lines[n] for n in run).strip() for cut, run in runs if not cut)
    return [part for part in kept if part]


def _ends(text: str) -> tuple[list[str], set[int]]:
    """Split a text into lines, and mark the one that stands for a middle too long to be typed."""
    head = text.split("\n", END_LINES)
    tail = head.pop().rsplit("\n", END_LINES)
    if len(tail) <= END_LINES:
        return head + tail, set()
    tail[0] = "```" if tail[0].count("```") % 2 else ""
    return head + tail, {len(head)}


def _fenced(lines: list[str]) -> Iterator[range]:
    """Yield each block with its fences. One that is never closed runs to the end."""
    start, fence = 0, ""
    for number, line in enumerate(lines):
        text = line.lstrip()
        if fence:
            if text.endswith(fence):
                yield range(start, number + 1)
                fence = ""
        elif text.startswith(FENCES):
            mark = text[: len(text) - len(text.lstrip(text[0]))]
            if mark not in text[len(mark) :]:
                start, fence = number, mark
        elif text.count("```") == 1 and text.endswith((" ```", ":```")):
            start, fence = number + 1, "```"
    if fence and start < len(lines):
        yield range(start, len(lines))


def _is_short_code(block: list[str]) -> bool:
    opening = block[0].strip()
    body = [line for line in block if line.strip(" `~")]
    return (
        len(block) <= SHORT_CODE_LINES
        and sum(map(len, body)) <= SHORT_CODE_CHARS
        and opening.lstrip("`~ ").lower() not in NOT_CODE
        and not opening.startswith('"""')
        and not any(is_output(line) or is_prose(line) for line in body)
    )


def _paragraphs(lines: list[str]) -> list[range]:
    runs = (
        list(run) for filled, run in groupby(range(len(lines)), lambda n: lines[n] != "") if filled
    )
    return [range(run[0], run[-1] + 1) for run in runs]


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">") and POINTER not in line


def _output(lines: list[str], paragraph: range, *, after_paste: bool) -> range:
    """Return the lines of a paragraph that came from a terminal, a log or a source file."""
    if after_paste and all(lines[n].startswith(("  ", "\t")) for n in paragraph):
        return range(0) if sounds_typed(lines[paragraph[-1]]) else paragraph
    marked = [n for n in paragraph if is_output(lines[n])]
    # A command with nothing under it is one that the person is telling the agent about.
    marked += [n for n in paragraph[:-1] if is_shell_prompt(lines[n])]
    code = [n for n in paragraph if lines[n].endswith(CODE_ENDINGS) and not is_prose(lines[n])]
    if len(paragraph) >= CODE_BLOCK_LINES and len(code) >= CODE_SHARE * len(paragraph):
        marked += code
    if not marked:
        return range(0)
    start, stop = min(marked), max(marked) + 1
    while stop < paragraph.stop and not _is_comment(lines[stop]):
        stop += 1
    alone = stop == start + 1 and is_shell_prompt(lines[start])
    return range(0) if alone else range(start, stop)


def _is_comment(line: str) -> bool:
    """Say whether a line under some output is the person's remark on it."""
    return not line.startswith(("  ", "\t")) and (sounds_typed(line) or is_prose(line))
