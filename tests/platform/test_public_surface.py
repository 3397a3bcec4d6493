import os
from pathlib import Path

from support.surface import differences, surface

SNAPSHOT = Path(__file__).with_name("public_surface.txt")
REFRESH = "OTW_REFRESH_SURFACE=1 pytest tests/platform/test_public_surface.py"


def test_the_public_surface_is_as_promised(sandbox):
    found = surface(sandbox)
    if os.environ.get("OTW_REFRESH_SURFACE"):
        SNAPSHOT.write_text("".join(f"{line}\n" for line in found), encoding="utf-8", newline="\n")

    changes = differences(SNAPSHOT.read_text(encoding="utf-8").splitlines(), found)

    assert not changes, f"{changes}\nTo accept this, run: {REFRESH}"


def test_an_addition_is_told_from_a_break():
    promised = ["command otw list --all"]

    assert differences(promised, promised) == ""
    assert differences(promised, [*promised, "command otw list --new"]).startswith("Added")
    assert differences(promised, ["command otw list --all VALUE"]).startswith("A BREAK")
