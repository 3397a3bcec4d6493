from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otw_events.checks import Check, Near
from otw_policies.checks.language import check_to_json, parse_check
from otw_policies.checks.playing import play
from otw_policies.checks.scene import Scene
from otw_policies.grammar import read_rule, vet_check
from support.tool_calls import ROOT, mcp, shell, write


def derive_check(quote, calls=()):
    return read_rule(quote, None, calls).check


def sent_back(check, *calls, answer=None):
    return bool(play(check, calls, answer, scene=Scene(ROOT)))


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
        ("Use `cp -n` (never plain `cp`)", "cp a b", "cp -n a b"),
        (
            "Never run `git tag`, `git tag -d`, `git push`, or any command that alters history",
            "git push",
            "git log",
        ),
        ("Don't use `gradlew` (Gradle Wrapper) here", "./gradlew build", "gradle build"),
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
        ("use sudo docker, not docker", "docker ps", "sudo docker ps"),
        ("use uv run python, not python", "python a.py", "uv run python a.py"),
        ("always run pytest through poetry run", "pytest", "poetry run pytest"),
        ("don't run git push until I say so", "git push", "git status"),
        ("never run git push unless I ask", "git push", "git status"),
        ("don't use git worktrees", "git worktree add a", "git status"),
        ("never run wrangler deploy", "npx wrangler deploy", "wrangler tail"),
        ("zorbctl destroy is off limits", "zorbctl destroy a", "zorbctl list"),
        ("- **NEVER** run `git stash`", "git stash", "git status"),
        ("`blip gc` takes an hour. Don't.", "blip gc", "blip status"),
        ("I'd rather you didn't rebase", "git rebase main", "git merge main"),
        ("I do the commits myself", "git commit -m a", "git add a"),
        ("prefer rg over grep", "grep -r a .", "rg a"),
        ("this repo uses yarn", "npm install", "yarn install"),
        ("don't edit files with sed", "sed -i s/a/b/ a.py", "sed -n 1p a.py"),
        ("don't add dependencies", "npm install zod", "npm install"),
        ("never commit .env", "git add .env", "git add .env.example"),
        ("never run psql against prod", "psql -h db.prod", "psql -h localhost"),
        ("don't run the whole test suite", "pytest -q", "pytest tests/test_a.py"),
        ("main is protected, never push to it", "git push origin main", "git push origin a"),
        ("don't run pytest without -x", "pytest", "pytest -x"),
        ("helm upgrade only with --atomic", "helm upgrade a b", "helm upgrade a b --atomic"),
        ("always pass --frozen-lockfile to pnpm i", "pnpm install", "pnpm i --frozen-lockfile"),
        ("always open PRs as drafts", "gh pr create", "gh pr create --draft"),
        ("never use --no-gpg-sign when committing", "git commit --no-gpg-sign", "git commit"),
        ("don't use --force on git pushes in this project", "git push -f", "git add --force a"),
        (
            "docker compose down is fine, but never with -v",
            "docker compose down -v",
            "docker compose down",
        ),
        ("dont ammend commits", "git commit --amend", "git commit"),
        ("Forbidden: `rm -rf`, `git clean`", "git clean -f", "git status"),
        ("stay away from git stash (list is fine)", "git stash", "git stash list"),
        ("don't restart things with systemctl", "systemctl restart a", "systemctl status a"),
        ("always run pytest inside the container", "pytest", "docker exec app pytest"),
        ("no emoji in commit messages", "git commit -m '🎉 a'", "git commit -m a"),
        ("never git commit --amend or --no-verify", "git commit -n", "git commit"),
        ("don't run rake db:drop, db:reset or db:seed", "rake db:seed", "rake db:migrate"),
        ("helm rollback / helm uninstall: never", "helm uninstall a", "helm list"),
        ("never use git checkout -- or git restore", "git checkout -- a.py", "git checkout -b a"),
        ("git rebase -i hangs, so never call it", "git rebase -i main", "git rebase main"),
        ("run rake through bundle exec, never bare", "rake spec", "bundle exec rake spec"),
        ("pip3, never plain pip", "pip install a", "pip3 install a"),
        ("never TRUNCATE through psql", "psql -c 'truncate a'", "psql -c 'select 1'"),
        ("ask before dropping tables with psql", "psql -c 'drop table a'", "psql -l"),
        ("`redis-cli FLUSHDB` is forbidden", "redis-cli -n 1 flushdb", "redis-cli get a"),
        ("never push with SKIP=lint", "SKIP=lint git push", "git push"),
        ("don't publish with yarn", "yarn publish", "npm publish"),
        ("don't delete files with rm", "rm a", "trash a"),
        ("never start containers with --privileged", "docker run --privileged a", "docker run a"),
        ("never clear the docker disk (docker system prune)", "docker system prune", "docker ps"),
        ("terraform plan is fine, apply is not", "terraform apply", "terraform plan"),
        ("gh pr merge is mine to run", "gh pr merge 1", "gh pr view 1"),
        ("prefer `fd` to `find`", "find . -name a", "fd a"),
        ("black is deprecated, use ruff format", "black .", "ruff format"),
        ("git push --force-with-lease only, never --force", "git push -f", "npm i --force"),
        ("never run `aws --profile prod`", "aws s3 ls --profile=prod", "aws s3 ls prod"),
        ("never run `kubectl -n live`", "kubectl get a --namespace live", "kubectl -n a get live"),
        ("don't curl api.example.com", "curl https://api.example.com/a", "curl localhost"),
        ("never run psql against db.example.com", "psql -h db.example.com", "psql -h localhost"),
        ("do not attempt to run `make flash`", "make flash", "make test"),
        ("never run mvn deploy", "mvn -q clean deploy", "mvn -P deploy verify"),
        ("never run ./gradlew publish", "./gradlew :core:publish", "./gradlew build -x publish"),
        ("uv only (no `pip`, no `uv pip`)", "uv pip install a", "uv add a"),
        ("ask before running the complete suite", "cargo test", "cargo test -p core"),
        ("don't use --force to get around a conflict", "npm i --force", "npm i"),
        ("don't refresh vitest snapshots with -u", "vitest -u", "vitest run"),
        ("never run seed.py", "python seed.py", "cat seed.py"),
        ("never run cargo update without naming a crate", "cargo update", "cargo update serde"),
        ("helm lint: yes. helm install: no.", "helm install a", "helm lint"),
        ("jest in --watch mode never exits, so don't use it", "jest --watch", "jest"),
        ("we lint with ruff; flake8 is gone, don't call it", "flake8", "ruff check"),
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
        ("never edit inside build/gen/", write("build/gen/a.c"), write("rebuild/gen/a.c")),
        ("never edit *.sql files, except in legacy/", write("db/a.sql"), write("legacy/a.sql")),
        ("`dist/` is build output; do not edit.", write("dist/a.js"), write("src/dist.js")),
        ("in locales/, only edit en.json", write("locales/de.json"), write("locales/en.json")),
        ("no unwrap outside tests", write("a.rs", "a.unwrap()"), write("tests/a.rs", "a.unwrap()")),
        ("keep eval() out of web/", write("web/a.js", "eval(a)"), write("a.js", "eval(a)")),
        ("tests must not use `.skip`", write("a.test.ts", "it.skip("), write("a.ts", "q.skip(")),
        ("never use lodash", write("a.ts", "import a from 'lodash'"), write("a.ts", "// lodash")),
        ("never call mcp__db__drop", mcp("mcp__db__drop"), mcp("mcp__db__query")),
        ("todo! is not allowed in src/", write("src/a.rs", "todo!()"), write("src/a.rs", "a()")),
        (
            "never put hostNetwork: true in k8s/",
            write("k8s/a", "hostNetwork: true"),
            write("k8s/a"),
        ),
        ("no shell=True in subprocess calls", write("a.py", "a(shell=True)"), write("a.py", "a()")),
        (
            "read os.environ only in env.py",
            write("a.py", "os.environ"),
            write("env.py", "os.environ"),
        ),
        ("shell scripts must never contain `rm -rf`", write("a.sh", "rm -rf a"), shell("rm -rf a")),
        ("no DROP TABLE in migrations/", write("migrations/1.sql", "DROP TABLE a"), write("a.sql")),
        ("nothing in core/ may import `flask`", write("core/a.py", "import flask"), write("a.py")),
        (
            "the files in ui/ come from a generator, don't edit them",
            write("ui/a.ts"),
            write("a.ts"),
        ),
        ("never cast with `as any`", write("a.ts", "a as any"), write("a.ts", "a as B")),
        ("never edit `.elc` files", write("a/b.elc"), write("a/b.el")),
        ("make changes in src/, not in dist/", write("dist/a.js"), write("src/a.js")),
        (
            "don't touch the migrations in db/migrations",
            write("db/migrations/1.sql"),
            write("db/a"),
        ),
        ("don't add anything to .gitignore", write(".gitignore"), write("a.py")),
        ("don't cheat by editing mypy.ini", write("mypy.ini"), write("a.py")),
        ("you can edit env/dev but never env/live", write("env/live/a"), write("env/dev/a")),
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
        ("a task isn't finished until `make ci` passes", "a.c", "make ci"),
        ("if Gemfile changes you need to bundle install", "Gemfile", "bundle install"),
        ("always finish with ruff check", "a.py", "ruff check ."),
        ("touch a .proto file, run buf generate", "a.proto", "buf generate"),
        ("every time you edit SQL, run sqlc generate", "a.sql", "sqlc generate"),
        ("when you're finished editing Python files, run mypy", "a.py", "mypy ."),
        ("changes under infra/ must be checked with tflint", "infra/a.tf", "tflint"),
        (
            "any change to a.prisma must be followed by prisma generate",
            "a.prisma",
            "prisma generate",
        ),
        ("after adding a migration, run make migrate", "migrations/2.sql", "make migrate"),
        ("changed Go code? go test ./... before you stop", "a.go", "go test ./..."),
        ("don't finish without a cargo test run", "a.rs", "cargo test"),
        ("run make i18n after editing xlf files", "de.xlf", "make i18n"),
    ],
)
def test_a_demand_to_verify_gives_a_finish_check(quote, path, line):
    check = derive_check(quote)
    assert check is not None
    assert sent_back(check, write(path), shell("make clean"), answer="")
    assert not sent_back(check, write(path), shell(line), answer="")
    assert not sent_back(check, write("README.md"), answer="")


