"""Bad input and copies in the histories of Gemini CLI, OpenCode and Copilot CLI."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from otw.api import Context, PromptSubmitted, Skipped
from otw_hostadapters.copilot import history as copilot
from otw_hostadapters.gemini import history as gemini
from otw_hostadapters.opencode import history as opencode
from support.more_hosts import save_text

WORDS = "아니, pnpm here"
TIME = "2026-11-02T09:30:00Z"
FILES = {
    gemini: (
        "tmp/shop/chats/session-{}.jsonl",
        {"id": "m1", "type": "user", "timestamp": TIME, "content": [{"text": WORDS}]},
    ),
    copilot: (
        "session-state/{}/events.jsonl",
        {"id": "m1", "type": "user.message", "timestamp": TIME, "data": {"content": WORDS}},
    ),
}


def read(reader, root, since=None):
    items = reader.otw_read_history(
        root, since, Context(env={"HOME": str(root), "USERPROFILE": str(root)})
    )
    return [
        item.reason if isinstance(item, Skipped) else item.event.text
        for item in items
        if isinstance(item, Skipped) or isinstance(item.event, PromptSubmitted)
    ]


def save_session(reader, root, name, extra="", encoding="utf-8"):
    pattern, line = FILES[reader]
    path = root / pattern.format(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"{extra}\r\n{json.dumps(line, ensure_ascii=False)}\r\n".encode(encoding))


def save_database(root, *sessions, words=WORDS):
    with closing(sqlite3.connect(root / "opencode.db")) as db, db:
        db.executescript(
            "CREATE TABLE session"
            " (id, parent_id, directory, time_created, time_updated, permission);"
            "CREATE TABLE message (id, session_id, time_created, data);"
            "CREATE TABLE part (id, message_id, data)"
        )
        for name, (parent, message) in enumerate(sessions):
            db.execute("INSERT INTO session VALUES (?, ?, '', 1, 1, NULL)", (str(name), parent))
            db.execute("INSERT INTO message VALUES (?1, ?1, 1, ?2)", (str(name), message))
            part = json.dumps({"type": "text", "text": words})
            db.execute("INSERT INTO part VALUES (?1, ?1, ?2)", (str(name), part))


@pytest.mark.parametrize("reader", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_line_is_counted_and_the_rest_is_read(tmp_path, reader, encoding):
    save_session(reader, tmp_path, "a", '{"what": 1}\n{"id": ', encoding)
    assert read(reader, tmp_path) == ["unknown", "invalid-json", WORDS]


@pytest.mark.parametrize("reader", FILES)
def test_a_copied_session_counts_once_and_an_old_one_is_left_out(tmp_path, reader):
    save_session(reader, tmp_path, "a")
    save_session(reader, tmp_path, "b")
    assert read(reader, tmp_path) == [WORDS]
    assert read(reader, tmp_path, datetime(9000, 1, 1, tzinfo=UTC)) == ["old", "old"]


def test_opencodes_forks_and_subagents_add_nothing_and_a_bad_row_is_counted(tmp_path):
    first, later = (json.dumps({"role": "user", "time": {"created": n}}) for n in (1, 2))
    save_database(tmp_path, (None, first), (None, first), ("0", later), (None, "{"))
    assert read(opencode, tmp_path) == [WORDS, "unknown"]


def test_a_damaged_or_missing_database_is_unreadable_and_is_not_made(tmp_path):
    assert read(opencode, tmp_path) == ["unreadable"]
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "opencode.db").write_text("not a database")
    assert read(opencode, tmp_path) == ["unreadable"]


def test_of_an_opencode_commands_expansion_only_the_arguments_are_read(tmp_path):
    command = tmp_path / ".config/opencode/commands/audit.md"
    save_text(command, "---\ndescription: Audit\n---\nNever guess. Audit $ARGUMENTS\n")
    message = json.dumps({"role": "user", "time": {"created": 1}})
    save_database(tmp_path, (None, message), words="Never guess. Audit the cart")
    assert read(opencode, tmp_path) == ["the cart"]
