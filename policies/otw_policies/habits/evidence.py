"""When what the user said is enough to make a habit."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from otw_events.judging import Candidate, Turn, Verdict
from otw_events.values import Habit
from otw_policies.grammar import Relation, read_rule, relate, stands_alone
from otw_policies.judging.turns import last_steps
from otw_policies.recall.quoting import shorten
from otw_policies.text.words import terms, without_names

SESSIONS_FOR_A_HABIT = 2
SESSIONS_THAT_END_DOUBT = 3
BRIEF_WORDS = 8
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


def is_clearest(verdict: Verdict, others: Sequence[tuple[str, bool]]) -> bool:
    """`others` are quotes, each with whether it asks for a routine.

    Of equals, a rule shows its latest words, and a remark or a routine keeps its first.
    """
    if verdict.clearer is not None:
        return verdict.clearer or not others
    remark = verdict.candidate
    own = clarity(verdict.quote, routine=verdict.routine, remark=remark)
    theirs = (clarity(quote, routine=routine, remark=remark) for quote, routine in others)
    return all(own > each if verdict.routine or remark else own >= each for each in theirs)


def clarity(quote: str, *, routine: bool, remark: bool = False) -> tuple[int, ...]:
    """Orders a habit's messages. One whose first figure is 0 makes no sense alone.

    A rule says more than a request, and that more than a question. Of passing remarks and
    requests, the clearest is short and names nothing of that day's task.
    """
    length, tells = (
        max(len(quote.split()), len(terms(quote))),
        not quote.rstrip().endswith(("?", "？")),
    )
    alone = length > 1 if routine else stands_alone(quote)
    if routine or remark:
        return alone, False, without_names(quote) == quote, -max(length, BRIEF_WORDS), tells
    return alone, True, tells, len(terms(quote)) > 1
