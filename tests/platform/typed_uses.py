"""Uses of the public API that mypy checks, and that nothing runs.

Each `type: ignore` marks a mistake that must stay an error, since an unused one fails the check.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, assert_type

from otw import api
from otw.testing import HostContract, Sandbox, ScopeContract


@api.hookimpl
def otw_retrieve(query: api.Query, habits: Mapping[str, api.Habit]) -> Iterator[api.Match]:
    for habit in habits.values():
        yield api.Match(habit=habit.id, score=len(query.prompt), strong=habit.pinned)


@api.hookimpl
def otw_parse(payload: Mapping[str, Any]) -> list[api.Observed]:
    accepts: tuple[api.Channel, ...] = ("context", "notice")
    return [api.Observed(event=api.PromptSubmitted(), session=payload["id"], accepts=accepts)]


def a_hook_keeps_its_signature(query: api.Query) -> None:
    assert_type(otw_retrieve(query, {}), Iterator[api.Match])


def values_are_frozen_and_checked(verdict: api.Verdict, context: api.Context) -> None:
    assert_type(verdict.replace(held=True), api.Verdict)
    assert_type(verdict.check, api.Check | None)
    context.tokens += 1
    verdict.held = True  # type: ignore[misc]
    api.Verdict(quote="no", kind="rudeness")  # type: ignore[arg-type]
    api.Match(habit="c1")  # type: ignore[call-arg]
    api.Store()  # type: ignore[attr-defined]


def a_verdict_says_where_it_applies(turn: api.Turn) -> api.Verdict:
    assert_type(turn.earlier, tuple[api.Candidate, ...])
    assert_type(turn.habits[0].voice, api.Voice)
    api.Near(commands="git push")  # type: ignore[arg-type]
    return api.Verdict(quote=turn.reply, paths=("web/**",), near=api.Near(commands=("git push",)))


@api.hookimpl
def otw_read_rules(text: str) -> api.RulesRead | api.Remark:
    if not text:
        return api.Remark(line=1, text="it is empty")
    return api.RulesRead(rules=(api.WrittenRule(quote=text, line=1),))


def a_record_narrows_to_its_event(record: api.Record) -> api.Projection:
    if isinstance(record.event, api.CorrectionRecorded):
        assert_type(record.event.cues, tuple[str, ...])
    return api.Projection(version=1, schema="", follows=(api.CorrectionRecorded, api.HabitEdited))


def a_judge_is_briefed(turns: Sequence[api.Turn]) -> None:
    assert_type(api.JUDGE_INSTRUCTIONS + api.JUDGE_SCHEMA + api.describe_turns(turns), str)
    assert_type(api.read_verdicts("{}", turns), Mapping[str, Sequence[api.Verdict]])


class MyScope(ScopeContract):
    plugin = "mine"

    def make_project(self, folder: Path) -> None:
        (folder / ".project").touch()


class MyHost(HostContract):
    plugin = "mine"
    payloads = ({"id": "s1"},)


def a_sandbox_is_typed() -> None:
    with Sandbox() as sandbox:
        sandbox.use("retriever", "mine", depth=2)
        assert_type(sandbox.turn("add zod", "npm install zod", session="monday"), str)
        assert_type(sandbox.fire("turn.ended"), api.Reply)
