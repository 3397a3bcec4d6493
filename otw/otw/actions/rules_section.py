"""Keep a project's habits in a rules file, for a team."""

import os
import shutil
from json import detect_encoding
from pathlib import Path

from otw.actions.workspace import Refusal, Workspace
from otw.store.projections.places import Place
from otw.store.queries import records
from otw.store.queries.eligible import Eligible
from otw.store.rows import GLOBAL
from otw_policies.rules_file import with_section


def update_rules_file(space: Workspace, place: Place, file: str) -> int:
    """Return how many habits it now holds. Global ones are personal, and stay out."""
    db = space.store.db
    habits = Eligible(db, space.reach(place))
    firsts = (records.records_of(db, habit)[0] for habit in habits)
    # Oldest first, and with no age or count, so that the file changes only when a habit does.
    own = sorted((first.time, first.habit) for first in firsts if first.project != GLOBAL)
    shown = (habits[habit] for _, habit in own)
    quotes = [habit.quote + (f" (about: {habit.about})" if habit.about else "") for habit in shown]

    path = Path(file).resolve()
    before = path.read_bytes() if path.exists() else b""
    encoding = detect_encoding(before)
    try:
        text = before.decode(encoding, "surrogateescape")
        after = with_section(text, quotes).encode(encoding, "surrogateescape")
    except ValueError as error:
        raise Refusal(f"{file} {error}. It was left as it is.") from error
    if after != before:
        _replace(path, after)
    return len(quotes)


def _replace(path: Path, data: bytes) -> None:
    if not path.exists():
        path.write_bytes(data)
        return
    if not os.access(path, os.W_OK):
        raise Refusal(f"{path} is read-only.")
    draft = path.with_name(f".{path.name}.otw")
    try:
        draft.write_bytes(data)
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
