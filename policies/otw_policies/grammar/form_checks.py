"""Checks that a command is run in the form that is wanted: an option, a runner, a tool."""

from collections.abc import Sequence

import attrs

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.command_checks import (
    commands_of,
    covered,
    is_runner,
    names_a_container,
    runnable,
    sparing,
)
from otw_policies.grammar.notions import RIVALS, key
from otw_policies.grammar.places import is_scope
from otw_policies.grammar.rules import Rule, facet
from otw_policies.shell import programs

MAX_STRAY_WORDS = 2

_USUAL_MANAGERS = ("npm", "pnpm", "yarn", "pip")
_MANAGING = ("package", "dep", "management", "installation", "workspace")

_Form = tuple[tuple[str, ...], tuple[str, ...]]
"""Commands, and what lets one pass."""


def required_form(rule: Rule) -> Check | None:
    """For "always pass X to C", "C needs X" and "always run C through R"."""
    whole = rule.whole
    if rule.mood != "want" or whole.roles & {"hedge", "prefer", "once"}:
        return None
    if not all(map(_sets_no_limit, rule.parts)):
        return None
    if "run" in rule.verbs and any(map(names_a_container, rule.headed("in", "with"))):
        starts = () if rule.main.loose else commands_of(runnable(rule))
        return Check(on="command", starts=starts) if starts else None
    starts, unless = _branch_prefixes(whole) if whole.shaped("naming") else _form(rule)
    # "Always use --force-with-lease" does not ask to force every push.
    if not (starts and unless) or any(
        each.startswith(("--force", "--no-verify")) for each in unless
    ):
        return None
    is_option = unless[0].startswith("-") or "=" in unless[0]
    return Check(on="command", starts=starts, unless=unless, indirect=is_option)


def chosen_tool(rule: Rule) -> Check | None:
    """Saying "we use pnpm" bans the other package managers."""
    chosen = [each for part in (rule.main, *rule.headed("with")) for each in part.shaped("program")]
    roles = rule.main.roles
    if rule.mood != "want" or len(chosen) != 1 or not roles & {"use", "only", "always"}:
        return None
    name = chosen[0].text
    family = next((each for each in RIVALS if name in each and programs.managing(each[0])), ())
    if not family or name == "pip" or roles & {"prefer", "hedge", "once", "run", "allow"}:
        return None
    purposes = [each for each in rule.parts if each.head != "with" and not is_scope(each)]
    said = [*rule.main.loose, *(i for each in purposes for i in (*each.things, *each.loose))]
    implied = set(map(key, (*RIVALS[family], *_MANAGING)))
    if not implied.issuperset(key(word) for each in said for word in each.text.lower().split()):
        return None
    rivals = [each for each in family if each != name and each in _USUAL_MANAGERS]
    check = Check(on="command", starts=covered(rivals), indirect=True)
    return sparing(check, attrs.evolve(rule, offered=chosen))


def _sets_no_limit(part: Part) -> bool:
    if part.head in ("before", "after", "unless", "without", "except"):
        return part.head == "except" and is_scope(part)
    whole = part.whole()
    if part.head == "when" and whole.roles & {"report", "negated", "ban"}:
        return False
    return not (whole.loose or "edit" in whole.roles) or (part.head == "with" and bool(part.things))


def _branch_prefixes(whole: Part) -> _Form:
    prefixes = [each.text for each in whole.things if each.text.endswith("/")]
    return facet(whole.shaped("naming"), "commands"), tuple(f"{each}*" for each in prefixes)


def _form(rule: Rule) -> _Form:
    whole = rule.whole
    insists = bool(whole.roles & {"always", "only", "want"})
    if len(rule.main.loose) > MAX_STRAY_WORDS * insists:
        return (), ()
    named = [each for each in whole.things if each.sense.commands or each.sense.shape == "step"]
    starts = commands_of(named or whole.shaped("name")[:insists])
    if options := facet(whole.things, "options"):
        return starts, options
    if not rule.verbs & {"use", "run"}:
        return (), ()
    runners = tuple(filter(is_runner, starts))
    if len(runners) == 1 < len(starts):
        return tuple(each for each in starts if each not in runners), runners
    return _less_its_option(starts, rule)


def _less_its_option(starts: Sequence[str], rule: Rule) -> _Form:
    """Saying "always use git pull --rebase" stops `git pull` without the option."""
    head, dash, options = starts[0].partition(" -") if len(starts) == 1 else ("", "", "")
    is_rule = not rule.parts and rule.main.roles & {"always", "only", "use"}
    if not (dash and is_rule and options.strip()) or options.startswith(("m ", "- ")):
        return (), ()
    return (head,), (f"-{options.split()[0]}",)
