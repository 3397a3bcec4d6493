"""Keep a project's habits in a rules file, for agents that have no otw."""

from json import detect_encoding
from pathlib import Path

from otw.actions.output import write_whole
from otw.actions.workspace import Refusal, Workspace
from otw.store.log import quote_digest
from otw.store.projections.places import Place
from otw.store.queries import records, transfer
from otw.store.queries.eligible import Eligible
from otw.store.rows import GLOBAL, from_ms
from otw_policies.rules_file import MAX_FILE_BYTES, has_section, read_section, with_section


def update_rules_file(space: Workspace, place: Place, file: str) -> int:
    """Return how many habits it now holds. Global ones are personal, and stay out."""
    path, store = Path(file), space.store
    if path.exists() and path.stat().st_size > MAX_FILE_BYTES:
        raise Refusal(f"{file} is over {MAX_FILE_BYTES:,} bytes, too large for a rules file.")
    before = path.read_bytes() if path.is_file() else b""
    encoding = detect_encoding(before)
    try:
        text = before.decode(encoding, "surrogateescape")
        if "\0" in text:
            raise ValueError("is not a text file")
        quotes = (item.fields["quote"] for item in read_section(text))
        own = {
            quote
            for quote in quotes
            if transfer.habit_with_words(store.db, place.ids, [quote_digest(store, quote)])
        }
        text = with_section(text, store.digest("section")[:8], _shown(space, place), own)
        after = text.encode(encoding, "surrogateescape")
    except ValueError as error:
        raise Refusal(f"{file} {error}. It was left as it is.") from error
    if after != before:
        write_whole(path, [after], private=False)
    return len(list(read_section(text)))


def own_folder(space: Workspace, file: str) -> str | None:
    """That of a file with a section, if it lies in the current project. Its lines name none."""
    path = Path(file).absolute()
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        return None
    data = path.read_bytes()
    is_rules = has_section(data.decode(detect_encoding(data), "replace"))
    folder = str(path.parent)
    return folder if is_rules and space.place(folder).id == space.place(".").id else None


def _shown(space: Workspace, place: Place) -> list[dict[str, object]]:
    """Oldest first, and with no age or count, so that the file changes only when a habit does."""
    habits = Eligible(space.store.db, space.reach(place))
    said = [records.records_of(space.store.db, habit) for habit in habits]
    shown: list[dict[str, object]] = []
    for each in sorted(said, key=lambda each: (each[0].time, each[0].seq)):
        whole = records.summary(each, from_ms(habits.reach.now))
        if whole.project != GLOBAL and not each[0].file:
            until = whole.until and records.iso(whole.until)
            about = habits[whole.id].about
            shown.append(
                {"quote": whole.quote, "about": about, "paths": whole.paths, "until": until}
            )
    return shown
