"""Subagent routing: the rule for a window, and the send-back of a call that ignores it."""

from contextlib import suppress

from otw.pipeline.visit import Visit
from otw.plugin_host.registry import PluginFault
from otw.plugin_host.results import by_name, one, optional
from otw_events.host import ToolRequested
from otw_events.values import Model


def rule(visit: Visit) -> str | None:
    return _ask(visit, "otw_routing_rule", host=visit.where.host)


def objection(visit: Visit, call: ToolRequested) -> str | None:
    return _ask(visit, "otw_route", call=call)


def _ask(visit: Visit, hook: str, **arguments: object) -> str | None:
    with suppress(PluginFault):
        if models := _models(visit):
            policy = visit.plugins.chosen("routing")
            return policy.call(hook, optional(one(str)), models=models, **arguments)
    return None


def _models(visit: Visit) -> dict[str, Model]:
    host = visit.where.host
    adapter = visit.plugins.get("host", host)
    models = adapter.call("otw_models", optional(by_name(one(Model)))) or {}
    for size, name in visit.config.models.get(host, {}).items():
        models[size] = models.get(size, Model(name=name)).replace(name=name)
    return models
