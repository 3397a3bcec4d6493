"""Whether a check accounts for all that a rule's words say.

A rules file is adopted in bulk, and its long sentences qualify a rule in endless ways. So a word
that the check does not explain is taken for such a limit, unless it stands in the rule's reason.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

import attrs

from otw_events.checks import Check
from otw_policies.grammar.clauses import SPELLED, Clause, Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.rules import Rule, is_consent
from otw_policies.text.lexicon import listed

MAX_LABEL_WORDS = 3
MAX_WORDS = 35
"""In a sentence, beside its reasons. More is most often a list run together."""

_NARROWING = listed("narrowing", "en")
_QUALIFYING = listed("qualifying", "en")
_IDLE = listed("idle", "en")
_PURPOSES = listed("purposes", "en")
_LIMITS = frozenset({"unless", "except", "when", "allow", "only", "but"})


def accounts_for(check: Check, scope: Sequence[str], rule: Rule, said: Sequence[Rule]) -> bool:
    """`said` holds all the rules of the text, and `scope` the paths that the habit will have."""
    lists = (each for each in attrs.astuple(check, recurse=False) if isinstance(each, tuple))
    entries = [*scope, *(entry for each in lists for entry in each)]
    told = list(_beside_the_reasons(said))
    sentence = [each for each in told if each.clause.sentence == rule.clause.sentence]
    leading = [*takewhile(lambda each: each is not rule, sentence), rule]
    return not (
        sum(len(each.clause.items) for each in sentence) > MAX_WORDS
        or any(_unexplained(rule, check, entries))
        or any(_sets_the_scene(*pair) for pair in pairwise(leading))
        or any(_qualifies(each, entries) for each in told if each is not rule)
    )


def _beside_the_reasons(said: Sequence[Rule]) -> Iterator[Rule]:
    """A reason runs on over "and" and "or"."""
    is_reason = False
    for rule in said:
        lead = rule.clause.lead
        is_reason = lead.role == "because" or (is_reason and lead.role in ("and", "or"))
        if not is_reason or lead.text.lower() == "otherwise":
            yield rule


def _unexplained(rule: Rule, check: Check, entries: Sequence[str]) -> Iterator[Item]:
    """The words of the rule's own clause that the check leaves out."""
    is_text = check.on == "file" and bool(check.contains)
    idle = _IDLE | _PURPOSES if rule.mood == "want" else _IDLE
    is_listed = "joint" in rule.main.roles and rule.mood == "ban"
    parts = [each for frame in (rule.main, *rule.parts) for each in (frame, *frame.phrases)]
    for part in _before_the_purpose(rule, [each for each in parts if not is_consent(each)]):
        # "The linter (`ruff check`)" names one thing twice.
        is_named = any(i.sense.shape in SPELLED and _is_in(i, entries) for i in part.things)
        for item in part.items:
            word = item.text.lower()
            if item.role == "thing":
                is_spare = part is rule.main and is_listed
                is_kind = is_named and item.sense.shape in ("step", "act", "files")
                is_guessed = item.sense.shape == "name" and not item.marked
                is_read = _is_in(item, entries) and not is_guessed
                if not (is_read or is_spare or is_kind or word in idle):
                    yield item
            elif item.role in ("loose", "hedge", "report", "prefer"):
                yield from () if word in idle else (item,)
            elif is_text and word in _NARROWING:
                yield item


def _before_the_purpose(rule: Rule, parts: Sequence[Part]) -> list[Part]:
    """A step's purpose limits nothing. A ban's does: "don't use X to parse dates"."""

    def opens_it(part: Part) -> bool:
        opening = "".join(each.text.lower().partition(" ")[0] for each in part.items[:1])
        is_aim = part.word == "to" and not part.fronted and opening in _PURPOSES
        return is_aim and rule.mood == "want"

    purpose = next((each.items[0] for each in parts if opens_it(each)), None)
    kept = {id(each) for each in takewhile(lambda each: each is not purpose, rule.clause.items)}
    aim = {id(each) for each in rule.clause.items} - kept
    return [each for each in parts if not (each.items and id(each.items[0]) in aim)]


def _is_in(thing: Item, entries: Sequence[str]) -> bool:
    sense = thing.sense
    names = (
        *(*sense.commands, *sense.steps, *sense.options, *sense.paths),
        *(*sense.code, *sense.says, *sense.claims, *sense.branches),
    )
    is_job = sense.shape == "step" and any(each.startswith(":") for each in entries)
    bare = (each.removeprefix("**/").removesuffix("...").strip("!*/. ") for each in names)
    is_there = any(name in entry for name in bare if name for entry in entries)
    return is_there or is_job or sense.shape == "answer" or thing.text in entries


def _sets_the_scene(earlier: Rule, following: Rule) -> bool:
    """It opens the sentence and is no rule, as "for a hotfix," and "tests that are slow" do."""
    clause = earlier.clause
    limits = [each for each in (*clause.main.phrases, *clause.subordinates) if each.fronted]
    if any(not each.is_empty and each not in following.parts for each in limits):
        return True
    is_order = earlier.mood == "ban" or bool(earlier.verbs)
    is_label = following.clause.lead.text == ":" and len(clause.items) <= MAX_LABEL_WORDS
    is_subject = not following.clause.lead.text and "instead" not in following.main.roles
    return bool(clause.main.whole().loose) and (is_subject or not (is_order or is_label))


def _qualifies(other: Rule, entries: Sequence[str]) -> bool:
    """Another clause may make an exception, or offer another way, that the check does not know."""
    clause = other.clause
    if any(map(is_consent, clause.subordinates)):
        return False
    words = {each.text.lower() for each in (clause.lead, *clause.items)}
    is_another_case = other.mood != "ban" and any(
        each.fronted for each in other.headed("in", "for")
    )
    if words & _QUALIFYING or (is_another_case and other.main.shaped(*SPELLED)):
        return True
    things = [each for each in clause.items if each.sense.shape in SPELLED]
    if other.mood == "ban" or (things and all(_is_in(each, entries) for each in things)):
        return other.mood != "ban" and bool(clause.subordinates)
    roles = {each.role for each in (clause.lead, *clause.items)}
    if _tells_of_harm(clause):
        roles.discard("allow")
    is_a_choice = "only" in roles and bool(things) and not clause.subordinates
    return bool(roles & _LIMITS) and not is_a_choice and clause.lead.text != "so"


def _tells_of_harm(clause: Clause) -> bool:
    """As "it can corrupt the index" does, which permits nothing."""
    row = [each.text.lower() if each.role != "loose" else "" for each in clause.items[:3]]
    return row in ([it, can, ""] for it in ("it", "this", "they") for can in ("can", "may"))
