"""Know erased words by their keyed hashes, so that seeding does not bring them back."""

from collections.abc import Iterable

from otw.store import reading
from otw.store.log import Store
from otw_events.admin import TextErased
from otw_policies.privacy.traces import Run, openings, runs, tokens


class Erased:
    """What the user has had erased, as of now."""

    def __init__(self, store: Store) -> None:
        events = (record.event for record in reading.records(store.db, types=[TextErased.type]))
        erasures = [event for event in events if isinstance(event, TextErased)]
        self.ids = {id_ for erasure in erasures for id_ in erasure.corrections}
        self.turns = {turn for erasure in erasures for turn in erasure.turns}
        self.digests = {digest for erasure in erasures for digest in erasure.digests}
        """Of every erased quote and reply."""
        self._store = store
        self._openings = {digest for erasure in erasures for digest in erasure.openings}
        self._lengths = {length for erasure in erasures for length in erasure.lengths}

    def is_quoted_in(self, text: str) -> bool:
        said = tokens(text) if self._lengths else ()
        found = (run for length in self._lengths for run in runs(said, length))
        return any(_digest(self._store, run) in self._openings for run in found)


def with_openings(store: Store, erasure: TextErased, quotes: Iterable[str]) -> TextErased:
    found = {run for quote in quotes for run in openings(quote)}
    return erasure.replace(
        openings=tuple(sorted(_digest(store, run) for run in found)),
        lengths=tuple(sorted(set(map(len, found)))),
    )


def _digest(store: Store, run: Run) -> str:
    return store.digest("opening", " ".join(run))
