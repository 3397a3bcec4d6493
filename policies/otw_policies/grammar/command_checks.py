"""Checks on commands: one that is banned, an option that is banned or required, a branch."""

from collections.abc import Iterable, Sequence

import attrs

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.notions import RIVALS, SUBCOMMANDS, VENDORS, Sense, key
from otw_policies.grammar.places import is_folder, paths_of, place_of
from otw_policies.grammar.rules import Rule, are_idle, facet, strays
from otw_policies.shell import programs

MAX_STRAY_WORDS = 2

_ON_A_BRANCH = ("git commit", "git push", "git merge", "git rebase", "git reset", "gh pr merge")
_TRUNKS = ("main", "master", "trunk", "develop")
_ENVIRONMENTS = {"prod": "prod", "production": "prod", "staging": "staging"}
_IN_PLACE = ("sed", "perl")
_RUNNING_THEIR_OWN = ("cargo", "docker", "dotnet", "flutter", "gh", "go", "make", "npm")
_READERS = ("cat", "head", "tail", "less", "more", "bat")
_ANY_OPERAND = ("*", "-k", "-t", "-run", "--filter")
_OPERANDS = frozenset("args argument arguments file files filter name package path target".split())


@attrs.define
class _Ban:
    """What a ban's parts have said so far."""

    starts: tuple[str, ...]
    options: tuple[str, ...]
    contains: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    indirect: bool = True


def banned_command(rule: Rule) -> Check | None:
    if rule.mood != "ban" or rule.is_hedged:
        return None
    rule = _on_its_branch(_by_its_option(_by_its_means(rule)))
    named = [each for each in rule.main.things if _is_runnable(each, rule)]
    options = [each for each in rule.main.things if each.sense.options and _is_literal(each)]
    branches = [each for each in rule.main.things if each.sense.shape == "branch"]
    texts = [each for each in rule.main.things if each.sense.shape in ("sql", "trailer")]
    if not _is_plain(rule, [*named, *options, *branches, *texts]):
        return None
    starts = _commands(named) or facet(texts, "commands")
    ban = _Ban(starts, facet(options, "options"), facet(texts, "code"), facet(named, "spares"))
    ban.branches = facet(branches, "branches")
    if not all(_takes(ban, part, rule) for part in rule.parts):
        return None
    if (
        "whole" in rule.main.roles
        or rule.main.items[-2:-1] == [Item("bare", "filler")] != rule.clause.items[-2:-1]
    ):
        ban.unless += _ANY_OPERAND
    return _sparing(_as_check(ban), rule)


def guarded_path(rule: Rule) -> Check | None:
    """For "never commit .env", "never read .env" and "never delete data/"."""
    files = [each for each in rule.main.things if each.sense.shape in ("path", "files", "folder")]
    inner = [each for each in rule.headed("in", "to") if not files and _is_scope(each)]
    files += [each for part in inner for each in part.things]
    acts = [each for each in rule.main.things if "git commit" in each.sense.commands]
    before, after = strays(rule.main, [*files, *acts])
    if rule.mood != "ban" or not files or before or after or rule.is_hedged:
        return None
    if any(each.word not in ("to", "into") for each in rule.parts if each not in inner):
        return None
    leads = {"read": _READERS, "delete": ("rm", "git rm")}
    commands = (
        ("git add",) if acts else [c for verb in leads if verb in rule.verbs for c in leads[verb]]
    )
    names = [each.removeprefix("**/").rstrip("/") for each in paths_of(files) if each[0] != "!"]
    if commands and all(map(is_folder, facet(files, "paths"))):
        return Check(on="command", starts=tuple(commands), contains=tuple(names), whole=True)
    starts = tuple(f"{command} {name}" for command in commands for name in names if "*" not in name)
    return Check(on="command", starts=starts) if starts else None


