"""The list of habits, and what can be done to many at once."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import flask
from flask import request
from flask.typing import ResponseReturnValue

from otw.actions import adopting, browsing, forget, habits, reverting
from otw.actions.add import EVERYWHERE, add
from otw.actions.edit import edit
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, Workspace
from otw.page import visit
from otw.store.rows import GLOBAL
from otw.sync import schedule

routes = flask.Blueprint("habits", __name__)


class Move(NamedTuple):
    label: str
    done: str
    fields: Mapping[str, Any]


MOVES = {
    "pin": Move("Pin", "Pinned {}.", {"pinned": True}),
    "unpin": Move("Unpin", "Unpinned {}.", {"pinned": False}),
    "global": Move("Apply everywhere", "Applied {} everywhere.", {"project": GLOBAL}),
    "check-on": Move("Check on", "Switched on the check of {}.", {"check_off": False}),
    "check-off": Move("Check off", "Switched off the check of {}.", {"check_off": True}),
    "retire": Move("Stop using", "Stopped using {}.", {"lasting": False}),
    "restore": Move("Use again", "Brought back {}.", {"lasting": True, "superseded": False}),
}


@routes.get("/")
def index() -> str:
    wanted = _filter(request.args)
    listing = browsing.browse(visit.space(), wanted, request.args.get("page", 1, type=int))
    return visit.show("habits.html", listing=listing, wanted=wanted, moves=MOVES)


@routes.post("/habits")
def create() -> ResponseReturnValue:
    space, project = visit.space(create=True), request.form["project"]
    space.require_valid_config()
    place = EVERYWHERE if project == GLOBAL else visit.place(project)
    recorded = add(space, request.form["words"], place)
    space.catch_up()
    message = "Saved." if recorded.habit == recorded.id else "You had said this before."
    if recorded.replaces:
        message += " It replaces an earlier habit."
    to = flask.url_for("habit.index", id_=recorded.habit) if recorded.habit else ""
    return visit.done(message, partial(_take_back, id_=recorded.id), to)


@routes.post("/habits/change")
def change() -> ResponseReturnValue:
    space, ids = visit.space(), _chosen()
    move = MOVES.get(request.form["move"]) or flask.abort(400)
    # A rule that stands in a file is muted, as `otw mute` does, and not made a one-off.
    muted = move.fields.get("lasting") is False
    chosen = habits.summaries(space, ids) if "lasting" in move.fields else ()
    rules = [habit.id for habit in chosen if habit.voice != "user"]
    others = sorted(set(ids) - set(rules))
    with reverting.recorded(space, others) as made:
        for habit in list(habits.summaries(space, others)):
            edit(space, habit, **move.fields)
    _mute(space, rules, muted=muted)
    space.catch_up()

    def undo(later: Workspace) -> None:
        reverting.revert(later, made)
        _mute(later, rules, muted=not muted)

    return visit.done(move.done.format(counted(len(ids), "habit")), undo)


@routes.post("/habits/forget")
def ask_to_forget() -> str:
    target = forget.Target(habits=tuple(_chosen()))
    plan = forget.plan(visit.space(), target)
    return visit.show(
        "forget.html",
        target=target,
        plan=plan,
        out_of_reach=forget.OUT_OF_REACH,
        synced=schedule.is_on(visit.space().home),
        back=visit.came_from(),
    )


@routes.post("/habits/erase")
def erase() -> ResponseReturnValue:
    space = visit.space()
    gone = forget.forget(space, forget.Target(habits=tuple(_chosen())))
    forget.refill(space)
    return visit.done(f"Erased {counted(len(gone.habits), 'habit')}.", to=flask.url_for(".index"))


def _mute(space: Workspace, ids: Sequence[str], *, muted: bool) -> None:
    rules = list(habits.summaries(space, ids))
    for rule in rules:
        adopting.mute(space, rule, muted=muted)
    for project in {rule.project for rule in rules if not muted}:
        adopting.take_up_changes(space, visit.checkout(project))


def _take_back(space: Workspace, id_: str) -> str:
    reverting.unsay(space, id_)
    return flask.url_for("habits.index")


def _filter(given: Mapping[str, str]) -> browsing.Filter:
    order = given.get("order", "")
    return browsing.Filter(
        words=given.get("q", ""),
        project=given.get("project", ""),
        source=given.get("source", ""),
        state=given.get("state", ""),
        order=order if order in browsing.ORDERS else "latest",
    )


def _chosen() -> list[str]:
    """Never none, which to `forget` would mean everything."""
    space = visit.space()
    if "every" in request.form:
        ids = browsing.every_id(space, _filter(request.form))
    else:
        given = [id_ for ids in request.form.getlist("id") for id_ in ids.split()]
        ids = [habit.id for habit in habits.summaries(space, list(dict.fromkeys(given)))]
    if not ids:
        raise Refusal("no habit is selected, or those that were have been forgotten.")
    return ids
