"""Reads `turns/*.txt`, whose format `docs/learning.md` describes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from otw.api import FileChange, ToolRequested, Turn, Via

FOLDER = Path(__file__).parent / "turns"

_REPLY = re.compile(r"([LOSN])([qicfpa]?) (.+)")
_VIAS: dict[str, Via] = {
    "": "typed",
    "q": "queued",
    "i": "interrupt",
    "c": "command",
    "f": "feedback",
    "p": "approval",
    "a": "answer",
}


class Example(NamedTuple):
    turn: Turn
    label: str
    marked: str
    """The correcting words of a reply that also holds others."""
    scene: str


def read_examples(folder: Path = FOLDER) -> list[Example]:
    return [example for path in sorted(folder.glob("*.txt")) for example in _read_file(path)]


def _read_file(path: Path) -> Iterator[Example]:
    scene = Turn(id="", reply="")
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        place, mark, text = f"{path.name}:{number}", line[:1], line[1:].strip()
        if mark == "@":
            scene = Turn(id=place, reply="", request=text, first=not text)
        elif mark == ">":
            scene = scene.replace(answer=text)
        elif mark == "$":
            call = ToolRequested(action="command", command=text)
            scene = scene.replace(calls=(*scene.calls, call))
        elif mark == "~":
            call = ToolRequested(action="write", changes=(FileChange(path=text),))
            scene = scene.replace(calls=(*scene.calls, call))
        elif found := _REPLY.fullmatch(line.rstrip()):
            label, via, reply = found[1], _VIAS[found[2]], found[3].replace("\\n", "\n")
            marked = "".join(re.findall("«(.*?)»", reply))
            turn = scene.replace(id=place, reply=re.sub("[«»]", "", reply), via=via)
            yield Example(turn, label, marked, scene.id)
        elif line.strip():
            raise ValueError(f"{place} starts with neither @, >, $, ~ nor a label")