def banned_in_messages(rule: Rule) -> Check | None:
    """For "no emoji in commit messages"."""
    carriers = [thing for part in rule.headed("in", "to", "when") for thing in part.things]
    carriers += [each for each in rule.main.things if each.sense.shape == "message"]
    starts = facet(
        (each for each in carriers if each.sense.shape in ("message", "act")), "commands"
    )
    texts = [
        each for each in rule.main.things if each.sense.shape in ("speech", "quote", "trailer")
    ]
    if rule.verbs & {"say", "add"}:
        texts += [
            each
            for each in rule.main.items[1:]
            if each.text[:1].isupper() and each.role != "ban" and not each.sense.says
        ]
    if rule.mood != "ban" or not starts or any(strays(rule.main, [*texts, *carriers])):
        return None
    contains = tuple(
        dict.fromkeys(text for each in texts for text in each.sense.code or [each.text])
    )
    return Check(on="command", starts=starts, contains=contains) if contains else None


def required_form(rule: Rule) -> Check | None:
    """For "always pass X to C", "C needs X" and "always run C through R"."""
    things = [*rule.main.things, *(each for part in rule.parts for each in part.things)]
    roles = {each.role for each in rule.clause.items}
    if rule.mood != "want" or roles & {"hedge", "prefer", "once"} or not _is_unconditional(rule):
        return None
    if starts := facet((each for each in things if each.sense.shape == "naming"), "commands"):
        prefixes = [each.text.partition("/")[0] for each in things if each.text.endswith("/")]
        unless = tuple(f"{each}/*" for each in prefixes)
        return Check(on="command", starts=starts, unless=unless) if unless else None
    if "run" in rule.verbs and any(map(_names_a_container, rule.headed("in", "with"))):
        starts = _commands([each for each in rule.main.things if _is_runnable(each, rule)])
        return Check(on="command", starts=starts) if starts and not rule.main.loose else None
    insists = bool(roles & {"always", "only", "want"})
    if len(rule.main.loose) > MAX_STRAY_WORDS * insists:
        return None
    named = [each for each in things if each.sense.commands or each.sense.shape == "step"]
    named = named or [each for each in things if each.sense.shape == "name" and insists][:1]
    starts, unless = _commands(named), facet(things, "options")
    if not unless and rule.verbs & {"use", "run"}:
        starts, unless = _with_its_runner(starts, rule) or _less_its_options(starts, rule)
    if not (starts and unless) or any(
        each.startswith(("--force", "--no-verify")) for each in unless
    ):
        return None
    is_option = unless[0].startswith("-") or "=" in unless[0]
    return Check(on="command", starts=starts, unless=unless, indirect=is_option)


def chosen_tool(rule: Rule) -> Check | None:
    """ "We use pnpm" bans the other package managers."""
    things = [*rule.main.things, *(each for part in rule.headed("with") for each in part.things)]
    chosen = [each.text for each in things if each.sense.shape == "program"]
    family = next((each for each in RIVALS if chosen[:1] and chosen[0] in each), ())
    roles = rule.main.roles
    if rule.mood != "want" or len(chosen) != 1 or not programs.managing(next(iter(family), "")):
        return None
    if not roles & {"use", "only", "always"} or roles & {"prefer", "hedge", "once", "run"}:
        return None
    others = [each for each in rule.parts if each.head != "with"]
    implied = {*RIVALS[family], "package", "dep", "management", "installation", "workspace"}
    if "allow" in roles:
        return None
    said = [
        *rule.main.loose,
        *(item for each in others if not _is_scope(each) for item in each.items),
    ]
    named = (word for each in said if each.role in ("thing", "loose") for word in each.text.split())
    if chosen[0] == "pip" or not set(map(key, implied)).issuperset(
        key(each.lower()) for each in named
    ):
        return None
    rivals = [
        each for each in family if each != chosen[0] and each in ("npm", "pnpm", "yarn", "pip")
    ]
    starts = tuple(command for each in rivals for command in _covered(each))
    return _sparing(
        Check(on="command", starts=starts, indirect=True), attrs.evolve(rule, offered=things)
    )


