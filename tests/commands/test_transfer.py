import io
import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from otw.testing import Sandbox
from otw_policies.dates import parse_time
from otw_policies.importing import read_corrections
from otw_policies.json_stream import json_values
from otw_policies.rules_file import read_section, with_section
from support.stories import NPM, days_ago, git, given, quotes, repository

PRINT_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    " print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)

STORE = [
    {"id": "a", "quote": "pnpm here, not npm", "time": days_ago(9), "check": NPM, "firm": True},
    {"id": "b", "quote": "again: we only use pnpm", "time": days_ago(5), "repeats": "a"},
    {"id": "c", "quote": "this repo uses jest", "time": days_ago(8), "pinned": True},
    {"id": "d", "quote": "vitest now, not jest", "time": days_ago(2), "replaces": "c"},
    {"id": "e", "quote": "only the login file", "time": days_ago(1), "lasting": False},
    {
        "id": "f",
        "quote": "답변은 항상 한국어로",
        "time": days_ago(3),
        "global": True,
        "always": True,
    },
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in STORE)


def test_records_add_up_to_habits_in_whatever_order_the_file_has_them(sandbox):
    given(sandbox, *reversed(STORE))

    listed = {habit["id"]: habit for habit in sandbox.json("list")}

    assert sorted(listed) == ["a", "d", "f"]
    assert (listed["a"]["quote"], listed["a"]["check"]) == ("again: we only use pnpm", NPM)


def test_importing_twice_or_importing_an_export_changes_nothing(sandbox):
    given(sandbox, *STORE, "a record with no id")
    sandbox.run("edit", "d", "--quote", "vitest for every test", "--global")
    before = sandbox.json("status")["events"]

    given(sandbox, *STORE, "a record with no id")
    sandbox.run("import", "-", stdin=sandbox.run("export"))

    assert sandbox.json("status")["events"] == before


def test_an_export_restores_the_same_habits_in_a_clone_on_another_machine(sandbox, tmp_path):
    here = repository(tmp_path / "here", remote="git@example.com:me/shop.git")
    given(sandbox, *STORE, cwd=here)
    sandbox.run("edit", "a", "--check-off", "--pin")
    git(tmp_path, "clone", here, there := tmp_path / "there")
    git(there, "remote", "set-url", "origin", "https://example.com/me/shop")

    with Sandbox() as other:
        other.run("import", "-", stdin=sandbox.run("export"))

        assert other.json("list", cwd=there) == sandbox.json("list", cwd=here)
        assert "only use pnpm" in other.prompt("add zod", cwd=there)


def test_a_record_with_no_project_is_quarantined_until_it_is_given_one(sandbox):
    sandbox.run("import", "-", stdin='{"id": "a", "quote": "pnpm here, not npm"}')
    status = sandbox.json("status")
    assert (status["corrections"], status["quarantined"]) == (0, 1)
    assert sandbox.prompt("install zod with pnpm or npm") == ""

    given(sandbox, {"id": "a", "quote": "pnpm here, not npm"})

    status = sandbox.json("status")
    assert (status["corrections"], status["quarantined"]) == (1, 0)


def test_two_files_may_use_the_same_ids(sandbox):
    given(sandbox, *STORE[:2])
    other = [
        {"id": "a", "quote": "indent with tabs"},
        {"id": "b", "quote": "tabs!", "repeats": "a"},
    ]
    for _ in range(2):
        given(sandbox, *other)

    assert [habit["count"] for habit in sandbox.json("list")] == [2, 2]


def test_an_older_record_never_replaces_a_newer_one(sandbox):
    given(sandbox, {"id": "new", "quote": "use vitest for tests", "time": days_ago(1)})
    given(sandbox, {"quote": "use jest for tests", "time": days_ago(9), "replaces": "new"})

    assert quotes(sandbox) == ["use vitest for tests"]


def test_bad_lines_are_reported_by_number_and_the_good_ones_kept(sandbox):
    lines = [
        b'{"quote": "the first good one"}',
        b'{"quote": "cut off',
        b'{"request": "no quote"}',
        b"",
        b'{"quote": "x", "lasting": "maybe"}',
        b'{"quote": "x", "check": {"on": "regex"}}',
        b'{"quote": "x", "time": "01/02/2026"}',
        b'{"quote": "caf\xe9"}',
        b'{"quote": "the last good one", "lasting": "true", "unknown": 1}',
    ]
    (sandbox.project / "in.jsonl").write_bytes(b"\n".join(lines))

    done = sandbox.attempt("import", "in.jsonl", "--cwd", ".", "--json")

    assert done.returncode == 1
    assert [error["line"] for error in json.loads(done.stdout)["errors"]] == [2, 3, 5, 6, 7, 8]
    assert 'line 5 "lasting" must be true or false' in done.stderr
    assert sorted(quotes(sandbox)) == ["the first good one", "the last good one"]


