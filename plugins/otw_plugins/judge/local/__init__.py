"""The `local` judge, which needs no CLI and no network, and triages for those that do."""

from collections.abc import Mapping, Sequence

from otw.api import Candidate, Turn, Verdict, hookimpl
from otw_plugins.judge.local.objections import is_pointed, may_object, themed_remark
from otw_plugins.judge.local.routines import named_steps
from otw_plugins.judge.local.verdicts import find_verdicts
from otw_policies.grammar import find_rules
from otw_policies.habits.evidence import as_candidate
from otw_policies.text.language import language
from otw_policies.text.lexicon import READABLE


@hookimpl
def otw_judge(turns: Sequence[Turn]) -> Mapping[str, Sequence[Verdict]]:
    found: dict[str, list[Verdict]] = {}
    made: list[Candidate] = []
    for turn in turns:
        found[turn.id] = find_verdicts(turn, [*turn.earlier, *made])
        unsure = (each for each in found[turn.id] if each.routine or each.candidate)
        made += [as_candidate(each, turn) for each in unsure if not each.repeats][:1]
    return found


@hookimpl
def otw_triage(turns: Sequence[Turn]) -> Mapping[str, str]:
    return {turn.id: _urgency(turn) for turn in turns}


def _urgency(turn: Turn) -> str:
    if find_rules(turn.reply, turn.time, turn.calls):
        return "now"
    if named_steps(turn.reply):  # What the agent does next will show which step is meant.
        return "later"
    if is_pointed(turn) or themed_remark(turn):
        return "now"
    return "later" if may_object(turn) or language(turn.reply) not in {"", *READABLE} else "never"
