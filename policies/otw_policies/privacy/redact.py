"""Makes text fit to be stored: valid, bounded and free of secrets."""

from collections.abc import Callable, Iterable

from otw_policies.privacy.secrets import find_secrets
from otw_policies.privacy.secrets.looks import Span

SECRET = "[secret]"
CUT = "\n[…]\n"
MARGIN = 16_000
"""How far past a cut secrets are looked for. The longest, a private key, fits in it."""
MAX_PASSES = 4

Finder = Callable[[str], Iterable[Span]]


def redact(text: str, limit: int) -> str:
    """Replace secrets, and keep the head and tail of a text longer than `limit` characters.

    NULs and lone surrogates become U+FFFD. Redacting the result changes nothing.
    """
    budget = limit
    while True:
        kept = mask(_mend(text) if len(text) <= budget else _head_and_tail(text, budget))
        if len(kept) <= limit or not kept:
            return kept
        # The marker is longer than some of the secrets that it replaces.
        budget = min(budget, len(text)) * limit // len(kept) * 9 // 10


def _head_and_tail(text: str, budget: int) -> str:
    half = (budget - len(CUT)) // 2
    if half <= 0:
        return ""
    head = _mend(text[: half + MARGIN])
    tail = _mend(text[-half - MARGIN :])
    return _mask(head, 0, half) + CUT + _mask(tail, max(0, len(tail) - half), len(tail))


def _mend(text: str) -> str:
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text.replace("\0", "\ufffd")


def mask(text: str, find: Finder = find_secrets) -> str:
    """Replace secrets until nothing changes, since a marker or a cut can expose another."""
    for _ in range(MAX_PASSES):
        before, text = text, _mask(text, 0, len(text), find)
        if text == before:
            break
    return text


def _mask(text: str, start: int, stop: int, find: Finder = find_secrets) -> str:
    """Return `text[start:stop]`, with a marker for each secret that reaches into it."""
    pieces: list[str] = []
    done = start
    for begin, end in sorted(find(text)):
        if end <= done or begin >= stop:
            continue
        if begin > done or not pieces:
            pieces += [text[done:begin], SECRET]
        done = end
    return "".join(pieces) + text[done:stop]
