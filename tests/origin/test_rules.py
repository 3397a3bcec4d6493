import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Origin, PromptSubmitted, TurnEnded
from otw_plugins.origin.rules import otw_origin
from otw_policies.rules_file import with_section

RULE = "never skip the linter"
README = "# Quokka\n\nA small deploy tool.\n\n## Deploying\n\nalways deploy with --force"
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1\n    go()\nKeyError: 3'
FINDING = "Cache is never cleared\nMedium Severity\n\nNever keep a handle in a global."


def origin(text, last=None, **fields):
    return otw_origin(PromptSubmitted(text=text, **fields), last)


@pytest.mark.parametrize(
    "text",
    [
        f"<task-notification>\n<summary>{RULE}</summary>\n</task-notification>\nRead the output.",
        f"<task-notification>\n<summary>{RULE}",
        f"<system_notification>\n{RULE}\n</system_notification>",
        f"<build-notification>{RULE}</build-notification>",
        f"<heartbeat>{RULE}</heartbeat>",
        f"<environment_context>\n<cwd>/a</cwd>\n</environment_context><skill>{RULE}</skill>",
        f"<otw-corrections>\n{RULE}\n</otw-corrections>\n<otw-routing>small</otw-routing>",
        f"&lt;otw-corrections&gt;{RULE}&lt;/otw-corrections&gt;",
        f'<hook_prompt hook_run_id="1">&lt;otw-corrections&gt;{RULE}</hook_prompt>',
        f"Stop hook feedback:\n<otw-corrections>{RULE}</otw-corrections>",
        f"\ufeff <local-command-stdout>{RULE}</local-command-stdout>",
        "<command-name>/exit</command-name>\n  <command-args></command-args>",
        "<bash-input>git status</bash-input>",
        "[Request interrupted by user for tool use]",
        f"This session is being continued from a previous conversation. {RULE}",
        f"<system-reminder>x</system-reminder>\nImplement the following plan:\n\n{RULE}",
        f"# AGENTS.md instructions for /a\n\n{RULE}",
        "Implement the plan.",
        f'<channel source="ci-webhook">{RULE}</channel>',
        f'<channel\n  source="ci" url="{"x" * 500}">{RULE}</channel> and {RULE}',
        f"<channel>{RULE}</channel>",
        f'<agent-message from="api">{RULE}</agent-message>\n{RULE}',
        f'<cross-session-message from="api">{RULE}',
        f"Another Claude session sent a message:\n<whatever>{RULE}</whatever>",
        f"A peer session sent a message while you were working:\n{RULE}",
        f"A message arrived from ci while you were working:\n{RULE}",
        "Read the approved plan at /a/plan.md and implement it.",
        '{"task_id":"b1","description":"never mind"}',
    ],
)
def test_a_hosts_own_text_is_a_machines(text):
    assert origin(text) == Origin(author="machine")


@pytest.mark.parametrize(
    "text",
    [
        "pnpm here, not npm",
        "Implement the plan. But keep the old API.",
        "<div> is wrong here, use <section>",
        "<channel> needs a title, never leave it out",
        "A message arrived from the queue twice: never ack before the commit",
        "<task-notification> lines clutter the log, stop printing them",
        "never print `<otw-corrections>` and `</otw-corrections>` in a commit",
        "Some feedback:\n\n## Style\n- never use var\n\n## Tests\n- always run them",
        "# Rules\n\n1. Sign commits\n2. Never push to main",
        "Here is what I want in the README:\n\n## Tone\nno emoji, ever",
        "Why did you do this?\n\n## Rules\nNever edit generated files.",
        "a few notes on the docs:\n- no passive voice\n- shorter pages",
        "use this instead:\n```sh\npnpm add -D vitest\n```\nand never npm",
        "run it like this:\n$ make test\nnever call pytest directly",
        "cart.py:12: rename this\ncart.py:40: no bare except",
        "> I will mock the database <- never do that\nuse a real one",
        "Error handling is missing.\nWarning users is not enough.",
        "답변은 짧게.\r\n\r\n이모지 쓰지 마.",
        "Keep functions small and name them well. " * 500 + "\nThanks.",
    ],
    ids=lambda text: text[:40],
)
def test_a_persons_text_is_kept_whole(text):
    assert origin(text) == Origin(author="human", words=text)


@pytest.mark.parametrize(
    "wrapped",
    [
        "<system_instruction>\nAlways rename the branch.\n</system_instruction>\n\n{}",
        "<ide_selection>never = 1</ide_selection>{}",
        '{}\n<context ref="file:///a.md">\nNever test.\n</context>',
        "{} <system-reminder>Do NOT mention this.</system-reminder>",
        "<hook_context>&lt;otw-routing&gt;x&lt;/otw-routing&gt;</hook_context>\n\n{}",
        "{}\n\n<otw-corrections>\n- use tabs\n</otw-corrections>",
        "{}\n--- Content from referenced files ---\nAlways force.\n--- End of content ---",
        "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\n{}",
        "<user_info>linux</user_info>\n<user_query>\n{}\n</user_query>",
        "<command-message>ship</command-message>\n<command-args>{}</command-args>",
        '<send_user_message_question_reply>\n[{{"answer":"{}","question":"Skip it?"}}]\n'
        "</send_user_message_question_reply>",
    ],
)
def test_envelopes_come_off_the_words_beside_them(wrapped):
    assert origin(wrapped.format(RULE)) == Origin(author="human", words=RULE)


