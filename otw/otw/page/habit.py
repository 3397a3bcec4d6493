"""One habit: its story, the form that edits it, and sharing it."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import flask
from flask import request
from flask.typing import ResponseReturnValue

from otw.actions import browsing, habits, reverting, revising, sharing, trying
from otw.actions.revising import CheckDraft, Draft, Revision, lines
from otw.actions.story import story
from otw.actions.workspace import Refusal, Workspace
from otw.page import visit
from otw.rules.finding import TEAM_FOLDER
from otw.store.projections.places import Place
from otw.store.rows import GLOBAL
from otw_events.checks import Near
from otw_policies.checks.language import FIELDS, FLAGS

routes = flask.Blueprint("habit", __name__, url_prefix="/habit/<path:id_>")


@routes.get("")
def index(id_: str) -> str:
    space = visit.space()
    draft = revising.draft_of(space, habits.find(space, id_))
    return _show(id_, Revision(draft, revising.fingerprints(space, draft)))


@routes.post("")
def save(id_: str) -> ResponseReturnValue:
    space, revision = visit.space(), _revision()
    try:
        made = revising.revise(space, id_, revision)
    except revising.Overtaken as error:
        revision = revising.merged(space, habits.find(space, id_), revision)
        return _show(id_, revision, overtaken=error.fields), 409
    except Refusal as error:
        return _show(id_, revision, problem=str(error)), 422
    if made.before == made.after:
        return visit.done("Nothing was changed.")
    space.catch_up()
    return visit.done("Saved.", partial(reverting.revert, change=made))


@routes.post("/preview")
def preview(id_: str) -> str:
    """What the form would stop if it were saved."""
    space, revision = visit.space(), _revision()
    place, sample = _reach(revision.draft.project), request.form.get("sample", "").strip()
    try:
        subject = revising.rehearse(space, id_, revision, place)
    except Refusal as error:
        return flask.render_template("preview.html", problem=str(error))
    root = place.root or visit.site().cwd
    return flask.render_template(
        "preview.html",
        problem="",
        subject=subject,
        past=trying.try_on_the_past(space, subject, place) if subject.checks else None,
        tried=trying.try_on(subject, _probe(subject, sample), root, root) if sample else None,
    )


@routes.post("/share")
def share(id_: str) -> ResponseReturnValue:
    _share(visit.space(), id_)
    message = f"Written to `{TEAM_FOLDER}`. Commit it, and your team has it."
    return visit.done(message, partial(_unshare, id_=id_))


@routes.post("/unshare")
def unshare(id_: str) -> ResponseReturnValue:
    _unshare(visit.space(), id_)
    return visit.done(f"Taken out of `{TEAM_FOLDER}`.", partial(_share, id_=id_))


def _share(space: Workspace, id_: str) -> None:
    habit = habits.find(space, id_)
    sharing.share(space, habit, visit.checkout(habit.project))


def _unshare(space: Workspace, id_: str) -> None:
    habit = habits.find(space, id_)
    sharing.unshare(space, habit, visit.checkout(habit.project))


def _show(id_: str, revision: Revision, problem: str = "", overtaken: Sequence[str] = ()) -> str:
    space = visit.space()
    standing = browsing.standing(space, id_)
    habit, line = standing.habit, standing.line
    team = (
        visit.site().here if line.project == GLOBAL else visit.projects().places.get(line.project)
    )
    if not (team and Path(team.root).is_dir() and team.id) or line.source == "team":
        team = None
    shared = sharing.shared_as(space, habit, team) if team else []
    return visit.show(
        "habit.html",
        shared=shared,
        can_share=shared or (team and line.state in browsing.IN_USE),
        replaced_by=habits.successor(space, habit),
        standing=standing,
        story=story(
            space, habit.id, request.args.get("page", 1, type=int), request.args.get("only", "")
        ),
        draft=revision.draft,
        seen=json.dumps(revision.seen),
        problem=problem,
        overtaken=overtaken,
        check_fields=FIELDS,
        check_flags=FLAGS,
    )


def _revision() -> Revision:
    form = request.form
    check = None
    if on := next((kind for kind in FIELDS if kind == form["on"]), None):
        typed = {name: form.get(f"{on}.{name}", "") for name in FIELDS[on]}
        check = CheckDraft(on, {n: bool(v) if n in FLAGS else lines(v) for n, v in typed.items()})
    draft = Draft(
        quote=form["quote"].replace("\r\n", "\n").strip(),
        project=form["project"],
        paths=lines(form["paths"]),
        until=form["until"].strip(),
        near=Near(paths=lines(form["near.paths"]), commands=lines(form["near.commands"])),
        check=check,
        **{name: name in form for name in revising.SWITCHES},
    )
    return Revision(draft, form.get("seen", type=_pairs) or flask.abort(400))


def _pairs(text: str) -> dict[str, str]:
    return dict(json.loads(text))


def _reach(project: str) -> Place:
    """The project whose past a habit is tried on. A global one meets them all."""
    known = visit.projects().places
    if project == GLOBAL:
        return Place(GLOBAL, tuple(id_ for place in known.values() for id_ in place.ids))
    return visit.known(project)


def _probe(subject: trying.Subject, sample: str) -> trying.Probe:
    """A sample is whatever the check looks at. A file's is its path, then what is added to it."""
    match subject.checks[-1].on if subject.checks else "command":
        case "file" | "finish":
            path, _, adds = sample.partition(" ")
            return trying.Probe(files=[path], adds=adds)
        case "tool":
            return trying.Probe(tools=[sample])
        case "answer":
            return trying.Probe(answer=sample)
        case _:
            return trying.Probe(commands=[sample])
