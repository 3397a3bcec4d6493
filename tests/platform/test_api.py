import subprocess
import sys

import pytest


def modules_after(statement):
    script = f"import sys; {statement}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_a_name_that_is_not_public_is_an_ordinary_import_error():
    with pytest.raises(ImportError):
        from otw.api import Store  # noqa: F401, PLC0415


def test_the_test_kit_needs_no_pytest():
    assert "pytest" not in modules_after("from otw.testing import *")
