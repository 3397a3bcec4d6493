"""Applies the weights of logistic regressions, without importing scikit-learn."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import NamedTuple

Weights = Mapping[str, Sequence[float]]
"""By feature, its weight for each of the `Odds`."""

INTERCEPT = "intercept"


class Odds(NamedTuple):
    """Log-odds, each given the one before it."""

    notable: float
    """The words are a correction or a rule."""
    lasting: float
    stated: float


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(
        resources.files(__package__).joinpath("weights.json").read_bytes()
    )
    return weights


def predict(features: Mapping[str, float], weights: Weights) -> Odds:
    totals = list(weights[INTERCEPT])
    for name, value in features.items():
        for index, weight in enumerate(weights.get(name, ())):
            totals[index] += value * weight
    return Odds(*totals)


def chance(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
