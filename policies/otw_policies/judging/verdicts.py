"""Nothing that a judge says is taken on trust: repair each verdict, or drop it."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from otw_events.judging import Turn, Verdict
from otw_policies.checking.vetting import vet_check
from otw_policies.habits.safeguards import weakens_safeguard
from otw_policies.privacy.redact import redact

MAX_VERDICTS = 8
MAX_CUES = 16
CUE_CHARS = 100
QUOTE_CHARS = 1000
REPAIR_FROM_LIKENESS = 0.8

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


def settle(turn: Turn, verdicts: Sequence[Verdict], *, root: str) -> list[Verdict]:
    """Keep the verdicts that quote the reply, each with only what can be true of it."""
    known = {habit.id for habit in turn.habits}
    settled: dict[str, Verdict] = {}
    for verdict in verdicts[:MAX_VERDICTS]:
        quote = verbatim(verdict.quote, turn.reply)[:QUOTE_CHARS]
        if not gist(quote) or (turn.first and not verdict.lasting):
            continue
        lasting = verdict.lasting
        replaces = verdict.replaces if lasting and verdict.replaces in known else None
        repeats = verdict.repeats if lasting and verdict.repeats in known - {replaces} else None
        check = verdict.check if lasting else None
        stated = lasting and (verdict.stated or turn.first)
        settled.setdefault(
            gist(quote),
            verdict.replace(
                quote=quote,
                stated=stated,
                always=lasting and verdict.always,
                cues=tidy_cues(verdict.cues) if lasting else (),
                repeats=repeats,
                replaces=replaces,
                check=check and vet_check(check, quote, () if stated else turn.calls, root=root),
                held=lasting and (verdict.held or weakens_safeguard(quote)),
            ),
        )
    return list(settled.values())


def verbatim(quote: str, reply: str) -> str:
    """The span of the reply that a judge meant, or nothing if its words are not there."""
    if (quote := quote.strip()) in reply:
        return quote
    wanted = [word.casefold() for word in _WORD.findall(quote)]
    found = list(_WORD.finditer(reply))
    words = [word[0].casefold() for word in found]
    anchor = SequenceMatcher(None, words, wanted, autojunk=False).find_longest_match()
    if not anchor.size:
        return ""
    # Look only around the longest run, or a stray "the" would stretch the span across the reply.
    slack = 1 + len(wanted) // 4
    low = max(0, anchor.a - anchor.b - slack)
    near = words[low : anchor.a - anchor.b + len(wanted) + slack]
    runs = SequenceMatcher(None, near, wanted, autojunk=False).get_matching_blocks()[:-1]
    if sum(run.size for run in runs) < REPAIR_FROM_LIKENESS * len(wanted):
        return ""
    # Words that the judge changed at either end may be the very "not" that the meaning hangs on.
    first = max(0, low + runs[0].a - runs[0].b)
    last = min(len(found), low + runs[-1].a + len(wanted) - runs[-1].b) - 1
    return reply[found[first].start() : found[last].end()]


def gist(quote: str) -> str:
    """A quote less its case, spacing and closing punctuation, to tell an exact repeat."""
    words = (word.strip(",;:!?\"'`。、，！？").rstrip(".") for word in quote.casefold().split())
    return " ".join(filter(None, words))


def tidy_cues(cues: Sequence[str]) -> tuple[str, ...]:
    tidied = (redact(" ".join(cue.split()), CUE_CHARS) for cue in cues)
    return tuple(dict.fromkeys(filter(None, tidied)))[:MAX_CUES]
