"""Reads the format of nearly every host's rules. It is loaded only when one changes."""

from otw.api import Remark, RulesRead, hookimpl
from otw_policies.rules.markdown import read_markdown


@hookimpl
def otw_read_rules(text: str) -> RulesRead | Remark:
    try:
        return read_markdown(text)
    except ValueError as error:
        return Remark(line=0, text=str(error))
