"""Checks that one file's change comes with another's: "if you change A, update B"."""

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import END, Item
from otw_policies.grammar.places import NOT_PROSE, excepting, paths_of
from otw_policies.grammar.rules import Rule, facet
from otw_policies.grammar.step_checks import changed_paths, hands_over, split_at_need
from otw_policies.text.lexicon import listed

_TRACKING = listed("tracking", "en")
_JOINING = listed("joining", "en")
_RECORDED = listed("recording", "en")
_ALSO = ("too", "also", "as well")
_MODALS = ("must", "should", "shall", "has to", "have to")
_CHANGE = frozenset({"edit", "add", "create", "want", "together"})
_NO_CHANGE = frozenset({"run", "read", "use", "import", "pass", "done"})

_Sides = tuple[tuple[str, ...], tuple[str, ...]]
"""The files whose change calls for another, and those others."""


def companion_file(rule: Rule) -> Check | None:
    clause = Part(items=rule.clause.items)
    if both := _one_and_the_other(rule, clause):
        return Check(on="finish", paths=both, also=both)
    if rule.is_hedged or not clause.having("paths"):
        return None
    # "Keep X committed" names no moment.
    acts = [each for each in clause.things if not each.text.endswith("ed") or rule.mood == "ban"]
    starts = facet(filter(hands_over, acts), "commands")
    sides = _together(rule, clause) or _sides(rule, clause, has_moment=bool(starts))
    if sides is None:
        return None
    return Check(on="command" if starts else "finish", starts=starts, paths=sides[0], also=sides[1])


def _one_and_the_other(rule: Rule, clause: Part) -> tuple[str, ...]:
    """For "A and B: if you change one, change the other" and "never change just one"."""
    paths = facet(_spelled(Part(items=[*rule.offered, *clause.items])), "paths")
    if rule.mood == "ban":
        is_both = clause.says("just", "only", "without") and not rule.headed("in", "to")
    else:
        is_both = clause.says("other", "both")
    is_said = clause.says("one", "either") and "edit" in clause.roles
    return paths if is_both and is_said and len(paths) == 2 else ()


def _spelled(part: Part) -> list[Item]:
    return [each for each in part.shaped("path", "command") if each.sense.paths]


def _together(rule: Rule, clause: Part) -> _Sides | None:
    """For "keep A and B in sync" and "A mirrors B"."""
    paths = facet(_spelled(clause), "paths")
    if rule.mood != "want" or "together" not in clause.roles or len(paths) < 2:
        return None
    if rule.headed("when", "after") or (clause.says("both") and "edit" not in clause.roles):
        return None
    opening = next(each for each in clause.items if each.role not in ("always", "filler"))
    if opening.role == "together" or clause.says("mirrored"):
        return paths[:1], paths[1:]
    follows = clause.says("with", "along with", "together with", "mirror", "mirrors")
    return (paths[1:], paths[:1]) if follows and not clause.says("each other") else (paths, paths)


def _sides(rule: Rule, clause: Part, *, has_moment: bool) -> _Sides | None:
    trigger, companion = _split(rule, clause, has_moment=has_moment)
    if companion.roles & _NO_CHANGE or companion.shaped("command"):
        return None
    is_joined = rule.says(*_ALSO) or (trigger.items and rule.says(*_JOINING))
    is_changed = companion.roles & _CHANGE or (companion.says("it") and companion.says(*_RECORDED))
    if rule.mood == "want" and not (is_joined or is_changed):
        return None
    if has_moment or _is_a_new_kind(trigger):
        trigger = _changing(trigger)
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
    subject, predicate = split_at_need(clause)
    if conditions := rule.headed("when", "after"):
        is_its_own = conditions[0].says("they", "it") and not conditions[0].things
        if is_its_own and subject.having("paths") and not conditions[0].fronted:
            return _changing(subject), predicate
        return conditions[0], main
    if sides := _tracked(clause) or _recurring(rule, clause, subject):
        return sides
    if not subject.items:
        subject, predicate = _split_at_a_link(clause)
    is_added_too = subject.says("new") and (rule.says(*_ALSO) or predicate.says(*_RECORDED))
    is_added_too |= subject.says("adding") and predicate.says("adding")
    is_change = "edit" in subject.roles or is_added_too or _is_a_new_kind(subject)
    if _is_a_new_kind(subject) and not (subject.says("new") or "edit" in subject.roles):
        is_change = _is_a_kind(predicate)
    if is_change or any(map(hands_over, subject.things)):
        return (Part(), Part()) if _asks_for_more(predicate) else (subject, predicate)
    is_told_of = clause.items[0].sense.shape == "path" and "want" not in clause.roles
    return Part(), main if has_moment and not is_told_of else Part()


def _changing(part: Part) -> Part:
    return Part(items=[*part.whole().items, Item("", "edit")])


def _tracked(clause: Part) -> tuple[Part, Part] | None:
    """For "B must track A" and "B follows any change in A"."""
    row = clause.items
    at = next((at for at, each in enumerate(row) if each.text.lower() in _TRACKING), 0)
    follower, leader = Part(items=row[:at]), Part(items=row[at + 1 :])
    if not (_spelled(follower) and _spelled(leader)) or "edit" in follower.roles:
        return None
    # To follow a file may be to obey it.
    is_tracking = "edit" in leader.roles or not row[at].text.startswith("follow")
    is_wanted = clause.roles & {"want", "always"} or follower.says("keep")
    return (_changing(leader), _changing(follower)) if is_tracking and is_wanted else None


def _recurring(rule: Rule, clause: Part, subject: Part) -> tuple[Part, Part] | None:
    """For "update B for every change in A" and "for every change in A, update B"."""
    part = next((each for each in rule.headed("with", "for") if "edit" in each.roles), None)
    if part is None or ("edit" in subject.roles and not part.fronted):
        return None
    row = clause.items
    start = next((at for at, each in enumerate(row) if each is part.items[0]), 0)
    if not part.fronted:
        return Part(items=row[start:]), Part(items=row[:start])
    end = next((at for at, each in enumerate(row) if at > start and each in rule.main.items), 0)
    return Part(items=row[start:end]), Part(items=row[end:])


def _split_at_a_link(clause: Part) -> tuple[Part, Part]:
    """For "a change in A comes with B" and "record every change to A in B"."""
    row = clause.items
    if row[0].text.lower() in _RECORDED and clause.says("every", "each", "any", "all"):
        ends = (at + 1 for at, each in enumerate(row) if each.sense.shape == "path")
        at = next(ends, 0)
        return Part(items=row[1:at]), Part(items=[Item("", "add"), *row[at:]])
    links = (at for at, each in enumerate(row) if each.text.lower() in _JOINING)
    at = next(links, 0) if clause.says("with", *_ALSO) else 0
    return Part(items=row[:at]), Part(items=row[at:])


def _asks_for_more(predicate: Part) -> bool:
    """As "must follow CONTRIBUTING.md" does, which is not to change it."""
    row = [each for each in predicate.items if each.role not in ("filler", "be", "always")]
    modal, verb, *_ = *row, END, END
    is_known = verb.text.lower() in _JOINING | _RECORDED or verb.text.startswith("accompan")
    return modal.text.lower() in _MODALS and verb.role in ("loose", "thing") and not is_known


def _is_a_new_kind(part: Part) -> bool:
    """As in "a new .up.sql": files of such a kind are written once."""
    return part.says("new", "every", "each") and _is_a_kind(part)


def _is_a_kind(part: Part) -> bool:
    return any(each.startswith("*.") for each in facet(part.shaped("path"), "paths"))
