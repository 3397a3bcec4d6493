"""Weighs a reply, whole and sentence by sentence."""

from typing import NamedTuple

from otw.api import Turn
from otw_plugins.judge.local.features import features
from otw_plugins.judge.local.model import Weights, chance, predict
from otw_plugins.judge.local.plain_rules import is_announcement, is_closing, is_once, is_plain_rule
from otw_plugins.judge.local.sentences import sentences, span
from otw_plugins.judge.local.signals import signals
from otw_policies.text.language import language

CERTAIN = 1.0


class Passage(NamedTuple):
    """A verbatim span, with the chance of each thing that the model tells."""

    text: str
    notable: float
    lasting: float
    stated: float


class Reading(NamedTuple):
    notable: float
    """The chance that the reply holds a correction or a rule."""
    sentences: list[Passage]


def is_readable(text: str) -> bool:
    """Nothing shows it to be in a language that the model was not trained on."""
    return language(text) in {"", "en", "ko", "ja", "zh"}


def read(turn: Turn, weights: Weights) -> Reading:
    texts = sentences(turn.reply)
    if not texts:
        return Reading(0, [])
    passages = [weigh(turn, [text], weights) for text in texts]
    # The more sentences there are, the likelier that one looks like a correction by chance.
    best = max(_discounted(passage.notable, len(texts)) for passage in passages)
    if turn.first or len(texts) == 1:
        return Reading(best, passages)
    return Reading(max(best, weigh(turn, texts, weights).notable), passages)


def weigh(turn: Turn, texts: list[str], weights: Weights) -> Passage:
    """Weigh sentences as one passage. Where their form settles a matter, the model is overruled."""
    notable, lasting, stated = map(chance, predict(features(turn, texts), weights))
    if any(is_plain_rule(text, turn) for text in texts):
        notable = lasting = CERTAIN
    elif all(map(is_closing, texts)) or (turn.first and not any(map(_sounds_standing, texts))):
        notable = 0
    elif any(is_once(text, turn) for text in texts):
        lasting = 0
    if turn.first or is_announcement(turn):
        stated = CERTAIN
    return Passage(span(turn.reply, texts), notable, lasting, stated)


def _sounds_standing(text: str) -> bool:
    return any(signal.role == "standing" for signal in signals(text))


def _discounted(notable: float, count: int) -> float:
    return notable / (notable + (1 - notable) * count**2)
