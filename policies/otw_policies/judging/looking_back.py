"""What a judge is shown beside a project's turns: its habits, and the related earlier messages."""

from collections import Counter
from collections.abc import Sequence

import attrs

from otw_events.checks import Check
from otw_events.judging import Candidate, Turn
from otw_events.values import Habit
from otw_policies.judging.verdicts import USERS_OWN_STEPS
from otw_policies.text.words import terms

MAX_EARLIER = 30
MAX_EARLIER_FOR_FREE = 200
MAX_EXAMPLES = 5
COMPARED_CHARS = 400
RELATED_UP_TO_CHARS = 200


@attrs.frozen(kw_only=True)
class Memory:
    """What is known of a project, and may be shown to one judge."""

    habits: Sequence[Habit] = ()
    checks: Sequence[tuple[str, Check]] = ()
    candidates: Sequence[Candidate] = ()
    """Oldest first."""
    kept: Sequence[str] = ()


def look_back(turns: Sequence[Turn], memory: Memory, limit: int) -> list[Turn]:
    """Give the turns of one call what they share."""
    own = {turn.id for turn in turns}
    others = [each for each in memory.candidates if each.id not in own]
    shared = {
        "habits": tuple(memory.habits),
        "checks": tuple(memory.checks),
        "earlier": _most_related(turns, others, limit),
        "kept": tuple(memory.kept[-MAX_EXAMPLES:]),
        "dropped": tuple(each.quote for each in others if each.dropped)[-MAX_EXAMPLES:],
    }
    return [turn.replace(**shared) for turn in turns]


def may_say_again(turn: Turn, candidates: Sequence[Candidate]) -> bool:
    """The reply names something that the user spoke of in another session."""
    named = _terms(turn.reply) - USERS_OWN_STEPS
    others = (each for each in candidates if each.session != turn.session and not each.dropped)
    return any(named & _terms(each.quote) for each in others)


def _most_related(
    turns: Sequence[Turn], candidates: Sequence[Candidate], limit: int
) -> tuple[Candidate, ...]:
    """Those that share the rarest words with a reply, and then the latest."""
    if len(candidates) <= limit:
        return tuple(candidates)
    having = [_terms(each.quote) for each in candidates]
    uses = Counter(term for each in having for term in each)
    replies = [_terms(turn.reply) for turn in turns]

    def rank(at: int) -> tuple[float, int]:
        shared = (sorted(having[at] & reply) for reply in replies)
        return max(sum(uses[term] ** -0.5 for term in each) for each in shared), at

    best = sorted(range(len(candidates)), key=rank)[-limit:]
    return tuple(candidates[at] for at in sorted(best))


def _terms(text: str) -> set[str]:
    return set(terms(text[:COMPARED_CHARS]))
