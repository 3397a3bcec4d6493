"""Reads what a quote is for and what it is against."""

import re
from collections.abc import Iterator

import attrs

from otw_policies.grammar.clauses import BANS, PREPOSITIONS, Clause, Part, clauses, prepared
from otw_policies.grammar.items import Item
from otw_policies.grammar.notions import PROGRAMS, RIVALS
from otw_policies.text.lexicon import listed, table
from otw_policies.text.words import STOP_WORDS, fold, stem

MAX_READ = 400

TOOLS = frozenset(name for family in list(RIVALS)[:-1] for name in family).union(
    PROGRAMS - {"git"}
) - {"requests", "fetch", "moment", "black", "nose"}
"""Names that are a tool's wherever they stand."""

_ALIKE = {stem(word): stem(name) for name, words in table("en", "alike").items() for word in words}
_EMPTY = frozenset(map(stem, STOP_WORDS | listed("chatter", "en")))
_TELLING = frozenset(
    {"thing", "loose", "hedge", "edit", "delete", "read", "say", "done", "claim", "create"}
)
_DROPS = (
    r"\b(?:we(?:'ve|'re| have| are)? (?:(?:dropp|ditch|retir|abandon)(?:ed|ing)"
    r"|(?:mov|migrat|switch)(?:ed|ing) (?:off(?: of)?|away from))|we no longer use)\b"
)
_DROPPED = re.compile(
    rf"{_DROPS} ([\w-]+)|([\w-]+) (?:and [\w-]+ )?(?:is|are) (?:gone|dead|retired)\b"
)
# Complaints and changes of mind, as the bans that they mean.
_REWRITES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:too many|fewer|why (?:did|are|do) you|you keep(?! forget))\b", ", never "),
        (r"\b(\w+) (\d[\w.]*,? +not) \1 (?=\d)", r"\1 \2 "),  # Only the old version is refused.
        (r"\b(prefer .+?) over\b", r"\1, not"),
        (r"\b(?:replace|from) (?!now|here)(\S+) (?:with|to)\b", r", not \1, use"),
        (r"(^|[.!?] )(?:why )?(\S+) (?:again|once more)(?=[.!?,]|$)", r"\1not \2"),
        (_DROPS, ", never "),
        (r"\b(?:is|are) (?:gone|dead|retired)\b", "is banned"),
        (r"\b(?:forg[eo]t\w*|you didn't|you did not)\b", " "),
    )
)
_CHOICE = re.compile(
    r"\b(?:use|uses|said|it's|is|is an?|(?:we're|'s|is) on|(?:switched|moved) to) ([\w-]+)"
    r"(?= ?[.,!]|$| (?:here|now|from|project|repo|workspace|only|instead|not)\b)"
    r"|([\w-]+)(?: here| only| from now on|,? +not)\b"
)
_MEANS = re.compile(r"\b(?:use|through|via|format with) ([\w-]+)")


@attrs.frozen
class Stance:
    terms: dict[str, bool]
    """Each stem of substance, and whether the quote wants it."""
    places: frozenset[str]
    """The terms that say where or when it holds."""
    chosen: frozenset[str]
    """The tools that it picks outright, as "we use pnpm" does and "run pnpm test" does not."""
    means: frozenset[str]
    """What it says to use, outright or for some purpose."""
    dropped: frozenset[str]
    """What it says that the project has given up."""
    named: frozenset[str]
    """The terms that are part of a command, an option, a path or code."""

    @property
    def wanted(self) -> set[str]:
        return {term for term, wanted in self.terms.items() if wanted}

    @property
    def refused(self) -> set[str]:
        return self.terms.keys() - self.wanted


def stance(quote: str) -> Stance:
    text = fold(prepared(quote[:MAX_READ]))
    given_up = {_term(name) for names in _DROPPED.findall(text) for name in names}
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    signed = [each for clause in clauses(text) for each in _signed(clause)]
    terms = {term: wanted for term, wanted, _, _ in signed}
    picked = (name for names in _CHOICE.findall(text) for name in names if name in TOOLS)
    chosen = frozenset(term for term in map(stem, picked) if terms.get(term))
    return Stance(
        terms,
        places=frozenset(term for term, _, head, _ in signed if head in ("in", "for", "to", "when"))
        - chosen,
        chosen=chosen,
        means=chosen | {term for term in map(_term, _MEANS.findall(text)) if terms.get(term)},
        dropped=frozenset(term for term in given_up if terms.get(term) is False),
        named=frozenset(
            term
            for term, _, _, item in signed
            if item.sense.shape in _SPELLED or item.role in ("delete", "read")
        ),
    )


_SPELLED = ("command", "option", "path", "code", "act", "branch", "quote")


def _signed(clause: Clause) -> Iterator[tuple[str, bool, str, Item]]:
    """Each term, whether it is wanted, the head of its part, and its item."""
    roles = clause.main.whole().roles
    wanted = bool(roles & BANS) == bool(roles & {"banned", "frozen", "skip"})
    limits = {each.head for each in clause.subordinates} & {"without", "unless", "before"}
    is_reason = (
        clause.lead.role == "because" or clause.items[0].role == "subject" or _is_blame(clause)
    )
    for frame in (clause.main, *clause.subordinates):
        # "Never A without B" asks for B before A.
        sign = True if limits and not wanted else wanted != (frame.head in ("without", "except"))
        for part in (frame, *frame.phrases):
            head = part.head if part.head in PREPOSITIONS | {"when"} else ""
            yield from (
                (term, sign, head, item) for term, item in _terms(part, is_reason=is_reason)
            )


def _is_blame(clause: Clause) -> bool:
    subject, *rest = (each.text for each in clause.items[:3])
    return subject == "you" and any(each.endswith("ed") or each == "made" for each in rest)


def _terms(part: Part, *, is_reason: bool) -> Iterator[tuple[str, Item]]:
    for item in part.items:
        if item.role == "ask" or (item.role == "asked" and part.head):
            yield "ask", item
        elif item.role in ("hands_off", "frozen"):
            yield "edit", item
        elif item.role in _TELLING or item.text in ("comment", "comments"):
            words = item.text.replace("force-push", "force push").split()
            is_exact = item.sense.shape in ("command", "option", "path")
            for word in words:
                if (
                    term := word.rstrip("/") if is_exact and not word.isalpha() else _term(word)
                ) and (word in TOOLS or not is_reason):
                    yield term, item


def _term(word: str) -> str:
    if not any(map(str.isalnum, word)):
        return ""
    if word[0].isdigit():
        return word
    root = stem(word)
    return _ALIKE.get(root, "" if root in _EMPTY else root)