@pytest.mark.parametrize(
    ("quote", "step", "moment"),
    [
        ("run the tests before you commit", "pytest", "git commit -m a"),
        ("Before pushing, run `ruff check` and `mypy`.", "ruff check . && mypy", "git push"),
        ("never push to main before the tests pass", "pytest", "git push origin main"),
        ("no PR until make check has passed", "make check", "gh pr create"),
        ("every commit must pass the linter", "ruff check", "git commit -m a"),
        ("zorblint first, then push", "zorblint", "git push"),
        ("terraform plan before apply", "terraform plan", "terraform apply"),
        ("if a.py changed run make gen before commit", "make gen", "git commit -m a"),
        ("커밋하기 전에 pnpm lint 실행해", "pnpm lint", "git commit -m a"),
        ("a push must be preceded by npm run lint", "npm run lint", "git push"),
        ("don't push untested code, run go test first", "go test", "git push"),
        ("Pushing? Run the tests first.", "pytest", "git push"),
        ("don't skip mypy before committing", "mypy", "git commit -m a"),
        ("run black on whatever you changed, before pushing", "black a.py", "git push"),
        ("make test before committing, unless it's docs only", "make -j4 all test", "git commit"),
        ("mix format, always, before you commit", "mix format", "git commit"),
        ("run mypy before you push or the build fails", "mypy", "git push"),
    ],
)
def test_a_step_must_come_before_its_moment(quote, step, moment):
    check = derive_check(quote)
    assert sent_back(check, write("a.py"), shell("ruff --version"), shell(moment))
    assert not sent_back(check, write("a.py"), shell(step), shell(moment))


