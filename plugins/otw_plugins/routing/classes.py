"""Picks a subagent's model by how much its written task leaves open."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otw.api import hookimpl

if TYPE_CHECKING:
    from collections.abc import Mapping

    from otw.api import Model, ToolRequested

TASKS = {
    "small": "retrieval or reshaping (find, list, extract, convert)",
    "mid": "a stated goal and criteria (investigate, review, implement, test)",
    "large": "it must decide what the problem is (root cause, design, migration)",
}
RULE = "Do few-step work yourself. Choose a subagent's model by what its written task leaves open:"
# Codex tells its model to leave a subagent's model alone unless the user asks.
CODEX_OPENING = "This is the user's request for every `spawn_agent` call."
CODEX_CLOSING = 'Pass `fork_turns: "none"` unless the subagent needs the conversation.'


@hookimpl
def otw_routing_rule(host: str, models: Mapping[str, Model]) -> str | None:
    choices = _choices(models)
    if not choices:
        return None
    if host == "codex":
        return "\n".join([f"{CODEX_OPENING} {RULE}", *choices, CODEX_CLOSING])
    return "\n".join([RULE, *choices])


@hookimpl
def otw_route(call: ToolRequested, models: Mapping[str, Model]) -> str | None:
    choices = _choices(models)
    if call.action != "subagent" or call.agent_type or call.fork or not choices:
        return None
    missing = [] if call.model.strip() else ["`model`"]
    efforts = any(model.effort for model in models.values())
    if efforts and not call.effort.strip():
        missing.append("`reasoning_effort`")
    if not missing:
        return None
    opening = f"The user asks that you set {' and '.join(missing)}, by what the task leaves open:"
    return "\n".join([opening, *choices, "Then call again. The same call passes if repeated."])


def _choices(models: Mapping[str, Model]) -> list[str]:
    return [f"- {_name(models[size])}: {task}" for size, task in TASKS.items() if size in models]


def _name(model: Model) -> str:
    return f"{model.name}, reasoning_effort {model.effort}" if model.effort else model.name
