"""Time whole otw processes, as multiples of `python -c pass` in the same run.

    python benchmarks/latency.py [--sizes 250,10000,100000] [--runs 21]

Install otw normally first: an editable install searches six more folders for every import.
Times are CPU (user and system), medians of interleaved runs. Linux and macOS only.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from otw.actions.wiring import hook_script
from otw.store.locks import lock
from otw.testing import Sandbox

HERE = Path(__file__).parent
ELSEWHERE = 10_000
Case = Callable[[], tuple[list[str], str]]

# Run from a small parent, since a child's peak memory starts at its parent's.
MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
kilobytes = usage.ru_maxrss // (1024 if sys.platform == "darwin" else 1)
print(usage.ru_utime + usage.ru_stime, kilobytes, file=sys.stderr)
sys.exit(status and 1)
"""


def read(name: str) -> list[dict[str, Any]]:
    lines = (HERE / "data" / "recall" / "shop" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def habits(number: int, cwd: Path) -> Iterator[dict[str, Any]]:
    """Distinct habits with the recall set's mix of words, cues and checks."""
    real = [r for r in read("store.jsonl") if r["lasting"] and not r["repeats"]]
    words = sorted({word for record in real for word in record["quote"].split()})
    chance = random.Random(number)
    for index in range(number):
        record = real[index % len(real)]
        yield record | {
            "id": f"{cwd.name}-{index}",
            "quote": " ".join((record["quote"], *chance.sample(words, 3))),
            "request": " ".join((record["request"], *chance.sample(words, 2))),
            "always": record["always"] and index < len(real),
            "replaces": None,
            "cwd": str(cwd),
        }


def cases(sandbox: Sandbox, store: Path) -> dict[str, Case]:
    prompts = [query["prompt"] for query in read("queries.jsonl")]
    hook, otw = hook_script(), str(Path(hook_script()).with_name("otw"))
    serial = count()

    def fire(event: str, session: str = "main", **fields: object) -> tuple[list[str], str]:
        where = {"session_id": session, "cwd": str(sandbox.project), "transcript_path": ""}
        return [hook, "claude"], json.dumps({"hook_event_name": event, **where, **fields})

    def prompt(session: str) -> tuple[list[str], str]:
        number = next(serial)
        text = prompts[number % len(prompts)]
        return fire("UserPromptSubmit", session, prompt=text, prompt_id=f"p{number}")

    def first_prompt() -> tuple[list[str], str]:
        session = f"s{next(serial)}"
        sandbox.hook("claude", fire("SessionStart", session, source="startup")[1].encode())
        return prompt(session)

    def call(tool: str, **given: str) -> tuple[list[str], str]:
        return fire("PreToolUse", tool_name=tool, tool_input=given, tool_use_id=f"t{next(serial)}")

    edit = {
        "file_path": str(sandbox.project / "src" / "cart.ts"),
        "old_string": "a",
        "new_string": "b",
    }
    return {
        "python -c pass": lambda: ([sys.executable, "-c", "pass"], ""),
        "prompt": lambda: prompt("main"),
        "first prompt, with the brief": first_prompt,
        "before a command": lambda: call("Bash", command="git status && pnpm test --run"),
        "before an edit": lambda: call("Edit", **edit),
        "end of a turn": lambda: fire("Stop", last_assistant_message=f"Done {next(serial)}."),
        "otw status": lambda: ([otw, "status"], ""),
        "otw list": lambda: ([otw, "list"], ""),
        "otw explain": lambda: ([otw, "explain", prompts[next(serial) % len(prompts)]], ""),
        "baseline: TF-IDF per prompt": lambda: (
            [sys.executable, str(HERE / "simple_hook.py"), str(store)],
            prompt("main")[1],
        ),
    }


def measure(size: int, elsewhere: int, runs: int) -> dict[str, tuple[float, float]]:
    """By case, its multiple of Python's start-up and its peak memory in MB."""
    with Sandbox() as sandbox:
        store = sandbox.folder / "store.jsonl"
        records = [*habits(size, sandbox.project), *habits(elsewhere, sandbox.folder / "other")]
        store.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        sandbox.run("import", store)
        # The hook pays for starting the worker. With the lock taken, that ends at once.
        env = {name: value for name, value in sandbox.env.items() if name != "OTW_WORKER"}
        samples = defaultdict(list)
        all_cases = cases(sandbox, store)
        with lock(str(sandbox.home), "worker"):
            for run in range(runs + 1):
                for name, case in all_cases.items():
                    if size > 1000 and run > 3 and name.startswith(("baseline", "otw list")):
                        continue
                    command, stdin = case()
                    done = subprocess.run(
                        [sys.executable, "-S", "-c", MEASURE, *command],
                        input=stdin.encode(),
                        capture_output=True,
                        cwd=sandbox.project,
                        env=env,
                        check=True,
                    )
                    samples[name].append(tuple(map(float, done.stderr.split()[-2:])))
        if faults := sandbox.json("status")["faults"]:
            raise SystemExit(f"A failing hook is quick, and proves nothing: {faults}")
    seconds = {name: statistics.median(s[0] for s in taken[1:]) for name, taken in samples.items()}
    return {
        name: (seconds[name] / seconds["python -c pass"], max(s[1] for s in taken[1:]) / 1024)
        for name, taken in samples.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default="250,10000,100000", help="habits in the project")
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    sizes = [int(size) for size in options.sizes.split(",")]
    columns = {f"{size:,}": measure(size, 0, options.runs) for size in sizes}
    if len(sizes) > 1:
        columns[f"{sizes[0]:,}, with {ELSEWHERE:,} elsewhere"] = measure(
            sizes[0], ELSEWHERE, options.runs
        )
    print("| Habits in the project |", " | ".join(columns), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for name in next(iter(columns.values())):
        cells = ("{:.1f}×, {:.0f} MB".format(*column[name]) for column in columns.values())
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
