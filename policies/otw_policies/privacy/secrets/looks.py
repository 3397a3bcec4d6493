"""Grade a value by how much it looks like a secret, whatever stands around it."""

import re
from enum import IntEnum

from otw_policies.privacy.everyday import is_everyday
from otw_policies.privacy.secrets import words

Span = tuple[int, int]

MIN_PASSWORD = 4
MIN_STRONG = 7
MIN_RANDOM = 16
MIN_UNBROKEN = 12
"""Generated text has a run of letters and digits at least this long, and a slug does not."""
MAX_RANDOM_PART = 3
"""In generated text the case or a digit breaks in about this often, and in a name less often."""
MANY_NUMBERS = 3
WORDS_IN_PASSPHRASE = 3
GRADED_CHARS = 200


class Look(IntEnum):
    BLANK = 0
    """A placeholder, a variable or a label: `<key>`, `$TOKEN`, `****`."""
    CODE = 1
    """An expression, a path or an address: `settings.key`, `/run/secrets/db`."""
    PROSE = 2
    """An everyday word, a term or a measure: `wrong`, `argon2id`, `12`."""
    WORD = 3
    """Any other word, or several: `swordfish`."""
    NUMBERED = 4
    """A number, or a slug with one: `4821`, `shop-tls-2024`."""
    MIXED = 5
    """Letters with digits or signs: `hunter2`."""
    STRONG = 6
    """What people make up when a form insists: `Summer2024!`."""
    RANDOM = 7
    """What a machine makes up."""


QUOTED = (
    r'\\?"(?P<double>(?:[^"\\\n]|\\[^"\n]|\\"(?=\w)){1,2000}+)\\?"'
    r"|'(?P<single>[^'\n]{1,2000}+)'"
)
"""In a pattern that finds a secret, the last named group that matches is the value."""

_BLANK = re.compile(
    r"\$[{(]|\$\w+:\w|[{<\[`]|%[(s]|#\{|\\\(|@\{|!(?:vault|secret|Ref|Sub)\b|ENC\[|op://|vault:"
    r"|\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+|\d)(?:$|[:/.$-])|%\w+%$|%~?\d$|__\w+__$|:[a-z_]+$|\$2[aby]\$"
    r"|(?i:(?:your|insert|replace|enter|put|some|example|dummy|sample)(?:[_ -]|api|pass|token|key)"
    r"|.*[_ -]here$|.*(?:\.\.\.|…)$|.*(?:x{5}|\*{3})|(?:\w{1,8}[_-]){0,2}[x*.•?_ -]*$)"
)
_CODE = re.compile(
    r"[(&*!]*(?:[A-Za-z_$]\w*(?:\??\.|::|->))+[A-Za-z_]\w*[(\[<]"
    r"|[(&*!]*[A-Za-z_]+(?:\d\d?[a-z]*)?(?:[(\[<](?:$|[\"'\[(]|[A-Za-z_.]+(?:$|[^\w!@#])|\d*[)\]]))"
    r"|(?:~|\.\.?)/|/?\.?[a-z][a-z_.-]+\d?/[\w.*/@{}-]*$|/[A-Z]?[a-z-]+(?:/|$)|[A-Za-z]:\\"
    r"|[a-z+]+://|arn:|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$|@?[a-z/-]+@[\d^~][\d.]{0,2}(?:\.\w+)*$"
    r"|[\w./-]*\.(?:[jt]sx?|py|rb|go|rs|java|php|json|ya?ml|toml|txt|md|env|pem|key|sh|sql)(?::\d+)*$"
    r"|--?[a-z][a-z\d-]*$|\.[a-z][\w.]*$|[a-z.-]+:\d{2,5}$|\^.*\$$"
    r"|//|[A-Za-z_]{2,}=[^=]|.*\.\*|[\da-f]{7,}(?:~\d)?\.\."
)
_DIGIT_FOR_LETTER = re.compile(r"[A-Z][a-z]*[013457][a-z]+[(\[<]")
"""As in `Str0ng(one)`, which is no call."""
_CHAIN = re.compile(r"[&*]?[A-Za-z_$]+\d?(?:(?:\??\.|::|->)(?:[A-Za-z_-]+\d{0,2}|\d{1,3}))+!?")
_MEASURE = re.compile(
    r"[#~<>=]*\d{1,3}[+%]?|v?\d+(?:[.:/-]\d+)+|[A-Z]{2,6}-\d{1,5}|#\d+|#[\da-fA-F]{6}"
    r"|\d+(?:-\d+)?\+?-?(?:char\w*|digits?|bits?|bytes?|days?|hours?|min\w*|[kmg]b|ms|px|[smhdkx])"
)
_TERM = re.compile(words.TERMS)
_SECRET_NAME = re.compile(r"pass|pwd|secret|token|key|credential|hash")
_LABEL = re.compile(rf"(?<![a-z]){words.PASSWORD}s?(?![a-z])|\b(?:token|key|must|required)s?\b")
_DESCRIBING = re.compile(rf".{{4,}}{words.DESCRIBING_ENDING}|ge.{{3,}}(?:t|en)")
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_RUN = re.compile(rf"[A-Za-z\d]{{{MIN_UNBROKEN},}}")
_GROUPED = re.compile(
    r"(?=.*\d)(?:[\da-f]{4,12}(?:-[\da-f]{4,12}){3,}|[\dA-Z]{4,6}(?:-[\dA-Z]{4,6}){3,})"
)
_HEX = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]{16,}", re.IGNORECASE)
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{6}|[B-DF-HJ-NP-TV-XZ]{4}\d")
_NUMBERED = re.compile(r"\d+|(?:[a-z]+|\d+)(?:[_:-](?:[a-z]+|\d+))+|[A-Z]+(?:_(?:[A-Z]+|\d+))+")
_SIGN = re.compile(r"[!@#$%^&*+?~]")
_STRONG = re.compile(
    r"(?=.*[A-Za-z]{2})(?=.*[!@#$%^&*])(?=.*\d|.*[a-z].*[A-Z]|[A-Z][a-z]+[!@#$%^&*]+\w)[^=/]*"
    r"|(?:[A-Z][a-z]+[_.-]?|[a-z]+[_.-]?(?=[A-Z]))++(?:[a-z]+[_.-])?\d{2,}[A-Za-z]*"
    r"|[a-z]{4,}\d{3,}|(?=.*[A-Z])(?=.*[a-z][013457][a-z]|.*[A-Z][013457]+[a-z]{2})[\w-]+"
)
_MADE_UP = re.compile(
    r"(?=.*[A-Z])(?=.*[a-z]{2})(?=.*\d)[A-Za-z\d][A-Za-z\d_-]*(?:[!@#$%^&*]{1,3}[A-Za-z\d_-]*){1,4}"
)
_SIGN_OF_CODE = re.compile(
    r"%[\dA-F]{2}|\$\d\b|\$[A-Z_]{3}|@v?\d{1,2}x?$|#(?:L\d|(?!20\d\d$)\d+$|[a-z-]+\d?$)|\*|&&"
    r"|^[a-z]+%"
)
"""An escape, a variable, a version, an issue or anchor, a pattern, or `user%password`."""


