"""Wire the hook into hosts, and take it out again."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from otw.actions.workspace import Refusal
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import PluginFault, Plugins
from otw.plugin_host.results import many, one, optional
from otw.processes.stopping import stop_residents, stop_worker
from otw.store.db import StoreMissing
from otw.store.expiry import expire_all
from otw.store.log import Store
from otw.store.migrate import open_store
from otw.store.replay import rebuild
from otw_events.extending import Finding


def known_hosts() -> list[str]:
    return sorted(name for stage, name in installed() if stage == "setup")


def detected_hosts(plugins: Plugins, hook: str = "otw_detect") -> list[str]:
    """The hosts that are on this machine or, with `otw_wired`, those that otw is wired into."""
    found = []
    for host in known_hosts():
        with suppress(PluginFault):
            if plugins.get("setup", host).call(hook, optional(one(bool))):
                found.append(host)
    return found


def hook_script() -> str:
    """The `otw-hook` of this very installation, by a path that outlasts an upgrade."""
    scheme = sysconfig.get_preferred_scheme("user")
    folders = (
        os.path.dirname(os.path.abspath(sys.argv[0])) if sys.argv[0] != "-c" else "",
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", scheme),
    )
    for folder in filter(None, folders):
        if found := shutil.which(
            os.path.join(folder, "otw-hook" + sysconfig.get_config_var("EXE"))
        ):
            return found
    raise Refusal("the otw-hook script is missing. Install otw again, with pip, pipx or uv.")


def install(plugins: Plugins, hosts: Sequence[str]) -> Iterator[tuple[str, list[Finding]]]:
    _require_known(hosts)
    if not (chosen := hosts or detected_hosts(plugins)):
        raise Refusal(
            f"found no coding agent here. Name one: otw install {'|'.join(known_hosts())}"
        )
    script = hook_script()
    for host in chosen:
        yield host, _ask(plugins, host, "otw_install", command=[script, host])


def uninstall(plugins: Plugins, hosts: Sequence[str]) -> Iterator[tuple[str, list[Finding]]]:
    """With no names, every host is asked: settings that cannot be read may still hold an entry."""
    _require_known(hosts)
    wired = detected_hosts(plugins, "otw_wired")
    for host in hosts or known_hosts():
        findings = _ask(plugins, host, "otw_uninstall")
        if hosts or host in wired or any(finding.status != "ok" for finding in findings):
            yield host, findings


def _require_known(hosts: Sequence[str]) -> None:
    if unknown := [host for host in hosts if host not in known_hosts()]:
        raise Refusal(f"{unknown[0]} is not a host. The hosts are {', '.join(known_hosts())}.")


def _ask(plugins: Plugins, host: str, hook: str, **arguments: object) -> list[Finding]:
    try:
        return plugins.get("setup", host).call(hook, many(Finding), **arguments)
    except PluginFault as fault:
        return [
            Finding(status="fail", subject="plugin", message=str(fault), fix="Run `otw doctor`.")
        ]


def wind_down(plugins: Plugins, judge_rest: Callable[[Store], object]) -> bool:
    """With no host left, no hook would ever expire conversations. Says whether they were erased.

    `judge_rest` first saves the corrections among the turns that still wait.
    """
    stop_residents(plugins.home)  # A host that is still wired starts another.
    if detected_hosts(plugins, "otw_wired"):
        return False
    stop_worker(plugins.home)
    with suppress(StoreMissing), open_store(plugins.home) as store:
        if not store.current:
            rebuild(store)
        judge_rest(store)
        if not expire_all(store):
            raise Refusal(
                "your conversations are still on disk: another program keeps reading otw.db."
                " Close that program, and run this command again."
            )
        return True
    return False
