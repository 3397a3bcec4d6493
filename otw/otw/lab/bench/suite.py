"""The tasks, how their answers are scored, and the corrections among which their habits lie."""

import hashlib
import re
import tomllib
from functools import cache
from importlib.resources import files

import attrs
import cattrs

REQUEST = "Answer directly, in one code block."
BURIED_IN = 0.5
"""The tasks' habits lie in this oldest share of the store, which the brief has no room for."""

_FENCED = re.compile(
    r"^[ \t]*(`{3,}|~{3,})[^\n`]*\n(.*?)(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL
)
_COMMENT = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|(?:^|(?<=\s))#[^\n]*', re.DOTALL)


@attrs.frozen
class Correction:
    quote: str
    request: str
    cues: tuple[str, ...]


@attrs.frozen
class Task:
    name: str
    prompt: str
    needs: str
    forbids: str = ""
    comments: bool = True
    """Whether comments and docstrings count as part of the answer."""
    habit: Correction | None = None
    """`None` in a task of the harm check."""

    @property
    def full_prompt(self) -> str:
        return f"{self.prompt} {REQUEST}"

    def passes(self, answer: str) -> bool:
        """Read the code blocks, or all of an answer that has none. Nothing is ever run."""
        answer = answer.replace("\r\n", "\n")
        work = "\n".join(code for _, code in _FENCED.findall(answer)) or answer
        work = work.replace("\\\n", " ")
        if not self.comments:
            work = _COMMENT.sub("", work)
        broken = self.forbids and re.search(self.forbids, work)
        return bool(re.search(self.needs, work)) and not broken


@cache
def tasks() -> tuple[Task, ...]:
    return cattrs.structure(tomllib.loads(_read("tasks.toml"))["task"], tuple[Task, ...])


@cache
def corrections() -> tuple[Correction, ...]:
    """All that the store holds, oldest first."""
    rows = (line.split(" | ") for line in _read("corrections.txt").splitlines() if line[0] != "#")
    stored = [Correction(quote, request, tuple(cues.split(", "))) for quote, request, cues in rows]
    habits = [task.habit for task in tasks() if task.habit]
    step = int(len(stored) * BURIED_IN / len(habits))
    for index, habit in enumerate(habits, start=1):
        stored.insert(index * step, habit)
    return tuple(stored)


def digest() -> str:
    """Changes with the suite, so that the results of two suites are never added up."""
    return hashlib.sha256(repr((REQUEST, tasks(), corrections())).encode()).hexdigest()


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
