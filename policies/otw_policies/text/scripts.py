"""The scripts whose words are not found as English ones are."""

SCRIPTS = {
    "hangul": "\uac00-\ud7af",
    "hiragana": "\u3040-\u309f",
    "katakana": "\u30a0-\u30ff",
    "han": "\u3400-\u9fff\u3005",
}
CJK = "".join(SCRIPTS.values())
"""The inside of a character class for Korean, Japanese and Chinese."""
