"""Each clause as a rule: what it wants or bans, and the parts that limit that.

The many ways to say one thing end here. "Only with X" becomes "never without X", "X first, then Y"
becomes "X before Y", and "don't run it" gets the thing that "it" stands for.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import Literal

import attrs

from otw_policies.grammar.clauses import BANS, CONJUNCTIONS, Clause, Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.notions import NOT_USING, VERBS
from otw_policies.text.words import stem

Mood = Literal["ban", "want", "allow", "remark"]

MAX_IDLE_WORDS = 2

_OPPOSITES = {"with": "without", "in": "except", "after": "unless", "when": "unless"}
_REMARKING = frozenset({"report", "negated", "self", "allow", "ask"})
_SUPPOSED = ("touch", "touched", "changed", "edited", "modified")
_TOOL_SHAPES = ("command", "program", "library", "code", "name", "option")


@attrs.frozen
class Rule:
    mood: Mood
    main: Part
    parts: Sequence[Part]
    """Its main part's phrases, and its subordinates. Those that say nothing are left out."""
    clause: Clause
    asks: bool = False
    """The ban ends when the user is asked."""
    offered: Sequence[Item] = ()
    """What the text recommends in place of what it bans."""
    allowed: Sequence[Item] = ()
    """What the text lets pass."""

    @property
    def verbs(self) -> set[str]:
        roles = self.main.roles
        is_kept = roles & {"frozen", "hands_off"} and not facet(self.main.things, "commands")
        return (roles & VERBS) | ({"edit"} if is_kept else set())

    @property
    def is_hedged(self) -> bool:
        return any(each.role == "hedge" for each in self.main.whole().items)

    @property
    def is_for_once(self) -> bool:
        """It says "this time". A rule "for now" holds until it is taken back."""
        return any(
            each.role == "once" and "this" in each.text.lower() for each in self.clause.items
        )

    def says(self, *words: str) -> bool:
        return any(each.text.lower() in words for each in self.clause.items)

    @property
    def whole(self) -> Part:
        """All its parts, as one."""
        return Part(items=[item for part in (self.main, *self.parts) for item in part.items])

    def recast(self, main: Part, *parts: Part, mood: Mood | None = None) -> "Rule":
        return attrs.evolve(self, mood=mood or self.mood, main=main, parts=parts)

    def besides(self, *parts: Part) -> list[Part]:
        return [each for each in self.parts if not any(each is part for part in parts)]

    def headed(self, *heads: str) -> list[Part]:
        return [each for each in self.parts if each.head in heads]


def facet(things: Iterable[Item], name: str) -> tuple[str, ...]:
    """The things' entries in one field of their senses, each once."""
    return tuple(dict.fromkeys(each for thing in things for each in getattr(thing.sense, name)))


