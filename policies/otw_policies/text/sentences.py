"""Cuts a message into the sentences that may be its writer's own."""

import re
from collections.abc import Iterator, Sequence

MAX_SENTENCES = 40
MAX_SENTENCE_CHARS = 600

QUOTED = re.compile(r'(?<![^\s(:])"(?=\S)[^"]{25,600}"|“[^”]{25,600}”|「[^」]{12,600}」')

_GAPS = (" ", "", "  ", "\n", "\r\n")
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_NOT_PROSE = re.compile(
    r"\s*(?:[>#|$⎿]|//|@@|at \S+ \(|File \"|Traceback|\[?\d{4}-\d\d-\d\d|\[?\d\d:\d\d:\d\d"
    r"|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FAIL(?:ED)?)\b"
    r"|\w*(?:[Ee]rror|Exception|[Ww]arning|hint|fatal):"
    r"|npm (?:ERR|WARN)|\S+:\d+:)|.*(?:[{}]|[)\]\"];)\s*$"
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")
_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<! \.)\s+|(?<=[。！？])(?![！？」])"
)


def sentences(message: str) -> list[str]:
    """Each is a verbatim span. Code, logs, quoted lines and a long middle are left out."""
    lines = _FENCED.sub("", message).splitlines()
    prose = (_unlisted(line) for line in lines if not _NOT_PROSE.match(line))
    parts = (part.strip()[:MAX_SENTENCE_CHARS] for line in prose for part in _split(line))
    found = [part for part in parts if any(map(str.isalpha, part))]
    half = MAX_SENTENCES // 2
    return found if len(found) <= MAX_SENTENCES else found[:half] + found[-half:]


def span(message: str, texts: Sequence[str]) -> str:
    """The sentences as the message has them, or nothing if they do not stand side by side there."""
    return next((joined for gap in _GAPS if (joined := gap.join(texts)) in message), "")


def _split(line: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(QUOTED.sub(lambda quoted: "_" * len(quoted[0]), line)):
        yield line[start : end.start()]
        start = end.end()
    yield line[start:]


def _unlisted(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line
