"""A trial call of each stage, made as the hook makes it, on text that is no user's."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from otw.pipeline import recall as recalling
from otw.pipeline import scoping
from otw.pipeline.admit import host_events
from otw.plugin_host.registry import Plugin, PluginFault
from otw.plugin_host.results import by_name, one, optional
from otw.store import indexes
from otw_events.host import PromptSubmitted, Reply, ToolRequested
from otw_events.values import Block, Habit, Model, Origin, Query, Quote

_REQUEST = "add a date library to the checkout page"
_QUOTE = "pnpm here, not npm"
_TEXT = optional(one(str))


def _host(plugin: Plugin) -> None:
    plugin.call("otw_format", one(str), payload={}, reply=Reply())
    plugin.call("otw_models", optional(by_name(one(Model))))
    try:
        plugin.call("otw_parse", host_events, payload={})
    except PluginFault as fault:
        if fault.code != "payload-malformed":  # A fair answer to an empty payload.
            raise


def _origin(plugin: Plugin) -> None:
    plugin.call("otw_origin", one(Origin), prompt=PromptSubmitted(text=_REQUEST), last=None)


def _scope(plugin: Plugin) -> None:
    plugin.call("otw_scope", optional(scoping.usable), cwd=Path.cwd(), remote="")


def _retriever(plugin: Plugin) -> None:
    habit = Habit(id="trial", quote=_QUOTE, request=_REQUEST, time=datetime.now(UTC))
    query = Query(prompt=_REQUEST, projects=("trial",))
    plugin.call("otw_retrieve", recalling.ranking, query=query, habits={habit.id: habit})


def _renderer(plugin: Plugin) -> None:
    quotes = (Quote(text=_QUOTE, days=3),)
    plugin.call("otw_render", one(str), block=Block(standing=quotes))
    plugin.call("otw_render", one(str), block=Block(purpose="call", first=False, reminders=quotes))


def _routing(plugin: Plugin) -> None:
    models = {size: Model(name=size) for size in ("small", "mid", "large")}
    plugin.call("otw_routing_rule", _TEXT, host="claude", models=models)
    plugin.call("otw_route", _TEXT, call=ToolRequested(action="subagent"), models=models)


def _projection(plugin: Plugin) -> None:
    plugin.call("otw_projection", indexes.usable)


IN_THE_HOOK = frozenset({"host", "origin", "scope", "retriever", "renderer", "routing"})
TRIALS: dict[str, Callable[[Plugin], None]] = {
    "host": _host,
    "origin": _origin,
    "scope": _scope,
    "retriever": _retriever,
    "renderer": _renderer,
    "routing": _routing,
    "projection": _projection,
}
"""A judge has none, since its call would cost the user money."""
