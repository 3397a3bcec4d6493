"""Train the local judge: `python -m training.train`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from threadpoolctl import threadpool_limits

from otw_plugins.judge import local
from otw_plugins.judge.local.features import features
from otw_plugins.judge.local.model import INTERCEPT, Weights
from otw_plugins.judge.local.reading import read
from otw_plugins.judge.local.sentences import sentences
from training.corpus import Example, read_examples

WEIGHTS_FILE = Path(local.__file__).with_name("weights.json")
QUESTIONS = (("LOS", "N"), ("LS", "O"), ("S", "L"))
"""For each of the model's `Odds`, the labels that mean yes and those that mean no."""
INVERSE_PENALTY = 5.0
FEWEST_SIGHTINGS = 2
DECIMALS = 3
FOLDS = 5
THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

Row = tuple[dict[str, float], str]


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


def fit(table: Sequence[Row]) -> list[Pipeline]:
    sightings = Counter(name for row, _ in table for name in row)
    common = {name for name, count in sightings.items() if count >= FEWEST_SIGHTINGS}
    models = []
    for yes, no in QUESTIONS:
        chosen = [(row, label in yes) for row, label in table if label in yes + no]
        inputs = [{name: row[name] for name in row.keys() & common} for row, _ in chosen]
        regression = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cg", tol=1e-7)
        model = make_pipeline(DictVectorizer(), regression)
        with threadpool_limits(1):  # On so small a problem, threads only wait for each other.
            models.append(model.fit(inputs, [answer for _, answer in chosen]))
    return models


def export(models: Sequence[Pipeline]) -> Weights:
    columns = [
        {INTERCEPT: model[-1].intercept_[0]}
        | dict(zip(model[0].feature_names_, model[-1].coef_[0], strict=True))
        for model in models
    ]
    return {
        name: [round(float(column.get(name, 0)), DECIMALS) for column in columns]
        for name in sorted(set().union(*columns))
    }


def cross_validate(examples: Sequence[Example]) -> None:
    """Print what each threshold would give on scenes that the model has not seen."""
    truth, chances = [], []
    for seen, unseen in GroupKFold(FOLDS).split(examples, groups=[each.scene for each in examples]):
        weights = export(fit(list(rows([examples[index] for index in seen]))))
        truth += [examples[index].label != "N" for index in unseen]
        chances += [read(examples[index].turn, weights).notable for index in unseen]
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
    lines = (json.dumps({name: row}, ensure_ascii=False)[1:-1] for name, row in weights.items())
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8", newline="\n")
    click.echo(f"{len(examples)} turns gave {len(weights)} features.")


if __name__ == "__main__":
    main()
