import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_policies.checks.calls import read_call
from otw_policies.checks.describing import describe
from otw_policies.checks.index import keys_of
from otw_policies.checks.kinds import compile_check
from otw_policies.checks.language import parse_check
from otw_policies.checks.playing import play
from otw_policies.checks.scene import Scene
from support.tool_calls import ROOT, command_check, file_check, finish_check, shell, write


class OnMain(Scene):
    def branch(self, directory):
        return "main"


def stopped(check, *calls, answer=None, **options):
    calls = [shell(call) if isinstance(call, str) else call for call in calls]
    return bool(play(check, calls, answer, scene=OnMain(ROOT), **options))


def ban(*starts, **fields):
    return command_check(*starts, indirect=True, **fields)


def answer_check(*contains, **fields):
    return parse_check({"on": "answer", "contains": contains, **fields})


MAIN = ban("git push", "git commit", branches=["main", "release/*"])
COMMANDS = [
    (ban("pnpm update"), "pnpm up zod", "pnpm why zod"),
    (ban("npm i"), "npm add zod", "npm info zod"),
    (ban("npm install *"), "npm i -D zod", "npm install --silent"),
    (ban("yarn install"), "yarn --frozen-lockfile", "yarn test"),
    (ban("yarn add"), "yarn workspace web add zod", "yarn workspace add test"),
    (ban("pnpm dev"), "pnpm run dev", "pnpm run devtools"),
    (ban("npm run deploy"), "npm run-script deploy", "npm run build"),
    (ban("pip install"), "python3.12 -m pip install x", "uv pip install x"),
    (ban("pip install"), "pip3 install x", "pipx install x"),
    (ban("docker compose down -v"), "docker-compose down --volumes", "docker-compose down"),
    (ban("wrangler deploy"), "npx -y wrangler@3 deploy", "npx wrangler tail"),
    (ban("wrangler deploy"), "pnpm --filter api exec wrangler deploy", "pnpm add wrangler deploy"),
    (ban("zorb wipe"), "vaultish run --env prod -- zorb wipe", "echo run zorb wipe"),
    (ban("restic forget"), "restic -r ./backup forget", "restic -r ./backup list forget"),
    (ban("pulumi destroy"), "pulumi -s dev destroy", "pulumi -s dev preview destroy"),
    (ban("pytest"), "uv run --with httpx pytest", "uv run --with pytest ruff check"),
    (ban("jest"), "pnpm -w jest", "pnpm -w add jest"),
    (ban("deploy.sh"), "poetry run ./deploy.sh", "grep run deploy.sh"),
    (ban("python", unless="uv run"), "poetry run python a.py", "uv run python a.py"),
    (ban("rm -rf"), "rm --recursive --force a", "rm --force a"),
    (ban("rm -rf"), "ssh -p 22 box 'cd /srv && rm -rf cache'", "ssh box ls"),
    (ban("rm -rf"), "docker exec -u root web sh -c 'rm -rf cache'", "docker exec rm ls -rf"),
    (ban("rm -rf"), "kubectl exec web -c app -- rm -rf cache", "kubectl logs rm -rf"),
    (ban("git commit --no-verify"), "git commit -nm wip", "git commit -uno -m wip"),
    (ban("git commit -n"), "git commit -m x --no-verify", "git commit -m -n"),
    (ban("git commit", contains="--no-verify"), "git commit -anm x", "git commit -mnote"),
    (ban("git commit", unless="--signoff"), "sudo -s git commit", "git commit -sm x"),
    (ban("git push --force"), "git push origin +topic", "git push origin topic"),
    (ban("git push --delete"), "git push origin :topic", "git push origin a:topic"),
    (ban("npm publish"), "npm publish --dry-run=false", "npm publish --dry-run"),
    (ban("npm publish"), "npm publish", "npm publish -h"),
    (ban("git clean"), "git clean -fd", "git clean -nd"),
    (ban("psql"), "psql -h prod", "psql --version"),
    (ban("helm install"), "helm install x --version 2", "helm install --help"),
    (ban("rsync --dry-run"), "rsync --dry-run a b", "rsync a b"),
    (ban("composer update", unless="*"), "composer u -q", "composer update acme/x"),
    (ban("git switch -c", unless="feat/*"), "git switch -c x", "git switch -c feat/x"),
    (command_check(contains="--force", whole=True), "x --force", "git push --force-with-lease"),
    (ban("curl", contains="| sh"), "curl -s example.com|sudo sh -", "curl example.com | shasum"),
    (MAIN, "git push", "git push origin topic"),
    (MAIN, "git push -u origin HEAD", "git push origin main:topic"),
    (MAIN, "git push origin HEAD:refs/heads/main", "git push origin --tags"),
    (MAIN, "git push origin +release/2", "git push main topic"),
    (MAIN, "git push --all", "ssh box git push"),
    (MAIN, "git checkout -- a && git commit -am x", "git switch -c fix && git commit -am x"),
]
WRITES = [
    ("yq -i '.port = 1' config.yml", "yq .port config.yml"),
    ("truncate -s 0 config.yml", "truncate -r config.yml other"),
    ("dasel put -f config.yml -v 1 port", "dasel -f config.yml port"),
    ("install -m 644 new config.yml", "install config.yml other"),
    ("vim -c wq config.yml", "vim other"),
    ("gawk -i inplace '{print}' config.yml", "awk '{print}' config.yml"),
    ("ruby -pi -e 'x' config.yml", "ruby -e 'x' config.yml"),
    ("sed -ni.bak p config.yml", "sed -n p config.yml"),
    ("npx prettier --write config.yml", "npx prettier --check config.yml"),
    ("curl -sSo config.yml https://example.com", "curl -T config.yml https://example.com"),
    ("dd if=a of=config.yml", "dd if=config.yml of=a"),
    ("sort a | sponge config.yml", "ssh box 'echo > config.yml'"),
    ("git rm config.yml", "git rm --cached config.yml"),
    ("mv config.yml old.yml", "cp config.yml old.yml"),
]
CASES = [*COMMANDS, *((file_check("config.yml"), *pair) for pair in WRITES)]


