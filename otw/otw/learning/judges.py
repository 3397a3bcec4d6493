"""Pick a judge and call it. The worker and `otw report` share this."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import chain, islice

from otw.pipeline.recall import retrieve
from otw.plugin_host.context import Unavailable
from otw.plugin_host.registry import Plugin, PluginFault, Plugins
from otw.plugin_host.results import by_name, many, one, optional
from otw.store.log import Store
from otw.store.projections import queue
from otw.store.queries.eligible import Eligible
from otw.store.rows import entry, to_ms
from otw_events.checks import Check
from otw_events.judging import JudgeCalled, JudgeFailed, Turn, Verdict
from otw_policies.judging import spend

LOCAL = "local"
NEAREST_HABITS = 12


def judge_for(plugins: Plugins, host: str) -> tuple[Plugin, bool]:
    """The judge of a host's turns, and whether it only stands in for a CLI that is missing."""
    judge = plugins.chosen("judge", host)
    if plugins.config.stages["judge"] == "auto" and judge.name != LOCAL:
        try:
            require_ready(judge)
        except Unavailable:
            return plugins.get("judge", LOCAL), True
    return judge, False


def require_ready(judge: Plugin, provider: str = "") -> None:
    """Raise `Unavailable` for a judge that could not be called at all."""
    try:
        if judge.call("otw_judge_ready", optional(one(bool)), provider=provider) is False:
            raise Unavailable("not-installed")
    except PluginFault as fault:
        raise Unavailable(fault.code) from fault


def with_nearest_habits(plugins: Plugins, habits: Eligible, turn: Turn) -> Turn:
    """Add the habits most like the reply, then the foremost: a successor may share no word."""
    matches = retrieve(plugins, habits, turn.reply) if habits else []
    ids = chain((match.habit for match in matches if match.habit in habits), habits)
    nearest = dict.fromkeys(islice(ids, 2 * NEAREST_HABITS))
    return turn.replace(habits=tuple(habits[id_] for id_ in islice(nearest, NEAREST_HABITS)))


def calls_left(store: Store, plugins: Plugins) -> int:
    spent, _ = queue.spent(store.db, to_ms(datetime.now(UTC)))
    return max(0, plugins.config.judge_calls_per_day - spent)


def book_call(store: Store, plugins: Plugins, judge: Plugin, turns: int) -> bool:
    """Count a call towards today's cap, or say that none is left, whoever else is judging."""
    if judge.name == LOCAL:
        return True
    with store.writing():
        if allowed := calls_left(store, plugins) > 0:
            store.append(entry(JudgeCalled(judge=judge.name, turns=turns)))
    return allowed


def failure(store: Store, judge: Plugin, reason: str, turns: tuple[str, ...] = ()) -> JudgeFailed:
    failures = queue.resting(store.db).get(judge.name, (0,))[0] + 1
    return JudgeFailed(
        judge=judge.name,
        reason=reason,
        retry_at=datetime.now(UTC) + spend.rest(failures),
        turns=turns if reason in spend.BLAMES_TURNS else (),
        tokens=judge.tokens,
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
        many(str)(verdict.cues)
        optional(one(Check))(verdict.check)
        for habit in (verdict.repeats, verdict.replaces):
            optional(one(str))(habit)
    return verdicts