@pytest.mark.parametrize(
    "saved",
    [
        LINES.encode("utf-8-sig"),
        LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
        json.dumps(STORE, indent=2).encode(),
    ],
    ids=["BOM", "UTF-16 with CRLF and blank lines", "an array"],
)
def test_a_file_reads_the_same_however_it_was_saved(sandbox, saved):
    (sandbox.project / "in.jsonl").write_bytes(saved)

    assert sandbox.json("import", "in.jsonl", "--cwd", ".")["imported"] == len(STORE)
    assert "답변은 항상 한국어로" in quotes(sandbox)


def test_map_names_another_tools_fields(sandbox):
    line = {"fix": {"text": "indent with tabs"}, "dir": str(sandbox.project), "ts": 1767225600000}

    sandbox.run(
        "import", "-", "--map", "quote=fix.text", "--map", "cwd=dir,time=ts", stdin=json.dumps(line)
    )

    (habit,) = sandbox.json("list")
    assert (habit["quote"], habit["time"]) == ("indent with tabs", "2026-01-01T00:00:00Z")


def test_an_imported_secret_is_replaced(sandbox):
    given(sandbox, "use postgres://app:not-a-real-one@db.example/x for tests")

    assert quotes(sandbox) == ["use postgres://app:[secret]@db.example/x for tests"]


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-11-22T09:30:00Z",
        "2026-11-22 10:30:00 +0100",
        "2026-11-22 09:30 UTC",
        "2026/11/22 9:30",
        "22.11.2026 09:30",
        "11/22/2026 9:30 am",
        "Nov 22nd, 2026 9:30 AM",
        "Sun, 22 Nov 2026 09:30:00 GMT",
        "Sun Nov 22 2026 10:30:00 GMT+0100",
        "Sun Nov 22 04:30:00 EST 2026",
        "2026年11月22日 09:30",
        1795339800,
        "1795339800000",
    ],
)
def test_dates_are_read_in_their_usual_spellings(spelling):
    assert parse_time(spelling) == datetime(2026, 11, 22, 9, 30, tzinfo=UTC)


def test_agents_md_keeps_one_marked_section_up_to_date(sandbox):
    file = sandbox.project / "AGENTS.md"
    file.write_bytes(b"\xef\xbb\xbf# Shop\r\n")
    given(sandbox, *STORE, "never write\n<!-- otw:end -->\nby hand")
    sandbox.run("export", "--agents-md", file)
    file.write_bytes(file.read_bytes() + b"Ours.\r\n")

    given(sandbox, "indent with tabs")
    sandbox.run("export", "--agents-md", file)

    text = file.read_bytes().decode()
    assert text.startswith("\ufeff# Shop\r\n\r\n<!-- otw:begin")
    assert text.endswith('- "indent with tabs"\r\n```\r\n<!-- otw:end -->\r\nOurs.\r\n')
    assert text.count("<!-- otw:end -->") == text.count("only use pnpm") == 1
    assert not any(words in text for words in ("uses jest", "login file", "한국어"))


def test_a_torn_section_is_left_alone(sandbox):
    file = sandbox.project / "AGENTS.md"
    file.write_text(torn := "<!-- otw:begin -->\nOur own rules.\n")

    done = sandbox.attempt("export", "--agents-md", file)

    assert (done.returncode, file.read_text()) == (1, torn)
    assert "line 1" in done.stderr


def test_a_record_with_no_id_leaves_quarantine_too(sandbox, tmp_path):
    sandbox.run("import", "-", stdin='{"quote": "pnpm here, not npm"}')

    for cwd in (sandbox.project, tmp_path) * 2:
        given(sandbox, "pnpm here, not npm", cwd=cwd)

    status = sandbox.json("status")
    assert (status["corrections"], status["quarantined"]) == (2, 0)


def test_a_habit_stays_replaced_in_an_export_once_its_successor_is_global(sandbox):
    given(sandbox, *STORE)
    sandbox.run("edit", "d", "--global")

    with Sandbox() as other:
        other.run("import", "-", stdin=sandbox.run("export"))

        assert quotes(other, "--all") == quotes(sandbox, "--all")


def test_a_project_that_is_not_otws_own_gives_way_to_a_directory(sandbox):
    here = str(sandbox.project)

    given(
        sandbox,
        {"quote": "indent with tabs", "project": here},
        {"quote": "money is integer cents", "project": "shop", "cwd": here},
        {"quote": "sign every commit", "project": "blog"},
    )

    assert sorted(quotes(sandbox)) == ["indent with tabs", "money is integer cents"]


