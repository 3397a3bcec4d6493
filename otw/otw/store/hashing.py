"""Short hashes, for keys and ids."""

from hashlib import blake2b


def digest(*parts: object, key: bytes = b"") -> str:
    data = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return blake2b(data, key=key, digest_size=8).hexdigest()
