"""The judge that needs no CLI and no network."""

import re
from collections.abc import Mapping, Sequence

from otw.api import Turn, Verdict, hookimpl
from otw_policies.describe import describe
from otw_policies.relate import relate

_RULE = re.compile(r", not |\b(never|always|from now on|stop|don't)\b|말고|じゃなく|不要", re.I)


@hookimpl
def otw_judge(turns: Sequence[Turn]) -> Mapping[str, Sequence[Verdict]]:
    return {turn.id: _verdicts(turn) for turn in turns}


@hookimpl
def otw_triage(turns: Sequence[Turn]) -> Mapping[str, str]:
    return {turn.id: "now" if _RULE.search(turn.reply) else "later" for turn in turns}


def _verdicts(turn: Turn) -> list[Verdict]:
    if not _RULE.search(turn.reply):
        return []
    repeats, replaces = relate(turn.reply, turn.habits)
    return [describe(turn.reply).replace(stated=turn.first, repeats=repeats, replaces=replaces)]
