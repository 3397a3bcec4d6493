"""A broken plugin of any stage lets the prompt through, and is named."""

import json
import sys
import textwrap

import pytest

from otw import faults
from support.plugins import install_plugin
from support.troubles import (
    QUOTE,
    claude_payload,
    converse,
    doctor,
    otw,
    run_worker,
    spawn,
    status,
)

IN_THE_HOOK = {
    "host": "otw_format",
    "origin": "otw_origin",
    "scope": "otw_scope",
    "retriever": "otw_retrieve",
    "renderer": "otw_render",
    "routing": "otw_routing_rule",
}
ELSEWHERE = {"judge": "otw_judge_ready", "setup": "otw_wired", "projection": "otw_projection"}
FAULTS = {
    "raises": ("raise KeyError('PRIVATE')", "plugin-raised"),
    "exits": ("sys.exit(2)", "plugin-raised"),
    "returns the wrong type": ("return 42", "plugin-wrong-type"),
    "fails to import": ("return (", "plugin-import"),
}
HANGS = {
    "runs a runaway regex": "re.match('(a+)+$', 'a' * 60 + 'b')",
    "swallows the time limit": "while True:\n try: time.sleep(300)\n except BaseException: pass",
}
NOISE = {
    "print": "print('noise')",
    "the real stdout": "print('noise', file=sys.__stdout__, flush=True)",
    "descriptor 1": "os.write(1, b'noise')",
}


def source(hook, body, before=""):
    head = f"import os, re, sys, time\n{before}\n@hookimpl\ndef {hook}():\n"
    return head + textwrap.indent(body, "    ")


def prompt(sandbox, host="claude"):
    payload = json.dumps(claude_payload(sandbox)).encode()
    done = spawn(sandbox, [*sandbox.command("otw-hook"), host], payload)
    assert (done.returncode, done.stderr) == (0, b"")
    reply = json.loads(done.stdout or "{}")
    assert reply.keys() <= {"hookSpecificOutput", "systemMessage"}
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def noted(sandbox):
    return {(code, owner) for _, code, owner in faults.noted(str(sandbox.home))}


def failed(findings):
    return {subject: f for (_, subject), f in findings.items() if f["status"] == "fail"}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("stage", IN_THE_HOOK)
def test_a_broken_plugin_lets_the_prompt_through_and_is_noted(sandbox, stage, fault):
    body, code = FAULTS[fault]
    otw(sandbox, "add", QUOTE)
    install_plugin(sandbox, stage, "bad", source(IN_THE_HOOK[stage], body))
    context = prompt(sandbox, "bad" if stage == "host" else "claude")
    assert noted(sandbox) == {(code, f"{stage}.bad")}
    assert ("quokkapm" in context) == (stage not in {"host", "scope"})
    assert b"PRIVATE" not in (sandbox.home / "diagnostics/otw.log").read_bytes()


@pytest.mark.parametrize("fault", FAULTS)
def test_doctor_names_a_broken_plugin_of_each_stage_before_any_hook_has_met_it(sandbox, fault):
    body = FAULTS[fault][0]
    hooks = IN_THE_HOOK | ELSEWHERE | {"history": "otw_diagnose"}
    for stage, hook in hooks.items():
        name = "retriever.bad" if stage == "projection" else "bad"
        install_plugin(sandbox, stage, name, source(hook, body))

    found = failed(doctor(sandbox))

    owners = {f"{stage}.bad" for stage in hooks if stage != "projection"}
    assert found.keys() == owners | {"projection.retriever.bad"}
    assert "PRIVATE" not in str(found)
    if fault == "raises":
        assert "KeyError at otw_scope_bad.py:6" in found["scope.bad"]["message"]


