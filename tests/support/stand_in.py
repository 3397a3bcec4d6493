"""Programs that stand in for a host's CLI, to misbehave in ways that the real one will not."""

import os
import sys
import textwrap

PRELUDE = "import json, os, subprocess, sys, time\n"


def stand_in(folder, name, source):
    """Install Python source as a program, and return an environment whose PATH has only that."""
    folder.mkdir(parents=True, exist_ok=True)
    script = folder / f"{name}_source.py"
    script.write_text(PRELUDE + textwrap.dedent(source), encoding="utf-8")
    if sys.platform == "win32":
        (folder / f"{name}.cmd").write_text(f'@"{sys.executable}" -X utf8 "%~dp0{script.name}" %*')
    else:
        launcher = folder / name
        launcher.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S -X utf8 "{script}" "$@"\n')
        launcher.chmod(0o700)
    system = {key: os.environ[key] for key in ("SYSTEMROOT",) if key in os.environ}
    return system | {"PATH": str(folder), "HOME": str(folder), "USERPROFILE": str(folder)}
