"""From hosts' history to the prompts that a person typed, each with its turn."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import attrs

from otw.actions.workspace import Workspace
from otw.pipeline.intake import origin_of
from otw.pipeline.record import where_of
from otw.plugin_host.registry import PluginFault
from otw.plugin_host.results import WrongType, one
from otw.store.rows import storable
from otw_events.history import Skipped
from otw_events.host import Observed, PromptSubmitted, ToolRequested, TurnEnded
from otw_events.judging import Turn
from otw_policies.judging.turns import TurnBuilder
from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import PROMPT_CHARS

OPEN_SESSIONS = 16
"""Readers yield one session after another, but older files interleave a few."""

History = Iterable[Observed | Skipped]

_observed, _skipped = one(Observed), one(Skipped)


@attrs.define(eq=False)
class Prompt:
    """Something that a person typed. Secrets have been replaced."""

    turn: Turn
    text: str
    """The turn's reply, together with anything that was pasted into it."""
    host: str
    session: str
    cwd: str
    time: datetime
    remote: str
    provider: str
    after: Sequence[ToolRequested]
    """What the agent did next. It is complete only once the scan is."""
    captured: str = ""
    """The id under which a hook took it in, if one did."""


@attrs.define
class Unread:
    """The lines of one file that were skipped for one reason, or with no `line`, all of it."""

    path: str
    reason: str
    line: int
    count: int = 0


@attrs.define
class LeftOut:
    """What a scan passed over."""

    older: bool = False
    excluded: int = 0
    resent: set[str] = attrs.Factory(set)
    """Turns that were yielded, and then turned out to have been edited and sent again."""
    unread: dict[tuple[str, str], Unread] = attrs.Factory(dict)
    faults: list[PluginFault] = attrs.Factory(list)


@attrs.define
class _Thread:
    builder: TurnBuilder
    ended: TurnEnded | None = None


class Scanner:
    def __init__(self, space: Workspace, since: datetime | None) -> None:
        self.left_out = LeftOut()
        self._space = space
        self._since = since
        self._excludes = cache(space.config.excludes)
        self._ids: set[str] = set()

    def history(self, host: str, root: Path | None) -> History:
        """One broken reader does not keep the other hosts out of the report."""
        reader = self._space.plugins.get("history", host)
        try:
            yield from reader.stream("otw_read_history", _usable, root=root, since=self._since)
        except PluginFault as fault:
            self.left_out.faults.append(fault)

    def prompts(self, host: str, history: History, *, context: bool) -> Iterator[Prompt]:
        threads: dict[tuple[str, str], _Thread] = {}
        for item in history:
            if isinstance(item, Skipped):
                self._note(item)
                continue
            event = item.event
            if self._excludes(item.cwd):
                self.left_out.excluded += isinstance(event, PromptSubmitted) and not event.automated
                continue
            if (thread := threads.get(name := (item.session, item.agent))) is None:
                thread = threads[name] = _Thread(TurnBuilder(context=context))
                if len(threads) > OPEN_SESSIONS:
                    del threads[next(known for known in threads if known != (item.session, ""))]
            if not isinstance(event, PromptSubmitted):
                thread.builder.see(event)
                thread.ended = event if isinstance(event, TurnEnded) else thread.ended
            elif prompt := self._take(host, item, event, thread):
                yield prompt

    def _take(
        self, host: str, item: Observed, event: PromptSubmitted, thread: _Thread
    ) -> Prompt | None:
        if not (thread.builder.acted or event.call):
            event = event.replace(first=True)
        origin = origin_of(self._space.plugins, event, thread.ended)
        if origin.author == "machine":
            return None
        turn = thread.builder.reply(self._id(host, item, event), event, origin.words)
        if thread.builder.resent:
            self.left_out.resent.add(thread.builder.resent)
        text = redact(origin.whole, PROMPT_CHARS) if origin.whole else origin.words
        if origin.author != "human" or not text:
            return None
        time = (item.time or datetime.now(UTC)).astimezone(UTC)
        if self._since and time < self._since:
            self.left_out.older = True
            return None
        session = where_of(host, item).session
        cwd, after = storable(item.cwd), thread.builder.after
        return Prompt(turn, text, host, session, cwd, time, item.remote, item.provider, after)

    def _id(self, host: str, item: Observed, event: PromptSubmitted) -> str:
        """The same in every scan. Which of a turn's copies is read can change, and its session."""
        digest = self._space.store.digest
        id_ = digest("history", host, item.key or (item.session, item.time), event.text)
        while id_ in self._ids:
            id_ = digest(id_, item.session)
        self._ids.add(id_)
        return id_

    def _note(self, skipped: Skipped) -> None:
        if skipped.reason == "old":
            self.left_out.older = True
            return
        first = Unread(storable(skipped.path), skipped.reason, skipped.line)
        self.left_out.unread.setdefault((first.path, first.reason), first).count += 1


def _usable(item: object) -> Observed | Skipped:
    if isinstance(item, Skipped):
        return _skipped(item)
    observed = _observed(item)
    if not (observed.time is None or isinstance(observed.time, datetime)):
        raise WrongType("Observed.time must be a datetime")
    return observed
