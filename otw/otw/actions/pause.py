"""Stop and restart everything, everywhere or in one project."""

from otw.store.log import Store
from otw.store.projections.places import Place
from otw.store.rows import Where, entry
from otw_events.admin import PauseChanged


def pause(store: Store, place: Place | None = None) -> None:
    store.append(entry(PauseChanged(paused=True), Where(project=place.id if place else "")))


def resume(store: Store, place: Place | None = None) -> None:
    """Lift the project's own pause or, with none, the one that holds everywhere."""
    lifted = store.pauses().intersection(place.ids if place else [""])
    store.append(*(entry(PauseChanged(paused=False), Where(project=id_)) for id_ in lifted))
