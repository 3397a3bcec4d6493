"""A habit's story: each time that it was said, was shown, or met a call."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

import attrs

from otw.actions.workspace import Workspace
from otw.store import reading
from otw.store.queries import moments, records, usage
from otw.store.queries.records import Correction
from otw.store.queries.usage import Mention
from otw.store.rows import from_ms, to_ms
from otw_events.extending import Record
from otw_events.host import ToolRequested, TurnEnded
from otw_policies.judging.turns import describe_call

PAGE = 12


@attrs.frozen(kw_only=True)
class Said:
    """A record in its turn. The turn's text is empty once it has expired."""

    record: Correction
    call: str = ""
    answer: str = ""
    reply: str = ""


@attrs.frozen(kw_only=True)
class Scene:
    what: str
    """`said`, `shown`, `sent_back`, `asked` or `overridden`."""
    time: datetime
    host: str = ""
    said: Said | None = None
    call: str = ""
    stop: bool = False
    """What was sent back was the end of a turn."""
    times: Sequence[datetime] = ()
    """Each showing, newest first, when nothing else came between them."""


@attrs.frozen
class Story:
    scenes: list[Scene]
    """Newest first."""
    page: int
    pages: int
    counts: Counter[str]
    beginning: Scene | None
    """The first time that it was said, while that is on a later page."""


def story(space: Workspace, habit: str, page: int = 1, only: str = "") -> Story:
    """With `only`, it has that kind of scene alone, and each showing is one."""
    db = space.store.db
    said = {record.seq: record for record in records.records_of(db, habit)}
    spoken = (Mention(seq, "said", to_ms(record.time)) for seq, record in said.items())
    mentions = sorted([*spoken, *usage.mentions(db, habit)], key=lambda m: (-m.time, -m.seq))
    if only:
        runs = [[mention] for mention in mentions if mention.what == only]
    else:
        runs = [list(run) for _, run in groupby(mentions, lambda m: m.what == "shown" or m)]
    pages = max(1, -(-len(runs) // PAGE))
    page = min(max(page, 1), pages)
    scenes = [
        _scene(space, run, said.get(run[0].seq)) for run in runs[(page - 1) * PAGE : page * PAGE]
    ]
    first = [mention for mention in mentions if mention.what == "said"][-1:]
    beginning = _scene(space, first, said[first[0].seq]) if page < pages and not only else None
    return Story(scenes, page, pages, Counter(mention.what for mention in mentions), beginning)


def in_context(space: Workspace, record: Correction) -> Said:
    db = space.store.db
    seq = reading.seq_of(db, record.turn) if record.turn else None
    if not (seq and (reply := moments.at(db, seq))):
        return Said(record=record)
    asked = moments.last_before(db, reply, [reply.event.type])
    began = asked.seq if asked else seq
    ended = moments.last_before(db, reply, [TurnEnded.type])
    return Said(
        record=record,
        call=call_before(space, reply, since=began),
        answer=space.store.texts(ended.seq).get("answer", "")
        if ended and ended.seq > began
        else "",
        reply=space.store.texts(seq).get("text", ""),
    )


def last_held(space: Workspace, habit: str) -> list[Said]:
    """The words that wait for the user's say, in their turn. Empty if none do."""
    held = [record for record in records.records_of(space.store.db, habit) if record.held]
    return [in_context(space, record) for record in held[-1:]]


def call_before(space: Workspace, record: Record, since: int = 0) -> str:
    """The agent's last call in a few words, or nothing once its text has expired."""
    last = moments.last_before(space.store.db, record, [ToolRequested.type])
    if last and last.seq > since and isinstance(call := last.event, ToolRequested):
        return describe_call(call) if call.command or call.changes or call.tool else ""
    return ""


def _scene(space: Workspace, run: Sequence[Mention], said: Correction | None) -> Scene:
    seq, what, time = run[0]
    scene = Scene(what=what, time=from_ms(time))
    if said:
        return attrs.evolve(scene, host=said.host, said=in_context(space, said))
    if what == "shown":
        return attrs.evolve(scene, times=[from_ms(each.time) for each in run])
    if not (record := moments.at(space.store.db, seq)):
        return scene
    stop = getattr(record.event, "stop", False)
    call = "" if stop else call_before(space, record)
    return attrs.evolve(scene, host=record.host, call=call, stop=stop)
