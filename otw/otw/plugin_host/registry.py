"""Load one plugin, call it, and check what it returns. Each fault then has one owner."""

import io
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from importlib.metadata import EntryPoint
from typing import Any, TypeVar

import pluggy

from otw import faults
from otw.config import Config
from otw.plugin_host.context import Context, Unavailable
from otw.plugin_host.discovery import BUILT_IN, installed
from otw.plugin_host.results import WrongType
from otw.plugin_host.specs import SPECS

T = TypeVar("T")


class PluginFault(Exception):
    """A plugin failed. It has been noted by name, so the caller need only do without it."""

    def __init__(self, code: str, owner: str) -> None:
        super().__init__(f"{owner}: {code}")
        self.code = code
        self.owner = owner


class OutOfTime(BaseException):
    """Raised inside a plugin by a time limit. Not an `Exception`, so that it is not swallowed."""


class Plugins:
    """The plugins of one command or request. Only those that are asked for are imported."""

    def __init__(
        self,
        home: str,
        config: Config,
        limit: Callable[[str], AbstractContextManager[object]] = nullcontext,
        imported: dict[str, pluggy.HookRelay] | None = None,
    ) -> None:
        """`limit` bounds the time of a call to the named hook.

        `imported` is filled by owner, and lets the next request do without registering them again.
        """
        self.home = home
        self.config = config
        self.limit = limit
        self.now: datetime | None = None
        """The time that plugins are told, if not the clock's."""
        self.faults: list[PluginFault] = []
        self.noting = True
        """Whether faults are also noted on disk."""
        self.running: Plugin | None = None
        """The plugin that is being called."""
        self.barred: Collection[str] = ()
        """Those that are known to end the process. A call to one is a fault."""
        self.imported = {} if imported is None else imported
        self._loaded: dict[tuple[str, str], Plugin] = {}

    def get(self, stage: str, name: str) -> "Plugin":
        if (stage, name) not in self._loaded:
            self._loaded[stage, name] = Plugin(self, stage, name)
        return self._loaded[stage, name]

    def chosen(self, stage: str, like: str = "") -> "Plugin":
        """The plugin that the config picks. `auto` is the one named `like`, if there is one."""
        name = self.config.stages[stage]
        if name == "auto" and stage in _FALLBACKS:
            name = like if (stage, like) in installed() else _FALLBACKS[stage]
        return self.get(stage, name)

    def is_selected(self, stage: str, name: str) -> bool:
        """Whether the config could lead to this plugin. Nothing is imported to tell."""
        if stage == "projection":
            if "." not in name:  # It serves no stage, so only its own settings can ask for it.
                return name in self.config.plugins
            stage, _, name = name.partition(".")
        chosen = self.config.stages.get(stage)
        if chosen == "auto" and stage == "judge":
            return name == _FALLBACKS[stage] or ("host", name) in installed()
        return chosen in {None, "auto", name}

    def projection_file(self, owner: str) -> str:
        return os.path.join(self.home, "projections", f"{owner}.db")

    def context(self, owner: str) -> Context:
        """What the plugin `STAGE.NAME` is told, and its projection too."""
        return Context(
            settings=self.config.plugins.get(owner.split(".", 1)[-1]),
            now=self.now,
            cache=os.path.join(self.home, "cache"),
            projection_file=self.projection_file(owner),
        )


_FALLBACKS = {"judge": "local", "renderer": "en"}


class Plugin:
    def __init__(self, plugins: Plugins, stage: str, name: str) -> None:
        self.stage = stage
        self.name = name
        self.owner = f"{stage}.{name}"
        self.tokens = 0
        """What the last call said that it cost."""
        self._plugins = plugins

    @property
    def is_built_in(self) -> bool:
        return installed()[self.stage, self.name][1] == BUILT_IN

    def implements(self, hook: str) -> bool:
        """Raises `PluginFault` if the plugin is missing, or fails to import."""
        return bool(getattr(self._hooks(), hook).get_hookimpls())

    def unknown_hooks(self) -> list[str]:
        """Those that it marks and its stage lacks: misspelt, or meant for a later otw."""
        return [name for name, caller in vars(self._hooks()).items() if not caller.has_spec()]

    def call(self, hook: str, check: Callable[[Any], T], **arguments: Any) -> T:
        """Call a hook and `check` its result. Raises `PluginFault` or `Unavailable`."""
        caller = getattr(self._hooks(), hook)
        context = self._context()
        try:
            with self._watched(hook, "plugin-raised"):
                return check(caller(context=context, **arguments))
        finally:
            self.tokens = context.tokens if isinstance(context.tokens, int) else 0
            context.close()

    def stream(self, hook: str, check: Callable[[Any], T], **arguments: Any) -> Iterator[T]:
        """Like `call`, for a hook that yields more than memory should hold."""
        items = self.call(hook, lambda result: iter(result or ()), **arguments)
        while True:
            with self._watched(hook, "plugin-raised"):
                batch = [check(item) for _, item in zip(range(100), items, strict=False)]
            if not batch:
                return
            yield from batch

    def _hooks(self) -> pluggy.HookRelay:
        imported = self._plugins.imported
        if self.owner in self._plugins.barred:
            raise self._fault("plugin-exited")
        if self.owner not in imported:
            entry = installed().get((self.stage, self.name))
            if entry is None:
                raise self._fault("plugin-missing")
            with self._watched("import", "plugin-import"):
                manager = pluggy.PluginManager("otw")
                manager.add_hookspecs(SPECS[self.stage])
                manager.register(EntryPoint(self.name, entry[0], self.stage).load(), self.name)
            imported[self.owner] = manager.hook
        return imported[self.owner]

    def _context(self) -> Context:
        return self._plugins.context(self.name if self.stage == "projection" else self.owner)

    @contextmanager
    def _watched(self, hook: str, code: str) -> Iterator[None]:
        stdout, printed = sys.stdout, io.TextIOWrapper(io.BytesIO(), "utf-8", "replace")
        sys.stdout, self._plugins.running = printed, self
        try:
            with self._plugins.limit(hook):
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, Unavailable) and hook in {"otw_judge", "otw_run_trial"}:
                raise
            raise self._fault(_code_of(error, hook, code), error) from error
        finally:
            sys.stdout, self._plugins.running = stdout, None
            if printed.closed or printed.tell():
                self._fault("plugin-printed")

    def _fault(self, code: str, error: BaseException | None = None) -> PluginFault:
        if self._plugins.noting:
            faults.note(self._plugins.home, code, self.owner, error)
        self._plugins.faults.append(fault := PluginFault(code, self.owner))
        return fault


def _code_of(error: BaseException, hook: str, otherwise: str) -> str:
    if isinstance(error, OutOfTime):
        return "plugin-hung"
    if isinstance(error, WrongType):
        return "plugin-wrong-type"
    return "payload-malformed" if hook == "otw_parse" and type(error) is ValueError else otherwise
