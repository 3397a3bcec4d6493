"""Nothing that a judge says is taken on trust: repair each verdict, or drop it."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from otw_events.checks import Check, Near
from otw_events.judging import Turn, Verdict
from otw_policies.checks.playing import play
from otw_policies.checks.scene import Scene
from otw_policies.grammar import vet_check, weakens_safeguard
from otw_policies.habits.gist import gist
from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import scrub_texts
from otw_policies.text.words import terms

MAX_VERDICTS = 8
MAX_CUES = 16
MAX_PATTERNS = 12
CUE_CHARS = 100
ABOUT_CHARS = 200
QUOTE_CHARS = 4000
WHOLE_REPLY_CHARS = 300
REPAIR_FROM_LIKENESS = 0.8

USERS_OWN_STEPS = frozenset(
    terms(
        "commit push pull merge rebase deploy release publish ship pr review continue next git"
        " open create branch changes main origin 커밋 푸시 배포 머지"
        " コミット プッシュ マージ デプロイ 提交 推送 合并 部署"
    )
)
"""When these happen is for the user to say, however often they say it."""

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
_EVERYWHERE = {"*", "**", "**/*", ".", "./", "/"}


def settle_call(
    turns: Sequence[Turn], answer: Mapping[str, Sequence[Verdict]]
) -> dict[str, list[Verdict]]:
    """Settle one call's answer. A turn that only a later one shows to matter is a candidate."""
    settled: dict[str, list[Verdict]] = {}
    seen: dict[str, Turn] = {}
    for turn in (turn for turn in turns if turn.id in answer):
        settled[turn.id] = settle(turn, answer[turn.id], list(seen.values()))
        for verdict in settled[turn.id]:
            for earlier in (seen[id_] for id_ in verdict.again if id_ in seen):
                if not settled[earlier.id] and len(earlier.reply) <= WHOLE_REPLY_CHARS:
                    missed = Verdict(quote=earlier.reply, kind=verdict.kind, candidate=True)
                    settled[earlier.id] = [missed.replace(routine=verdict.routine)]
        seen[turn.id] = turn
    return settled


def settle(turn: Turn, verdicts: Sequence[Verdict], before: Sequence[Turn] = ()) -> list[Verdict]:
    """Keep the verdicts that quote the reply, each with only what can be true of it.

    `before` are the earlier turns of the same call.
    """
    settled: dict[str, Verdict] = {}
    for verdict in verdicts[:MAX_VERDICTS]:
        quote = verbatim(verdict.quote, turn.reply)
        if not gist(quote) or len(quote) > QUOTE_CHARS:
            continue
        if verdict.routine and _is_users_own_step(quote):
            continue
        if verdict.lasting or verdict.routine or verdict.lifts:
            settled.setdefault(gist(quote), _lasting(verdict.replace(quote=quote), turn, before))
        elif not turn.first:
            settled.setdefault(gist(quote), Verdict(quote=quote, kind=verdict.kind, lasting=False))
    return list(settled.values())


def _lasting(verdict: Verdict, turn: Turn, before: Sequence[Turn]) -> Verdict:
    known = {habit.id for habit in turn.habits}
    said = {each.id: each.quote for each in turn.earlier} | {each.id: each.reply for each in before}
    replaces = verdict.replaces if verdict.replaces in {*known, *(t.id for t in before)} else None
    lifts = verdict.lifts if verdict.lifts in known and not replaces else None
    repeats = verdict.repeats if verdict.repeats in known - {replaces, lifts} else None
    sources = [turn.reply, turn.request, *reversed(said.values())] if verdict.about.strip() else []
    about = next(filter(None, (verbatim(verdict.about, source) for source in sources)), "")
    ends = verdict.until and verdict.until.tzinfo and (not turn.time or verdict.until > turn.time)
    verdict = verdict.replace(
        lasting=bool(lifts or verdict.lasting or verdict.routine),
        stated=not verdict.routine and (verdict.stated or turn.first or bool(lifts)),
        cues=tidy_cues(verdict.cues),
        repeats=repeats,
        replaces=replaces,
        lifts=lifts,
        again=tuple(id_ for id_ in dict.fromkeys(verdict.again) if id_ in said),
        about=about if len(about) <= ABOUT_CHARS and about not in verdict.quote else "",
        paths=_named_paths(verdict.paths, turn.reply),
        near=_tidy_near(verdict.near),
        until=verdict.until if ends else None,
        held=verdict.held or weakens_safeguard(verdict.quote),
    )
    check = _vetted(verdict.check, verdict, turn) if verdict.check and not lifts else None
    check = check if check and _adds_to_habit(check, verdict, turn) else None
    return verdict.replace(check=check and scrub_texts(check), ask=verdict.ask and bool(check))


def _is_users_own_step(quote: str) -> bool:
    named = set(terms(quote))
    return bool(named) and named <= USERS_OWN_STEPS


def _vetted(check: Check, verdict: Verdict, turn: Turn) -> Check | None:
    """It must follow from these words, from those that they repeat, or from the step then taken."""
    habit = [habit.quote for habit in turn.habits if habit.id == verdict.repeats]
    earlier = [each for each in turn.earlier if each.id in verdict.again]
    calls = () if verdict.stated or verdict.routine else turn.calls
    then = (*turn.after, *(call for each in earlier for call in each.after))
    wordings = (verdict.quote, *habit, *(each.quote for each in earlier))
    vetted = (vet_check(check, words, calls, root=turn.root, then=then) for words in wordings)
    return next(filter(None, vetted), None)


def _adds_to_habit(check: Check, verdict: Verdict, turn: Turn) -> bool:
    """A habit that has a check gets another only if that one alone would have caught the turn."""

    def catches(each: Check) -> bool:
        return bool(play(each, turn.calls, turn.answer, scene=Scene(turn.root)))

    present = [each for habit, each in turn.checks if habit == verdict.repeats]
    return not present or check in present or (catches(check) and not any(map(catches, present)))


def _named_paths(paths: Sequence[str], reply: str) -> tuple[str, ...]:
    """A habit with paths stays out of the brief, so only the user can limit it."""
    named = set(terms(reply))
    return tuple(
        path for path in _tidy_patterns(paths) if path in reply or named & set(terms(path))
    )


def _tidy_near(near: Near | None) -> Near | None:
    tidy = near and Near(paths=_tidy_patterns(near.paths), commands=_tidy_patterns(near.commands))
    return tidy if tidy != Near() else None


def _tidy_patterns(patterns: Sequence[str]) -> tuple[str, ...]:
    return tuple(each for each in tidy_cues(patterns) if each not in _EVERYWHERE)[:MAX_PATTERNS]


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


def tidy_cues(cues: Sequence[str]) -> tuple[str, ...]:
    tidied = (redact(" ".join(cue.split()), CUE_CHARS) for cue in cues)
    return tuple(dict.fromkeys(filter(None, tidied)))[:MAX_CUES]