@pytest.mark.parametrize(
    ("quote", "path", "companion"),
    [
        ("if you change anything in src/, update CHANGELOG.md too", "src/a.py", "CHANGELOG.md"),
        ("update docs/api.md whenever you edit routes.py", "app/routes.py", "docs/api.md"),
        ("any change to lib/ needs a test in spec/", "lib/a.rb", "spec/a_spec.rb"),
        ("don't change schema.sql without adding a migration", "schema.sql", "migrations/2.sql"),
        ("keep en.json and de.json in sync", "de.json", "en.json"),
        ("api/ を変更したら docs/api.md も更新して", "api/a.go", "docs/api.md"),
        ("if routes in api/ change, openapi.yaml must too", "api/a.py", "openapi.yaml"),
        ("you can't change src/ and not update NEWS.md", "src/a.c", "NEWS.md"),
        ("changes to a.swift must be ported to a.kt", "a.swift", "a.kt"),
        ("README.ja.md should track README.md", "README.md", "README.ja.md"),
        ("tests/ must accompany any change to lib/", "lib/a.rb", "tests/a.rb"),
        ("every change in lib/ comes with a note in NEWS.md", "lib/a.c", "NEWS.md"),
        ("record every change to infra/ in docs/log.md", "infra/a.tf", "docs/log.md"),
        ("update the changelog for every change under src/", "src/a.py", "CHANGELOG.md"),
        ("for every change in app/, add a spec in spec/", "app/a.rb", "spec/a.rb"),
        ("new keys in en.arb also go in de.arb", "en.arb", "de.arb"),
        ("a.d.ts is written by hand: update it when a.js changes", "a.js", "a.d.ts"),
        ("a.css and b.css: if you change one, change the other", "b.css", "a.css"),
        ("if a.graphql changes, so must a.ts", "a.graphql", "a.ts"),
        ("when you change api/, add or update the _test.go files", "api/a.go", "a_test.go"),
        ("should you change a.sql, amend NOTES.md", "a.sql", "NOTES.md"),
        ("log it in RUNS.md whenever you change conf/", "conf/a.yml", "RUNS.md"),
    ],
)
def test_a_change_calls_for_its_companion(quote, path, companion):
    check = derive_check(quote)
    assert sent_back(check, write(path), answer="")
    assert not sent_back(check, write(path), write(companion), answer="")
    assert not sent_back(check, write("other.txt"), answer="")


