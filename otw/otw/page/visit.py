"""What every screen shares. The store is open for one request, and no text is kept after it."""

from collections.abc import Callable
from contextlib import ExitStack
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import attrs
import flask
from flask import g, request
from werkzeug import Response

from otw.actions import browsing
from otw.actions.workspace import Refusal, Workspace, open_workspace
from otw.store.projections import places
from otw.store.projections.places import Place
from otw.store.rows import GLOBAL

UNDOABLE = 20
"""How many of the last changes can be undone."""

Undo = Callable[[Workspace], object]


@attrs.frozen
class Notice:
    """What a change did. It outlasts the request, so it holds none of the user's words."""

    number: int
    message: str
    undo: Undo | None


@attrs.frozen(kw_only=True)
class Site:
    cwd: str
    here: Place
    example: bool
    notices: dict[int, Notice] = attrs.Factory(dict)
    numbers: "count[int]" = attrs.Factory(count)


@attrs.frozen
class Projects:
    places: dict[str, Place]
    names: dict[str, str]
    """By id, in the order in which they are offered."""

    def id_of(self, project: str) -> str:
        """By any of the ids that a project has had."""
        return next((id_ for id_, place in self.places.items() if project in place.ids), project)

    def name(self, project: str) -> str:
        if project in ("", GLOBAL):
            return "everywhere" if project else "no project"
        return self.names.get(self.id_of(project), f"project {project[:6]}")


def site() -> Site:
    found: Site = flask.current_app.extensions["otw"]
    return found


def space(*, create: bool = False) -> Workspace:
    if "space" not in g:
        g.stack = ExitStack()
        g.space = g.stack.enter_context(open_workspace(create=create))
    opened: Workspace = g.space
    return opened


def end(error: BaseException | None) -> None:
    g.pop("space", None)
    g.pop("stack", ExitStack()).close()


def projects() -> Projects:
    if "projects" not in g:
        here = site().here
        by_id = ({here.id: here} if here.id else {}) | browsing.projects(space())
        names = browsing.project_names(by_id.values())
        g.projects = Projects(by_id, dict(sorted(names.items(), key=lambda each: each[1].lower())))
    found: Projects = g.projects
    return found


def place(project: str) -> Place:
    """A project that was chosen for a change. The one where `otw ui` started may be new."""
    if project == site().here.id:
        return space().place(site().cwd, remember=True)
    if project not in projects().places:
        raise Refusal("otw does not know that project's folder. Run `otw ui` there.")
    return projects().places[project]


def known(project: str) -> Place:
    """A project that the store has met, even if its folder is not known."""
    return projects().places.get(project) or places.with_keys(space().store.db, [project])


def checkout(project: str) -> Place:
    """Where a habit's files are. A global habit's are where `otw ui` started."""
    return place(site().here.id if project == GLOBAL else projects().id_of(project))


def show(template: str, **values: Any) -> str:
    """Fill a screen, with what its frame shows."""
    store = space().store
    return flask.render_template(
        template,
        projects=projects(),
        notice=site().notices.get(request.args.get("done", -1, type=int)),
        waiting=browsing.count_waiting(space()),
        pauses=store.pauses(),
        paused=[id_ for id_, each in projects().places.items() if store.is_paused(each.ids)],
        config_problem=space().config_problem,
        **values,
    )


def link(**changes: object) -> str:
    """This screen's address with some of its query changed. An empty value is left out."""
    query = request.args.to_dict() | {"done": ""} | changes
    return f"{request.script_root}{request.path}?{urlencode({k: v for k, v in query.items() if v})}"


def done(message: str, undo: Undo | None = None, to: str = "") -> Response:
    """Go on, or back to the screen that sent the form, and say there what was done."""
    notices, number = site().notices, next(site().numbers)
    notices[number] = Notice(number, message, undo)
    notices.pop(number - UNDOABLE, None)
    target = urlsplit(to or came_from())
    query = dict(parse_qsl(target.query)) | {"done": number}
    return flask.redirect(target._replace(query=urlencode(query)).geturl(), 303)


def undo(number: int) -> Response:
    notice = site().notices.get(number)
    if not (notice and notice.undo):
        raise Refusal("that can no longer be undone.")
    after = notice.undo(space())
    site().notices.pop(number, None)
    space().catch_up()
    return done("Undone.", to=after if isinstance(after, str) else "")


def came_from() -> str:
    referrer = request.referrer or ""
    return referrer if referrer.startswith(request.url_root) else request.url_root
