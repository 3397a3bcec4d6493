"""Each call's outcome, on disk as soon as it is known, so that none is paid for twice."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import attrs
import cattrs
import cattrs.preconf.json

from otw.actions.workspace import Refusal
from otw.files import make_folder, private
from otw.lab.bench import suite
from otw.lab.bench.plan import Arm, Plan, Slot
from otw.store.locks import lock

_JSON = cattrs.preconf.json.make_converter()


@attrs.frozen(kw_only=True)
class Outcome:
    task: str
    arm: Arm
    run: int
    error: str = ""
    """Why the call says nothing about the model. It is then never scored, and is made again."""
    answer: str = ""
    recalled: bool = False
    """The hook sent the task's habit."""
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = None

    @property
    def slot(self) -> Slot:
        return Slot(self.task, self.arm, self.run)


class Journal:
    """One file for each host, model, suite and version of otw. It holds none of the user's text."""

    def __init__(self, home: str, plan: Plan) -> None:
        identity = repr((plan.host, plan.model, suite.digest(), version("off-the-wall")))
        name = hashlib.sha256(identity.encode()).hexdigest()[:16]
        self.path = Path(home, "cache", "bench", f"{name}.jsonl")

    def read(self) -> list[Outcome]:
        outcomes = []
        with suppress(FileNotFoundError):
            for line in self.path.read_text("utf-8-sig", "replace").splitlines():
                with suppress(ValueError, TypeError, cattrs.BaseValidationError):  # Cut off.
                    outcomes.append(_JSON.loads(line, Outcome))
        return outcomes

    @contextmanager
    def writing(self, *, fresh: bool) -> Iterator[None]:
        make_folder(folder := os.fspath(self.path.parent))
        with lock(folder, self.path.stem, wait=False) as taken:
            if not taken:
                raise Refusal("this bench is already running in another process. Let it end.")
            if fresh:
                self.path.unlink(missing_ok=True)
            yield

    def add(self, outcome: Outcome) -> None:
        with open(self.path, "a", encoding="utf-8", opener=private) as file:
            # The newline comes first, to end a line that a crash cut off.
            file.write(f"\n{_JSON.dumps(outcome)}")


def remaining(plan: Plan, outcomes: list[Outcome]) -> list[Slot]:
    done = {outcome.slot for outcome in outcomes if not outcome.error}
    return [slot for slot in plan.slots() if slot not in done]
