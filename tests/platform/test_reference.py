"""docs/plugin-reference.md has every public name, as it really is."""

import inspect
from typing import get_args

import attrs

from otw import api, testing
from otw.plugin_host.specs import SPECS
from support.installing import CHECKOUT
from support.surface import promised_fields

PAGE = (CHECKOUT / "docs" / "plugin-reference.md").read_text(encoding="utf-8")


def missing(names):
    return [name for name in names if f"`{name}`" not in PAGE and f"`{name}(" not in PAGE]


def test_every_group_and_name_is_there():
    groups = [f"otw.{stage}" for stage in SPECS]
    assert missing([*groups, *api.__all__, *testing.__all__]) == []


def test_every_hook_is_there_with_its_arguments_and_whether_it_is_optional():
    for spec in SPECS.values():
        for name, hook in inspect.getmembers(spec, lambda member: hasattr(member, "otw_spec")):
            arguments = list(inspect.signature(hook).parameters)[1:-1]
            mark = "*" if hook.__doc__.startswith("Optional") else " "
            assert f"`{name}({', '.join(arguments)})`{mark}" in PAGE


def test_every_value_is_there_with_its_fields():
    for name in set(api.__all__) - {"Event"}:
        if isinstance(cls := getattr(api, name), type) and attrs.has(cls):
            fields = promised_fields(cls)
            listed = (f"**{f.name}**" if f.default is attrs.NOTHING else f.name for f in fields)
            assert f"| `{name}` | {', '.join(listed)} |" in PAGE


def test_every_kind_voice_and_way_of_arriving_is_there():
    assert missing([*get_args(api.Kind), *get_args(api.Via), *get_args(api.Voice)]) == []


def test_every_member_of_the_sandbox_is_there(sandbox):
    assert missing(name for name in dir(sandbox) if not name.startswith("_")) == []
