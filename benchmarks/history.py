"""How fast, how small and how right `otw report --dry-run` is.

    python benchmarks/history.py [--megabytes 1000] [--output-bytes 8000]
    python benchmarks/history.py FOLDER

The first form generates a history for each host that is mostly tool output, and compares the whole
command's CPU time with that of a process that only loops over the lines. It runs with the `local`
judge, and with the host's, for which each turn is also scrubbed and triaged. The second form scores
a folder's `claude` and `codex` histories against its `expected.json`, which maps each file to lists
of `human` replies and `automated` texts.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from otw.testing import Sandbox

HOSTS = ("claude", "codex")
BARE_LOOP = """
import os, sys
for entry in os.scandir(sys.argv[1]):
    with open(entry, "rb") as file:
        for line in file:
            pass
"""
MEGABYTE = 10**6
FILE_BYTES = 10 * MEGABYTE
CALLS_PER_TURN = 8
RUNS = 3
TIME = "2026-03-01T10:00:00.000Z"
OUTPUT_LINE = 'src/cart.py:12:    total = sum(item["price"] for item in items)  # per unit\n'

Record = dict[str, Any]


def claude_turn(session: str, prompt: str, outputs: list[str]) -> Iterator[Record]:
    def line(role: str, content: object, **more: object) -> Record:
        message = {"role": role, "content": content}
        where = {"sessionId": session, "cwd": "/home/me/shop", "uuid": str(uuid.uuid4())}
        return {"type": role, "message": message, "timestamp": TIME, **where, **more}

    yield line("user", prompt)
    for number, output in enumerate(outputs):
        call = {"id": f"t{number}", "name": "Bash", "input": {"command": "grep -rn total src"}}
        yield line("assistant", [{"type": "tool_use", **call}])
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
        yield line("user", [result], toolUseResult={"stdout": output})
    yield line("assistant", [{"type": "text", "text": "The totals are right now."}])


def codex_turn(session: str, prompt: str, outputs: list[str]) -> Iterator[Record]:
    def line(kind: str, **payload: object) -> Record:
        return {"timestamp": TIME, "type": kind, "payload": payload}

    def item(**fields: object) -> Record:
        return line("event_msg", type="item_completed", item={"id": str(uuid.uuid4()), **fields})

    yield item(type="UserMessage", content=[{"text": prompt}])
    for output in outputs:
        command = ["bash", "-lc", "grep -rn total src"]
        yield line("response_item", type="custom_tool_call", name="exec", input=command[-1])
        yield item(type="CommandExecution", command=command, aggregated_output=output)
        yield line("response_item", type="custom_tool_call_output", output=output)
    yield item(type="AgentMessage", content=[{"text": "The totals are right now."}])
    yield line("event_msg", type="task_complete")


def generate(folder: Path, host: str, size: int, output_bytes: int) -> int:
    """Write about `size` bytes of sessions, and return the number of prompts in them."""
    turn = {"claude": claude_turn, "codex": codex_turn}[host]
    chance = random.Random(0)
    prompts = 0
    for number in range(max(1, size // FILE_BYTES)):
        with (folder / f"{number}.jsonl").open("wb") as file:
            while file.tell() < FILE_BYTES:
                prompts += 1
                lengths = (chance.expovariate(1 / output_bytes) for _ in range(CALLS_PER_TURN))
                outputs = [OUTPUT_LINE * int(length / len(OUTPUT_LINE)) for length in lengths]
                for record in turn(f"s{number}", f"check the totals of cart {prompts}", outputs):
                    file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
    return prompts


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def run(command: list[str], sandbox: Sandbox) -> Usage:
    """Its output goes to a file, so that this process, whose size a child inherits, stays small."""
    with (sandbox.folder / "output").open("wb") as output:
        process = subprocess.Popen(command, stdout=output, env=sandbox.env)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / MEGABYTE)


def dry_run(host: str, path: Path) -> list[str]:
    return ["report", "--dry-run", "--days=0", f"--{host}-dir={path}"]


def measure(sandbox: Sandbox, folder: Path, host: str, judge: str, replies: int) -> None:
    loop = [sys.executable, "-c", BARE_LOOP, str(folder)]
    report = [*sandbox.command("otw"), *dry_run(host, folder), f"--judge={judge}", "--json"]
    runs = [(run(loop, sandbox), run(report, sandbox)) for _ in range(RUNS)]
    if (found := json.loads((sandbox.folder / "output").read_bytes())["turns"]) != replies:
        sys.exit(f"{host}: found {found} of {replies} replies")
    bare, whole = map(min, zip(*runs, strict=True))
    print(
        f"{host} history, {judge} judge: {whole.seconds / bare.seconds:.1f} times a bare loop"
        f" ({whole.seconds:.1f} s for {replies:,} turns), peak {whole.megabytes:.0f} MB"
    )


def speed(megabytes: int, output_bytes: int) -> None:
    for host in HOSTS:
        with tempfile.TemporaryDirectory() as name, Sandbox() as sandbox:
            prompts = generate(Path(name), host, megabytes * MEGABYTE, output_bytes)
            openers = len(os.listdir(name))
            for judge in ("local", host):
                measure(sandbox, Path(name), host, judge, prompts - openers)


def squeezed(text: str) -> str:
    return " ".join(text.split())


def accuracy(folder: Path) -> None:
    replies = found = automated = mistaken = 0
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        with Sandbox() as sandbox:
            listed = sandbox.json(*dry_run(Path(name).parts[0], folder.resolve() / name))["replies"]
        texts = list(map(squeezed, listed))
        for reply in expected["human"]:
            replies += 1
            found += any(squeezed(reply) in text for text in texts)
        for start in expected["automated"]:
            automated += 1
            mistaken += any(squeezed(start) in text for text in texts)
    print(f"human replies found: {share(found, replies)}")
    print(f"automated texts taken for a person's: {share(mistaken, automated)}")


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--output-bytes", type=int, default=8000, help="a call's mean output")
    options = parser.parse_args()
    if options.folder:
        accuracy(options.folder)
    else:
        speed(options.megabytes, options.output_bytes)


if __name__ == "__main__":
    main()
