"""What needs the user's say: suggestions, a team's rules, and habits to tidy up."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

import flask
from flask import request
from flask.typing import ResponseReturnValue

from otw.actions import adopting, habits, reverting, review
from otw.actions.add import add
from otw.actions.edit import edit
from otw.actions.review import Item, Topic
from otw.actions.story import in_context, last_held
from otw.actions.wording import counted
from otw.actions.workspace import Refusal, Workspace
from otw.page import visit
from otw_events.habits import CorrectionRecorded

routes = flask.Blueprint("review", __name__, url_prefix="/review")

SHOWN = 20
PRESSING: tuple[Topic, ...] = ("held", "stricter")

_DONE = {
    "keep": "Kept.",
    "leave": "Left as it is.",
    "global": "It now applies everywhere.",
    "stricter": "It has the stricter check.",
    "check-on": "Its check is on again.",
}


@routes.get("")
def index() -> str:
    return visit.show("review.html", tidying=False, **_items(PRESSING))


@routes.get("/tidy")
def tidy() -> str:
    return visit.show("review.html", tidying=True)


@routes.get("/tidy/items")
def tidy_items() -> str:
    """Fetched after the screen shows, since it compares all habits and reads recent prompts."""
    return visit.show("items.html", tidying=True, **_items(set(review.TOPICS) - set(PRESSING)))


@routes.post("/answer")
def answer() -> ResponseReturnValue:
    space, item, given = visit.space(), _item(), request.form["answer"]
    if given == "erase":
        review.discard(space, item)
        space.catch_up()
        return visit.done("Erased.")
    if given == "drop" and item.evidence:
        review.drop(space, item)
        space.catch_up()
        seqs = [record.seq for record in item.evidence]
        return visit.done("Dropped.", partial(reverting.reinstate, seqs=seqs))
    message = _DONE.get(given) or flask.abort(400)
    if item.habit is None and given == "keep":
        added = add(space, request.form.get("words") or item.quote, visit.known(item.project))
        space.catch_up()
        return visit.done(message, partial(reverting.unsay, id_=added.id))
    if item.habit is None or given == "leave":
        review.leave(space, item)
        space.catch_up()
        return visit.done(message)
    with reverting.recorded(space, [each.id for each in (item.habit, *item.twins)]) as made:
        _settle(space, item, given)
    space.catch_up()
    return visit.done(message, partial(reverting.revert, change=made))


@routes.post("/team")
def team() -> str:
    """No GET, since looking at the files also takes up what has changed in them."""
    return visit.show("team.html", proposals=dict(_proposals()), mark=_rule_mark)


@routes.post("/trust")
def trust() -> ResponseReturnValue:
    space, marks = visit.space(create=True), request.form.getlist("rule")
    proposal = adopting.to_trust(space, visit.place(request.form["project"]))
    ids = [offer.record.id for offer in proposal.offers if _rule_mark(offer.record) in marks]
    if not ids:
        raise Refusal("that rule has changed since it was shown, so it was not accepted.")
    proposal.accept(only=ids)
    space.catch_up()
    return visit.done(f"Accepted {counted(len(ids), 'rule')}.", partial(_set_aside, ids=ids))


def _set_aside(space: Workspace, ids: Sequence[str]) -> None:
    for rule in list(habits.summaries(space, ids)):
        adopting.mute(space, rule)


def _settle(space: Workspace, item: Item, given: str) -> None:
    if given == "keep":
        review.keep(space, item, request.form.get("words"))
    elif given == "global" and item.habit:
        review.make_global(space, item.habit, item.twins)
    elif given == "stricter" and item.habit:
        edit(space, item.habit, stricter=True)
    elif given == "check-on" and item.habit:
        edit(space, item.habit, check_off=False)
    else:
        review.leave(space, item)


def _items(topics: Collection[Topic]) -> dict[str, object]:
    space = visit.space()
    items = review.gather(space, topics=topics)
    return {
        "items": items[:SHOWN],
        "total": len(items),
        "mark": _mark,
        "in_context": partial(in_context, space),
        "last_held": partial(last_held, space),
    }


def _item() -> Item:
    topics = [topic for topic in review.TOPICS if topic == request.form["topic"]]
    for item in review.gather(visit.space(), topics=topics):
        if _mark(item) == request.form["item"]:
            return item
    raise Refusal("that was answered or changed elsewhere meanwhile, so nothing was done.")


def _mark(item: Item) -> str:
    """Stands for what was shown, so that an answer is never given to something else."""
    habits = [(each.id, each.check) for each in (item.habit, *item.twins) if each]
    return visit.space().store.digest("item", repr((item.quote, item.project, item.offer, habits)))


def _rule_mark(rule: CorrectionRecorded) -> str:
    shown = (rule.quote, rule.file, rule.check, rule.paths, rule.ask, rule.firm)
    return visit.space().store.digest("rule", repr(shown))


def _proposals() -> Iterator[tuple[str, adopting.Proposal]]:
    for id_, place in visit.projects().places.items():
        if Path(place.root).is_dir():
            proposal = adopting.to_trust(visit.space(), place)
            if proposal.offers or proposal.problems:
                yield id_, proposal
