"""Put a habit in the repository for the team, or take it out."""

import hashlib
import re
from collections.abc import Collection, Sequence
from pathlib import Path

import tomlkit

from otw.actions.output import write_whole
from otw.actions.workspace import Refusal, Workspace
from otw.rules import finding
from otw.rules.files import Files
from otw.rules.following import Look, follow
from otw.rules.reading import Reading, read
from otw.store.log import quote_digest
from otw.store.projections.places import Place
from otw.store.queries import file_rules
from otw.store.queries.file_rules import Placed
from otw.store.queries.records import Correction
from otw_events.encode import plain

NAME_CHARS = 48
HEADER = "A rule for this project's coding agents. otw enforces it for those who run `otw trust`."


def share(space: Workspace, habit: Correction, place: Place) -> Path:
    """Sharing it again after an edit rewrites the same file."""
    _require_fit(habit)
    files, root = _files(space, place)
    follow(files)
    text, earlier = _as_toml(habit), _links(files, habit)
    path = root / (earlier[0] if earlier else f"{finding.TEAM_FOLDER}/{_name(habit.quote)}.toml")
    if path.is_symlink() or path.parent.is_symlink():
        raise Refusal(f"{path} is a link, or lies in one, so nothing was written.")
    old = path.read_bytes() if path.exists() else text.encode()
    # A comment or any other change that somebody made by hand would be lost.
    if old != text.encode() and not (earlier and _is_as_written(old)):
        raise Refusal(f"{path} was edited by hand, so it was left as it is. Change it there.")
    path.parent.mkdir(exist_ok=True)
    write_whole(path, [text.encode()], private=False)
    look = Look(files, files.tops(files.adopted()))
    placer = look.placer()
    written = (rule for rule in (*placer.new(), *placer.forgotten()) if rule.source.path == path)
    look.settle([placer.offer(rule) for rule in written], were_shown=True)
    return path


def unshare(space: Workspace, habit: Correction, place: Place) -> list[Path]:
    """The user's own habit stays."""
    files, root = _files(space, place)
    paths = [root / name for name in shared_as(space, habit, place)]
    if not paths:
        raise Refusal(f"{habit.id} is not in {root / finding.TEAM_FOLDER}.")
    for path in paths:
        path.unlink()
    follow(files)
    return paths


def shared_as(space: Workspace, habit: Correction, place: Place) -> list[str]:
    """The team's files that hold a habit, from the project's root."""
    files, _ = _files(space, place)
    links = _links(files, habit)
    return [
        rule.source.name
        for rule in team_rules(space, place).rules.values()
        if rule.source.name in links or quote_digest(space.store, rule.given.quote) == habit.digest
    ]


def team_copies(space: Workspace, projects: Sequence[str], habits: Collection[str]) -> list[Placed]:
    """The team's rules that are set aside because one of these habits says the same."""
    rows = file_rules.placed_in(space.store.db, projects)
    teams = (row for row in rows if (row.file or "").startswith(finding.TEAM_FOLDER))
    return [row for row in teams if row.state == "same" and row.own in habits]


def team_rules(space: Workspace, place: Place) -> Reading:
    """As the files have them, trusted or not. It changes nothing."""
    root = _files(space, place)[1]
    return read(space.store, space.plugins, finding.team_files(root), root)


def _files(space: Workspace, place: Place) -> tuple[Files, Path]:
    if not (place.id and place.root):
        raise Refusal("this directory belongs to no project, so it has no team.")
    return Files(space.store, space.plugins, place), Path(place.root)


def _links(files: Files, habit: Correction) -> list[str]:
    rows = file_rules.placed_in(files.store.db, files.place.ids)
    linked = (r for r in rows if r.habit == habit.id or (r.state, r.own) == ("same", habit.id))
    return [row.file for row in linked if row.file and row.file.startswith(finding.TEAM_FOLDER)]


def _require_fit(habit: Correction) -> None:
    unfit = {
        f"is the team's already, in {habit.file}": habit.voice == "team",
        "is not known to be your words": habit.origin != "human",
        f"is held. Accept it first: `otw edit {habit.id} --accept`": habit.held,
        f"is a one-off. Make it last first: `otw edit {habit.id} --lasting`": not habit.lasting,
        "makes no sense without its conversation, which is never shared."
        f" Reword it first: `otw edit {habit.id} --quote TEXT`": not habit.alone,
    }
    for reason, holds in unfit.items():
        if holds:
            raise Refusal(f"{habit.id} {reason}.")


def _name(quote: str) -> str:
    """The hash keeps apart two teammates' rules that begin alike, so that they merge."""
    words = "-".join(re.findall(r"[a-z0-9]+", quote.lower().replace("'", "")))
    start = words if len(words) <= NAME_CHARS else words[:NAME_CHARS].rpartition("-")[0]
    return f"{start or 'rule'}-{hashlib.sha256(quote.encode()).hexdigest()[:6]}"


def _as_toml(habit: Correction) -> str:
    check = None if habit.check_off else habit.check
    fields = {
        "quote": habit.quote,
        "kind": habit.kind != "other" and habit.kind,
        "always": habit.always,
        "paths": list(habit.paths),
        "until": habit.until,
        "ask": habit.ask,
        "firm": habit.firm and bool(check),
        "near": plain(habit.near),
    }
    given = {name: value for name, value in fields.items() if value}
    return _dumped(given | {"check": plain(check) or False})


def _dumped(fields: dict[str, object]) -> str:
    return f"# {HEADER}\n{tomlkit.dumps(fields)}"


def _is_as_written(data: bytes) -> bool:
    try:
        return (text := finding.text_of(data)) == _dumped(tomlkit.parse(text).unwrap())
    except ValueError:
        return False
