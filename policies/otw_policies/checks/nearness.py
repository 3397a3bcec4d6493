"""Whether a call touches what a habit is about."""

from collections.abc import Iterator, Sequence

from otw_events.checks import Check, Near
from otw_policies.checks.calls import Call
from otw_policies.checks.globs import Globs
from otw_policies.checks.index import Key
from otw_policies.checks.language import MAX_ENTRIES
from otw_policies.shell.phrases import Phrase

TURNS_BETWEEN_REMINDERS = 10


class Vicinity:
    """A `Near` that is ready to match, within its habit's `paths`."""

    def __init__(self, near: Near, paths: Sequence[str] = ()) -> None:
        self._files = Globs(near.paths) if near.paths else None
        self._commands = [Phrase(text) for text in near.commands]
        self._area = Globs(paths) if paths else None

    def keys(self) -> Iterator[Key]:
        yield from (("command", phrase.key) for phrase in self._commands)
        yield from (("touch", key) for key in (self._files.index_keys() if self._files else ()))

    def is_touched_by(self, call: Call) -> bool:
        for step in call.steps:
            spots = [spot for spot in step.touched if not self._area or self._area.cover(spot)]
            if self._files and any(map(self._files.cover, spots)):
                return True
            command = step.command
            if spots and command and any(each.is_done_by(command) for each in self._commands):
                return True
        return False


def near_of(check: Check) -> Near | None:
    """The moments when a check's habit is worth showing, if the check may not interrupt."""
    commands = check.starts if check.on == "command" else ()
    paths = () if commands else check.paths
    return Near(paths=paths, commands=commands) if commands or paths else None


def joined(one: Near | None, other: Near | None) -> Near | None:
    if not (one and other):
        return one or other
    return Near(
        paths=tuple(dict.fromkeys(one.paths + other.paths))[-MAX_ENTRIES:],
        commands=tuple(dict.fromkeys(one.commands + other.commands))[-MAX_ENTRIES:],
    )
