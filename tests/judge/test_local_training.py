from importlib import import_module
from pathlib import Path

import pytest
from scipy.special import expit

from otw_plugins.judge.local.model import chances, shipped_weights
from otw_plugins.retriever.static import locate


@pytest.fixture(scope="module")
def train():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2])
        return import_module("training.train")


@pytest.fixture(scope="module")
def table(train):
    return list(train.rows(train.read_examples()))


@pytest.fixture(scope="module")
def model(train, table):
    if not locate():
        pytest.skip("wordllama is not installed")
    return train.fit(table)


def test_the_shipped_weights_come_from_the_committed_turns(train, model):
    fresh, shipped = train.export(model), shipped_weights()
    assert fresh.keys() == shipped.keys(), "run: python -m training.train"
    drift = max(abs(fresh[name] - shipped[name]) for name in fresh)
    assert drift < 0.01, "run: python -m training.train"


def test_the_shipped_model_is_the_mean_of_the_fitted_ones(table, model):
    inputs = [features for features, _ in table[::10]]
    matrix = model.vectorizer.transform(inputs)
    odds = sum(each.decision_function(matrix @ view) for view, each in model.panel)
    assert chances(inputs) == pytest.approx(expit(odds / len(model.panel)), abs=0.01)


def test_a_word_that_no_turn_uses_gets_a_weight_from_its_meaning(table):
    blame, praise = "sense:incorrectly", "sense:wonderful"
    assert not any(blame in features or praise in features for features, _ in table)
    assert shipped_weights()[blame] > 0 > shipped_weights()[praise]


def test_no_reply_is_listed_twice_for_one_answer(train):
    turns = [(example.turn.answer, example.turn.reply) for example in train.read_examples()]
    assert len(set(turns)) == len(turns)


def test_a_file_of_turns_reads_the_same_with_a_bom_and_crlf(train, tmp_path):
    text = "@ add zod\n> Done.\n$ npm i zod\n\nLf Fine. «pnpm, not npm» \n"
    (tmp_path / "a.txt").write_text(text, "utf-8-sig", newline="\r\n")
    [(turn, label, marked, _)] = train.read_examples(tmp_path)
    assert (label, marked, turn.reply) == ("L", "pnpm, not npm", "Fine. pnpm, not npm")
    assert (turn.request, turn.via, turn.calls[0].command) == ("add zod", "feedback", "npm i zod")


def test_a_line_with_no_label_is_named(train, tmp_path):
    (tmp_path / "a.txt").write_text("@ add zod\npnpm, not npm\n")
    with pytest.raises(ValueError, match=r"a\.txt:2"):
        train.read_examples(tmp_path)
