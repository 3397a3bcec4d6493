"""Time whole hook processes, as multiples of `python -c pass` in the same run.

    python benchmarks/latency.py [--sizes 250,10000,100000] [--runs 41] [--baseline BIN]

Install otw normally first: an editable install has more folders to search and files to watch.
`--only` picks among the parts. Linux and macOS only.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import psutil

from otw.actions.wiring import hook_script
from otw.processes.stopping import residents, stop_residents
from otw.store.locks import lock
from otw.testing import Sandbox
from otw_launch.client import Client
from otw_launch.request import Request

HERE = Path(__file__).parent
PARTS = ("hooks", "turn", "memory", "cold", "crowd")
USUAL_HABITS = 250
CALLS_A_TURN = 20
TURNS = 6
SESSIONS = 32
PROMPTS_A_SESSION = 6
Command = tuple[list[str], bytes]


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


class User:
    """Someone with habits and Claude Code, on the otw whose scripts are in `scripts`."""

    def __init__(self, sandbox: Sandbox, scripts: Path, size: int) -> None:
        self.sandbox = sandbox
        self.home = str(sandbox.home)
        self.scripts = scripts
        self.env = {k: v for k, v in sandbox.env.items() if k not in {"OTW_WORKER", "OTW_DEADLINE"}}
        self.rules = sandbox.folder / "rules.jsonl"
        self.transcript = sandbox.folder / "transcript.jsonl"
        self._prompts = [query["prompt"] for query in read("queries.jsonl")]
        self._serial = count()
        self.transcript.touch()
        with self.rules.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(each) + "\n" for each in habits(size, sandbox.project))
        self.otw("import", str(self.rules))
        self.otw("work")

    def run(self, command: Command, **env: str) -> bytes:
        arguments, stdin = command
        cwd = self.sandbox.project
        return subprocess.check_output(arguments, input=stdin, cwd=cwd, env=self.env | env)

    def seconds(self, command: Command, **env: str) -> float:
        began = time.perf_counter()
        self.run(command, **env)
        return time.perf_counter() - began

    def otw(self, *arguments: str) -> bytes:
        return self.run(([str(self.scripts / "otw"), *arguments], b""))

    def event(self, name: str, session: str = "main", **fields: object) -> Command:
        where = {"session_id": session, "cwd": str(self.sandbox.project)}
        payload = (
            {"hook_event_name": name, "transcript_path": str(self.transcript)} | where | fields
        )
        return [str(self.scripts / "otw-hook"), "claude"], json.dumps(payload).encode()

    def prompt(self, session: str = "main") -> Command:
        number = next(self._serial)
        text = self._prompts[number % len(self._prompts)]
        return self.event("UserPromptSubmit", session, prompt=text, prompt_id=f"p{number}")

    def first_prompt(self) -> Command:
        session = f"s{next(self._serial)}"
        self.run(self.event("SessionStart", session, source="startup"))
        return self.prompt(session)

    def call(self, *, edit: bool = False) -> dict[str, Any]:
        number = next(self._serial)
        path = str(self.sandbox.project / "src" / f"cart{number}.ts")
        given = (
            {"file_path": path, "old_string": "a", "new_string": f"const b = {number}"}
            if edit
            else {"command": f"git status && pnpm test --run cart{number}"}
        )
        tool = "Edit" if edit else "Bash"
        return {"tool_name": tool, "tool_input": given, "tool_use_id": f"t{number}"}

    def stop(self, session: str = "main") -> Command:
        return self.event("Stop", session, last_assistant_message=f"Done {next(self._serial)}.")

    def turn(self) -> Iterator[tuple[str, Command]]:
        """By hook event, all that the host has to tell of one turn."""
        yield "UserPromptSubmit", self.prompt()
        for number in range(CALLS_A_TURN):
            call = self.call(edit=number % 4 == 3)
            yield "PreToolUse", self.event("PreToolUse", **call)
            done: dict[str, Any] = call | {"tool_response": {"stdout": "ok\n" * 200}}
            yield "PostToolUse", self.event("PostToolUse", **done)
            yield "PostToolBatch", self.event("PostToolBatch", tool_calls=[done])
        yield "Stop", self.stop()

    def resident(self) -> psutil.Process:
        [process] = residents(self.home).values()
        return psutil.Process(process)

    def background(self) -> list[psutil.Process]:
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                found += [process] * (process.environ().get("OTW_HOME") == self.home)
        return found

    def wait_for_quiet(self) -> None:
        """Until only the resident is left, and has had time for what it does when idle."""
        for _ in range(2):
            time.sleep(2.5)
            while {each.pid for each in self.background()} - {*residents(self.home).values()}:
                time.sleep(0.2)

    def require_no_fault(self) -> None:
        if faults := json.loads(self.otw("status", "--json"))["faults"]:
            raise SystemExit(f"A failing hook is quick, and proves nothing: {faults}")


@contextmanager
def user_of(scripts: Path, size: int = USUAL_HABITS) -> Iterator[User]:
    with Sandbox() as sandbox:
        yield User(sandbox, scripts, size)


def python_start() -> Command:
    return [sys.executable, "-c", "pass"], b""


def hooks(scripts: Path, size: int, runs: int) -> dict[str, float]:
    """The wall time that the host waits, as the median of interleaved runs."""
    with user_of(scripts, size) as user, lock(user.home, "worker"):  # It would share the cores.
        plain = [sys.executable, str(HERE / "simple_hook.py"), str(user.rules)]
        cases: dict[str, Callable[[], Command]] = {
            "python": python_start,
            "Prompt": user.prompt,
            "First prompt, with the brief": user.first_prompt,
            "Before a command": lambda: user.event("PreToolUse", **user.call()),
            "Before an edit": lambda: user.event("PreToolUse", **user.call(edit=True)),
            "Stop": user.stop,
            "A plain Python hook, prompt": lambda: (plain, user.prompt()[1]),
        }
        for case in cases.values():
            user.run(case(), OTW_DEADLINE="60")
        samples = defaultdict(list)
        for run in range(runs):
            for name, case in cases.items():
                if run < 3 or size <= USUAL_HABITS or "plain" not in name:
                    samples[name].append(user.seconds(case()))
        user.require_no_fault()
    unit = statistics.median(samples.pop("python"))
    return {name: statistics.median(taken) / unit for name, taken in samples.items()}


def turn_cpu(scripts: Path) -> float:
    """The CPU seconds of a turn: the hooks that `otw install` wires, and all that they start."""
    with user_of(scripts) as user:
        user.otw("install", "claude")
        settings = Path(user.env["HOME"], ".claude", "settings.json")
        wired = json.loads(settings.read_bytes())["hooks"]
        spent: dict[int, float] = {}

        def play() -> None:
            for name, command in user.turn():
                if name in wired:
                    user.run(command, OTW_DEADLINE="60")
            user.wait_for_quiet()

        def watch(until: Callable[[], bool]) -> None:
            while not until():
                for process in user.background():
                    with suppress(psutil.Error):
                        if process.ppid() != os.getpid():
                            spent[process.pid] = sum(process.cpu_times()[:2])
                time.sleep(0.05)

        def total() -> float:
            return sum(os.times()[2:4]) + sum(spent.values())

        with ThreadPoolExecutor() as pool:
            totals = []
            for _ in range(TURNS + 1):  # The first starts the resident, and is left out.
                playing = pool.submit(play)
                watch(playing.done)
                playing.result()
                totals.append(total())
        user.require_no_fault()
    return (totals[-1] - totals[0]) / TURNS


def memory(scripts: Path, events: int) -> None:
    with user_of(scripts) as user, lock(user.home, "worker"):
        user.run(user.prompt(), OTW_DEADLINE="60")
        resident, sizes, sent = user.resident(), [], 0
        while sent < events:
            for _, (_, payload) in user.turn():
                request = Request(
                    "claude", payload
                )  # With no process each, or it would take hours.
                request.home, request.env = user.home, user.env
                if not Client(request).ask_resident():
                    raise SystemExit("The resident did not answer.")
                sent += 1
            sizes.append(resident.memory_info().rss / 2**20)
        time.sleep(5)
        before = sum(resident.cpu_times()[:2])
        time.sleep(20)
        idle = sum(resident.cpu_times()[:2]) - before
        user.require_no_fault()
    print(
        f"Resident: {sizes[0]:.0f} MB after one turn, {sizes[len(sizes) // 5]:.0f} MB after"
        f" {sent // 5:,} events, {sizes[-1]:.0f} MB after {sent:,}."
        f" Idle, {idle * 1000:.0f} ms of CPU in 20 s."
    )


def cold(scripts: Path, runs: int) -> None:
    with user_of(scripts) as user, lock(user.home, "worker"):
        cases: dict[str, Callable[[], Command]] = {
            "python": python_start,
            "prompt": user.prompt,
            "call": lambda: user.event("PreToolUse", **user.call()),
        }
        ways = {"Starting the resident": {}, "With no resident": {"OTW_WORKER": "off"}}
        for way, env in ways.items():
            samples = defaultdict(list)
            for _ in range(runs):
                for name, case in cases.items():
                    stop_residents(user.home)
                    samples[name].append(user.seconds(case(), OTW_DEADLINE="60", **env))
            medians = {name: statistics.median(taken) for name, taken in samples.items()}
            unit = medians.pop("python")
            cells = (f"{name} {s:.2f} s ({s / unit:.0f}×)" for name, s in medians.items())
            print(f"{way}: {', '.join(cells)}.")


def crowd(scripts: Path) -> None:
    with user_of(scripts) as user:

        def session(number: int) -> None:
            for _ in range(PROMPTS_A_SESSION):
                user.run(user.prompt(f"s{number}"))
                user.run(user.event("PreToolUse", f"s{number}", **user.call()))
                user.run(user.stop(f"s{number}"))

        spin = [sys.executable, "-c", "while True: pass"]
        busy = [subprocess.Popen(spin) for _ in range(os.cpu_count() or 2)]
        try:
            with ThreadPoolExecutor(SESSIONS) as pool:
                list(pool.map(session, range(SESSIONS)))
        finally:
            for process in busy:
                process.kill()
                process.wait()
        user.wait_for_quiet()
        kept = {
            name: len(user.otw("log", "--json", "--type", name).splitlines())
            for name in ("prompt.submitted", "tool.requested", "turn.ended")
        }
    print(f"{SESSIONS} sessions on busy cores sent {SESSIONS * PROMPTS_A_SESSION} of each: {kept}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default="250,10000,100000", help="habits in the project")
    parser.add_argument("--runs", type=int, default=41)
    parser.add_argument("--events", type=int, default=100_000, help="for the resident's growth")
    parser.add_argument("--baseline", type=Path, metavar="BIN", help="another otw's scripts")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    scripts = Path(hook_script()).parent
    if "hooks" in options.only:
        sizes = [int(size) for size in options.sizes.split(",")]
        columns = {f"{size:,}": hooks(scripts, size, options.runs) for size in sizes}
        if options.baseline:
            columns[f"Baseline, {sizes[0]:,}"] = hooks(options.baseline, sizes[0], options.runs)
        print("| Habits in the project |", " | ".join(columns), "|")
        print("| --- " * (len(columns) + 1) + "|")
        for name in next(iter(columns.values())):
            print(f"| {name} |", " | ".join(f"{each[name]:.2f}×" for each in columns.values()), "|")
    if "turn" in options.only:
        print(f"A turn with {CALLS_A_TURN} calls: {(ours := turn_cpu(scripts)):.2f} s of CPU.")
        if options.baseline:
            theirs = turn_cpu(options.baseline)
            print(f"The baseline's: {theirs:.2f} s. Ours is {ours / theirs:.0%} of that.")
    if "memory" in options.only:
        memory(scripts, options.events)
    if "cold" in options.only:
        cold(scripts, max(3, options.runs // 8))
    if "crowd" in options.only:
        crowd(scripts)


if __name__ == "__main__":
    main()
