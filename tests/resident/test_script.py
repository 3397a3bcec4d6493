"""`otw-hook` as an installer leaves it, wherever that is."""

import os
import shutil
import subprocess

import pytest

from support.installing import Environment
from support.troubles import posix_only

pytestmark = posix_only
PROBE = {"OTW_PROBE": "1", "PATH": "/nowhere"}


def probe(program, cwd, **env):
    done = subprocess.run(
        [program, "plain"], input=b"{}", capture_output=True, cwd=cwd, env=PROBE | env, check=True
    )
    return done.stdout.decode().strip()


@pytest.fixture(scope="module")
def spaced(installed, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("spaced") / "Ana O'Neil & Co").mkdir()
    environment = Environment(folder)
    environment.install(*(installed.folder / "dist").glob("*.whl"))
    return environment


@pytest.mark.parametrize("where", ["installed", "spaced"])
def test_it_goes_past_the_installers_launcher(where, request, tmp_path):
    scripts = request.getfixturevalue(where).scripts
    (tmp_path / "link").symlink_to(scripts / "otw-hook")
    launcher = scripts / "otw-hook.py"
    generated = launcher.read_text()
    launcher.write_text(generated.replace("import sys", "import sys; sys.exit('too slow')"))
    try:
        assert probe(scripts / "otw-hook", tmp_path) == "otw-probe-ok"
        assert probe(tmp_path / "link", tmp_path) == "otw-probe-ok"
    finally:
        launcher.write_text(generated)
    assert probe(launcher, tmp_path) == "otw-probe-ok"


def test_a_copy_finds_the_launcher_on_the_path_but_never_in_the_project(installed, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    copy = shutil.copy(installed.scripts / "otw-hook", tmp_path / "elsewhere")
    (tmp_path / "otw-hook.py").write_text("#!/bin/sh\necho hijacked\n")
    (tmp_path / "otw-hook.py").chmod(0o755)

    assert probe(copy, tmp_path, PATH=str(installed.scripts)) == "otw-probe-ok"
    assert probe(copy, tmp_path, PATH=os.curdir) == "{}"
