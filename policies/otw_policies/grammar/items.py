"""A text as a row of items: words with a role, and things such as commands, paths and code."""

import unicodedata
from collections.abc import Set
from typing import NamedTuple

from otw_policies.grammar import shapes
from otw_policies.grammar.notions import (
    BRANCHES,
    CUES,
    EXTENSIONS,
    FOLDERS,
    NOTHING,
    NOTIONS,
    PROGRAMS,
    Sense,
    key,
)
from otw_policies.grammar.spoken import Prose
from otw_policies.text.lexicon import listed
from otw_policies.text.tokens import Token, tokens

SOUGHT = "\ue000"
"""Stands in a text for a name that the caller looks for."""

_MARKS = dict.fromkeys(".!?;\n", "stop") | dict.fromkeys(",:-–—…", "comma")
_MARKS |= {"(": "open", ")": "close", "/": "or"}
_FOLDER_WORDS = frozenset({"folder", "folders", "directory", "directories", "dir", "package"})
_WORD_WORDS = listed("wordings", "en")
_EVADING = listed("evading", "en")
_STATING = listed("stating", "en") | {"goes"}
_NO_WORDING = frozenset({"or", "and", "in", "at", "such", "is", "are"})
_DENIALS = ("is not", "isn't", "are not", "aren't")
_DROPPING = frozenset({"drop", "skip", "ditch", "omit"})


class Item(NamedTuple):
    text: str
    role: str
    """`thing`, a verb or a role of the word lists, a mark's, or `loose` for any other word."""
    sense: Sense = NOTHING
    marked: bool = False
    """It stood in backticks or quotation marks."""


END = Item("", "stop")


def items(text: str, vouched: Set[str] = frozenset()) -> list[Item]:
    """`text` is in English, or glossed. `vouched` holds further names of programs."""
    return _Reader([each for token in tokens(text) for each in _unslashed(token)], vouched).read()


def _unslashed(token: Token) -> list[Token]:
    """Part "npm/yarn" and "commit/push", which are lists and not paths."""
    if token.kind == "word" and "/" in token.text:
        names = token.text.lower().split("/")
        acts = (NOTIONS.longest([key(each)], 0)[2].shape in ("act", "code") for each in names)
        if all(acts) or PROGRAMS.issuperset(names) or BRANCHES.issuperset(names):
            return [Token("word", each) for each in token.text.replace("/", " or ").split()]
    return [token]


def _as_a_kind(item: Item) -> Item:
    """In ".elc files", the name is an extension."""
    is_extension = item.sense.paths == (item.text,) and item.text[0] == "." and item.text != ".env"
    if not (is_extension and item.text[1:].isalnum()):
        return item
    return item._replace(sense=Sense("path", paths=(f"*{item.text}",)))


