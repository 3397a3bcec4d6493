"""JSON Lines, streamed into typed records, with every bad line accounted for."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, Literal, TypeVar

import msgspec

from otw.api import Skipped
from otw_policies.saved_text import open_saved

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_LINE_BYTES = 64 * 2**20
PIECE_BYTES = 2**20
BUFFER_BYTES = 2**17
NULL = msgspec.Raw(b"null")
"""The default of a field that is only decoded on demand."""

Line = TypeVar("Line")
Item = TypeVar("Item")


class UnknownRecord(Exception):
    """A line is JSON, but nothing that its host is known to write."""


BAD_LINE = (UnknownRecord, msgspec.DecodeError, ValueError, RecursionError)


def scan(
    path: Path, shape: type[Line], read: Callable[[Line], Iterable[Item]]
) -> Iterator[Item | Skipped]:
    """Yield what `read` makes of each line. It may raise `UnknownRecord`, or fail to `decode`."""
    decoder = msgspec.json.Decoder(shape)
    try:
        with io.BufferedReader(io.FileIO(path), BUFFER_BYTES) as file:
            stream = _as_utf8(io.BufferedReader(zstd.open(file)) if path.suffix == ".zst" else file)
            for number, line in enumerate(_split(stream, rewind=stream is file), start=1):
                if line is None:
                    yield Skipped(path=str(path), reason="huge", line=number)
                    continue
                try:
                    yield from read(parse(line, decoder))
                except BAD_LINE as error:
                    if line.strip():
                        yield Skipped(path=str(path), reason=_fault(line, error), line=number)
    except (OSError, EOFError, zstd.ZstdError):
        yield Skipped(path=str(path), reason="unreadable")


def whole_lines(path: Path, offset: int) -> Iterator[tuple[bytes, int]]:
    """Yield each finished line of a growing file, empty if it is too long, and where it ends."""
    with path.open("rb") as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(offset if 0 <= offset <= size else 0)  # A shorter file has been written anew.
        for line in _split(file, rewind=True):
            file.seek(-1, io.SEEK_CUR)
            if file.read(1) != b"\n":
                return
            yield line or b"", file.tell()


def _split(stream: IO[bytes], *, rewind: bool) -> Iterator[bytes | None]:
    """Yield each line with its ending, or `None` for one that is too long.

    With `rewind`, a long line is measured before it is read, so a huge one costs no memory.
    """
    while line := stream.readline(PIECE_BYTES):
        if len(line) < PIECE_BYTES or line.endswith(b"\n"):
            yield line
            continue
        size, pieces = len(line), [line]
        while not line.endswith(b"\n") and (line := stream.readline(PIECE_BYTES)):
            size += len(line)
            if not rewind and size <= MAX_LINE_BYTES:
                pieces.append(line)
        if size > MAX_LINE_BYTES:
            yield None
        elif rewind:
            stream.seek(-size, io.SEEK_CUR)
            yield stream.read(size)
        else:
            yield b"".join(pieces)


def parse(line: bytes, decoder: msgspec.json.Decoder[Line]) -> Line:
    """Decode one line, or raise one of `BAD_LINE`."""
    if not line.isascii():
        _check_utf8(line)
    try:
        return decoder.decode(line)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        return decoder.decode(_repaired(line))


def decode(data: msgspec.Raw, shape: Any = Any) -> Any:
    """Decode a field that was put off, or raise one of `BAD_LINE`."""
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        return msgspec.json.decode(_repaired(bytes(data)), type=shape)


def _repaired(data: bytes) -> bytes:
    """Drop NaN, and replace the half characters left where a host cut a string."""
    value = json.loads(data.decode(), parse_constant=lambda _: None)
    text = json.dumps(value, ensure_ascii=False)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _check_utf8(line: bytes) -> None:
    # The decoder checks only the fields that it keeps. Pieces keep a long line from doubling.
    if len(line) <= PIECE_BYTES:
        line.decode()
        return
    checker = codecs.getincrementaldecoder("utf-8")()
    for start in range(0, len(line), PIECE_BYTES):
        checker.decode(line[start : start + PIECE_BYTES])


def _fault(
    line: bytes, error: Exception
) -> Literal["truncated", "invalid-utf8", "invalid-json", "unknown"]:
    if isinstance(error, UnknownRecord | msgspec.ValidationError):
        return "unknown"
    if isinstance(error, UnicodeDecodeError) and error.reason != "unexpected end of data":
        return "invalid-utf8"
    whole = line.endswith(b"\n") or isinstance(error, RecursionError)
    return "invalid-json" if whole else "truncated"


def _as_utf8(stream: "io.BufferedReader[Any]") -> IO[bytes]:
    """Hosts write plain UTF-8, but an editor may have saved the file anew."""
    if json.detect_encoding(stream.peek(4)) == "utf-8":
        return stream
    return io.BufferedReader(_Recoded(open_saved(stream, "replace")))


class _Recoded(io.RawIOBase):
    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._text.read(len(buffer) // 4).encode()  # No character takes more bytes.
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._text.close()
        super().close()
