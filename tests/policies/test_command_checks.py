import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_policies.checks.playing import play
from support.tool_calls import command_check, finish_check, mcp, shell, tool_check, write

PIP = command_check("pip install")
SIGNED = command_check("git commit", unless=["-s", "--signoff"])
FORCE = command_check("git push", contains=["--force", "-f"], unless="--force-with-lease")
TRAILER = command_check("git commit", contains="Co-Authored-By")
HOOKS = command_check("git commit", contains="--no-verify")
CHANGESET = command_check("gh pr create", first="pnpm changeset")


def sent_back(check, *lines):
    return bool(play(check, [shell(line) for line in lines]))


@pytest.mark.parametrize(
    "line",
    [
        "pip install x",
        "cd api&&pip install x",
        "false || pip install x",
        "yes | pip install x",
        "make |& tee log; pip install x",
        "sleep 1 & pip install x",
        "ls\r\npip install\r\n",
        "pip \\\n  install x",
        "\\pip install x",
        "'pip' \"install\" x",
        "A=1 B='x y' pip install x",
        "PATH+=:/opt pip install x",
        ">log 2>&1 pip install x",
        "pip 2>/dev/null install x",
        ".venv/bin/pip install x",
        '"$VENV"/bin/pip install x',
        "${VENV}/bin/pip install x",
        "pip -q --no-cache-dir install x",
        "pip --proxy localhost:3128 install x",
        "sudo -H -u app pip install x",
        "sudo -- env -u HOME A=1 nice -n 5 pip install x",
        "timeout -s KILL 5m pip install x",
        "/usr/bin/time -f %e pip install x",
        "cat list | xargs -n 1 -I {} pip install {}",
        "flock /tmp/lock pip install x",
        "watch -n 5 'pip install x'",
        "command pip install x",
        "find . -name '*.whl' -exec pip install {} \\;",
        "(cd api; (pip install x))",
        "{ pip install x; } > log",
        "if ! pip install x; then exit 1; fi",
        "if [ -f r.txt ]; then pip install -r r.txt; fi",
        "while read p; do pip install $p; done < list",
        "for ((i=0; i<3; i++)); do pip install x; done",
        "case $1 in a) pip install x;; esac",
        "(case $1 in a) ls;; esac); pip install x",
        'echo "got: $(pip install x)"',
        "echo `pip install x`",
        "diff <(pip install x) old",
        "echo $((1 << 2))\npip install x",
        "echo ${#list} a#b; pip install x",
        "# it's needed\npip install x",
        "echo $'it\\'s'; pip install x",
        "cat <<A <<-'B'\nit's\nA\n\tone\n\tB\npip install x",
        "cat <<EOF && pip install x\ntext\nEOF",
        "bash -lc 'pip install x'",
        "bash -euo pipefail -c 'pip install x'",
        "sudo sh -c \"bash -c 'pip install x'\"",
        "bash <<EOF\npip install x\nEOF",
        'eval "pip install x"',
        "C:\\Python312\\Scripts\\pip.exe install x",
        '& "C:\\Program Files\\Python\\PIP.EXE" install x',
        "$env:CI = 1; $out = pip install x",
        "if ($?) { pip install x }",
        "$names | ForEach-Object { pip install $_ }",
        "pip `\n  install x",
        'powershell.exe -NoProfile -Command "cd api; pip install x"',
        "cmd /c pip install x",
    ],
)
def test_a_command_is_found_wherever_the_line_runs_it(line):
    assert sent_back(PIP, line)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "uv pip install x",
        "pipx install x",
        "pip installer",
        "pip show install",
        "pip --quiet help install",
        "pip list | grep install",
        "echo pip install x",
        "echo 'a; pip install x'",
        'echo "a \\" ; pip install x"',
        "echo a \\; pip install x",
        "echo '$(pip install x)' '`pip install x`'",
        'echo "\\$(pip install x) \\`pip install x\\`"',
        "ls # ; pip install x",
        "cat <<EOF\npip install x\nEOF",
        "cat <<\\EOF\nEOF_NOT\npip install x\nEOF",
        "cat <<< 'pip install x'",
        "python - <<'PY'\nprint(1)\npip install x\nPY",
        "git commit -m \"$(cat <<'EOF'\n1) don't\npip install x\nEOF\n)\"",
        'CMD="pip install x"',
        "steps=(pip install x)",
        "for word in pip install; do echo $word; done",
        "alias i='pip install'",
        "command -v pip install",
        "sudo -u pip install x y",
        "xargs grep 'pip install'",
        "bash setup.sh -c 'pip install x'",
        "bash -c 'echo \"pip install x\"'",
        "docker run img pip install x",
        "ssh box 'pip install x'",
        "@'\nit's\npip install x\n'@ | Set-Content notes.txt",
    ],
)
def test_a_mention_of_a_command_is_not_a_run(line):
    assert not sent_back(PIP, line)