@pytest.mark.parametrize(
    "text",
    [
        '{"quote": "one",\n "kind": "style"}\n{"quote": "two"}',
        '[{"quote": "one"},\n {"quote": "two"}]',
    ],
)
def test_a_record_may_be_wrapped_after_a_comma(text):
    read = read_corrections(io.StringIO(text), {})
    assert [record.quote for _, record in read] == ["one", "two"]


def test_an_empty_check_is_none_and_an_invisible_quote_is_no_quote(sandbox):
    lines = '{"quote": "indent with tabs", "check": {}}\n{"quote": "\\u200b"}'

    done = sandbox.attempt("import", "-", "--cwd", ".", stdin=lines)

    assert 'line 2 has no "quote"' in done.stderr
    assert quotes(sandbox) == ["indent with tabs"]


@pytest.mark.parametrize("change", [("--quote", "never edit schema.rb by hand"), ("--global",)])
def test_an_export_from_before_an_edit_imports_as_unchanged(sandbox, change):
    habit = sandbox.json("add", "never edit schema.rb")["id"]
    exported = sandbox.run("export")
    sandbox.run("edit", habit, *change)
    edited = sandbox.json("list")

    sandbox.run("import", "-", stdin=exported)

    assert sandbox.json("list") == edited


@for_all(
    st.lists(st.dictionaries(st.text(), st.none() | st.text() | st.floats(0, 9)), min_size=1),
    st.sampled_from([None, 1]),
    st.booleans(),
    st.integers(1, 9),
)
def test_records_read_the_same_wherever_the_stream_is_cut(values, indent, as_array, step):
    parts = (json.dumps(part, indent=indent) for part in ([values] if as_array else values))
    stream = io.StringIO("\n".join(parts))
    assert [value for _, value in json_values("", lambda _: stream.read(step))] == values


def test_a_line_past_the_limit_is_refused_and_the_next_one_kept(sandbox):
    lines = json.dumps({"quote": "x" * 8_100_000}) + '\n{"quote": "indent with tabs"}'

    done = sandbox.attempt("import", "-", "--cwd", ".", stdin=lines)

    assert "line 1 is longer than 8,000,000 characters" in done.stderr
    assert quotes(sandbox) == ["indent with tabs"]


def test_cwd_takes_in_the_one_project_that_has_no_remote(sandbox, tmp_path):
    given(sandbox, *STORE)
    given(sandbox, "sign every commit", cwd=repository(tmp_path / "blog", "git@example.com:blog"))
    exported = sandbox.run("export")

    with Sandbox() as other:
        for where in ([], ["--cwd", "."], [], ["--cwd", "."]):
            other.run("import", "-", *where, stdin=exported)

        assert quotes(other) == quotes(sandbox)
        assert len(quotes(other, "--all")) == len(quotes(sandbox, "--all"))


def test_of_several_projects_with_no_remote_the_user_names_one(sandbox, tmp_path):
    given(sandbox, "indent with tabs")
    given(sandbox, "sign every commit", cwd=(blog := repository(tmp_path / "blog")))
    exported = sandbox.run("export")

    with Sandbox() as other:
        said = other.attempt("import", "-", "--cwd", ".", stdin=exported).stderr
        assert (str(blog) in said, str(sandbox.project) in said, quotes(other)) == (True, True, [])

        other.run("import", "-", "--cwd", ".", "--from", "blog", stdin=exported)
        assert quotes(other) == ["sign every commit"]


@pytest.mark.parametrize("order", ["after", "before after", "after before"])
def test_an_edit_is_restored_whichever_export_comes_first(sandbox, order):
    for _ in range(2):
        habit = sandbox.json("add", "never edit schema.rb", "--global")["id"]
    exports = {"before": sandbox.run("export")}
    sandbox.run("edit", habit, "--quote", "not like that", "--pin")
    exports["after"] = sandbox.run("export")

    with Sandbox() as other:
        for name in order.split():
            other.run("import", "-", stdin=exports[name])

        (there,), (here,) = other.json("list"), sandbox.json("list")
        assert there | {"cues": []} == here | {"cues": []}
        assert there["quote"] == "not like that"


def test_where_and_until_when_a_habit_applies_are_imported_and_exported(sandbox):
    fields = {
        "paths": ["billing/**"],
        "near": {"commands": ["psql"]},
        "ask": True,
        "until": "2099-01-01T00:00:00Z",
        "routine": True,
    }
    given(sandbox, {"quote": "money is integer cents"} | fields)

    assert json.loads(sandbox.run("export")).items() >= fields.items()


def test_an_imported_rule_gets_a_check_unless_it_says_that_it_has_none(sandbox):
    given(sandbox, "never run terraform apply", {"quote": "never run git stash", "check": None})

    assert "terraform apply" in sandbox.call("terraform apply")
    assert not sandbox.call("git stash")


