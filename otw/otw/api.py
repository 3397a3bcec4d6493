"""Everything that a plugin may import from otw. docs/plugin-reference.md lists what is promised.

Each name is imported when it is first asked for, so a plugin that runs in the hook pays only for
those that it uses.
"""

from importlib import import_module
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from otw.plugin_host.context import Context, Unavailable
    from otw_events.admin import HabitEdited
    from otw_events.base import Event
    from otw_events.checks import Check
    from otw_events.extending import Finding, Projection, Record, Trial, TrialResult
    from otw_events.history import AgentSpoke, Skipped, Transcript
    from otw_events.host import (
        Channel,
        FileChange,
        HostOther,
        Observed,
        PromptSubmitted,
        Reply,
        ToolFinished,
        ToolRequested,
        TurnEnded,
        Via,
        WindowOpened,
    )
    from otw_events.judging import CorrectionRecorded, CorrectionWithdrawn, Turn, Verdict
    from otw_events.places import Project
    from otw_events.values import Block, Habit, Kind, Match, Model, Origin, Query, Quote
    from otw_policies.judging.briefing import INSTRUCTIONS as JUDGE_INSTRUCTIONS
    from otw_policies.judging.briefing import SCHEMA as JUDGE_SCHEMA
    from otw_policies.judging.briefing import describe_turns, read_verdicts

__all__ = [
    "JUDGE_INSTRUCTIONS",
    "JUDGE_SCHEMA",
    "AgentSpoke",
    "Block",
    "Channel",
    "Check",
    "Context",
    "CorrectionRecorded",
    "CorrectionWithdrawn",
    "Event",
    "FileChange",
    "Finding",
    "Habit",
    "HabitEdited",
    "HostOther",
    "Kind",
    "Match",
    "Model",
    "Observed",
    "Origin",
    "Project",
    "Projection",
    "PromptSubmitted",
    "Query",
    "Quote",
    "Record",
    "Reply",
    "Skipped",
    "ToolFinished",
    "ToolRequested",
    "Transcript",
    "Trial",
    "TrialResult",
    "Turn",
    "TurnEnded",
    "Unavailable",
    "Verdict",
    "Via",
    "WindowOpened",
    "describe_turns",
    "hookimpl",
    "read_verdicts",
]

hookimpl = pluggy.HookimplMarker("otw")
"""Marks a function as a plugin's implementation of the hook with the same name."""

_HOMES = {
    "otw.plugin_host.context": "Context Unavailable",
    "otw_events.admin": "HabitEdited",
    "otw_events.base": "Event",
    "otw_events.checks": "Check",
    "otw_events.extending": "Finding Projection Record Trial TrialResult",
    "otw_events.history": "AgentSpoke Skipped Transcript",
    "otw_events.host": "Channel FileChange HostOther Observed PromptSubmitted Reply "
    "ToolFinished ToolRequested TurnEnded Via WindowOpened",
    "otw_events.judging": "CorrectionRecorded CorrectionWithdrawn Turn Verdict",
    "otw_events.places": "Project",
    "otw_events.values": "Block Habit Kind Match Model Origin Query Quote",
    "otw_policies.judging.briefing": "JUDGE_INSTRUCTIONS JUDGE_SCHEMA describe_turns read_verdicts",
}

if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(module), name.removeprefix("JUDGE_"))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
