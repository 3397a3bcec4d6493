"""The fields of a rollout that otw reads. `Raw` ones can be huge, and are decoded on demand."""

from msgspec import Raw, Struct

from otw_hostadapters.reading.lines import NULL
from otw_hostadapters.reading.times import Stamp

BOOKKEEPING = frozenset({
    "inter_agent_communication", "inter_agent_communication_metadata", "retained_context",
    "session_state", "token_usage_record", "world_state",
})  # fmt: skip
"""Types of line that say nothing new about the conversation."""

QUIET_ITEMS = frozenset({
    "additional_tools", "agent_message", "compaction", "compaction_summary", "context_compaction",
    "custom_tool_call_output", "function_call_output", "ghost_snapshot", "image_generation_call",
    "message", "reasoning", "tool_search_call", "tool_search_output", "web_search_call",
})  # fmt: skip
"""The same, for what passed between Codex and the model."""

QUIET_EVENTS = (
    "agent_reasoning", "background_event", "collab_", "context_compacted", "dynamic_tool_call_",
    "entered_review_mode", "error", "exec_", "exited_review_mode", "guardian_", "hook_",
    "image_generation_", "item_started", "mcp_", "patch_apply_", "plan_update", "stream_error",
    "task_started", "thread_", "token_count", "turn_diff", "turn_started", "undo_", "view_image_",
    "warning", "web_search_",
)  # fmt: skip
"""The same, for events, by how their types begin."""


class Part(Struct):
    text: str | None = None


class Change(Struct):
    type: str = ""
    content: str = ""
    unified_diff: str = ""
    move_path: str | None = None


class Item(Struct):
    """A finished step of a turn, in the current format."""

    type: str
    id: str = ""
    content: Raw = NULL
    text: str = ""
    command: list[str] | str = ""
    source: Raw = NULL
    changes: Raw = NULL
    server: str = ""
    tool: str = ""


class Answer(Struct):
    answer: str = ""


class Position(Struct):
    thread_id: str = ""
    end_ordinal_exclusive: int = 0


class Payload(Struct):
    type: str = ""
    id: str | None = None
    cwd: str | None = None
    git: Raw = NULL
    source: Raw = NULL
    model_provider: str | None = None
    forked_from_id: str | None = None
    history_base: Position | None = None
    item: Item | None = None
    message: str | None = None
    last_agent_message: str | None = None
    role: str | None = None
    content: Raw = NULL
    name: str | None = None
    namespace: str | None = None
    call_id: str | None = None
    arguments: Raw = NULL
    input: Raw = NULL
    action: Raw = NULL
    output: Raw = NULL
    questions: tuple[Answer, ...] = ()


class Line(Payload):
    """In the oldest format a line is itself a payload. Later ones wrap it."""

    timestamp: Stamp = None
    ordinal: int | None = None
    record_type: str = ""
    payload: Payload | None = None
