"""Export corrections, with all that it takes to read them back as they were."""

import json
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

from otw.actions.workspace import Workspace
from otw.pipeline import scoping
from otw.store.projections.habits import fixed_fields
from otw.store.projections.places import Place
from otw.store.queries import records, transfer
from otw.store.rows import from_ms
from otw_policies.json_stream import MAX_VALUE_CHARS

_IN_EVERY_EXPORT = {"id", "quote", "time", "project", "checkOff", "superseded"}


def exported(space: Workspace, place: Place | None = None) -> Iterator[dict[str, Any]]:
    """Every record, or those of one project together with the global ones."""
    db = space.store.db
    wanted = place and space.reach(place).projects
    edits = transfer.last_edits(db)
    has_remote = cache(partial(_has_remote, space))
    for record in records.every_record(db):
        if not wanted or record.project in wanted:
            edited = edits.get(record.habit)
            yield records.as_json(db, record) | {
                "alone": record.alone,
                "fixed": sorted(fixed_fields(db, record.habit)),
                "edited": edited and records.iso(from_ms(edited)),
                "loadedBy": list(record.loaded_by),
                "remote": has_remote(record.cwd, record.project),
            }


def _has_remote(space: Workspace, folder: str, project: str) -> bool | None:
    """`None` once the folder is no longer in that project."""
    if space.config_problem or not (Path(folder).is_absolute() and Path(folder).is_dir()):
        return None
    described = scoping.describe(space.plugins, folder)
    if described is None or project not in scoping.place_of(space.store, described).ids:
        return None
    return described.portable


def is_export(file: BinaryIO) -> bool:
    """One line that somebody else added is enough to make it theirs."""
    try:
        for line in iter(partial(file.readline, MAX_VALUE_CHARS), b""):
            if line.strip() and not json.loads(line).keys() >= _IN_EVERY_EXPORT:
                return False
    except (ValueError, AttributeError, RecursionError):
        return False
    return True
