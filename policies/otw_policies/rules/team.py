"""A team's rule: one small TOML file, in the fields of the correction format."""

import re
import tomllib
from datetime import date
from difflib import get_close_matches

from otw_events.rules import Remark
from otw_policies.importing import Imported, read_record

KEYS = ("quote", "kind", "always", "paths", "until", "ask", "firm", "check", "near")
_POSITION = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)


def read_team_rule(text: str) -> Imported | Remark:
    try:
        fields = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = _POSITION.fullmatch(str(error))
        line = int(found[2]) if found and found[2] else text.rstrip().count("\n") + 1
        if text.split("\n")[line - 1].startswith("<<<<<<<"):
            return Remark(line=line, text="has a merge conflict")
        return Remark(line=line, text=f"is not valid TOML: {found[1] if found else 'too deep'}")
    for key in fields:
        if key not in KEYS:
            close = get_close_matches(key.lower(), KEYS, n=1)
            fix = f'Did you mean "{close[0]}"?' if close else f"It takes {', '.join(KEYS)}"
            return Remark(line=line_of(text, key), text=f'has an unknown key "{key[:60]}". {fix}')
    if not str(fields.get("quote", "")).strip():
        return Remark(line=1, text='has no rule. Write one like: quote = "pnpm here, not npm"')
    if isinstance(until := fields.get("until"), date):
        fields["until"] = until.isoformat()
    try:
        return read_record(fields, {})
    except ValueError as error:
        # The message names the field, and then perhaps the key within it.
        names = reversed(re.findall(r'"(\w+)"', str(error))[:2])
        lines = (line for name in names if (line := line_of(text, name, 0)))
        return Remark(line=next(lines, 1), text=str(error))


def line_of(text: str, key: str, otherwise: int = 1) -> int:
    found = re.search(rf"""^[ \t\["']*{re.escape(key)}["']?[ \t]*[=\].]""", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else otherwise
