"""Checks on what must come first: a step before a moment, or a change to a companion file."""

from collections.abc import Sequence
from itertools import product, takewhile
from math import prod

import attrs

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import END, Item
from otw_policies.grammar.places import NOT_PROSE, excepting, paths_of, place_of
from otw_policies.grammar.rules import Rule, facet
from otw_policies.shell import programs
from otw_policies.text.words import stem, words

MAX_STRAY_WORDS = 3
MAX_COMBINATIONS = 40

_HANDING_OVER = ("git commit", "git push", "gh pr", "glab mr", "git merge")
_NOT_RUNNING = frozenset({"edit", "add", "create", "delete", "read", "import", "skip"})
_VERIFYING = frozenset(each for job in programs.JOBS for each in programs.usual(job))
_PASSING = ("happy", "clean", "quiet")
_FAILING = ("fail", "fails", "failing", "red", "broken")


@attrs.frozen
class _Moment:
    """A command that the step must come before. With none, it is the end of the turn."""

    starts: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()


def required_step(rule: Rule) -> Check | None:
    """For "run X before Y", "never Y without X" and "after changing P, run X"."""
    if not (rule.parts or rule.main.roles & {"want", "always", "edit"}):
        return None
    rule = _step_first(rule)
    steps = _steps(rule) if rule.mood == "want" and not rule.is_hedged else ()
    moment: _Moment | None = None
    changed: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()
    for part in rule.parts if steps else ():
        is_recurring = part.word in ("on", "for", "with", "per") and (
            ("edit" in part.roles and rule.says("every", "each", "any"))
            or any(map(_hands_over, part.things))
        )
        is_timely = part.head in ("before", "when") or is_recurring
        if is_timely and (found := _moment(part)):
            changed += paths_of(
                [each for each in part.whole().things if each.sense.shape == "path"]
            )
            moment = _Moment((moment.starts if moment else ()) + found.starts, found.branches)
        elif part.head in ("when", "after") or is_recurring:
            if (paths := _changed(part)) is None:
                return None
            changed, moment = changed + paths, moment or _Moment()
        elif part.head in ("except", "unless", "before"):
            if not place_of(part) or part.head == "before":
                return None
            spared += excepting(place_of(part))
    is_bare = not (rule.parts or facet(rule.main.things, "options"))
    if steps and is_bare and {"always", "run"} <= rule.main.roles and steps[0] in _VERIFYING:
        moment = _Moment()
    if moment is None or set(steps) & set(moment.starts):
        return None
    if not moment.starts:
        return Check(on="finish", paths=(*(changed or _sources(steps)), *spared), unless=steps)
    verifies = moment.starts[0].startswith(_HANDING_OVER) and not steps[0].startswith("git ")
    paths = changed or (("*",) if verifies or spared else ())
    check = Check(on="command", starts=moment.starts, branches=moment.branches, indirect=True)
    return attrs.evolve(check, first=steps, paths=paths + spared)


def companion_file(rule: Rule) -> Check | None:
    """For "if you change A, update B", "never commit A without B" and "keep A and B in sync"."""
    if rule.mood not in ("want", "ban") or rule.is_hedged:
        return None
    things = [each for each in rule.clause.items if each.role == "thing"]
    if not any(each.sense.paths for each in things):
        return None
    starts = facet(filter(_hands_over, things), "commands")
    sides = _together(rule) or _sides(rule, has_moment=bool(starts))
    if sides is None:
        return None
    paths, also = sides
    if starts:
        return Check(on="command", starts=starts, paths=paths, also=also)
    return Check(on="finish", paths=paths, also=also)


