"""Checks that a step comes first: "run X before Y", "never Y without X", "after changing P"."""

from collections.abc import Sequence
from itertools import product, takewhile

import attrs

from otw_events.checks import Check
from otw_policies.checks.language import JOB_ENTRIES
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import END, Item
from otw_policies.grammar.notions import FOLDERS
from otw_policies.grammar.places import (
    NOT_PROSE,
    excepting,
    is_folder,
    is_scope,
    paths_of,
    place_of,
)
from otw_policies.grammar.rules import Rule, facet
from otw_policies.shell import programs
from otw_policies.text.words import stem, words

MAX_STRAY_WORDS = 3
MAX_JOINED_STEPS = 5
MAX_ENTRY_WORDS = 2

_HANDING_OVER = ("git commit", "git push", "gh pr", "glab mr", "git merge")
_NOT_RUNNING = frozenset({"edit", "add", "create", "delete", "read", "import", "skip"})
_JOBS = {commands: entry for entry, commands in JOB_ENTRIES.items()}
_VERIFYING = frozenset(JOB_ENTRIES).union(*JOB_ENTRIES.values())
_CONTENTS = ("class", "source", "definition", "whatever", *(i for i in FOLDERS if i[-1] == "s"))
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "README.md")
_FAILING = ("fail", "fails", "failing", "red", "broken")
_OUTCOMES = (*_FAILING, "happy", "clean", "quiet")


@attrs.define
class _Timing:
    """What a rule's parts have said of when its step is due."""

    is_known: bool = False
    starts: tuple[str, ...] = ()
    """The commands that it must come before. With none, it is due when the turn ends."""
    branches: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()


def required_step(rule: Rule) -> Check | None:
    if not (rule.parts or rule.main.roles & {"want", "always", "edit"}):
        return None
    rule = _step_first(rule)
    steps = _steps(rule) if rule.mood == "want" and not rule.is_hedged else ()
    timing = _Timing()
    if not steps or not all(_takes(timing, part, rule) for part in rule.parts):
        return None
    is_bare = not (rule.parts or rule.main.having("options")) and steps[0] in _VERIFYING
    is_timed = timing.is_known or (is_bare and {"always", "run"} <= rule.main.roles)
    if not is_timed or set(steps) & set(timing.starts):
        return None
    if not timing.starts:
        paths = timing.changed or _sources(steps)
        return Check(on="finish", paths=paths + timing.spared, unless=steps)
    verifies = timing.starts[0].startswith(_HANDING_OVER) and not steps[0].startswith("git ")
    paths = timing.changed or (("*",) if verifies or timing.spared else ())
    check = Check(on="command", starts=timing.starts, branches=timing.branches, indirect=True)
    return attrs.evolve(check, first=steps, paths=paths + timing.spared)


def awaited(thing: Item) -> tuple[str, ...]:
    """The entries of which one must have run. A step counts whichever files it is run on."""
    commands = thing.sense.steps or thing.sense.commands
    if commands in _JOBS:
        return (_JOBS[commands],)
    return tuple(
        each.removesuffix("...").removesuffix(" ./").removesuffix(" .") for each in commands
    )


def hands_over(thing: Item) -> bool:
    """It is a commit, a push, a merge or a pull request."""
    return thing.sense.shape == "act" and thing.sense.commands[0].startswith(_HANDING_OVER)


def split_at_need(part: Part) -> tuple[Part, Part]:
    """What needs something, and what it needs."""
    at = next((at for at, each in enumerate(part.items) if each.role in ("want", "always")), 0)
    return Part(items=part.items[:at]), Part(items=part.items[at:])


def changed_paths(part: Part) -> tuple[str, ...] | None:
    """The files whose change a condition speaks of: none for any, and None if it says more."""
    whole = part.whole()
    is_added = bool(whole.roles & {"add", "create"}) or whole.says("new")
    spelled = paths_of(whole.shaped("path"))
    if "edit" not in whole.roles and not (is_added and whole.having("paths")):
        return () if "done" in whole.roles else None
    # "The schema in db/schema.sql" is the whole file, and "the routes in api/" the whole folder.
    held = _CONTENTS if spelled else ()
    idle = set(map(stem, ["make", "made", *held, *words(" ".join(facet(whole.things, "paths")))]))
    telling = [
        each
        for each in whole.items
        if not hands_over(each)
        and (each.sense.paths or stem(each.text.lower()) not in idle or each.role == "edit")
    ]
    named = Part(items=telling)
    if spelled and named.things == named.having("paths") and not named.loose:
        return paths_of(named.things) if "joint" not in named.roles else place_of(named)
    if is_added and _is_a_register(named):
        return spelled
    if "done" in whole.roles:
        return place_of(named)
    return place_of(named) or (None if named.things or named.loose else ())


def _is_a_register(part: Part) -> bool:
    """As in "new events in Analytics.swift": one file, which is there to hold such things."""
    paths = facet(part.shaped("path"), "paths")
    is_one_file = len(paths) == 1 and not (is_folder(paths[0]) or "*." in paths[0])
    entry = len(part.things) - 1 + len(part.loose)
    return is_one_file and entry <= MAX_ENTRY_WORDS and paths[0] not in _MANIFESTS


