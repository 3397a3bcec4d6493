"""Says in plain words what a check stops."""

from collections.abc import Sequence

from otw_events.checks import Check, Near

MAX_NAMED = 4

_NAMES = {
    ":emoji:": "an emoji",
    ":table:": "a table",
    ":heading:": "a heading",
    ":bullet:": "a bulleted list",
    ":bold:": "bold text",
    ":test:": "a test run",
    ":lint:": "a linter",
    ":format:": "a formatter",
    ":typecheck:": "a type check",
    ":build:": "a build",
}


def describe(check: Check, paths: Sequence[str] = (), ask: bool = False) -> str:
    """A sentence without its full stop, such as "Stops `git push` on `main`"."""
    at_call = check.on in ("command", "file", "tool")
    verb = "Sends back" if not at_call else "Asks you before" if ask else "Stops"
    return f"{verb} {_target(check)}{_where(paths)}"


def describe_enforcement(
    checks: Sequence[Check], paths: Sequence[str], near: Near | None, *, ask: bool = False
) -> str:
    """All that a habit does beyond being recalled, in whole sentences."""
    said = [describe(check, paths, ask) for check in checks]
    said = said or [f"A reminder only{_where(paths, 'for')}: it stops nothing"]
    if near and (near.paths or near.commands):
        moments = [f"touches {any_of(near.paths)}"] * bool(near.paths)
        moments += [f"runs {any_of(near.commands)}"] * bool(near.commands)
        said.append(f"Shown again when the agent {' or '.join(moments)}")
    return " ".join(f"{each}." for each in said)


def _target(check: Check) -> str:
    files = _files(check.paths) + " that is there already" * check.existing
    match check.on:
        case "command":
            return _command(check)
        case "file" if check.new:
            return f"creating {files}" + f" with {any_of(check.contains)}" * bool(check.contains)
        case "file" if check.contains:
            return f"adding {any_of(check.contains)} to {files}"
        case "file":
            return f"changing {files}"
        case "tool":
            return f"calling {any_of(check.names)}"
        case "finish":
            return f"a turn that changes {files}{_until(check, check.unless, 'afterwards')}"
        case "answer":
            text = f"an answer with {any_of(check.contains)}"
            return text + _until(check, check.unless, "since the last change")


def _command(check: Check) -> str:
    text = any_of(check.starts) or "any command"
    if check.contains:
        text += f" with {any_of(check.contains)}"
    if check.unless:
        text += f" without {any_of(check.unless).replace('`*`', 'an operand')}"
    if check.branches:
        text += f" on {any_of(check.branches)}"
    if check.paths or check.also:
        return (
            f"{text} after a change to {_files(check.paths)}{_until(check, check.first, 'since')}"
        )
    return text + _until(check, check.first, "first")


def _until(check: Check, commands: Sequence[str], when: str) -> str:
    ways = [f"{any_of(commands)} has passed {when}"] * bool(commands)
    if len(check.also) > 1 and set(check.also) == set(check.paths):
        ways.append("all of them have changed")
    elif check.also:
        ways.append(f"{any_of(check.also)} has changed too")
    return f", unless {' or '.join(ways)}" if ways else ""


def _files(patterns: Sequence[str]) -> str:
    wanted, excepted = _split(patterns)
    named = "" if wanted in (["*"], ["**"]) else any_of(wanted)
    return (named or "any file") + (f" (but not {any_of(excepted)})" if excepted else "")


def _where(patterns: Sequence[str], within: str = "only in") -> str:
    wanted, excepted = _split(patterns)
    only = f", {within} {any_of(wanted)}" if wanted else ""
    return only + (f", except in {any_of(excepted)}" if excepted else "")


def _split(patterns: Sequence[str]) -> tuple[list[str], list[str]]:
    wanted = [each for each in patterns if not each.startswith("!")]
    return wanted, [each[1:] for each in patterns if each.startswith("!")]


def any_of(entries: Sequence[str]) -> str:
    names = [_name(each) for each in entries]
    if len(names) > MAX_NAMED:
        names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _name(entry: str) -> str:
    if "&&" in entry:
        return " and ".join(_name(part.strip()) for part in entry.split("&&"))
    if entry.startswith("^") and entry[1:]:
        return f"`{entry[1:]}` at the start"
    return _NAMES.get(entry, f"`{entry}`")
