"""Checks that ban a command, an option of it, a branch for it, or text in its message."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import attrs

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.notions import (
    GENERAL_PROGRAMS,
    PLAIN_PROGRAMS,
    SUBCOMMANDS,
    VENDORS,
    Sense,
)
from otw_policies.grammar.places import is_scope, place_of
from otw_policies.grammar.rules import Rule, are_idle, facet, strays
from otw_policies.grammar.shapes import is_host
from otw_policies.shell import programs

MAX_STRAY_WORDS = 2

_ON_A_BRANCH = ("git commit", "git push", "git merge", "git rebase", "git reset", "gh pr merge")
_TRUNKS = frozenset({"main", "master", "trunk", "develop"})
_ENVIRONMENTS = {"prod": "prod", "production": "prod", "staging": "staging"}
_IN_PLACE = ("sed", "perl")
_BARE_RUNNERS = ("uv", "poetry", "pipenv", "npx", "fvm", "bunx")
_RUNNING_THEIR_OWN = ("cargo", "docker", "dotnet", "flutter", "gh", "go", "make", "npm")
_ANY_OPERAND = ("*", "-k", "-t", "-m", "-p", "-run", "--filter", "--tests")
_OPERANDS = (
    "args argument arguments file files filter name naming package path specifying target".split()
)


@attrs.define
class _Ban:
    """What a ban's parts have said so far."""

    starts: tuple[str, ...]
    options: tuple[str, ...]
    contains: tuple[str, ...]
    unless: tuple[str, ...]
    branches: tuple[str, ...]
    indirect: bool = True


def banned_command(rule: Rule) -> Check | None:
    if rule.mood != "ban" or rule.is_hedged:
        return None
    rule = _on_its_branch(_by_its_option(_by_its_means(rule)))
    main = rule.main
    named, branches, texts = runnable(rule), main.shaped("branch"), main.shaped("sql", "trailer")
    texts += [each for each in main.things if named and is_host(each.text)]
    options = [each for each in main.having("options") if each.text[0] == "-" or "=" in each.text]
    is_text = main.shaped("sql") or (named and rule.verbs == {"add"} and not main.shaped("act"))
    is_for_files = is_text and any(map(place_of, rule.headed("in", "to")))
    hosts = main.shaped("container") if facet(rule.whole.things, "options") else []
    if is_for_files or not _is_plain(rule, [*named, *options, *branches, *texts, *hosts]):
        return None
    # "Pytest only with a file, never bare" and "never the whole suite" ban it without an operand.
    is_bare = main.says("bare") and not any(map(is_runner, facet(rule.offered, "commands")))
    needs_operand = "whole" in main.roles or (is_bare and not rule.clause.main.things)
    ban = _Ban(
        starts=commands_of(named) or facet(texts, "commands") or _offered_for(options, rule),
        options=facet(options, "options"),
        contains=facet(texts, "code"),
        unless=facet(named, "spares") + _ANY_OPERAND * needs_operand,
        branches=facet(branches, "branches"),
    )
    check = _as_check(ban) if all(_takes(ban, part, rule) for part in rule.parts) else None
    return check and sparing(check, rule)


def banned_in_messages(rule: Rule) -> Check | None:
    """For "no emoji in commit messages"."""
    places = rule.headed("in", "to", "when")
    carriers = [each for part in places for each in part.shaped("message", "act")]
    carriers += rule.main.shaped("message")
    texts = rule.main.shaped("speech", "quote", "trailer")
    if rule.verbs & {"say", "add"}:
        texts += [i for i in rule.main.items[1:] if i.text[:1].isupper() and i.role != "ban"]
    if rule.mood != "ban" or not (carriers and texts) or any(strays(rule.main, texts + carriers)):
        return None
    contains = dict.fromkeys(text for each in texts for text in each.sense.code or [each.text])
    return Check(on="command", starts=facet(carriers, "commands"), contains=tuple(contains))


def banned_tool(rule: Rule) -> Check | None:
    names = tuple(each.text for each in rule.main.shaped("tool"))
    is_plain = rule.mood == "ban" and not (rule.parts or rule.main.loose)
    return Check(on="tool", names=names) if names and is_plain else None


