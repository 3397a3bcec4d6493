"""A `claude` that lets any model, or any person, answer the judge's requests through files.

    python benchmarks/stand_in.py install FOLDER --otw PATH/TO/otw
    ...run otw with FOLDER/bin first on the PATH...
    python benchmarks/stand_in.py next FOLDER        print a request that waits, with its key
    python benchmarks/stand_in.py answer FOLDER KEY  answer it, with JSON on standard input
    python benchmarks/stand_in.py count FOLDER       say how much was sent

A request's key depends only on its replies, so a later run replays the stored answers. An answer
may leave out the turns that have no verdict, and the fields that are false, null or empty.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import sys
import time
from pathlib import Path
from typing import Any

JUDGE_SECONDS = 590
"""The most that otw lets one call take."""
WAIT_SECONDS = 570
POLL_SECONDS = 0.5
NEXT_SECONDS = 120


def install(folder: Path, otw: Path, *, silent: bool) -> None:
    """A `silent` stand-in finds nothing and never waits, which is enough to count what is sent."""
    for name in ("bin", "requests", "answers"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / "sent.jsonl").write_text("")
    for stale in (folder / "late", *folder.glob("requests/*.waiting")):
        stale.unlink(missing_ok=True)
    this = shlex.join([sys.executable, str(Path(__file__).resolve())])
    place = shlex.quote(str(folder))
    scripts = {
        "claude": f'exec {this} {"be-silent" if silent else "be"} {place} "$@"',
        "otw": f'{this} be-patient && exec {shlex.quote(str(otw))} "$@"',
    }
    for name, line in scripts.items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{line}\n")
        (folder / "bin" / name).chmod(0o755)


def be_patient() -> None:
    """Give the judge as long as otw allows."""
    path = Path(os.environ["OTW_HOME"], "config.json")
    settings = json.loads(path.read_bytes()) | {"plugins": {"claude": {"timeout": JUDGE_SECONDS}}}
    path.write_text(json.dumps(settings))


def be(folder: Path, arguments: list[str], *, silent: bool) -> None:
    if "--system-prompt-file" not in arguments:
        print(json.dumps({"loggedIn": True}))
        return
    text = sys.stdin.read()
    instructions = Path(arguments[arguments.index("--system-prompt-file") + 1]).read_text()
    schema = arguments[arguments.index("--json-schema") + 1]
    (folder / "instructions.md").write_text(instructions)
    request = json.loads(text)
    replies = json.dumps([turn["reply"] for turn in request["turns"]])
    key = hashlib.sha256(replies.encode()).hexdigest()[:10]
    sent = {"turns": len(request["turns"]), "timeline": len(text)}
    with (folder / "sent.jsonl").open("a") as log:
        print(json.dumps(sent | {"instructions": len(instructions) + len(schema)}), file=log)
    found = {} if silent else _wait_for(folder, key, request)
    if found is None:
        print(json.dumps({"type": "result", "is_error": True, "result": "timed out"}))
        return
    turns = [{"id": turn["id"], "verdicts": found.get(turn["id"], [])} for turn in request["turns"]]
    print(json.dumps({"type": "result", "structured_output": {"turns": turns}}))


def _wait_for(folder: Path, key: str, request: dict[str, Any]) -> dict[str, Any] | None:
    asked, answered = folder / "requests" / f"{key}.json", folder / "answers" / f"{key}.json"
    # After one late answer, the requests that follow would lack what it taught.
    if not (answered.exists() or (folder / "late").exists()):
        asked.write_text(json.dumps(request, ensure_ascii=False))
        asked.with_suffix(".waiting").touch()
        deadline = time.monotonic() + WAIT_SECONDS
        while not answered.exists() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
    if not answered.exists():
        (folder / "late").touch()
        return None
    now = {words: label for label, words in _labels(request).items()}
    labels = {old: now.get(words) for old, words in _labels(json.loads(asked.read_text())).items()}
    turns = json.loads(answered.read_text())["turns"]
    return {turn["id"]: [_relabel(each, labels) for each in turn["verdicts"]] for turn in turns}


def _labels(request: dict[str, Any]) -> dict[str, str]:
    habits = {
        label: re.split(r" \((?:check|also): ", text)[0]
        for label, text in request["habits"].items()
    }
    earlier = {label: each["said"] for label, each in request.get("earlier", {}).items()}
    return habits | earlier


def _relabel(verdict: dict[str, Any], labels: dict[str, str | None]) -> dict[str, Any]:
    """The same replies may come with other habits and earlier messages than they first did."""
    named = {name: labels.get(verdict.get(name) or "") for name in ("repeats", "replaces", "lifts")}
    again = [labels.get(label, label) for label in verdict.get("again") or ()]
    return {"lasting": False} | verdict | named | {"again": list(filter(None, again))}


def show_next(folder: Path) -> None:
    deadline = time.monotonic() + NEXT_SECONDS
    while not (waiting := sorted(folder.glob("requests/*.waiting"), key=os.path.getmtime)):
        if time.monotonic() > deadline:
            sys.exit("No request is waiting.")
        time.sleep(POLL_SECONDS)
    for path in waiting:
        print(f"KEY {path.stem}\n{path.with_suffix('.json').read_text()}\n")


def answer(folder: Path, key: str) -> None:
    given = json.load(sys.stdin)
    request = json.loads((folder / "requests" / f"{key}.json").read_text())
    if unknown := {turn["id"] for turn in given["turns"]} - {t["id"] for t in request["turns"]}:
        sys.exit(f"That request has no turn {min(unknown)}.")
    draft = folder / "answers" / f"{key}.draft"
    draft.write_text(json.dumps(given, ensure_ascii=False))
    draft.replace(draft.with_suffix(".json"))
    (folder / "requests" / f"{key}.waiting").unlink(missing_ok=True)


def count(folder: Path) -> None:
    calls = [json.loads(line) for line in (folder / "sent.jsonl").read_text().splitlines()]
    totals = {name: sum(c[name] for c in calls) for name in ("turns", "timeline", "instructions")}
    characters = totals["timeline"] + totals["instructions"]
    late = (folder / "late").exists()
    print(json.dumps({"calls": len(calls), **totals, "characters": characters, "late": late}))


def main() -> None:
    match sys.argv[1:]:
        case ["be" | "be-silent" as mode, folder, *arguments]:
            be(Path(folder), arguments, silent=mode == "be-silent")
            return
        case ["be-patient"]:
            be_patient()
            return
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["install", "next", "answer", "count"])
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("key", nargs="?")
    parser.add_argument("--otw", type=Path, default=Path(sys.executable).with_name("otw"))
    parser.add_argument("--silent", action="store_true", help="find nothing, and never wait")
    options = parser.parse_args()
    match options.action:
        case "install":
            install(options.folder, options.otw.absolute(), silent=options.silent)
        case "next":
            show_next(options.folder)
        case "answer":
            answer(options.folder, options.key)
        case _:
            count(options.folder)


if __name__ == "__main__":
    main()
