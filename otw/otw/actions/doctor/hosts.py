"""Each host's links: wired, trusted, runnable and fired. Then the judge that its turns get."""

import time
from collections.abc import Collection, Iterator, Mapping

from otw.actions import wiring
from otw.actions.advice import judge_advice
from otw.actions.doctor.exams import Exam, examine
from otw.actions.doctor.findings import fail, ok, warn
from otw.actions.doctor.store import Facts
from otw.actions.wording import ago, counted
from otw.actions.workspace import Refusal
from otw.config import Config
from otw.learning.judges import LOCAL
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import Plugins
from otw.store.rows import from_ms
from otw_events.extending import Finding

_MENDED_BY_INSTALL = {"wired", "runnable"}


def check_host(host: str, exam: Exam, facts: Facts, *, others_wired: bool) -> Iterator[Finding]:
    for finding in exam.findings:
        left_out = others_wired and not exam.wired and finding.status == "fail"
        yield finding.replace(status="warn") if left_out else finding
    if seen := facts.last_seen.get(host):
        yield ok("fired", f"A hook last fired {ago(from_ms(seen))}.")
    elif exam.wired and (facts.current or not facts.exists):
        fix = f"Start a new {host} session, send a prompt, and run `otw doctor` again."
        yield warn("fired", "No hook has fired yet.", fix)


def rewire(plugins: Plugins, host: str, exam: Exam) -> tuple[list[Finding], Exam]:
    """Repair entries that are there. A host with none was left out on purpose, and stays out."""
    broken = any(f.status != "ok" and f.subject in _MENDED_BY_INSTALL for f in exam.findings)
    if not (exam.wired and broken):
        return [], exam
    try:
        done = dict(wiring.install(plugins, [host]))[host]
    except Refusal as error:
        return [fail("repair", "The hooks cannot be repaired.", str(error))], exam
    if failures := [finding for finding in done if finding.status == "fail"]:
        return [finding for finding in failures if finding not in exam.findings], exam
    owner = f"setup.{host}"
    return [ok("fixed", "Wired the hooks again.")], examine([owner])[owner]


def judges_for(config: Config, hosts: Collection[str]) -> list[str]:
    """The judges that these hosts' turns could get, as `STAGE.NAME`."""
    chosen = config.stages["judge"]
    names = [*sorted(hosts), LOCAL] if chosen == "auto" else [chosen]
    return [f"judge.{name}" for name in names if ("judge", name) in installed()]


def check_judges(
    config: Config, hosts: Collection[str], exams: Mapping[str, Exam], facts: Facts
) -> Iterator[Finding]:
    auto = config.stages["judge"] == "auto"
    for owner in judges_for(config, hosts):
        name, exam = owner.partition(".")[2], exams[owner]
        if exam.present:
            yield from exam.findings
            yield from _back_off(name, facts)
        elif auto and (reasons := [each for each in exam.findings if each.status == "ok"]):
            yield from reasons  # Its program may be there, and lack something else.
        elif auto:
            message = f"`{name}` is not on the PATH, so the local judge stands in."
            fix = "Put it on the PATH, and it will judge those turns again."
            yield warn(f"{name} judge", message, fix)
        else:
            message = f"The program of the {name} judge is missing, so turns wait in the queue."
            yield fail(f"{name} judge", message, judge_advice("not-installed", name))
    if auto and (local := [host for host in sorted(hosts) if ("judge", host) not in installed()]):
        yield ok("local judge", f"It judges the turns of {', '.join(local)}.")
    yield _spending(config, facts)


def _back_off(name: str, facts: Facts) -> Iterator[Finding]:
    if name in facts.resting:
        failures, reason, retry_at = facts.resting[name]
        minutes = round(retry_at / 60_000 - time.time() / 60)
        when = f"in {counted(minutes, 'minute')}" if minutes > 0 else "with the next prompt"
        message = f"It failed {counted(failures, 'time')} running ({reason}). otw retries {when}."
        yield fail(f"{name} judge", message, judge_advice(reason, name))


def _spending(config: Config, facts: Facts) -> Finding:
    cap, queued = config.judge_calls_per_day, counted(facts.queued, "turn")
    message = f"{facts.calls} of {cap} calls were made today, with {queued} queued."
    if facts.calls >= cap and config.stages["judge"] != LOCAL:
        fix = "Raise `judgeCallsPerDay` in config.json" + (", or wait a day." if cap else ".")
        return warn("daily cap", message, fix)
    return ok("daily cap", message)
