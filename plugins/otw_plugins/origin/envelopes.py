"""What hosts, editors, launchers and otw itself put in the user's role."""

import json
import re

SENDERS = frozenset({
    "agent-message", "cross-session-message", "non-user-message", "teammate-message",
})  # fmt: skip
"""Another agent or session speaks in these."""

CHANNEL = "channel"
"""A service speaks in it. With no attribute it is also a feed's, which a person may ask about."""

NOTICES = SENDERS | {
    "agent-notification", "bash-input", "bash-stderr", "bash-stdout", "codex_delegation",
    "heartbeat", "hook_prompt", "scheduled-task", "skill", "subagent_notification",
    "system_notification", "task-notification", "turn_aborted",
    "user_action", "user_shell_command",
}  # fmt: skip
"""A prompt that opens with one of these is the host's to its end, whatever follows the tag."""

OWN_BLOCKS = frozenset({"otw-corrections", "otw-routing"})

WRAPPERS = NOTICES | OWN_BLOCKS | {CHANNEL} | {
    "additional_data", "attached_files", "codex_internal_context", "collaboration_mode",
    "command-message", "command-name", "current_datetime", "environment_context", "hook_context",
    "ide_diagnostics", "ide_opened_file", "ide_selection", "local-command-caveat",
    "local-command-stderr", "local-command-stdout", "post-tool-use-hook", "recommended_plugins",
    "session-start-hook", "session_context", "system-instruction", "system-reminder",
    "system_instruction", "system_reminder", "user-prompt-submit-hook", "user_info",
    "user_instructions",
}  # fmt: skip
"""A person's words may stand before or after one of these."""

PASTES = frozenset({"pasted_content", "image"})
TYPED = frozenset({"command-args", "user_query", "user-memory-input"})
ANSWERS = "send_user_message_question_reply"
ANYWHERE = OWN_BLOCKS | SENDERS | {CHANNEL, "pasted_content", "system-reminder"}
"""These are put in mid-line too. Any other tag there is only being talked about."""

HOST_OPENINGS = (
    "# AGENTS.md instructions",
    "## Code review guidelines:",
    "[Request interrupted by user",
    "Analyze this codebase and create a .github/copilot-instructions.md",
    "Another language model started",
    "Base directory for this skill:",
    "Caveat: The messages below",
    "Create or update `AGENTS.md` for this repository.",
    "Generate a file named AGENTS.md that serves as",
    "I hit my usage limit while you were working, but it has reset now.",
    "Implement the following plan:",
    "My computer went to sleep while you were working.",
    "Operation stopped by hook:",
    "PLEASE IMPLEMENT THIS PLAN:",
    "Please analyze this codebase and create a CLAUDE.md",
    "Review the code changes against the base branch",
    "Review the current code changes (staged, unstaged",
    "Stop hook feedback:",
    "SubagentStop hook feedback:",
    "System: Potential loop detected.",
    "The user doesn't want to proceed with this tool use.",
    "The user doesn't want to take this action",
    "The user wants to clarify these questions.",
    'The user explicitly invoked the "/',
    "The user has requested a code review via the /review command.",
    "This session is being continued from a previous conversation",
    "User has approved your plan",
    "You are an AI agent that brings the power of Gemini",
    '{"task_id":',
)
SENDER_OPENINGS = (
    "A comment was sent to you while you were working",
    "A peer session sent a message",
    "Activity in the bound conversation",
    "Activity was observed in the bound conversation",
    "Another Claude session sent a message",
    "The coordinator sent a message while you were working",
)
SENDER_TAG = re.compile(rf"<({'|'.join([CHANNEL, *sorted(SENDERS)])})\s+[\w-]+=")
"""With an attribute it is the host's, however long it is, and whether or not it is closed."""
NAMES_SENDER = re.compile(r"""\s(?:from|sender)=["'].*[^/]>\Z""")
"""Whatever such a tag is called, what it holds is somebody else's."""
ARRIVAL = re.compile(r"(A message|Messages) arrived (from|in) .{1,200}:\s*(\n|<)")
HOST_SENTENCES = frozenset({
    "Continue from where you left off.", "Implement the plan.", "System: Please continue.",
    "Tool loaded.", "Warmup",
})  # fmt: skip
REQUEST_HEADINGS = ("## My request for Codex:", "## My request:")
REFERENCED_FILES = "\n--- Content from referenced files ---"

