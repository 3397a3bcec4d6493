"""Keep plugins' projections, the search index among them, up with the log."""

import shutil
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from pathlib import Path

from otw.files import connect, private
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import Plugin, PluginFault, Plugins
from otw.plugin_host.results import one
from otw.store import reading
from otw.store.db import transaction
from otw.store.locks import lock
from otw.store.log import Store
from otw_events.extending import Projection

LOCK = "projections"
"""Erasure takes it too, so that no text is copied into a file that it has already dealt with."""

_CHECKPOINT = "CREATE TABLE otw_checkpoint (store TEXT, version INTEGER, follows TEXT, seq INTEGER)"


def catch_up(
    store: Store, plugins: Plugins, progress: Callable[[int], object] = lambda seq: None
) -> None:
    """Bring the selected plugins' files up to date. One that fails is noted, and left behind."""
    with lock(store.home, LOCK):
        for stage, name in installed():
            if stage == "projection" and plugins.is_selected(stage, name):
                with suppress(PluginFault):
                    path = Path(plugins.projection_file(name))
                    _update(store, plugins.get(stage, name), path, progress)


def are_behind(store: Store, plugins: Plugins) -> bool:
    """Whether `catch_up` has events to apply, told without importing any plugin."""
    for stage, name in installed():
        if stage == "projection" and plugins.is_selected(stage, name):
            found = _checkpoint(Path(plugins.projection_file(name)))
            if not found or any(reading.batches(store.db, after=found[3], types=found[2].split())):
                return True
    return False


def discard(home: str, types: Collection[str] | None = None) -> None:
    """Delete the files that follow any of these event types, or all. The caller holds `LOCK`."""
    folder = Path(home, "projections")
    if types is None and folder.exists():
        shutil.rmtree(folder)
    for path in folder.glob("*.db*"):
        checkpoint = _checkpoint(path) if path.suffix == ".db" else None
        if checkpoint is None or set(checkpoint[2].split()) & set(types or ()):
            _delete(path)


def _update(store: Store, plugin: Plugin, path: Path, progress: Callable[[int], object]) -> None:
    projection = plugin.call("otw_projection", usable)
    follows = " ".join(sorted(cls.type for cls in projection.follows))
    identity = (store.id, projection.version, follows)
    checkpoint = _checkpoint(path)
    if checkpoint and checkpoint[:3] == identity and checkpoint[3] <= reading.last_seq(store.db):
        _fill(store, plugin, path, progress)
        return
    # Built aside, so that the hook sees either no file or a whole one.
    draft = path.with_suffix(".db-new")
    path.parent.mkdir(0o700, exist_ok=True)  # Never the home folder, which may have been deleted.
    _delete(path)
    _delete(draft)
    open(draft, "wb", opener=private).close()
    with closing(connect(str(draft), "rw")) as db:
        db.executescript(f"BEGIN; {_CHECKPOINT}; {projection.schema}\n; COMMIT")
        db.execute("INSERT INTO otw_checkpoint VALUES (?, ?, ?, 0)", identity)
    _fill(store, plugin, draft, progress, is_draft=True)
    draft.replace(path)


def _fill(
    store: Store,
    plugin: Plugin,
    path: Path,
    progress: Callable[[int], object],
    *,
    is_draft: bool = False,
) -> None:
    with closing(connect(str(path), "rw", timeout=10)) as db:
        follows, after = db.execute("SELECT follows, seq FROM otw_checkpoint").fetchone()
        end = reading.last_seq(store.db)
        if is_draft:
            batches = reading.merged_batches(store.db, end, follows.split())
        else:
            batches = reading.batches(store.db, after=after, through=end, types=follows.split())
        for batch in batches:
            if batch:
                with transaction(db):
                    plugin.call("otw_apply", lambda _: None, db=db, records=batch)
                    db.execute("UPDATE otw_checkpoint SET seq = ?", (batch[-1].seq,))
                progress(batch[-1].seq)
        # A draft may not end on its last event. Otherwise it only spares a long scan.
        if is_draft or end - after > reading.BATCH:
            db.execute("UPDATE otw_checkpoint SET seq = ?", (end,))


def usable(result: object) -> Projection:
    """Try the description while a mistake in it still counts against the plugin."""
    projection = one(Projection)(result)
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"{_CHECKPOINT}; {projection.schema}")
    for cls in projection.follows:
        one(str)(cls.type)
    return projection


def _checkpoint(path: Path) -> tuple[str, int, str, int] | None:
    with suppress(sqlite3.Error), closing(connect(str(path), "rw", timeout=10)) as db:
        for store, version, follows, seq in db.execute("SELECT * FROM otw_checkpoint").fetchall():
            return store, version, follows, seq
    return None


def _delete(path: Path) -> None:
    for suffix in ("", "-journal", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
