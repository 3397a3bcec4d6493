"""`hybrid` together with a sentence encoder. Without the encoder, it is `hybrid`."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress

from otw.api import Context, Finding, Habit, Match, Query, hookimpl
from otw_plugins.retriever import encoder, hybrid, index
from otw_plugins.retriever.search import search


@hookimpl
def otw_retrieve(query: Query, habits: Mapping[str, Habit], context: Context) -> Iterable[Match]:
    db, encode = context.projection(), None
    with suppress(encoder.NoEncoder, sqlite3.OperationalError):
        if _encoded(db, context):
            encode = encoder.load(encoder.model_folder(context)).encode
    return search(query, habits, db, encode)


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    try:
        finding = Finding(status="ok", subject="encoder", message=_try_encoder(context))
    except encoder.NoEncoder as problem:
        step = "Check plugins.minilm.model and the network"
        if not encoder.installed():
            step = 'Install "off-the-wall[minilm]"'
        finding = Finding(
            status="warn",
            subject="encoder",
            message=f"minilm searches as hybrid does, because {problem}.",
            fix=f"{step}, then run `otw rebuild`.",
        )
    return [*hybrid.otw_diagnose(), finding]


def _try_encoder(context: Context) -> str:
    db = context.projection()
    query = "SELECT count(*), count(sentence) FROM habits"
    indexed, encoded = db.execute(query).fetchone() if db else (0, 0)
    if not indexed and encoder.needs_download(context):
        return "The model will be downloaded when the first habit is indexed."
    encoder.load(encoder.model_folder(context))
    if encoded < indexed:
        raise encoder.NoEncoder("some habits have not been encoded")
    return "The sentence encoder works."


def _encoded(db: sqlite3.Connection | None, context: Context) -> bool:
    """After a change of model, the index holds the old one's vectors until it is caught up."""
    return db is not None and index.made_with(db, "model") == encoder.model_name(context)