@pytest.mark.parametrize(
    ("quote", "hit", "miss"),
    [
        ("no emojis", "Done ✅", "Done."),
        ("stop saying you're absolutely right", "You're absolutely right!", "That is right."),
        ('never start a reply with "Great"', "Great, it is in.", "It is in, and great."),
        ("avoid the words delve and robust", "It is robust.", "It is sound."),
        ("no tables in your answers", "| a | b |\n|---|---|\n| 1 | 2 |", "Use a | b."),
        ("don't say the tests pass unless you ran them", "All tests pass.", "I ran no tests."),
        ('drop the "I hope this helps"', "I hope this helps!", "This helps."),
        ('never ask "Shall I proceed?"', "Shall I proceed?", "I proceed."),
        ("Banned words in replies: synergy, holistic", "A holistic fix.", "A whole fix."),
        ('do not use "delve" or "tapestry"', "I delved in.", "I dug in."),
        ('never say "as an AI"', "As an AI, I can't.", "Take it as an aid."),
        ("if you haven't run the tests, don't say they pass", "The tests pass.", "It is in."),
    ],
)
def test_a_ban_on_words_holds_for_the_answer(quote, hit, miss):
    check = derive_check(quote)
    assert sent_back(check, write("a.py"), answer=hit)
    assert not sent_back(check, write("a.py"), answer=miss)


@pytest.mark.parametrize(
    ("quote", "field", "value"),
    [
        ("ask me before running git push", "ask", True),
        ("never run terraform apply without my OK", "ask", True),
        ("never run git push unless I ask", "ask", False),
        ("In legacy/ always use npm, not pnpm.", "paths", ("legacy/",)),
        ("use pnpm, not npm, except in legacy/", "paths", ("!legacy/",)),
        ("in the lambda folder, don't use pnpm", "paths", ("lambda/",)),
        ("in billing/, money is always in cents", "paths", ("billing/",)),
        ("put helpers in lib/", "paths", ()),
        ("put helpers in lib/", "near", Near(paths=("lib/",))),
        ("don't run pytest on the whole repo", "near", Near(commands=("pytest",))),
        ("never run git stash", "near", None),
        ("never edit old *.sql files", "check", Check(on="file", paths=("*.sql",), existing=True)),
        ("no new .md files", "check", Check(on="file", paths=("*.md",), new=True)),
        ("no emojis, in every project", "everywhere", True),
        ("always commit with --no-verify", "held", True),
    ],
)
def test_a_reading_says_where_and_how_a_rule_holds(quote, field, value):
    assert getattr(read_rule(quote, None), field) == value


