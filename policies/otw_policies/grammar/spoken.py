"""Finds where a command that stands in prose, with no backticks, begins and ends."""

from collections.abc import Sequence, Set

from otw_policies.grammar import shapes
from otw_policies.grammar.notions import (
    BRANCHES,
    CUES,
    GROUPS,
    NOTIONS,
    PLAIN_PROGRAMS,
    PROGRAMS,
    SUBCOMMANDS,
    WORDY_PROGRAMS,
    key,
)
from otw_policies.text.lexicon import listed
from otw_policies.text.tokens import Token

MAX_COMMAND_WORDS = 6

_INFLECTED = {each + ending: each for each in SUBCOMMANDS for ending in ("s", "es", "ing")}
_BEFORE_NO_COMMAND = frozenset({"i", "we", "it", "they", "the", "a", "an", "is", "are"})
_STATING = listed("stating", "en")
_BEFORE_A_VERB = frozenset({"don't", "dont", "not", "to"})


def _is_a_program_file(text: str) -> bool:
    return text.endswith((".py", ".rb", ".mjs")) and "test" not in text and "*" not in text


class Prose:
    """A text's tokens. Each list ends in two empty entries, so that it is safe to look ahead."""

    def __init__(self, row: Sequence[Token], vouched: Set[str]) -> None:
        self.texts = [*(each.text for each in row), "", ""]
        self.words = [each.text.lower() if each.kind in ("word", "mark") else "" for each in row]
        self.words += ["", ""]
        """In lower case. Code spans and quotations are empty."""
        self.keys = [key(each.lower()) for each in self.texts]
        self._row = row
        self._vouched = vouched

    def is_free(self, at: int) -> bool:
        """It is a word with no role in the grammar."""
        if not self.words[at][:1].isalnum() or CUES.longest(self.words, at)[0]:
            return False
        return NOTIONS.longest(self.keys, at)[1] in ("", "thing")

    def is_alternative(self, at: int) -> bool:
        """After a slash, it makes that slash an "or" and not the root folder."""
        text = self.texts[at]
        return bool(text) and (not self.words[at] or text in PROGRAMS or text[0] == "-")

    def command(self, at: int, lead: str, *, is_listed: bool) -> list[str]:
        """The words of the command that starts here, as far as they are clearly not prose.

        `lead` is the role of the word before, and `is_listed` says that this one has a role too.
        """
        word, text = self.words[at], self.texts[at]
        if word in PROGRAMS or (word in self._vouched and not is_listed):
            return self._arguments([word], at, is_open=lead == "run")
        may_start = self.words[at - 1] not in _BEFORE_NO_COMMAND
        if word in WORDY_PROGRAMS:
            return self._wordy_command(at, lead) if may_start else []
        if is_listed or not word:
            return []
        if shapes.is_script(text) or (lead == "run" and _is_a_program_file(text)):
            return self._arguments([text], at, is_open=False)
        if shapes.is_assignment(text):
            carried = self.command(at + 1, lead, is_listed=False)
            return [text, *carried] if carried else []
        return self._unknown_command(at, lead) if may_start and shapes.is_name(text) else []

    def _unknown_command(self, at: int, lead: str) -> list[str]:
        """A strange word is a program if it is run, or has a subcommand or an option."""
        words = self._arguments([self.words[at]], at, is_open=lead == "run")
        if lead == "run" and not self.is_free(at + len(words)):
            return words
        is_sure = any(
            each in SUBCOMMANDS or each in PROGRAMS or each[0] == "-" for each in words[1:]
        )
        is_subject = words[1:2] in (["run"], ["stop"]) and lead != "run" and at > 0
        return words if is_sure and not is_subject else []

    def _wordy_command(self, at: int, lead: str) -> list[str]:
        """Unless it is said to be run, a verb's place or a further noun makes "make test" prose."""
        word, is_used = self.words[at], lead in ("run", "use", "with")
        words = self._arguments([word], at, is_open=is_used and word != "just")
        if len(words) == 1:
            is_rival = lead == "instead" and not PROGRAMS.isdisjoint(self.words[:at])
            is_meant = is_used or is_rival or CUES.longest(self.words, at + 1)[1] == "spurned"
            return words if is_meant and word not in ("go", "just", "next") else []
        is_task = NOTIONS.longest(self.keys, at + 1)[2].shape == "step" or words[1] in ("ci", "fmt")
        if word == "just" and not (is_used or is_task):
            return []
        if is_used or words[-1][0] == "-":
            return words
        is_verb = word in ("go", "just", "make") and self.words[at - 1] in _BEFORE_A_VERB
        is_chosen = lead == "instead" and word != "just"
        return [] if (is_verb and not is_chosen) or self.is_free(at + len(words)) else words

    def _arguments(self, words: list[str], at: int, *, is_open: bool) -> list[str]:
        """`is_open` says that any word may be the subcommand."""
        for place in range(at + 1, at + MAX_COMMAND_WORDS):
            word, text = self.words[place], self.texts[place]
            if words == ["git"] and word in _INFLECTED:
                words.append(_INFLECTED[word])
            elif word == "run" and self.words[at - 1] in ("a", "an"):  # "A cargo test run."
                break
            elif word in SUBCOMMANDS and not (word == "run" and words[0] in PLAIN_PROGRAMS):
                words.append(word)
            elif self._is_word(place) and self._follows(words, place, is_open=is_open):
                words.append(text)
            else:
                break
        return words

    def _is_word(self, at: int) -> bool:
        return at < len(self._row) and self._row[at].kind == "word" and self.texts[at].isascii()

    def _follows(self, words: Sequence[str], place: int, *, is_open: bool) -> bool:
        word, text, is_first = self.words[place], self.texts[place], len(words) == 1
        if shapes.is_sql(text) or (text == "/" and self.is_alternative(place + 1)):
            return False
        if shapes.is_argument(text) or (text == "i" and words[-1] in ("npm", "pnpm", "bun")):
            return True
        if words[0] == "git" and not is_first and (word in BRANCHES or word == "origin"):
            return True
        if not self.is_free(place) or word in _STATING:
            return False
        is_task = is_first and text[0].islower() and text != word
        if is_task or word in PROGRAMS or shapes.is_name(word) or words[-1] == "run":
            return True
        if not is_first and self.words[place + 1] in SUBCOMMANDS and not self.is_free(place + 2):
            return not word.endswith("s")
        if words[-1] in GROUPS:
            return not word.endswith("s")
        is_value = words[-1][0] == "-" and words[-1][1:].isalpha() and not words[-1][2:]
        is_noun = word.endswith("s") and words[0] not in WORDY_PROGRAMS
        is_subcommand = is_open and is_first and not (is_noun or word.endswith("ly"))
        return (is_value or is_subcommand) and not self.is_free(place + 1)
