import json
import shutil
from pathlib import Path

import pytest

from support.installing import CHECKOUT, Environment, repository_of_tracked_files

FINDS_OTW = "import importlib.util; print(importlib.util.find_spec('otw'))"
WHERE = """
import importlib.metadata, otw, otw_plugins
print(otw.__file__, otw_plugins.__file__, sep="\\n")
print(importlib.metadata.distribution("off-the-wall").locate_file(""))
"""


def assert_the_demo_runs_outside_the_checkout(environment):
    for path in environment.run("python", "-c", WHERE).splitlines():
        assert Path(path).is_relative_to(environment.folder)
    story = environment.run("otw", "demo")
    assert '"pnpm here, not npm"' in story.partition("add a date library")[2]


def test_the_demo_runs_from_a_wheel(installed):
    assert_the_demo_runs_outside_the_checkout(installed)


def test_the_demo_runs_from_a_git_url(tmp_path):
    environment = Environment(tmp_path)
    assert environment.run("python", "-c", FINDS_OTW).strip() == "None"

    environment.install(repository_of_tracked_files(tmp_path / "repository"))

    assert_the_demo_runs_outside_the_checkout(environment)


@pytest.mark.parametrize("package", ["otw-renderer-es", "otw-judge-server"])
def test_an_example_installs_passes_its_tests_and_uninstalls(installed, tmp_path, package):
    def packages():
        return {row["package"] for row in json.loads(installed.run("otw", "plugins", "--json"))}

    folder = shutil.copytree(CHECKOUT / "examples" / package, tmp_path / package)
    installed.install(folder)
    try:
        assert package in packages()
        assert " passed" in installed.pytest(folder)
    finally:
        installed.uninstall(package)
    assert package not in packages()