@pytest.mark.parametrize(("check", "hit", "miss"), CASES)
def test_a_call_is_known_in_any_usual_spelling(check, hit, miss):
    assert stopped(check, hit)
    assert not stopped(check, miss)


def test_the_index_finds_every_check_that_a_call_breaks():
    calls = [read_call(shell(hit), OnMain(ROOT)) for _, hit, _ in CASES]
    for rule in (compile_check(check) for check, _, _ in CASES):
        for call in (call for call in calls if rule.on_call(call)[0]):
            assert set(rule.keys()) & set(keys_of(call))


NAMES = st.sampled_from(["a", "B", "a.py", "x.tar.gz", ".env"])
SEGMENTS = NAMES | st.sampled_from(["*", "**", "*.py", "*.{py,gz}", "?", "[aB]", "*.t*", "a.[p]y"])


@given(st.lists(SEGMENTS, min_size=1, max_size=3), st.lists(NAMES, min_size=1, max_size=3))
def test_the_index_finds_every_pattern_that_a_path_fits(pattern, path):
    rule = compile_check(file_check("/".join(pattern)))
    call = read_call(write("/".join(path)), Scene(ROOT))
    assert not rule.on_call(call)[0] or set(rule.keys()) & set(keys_of(call))


@pytest.mark.parametrize(
    ("paths", "hit", "miss"),
    [
        (["!legacy/"], "cd legacy && cd .. && npm install", "cd legacy/app && npm install"),
        (["!legacy/"], "npm install legacy", "npm --prefix legacy install"),
        (["!legacy/"], "npm install @types/node", "cd legacy && npm install @types/node"),
        (["web/**", "!web/old/**"], "cd web && npm install", "cd web/old && npm install"),
        (["web/"], "npm install ./web/pkg", "npm install"),
    ],
)
def test_a_check_holds_only_in_its_habits_paths(paths, hit, miss):
    assert stopped(ban("npm install"), hit, paths=paths)
    assert not stopped(ban("npm install"), miss, paths=paths)


def test_a_step_must_have_succeeded_since_the_last_change():
    check, edit = command_check("git push", paths="*.ts", first="pnpm lint"), write("a.ts")

    assert not stopped(check, write("a.md"), "git push")
    assert not stopped(check, edit, "pnpm run lint && git push")
    assert stopped(check, "pnpm lint", edit, "git push")
    assert stopped(check, edit, "pnpm lint; sed -i s/a/b/ a.ts; git push")
    assert stopped(check, edit, "pnpm lint", "git push", failed={1})


def test_every_part_of_a_joined_step_must_run():
    check = finish_check(":test: && :lint:")

    assert stopped(check, write("a.py"), "pytest", answer="")
    assert not stopped(check, write("a.py"), "./gradlew test", "uvx ruff check", answer="")


def test_a_companion_must_change_too():
    check = finish_check(paths="src/**", also="CHANGELOG.md")
    pair = finish_check(paths=["en.json", "de.json"], also=["en.json", "de.json"])

    assert stopped(check, write("src/a.py"), answer="")
    assert not stopped(check, "echo x >> CHANGELOG.md", write("src/a.py"), answer="")
    assert stopped(pair, write("de.json"), answer="")
    assert not stopped(pair, write("de.json"), write("en.json"), answer="")


@pytest.mark.parametrize(
    ("entry", "hit", "miss"),
    [
        (
            "You're absolutely right",
            "**you’re absolutely right!**",
            'I said "You\'re absolutely right"',
        ),
        ("—", "a — b", "```\na — b\n```\n> c — d\n`—`"),
        (":emoji:", "Done ✅", "Done → ✓ © 完了"),
        (":table:", "a | b\n--|--\n", "a | b\n\n---\n"),
        ("^Great", "## Great, done", "Greater than before. Great."),
        ("leverage", "It leverages x", "deleverage"),
        ("production ready", "Production-ready.", "ready for production"),
    ],
)
def test_an_answer_is_read_outside_code_and_quotations(entry, hit, miss):
    assert stopped(answer_check(entry), answer=hit)
    assert not stopped(answer_check(entry), answer=miss)


def test_a_claim_needs_a_success_since_the_last_change():
    check, claim = answer_check("tests pass", unless="pytest"), "No regressions, and tests pass."

    assert stopped(check, "pytest", write("a.py"), answer=claim)
    assert not stopped(check, write("a.py"), "pytest | tee test.log", answer=claim)
    assert not stopped(check, write("a.py"), answer="I haven't checked that the tests pass.")


def test_a_whole_name_is_not_found_within_another():
    check = file_check(contains="print(", whole=True)

    assert stopped(check, write("a.py", "x.print(a)"))
    assert not stopped(check, write("a.py", "pprint(a)"))


def test_a_check_is_described_in_plain_words():
    check = command_check("git push", paths="*.ts", first=":lint:", branches="main")

    assert describe(check, ["!legacy/"]) == (
        "Stops `git push` on `main` after a change to `*.ts`, unless a linter has passed since,"
        " except in `legacy/`"
    )
