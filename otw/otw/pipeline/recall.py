"""Choose and word what a window gets. The hook and `otw explain` share this."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from otw.plugin_host.registry import PluginFault, Plugins
from otw.plugin_host.results import WrongType, many, one
from otw.store.projections.sessions import Window
from otw.store.queries.eligible import Eligible
from otw.store.rows import from_ms, storable
from otw_events.values import Block, Match, Query, Quote
from otw_policies.recall import budgets
from otw_policies.recall.quoting import frame, quote
from otw_policies.text.language import language

MAX_MATCHES = 200
MAX_LATECOMERS = 20


class Recalled(NamedTuple):
    standing: Sequence[str] = ()
    reminders: Sequence[Match] = ()
    text: str = ""


def retrieve(plugins: Plugins, habits: Eligible, prompt: str, before: str = "") -> list[Match]:
    """The retriever's matches, eligible or not. If it fails, the brief still goes out."""
    query = Query(prompt=prompt, before=before, projects=habits.reach.projects)
    try:
        return plugins.chosen("retriever").call("otw_retrieve", ranking, query=query, habits=habits)
    except PluginFault:
        return []


def render(plugins: Plugins, block: Block, spoken: str) -> str:
    """Word a block in the prompt's language or, where that is unknown, in the quotes'."""
    quotes = (*block.reminders, *block.standing)
    spoken = spoken or language(" ".join(quote.text for quote in quotes[:10]))
    block = block.replace(firm=block.firm or block.ask)
    own, written = _of_voice(block, own=True), _of_voice(block, own=False)
    parts = [_word(plugins, "otw_render", own, spoken)] if own else []
    parts += [_word(plugins, "otw_render_rules", written, spoken)] if written else []
    return frame(storable("\n".join(parts)))


def render_within(
    plugins: Plugins, block: Block, spoken: str, excess: Callable[[str], int]
) -> tuple[str, int]:
    """Word as many of a block's reminders as the host takes whole, and say how many."""
    for count in range(len(block.reminders), 1, -1):
        text = render(plugins, block.replace(reminders=block.reminders[:count]), spoken)
        if excess(text) <= 0:
            return text, count
    return render(plugins, block.replace(reminders=block.reminders[:1]), spoken), 1


def _of_voice(block: Block, *, own: bool) -> Block | None:
    standing, reminders = (
        tuple(quote for quote in quotes if (quote.voice == "user") == own)
        for quotes in (block.standing, block.reminders)
    )
    return block.replace(standing=standing, reminders=reminders) if standing or reminders else None


def _word(plugins: Plugins, hook: str, block: Block, spoken: str) -> str:
    with suppress(PluginFault):  # The quotes matter more than the language around them.
        if (renderer := plugins.chosen("renderer", spoken)).implements(hook):
            return renderer.call(hook, one(str), block=block)
    return plugins.get("renderer", "en").call(hook, one(str), block=block)


def recall_for(
    plugins: Plugins,
    habits: Eligible,
    window: Window,
    *,
    prompt: str | None,
    matches: Sequence[Match],
    spoken: str,
    host: str = "",
    excess: Callable[[str], int] = lambda text: 0,
) -> Recalled:
    """`prompt` is `None` where only the brief is due. `excess` says how far a text is too long."""
    config, now = plugins.config, from_ms(habits.reach.now)

    def is_due(habit: str) -> bool:
        return habit in habits and budgets.is_told_up_front(habits[habit], host)

    ranked = ((habit, quote(habits[habit], now)) for habit in habits if is_due(habit))
    standing = {} if window.briefed else budgets.fill_brief(ranked, config.brief_chars)
    wide = budgets.takes_weak_matches(prompt or "", recall_wide=config.recall_wide)
    if prompt is not None and window.briefed and config.brief_chars:
        matches = [*_latecomers(habits, window), *matches]
    places = budgets.MAX_REMINDERS
    while True:
        ages = {habit: window.turns - turn for habit, turn in window.shown.items()}
        eligible = (match for match in matches if is_due(match.habit))
        picked = budgets.pick_reminders(eligible, ages | dict.fromkeys(standing, 0), wide=wide)
        reminders = _distinct(((m, quote(habits[m.habit], now)) for m in picked[:places]), standing)
        if not (standing or reminders):
            return Recalled()
        block = Block(
            first=not window.introduced,
            standing=tuple(standing.values()),
            reminders=tuple(reminders.values()),
        )
        text = render(plugins, block, spoken)
        if (over := excess(text)) <= 0:
            return Recalled(list(standing), list(reminders), text)
        if standing:
            _shed(standing, over)
        else:
            places = len(reminders) - 1


def _distinct(
    picked: Iterable[tuple[Match, Quote]], standing: dict[str, Quote]
) -> dict[Match, Quote]:
    """An import can hold the same words as two habits."""
    texts, distinct = {shown.text for shown in standing.values()}, {}
    for match, shown in picked:
        if shown.text not in texts:
            texts.add(shown.text)
            distinct[match] = shown
    return distinct


def _latecomers(habits: Eligible, window: Window) -> Iterator[Match]:
    """Habits that bear on every prompt, but were made or pinned after the window's brief."""
    for habit in habits.foremost(MAX_LATECOMERS):
        if habit not in window.shown:
            yield Match(habit=habit, score=1.0, strong=True)


def _shed(standing: dict[str, Quote], over: int) -> None:
    """Drop the least important quotes, and no more than the excess could call for."""
    while standing and over > 0:
        over -= len(standing.popitem()[1].text.encode()) + 2 * budgets.LINE_OVERHEAD


def ranking(result: object) -> list[Match]:
    matches = many(Match, MAX_MATCHES)(result)
    if not all(math.isfinite(match.score) for match in matches):
        raise WrongType("Match.score must be a finite number")
    return matches