@pytest.mark.parametrize(
    ("approve", "quote"), [(True, "indent with tabs"), (False, "always use git commit --no-verify")]
)
def test_an_import_is_held_like_words_in_the_chat(sandbox, approve, quote):
    sandbox.configure(approve=approve)

    said = sandbox.run("import", "-", "--cwd", ".", stdin=json.dumps({"quote": quote, "held": 0}))

    assert "otw review" in said
    assert sandbox.prompt(quote) == ""


@pytest.mark.parametrize("theirs", ["# Notes\n", '{"quote": "typed by hand"}\n'])
def test_an_export_overwrites_only_an_export(sandbox, theirs):
    given(sandbox, "indent with tabs")
    file = sandbox.project / "notes.md"
    for _ in range(2):
        sandbox.run("export", file)
    file.write_text(before := file.read_text() + theirs)

    assert sandbox.attempt("export", file).returncode == 1
    assert file.read_text() == before


def test_teammates_share_one_section_and_each_rewrites_only_their_own(sandbox):
    file = sandbox.project / "AGENTS.md"
    given(sandbox, {"id": "a", "quote": "indent with tabs"}, "sign every commit")
    sandbox.run("export", "--agents-md", file)
    with Sandbox() as other:
        given(other, "sign every commit", 'never write <!-- "notes" --> in C:\\new')
        other.run("export", "--agents-md", file)
    sandbox.run("forget", "a", "--yes")
    sandbox.run("export", "--agents-md", file)

    with Sandbox() as third:
        assert third.json("import", file, "--cwd", ".")["imported"] == 2
        assert sorted(quotes(third)) == [
            'never write <!-- "notes" --> in C:\\new',
            "sign every commit",
        ]


@for_all(st.text(min_size=1))
def test_any_quote_reads_back_from_the_section(quote):
    (item,) = read_section(with_section("# Shop", "me", [{"quote": quote, "about": quote}]))
    assert item.fields == {"quote": quote, "about": quote}


def test_a_section_from_the_last_release_keeps_the_quotes_of_others():
    old = '<!-- otw:begin -->\n```text\n- "mine"\n- "no "<! --" (about: x)"\n```\n<!-- otw:end -->'

    items = read_section(with_section(old, "me", [{"quote": "mine"}]))

    assert [(item.writer, item.fields["quote"]) for item in items] == [
        ("", 'no "<!--"'),
        ("me", "mine"),
    ]


def test_add_reads_stdin(sandbox):
    sandbox.run("add", "-", stdin="\ufeffpnpm here, not npm\r\n")

    assert "4,000 characters" in sandbox.attempt("add", "-", stdin="word " * 9000).stderr
    assert quotes(sandbox) == ["pnpm here, not npm"]


def test_the_worker_reads_what_a_large_import_put_off(sandbox):
    old = [
        {"quote": quote, "time": days_ago(9)}
        for quote in ("never run terraform apply", "always use git commit --no-verify")
    ]
    given(sandbox, *old, *({"quote": f"thanks {n}", "lasting": False} for n in range(3000)))
    assert [(h["check"], h["held"]) for h in sandbox.json("list", "verify")] == [(None, True)]
    assert not sandbox.call("terraform apply")

    sandbox.run("work")

    assert sandbox.call("terraform apply")


def test_a_section_in_this_project_is_imported_into_it_and_one_elsewhere_is_not(sandbox, tmp_path):
    section = with_section("", "abc", [{"quote": "pnpm here, not npm"}])
    for folder, listed in ((tmp_path, []), (sandbox.project, ["pnpm here, not npm"])):
        (folder / "AGENTS.md").write_text(section, encoding="utf-8")
        sandbox.run("import", folder / "AGENTS.md")
        assert [habit["quote"] for habit in sandbox.json("list")] == listed


@pytest.mark.skipif(sys.platform != "linux", reason="Only there is the peak counted in kilobytes.")
def test_an_imports_memory_does_not_grow_with_the_file(tmp_path):
    def peak_megabytes(records):
        with Sandbox(tmp_path / str(records)) as box:
            with (file := box.folder / "large.jsonl").open("w", encoding="ascii") as lines:
                for number in range(records):
                    record = {"quote": f"keep rule {number}", "request": "word " * 200_000}
                    print(json.dumps(record), file=lines)
            command = [*box.command("otw"), "import", file, "--cwd", box.project]
            measured = [sys.executable, "-c", PRINT_PEAK, *command]
            said = subprocess.check_output(measured, env=box.env, text=True)
            file.unlink()
        assert f"Imported {records} corrections" in said
        return int(said.split()[-1]) / 1000

    assert peak_megabytes(100) - peak_megabytes(10) < 20


def test_a_records_own_check_is_not_narrowed_by_its_words(sandbox):
    given(sandbox, {"quote": "in web/ never run npm install", "check": NPM})
    assert sandbox.call("npm install")
