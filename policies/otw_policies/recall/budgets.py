"""What a window is shown: the standing brief, and each prompt's reminders."""

from collections.abc import Iterable, Mapping

from otw_events.values import Habit, Match, Quote

MAX_REMINDERS = 6
MAX_REPEATS = 2
FADED_AFTER_TURNS = 20
WIDE_FROM_CHARS = 20
FOLLOW_UP_UNDER_CHARS = 30
LINE_OVERHEAD = 12
"""What a renderer adds to a quote: the bullet, the quotation marks, its age and count."""
MISSES_BEFORE_FULL = 10


def is_told_up_front(habit: Habit, host: str) -> bool:
    """One that applies only in some paths waits for the agent to go there."""
    is_local = any(not pattern.startswith("!") for pattern in habit.paths)
    return not (is_local or host in habit.loaded_by)


def fill_brief(ranked: Iterable[tuple[str, Quote]], budget: int) -> dict[str, Quote]:
    """Take habits in order while they fit. A long one that doesn't leaves room for short ones."""
    chosen, texts, misses = {}, set(), 0
    for habit, quote in ranked if budget else ():
        parts = (quote.text, quote.also, quote.about, quote.paths, quote.file)
        cost = sum(map(len, parts)) + LINE_OVERHEAD
        if cost <= budget and quote.text not in texts:
            chosen[habit] = quote
            texts.add(quote.text)
            budget -= cost
        elif (misses := misses + 1) == MISSES_BEFORE_FULL:
            break
    return chosen


def pick_reminders(
    matches: Iterable[Match], turns_since_shown: Mapping[str, int], *, wide: bool
) -> list[Match]:
    """Choose a prompt's reminders from matches that are ranked best first."""
    chosen: dict[str, Match] = {}
    repeats = 0
    for rank, match in enumerate(matches):
        age = turns_since_shown.get(match.habit)
        fits_well = match.strong and rank < MAX_REMINDERS
        if age is None:
            if match.strong or wide:
                chosen.setdefault(match.habit, match)
        # Hosts resend every block, so a repeat is paid for on each later request.
        elif fits_well and age >= FADED_AFTER_TURNS and repeats < MAX_REPEATS:
            chosen.setdefault(match.habit, match)
            repeats += 1
        if len(chosen) == MAX_REMINDERS:
            break
    return list(chosen.values())


def takes_weak_matches(prompt: str, *, recall_wide: bool) -> bool:
    return recall_wide and len(prompt.strip()) >= WIDE_FROM_CHARS


def is_follow_up(prompt: str) -> bool:
    return len(prompt.strip()) < FOLLOW_UP_UNDER_CHARS
