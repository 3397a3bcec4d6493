"""Write `released-1/` with the otw whose format was 1: `python tests/stores/released.py`.

Run it with that release's Python. Its store has edits, an erasure, a pause and a spooled prompt.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from otw.testing import Sandbox

TARGET = Path(__file__).with_name("released-1")


def add(box, words):
    box.run("add", words, "--global")
    return next(each["id"] for each in box.json("list", "--all") if each["quote"] == words)


def use(box):
    add(box, "pnpm here, not npm")
    add(box, "pnpm here, not npm")
    box.run("edit", add(box, "never run terraform apply"), "--firm")
    box.run("edit", add(box, "answer in haiku"), "--quote", "answer in limericks")
    add(box, "use yarn for the docs")
    add(box, "don't use yarn for the docs")
    box.run("forget", add(box, "never mention the pangolin"), "--yes")
    box.stop("Done.")
    box.prompt("No, use vitest here, not jest.")
    box.run("work")
    box.run("pause")
    box.run("resume")
    return {"list": box.json("list", "--all"), "export": box.run("export").splitlines()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(Path(folder))
        shown = use(box)
        box.stop("Done.")
        with closing(sqlite3.connect(box.home / "otw.db", isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            box.prompt("No, use ruff here, not flake8.")
        shutil.copytree(box.home / "spool", TARGET / "spool")
        shutil.copyfile(box.home / "otw.db", TARGET / "otw.db")
    (TARGET / "shown.json").write_text(json.dumps(shown, indent=1) + "\n", encoding="ascii")
