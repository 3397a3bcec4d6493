"""Codex's record, in `config.toml`, of the hooks that the user trusts. otw never adds to it."""

import hashlib
import json
import os
import re
import sys
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from otw_hostadapters.payloads import table
from otw_hostadapters.wiring.files import Unchangeable, UserFile
from otw_hostadapters.wiring.hook_table import Entry

DEFAULT_TIMEOUT_SECONDS = 600
HASHED_FIELDS = ("type", "command", "timeout", "async", "statusMessage", "additionalContextLimit")

_STATE_TABLE = re.compile(
    r"""
    (?:^\r?\n)?  # The blank line that Codex puts before it.
    ^(?P<header>\[hooks\.state(?:\..+)?\])[ \t]*(?:\r?\n|\Z)
    (?:^(?:trusted_hash|enabled)\b.*\n?)*
    """,
    re.MULTILINE | re.VERBOSE,
)


class Trust:
    """Trust goes by a hook's position in its file, and holds while the hook's hash is the same."""

    def __init__(self, hooks_file: Path) -> None:
        self._config = hooks_file.with_name("config.toml")
        try:
            states = _states(tomllib.loads(UserFile(self._config).text))
        except (Unchangeable, tomllib.TOMLDecodeError):
            states = {}  # Codex cannot read it either.
        self._states = {key: table(states, key) for key in states}
        self._keys = {
            tuple(place): key
            for key in states
            for file, *place in [key.rsplit(":", 3)]
            if os.path.realpath(file) == os.path.realpath(hooks_file)
        }

    def status(self, entry: Entry) -> str:
        """Work it out as Codex does. Asking Codex itself takes half a second."""
        state = self._states.get(self._keys.get(_place(entry), ""), {})
        if "trusted_hash" not in state or state.get("enabled") is False:
            return "untrusted"
        return "trusted" if state["trusted_hash"] == _hash(entry) else "modified"

    def covers(self, event: str, group: int) -> bool:
        return any(place[:2] == (_snake(event), str(group)) for place in self._keys)

    def forget(self, entries: Sequence[Entry]) -> None:
        """Cut out the tables that Codex wrote for these hooks, and leave every other byte."""
        keys = {self._keys[place] for place in map(_place, entries) if place in self._keys}
        if not keys:
            return
        file = UserFile(self._config)
        others = self._states.keys() - keys

        def cut(found: re.Match[str]) -> str:
            named = _states(tomllib.loads(found["header"])).keys()
            return "" if (named <= keys if named else not others) else found[0]

        try:
            rest = _STATE_TABLE.sub(cut, file.text)
            exact = _without(tomllib.loads(file.text), keys) == _without(tomllib.loads(rest), set())
        except tomllib.TOMLDecodeError:
            exact = False
        if not exact:
            fix = f"Remove these from [hooks.state]: {', '.join(sorted(keys))}"
            raise Unchangeable(self._config, "holds otw's trust entries in an unusual form", fix)
        if rest or self._config.is_symlink():
            file.write(rest)
        else:
            file.delete()


def worst(statuses: Sequence[str]) -> str:
    return next((status for status in ("modified", "untrusted") if status in statuses), "trusted")


def _states(config: Mapping[str, Any]) -> Mapping[str, Any]:
    return table(table(config, "hooks"), "state")


def _without(config: Mapping[str, Any], keys: set[str]) -> dict[str, Any]:
    states = {key: state for key, state in _states(config).items() if key not in keys}
    return {**config, "hooks": {**table(config, "hooks"), "state": states}}


def _snake(event: str) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", event).lower()


def _place(entry: Entry) -> tuple[str, ...]:
    return _snake(entry.event), str(entry.group), str(entry.position)


def _hash(entry: Entry) -> str:
    handler = {"async": False, "timeout": DEFAULT_TIMEOUT_SECONDS, **entry.handler}
    if sys.platform == "win32":
        handler["command"] = handler.get("commandWindows") or handler["command"]
    identity = {
        "event_name": _snake(entry.event),
        "hooks": [{name: handler[name] for name in HASHED_FIELDS if name in handler}],
        **({"matcher": entry.matcher} if entry.matcher else {}),
    }
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode(errors='replace')).hexdigest()}"
