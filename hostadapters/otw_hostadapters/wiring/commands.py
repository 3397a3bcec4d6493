"""Writes the hook's command for a host's shell, knows it again, and tries it."""

import ntpath
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence

from otw.api import Finding

PROGRAMS = ("otw-hook", "otw-hook.exe")
PROBE_ANSWER = b"otw-probe-ok"
PROBE_SECONDS = 15
QUOTES = "['‘’‚‛]"
"""PowerShell ends a string at a curly quotation mark too."""


def posix_line(command: Sequence[str], otherwise: str = "") -> str:
    """Some hosts take a failure for a refusal, so the line succeeds even if the program is gone.

    It then prints `otherwise`.
    """
    return f"{shlex.join(command)} || {shlex.join(['echo', otherwise]) if otherwise else 'true'}"


def powershell_line(command: Sequence[str], otherwise: str = "") -> str:
    fallback = f"if (-not $?) {{ {_powershell_word(otherwise)} }}; " if otherwise else ""
    return f"& {' '.join(map(_powershell_word, command))}; {fallback}exit 0"


def native_line(command: Sequence[str], otherwise: str = "") -> str:
    """For a host that has one field for the line, and gives it to PowerShell on Windows."""
    on_windows = ntpath.splitdrive(command[0])[0]
    return (powershell_line if on_windows else posix_line)(command, otherwise)


def program_of(line: str, host: str) -> str:
    """Name the `otw-hook` that a line for either shell runs, if it runs one."""
    if found := re.match(r"& '((?:[^']|'')*)' '([^']*)'", line):
        command = [re.sub(f"({QUOTES}){{2}}", r"\1", found[1]), found[2]]
    else:
        command = split_line(line)
    return command[0] if is_otw(command, host) else ""


def split_line(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        return []


def is_otw(command: Sequence[str], host: str) -> bool:
    """Know otw's command wherever it was installed. One that only mentions it is the user's."""
    return list(command[1:2]) == [host] and ntpath.basename(command[0]).lower() in PROGRAMS


def probe(program: str, argv: Sequence[str], env: Mapping[str, str], host: str) -> Finding:
    """Run the wired `program` through `argv`, which is how the host would start it."""
    if os.path.isabs(program) and not os.path.exists(program):
        problem = "no longer exists"
    else:
        problem = _fire(argv, env)
    if not problem:
        return Finding(status="ok", subject="runnable", message=f"{program} answers.")
    message = f"The hooks run {program}, which {problem}."
    return Finding(status="fail", subject="runnable", message=message, fix=f"otw install {host}")


def shell_argv(posix: str, powershell: str) -> list[str]:
    if sys.platform == "win32":
        return ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", powershell]
    return ["/bin/sh", "-c", posix]


def _powershell_word(word: str) -> str:
    return "'" + re.sub(QUOTES, r"\g<0>\g<0>", word) + "'"


def _fire(argv: Sequence[str], env: Mapping[str, str]) -> str:
    try:
        done = subprocess.run(
            argv,
            input=b"{}",
            capture_output=True,
            env={**env, "OTW_PROBE": "1"},
            timeout=PROBE_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"gave no answer in {PROBE_SECONDS} seconds"
    except OSError as error:
        return f"cannot be started ({error.strerror})"
    return "" if PROBE_ANSWER in done.stdout else "does not answer as otw's hook"
