from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from functools import partial

import attrs
import click

from otw.actions import wiring
from otw.actions.workspace import Refusal, load_plugins, tilde
from otw.cli import options
from otw.cli.printing import heading, print_findings, print_json
from otw.cli.welcome import welcome
from otw.learning.judges import LOCAL
from otw.pipeline.aside import take_up
from otw.plugin_host.registry import PluginFault, Plugins
from otw.store.locks import lock
from otw.store.log import Store
from otw.worker.judging import Outcome, judge_queue
from otw_events.extending import Finding

_hosts = click.argument(
    "hosts",
    nargs=-1,
    metavar="[HOST]...",
    shell_complete=lambda _, __, typed: [h for h in wiring.known_hosts() if h.startswith(typed)],
)


@click.command()
@_hosts
@options.as_json
def install(hosts: tuple[str, ...], as_json: bool) -> None:
    """Wire otw into your coding agents.

    With no HOST, into all that are found. It keeps your other settings, and is safe to repeat.
    """
    wired = _report(wiring.install(load_plugins()[0], hosts), as_json)
    if not as_json:
        welcome(wired)


@click.command()
@_hosts
@options.as_json
def uninstall(hosts: tuple[str, ...], as_json: bool) -> None:
    """Take otw out of your coding agents. Your habits stay.

    Removing the last one erases the conversation text that otw has kept.
    """
    plugins = load_plugins()[0]
    changed = _report(wiring.uninstall(plugins, hosts), as_json, named=False)
    erased = wiring.wind_down(plugins, partial(_judge_rest, plugins))
    if not as_json:
        done = "" if changed else "otw was not wired into any coding agent. "
        done += "The conversation text that it kept is erased. " if erased else ""
        click.echo(
            f"{done}Your habits stay in {tilde(plugins.home)}; `otw forget --all` erases them."
        )


def _judge_rest(plugins: Plugins, store: Store) -> None:
    """With `local`: whoever removes otw expects it to send nothing more."""
    local = Plugins(plugins.home, copy(plugins.config), plugins.limit)
    local.config.stages = plugins.config.stages | {"judge": LOCAL}
    with lock(store.home, "worker", wait=False) as is_free, suppress(PluginFault):
        if is_free and plugins.config.capture:
            store.drain()
            take_up(store, local)
            judge_queue(store, local, Outcome(seen=0), everything=True, progress=lambda _: None)


def _report(
    results: Iterable[tuple[str, list[Finding]]], as_json: bool, *, named: bool = True
) -> list[str]:
    by_host = {}
    for host, findings in results:
        by_host[host] = findings
        if not as_json:
            heading(host)
            print_findings(findings, named=named)
    if as_json:
        print_json(
            {host: [attrs.asdict(f) for f in findings] for host, findings in by_host.items()}
        )
    failed = [
        f"{h}: {f.message}" for h, found in by_host.items() for f in found if f.status == "fail"
    ]
    if failed:
        raise Refusal("\n".join(failed))
    return list(by_host)
