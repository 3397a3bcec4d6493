"""The projection behind `minilm`: `hybrid`'s index, with a sentence vector for each habit."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from otw.api import Context, Projection, Record, hookimpl
from otw_plugins.retriever import encoder, index, vectors
from otw_plugins.retriever.indexing import documents, hybrid
from otw_plugins.retriever.indexing.download import download

UNENCODED = "CREATE INDEX unencoded ON habits (id) WHERE sentence IS NULL;"


@hookimpl
def otw_projection(context: Context) -> Projection:
    base = hybrid.otw_projection()
    version = hybrid.version(context.settings.get("model"), encoder.installed())
    return base.replace(version=version, schema=base.schema + UNENCODED)


@hookimpl
def otw_apply(db: sqlite3.Connection, records: Sequence[Record], context: Context) -> None:
    hybrid.otw_apply(db, records)
    # Includes those that were indexed while the model was out of reach.
    waiting = [habit for (habit,) in db.execute("SELECT id FROM habits WHERE sentence IS NULL")]
    if not waiting:
        return
    with suppress(encoder.NoEncoder):
        name, folder = encoder.model_name(context), encoder.model_folder(context)
        if encoder.needs_download(context):
            download(name, folder)
        model = encoder.load(folder)
        index.note_made_with(db, "model", name)
        db.executemany(
            "UPDATE habits SET sentence = ? WHERE id = ?",
            [(_encode(model, each), each.habit) for each in documents.read(db, waiting)],
        )


def _encode(model: encoder.Encoder, document: documents.Document) -> bytes:
    fields = (document.quotes, document.cues, document.requests)
    encoded = (model.encode(field.replace("\n", ", ")) for field in fields)
    found = [vector for vector in encoded if vector.size]
    return vectors.to_bytes(np.sum(found, axis=0, keepdims=True))[0] if found else b""
