"""Retell the log as it would read under another scope plugin."""

from contextlib import suppress

from otw.pipeline import scoping
from otw.plugin_host.registry import PluginFault, Plugins
from otw.store.log import Store
from otw.store.rows import GLOBAL, NOWHERE
from otw_events.extending import Record
from otw_events.habits import CorrectionRecorded, HabitEdited
from otw_events.places import PlaceResolved

SPLIT = "@"
"""Joins a habit's id to a project that, under this scope, had to learn it for itself."""


class Rescoper:
    """The plugin is asked about the directories as they are today, since the log keeps no more."""

    def __init__(self, store: Store, plugins: Plugins) -> None:
        self._store = store
        self._plugins = plugins
        self._projects = {"": ""}
        """By directory, its project under this scope."""
        self._directories: dict[tuple[str, str], str] = {}
        """By session and logged project, its latest directory. With no session, the root."""
        self._homes: dict[str, str] = {}
        """By habit, the project where it was first said."""

    def retell(self, record: Record) -> Record | None:
        """`None` for a record that only the logged scope could have made."""
        event, logged = record.event, record.project
        if isinstance(event, PlaceResolved):
            if event.root:
                self._directories["", logged] = event.root
                self._directories[record.session, logged] = event.cwd or event.root
            return None
        if logged in {"", GLOBAL}:
            return record
        if isinstance(event, CorrectionRecorded):
            return self._correction(record, event)
        if isinstance(event, HabitEdited) and event.habit in self._homes:
            return record.replace(project=self._homes[event.habit])
        return record.replace(project=self._project(record))

    def _correction(self, record: Record, event: CorrectionRecorded) -> Record:
        project = self._project(record, event.cwd)
        if event.habit and self._homes.setdefault(event.habit, project) != project:
            event = event.replace(habit=f"{event.habit}{SPLIT}{project}")
        return record.replace(project=project, event=event)

    def _project(self, record: Record, root: str = "") -> str:
        known = self._directories
        worked_in = record.session and known.get((record.session, record.project))
        directory = worked_in or root or known.get(("", record.project), "")
        if directory not in self._projects:
            self._projects[directory] = ""
            with suppress(PluginFault):
                place, entries = scoping.resolve(self._store, self._plugins, directory, NOWHERE)
                self._store.append(*entries)
                self._projects[directory] = place.id
        return self._projects[directory]
