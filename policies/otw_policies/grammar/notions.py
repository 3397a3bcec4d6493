"""What words stand for: their roles in a sentence, and the things of `notions.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import accumulate

import attrs

from otw_policies.checks.globs import expand_braces
from otw_policies.shell import programs
from otw_policies.text.lexicon import entries, listed, table
from otw_policies.text.negation import NEGATIONS
from otw_policies.text.words import stem


@attrs.frozen
class Sense:
    """What a thing stands for in each kind of check. `notions.toml` explains the fields."""

    shape: str = ""
    commands: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    says: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    spares: tuple[str, ...] = ()


NOTHING = Sense()
SHORT_WORD = 4

_DATA = tomllib.loads((files(__package__) / "notions.toml").read_text("utf-8"))
_WORDS = {name: frozenset(each.split()) for name, each in _DATA.pop("words").items()}
_SETS = _DATA.pop("sets")
_LIBRARIES = _DATA.pop("libraries")
_DOUBLED = re.compile(r"([b-df-np-tv-z])\1")
_OTHER_WORDS = {"id", "ill", "well", "were"}
"""These are not contractions that lack their apostrophe."""
_ARTICLES = frozenset("a all an any my our own the your".split())
_PHRASES = [each for name in ("roles", "verbs") for each in table("en", name).values()]
_ORDINARY = frozenset(
    stem(word)
    for words in (listed("ordinary", "en"), listed("stop", "en"), _WORDS["subcommands"], *_PHRASES)
    for word in " ".join(words).split()
)
_ENDINGS = tuple(listed("ordinary_endings", "en"))

RIVALS = {tuple(names.split()): implied.split() for names, implied in _DATA.pop("rivals").items()}
PROGRAMS = _WORDS["programs"]
WORDY_PROGRAMS = _WORDS["wordy_programs"]
GENERAL_PROGRAMS = _WORDS["general_programs"]
PLAIN_PROGRAMS = _WORDS["plain_programs"]
SPOKEN_SUBCOMMANDS = _WORDS["spoken_subcommands"]
GROUPS = _WORDS["groups"]
SUBCOMMANDS = _WORDS["subcommands"] | GROUPS
VENDORS = _WORDS["vendors"]
KEYWORDS = _WORDS["keywords"]
COMMONPLACE = _WORDS["commonplace"]
FOLDERS = _WORDS["folders"]
NOT_USING = frozenset(map(stem, listed("not_using", "en")))
EXTENSIONS = _WORDS["extensions"]
NOT_FILES = _WORDS["not_files"]
BRANCHES = _WORDS["branches"]
VERBS = frozenset(table("en", "verbs"))


def is_ordinary(word: str) -> bool:
    """It is everyday English, in lower case."""
    return all(stem(each) in _ORDINARY or each.endswith(_ENDINGS) for each in word.split("-"))


def spelled_out(values: Iterable[str]) -> tuple[str, ...]:
    """Put its members in the place of each "@group"."""
    return tuple(member for value in values for member in _members(value))


def _members(value: str) -> Sequence[str]:
    sign, marked, name = value.partition("@")
    if marked and name in _SETS:
        return [sign + each for each in spelled_out(_SETS[name])]
    return programs.usual(name) if marked and name in programs.JOBS else [value]


def imported(name: str, language: str = "") -> Sense:
    """A library, as the text that imports it."""
    name = name.removesuffix(".js").removesuffix("js") if name.startswith("moment") else name
    script = [f"{lead}{mark}{name}" for lead in ("from ", "require(") for mark in "'\""]
    python = [f"import {name}", f"from {name} import", f"from {name}."]
    code = {"js": script, "py": python, "jvm": python[:1]}.get(language, script + python)
    within = {"js": ["@js"], "py": ["*.py"], "jvm": ["@jvm"]}.get(language, [])
    return Sense("library", code=tuple(code), within=spelled_out(within))


def key(word: str) -> str:
    """How a word is looked up among the verbs and notions."""
    word = word.removesuffix("'s")
    if "-" in word:
        return " ".join(map(key, word.split("-")))
    root = stem(word[:-1] if word.endswith(("ings", "jis")) else word)
    # Doubled letters are what people misspell most.
    return _DOUBLED.sub(r"\1", root) if len(root) > SHORT_WORD else root


class _Phrases:
    """Phrases by their keys, for finding the longest one that starts at a word."""

    def __init__(self, meanings: dict[str, tuple[str, Sense]], skipped: frozenset[str]) -> None:
        self._meanings = meanings
        self._skipped = skipped
        self._openings = {
            opening for each in meanings for opening in accumulate(each.split(), "{} {}".format)
        }

    def longest(self, keys: Sequence[str], start: int) -> tuple[int, str, Sense]:
        """How many words it has, its role and its sense."""
        found = (0, "", NOTHING)
        phrase, last = keys[start], ""
        for end in range(start + 1, len(keys) + 1):
            if phrase not in self._openings:
                break
            if phrase in self._meanings and phrase != last:
                found = (end - start, *self._meanings[phrase])
            last = phrase
            following = keys[end] if end < len(keys) else ""
            if following not in self._skipped or f"{phrase} {following}" in self._openings:
                phrase = f"{phrase} {following}"
        return found


def _cues() -> Iterator[tuple[str, tuple[str, Sense]]]:
    for role, phrases in [("ban", NEGATIONS), *table("en", "roles").items()]:
        hasty = {phrase.replace("'", "") for phrase in phrases if "'" in phrase} - _OTHER_WORDS
        yield from ((phrase, (role, NOTHING)) for phrase in (*hasty, *phrases))


def _notions() -> Iterator[tuple[str, tuple[str, Sense]]]:
    meanings = [(phrases, verb, NOTHING) for verb, phrases in table("en", "verbs").items()]
    for language, names in _LIBRARIES.items():
        meanings += [((name,), "thing", imported(name, language)) for name in names.split()]
    for shape, rows in _DATA.items():
        for names, facets in rows.items():
            sense = Sense(shape, **{facet: spelled_out(each) for facet, each in facets.items()})
            phrases = tuple(each for name in entries(names) for each in expand_braces(name))
            meanings.append((phrases, "thing", sense))
    for phrases, role, sense in meanings:
        yield from ((phrase, (role, sense)) for phrase in phrases)


def hints(entries: Iterable[str]) -> set[str]:
    """Parts of words, one of which is in any text that names a notion with one of these entries."""
    return {hint for entry in entries for hint in _HINTS.get(entry, ())}


def _hints() -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for phrase, (_, sense) in _MEANINGS.items():
        for entry in (
            *sense.commands,
            *sense.steps,
            *sense.options,
            *sense.paths,
            *sense.code,
            *sense.says,
        ):
            found[entry].add(stem(max(phrase.split(), key=len)))
    return found


_MEANINGS = dict(_notions())
_HINTS = _hints()

CUES = _Phrases(dict(_cues()), frozenset())
"""Looked up by words in lower case."""
NOTIONS = _Phrases(
    {" ".join(map(key, each.split())): it for each, it in _MEANINGS.items()}, _ARTICLES
)
"""Looked up by `key`."""
