"""The order in which the links are tried."""

from collections.abc import Iterator, Mapping

from otw.actions.doctor import hosts, machine, settings, store
from otw.actions.doctor.exams import Exam, check_plugins, examine
from otw.actions.doctor.findings import warn
from otw.actions.doctor.repair import repair_store
from otw.actions.doctor.rules import check_rules
from otw.actions.status import missing_stages
from otw.actions.sync import check_sync, sync_status
from otw.actions.wiring import known_hosts
from otw.actions.workspace import load_plugins
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import Plugins
from otw_events.extending import Finding

Section = tuple[str, list[Finding]]


def checkup(*, fix: bool) -> Iterator[Section]:
    """Yield each section as soon as it is known. Nothing is written unless `fix` is set."""
    plugins, problem = load_plugins()
    home = plugins.home
    repairs = list(repair_store(plugins, valid_config=not problem)) if fix else []
    facts = store.read_facts(home)
    yield "settings", [*settings.check_config(home), *settings.check_switches(facts)]
    beside = (*machine.check_resident(home), *machine.check_namesake(home))
    yield "store", [*repairs, *store.check_store(home, facts), *beside]
    if syncing := sync_status(home):
        yield "sync", list(check_sync(syncing))

    selected = (
        f"{stage}.{name}"
        for stage, name in installed()
        if stage != "judge" and plugins.is_selected(stage, name)
    )
    # A plugin would fail on its damaged file through no fault of its own.
    sound = [owner for owner in selected if owner not in facts.damaged_indexes]
    # These will be wanted too, and a process of their own would double the wait.
    known_judges = hosts.judges_for(plugins.config, facts.last_seen.keys())
    exams = examine([*sound, *known_judges])
    setups = {host: exams[f"setup.{host}"] for host in known_hosts()}
    yield from _hosts(plugins, setups, facts, fix=fix)

    used = {host for host, exam in setups.items() if exam.wired} | facts.last_seen.keys()
    exams |= examine(each for each in hosts.judges_for(plugins.config, used) if each not in exams)
    yield "judge", list(hosts.check_judges(plugins.config, used, exams, facts))
    yield "plugins", [*check_plugins(exams), *machine.check_bytecode(fix=fix)]

    # This calls plugins in the doctor's own process, so they must have passed their exams.
    has_fault = any(exam.fault for exam in exams.values())
    is_safe = not (problem or has_fault or any(missing_stages(plugins.config)))
    if is_safe and (unsettled := list(check_rules(plugins))):
        yield "rules files", unsettled

    standing = {(facts.fault, ""), *((exam.fault, owner) for owner, exam in exams.items())}
    if recent := list(machine.check_faults(home, standing, fix=fix)):
        yield "recent faults", recent


def _hosts(
    plugins: Plugins, setups: Mapping[str, Exam], facts: store.Facts, *, fix: bool
) -> Iterator[Section]:
    present = {host: exam for host, exam in setups.items() if exam.present and exam.findings}
    wired = any(exam.wired for exam in setups.values())
    for host, first in present.items():
        repairs, exam = hosts.rewire(plugins, host, first) if fix else ([], first)
        yield host, [*repairs, *hosts.check_host(host, exam, facts, others_wired=wired)]
    if not present:
        remedy = f"Install one of {', '.join(setups)}, then run `otw install`."
        yield "hosts", [warn("found", "There is no coding agent here.", remedy)]
