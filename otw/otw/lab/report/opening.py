"""Check what a report is asked for, before any history is read, and make its plan."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import attrs

from otw import config
from otw.actions.workspace import Refusal, Workspace, load_plugins, open_workspace
from otw.lab.report import example
from otw.lab.report.planning import Plan, make_plan
from otw.lab.report.scanning import Scanner
from otw.learning.judges import LOCAL, judge_for
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import Plugins
from otw.store.locks import lock

DEFAULT_DAYS = 90
MOST_DAYS = 36_500


@attrs.frozen(kw_only=True)
class Request:
    hosts: tuple[str, ...] = ()
    folders: Mapping[str, Path] = attrs.Factory(dict)
    """By host, where its history is, if not in the usual place."""
    days: int = DEFAULT_DAYS
    judge: str | None = None
    dry_run: bool = False
    seed: bool = False
    example: bool = False


@contextmanager
def open_report(request: Request, tell: Callable[[str], object]) -> Iterator[Workspace]:
    """Only a report that seeds, or pays for calls, creates the store."""
    plugins = _plugins(request)
    if request.seed and not plugins.config.capture:
        raise Refusal('--seed keeps your words, so it needs "capture": true in config.json.')
    paid = any(not judge_for(plugins, host).is_free for host in _hosts(request))
    writes = not request.dry_run and (request.seed or paid)
    with open_workspace(create=writes) as space, ExitStack() as stack:
        if request.seed and ("" in space.store.pauses() or config.switched_off()):
            raise Refusal("otw is paused or off, so it seeds nothing. `otw resume` restarts it.")
        if writes:
            # Side by side, two reports would pay for the same turns and seed them twice.
            if not stack.enter_context(lock(space.home, "report", wait=False)):
                tell("waiting for another report to end.")
                stack.enter_context(lock(space.home, "report"))
            space.catch_up()
        yield attrs.evolve(space, plugins=plugins)


def survey(space: Workspace, request: Request, progress: Callable[[int], object]) -> Plan:
    now = datetime.now(UTC)
    scanner = Scanner(space, now - timedelta(days=request.days) if request.days else None)
    histories = {
        host: example.history(host, now)
        if request.example
        else scanner.history(host, request.folders.get(host))
        for host in _hosts(request)
    }
    return make_plan(space, scanner, histories, dry_run=request.dry_run, progress=progress)


def _plugins(request: Request) -> Plugins:
    plugins, problem = load_plugins()
    if problem:
        raise Refusal(problem)
    if request.example and (request.seed or request.folders or request.judge not in {None, LOCAL}):
        raise Refusal("--example is invented, so it takes no --seed, no folder and no other judge.")
    if judge := LOCAL if request.example else request.judge:
        _require_among(judge, ["auto", *_installed("judge")], "judge")
        values = plugins.config.values
        settings = config.Config(values | {"stages": values["stages"] | {"judge": judge}})
        return Plugins(plugins.home, settings, plugins.limit)
    return plugins


def _hosts(request: Request) -> list[str]:
    readers = _installed("history")
    for host in request.hosts:
        _require_among(host, readers, "history reader")
    return list(dict.fromkeys(request.hosts or request.folders or readers))


def _installed(stage: str) -> list[str]:
    return sorted(name for kind, name in installed() if kind == stage)


def _require_among(name: str, names: list[str], what: str) -> None:
    if name not in names:
        raise Refusal(f'there is no {what} named "{name}". Choose from {", ".join(names)}.')
