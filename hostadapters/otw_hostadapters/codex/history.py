"""Codex's past sessions."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path

from otw.api import Context, Event, Observed, PromptSubmitted, Skipped, hookimpl
from otw_hostadapters.codex.config import codex_folder, session_provider
from otw_hostadapters.codex.history_records import Line, Position
from otw_hostadapters.codex.history_session import Items, NobodyThere, Session
from otw_hostadapters.reading.copies import CONTEXT_EVENTS, Seen, without_copies
from otw_hostadapters.reading.folders import SessionFile, session_files
from otw_hostadapters.reading.lines import scan


@hookimpl
def otw_read_history(
    root: Path | None, since: datetime | None, context: Context
) -> Iterator[Observed | Skipped]:
    usual = str(codex_folder(context.env))
    provider = lru_cache(partial(session_provider, env=context.env))
    files = []
    for found in session_files(root, usual, ["sessions", "archived_sessions"]):
        if isinstance(found, Skipped):
            yield found
        else:
            files.append(found)
    # A name begins with the session's start, so this puts a parent before its forks.
    files.sort(key=lambda file: file.path.name)
    with closing(Seen()) as seen:
        for file in files:
            if since and file.written < since:
                yield Skipped(path=str(file.path), reason="old")
            else:
                session = Session(
                    _name(file), file.written, seen, partial(_turn_before, files), provider
                )
                with suppress(NobodyThere):
                    yield from without_copies(scan(file.path, Line, session.read))


def _name(file: SessionFile) -> str:
    return file.path.name.partition(".jsonl")[0]


def _turn_before(files: list[SessionFile], fork: Position) -> Iterable[Event]:
    """Read what the agent last did in the session that a fork points back to."""
    turn: deque[Event] = deque(maxlen=CONTEXT_EVENTS)
    parent = next((file for file in files if _name(file).endswith(f"-{fork.thread_id}")), None)
    if parent is None:
        return turn
    with closing(Seen()) as seen, suppress(NobodyThere):
        session = Session("", parent.written, seen, lambda _: (), lambda _: "")

        def read(line: Line) -> Items:
            return session.read(line) if (line.ordinal or 0) < fork.end_ordinal_exclusive else ()

        for item in scan(parent.path, Line, read):
            if isinstance(item, Observed) and isinstance(item.event, PromptSubmitted):
                turn.clear()
            elif isinstance(item, Observed):
                turn.append(item.event)
    return turn
