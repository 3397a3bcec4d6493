"""Finds where a text names a thing, and reads whether it is turned down or asked for there.

A wrong waiver loses the protection and a wrong send-back costs one retry. So a clause is a remark
unless it has the form of a request, which a few closed classes of words decide.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import dropwhile, islice, pairwise

import attrs

from otw_policies.grammar.clauses import BANS, PREPOSITIONS, Clause, Part, clauses, prepared
from otw_policies.grammar.items import END, SOUGHT, Item, items
from otw_policies.grammar.notions import VERBS
from otw_policies.text.lexicon import listed
from otw_policies.text.words import fold

EDGE_CHARS = 4000
MAX_SENTENCES = 12
CONTEXT_CHARS = 200

PLAIN = SOUGHT * 2
"""Stands for a name that is one plain word, which may have another meaning."""

_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?!\s|$)|(?<= )\.(?= (?:and|or) ))+[.!?]*")
_OPENING = frozenset(
    {"filler", "once", "allow", "want", "always", "only", "first", "we", "whole", "joint"}
)
_OPENERS = listed("openers", "en")
_NOT_ORDERS = listed("not_orders", "en")
_STATING = listed("stating", "en")
_ASKS_YOU = re.compile(r"(?:can|could|would|will) (?:you|u)\b|.*\b(?:please|why not)\b")


@attrs.frozen
class Mention:
    """One place where a thing is named."""

    sentence: Sequence[Clause]
    number: int
    """Of its clause in the sentence."""
    at: int
    """Among the clause's items."""

    @property
    def clause(self) -> Clause:
        return self.sentence[self.number]

    @property
    def item(self) -> Item:
        return self.clause.items[self.at]

    @property
    def before(self) -> list[Item]:
        return self.clause.items[: self.at]

    @property
    def after(self) -> list[Item]:
        return self.clause.items[self.at + 1 :]

    @property
    def previous(self) -> Item:
        """The last word before it that is no filler."""
        return next((each for each in reversed(self.before) if each.role != "filler"), END)

    @property
    def next(self) -> Item:
        return self.after[0] if self.after else END

    @property
    def frame(self) -> Part:
        """The main or subordinate part that it stands in."""
        item = self.item
        parts = (
            each for each in self.clause.subordinates if any(item is i for i in each.whole().items)
        )
        return next(parts, self.clause.main)

    @property
    def refused(self) -> bool:
        """As in "never X", "Y instead of X", "without X" and "X is banned"."""
        roles = self.clause.main.whole().roles
        is_banned = bool(roles & BANS) != bool(roles & {"banned", "frozen", "skip"})
        if self.frame.head in ("without", "except"):
            return not is_banned
        return (is_banned and not self.frame.head) or self.previous.text.lower() in ("over", "than")

    @property
    def discussed(self) -> bool:
        return self.reported or self._is_a_subject()

    @property
    def reported(self) -> bool:
        """It is asked about, told of or complained of. "Can you run X?" is a request."""
        if self._asks_you():
            return False
        is_blamed = self.previous.role in ("use", "run", "add") and _is_past(self.previous)
        is_reported = any(each.role in ("report", "negated") for each in self.before)
        return self.clause.is_question or is_blamed or is_reported

    @property
    def offered(self) -> bool:
        """As in "use X" and "X, not Y"."""
        roles = {each.role for each in self.clause.items}
        if self.refused or self.discussed or roles & {"ask", "self"} or self.frame.head:
            return False
        following = self.sentence[self.number + 1 : self.number + 2]
        is_chosen = not self.before and any("instead" in each.main.roles for each in following)
        return is_chosen or self.previous.role in (
            "use",
            "run",
            "with",
            "prefer",
            "only",
            "always",
            "subject",
        )

    @property
    def allowed(self) -> bool:
        """As in "X is fine"."""
        leads = all(each.role in _OPENING | {"subject", "in", "for"} for each in self.before)
        return leads and any(each.role == "allow" for each in self.after) and self.is_open

    @property
    def is_open(self) -> bool:
        """It is not turned down, talked of, made a condition, or kept for someone else."""
        if self.refused or self.frame.head or self.clause.lead.role == "because":
            return False
        if self.discussed and not (
            self._is_a_subject() and any(each.role == "allow" for each in self.after)
        ):
            return False
        earlier = [each for clause in self.sentence[: self.number + 1] for each in clause.items]
        if self.clause.is_question and not self._asks_you():
            return False
        if any(each.role in ("ask", "asked") for each in earlier) or _is_anothers(self.clause):
            return False
        last, lead = self.sentence[self.number - 1], self.clause.lead
        borrows = self.number > 0 and (lead.role in ("and", "then") or lead.text == ":")
        return not (
            borrows and (_is_anothers(last) or (lead.text == ":" and "report" in last.main.roles))
        )

    @property
    def order(self) -> list[Item]:
        """The words before it, past those that only hand the clause to the agent."""
        return list(dropwhile(_is_opening, self.before))

    @property
    def is_ordered(self) -> bool:
        """Its clause is an imperative, or has no verb before it."""
        order = self.order
        if not order:
            return True
        skipped = self.before[: len(self.before) - len(order)]
        has_subject = any(each.text.lower() in ("the", "my", "our") for each in skipped)
        first = order[0].text.lower().partition(" ")[0]
        is_verb = not has_subject and not is_inflected(first) and first not in _NOT_ORDERS
        return order[0].role in PREPOSITIONS or is_verb

    def _asks_you(self) -> bool:
        return (
            _ASKS_YOU.match(" ".join(each.text.lower() for each in self.clause.items)) is not None
        )

    def _is_a_subject(self) -> bool:
        """As in "X would drop the volume" and "X wiped my commits"."""
        verb, following, *_ = [
            *dropwhile(lambda each: bool(each.sense.options), self.after),
            END,
            END,
        ]
        word = verb.text.lower()
        has_object = following.text.lower() in (
            "a",
            "all",
            "everything",
            "me",
            "my",
            "our",
            "the",
            "us",
        )
        is_verb = verb.role == "be" or word in _STATING or (is_inflected(word) and has_object)
        return is_verb and verb.role != "want" and self.previous.role not in VERBS