def _by_its_means(rule: Rule) -> Rule:
    """ "Don't kill things with pkill" bans pkill."""
    purposes = [each for each in rule.headed("to", "for") if "edit" in each.roles]
    if purposes and rule.says(*_IN_PLACE):
        main = Part(items=[_in_place(each) for each in rule.main.items])
        return attrs.evolve(rule, main=main, parts=rule.besides(*purposes))
    means = [
        each
        for each in rule.headed("with")
        if facet(each.things, "commands") or facet(each.things, "options")
    ]
    named = [each for each in rule.main.things if each.sense.commands or each.sense.options]
    is_spelled_out = any(each.sense.shape == "command" for part in means for each in part.things)
    if not means or (named and not (is_spelled_out and named[0].sense.shape == "act")):
        return rule
    if "run" in rule.verbs and not facet(means[0].things, "commands"):
        return rule
    items = [_doing(each, rule) for each in means[0].items]
    main = Part(items=[Item("use", "use"), *items])
    return attrs.evolve(rule, main=main, parts=rule.besides(means[0]))


def _by_its_option(rule: Rule) -> Rule:
    """In "never update jest snapshots (-u)", the brackets say all that the other words do."""
    spelled = [
        each for each in rule.main.things if each.sense.shape in ("command", "program", "option")
    ]
    if "namely" in rule.main.roles and facet(spelled, "options") and facet(spelled, "commands"):
        return attrs.evolve(rule, main=Part(items=spelled))
    return rule


def _on_its_branch(rule: Rule) -> Rule:
    """To work on a branch, or touch it, is to commit or push there."""
    named = [each for part in (rule.main, *rule.parts) for each in part.things]
    is_work = rule.says("work", "working") or rule.verbs == {"edit"} or "banned" in rule.main.roles
    if not (is_work and named and set(_TRUNKS).issuperset(facet(named, "branches") or [""])):
        return rule
    if any(each.sense.shape != "branch" for each in named):
        return rule
    act = Item("commit", "thing", Sense("act", commands=("git commit", "git push")))
    return attrs.evolve(rule, main=Part(items=[act, *rule.main.things, *rule.main.loose]))


def _doing(tool: Item, rule: Rule) -> Item:
    """ "Don't restart services with systemctl" bans only that subcommand."""
    verb = next((each.text for each in rule.main.loose[:1] if each.text in SUBCOMMANDS), "")
    if verb and tool.sense.shape == "program" and verb not in tool.text and not rule.offered:
        return tool._replace(sense=attrs.evolve(tool.sense, commands=(f"{tool.text} {verb}",)))
    return _in_place(tool) if "edit" in rule.verbs else tool


def _in_place(item: Item) -> Item:
    sense = attrs.evolve(item.sense, commands=(f"{item.text} -i",))
    return item._replace(sense=sense) if item.text in _IN_PLACE else item


def _is_literal(option: Item) -> bool:
    return option.text.startswith("-") or "=" in option.text


def _is_runnable(thing: Item, rule: Rule) -> bool:
    sense = thing.sense
    if sense.shape in ("message", "naming", "trailer"):
        return False
    if thing.text in VENDORS and not (
        "run" in rule.verbs or rule.says("bare", "cli", "commands", "directly")
    ):
        has_form = any(thing.text in each for each in facet(rule.offered, "commands"))
        return has_form or thing.marked or bool(facet(rule.clause.items, "options"))
    is_run = "run" in rule.verbs and (thing.marked or sense.shape != "name")
    has_option = sense.shape == "name" and any(each.sense.options for each in rule.clause.items)
    return bool(sense.commands or has_option or (sense.steps and is_run))


def _commands(things: Sequence[Item]) -> tuple[str, ...]:
    """A command that is spelled out stands for the step that is named beside it."""
    spelled = [each for each in things if each.sense.shape != "step"] or things
    named = (each.sense.commands or each.sense.steps for each in spelled)
    return tuple(dict.fromkeys(command for each in named for command in each))


