"""The `local` judge, which needs no CLI and no network, and triages for those that do."""

from collections.abc import Mapping, Sequence

from otw.api import Turn, Verdict, hookimpl
from otw_plugins.judge.local.model import shipped_weights
from otw_plugins.judge.local.reading import is_readable, read
from otw_plugins.judge.local.verdicts import find_verdicts

NOW_FROM = 0.26
LATER_FROM = 0.07


@hookimpl
def otw_judge(turns: Sequence[Turn]) -> Mapping[str, Sequence[Verdict]]:
    return {turn.id: find_verdicts(turn, shipped_weights()) for turn in turns}


@hookimpl
def otw_triage(turns: Sequence[Turn]) -> Mapping[str, str]:
    return {turn.id: _urgency(turn) for turn in turns}


def _urgency(turn: Turn) -> str:
    notable = read(turn, shipped_weights()).notable
    if notable >= NOW_FROM:
        return "now"
    return "later" if notable >= LATER_FROM or not is_readable(turn.reply) else "never"