def strays(part: Part, used: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """The words of substance before and after the things that are used, which may narrow them."""
    row = [
        each
        for each in part.items
        if each.role in ("thing", "loose", "hedge", "existing", "namely")
    ]
    first = next((at for at, each in enumerate(row) if each in used), len(row))
    is_spelled_out = any(each.role == "namely" for each in row[:first])
    # A name such as "Unity" only says whose thing it is.
    before = [
        each
        for each in row[:first]
        if not is_spelled_out and not (each.text.istitle() and each is not part.items[0])
    ]
    return before, [each for each in row[first:] if each not in used and each.role != "namely"]


def are_idle(words: Sequence[Item]) -> bool:
    """These few strays only say how a thing is used, as in "stop spamming console.log"."""
    roots = {stem(each.text.lower()) for each in words}
    return (
        len(words) <= MAX_IDLE_WORDS
        and roots.isdisjoint(NOT_USING)
        and not facet(words, "commands")
    )


def rules(clauses: Sequence[Clause]) -> Iterator[Rule]:
    moods = [mood_of(each) for each in clauses]
    for at, clause in enumerate(clauses):
        others = [(each, moods[i]) for i, each in enumerate(clauses) if i != at]
        wanted = (each for each, mood in others if mood == "want" and _recommends(each))
        allowed = (each for each, mood in others if mood == "allow")
        rule = Rule(
            moods[at],
            clause.main,
            [*clause.main.phrases, *clause.subordinates],
            clause,
            offered=[thing for each in wanted for thing in each.main.whole().things],
            allowed=[thing for each in allowed for thing in each.items if thing.role == "thing"],
        )
        rule = _by_its_way(_turned_round(_with_consent(rule, clauses[at + 1 : at + 2])))
        if "spurned" in clause.main.roles:
            rule = _as_replaced(rule, [each for each, mood in others if mood == "want"])
        earlier = clauses[:at]
        rule = _with_object(_in_sequence(_with_a_lost_condition(rule, earlier), earlier), earlier)
        if not _awaits_its_object(clause, clauses[at + 1 : at + 2]):
            rule = _with_subject(rule, earlier)
        if "instead" in clause.main.roles:
            rule = _as_a_choice(rule, earlier[-1:], clauses[at + 1 : at + 2])
        elif rule.mood == "ban" and earlier and clause.lead.role in ("comma", "but"):
            rule = _in_its_subject(earlier[-1], rule)
            rule = _with_the_verb_of(earlier[-1], rule)
        parts = [each for each in rule.parts if each.head in CONJUNCTIONS or not each.is_empty]
        yield attrs.evolve(rule, parts=parts)


def mood_of(clause: Clause) -> Mood:
    # What follows "say" is only quoted.
    row = clause.main.whole().items
    unquoted = {each.role for each in takewhile(lambda each: each.role != "say", row)}
    roles = {each.role for each in row} - (_REMARKING - unquoted)
    words = {each.text.lower() for each in clause.main.items}
    is_told = roles & {"report", "negated"} or _names_some_commands(clause.main)
    if clause.is_question or clause.lead.role == "because" or is_told:
        return "remark"
    if _describes(clause.main) and not roles & (BANS | {"want", "only"}):
        return "remark"
    if "self" in roles and not roles & {"want", "ask", "prefer"}:
        is_reserved = words & {"myself", "ourselves", "only"} and not roles & BANS
        return "ban" if is_reserved else "remark"
    if roles & BANS:
        is_asking = "ask" in roles and "approve" not in words
        is_nobodys = "may" in words and bool(words & {"nothing", "nobody", "no"})
        is_doubled = is_asking or (
            roles & {"banned", "frozen", "allow"} and not ("hands_off" in roles or is_nobodys)
        )
        is_required = "skip" in roles and any(each.head == "before" for each in clause.subordinates)
        return "remark" if is_doubled else "want" if is_required else "ban"
    is_speech = "skip" in roles and any(each.sense.shape == "speech" for each in row)
    if roles & {"banned", "frozen"} or is_speech:
        return "ban"
    return "allow" if roles & {"allow", "skip"} and "only" not in roles else "want"


def _names_some_commands(main: Part) -> bool:
    """As "read-only git commands" does, and no check can tell which."""
    return any(a.role == "frozen" and b.sense.commands for a, b in pairwise(main.items))


def _describes(main: Part) -> bool:
    """Something else does the running, as in "CI runs pytest"."""
    row = [each for each in main.items if each.role != "filler"]
    at = next((at for at, each in enumerate(row) if each.role == "run"), 0)
    return at > 0 and row[at - 1].role in ("thing", "loose") and not row[at].text.endswith("ing")


def _recommends(clause: Clause) -> bool:
    """It is not about what a thing does, as "git stash pop lost my work" is."""
    # In "`mvnw` (the Maven wrapper)", the brackets only say what it is.
    if clause.lead.text == "(" and {each.role for each in clause.items} <= {"thing", "filler"}:
        return False
    return bool(clause.main.roles & {"use", "run", "prefer", "we"}) or len(clause.main.loose) < 2


def _as_replaced(rule: Rule, wanted: Sequence[Clause]) -> Rule:
    """Saying "X is deprecated" bans X only beside what to use in its place."""
    is_replaced = any(
        each.sentence == rule.clause.sentence
        and (
            each.main.says("use", "prefer", "here")
            or any(p.head == "with" for p in each.main.phrases)
        )
        for each in wanted
    )
    is_plain = rule.mood == "want" and not rule.parts
    return attrs.evolve(rule, mood="ban" if is_replaced and is_plain else "remark")


def _with_consent(rule: Rule, following: Sequence[Clause]) -> Rule:
    """Take in "ask before X", "X needs my approval" and "never X unless I say so"."""
    consents = [each for each in rule.parts if is_consent(each)]
    rest = rule.besides(*consents)
    tells = rule.main.roles <= {"say", "filler", "always", "first", "want"} and rule.says("tell")
    is_asking = "ask" in rule.main.roles or any(each.head == "for" for each in consents)
    if rule.mood == "want" and (is_asking or (tells and rule.headed("before"))):
        if rule.main.things or not rest:
            return attrs.evolve(rule, mood="ban", parts=rest, asks=True)
        about = next((each for each in rest if not each.is_empty), rest[0])
        others = [each for each in rest if each is not about]
        return attrs.evolve(rule, mood="ban", main=about, parts=about.phrases + others, asks=True)
    if consents and (rule.mood == "ban" or "only" in rule.main.roles):
        asks = any("ask" in each.whole().roles for each in consents)
        return attrs.evolve(rule, mood="ban", parts=rest, asks=asks)
    if consents:
        return attrs.evolve(rule, mood="remark")
    asks = any(each.main.roles - {"filler", "first", "always"} == {"ask"} for each in following)
    return attrs.evolve(rule, asks=asks and rule.mood == "ban")


def is_consent(part: Part) -> bool:
    roles = part.whole().roles
    return bool(roles & {"ask", "asked"}) or (part.head == "unless" and "self" in roles)


def _turned_round(rule: Rule) -> Rule:
    """Saying "only in X" bans it everywhere else."""
    if rule.mood != "want" or not any(each.role == "only" for each in rule.clause.items):
        return rule
    if "allow" in rule.main.roles and facet(rule.main.things[:1], "paths"):
        place, *_ = rule.main.things
        main = Part(items=[each for each in rule.main.items if each is not place])
        return attrs.evolve(
            rule, mood="ban", main=main, parts=[Part("except", "", [place]), *rule.parts]
        )
    limit = next((each for each in rule.parts if not each.fronted and not each.is_empty), None)
    if limit is None or not (limit.head in _OPPOSITES or limit.word in ("to", "on", "from")):
        return rule
    opposite = attrs.evolve(limit, head=_OPPOSITES.get(limit.head, "except"))
    parts = [opposite if each is limit else each for each in rule.parts]
    return attrs.evolve(rule, mood="ban", parts=parts)


def _by_its_way(rule: Rule) -> Rule:
    """Saying "don't cheat by editing X" bans editing X."""
    ways = (each for each in rule.parts if each.word == "by" and each.roles & VERBS and each.things)
    way = next(ways, None)
    unknown = rule.main.loose + rule.main.shaped("name")
    is_vague = bool(unknown) and all(each in unknown for each in rule.main.things)
    if way is None or rule.mood != "ban" or not is_vague:
        return rule
    return rule.recast(way, *rule.besides(way))


def _awaits_its_object(clause: Clause, following: Sequence[Clause]) -> bool:
    """It is the first of several verbs, as in "do not read, parse or copy X"."""
    return clause.items[-1].role in VERBS and any(
        each.lead.text == "," and [i.role for i in each.items] == ["loose"] for each in following
    )


def _with_a_lost_condition(rule: Rule, earlier: Sequence[Clause]) -> Rule:
    """In "if you changed a, b or c, run X", the list's commas part the rule from its condition."""
    lost = [
        part
        for each in earlier
        if each.sentence == rule.clause.sentence and each.main.roles == {"loose"}
        for part in each.subordinates
        if part.fronted and len(each.main.items) == 1
    ]
    return attrs.evolve(rule, parts=[*lost, *rule.parts])


def _in_sequence(rule: Rule, earlier: Sequence[Clause]) -> Rule:
    """Find the condition in "edit X, then update Y", and the moment in "run X, then push"."""
    if rule.mood != "want" or not earlier:
        return rule
    last = earlier[-1]
    acts = last.main.shaped("act")
    if "first" in rule.main.roles and acts and (last.is_question or last.main.roles & BANS):
        return attrs.evolve(rule, parts=[*rule.parts, Part("before", "", acts)])
    follows = rule.clause.lead.role == "then" or last.is_question
    if last.main.roles & BANS or not (follows or _is_a_condition(last, rule)):
        return rule
    if "edit" in last.main.roles or (last.main.says("new") and last.main.phrases):
        condition = attrs.evolve(last.main, head="when", fronted=True)
        return attrs.evolve(rule, parts=[condition, *rule.parts])
    if "first" in last.main.roles or any(each.sense.shape == "act" for each in rule.main.things):
        moment = attrs.evolve(rule.main, head="before")
        return attrs.evolve(rule, main=last.main, parts=[*last.subordinates, moment])
    return rule


def _is_a_condition(clause: Clause, rule: Rule) -> bool:
    """Its "if" is left out, as in "touch a BUILD file, run buildifier"."""
    is_bare = clause.main.roles <= {"edit", "thing", "filler", "joint"} and not clause.subordinates
    is_supposed = clause.main.says(*_SUPPOSED) or "always" in rule.main.roles
    is_joined = rule.clause.lead.text == "," or (
        rule.clause.lead.text == "and" and rule.says("you")
    )
    return is_bare and is_supposed and is_joined and "edit" in clause.main.roles


def _with_subject(rule: Rule, earlier: Sequence[Clause]) -> Rule:
    """Give "don't run it" and "never with -v" the thing that an earlier clause opens with."""
    main = rule.main
    words = {each.text.lower() for each in main.items}
    is_passive = "be" in main.roles and [each.text[-2:] for each in main.things] == ["ed"]
    places = [
        each
        for part in rule.headed("in", "to")
        for each in part.things[:1]
        if each is part.items[0] or not part.loose
    ]
    is_placed = facet(places, "paths") and not ("be" in main.roles or {"use", "it"} <= words)
    has_its_own = (main.things and not is_passive) or main.loose or is_placed
    is_bare = words <= {"no", "not", "stop"} and not (rule.parts or "banned" in main.roles)
    is_updated = words & {"it", "them"} and "edit" in main.roles and rule.headed("when", "after")
    is_pointing = rule.mood == "ban" or is_updated
    if not is_pointing or has_its_own or is_bare or words & {"anything", "everything"}:
        return rule
    things = _subject(earlier)
    return attrs.evolve(
        rule,
        main=attrs.evolve(main, items=[*main.items, *things]),
        allowed=[each for each in rule.allowed if each not in things],
        offered=[each for each in rule.offered if each not in things],
    )


def _with_object(rule: Rule, earlier: Sequence[Clause]) -> Rule:
    """Do the same for "never commit to it" and "when it changes"."""

    def is_pointer(part: Part) -> bool:
        words = [each.text.lower() for each in part.items if each.text != "directly"]
        return words in (["it"], ["them"]) or (words == ["it", "changes"] and part.fronted)

    if not any(map(is_pointer, rule.parts)):
        return rule
    things = _subject(earlier) or [Item("it", "loose")]
    return attrs.evolve(
        rule,
        parts=[
            attrs.evolve(p, items=[*things, *p.items[1:]]) if is_pointer(p) else p
            for p in rule.parts
        ],
    )


def _subject(earlier: Sequence[Clause]) -> list[Item]:
    for clause in reversed(earlier):
        row = dropwhile(lambda each: each.role not in ("thing", "loose"), clause.items)
        subject = list(takewhile(lambda each: each.role in ("thing", "joint", "filler"), row))
        if "hedge" in clause.main.roles and clause.items[0].sense.shape != "command":
            break
        means = [
            each for part in clause.main.phrases if part.head == "with" for each in part.things
        ]
        spelled = [
            each
            for each in clause.items
            if each.sense.shape in ("path", "command")
            and not (each in means and clause.main.things)
        ]
        if len(spelled) == 1:
            return spelled
        things = [each for each in subject if each.role != "filler"]
        if things and things[0].sense.shape != "name":
            # A program's further words, which were not understood, would narrow it.
            following = clause.items[clause.items.index(subject[-1]) + 1 :][:1]
            is_cut = things[-1].sense.shape == "program" and any(
                each.role == "loose" and not each.text.endswith("s") for each in following
            )
            options = [i for part in clause.main.phrases for i in part.shaped("option")]
            return [] if is_cut else things + options
    return []


def _as_a_choice(rule: Rule, before: Sequence[Clause], after: Sequence[Clause]) -> Rule:
    """A "not X" bans X only beside a choice of tool, and shares that choice's parts."""
    if rule.mood != "ban" or rule.headed("with", "without", "to") or "frozen" in rule.main.roles:
        return rule
    chosen = next(
        (each for each in (*before, *after) if each.sentence == rule.clause.sentence), None
    )
    if chosen is None:
        return rule
    main = chosen.main.whole()
    is_chosen = main.roles & {"use", "run", "prefer", "edit"} or (
        len(main.loose) < 2 and any(each.sense.shape in _TOOL_SHAPES for each in main.things)
    )
    if mood_of(chosen) in ("remark", "allow") or not is_chosen:
        return attrs.evolve(rule, mood="remark")
    own = {"with", *(each.head for each in rule.parts)}
    shared = [each for each in chosen.main.phrases if each.head not in own] + chosen.subordinates
    return attrs.evolve(_with_the_verb_of(chosen, rule), parts=[*rule.parts, *shared])


def _in_its_subject(subject: Clause, rule: Rule) -> Rule:
    """The subject of "tests must not use X" is where X is banned."""
    things = subject.main.things
    is_place = (
        subject.main.roles <= {"thing", "filler", "joint", "want"} and not rule.clause.lead.text
    )
    if not (
        is_place
        and things
        and all(each.sense.paths and each not in rule.main.items for each in things)
    ):
        return rule
    return attrs.evolve(rule, parts=[*rule.parts, Part("in", "in", things)])


def _with_the_verb_of(clause: Clause, rule: Rule) -> Rule:
    """As in "edit src/, never dist/"."""
    verbs = [each for each in clause.main.items if each.role in ("use", "run", "edit", "prefer")]
    if rule.verbs or any(each.sense.shape == "act" for each in rule.main.things):
        return rule
    return attrs.evolve(rule, main=attrs.evolve(rule.main, items=[*verbs, *rule.main.items]))
