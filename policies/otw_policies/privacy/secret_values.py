"""Tells a secret from the code, prose or placeholder that can stand in the same place."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from re import Match

MIN_PASSWORD = 4
MIN_WORD_PASSWORD = 6
MIN_TOKEN = 8
MIN_RANDOM = 16
HYPHENS_IN_PASSPHRASE = 3
CASE_CHANGES_IN_RANDOM = 0.35

_KEYWORDS = frozenset(
    "none null nil undefined true false yes no on off str string bytes int bool boolean number "
    "any text varchar required optional secretstr redacted hidden masked empty missing invalid "
    "incorrect expired unknown await new self this value input include inherit bearer basic".split()
)
_REFERENCES = ("${", "$(", "{", "<", "[", "%(", "%s", "#{", "~/", "./", "../", "\\(", "`")
_PATHS = ("/run/", "/etc/", "/home/", "/users/", "/var/", "/tmp/", "/path/", "/opt/", "c:\\")
_EXAMPLES = ("your_", "your-", "your ", "process.env", "os.environ", "env.", "env:", "secrets.")
_DESCRIPTIONS = (
    "wrong right correct fine good okay weak strong short long blank valid stale safe unsafe "
    "secure insecure public private secret plaintext cleartext here there above below gone lost "
    "sent kept shown known hidden taken given stolen broken written forgotten unset reset mine "
    "yours ours same different elsewhere somewhere enough mandatory necessary unnecessary "
    "simple unique random temporary present absent important clear ready what where now"
)
_DESCRIBING_ENDINGS = ("ed", "ing", "ly", "ble", "ive", "al", "ous", "less", "ful")
_NAMES = ("pass", "pwd", "secret", "token", "key", "credential")


def is_literal(value: str) -> bool:
    """Rule out variables, templates, paths and values that are masked already."""
    lower = value.lower()
    if lower.startswith(_REFERENCES + _PATHS + _EXAMPLES) or lower in _KEYWORDS:
        return False
    if value.startswith(("$", "%")):
        name = value.strip("$%").removeprefix("env:")
        if name.isdigit() or (name.isidentifier() and (name.isupper() or _is_name(name))):
            return False
    return bool(lower.strip("x*.…•?-_ "))


def looks_random(value: str) -> bool:
    """Tell generated text from words that are joined into an identifier."""
    if any(char.isdigit() for char in value):
        return True
    changes = sum(a.islower() != b.islower() for a, b in zip(value, value[1:], strict=False))  # noqa: RUF007
    return len(value) >= MIN_RANDOM and changes > CASE_CHANGES_IN_RANDOM * len(value)


def given(match: Match[str]) -> bool:
    """Accept whatever stands in a place that holds nothing but secrets."""
    return is_literal(_value(match))


def generated(match: Match[str]) -> bool:
    value = _value(match)
    return is_literal(value) and looks_random(value)


def ends_a_key(match: Match[str]) -> bool:
    return _value(match).endswith("-")


def flagged(match: Match[str]) -> bool:
    """Judge the word after an option, which in a sentence about the option is prose."""
    value = _value(match)
    prose = (
        "flag",
        "flags",
        "option",
        "options",
        "argument",
        "parameter",
        "switch",
        "instead",
        "when",
        "with",
    )
    small = ("to", "is", "in", "on", "or", "and", "for", "the", "as", "if", "here", "anymore")
    return is_literal(value) and value.rstrip(".,;:!?)") not in prose + small and value[0] != "-"


def spoken(match: Match[str]) -> bool:
    """Judge x in "the password is x", where it is usually a word such as "wrong"."""
    value = _value(match)
    if len(value) < MIN_PASSWORD or not is_literal(value):
        return False
    if match.lastgroup != "bare":
        return not (_is_name(value) and value.isupper())
    if value.lower().startswith(("bcrypt", "argon2", "sha", "base64", "utf", "aes", "http")):
        return False
    if value.isalpha() and not looks_random(value):
        return match[0].lower().startswith("pass") and _is_odd_last_word(match)
    measure = value.lstrip("0123456789").startswith(("-char", "-digit", "-bit", "-byte"))
    symbols = any(char in "!@#$%^&*+" for char in value)
    phrase = value.count("-") >= HYPHENS_IN_PASSPHRASE
    return not measure and not _is_code(value) and (looks_random(value) or symbols or phrase)


def assigned(match: Match[str]) -> bool:
    """Judge the value of a variable, key or field with a secret's name."""
    value, name = _value(match), match["name"]
    password = name.lower().lstrip("_-.").startswith(("pass", "pw"))
    quoted = match.lastgroup != "bare"
    if not is_literal(value) or (not quoted and _is_code(value)):
        return False
    if name.lower() == "pwd" and value.startswith("/"):
        return False
    if name.lower().endswith("auth"):
        return len(value) >= MIN_RANDOM and looks_random(value) and "." not in value
    if name.isupper() and match["sign"] == "=" and not value.isdigit():
        return not (_is_name(value) and _names_a_secret(value) and "_" in value)
    if not password:
        return _is_token(match)
    if quoted:
        return not (_names_a_secret(value) and (" " in value or value.istitle()))
    if _is_name(value):
        return _is_secret_word(match)
    return value.isascii() and (len(value) >= MIN_PASSWORD or match["sign"] == "=")


