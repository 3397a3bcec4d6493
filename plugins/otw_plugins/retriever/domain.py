"""How far the talk is about software, and so how much the topic lexicon may count.

The lexicon knows nothing else, and would take a package holiday for a dependency.
"""

import numpy as np

from otw_plugins.retriever import static
from otw_plugins.retriever.vectors import Matrix, unit

EVERYDAY = (
    "food meal cooking recipe restaurant cuisine diet drink taste ingredient",
    "travel trip holiday hotel flight tourist sightseeing destination city nature",
    "study school course teacher student lesson exam education learning",
    "film television music book novel concert theatre entertainment hobby art",
    "sport exercise fitness health doctor sleep body allergy medicine",
    "clothes fashion beauty skin hair shopping brand gift luxury",
    "home furniture garden kitchen household pet animal family children friends",
    "car vehicle driving transport career salary savings investment social lifestyle",
    "prefer dislike enjoy hate love favourite personally aversion uncomfortable",
)
DOUBTFUL = (0.02, 0.1)
"""Between these leanings, the topics go from counting not at all to counting in full."""
USUAL_LEANING = 0.2
"""That of a software habit, and so of a text with no embedding, as one in Korean is."""


def axis(topics: Matrix) -> Matrix:
    """The direction from everyday subjects to those of software, given the topics' vectors."""
    everyday = static.embed([subject.split() for subject in EVERYDAY])
    return unit(topics.sum(axis=0)) - unit(everyday.sum(axis=0))


def leanings(meanings: Matrix, direction: Matrix) -> Matrix:
    return np.where(meanings.any(axis=-1), meanings @ direction, np.float32(USUAL_LEANING))


def share_of_software(leaning: Matrix) -> Matrix:
    """From 0 to 1."""
    return np.interp(leaning, DOUBTFUL, (0, 1)).astype(np.float32)
