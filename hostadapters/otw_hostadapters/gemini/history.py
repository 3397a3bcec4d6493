"""Gemini CLI's past sessions."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path

from otw.api import Context, Observed, Skipped, hookimpl
from otw_hostadapters.gemini.folder import gemini_folder
from otw_hostadapters.gemini.history_session import Line, Session
from otw_hostadapters.gemini.provider import past_provider
from otw_hostadapters.payloads import directory
from otw_hostadapters.reading.copies import Seen, without_copies
from otw_hostadapters.reading.folders import session_files
from otw_hostadapters.reading.lines import scan
from otw_hostadapters.tails import read_saved


@hookimpl
def otw_read_history(
    root: Path | None, since: datetime | None, context: Context
) -> Iterator[Observed | Skipped]:
    provider_in = lru_cache(partial(past_provider, context.env))
    with closing(Seen()) as seen:
        for file in session_files(root, gemini_folder(context.env), ["tmp"]):
            if isinstance(file, Skipped):
                yield file
            elif not file.path.name.startswith("session-"):
                continue  # A subagent's, or a tool's output.
            elif since and file.written < since:
                yield Skipped(path=str(file.path), reason="old")
            else:
                project = file.path.parent.parent
                cwd = directory(read_saved(project / ".project_root").strip())
                typed, provider = read_saved(project / "logs.json"), provider_in(cwd)
                session = Session(file.path.stem, cwd, typed, file.written, seen)
                for item in without_copies(scan(file.path, Line, session.read)):
                    yield item.replace(provider=provider) if isinstance(item, Observed) else item
