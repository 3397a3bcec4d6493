"""The files that a command plainly writes or deletes, and as much of their text as it shows."""

from collections.abc import Iterator

from otw_events.host import FileChange
from otw_policies.shell import programs
from otw_policies.shell.commands import Command
from otw_policies.shell.syntax import Statement, join_path


def written_files(command: Command) -> Iterator[FileChange]:
    """Paths are from where the line starts."""
    statement = command.statement
    if statement.outputs and not (command.outer and command.outer.statement is statement):
        text = _printed(statement) or (_received(statement) if command.program == "cat" else "")
        for path in filter(_is_file, statement.outputs):
            yield FileChange(path=join_path(statement.directory, path), added=text)
    if (command.known.writes or command.known.output) and not command.arguments.idle:
        paths, added, removed = _written_by_program(command)
        for path in filter(_is_file, paths):
            yield FileChange(path=join_path(command.directory, path), added=added, removed=removed)


def removed_files(command: Command) -> list[str]:
    if not command.known.removes or command.arguments.idle or "--cached" in command.words:
        return []
    operands = command.arguments.operands
    gone = operands if command.known.removes == "all" else operands[:-1]
    return [join_path(command.directory, path) for path in gone if path]


def _is_file(path: str) -> bool:
    return not path.startswith("/dev/") and path.lower() not in ("", "-", "$null", "nul")


def _written_by_program(command: Command) -> tuple[list[str], str, str]:
    """The paths, and the text that they gain and lose."""
    known, arguments = command.known, command.arguments
    operands = [word for word in arguments.operands if word]
    if known.in_place and known.in_place.isdisjoint(arguments.options):
        return [], "", ""
    named = [value for name, value in arguments.values.items() if name in known.output]
    named += [word[len(key) :] for key in known.output for word in operands if word.startswith(key)]
    match known.writes:
        case "all":
            return operands, _received(command.statement), ""
        case "first":
            text = [*(operands if named else operands[1:]), _received(command.statement)]
            source = command.statement.piped_from
            if source and len(source.words) == 1:  # In PowerShell a lone string prints itself.
                text += source.words
            return named or operands[:1], "\n".join(text), ""
        case "last" if len(operands) > 1:
            *sources, target = operands
            into = target.endswith("/") or len(sources) > 1
            names = [source.rstrip("/").rpartition("/")[2] for source in sources]
            return [f"{target.rstrip('/')}/{name}" for name in names] if into else [target], "", ""
        case "script":
            scripts = [value for name, value in arguments.values.items() if name in known.script]
            return operands if scripts else operands[1:], *_substitution(
                [*scripts, *operands, ""][0]
            )
        case "substitution" if operands[2:]:
            return operands[2:], operands[1], operands[0]
    return named, "", ""


def _printed(statement: Statement) -> str:
    words = statement.words
    return " ".join(words[1:]) if words and programs.look_up(words[0].lower()).prints else ""


def _received(statement: Statement) -> str:
    source = statement.piped_from
    if statement.stdin or source is None:
        return statement.stdin
    return source.stdin if len(source.words) == 1 else _printed(source)


def _substitution(script: str) -> tuple[str, str]:
    """The new and the old text of `s/old/new/`."""
    parts = script.split(script[1]) if len(script) > 1 and script[0] == "s" else []
    if len(parts) < len(("s", "old", "new", "flags")):
        return "", ""
    return parts[2].replace("\\", ""), parts[1].replace("\\", "")
