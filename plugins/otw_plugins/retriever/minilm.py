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
    with suppress(encoder.NoEncoder):
        if _encoded(db, context):
            encode = encoder.Encoder(encoder.model_folder(context)).encode
    return search(query, habits, db, encode)


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    finding = Finding(status="ok", subject="encoder", message="The sentence encoder works.")
    if problem := _problem(context):
        step = "Check plugins.minilm.model and the network"
        if not encoder.installed():
            step = 'Install "off-the-wall[minilm]"'
        finding = finding.replace(
            status="warn",
            message=f"minilm searches as hybrid does, because {problem}.",
            fix=f"{step}, then run `otw rebuild`.",
        )
    return [*hybrid.otw_diagnose(), finding]


def _problem(context: Context) -> str:
    try:
        encoder.Encoder(encoder.model_folder(context))
    except encoder.NoEncoder as error:
        return str(error)
    db = context.projection()
    if db and db.execute("SELECT 1 FROM habits WHERE sentence IS NULL").fetchone():
        return "some habits have not been encoded"
    return ""


def _encoded(db: sqlite3.Connection | None, context: Context) -> bool:
    """After a change of model, the index holds the old one's vectors until it is caught up."""
    return db is not None and index.read_assets(db, "model") == [
        encoder.model_name(context).encode()
    ]
