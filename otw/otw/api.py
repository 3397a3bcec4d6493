"""Everything that a plugin may import from otw. docs/plugin-reference.md lists what is promised."""

import pluggy

from otw.plugin_host.context import Context, Unavailable
from otw_events.base import Event
from otw_events.checks import Check, Near
from otw_events.extending import Finding, Projection, Record, Trial, TrialResult
from otw_events.habits import CorrectionRecorded, CorrectionWithdrawn, HabitEdited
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
from otw_events.judging import Candidate, Turn, Verdict
from otw_events.places import Project
from otw_events.rules import Remark, RuleFile, RulesRead, WrittenRule
from otw_events.values import Block, Habit, Kind, Match, Model, Origin, Query, Quote, Voice
from otw_policies.judging.briefing import INSTRUCTIONS as JUDGE_INSTRUCTIONS
from otw_policies.judging.briefing import SCHEMA as JUDGE_SCHEMA
from otw_policies.judging.briefing import describe_turns, read_verdicts

__all__ = [
    "JUDGE_INSTRUCTIONS",
    "JUDGE_SCHEMA",
    "AgentSpoke",
    "Block",
    "Candidate",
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
    "Near",
    "Observed",
    "Origin",
    "Project",
    "Projection",
    "PromptSubmitted",
    "Query",
    "Quote",
    "Record",
    "Remark",
    "Reply",
    "RuleFile",
    "RulesRead",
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
    "Voice",
    "WindowOpened",
    "WrittenRule",
    "describe_turns",
    "hookimpl",
    "read_verdicts",
]

hookimpl = pluggy.HookimplMarker("otw")
"""Marks a function as a plugin's implementation of the hook with the same name."""
