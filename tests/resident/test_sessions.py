"""Sessions share the resident, and nothing else."""

import os
import signal
import sys
import textwrap

import pytest

from support.plugins import install_plugin
from support.residents import background, begin_prompt, context, prompts, the_resident
from support.troubles import logged, posix_only
from support.waiting import eventually

TELLTALE = """
import os, subprocess, sys

@hookimpl
def otw_render(context):
    show = "import os; print(os.environ.get('TENANT'))"
    child = subprocess.check_output([sys.executable, "-S", "-c", show], text=True).strip()
    here = os.path.basename(os.getcwd())
    return f"<{os.environ.get('TENANT')} {context.env.get('TENANT')} {child} {here}>"
"""
AT_IMPORT = """
import os
TENANT = os.environ.get("TENANT")

@hookimpl
def otw_render():
    return f"<{TENANT}>"
"""
TROUBLES = {
    "sleeps": ("time.sleep(300)", "plugin-hung"),
    "runs a runaway regex": ("re.match('(a+)+$', 'a' * 60 + 'b')", "plugin-hung"),
    "swallows the time limit": (
        "while True:\n try: time.sleep(300)\n except BaseException: pass",
        "plugin-hung",
    ),
    "ends the process": ("os._exit(1)", "plugin-exited"),
}


def troublesome_retriever(sandbox, body):
    """It runs `body` for the word TROUBLE. Returns the file that it makes first."""
    began = sandbox.folder / "began"
    source = (
        "import os, re, time\n@hookimpl\ndef otw_retrieve(query):\n"
        f"    if 'TROUBLE' in repr(query):\n        open({str(began)!r}, 'a').close()\n"
        f"{textwrap.indent(body, ' ' * 8)}\n    return []"
    )
    install_plugin(sandbox, "retriever", "troublesome", source)
    return began


def test_a_plugin_sees_the_environment_and_directory_of_its_own_hook(sandbox):
    install_plugin(sandbox, "renderer", "telltale", TELLTALE)

    assert "<ana ana ana user>" in context(sandbox, TENANT="ana", cwd=sandbox.folder / "user")
    resident = the_resident(sandbox)
    assert "<None None None shop>" in context(sandbox, session="other")
    assert context(sandbox, "a secret", session="off", OTW_OFF="1") == ""
    assert "<bo bo bo shop>" in context(sandbox, session="on", TENANT="bo")

    assert "a secret" not in prompts(sandbox)
    assert background(sandbox) == [resident]


def test_so_does_one_that_reads_the_environment_when_it_is_imported(sandbox):
    install_plugin(sandbox, "renderer", "early", AT_IMPORT)
    assert "<ana>" in context(sandbox, session="1", TENANT="ana")
    resident = the_resident(sandbox)
    assert "<ana>" in context(sandbox, session="2", TENANT="ana", UNREAD="1")
    assert background(sandbox) == [resident]
    assert "<None>" in context(sandbox, session="3")


def test_a_change_of_config_holds_from_the_next_hook(sandbox):
    assert "quokkapm" in context(sandbox, session="before")
    sandbox.configure(recall=False)
    assert "quokkapm" not in context(sandbox, session="after")


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_bad_plugin_costs_one_request_its_optional_part(sandbox, trouble):
    body, code = TROUBLES[trouble]
    troublesome_retriever(sandbox, body)
    context(sandbox, "a first prompt", session="warm")

    begin_prompt(sandbox, "some TROUBLE for the date library", OTW_DEADLINE="3")()

    eventually(lambda: f"retriever.troublesome: {code}" in sandbox.faults())
    assert "quokkapm" in context(sandbox, "the next prompt", session="next")
    eventually(lambda: not background(sandbox, "courier"))
    assert prompts(sandbox)[1:] == ["some TROUBLE for the date library", "the next prompt"]
    assert the_resident(sandbox)


@pytest.mark.parametrize("trouble", ["sleeps", "runs a runaway regex"])
def test_a_hung_plugin_holds_up_no_other_session(sandbox, trouble):
    if trouble == "runs a runaway regex" and sys.platform == "win32":
        pytest.skip("there it holds the interpreter until its limit")
    began = troublesome_retriever(sandbox, TROUBLES[trouble][0])
    stuck = begin_prompt(sandbox, "some TROUBLE for the date library", OTW_DEADLINE="300")
    eventually(began.exists)
    resident = the_resident(sandbox)

    assert "quokkapm" in context(sandbox, session="other")

    assert stuck.is_waiting()
    os.kill(resident, signal.SIGTERM)
    stuck()


@posix_only
def test_a_kill_in_mid_request_loses_and_doubles_nothing(sandbox):
    began = troublesome_retriever(sandbox, "time.sleep(300)")
    stuck = begin_prompt(sandbox, "never ask for TROUBLE with the date library")
    eventually(began.exists)

    os.kill(the_resident(sandbox), signal.SIGKILL)

    stuck()
    assert "quokkapm" in context(sandbox, "the next prompt", session="next")
    assert prompts(sandbox) == ["never ask for TROUBLE with the date library", "the next prompt"]
    assert len(logged(sandbox, "prompt.classified")) == 2


@posix_only
def test_kills_among_a_crowd_lose_and_double_nothing(sandbox):
    said = []
    for wave in range(3):
        context(sandbox, "warm", session=f"warm{wave}")
        resident = the_resident(sandbox)
        words = [f"prompt {wave}.{n}" for n in range(8)]
        replies = [begin_prompt(sandbox, text, session=text) for text in words]
        replies[wave]()
        os.kill(resident, signal.SIGKILL)
        for reply in replies[:wave] + replies[wave + 1 :]:
            reply()
        said += ["warm", *words]
    assert sorted(prompts(sandbox)) == sorted(said)
    assert len(logged(sandbox, "prompt.classified")) == len(said)