MAX_TAG_CHARS = 400
MAX_TAGS = 10_000


def is_host_written(text: str) -> bool:
    """Say whether the whole text is a notice, or a prompt that a host's button writes."""
    if SENDER_TAG.match(text):
        return True
    if text.startswith("<"):
        name, body = _opening_tag(text, 0, "<", ">")
        return name in NOTICES and (f"</{name}>" in text or _stands_alone(text, body))
    return (
        text.startswith(HOST_OPENINGS + SENDER_OPENINGS)
        or ARRIVAL.match(text) is not None
        or text in HOST_SENTENCES
        or (text.startswith("Read the approved plan at ") and text.endswith(" and implement it."))
    )


def is_strange_envelope(text: str) -> bool:
    """Say whether the text is one element with a name like a program's, which is not known here."""
    name, _ = _opening_tag(text, 0, "<", ">") if text.startswith("<") else ("", 0)
    return ("-" in name or "_" in name) and text.endswith(f"</{name}>")


def unwrap(text: str, *, keep: str | None = None) -> list[str]:
    """Return the stretches that a person may have typed, and an empty one for each paste.

    A tag named `keep` is taken for no envelope.
    """
    outers = _outside_tags(_request(text.partition(REFERENCED_FILES)[0]), "<", ">", keep)
    return [part for outer in outers for part in _outside_escaped_tags(outer)]


def _request(text: str) -> str:
    if text.startswith(("#", "<")):
        for heading in REQUEST_HEADINGS:
            _, found, request = text.rpartition("\n" + heading)
            if found:
                return request
    return text


def _outside_escaped_tags(text: str) -> list[str]:
    return _outside_tags(text, "&lt;", "&gt;") if "&lt;" in text else [text]


def _outside_tags(text: str, left: str, right: str, keep: str | None = None) -> list[str]:
    parts: list[str] = []
    unclosed: set[str] = set()
    kept = at = 0
    for _ in range(MAX_TAGS):
        start = text.find(left, at)
        if start < 0:
            break
        name, body = _opening_tag(text, start, left, right)
        at = start + len(left)
        if not _is_envelope(name, text[start:body]) or text[start - 1 : start] == "`":
            continue
        leading = _leads(text, kept, start)
        if name == keep or not (leading or name in ANYWHERE):
            continue
        # Without this memory, many unclosed tags would each search to the end.
        close = -1 if name in unclosed else text.find(f"{left}/{name}", body)
        if close < 0:
            unclosed.add(name)
            if not (leading and _stands_alone(text, body)):
                continue
            close = len(text)
        parts += _trimmed(text[kept:start]) + _typed_inside(name, text[body:close])
        end = text.find(right, close, close + MAX_TAG_CHARS)
        kept = at = len(text) if end < 0 else end + len(right)
    return parts + _trimmed(text[kept:])


def _opening_tag(text: str, start: int, left: str, right: str) -> tuple[str, int]:
    """Return the name of the tag at `start`, if there is one, and where its body begins."""
    end = text.find(right, start, start + MAX_TAG_CHARS)
    if end < 0:
        return "", start
    return re.split(r"\s", text[start + len(left) : end], maxsplit=1)[0], end + len(right)


def _is_envelope(name: str, tag: str) -> bool:
    return (
        name in WRAPPERS
        or name in TYPED
        or name in ("pasted_content", ANSWERS)
        or tag.startswith(("<context ref=", "<image name="))
        or name.endswith(("-notification", "_notification"))
        or NAMES_SENDER.search(tag) is not None
    )


def _leads(text: str, kept: int, start: int) -> bool:
    """Say whether only blanks stand between a tag and the line's start or the envelope before."""
    window = max(kept, start - MAX_TAG_CHARS)
    return not text[window:start].rpartition("\n")[2].strip()


def _stands_alone(text: str, body: int) -> bool:
    return text[body : body + 1] in ("", "\r", "\n", "<")


def _typed_inside(name: str, body: str) -> list[str]:
    if name in TYPED:
        return _trimmed(body)
    if name == ANSWERS:
        return _answers(body)
    return [""] if name in PASTES else []


def _answers(body: str) -> list[str]:
    try:
        return [part for reply in json.loads(body) for part in _trimmed(reply["answer"])]
    except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
        return []


def _trimmed(text: str) -> list[str]:
    text = text.strip()
    return [text] if text else []
