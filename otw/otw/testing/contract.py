"""What every contract shares: call a plugin as otw does, and say plainly what it did wrong."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, TypeVar

from otw.config import Config
from otw.plugin_host.context import Context
from otw.plugin_host.discovery import installed
from otw.plugin_host.registry import PluginFault, Plugins
from otw.plugin_host.results import many, optional
from otw.plugin_host.specs import SPECS
from otw.plugin_host.time_limit import time_limit
from otw.testing.sandbox import Sandbox
from otw_events.extending import Finding

T = TypeVar("T")

AWKWARD_TEXTS = {
    "no text": "",
    "blank text": " \n\t",
    "query and format syntax": 'it\'s "x" AND (y OR -z*) {0} %s \\1 [a-',
    "Korean, Japanese and Chinese": "날짜 라이브러리 추가 日付を追加して 添加日期库",
    "emoji and control characters": "🙂 \x00\x1b[31m\u202e",
    "a long paste": "at line 12 of the log\n" * 5000,
}
_FAULTS = {
    "plugin-import": "fails to import or to register",
    "plugin-raised": "raised an error",
    "plugin-hung": "ran out of time",
    "plugin-wrong-type": "returned the wrong type",
    "plugin-printed": "printed to stdout, which belongs to the host",
    "payload-malformed": "refused the payload as malformed",
}


class Contract:
    plugin: str = ""
    """The name of the entry point. Its package must be installed."""
    settings: Mapping[str, Any] = {}
    """Its `plugins.NAME` settings."""
    env: Mapping[str, str] = {}
    """Variables to add to the environment that it sees."""

    _stage: ClassVar[str]
    _required: ClassVar[tuple[str, ...]]

    def setup_method(self) -> None:
        installed.cache_clear()  # A fixture may just have installed it.
        self._folder = Path(tempfile.mkdtemp(prefix="otw-")).resolve()

    def teardown_method(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def test_it_implements_its_hooks_and_no_others(self) -> None:
        with self._plugins() as plugins:
            loaded = plugins.get(self._stage, self.plugin)
            missing = [hook for hook in self._required if not loaded.implements(hook)]
        target = resolve_name(installed()[self._stage, self.plugin][0])
        marked = [name for name in dir(target) if hasattr(getattr(target, name), "otw_impl")]
        unknown = [name for name in marked if not hasattr(SPECS[self._stage], name)]
        self._expect(not unknown, f"marks {unknown}, but a {self._stage} has no such hook")
        self._expect(not missing, f"lacks {missing}. Mark each hook with @otw.api.hookimpl")

    def test_each_failure_that_it_diagnoses_comes_with_a_fix(self) -> None:
        for finding in self._call("otw_diagnose", optional(many(Finding))) or ():
            self._expect(
                finding.status in {"ok", "warn", "fail"}, f"gave {finding}: no such status"
            )
            self._expect(finding.status != "fail" or finding.fix, f"gave {finding} with no fix")

    def _expect(self, holds: object, otherwise: str) -> None:
        __tracebackhide__ = True
        if not holds:
            raise AssertionError(f"The {self._stage} plugin {self.plugin!r} {otherwise}.")

    def _call(self, hook: str, check: Callable[[Any], T], given: str = "", **arguments: Any) -> T:
        """`given` describes the arguments, for the message."""
        with self._plugins(f" in {hook}" + f", given {given}" * bool(given)) as plugins:
            return plugins.get(self._stage, self.plugin).call(hook, check, **arguments)

    @contextmanager
    def _plugins(self, doing: str = "") -> Iterator["PluginsOnTrial"]:
        """Yield the plugins as otw has them. Any fault fails, even one that otw gets over."""
        self._require_installed()
        values = {"stages": {self._stage: self.plugin}, "plugins": {self.plugin: self.settings}}
        plugins = PluginsOnTrial(str(self._folder / "home"), Config(values), time_limit)
        plugins.env, plugins.noting = self.env, False
        try:
            yield plugins
        except PluginFault as fault:
            raise failure(fault, doing) from fault.__cause__
        for noted in plugins.faults:
            raise failure(noted, doing) from noted.__cause__

    @contextmanager
    def _sandbox(self) -> Iterator[Sandbox]:
        self._require_installed()
        with Sandbox(self._folder / "sandbox") as sandbox:
            sandbox.env |= self.env
            sandbox.use(self._stage, self.plugin, **self.settings)
            try:
                yield sandbox
            finally:  # A fault is the likely cause of any other failure.
                faults = sandbox.faults()
                self._expect(not faults, f"left faults in a real process: {faults}")

    def _require_installed(self) -> None:
        names = sorted(name for stage, name in installed() if stage == self._stage)
        self._expect(
            self.plugin in names,
            f"is not among the installed {names}. Set `plugin` to the name of an entry point in "
            f'the group "otw.{self._stage}", and install its package again after changing one',
        )


class PluginsOnTrial(Plugins):
    env: Mapping[str, str] = {}

    def context(self, owner: str) -> Context:
        context = super().context(owner)
        context.env = {**context.env, **self.env}
        return context


def failure(fault: PluginFault, doing: str) -> AssertionError:
    error = fault.__cause__
    cause = f": {type(error).__name__}: {error}" if error else "."
    return AssertionError(f"{fault.owner} {_FAULTS.get(fault.code, fault.code)}{doing}{cause}")
