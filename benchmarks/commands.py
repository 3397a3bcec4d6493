"""Time every command and chat command, on a new store and on a year's.

    python benchmarks/commands.py [--days 365] [--habits 250] [--runs 3] [WORD...]

Each figure is the least wall time of its runs, in multiples of `python -c pass`. With words, only
the commands that have one of them are timed.
"""

import argparse
import json
import shlex
import subprocess
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import traffic
from latency import Command, User, python_start

from otw.actions.wiring import hook_script
from otw.store.expiry import expire
from otw.store.log import Store
from otw.testing import Sandbox
from store import EVENTS_A_DAY, KEEP_DAYS

# `{}` is the run's number. `add` makes the habits that the commands after it name.
COMMANDS = (
    *("--help", "status", "doctor", "config get", "config set keepDays 3{}", "list", "list --json"),
    *("list --all", "list migration", "add 'never run wombat{} deploy'", "show wombat{}"),
    *("edit wombat{} --pin", "try wombat{} --command ls", "try wombat{}", "review --list"),
    *("stats", "explain 'add a column for the coupon'", "why", "compare briefChars=0"),
    *("log --last 20", "export", "work", "plugins", "forget wombat{}", "forget wombat{} --yes"),
)
CHAT = (
    *("help", "list", "why", "remember: never run numbat{} deploy", "forget numbat{}"),
    *("keep", "undo", "pause", "resume"),
)


def fill(sandbox: Sandbox, days: int) -> None:
    """Heavy use in other projects, of which only the last month's text is left."""
    events = traffic.daily_use(datetime.now(UTC) - timedelta(days=days), EVENTS_A_DAY)
    with Store.open(str(sandbox.home), create=True) as store:
        for _ in range(days):
            store.append(*islice(events, EVENTS_A_DAY))
        expire(store, KEEP_DAYS)


def measure(days: int, habits: int, runs: int, words: list[str]) -> dict[str, float]:
    with Sandbox() as sandbox:
        fill(sandbox, days)
        user = User(sandbox, Path(hook_script()).parent, habits)
        for _, event in user.turn():
            user.run(event)
        user.wait_for_quiet()

        def seconds(command: Command) -> float:
            began = time.perf_counter()
            done = subprocess.run(
                command[0],
                input=command[1],
                capture_output=True,
                cwd=sandbox.project,
                env=user.env,
                check=False,
            )
            if done.stderr and done.returncode and "doctor" not in command[0]:
                raise SystemExit(f"A failure is quick, and proves nothing: {done.stderr.decode()}")
            return time.perf_counter() - began

        def typed(line: str) -> Command:
            return [str(user.scripts / "otw"), *shlex.split(line)], b""

        def said(line: str) -> Command:
            user.run(user.prompt())  # An erasure ends the resident.
            return user.event("UserPromptSubmit", prompt=f"otw {line}")

        def ratio(line: str, make: Callable[[str], Command]) -> float:
            taken = min(seconds(make(line.format(run))) for run in range(runs))
            return taken / min(seconds(python_start()) for _ in range(10))

        def chosen(lines: tuple[str, ...]) -> list[str]:
            return [line for line in lines if not words or any(word in line for word in words)]

        ratios = {f"`otw {line}`": ratio(line, typed) for line in chosen(COMMANDS)}
        ratios |= {f"`otw {line}` in the chat": ratio(line, said) for line in chosen(CHAT)}
        user.wait_for_quiet()
        if faults := json.loads(user.otw("status", "--json"))["faults"]:
            print(f"Faults: {faults}")
        return {name.replace("{}", ""): value for name, value in ratios.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--habits", type=int, default=250)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    new, used = (
        measure(days, options.habits, options.runs, options.words) for days in (0, options.days)
    )
    print(f"| Command | A new store | After {options.days} days |\n| --- | --- | --- |")
    for name in new:
        print(f"| {name} | {new[name]:.0f}× | {used[name]:.0f}× |")


if __name__ == "__main__":
    main()
