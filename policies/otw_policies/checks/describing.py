"""Says in plain words what a check stops."""

from collections.abc import Sequence

from otw_events.checks import Check, Near
from otw_policies.checks.language import ANY_EMOJI

MAX_NAMED = 4

_SHAPES = {
    ANY_EMOJI: "an emoji",
    ":table:": "a table",
    ":heading:": "a heading",
    ":bullet:": "a bulleted list",
    ":bold:": "bold text",
}


def describe(check: Check, paths: Sequence[str] = (), ask: bool = False) -> str:
    """A sentence without its full stop, such as "Stops `git push` on `main`"."""
    at_call = check.on in ("command", "file", "tool")
    verb = "Sends back" if not at_call else "Asks you before" if ask else "Stops"
    return f"{verb} {_target(check)}{_where(paths)}"


def describe_near(near: Near) -> str:
    moments = [f"touches {_any(near.paths)}"] * bool(near.paths)
    moments += [f"runs {_any(near.commands)}"] * bool(near.commands)
    return f"Shown again when the agent {' or '.join(moments)}"


def _target(check: Check) -> str:
    files = _files(check.paths)
    match check.on:
        case "command":
            return _command(check)
        case "file" if check.contains:
            return f"adding {_any(check.contains)} to {files}"
        case "file":
            return f"changing {files}"
        case "tool":
            return f"calling {_any(check.names)}"
        case "finish":
            return f"a turn that changes {files}{_until(check, check.unless, 'afterwards')}"
        case "answer":
            text = f"an answer with {_any(check.contains)}"
            return text + _until(check, check.unless, "since the last change")


def _command(check: Check) -> str:
    text = _any(check.starts) or "any command"
    if check.contains:
        text += f" with {_any(check.contains)}"
    if check.unless:
        text += f" without {_any(check.unless)}"
    if check.branches:
        text += f" on {_any(check.branches)}"
    if check.paths or check.also:
        return (
            f"{text} after a change to {_files(check.paths)}{_until(check, check.first, 'since')}"
        )
    return text + _until(check, check.first, "first")


def _until(check: Check, commands: Sequence[str], when: str) -> str:
    ways = [f"{_any(commands)} has passed {when}"] * bool(commands)
    if len(check.also) > 1 and set(check.also) == set(check.paths):
        ways.append("all of them have changed")
    elif check.also:
        ways.append(f"{_any(check.also)} has changed too")
    return f", unless {' or '.join(ways)}" if ways else ""


def _files(patterns: Sequence[str]) -> str:
    wanted, excepted = _split(patterns)
    return (_any(wanted) or "any file") + (f" (but not {_any(excepted)})" if excepted else "")


def _where(patterns: Sequence[str]) -> str:
    wanted, excepted = _split(patterns)
    only = f", only in {_any(wanted)}" if wanted else ""
    return only + (f", except in {_any(excepted)}" if excepted else "")


def _split(patterns: Sequence[str]) -> tuple[list[str], list[str]]:
    wanted = [each for each in patterns if not each.startswith("!")]
    return wanted, [each[1:] for each in patterns if each.startswith("!")]


def _any(entries: Sequence[str]) -> str:
    names = [_name(each) for each in entries]
    if len(names) > MAX_NAMED:
        names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _name(entry: str) -> str:
    if entry == "*":
        return "an operand"
    if entry.startswith("^") and entry[1:]:
        return f"`{entry[1:]}` at the start"
    return _SHAPES.get(entry, f"`{entry}`")
