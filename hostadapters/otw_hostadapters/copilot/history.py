"""Copilot CLI's past sessions, and the words in a live one that no hook carries."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

import msgspec

from otw.api import Context, Observed, PromptSubmitted, Skipped, Transcript, hookimpl
from otw_hostadapters.copilot.folder import SESSIONS, copilot_folder
from otw_hostadapters.copilot.history_session import Line, Session
from otw_hostadapters.providers import as_answered
from otw_hostadapters.reading.copies import Seen, without_copies
from otw_hostadapters.reading.folders import session_files
from otw_hostadapters.reading.lines import BAD_LINE, parse, scan, whole_lines


@hookimpl
def otw_read_history(
    root: Path | None, since: datetime | None, context: Context
) -> Iterator[Observed | Skipped]:
    with closing(Seen()) as seen:
        for file in session_files(root, copilot_folder(context.env), [SESSIONS]):
            if isinstance(file, Skipped):
                yield file
            elif file.path.name != "events.jsonl" and file.path != root:
                continue  # The agent keeps files of its own in a session's folder.
            elif since and file.written < since:
                yield Skipped(path=str(file.path), reason="old")
            else:
                session = Session(file.path.parent.name, file.written, seen)
                yield from as_answered(without_copies(scan(file.path, Line, session.read)))


@hookimpl
def otw_read_transcript(path: Path, offset: int, context: Context) -> Transcript:
    decoder = msgspec.json.Decoder(Line)
    observed: list[Observed] = []
    with closing(Seen()) as seen, suppress(OSError):
        session = Session(path.parent.name, context.now, seen)
        for data, end in whole_lines(path, offset):
            offset = end
            with suppress(*BAD_LINE):
                items = session.read(parse(data, decoder))
                observed += (i for i in items if isinstance(i, Observed) and _is_unhooked(i))
    return Transcript(observed=tuple(observed), offset=offset)


def _is_unhooked(item: Observed) -> bool:
    event = item.event
    return isinstance(event, PromptSubmitted) and event.via in ("queued", "feedback")
