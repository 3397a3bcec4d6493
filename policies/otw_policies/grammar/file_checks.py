"""Checks on what is written: files that stay as they are, and text that stays out of files."""

from collections.abc import Sequence

import attrs

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.notions import Sense, imported
from otw_policies.grammar.places import NOT_PROSE, excepting, inside, is_folder, paths_of, place_of
from otw_policies.grammar.rules import Rule, are_idle, facet, strays

SHORTEST_MEANS = 4

_WRITING = frozenset({"edit", "create", "add"})
_CODE_SHAPES = ("code", "library")
_KEPT_DOCUMENTS = ("README*", "CHANGELOG*", "CONTRIBUTING*", "AGENTS.md", "CLAUDE.md")
FILE_WORDS = ("code", "codebase", "file", "files", "comment", "comments")


def guarded_files(rule: Rule) -> Check | None:
    """For "never edit X", "X is read-only" and "in X, only edit Y"."""
    named = [each for each in rule.main.things if each.sense.paths]
    before, after = strays(rule.main, named)
    is_only = rule.mood == "want" and "only" in rule.main.roles and "edit" in rule.verbs
    if not (is_only or (rule.mood == "ban" and _is_about_writing(rule, named))):
        return None
    if (
        before
        or rule.is_hedged
        or len(after) > (("edit" in rule.verbs or rule.says("scripts")) and _are_spelled(named))
    ):
        return None
    if _are_spelled(named):
        rule = attrs.evolve(rule, parts=rule.besides(*filter(_is_a_motive, rule.parts)))
    found = _places(rule, "in", "to", *(() if named else ("with",)))
    if found is None:
        return None
    places, spared = found
    files = paths_of(named) if "namely" in rule.main.roles else facet(named, "paths")
    if is_only:
        return (
            Check(on="file", paths=(*inside(places), *excepting(files)))
            if places and files
            else None
        )
    if "/" in (files or places) or not (files or places or spared):
        return None
    if "edit" not in rule.verbs and "docs/" in files:
        return None
    if "edit" not in rule.verbs and "*.md" in files:
        spared += excepting(_KEPT_DOCUMENTS)
    paths = inside(places, files) if places or not files else files
    return Check(on="file", paths=(*paths, *spared))


def banned_text(rule: Rule) -> Check | None:
    """For "no console.log in src/" and "never import moment"."""
    if rule.mood != "ban" or rule.is_hedged:
        return None
    rule = attrs.evolve(
        rule,
        parts=[each for each in rule.parts if not (_is_for_logging(each) or _is_the_commit(each))],
    )
    means = next((each for each in rule.headed("with") if _texts(each, rule)), None)
    main = means if means and not facet(rule.main.things, "code") else rule.main
    texts = _texts(main, rule)
    acts = [each for each in main.things if each.sense.shape == "act"]
    before, after = strays(main, [*texts, *acts])
    found = _places(rule, "in", "to", besides=main)
    is_notorious = all(each.sense.within for each in texts) and are_idle(before) and are_idle(after)
    if not texts or found is None or ((before or len(after) > 1) and not is_notorious):
        return None
    if main is rule.main and rule.verbs - {
        "use",
        "add",
        "import",
        "create",
        "run",
        "say",
    } - _writes(rule):
        return None
    senses = [_as_import(each, rule).sense for each in texts]
    contains = tuple(dict.fromkeys(text for each in senses for text in each.code))
    if any(
        text in each for text in contains for each in facet(rule.offered, "code") if each[0] != "@"
    ):
        return None
    if acts and rule.says("file"):
        return None
    if "prefer" in rule.main.roles and not all(each.within for each in senses):
        return None
    if main is means and min(map(len, contains)) < SHORTEST_MEANS:
        return None
    kinds = (
        [kind for each in senses for kind in each.within]
        if all(each.within for each in senses)
        else []
    )
    places, spared = found
    paths = inside(places, list(dict.fromkeys(kinds)))
    is_open = not kinds and all(is_folder(each) or each[0] == "!" for each in places)
    return Check(
        on="file",
        paths=(*paths, *spared, *(NOT_PROSE if is_open else ())),
        contains=contains,
        whole=True,
    )


