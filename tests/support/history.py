"""Writes hosts' history files, and reads them back through the plugins."""

import json
import uuid
from pathlib import Path

from otw.api import Context, Observed, PromptSubmitted, Skipped
from otw_hostadapters.claude import history as claude
from otw_hostadapters.codex import history as codex

CAPTURED = Path(__file__).parents[1] / "history" / "captured"
TIME = "2026-03-01T10:00:00.000Z"


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(jsonl(*records).encode())
    return path


def read(host, root, since=None, env=None):
    reader = {"claude": claude, "codex": codex}[host]
    return list(reader.otw_read_history(root, since, Context(env=env or {})))


def events(items, kind=object):
    return [i.event for i in items if isinstance(i, Observed) and isinstance(i.event, kind)]


def said(items):
    return [(each.via, each.text) for each in events(items, PromptSubmitted) if not each.automated]


def skipped(items):
    return [(item.line, item.reason) for item in items if isinstance(item, Skipped)]


def claude_line(role, content, **fields):
    where = {"uuid": str(uuid.uuid4()), "sessionId": "s", "cwd": "/shop", "timestamp": TIME}
    return {"type": role, "message": {"role": role, "content": content}, **where, **fields}


def user(content, **fields):
    return claude_line("user", content, **fields)


def assistant(text, **fields):
    return claude_line("assistant", [{"type": "text", "text": text}], **fields)