def _step_first(rule: Rule) -> Rule:
    """Turn "never push without X" and "every push needs X" into "X before push"."""
    if rule.mood == "ban":
        for part in rule.headed("without", "unless", "before", "when", "with"):
            fails = (
                any(each.text.lower() in _FAILING for each in part.items) or "negated" in part.roles
            )
            if fails == (part.head in ("when", "with")) and not any(map(_hands_over, part.things)):
                moment = attrs.evolve(rule.main, head="before")
                rest = [
                    each for each in rule.parts if each is not part and each not in moment.phrases
                ]
                return attrs.evolve(
                    rule, mood="want", main=part, parts=[moment, *part.phrases, *rest]
                )
    subject, predicate = _split_at_need(rule.main)
    if rule.main.roles & {"done", "end"} and (means := rule.headed("with")):
        return attrs.evolve(rule, main=means[0], parts=[Part("before", "", [Item("", "done")])])
    *row, subject_word, verb = END, END, *rule.main.whole().items
    if (subject_word.text, verb.role) == ("you", "edit"):
        files = [each for each in row if each.sense.paths and not each.sense.steps]
        main = Part(items=[each for each in rule.main.items if each not in (*files, verb)])
        return attrs.evolve(rule, main=main, parts=[Part("after", "", [*files, verb])])
    if rule.mood == "want" and "edit" in subject.roles and facet(predicate.things, "commands"):
        return attrs.evolve(
            rule, main=predicate, parts=[attrs.evolve(subject, head="after"), *rule.parts]
        )
    is_moment = any(map(_hands_over, subject.things)) or (
        subject.things and "first" in predicate.roles
    )
    if rule.mood == "want" and is_moment and predicate.things:
        return attrs.evolve(
            rule, main=predicate, parts=[attrs.evolve(subject, head="before"), *rule.parts]
        )
    return rule


def _split_at_need(part: Part) -> tuple[Part, Part]:
    at = next((at for at, each in enumerate(part.items) if each.role in ("want", "always")), 0)
    return Part(items=part.items[:at]), Part(items=part.items[at:])


def _steps(rule: Rule) -> tuple[str, ...]:
    """The commands of which one must have run. An entry with && needs each of its own."""
    main = rule.main
    means = [each for part in rule.headed("with") for each in part.things if each.sense.commands]
    named = means or [each for each in main.things if each.sense.steps or each.sense.shape == "act"]
    spelled = [each for each in named if each.sense.shape in ("command", "program")]
    is_run = "run" in main.roles or rule.says("ran") or bool(spelled)
    if rule.verbs & _NOT_RUNNING and not (is_run and ("run" in main.roles or means)):
        return ()
    if len(main.loose) > (
        MAX_STRAY_WORDS
        if is_run
        else bool(main.roles & {"pass", "want"} or rule.says(*_FAILING, *_PASSING))
    ):
        return ()
    joints = {each.text.lower() for each in main.items if each.role == "joint"}
    if not joints or "namely" in main.roles:
        named = spelled or named[:1]
    choices = [tuple(map(_essence, each.sense.steps or each.sense.commands)) for each in named]
    if joints and "or" not in joints:
        while prod(map(len, choices)) > MAX_COMBINATIONS and len(choices) > 1:
            del choices[0]
        return tuple(" && ".join(each) for each in product(*choices) if each)
    return tuple(dict.fromkeys(command for each in choices for command in each))


def _essence(command: str) -> str:
    """A step counts whichever files it is run on."""
    return " ".join(word for word in command.split() if word not in (".", "./...", "./"))


def _moment(part: Part) -> _Moment | None:
    whole = part.whole()
    if (
        whole.roles & {"done", "claim"}
        or part.word.startswith("at the end")
        or (
            "say" in whole.roles
            and not (whole.things or whole.loose or part.phrases)
            and not _says_anything(part)
        )
    ):
        return _Moment()
    named = [each for each in part.things if each.sense.commands or each.sense.shape == "step"]
    ahead = takewhile(lambda each: each.role != "thing", part.items)
    if (
        not named
        or len(part.loose) > (part.head == "before")
        or any(each.role == "edit" for each in ahead)
    ):
        return None
    starts = tuple(command for each in named for command in each.sense.commands or each.sense.steps)
    branches = facet((each for each in whole.things if each.sense.shape == "branch"), "branches")
    return _Moment(starts, branches if starts[0].startswith("git ") else ())