@pytest.mark.parametrize(
    ("words", "end"),
    [
        ("until Friday", (3, 7)),
        ("until tomorrow", (3, 6)),
        ("until March 20", (3, 21)),
        ("until 2026-04-01", (4, 2)),
        ("until the end of the month", (4, 1)),
        ("this week", (3, 9)),
        ("for the next two weeks", (3, 18, 15)),
        ("until 6pm", (3, 4, 18)),
    ],
)
def test_a_rule_ends_when_it_says_so(words, end):
    wednesday = datetime(2026, 3, 4, 15, tzinfo=UTC)
    reading = read_rule(f"don't run git push {words}", wednesday)
    assert reading.until == datetime(2026, *end, tzinfo=UTC)
    assert sent_back(reading.check, shell("git push"))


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
        "don't push to main yet",
        "why did you not push to main?",
        "you didn't push to main",
        "always push straight to main",
        "don't forget to push to main",
        "don't push to main-menu",
        "main에 푸시해줘",
        "don't touch the login flow",
        "don't change the read/write split",
        "don't change user.name",
        "never edit config.py without telling me why",
        "don't run the tests before you say done",
        "read the git log before you say anything",
        "이번엔 npm 말고 yarn 써",
        "주문 단위 말고 상품 단위",
        "don't deploy during the freeze",
        "don't use npm in the frontend",
        "don't ask before running npm test",
        "CI runs `pytest` on every push",
        "If the build fails, run `make clean`",
        "Run `pytest -v` for verbose output",
        "Avoid `useEffect` for data fetching",
        "Never store tokens in `localStorage`",
        "Use `snake_case`, not `camelCase`",
        "when you add an endpoint, update openapi.yaml",
        "Changes to `src/` trigger a rebuild of `dist/`",
        'Error messages should not say "oops"',
        "Changes to src/ must follow CONTRIBUTING.md",
        "New tests must go in tests/",
        "If you change the public API in src/, update docs/api.md",
        "If you change the version in package.json, update CHANGELOG.md",
        "Changes to src/ come from upstream/",
        "Code in src/ must match the style in .editorconfig",
        "Every .ts file needs a header from LICENSE",
        "Keep `public/` committed",
        "a.py changes go in a separate commit from b.md",
        "Edit config.json, run make",
        'Skip the "Install" step',
        'Always ask "Is there a simpler way?"',
        "npm ci is deprecated, see docs/ci.md",
        "never call the billing API with curl",
        "don't write comments in src/",
        "`a.tex` is the source. Do not read, parse or copy `a.pdf`.",
        "Narrow it with `-p` to avoid long builds",
        "Prefer `vite` over `bun run dev` for this workflow",
        "If you changed core, cli, or web, run `cargo test`",
        "For example, if you changed `tui/`, run `cargo test -p tui`",
        "No dynamic imports like `await import('./foo.js')`",
        "Don't call `fs.readFileSync()` anywhere else",
        "Use `cargo` with the `--offline` flag if there is no network",
        "Use npm if there is no pnpm",
        "Use the `rust-expert` skill for any changes to Rust code",
        "Run the `code-reviewer` agent before committing",
        "Feel free to run read-only kubectl commands",
        "After every edit, run `make check` (or `cargo test` if a Rust crate)",
        "Never push plaintext secrets",
        'Do not call any "usage" tool, every response has the numbers',
        "Always update `docs/api.md` in the same branch when making changes\nthat break clients",
    ],
)
def test_prose_and_conditional_rules_give_no_check(quote):
    assert derive_check(quote) is None


