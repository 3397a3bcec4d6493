"""The regression that tells an objection from other replies."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

INTERCEPT = "intercept"


def assemble(weights: Mapping[str, float]) -> Pipeline:
    """A fitted model from its weights, which unlike a pickle are only numbers."""
    vectorizer = DictVectorizer().fit([dict.fromkeys(weights.keys() - {INTERCEPT}, 1)])
    regression = LogisticRegression()
    regression.classes_ = np.array([False, True])
    regression.coef_ = np.array([[weights[name] for name in vectorizer.feature_names_]])
    regression.intercept_ = np.array([weights[INTERCEPT]])
    return make_pipeline(vectorizer, regression)


def shipped_weights() -> dict[str, float]:
    return dict(json.loads(resources.files(__package__).joinpath("weights.json").read_bytes()))


def chances(rows: Sequence[Mapping[str, float]]) -> list[float]:
    """For the features of each passage, the chance that it is a correction or a rule."""
    return [float(chance) for chance in _shipped().predict_proba(rows)[:, 1]]


@cache
def _shipped() -> Pipeline:
    return assemble(shipped_weights())
