"""Keeps users' text from acting as a terminal's escape or as a block's frame."""

from unicodedata import category, normalize

_OPENERS = "<＜﹤‹〈⟨〈˂ᐸ❮❬⧼≺"
_ENTITIES = ("&lt;", "&LT;", "&#60;", "&#x3c;", "&#x3C;")
# Claude Code puts a hook's context inside a frame of its own.
_FRAME_NAMES = ("otw", "systemreminder")
_NAME_LENGTH = max(map(len, _FRAME_NAMES))
_LOOK_ALIKES = dict(
    zip("0оοσօᴏøⲟтτᴛƭŧꭲԝѡωᴡշшɯꮃѕуеміԁ", "oooooooottttttwwwwwwwwsyemid", strict=True)
)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
# Persian, the Indic scripts and emoji are spelled with these.
_JOINERS = "\u200c\u200d"
_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_VARIATION_SUPPLEMENT = ("\U000e0000", "\U000e0fff")


def frame(text: str, name: str = "corrections") -> str:
    """Wrap text in markers that nothing inside it can close or imitate."""
    return f"<otw-{name}>\n{defuse(printable(text, lines=True))}\n</otw-{name}>"


def printable(text: str, *, lines: bool = False) -> str:
    """Remove terminal escapes and control, bidi and invisible characters.

    Line breaks and tabs become spaces, unless `lines` keeps them.
    """
    is_plain = text.isascii() or max(text) < _VARIATION_SUPPLEMENT[0]
    if is_plain and text.replace("\n", "" if lines else "\n").isprintable():
        return text
    first, *escaped = text.replace("\r\n", "\n").replace("\x9b", "\x1b[").split("\x1b")
    text = first + "".join(map(_after_escape, escaped))
    return text.translate({ord(char): _visible(char, lines) for char in set(text)})


def defuse(text: str) -> str:
    """Turn the bracket that opens anything like a frame's marker into `[`."""
    if text.isascii() and "<" not in text and "&" not in text:
        return text
    plain = text
    for opener in (*_OPENERS, *_ENTITIES):
        plain = plain.replace(opener, "<".ljust(len(opener), "\0"))
    pieces = plain.split("<")
    kept = []
    end, name = len(text), ""
    # Backwards, since a name may be spelled across several brackets.
    for piece in reversed(pieces[1:]):
        start = end - len(piece) - 1
        name = (_first_letters(piece) + name)[:_NAME_LENGTH]
        forged = name.startswith(_FRAME_NAMES)
        kept.append("[" + piece.lstrip("\0") if forged else text[start:end])
        end = start
    return text[:end] + "".join(reversed(kept))


def _first_letters(text: str) -> str:
    letters = ""
    for char in text:
        if char not in _BLANK_LETTERS:
            parts = normalize("NFKD", char).lower()
            letters += "".join(_LOOK_ALIKES.get(part, part) for part in parts if part.isalnum())
        if len(letters) >= _NAME_LENGTH:
            break
    return letters


def _after_escape(text: str) -> str:
    """Drop the rest of the escape sequence with which `text` starts."""
    if text.startswith("["):
        return text[1:].lstrip("0123456789:;<=>?!")[1:]
    if text.startswith(("]", "P", "_", "^")):
        return text.partition("\a")[2]
    if text.startswith(("(", ")")):
        return text[2:]
    return text.removeprefix("\\")


def _visible(char: str, lines: bool) -> str:
    if char in _LINE_BREAKS:
        return "\n" if lines else " "
    if char == "\t":
        return char if lines else " "
    kind = category(char)
    if kind == "Cs":
        return "\ufffd"
    hidden = kind in ("Cc", "Cf") or _VARIATION_SUPPLEMENT[0] <= char <= _VARIATION_SUPPLEMENT[1]
    return "" if hidden and char not in _JOINERS else char