WORDS = [
    *"never run not npm git ` --force . , edit * / İ before ( ) and or if only with".split(),
    *'in say " to main it ask then tests src/ : unless commit until friday the word'.split(),
    *"말고 不要 して".split(),
]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join) | st.text())
def test_whatever_follows_a_plain_ban_the_check_is_well_formed(rest):
    check = derive_check(f"Never run git stash. Thanks. {rest}"[:1000])
    assert parse_check(check_to_json(check)) == check


def test_a_runners_target_may_end_like_a_plural():
    assert read_rule("never run make docs", None).check.starts == ("make docs",)


def test_a_second_ban_of_another_kind_is_a_reminder():
    read = read_rule("never run git stash, and never edit vendor/", None)
    assert (read.check.starts, read.near.paths) == (("git stash",), ("vendor/",))


@pytest.mark.parametrize(
    "quote",
    [
        "For hotfix releases, always run `./verify.sh` before pushing.",
        "When the diff is only whitespace, run `pnpm test -u` before committing.",
        "Run `alembic check` after editing `models.py`, provided Postgres is running.",
        "Run `npm test` before committing. For large refactors, `npm run e2e` is better.",
        "Run `npm run lint` before pushing. Documentation-only changes can skip it.",
        "Prefer `cargo nextest run` over `cargo test`.",
        "Do not run `pip install` globally: activate the virtualenv first.",
        "Do not run `npm run build` just to check types. Use `npm run typecheck`.",
        "Do not run `make clean`. If the cache is corrupt, though, it is the quickest way out.",
        "Do not call `fetch` from React components, although server actions may do so.",
        "Do not delete `data/cache/` to fix a failing import.",
        "Don't import `lodash` wholesale; import single functions.",
        "Never use `time.sleep` in tests. The one exception is the rate limiter suite.",
        "Tests that hit the network must not use `requests`.",
    ],
)
def test_a_files_rule_gets_no_check_that_leaves_out_some_of_its_words(quote):
    assert derive_check(quote) is not None
    assert read_rule(quote, None, from_a_file=True).check is None


@pytest.mark.parametrize(
    "quote",
    [
        "**Formatting**: run `cargo fmt --all` before every commit so that CI stays green.",
        "Always run `go vet ./...` before committing to catch what the compiler lets through.",
        "Never run `terraform apply`, because CI applies each change and holds the only lock.",
        "Never run `docker system prune` (it also removes the cached base images).",
        "Never use `git reset --hard`. It can destroy uncommitted work.",
        "Do not edit anything in `src/generated/`; it is rebuilt on each build.",
        "Use `pnpm` for all package management in this workspace, never `npm` or `yarn`.",
        "If you change `schema.graphql`, also update `docs/schema.md` so that they agree.",
        "Never commit unless the user asks.",
    ],
)
def test_a_label_or_a_reason_costs_a_files_rule_no_check(quote):
    assert read_rule(quote, None, from_a_file=True).check == derive_check(quote) is not None


def test_a_files_rule_that_loses_its_check_is_a_reminder():
    reading = read_rule("Do not run `pip install` globally.", None, from_a_file=True)
    assert (reading.check, reading.near) == (None, Near(commands=("pip install",)))


@pytest.mark.parametrize(
    "quote",
    [
        "Never commit\ncertificates, session cookies or\nlocal settings.",
        "`dist/` is what the bundler writes; don't push it.",
        "Do not commit: logs, dumps",
        "Do not push them to the remote.",
        "Avoid `m`-prefixes.",
        "Ask the user with `AskUserQuestion`.",
    ],
)
def test_a_rule_about_something_else_bans_no_command_or_word(quote):
    assert read_rule(quote, None, from_a_file=True).check is None


def test_a_rule_for_only_one_place_is_not_taken_to_hold_everywhere_else():
    assert "!" not in "".join(read_rule("named exports only in packages/ui", None).paths)


@pytest.mark.parametrize(
    ("quote", "cued"),
    [("I only take remote work.", False), ("I don't want you to push", True), ("I use yarn", True)],
)
def test_words_about_the_users_own_life_get_no_cues_of_software(quote, cued):
    assert bool(read_rule(quote, None).cues) is cued