def runnable(rule: Rule) -> list[Item]:
    """The things of a rule's main part that are meant as commands."""
    is_run = "run" in rule.verbs
    has_option = bool(facet(rule.clause.items, "options"))

    def is_meant(thing: Item) -> bool:
        sense = thing.sense
        if thing.text in VENDORS:
            has_form = any(thing.text in each for each in facet(rule.offered, "commands"))
            is_tool = is_run or rule.asks or rule.says("bare", "cli", "commands", "directly")
            return is_tool or has_form or has_option or thing.marked
        if sense.shape == "name":
            return has_option or (is_run and thing.marked)
        is_text = sense.shape in ("message", "naming", "trailer")
        return not is_text and bool(sense.commands or (is_run and sense.steps))

    return list(filter(is_meant, rule.main.things))


def commands_of(things: Sequence[Item]) -> tuple[str, ...]:
    """A command that is spelled out stands for the step that is named beside it."""
    spelled = [each for each in things if each.sense.shape != "step"] or things
    named = (each.sense.commands or each.sense.steps for each in spelled)
    return tuple(dict.fromkeys(command for each in named for command in each))


def covered(commands: Iterable[str]) -> tuple[str, ...]:
    return tuple(each for command in commands for each in programs.managing(command) or [command])


def is_runner(command: str) -> bool:
    program, *rest = command.split()
    if not rest:
        return program in _BARE_RUNNERS
    return rest in (["run"], ["exec"]) and program not in _RUNNING_THEIR_OWN


def names_a_container(part: Part) -> bool:
    return bool(part.whole().shaped("container")) or part.whole().says("docker")


def sparing(check: Check, rule: Rule) -> Check:
    """Let pass the forms of a banned command that the same words offer or allow."""
    banned = {word for each in check.starts + check.contains for word in each.split()}
    longer = tuple(f"{each}-" for each in check.contains)
    unless = [
        *check.unless,
        *(each for each in facet(rule.allowed, "options") if each not in banned),
    ]
    unless += [each for each in facet(rule.offered, "options") if each.startswith(longer)]
    for form in facet([*rule.offered, *rule.allowed], "commands"):
        spared = "" if form in check.starts else _beyond(form, check.starts)
        unless += [spared, f"./{spared}"] if spared[:1].isalpha() and "/" in spared else [spared]
    return attrs.evolve(check, unless=tuple(dict.fromkeys(filter(None, unless))))


def _offered_for(options: Sequence[Item], rule: Rule) -> tuple[str, ...]:
    """In "git push --force-with-lease, never --force", the option is that command's."""
    forms = (each.partition(" -") for each in facet(rule.offered, "commands"))
    longer = tuple(f"{each}-" for each in facet(options, "options"))
    return tuple(head for head, _, rest in forms if f"-{rest}".startswith(longer))


def _by_its_means(rule: Rule) -> Rule:
    """Saying "don't kill things with pkill" bans pkill."""
    purposes = [each for each in rule.headed("to", "for") if "edit" in each.roles]
    if purposes and rule.says(*_IN_PLACE):
        return rule.recast(
            Part(items=[_doing(i, "-i") for i in rule.main.items]), *rule.besides(*purposes)
        )
    means = next((each for each in rule.headed("with") if each.having("commands", "options")), None)
    if means is None or ("run" in rule.verbs and not means.having("commands")):
        return rule
    named = rule.main.having("commands", "options") + rule.main.shaped("sql")
    # In "don't update jest snapshots with -u", the option says all that the other words do.
    if [each.sense.shape for each in (*named, *means.things)] == ["program", "option"]:
        return rule.recast(Part(items=named), *rule.parts)
    is_act = bool(named) and named[0].sense.shape == "act"
    if is_act and (narrowed := _by_its_program(named[0], means)):
        main = Part(items=[narrowed if each is named[0] else each for each in rule.main.items])
        return rule.recast(main, *rule.besides(means))
    # "Skipping hooks" has an option of its own, for which the variable stands.
    is_set = (
        is_act and " -" in named[0].sense.commands[0] and _variables(facet(means.things, "options"))
    )
    if named and not (is_set or (is_act and means.shaped("command"))):
        return rule
    # "Don't restart services with systemctl" bans only that subcommand.
    verb = next((each.text for each in rule.main.loose[:1] if each.text in SUBCOMMANDS), "")
    verb = "-i" if "edit" in rule.verbs and means.says(*_IN_PLACE) else "" if rule.offered else verb
    main = Part(items=[Item("use", "use"), *(_doing(each, verb) for each in means.items)])
    if not (rule.offered or GENERAL_PROGRAMS.isdisjoint(facet(main.things, "commands"))):
        return rule
    return rule.recast(main, *rule.besides(means))


