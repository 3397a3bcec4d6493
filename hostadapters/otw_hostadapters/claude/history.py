"""Claude Code's past sessions, and the words in a live one that no hook carries."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

import msgspec

from otw.api import Context, Observed, Skipped, Transcript, hookimpl
from otw_hostadapters.claude.history_records import Line
from otw_hostadapters.claude.history_results import imitations, words_in_results
from otw_hostadapters.claude.history_session import Session
from otw_hostadapters.claude.provider import claude_folder, past_provider
from otw_hostadapters.providers import as_answered
from otw_hostadapters.reading.copies import Seen, without_copies
from otw_hostadapters.reading.folders import session_files
from otw_hostadapters.reading.lines import BAD_LINE, parse, scan, whole_lines
from otw_hostadapters.reading.times import read_time

SESSION_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@hookimpl
def otw_read_history(
    root: Path | None, since: datetime | None, context: Context
) -> Iterator[Observed | Skipped]:
    provider = lru_cache(partial(past_provider, context.env))
    with closing(Seen()) as seen:
        for file in session_files(root, str(claude_folder(context.env)), ["projects"]):
            if isinstance(file, Skipped):
                yield file
            elif since and file.written < since:
                yield Skipped(path=str(file.path), reason="old")
            else:
                # Copied lines can still carry their first session's id. The file's name cannot.
                stem = file.path.stem
                name = stem if SESSION_ID.fullmatch(stem) else ""
                session = Session(name, stem, file.written, seen, provider)
                items = chain(scan(file.path, Line, session.read), session.finish())
                yield from as_answered(without_copies(items))


@hookimpl
def otw_read_transcript(path: Path, offset: int, context: Context) -> Transcript:
    decoder = msgspec.json.Decoder(Line)
    observed: list[Observed] = []
    # The host makes the file late, and moves it on entering a worktree.
    with suppress(OSError):
        for data, end in whole_lines(path, offset):
            offset = end
            with suppress(*BAD_LINE):
                observed += _unhooked(parse(data, decoder), path, context.now)
    return Transcript(observed=tuple(observed), offset=offset)


def _unhooked(line: Line, path: Path, now: datetime) -> list[Observed]:
    if line.type != "user" or line.message is None or isinstance(line.message.content, str):
        return []
    blocks = line.message.content
    return [
        Observed(
            event=event,
            session=line.session_id or path.stem,
            cwd=line.cwd or "",
            agent=line.agent_id or "",
            key=key,
            time=read_time(line.timestamp, now),
        )
        for key, event in (*words_in_results(line, blocks), *imitations(line, blocks))
    ]
