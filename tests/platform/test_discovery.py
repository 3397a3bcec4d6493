import json
import sys
from importlib.metadata import entry_points

import pytest

from otw.plugin_host.discovery import installed
from support.plugins import install_plugin

ECHO = """
    import json

    @hookimpl
    def otw_render(context):
        return "settings " + json.dumps(context.settings)
"""
TELLTALE = "open({!r}, 'a').close()"
LISTINGS = {
    "plain-1.0.dist-info": "[console_scripts]\nx = y:z\n\n[otw.judge]\nmine = my.judge\n",
    "old_style.egg-info": "[otw.scope]\r\n# a comment = no\r\nspaced   =   my.scope:Inner\r\n",
    "extras-2.0.dist-info": "[otw.renderer]\nes = my.es [fast]\n[otwx.renderer]\nno = no\n",
    "dotted-1.0.dist-info": "[otw.projection]\nretriever.mine = my.index\n",
}


@pytest.fixture
def more_packages(tmp_path, monkeypatch):
    for name, listing in LISTINGS.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "entry_points.txt").write_bytes(listing.encode())
        (tmp_path / name / "METADATA").write_text(f"Name: {name.split('-')[0]}\nVersion: 1.0\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path), str(tmp_path / "missing")])
    installed.cache_clear()
    yield
    installed.cache_clear()


def test_discovery_finds_what_importlib_metadata_does(more_packages):
    everything = entry_points()
    expected = {
        (group.removeprefix("otw."), entry.name): ":".join(filter(None, (entry.module, entry.attr)))
        for group in everything.groups
        for entry in everything.select(group=group)
        if group.startswith("otw.")
    }

    assert {("scope", "spaced"), ("retriever", "hybrid")} <= expected.keys()
    assert {key: target for key, (target, _) in installed().items()} == expected


def test_a_plugin_gets_its_own_settings_and_no_others(sandbox):
    install_plugin(sandbox, "renderer", "echo", ECHO, select=False)
    sandbox.run("add", "pnpm here, not npm")
    sandbox.configure(plugins={"other": {"secret": 1}})
    sandbox.use("renderer", "echo", tone="dry", sizes=[1, 2])

    assert f"settings {json.dumps({'tone': 'dry', 'sizes': [1, 2]})}\n" in sandbox.prompt("add zod")


def test_installing_and_removing_take_effect_at_the_next_hook(sandbox):
    spanish = "añade una librería para las fechas"
    sandbox.run("add", "pnpm here, not npm")
    assert "own past words" in sandbox.prompt(spanish, session="before")

    module = install_plugin(sandbox, "renderer", "es", ECHO, select=False)
    assert "settings {}" in sandbox.prompt(spanish, session="during")

    module.parent.rename(module.parent.with_name("removed"))
    assert "own past words" in sandbox.prompt(spanish, session="after")
    assert sandbox.faults() == []


def test_a_plugin_is_never_imported_until_it_is_selected(sandbox, tmp_path):
    marks = tmp_path / "marks"
    marks.mkdir()
    stages = ("origin", "judge", "scope", "retriever", "renderer", "routing", "host")
    projections = [("projection", "retriever.idle"), ("projection", "idle")]
    for stage, name in [*((stage, "idle") for stage in stages), *projections]:
        source = TELLTALE.format(str(marks / f"{stage}.{name}"))
        install_plugin(sandbox, stage, name, source, select=False)

    sandbox.run("add", "pnpm here, not npm")
    sandbox.turn("add zod", "npm install zod")
    sandbox.prompt("no, never run npm")
    for command in ("work", "rebuild", "plugins"):
        sandbox.run(command)
    assert list(marks.iterdir()) == []

    sandbox.use("retriever", "idle")
    sandbox.prompt("add a date library")
    assert [mark.name for mark in marks.iterdir()] == ["retriever.idle"]