def banned_tool(rule: Rule) -> Check | None:
    names = tuple(each.text for each in rule.main.things if each.sense.shape == "tool")
    is_plain = rule.mood == "ban" and not (rule.parts or rule.main.loose)
    return Check(on="tool", names=names) if names and is_plain else None


def _is_about_writing(rule: Rule, named: Sequence[Item]) -> bool:
    verbs = rule.verbs
    if "edit" in verbs:
        # "Don't write tests" is about making them, and "don't change tests" about the files.
        return (
            not _writes(rule) or rule.says("to", "into") or bool(rule.parts) or _are_spelled(named)
        )
    if any(each.sense.shape in ("step", "name") for each in named) or rule.says("commit"):
        return False
    if "banned" in rule.main.roles:
        return not verbs
    is_kind = rule.says("files", "file", "anything", "scripts")
    return verbs <= _WRITING and (is_kind or (bool(verbs) and _are_spelled(named)))


def _is_a_motive(part: Part) -> bool:
    """As "to make a test pass" is."""
    return part.word == "to" and part.items[0].text in ("make", "get", "fix", "silence", "work")


def _is_for_logging(part: Part) -> bool:
    """It is what print is used for anyway."""
    words = {each.text.lower() for each in part.items}
    return part.word == "for" and words <= {"debug", "debugging", "logging", "logs", "or", "output"}


def _is_the_commit(part: Part) -> bool:
    return (
        part.head == "in"
        and not part.loose
        and [each.sense.shape for each in part.things] == ["act"]
    )


def _are_spelled(named: Sequence[Item]) -> bool:
    return bool(named) and all(each.sense.shape == "path" for each in named)


def _writes(rule: Rule) -> set[str]:
    return {"edit"} if rule.says("write", "writing") else set()


def _places(
    rule: Rule, *heads: str, besides: Part | None = None
) -> tuple[list[str], tuple[str, ...]] | None:
    """Where it holds and what is excepted, or None if a part says more than that."""
    places: list[str] = []
    spared = excepting(facet((each for each in rule.allowed if not each.sense.code), "paths"))
    for part in (each for each in rule.parts if each is not besides):
        if not (paths := place_of(part)):
            return None
        if part.head in heads:
            places += paths
        elif part.head in ("except", "unless"):
            spared += excepting(paths)
        else:
            return None
    # In "*.ts files under src/", one place is the kind of file.
    kinds = [each for each in places if each.startswith("*.")]
    folders = [each for each in places if each not in kinds]
    is_nested = kinds and folders and len(rule.headed(*heads)) > 1
    return (list(inside(folders, kinds)) if is_nested else places), spared


def _texts(part: Part, rule: Rule) -> list[Item]:
    has_place = any(place_of(each) for each in rule.headed("in", "to"))
    is_import = "import" in rule.verbs and has_place
    in_files = has_place or rule.says(*FILE_WORDS)

    def is_text(thing: Item) -> bool:
        sense = thing.sense
        if sense.shape == "name" or (
            (thing.marked or sense.shape == "program") and "import" in rule.verbs
        ):
            is_called = thing.marked and rule.says("call", "calling")
            return "import" in rule.verbs or bool(sense.code) or has_place or is_called
        if rule.says("hardcode", "hardcoded", "hard-code", "hard-coded"):
            return sense.shape == "quote" and has_place  # Otherwise it names where a value belongs.
        if sense.shape == "path":
            return thing.marked and bool(sense.code) and rule.verbs <= {"use"}
        if sense.shape in ("quote", "speech", "sql"):
            return in_files and bool(sense.code)
        return sense.shape in _CODE_SHAPES and bool(sense.code)

    return list(filter(is_text, part.things)) or (
        part.loose if is_import and len(part.loose) == 1 else []
    )


def _as_import(thing: Item, rule: Rule) -> Item:
    """A name is a library where it is imported, and elsewhere its own text."""
    sense = thing.sense
    if "import" in rule.verbs and sense.shape != "library" and " " not in thing.text:
        return thing._replace(sense=imported(thing.text))
    code = thing.text + "(" * rule.says("call", "calling")
    return thing if sense.code else thing._replace(sense=Sense(code=(code,)))
