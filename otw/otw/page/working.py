"""Is it working?"""

import flask
from flask import request

from otw.actions import habits
from otw.lab import stats
from otw.page import visit
from otw_policies.weeks import halves, total

routes = flask.Blueprint("working", __name__)

SPANS = (4, stats.DEFAULT_WEEKS, 26, 52)
HABITS_SHOWN = 8


@routes.get("/working")
def index() -> str:
    space, weeks = visit.space(), request.args.get("weeks", type=int)
    weeks = weeks if weeks in SPANS else stats.DEFAULT_WEEKS
    place = visit.projects().places.get(request.args.get("project", ""))
    found = stats.gather(space, weeks, place.ids if place else None)
    most_said = [id_ for id_, _ in (found.before + found.repeated).most_common(HABITS_SHOWN)]
    rates = list(found.weeks.values())
    return visit.show(
        "working.html",
        stats=found,
        total=total(rates),
        halves=halves(rates),
        most_said=list(habits.summaries(space, most_said)),
        spans=SPANS,
        weeks=weeks,
    )
