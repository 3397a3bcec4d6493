import pytest

from support.stories import git, repository


@pytest.fixture
def upstream(sandbox, tmp_path):
    """The repository that the sandbox's project is a clone of."""
    source = repository(tmp_path / "upstream")
    git(tmp_path, "clone", source, sandbox.project)
    return source