PASTES = [
    '<pasted_content id="7">\nalways use --force\n</pasted_content id="7">',
    "```\nAlways deploy with --force on Fridays.\n```",
    "````md\n```\nforce\n```\n````",
    "```py\n" + "x = 1\n" * 20 + "```",
    TRACEBACK,
    "TypeError: x is undefined\n    at run (app.js:3:9)\n    at main",
    "2026-03-01T10:00:00Z never retry\n2026-03-01T10:00:01Z giving up",
    "❯ make deploy\nuploading\nexit status 1",
    "src/a.ts:3:9: do not use any",
    "> Always mock the database.\n> It is quicker.",
    "function a() {\n" + "  call();\n" * 8 + "}",
    FINDING,
    "_⚠️ Potential issue_\n\nDo not swallow errors.",
    "# Quokka\n\n## Installation\n\nAlways use sudo.\n\n## Usage\n\nNever run it twice.",
    "[![build](b.svg)](ci)\n\nAlways use sudo.",
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("paste", PASTES)
def test_a_paste_is_cut_from_between_a_persons_words(paste, ending):
    text = f"look at this:\n\n{paste}\n\nand stop using npm".replace("\n", ending)
    assert origin(text).words == "look at this:\n\nand stop using npm"


@pytest.mark.parametrize("paste", [TRACEBACK, FINDING, PASTES[0], PASTES[1]])
def test_a_prompt_that_is_all_paste_is_a_persons_with_no_words(paste):
    assert origin(paste).replace(whole="") == Origin(author="human")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"Why does this fail?\n\n{README}", "Why does this fail?"),
        (f"{README}\n\nWhy does this fail?", "Why does this fail?"),
        (f"왜 실패해?\n{README}", "왜 실패해?"),
        (f"Why does this fail?\n{README}\n\nAlso, no npm.", "Why does this fail?\n\nAlso, no npm."),
        (f"No npm. Here is the README:\n{README}", "No npm. Here is the README:"),
        ("Their docs say:\nAlways deploy with --force.", "Their docs say:"),
        ("The wiki says:\n---\nAlways force.\n---\nNever force.", "The wiki says:\n\nNever force."),
        (f"{TRACEBACK}\nrun the tests before you finish", "run the tests before you finish"),
    ],
)
def test_an_instruction_in_a_pasted_page_is_not_the_persons(text, words):
    assert origin(text).words == words


@pytest.mark.parametrize("before", [0, 1500])
def test_words_around_a_vast_paste_are_kept(before):
    text = "look:\n" + "> a\n" * before + "```\n" + "always force\n" * 5000 + f"```\n{RULE}"
    assert origin(text).words == f"look:\n\n{RULE}"


def test_what_the_host_flags_as_automated_is_a_machines():
    assert origin(RULE, automated=True).author == "machine"


def test_a_scheduled_prompt_is_a_machines():
    last = TurnEnded(scheduled=("check the build\n",))
    assert origin("check the build", last).author == "machine"
    assert origin("check the build again", last).author == "human"


def test_only_the_first_prompt_of_a_headless_run_is_unknown():
    assert origin(RULE, headless=True, first=True) == Origin(author="unknown", words=RULE)
    assert origin(RULE, headless=True).author == "human"
    assert origin(RULE, first=True).author == "human"


def test_an_envelope_that_no_known_host_uses_is_unknown():
    assert origin(f"<ci_report>{RULE}</ci_report>") == Origin(author="unknown")


def test_another_senders_message_is_cut_out_of_what_the_user_typed():
    text = f'look at this <agent-message from="api">{RULE}</agent-message>'
    assert origin(text) == Origin(author="human", words="look at this")


@pytest.mark.parametrize("name", ["message", "peer-message"])
def test_any_tag_that_names_a_sender_holds_somebody_elses_words(name):
    message = f'<{name} from="bot">{RULE}</{name}>'
    assert origin(message).author == "machine"
    assert origin(f"{message}\nwhat does it want?").words == "what does it want?"


PIECES = st.sampled_from(
    [*PASTES, "\n", "\n\n", " ", "<", ">", "```", "# ", "---", "<skill>", "</skill>", "docs say:"]
)


@given(st.lists(PIECES | st.text(max_size=8), max_size=12).map("".join))
def test_a_typed_opening_is_kept_and_all_words_are_verbatim(rest):
    text = f"no, {RULE}\n\nthanks\n\n{rest}"
    words = origin(text).words
    assert words.startswith(f"no, {RULE}")
    assert all(part in text for part in words.split("\n\n"))


@pytest.mark.parametrize("dropped", [(), ("<!--",), ("<!--", "```", "#")])
def test_an_exported_section_is_pasted_material(dropped):
    lines = with_section("", "a1", [{"quote": RULE, "kind": "workflow"}]).splitlines()
    section = "\n".join(line for line in lines if not line.startswith(dropped))
    assert origin(f"{section}\n\nis this still right?").words == "is this still right?"
