"""Tells a rules file's instructions from its prose about the project.

What an instruction then means is the grammar's to say.
"""

import re
import tomllib
from importlib.resources import files

from otw_policies.text.negation import any_of

_WORDS = {
    name: {entry.replace("_", " ") for entry in entries.split()}
    for name, entries in tomllib.loads(
        (files(__package__) / "directives.toml").read_text("utf-8")
    ).items()
}
_ANY = {name: f"(?:{any_of(entries)})" for name, entries in _WORDS.items()}

_CODE = re.compile(r"(`+).+?\1|https?://\S+", re.DOTALL)
_EMPHASIS = re.compile(
    r"((`+).+?\2)|(?<![/\w*])\*\*(?=[^\s/.*])|(?<=[^\s/*])\*\*(?![/*])", re.DOTALL
)
_DECORATION = re.compile(r"^(?:\[[ x]\]|\[!\w+\]|[^\w§❌🚫⛔✅]|_)+")
_CLAUSES = re.compile(r"[:;：；]\s*|\s[-–—]+\s|[–—]|, ")
_NOT_NARRATED = r"(?<!\bis )(?<!\bare )(?<!\bwas )(?<!\bwere )(?<!\bwill )(?<!\bit )"
_BINDING = re.compile(
    rf"{_ANY['binding']}|{_ANY['unspaced']}|[❌🚫⛔]"
    # "The cache never expires" describes, and "never expire the cache" instructs.
    rf"|{_NOT_NARRATED}\b(?:never|always)\b(?! \w+(?:[^s]s|[^e]ed)\b)"
)
_OPENING = rf"(?:{_ANY['softening']},? )*"
_REFUSING = re.compile(
    rf"{_OPENING}(?:{_ANY['refusing']}|no (?!longer|.* (?:is|are) \w+(?:ed|en)\b))"
)
_ORDERING = re.compile(rf"{_OPENING}(?:{_ANY['verbs']}|we (?:use|prefer|don't|do not)\b) (?=\S)")
_HAS_SUBJECT = re.compile(rf"(?:(?!{_ANY['linking']})\S+ ){{1,4}}?{_ANY['stating']}")
_TITLE = re.compile(r"(?!Use |Prefer |Run )(?:[A-Z][\w/-]* ?(?:& )?){1,4}:")
_OPEN_BAN = re.compile(
    rf"(?:{_NOT_NARRATED}never|(?<!does )not|don't|avoid)(?: (?:to|ever))*(?: \S+)?\W*$"
    rf"|(?:never|not|don't|avoid) .*{_ANY['pointing']}"
)
_CONDITION = re.compile(_ANY["conditions"])
_CHOICE = re.compile(
    r"§,? \(?(?:not|instead of|rather than|over) §|\bonly\W*$"
    r"|\b(?:all|every) .*\bgo(?:es)? (?:in|through)\b"
)
_DESCRIBING = re.compile(
    rf"^this\b|\b(?:is|are) (?:an?|the|\w+ed|built|written)\b|{_ANY['describing']}"
)
_REFERENCE = re.compile(r"[^:§]{0,40}:\W*§[\W§]*(?:\(.*\))?$")
_CONTINUING = re.compile(
    rf"^{_ANY['continuing']}|\binstead\b(?! of)|^(?:\S+ ){{1,3}}(?:it|them|there)\b"
    r"|\b(?:anywhere else|elsewhere)\W*$"
)


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub(lambda found: found[1] or "", text)


def is_binding(text: str) -> bool:
    """It says that something must or must not be done."""
    said = _plain(text)
    if said.endswith("?") or _has(said, "asides", at_start=True):
        return False
    return bool(_BINDING.search(said)) or any(map(_REFUSING.match, _clauses(said)))


def instructs(text: str) -> bool:
    said = _plain(text)
    if is_binding(text):
        return True
    if said.endswith("?") or _has(said, "asides", at_start=True) or _REFERENCE.match(said):
        return False
    if said.startswith("✅") or _CHOICE.search(said):
        return True
    if said.startswith("§"):  # A command or a path, and then what it is for.
        return False
    said = said[opening.end() :] if (opening := re.match(_OPENING, said)) else said
    first, *later = _clauses(said)
    # A verb further on orders something only after a label or a condition.
    after_label = later[:1] if len(first.split()) <= 5 and f"{first}, " not in said else []
    after_semicolon = [part.strip() for part in said.split(";")[1:]]
    heads = [*after_label, *after_semicolon, *(later if _CONDITION.match(first) else ())]
    heads += [] if _TITLE.match(without_emphasis(text)) else [first]
    return any(_ORDERING.match(head) and not _HAS_SUBJECT.match(head) for head in heads)


def is_convention(text: str) -> bool:
    """Under a heading that announces rules, a bare statement is one, unless it only describes."""
    said = _plain(text)
    is_entry = said.startswith("§") and _CLAUSES.match(said[1:])
    return (len(said.split()) > 2 or not said.isascii()) and not (
        is_entry or _REFERENCE.match(said) or _DESCRIBING.search(said)
    )


def continues(sentence: str) -> bool:
    """It qualifies the sentence before it, and would say something else alone."""
    return bool(_CONTINUING.search(_plain(sentence)))


def announces_rules(heading: str) -> bool:
    return _has(_plain(heading), "rule_headings")


def announces_samples(heading: str) -> bool:
    return _has(_plain(heading), "sample_headings", at_start=True)


def forbids_what_follows(lead: str) -> bool:
    said = _plain(lead)
    is_both = re.search(r"\b(?:do'?s?|always) ?(?:and|&|/|vs\.?) ?(?:do|never)", said)
    is_label = len(said) <= (40 if said.isascii() else 16)
    return not is_both and (
        (is_label and _has(said, "ban_headings")) or bool(_OPEN_BAN.search(said))
    )


def is_banned_already(item: str) -> bool:
    said = _plain(item)
    return bool(_REFUSING.match(said) or re.match(r"[❌🚫⛔]|never\b", said))


def points_at_what_follows(lead: str) -> bool:
    """As "Never do this:" does, which says nothing without its sample."""
    return bool(re.search(r"\b(?:do|use|write) (?:this|these|the following)\b", _plain(lead)))


def qualifies_what_follows(lead: str) -> bool:
    """As "Before you commit:" does, and "Follow these rules:" does not."""
    is_order = instructs(lead.rstrip("*:： ")) and not _TITLE.fullmatch(without_emphasis(lead))
    return is_condition(lead) or (is_order and not announces_rules(lead))


def is_condition(lead: str) -> bool:
    return bool(_CONDITION.match(_plain(lead)))


def _plain(text: str) -> str:
    """In lower case and without markup. `§` stands for code."""
    bare = " ".join(without_emphasis(_CODE.sub("§", text)).replace("’", "'").lower().split())
    return _DECORATION.sub("", bare)


def _clauses(said: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSES.split(said)]


def _has(said: str, name: str, *, at_start: bool = False) -> bool:
    return bool((re.match if at_start else re.search)(_ANY[name], said))