def _step_first(rule: Rule) -> Rule:
    """Put it as "X before Y" or "X after Y", with the step as the main part."""
    for part in (
        rule.headed("without", "unless", "before", "when", "with") if rule.mood == "ban" else ()
    ):
        fails = part.says(*_FAILING) or "negated" in part.roles
        if fails == (part.head in ("when", "with")) and not any(map(hands_over, part.things)):
            moment = attrs.evolve(rule.main, head="before")
            rest = rule.besides(part, *moment.phrases)
            return rule.recast(part, moment, *part.phrases, *rest, mood="want")
    if rule.main.roles & {"done", "end"} and (means := rule.headed("with")):
        return rule.recast(means[0], Part("before", items=[Item("", "done")]))
    if rule.main.says("finish with") and rule.main.shaped("command", "program"):
        return rule.recast(rule.main, Part("before", items=[Item("", "done")]), *rule.parts)
    *row, agent, verb = END, END, *rule.main.whole().items
    if (agent.text, verb.role) == ("you", "edit"):  # "Run X on any file you edit."
        changed = [*(each for each in row if each.sense.paths and not each.sense.steps), verb]
        main = Part(items=[each for each in rule.main.items if each not in changed])
        return rule.recast(main, Part("after", items=changed), *rule.headed("before"))
    subject, predicate = split_at_need(rule.main)
    tools = [each for part in (predicate, *rule.headed("with")) for each in part.having("commands")]
    if "edit" in subject.roles and tools:
        places = list(filter(is_scope, rule.headed("in", "to")))
        change = attrs.evolve(subject, head="after", phrases=places)
        return rule.recast(predicate, change, *rule.besides(*places))
    is_moment = any(map(hands_over, subject.things)) or (
        subject.things and "first" in predicate.roles
    )
    if is_moment and predicate.things and not rule.says("be followed by"):
        return rule.recast(predicate, attrs.evolve(subject, head="before"), *rule.parts)
    return rule


def _steps(rule: Rule) -> tuple[str, ...]:
    """The entries of which one must have run. One with && needs each of its parts."""
    main = rule.main
    means = [each for part in rule.headed("with") for each in part.having("commands")]
    named = means or [each for each in main.things if each.sense.steps or each.sense.shape == "act"]
    spelled = Part(items=named).shaped("command", "program")
    # "Don't skip X" asks for it.
    verbs = rule.verbs - ({"skip"} if "ban" in main.roles else set())
    if verbs & _NOT_RUNNING and not ("run" in main.roles or (means and spelled)):
        return ()
    is_run = "run" in main.roles or rule.says("ran") or bool(spelled)
    has_outcome = bool(main.roles & {"pass", "want"}) or rule.says(*_OUTCOMES)
    if len(main.loose) > (MAX_STRAY_WORDS if is_run else has_outcome):
        return ()
    if "joint" not in main.roles or "namely" in main.roles:
        named = spelled or named[:1]
    choices = list(map(awaited, named[:MAX_JOINED_STEPS]))
    if "joint" in main.roles and not main.says("or"):
        return tuple(" && ".join(each) for each in product(*choices) if each)
    return tuple(dict.fromkeys(entry for each in choices for entry in each))


def _takes(timing: _Timing, part: Part, rule: Rule) -> bool:
    """Add what a part says to the timing, unless it sets a limit that a check cannot say."""
    is_each_change = "edit" in part.roles and rule.says("every", "each", "any")
    is_each = is_each_change or any(map(hands_over, part.things))
    recurs = is_each and part.word in ("on", "for", "with", "per")
    starts = _moment(part) if recurs or part.head in ("before", "when") else None
    if starts is not None:
        whole = part.whole()
        timing.starts += starts
        timing.changed += paths_of(whole.shaped("path"))
        if starts and starts[0].startswith("git "):
            timing.branches += facet(whole.shaped("branch"), "branches")
    elif recurs or part.head in ("when", "after"):
        if (paths := changed_paths(part)) is None:
            return False
        timing.changed += paths
    elif part.head in ("except", "unless"):
        timing.spared += excepting(place_of(part))
        return bool(place_of(part))
    else:
        return part.head != "before"
    timing.is_known = True
    return True


def _moment(part: Part) -> tuple[str, ...] | None:
    """The commands that a part names: none for the end of the turn, and None if it is no moment."""
    whole = part.whole()
    is_reply = "say" in whole.roles and not (whole.things or whole.loose or whole.says("anything"))
    if is_reply or whole.roles & {"done", "claim"} or part.word.startswith("at the end"):
        return ()
    named = [each for each in part.things if each.sense.commands or each.sense.shape == "step"]
    is_edit = any(i.role == "edit" for i in takewhile(lambda i: i.role != "thing", part.items))
    is_a_state = part.head == "when" and "report" in part.roles  # "If there is no pnpm."
    if not named or is_edit or is_a_state or len(part.loose) > (part.head == "before"):
        return None
    return tuple(command for each in named for command in each.sense.commands or each.sense.steps)


def _sources(steps: Sequence[str]) -> tuple[str, ...]:
    """The files whose changes the steps verify."""
    kinds = {programs.sources(each.split()[0]) for each in steps}
    if len(kinds) > 1 or steps[0].startswith(":"):
        return programs.SOURCE_FILES
    return ("*", *NOT_PROSE) if kinds == {programs.SOURCE_FILES} else kinds.pop()
