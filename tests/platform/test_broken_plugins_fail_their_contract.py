"""Each contract test catches the mistake that it is there for, and says what it is."""

import sys
from itertools import count

import pytest

from otw import testing
from otw.plugin_host.discovery import installed
from support.plugins import install_plugin

IMPORTS = """
import os, pathlib, uuid
from otw.api import *
"""
CONTRACTS = {
    "host": testing.HostContract,
    "judge": testing.JudgeContract,
    "origin": testing.OriginContract,
    "renderer": testing.RendererContract,
    "retriever": testing.RetrieverContract,
    "routing": testing.RoutingContract,
    "scope": testing.ScopeContract,
}
SIGNATURES = {
    "host": "otw_parse(payload)",
    "judge": "otw_judge(turns)",
    "origin": "otw_origin(prompt)",
    "renderer": "otw_render(block)",
    "retriever": "otw_retrieve(query, habits, context)",
    "routing": "otw_route(call, models)",
    "scope": "otw_scope(cwd)",
}
PAYLOAD = {"id": "s1", "text": "add zod"}

EVERY_HABIT = "return [Match(habit=id_, score=1) for id_ in habits]"
QUOTES = "' '.join(quote.text for quote in block.standing + block.reminders)"
SEEN = "return [Observed(event=PromptSubmitted(), session={}, cwd={}, accepts=('context',))]"
FORMAT = "\n@hookimpl\ndef otw_format(payload, reply): return "
RULE = "\n@hookimpl\ndef otw_routing_rule(models): return "
LEAK = "os.makedirs(context.cache); open(context.cache + '/f', 'w').write(query.prompt); return []"

# The stage, the hook's body, words of the test's name, and words of its message.
MISTAKES = [
    ("retriever", "return 7", "comes_first", "wrong type: WrongType: int is not a list of Match"),
    ("retriever", "print('hi'); return []", "comes_first", "printed to stdout"),
    ("retriever", "return []", "comes_first", "'money' fits best"),
    ("retriever", "return []", "real_hook", "did not bring"),
    ("retriever", "return []", "reworded", "after a HabitEdited"),
    ("retriever", "return [Match(habit='x', score=n) for n in (1, 2)]", "once", "not best first"),
    ("retriever", "return [Match(habit='x', score=1)] * 2", "once_each", "twice"),
    ("retriever", EVERY_HABIT, "no_relation", "Leave out unrelated habits"),
    ("retriever", EVERY_HABIT, "withdrawn", "Follow CorrectionWithdrawn"),
    ("retriever", "query.prompt[0]; return []", "any_prompt", "with no text: IndexError"),
    ("retriever", "context.projection().execute('')", "before_its", "no projection yet"),
    ("retriever", "habits['money']; return []", "lags", "lags behind the log: KeyError"),
    ("retriever", "return [Match(habit='other', score=1)] * 200", "crowd", "other projects"),
    ("retriever", "return [Match(habit=uuid.uuid4().hex, score=1)]", "rebuilt", "after a rebuild"),
    ("retriever", LEAK, "erasure", "Use a projection"),
    ("judge", "return {t.id: [] for t in turns}", "tells", "found no correction"),
    ("judge", "return {t.id: [] for t in turns}", "real_pipeline", "made no lasting"),
    ("judge", "return {t.id: [Verdict(quote=t.reply)] for t in turns}", "tells", "for a correct"),
    ("judge", "return {t.id: [Verdict(quote='yarn')] * len(t.calls) for t in turns}", "tells",
        "not in the reply"),
    ("judge", "return {turns[0].id: []}", "full_batch", "would stay queued"),
    ("judge", "raise Unavailable('logged-out')", "tells", "(logged-out). Is its model"),
    ("judge", "return []", "tells", "list is not a mapping"),
    ("judge", "pass\n@hookimpl\ndef otw_triage(turns): return {turns[0].id: 'never'}", "triage",
        "skips"),
    ("renderer", f"return {QUOTES}.upper()", "verbatim", "0 times"),
    ("renderer", f"return {QUOTES}", "age", "does not show Quote.days"),
    ("renderer", f"return {QUOTES}", "explains_more", "no less in a later block"),
    ("renderer", f"return {QUOTES}", "differently", "ignores Block.purpose"),
    ("renderer", f"return {QUOTES} * 9", "adds_little", "characters to each quote"),
    ("renderer", "return '<otw-corrections>'", "frame", "writes a frame"),
    ("renderer", "return ''", "real_hook", "lacks the quote"),
    ("renderer", "raise KeyError", "real_hook", "plugin-raised"),
    ("scope", "return None", "same_project", "override `make_project`"),
    ("scope", "return Project(root='', keys=(uuid.uuid4().hex,))", "same_project", "and then"),
    ("scope", "return Project(root='', keys=(cwd.name,))", "share_no_key", "{'shop'}"),
    ("scope", "return Project(root='shop', keys=('k',))", "the_root", "no check could match"),
    ("scope", "os.listdir(cwd)", "gone", "FileNotFoundError"),
    ("scope", "(cwd / '.id').touch()", "writes_nothing", ".id"),
    ("scope", "return Project(root=str(cwd), keys=('k',))", "real_hook", "unrelated project"),
    ("origin", "return Origin(author='human')", "word_for_word", "words=''"),
    ("origin", "return Origin(author='human')", "automated", "marked `automated` 'human'"),
    ("origin", "return Origin(author='human')", "scheduled", "`last.scheduled`"),
    ("origin", "return Origin(author='human')", "headless", "a script's first prompt"),
    ("origin", "return Origin(author='human', words=prompt.text)", "own_block", "as a repeat"),
    ("origin", "return Origin(author='human', words=prompt.text.lower())", "invents", "changed"),
    ("origin", "return Origin(author='robot')", "automated", "one of human, machine, unknown"),
    ("origin", "return Origin(author='machine')", "real_hook", "from the judge"),
    ("routing", f"pass{RULE}'Use opus.'", "names_a_model", "names none of `models`"),
    ("routing", f"pass{RULE}models['mid'].name", "only_some", "['small']: KeyError"),
    ("routing", "return 'No.'", "passes", "whichever model"),
    ("routing", "return ' '", "says_something", "blank reason"),
    ("routing", f"pass{RULE}str(os.getpid())", "real_hook", "but the hook sent"),
    ("routing", "pass", "its_hooks", "lacks ['otw_routing_rule']"),
    ("routing", "pass\n@hookimpl\ndef otw_rule(): pass", "its_hooks", "no such hook"),
    ("routing", "pass\n@hookimpl\ndef otw_routing_rule(hots): pass", "its_hooks", "hots"),
    ("routing", "pass\n@hookimpl\ndef otw_diagnose(): return "
        "[Finding(status='fail', subject='', message='')]", "diagnoses", "no fix"),
    ("host", "return []", "events_of_a_session", "no event of any payload"),
    ("host", SEEN.format("'s'", "'shop'"), "events_of_a_session", "relative"),
    ("host", SEEN.format("uuid.uuid4().hex", "''"), "twice", "count twice"),
    ("host", f"pass{FORMAT}payload['id']", "neutral", "given {}: KeyError"),
    ("host", SEEN.format("'s'", "''") + FORMAT + "''", "accepts", "drops it"),
    ("host", SEEN.format("'s'", "''") + FORMAT + "'{\"%s\"}' % reply.context", "accepts", "JSON"),
    ("host", SEEN.format("payload['id']", "''"), "damaged", "when id is missing"),
    ("host", "pass\n@hookimpl\ndef otw_models(): return {'huge': Model(name='x')}", "its_models",
        "huge"),
    ("host", SEEN.format("'s'", "'/shop'") + FORMAT + "''", "real_hook", "sent no quote"),
]  # fmt: skip
_numbers = count()


