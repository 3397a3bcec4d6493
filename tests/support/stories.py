"""Steps that many tests' stories share."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

NPM = {"on": "command", "starts": ["npm install"]}


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def given(sandbox, *records, cwd=None):
    """Import corrections into the sandbox's project. A string stands for its quote."""
    lines = (json.dumps({"quote": r} if isinstance(r, str) else r) for r in records)
    sandbox.run("import", "-", "--cwd", cwd or sandbox.project, stdin="\n".join(lines))


def correct(sandbox, words, *, request="add zod", command="npm install zod", **where):
    """Play a turn that the user answers with these words, and have it judged."""
    sandbox.prompt(request, **where)
    sandbox.call(command, **where)
    sandbox.stop(f"I ran {command}.", **where)
    sandbox.prompt(words, **where)
    sandbox.stop("Understood.", **where)
    sandbox.run("work")


def quotes(sandbox, *arguments, **options):
    return [habit["quote"] for habit in sandbox.json("list", *arguments, **options)]


def events(sandbox, *types):
    options = (f"--type={name}" for name in types)
    return [json.loads(line) for line in sandbox.run("log", "--json", *options).splitlines()]


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    subprocess.run(
        ["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True
    )


def repository(folder, remote=None):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "--no-gpg-sign", "-m", f"Start {folder}")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder
