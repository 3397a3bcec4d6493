"""The process in which plugins are tried, so that none can hang, end or garble `otw doctor`.

Its arguments are plugins, as `STAGE.NAME`. For each in turn it prints one line: an `Exam` in JSON.
"""

import faulthandler
import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import cattrs.preconf.json

from otw.actions.doctor.exams import Exam
from otw.actions.doctor.samples import IN_THE_HOOK, TRIALS
from otw.actions.workspace import load_plugins
from otw.plugin_host.registry import Plugin, PluginFault, Plugins
from otw.plugin_host.results import WrongType, many, one, optional
from otw.plugin_host.time_limit import QUICK_SECONDS, SLOW_SECONDS
from otw_events.extending import Finding
from otw_launch.request import DEADLINE_SECONDS, deadline

_YES_OR_NO = optional(one(bool))


def main(owners: list[str]) -> None:
    settings = load_plugins()[0]
    converter = cattrs.preconf.json.make_converter()
    with open(os.dup(1), "w", encoding="ascii") as report, tempfile.TemporaryFile() as printed:
        os.dup2(printed.fileno(), 1)
        for owner in owners:
            stage, _, name = owner.partition(".")
            plugins = Plugins(settings.home, settings.config, _Watchdog(stage, report).watch)
            plugins.noting = False
            before = os.fstat(1).st_size
            exam = _examine(plugins.get(stage, name))
            sys.stdout.flush()
            codes = {fault.code for fault in plugins.faults}
            if not exam.fault and ("plugin-printed" in codes or os.fstat(1).st_size > before):
                exam.fault = "plugin-printed"
            report.write(converter.dumps(exam) + "\n")
            report.flush()
    os._exit(0)  # A plugin may have left a thread running.


class _Watchdog:
    """Ends the process from outside the interpreter, which no plugin can swallow or block."""

    def __init__(self, stage: str, report: IO[str]) -> None:
        self._stage = stage
        self._report = report

    @contextmanager
    def watch(self, call: str) -> Iterator[None]:
        seconds: float = SLOW_SECONDS.get(call, QUICK_SECONDS)
        if self._stage in IN_THE_HOOK and call != "otw_diagnose":
            seconds = min(max(deadline(), DEADLINE_SECONDS), QUICK_SECONDS)
        faulthandler.dump_traceback_later(seconds, file=self._report, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _examine(plugin: Plugin) -> Exam:
    exam = Exam()
    try:
        if trial := TRIALS.get(plugin.stage):
            trial(plugin)
        if plugin.stage == "judge":
            exam.present = plugin.call("otw_judge_ready", _YES_OR_NO, provider="") is not False
        if plugin.stage == "setup":
            exam.wired = bool(plugin.call("otw_wired", _YES_OR_NO))
            exam.present = exam.wired or bool(plugin.call("otw_detect", _YES_OR_NO))
        if exam.present or plugin.stage == "judge":
            findings = plugin.call("otw_diagnose", optional(many(Finding)))
            exam.findings = findings or []
        exam.unknown_hooks = plugin.unknown_hooks()
    except PluginFault as fault:
        exam.fault, exam.detail = fault.code, _detail(fault.__cause__)
    return exam


def _detail(error: BaseException | None) -> str:
    """Say where it went wrong. The plugin's own message is left out: it may quote a setting."""
    if error is None or isinstance(error, WrongType):
        return str(error or "")
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"no module named {error.name}"
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError at {Path(error.filename).name}:{error.lineno}"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"


if __name__ == "__main__":
    main(sys.argv[1:])
