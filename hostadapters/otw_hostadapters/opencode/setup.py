"""Wires otw into OpenCode, whose hooks are JavaScript, through a plugin that runs `otw-hook`."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

from otw.api import Context, Finding, hookimpl
from otw_hostadapters.opencode.folders import config_folder
from otw_hostadapters.payloads import embedded
from otw_hostadapters.running.process import find_program
from otw_hostadapters.wiring.commands import probe
from otw_hostadapters.wiring.findings import as_warnings, disabled
from otw_hostadapters.wiring.own_files import OwnFiles

HOST = "opencode"
COMMAND = re.compile(r"(?<=^const COMMAND = ).*", re.MULTILINE)


@hookimpl
def otw_detect(context: Context) -> bool:
    return config_folder(context.env).is_dir() or find_program(HOST, context.env) is not None


@hookimpl
def otw_wired(context: Context) -> bool:
    return _files(context).wired()


@hookimpl
def otw_install(command: Sequence[str], context: Context) -> list[Finding]:
    return [_files(context).install(command), *as_warnings(_disabled(context))]


@hookimpl
def otw_uninstall(context: Context) -> list[Finding]:
    return [_files(context).uninstall()]


@hookimpl
def otw_diagnose(context: Context) -> list[Finding]:
    finding, program = _files(context).check(_program_in)
    if not program:
        return [finding]
    return [finding, *_disabled(context), probe(program, [program, HOST], context.env, HOST)]


def _files(context: Context) -> OwnFiles:
    path = config_folder(context.env) / "plugins" / "otw.js"
    return OwnFiles(HOST, path, partial(_render, path), context.cache)


def _render(path: Path, command: Sequence[str]) -> Mapping[Path, str]:
    bridge = files(__package__).joinpath("bridge.js").read_text(encoding="utf-8")
    return {path: COMMAND.sub(lambda _: json.dumps(list(command)), bridge)}


def _program_in(bridge: str) -> str:
    found = COMMAND.search(bridge)
    match found and embedded(found[0]):
        case [str(program), *_]:
            return program
    return ""


def _disabled(context: Context) -> Iterator[Finding]:
    if context.env.get("OPENCODE_PURE", "").lower() in ("1", "true"):
        yield disabled("OPENCODE_PURE switches all plugins off.", "Unset that variable.")