@pytest.fixture
def run(sandbox, monkeypatch):
    """Install a plugin, and run the one test of its contract that has these words in its name."""

    def run(stage, source, words, *, name=None):
        installed_as = f"broken{next(_numbers)}"
        path = install_plugin(sandbox, stage, installed_as, IMPORTS + source)
        monkeypatch.syspath_prepend(path.parent)
        monkeypatch.setenv("PYTHONPATH", sandbox.env["PYTHONPATH"])
        contract = CONTRACTS[stage]()
        contract.plugin, contract.payloads = name or installed_as, [PAYLOAD]
        contract.setup_method()
        try:
            getattr(contract, named(stage, words))()
        finally:
            contract.teardown_method()
            sys.modules.pop(path.stem, None)

    yield run
    installed.cache_clear()


def named(stage, words):
    [name] = [name for name in names_in(stage) if words in name]
    return name


def names_in(stage):
    return [name for name in dir(CONTRACTS[stage]) if name.startswith("test_")]


@pytest.mark.parametrize(
    ("stage", "body", "words", "message"), MISTAKES, ids=[f"{m[0]}-{m[2]}" for m in MISTAKES]
)
def test_a_mistake_is_caught_and_named(run, stage, body, words, message):
    with pytest.raises(AssertionError) as caught:
        run(stage, f"@hookimpl\ndef {SIGNATURES[stage]}: {body}", words)
    assert message in str(caught.value)


def test_every_test_of_every_contract_has_a_mistake_that_fails_it():
    caught = {named(stage, words) for stage, _, words, _ in MISTAKES}
    assert caught == {name for stage in CONTRACTS for name in names_in(stage)}


def test_a_name_that_is_not_installed_is_told_from_those_that_are(run):
    with pytest.raises(AssertionError, match=r"'mien' is not among .*'tfidf'.*otw\.retriever"):
        run("retriever", "", "comes_first", name="mien")
