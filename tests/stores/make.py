"""Write the current format's store, with every event type: `python tests/stores/make.py`.

A released format's files are never made again, since every later otw must open them as they are.
"""

import json
import shutil
import tempfile
import types
import typing
from datetime import UTC, datetime
from pathlib import Path

import attrs

from otw.store import reading, schema
from otw.store.log import Store
from otw.store.rows import GLOBAL, Where, entry
from otw_events.decode import EVENT_TYPES
from otw_events.encode import plain
from otw_events.habits import CorrectionRecorded

TIME = datetime(2026, 1, 1, tzinfo=UTC)
HABIT = CorrectionRecorded(id="c1", habit="c1", said=TIME, quote="pnpm here, not npm")


def sample(hint, name=""):
    """A value of a type, with every field filled in."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Literal:
        return arguments[-1]
    if origin in (typing.Union, types.UnionType):
        return sample(arguments[0], name)
    if origin is tuple:
        return tuple(sample(each, name) for each in arguments if each is not Ellipsis)
    if attrs.has(hint):
        fields = attrs.fields(attrs.resolve_types(hint))
        return hint(**{field.name: sample(field.type, field.name) for field in fields})
    return {str: f"{name} 한", bool: True, int: 1, float: 0.5, datetime: TIME}[hint]


def make(home):
    where = Where("claude", "session", "", "project")
    with Store.open(home, create=True) as store:
        for name in sorted(EVENT_TYPES):
            store.append(entry(sample(EVENT_TYPES[name]), where, time=TIME))
        store.append(entry(HABIT, Where(project=GLOBAL), time=TIME))
        store.db.execute("VACUUM")
        return [{"type": r.event.type, **plain(r.event)} for r in reading.records(store.db)]


if __name__ == "__main__":
    target = Path(__file__).with_name(f"format-{schema.FORMAT}.db")
    with tempfile.TemporaryDirectory() as folder:
        lines = [json.dumps(event) + "\n" for event in make(folder)]
        shutil.copyfile(Path(folder, "otw.db"), target)
    target.with_suffix(".jsonl").write_text("".join(lines), encoding="ascii", newline="\n")
