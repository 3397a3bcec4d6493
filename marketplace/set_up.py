"""Installs otw into the plugin's data folder, from the marketplace that the plugin came from.

It runs in the background, before otw exists, so it has only the standard library. In the folder:

    VERSION/         a virtual environment, and in it `ready` once that works
    bin/             `otw` and `otw-hook` of the newest one, under paths that outlast an upgrade
    news             what the user has yet to be told, as a JSON string
    VERSION.wait     see set_up.sh
    VERSION.failures a dot for each attempt that has failed
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

if sys.platform == "win32":
    import msvcrt

    SCRIPTS, EXE, NO_WINDOW = "Scripts", ".exe", subprocess.CREATE_NO_WINDOW
else:
    import fcntl

    SCRIPTS, EXE, NO_WINDOW = "bin", "", 0

PLUGIN = Path(__file__).resolve().parent
MARKETPLACE = "otw"
DISTRIBUTION = "off-the-wall"
STEP_SECONDS = 1800
FIRST_PAUSE_MINUTES = 5
LONGEST_PAUSE_MINUTES = 24 * 60
KEPT_ENVIRONMENTS = 2
"""A hook or a worker may still be running in the one before the newest."""
REDIRECTIONS = ("PIP_PREFIX", "PIP_ROOT", "PIP_TARGET", "PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV")


class Failure(Exception):
    """The message ends the sentence "otw could not set itself up: ..."."""


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--uv")
    parser.add_argument("host")
    parser.add_argument("data", type=Path)
    parser.add_argument("version")
    given = parser.parse_args()
    data, environment = given.data, given.data / given.version
    if not take_lock(data / "setup.lock") or (environment / "ready").exists():
        return
    (data / "setup.log").write_bytes(b"")
    first = not (data / "bin").exists()
    try:
        install(find_source(given.host), environment, given.uv)
        publish(environment)
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        back_off(data, given.version, str(error))
        return
    for name in (f"{given.version}.wait", f"{given.version}.failures", "news"):
        (data / name).unlink(missing_ok=True)
    if first:
        tell(data, f"otw is ready. Its command is {data / 'bin' / f'otw{EXE}'}")
    remove_old_environments(data)


def take_lock(path: Path) -> bool:
    """The system frees the lock when this process ends, however it does."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        if sys.platform == "win32":
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def find_source(host: str) -> Path:
    """Never a name on an index: a package of that name would be a stranger's."""
    for folder in candidates(host):
        with suppress(OSError, ValueError, KeyError):
            if read_toml(folder / "pyproject.toml")["project"]["name"] == DISTRIBUTION:
                return folder
    raise Failure(f"the source in its marketplace is gone, so add that to {host} again")


def candidates(host: str) -> Iterator[Path]:
    """Hosts copy only this folder, to plugins/cache/MARKETPLACE/otw/VERSION, but keep the rest."""
    yield PLUGIN.parent
    with suppress(OSError, ValueError, LookupError, TypeError):
        plugins = PLUGIN.parents[3]
        if host == "claude":
            known = json.loads((plugins / "known_marketplaces.json").read_bytes())
            yield Path(known[MARKETPLACE]["installLocation"])
        else:
            entry = read_toml(plugins.parent / "config.toml")["marketplaces"][MARKETPLACE]
            clone = plugins.parent / ".tmp" / "marketplaces" / MARKETPLACE
            yield Path(entry["source"]) if entry["source_type"] == "local" else clone


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8-sig"))


def install(source: Path, environment: Path, uv: str | None) -> None:
    """The build reads only the packages in `source`, and nothing else that may lie there."""
    shutil.rmtree(environment, ignore_errors=True)
    python = environment / SCRIPTS / f"python{EXE}"
    if uv:
        run("uv venv", uv, "venv", "--python", sys.executable, environment)
        run("uv pip install", uv, "pip", "install", "--compile-bytecode", "-p", python, source)
    else:
        run("python -m venv", sys.executable, "-I", "-m", "venv", environment)
        run("pip install", python, "-I", "-m", "pip", "install", "--no-input", "--no-user", source)
    run("otw --version", environment / SCRIPTS / f"otw{EXE}", "--version")


def run(name: str, *command: str | Path) -> None:
    env = {key: value for key, value in os.environ.items() if key not in REDIRECTIONS}
    if subprocess.call(command, env=env, timeout=STEP_SECONDS, creationflags=NO_WINDOW):
        raise Failure(f"`{name}` failed")


def publish(environment: Path) -> None:
    (commands := environment.with_name("bin")).mkdir(exist_ok=True)
    for name in (f"otw{EXE}", f"otw-hook{EXE}"):
        link(commands / name, environment / SCRIPTS / name)
    if sys.platform != "win32":  # `otw-hook` looks for it beside itself.
        link(commands / "otw-hook.py", environment / SCRIPTS / "otw-hook.py")
    # If that Python is ever removed, the link dangles, and the set-up runs again.
    link(environment / "ready", environment / SCRIPTS / f"python{EXE}")


def link(path: Path, target: Path) -> None:
    (draft := path.with_name(f"{path.name}.new")).unlink(missing_ok=True)
    if sys.platform == "win32":  # Links need a privilege there, and a script's .exe works anywhere.
        shutil.copy(target, draft)
    else:
        draft.symlink_to(target)
    draft.replace(path)


def remove_old_environments(data: Path) -> None:
    oldest_first = sorted(data.glob("*/pyvenv.cfg"), key=lambda path: path.stat().st_mtime)
    for path in oldest_first[:-KEPT_ENVIRONMENTS]:
        shutil.rmtree(path.parent, ignore_errors=True)


def back_off(data: Path, version: str, cause: str) -> None:
    shutil.rmtree(data / version, ignore_errors=True)
    with (data / f"{version}.failures").open("ab") as tally:
        tally.write(b".")
        failures = tally.tell()
    minutes = min(FIRST_PAUSE_MINUTES * 2 ** (failures - 1), LONGEST_PAUSE_MINUTES)
    until = int(time.time()) + 60 * minutes
    message = (
        f"otw could not set itself up: {cause}. See {data / 'setup.log'}. "
        f"It tries again after {time.strftime('%a %H:%M', time.localtime(until))}."
    )
    write(data / f"{version}.wait", f"{until} {json.dumps(message)}")
    if failures == 1:
        tell(data, message)


def tell(data: Path, message: str) -> None:
    write(data / "news", json.dumps(message))


def write(path: Path, line: str) -> None:
    """A hook may read it at any moment."""
    (draft := path.with_name(f"{path.name}.new")).write_bytes(f"{line}\n".encode())
    draft.replace(path)


if __name__ == "__main__":
    main()
