"""Add a report's findings up. The terminal, the page and the JSON all show this."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

import attrs

from otw.lab.report.findings import Finding, clearest
from otw.lab.report.judging import Outcome
from otw.lab.report.planning import Plan
from otw.lab.report.scanning import Prompt
from otw.store.queries.records import iso
from otw_events.encode import plain
from otw_policies.retyped import retyped
from otw_policies.weeks import Rate, week_of, weeks_until

MOST_WEEKS = 52
MEANINGS = {
    "scope": "doing more, or less, than you asked",
    "verification": "claiming without checking",
    "autonomy": "when to ask, and when to act",
    "tooling": "which tools and commands",
    "style": "how the code is written",
    "format": "how answers read",
    "safety": "risky or destructive steps",
    "other": "everything else",
}


class Said(NamedTuple):
    """A habit or a one-off, by its clearest quote."""

    shown: Finding
    times: int
    projects: list[str]


@attrs.frozen(kw_only=True)
class Summary:
    turns: int
    sessions: int
    period: tuple[datetime, datetime] | None
    corrections: list[Finding]
    """Oldest first. Rules that were stated in advance are not among them, nor are routines."""
    rules: list[Finding]
    routines: list[Said]
    """The steps that the user had to ask for in two sessions or more, most asked for first."""
    kinds: dict[str, int]
    said: list[Said]
    """The corrections, with repeats merged, most repeated first."""
    weeks: dict[date, Rate]
    projects: dict[str, Rate]
    hosts: dict[str, Rate]
    retyped: list[tuple[str, int]]
    judges: list[str]
    unjudged: int
    project_of: Callable[[Prompt], str]

    @property
    def repeated(self) -> list[Said]:
        return [each for each in self.said if each.times > 1]


def summarize(plan: Plan, outcome: Outcome) -> Summary:
    projects = plan.projects
    found = sorted(outcome.findings.all, key=lambda each: each.prompt.time)
    corrections = [each for each in found if not (each.verdict.stated or each.verdict.routine)]
    replies = plan.replies
    # A turn that nobody judged would pass for one that holds no correction.
    judged = [each for each in replies if each not in outcome.unjudged]

    def rates(by: Callable[[Prompt], Any]) -> dict[Any, Rate]:
        counts = Counter(by(each.prompt) for each in corrections)
        turns = Counter(map(by, judged))
        ranked = sorted(turns, key=lambda name: (-counts[name], -turns[name]))
        return {name: Rate(counts[name], turns[name]) for name in ranked}

    by_week = rates(lambda prompt: week_of(prompt.time))
    weeks = weeks_until(max(by_week), MOST_WEEKS, since=min(by_week)) if by_week else []
    typed = (
        (each.session, each.turn.reply)
        for each in plan.prompts
        if not outcome.findings.is_erased(each.turn.reply)
    )
    return Summary(
        turns=len(replies),
        sessions=len({(each.host, each.session) for each in plan.prompts}),
        period=(plan.prompts[0].time, plan.prompts[-1].time) if plan.prompts else None,
        corrections=corrections,
        rules=[each for each in found if each.verdict.stated],
        routines=merged([f for f in found if f.verdict.routine and f.lasts], projects.name),
        kinds=dict(Counter(each.verdict.kind for each in corrections).most_common()),
        said=merged(corrections, projects.name),
        weeks={week: by_week.get(week, Rate(0, 0)) for week in weeks},
        projects=rates(projects.name),
        hosts=rates(lambda prompt: prompt.host),
        retyped=retyped(typed),
        judges=sorted({ruling.judge for ruling in plan.rulings.values()} - {""}),
        unjudged=len(outcome.unjudged),
        project_of=projects.name,
    )


def merged(findings: Sequence[Finding], project_of: Callable[[Prompt], str]) -> list[Said]:
    habits: dict[str, list[Finding]] = {}
    for finding in findings:
        habits.setdefault(finding.habit, []).append(finding)
    said = [
        Said(clearest(each), len(each), list(dict.fromkeys(project_of(f.prompt) for f in each)))
        for each in habits.values()
    ]
    return sorted(said, key=_weight, reverse=True)


def _weight(said: Said) -> tuple[int, bool, bool, datetime]:
    return said.times, said.shown.lasts, not said.shown.held, said.shown.prompt.time


def as_json(summary: Summary) -> dict[str, Any]:
    firsts: dict[str, str] = {}
    for finding in sorted((*summary.corrections, *summary.rules), key=lambda f: f.prompt.time):
        firsts.setdefault(finding.habit, finding.id)
    return {
        "turns": summary.turns,
        "corrections": [_finding_json(each, firsts) for each in summary.corrections],
        "kinds": summary.kinds,
        "rules": [_finding_json(each, firsts) for each in summary.rules],
        "routines": [
            _finding_json(each.shown, {each.shown.habit: each.shown.id}) | {"count": each.times}
            for each in summary.routines
        ],
        "repeated": [
            {"quote": each.shown.verdict.quote, "count": each.times} for each in summary.repeated
        ],
        "retyped": [{"text": text, "sessions": count} for text, count in summary.retyped],
        "weeks": [{"week": str(week)} | rate.as_json() for week, rate in summary.weeks.items()],
        "projects": {name: rate.as_json() for name, rate in summary.projects.items()},
        "hosts": {name: rate.as_json() for name, rate in summary.hosts.items()},
        "sessions": summary.sessions,
        "labels": "model",
        "judges": summary.judges,
        "unjudged": summary.unjudged,
    }


def _finding_json(finding: Finding, firsts: dict[str, str]) -> dict[str, Any]:
    """A correction as `otw import` reads it, and more."""
    prompt, verdict, first = finding.prompt, finding.verdict, firsts[finding.habit]
    return {
        "id": finding.id,
        "quote": verdict.quote,
        "request": prompt.turn.request,
        "cwd": prompt.cwd or None,
        "time": iso(prompt.time),
        "kind": verdict.kind,
        "lasting": finding.lasts,
        "always": verdict.always,
        "held": finding.held,
        "cues": list(verdict.cues),
        "repeats": first if first != finding.id else None,
        "replaces": firsts.get(finding.replaces or "", finding.replaces),
        "check": plain(verdict.check),
        "stated": verdict.stated,
        "routine": verdict.routine,
        "about": verdict.about,
        "paths": list(verdict.paths),
        "near": plain(verdict.near),
        "ask": verdict.ask,
        "until": verdict.until and iso(verdict.until.astimezone(UTC)),
        "reply": prompt.text,
        "host": prompt.host,
        "session": prompt.session,
    }
