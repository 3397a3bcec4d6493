"""Train the local judge: `python -m training.train`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import click
import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold
from threadpoolctl import threadpool_limits

from otw_plugins.judge import local
from otw_plugins.judge.local.features import features
from otw_plugins.judge.local.model import INTERCEPT, assemble
from otw_policies.text.sentences import sentences
from training.corpus import Example, read_examples
from training.views import known_senses, views

WEIGHTS_FILE = Path(local.__file__).with_name("weights.json")
INVERSE_PENALTY = 3.0
ORDINARY_WEIGHT = 2.0
"""Typed replies that correct nothing are far commoner in use than among these turns."""
FEWEST_SIGHTINGS = 2
DECIMALS = 3
FOLDS = 5
THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

Row = tuple[dict[str, float], str]


class Model(NamedTuple):
    vectorizer: DictVectorizer
    panel: list[tuple[sparse.csr_array, LogisticRegression]]
    """Each view with its regression."""


def rows(examples: Sequence[Example]) -> Iterator[Row]:
    """Each reply whole, and those of its sentences whose own label is known."""
    for turn, label, marked, _ in examples:
        texts = sentences(turn.reply)
        if texts:
            yield features(turn, texts), label
        if len(texts) > 1 and (marked or label == "N"):
            yield from (
                (features(turn, [text]), label if text in marked else "N") for text in texts
            )


def fit(table: Sequence[Row]) -> Model:
    sightings = Counter(name for row, _ in table for name in row)
    common = {name for name, count in sightings.items() if count >= FEWEST_SIGHTINGS}
    vectorizer = DictVectorizer().fit([dict.fromkeys(common | known_senses(), 1)])
    inputs = vectorizer.transform([row for row, _ in table])
    answers = [label != "N" for _, label in table]
    counts = [_count(*each) for each in table]
    seen = views(vectorizer.feature_names_)
    return Model(vectorizer, [(view, _regress(inputs @ view, answers, counts)) for view in seen])


def _count(row: dict[str, float], label: str) -> float:
    return ORDINARY_WEIGHT if label == "N" and "via:typed" in row else 1


def _regress(
    inputs: sparse.csr_array, answers: Sequence[bool], counts: Sequence[float]
) -> LogisticRegression:
    regression = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cg", tol=1e-7)
    with threadpool_limits(1):  # On so small a problem, threads only wait for each other.
        return regression.fit(inputs, answers, counts)


def export(model: Model) -> dict[str, float]:
    """Average the regressions, as weights of the features themselves."""
    each_view = [[*each.intercept_, *(view @ each.coef_[0])] for view, each in model.panel]
    names = [INTERCEPT, *model.vectorizer.feature_names_]
    return dict(zip(names, np.mean(each_view, axis=0).round(DECIMALS).tolist(), strict=True))


def cross_validate(examples: Sequence[Example]) -> None:
    """Print what each threshold would give on scenes that the model has not seen."""
    truth, chances = [], []
    for seen, unseen in GroupKFold(FOLDS).split(examples, groups=[each.scene for each in examples]):
        model = assemble(export(fit(list(rows([examples[index] for index in seen])))))
        turns = [examples[index].turn for index in unseen]
        truth += [examples[index].label != "N" for index in unseen]
        chances += list(model.predict_proba([features(t, sentences(t.reply)) for t in turns])[:, 1])
    click.echo("threshold  precision  recall    F1  others passed")
    for threshold in THRESHOLDS:
        passed = [chance >= threshold for chance in chances]
        precision, recall, f1, _ = precision_recall_fscore_support(truth, passed, average="binary")
        others = fmean(passes for passes, real in zip(passed, truth, strict=True) if not real)
        click.echo(f"{threshold:9.2f}{precision:11.2f}{recall:8.3f}{f1:6.2f}{others:15.2f}")


@click.command()
@click.option("--validate", is_flag=True, help="Cross-validate, and write nothing.")
def main(*, validate: bool) -> None:
    """Fit the model to training/turns, and write its weights into the plugin."""
    examples = read_examples()
    if validate:
        cross_validate(examples)
        return
    weights = export(fit(list(rows(examples))))
    text = json.dumps(weights, ensure_ascii=False, indent=0)
    WEIGHTS_FILE.write_text(text + "\n", "utf-8", newline="\n")
    click.echo(f"{len(examples)} turns gave {len(weights)} features.")


if __name__ == "__main__":
    main()
