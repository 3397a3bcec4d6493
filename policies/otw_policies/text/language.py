"""The language that a prompt is written in."""

from otw_policies.text.lexicon import listed, table

SAMPLE = 1_000
LETTERS_PER_STOP_WORD = 2
"""English around another script wins only with more than one stop word to this many letters."""

_SCRIPTS = (
    ("\u0370", "\u03ff", "el"),
    ("\u0400", "\u04ff", "ru"),
    ("\u0590", "\u05ff", "he"),
    ("\u0600", "\u06ff", "ar"),
    ("\u0900", "\u097f", "hi"),
    ("\u0980", "\u09ff", "bn"),
    ("\u0b80", "\u0bff", "ta"),
    ("\u0e00", "\u0e7f", "th"),
    ("\u1100", "\u11ff", "ko"),
    ("\u3041", "\u30fa", "ja"),
    ("\u3131", "\u318e", "ko"),
    ("\u4e00", "\u9fff", "zh"),
    ("\uac00", "\ud7a3", "ko"),
    ("\uff66", "\uff9d", "ja"),
)
# Letters that set a language apart from the commonest one in its script.
_RELATIVES = {
    "ru": ("uk", "іїєґ"),
    "ar": ("fa", "پچژگکی"),
    "zh": ("ja", "込働実変図対応発検続読説処関"),
}
# So few letters of these scripts are more likely a formula or a shrug.
_AS_SYMBOLS = {"el": 3, "ja": 1}
_TELLTALES = {"en": listed("telltale", "en")} | {
    code: frozenset(words) for code, words in table("others", "telltale").items()
}


def language(text: str) -> str:
    """Return an ISO 639-1 code, or "" when the text gives no evidence.

    Code and quoted strings count only if there is nothing else.
    """
    if len(text) > 2 * SAMPLE:
        text = f"{_without(text[:SAMPLE], '```')}\n{text[-SAMPLE:].rpartition('```')[2]}"
    prose = _without(_without(_without(text, "```"), "`"), '"')
    return _guess(prose) or (_guess(text) if prose != text else "")


def _without(text: str, mark: str) -> str:
    return " ".join(text.split(mark)[::2])


def _guess(text: str) -> str:
    words = {word.strip(".,!?¿¡:;") for word in text.lower().split()}
    hits = {code: len(words & telltales) for code, telltales in _TELLTALES.items()}
    script, letters = _commonest_script(text)
    if letters > max(_AS_SYMBOLS.get(script, 0), LETTERS_PER_STOP_WORD * (_english(text) - 1)):
        return script
    best = max(hits, key=hits.__getitem__)
    if hits[best] > 1:
        return best
    return "en" if hits["en"] else ""


def _english(text: str) -> int:
    """Count stop words, but not in a log that is pasted before or after another script's words."""
    lines = text.lower().strip().split("\n")
    if not (lines[0].isascii() and lines[-1].isascii()):
        lines = [line for line in lines if not line.isascii()]
    words = {word for line in lines for word in line.split()}
    return len(words & _TELLTALES["en"])


def _commonest_script(text: str) -> tuple[str, int]:
    counts = {"": 0}
    for char in set() if text.isascii() else sorted(set(text)):
        for low, high, code in _SCRIPTS:
            if low <= char <= high:
                counts[code] = counts.get(code, 0) + text.count(char)
    # Japanese is written with Chinese characters too.
    if counts.get("ja", 0) * 10 >= counts.get("zh", 0) > 0:
        counts["ja"] += counts.pop("zh")
    script = max(counts, key=counts.__getitem__)
    relative, letters = _RELATIVES.get(script, ("", ""))
    return relative if any(letter in text for letter in letters) else script, counts[script]