def passed(match: Match[str]) -> bool:
    """Judge a string that a setter is given. In such calls it is as often a label or a name."""
    return assigned(match) and looks_random(_value(match))


def _is_token(match: Match[str]) -> bool:
    """Ask more of a token than of a password, since parsers and models have tokens too."""
    value = _value(match)
    fewest = MIN_WORD_PASSWORD if match["name"].lower() == "secret" else MIN_TOKEN
    if len(value) < fewest or " " in value or value.isdigit():
        return False
    verbatim = match.lastgroup != "bare" or match["sign"] == "="
    return looks_random(value) or (verbatim and not _is_name(value)) or _is_secret_word(match)


def _is_odd_last_word(match: Match[str]) -> bool:
    word = _value(match).lower()
    last = match.string[match.end() : match.end() + 1] in ".,;\r\n"
    describes = word in _DESCRIPTIONS.split() or word.endswith(_DESCRIBING_ENDINGS)
    return last and not describes and " to " + word not in match[0].lower()


def _is_secret_word(match: Match[str]) -> bool:
    """Accept a plain word only where a settings file would have it, and prose or code would not."""
    value = _value(match)
    if match["name"].lower() == "token" or not value.isascii():
        return False
    if match.lastgroup != "bare":
        return not (value.isupper() and _names_a_secret(value))
    following = match.string[match.end() : match.end() + 1]
    ends = "\r\n ;&\"'" if match["sign"] == "=" else "\r\n"
    word = value.isalpha() and len(value) >= MIN_WORD_PASSWORD
    variable = _names_a_secret(value) and not value.lower().startswith(("my", "super", "top"))
    return word and not variable and following in ends


def _value(match: Match[str]) -> str:
    return match[match.lastgroup or 0]


def _names_a_secret(value: str) -> bool:
    return any(name in value.lower() for name in _NAMES)


def _is_name(value: str) -> bool:
    return value.isidentifier() and not looks_random(value)


def _is_code(value: str) -> bool:
    """Recognize a call, a subscript, a generic type or a chain of attributes."""
    head = value.lstrip("(").replace("[", "(").replace("<", "(").partition("(")[0]
    parts = head.lstrip("&*").replace("?.", ".").replace("::", ".").replace("->", ".").split(".")
    if not all(part.isidentifier() for part in parts):
        return False
    if head != value:
        return len(parts) > 1 or "_" in head or not looks_random(head)
    return len(parts) > 1 and _is_name(parts[-1])
