"""What one file of the folder holds, and how it is sealed.

A file is `MAGIC`, the format's number, a fingerprint of the key, a nonce, and then the parcel as
compressed JSON under ChaCha20-Poly1305, which authenticates all that comes before it too.
"""

import base64
import json
import re
import secrets
import zlib
from contextlib import suppress
from hashlib import blake2b
from typing import Any

import attrs
import cattrs
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from otw.sync.schedule import Machine, SyncFailed
from otw_events.encode import converter, dump

MAGIC = b"otw-sync"
FORMAT = 1
KEY_BYTES = 32
FINGERPRINT_BYTES = 8
CHECKSUM_BYTES = 3
NONCE_BYTES = 12
KEY_PREFIX = "otw"

DAMAGED = "was changed, cut short or only half copied"
FOREIGN = "was changed, or not written with this key"
NEWER = "was written by a newer otw"


class Unreadable(Exception):
    """The message says what is wrong with a file, to follow its name."""


@attrs.frozen
class Change:
    """An event as it travels: it names records as `names` does, and has nothing of its session."""

    uid: str
    stamp: int
    type: str
    version: int
    time: int
    project: str
    data: dict[str, Any]
    texts: dict[str, str] = attrs.Factory(dict)


@attrs.frozen(kw_only=True)
class Parcel:
    name: str
    """The name that the file was written under."""
    machine: Machine
    changes: tuple[Change, ...] = ()
    projects: dict[str, tuple[str, ...]] = attrs.Factory(dict)
    """The hashed keys of each project, by its id."""


@attrs.frozen
class Key:
    _secret: bytes = attrs.field(repr=False)

    @classmethod
    def new(cls) -> "Key":
        return cls(secrets.token_bytes(KEY_BYTES))

    @classmethod
    def parse(cls, typed: str) -> "Key":
        """Case, spaces, dashes and quotation marks do not count."""
        letters = re.sub(r"[\W_]", "", typed).lower().removeprefix(KEY_PREFIX)
        with suppress(ValueError):
            raw = base64.b32decode(letters, casefold=True, map01="l")
            key = cls(raw[:KEY_BYTES])
            if raw[KEY_BYTES:] == key.fingerprint[:CHECKSUM_BYTES]:
                return key
        raise SyncFailed(
            "that is not a sync key, or it is mistyped."
            " `otw sync --show-key` prints it on a machine that has joined."
        )

    @property
    def text(self) -> str:
        letters = base64.b32encode(self._secret + self.fingerprint[:CHECKSUM_BYTES]).decode()
        return "-".join([KEY_PREFIX, *re.findall(".{8}", letters.lower())])

    @property
    def fingerprint(self) -> bytes:
        return self._derive(b"fingerprint")[:FINGERPRINT_BYTES]

    def fits(self, sealed: bytes) -> bool:
        return sealed[len(MAGIC) + 1 :].startswith(self.fingerprint)

    def seal(self, parcel: Parcel) -> bytes:
        nonce = secrets.token_bytes(NONCE_BYTES)
        header = MAGIC + bytes([FORMAT]) + self.fingerprint + nonce
        content = zlib.compress(dump(converter.unstructure(parcel)).encode())
        return header + self._cipher().encrypt(nonce, content, header)

    def open(self, sealed: bytes) -> Parcel:
        size = len(MAGIC) + 1 + FINGERPRINT_BYTES + NONCE_BYTES
        header, body = sealed[:size], sealed[size:]
        if not (body and header.startswith(MAGIC)):
            raise Unreadable(DAMAGED)
        if not self.fits(header):
            raise Unreadable(FOREIGN)
        try:
            content = self._cipher().decrypt(header[-NONCE_BYTES:], body, header)
        except InvalidTag:
            raise Unreadable(DAMAGED) from None
        if header[len(MAGIC)] == FORMAT:
            with suppress(zlib.error, ValueError, cattrs.BaseValidationError):
                return converter.structure(json.loads(zlib.decompress(content)), Parcel)
        raise Unreadable(NEWER)

    def _cipher(self) -> ChaCha20Poly1305:
        return ChaCha20Poly1305(self._derive(b"files"))

    def _derive(self, purpose: bytes) -> bytes:
        return blake2b(key=self._secret, person=purpose, digest_size=KEY_BYTES).digest()
