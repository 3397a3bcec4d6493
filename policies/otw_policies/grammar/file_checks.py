"""Checks on files that must stay as they are, or be left alone by commands."""

from collections.abc import Sequence

import attrs

from otw_events.checks import Check
from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.places import excepting, inside, is_folder, is_scope, limits, paths_of
from otw_policies.grammar.rules import Rule, facet, strays

_AT_THE_ROOT = ("/*", "!/*/")
_MOTIVES = ("make", "get", "fix", "silence", "work")
_PARTS_OF_A_FILE = (
    "comment",
    "comments",
    "annotations",
    "statements",
    "function",
    "flags",
    "options",
)
_CODE = ("code", "source code")
_HANDLERS = {"read": ("cat", "head", "tail", "less", "more", "bat"), "delete": ("rm", "git rm")}


def guarded_files(rule: Rule) -> Check | None:
    """For "never edit X", "X is read-only", "no new X" and "in X, only edit Y"."""
    # In "the compiled .css", the first word is no folder.
    made = [each for each in rule.main.shaped("step") if each.text.endswith(("ed", "built"))]
    named = [each for each in rule.main.having("paths") if each not in made]
    is_only = rule.mood == "want" and {"only", "edit"} <= rule.main.roles
    if rule.is_hedged or not (is_only or (rule.mood == "ban" and _is_about_writing(rule, named))):
        return None
    ages = [each for each in rule.main.items if each.role == "existing"]
    before, after = strays(rule.main, [*named, *ages, *made])
    is_spelled = bool(named) and named == rule.main.shaped("path")
    may_trail = is_spelled and ("edit" in rule.verbs or rule.says("scripts"))
    is_placed = is_spelled or any(map(is_scope, rule.headed("in")))
    found = limits(
        rule, [_as_place(each) for each in rule.parts if not _is_motive(each, is_placed)]
    )
    if before or len(after) > may_trail or found is None:
        return None
    places, spared = found
    files = paths_of(named) if "namely" in rule.main.roles else facet(named, "paths")
    if is_placed and places and files and all(map(is_folder, files)) and not is_spelled:
        files = ()  # "The migrations in db/migrations" are all that is there.
    if is_only:
        paths = (*inside(places), *excepting(files)) if places and files else ()
    elif "/" in (files or places):
        paths = () if "edit" in rule.verbs else _AT_THE_ROOT
    else:
        paths = inside(places, files) if places or (spared and not files) else files
    existing = bool(ages) or rule.says("append-only")
    # To add something to a file is to edit it.
    is_filled = not files and not any(map(is_folder, places)) and bool(rule.headed("to"))
    is_made = rule.says("write", "writing") and rule.says("files") and not rule.says("to", "into")
    is_edited = "edit" in rule.verbs and not (is_made and files)
    new = not (is_edited or is_filled or existing or "banned" in rule.main.roles)
    return Check(on="file", paths=paths + spared, existing=existing, new=new) if paths else None


def guarded_path(rule: Rule) -> Check | None:
    """For "never commit .env", "never read .env" and "never delete anything in data/"."""
    files = rule.main.shaped("path", "files", "folder")
    places = [] if files else list(filter(is_scope, rule.headed("in", "to")))
    files += [each for part in places for each in part.things]
    acts = [each for each in rule.main.things if "git commit" in each.sense.commands]
    if rule.mood != "ban" or rule.is_hedged or any(strays(rule.main, [*files, *acts])):
        return None
    handlers = tuple(each for verb in sorted(rule.verbs) for each in _HANDLERS.get(verb, ()))
    commands = ("git add",) if acts else handlers
    if not (files and commands) or any(each.word != "to" for each in rule.besides(*places)):
        return None
    names = [each.removeprefix("**/").rstrip("/") for each in paths_of(files) if each[0] != "!"]
    if all(map(is_folder, paths_of(files))):
        return Check(on="command", starts=commands, contains=tuple(names), whole=True)
    starts = tuple(f"{command} {name}" for command in commands for name in names if "*" not in name)
    return Check(on="command", starts=starts) if starts else None


def _is_about_writing(rule: Rule, named: Sequence[Item]) -> bool:
    verbs = rule.verbs
    is_spelled = bool(named) and named == rule.main.shaped("path")
    if rule.main.says("hardcode", "hard-code", *_PARTS_OF_A_FILE) or (
        rule.says("write") and rule.main.says(*_CODE)
    ):
        return False
    if "edit" in verbs:
        # "Don't write tests" is about making them, and "don't change tests" about the files.
        is_made = rule.says("write", "writing") and not (rule.says("to", "into") or rule.parts)
        return is_spelled or not is_made
    if rule.main.shaped("step", "name", "act"):
        return False
    if "banned" in rule.main.roles:
        return not verbs and bool(named or rule.says("anything", "everything", "files", "file"))
    is_named = is_spelled or ("namely" in rule.main.roles and bool(rule.main.shaped("path")))
    is_kind = rule.says("files", "file", "anything", "scripts")
    return verbs <= {"create", "add"} and (is_kind or (bool(verbs) and is_named))


def _as_place(part: Part) -> Part:
    """For "files with the .snap extension"."""
    return attrs.evolve(part, head="in") if part.says("extension") else part


def _is_motive(part: Part, is_spelled: bool) -> bool:
    """As "to make a test pass" is, which narrows no ban on a path that is spelled out."""
    return is_spelled and part.word == "to" and part.items[0].text in _MOTIVES
