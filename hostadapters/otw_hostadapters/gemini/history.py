"""Gemini CLI's past sessions."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from otw.api import Context, Observed, Skipped, hookimpl
from otw_hostadapters.gemini.folder import gemini_folder
from otw_hostadapters.gemini.history_session import Line, Session
from otw_hostadapters.payloads import directory
from otw_hostadapters.reading.copies import Seen, without_copies
from otw_hostadapters.reading.folders import session_files
from otw_hostadapters.reading.lines import scan


@hookimpl
def otw_read_history(
    root: Path | None, since: datetime | None, context: Context
) -> Iterator[Observed | Skipped]:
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
                cwd, typed = (
                    directory(_read(project / ".project_root")),
                    _read(project / "logs.json"),
                )
                session = Session(file.path.stem, cwd, typed, file.written, seen)
                yield from without_copies(scan(file.path, Line, session.read))


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8-sig", "replace").strip()
    return ""
