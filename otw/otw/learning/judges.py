"""Pick a judge and call it. The worker and `otw report` share this."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import attrs

from otw.plugin_host.context import Unavailable
from otw.plugin_host.registry import Plugin, PluginFault, Plugins
from otw.plugin_host.results import by_name, many, one, optional
from otw.store.log import Store
from otw.store.projections import queue
from otw.store.rows import entry, to_ms
from otw_events.checks import Check, Near
from otw_events.judging import JudgeCalled, JudgeFailed, Turn, Verdict
from otw_policies.judging import spend
from otw_policies.judging.looking_back import MAX_EARLIER, MAX_EARLIER_FOR_FREE

LOCAL = "local"


@attrs.frozen
class Judge:
    plugin: Plugin
    seen_by: tuple[str, str] | None = None
    """The host and provider whose messages it may be sent. With none, it may be sent all."""
    standing_in: bool = False
    """It is `local`, in place of a judge that will be asked again."""

    @property
    def name(self) -> str:
        return self.plugin.name

    @property
    def is_free(self) -> bool:
        return self.name == LOCAL

    @property
    def provider(self) -> str:
        return self.seen_by[1] if self.seen_by else ""

    def may_see(self, host: str, provider: str) -> bool:
        return self.seen_by is None or (host == self.seen_by[0] and provider in {"", self.provider})

    @property
    def most_earlier(self) -> int:
        return MAX_EARLIER_FOR_FREE if self.is_free else MAX_EARLIER


def judge_for(plugins: Plugins, host: str, provider: str = "") -> Judge:
    """A host's own judge must reach the provider that saw the turn. A named one is used as is."""
    plugin = plugins.chosen("judge", host)
    if plugins.config.stages["judge"] != "auto" or plugin.name == LOCAL:
        return Judge(plugin)
    try:
        require_ready(judge := Judge(plugin, (host, provider)))
    except Unavailable:
        return stand_in(plugins)
    return judge


def stand_in(plugins: Plugins) -> Judge:
    return Judge(plugins.get("judge", LOCAL), standing_in=True)


def require_ready(judge: Judge) -> None:
    """Raise `Unavailable` for a judge that could not be called at all."""
    try:
        ready = judge.plugin.call("otw_judge_ready", optional(one(bool)), provider=judge.provider)
    except PluginFault as fault:
        raise Unavailable(fault.code) from fault
    if ready is False:
        raise Unavailable("not-installed")


def present_provider(judge: Judge) -> str | None:
    """Whom a call that names no provider goes to, if the judge can tell."""
    try:
        return judge.plugin.call("otw_judge_provider", optional(one(str)))
    except (PluginFault, Unavailable):
        return None


def is_resting(store: Store, judge: Judge) -> bool:
    return queue.resting(store.db).get(judge.name, (0, "", 0))[2] > to_ms(datetime.now(UTC))


def has_calls_to_spare(store: Store, plugins: Plugins) -> bool:
    """Words that have been read once leave half of the day's calls to those that have not."""
    return 2 * calls_left(store, plugins) > plugins.config.judge_calls_per_day


def calls_left(store: Store, plugins: Plugins) -> int:
    spent, _ = queue.spent(store.db, to_ms(datetime.now(UTC)))
    return max(0, plugins.config.judge_calls_per_day - spent)


def book_call(
    store: Store, plugins: Plugins, judge: Judge, turns: int, *, bulk: bool = False
) -> bool:
    """Count a call towards today's cap, or say that none is left, whoever else is judging."""
    if judge.is_free:
        return True
    with store.writing():
        if allowed := calls_left(store, plugins) > 0:
            store.append(entry(JudgeCalled(judge=judge.name, turns=turns, bulk=bulk)))
    return allowed


def failure(store: Store, judge: Judge, reason: str, turns: tuple[str, ...] = ()) -> JudgeFailed:
    failures = queue.resting(store.db).get(judge.name, (0,))[0] + 1
    return JudgeFailed(
        judge=judge.name,
        reason=reason,
        retry_at=datetime.now(UTC) + spend.rest(failures),
        turns=turns if reason in spend.BLAMES_TURNS else (),
        tokens=judge.plugin.tokens,
    )


def ask(
    plugins: Plugins, judge: Plugin, turns: Sequence[Turn], provider: str = ""
) -> dict[str, list[Verdict]]:
    """Make one call. Every failure is an `Unavailable`, whose reason is safe to store."""
    model = plugins.config.judge.get(judge.name)
    try:
        answer = judge.call(
            "otw_judge", by_name(_verdicts), turns=turns, model=model, provider=provider
        )
    except PluginFault as fault:
        raise Unavailable(fault.code) from fault
    except Unavailable as error:
        fixed = re.fullmatch(r"[A-Za-z][A-Za-z -]{0,39}", str(error.reason))
        raise Unavailable(error.reason if fixed else "failed") from error
    if verdicts := {turn.id: answer[turn.id] for turn in turns if turn.id in answer}:
        return verdicts
    raise Unavailable("bad-answer")


def _verdicts(result: object) -> list[Verdict]:
    verdicts = many(Verdict)(result)
    for verdict in verdicts:
        for texts in (verdict.cues, verdict.again, verdict.paths):
            many(str)(texts)
        optional(one(Check))(verdict.check)
        optional(one(datetime))(verdict.until)
        if near := optional(one(Near))(verdict.near):
            many(str)((*near.paths, *near.commands))
        for habit in (verdict.repeats, verdict.replaces, verdict.lifts):
            optional(one(str))(habit)
    return verdicts