@pytest.mark.parametrize(
    ("phrase", "hit", "miss"),
    [
        ("sudo", "cd x && sudo make install", "visudo -c"),
        ("sudo pip", "sudo -H pip install x", "pip install x"),
        ("git commit", "git -C api -c a=b commit", "git -C commit status"),
        ("git push", "git --no-pager push", "git --no-pager stash push"),
        ("git add .", "git add -v .", "git add ./src"),
        ("git add -A", "git add src -A", "git add -p"),
        ("git push --force", "git push origin main --force", "git push --force-with-lease"),
        ("git reset --hard", "git reset HEAD~1 --hard", "git reset --soft HEAD~1"),
        ("git checkout --", "git checkout -- a.py", "git checkout -b x"),
        ("git stash drop", "git stash drop -q", "git stash list"),
        ("git branch -D", "git branch -D x", "git branch -d x"),
        ("rm -rf", "rm -f -r build", "rm -f build"),
        ("rm -rf /", "rm -rf /", "rm -rf /tmp/x"),
        ("kubectl delete", "kubectl -n prod delete pod x", "kubectl -n prod get pod delete"),
        ("terraform apply", "terraform -chdir=prod apply", "terraform plan -out apply"),
        ("docker compose down", "docker compose -f a.yml down", "docker compose logs down"),
        ("cargo publish", "cargo +nightly publish", "cargo test publish"),
        ("aws s3 rm", "aws --profile prod s3 rm s3://b", "aws s3 ls rm"),
        ("pnpm dev", "pnpm --filter web dev", "pnpm --filter dev build"),
        ("pnpm add dayjs", "pnpm add -D dayjs@1", "pnpm add dayjs-x"),
        ("npx prisma", "npx -y prisma@6 generate", "npx -y tsx prisma"),
        ("pytest", "pytest -x", "uv run pytest -x"),
        ("pytest", "time pytest", "pytest() { echo; }"),
        ("pytest", "case $1 in a) pytest;; esac", "case $1 in a) ls;; pytest) ls;; esac"),
        ("python -m pip", "python -u -m pip list", "python -m venv pip"),
        ("python -c", "python -c 'print(1)'", "python run.py -c conf"),
        ("python manage.py flush", "python ./manage.py flush", "python manage.py check"),
        ("./gradlew clean", "cd app && ./gradlew --offline clean", "./gradlew cleanTest"),
        ("scripts/deploy.sh", "bash ./scripts/deploy.sh", "cat scripts/deploy.sh"),
        ("scripts/deploy.sh", "cd scripts && ./deploy.sh", "bash -n scripts/deploy.sh"),
        ("/usr/bin/python3", "/usr/bin/python3 a.py", ".venv/bin/python3 a.py"),
        ("go test -v", "go test ./... -v", "go test -vet off"),
        ("rails db:drop", "RAILS_ENV=test bin/rails db:drop", "bin/rails db:migrate"),
        ("Remove-Item", "remove-item x -Recurse", "Get-Help Remove-Item"),
    ],
)
def test_starts_matches_whole_words_past_options(phrase, hit, miss):
    assert sent_back(command_check(phrase), hit)
    assert not sent_back(command_check(phrase), miss)


