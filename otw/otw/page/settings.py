"""Settings, pauses, and the state of hosts, judge and sync."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

import flask
from flask import request
from flask.typing import ResponseReturnValue

from otw import config
from otw.actions import pause as pausing
from otw.actions import settings
from otw.actions.advice import advice, judge_advice
from otw.actions.doctor.checkup import checkup
from otw.actions.revising import lines
from otw.actions.status import status
from otw.actions.sync import sync_status
from otw.actions.workspace import Refusal, Workspace
from otw.page import visit

routes = flask.Blueprint("settings", __name__, url_prefix="/settings")

STAGES = ("judge", "retriever", "renderer", "scope")
KEYS = (
    *(key for key, value in config.DEFAULTS.items() if not isinstance(value, dict)),
    *(f"stages.{stage}" for stage in STAGES),
)


@routes.get("")
def index() -> str:
    values = {} if visit.space().config_problem else _values()
    return _show(values, values)


@routes.post("")
def save() -> ResponseReturnValue:
    home, seen = config.home(), request.form.get("seen", type=_settings) or flask.abort(400)
    typed = {key: _typed(home, key) for key in KEYS}
    changes = {key: value for key, value in typed.items() if value != seen[key]}
    if not changes:
        return visit.done("Nothing was changed.")
    was = {key: seen[key] for key in changes}
    try:
        settings.change(home, changes, expected=was)
    except Refusal as error:
        present = _values()
        return _show(present | changes, present, str(error)), 409
    return visit.done("Saved. It holds from the next prompt.", partial(_restore, was, changes))


@routes.post("/pause")
def pause() -> ResponseReturnValue:
    space, project = visit.space(create=True), request.form["project"]
    pausing.pause(space.home, visit.place(project) if project else None)
    return visit.done("Paused.")


@routes.post("/resume")
def resume() -> ResponseReturnValue:
    project = request.form["project"]
    pausing.resume(visit.space().store, visit.place(project) if project else None)
    return visit.done("Resumed.")


@routes.get("/health")
def health() -> str:
    """Fetched after the screen shows, since it may have to ask a host."""
    return flask.render_template(
        "health.html",
        status=status(),
        sync=sync_status(config.home()),
        advice=advice,
        judge_advice=judge_advice,
    )


@routes.post("/checkup")
def check_up() -> str:
    if visit.site().example:
        raise Refusal("a check-up tries your real agents, so the example has none.")
    return flask.render_template("checkup.html", sections=list(checkup(fix="fix" in request.form)))


def _show(values: Mapping[str, Any], seen: Mapping[str, Any], problem: str = "") -> str:
    return visit.show(
        "settings.html",
        values=values,
        seen=json.dumps(seen),
        problem=problem,
        choices={stage: settings.choices(stage) for stage in STAGES},
        file=config.config_file(config.home()),
    )


def _values() -> dict[str, Any]:
    return {key: settings.get(config.home(), key) for key in KEYS}


def _settings(text: str) -> dict[str, Any]:
    given = dict(json.loads(text))
    return {key: given.get(key) for key in KEYS}


def _typed(home: str, key: str) -> Any:
    kind = config.type_of(key.split("."))
    if kind is bool:
        return key in request.form
    text = request.form[key]
    return list(lines(text)) if kind is list else settings.from_text(home, key, text)


def _restore(was: Mapping[str, Any], became: Mapping[str, Any], space: Workspace) -> None:
    settings.change(space.home, was, expected=became)
