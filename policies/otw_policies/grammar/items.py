"""A text as a row of items: words with a role, and things such as commands, paths and code."""

import unicodedata
from collections.abc import Iterator, Set
from typing import NamedTuple

from otw_policies.grammar import shapes
from otw_policies.grammar.notions import (
    BRANCHES,
    CUES,
    FOLDERS,
    GROUPS,
    NOTHING,
    NOTIONS,
    PROGRAMS,
    SUBCOMMANDS,
    WORDY_PROGRAMS,
    Sense,
    key,
)
from otw_policies.text.tokens import Token, tokens

SOUGHT = "\ue000"
"""Stands in a text for a name that the caller looks for."""
MAX_COMMAND_WORDS = 6

_MARKS = {
    ".": "stop",
    "!": "stop",
    "?": "stop",
    ";": "stop",
    "\n": "stop",
    "(": "open",
    ")": "close",
}
_MARKS |= dict.fromkeys(",:-–—…", "comma") | {"/": "or"}
_FOLDER_WORDS = frozenset({"folder", "folders", "directory", "directories", "dir", "package"})
_INFLECTED = {each + ending: each for each in SUBCOMMANDS for ending in ("s", "es", "ing")}
_BEFORE_NO_COMMAND = frozenset({"i", "we", "it", "they", "the", "a", "an", "is", "are"})
_WORD_WORDS = frozenset({"word", "words", "phrase", "phrases", "term", "terms"})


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
    return list(_Reader([each for token in tokens(text) for each in _unslashed(token)], vouched))


def _unslashed(token: Token) -> list[Token]:
    """Part "npm/yarn" and "commit/push", which are lists and not paths."""
    if token.kind == "word" and "/" in token.text:
        names = token.text.lower().split("/")
        acts = (NOTIONS.longest([key(each)], 0)[2].shape in ("act", "code") for each in names)
        if all(acts) or PROGRAMS.issuperset(names) or BRANCHES.issuperset(names):
            return [Token("word", each) for each in token.text.replace("/", " or ").split()]
    return [token]


