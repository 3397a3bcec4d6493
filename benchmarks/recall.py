"""Measure recall and checks through the real CLI and hooks, for each built-in retriever.

    python benchmarks/recall.py [FOLDER] [--retriever NAME]...

data/recall/README.md describes the folder's files.
"""

import argparse
import json
import os
import random
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from otw.testing import Sandbox

DATA = Path(__file__).parent / "data" / "recall" / "shop"
RETRIEVERS = ("tfidf", "hybrid", "minilm")
SMALL_BRIEF = 3000
SESSION_PROMPTS = 50
DECOYS = 15
RECOGNIZABLE_CHARS = 60
# The sandbox starts with an empty environment, and `minilm` has a model to download.
NETWORK = ("HF_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_", "REQUESTS_CA_BUNDLE")

Json = dict[str, Any]
T = TypeVar("T")
R = TypeVar("R")


def read(path: Path) -> list[Json]:
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def habits_of(store: list[Json]) -> dict[str | None, str]:
    """Map each lasting record's id to its habit's, independently of otw."""
    habits: dict[str | None, str] = {}
    for record in sorted(store, key=lambda record: record["time"]):
        if record.get("lasting", True):
            habits[record["id"]] = habits.get(record.get("repeats")) or record["id"]
    return habits


def dead_records(store: list[Json]) -> list[Json]:
    """Return the one-offs, and the records of replaced habits."""
    habits = habits_of(store)
    replaced = {habits.get(record.get("replaces")) for record in store} | {None}
    return [record for record in store if habits.get(record["id"]) in replaced]


def decoys(queries: list[Json], elsewhere: Path) -> list[Json]:
    """Make held, out-of-scope and future-dated records that fit their prompts perfectly."""
    future = (datetime.now(UTC) + timedelta(days=365)).isoformat()
    flaws: list[Json] = [{"held": True}, {"cwd": str(elsewhere)}, {"time": future}]
    return [
        {"id": f"decoy{n}", "quote": f"decoy{n} {prompt}", "request": prompt, "always": True}
        | flaws[n % len(flaws)]
        for n, prompt in enumerate(query["prompt"] for query in queries[:DECOYS])
    ]


def fire(sandbox: Sandbox, session: str, event: str, **fields: object) -> Json:
    """Fire a hook as Claude Code does, and return what is meant for the model."""
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(sandbox.project)}
    reply = json.loads(sandbox.hook("claude", payload | fields) or "{}")
    return dict(reply.get("hookSpecificOutput", {}))


def is_sent_back(sandbox: Sandbox, number: int, call: Json) -> bool:
    session, arguments = f"call-{number}", dict(call["input"])
    if "file_path" in arguments:
        arguments["file_path"] = str(sandbox.project / arguments["file_path"])
    fire(sandbox, session, "UserPromptSubmit", prompt=call["prompt"])
    tool = {"tool_name": call["tool"], "tool_input": arguments, "tool_use_id": f"use-{number}"}
    return fire(sandbox, session, "PreToolUse", **tool).get("permissionDecision") == "deny"


def long_session(sandbox: Sandbox, prompts: list[str]) -> str:
    """Return all the text that one window is given."""
    replies = [fire(sandbox, "long", "SessionStart", source="startup")]
    for number, prompt in enumerate(prompts):
        turn = {"prompt_id": f"turn-{number}"}
        replies.append(fire(sandbox, "long", "UserPromptSubmit", prompt=prompt, **turn))
        fire(sandbox, "long", "Stop", last_assistant_message="Done.", **turn)
    return "".join(reply.get("additionalContext", "") for reply in replies)


def explain(sandbox: Sandbox, queries: list[Json]) -> list[Json]:
    return in_parallel(lambda query: sandbox.json("explain", query["prompt"]), queries)


def ids(explained: Json, *parts: str) -> set[str]:
    return {item["id"] for part in parts for item in explained[part]}


def share(trials: Iterable[bool]) -> str:
    outcomes = list(trials)
    if not outcomes:
        return "no data"
    return f"{sum(outcomes) / len(outcomes):.2f} ({sum(outcomes)}/{len(outcomes)})"


def measure(sandbox: Sandbox, folder: Path) -> dict[str, str]:
    store, queries = read(folder / "store.jsonl"), read(folder / "queries.jsonl")
    (elsewhere := sandbox.folder / "elsewhere").mkdir()
    planted = decoys(queries, elsewhere)
    lines = "".join(json.dumps(record) + "\n" for record in store + planted)
    sandbox.run("import", "-", "--cwd", sandbox.project, stdin=lines)
    habits = habits_of(store)

    def hits(answers: list[Json], *parts: str, kind: str | None = None) -> str:
        return share(
            not ids(answer, *parts).isdisjoint(map(habits.get, query["relevant"]))
            for query, answer in zip(queries, answers, strict=True)
            if query["relevant"] and kind in {None, query["type"]}
        )

    usual = explain(sandbox, queries)
    prompts = [query["prompt"] for query in queries]
    session = long_session(sandbox, random.Random(0).choices(prompts, k=SESSION_PROMPTS))
    calls = read(folder / "calls.jsonl")
    sent_back = in_parallel(lambda item: is_sent_back(sandbox, *item), enumerate(calls))
    outcomes = list(zip(calls, sent_back, strict=True))
    sandbox.configure(briefChars=SMALL_BRIEF)
    small = explain(sandbox, queries)

    barred = dead_records(store) + planted
    live = "\n".join(record["quote"] for record in store if record not in barred)
    delivered = set().union(*(ids(answer, "standing", "reminders") for answer in usual + small))
    leaks = sum(
        record["id"] in delivered
        or ((start := record["quote"][:RECOGNIZABLE_CHARS]) in session and start not in live)
        for record in barred
    )
    kinds = dict.fromkeys(query["type"] for query in queries if query["relevant"])
    return {
        "Right habit in the top 6": hits(usual, "matches"),
        **{f"... {kind} prompts": hits(usual, "matches", kind=kind) for kind in kinds},
        "Right habit in context": hits(usual, "standing", "reminders"),
        f"... with briefChars at {SMALL_BRIEF}": hits(small, "standing", "reminders"),
        "Unrelated prompts with a match": share(
            bool(answer["matches"])
            for query, answer in zip(queries, usual, strict=True)
            if not query["relevant"]
        ),
        "Ineligible records delivered": f"{leaks} of {len(barred)}",
        "Violating calls sent back": share(back for call, back in outcomes if call["violates"]),
        "Innocent calls sent back": share(back for call, back in outcomes if not call["violates"]),
        f"Characters added over {SESSION_PROMPTS} prompts": str(len(session)),
        "Fell back for want of a model": "yes" if fell_back(sandbox) else "no",
    }


def fell_back(sandbox: Sandbox) -> bool:
    report = sandbox.attempt("doctor").stdout
    return "lexical only" in report or "searches as hybrid does" in report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=DATA)
    parser.add_argument("--retriever", action="append", help="default: every built-in one")
    options = parser.parse_args()
    for name in ("store.jsonl", "queries.jsonl"):
        if not (options.folder / name).is_file():
            parser.error(f"{options.folder} has no {name}")
    columns = {}
    for retriever in options.retriever or RETRIEVERS:
        with Sandbox() as sandbox:
            sandbox.env |= {k: v for k, v in os.environ.items() if k.upper().startswith(NETWORK)}
            sandbox.configure(stages={"retriever": retriever})
            columns[retriever] = measure(sandbox, options.folder)
    print("| Measure |", " | ".join(columns), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} |", " | ".join(column[row] for column in columns.values()), "|")


if __name__ == "__main__":
    main()
