"""OpenCode's past sessions. Of its database, only the tables of conversations are ever read."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from otw.api import AgentSpoke, Context, Event, Observed, PromptSubmitted, Skipped, hookimpl
from otw_hostadapters.expansions import expanded_arguments
from otw_hostadapters.opencode import calls, config
from otw_hostadapters.opencode.folders import data_folder
from otw_hostadapters.payloads import directory, embedded, table, tables, text
from otw_hostadapters.reading.copies import Copy, Seen, digest, without_copies
from otw_hostadapters.reading.times import read_time

DATABASE = "opencode.db"
SESSIONS = """
SELECT id, directory, time_updated, permission FROM session WHERE parent_id IS NULL
ORDER BY time_created, id
"""
PARTS = """
SELECT message.id, message.data, part.data FROM message JOIN part ON message_id = message.id
WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id
"""
HEADLESS_RULE = {"permission": "question", "pattern": "*", "action": "deny"}
"""`opencode run` has nobody to ask."""
ARGUMENTS = "$ARGUMENTS"
FILLED_IN = r"\$\d+|!`[^`]*`"
"""One argument or a command's output, in a custom command's template."""


class _Project:
    """What a directory's settings add to the database, which marks no command's expansion."""

    def __init__(self, env: Mapping[str, str], cwd: str) -> None:
        self.cwd, self._env = cwd, env
        self._settings = config.model_settings(env, cwd)
        self._templates = list(config.command_templates(env, cwd))

    def provider(self, name: str) -> str:
        return name and config.provider_of(name, self._settings, self._env).id

    def prompt(self, words: str) -> PromptSubmitted:
        arguments = expanded_arguments(words, self._templates, ARGUMENTS, FILLED_IN)
        if arguments is None:
            return PromptSubmitted(text=words)
        return PromptSubmitted(text=arguments, via="command", automated=not arguments)


@hookimpl
def otw_read_history(
    root: Path | None, since: datetime | None, context: Context
) -> Iterator[Observed | Skipped]:
    path = root if root and not root.is_dir() else (root or data_folder(context.env)) / DATABASE
    if root is None and not path.exists():
        return
    project = lru_cache(partial(_Project, context.env))
    try:
        uri = f"{path.absolute().as_uri()}?mode=ro"
        with (
            closing(sqlite3.connect(uri, uri=True, check_same_thread=False)) as db,
            closing(Seen()) as seen,
        ):
            db.text_factory = lambda data: data.decode(errors="replace")
            for name, cwd, updated, rules in db.execute(SESSIONS).fetchall():
                written = read_time(updated, context.now)
                if since and written < since:
                    yield Skipped(path=str(path), reason="old")
                    continue
                headless = HEADLESS_RULE in tables(embedded(rules or ""))
                session = _Session(
                    name, project(directory(cwd or "")), written, seen, headless=headless
                )
                yield from without_copies(session.read(db, path))
    except sqlite3.Error:
        yield Skipped(path=str(path), reason="unreadable")


class _Session:
    def __init__(
        self, name: str, project: _Project, written: datetime, seen: Seen, *, headless: bool
    ) -> None:
        self._name, self._cwd, self._time, self._seen = name, project.cwd, written, seen
        self._project, self._provider = project, ""
        self._headless = headless

    def read(self, db: sqlite3.Connection, path: Path) -> Iterator[Observed | Skipped | Copy]:
        for (key, data), rows in groupby(db.execute(PARTS, (self._name,)), lambda row: row[:2]):
            message, parts = embedded(data), tables([embedded(row[2]) for row in rows])
            match message:
                case {"role": "user" | "assistant" as role, "time": {"created": int(created)}}:
                    self._time = read_time(created, self._time)
                case _:
                    yield Skipped(path=str(path), reason="unknown")
                    continue
            if role == "user":
                self._provider = self._project.provider(text(table(message, "model"), "providerID"))
                yield from self._typed(calls.typed_text(parts), key)
            elif not message.get("summary"):
                yield from self._answer(parts)

    def _typed(self, words: str, key: str) -> Iterator[Observed | Copy]:
        if words := calls.unquoted(words) if self._headless else words:
            yield self._once(self._project.prompt(words).replace(headless=self._headless), key)

    def _answer(self, parts: Sequence[Mapping[str, Any]]) -> Iterator[Observed | Copy]:
        for part in parts:
            if part.get("type") == "text":
                yield self._observed(AgentSpoke(text=text(part, "text")))
            elif part.get("type") == "tool":
                state, call = table(part, "state"), text(part, "callID")
                tool, arguments = text(part, "tool"), table(state, "input")
                yield self._observed(calls.tool_requested(tool, arguments, call, self._cwd))
                answers = table(state, "metadata").get("answers") if tool == "question" else None
                if words := calls.typed_answers(arguments, answers):
                    yield self._once(PromptSubmitted(text=words, via="answer", call=call), call)

    def _once(self, prompt: PromptSubmitted, key: str) -> Observed | Copy:
        """A fork's messages get new ids, and keep their times."""
        fresh = self._seen.add(digest(str(self._time), prompt.text))
        return self._observed(prompt).replace(key=key) if fresh else Copy()

    def _observed(self, event: Event) -> Observed:
        return Observed(
            event=event, session=self._name, cwd=self._cwd, time=self._time, provider=self._provider
        )
