"""Secrets given in a sentence. The looser the tie to its word, the more a value needs."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from otw_policies.privacy.secrets import words
from otw_policies.privacy.secrets.keys import is_called_public
from otw_policies.privacy.secrets.looks import QUOTED, Look, Span, is_made_up, look_of, value_span

NEAR_CHARS = 70
LEAD_CHARS = 50

_LETTER = r"[a-zà-ÿа-я\d]"
_UNSPACED = r"[^\0-\u2fff]"
# Some words may end a compound, and some scripts have no spaces. `[secret]` is otw's own marker.
_WORD = re.compile(
    rf"(?:(?<!{_LETTER})(?<!\[)|(?=passwor|kennwort|wachtwoord|lösenord|schlüssel|{_UNSPACED}))"
    rf"(?:(?P<password>{words.PASSWORD})|(?P<login>{words.LOGIN})|(?P<key>{words.KEY}))"
    rf"(?:(?!{_LETTER}|_|://)|(?<={_UNSPACED}))"
)
_AMBIGUOUS = frozenset({"pass", "pwd", "pin", "clave", "key", "pat", "키", "キー", "secret"})

_BARE = r"(?P<bare>[!#-&(-_a-~à-ÿ]{1,300}(?<![,;:.)?]))"
_MARKED = r"(?:[`“„«「‘]|\*\*) ?(?P<marked>[^`”“»」’\n]{1,200}?) ?(?:[`”“»」’]|\*\*)"
_VALUE = rf"(?:{QUOTED}|{_MARKED}|{_BARE})"


def _linking(kind: str) -> str:
    return rf"[ \t]*+{kind}(?:(?<![a-zà-ÿа-я])|(?![^\s:]))"


_FILLERS = rf"(?:{_linking(words.FILLER)}){{0,3}}"
_STATED = re.compile(
    rf"(?:\*\*|[\"'])?(?: ?\([^()\n]{{1,30}}\))?"
    rf"(?: {words.OWNER}(?: [^\s,;:]{{1,40}}+){{1,5}}?)??"
    rf"{_FILLERS}(?:(?P<is>{_linking(words.IS)})|(?P<becomes>{_linking(words.BECOMES)}))"
    rf"{_FILLERS}(?: to\b)?[:：]?(?:\*\*(?=\s))?\s{{0,4}}+{_VALUE}"
)
_BESIDE = re.compile(rf"(?: |(?<={_UNSPACED})){_VALUE}")
_NAMED_AFTER = re.compile(rf"(?<![!-~]){_VALUE} ?{words.AS}(?: [^\s.,;:]{{1,20}}){{0,3}} ?$")
_PAIR = re.compile(
    r"(?<![\w./:@-])[`\"']?(?P<user>[\w.+@\\-]{2,60}+)[`\"']?(?P<sign> ?[/|] ?|:(?!/))" + _VALUE,
    re.ASCII,
)
_INTRODUCES_PAIR = re.compile(
    rf"(?:(?: [^\s,;]{{1,30}}+){{0,4}}?(?:{_linking(words.IS)}"
    r"| (?:are|with|as|using|sind|mit|als|son|con|sont|avec|são|com|sono|met|zijn)\b))?"
    r"[:：]?\s{0,4}+"
)
_USER = re.compile(r"admin\w*|root|guest|test\w*|demo|postgres|sa|[\w.+-]+@[\w-]+\.[\w.]+")
_NO_USER = frozenset({"feature", "feat", "fix", "bugfix", "hotfix", "release", "origin", "src"})
_CLAUSE_END = re.compile(words.CLAUSE_END)
_CHANGING = re.compile(rf"\b{words.CHANGE} ")
_GIVING = re.compile(r"(?:\b(?:with|and|using|use|try|mit|und|con|avec|et|com)(?: the)?|[,/]) $")
_WHOSE = re.compile(r"\b(?:my|wifi|root|sudo|admin|db|ssh|vpn|user \S+) $")
_QUALIFIER = re.compile(r"(?<![a-z])([a-z\d']+)[ _-]$")
_CANDIDATE = re.compile(r"(?:[!#-%*+\--9?-Z^_a-z~]|&(?!\w+=)){7,300}+=?=?")
_SOMEONE = re.compile(
    r"(?:\b(?:user(?:name)?|for|as|of|in|on|at|from|branch|host):? [`\"']?|[/=:])$"
)
_SIGNED = re.compile(r"\w[!@#$%^&*]")
_ENTERING = re.compile(
    r"\b(?:enter|type(?: in)?|try|input|gib|eingeben|escribe|tape[zr]?) [`\"']?$"
)
_OFFERING = re.compile(r"(?:\b(?:use|using|put|it's|its|it is|now|to|with|same) |[`\"'“「])$")
_HASH = re.compile(r"[\da-f]{40}|[\da-f]{8}-[\da-f-]{27}")


def find_stated(text: str, lower: str) -> Iterator[Span]:
    """Values that a sentence gives as the password, key or login."""
    for word in _credential_words(lower):
        if word.lastgroup == "login":
            yield from _login_pair(text, lower, word)
        if word.lastgroup != "login" or word[0].startswith("cred"):
            for match, least in _places(lower, word):
                start, end = value_span(match)
                if look_of(text[start:end]) >= least and not _is_about_it(lower, word, match):
                    yield start, end


def find_nearby(text: str, lower: str) -> Iterator[Span]:
    """Values that could hardly be anything else, close to such a word or after a user's name."""
    yield from _bare_pairs(text)
    found = list(_credential_words(lower))
    starts = [word.start() for word in found]
    for candidate in _CANDIDATE.finditer(text) if found or _SIGNED.search(text) else ():
        start, value = candidate.start(), candidate[0].rstrip(".?").strip("*")
        start += candidate[0].find(value)
        first = bisect_left(starts, start - NEAR_CHARS)
        near = found[first : bisect_left(starts, start + len(value) + NEAR_CHARS // 2)]
        near = [word for word in near if not start <= word.start() < candidate.end()]
        if is_made_up(value) or (near and _is_secret_near(value, near, lower, start)):
            yield start, start + len(value)


def _credential_words(lower: str) -> Iterator[re.Match[str]]:
    for word in _WORD.finditer(lower):
        qualifier = _QUALIFIER.search(lower, max(0, word.start() - LEAD_CHARS), word.start())
        other_sense = qualifier and qualifier[1] in words.NOT_A_CREDENTIAL
        if not other_sense or not (word.lastgroup == "key" or word[0] in _AMBIGUOUS):
            yield word


def _places(lower: str, word: re.Match[str]) -> Iterator[tuple[re.Match[str], Look]]:
    """Where the word's value may stand, each place with the least look of a secret there."""
    lead = max(0, word.start() - LEAD_CHARS), word.start()
    is_password = word.lastgroup == "password"
    plain = is_password and (word[0] not in _AMBIGUOUS or bool(_WHOSE.search(lower, *lead)))
    usual = Look.NUMBERED if is_password else Look.MIXED
    if word[0] in {"key", "키", "キー", "pat"} and not lower.endswith(("api ", "api"), *lead):
        usual = Look.STRONG

    def least(match: re.Match[str], *, sure: bool) -> Look:
        closed = match.lastgroup != "bare" or _CLAUSE_END.match(lower, match.end())
        return Look.WORD if plain and sure and closed else usual

    if match := _STATED.match(lower, word.end()):
        if match["is"] or _CHANGING.search(lower, lead[0], match.end()):
            yield match, least(match, sure=True)
        else:
            yield match, Look.STRONG
    if match := _BESIDE.match(lower, word.end()):
        given = match.lastgroup != "bare" or bool(_GIVING.search(lower, *lead))
        yield match, least(match, sure=given) if plain or given else Look.STRONG
    if _CLAUSE_END.match(lower, word.end()) and (match := _NAMED_AFTER.search(lower, *lead)):
        yield match, Look.WORD if plain and " as " in match[0] else usual


def _is_about_it(lower: str, word: re.Match[str], match: re.Match[str]) -> bool:
    """The usual password "secret" is also what every password is, and a chip has pins too."""
    value = lower[slice(*value_span(match))]
    if word[0] == "pin":
        return not value.isdigit()
    return match.lastgroup == "bare" and value in {"secret", "default"}


def _login_pair(text: str, lower: str, word: re.Match[str]) -> Iterator[Span]:
    lead = _INTRODUCES_PAIR.match(lower, word.end())
    if lead and (pair := _PAIR.match(text, lead.end())) and pair["user"] not in _NO_USER:
        start, end = value_span(pair)
        named = " " in pair["sign"] or _USER.fullmatch(pair["user"])
        sure = named and _CLAUSE_END.match(lower, pair.end())
        if look_of(text[start:end]) >= (Look.WORD if sure else Look.MIXED):
            yield start, end


def _bare_pairs(text: str) -> Iterator[Span]:
    for pair in _PAIR.finditer(text) if "/" in text or ":" in text else ():
        start, end = value_span(pair)
        if _USER.fullmatch(pair["user"]) and look_of(text[start:end]) is Look.STRONG:
            yield start, end


def _is_secret_near(value: str, near: list[re.Match[str]], lower: str, start: int) -> bool:
    lead = max(0, start - LEAD_CHARS), start
    of_password = any(word.lastgroup == "password" and word[0] not in _AMBIGUOUS for word in near)
    if value.isalpha():
        entered = of_password and _ENTERING.search(lower, *lead)
        ends = entered and _CLAUSE_END.match(lower, start + len(value))
        return bool(ends) and look_of(value) is Look.WORD
    look = look_of(value)
    if look is Look.MIXED and of_password and value.isalnum():
        return bool(_ENTERING.search(lower, *lead) or _OFFERING.search(lower, *lead))
    if look is Look.RANDOM:
        named = any(word.lastgroup != "login" or word[0].startswith("auth") for word in near)
        in_path = lower.endswith("/", 0, start) or "/" in value[:1]
        return named and not (in_path or _HASH.fullmatch(value) or is_called_public(lower, start))
    if look is not Look.STRONG or not value[0].isalnum():
        return False
    if _SOMEONE.search(lower, *lead):
        return False
    signed = not value.replace("-", "").replace("_", "").isalnum()
    return of_password or any(w.lastgroup != "key" and signed and w[0] != "user" for w in near)
