"""Pasted pages, READMEs and review bots' findings, which read just like a person's rules.

Markdown alone proves nothing, since people write it too. A document has to give itself away, or be
introduced as one.
"""

from itertools import pairwise

from otw_plugins.origin.tells import is_prose, sounds_typed, words_of

README_HEADINGS = frozenset({
    "contributing", "deployment", "faq", "features", "getting started", "install", "installation",
    "license", "licence", "prerequisites", "quick start", "quickstart", "table of contents",
    "troubleshooting", "usage", "사용법", "설치", "インストール", "使い方", "安装", "用法",
})  # fmt: skip
ENOUGH_README_HEADINGS = 2
PAGE_OPENINGS = (
    "[![",
    "<!DOCTYPE",
    "<!doctype",
    "<html",
    "Skip to content",
    "Skip to main content",
)
BOT_LINES = frozenset({
    "critical severity", "high severity", "low severity", "medium severity", "copilot ai",
    "pull request overview",
})  # fmt: skip
BOT_MARKS = ("⚠️ Potential issue", "🛠️ Refactor suggestion", "🧹 Nitpick", " Badge]", "[bot] ")
BOT_OPENINGS = ("[P0] ", "[P1] ", "[P2] ", "[P3] ", "P1 Badge", "P2 Badge", "Verify each finding")

SOURCES = frozenset({
    "article", "blog", "bot", "bugbot", "coderabbit", "copilot", "doc", "docs", "documentation",
    "guide", "log", "logs", "manual", "output", "page", "post", "readme", "site", "wiki",
})  # fmt: skip
SHOWING = frozenset({
    "below", "copied", "found", "from", "here", "here's", "pasted", "pasting", "reads", "said",
    "say", "says", "shows", "their",
})  # fmt: skip
DICTATING = frozenset({
    "add", "change", "changes", "feedback", "my", "need", "notes", "put", "rules", "should",
    "want", "write",
})  # fmt: skip
ASKING = frozenset({"explain", "summarise", "summarize", "what", "what's", "why", "왜"})
ASKING_MARKS = ("なぜ", "为什么")
BARE_LEAD_WORDS = 2
LEAD_LINES = 12
RULE = "---"


def pasted_document(lines: list[str]) -> range:
    """Return the lines of the document in a message, if it holds one."""
    filled = [number for number, line in enumerate(lines) if line]
    starts = (_introduced(lines, filled), _headed(lines, filled), _finding(lines, filled))
    start = min((number for number in starts if number is not None), default=None)
    return range(0) if start is None else range(start, _end(lines, start))


def _introduced(lines: list[str], filled: list[int]) -> int | None:
    """Find what directly follows a line such as "the README says:"."""
    for number, following in pairwise(filled[:LEAD_LINES]):
        line = lines[number]
        if not line.endswith((":", "：", "README.md")) or following > number + 2:
            continue
        words = set(words_of(line.rpartition(". ")[2]))
        shown = words & SHOWING or ("readme" in words and len(words) <= BARE_LEAD_WORDS)
        if words & SOURCES and shown and not words & DICTATING:
            return following
    return None


def _headed(lines: list[str], filled: list[int]) -> int | None:
    headings = [n for n in filled if _is_heading(lines[n]) or lines[n].startswith(PAGE_OPENINGS)]
    if not headings:
        return None
    start = headings[0]
    titled = lines[start].startswith("# ")
    stock = sum(lines[n].strip("# ").lower() in README_HEADINGS for n in headings)
    around = [lines[n] for n in filled[:LEAD_LINES] if n < start] or [lines[filled[-1]]]
    if (
        any(lines[n].startswith(PAGE_OPENINGS) or lines[n].startswith("# README") for n in headings)
        or stock + (titled and start > filled[0]) >= ENOUGH_README_HEADINGS
        or any(_asks_about_a_paste(line, titled=titled) for line in around)
    ):
        return start
    return None


def _asks_about_a_paste(line: str, *, titled: bool) -> bool:
    words = set(words_of(line))
    if words & DICTATING and "?" not in line:
        return False
    asking = bool(words & ASKING) or any(mark in line for mark in ASKING_MARKS)
    if titled:
        return asking or bool(words & SOURCES)
    return (asking and "this" in words and "you" not in words) or bool(
        words & SOURCES and words & SHOWING
    )


def _finding(lines: list[str], filled: list[int]) -> int | None:
    for index, number in enumerate(filled):
        line = lines[number].lstrip("-*# ")
        if _is_bot_line(line):
            # Its title stands above it.
            title = filled[max(index - 1, 0)]
            return number if _is_lead_in(lines[title]) else title
        if line.startswith(BOT_OPENINGS) or any(mark in line for mark in BOT_MARKS):
            return number
    return None


def _is_bot_line(line: str) -> bool:
    return line.strip("*_ ").lower() in BOT_LINES


def _is_lead_in(line: str) -> bool:
    return line.endswith(":") or sounds_typed(line)


def _is_heading(line: str) -> bool:
    return line.startswith("#") and line.lstrip("#").startswith(" ")


def _end(lines: list[str], start: int) -> int:
    """Find where the document stops and the person's closing remarks, if any, begin."""
    if RULE in (lines[start], lines[start - 1]) and RULE in lines[start + 1 :]:
        return len(lines) - lines[::-1].index(RULE)
    end = len(lines)
    for number in range(len(lines) - 1, start + 1, -1):
        if lines[number] and not lines[number - 1]:
            if not _is_remark(lines[number], above=lines[number - 2]):
                break
            end = number
    return end


def _is_remark(line: str, *, above: str) -> bool:
    if _is_heading(above) or _is_bot_line(above) or line.startswith((" ", "#", "- ", "* ")):
        return False
    # In a chat people often leave out the capital that the document's sentences have.
    uncapitalized = line.partition(" ")[0].islower() and not above[:1].islower()
    return sounds_typed(line) or (uncapitalized and is_prose(line))