def is_made_up(value: str) -> bool:
    """Both cases, a digit and a sign in one word: hardly anything but a password has them all."""
    made_up = len(value) > MIN_STRONG and _MADE_UP.fullmatch(value)
    return bool(made_up) and not _SIGN_OF_CODE.search(value) and look_of(value) >= Look.STRONG


def look_of(value: str) -> Look:
    value = value[:GRADED_CHARS]
    lower = value.lower()
    if lower in words.PLACEHOLDERS or _BLANK.match(value) or _is_label(value, lower):
        return Look.BLANK
    if _CODE.match(value) and not _DIGIT_FOR_LETTER.match(value):
        return Look.CODE
    if _is_term(lower):
        return Look.PROSE
    if is_random(value):
        return Look.RANDOM
    if _CHAIN.fullmatch(value):
        return Look.CODE
    if len(value) < MIN_PASSWORD or _MEASURE.fullmatch(value):
        return Look.PROSE
    if " " in value or not _has_digit_or_sign(value):
        return _look_of_words(value)
    if _NUMBERED.fullmatch(value):
        return Look.NUMBERED
    return Look.STRONG if len(value) >= MIN_STRONG and _STRONG.fullmatch(value) else Look.MIXED


def value_span(match: re.Match[str]) -> Span:
    return match.span(match.lastgroup or 0)


def is_random(value: str) -> bool:
    """Tell generated text from words that are joined into a name."""
    if len(value) < MIN_RANDOM:
        return False
    if _HEX.fullmatch(value) or _GROUPED.fullmatch(value):
        return True
    for run in _RUN.findall(value):
        parts = _PART.findall(run)
        numbers = sum(map(str.isdigit, parts))
        if len(run) < MAX_RANDOM_PART * len(parts) or numbers >= MANY_NUMBERS:
            return True
        if numbers and _UNSPEAKABLE.search(run):
            return True
    return False


def _is_label(value: str, lower: str) -> bool:
    """The word itself, as in a translation, or a message about it."""
    return bool(_LABEL.search(lower) if " " in value else _LABEL.fullmatch(lower))


def _is_term(lower: str) -> bool:
    rest, terms = _TERM.subn("", lower)
    return bool(terms) and not _has_digit_or_sign(re.sub(r"[.@][\d.x]+$|!$", "", rest))


def _has_digit_or_sign(value: str) -> bool:
    """An exclamation mark after a word ends a sentence, unless the word has a capital."""
    bare = value if value.istitle() else value.rstrip("!?")
    return any(map(str.isdigit, bare)) or bool(_SIGN.search(bare))


def _look_of_words(value: str) -> Look:
    lower = value.lower().rstrip("!?")
    parts = [part.lower() for part in _PART.findall(value)]
    if lower in words.USUAL_PASSWORDS or (parts and parts[0] in {"my", "super", "top"}):
        return Look.WORD
    if len(parts) > 1 and value.isidentifier() and (value.isupper() or _SECRET_NAME.search(lower)):
        return Look.CODE
    if not value.isascii():
        return Look.PROSE
    if " " in value or (len(parts) >= WORDS_IN_PASSPHRASE and not value.isidentifier()):
        return Look.WORD
    return Look.PROSE if all(map(_describes, parts)) else Look.WORD


def _describes(word: str) -> bool:
    known = word in words.DESCRIPTIONS or word.removesuffix("s") in words.DESCRIPTIONS
    short = len(word) < MIN_PASSWORD
    return known or short or is_everyday(word) or bool(_DESCRIBING.fullmatch(word))