def _is_plain(rule: Rule, used: Sequence[Item]) -> bool:
    """No other word narrows what is named, as in "git worktrees" or "push broken code"."""
    before, after = strays(rule.main, used)
    is_exact = any(each.sense.shape in ("command", "option", "sql", "trailer") for each in used)
    row = [each.sense.shape for each in rule.main.items]
    is_compound = any(row[at : at + 2] == ["act", "act"] for at in range(len(row)))
    is_spelled_out = "namely" in rule.main.roles
    if (
        rule.verbs - {"run", "use", "add", "pass"}
        and not rule.says("open")
        and not (is_spelled_out and "edit" not in rule.verbs)
    ):
        return (
            all(each.sense.shape in ("act", "trailer") for each in used) and "create" in rule.verbs
        )
    after = [each for each in after if each.text.lower() != "suite"]
    if is_exact:
        return are_idle(before) and len(after) <= MAX_STRAY_WORDS
    return not (before or after or is_compound)


def _takes(ban: _Ban, part: Part, rule: Rule) -> bool:
    """Add what a part says to the ban, if a check can say it."""
    whole = part.whole()
    things = whole.things
    commands, options = (
        _commands([each for each in things if each.sense.commands]),
        facet(things, "options"),
    )
    if part.head in ("without", "except", "unless") and not _is_about_the_host(part):
        if not options and any(each.text in _OPERANDS for each in whole.items):
            options = _ANY_OPERAND
        forms = tuple(_beyond(each, ban.starts) for each in commands)
        ban.unless += options + tuple(filter(None, forms))
        is_by_review = bool(ban.branches) and "gh pr create" in commands
        return bool(
            options or any(forms) or is_by_review or (part.head == "except" and _is_scope(part))
        )
    if _is_about_the_host(part):
        ban.indirect = False
    elif options and part.head in ("with", "in"):
        is_spelled_out = (
            any(each.sense.shape == "act" for each in rule.main.things) and " -" in ban.starts[0]
        )
        ban.options += () if is_spelled_out else options
    elif commands and not whole.loose and (ban.options or ban.contains):
        ban.starts = ban.starts or commands
    elif (
        (names := facet(things, "branches"))
        and part.head in ("to", "in", "when")
        and _targets(ban, names, whole)
    ):
        return True
    else:
        if ban.contains and not ban.starts and part.head == "in" and not whole.loose:
            return True  # A statement is only ever run in its own client.
        is_choice = bool(rule.offered) or any(programs.managing(each) for each in ban.starts)
        is_gits = part.word == "to" and any(
            each.text.lower() in ("origin", "remote") for each in whole.items
        )
        return (
            (part.head == "in" and _is_scope(part)) or is_gits or (is_choice and _is_purpose(part))
        )
    return True


def _targets(ban: _Ban, names: tuple[str, ...], part: Part) -> bool:
    """Add the branches or the environment that a command must keep away from."""
    is_branch = any(each.sense.shape == "branch" or each.text == "branch" for each in part.items)
    if any(each.startswith(_ON_A_BRANCH) for each in ban.starts):
        if part.loose or not (is_branch or part.head == "to"):
            return False
        ban.branches += tuple(each.removeprefix("origin/") for each in names)
        return True
    environments = tuple(_ENVIRONMENTS[each] for each in names if each in _ENVIRONMENTS)
    is_open = not ban.contains
    ban.contains += environments
    return bool(environments) and is_open


def _is_about_the_host(part: Part) -> bool:
    """As "on the host" and "outside the container" are."""
    if part.head == "except":
        return _names_a_container(part)
    return [each.text for each in part.loose] == ["host"]


def _names_a_container(part: Part) -> bool:
    things = part.whole().things
    return any(each.sense.shape == "container" or each.text == "docker" for each in things)


def _is_scope(part: Part) -> bool:
    """It spells out paths, which the habit's own then carry."""
    return bool(place_of(part)) and all(each.sense.shape == "path" for each in part.whole().things)


