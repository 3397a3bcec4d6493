"""The rules files that otw follows, and whether they have changed. It is quick to import."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import attrs

from otw.pipeline.carrying import folder_digest
from otw.plugin_host.registry import Plugins
from otw.rules import finding
from otw.rules.finding import Source
from otw.store.log import Store
from otw.store.projections.places import Place
from otw.store.queries import file_rules
from otw.store.queries.live import reach_now
from otw.store.rows import GLOBAL
from otw_events.rules import FilesAdopted, FilesRead
from otw_policies.rules.imports import imports_in

THE_USER = Place(GLOBAL, (GLOBAL,))
"""Where the user's own files apply."""


@attrs.frozen
class Files:
    """The rules files of one checkout, or of `THE_USER`. Any method may raise `PluginFault`."""

    store: Store
    plugins: Plugins
    place: Place

    @property
    def root(self) -> Path | None:
        return Path(self.place.root) if self.place.root else None

    def name_digest(self, name: str) -> str:
        return self.store.digest("file", name)

    def adopted(self) -> FilesAdopted:
        return file_rules.latest(self.store.db, self.place.ids, FilesAdopted) or FilesAdopted()

    def last_read(self) -> FilesRead | None:
        return file_rules.latest(self.store.db, self.place.ids, FilesRead)

    def was_read_elsewhere(self) -> bool:
        """Another worktree or clone of the project may have other rules."""
        last = self.last_read()
        return last is not None and last.folder != folder_digest(self.store, self.place.root)

    def tops(self, adopted: FilesAdopted, more: Collection[str] = ()) -> list[Source]:
        """The files that are followed for their own sake, and not as another's import.

        Only the hashes of their names are kept. The names come from the hosts, from the rules that
        the files have had, and from `more`.
        """
        root, team = self.root, finding.team_files(self.root) if self.root else []
        if not (adopted.files or adopted.all_found):
            return team
        names = list(dict.fromkeys([*file_rules.files_in(self.store.db, self.place.ids), *more]))
        folders = finding.folders_of(names, root) if root else []
        found = {each.name: each for each in finding.found_by_hosts(self.plugins, root, folders)}
        others = (Path(root or "", name) for name in names if name not in found)
        sources = [*found.values(), *(finding.source_at(path, root) for path in others)]
        return team + [
            each
            for each in sources
            if (adopted.all_found and each.name in found)
            or (self.name_digest(each.name) in adopted.files and os.path.lexists(each.path))
        ]

    def contents(self, tops: Sequence[Source]) -> str:
        """Without reading Markdown, so it also takes in imports that stand in code."""
        sources = finding.loaded(tops, self.root, lambda source: imports_in(source.text))
        facts = ((s.name, s.text, s.problem, s.folder, sorted(s.depths.items())) for s in sources)
        return self.store.digest("files", *facts)

    def are_stale(self) -> bool:
        """Costs a hash of the files, or two queries and a `stat` where there are none."""
        if self.root and not self.root.is_dir():
            return False
        tops, last = self.tops(self.adopted()), self.last_read()
        if last is None:
            return bool(tops)
        reach = reach_now(self.place.ids)
        is_changed = last.contents != self.contents(tops)
        return is_changed or bool(file_rules.lapsed(self.store.db, self.place.ids, reach))


def files_of(store: Store, plugins: Plugins, place: Place) -> list[Files]:
    """The project's, if there is one, and the user's."""
    places = [place, THE_USER] if place.id and place.root else [THE_USER]
    return [Files(store, plugins, each) for each in places]