@pytest.mark.parametrize("hang", HANGS)
def test_a_plugin_that_hangs_is_given_up_on_and_named(sandbox, hang):
    if hang == "runs a runaway regex" and sys.platform == "win32":
        pytest.skip("only the host's own timeout ends it there")
    sandbox.stop()  # So that the time is not spent on making the store.
    install_plugin(sandbox, "origin", "bad", source("otw_origin", HANGS[hang]))
    sandbox.env["OTW_DEADLINE"] = "6"
    assert ("<otw-routing>" in prompt(sandbox)) == (hang == "runs a runaway regex")
    assert noted(sandbox) == {("plugin-hung", "origin.bad")}


def test_doctor_outlasts_plugins_that_hang_or_end_the_process(sandbox):
    install_plugin(sandbox, "origin", "bad", source("otw_origin", HANGS["swallows the time limit"]))
    install_plugin(sandbox, "scope", "bad", source("otw_scope", "os._exit(0)"))
    sandbox.env["OTW_DEADLINE"] = "4"
    found = failed(doctor(sandbox))
    assert found.keys() == {"origin.bad", "scope.bad"}
    assert "ran out of time" in found["origin.bad"]["message"]
    assert "ended the whole process" in found["scope.bad"]["message"]


@pytest.mark.parametrize("noise", NOISE)
def test_what_a_plugin_prints_reaches_neither_the_host_nor_a_commands_json(sandbox, noise):
    otw(sandbox, "add", QUOTE)
    at_import = source("otw_routing_rule", "return 'Choose well.'", before=NOISE[noise])
    install_plugin(sandbox, "routing", "loud", at_import)
    install_plugin(
        sandbox, "retriever", "loud", source("otw_retrieve", f"{NOISE[noise]}\nreturn []")
    )

    context = prompt(sandbox)

    assert "quokkapm" in context
    assert "Choose well." in context
    assert sandbox.json("explain", "add zod")["matches"] == []
    assert failed(doctor(sandbox)).keys() == {"routing.loud", "retriever.loud"}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_judge_is_stood_in_for_and_named(sandbox, fault):
    body, code = FAULTS[fault]
    triage = "@hookimpl\ndef otw_triage(): return {}"
    install_plugin(sandbox, "judge", "bad", source("otw_judge", body, before=triage))
    converse(sandbox, QUOTE)
    run_worker(sandbox)
    found = status(sandbox)
    assert (found["habits"], found["judge"]["failing"]["bad"]["reason"]) == (1, code)
    assert noted(sandbox) == {(code, "judge.bad")}


def test_a_broken_index_or_transcript_reader_does_not_stop_the_judging(sandbox):
    install_plugin(sandbox, "projection", "retriever.tfidf", source("otw_projection", "1 / 0"))
    install_plugin(sandbox, "history", "many", source("otw_read_transcript", "return 42"))
    converse(sandbox, QUOTE, transcript=__file__)
    run_worker(sandbox)
    assert status(sandbox)["habits"] == 1
    assert noted(sandbox) == {
        ("plugin-raised", "projection.retriever.tfidf"),
        ("plugin-wrong-type", "history.many"),
    }


def test_a_fixed_word_that_an_adapter_makes_up_never_enters_the_log(sandbox):
    adapter = """
        from otw.api import Observed, PromptSubmitted

        @hookimpl
        def otw_parse(payload):
            return [Observed(event=PromptSubmitted(text="add zod", via="private"), session="s")]

        @hookimpl
        def otw_format(reply):
            return ""
    """
    install_plugin(sandbox, "host", "mine", textwrap.dedent(adapter))

    sandbox.hook("mine", {})
    sandbox.prompt("add zod", via="private")

    assert sandbox.faults() == ["host.mine: plugin-wrong-type", "host.plain: payload-malformed"]
    assert "private" not in sandbox.run("log")


def test_doctor_names_a_misspelt_hook_and_settings_for_no_plugin(sandbox):
    install_plugin(sandbox, "judge", "mine", "@hookimpl\ndef otw_triag(turns): return {}")
    sandbox.configure(judge={"cluade": "haiku"})

    told = sandbox.attempt("doctor").stdout

    assert "otw never calls its otw_triag" in told
    assert 'Did you mean "judge.claude"?' in told
