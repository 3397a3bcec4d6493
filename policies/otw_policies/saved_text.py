"""Text as people save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark.

A legacy code page is never guessed at, since a wrong guess would change the user's words. For a
whole JSON document, use `json.loads(data)`.
"""

import io
from json import detect_encoding


def decode_saved(data: bytes, errors: str = "strict") -> str:
    """Raises `UnicodeDecodeError` on any other encoding."""
    return data.decode(detect_encoding(data), errors)


def open_saved(stream: io.BufferedReader, errors: str = "strict") -> io.TextIOWrapper:
    """The same for a stream. Every line ends in a line feed, and closing it closes `stream`."""
    return io.TextIOWrapper(stream, detect_encoding(stream.peek(4)), errors)
