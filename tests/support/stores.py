"""Look into a sandbox's store, and give it a judge whose answers a test controls."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager

from support.plugins import install_plugin
from support.waiting import eventually

# It finds a correction in each line that starts with "no," or "once,", and waits while told to.
JUDGE = """
import os, time
from otw.api import Verdict

@hookimpl
def otw_triage(turns):
    return {turn.id: "now" if verdicts(turn) else "later" for turn in turns}

@hookimpl
def otw_judge(turns):
    with open(os.path.join(FOLDER, "judge-input"), "a", encoding="utf-8") as file:
        print(turns, file=file)
    while os.path.exists(os.path.join(FOLDER, "judge-waits")):
        time.sleep(0.02)
    return {turn.id: verdicts(turn) for turn in turns}

def verdicts(turn):
    older = turn.habits[0].id if turn.habits else None
    return [
        Verdict(quote=line, lasting=line[0] == "n", replaces=older if "instead" in line else None)
        for line in turn.reply.splitlines()
        if line.startswith(("no,", "once,"))
    ]
"""


def install_judge(sandbox):
    install_plugin(sandbox, "judge", "scripted", f"FOLDER = {str(sandbox.folder)!r}\n{JUDGE}")


@contextmanager
def verdict_in_flight(sandbox):
    """Run the worker as a hook would, and hold its judge in mid-call for the block's length."""
    waits, heard = sandbox.folder / "judge-waits", sandbox.folder / "judge-input"
    heard.unlink(missing_ok=True)
    waits.touch()
    with subprocess.Popen(worker_command(sandbox), env=sandbox.env) as worker:
        try:
            eventually(heard.exists)
            yield
        finally:
            waits.unlink()
    assert worker.returncode == 0


def worker_command(sandbox):
    return [sandbox.command("otw")[0], "-P", "-m", "otw.worker"]


def correct(sandbox, words, **where):
    """A turn whose reply is `words`."""
    sandbox.stop("Done.", **where)
    sandbox.prompt(words, **where)


def chat(sandbox, command, **where):
    return sandbox.fire("prompt.submitted", text=command, key=str(time.time_ns()), **where).answer


def quotes(sandbox):
    return sorted(habit["quote"] for habit in sandbox.json("list", "--all"))


def id_of(sandbox, word):
    [id_] = [habit["id"] for habit in sandbox.json("list", "--all") if word in habit["quote"]]
    return id_


def files_containing(home, word):
    """In any case, and escaped for JSON. It drops any lock that this process has on a database."""
    forms = {word.lower().encode(), json.dumps(word)[1:-1].lower().encode()}
    files = (path for path in home.rglob("*") if path.is_file() and "cache" not in path.parts[-3:])
    found = (path for path in files if any(form in path.read_bytes().lower() for form in forms))
    return sorted(path.relative_to(home).as_posix() for path in found)


def query(home, sql, *parameters):
    with closing(sqlite3.connect(home / "otw.db", timeout=60, isolation_level=None)) as db:
        return db.execute(sql, parameters).fetchall()


@contextmanager
def held_open(sandbox, *statements):
    """Another process runs these statements, and keeps its connection for the block's length."""
    source = (
        "import sqlite3, sys; db = sqlite3.connect(sys.argv[1], isolation_level=None)\n"
        "for statement in sys.argv[2:]: db.execute(statement).fetchall()\n"
        "print(flush=True); sys.stdin.read()"
    )
    command = [sandbox.command("otw")[0], "-c", source, sandbox.home / "otw.db", *statements]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield holder
