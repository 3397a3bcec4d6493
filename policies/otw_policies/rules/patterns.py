"""Spells a regular expression out as the few texts that it matches, where that can be done."""

import re
from collections import deque

MAX_SPELLINGS = 24
START, END, ANYTHING = "\x02", "\x03", "\x1a"
"""Stand for `^`, `$` and `.*` in a spelling."""

_TOKEN = re.compile(r"\(\?:|\.[*+]\??|\\s[*+]?| [*+]|\\.|\[[^\]]*\]|.", re.DOTALL)
_MEANINGS = {
    "^": [START],
    "$": [END],
    r"\b": [""],
    r"\s*": ["", " "],
    " *": ["", " "],
    **{token: [" "] for token in (r"\s", r"\s+", " +")},
    **{token: [ANYTHING] for token in (".*", ".+", ".*?", ".+?")},
}


def spellings(pattern: str) -> list[str]:
    """Raises `ValueError`, naming the part that stands for too many."""
    tokens = deque(_TOKEN.findall(pattern.removeprefix("(?i)")))
    if tokens.count("(") + tokens.count("(?:") > MAX_SPELLINGS:
        raise ValueError("it has too many groups")
    found = _alternatives(tokens)
    if tokens:
        raise ValueError("its brackets do not match")
    return list(dict.fromkeys(found))


def _alternatives(tokens: deque[str]) -> list[str]:
    done: list[str] = []
    current = [""]
    while tokens and tokens[0] != ")":
        if (token := tokens.popleft()) == "|":
            done, current = done + current, [""]
            continue
        options = _options(token, tokens)
        if tokens and tokens[0] == "?":
            tokens.popleft()
            options = [*options, ""]
        current = [before + option for before in current for option in options]
        if len(done) + len(current) > MAX_SPELLINGS:
            raise ValueError(f"it matches more than {MAX_SPELLINGS} texts")
    return done + current


def _options(token: str, tokens: deque[str]) -> list[str]:
    if token in {"(", "(?:"}:
        inner = _alternatives(tokens)
        if not tokens:
            raise ValueError("its brackets do not match")
        tokens.popleft()
        return inner
    if token in _MEANINGS:
        return _MEANINGS[token]
    if re.fullmatch(r"\[[^\\^\]-]+\]", token):
        return list(token[1:-1])
    if re.fullmatch(r"\\\W|[^.*+?{\[\\]", token):
        return [token[-1]]
    raise ValueError(f"a check has nothing like `{'(?' if token == '?' else token}`")
