"""Read rows straight from the pages of a database that SQLite refuses to open.

SQLite finds a row through the header, the schema and a tree, and fails if any is damaged. Here each
leaf page stands alone. The layout is that of https://www.sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from otw.store.schema import PAGE_SIZE

_TABLE_LEAF = 0x0D
_WAL_HEADER, _FRAME_HEADER = 32, 24
_MAX_LOCAL = PAGE_SIZE - 35
_MIN_LOCAL = (PAGE_SIZE - 12) * 32 // 255 - 23
_MAX_PAYLOAD = 1 << 26
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}

Cell = int | str | bytes | None


def rows(database: Path) -> Iterator[tuple[int, list[Cell]]]:
    """Yield the rowid and columns of each row that is whole, whichever table it is of."""
    with ExitStack() as stack:
        wal = Path(f"{database}-wal")
        pages = _Pages(
            stack.enter_context(database.open("rb")),
            stack.enter_context(wal.open("rb")) if wal.exists() else None,
        )
        for number in pages.numbers:
            page = pages.read(number)
            for start in _cell_starts(page):
                with suppress(IndexError, KeyError, ValueError):
                    yield _row(pages, page, start)


class _Pages:
    """A database's pages, as the last commit in its WAL left them."""

    def __init__(self, database: BinaryIO, wal: BinaryIO | None) -> None:
        count = -(-database.seek(0, 2) // PAGE_SIZE)
        self._places = {n + 1: (database, n * PAGE_SIZE) for n in range(count)}
        if wal:
            self._overlay(wal)
        self.numbers = sorted(self._places)

    def read(self, number: int) -> bytes:
        file, offset = self._places[number]
        file.seek(offset)
        return file.read(PAGE_SIZE)

    def _overlay(self, wal: BinaryIO) -> None:
        salt, uncommitted = wal.read(_WAL_HEADER)[16:24], {}
        while len(frame := wal.read(_FRAME_HEADER + PAGE_SIZE)) == _FRAME_HEADER + PAGE_SIZE:
            number, commits, frame_salt = struct.unpack_from(">II8s", frame)
            if frame_salt != salt:  # It is left from before the WAL last began anew.
                return
            uncommitted[number] = wal, wal.tell() - PAGE_SIZE
            if commits:
                self._places |= uncommitted
                uncommitted.clear()


def _cell_starts(page: bytes) -> tuple[int, ...]:
    count = int.from_bytes(page[3:5])
    if len(page) < 8 + 2 * count or page[0] != _TABLE_LEAF:
        return ()
    return struct.unpack_from(f">{count}H", page, 8)


def _row(pages: _Pages, page: bytes, start: int) -> tuple[int, list[Cell]]:
    size, at = _varint(page, start)
    rowid, at = _varint(page, at)
    local = size if size <= _MAX_LOCAL else _MIN_LOCAL + (size - _MIN_LOCAL) % (PAGE_SIZE - 4)
    local = local if local <= _MAX_LOCAL else _MIN_LOCAL
    payload, following = bytearray(page[at : at + local]), page[at + local : at + local + 4]
    if len(payload) < local or size > _MAX_PAYLOAD:
        raise ValueError("the row is cut off")
    while len(payload) < size:
        overflow = pages.read(int.from_bytes(following))
        if len(overflow) < PAGE_SIZE:
            raise ValueError("the row is cut off")
        following = overflow[:4]
        payload += overflow[4:]
    return rowid, _columns(bytes(payload[:size]))


def _columns(payload: bytes) -> list[Cell]:
    body, at = _varint(payload, 0)
    header_end = body
    columns: list[Cell] = []
    while at < header_end:
        kind, at = _varint(payload, at)
        if kind in _CONSTANTS:
            columns.append(_CONSTANTS[kind])
            continue
        size = (kind - 12) // 2 if kind >= 12 else _INTEGER_SIZES[kind]
        value, body = payload[body : body + size], body + size
        if kind < 12:
            columns.append(int.from_bytes(value, signed=True))
        else:
            columns.append(value.decode() if kind % 2 else value)
    if body != len(payload):
        raise ValueError("the columns do not fill the row")
    return columns


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    return value << 8 | data[at + 8], at + 9
