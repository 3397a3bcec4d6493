"""A tool call, read once into the steps that checks look at."""

from collections.abc import Iterator
from functools import cached_property

import attrs

from otw_events.host import FileChange, ToolRequested
from otw_policies.checks.globs import Spot, locate
from otw_policies.checks.scene import Scene
from otw_policies.shell import branches, phrases
from otw_policies.shell.commands import Command, split_commands
from otw_policies.shell.syntax import join_path
from otw_policies.shell.writes import removed_files, written_files


@attrs.frozen
class Write:
    spot: Spot
    path: str
    added: str = ""
    removed: str = ""


@attrs.define(slots=False, kw_only=True)
class Step:
    """One simple command of a line, or all that another tool does."""

    scene: Scene
    start: str
    """The directory that the call starts in."""
    command: Command | None = None
    tool: str = ""
    """The name of an MCP tool."""
    writes: tuple[Write, ...] = ()
    deletes: tuple[Spot, ...] = ()
    reads: tuple[Spot, ...] = ()
    switched_to: str = ""
    """The branch that an earlier command of the line checked out."""

    @cached_property
    def directory(self) -> str:
        return join_path(self.start, self.command.directory if self.command else "")

    @property
    def saves_output(self) -> bool:
        """As in `pytest | tee log`, where the log is no change that the tests have missed."""
        is_tee = self.command is not None and self.command.program == "tee"
        return is_tee and not any(write.added for write in self.writes)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(phrases.keys(self.command) if self.command else ())

    @cached_property
    def folder(self) -> Spot:
        return place(self.directory, self.scene).as_folder()

    @cached_property
    def named(self) -> dict[str, Spot]:
        """A command's operands, each as the path that it may be."""
        command = self.command
        if not command or command.known.prints or "remote" in (command.carries, command.through):
            return {}
        words = [word for word in command.arguments.operands if word and "\n" not in word]
        return {word: place(join_path(self.directory, word), self.scene) for word in words}

    @cached_property
    def touched(self) -> tuple[Spot, ...]:
        """Whatever it reads, writes, names or works in."""
        opened = (*self.reads, *self.deletes, *self.named.values())
        return (
            *(write.spot for write in self.writes),
            *opened,
            *(spot.as_folder() for spot in opened),
            *([self.folder] if self.command else []),
        )

    @cached_property
    def branches(self) -> list[str]:
        """Those that its command acts on, as far as they are known."""
        assert self.command
        found = []
        for name in branches.acted_on(self.command):
            if name not in (branches.CURRENT, branches.PUSHED):
                found.append(name)
            elif self.command.through != "remote" and (
                current := self.switched_to or self.scene.branch(self.directory)
            ):
                pushed = name == branches.PUSHED
                found.append(self.scene.push_target(self.directory, current) if pushed else current)
        return found

    @cached_property
    def text(self) -> str:
        """Its command as written, and as the shell reads it, with its heredoc."""
        assert self.command
        statement = self.command.statement
        spelled = " ".join((*self.command.front, *self.command.words))
        return f"{statement.source}\n{spelled} \n{statement.stdin}"

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()


@attrs.frozen
class Call:
    steps: tuple[Step, ...]

    @property
    def changes(self) -> list[FileChange]:
        """The files that it writes, with paths from the root where they lie inside."""
        writes = (write for step in self.steps for write in step.writes)
        return [FileChange(path=str(w.spot), added=w.added, removed=w.removed) for w in writes]


def read_call(call: ToolRequested, scene: Scene) -> Call:
    start = join_path(scene.cwd, call.directory)
    own = Step(
        scene=scene,
        start=start,
        tool=call.tool if call.action == "mcp" else "",
        writes=tuple(_write(change, start, scene) for change in call.changes),
        reads=tuple(place(join_path(start, path), scene) for path in call.reads),
    )
    commands = _commands(call.command, start, scene) if call.action == "command" else ()
    return Call((own, *commands) if own.tool or own.writes or own.reads else tuple(commands))


def place(path: str, scene: Scene) -> Spot:
    """The root has had its links followed, so a path that seems to lie outside it may not."""
    spot = locate(path, scene.root)
    return spot if spot.inside else locate(scene.real(path), scene.root)


def _write(change: FileChange, start: str, scene: Scene) -> Write:
    path = join_path(start, change.path)
    return Write(place(path, scene), path, change.added, change.removed)


def _commands(line: str, start: str, scene: Scene) -> Iterator[Step]:
    def alias(directory: str, name: str) -> str:
        return scene.alias(join_path(start, directory), name)

    switched: dict[str, str] = {}
    for command in split_commands(line, carried=True, aliases=alias):
        step = Step(scene=scene, start=start, command=command)
        if command.through != "remote":
            step.writes = tuple(_write(each, start, scene) for each in written_files(command))
            step.deletes = tuple(place(join_path(start, p), scene) for p in removed_files(command))
            if switched:
                step.switched_to = switched.get(command.directory, "")
            if branch := branches.switched_to(command):
                switched[command.directory] = branch
        yield step
