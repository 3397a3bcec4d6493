import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_policies.checking.derive import derive_check
from otw_policies.checking.vetting import vet_check
from otw_policies.checks.matching import meets, violates, watches
from support.tool_calls import ROOT, mcp, shell, write


def sent_back(check, call):
    return violates(check, call, root=ROOT, first_met=False)


@pytest.mark.parametrize(
    ("quote", "hit", "miss"),
    [
        ("pnpm here, not npm", "npm install", "pnpm install"),
        ("No, we use pnpm in this repo, not npm.", "npm run build", "npm view zod"),
        ("Use pnpm, not NPM!", "npm i zod", "pnpm i zod"),
        ("quokkapm here, not npm", "npm install", "quokkapm install"),
        ("use bun, not npm or yarn", "yarn add zod", "bun add zod"),
        ("use uv instead of pip", "python -m pip install x", "uv pip install x"),
        ("use uv, not pip, for installing packages", "pip install x", "uv add x"),
        ("don't use npm to install things, use pnpm", "npm install", "pnpm install"),
        ("use rg rather than grep", "grep -r x .", "rg x"),
        ("podman, not docker", "docker ps", "podman ps"),
        ("use docker compose, not docker-compose", "docker-compose up", "docker compose up"),
        ("never run terraform apply", "terraform apply", "terraform plan"),
        ("Never run terraform apply without asking me", "terraform apply", "terraform plan"),
        ("never run `make nuke`", "make nuke", "make test"),
        ("never run make deploy", "make deploy", "make test"),
        ("never run `frobnicate`", "frobnicate --all", "ls"),
        ("never run npm audit fix", "npm audit fix", "npm audit"),
        ("never run kubectl drain", "kubectl drain a", "kubectl get pods"),
        ("never run ./deploy.sh", "bash deploy.sh", "cat deploy.sh"),
        ("don't ever run git reset --hard", "git reset --hard HEAD", "git reset a.py"),
        ("stop using git add .", "git add .", "git add a.py"),
        ("never use rm -rf", "rm -fr a", "rm a"),
        ("never run rm -rf /", "rm -rf /", "rm -rf build"),
        ("ruff, not black", "black .", "ruff format"),
        ("no sudo", "sudo ls", "ls"),
        ("don't use --no-verify", "git commit --no-verify", "git commit"),
        ("never pass --legacy-peer-deps", "npm i --legacy-peer-deps", "npm i"),
        ("never force push", "git push -f", "git push origin my-fix"),
        ("never git push --force", "git push --force", "git push --force-with-lease"),
        ("never push to main", "git push -u origin main", "git push origin fix/main-menu"),
        ("never git push to main", "git push origin HEAD:main", "git pull origin main"),
        ("Don't push straight to Master, open a PR", "git push origin master", "git push"),
        ("no direct pushes to the main branch", "git push origin main", "git push origin domain"),
        ("never commit or push to main or develop", "git push up develop", "git push up dev"),
        ("stop pushing to origin/main", "git push origin main", "git rebase main && git push"),
        ("never force push to main", "git push -f origin main", "git push -f origin my-fix"),
        ("main에 강제 푸시하지 마", "git push -f origin main", "git push -f origin my-fix"),
        ("never force push, and never push to main", "git push -f", "git push origin my-fix"),
        ("main에 직접 푸시하지 마", "git push origin main", "git push origin my-fix"),
        ("mainブランチに直接pushしないで", "git push origin main", "git push origin my-fix"),
        ("不要直接推送到 main 分支", "git push origin main", "git push origin my-fix"),
        ("no Co-Authored-By in commits", "git commit -m 'Co-Authored-By: a'", "git commit"),
        ("npm 말고 pnpm 써", "npm install", "pnpm install"),
        ("git stash는 절대 쓰지 마", "git stash", "git status"),
        ("npmじゃなくてpnpmを使って", "npm install", "pnpm install"),
        ("terraform destroy は実行しないで", "terraform destroy", "terraform plan"),
        ("用 pnpm，不要用 npm", "npm install", "pnpm install"),
        ("用uv而不是pip", "pip install x", "uv add x"),
        ("use go test -race, not go test", "go test ./...", "go test -race ./..."),
        ("cargo clippy --tests, not cargo clippy", "cargo clippy", "cargo clippy --tests"),
        ("use mvn -q test, not mvn test", "mvn test", "mvn -q test"),
        ("use mvn -B test instead of mvn test", "mvn test", "mvn -B test"),
        ("use bin/rspec, not rspec", "rspec spec", "./bin/rspec spec"),
        ("use .venv/bin/pip, not pip", "pip install x", ".venv/bin/pip install x"),
        ("use CI=1 npm test, not npm test", "npm test", "CI=1 npm test"),
        ("never run git stash, it's fine to run git stash list", "git stash", "git stash list"),
        ("never run git stash (git stash show is ok)", "git stash pop", "git stash show -p"),
        ("never run git stash. You ran git stash pop and lost it", "git stash pop", "git status"),
        ("go test 말고 go test -race 써", "go test", "go test -race"),
        ("不要用 go test，用 go test -race", "go test", "go test -race"),
        ("never run terraform apply or terraform destroy", "terraform destroy", "terraform plan"),
        ("never run rake db:reset or rake db:drop", "rake db:drop", "rake db:migrate"),
        ("never run git rebase, git reset or git stash", "git reset a", "git status"),
        ("never run git rebase, git reset, or git stash", "git stash", "git status"),
        ("never run git rebase, git reset, git stash", "git stash", "git status"),
        ("never run git rebase and git stash", "git stash", "git status"),
        ("never run git rebase, reset or stash", "git stash", "git status"),
        ("never run kubectl drain or kubectl cordon", "kubectl cordon a", "kubectl get pods"),
        ("never run make deploy or make release", "make release", "make test"),
        ("git rebase나 git reset 쓰지 마", "git rebase main", "git status"),
        ("不要运行 git rebase 或 git reset", "git reset a", "git status"),
        ("don't use npm install, use pnpm add or yarn add", "npm install", "yarn add x"),
        ("never run terraform apply, terraform plan is fine", "terraform apply", "terraform plan"),
        ("never run git push, git commit and then stop", "git push", "git commit"),
        ("use just test, not make test", "make test", "just test"),
    ],
)
def test_a_plain_ban_on_a_command_gives_a_check(quote, hit, miss):
    for calls in ([], [shell("ls"), shell(hit)]):
        check = derive_check(quote, calls)
        assert check is not None
        assert sent_back(check, shell(hit))
        assert not sent_back(check, shell(miss))
        assert vet_check(check, quote, calls, root=ROOT) == check


