"""Checks that one file's change comes with another's: "if you change A, update B"."""

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.places import NOT_PROSE, excepting, paths_of
from otw_policies.grammar.rules import Rule, facet
from otw_policies.grammar.step_checks import changed_paths, hands_over, split_at_need

_NO_CHANGE = frozenset({"run", "read", "use", "import", "pass", "done"})

_Sides = tuple[tuple[str, ...], tuple[str, ...]]
"""The files whose change calls for another, and those others."""


def companion_file(rule: Rule) -> Check | None:
    clause = Part(items=rule.clause.items)
    if rule.is_hedged or not clause.having("paths"):
        return None
    starts = facet(filter(hands_over, clause.things), "commands")
    sides = _together(rule, clause) or _sides(rule, clause, has_moment=bool(starts))
    if sides is None:
        return None
    return Check(on="command" if starts else "finish", starts=starts, paths=sides[0], also=sides[1])


def _together(rule: Rule, clause: Part) -> _Sides | None:
    """For "keep A and B in sync" and "A mirrors B"."""
    paths = facet(clause.shaped("path"), "paths")
    if rule.mood != "want" or "together" not in clause.roles or len(paths) < 2:
        return None
    if rule.headed("when", "after") or (clause.says("both") and "edit" not in clause.roles):
        return None
    if clause.items[0].role == "together":
        return paths[:1], paths[1:]
    follows = clause.says("with", "along with", "together with", "mirror", "mirrors")
    return (paths[1:], paths[:1]) if follows and not clause.says("each other") else (paths, paths)


def _sides(rule: Rule, clause: Part, *, has_moment: bool) -> _Sides | None:
    trigger, companion = _split(rule, clause, has_moment=has_moment)
    if companion.roles & _NO_CHANGE or companion.shaped("command"):
        return None
    is_changed = companion.roles & {"edit", "add", "create", "want"} or rule.says("too", "as well")
    if rule.mood == "want" and not (is_changed or any(map(hands_over, rule.main.things))):
        return None
    if has_moment or _is_a_new_kind(trigger):
        trigger = Part(items=[*trigger.whole().items, Item("", "edit")])
    paths, also = changed_paths(trigger), paths_of(companion.having("paths"))
    if paths is None or not also or set(paths) == set(also):
        return None
    return paths or ("*", *NOT_PROSE, *excepting(also)), also


def _split(rule: Rule, clause: Part, *, has_moment: bool) -> tuple[Part, Part]:
    """The words for the change, and those for its companion. Both are empty if there are none."""
    main = Part(
        items=[item for each in (rule.main, *rule.headed("in", "to")) for item in each.items]
    )
    if rule.mood == "ban":
        return main, next((each.whole() for each in rule.headed("without", "unless")), Part())
    if rule.headed("unless", "except"):
        return Part(), Part()
    if conditions := rule.headed("when", "after"):
        return conditions[0], main
    subject, predicate = split_at_need(clause)
    if "edit" in subject.roles or _is_a_new_kind(subject) or any(map(hands_over, subject.things)):
        return subject, predicate
    recurring = [each for each in rule.headed("with", "for") if "edit" in each.roles]
    return next(iter(recurring), Part()), main if recurring or has_moment else Part()


def _is_a_new_kind(part: Part) -> bool:
    """As in "a new .up.sql": files of such a kind are written once."""
    return part.says("new") and any(each.startswith("*.") for each in facet(part.things, "paths"))