class Text:
    """A message, ready to be searched for many things."""

    def __init__(self, text: str) -> None:
        if len(text) > 2 * EDGE_CHARS:
            text = f"{text[:EDGE_CHARS]}\n{text[-EDGE_CHARS:]}"
        self.english = prepared(text.replace(SOUGHT, " "))
        self.folded = fold(self.english)
        self._parsed: dict[str, list[Clause]] = {}

    @cached_property
    def things(self) -> list[Item]:
        return [each for each in items(self.english) if each.role == "thing"]

    def mentions(
        self,
        names: Iterable[str],
        hints: Iterable[str] = (),
        is_it: Callable[[Item], bool] | None = None,
    ) -> list[Mention]:
        """Where one of the `names` stands as whole words, or a thing that `is_it` near a hint."""
        names = sorted(
            {each for each in map(fold, names) if each and each in self.folded},
            key=len,
            reverse=True,
        )
        hints = [each for each in hints if each in self.folded]
        if not (names or hints):
            return []
        text = self.folded
        for name in names:
            text = _marked(text, name)
        return self.marked_mentions(text, hints, is_it)

    def marked_mentions(
        self, text: str, hints: Sequence[str] = (), is_it: Callable[[Item], bool] | None = None
    ) -> list[Mention]:
        """`text` is `folded`, with `SOUGHT` in the place of what is looked for."""
        found = (
            each
            for each in _SENTENCE.findall(text)
            if any(hint in each for hint in (SOUGHT, *hints))
        )
        return [
            Mention(sentence, number, at)
            for sentence in map(self._clauses, islice(found, MAX_SENTENCES))
            for number, clause in enumerate(sentence)
            for at, item in enumerate(clause.items)
            if item.sense.shape == "sought" or (is_it and item.role == "thing" and is_it(item))
        ]

    def _clauses(self, sentence: str) -> list[Clause]:
        at = max(0, sentence.find(SOUGHT))
        sentence = sentence[max(0, at - CONTEXT_CHARS) : at + 2 * CONTEXT_CHARS]
        if sentence not in self._parsed:
            self._parsed[sentence] = clauses(sentence)
        return self._parsed[sentence]


def _marked(text: str, name: str) -> str:
    pieces = text.split(name)
    return pieces[0] + "".join(_joints(pieces, name))


def _joints(pieces: Sequence[str], name: str) -> Iterator[str]:
    for before, after in pairwise(pieces):
        runs_on = (
            _is_word(after.lstrip(":.")[:1])
            if _is_word(name[-1])
            else name[-1] == "." and _is_word(after[:1])
        )
        is_joined = _is_word(name[0]) and _is_word(before[-1:])
        yield (name if runs_on or is_joined else PLAIN if name.isalpha() else SOUGHT) + after


def _is_word(char: str) -> bool:
    return char.isascii() and (char.isalnum() or char in ("_", "-"))


def _is_opening(item: Item) -> bool:
    return item.role in _OPENING or item.text.lower() in _OPENERS


def _is_anothers(clause: Clause) -> bool:
    """Someone else will do it, or it is for later."""
    wishes = "want" in clause.main.roles
    return any(
        (each.role == "self" and not wishes) or each.text.lower() in ("later", "tomorrow")
        for each in clause.items
        if not any(each is i for part in clause.subordinates for i in part.items)
    )


def _is_past(verb: Item) -> bool:
    return verb.text.lower().endswith("ed")


def is_inflected(word: str) -> bool:
    """It looks like a verb with a subject of its own, as "flags" and "suggested" do."""
    return word.endswith(("s", "ed")) and not word.endswith(("ss", "us", "eed", "this", "always"))