def _by_its_program(act: Item, means: Part) -> Item | None:
    """To "publish with npm" is that program's way to publish."""
    tools = facet(means.shaped("program"), "commands")
    commands = tuple(each for each in act.sense.commands if each.split()[0] in tools)
    return act._replace(sense=attrs.evolve(act.sense, commands=commands)) if commands else None


def _variables(options: Sequence[str]) -> tuple[str, ...]:
    return tuple(each for each in options if each[0] != "-")


def _doing(tool: Item, argument: str) -> Item:
    is_plain = tool.text in PLAIN_PROGRAMS and not argument.startswith("-")
    if tool.sense.shape != "program" or argument in tool.text or is_plain:
        return tool
    return tool._replace(sense=attrs.evolve(tool.sense, commands=(f"{tool.text} {argument}",)))


def _by_its_option(rule: Rule) -> Rule:
    """In "never update jest snapshots (-u)", the brackets say all that the other words do."""
    if "namely" not in rule.main.roles:
        return rule
    spelled = Part(items=rule.main.shaped("command", "program", "option"))
    if spelled.having("options") and spelled.having("commands"):
        return rule.recast(spelled, *rule.parts)
    # In "docker volumes (docker volume rm)", the program only says whose they are.
    led = {each.split()[0] for each in facet(spelled.shaped("command"), "commands")}
    main = attrs.evolve(rule.main, items=[i for i in rule.main.items if i.text not in led])
    return rule.recast(main, *rule.parts)


def _on_its_branch(rule: Rule) -> Rule:
    """To work on a branch, or touch it, is to commit or push there."""
    things = rule.whole.things
    is_work = rule.says("work", "working") or rule.verbs == {"edit"} or "banned" in rule.main.roles
    is_trunk = things == rule.whole.shaped("branch") and _TRUNKS.issuperset(
        facet(things, "branches")
    )
    if not (is_work and things and is_trunk):
        return rule
    act = Item("commit", "thing", Sense("act", commands=("git commit", "git push")))
    # "On a feature branch" is where the work goes instead.
    parts = [each for each in rule.parts if each.things or not each.says("branch")]
    return rule.recast(Part(items=[act, *rule.main.things, *rule.main.loose]), *parts)


def _is_plain(rule: Rule, used: Sequence[Item]) -> bool:
    """No other word narrows what is named, as in "push broken code"."""
    main = rule.main
    shapes = {each.sense.shape for each in used}
    is_spelled_out = "namely" in main.roles and "edit" not in rule.verbs
    using = {"run", "use", "add", "pass"} | ({"say"} if shapes == {"trailer"} else set())
    if rule.verbs - using and not (is_spelled_out or rule.says("open")):
        return "create" in rule.verbs and shapes <= {"act", "trailer"}
    before, after = strays(main, used)
    after = [each for each in after if each.text.lower() != "suite"]
    neighbours = set(pairwise(each.sense.shape for each in main.items))
    if ("act", "command") in neighbours:  # The second is what is committed, or pushed.
        return False
    if shapes & {"command", "option", "sql", "trailer"}:
        return are_idle(before) and len(after) <= MAX_STRAY_WORDS
    return not (before or after or ("act", "act") in neighbours)


