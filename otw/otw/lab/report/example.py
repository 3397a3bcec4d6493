"""An invented history, for someone who has none. It goes the same way as a real one."""

import random
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib import resources
from itertools import product
from typing import Any, NamedTuple

from otw_events.base import Event
from otw_events.host import Observed, PromptSubmitted, ToolRequested, TurnEnded

DAYS = 84
EXCHANGES_PER_SESSION = 5
AFTERTHOUGHT_SHARE = 0.2
THANKS_SHARE = 0.3
BETWEEN_EVENTS = timedelta(minutes=1)


class _Exchange(NamedTuple):
    request: str
    command: str
    answer: str
    reply: str = ""


def history(host: str, now: datetime) -> Iterator[Observed]:
    """The same sessions every time, spread over the weeks before `now`."""
    script = tomllib.loads(resources.files(__package__).joinpath("example.toml").read_text("utf-8"))
    for name, project in script["projects"].items():
        chance = random.Random(name)
        exchanges = _exchanges(script, project, chance)
        for first in range(0, len(exchanges), EXCHANGES_PER_SESSION):
            its_host = chance.choice(project["hosts"])
            share_left = 1 - (first + chance.random() * EXCHANGES_PER_SESSION) / len(exchanges)
            start = now - timedelta(days=1 + DAYS * max(0, share_left))
            events = _events(exchanges[first : first + EXCHANGES_PER_SESSION])
            for number, event in enumerate(events if its_host == host else ()):
                yield Observed(
                    event=event,
                    session=f"{name}-{first}",
                    cwd=f"/example/{name}",
                    key=f"{name}-{first}-{number}",
                    time=start + number * BETWEEN_EVENTS,
                )


def _exchanges(
    script: dict[str, Any], project: dict[str, Any], chance: random.Random
) -> list[_Exchange]:
    exchanges = [_Exchange(*scene) for scene in project["scenes"]]
    for (request, answer), part in product(script["chores"], project["parts"]):
        also = chance.choice(script["afterthoughts"]) * (chance.random() < AFTERTHOUGHT_SHARE)
        thanks = chance.choice(script["thanks"]) * (chance.random() < THANKS_SHARE)
        asked = f"{request.format(part)} {also}".strip()
        exchanges.append(_Exchange(asked, project["command"], answer.format(part), thanks))
    chance.shuffle(exchanges)
    return exchanges


def _events(exchanges: list[_Exchange]) -> Iterator[Event]:
    for request, command, answer, reply in exchanges:
        yield PromptSubmitted(text=request)
        if command:
            yield ToolRequested(action="command", command=command)
        yield TurnEnded(answer=answer)
        if reply:
            yield PromptSubmitted(text=reply)
            yield TurnEnded(answer="Understood.")
