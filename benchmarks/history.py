"""How fast, how small and how right the history readers are.

    python benchmarks/history.py [--megabytes 1000] [--output-bytes 8000]
    python benchmarks/history.py FOLDER

The first form generates a history for each host that is mostly tool output, and compares a scan
with a bare loop over its lines. The second scores a folder's `claude` and `codex` histories against
its `expected.json`, which maps each file to lists of `human` replies and `automated` texts.
"""

import argparse
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from otw.api import Context, Observed, PromptSubmitted
from otw_hostadapters.claude import history as claude
from otw_hostadapters.codex import history as codex
from otw_plugins.origin.rules import otw_origin

READERS = {"claude": claude.otw_read_history, "codex": codex.otw_read_history}
MEGABYTE = 10**6
FILE_BYTES = 10 * MEGABYTE
CALLS_PER_TURN = 8
RUNS = 3
TIME = "2026-03-01T10:00:00.000Z"
OUTPUT_LINE = 'src/cart.py:12:    total = sum(item["price"] for item in items)  # per unit\n'

Record = dict[str, Any]


def claude_turn(prompt: str, outputs: list[str]) -> Iterator[Record]:
    def line(role: str, content: object, **more: object) -> Record:
        message = {"role": role, "content": content}
        where = {"sessionId": "s", "cwd": "/home/me/shop", "uuid": str(uuid.uuid4())}
        return {"type": role, "message": message, "timestamp": TIME, **where, **more}

    yield line("user", prompt)
    for number, output in enumerate(outputs):
        call = {"id": f"t{number}", "name": "Bash", "input": {"command": "grep -rn total src"}}
        yield line("assistant", [{"type": "tool_use", **call}])
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
        yield line("user", [result], toolUseResult={"stdout": output})
    yield line("assistant", [{"type": "text", "text": "The totals are right now."}])


def codex_turn(prompt: str, outputs: list[str]) -> Iterator[Record]:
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
                for record in turn(f"check the totals of cart {prompts}", outputs):
                    file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
    return prompts


def prompts_in(root: Path, host: str) -> Iterator[PromptSubmitted]:
    for item in READERS[host](root, None, Context()):
        if isinstance(item, Observed) and isinstance(item.event, PromptSubmitted):
            yield item.event


def bare_loop(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("rb") as file:
            for _ in file:
                pass


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(folder: Path, host: str, prompts: int) -> None:
    def scan() -> None:
        found = sum(otw_origin(each, None).author == "human" for each in prompts_in(folder, host))
        if found != prompts:
            sys.exit(f"{host}: found {found} of {prompts} prompts")

    runs = [(cpu_seconds(lambda: bare_loop(folder)), cpu_seconds(scan)) for _ in range(RUNS)]
    bare, scanned = map(min, zip(*runs, strict=True))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / MEGABYTE
    print(f"{host}: {scanned / bare:.1f} times a bare loop ({scanned:.1f} s), peak {peak:.0f} MB")


def speed(megabytes: int, output_bytes: int) -> None:
    for host in READERS:
        with tempfile.TemporaryDirectory() as name:
            prompts = generate(Path(name), host, megabytes * MEGABYTE, output_bytes)
            # In a process of its own, so that the peak is the scan's.
            process = multiprocessing.get_context("spawn").Process(
                target=measure, args=(Path(name), host, prompts)
            )
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(process.exitcode)


def squeezed(text: str) -> str:
    return " ".join(text.split())


def accuracy(folder: Path) -> None:
    replies = found = automated = mistaken = 0
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        prompts = prompts_in(folder / name, host=Path(name).parts[0])
        origins = [(prompt.text, otw_origin(prompt, None)) for prompt in prompts]
        human = [(text, origin.words) for text, origin in origins if origin.author == "human"]
        for reply in expected["human"]:
            replies += 1
            found += any(squeezed(reply) in squeezed(text) for text, _ in human)
        for start in expected["automated"]:
            automated += 1
            mistaken += any(squeezed(start) in squeezed(words) for _, words in human)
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