def _says_anything(part: Part) -> bool:
    return any(each.text.lower() == "anything" for each in part.items)


def _changed(part: Part) -> tuple[str, ...] | None:
    """The files whose change a condition speaks of: none for any, and None if it says more."""
    whole = part.whole()
    if "done" in whole.roles:
        return ()
    if "edit" not in whole.roles:
        return None
    # "The schema in db/schema.sql" is the whole file.
    idle = set(map(stem, ["make", "made", *words(" ".join(facet(whole.things, "paths")))]))
    telling = (
        each for each in whole.items if each.role != "loose" or stem(each.text.lower()) not in idle
    )
    named = Part(items=[each for each in telling if not _hands_over(each)])
    return place_of(named) or (None if named.things or named.loose else ())


def _sources(steps: Sequence[str]) -> tuple[str, ...]:
    """The files whose changes the steps verify."""
    kinds = {programs.sources(each.split()[0]) for each in steps}
    if len(kinds) > 1:
        return programs.SOURCE_FILES
    return ("*", *NOT_PROSE) if kinds == {programs.SOURCE_FILES} else kinds.pop()


def _hands_over(thing: Item) -> bool:
    return thing.sense.shape == "act" and thing.sense.commands[0].startswith(_HANDING_OVER)


def _is_a_new_kind(part: Part) -> bool:
    """As in "a new .up.sql": files of such a kind are written once."""
    is_new = any(each.text.lower() == "new" for each in part.items)
    return is_new and any(each.startswith("*.") for each in facet(part.things, "paths"))


def _together(rule: Rule) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    files = [each for each in rule.clause.items if each.sense.shape == "path"]
    roles = {each.role for each in rule.clause.items}
    if (
        rule.mood != "want"
        or "together" not in roles
        or len(files) < 2
        or rule.headed("when", "after")
    ):
        return None
    if rule.says("both") and "edit" not in roles:
        return None
    paths = facet(files, "paths")
    if rule.main.items[0].role == "together":
        return paths[:1], paths[1:]
    if (
        rule.headed("with")
        or rule.says("along with", "together with")
        or (rule.says("mirror", "mirrors") and not rule.says("each other"))
    ):
        return paths[1:], paths[:1]
    return paths, paths


def _sides(rule: Rule, *, has_moment: bool) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The files whose change calls for another, and those others."""
    rest = Part(
        items=[*rule.main.items, *(each for part in rule.headed("in", "to") for each in part.items)]
    )
    conditions = rule.headed("when", "after") + [
        each for each in rule.headed("with", "for") if "edit" in each.roles
    ]
    if rule.mood == "ban":
        lacking = rule.headed("without", "unless")
        trigger, companion = rest, (lacking[0].whole() if lacking else Part())
    elif rule.headed("unless", "except"):
        return None
    else:
        trigger, companion = _split_at_need(Part(items=rule.clause.items))
        is_subject = (
            "edit" in trigger.roles
            or _is_a_new_kind(trigger)
            or any(map(_hands_over, trigger.things))
        )
        if not is_subject:
            if not (conditions or has_moment):
                return None
            trigger, companion = next(iter(conditions), Part()), rest
        elif rule.headed("when", "after"):
            trigger, companion = conditions[0], rest
    if companion.roles & {"run", "read", "use", "import", "pass", "done"} or any(
        each.sense.shape == "command" for each in companion.things
    ):
        return None
    is_changed = companion.roles & {"edit", "add", "create", "want"} or any(
        map(_hands_over, rule.main.things)
    )
    if rule.mood == "want" and not (is_changed or rule.says("too", "as well")):
        return None
    paths = _changed(trigger)
    if paths is None and (has_moment or _is_a_new_kind(trigger)):
        paths = _changed(attrs.evolve(trigger, items=[*trigger.items, Item("", "edit")]))
    also = paths_of([each for each in companion.things if each.sense.paths])
    if paths is None or not also or set(paths) == set(also):
        return None
    return paths or ("*", *NOT_PROSE, *excepting(also)), also