def _takes(ban: _Ban, part: Part, rule: Rule) -> bool:
    """Add what a part says to the ban, if a check can say it."""
    whole = part.whole()
    commands, options = commands_of(whole.having("commands")), facet(whole.things, "options")
    is_outside = part.head == "except" and names_a_container(part)
    if is_outside or [each.text for each in part.loose] == ["host"]:
        ban.indirect = False
    elif part.head in ("without", "except", "unless"):
        forms = tuple(filter(None, (_beyond(each, ban.starts) for each in commands)))
        spared = forms + (options or _ANY_OPERAND * whole.says(*_OPERANDS))
        ban.unless += spared
        is_by_review = ban.branches and "gh pr create" in commands
        return bool(spared or is_by_review or (part.head == "except" and is_scope(part)))
    elif options and part.head in ("with", "in"):
        is_said_already = rule.main.shaped("act") and " -" in ban.starts[0]
        ban.options += () if is_said_already else options
    elif commands and not whole.loose and (ban.options or ban.contains):
        ban.starts = ban.starts or commands
    else:
        return _takes_a_target(ban, whole) or _narrows_nothing(ban, part, rule)
    return True


def _takes_a_target(ban: _Ban, part: Part) -> bool:
    """Add the branches or the environment that a command must keep away from."""
    names = facet(part.things, "branches") if part.head in ("to", "in", "when") else ()
    if names and any(each.startswith(_ON_A_BRANCH) for each in ban.starts):
        if part.loose or not (part.shaped("branch") or part.says("branch") or part.head == "to"):
            return False
        ban.branches += tuple(each.removeprefix("origin/") for each in names)
        return True
    if hosts := tuple(each.text for each in part.things if is_host(each.text)):
        ban.contains += hosts
        return bool(ban.starts)
    if ban.contains:
        return [each.text for each in part.loose] in (["db"], ["database"]) and not part.things
    ban.contains = tuple(_ENVIRONMENTS[each] for each in names if each in _ENVIRONMENTS)
    return bool(ban.contains)


def _narrows_nothing(ban: _Ban, part: Part, rule: Rule) -> bool:
    if part.head == "in":
        # A statement is only ever run in its own client.
        return is_scope(part) or bool(ban.contains and not ban.starts and not part.loose)
    is_choice = bool(rule.offered) or any(map(programs.managing, ban.starts))
    is_limit = part.having("branches") or part.says("this")
    is_purpose = part.word in ("for", "to") and not is_limit
    return (is_choice and is_purpose) or (part.word == "to" and part.says("origin", "remote"))


def _as_check(ban: _Ban) -> Check | None:
    starts, contains = ban.starts, ban.contains
    if starts:
        # In its client, a statement's keyword is one in any case.
        lowered = (each.lower() for each in contains if each.isalpha())
        contains = tuple(dict.fromkeys((*contains, *lowered)))
    if starts and _variables(ban.options):
        contains += ban.options
    elif ban.options and starts:
        starts = tuple(f"{command} {option}" for command in starts for option in ban.options)
    elif ban.options:
        # One letter means something else to each program.
        contains += tuple(each for each in ban.options if len(each) > len("-p"))
    elif not (ban.unless or contains):
        starts = covered(starts)
    has_a_branch = any(each.startswith(_ON_A_BRANCH) for each in starts)
    if not (starts or contains) or (ban.branches and not has_a_branch):
        return None
    return Check(
        on="command",
        starts=starts,
        contains=contains,
        unless=ban.unless,
        branches=ban.branches,
        indirect=ban.indirect and bool(starts),
        whole=bool(ban.options and not starts),
    )


def _beyond(form: str, starts: Iterable[str]) -> str:
    """What tells an offered form from a banned command that it would be taken for."""
    words = form.split()
    names = [each.rpartition("/")[2] for each in words]
    for banned in (each.split() for each in starts):
        if banned[0] not in names:
            is_twin = programs.look_up(words[0]).name == banned[0] and words[1:] in ([], banned[1:])
            if is_runner(form) or is_twin:
                return form
        elif words[0] != banned[0]:
            return " ".join(words[: names.index(banned[0])]) or words[0]
        elif set(banned) < set(words):
            return next(each for each in words if each not in banned)
    return ""
