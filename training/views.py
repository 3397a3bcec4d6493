"""Three ways of seeing a turn, each of which is fitted alone.

Fitted together, the features that best suit our own writing would leave the others undertrained,
and other people write differently. Each view is linear, so their mean is one table of weights.
"""

import re
from collections.abc import Sequence

from scipy import sparse

from otw_plugins.judge.local.features import SENSE
from otw_plugins.retriever import static

SETTING = ("via:", "agent:", "names:", "first", "length")
WORDING = ("word:", "shape:")


def known_senses() -> set[str]:
    """A feature for each whole word that has an embedding, whether or not a turn uses it."""
    words = (re.fullmatch(f"{static.WORD_START}([a-z]+)", piece) for piece in _pieces())
    return {SENSE + word[1] for word in words if word}


def views(names: Sequence[str]) -> list[sparse.csr_array]:
    """Matrices that turn the named features into each view's inputs: moves, wording and meaning."""
    columns = sparse.eye_array(len(names), format="csc")
    moves = [not name.startswith((*WORDING, SENSE)) for name in names]
    wording = [name.startswith(SETTING + WORDING) for name in names]
    # Only English has embeddings here, so other scripts keep their words.
    unembedded = [name.startswith(SETTING) or not name.isascii() for name in names]
    meaning = sparse.hstack([columns[:, unembedded], _embeddings(names)])
    return [view.tocsr() for view in (columns[:, moves], columns[:, wording], meaning)]


def _embeddings(names: Sequence[str]) -> sparse.csr_array:
    senses = [name.startswith(SENSE) for name in names]
    words = (name.removeprefix(SENSE) for name in names if name.startswith(SENSE))
    vectors = static.embed([[word] for word in words])
    return sparse.eye_array(len(names), format="csc")[:, senses] @ sparse.csr_array(vectors)


def _pieces() -> dict[str, int]:
    if folder := static.locate():
        return static.vocabulary(folder)
    raise ModuleNotFoundError("Training needs wordllama, at the version in pyproject.toml.")
