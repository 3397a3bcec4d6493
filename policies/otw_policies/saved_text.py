"""Read text as people really save it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_saved(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, or UTF-16 with or without its mark. Raises `UnicodeDecodeError` on others."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    # JSON starts with an ASCII character, so a zero byte beside it gives UTF-16 away.
    if encoding == "utf-8" and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    return data.decode(encoding, errors).lstrip("\ufeff")
