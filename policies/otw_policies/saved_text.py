"""Read text as people really save it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def saved_encoding(data: bytes) -> str:
    """UTF-8, unless the file's first bytes show otherwise. A mark decodes to U+FEFF."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Such files start with an ASCII character, so a zero byte beside it gives UTF-16 away.
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def decode_saved(data: bytes, errors: str = "strict") -> str:
    """Raises `UnicodeDecodeError` on any other encoding."""
    return data.decode(saved_encoding(data), errors).lstrip("\ufeff")
