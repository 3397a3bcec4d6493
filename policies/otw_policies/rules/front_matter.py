"""The YAML at the top of a rules file, as hosts read it."""

import json
import re
from typing import Any

import yaml

MAX_CHARS = 20_000
_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_HAS_KEY = re.compile(r"^[\w-]+ *:", re.MULTILINE)
# Hosts take these values as they stand, and write them so: `globs: *.ts` is no valid YAML.
_LITERAL = re.compile(
    r"^([ \t-]*(?:pattern *:|(?:globs|applyTo|paths|description) *:(?! *[\[|>])) *"
    r"|[ \t]*- +(?=[*!{]))(\S.*?)[ \t]*$",
    re.MULTILINE,
)


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Give its fields, all as text, and the text with those lines left blank.

    Raises `yaml.YAMLError`, whose mark counts lines from the second.
    """
    block = _BLOCK.match(text)
    if (
        not block
        or len(block[1]) > MAX_CHARS
        or (block[1].strip() and not _HAS_KEY.search(block[1]))
    ):
        return {}, text
    fields = yaml.load(_LITERAL.sub(_quoted, block[1]), yaml.BaseLoader)
    body = "\n" * block[0].count("\n") + text[block.end() :]
    return fields if isinstance(fields, dict) else {}, body


def line_of(error: Exception) -> int:
    mark = getattr(error, "problem_mark", None)
    return mark.line + 2 if mark else 1


def _quoted(found: re.Match[str]) -> str:
    key, value = found.groups()
    if (
        len(value) > 1
        and value[0] == value[-1]
        and value[0] in "\"'"
        and value[0] not in value[1:-1]
    ):
        value = value[1:-1]
    return f"{key.rstrip()} {json.dumps(value, ensure_ascii=False)}"
