"""Lexical search with no index, for when the projection is missing."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import islice

from otw.api import Habit, Match, Query
from otw_plugins.retriever.clipping import clip
from otw_policies.text.words import terms

MAX_SCANNED = 300
STRONG_SHARE = 0.4


def scan(query: Query, habits: Mapping[str, Habit]) -> list[Match]:
    """Rank the habits of highest priority by the share of the prompt's terms that each holds."""
    asked = set(terms(clip(query.prompt))) or set(terms(clip(query.before)))
    shared = {
        habit.id: asked.intersection(
            terms(clip(" ".join([habit.quote, *habit.cues, habit.request])))
        )
        for habit in islice(habits.values(), MAX_SCANNED if asked else 0)
    }
    holders = Counter(term for found in shared.values() for term in found)
    weights = {term: math.log(1 + len(shared) / (holders[term] or 1)) for term in asked}
    total = sum(weights.values())
    scores = {id_: sum(map(weights.__getitem__, found)) / total for id_, found in shared.items()}
    return [
        Match(habit=id_, score=score, strong=score >= STRONG_SHARE)
        for id_, score in sorted(scores.items(), key=lambda item: -item[1])
        if score
    ]
