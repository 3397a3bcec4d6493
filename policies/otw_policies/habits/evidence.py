"""When what the user said is enough to make a habit."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from otw_events.judging import Candidate, Turn, Verdict
from otw_events.values import Habit
from otw_policies.grammar import Relation, read_rule, relate, stands_alone
from otw_policies.judging.turns import last_steps
from otw_policies.recall.quoting import shorten
from otw_policies.text.words import terms

SESSIONS_FOR_A_HABIT = 2
SESSIONS_THAT_END_DOUBT = 3
ROUTINE_TERMS = 3
REQUEST_CHARS = 300

Standing = Literal["one-off", "candidate", "suggestion", "habit"]


def standing(verdict: Verdict, turn: Turn, evidence: Sequence[Candidate]) -> Standing:
    """What becomes of a settled verdict. `evidence` is the messages that it says `again`."""
    if not verdict.lasting:
        return "one-off"
    if verdict.repeats or verdict.lifts:
        return "habit"
    if any(each.dropped for each in evidence):
        return "candidate"
    sessions = len({turn.session, *(each.session for each in evidence)})
    if (verdict.routine or verdict.candidate) and sessions < SESSIONS_FOR_A_HABIT:
        return "candidate"
    return "suggestion" if verdict.doubtful and sessions < SESSIONS_THAT_END_DOUBT else "habit"


def by_words(verdict: Verdict, habits: Sequence[Habit]) -> Relation:
    """What a verdict's wording alone says of habits that its judge may not have known."""
    # Against a judge that has looked, the grammar is trusted only with a rule that it fully reads.
    if verdict.compared and not read_rule(verdict.quote, None).check:
        return Relation()
    found = relate(verdict.quote, habits)
    # What is no habit yet overturns none.
    return Relation(found.repeats) if verdict.routine or verdict.candidate else found


def as_candidate(verdict: Verdict, turn: Turn, host: str = "", provider: str = "") -> Candidate:
    return Candidate(
        id=turn.id,
        quote=verdict.quote,
        time=turn.time or datetime.min.replace(tzinfo=UTC),
        session=turn.session,
        host=host,
        provider=provider,
        routine=verdict.routine,
        request=shorten(turn.request, REQUEST_CHARS),
        before=last_steps(turn.calls),
        after=turn.after,
    )


def is_clearest(verdict: Verdict, others: Sequence[Habit | Candidate]) -> bool:
    """Of equals, a rule shows its latest words and a routine keeps its first."""
    if verdict.clearer is not None:
        return verdict.clearer or not others
    own = clarity(verdict.quote, routine=verdict.routine)
    theirs = (clarity(each.quote, routine=each.routine) for each in others)
    return all(own > each if verdict.routine else own >= each for each in theirs)


def clarity(quote: str, *, routine: bool) -> tuple[int, ...]:
    """Orders a habit's messages. One whose first figure is 0 makes no sense alone.

    A rule says more than a request, and that more than a question. Of a routine's requests, the
    clearest names the step and little else, since the rest was about that day's task.
    """
    named, tells = len(terms(quote)), not quote.rstrip().endswith(("?", "？"))
    if routine:
        return named > 1, False, -max(named, ROUTINE_TERMS), tells
    return stands_alone(quote), True, tells, named > 1