@pytest.mark.parametrize(
    ("quote", "hit", "miss"),
    [
        ("no console.log", write("a.ts", "console.log(1)"), write("a.md", "console.log(1)")),
        ("use logging, not print()", write("a.py", "print(1)"), write("a.py", "log(1)")),
        ("no print statements", write("a.py", "print(1)"), write("a.py", "log(1)")),
        ("don't use `as any`", write("a.ts", "x as any"), write("a.ts", "has any")),
        ("never call os.system()", write("a.py", "os.system(x)"), write("a.py", "run(x)")),
        (
            "no console.log in src/api",
            write("src/api/a.ts", "console.log(1)"),
            write("a.ts", "console.log(1)"),
        ),
        ("never edit src/generated", write(f"{ROOT}/src/generated/a.ts"), write("src/a.ts")),
        ("don't touch the vendor/ folder", write("vendor/a.go"), write("a.go")),
        ("Never edit package-lock.json by hand.", write("a/package-lock.json"), write("a.json")),
        ("never edit go.sum, go.mod or vendor/", write("go.mod"), write("a.go")),
        ("don't modify *.pb.go files", write("a/b.pb.go"), write("a/b.go")),
        (".env 파일은 건드리지 마", write(".env"), write(".env.example")),
        ("schema.rb は編集しないで", write("db/schema.rb"), write("a.rb")),
        ("不要修改 go.sum", write("go.sum"), write("go.mod")),
        ("never call mcp__db__drop", mcp("mcp__db__drop"), mcp("mcp__db__query")),
    ],
)
def test_a_plain_ban_on_code_a_path_or_a_tool_gives_a_check(quote, hit, miss):
    for calls in ([], [hit]):
        check = derive_check(quote, calls)
        assert check is not None
        assert sent_back(check, hit)
        assert not sent_back(check, miss)


