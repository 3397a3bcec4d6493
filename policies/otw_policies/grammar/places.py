"""The paths that a rule's parts name."""

from collections.abc import Iterable, Sequence

from otw_policies.grammar.clauses import Part
from otw_policies.grammar.items import Item
from otw_policies.grammar.notions import FOLDERS, spelled_out
from otw_policies.grammar.rules import Rule, facet

NOT_PROSE = spelled_out(["!@prose"])

# Elsewhere these words name a program, or are everyday ones.
_LANGUAGES = {"python": "*.py", "terraform": "*.tf"} | {
    each: f"*.{each}" for each in ("go", "php", "swift", "dart", "sql", "zig", "nix")
}


def paths_of(things: Sequence[Item]) -> tuple[str, ...]:
    """A path that is spelled out stands for the kind of file that is named beside it."""
    spelled = [each for each in things if each.sense.shape == "path"]
    return facet(things if len(spelled) in (0, len(things)) else spelled, "paths")


def place_of(part: Part) -> tuple[str, ...]:
    """The paths of a part that names nothing else, such as "in src/ or lib/"."""
    whole = part.whole()
    named = [each for each in whole.items if each.role in ("thing", "loose", "hedge")]
    languages = [_LANGUAGES[word] for each in named if (word := each.text.lower()) in _LANGUAGES]
    # In "the dbt models", the tool's name only says whose folder it is.
    match named:
        case [tool, place] if tool.sense.shape in ("program", "name") and not languages:
            return place.sense.paths or ((f"{place.text}/",) if place.text in FOLDERS else ())
    if "namely" in whole.roles:
        named = [each for each in named if each.sense.shape == "path"] or named
    places = [each for each in named if each.sense.paths]
    if len(places) + len(languages) < len(named):
        return ()
    return (*facet(places, "paths"), *languages)


def is_folder(pattern: str) -> bool:
    name = pattern.rpartition("/")[2]
    return name in ("", "**") or (
        "/" in pattern and name.islower() and "." not in name and "*" not in name
    )


def inside(places: Iterable[str], kinds: Sequence[str] = ()) -> tuple[str, ...]:
    """Patterns for files of some kinds in some places. A place that is no folder is a kind."""
    places = list(places)
    spared = [each for each in (*kinds, *places) if each.startswith("!")]
    folders = [each for each in places if is_folder(each) and each not in spared]
    files = [each for each in places if each not in folders and each not in spared]
    kinds = [each for each in kinds if each not in spared]
    if not folders:
        return (*(files or kinds or ["*"]), *spared)
    if not kinds:
        return (*folders, *files, *spared)
    return (*(_join(folder, kind) for folder in folders for kind in kinds), *files, *spared)


def excepting(patterns: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"!{each}" for each in patterns if not each.startswith("!"))


def _join(folder: str, kind: str) -> str:
    kind = kind.removeprefix("**/")
    if folder == "/":
        return f"/{kind}"
    folder = folder.removesuffix("**").rstrip("/")
    return f"{folder if '/' in folder else f'**/{folder}'}/**/{kind}"


def is_scope(part: Part) -> bool:
    """It spells out paths, which the habit's own then carry."""
    return bool(place_of(part)) and part.whole().things == part.whole().shaped("path")


def limits(rule: Rule, parts: Sequence[Part]) -> tuple[list[str], tuple[str, ...]] | None:
    """Where a ban holds and what is excepted, or None if one of the parts says more than that."""
    places: list[str] = []
    spared = excepting(facet((each for each in rule.allowed if not each.sense.code), "paths"))
    for part in parts:
        paths = place_of(part)
        if paths and part.head in ("in", "to"):
            places += paths
        elif paths and part.head in ("except", "unless"):
            spared += excepting(paths)
        else:
            return None
    # In "in *.ts files under src/", one place is the kind of file.
    kinds = [each for each in places if each.startswith("*.")]
    folders = [each for each in places if each not in kinds]
    is_nested = kinds and folders and len(rule.headed("in", "to")) > 1
    return (list(inside(folders, kinds)) if is_nested else places), spared
