"""Carry out a plan. Each paid answer is in the log before the next call is made."""

from collections import Counter
from collections.abc import Callable

import attrs

from otw import config
from otw.actions.workspace import Refusal, Workspace
from otw.lab.report.findings import Findings
from otw.lab.report.known import Forgotten, Ruling, packed
from otw.lab.report.planning import Batch, Plan
from otw.lab.report.scanning import Prompt
from otw.learning.judges import ask, book_call, failure
from otw.learning.remembering import remember
from otw.plugin_host.context import Unavailable
from otw.store.queries import evidence
from otw.store.rows import Where, entry
from otw_events.judging import JudgeAnswered, Turn
from otw_policies.judging.looking_back import Memory, look_back
from otw_policies.judging.verdicts import settle_call

FAILURES_IN_A_ROW = 3
"""After these a judge is given up on, so that a lost login does not use up the day's calls."""


@attrs.define
class Outcome:
    findings: Findings
    calls: int = 0
    judged: int = 0
    unjudged: set[Prompt] = attrs.Factory(set)
    failures: dict[str, str] = attrs.Factory(dict)
    """By judge, why it last failed."""
    capped: bool = False
    interrupted: bool = False


def judge_plan(space: Workspace, plan: Plan, progress: Callable[[int, int], object]) -> Outcome:
    """After Ctrl-C no call is made, and the outcome holds all that has been paid for."""
    candidates = evidence.turns_with_candidates(space.store.db)
    findings = Findings(plan, Forgotten(space.store), filter(candidates.get, candidates))
    outcome = Outcome(findings, capped=bool(plan.over_cap))
    caller = _Caller(space, plan, outcome)
    due = {batch.prompts[-1]: batch for batch in plan.batches}
    waiting = {prompt for batch in (*plan.batches, *plan.over_cap) for prompt in batch.prompts}
    done, total = 0, sum(len(batch.prompts) for batch in plan.batches)
    for prompt in plan.prompts:
        if batch := due.get(prompt):
            try:
                if not outcome.interrupted:
                    progress(done, total)
                    caller.judge(batch)
            except KeyboardInterrupt:
                outcome.interrupted = True
            done += len(batch.prompts)
            for judged in filter(plan.rulings.__contains__, batch.prompts):
                findings.add(judged, plan.rulings[judged])
        elif prompt in plan.rulings:  # It was known before the run.
            findings.add(prompt, plan.rulings[prompt])
    for prompt in plan.rulings:
        findings.conceal(prompt)
    outcome.unjudged = waiting - plan.rulings.keys() | plan.queued
    return outcome


def require_unchanged(space: Workspace) -> None:
    """Nothing is written on the strength of a consent that may since have been withdrawn."""
    try:
        same = config.load(space.home).values | {"stages": None}
    except config.ConfigInvalid:
        same = {}
    if same != space.config.values | {"stages": None} or not space.store.is_in_place():
        raise Refusal("the settings or the store changed while the report ran. Run it again.")


class _Caller:
    def __init__(self, space: Workspace, plan: Plan, outcome: Outcome) -> None:
        self._space, self._plan, self._outcome = space, plan, outcome
        self._stored: dict[str, Memory] = {}
        self._failed: Counter[str] = Counter()

    def judge(self, batch: Batch) -> None:
        store, plugins = self._space.store, self._space.plugins
        judge, outcome = batch.judge, self._outcome
        paid = not judge.is_free
        if self._failed[judge.name] >= FAILURES_IN_A_ROW:
            return
        turns = self._looking_back(batch)
        if not book_call(store, plugins, judge, len(turns)):
            outcome.capped = True
            return
        outcome.calls += paid
        try:
            answer = ask(plugins, judge.plugin, turns, judge.provider)
        except Unavailable as error:
            outcome.failures[judge.name] = error.reason
            self._failed[judge.name] += 1
            if paid:
                require_unchanged(self._space)
                store.append(entry(failure(store, judge, error.reason)))
            return
        self._failed[judge.name] = 0
        settled = settle_call(turns, answer)
        rulings = {
            prompt: Ruling(judge.name, settled[prompt.turn.id])
            for prompt in batch.prompts
            if prompt.turn.id in settled
        }
        if paid:
            self._keep(JudgeAnswered(judge=judge.name, tokens=judge.plugin.tokens), rulings)
        self._plan.rulings.update(rulings)
        outcome.judged += len(rulings)

    def _looking_back(self, batch: Batch) -> list[Turn]:
        space, findings, judge = self._space, self._outcome.findings, batch.judge
        for prompt in batch.prompts:
            findings.conceal(prompt)
        turns = [prompt.turn for prompt in batch.prompts]
        place = self._plan.projects.of(batch.prompts[-1])
        # What leaves the machine is read afresh, after any erasure.
        if not (judge.is_free and (stored := self._stored.get(place.id))):
            stored = remember(space.store, space.plugins, judge, place, turns)
            self._stored[place.id] = stored
        return look_back(turns, findings.beside(stored, place.id, judge), judge.most_earlier)

    def _keep(self, answered: JudgeAnswered, rulings: dict[Prompt, Ruling]) -> None:
        store, projects = self._space.store, self._plan.projects
        require_unchanged(self._space)
        with store.writing():
            store.append(entry(answered))
            forgotten = Forgotten(store)
            for prompt, ruling in rulings.items():
                quotes = (verdict.quote for verdict in ruling.verdicts)
                erased = forgotten.has_turn(prompt.turn) or any(map(forgotten.has_words, quotes))
                words = projects.may_keep_text(prompt) and not erased
                project = projects.remembered(prompt).id if words else ""
                where = Where(prompt.host, prompt.session, "", project)
                store.append(entry(packed(store, prompt.turn, ruling, words=words), where))