@pytest.mark.parametrize(
    ("quote", "path", "line"),
    [
        ("run the tests before you say done", "a.py", "uv run pytest"),
        ("always run tests before saying you're finished", "a.go", "go test ./..."),
        ("never say it's done without running the tests", "a.ts", "npm run test"),
        ("run cargo clippy after every change", "a.rs", "cargo clippy"),
        ("make sure you run make lint before you finish", "a.c", "make lint"),
        ("끝났다고 하기 전에 테스트 돌려", "a.py", "pytest"),
        ("完了と言う前にテストを実行して", "a.rb", "bundle exec rspec"),
        ("说完成之前先跑测试", "A.java", "./gradlew test"),
    ],
)
def test_a_demand_to_verify_gives_a_finish_check(quote, path, line):
    check = derive_check(quote)
    assert check is not None
    assert watches(check, write(path), root=ROOT)
    assert not watches(check, write("README.md"), root=ROOT)
    assert meets(check, shell(line))
    assert not meets(check, shell("make clean"))


def test_the_turns_calls_vouch_for_an_unknown_program():
    quote = "use zorb, not blip"
    assert derive_check(quote) is None
    assert sent_back(derive_check(quote, [shell("blip add x")]), shell("blip add y"))


@pytest.mark.parametrize(
    "quote",
    [
        "it's per order, not per item",
        "grey, not black",
        "tabs, not spaces",
        "use a set instead of a list",
        "never run ahead of me",
        "don't make things up",
        "don't go overboard",
        "don't make test names so long",
        "don't make up numbers",
        "never make install steps interactive",
        "don't make clean code ugly",
        "don't go run off and refactor",
        "don't just commit, ask",
        "try not to make build scripts clever",
        "quality, not just test coverage",
        "use sudo docker, not docker",
        "no, npm is fine",
        "no npm is fine",
        "why not npm?",
        "it's a config problem, not git",
        "the bug is in our code, not pytest",
        "write it in go, not python",
        "we deploy to gcloud, not aws",
        "there's no docker on this box",
        "don't forget to run npm install",
        "don't run pytest yet",
        "don't run pytest on the whole repo",
        "don't run git push until I say so",
        "don't push to main yet",
        "why did you not push to main?",
        "you didn't push to main",
        "always push straight to main",
        "don't forget to push to main",
        "never push to main before the tests pass",
        "don't push to main-menu",
        "main에 푸시해줘",
        "don't run pytest without -x",
        "in the lambda folder, don't use pnpm",
        "don't use git worktrees",
        "no console.log in the api",
        "don't touch the login flow",
        "don't change the read/write split",
        "don't change user.name",
        "never edit config.py without telling me why",
        "don't run the tests before you say done",
        "read the git log before you say anything",
        "이번엔 npm 말고 yarn 써",
        "주문 단위 말고 상품 단위",
    ],
)
def test_prose_and_conditional_rules_give_no_check(quote):
    assert derive_check(quote) is None


WORDS = [
    "never",
    "run",
    "not",
    "npm",
    "git",
    "`",
    "--force",
    ".",
    ",",
    "edit",
    "*",
    "/",
    "말고",
    "İ",
]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join) | st.text())
def test_whatever_is_derived_passes_vetting(quote):
    check = derive_check(quote)
    assert check is None or vet_check(check, quote, [], root=ROOT) == check
