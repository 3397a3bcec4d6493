"""Gemini CLI's tool calls, and the user's words that come back in their results."""

import re
from collections.abc import Mapping
from typing import Any

from otw.api import FileChange, ToolRequested, Via
from otw_hostadapters.payloads import absolute, embedded, paths, subject, tables, text
from otw_hostadapters.questions import without_options

COMMAND_TOOL = "run_shell_command"
WRITE_TOOLS = ("write_file", "replace")
READ_TOOLS = ("read_file", "read_many_files")
PLAN_TOOL = "exit_plan_mode"
QUESTION_TOOL = "ask_user"
FEEDBACK_MARK = "Feedback: "
FAILURE = re.compile(
    r"^(Exit Code: (?!0$)-?\d+|Signal: \w+)\n(Background PIDs: .*\n)?Process Group", re.MULTILINE
)
"""What Gemini writes under a command's output when it did not end well."""
FOOTER_CHARS = 400


def tool_requested(tool: str, arguments: Mapping[str, Any], cwd: str) -> ToolRequested:
    """`invoke_agent` takes no model, so there is nothing to route and it counts as any other."""
    request = ToolRequested(action="other", tool=tool)
    if tool == COMMAND_TOOL:
        directory = absolute(text(arguments, "dir_path"), cwd)
        return request.replace(
            action="command", command=text(arguments, "command"), directory=directory
        )
    if tool in READ_TOOLS:
        listed = arguments.get("include")
        given = map(str, listed) if isinstance(listed, list) else [text(arguments, "file_path")]
        request = request.replace(reads=paths(cwd, *given))
    if tool in WRITE_TOOLS and (path := absolute(text(arguments, "file_path"), cwd)):
        added = text(arguments, "content") or text(arguments, "new_string")
        change = FileChange(path=path, added=added, removed=text(arguments, "old_string"))
        return request.replace(action="write", changes=(change,))
    return request.replace(command=subject(arguments))


def has_failed(tool: str, response: Mapping[str, Any]) -> bool:
    footer = text(response, "llmContent")[-FOOTER_CHARS:] if tool == COMMAND_TOOL else ""
    return bool(response.get("error") or FAILURE.search(footer))


def typed_in_dialog(
    tool: str, arguments: Mapping[str, Any], shown: str, result: str
) -> tuple[Via, str]:
    """Find the user's words in what a call has `shown` them, or in its `result` for the model."""
    if tool == PLAN_TOOL and shown.startswith(FEEDBACK_MARK):
        return "feedback", shown.removeprefix(FEEDBACK_MARK).strip()
    return "answer", _typed_answers(arguments, result) if tool == QUESTION_TOOL else ""


def _typed_answers(arguments: Mapping[str, Any], result: str) -> str:
    match embedded(result[result.find("{") : result.rfind("}") + 1]):
        case {"answers": dict(answers)}:
            typed = (
                without_options(text(answers, str(index)), asked).strip()
                for index, asked in enumerate(tables(arguments.get("questions")))
            )
            return "\n".join(words for words in typed if words not in ("", "Yes", "No"))
    return ""
