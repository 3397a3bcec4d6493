"""Forks and resumed sessions begin with a copy of another session. Each prompt counts once."""

import hashlib
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator

from otw.api import Observed, PromptSubmitted, Skipped

CONTEXT_EVENTS = 24


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()


class Seen:
    """Digests of the prompts read so far. SQLite keeps their memory bounded, however many."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE seen (digest TEXT PRIMARY KEY) WITHOUT ROWID")

    def add(self, *digests: str) -> bool:
        """Note a prompt under each of its digests, and say whether all of them were new."""
        rows = [(each,) for each in digests]
        added = self._db.executemany("INSERT OR IGNORE INTO seen VALUES (?)", rows).rowcount
        return added == len(rows)

    def close(self) -> None:
        self._db.close()


class Copy:
    """Stands in a session's events for a prompt that was read before."""


def without_copies(items: Iterable[Observed | Skipped | Copy]) -> Iterator[Observed | Skipped]:
    """Drop a session's copied turns, but for what the agent did just before a new prompt."""
    held: deque[Observed] | None = None
    for item in items:
        if isinstance(item, Copy):
            held = deque(maxlen=CONTEXT_EVENTS)
        elif held is None or isinstance(item, Skipped):
            yield item
        elif isinstance(item.event, PromptSubmitted):
            yield from held
            # It does not open the conversation, so it is no script's first prompt.
            yield item.replace(event=item.event.replace(headless=False))
            held = None
        else:
            held.append(item)
