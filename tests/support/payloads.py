"""Hook payloads that were captured from the real hosts."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "hosts" / "payloads"


def captured(host, name, **changes):
    return json.loads((FOLDER / host / f"{name}.json").read_bytes()) | changes


def captured_names(host):
    return sorted(path.stem for path in (FOLDER / host).glob("*.json"))
