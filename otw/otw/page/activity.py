"""What recent prompts and calls got, and what a prompt would get."""

import flask
from flask import request
from flask.typing import ResponseReturnValue

from otw.actions import activity
from otw.actions.explain import explain
from otw.page import visit
from otw.store import reading

routes = flask.Blueprint("activity", __name__, url_prefix="/activity")


@routes.get("")
def index() -> str:
    return visit.show("activity.html", **_feed())


@routes.get("/feed")
def feed() -> ResponseReturnValue:
    """Nothing, until the log has grown since the browser last asked."""
    if request.args.get("since", type=int) == reading.last_seq(visit.space().store.db):
        return "", 204
    return visit.show("feed.html", **_feed())


@routes.post("/try")
def try_prompt() -> str:
    place = visit.projects().places.get(request.form["project"])
    found = explain(
        visit.space(), place.root if place else visit.site().cwd, request.form["prompt"]
    )
    return flask.render_template("tried.html", found=found)


def _feed() -> dict[str, object]:
    space, before = visit.space(), request.args.get("before", reading.END, type=int)
    end = reading.last_seq(space.store.db)
    exchanges = activity.recent(space, max(0, min(before, end + 1)))
    return {"end": end, "exchanges": exchanges, "more": len(exchanges) == activity.PAGE}
