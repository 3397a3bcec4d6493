"""Short hashes, for keys and ids."""

try:  # The same function as hashlib's, which would also load OpenSSL: 4 ms in every hook.
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b


def digest(*parts: object, key: bytes = b"") -> str:
    data = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return blake2b(data, key=key, digest_size=8).hexdigest()
