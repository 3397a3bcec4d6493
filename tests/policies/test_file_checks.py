import pytest

from otw_policies.checks.globs import matches_path
from otw_policies.checks.playing import play
from otw_policies.checks.scene import Scene
from support.tool_calls import ROOT, file_check, finish_check, shell, write

PRINTS = file_check("src/**/*.py", contains="print(")


def sent_back(check, call, answer=None):
    return bool(play(check, [call], answer, scene=Scene(ROOT)))


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("*.py", "a/b/.c.py", "a/b.pyc"),
        ("/setup.py", "setup.py", "a/setup.py"),
        ("src/*.py", "./src/a.py", "src/a/b.py"),
        ("src/*.py", f"{ROOT}/lib/../src/a.py", "lib/src/a.py"),
        ("src/**/*.py", "src/a.py", "srcs/a.py"),
        ("src/**", "src/a/b", "src"),
        ("vendor", "a/vendor/b.go", "a/vendors/b.go"),
        ("build/", "a/build/b", "a/build"),
        ("**/migrations/*.py", "migrations/1.py", "a/migrations/b/1.py"),
        ("db/migrate", "db/migrate/1.rb", "db/migrate.rb"),
        ("*_test.go", "a/b_test.go", "a/test.go"),
        ("*.pb.*", "a.pb.go", "a.pb"),
        ("ab*ba", "abba", "aba"),
        ("v?.[ch]", "v1.h", "v10.h"),
        ("[!a]*.c", "b.c", "a.c"),
        ("*.{ts,tsx}", "a.tsx", "a.js"),
        ("app/[slug]/*", "app/[slug]/page.tsx", "app/slug/page.tsx"),
        ("\\#notes", "#notes", "notes"),
        ("src\\gen\\*.cs", "src/gen/a.cs", "src/a.cs"),
        (".env", "/elsewhere/.env", ".env.example"),
        ("src/**", f"{ROOT}/src/a", f"{ROOT}-old/src/a"),
        ("src/**", "src/a", "../src/a"),
        ("tmp", "tmp/a", "/tmp/a"),
        ("Makefile", "Makefile", "makefile"),
        ("~/.zshrc", "/home/me/.zshrc", ".zshrc"),
    ],
)
def test_paths_follow_gitignore_patterns(pattern, hit, miss):
    assert matches_path([pattern], hit, root=ROOT)
    assert not matches_path([pattern], miss, root=ROOT)


def test_a_later_pattern_can_make_an_exception():
    patterns = [".env*", "!.env.example"]
    assert matches_path(patterns, ".env.local", root=ROOT)
    assert not matches_path(patterns, ".env.example", root=ROOT)


@pytest.mark.parametrize("path", ["c:\\shop\\SRC\\a.cs", "src\\a.cs", "/c/Shop/src/a.cs"])
def test_windows_paths_match_in_any_spelling(path):
    assert matches_path(["Src/*.cs"], path, root="C:\\Shop")
    assert not matches_path(["Src/*.cs"], "D:\\Shop\\src\\a.cs", root="C:\\Shop")


@pytest.mark.parametrize(
    "pattern", ["*a" * 40 + "b", "**/a/" * 40 + "b", "{a,c}" * 40, "?*" * 40 + "b"]
)
def test_a_pattern_that_would_backtrack_still_ends(pattern):
    assert not matches_path([pattern], "a/" * 100 + "a" * 200, root=ROOT)


def test_an_edit_must_add_the_text():
    assert sent_back(PRINTS, write("src/a.py", "print(1)\nprint(2)", "print(1)"))
    assert not sent_back(PRINTS, write("src/a.py", "print(2)", "print(1)"))
    assert not sent_back(PRINTS, write("scripts/a.py", "print(1)"))


@pytest.mark.parametrize(
    ("line", "hit"),
    [
        ("cat > src/a.py <<'EOF'\nprint(1)\nEOF", True),
        ("cat <<EOF >> src/a.py\nprint(1)\nEOF", True),
        ("cat <<EOF | sudo tee -a src/a.py >/dev/null\nprint(1)\nEOF", True),
        ("cd src && echo 'print(1)' >a.py", True),
        ("printf 'print(1)' | tee src/a.py", True),
        ("sed -i 's/log(/print(/' src/a.py", True),
        ("sed -i '' -e 's/log(/print(/g' src/a.py", True),
        ("Set-Content -Value 'print(1)' -Path src\\a.py", True),
        ("@'\nprint(1)\n'@ | Out-File src/a.py", True),
        ("sed -i 's/print(/log(/' src/a.py", False),
        ("sed 's/log(/print(/' src/a.py", False),
        ("(cd src); echo 'print(1)' > a.py", False),
        ("cd /tmp && echo 'print(1)' > src/a.py", False),
        ("python - > src/a.py <<EOF\nprint(1)\nEOF", False),
        ("grep 'print(' src/a.py > src/b.py", False),
        ("echo 'print(1) > src/a.py'", False),
    ],
)
def test_a_write_by_the_shell_counts_where_its_text_shows(line, hit):
    assert sent_back(PRINTS, shell(line)) is hit


@pytest.mark.parametrize(
    ("line", "hit"),
    [
        ("cp .env.example .env", True),
        ("touch .env", True),
        (": > .env", True),
        ("cp .env /tmp/saved", False),
        ("cat .env 2>&1", False),
        ("sort < .env", False),
    ],
)
def test_reading_a_protected_file_is_not_writing_it(line, hit):
    assert sent_back(file_check(".env"), shell(line)) is hit


def test_a_finish_check_watches_the_projects_files_and_sends_no_call_back():
    check = finish_check("pytest", paths="*.py")
    assert sent_back(check, write("src/a.py"), "Done.")
    assert sent_back(check, shell("sed -i s/a/b/ a.py"), "Done.")
    assert not sent_back(check, write("README.md"), "Done.")
    assert not sent_back(check, write("/tmp/scratch.py"), "Done.")
    assert not sent_back(check, write("src/a.py"))


def test_outside_the_root_a_wildcard_matches_nothing():
    assert not matches_path(["*.py", "**/*.py", "**"], "/tmp/scratch.py", root=ROOT)
