"""What an import did."""

import attrs

MAX_PROBLEMS = 1000


@attrs.define
class Stray:
    """A project of the file that no folder on this machine is in, and that may have no remote."""

    project: str
    folder: str
    """Where it was on the machine that exported it."""
    records: int = 0
    remote: bool | None = None
    """`None` where the file does not say."""


@attrs.define
class Outcome:
    imported: int = 0
    unchanged: int = 0
    held: int = 0
    unread: int = 0
    """Those whose first reading is left to the worker."""
    cut: int = 0
    """Those whose quotes were too long to keep whole."""
    quarantined: int = 0
    not_human: int = 0
    """Those of the quarantined that no project would release."""
    bad: int = 0
    problems: list[tuple[int, str]] = attrs.Factory(list)
    """The first bad lines' numbers, and what is wrong with each."""
    gave_up: bool = False
    """Nothing but bad lines came, so the rest of the file was not read."""
    strays: list[Stray] = attrs.Factory(list)
    """The projects that the given directory might have taken in, where it took none."""

    def note(self, line: int, problem: str) -> None:
        self.bad += 1
        if self.bad <= MAX_PROBLEMS:
            self.problems.append((line, problem))
