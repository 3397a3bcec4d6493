"""Which rules from files the agent breaks most."""

from datetime import UTC, date, datetime, time
from typing import Any

from otw.actions.workspace import Workspace
from otw.store.queries import file_rules, records
from otw.store.rows import to_ms


def most_broken(space: Workspace, since: date, cwd: str | None) -> list[dict[str, Any]]:
    """Each with the file's own words, how often the user repeated it, and its send-backs."""
    db, start = space.store.db, to_ms(datetime.combine(since, time(), UTC))
    counts = file_rules.most_broken(db, space.place(cwd).ids if cwd else None, start)
    return [
        {"id": habit, "quote": rule.quote, "file": rule.file, "line": rule.line}
        | {"repeats": repeats, "sentBack": sent_back}
        for habit, repeats, sent_back in counts
        for rule in records.records_of(db, habit)
        if rule.id == habit
    ]
