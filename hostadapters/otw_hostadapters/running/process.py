"""Runs a host's CLI apart from the user's session and project, and leaves nothing behind."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO, NamedTuple

from otw.api import Unavailable
from otw_policies.saved_text import decode_saved

MAX_OUTPUT_BYTES = 16 * 1024 * 1024
CHUNK_BYTES = 64 * 1024
POLL_SECONDS = 0.05
DRAIN_SECONDS = 1.0
MAX_CMD_LINE = 7000  # Of cmd.exe's 8,191 characters, a shim needs some for its own paths.
CMD_SYNTAX = frozenset("&|<>^%!()\r\n")
SHIMS = (".cmd", ".bat")

# What ties a process to the session or project that started otw, or copies its text elsewhere.
# All else is kept, since logins, proxies and gateways go by more names than can be listed.
INHERITED_TIES = (
    "CLAUDECODE",
    "CLAUDE_AGENT_SDK_*",
    "CLAUDE_BG_*",
    "CLAUDE_BRIDGE_*",
    "CLAUDE_CODE_*_FILE_DESCRIPTOR",
    "CLAUDE_CODE_BRIDGE_*",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_EFFORT_LEVEL",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_MESSAGING_*",
    "CLAUDE_CODE_PLUGIN_DIRS",
    "CLAUDE_CODE_RESUME_*",
    "CLAUDE_CODE_SDK_HAS_*",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SESSION_KIND",
    "CLAUDE_CODE_SESSION_LOG",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_CODE_TASK_LIST_ID",
    "CLAUDE_ENV_FILE",
    "CLAUDE_JOB_DIR",
    "CLAUDE_PLUGIN_*",
    "CLAUDE_PROJECT_*",
    "CLAUDE_SESSION_ID",
    "CODEX_INTERNAL_ORIGINATOR_OVERRIDE",
    "CODEX_ROLLOUT_TRACE_ROOT",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_WORK_TREE",
    "INIT_CWD",
    "OLDPWD",
    "OTEL_LOG_*",
    "PLUGIN_DATA",
    "PLUGIN_ROOT",
    "PWD",
)

if sys.platform == "win32":
    SUFFIXES = (".exe", *SHIMS)
    CREATION_FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    SUFFIXES = ("",)
    CREATION_FLAGS = 0


class Finished(NamedTuple):
    status: int
    stdout: str
    stderr: str


def find_program(name: str, env: Mapping[str, str]) -> str | None:
    """Look on the PATH but, unlike `shutil.which`, never in the working directory."""
    folders = (folder.strip('"') for folder in env.get("PATH", "").split(os.pathsep))
    for folder in filter(os.path.isabs, folders):
        for suffix in SUFFIXES:
            path = os.path.join(folder, name + suffix)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def shim_command(args: Sequence[str], env: Mapping[str, str]) -> str:
    """Write the Windows command line that runs the batch file named by `OTW_SHIM`.

    The path goes by a variable, which cmd.exe expands once, so it may hold any character. A batch
    file parses its arguments again and no escaping survives that, so syntax in them is refused.
    """
    line = subprocess.list2cmdline(args)
    if len(line) > MAX_CMD_LINE or not CMD_SYNTAX.isdisjoint(line):
        raise Unavailable("failed")
    shell = env.get("SYSTEMROOT", r"C:\Windows") + r"\System32\cmd.exe"
    return f'"{shell}" /d /v:off /s /c ""%OTW_SHIM%" {line}"'


class Program:
    """A CLI that runs in an empty private directory. All its runs share one deadline."""

    def __init__(self, path: str, env: Mapping[str, str], seconds: float, stack: ExitStack) -> None:
        self._path = path
        self._deadline = time.monotonic() + seconds
        self._env = {name: value for name, value in env.items() if not _is_tie(name)}
        self._env["OTW_OFF"] = "1"
        self._children = stack.enter_context(ExitStack())
        self._folder = Path(
            stack.enter_context(
                tempfile.TemporaryDirectory(prefix="otw-", ignore_cleanup_errors=True)
            )
        )
        self._env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._folder))
        self.cwd = self._folder / "empty"
        self.cwd.mkdir()
        self._reaper = stack.enter_context(_start_reaper(self._folder))

    def write(self, name: str, text: str) -> str:
        """Put a file, never one with users' text, where the CLI can read it, and return its path.

        The path is relative to `cwd`, so it needs no quoting wherever that is.
        """
        (self._folder / name).write_bytes(text.encode())
        return f"../{name}"

    def run(
        self, args: Sequence[str], stdin: str = "", env: Mapping[str, str] | None = None
    ) -> Finished:
        """Run the CLI to its end, with `env` added. Raise `Unavailable` if it hangs or floods."""
        child = self._start(args, {**self._env, **(env or {})})
        stdout, stderr = _Capture(child.stdout), _Capture(child.stderr)
        threading.Thread(target=_feed, args=(child.stdin, stdin.encode()), daemon=True).start()
        while child.poll() is None and not (stdout.flooded or stderr.flooded):
            if time.monotonic() > self._deadline:
                raise Unavailable("timed-out")
            with suppress(subprocess.TimeoutExpired):
                child.wait(POLL_SECONDS)
        finished = Finished(child.returncode, stdout.text(), stderr.text())
        if stdout.flooded or stderr.flooded:
            raise Unavailable("bad-answer")
        return finished

    def _start(self, args: Sequence[str], env: dict[str, str]) -> "subprocess.Popen[bytes]":
        command: str | list[str] = [self._path, *args]
        if sys.platform == "win32" and self._path.endswith(SHIMS):
            command, env = shim_command(args, env), env | {"OTW_SHIM": self._path}
        child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=self.cwd,
            env=env,
            start_new_session=True,
            creationflags=CREATION_FLAGS,
        )
        self._children.callback(child.wait)
        self._children.callback(child.kill)
        assert self._reaper.stdin
        self._reaper.stdin.write(b"%d\n" % child.pid)
        return child


@contextmanager
def open_program(name: str, env: Mapping[str, str], seconds: float) -> Iterator[Program]:
    """Find a CLI for use in a `with` block. However the block ends, so do all its processes."""
    path = find_program(name, env)
    if path is None:
        raise Unavailable("not-installed")
    try:
        with ExitStack() as stack:
            yield Program(path, env, seconds, stack)
    except OSError as error:
        raise Unavailable("failed") from error


def _is_tie(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in INHERITED_TIES)


def _start_reaper(folder: Path) -> "subprocess.Popen[bytes]":
    """Start the reaper in a session of its own, out of reach of signals that are meant for otw."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "otw_hostadapters.running.reaper", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        # Not the project, where a relative PYTHONPATH would find the project's modules.
        cwd=os.path.dirname(sys.executable),
        start_new_session=True,
        creationflags=CREATION_FLAGS,
    )


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:  # A CLI that fails early reads nothing.
        while data:
            data = data[pipe.write(data) :]


class _Capture:
    """Reads a pipe in a thread, up to a limit."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        self._data = bytearray()
        self._thread = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self._thread.start()

    @property
    def flooded(self) -> bool:
        return len(self._data) > MAX_OUTPUT_BYTES

    def text(self) -> str:
        # A child that the CLI left behind can hold the pipe open for ever.
        self._thread.join(DRAIN_SECONDS)
        return decode_saved(bytes(self._data), "replace")

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self.flooded and (chunk := pipe.read(CHUNK_BYTES)):
                self._data += chunk
