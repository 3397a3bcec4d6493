"""What 2,000 checks add to a tool call: to match it, and to compile them after a change."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from otw.pipeline.rulebook import Rulebook
from otw.store.queries.guards import Watch
from otw_events.host import FileChange, ToolRequested
from otw_policies.checks.calls import read_call
from otw_policies.checks.index import keys_of
from otw_policies.checks.language import parse_check
from otw_policies.checks.scene import Scene
from otw_policies.checks.texts import Answer

ROUNDS = 200
SCENE = Scene("/shop")
CALLS = {
    "command": ToolRequested(action="command", command="cd web && pnpm test | tail; git status"),
    "commit": ToolRequested(action="command", command="git add -A && git commit -m 'Fix the cart'"),
    "edit": ToolRequested(
        action="write", changes=(FileChange(path="/shop/src/cart.py", added="total = 1\n" * 50),)
    ),
}


def watches(count: int) -> Iterator[Watch]:
    for n in range(count):
        kinds = (
            {"on": "command", "starts": [f"tool{n} wipe"], "indirect": True},
            {"on": "command", "starts": [f"pnpm run task{n}"]},
            {"on": "command", "starts": ["git commit"], "contains": [f"WIP{n}"]},
            {"on": "command", "starts": ["git push"], "paths": [f"p{n}/"], "first": [f"lint{n}"]},
            {"on": "file", "paths": [f"generated{n}/**"]},
            {"on": "file", "paths": ["*.py"], "contains": [f"legacy{n}("], "whole": True},
            {"on": "finish", "paths": [f"p{n}/**"], "also": [f"docs/p{n}.md"]},
            {"on": "answer", "contains": [f"phrase {n}"]},
        )
        checks = {n: parse_check(kinds[n % len(kinds)])}
        yield Watch(f"c{n}", checks, (), (), None, firm=False, ask=False, local=True)


def match(book: Rulebook, request: ToolRequested) -> None:
    call = read_call(request, SCENE)
    for guard in book.at_calls.find(keys_of(call)):
        guard.rule.on_call(call)


def stop(book: Rulebook) -> None:
    answer = Answer("The cart is fixed, and `pytest` passes.\n" * 20)
    for guard in book.at_answers:
        guard.rule.on_stop(answer, frozenset(), SCENE)


def cpu_ms(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    start = time.process_time()
    for _ in range(rounds):
        work()
    return 1000 * (time.process_time() - start) / rounds


def main() -> None:
    for count in (8, 2000):
        found = list(watches(count))
        book = Rulebook(found)
        costs = {name: cpu_ms(partial(match, book, call)) for name, call in CALLS.items()}
        costs["stop"] = cpu_ms(partial(stop, book))
        costs["compile"] = cpu_ms(partial(Rulebook, found), rounds=3)
        print(f"{count:5} checks, CPU ms:", *(f"{name} {ms:.2f}" for name, ms in costs.items()))


if __name__ == "__main__":
    main()
