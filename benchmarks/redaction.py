"""Count the secrets that redaction lets through, and the ordinary texts that it changes.

    python benchmarks/redaction.py [FILE] [--show]

FILE has a JSON object a line: `text`, and `secret`, which is null for an ordinary text. A `secret`
may be a list of pieces, which are joined and put in place of `{secret}`, so that no scanner reports
the file.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

from otw_policies.privacy.redact import redact
from otw_policies.privacy.scrubbing import PROMPT_CHARS

DEV = Path(__file__).parent / "data" / "secrets" / "dev.jsonl"
GIVEAWAY_CHARS = 6
"""A secret counts as stored if this much of it is left in one piece."""


def cases(path: Path) -> Iterator[tuple[str, str | None]]:
    for case in map(json.loads, path.read_bytes().splitlines()):
        secret = case["secret"] and "".join(case["secret"])
        yield case["text"].replace("{secret}", secret or ""), secret


def is_stored(secret: str, text: str, kept: str) -> bool:
    around, kept = text.replace(secret, "\0"), kept.replace("[secret]", "\0")
    starts = range(max(1, len(secret) - GIVEAWAY_CHARS + 1))
    pieces = (secret[at : at + GIVEAWAY_CHARS] for at in starts)
    return any(kept.count(piece) > around.count(piece) for piece in pieces)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=DEV)
    parser.add_argument("--show", action="store_true", help="print each miss")
    arguments = parser.parse_args()

    every = list(cases(arguments.file))
    began = time.process_time()
    results = [(text, secret, redact(text, PROMPT_CHARS)) for text, secret in every]
    each = (time.process_time() - began) / len(every)
    stored = [kept for text, secret, kept in results if secret and is_stored(secret, text, kept)]
    changed = [kept for text, secret, kept in results if not secret and kept != text]
    secrets = sum(bool(secret) for _, secret in every)
    print(f"stored {len(stored)} of {secrets} secrets")
    print(f"changed {len(changed)} of {len(every) - secrets} ordinary texts")
    print(f"{each * 1e6:.0f} µs of CPU a text")
    for kept in stored + changed if arguments.show else ():
        print(f"  {kept!r}")


if __name__ == "__main__":
    main()