def _is_purpose(part: Part) -> bool:
    """It says what a tool is for, as "to install packages" does, and not where or when."""
    return part.word in ("for", "to") and not facet(part.things, "branches")


def _is_unconditional(rule: Rule) -> bool:
    def is_plain(part: Part) -> bool:
        whole = part.whole()
        is_limit = part.head in ("before", "after", "unless", "without", "except")
        return not (is_limit or whole.loose or "edit" in whole.roles) or (
            part.head == "with" and bool(part.things)
        )

    return all(is_plain(each) or (each.head == "except" and _is_scope(each)) for each in rule.parts)


def _as_check(ban: _Ban) -> Check | None:
    starts, contains = ban.starts, ban.contains
    if ban.options and starts:
        starts = tuple(f"{command} {option}" for command in starts for option in ban.options)
    elif ban.options:
        contains += ban.options
    elif not (ban.unless or contains):
        starts = tuple(each for command in starts for each in _covered(command))
    if not (starts or contains) or (
        ban.branches and not any(each.startswith(_ON_A_BRANCH) for each in starts)
    ):
        return None
    lists = {"starts": starts, "contains": contains, "unless": ban.unless, "branches": ban.branches}
    return Check(
        on="command",
        indirect=ban.indirect and bool(starts),
        whole=bool(ban.options and not starts),
        **lists,
    )


def _covered(command: str) -> tuple[str, ...]:
    return tuple(programs.managing(command)) or (command,)


def _sparing(check: Check | None, rule: Rule) -> Check | None:
    """Let pass the forms of a banned command that the same words offer or allow."""
    if check is None:
        return None
    unless = list(check.unless)
    banned = {word for each in check.starts + check.contains for word in each.split()}
    unless += [each for each in facet(rule.allowed, "options") if each not in banned]
    longer = tuple(f"{each}-" for each in check.contains)
    unless += [each for each in facet(rule.offered, "options") if each.startswith(longer)]
    for form in facet([*rule.offered, *rule.allowed], "commands"):
        if form not in check.starts:
            spared = _beyond(form, check.starts)
            unless += (
                [spared, f"./{spared}"]
                if spared == form and form[0].isalpha() and "/" in form
                else [spared]
            )
    return attrs.evolve(check, unless=tuple(dict.fromkeys(filter(None, unless))))


def _beyond(form: str, starts: Iterable[str]) -> str:
    """What tells an offered form from a banned command that it would be taken for."""
    words = form.split()
    names = [each.rpartition("/")[2] for each in words]
    for banned in (each.split() for each in starts):
        if banned[0] not in names:
            if _is_runner(form):
                return form
            continue
        at = names.index(banned[0])
        if at or words[0] != banned[0]:
            return " ".join(words[:at]) or words[0]
        if set(banned) < set(words):
            return next(each for each in words if each not in banned)
    return ""


def _with_its_runner(
    starts: Sequence[str], rule: Rule
) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """ "Run pytest with uv run" stops the bare command."""
    runners = [each for each in starts if _is_runner(each)]
    carried = tuple(each for each in starts if each not in runners)
    return (carried, (runners[0],)) if len(runners) == 1 and carried else None


def _is_runner(command: str) -> bool:
    program, *rest = command.split()
    is_bare = not rest and program in ("uv", "poetry", "pipenv", "npx", "fvm", "bunx")
    return is_bare or (rest in (["run"], ["exec"]) and program not in _RUNNING_THEIR_OWN)


def _less_its_options(starts: Sequence[str], rule: Rule) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """ "Always use git pull --rebase" stops `git pull` without the option."""
    head, dash, options = starts[0].partition(" -") if len(starts) == 1 else ("", "", "")
    if (
        not dash
        or rule.parts
        or not rule.main.roles & {"always", "only", "use"}
        or options.startswith(("m ", "- "))
    ):
        return (), ()
    return (head,), (f"-{options.split()[0]}",)
