"""Asks Codex itself, through `codex app-server`."""

import json
import queue
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

from otw_hostadapters.payloads import embedded, table
from otw_hostadapters.running.process import CREATION_FLAGS, find_program

ANSWER_SECONDS = 20
EXIT_SECONDS = 5


def ask_codex(method: str, params: object, env: Mapping[str, str]) -> Mapping[str, Any]:
    """Make one call, and give its result. That is empty if Codex is missing, fails or hangs."""
    program = find_program("codex", env)
    if program is None:
        return {}
    try:
        with _Server(program, env) as server:
            server.call("initialize", {"clientInfo": {"name": "otw", "version": "0"}})
            server.send({"method": "initialized"})
            return server.call(method, params)
    except (OSError, queue.Empty):
        return {}


class _Server:
    def __init__(self, program: str, env: Mapping[str, str]) -> None:
        self._deadline = time.monotonic() + ANSWER_SECONDS
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._process = subprocess.Popen(
            [program, "app-server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=env,
            creationflags=CREATION_FLAGS,
        )
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()

    def __enter__(self) -> "_Server":
        return self

    def __exit__(self, *_: object) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        # npm's launcher passes a request to end on to Codex, but could not pass on a kill.
        for stop in (self._process.terminate, self._process.kill):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_SECONDS)
            stop()
        self._process.wait()

    def send(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def call(self, method: str, params: object) -> Mapping[str, Any]:
        self.send({"id": method, "method": method, "params": params})
        while line := self._lines.get(timeout=max(0, self._deadline - time.monotonic())):
            message = embedded(line)
            if isinstance(message, dict) and message.get("id") == method:
                return table(message, "result")
        raise BrokenPipeError

    def _read(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self._lines.put(line)
        self._lines.put(b"")
