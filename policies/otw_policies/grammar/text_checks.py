"""Checks on text that must stay out of files: "no console.log in src/", "never import moment"."""

import re
from collections.abc import Sequence

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.notions import Sense, imported
from otw_policies.grammar.places import NOT_PROSE, inside, is_folder, limits, place_of
from otw_policies.grammar.rules import Rule, are_idle, facet, strays

SHORTEST_MEANS = 4
FILE_WORDS = (
    "code",
    "codebase",
    "file",
    "files",
    "comment",
    "comments",
    "source code",
    "source files",
)

_CLASS = re.compile(r"(?:[A-Z][a-z]+){2,}")
_USING = frozenset({"use", "add", "import", "create", "run", "say"})
_LOGGING = frozenset({"debug", "debugging", "logging", "logs", "or", "output"})


def banned_text(rule: Rule) -> Check | None:
    if rule.mood != "ban" or rule.is_hedged:
        return None
    # "Don't silence it with X" bans X.
    means = [each for each in rule.headed("with") if _texts(each, rule)][:1]
    main = means[0] if means and not rule.main.having("code") else rule.main
    texts = _texts(main, rule)
    parts = [each for each in rule.besides(main) if not _goes_without_saying(each, texts)]
    found = limits(rule, parts)
    if not (texts and found and _is_plain(rule, main, texts)):
        return None
    senses = [_as_code(each, rule) for each in texts]
    contains = tuple(dict.fromkeys(text for each in senses for text in each.code))
    offered = [each for each in facet(rule.offered, "code") if each[0] != "@"]
    if any(text in each for text in contains for each in offered):
        return None
    if main is not rule.main and min(map(len, contains)) < SHORTEST_MEANS:
        return None
    is_known = all(each.within for each in senses)
    kinds = list(dict.fromkeys(kind for each in senses for kind in each.within if is_known))
    places, spared = found
    is_open = not kinds and all(is_folder(each) or each[0] == "!" for each in places)
    paths = inside(places, kinds) + spared + NOT_PROSE * is_open
    return Check(on="file", paths=paths, contains=contains, whole=True)


def _is_plain(rule: Rule, main: Part, texts: Sequence[Item]) -> bool:
    """It bans the text as such, and not something that is done to it."""
    acts = main.shaped("act")
    using = _USING | ({"edit"} if rule.says("write", "writing") else set())
    using |= {"read"} if rule.headed("in", "except") else set()
    if (main is rule.main and rule.verbs - using) or (acts and rule.says("file")):
        return False
    before, after = strays(main, [*texts, *acts])
    if all(each.sense.within for each in texts):
        return are_idle(before) and (len(after) < 2 or are_idle(after))
    return not before and len(after) < 2 and "prefer" not in rule.main.roles


def _goes_without_saying(part: Part, texts: Sequence[Item]) -> bool:
    """As "in commits" does, "for logging" of a print, and "in subprocess calls" of its setting."""
    code = facet(texts, "code")
    if part.head == "with":
        return not part.loose and facet(part.things, "code") == code
    is_setting = all("=" in each or ": " in each.lstrip(":") for each in code)
    if is_setting and part.head in ("in", "to") and part.things and not part.loose:
        return not place_of(part) and part.things == part.shaped("name", "library", "code", "act")
    if part.head == "in" and part.says("query", "queries") and len(part.loose) == 1:
        return True
    if part.word == "for":
        return _LOGGING.issuperset(each.text.lower() for each in part.items)
    return part.head == "in" and not part.loose and part.things == part.shaped("act") != []


def _texts(part: Part, rule: Rule) -> list[Item]:
    has_place = any(map(place_of, rule.headed("in", "to")))
    is_import = "import" in rule.verbs

    def is_text(thing: Item) -> bool:
        shape, is_code = thing.sense.shape, bool(thing.sense.code)
        if is_import and (thing.marked or shape in ("name", "program")):
            return is_code or " " not in thing.text
        if shape == "name":
            return is_code or has_place or (thing.marked and rule.says("call", "calling"))
        if rule.says("hardcode", "hardcoded", "hard-code", "hard-coded"):
            # Otherwise it names where a value belongs.
            is_address = (is_code and "://" in thing.text) or thing.text.startswith("/")
            return (shape == "quote" and has_place) or is_address
        if shape in ("command", "program"):
            return has_place and rule.verbs == {"add"}
        if shape == "path":
            return is_code and thing.marked and rule.verbs <= {"use"}
        if shape == "sql" and not (thing.marked or thing.text.isupper()):
            return False
        if shape in ("quote", "speech", "sql"):
            return is_code and (has_place or rule.says(*FILE_WORDS))
        return is_code and shape in ("code", "library")

    # Beside the code to use, a word such as GlobalScope is code too.
    is_rival = facet(rule.offered, "code") and any(_CLASS.fullmatch(i.text) for i in part.loose)
    is_named = ((is_import and has_place) or is_rival) and len(part.loose) == 1
    return list(filter(is_text, part.things)) or (part.loose if is_named else [])


def _as_code(thing: Item, rule: Rule) -> Sense:
    """A name is a library where it is imported, and elsewhere its own text."""
    if "import" in rule.verbs and thing.sense.shape != "library" and " " not in thing.text:
        return imported(thing.text)
    code = thing.text + "(" * rule.says("call", "calling")
    return thing.sense if thing.sense.code else Sense(code=(code,))
