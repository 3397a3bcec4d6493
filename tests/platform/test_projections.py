"""A third party's projection, with no code of its own for rebuilding or erasing."""

import sqlite3
from contextlib import closing

import pytest

from support.plugins import install_plugin

PROJECTION = """
    from otw.api import CorrectionRecorded, Projection

    @hookimpl
    def otw_projection(context):
        return Projection(
            version=context.settings.get("version", 1),
            schema="CREATE TABLE quotes (habit, quote)",
            follows=(CorrectionRecorded,),
        )

    @hookimpl
    def otw_apply(db, records, context):
        for event in (record.event for record in records if record.event.quote):
            quote = event.quote + context.settings.get("suffix", "")
            db.execute("INSERT INTO quotes VALUES (?, ?)", (event.habit, quote))
"""
RETRIEVER = """
    from otw.api import Match

    @hookimpl
    def otw_retrieve(context):
        rows = context.projection().execute("SELECT habit FROM quotes")
        return [Match(habit=habit, score=1, strong=True) for (habit,) in rows]
"""


@pytest.fixture
def mine(sandbox):
    install_plugin(sandbox, "retriever", "mine", RETRIEVER)
    install_plugin(sandbox, "projection", "retriever.mine", PROJECTION)
    sandbox.configure(briefChars=0)
    sandbox.run("add", "quokkapm here, not npm")
    sandbox.run("add", "sign every commit")
    return sandbox.home / "projections" / "retriever.mine.db"


def quotes(file):
    with closing(sqlite3.connect(file)) as db:
        return [quote for (quote,) in db.execute("SELECT quote FROM quotes")]


def files_holding(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text in path.read_bytes()]


def test_it_is_caught_up_with_each_record_once_and_read_in_the_hook(sandbox, mine):
    sandbox.run("work")

    assert quotes(mine) == ["quokkapm here, not npm", "sign every commit"]
    assert "quokkapm" in sandbox.prompt("hello")
    assert sandbox.faults() == []


def test_a_rebuild_or_a_new_version_fills_it_again(sandbox, mine):
    sandbox.use("retriever", "mine", suffix="!")
    sandbox.run("work")
    assert quotes(mine)[-1] == "sign every commit"

    sandbox.run("rebuild")
    assert quotes(mine)[-1] == "sign every commit!"

    sandbox.use("retriever", "mine", suffix="?", version=2)
    sandbox.run("work")
    assert quotes(mine) == ["quokkapm here, not npm?", "sign every commit?"]


@pytest.mark.parametrize("selected", ["mine", "tfidf"])
def test_erasure_reaches_it_whether_or_not_it_is_still_selected(sandbox, mine, selected):
    assert mine in files_holding(sandbox.home, b"quokkapm")
    sandbox.use("retriever", selected)
    [habit] = sandbox.json("list", "quokkapm")

    sandbox.run("forget", habit["id"], "--yes")
    assert files_holding(sandbox.home, b"quokkapm") == []

    sandbox.use("retriever", "mine")
    sandbox.run("work")
    assert quotes(mine) == ["sign every commit"]


def test_one_that_serves_no_plugin_is_kept_once_it_has_settings(sandbox):
    file = sandbox.home / "projections" / "ledger.db"
    install_plugin(sandbox, "projection", "ledger", PROJECTION)
    sandbox.run("add", "sign every commit")
    assert not file.exists()

    sandbox.use("projection", "ledger", suffix="!")
    sandbox.run("work")
    assert quotes(file) == ["sign every commit!"]
