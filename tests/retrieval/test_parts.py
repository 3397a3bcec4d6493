"""The standard-library stand-ins agree with the libraries that the hook cannot afford."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_plugins.retriever import lookup, static, topics, vectors
from otw_plugins.retriever.indexing import features, lexicon
from otw_plugins.retriever.terms import stem, words


@pytest.fixture(scope="module")
def folder():
    return static.locate() or pytest.skip("wordllama is not installed")


@pytest.fixture(scope="module")
def model(folder):
    return json.loads(Path(folder, static.VOCABULARY).read_bytes())


def test_words_are_split_as_the_models_own_tokenizer_splits_them(model):
    tokenizer = pytest.importorskip("tokenizers").Tokenizer.from_str(json.dumps(model))
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
    pieces = lookup.Lookup(lookup.pack(model["model"]["vocab"].items()))
    sample = sorted({word for word in words(lexicon.source()) if word.isascii()})
    differing = [
        word
        for word in sample
        if static.tokenize(word, pieces) != tokenizer.encode(word, add_special_tokens=False).ids
    ]
    assert len(differing) < len(sample) / 100


def test_the_hook_and_the_worker_embed_alike(folder, model):
    packed, text = lookup.pack(model["model"]["vocab"].items()), ["rebase", "quokkapm", "café"]
    in_hook = np.array([static.embed(text, lookup.Lookup(packed), folder)])
    in_worker = features.Embedder(folder, packed).embed([text])
    assert in_worker == pytest.approx(features.unit(in_hook), abs=1e-5)


@given(st.integers(0, 2**32 - 1), st.integers(1, 40))
def test_cosines_agree_with_numpy(seed, count):
    query, *rows = features.unit(np.random.default_rng(seed).normal(size=(count + 1, 256)))
    rows = np.array([*rows, -query, query])
    found = vectors.cosines(dict(enumerate(query.tolist())), features.to_bytes(rows))
    assert found == pytest.approx(rows @ query, abs=0.02)


def test_sketches_are_ranked_by_their_differing_signs():
    query, *rows = np.random.default_rng(0).normal(size=(50, vectors.SKETCH_BYTES * 8))
    signs = np.array([*rows, -query]) > 0
    sketches = np.packbits(signs, axis=1, bitorder="little").tobytes()
    found = vectors.distances(query.tolist(), sketches)
    assert list(found) == (signs != (query > 0)).sum(axis=1).tolist()
    assert [found[at] for at in vectors.nearest_first(found)] == sorted(found)


@pytest.mark.parametrize(
    "forms",
    [
        "migrate migrating migration migrations",
        "commit commits committed committing",
        "dependency dependencies",
        "cache caches cached caching",
        "comment comments commented",
        "update updates updated updating",
        "class classes",
        "deploy deploys deployment",
    ],
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_every_entry_of_the_lexicon_can_be_found_in_a_text():
    entries = {entry for topic in lexicon.read() for entry in topic.names + topic.signs}
    assert entries
    assert [entry for entry in entries if lexicon.key(entry) not in topics.keys(words(entry))] == []