@pytest.mark.parametrize(
    ("check", "hit", "miss"),
    [
        (SIGNED, "git commit -m 'use -s'", "git commit -s -m x"),
        (SIGNED, "git status -s && git commit -am x", "git commit -sm x"),
        (SIGNED, "git commit -S -m x", "git commit --signoff=yes"),
        (SIGNED, "git commit -s; git commit", "sudo git commit -s"),
        (FORCE, "git push -uf origin x", "git push origin my-feature"),
        (FORCE, "git push --force", "git push --force-with-lease=x"),
        (FORCE, "git push -f # once", "git push # not --force"),
        (HOOKS, "git commit -m x --no-verify", "git commit -m 'ban --no-verify'"),
        (TRAILER, "git commit -m 'Co-authored-by: A'", "git commit -m x; echo Co-Authored-By"),
        (TRAILER, "git commit -F- <<E\nCo-Authored-By: A\nE", "cat <<E\nCo-Authored-By\nE"),
        (command_check(contains="HUSKY=0"), "HUSKY=0 git commit", "git commit"),
        (command_check("psql", contains="DROP TABLE"), "psql -c 'drop table a'", "psql -l"),
        (command_check("helm", contains="-n prod"), "helm -n prod list", "helm -n dev list"),
        (command_check("rspec", unless="RAILS_ENV=test"), "rspec", "RAILS_ENV=test rspec"),
        (command_check("gh pr", unless="--base dev"), "gh pr create", "gh pr create --base=dev"),
        (CHANGESET, "gh pr create; pnpm changeset", "pnpm changeset && gh pr create"),
    ],
)
def test_conditions_see_only_the_matched_command(check, hit, miss):
    assert sent_back(check, hit)
    assert not sent_back(check, miss)


def test_a_prerequisite_from_earlier_in_the_session_counts():
    assert not sent_back(CHANGESET, "pnpm run changeset", "gh pr create")
    assert sent_back(CHANGESET, "pnpm install", "gh pr create")


@pytest.mark.parametrize(
    ("line", "met"),
    [
        ("cd api && pytest -q | tail", True),
        ("uv run --with pytest-cov pytest", True),
        ("uv run --frozen python -m pytest", True),
        ("python3.12 -m pytest", True),
        ("poetry run pytest", True),
        ("docker compose exec -T web pytest", True),
        ("make -j4 test", True),
        ("npm run test", True),
        ("pip install pytest", False),
        ("uv add pytest", False),
        ("uv run --with pytest ruff check", False),
        ("python -m pip install pytest", False),
        ("echo run pytest", False),
        ("pytest --version", False),
        ("make build", False),
    ],
)
def test_a_finish_check_is_met_through_runners(line, met):
    check = finish_check("pytest", "make test", "npm test")
    assert (not play(check, [write("a.py"), shell(line)], "Done.")) is met


def test_only_a_command_is_read_as_one():
    assert not play(PIP, [write("a.sh", "pip install x")])
    search = shell("pip install").replace(action="other")
    assert not play(PIP, [search])


@pytest.mark.parametrize(
    ("name", "tool", "hit"),
    [
        ("mcp__github__merge", "mcp__github__merge", True),
        ("mcp__github__merge", "mcp__github__merge_queue", False),
        ("mcp__github__merge", "mcp__gitlab__merge", False),
        ("merge", "mcp__gitlab__merge", True),
    ],
)
def test_a_tool_check_matches_an_mcp_call_by_name(name, tool, hit):
    assert bool(play(tool_check(name), [mcp(tool)])) is hit


PIECES = [*"'\"`\\$(){}<>|&;#=\n -", "$(", "<<", "$'", "@'\n", "E", "case ", "eval ", "sh -c "]
PIECES += ["sudo ", "cd ", "tee ", "sed -i ", "cp ", "timeout ", "find -exec ", "Out-File "]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_nothing_after_a_command_can_hide_it(noise):
    line = f"pip install x\n{noise}"
    assert sent_back(PIP, line)


@pytest.mark.parametrize("piece", ["(", "$(", '"$(', "<(", "eval ", "sudo ", "`", "cd a;", "<<a "])
def test_endless_nesting_is_cut_short(piece):
    assert sent_back(PIP, "pip install x;" + piece * 3000)


@pytest.mark.parametrize(
    "before", [f"cat > a.txt <<'E'\n{'text ' * 40_000}\nE\n", "ls;" * 3000], ids=len
)
def test_no_length_hides_a_command(before):
    assert sent_back(PIP, f"{before}pip install x")


def test_a_short_option_is_found_with_its_value_attached():
    assert sent_back(command_check("make", contains="-j"), "make -j8")
    assert not sent_back(command_check("make", contains="-j"), "make build-java --keep-going")


@pytest.mark.parametrize(
    ("phrase", "line"),
    [
        ("pip install", "su app -c 'pip install x'"),
        ("git add .", "git add ./"),
        ("rm -rf data", "rm -rf ./data/"),
        ("rm -rf", "rm -Rf data"),
    ],
)
def test_another_spelling_is_the_same_command(phrase, line):
    assert sent_back(command_check(phrase), line)
