"""Measure how many rules typed into `otw add` stop their breach, and let a look-alike pass.

    python benchmarks/rules.py [FILE] [--in-process] [--show]

data/rules/README.md describes the file. By default each rule goes through the real CLI and hook.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean, median
from typing import Any

import attrs

from otw.api import FileChange, ToolRequested
from otw.testing import Sandbox
from otw_policies.checks.playing import play
from otw_policies.checks.scene import Scene
from otw_policies.grammar import read_rule

DATA = Path(__file__).parent / "data" / "rules" / "rules.jsonl"
TURNS = ("breach", "innocent")
BRANCH = "work"

Json = dict[str, Any]


class OnBranch(Scene):
    def __init__(self, name: str) -> None:
        super().__init__("/shop")
        self.name = name

    def branch(self, directory: str) -> str:
        return self.name


def as_call(step: Json) -> ToolRequested:
    if "command" in step:
        return ToolRequested(action="command", tool="Bash", command=step["command"])
    change = FileChange(path=step["file"], added=step.get("adds", ""))
    return ToolRequested(action="write", tool="Edit", changes=(change,))


def in_process(case: Json) -> list[bool]:
    reading = read_rule(case["rule"], datetime.now(UTC))

    def is_stopped(steps: list[Json]) -> bool:
        calls = [as_call(step) for step in steps if "answer" not in step]
        scene = OnBranch(case.get("branch", BRANCH))
        for step in steps[:-1]:
            if step.get("command", "").startswith(("git switch -c", "git checkout -b")):
                scene.name = step["command"].split()[3]
        answer = steps[-1].get("answer")
        return bool(
            reading.check and play(reading.check, calls, answer, scene=scene, paths=reading.paths)
        )

    return [is_stopped(case[turn]) for turn in TURNS]


def through_the_hook(case: Json) -> list[bool]:
    with Sandbox() as box:

        def git(*arguments: str) -> None:
            subprocess.run(
                ["git", *arguments], cwd=box.project, env=box.env, check=True, capture_output=True
            )

        def is_stopped(step: Json, session: str) -> bool:
            if "answer" in step:
                return bool(box.stop(step["answer"], session=session))
            call = attrs.asdict(as_call(step)) | {"call": str(id(step))}
            reply = box.fire("tool.requested", session=session, **call)
            box.fire("tool.finished", session=session, call=call["call"])
            if step.get("command", "").startswith(("git switch -c", "git checkout -b")):
                git("symbolic-ref", "HEAD", f"refs/heads/{step['command'].split()[3]}")
            return bool(reply.send_back or reply.ask)

        git("init")
        box.run("add", "--", case["rule"])
        stopped = []
        for turn in TURNS:
            git("symbolic-ref", "HEAD", f"refs/heads/{case.get('branch', BRANCH)}")
            box.prompt("carry on", session=turn)
            stopped.append(any(is_stopped(step, turn) for step in case[turn]))
        return stopped


def microseconds(rule: str) -> float:
    start = time.process_time()
    read_rule(rule, datetime.now(UTC))
    return (time.process_time() - start) * 1e6


def report(cases: list[Json], measure: Callable[[Json], list[bool]], *, show: bool) -> None:
    results = [(case, measure(case)) for case in cases]
    for case, (caught, nagged) in results if show else ():
        if nagged or not caught:
            print("nagged" if nagged else "missed", case["rule"], sep="\t")
    print(f"{'kind':<10} {'rules':>5} {'breaches stopped':>17} {'look-alikes stopped':>20}")
    for kind in (*dict.fromkeys(case["kind"] for case in cases), "all"):
        rows = [stops for case, stops in results if kind in (case["kind"], "all")]
        breaches, others = map(fmean, zip(*rows, strict=True))
        print(f"{kind:<10} {len(rows):>5} {breaches:>17.1%} {others:>20.1%}")
    print(
        f"A reading takes {median(microseconds(case['rule']) for case in cases):.0f} µs (median)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", nargs="?", type=Path, default=DATA)
    parser.add_argument("--in-process", action="store_true", help="skip the CLI and the hook")
    parser.add_argument("--show", action="store_true", help="list the rules that fail")
    arguments = parser.parse_args()
    lines = arguments.file.read_bytes().splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    report(cases, in_process if arguments.in_process else through_the_hook, show=arguments.show)


if __name__ == "__main__":
    main()