class _Reader:
    def __init__(self, row: list[Token], vouched: Set[str]) -> None:
        self._tokens = row
        self._prose = Prose(row, vouched)
        self._words, self._texts = self._prose.words, self._prose.texts
        self._found: list[Item] = []
        self._last = END
        self._lead = END
        """The last item that is no filler."""

    def read(self) -> list[Item]:
        at = 0
        while at < len(self._tokens):
            length, item = self._marked(at) or self._unmarked(at)
            self._last = _as_a_kind(item) if self._words[at + length] == "files" else item
            self._lead = self._lead if self._last.role == "filler" else self._last
            self._found.append(self._last)
            at += length
        return self._found

    def _marked(self, at: int) -> tuple[int, Item] | None:
        """What is sought, stands in backticks or quotation marks, or is a mark itself."""
        kind, text = self._tokens[at]
        if SOUGHT in text and kind != "quote":
            return 1, Item(text, "thing", Sense("sought"))
        if kind in ("code", "quote"):
            length, _, sense = NOTIONS.longest(self._prose.keys, at)
            if not (kind == "code" and text.islower() and length > 1 and sense.code):
                length, sense = 1, shapes.of_span(text.strip(), is_quoted=kind == "quote")
            return length, Item(text, "thing", sense, marked=True)
        if text == "/" and self._prose.is_alternative(at + 1):
            return 1, Item(text, "or")
        if kind == "mark" and unicodedata.category(text) == "So":
            if self._last.role == "stop":
                return 1, Item(text, "ban" if text in "❌🚫⛔" else "filler")
            return 1, Item(text, "thing", Sense("speech", says=(text,), code=(text,)))
        return (1, Item(text, _MARKS[text])) if kind == "mark" and text in _MARKS else None

    def _unmarked(self, at: int) -> tuple[int, Item]:
        role = self._verb_here(at) or self._cue_here(at)
        length, role, sense = (
            (1, role, NOTHING) if role else self._thing_here(at) or self._listed(at)
        )
        lead = "" if self._lead.text.lower() in ("do", "start") else self._lead.role
        command = self._prose.command(at, lead, is_listed=bool(role))
        if len(command) > length or (len(command) == length > 0 and sense.shape != "act"):
            return len(command), Item(" ".join(command), "thing", shapes.of_command(command))
        if length:
            return length, Item(" ".join(self._texts[at : at + length]), role, sense)
        kind, text = self._tokens[at]
        sense = shapes.of_word(text) if kind == "word" else NOTHING
        return 1, Item(
            text, "thing" if sense.shape else "loose" if kind == "word" else "filler", sense
        )

    def _listed(self, at: int) -> tuple[int, str, Sense]:
        cue, notion = CUES.longest(self._words, at), NOTIONS.longest(self._prose.keys, at)
        is_noun = self._words[at].endswith("s") or self._words[at - 1] in (
            "a",
            "the",
            "in",
            "every",
        )
        if notion[2].shape == "answer" and notion[0] == 1 and not is_noun:
            return 1, "say", NOTHING
        if notion[0] == 1 and not cue[0] and self._is_another_word(at):
            return 0, "", NOTHING
        if cue[1] == "report" and self._is_undone(at, cue[0]):
            return cue[0], "ban", NOTHING
        if cue[1] == "report" and self._is_the_contrary(at, cue[0]):
            return cue[0], "banned", NOTHING
        if cue[1] == "always" and self._words[at + 1] == "time" and self._opens_a_subject(at + 2):
            return 2, "when", NOTHING
        return cue if cue[0] >= notion[0] else notion

    def _is_another_word(self, at: int) -> bool:
        """It only shares its stem with one that is listed."""
        is_changed = NOTIONS.longest(self._prose.keys, at + 1)[1] == "edit"
        word = self._words[at]
        return word.startswith("declaration") or (word == "workflow" and not is_changed)

    def _is_undone(self, at: int, length: int) -> bool:
        """As in "a task isn't done until X passes"."""
        is_denial = " ".join(self._words[at : at + length]) in _DENIALS
        is_done = CUES.longest(self._words, at + length)[1] == "done"
        return is_denial and is_done and self._words[at + length + 1] in ("until", "unless")

    def _is_the_contrary(self, at: int, length: int) -> bool:
        """As "is not" is in "X is fine, Y is not"."""
        is_denial = " ".join(self._words[at : at + length]) in _DENIALS
        is_last = self._texts[at + length] in ("", ".", "!")
        return is_denial and is_last and any(each.role == "allow" for each in self._found[-5:])

    def _opens_a_subject(self, at: int) -> bool:
        return self._words[at] in ("you", "a", "an", "the", "anything") or self._is_a_path(at)

    def _is_a_path(self, at: int) -> bool:
        return bool(self._texts[at]) and shapes.of_word(self._texts[at]).shape == "path"

    def _is_a_phrase(self, at: int) -> bool:
        """A quotation that opens a sentence, and that no noun follows."""
        is_quoted = at < len(self._tokens) and self._tokens[at].kind == "quote"
        is_named = is_quoted and self._prose.is_free(at + 1)
        is_wording = is_named and self._words[at + 1] in _WORD_WORDS
        return is_quoted and self._texts[at][0].isupper() and is_named == is_wording

    def _verb_here(self, at: int) -> str:
        """The role of a verb whose neighbours decide it."""
        word, following = self._words[at : at + 2]
        match word:
            case "stop" | "quit" if not (following.endswith("ing") or following == "with"):
                return "done"
            case "can't" | "cant" | "cannot" if self._words[at - 1] != "you" and following != "be":
                return "report"
            case "pass" if shapes.is_option(self._texts[at + 1]):
                return "add"
            case "replace" | "swap" if following in PROGRAMS:
                return "ban"
            case "keep" if "out" in self._words[at + 2 : at + 4]:
                return "ban"
        return self._verb_by_its_object(at)

    def _verb_by_its_object(self, at: int) -> str:
        word, following = self._words[at : at + 2]
        if word in _DROPPING and following == "the" and self._is_a_phrase(at + 2):
            return "ban"
        match word, following:
            case "ask" | "asking", _ if self._is_a_phrase(at + 1):
                return "say"
            case "call", "it" if self._texts[at + 2] in ("", ".", ",", "!", "again", "directly"):
                return "run"
            case "amend", _ if self._is_a_path(at + 1):
                return "edit"
            case "so", "does" | "must" | "should" if self._is_a_path(at + 2):
                return "edit"
        return ""

    def _cue_here(self, at: int) -> str:
        """The role of any other word whose neighbours decide it."""
        word, following = self._words[at : at + 2]
        last = self._last
        match word:
            case "not" if last.role in ("be", "subject", "self", "we") or last.text in (
                "was",
                "were",
            ):
                return "report" if CUES.longest(self._words, at)[0] == 1 else ""
            case "not" if last.text == "and" and self._is_left_undone(at + 1):
                return "without"
            case "no" if last.role in ("then", "be") and not following[:1].isalnum():
                return "banned"
            case "no" if last.text == ":" and self._texts[at + 1] in ("", ".", "!"):
                return "banned"
            case "over" | ">" if self._is_a_choice(at):
                return "instead"
            case _ if self._opens_a_motive(at) or self._opens_a_threat(at):
                return "because"
            case "to" if last.sense.shape == "program" and self._words[at - 2] == "prefer":
                return "instead"
            case "to" if following == "me" and "leave" in self._words[:at]:
                return "banned"
            case "with" | "for" if (
                self._words[at - 2] in ("replace", "swap") and last.sense.commands
            ):
                return "comma"
            case "branch" | "branches" if last.sense.branches:
                return "filler"
            case "like":
                return "filler" if last.role == "wording" else "namely"
        is_led = last.text.lower() in ("the", "these") or last.role == "banned"
        is_wording = is_led or following in ("like", "such", ":") or last.sense.shape == "quote"
        return "wording" if word in _WORD_WORDS and is_wording else ""

    def _thing_here(self, at: int) -> tuple[int, str, Sense] | None:
        """The sense of a word that its neighbours make a thing."""
        word, following = self._words[at : at + 2]
        text, role = self._texts[at], self._last.role
        if word.replace("-", "").isalpha() and word not in _NO_WORDING and self._is_wording():
            return 1, "thing", Sense("quote", says=(word,))
        if word == "any" and role in ("use", "ban") and self._texts[at + 1] in ("", ".", ",", "!"):
            return 1, "thing", shapes.of_span("any")
        if text.isupper() and shapes.is_sql(statement := f"{text} {self._texts[at + 1]}"):
            return 2, "thing", shapes.of_span(statement)
        if following == "files" and word in EXTENSIONS and self._is_unknown(at):
            return 1, "thing", Sense("files", paths=(f"*.{word}",))
        if following in ("branch", "branches") and word in BRANCHES:
            return 2, "thing", Sense("branch", branches=(word,))
        if following in _FOLDER_WORDS and word.isidentifier() and word.isascii():
            is_name = following != "package" and not CUES.longest(self._words, at)[0]
            folder = Sense("path", paths=("/" if word == "root" else f"{text}/",))
            return (2, "thing", folder) if is_name or word in FOLDERS else None
        if word in FOLDERS and role == "in" and not self._prose.is_free(at + 1):
            return 1, "thing", Sense("folder", paths=(f"{word}/",))
        return None

    def _is_unknown(self, at: int) -> bool:
        return shapes.is_name(self._words[at]) and not NOTIONS.longest(self._prose.keys, at)[0]

    def _opens_a_motive(self, at: int) -> bool:
        """As in "never use --force to get around a conflict"."""
        is_after_it = self._last.role == "thing" or self._last.text == "used"
        aims = (self._words[at + 1], " ".join(self._words[at + 1 : at + 3]))
        return self._words[at] == "to" and is_after_it and not _EVADING.isdisjoint(aims)

    def _opens_a_threat(self, at: int) -> bool:
        """As in "lint before you push or the build fails"."""
        is_led = self._words[at] == "or" and self._last.sense.shape == "act"
        has_subject = is_led and self._words[at + 1] in ("the", "it", "ci")
        return has_subject and not _STATING.isdisjoint(self._words[at + 2 : at + 4])

    def _is_left_undone(self, at: int) -> bool:
        """As in "don't change A and not update B"."""
        is_banned = any(each.role == "ban" for each in self._found[-6:])
        return is_banned and NOTIONS.longest(self._prose.keys, at)[1] in ("edit", "run")

    def _is_a_choice(self, at: int) -> bool:
        """As in "prefer X over Y" and "pnpm over npm"."""
        roles = [each.role for each in self._found[-4:] if each.role != "filler"][-2:]
        is_between_tools = PROGRAMS.issuperset((self._words[at - 1], self._words[at + 1]))
        return is_between_tools or roles in (["prefer", "thing"], ["use", "thing"])

    def _is_wording(self) -> bool:
        """It follows "the word", or goes on with a list that follows "the words"."""
        if self._lead.role not in ("comma", "and", "or"):
            return self._lead.role == "wording"
        earlier = (
            each
            for each in reversed(self._found)
            if each.role not in ("comma", "and", "or", "filler", "in")
        )
        opening = next((i for i in earlier if i.sense.shape not in ("quote", "answer")), END)
        return opening.role == "wording" and opening.text.endswith("s")
