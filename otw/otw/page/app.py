"""The screens, put together."""

from importlib import resources

import flask
import jinja2
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from otw.actions.failures import FAILURES, describe_failure
from otw.actions.workspace import Refusal, open_workspace
from otw.lab import report
from otw.page import activity, formats, habit, habits, review, settings, visit, working


def create_app(cwd: str, *, example: bool) -> flask.Flask:
    with open_workspace() as space:
        site = visit.Site(cwd=cwd, here=space.place(cwd), example=example)
    app = flask.Flask(__package__)
    app.extensions["otw"] = site
    app.jinja_options = {
        "undefined": jinja2.StrictUndefined,
        "finalize": formats.as_text,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.filters |= formats.FILTERS
    app.jinja_env.globals |= {"site": site, "link": visit.link}
    for screen in (habits, habit, review, working, activity, settings):
        app.register_blueprint(screen.routes)
    app.add_url_rule("/report.css", "report_style", _report_style)
    app.add_url_rule("/undo/<int:number>", "undo", visit.undo, methods=["POST"])
    app.teardown_request(visit.end)
    for failure in (*FAILURES, HTTPException):
        app.register_error_handler(failure, _failed)
    return app


def _report_style() -> flask.Response:
    style = resources.files(report).joinpath("page.css").read_bytes()
    return flask.Response(style, mimetype="text/css")


def _failed(error: Exception) -> ResponseReturnValue:
    """This screen needs no store, which may be the trouble."""
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = "there is no such screen." if isinstance(error, NotFound) else error.description
    else:
        message, status = describe_failure(error), 409 if isinstance(error, Refusal) else 503
    return flask.render_template("failed.html", message=message, back=visit.came_from()), status
