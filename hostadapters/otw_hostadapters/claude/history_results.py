"""A person's words inside the lines that return tool results."""

from collections.abc import Iterator

from msgspec import Raw

from otw.api import PromptSubmitted, ToolFinished
from otw_hostadapters.claude.calls import feedback, typed_answers
from otw_hostadapters.claude.history_records import Block, Line
from otw_hostadapters.claude.versions import MARKS_FEEDBACK, read_version
from otw_hostadapters.reading.lines import decode

HOST_NOTES = ("[Request interrupted by user", "Tool loaded.", "<system-reminder>")
CLARIFY = "The user wants to clarify these questions."
HEAD_BYTES = 100


def words_in_results(line: Line, blocks: list[Block]) -> Iterator[tuple[str, PromptSubmitted]]:
    """Yield, with its key, each piece of feedback, answer to a question and note on an approval."""
    result = None
    notes = []
    for block in blocks:
        if block.type == "tool_result":
            result = block
            if text := _confirmed_feedback(line, block):
                yield _keyed(PromptSubmitted(text=text, via="feedback", call=block.tool_use_id))
        elif result and block.text.strip() and not block.text.lstrip().startswith(HOST_NOTES):
            notes.append(block.text)
    if result is None:
        return
    if text := _free_answers(line):
        yield _keyed(PromptSubmitted(text=text, via="answer", call=result.tool_use_id))
    if notes and not line.is_meta:
        text = "\n\n".join(notes)
        yield _keyed(PromptSubmitted(text=text, via="approval", call=result.tool_use_id))


def imitations(line: Line, blocks: list[Block]) -> Iterator[tuple[str, ToolFinished]]:
    """Yield, with its key, each call whose output looks like feedback that nobody gave."""
    for block in blocks:
        if _claimed_feedback(block) and not _is_rejection(line, block):
            call = block.tool_use_id
            yield call, ToolFinished(call=call, failed=bool(block.is_error))


def _keyed(prompt: PromptSubmitted) -> tuple[str, PromptSubmitted]:
    return f"{prompt.via}:{prompt.call}", prompt


def _confirmed_feedback(line: Line, block: Block) -> str:
    if not _is_rejection(line, block):
        return ""
    text = line.user_feedback or _claimed_feedback(block)
    return "" if text.startswith(CLARIFY) else text.strip()


def _is_rejection(line: Line, block: Block) -> bool:
    if not block.is_error:
        return False
    # A call that ran has an object for its result. Newer versions leave no need to infer.
    ran = _head(line.tool_use_result).startswith((b"{", b"["))
    return bool(line.user_feedback) or not (
        ran or read_version(line.version or "") >= MARKS_FEEDBACK
    )


def _claimed_feedback(block: Block) -> str:
    head = _head(block.content)
    likely = b"The user doesn" in head or b"Permission for" in head
    return feedback(decode(block.content)) if likely else ""


def _free_answers(line: Line) -> str:
    head = _head(line.tool_use_result)
    if not (head.startswith(b"{") and (b'"questions"' in head or b'"answers"' in head)):
        return ""
    result = decode(line.tool_use_result)
    return typed_answers(result) if "questions" in result else ""


def _head(data: Raw) -> bytes:
    """Peek at a field, since decoding every tool's output would take most of a scan's time."""
    return bytes(memoryview(data)[:HEAD_BYTES])
