"""otw's entries in a table of the form `{"hooks": {EVENT: [{"hooks": [HANDLER]}]}}`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from otw.api import Finding
from otw_hostadapters.payloads import text
from otw_hostadapters.wiring import findings
from otw_hostadapters.wiring.commands import is_otw, split_line
from otw_hostadapters.wiring.document import Pointer
from otw_hostadapters.wiring.files import Unchangeable
from otw_hostadapters.wiring.settings import Settings, mentions_otw

NAMESAKE = r"(?i)off-?the-?wall|\botw\b"
JAVASCRIPT = r"\b(node|npx|bunx?)\b|\.[cm]?js\b"

Group = Mapping[str, Any]
"""A handler in a list under `hooks`, perhaps with a `matcher`."""


class Entry(NamedTuple):
    """A handler, and where it stands."""

    event: str
    group: int
    position: int
    handler: Mapping[str, Any]
    matcher: object
    alone: bool

    @property
    def command(self) -> list[str]:
        return _command(self.handler)

    @property
    def group_pointer(self) -> Pointer:
        return ("hooks", self.event, self.group)

    @property
    def pointer(self) -> Pointer:
        return (*self.group_pointer, "hooks", self.position)


def group(handler: Mapping[str, Any], matcher: str = "") -> Group:
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}


class HookTable:
    """Where a host tells hooks apart by position, `anchored` says which groups must not shift."""

    def __init__(
        self,
        path: Path,
        host: str,
        cache: str = "",
        anchored: Callable[[str, int], bool] = lambda event, group: False,
    ) -> None:
        self.settings = Settings(path, cache)
        self._document = self.settings.document
        self._path = path
        self._host = host
        self._anchored = anchored

    def entries(self) -> list[Entry]:
        """Find otw's own."""
        return [entry for entry in self._all_entries() if is_otw(entry.command, self._host)]

    def install(self, wanted: Mapping[str, Group]) -> Finding:
        """Leave one entry for each wanted event. One that is there is repaired where it stands."""
        if not self.entries():
            self.settings.begin()
        kept: dict[str, Entry] = {}
        for entry in self.entries():
            if entry.event in wanted and (
                entry.alone or entry.matcher == wanted[entry.event].get("matcher")
            ):
                kept.setdefault(entry.event, entry)
        for event, entry in kept.items():
            if entry.alone:
                self._document.replace(entry.group_pointer, wanted[event])
            else:
                self._document.replace(entry.pointer, wanted[event]["hooks"][0])
        places = {entry.pointer for entry in kept.values()}
        self._remove([entry for entry in self.entries() if entry.pointer not in places])
        for event in (event for event in wanted if event not in kept):
            self.settings.open(("hooks", event), list)
            self._document.add(("hooks", event), wanted[event])
        changed = self._document.text != self.settings.file.text
        self.settings.save()
        return findings.installed(self._path, changed=changed)

    def uninstall(self) -> Finding:
        if entries := self.entries():
            self._remove(entries)
            self.settings.close(("hooks",))
            self.settings.restore()
        return findings.uninstalled(self._path, changed=bool(entries))

    def check(self, groups_for: Callable[[Sequence[str]], Mapping[str, Group]]) -> Finding:
        """Compare the entries with those that installing their command would write."""
        entries = self.entries()
        if not entries:
            return findings.absent(self._path, self._host)
        wanted = groups_for([entries[0].command[0], self._host])
        if missing := sorted(wanted.keys() - {entry.event for entry in entries}):
            message = f"{self._path} lacks otw's {', '.join(missing)} hook."
            return findings.miswired("fail", message, self._host)
        if len(entries) != len(wanted) or any(
            group(entry.handler, str(entry.matcher or "")) != wanted[entry.event]
            for entry in entries
        ):
            return findings.altered(self._path, self._host)
        return findings.intact(self._path)

    def namesakes(self) -> Iterator[Finding]:
        """Point out the JavaScript Off the Wall's hooks, which are the user's to remove."""
        commands = (
            " ".join(entry.command)
            for entry in self._all_entries()
            if not is_otw(entry.command, self._host)
        )
        if any(re.search(NAMESAKE, line) and re.search(JAVASCRIPT, line) for line in commands):
            yield Finding(
                status="warn",
                subject="JavaScript hooks",
                message=f"{self._path} also runs the JavaScript Off the Wall.",
                fix="Remove its hooks from that file, or the model may get each quote twice.",
            )

    def _all_entries(self) -> Iterator[Entry]:
        for event, groups in self.settings.expect(("hooks",), dict).items():
            if isinstance(groups, list):
                yield from _entries(event, groups)

    def _remove(self, entries: Sequence[Entry]) -> None:
        for entry in reversed(entries):
            groups = self._document.get(("hooks", entry.event))
            later = range(entry.group + 1, len(groups))
            if len(groups[entry.group]["hooks"]) > 1:
                self._document.remove(entry.pointer)
            elif any(self._anchored(entry.event, index) for index in later):
                self._document.replace(entry.group_pointer, {"hooks": []})
            else:
                self._document.remove(entry.group_pointer)
                self.settings.close(("hooks", entry.event))


def is_wired(path: Path, host: str) -> bool:
    try:
        return bool(HookTable(path, host).entries())
    except Unchangeable:
        return mentions_otw(path)


def _entries(event: str, groups: Sequence[object]) -> Iterator[Entry]:
    for index, found in enumerate(groups):
        if isinstance(found, dict) and isinstance(handlers := found.get("hooks"), list):
            alone = len(handlers) == 1
            for position, handler in enumerate(handlers):
                if isinstance(handler, dict):
                    yield Entry(event, index, position, handler, found.get("matcher"), alone)


def _command(handler: Mapping[str, Any]) -> list[str]:
    """With `args` the command is a program's path, and without them a line for a shell."""
    if isinstance(args := handler.get("args"), list):
        return [text(handler, "command"), *map(str, args)]
    return split_line(text(handler, "command"))
