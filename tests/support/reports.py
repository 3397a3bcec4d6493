"""A past for `otw report` to read, and a judge that costs calls and says what it was asked."""

import json
import uuid
from datetime import UTC, datetime, timedelta

from support.history import assistant, claude_line, user, write
from support.plugins import install_plugin

JUDGE = """
import json, os, pathlib
from otw.api import Unavailable, Verdict

@hookimpl
def otw_triage(turns):
    return {turn.id: "never" for turn in turns if turn.reply.startswith("chore")}

@hookimpl
def otw_judge(turns, context):
    log = pathlib.Path(context.settings["log"])
    with log.open("a", encoding="utf-8") as file:
        print(json.dumps([[turn.reply, repr(turn)] for turn in turns]), file=file)
    number = str(len(log.read_bytes().splitlines()))
    exec(context.settings["before"].get(number, ""))
    context.tokens += 7
    return {turn.id: list(verdicts(turn)) for turn in turns}

def verdicts(turn):
    kind, found, quote = turn.reply.partition(": ")
    if found:
        alike = [habit.id for habit in turn.habits if habit.quote[-6:] == quote[-6:]]
        yield Verdict(quote=quote, kind=kind, cues=("numbat cue",), repeats=(alike or [None])[0])
"""


class PaidJudge:
    """Takes a reply of the form "KIND: QUOTE" for a correction, and triages "chore…" away.

    Quotes that end alike repeat each other. `before` maps a call's number to code that it runs.
    """

    def __init__(self, sandbox, before=None):
        self._log = sandbox.folder / "judge.log"
        self._log.touch()
        install_plugin(sandbox, "judge", "paid", JUDGE)
        sandbox.configure(plugins={"paid": {"log": str(self._log), "before": before or {}}})

    @property
    def seen(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def calls(self):
        return [[reply for reply, _ in json.loads(line)] for line in self.seen.splitlines()]


def past(sandbox, *prompts, days_ago=1, cwd=None, session=None, opening="chore of the day", ran=""):
    """Write a Claude Code session to its usual place. The agent answers each prompt."""
    session = session or str(uuid.uuid4())
    start = datetime.now(UTC) - timedelta(days=days_ago)
    records = []
    for number, prompt in enumerate((opening, *prompts)):
        time = (start + timedelta(seconds=number)).isoformat()
        where = {"sessionId": session, "timestamp": time}
        where["cwd"] = str(sandbox.project if cwd is None else cwd)
        call = {"type": "tool_use", "id": f"t{number}", "name": "Bash", "input": {"command": ran}}
        calls = [claude_line("assistant", [call], **where)] if ran else []
        records += [user(prompt, **where), *calls, assistant("Done.", **where)]
    return write(sandbox.folder / "user/.claude/projects/shop" / f"{session}.jsonl", *records)


def tasks(count, name="task"):
    return [f"{name} number {number}" for number in range(count)]


def files_holding(folder, word):
    return [p.name for p in folder.rglob("*") if p.is_file() and word.encode() in p.read_bytes()]
