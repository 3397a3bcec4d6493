"""What a rule is about: its kind, whether it bears on every answer, and its cues."""

import re
import tomllib
from importlib.resources import files

from otw_events.judging import Verdict
from otw_events.values import Kind
from otw_policies.text.language import language
from otw_policies.text.topics import evidence, topics
from otw_policies.text.words import words

MAX_TOPICS = 3
MAX_CUES = 16
SIGN_WEIGHT = 0.01
NAMED_FROM = 0.5
"""One name weighs more than this, and no number of mere signs does."""

_SUBJECTS = tomllib.loads((files(__package__) / "subjects.toml").read_text("utf-8"))
_RANKS = {title: rank for rank, titles in enumerate(_SUBJECTS) for title in titles.split("|")}
_ROWS = list(_SUBJECTS.values())

# The manner of a rule outranks its subject: "ask before you commit" is about autonomy.
_MANNERS: dict[Kind, str] = {
    "safety": r"\bdb:(?:drop|reset|purge|wipe)|\b(?:migrate.(?:reset|fresh)|flush(?:all|db)?)\b"
    r"|\bdestroy\b|\b(?:drop|truncate|wipe|reset)\b[\w ]{0,20}\b(?:table|database|db|schema)"
    r"|force[- ]push",
    "autonomy": r"\b(?:ask(?:ing)?|check(?:ing)? with) (?:me )?(?:first|before)|, ask\b"
    r"|\bwithout (?:ask|check)|\b(?:stop|quit|don't) ask|\b(?:unless|until|only when) i\b",
    "verification": r"\brun\b.*\b(?:before|after)\b|\bbefore\b.*\b(?:run|say|tell)"
    r"|\b(?:did(?:n't)? you|you didn't) (?:even |actually )?(?:run|test|check)",
    "scope": r"\bonly (?:asked|touch|change|edit|wanted)|\b(?:didn't|never) ask"
    r"|\bwho (?:asked|told)|\bunrelated\b|\bout of scope|\bover-?(?:kill|engineer)|시키지|頼んで",
    "format": r"co-author|commit message|conventional commit|sign[- ]?off",
}
_MANNER_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _MANNERS.items()}
_CHOICE = re.compile(r"\b(?:use|using|run)\b|, not \S+$")
_ABOUT_ANSWERS = re.compile(
    r"\b(?:answers?|repl(?:y|ies)|respond|your (?:responses?|updates|messages)|speak|talk|concise"
    r"|verbose|essay|brief|terse|wordy|recap|summar(?:y|ies|i[sz]\w+)|preamble|apolog\w+|flatter\w*"
    r"|emojis?|em[- ]?dash(?:es)?|jargon|bullet|tone|call me|absolutely right"
    r"|(?:stop|quit) (?:saying|asking|explaining)|every (?:message|response))\b"
    r"|존댓말|반말|간결|결론부터|敬語|簡潔|結論から|[简簡][洁潔]"
)
_ABOUT_ARTEFACTS = re.compile(
    r"\b(?:commits?|prs?|pull request|comments?|readme|docs?|logs?|api|endpoints?|server|emails?"
    r"|changelog|code|names?|review|copy|flag|json|handlers?)\b|문서|文档"
)


def described(quote: str, english: str, context: str) -> Verdict:
    """`english` is the quote glossed. `context` gives the cues if it names no known subject."""
    text = english.lower()
    ranks = ranks_of(f"{quote} {english}" if quote != english else quote)
    always = bool(_ABOUT_ANSWERS.search(text)) and not _ABOUT_ARTEFACTS.search(text)
    rows = [_ROWS[rank] for rank in ranks[:MAX_TOPICS] or ranks_of(context)[:1]]
    spoken = ("en",) if quote.isascii() else ("en", language(quote))
    cues = (cue for row in rows for code in spoken if code in row for cue in row[code].split(", "))
    kind = _kind(text, ranks, always=always)
    return Verdict(
        quote=quote, kind=kind, always=always, cues=tuple(dict.fromkeys(cues))[:MAX_CUES]
    )


def titles_of(text: str) -> set[str]:
    """The topics that a text names."""
    weights = evidence(words(text), SIGN_WEIGHT)
    return {topics()[number].title for number, weight in weights.items() if weight > NAMED_FROM}


def ranks_of(text: str) -> list[int]:
    """The subjects that a text names, the most specific first."""
    return sorted({_RANKS[title] for title in titles_of(text) if title in _RANKS})


def _kind(text: str, ranks: list[int], *, always: bool) -> Kind:
    manner = next((kind for kind, each in _MANNER_PATTERNS.items() if each.search(text)), None)
    if manner or always:
        return manner or "format"
    kinds: list[Kind] = [_ROWS[rank]["kind"] for rank in ranks if _ROWS[rank]["kind"] != "other"]
    return kinds[0] if kinds else "tooling" if _CHOICE.search(text) else "other"
