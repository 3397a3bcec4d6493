"""The options with which `add`, `edit` and `try` write a check and place a habit."""

import json
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import click

from otw.actions.drafting import draft_check, draft_end, draft_list, draft_near
from otw_events.checks import Check, Near
from otw_policies.checks.language import FIELDS, parse_check

F = TypeVar("F", bound=Callable[..., object])


def _read_check(ctx: click.Context, option: click.Parameter, value: str | None) -> Check | None:
    try:
        return None if value is None else parse_check(json.loads(value))
    except (ValueError, RecursionError) as error:
        example = '{"on": "command", "starts": ["npm install"]}'
        raise click.BadParameter(f"{error}. A check looks like {example}") from error


def _many(flag: str, name: str, metavar: str, text: str) -> Callable[[F], F]:
    return click.option(flag, name, metavar=metavar, multiple=True, help=text)


_LISTS = {
    "starts": ("--starts", "COMMAND", "Stop this command."),
    "contains": ("--contains", "TEXT", "Only if the command, the edit or the answer has TEXT."),
    "unless": ("--unless", "TEXT", "Not with this argument or, at the end, once this command ran."),
    "first": ("--first", "COMMAND", "Not once this command has succeeded."),
    "paths": ("--files", "GLOB", "The files whose changes the check looks at."),
    "also": ("--also", "GLOB", "Not if one of these files changed too."),
    "branches": ("--branches", "NAME", "Only on this git branch."),
    "names": ("--names", "TOOL", "Stop this MCP tool."),
}
_FLAGS = {
    "indirect": ("--indirect/--direct", "Also through a runner, a container or ssh."),
    "whole": ("--whole/--substring", "TEXT must not be part of a longer name."),
    "existing": ("--existing/--not-existing", "Only files that are there already."),
    "new": ("--new/--not-new", "Only files that are not there yet."),
}
_OF_CHECK: list[Callable[[Any], Any]] = [
    click.option("--on", type=click.Choice(list(FIELDS)), help="What the check looks at."),
    *(_many(flag, f"check_{name}", *rest) for name, (flag, *rest) in _LISTS.items()),
    *(
        click.option(flag, f"check_{name}", default=None, help=text)
        for name, (flag, text) in _FLAGS.items()
    ),
    click.option("--check", metavar="JSON", callback=_read_check, help="Give it this check."),
    _many("--paths", "paths", "GLOB", "The habit applies only there. !GLOB is an exception."),
    click.option("--no-paths", is_flag=True, help="It applies throughout the project."),
    _many("--near-path", "near_paths", "GLOB", "Show it again when the agent touches these."),
    _many("--near-command", "near_commands", "COMMAND", "Show it again at this command."),
    click.option("--no-near", is_flag=True, help="Do not show it again."),
    click.option("--ask/--no-ask", default=None, help="Ask you before a call that it matches."),
    click.option("--until", metavar="TIME", help="It ends then, as in Friday or 2027-03-01."),
    click.option("--no-until", is_flag=True, help="It has no end."),
]


def check_options(command: F) -> F:
    """The command gets them as keyword arguments, to pass to `changes`."""
    return reduce(lambda wrapped, option: option(wrapped), reversed(_OF_CHECK), command)


def changes(given: dict[str, Any], check: Check | None, near: Near | None) -> dict[str, Any]:
    """What the options change in a habit that has this check and `near`, by `HabitEdited` field."""
    for name in ("paths", "near", "until"):
        if given[f"no_{name}"] and any(v for k, v in given.items() if k.startswith(name)):
            raise click.UsageError(f"--no-{name} contradicts another option.")
    found: dict[str, Any] = {"check": given["check"], "ask": given["ask"]}
    values = {name: given[f"check_{name}"] for name in (*_LISTS, *_FLAGS)}
    fields = {name: value for name, value in values.items() if value not in (None, ())}
    if fields or given["on"]:
        found["check"] = draft_check(given["check"] or check, fields, given["on"])
    if given["paths"] or given["no_paths"]:
        found["paths"] = draft_list("paths", given["paths"])
    if given["near_paths"] or given["near_commands"] or given["no_near"]:
        old = None if given["no_near"] else near
        found["near"] = draft_near(old, paths=given["near_paths"], commands=given["near_commands"])
    if given["until"]:
        found["until"] = draft_end(given["until"])
    found["endless"] = given["no_until"] or None
    return {name: value for name, value in found.items() if value is not None}
