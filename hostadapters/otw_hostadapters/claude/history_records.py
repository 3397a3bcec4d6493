"""The fields of a transcript that otw reads. `Raw` ones can be huge, and are decoded on demand."""

from msgspec import Raw, Struct

from otw_hostadapters.reading.lines import NULL
from otw_hostadapters.reading.times import Stamp

BOOKKEEPING = frozenset({
    "agent-color", "agent-name", "agent-setting", "ai-title", "api-request", "api-request-blob",
    "api-request-shape", "atis-latch", "attribution-snapshot", "bridge-session", "call-started",
    "content-replacement", "cost-state", "custom-title", "declined-call", "file-history-delta",
    "file-history-snapshot", "last-prompt", "mode", "permission-mode", "pr-link", "progress",
    "summary", "tag", "task-summary", "tools-used", "worktree-state",
})  # fmt: skip
"""Types of line that say nothing new about the conversation."""


class Block(Struct):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = NULL
    tool_use_id: str = ""
    is_error: bool | None = None
    content: Raw = NULL


Content = str | list[Block]


class Message(Struct):
    content: Content
    model: str | None = None


class Sender(Struct):
    kind: str = "human"


class Attachment(Struct, rename="camel"):
    type: str = ""
    prompt: Raw = NULL
    command_mode: str | None = None
    origin: Sender | None = None
    is_meta: bool | None = None


class Line(Struct, rename="camel"):
    type: str
    subtype: str | None = None
    uuid: str | None = None
    timestamp: Stamp = None
    session_id: str | None = None
    agent_id: str | None = None
    cwd: str | None = None
    version: str | None = None
    entrypoint: str | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    origin: Sender | None = None
    prompt_source: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    plan_content: str | None = None
    user_feedback: str | None = None
    tool_use_result: Raw = NULL
    operation: str | None = None
    reason: str | None = None
    provider: Raw = NULL
    content: Raw = NULL


def text_of(content: Content) -> str:
    """Join a message's text. Editors split one around its file mentions, in mid-sentence."""
    if isinstance(content, str):
        return content
    text = ""
    for block in content:
        if block.type == "text":
            spaced = not text or text[-1].isspace() or block.text[:1].isspace()
            text += block.text if spaced else f"\n{block.text}"
    return text
