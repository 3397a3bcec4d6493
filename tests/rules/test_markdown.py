"""What counts as a rule in a file, and what a hookify rule becomes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw.api import Remark
from otw_events.encode import plain
from otw_hostadapters.claude import hookify
from otw_policies.rules.markdown import read_markdown
from otw_policies.rules_file import with_section


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("# Shop\n\nA shop built with Django.\n\n- **Never** run `x`.", {5: "**Never** run `x`."}),
        ("The API is slow. Use the cache. It is warm.", {1: "Use the cache. It is warm."}),
        ("Never push.\nAlways sign\ncommits.", {1: "Never push.", 2: "Always sign\ncommits."}),
        ("`gen/` is generated. Never edit it.", {1: "`gen/` is generated. Never edit it."}),
        ("- Use pnpm. Except in `old/`, use npm.", {1: "Use pnpm. Except in `old/`, use npm."}),
        (
            "## Don'ts\n- Push to main\n- Never rebase",
            {2: "Don'ts: Push to main", 3: "Never rebase"},
        ),
        ("- Use tabs\n-\xa0Use\xa0uv", {1: "Use tabs", 2: "Use\xa0uv"}),
        ("Never:\n\n1. `git stash`", {3: "Never: `git stash`"}),
        ("## Do's and don'ts\n- Use tabs", {2: "Use tabs"}),
        ("Before you commit:\n- Run `make`", {2: "Before you commit: Run `make`"}),
        ("Always lint first:\n```sh\nmake lint\n```", {1: "Always lint first: `make lint`"}),
        ("## Code style\n- Two spaces, single quotes", {2: "Two spaces, single quotes"}),
        ("> [!WARNING]\n> Never drop a table.", {2: "Never drop a table."}),
        ("| Tool | Rule |\n|-|-|\n| npm | never use |\n| uv | fast |", {3: "npm | never use"}),
        ("- 不要直接推送到 main。\n- 这是一个商店。", {1: "不要直接推送到 main。"}),
        ("# Never run this\n```\nnever run rm\n```\n    never indent\n<!-- never hide -->", {}),
        ("- Build: `make`\n- `make test` - Run the tests\n- Test files live in `tests/`", {}),
        ("The cache never expires.\n\n## Examples\n- Never say never", {}),
        ("Never do this:\n```sh\ncd /\nmake\n```\n## Benefits\n- Avoid waiting", {}),
        ("It looks as if you were never here:\n- Stop servers", {2: "Stop servers"}),
        ("## Rules\n1. Quality\n   - Type hints on all code", {3: "Type hints on all code"}),
        ("Jobs live in `q/`. Add new jobs there.", {1: "Jobs live in `q/`. Add new jobs there."}),
        ("`db.py` has the SQL. No SQL elsewhere.", {1: "`db.py` has the SQL. No SQL elsewhere."}),
        (with_section("", "me", [{"quote": "never run npm"}]), {}),
    ],
)
def test_rules_are_told_from_prose_headings_and_samples(text, rules):
    assert {rule.line: rule.quote for rule in read_markdown(text).rules} == rules


@pytest.mark.parametrize(
    ("front", "paths"),
    [
        ('paths:\n  - "src/**/*.{ts,tsx}"\n  - **/*.py', ("src/**/*.{ts,tsx}", "**/*.py")),
        ("description: Note: ours\nglobs: *.ts, web/*.{js,jsx}", ("*.ts", "web/*.{js,jsx}")),
        ('globs: ["a/**", "b/**"]', ("a/**", "b/**")),
        ("globs: *.ts\nalwaysApply: true", ()),
        ("applyTo: '**/*.rb,db/**'", ("**/*.rb", "db/**")),
        ('applyTo: "**"', ()),
    ],
)
def test_a_files_globs_become_paths(front, paths):
    (rule,) = read_markdown(f"---\n{front}\n---\nUse tabs.").rules
    assert (rule.paths, rule.line) == (paths, front.count("\n") + 4)


def test_imports_are_not_looked_for_in_code():
    text = "See @docs/a.md, `@b.md` and me@example.md.\n```\n@c.md\n```\n@.env @package.json"
    assert read_markdown(text).imports == ("docs/a.md",)


@given(
    st.lists(st.sampled_from([*"\n:`.->#| ", "\n\n", "- ", "Never", "Use x", "```", "<!--", "-->"]))
)
def test_any_rule_ends_in_words_that_stand_in_the_file(pieces):
    text = "Never push.\n\n" + "".join(pieces)
    rules = read_markdown(text).rules
    assert rules[0].quote == "Never push."
    assert all(rule.quote and 1 <= rule.line <= text.count("\n") + 1 for rule in rules)


def _hookify(front):
    return hookify.otw_read_rules(f"---\nname: ours\n{front}\n---\n\nNot that!\n")


@pytest.mark.parametrize(
    ("front", "check"),
    [
        (r"pattern: rm\s+-rf|mkfs", {"on": "command", "contains": ["rm -rf", "mkfs"]}),
        (r"pattern: ^(npm|yarn) add", {"on": "command", "starts": ["npm add", "yarn add"]}),
        (
            r'pattern: "git\s+push.*--force"',
            {"on": "command", "starts": ["git push"], "contains": ["--force"]},
        ),
        (
            "conditions:\n  - field: file_path\n    operator: regex_match\n    pattern: \\.tsx?$\n"
            "  - field: new_text\n    operator: contains\n    pattern: console.log(",
            {"on": "file", "paths": ["**/*.tsx", "**/*.ts"], "contains": ["console.log("]},
        ),
    ],
)
def test_a_hookify_pattern_becomes_a_check(front, check):
    event = "bash" if check["on"] == "command" else "file"
    (rule,) = _hookify(f"event: {event}\naction: block\n{front}").rules
    assert (rule.quote, plain(rule.check), rule.firm) == ("Not that!", check, True)


@pytest.mark.parametrize(
    ("front", "reason"),
    [
        ("event: bash\npattern: chmod [0-7]+", "[0-7]"),
        ("event: bash\npattern: push(?!-lease)", "(?"),
        ("event: bash\npattern: curl.*\\|\\s*sh", "several commands"),
        ("event: stop\npattern: .*", "stop"),
    ],
)
def test_a_hookify_pattern_that_cannot_be_expressed_is_named(front, reason):
    read = _hookify(front)
    assert read.rules[0].check is None
    assert (read.remarks[0].line, reason in read.remarks[0].text) == (4, True)


def test_a_hookify_rule_that_is_off_or_broken_gives_none():
    assert _hookify("enabled: false\nevent: bash\npattern: rm").rules == ()
    assert isinstance(_hookify("event: [bash"), Remark)
