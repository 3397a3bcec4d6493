"""The reference retriever: cosine over word and character-bigram TF-IDF of the past request.

The weights are those of scikit-learn's `TfidfVectorizer`, which takes too long to import in a hook.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from itertools import islice
from typing import TYPE_CHECKING

from otw.api import Match, hookimpl
from otw_plugins.retriever.terms import clip

if TYPE_CHECKING:
    from collections.abc import Mapping

    from otw.api import Habit, Query

STRONG_COSINE = 0.18
MAX_HABITS = 2000  # There is no index, and the hook has a deadline.


@hookimpl
def otw_retrieve(query: Query, habits: Mapping[str, Habit]) -> list[Match]:
    # A habit that was added by hand answered no request, and could otherwise never be found.
    requests = {
        habit.id: _features(habit.request or habit.quote)
        for habit in islice(habits.values(), MAX_HABITS)
    }
    holders = Counter(feature for features in requests.values() for feature in features)
    idf = {
        feature: math.log((1 + len(requests)) / (1 + count)) + 1
        for feature, count in holders.items()
    }
    asked = _unit_vector(_features(f"{query.before} {query.prompt}"), idf)
    matches = []
    for habit, features in requests.items():
        past = _unit_vector(features, idf)
        if cosine := sum(weight * asked.get(feature, 0) for feature, weight in past.items()):
            matches.append(Match(habit=habit, score=cosine, strong=cosine >= STRONG_COSINE))
    return sorted(matches, key=lambda match: -match.score)


def _features(text: str) -> Counter[str]:
    words = re.findall(r"\w+", clip(text).lower())
    pairs = [word[i : i + 2] for word in words for i in range(len(word) - 1)]
    return Counter([f"word:{word}" for word in words] + pairs)


def _unit_vector(features: Counter[str], idf: Mapping[str, float]) -> dict[str, float]:
    weights = {name: count * idf[name] for name, count in features.items() if name in idf}
    length = math.hypot(*weights.values())
    return {name: weight / length for name, weight in weights.items()}