class _Reader:
    def __init__(self, row: list[Token], vouched: Set[str]) -> None:
        self._tokens = row
        self._vouched = vouched
        # Two empty words at the end make it safe to look ahead.
        self._words = [each.text.lower() if each.kind in ("word", "mark") else "" for each in row]
        self._words += ["", ""]
        self._keys = [key(each.text.lower()) for each in row] + ["", ""]
        self._found: list[Item] = []

    def __iter__(self) -> Iterator[Item]:
        at = 0
        while at < len(self._tokens):
            length, item = self._item(at)
            self._found.append(item)
            yield item
            at += length

    def _item(self, at: int) -> tuple[int, Item]:
        kind, text = self._tokens[at]
        if SOUGHT in text and kind != "quote":
            return 1, Item(text, "thing", Sense("sought"))
        if (
            kind == "code"
            and text.islower()
            and (notion := NOTIONS.longest(self._keys, at))[0] > 1
            and notion[2].code
        ):
            return notion[0], Item(text, "thing", notion[2], marked=True)
        if kind in ("code", "quote"):
            sense = shapes.of_span(text.strip(), is_quoted=kind == "quote")
            return 1, Item(text, "thing", sense, marked=True)
        if kind == "mark" and text in _MARKS:
            return 1, Item(text, _MARKS[text])
        if kind == "mark" and unicodedata.category(text) == "So":
            is_bullet = self._last.role == "stop"
            role = ("ban" if text in "❌🚫⛔" else "filler") if is_bullet else "thing"
            return 1, Item(
                text, role, NOTHING if is_bullet else Sense("speech", says=(text,), code=(text,))
            )
        length, role, sense = self._cue_here(at) or self._thing_here(at) or self._listed(at)
        command = self._command(at, role)
        if len(command) > length or (len(command) == length > 0 and sense.shape != "act"):
            sense = shapes.of_command(command)
            return len(command), Item(" ".join(command), "thing", sense)
        if not length:
            sense = shapes.of_word(text) if kind == "word" else NOTHING
            length, role = 1, "thing" if sense.shape else "loose" if kind == "word" else "filler"
        return length, Item(
            " ".join(each.text for each in self._tokens[at : at + length]), role, sense
        )

    def _listed(self, at: int) -> tuple[int, str, Sense]:
        cue, notion = CUES.longest(self._words, at), NOTIONS.longest(self._keys, at)
        if self._words[at] == "pass" and shapes.is_option(self._text(at + 1)):
            return 1, "add", NOTHING
        if self._words[at] == "like" and self._last.role != "wording":
            return 1, "namely", NOTHING
        if notion[2].shape == "answer" and notion[0] == 1 and not self._is_noun(at):
            return 1, "say", NOTHING
        return cue if cue[0] >= notion[0] else notion

    def _cue_here(self, at: int) -> tuple[int, str, Sense] | None:
        """The role of a word whose neighbours decide it."""
        word, following = self._words[at : at + 2]
        last, role = self._last, ""
        match word:
            case "stop" | "quit" if not (following.endswith("ing") or following == "with"):
                role = "done"
            case "not" if last.role in ("be", "subject", "self", "we"):
                role = "report" if CUES.longest(self._words, at)[0] == 1 else ""
            case "can't" | "cant" | "cannot" if last.text.lower() != "you" and following != "be":
                role = "report"
            case "over" | ">" if self._follows("prefer", "use") or self._is_between_tools(at):
                role = "instead"
            case "to" if following == "me" and "leave" in self._words[:at]:
                role = "banned"
            case "branch" | "branches" if last.sense.branches:
                role = "filler"
            case "replace" | "swap" | "keep" if (
                following in PROGRAMS or "out" in self._words[at + 2 : at + 4]
            ):
                role = "ban"
            case "with" | "for" if self._follows("ban") and self._words[at - 2] in (
                "replace",
                "swap",
            ):
                role = "comma"
            case "no" if last.role in ("then", "be"):
                role = "" if following[:1].isalnum() else "banned"
            case _ if word in _WORD_WORDS and (
                last.text in ("the", "these") or following in ("like", ":")
            ):
                role = "wording"
        return (1 + (role == "wording" and following == "like"), role, NOTHING) if role else None

    def _thing_here(self, at: int) -> tuple[int, str, Sense] | None:
        """The sense of a word that its neighbours make a thing."""
        word, following = self._words[at : at + 2]
        text, role = self._text(at), self._last.role
        folder = Sense("path", paths=(f"{text}/",)) if following in _FOLDER_WORDS else None
        if self._is_wording() and word.replace("-", "").isalpha() and word not in ("or", "and"):
            return 1, "thing", Sense("quote", says=(word,))
        if word == "any" and role in ("use", "ban") and self._text(at + 1) in ("", ".", ",", "!"):
            return 1, "thing", shapes.of_span("any")
        if text.isupper() and shapes.is_sql(statement := f"{text} {self._text(at + 1)}"):
            return 2, "thing", shapes.of_span(statement)
        if following in ("branch", "branches") and word in BRANCHES:
            return 2, "thing", Sense("branch", branches=(word,))
        if folder and word.isidentifier() and word.isascii():
            is_name = following != "package" and not CUES.longest(self._words, at)[0]
            return (2, "thing", folder) if is_name or word in FOLDERS else None
        if word in FOLDERS and role == "in" and not self._is_free(at + 1):
            return 1, "thing", Sense("folder", paths=(f"{word}/",))
        return None

    @property
    def _last(self) -> Item:
        return self._found[-1] if self._found else END

    def _is_between_tools(self, at: int) -> bool:
        return PROGRAMS.issuperset((self._words[at - 1], self._words[at + 1]))

    def _follows(self, *roles: str) -> bool:
        """One of the roles stands just before the last thing."""
        row = [each.role for each in self._found[-4:] if each.role != "filler"]
        return len(row) > 1 and row[-2] in roles and row[-1] == "thing"

    def _is_wording(self) -> bool:
        """It follows "the words", or another such word and a comma."""
        at = len(self._found) - 1
        while at > 0 and self._found[at].role in ("comma", "and", "or"):
            at -= 1
        if at < 0:
            return False
        listed = at < len(self._found) - 1 and self._found[at].sense.shape == "quote"
        plural = any(
            each.role == "wording" and each.text.split()[0][-1] == "s" for each in self._found
        )
        return self._found[at].role == "wording" or (listed and plural)

    def _is_noun(self, at: int) -> bool:
        return self._words[at].endswith("s") or self._words[at - 1] in ("a", "the", "in", "every")

    def _text(self, at: int) -> str:
        return self._tokens[at].text if at < len(self._tokens) else ""

    def _command(self, at: int, role: str) -> list[str]:
        """The words of the command that starts here, as far as they are clearly not prose."""
        word, text = self._words[at], self._text(at)
        if role and word not in PROGRAMS and word not in WORDY_PROGRAMS:
            return []
        last = next((each for each in reversed(self._found) if each.role != "filler"), None)
        is_run = (
            last is not None and last.role == "run" and last.text.lower() not in ("do", "start")
        )
        if word in PROGRAMS or word in self._vouched:
            return self._arguments([word], at, is_open=is_run)
        if shapes.is_script(text):
            return self._arguments([text], at, is_open=False)
        if shapes.is_assignment(text):
            carried = self._command(at + 1, "") if at + 1 < len(self._tokens) else []
            return [text, *carried] if carried else []
        if self._words[at - 1] in _BEFORE_NO_COMMAND:
            return []
        if word in WORDY_PROGRAMS:
            return self._wordy_command(at, last)
        if text == word and shapes.is_name(word):
            words = self._arguments([word], at, is_open=is_run)
            sure = any(
                each in SUBCOMMANDS or each in PROGRAMS or each[0] == "-" for each in words[1:]
            ) and (words[1] not in ("run", "stop") or is_run or not self._found)
            return words if sure or (is_run and not self._is_free(at + len(words))) else []
        return []

    def _wordy_command(self, at: int, last: Item | None) -> list[str]:
        """Unless it is said to be run, a verb's place or a further noun makes "make test" prose."""
        is_used = last is not None and last.role in ("run", "use", "with")
        words = self._arguments(
            [self._words[at]], at, is_open=is_used and self._words[at] != "just"
        )
        if len(words) == 1:
            among_tools = any(each.sense.shape == "program" for each in self._found)
            is_chosen = is_used or (among_tools and last is not None and last.role == "instead")
            return words if is_chosen and words[0] not in ("go", "just", "next") else []
        if words[0] == "just" and not (is_used or self._is_task(at + 1)):
            return []
        if is_used or words[-1][0] == "-":
            return words
        is_verb = words[0] in ("go", "just", "make") and self._words[at - 1] in (
            "don't",
            "dont",
            "not",
            "to",
        )
        is_verb &= not (last is not None and last.role == "instead" and words[0] != "just")
        return [] if is_verb or self._is_free(at + len(words)) else words

    def _arguments(self, words: list[str], at: int, *, is_open: bool) -> list[str]:
        """`is_open` says that any word may be the subcommand."""
        for place in range(at + 1, min(at + MAX_COMMAND_WORDS, len(self._tokens))):
            kind, text = self._tokens[place]
            word = self._words[place]
            if kind != "word" or not text.isascii():
                break
            is_first = place == at + 1
            if is_first and words[0] == "git" and word in _INFLECTED:
                text = _INFLECTED[word]
            elif not (
                word in SUBCOMMANDS
                or shapes.is_argument(text)
                or (is_first and text == "i" and words[0] in ("npm", "pnpm", "bun"))
                or (words[0] == "git" and not is_first and word in ("origin", *BRANCHES))
                or (self._is_free(place) and self._may_follow(words, place, is_open=is_open))
            ):
                break
            words.append(word if text.isupper() and word in SUBCOMMANDS else text)
        return words

    def _may_follow(self, words: list[str], place: int, *, is_open: bool) -> bool:
        word = self._words[place]
        is_task = len(words) == 1 and self._text(place)[:1].islower() and self._text(place) != word
        if words[-1] in GROUPS and not word.endswith("s"):
            return True
        if words[-1][0] == "-" and len(words[-1]) == len("-X") and not self._is_free(place + 1):
            return True
        if word in PROGRAMS or words[-1] == "run" or is_task or shapes.is_name(word):
            return True
        is_last = (
            len(words) == 1 and not self._is_free(place + 1) and not word.endswith(("s", "ly"))
        )
        return is_last and is_open

    def _is_task(self, at: int) -> bool:
        """As "lint" is in "just lint", and "run" and "commit" are not."""
        return NOTIONS.longest(self._keys, at)[2].shape == "step" or self._words[at] in (
            "ci",
            "fmt",
        )

    def _is_free(self, at: int) -> bool:
        """It is a word with no role in the grammar."""
        if not self._words[at][:1].isalnum() or CUES.longest(self._words, at)[0]:
            return False
        return NOTIONS.longest(self._keys, at)[1] in ("", "thing")
