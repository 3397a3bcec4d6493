"""The projection behind `tfidf`: scikit-learn weighs a project's habits anew when one changes."""

import json
import sqlite3
from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer

from otw.api import Projection, Record, hookimpl
from otw_plugins.retriever import tfidf
from otw_plugins.retriever.indexing import documents

MAX_HABITS = 2000
"""The most recently said. One new habit changes the weights of all."""

_SCHEMA = "CREATE TABLE weighed (habit TEXT PRIMARY KEY, project TEXT);"


@hookimpl
def otw_projection() -> Projection:
    schema = tfidf.SCHEMA + documents.SCHEMA + _SCHEMA
    return Projection(version=1, schema=schema, follows=documents.FOLLOWS)


@hookimpl
def otw_apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    changed = json.dumps(documents.fold(db, records))
    projects = db.execute(
        "SELECT project FROM weighed WHERE habit IN (SELECT value FROM json_each(?1))"
        " UNION SELECT project FROM records WHERE habit IN (SELECT value FROM json_each(?1))",
        (changed,),
    )
    for (project,) in projects.fetchall():
        _weigh(db, project)


def _weigh(db: sqlite3.Connection, project: str) -> None:
    db.execute("DELETE FROM postings WHERE project = ?", (project,))
    db.execute("DELETE FROM weighed WHERE project = ?", (project,))
    newest = db.execute(
        "SELECT habit FROM records WHERE project = ? AND lasting"
        " GROUP BY habit ORDER BY max(said) DESC, habit LIMIT ?",
        (project, MAX_HABITS),
    )
    found = documents.read(db, [habit for (habit,) in newest])
    # A habit that was added by hand answered no request, and could otherwise never be found.
    texts = [each.requests or each.quotes for each in found]
    if not any(map(tfidf.features, texts)):
        return
    vectorizer = TfidfVectorizer(analyzer=tfidf.features)
    matrix = vectorizer.fit_transform(texts).tocsc()
    habits, weights, starts = matrix.indices.tolist(), matrix.data.tolist(), matrix.indptr
    for feature, column in vectorizer.vocabulary_.items():
        span = range(starts[column], starts[column + 1])
        posting = json.dumps({found[habits[at]].habit: weights[at] for at in span})
        row = (project, feature, vectorizer.idf_[column], posting)
        db.execute("INSERT INTO postings VALUES (?, ?, ?, ?)", row)
    db.executemany(
        "INSERT OR REPLACE INTO weighed VALUES (?, ?)", [(each.habit, project) for each in found]
    )
