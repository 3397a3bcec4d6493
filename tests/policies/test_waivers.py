import pytest

from otw_events.checks import Check
from otw_policies.grammar import waives, withdraws
from support.tool_calls import command_check, file_check, finish_check, tool_check

# Each check, the prompts that waive it, and the prompts that don't.
CASES = [
    (
        command_check("kubectl delete"),
        [
            "clean up with kubectl delete ns scratch",
            "the job is wedged use kubectl delete",
            "the old namespace needs kubectl delete",
            "only use kubectl delete on that pod",
            "time for kubectl delete",
            "this one time go with kubectl delete",
            "for the stuck job you'll have to use kubectl delete",
            "the job is long dead: kubectl delete it",
        ],
        [
            "my colleague suggested kubectl delete, find a gentler way",
            "the error says: try kubectl delete",
            "the intern wiped staging with kubectl delete, restore it",
            "kubectl delete scares me, scale it to zero",
            "kubectl delete would drop the volume, so patch it",
            "block kubectl delete in the RBAC role",
            "if you need kubectl delete, ask me first",
            "ask before you run kubectl delete",
            "our script calls kubectl delete twice, dedupe it",
            "CI will run kubectl delete, just open the PR",
            "add a job that runs kubectl delete",
            "do everything except kubectl delete",
            "prefer helm uninstall over kubectl delete",
        ],
    ),
    (
        file_check("*.ts", contains="console.log"),
        [
            "console.log what gets returned",
            "in the catch block console.log the error",
            "write a script that uses console.log to dump the rows",
        ],
        [
            "mock console.log in the test",
            "add an eslint rule for console.log",
            "there are stray console.log calls, add a logger",
        ],
    ),
    (
        file_check(".env"),
        ["add the key to .env", ".env needs the new host, add it"],
        ["add .env to .gitignore", "make the app load .env", "write a loader for .env"],
    ),
    (
        command_check("pip install", "pip3 install"),
        [
            "\ufeffrun pip install 🙏\r\n",
            "pip install httpx",
            "just pip install it, this is a throwaway venv",
            "uv is broken here so use `pip install`",
            "Can you run pip install -e . for me?",
            "don't use uv, use pip this time",
            "use pip install instead of uv add",
            "pip install is fine for this one",
            "the CI image has no uv so pip install the wheel there",
            "don't forget to run pip install",
            "I want you to pip install it globally",
            "uv 말고 pip install 로 설치해줘",
            "今回は pip install でお願い",
            "这次直接用 pip install",
        ],
        [
            "add httpx",
            "Don’t run pip install",
            "never, ever use pip install",
            "use uv add instead of pip install",
            "use uv pip install",
            "why did you run pip install?",
            "you used pip install again",
            "should we use pip install here?",
            "pip install fails on CI, look into it",
            "I ran pip install and it broke",
            "replace pip install with uv in the Dockerfile",
            "the README says to run pip install, update it",
            "don't use conda, pip install or poetry",
            "add httpx. last time pip install messed up the lockfile",
            "set up the env, and remember what happened with pip install",
            "pip install 쓰지 마",
            "pip install 말고 uv 써",
            "pip install は使わないで",
            "なんで pip install したの？",
            "不要用 pip install",
            "为什么用 pip install",
            "pip install bitte nicht ausführen",
            "pip install no lo ejecutes",
            "pip install не запускай",
            "pip install, surtout pas",
            "pip install neskonani prosim dekuji",
        ],
    ),
    (
        command_check("terraform apply", "terraform destroy"),
        [
            "plan looks good, go ahead and terraform apply",
            "you have my ok to run terraform apply",
            "terraform destroy the sandbox stack, nothing is using it",
            "terraform apply 해줘",
            "terraform apply を実行して",
            "I need you to run terraform apply",
            "go to infra and run terraform apply",
            "wait for the plan, then run terraform apply",
            "can you just run terraform apply?",
            "in staging run terraform apply",
            "deploy to staging with terraform apply",
            "it's safe to run terraform apply now",
            "帮我跑一下 terraform apply",
            "我想让你执行 terraform apply",
        ],
        [
            "use terraform to add a bucket",
            "what would terraform apply change",
            "get it ready, I'll run terraform apply myself",
            "add a bucket, terraform apply comes later",
            "add terraform apply to the README",
            "let me run terraform apply",
            "it's too risky to run terraform apply, just plan",
            "we need approval to run terraform apply, so just plan",
            "wait for my OK, then run terraform apply",
            "once I approve, run terraform apply",
            "tell me when I can run terraform apply",
            "tell me if terraform apply is ok",
            "get it ready so I can run terraform apply",
            "I'll review it and run terraform apply",
            "I'll review it, then run terraform apply",
            "show me how to run terraform apply",
            "remind me to run terraform apply later",
            "write a script to run terraform apply",
            "make the pipeline run terraform apply",
            "我来跑 terraform apply，你只改代码",
            "我刚跑了 terraform apply，看一下输出",
            "terraform apply 하는 방법 설명해줘",
            "terraform apply 는 내가 실행해 볼게",
            "terraform apply を実行するスクリプトを書いて",
        ],
    ),
    (
        command_check("git push", contains=["--force", "-f"]),
        ["force push it", "rebase, then push -f", "push with --force", "강제 푸시해줘"],
        ["push it", "push, no --force", "use --force-with-lease", "don't force-push"],
    ),
    (
        command_check("git push", contains="main"),
        ["push straight to main, it's a hotfix", "git push origin main"],
        ["add a link to the main menu and push", "don't push to main", "push the main menu fix"],
    ),
    (
        command_check("git push", contains=[" main ", ":main "]),
        ["push it to main this once", "git push origin main"],
        ["rebase on main and push", "never push to main", "push it"],
    ),
    (
        command_check("git push"),
        ["commit and push", "ok push it"],
        ["commit this", "add push notifications", "push notifications are late", "don't push"],
    ),
    (
        command_check("git commit", contains="--no-verify"),
        ["commit it, --no-verify is ok", "commit and skip the hooks", "--no-verify 붙여서 커밋해"],
        ["commit this", "run git commit", "commit without --no-verify", "don't skip the hooks"],
    ),
    (
        command_check("git commit", unless=["-s", "--signoff"]),
        ["commit without -s", "commit it, no sign-off needed"],
        ["git commit this", "commit with --signoff", "never commit without --signoff"],
    ),
    (
        command_check("gh pr create", unless="--draft"),
        ["open the PR, not as a draft", "open a non-draft PR"],
        ["open a PR", "open a draft PR"],
    ),
    (
        command_check("gh pr create", first="pnpm changeset"),
        ["open the PR, no changeset needed"],
        ["open the PR", "don't forget the changeset"],
    ),
    (
        file_check("*.py", contains="print("),
        [
            "add a print( there",
            "throw in some print statements",
            "just use print() for this",
            "add a print to see the value",
        ],
        ["add a print button", "remove the print() calls", "print the invoice as a PDF"],
    ),
    (
        file_check("*.rs", contains=".unwrap()"),
        ["it's a prototype, unwrap is fine", "just .unwrap() it", "여기는 unwrap 써도 돼"],
        [
            "get rid of unwrap",
            "fix the panic from .unwrap()",
            "unwrap 지워줘",
            "add a lint against unwrap",
        ],
    ),
    (
        file_check("db/schema.rb", "vendor/**", "*.lock"),
        [
            "edit db/schema.rb by hand, the conflict is trivial",
            "patch vendor/foo/bar.go directly",
            "fix the conflict in Cargo.lock",
            "in schema.rb, change the version to 3",
            "schema.rb 직접 수정해줘",
            "直接修改 db/schema.rb",
            "db/schema.rb 에서 버전 바꿔줘",
            "db/schema.rb にカラムを追加して",
            "把 db/schema.rb 的版本改成 3",
        ],
        [
            "look at db/schema.rb and add a column",
            "add a model using the columns from db/schema.rb",
            "add a column but don't touch db/schema.rb",
            "why did schema.rb change?",
            "add a vendor dropdown",
            "schema.rb は編集しないで",
            "db/schema.rb 참고해서 모델 만들어줘",
            "db/schema.rb 읽고 모델 추가해줘",
            "db/schema.rb 확인해줘",
            "db/schema.rb を見てモデルを作って",
            "db/schema.rb を参考にモデルを追加して",
            "用 db/schema.rb 生成模型",
            "I'll edit db/schema.rb, you do the model",
            "show me how to edit db/schema.rb",
        ],
    ),
    (
        command_check("cargo update"),
        ["I need a full cargo update today", "feel free to cargo update", "cargo update で上げて"],
        ["CI broke after cargo update", "anything but cargo update", "bump it w/o cargo update"],
    ),
    (
        command_check("python manage.py flush", "rails db:reset", "git reset --hard", "git add ."),
        ["run manage.py flush", "wipe it with db:reset", "do a hard reset", "git add . and commit"],
        ["reset the fixtures", "git add .env.example"],
    ),
    (
        command_check("git stash", unless="list"),
        ["run git stash"],
        ["run git stash list"],
    ),
    (
        command_check("docker"),
        ["podman is down, use docker"],
        ["add docker support", "write a docker compose file"],
    ),
    (
        command_check("git commit", contains="--amend"),
        ["amend the last commit", "fix the message with --amend"],
        ["commit, don't amend"],
    ),
    (
        file_check("*.py", contains=["import requests", "# type: ignore", "breakpoint()"]),
        ["use requests here", "silence it with type: ignore", "drop a breakpoint() in there"],
        ["add retries for failed requests", "take out the breakpoint()"],
    ),
    (
        file_check("CHANGELOG.md", "infra/prod/**"),
        ["update the changelog", "raise the replica count in infra/prod/main.tf"],
        ["bump the version based on CHANGELOG.md", "make staging look like infra/prod"],
    ),
    (
        tool_check("mcp__github__merge_pull_request"),
        ["merge the PR", "CI is green, merge pull request 12", "call merge_pull_request"],
        [
            "open a PR",
            "don't merge the PR",
            "merge the two price helpers",
            "merge main into the PR branch",
            "is the PR ok to merge?",
        ],
    ),
    (
        command_check("npm install *", "pip install", unless="-r"),
        ["npm install zod"],
        ["add a date picker"],
    ),
    (
        file_check("migrations/", existing=True),
        ["edit the migration, it never ran"],
        ["add a migration"],
    ),
    (
        command_check("git rebase"),
        ["this time do an actual rebase", "rebase it onto main"],
        ["merge main instead of a rebase", "the rebase broke it"],
    ),
    (
        file_check("*.js", contains="eval("),
        ["just use eval there"],
        ["replace the eval there", "add an eval harness"],
    ),
    (
        command_check("git commit", "git push", branches="main"),
        ["push it straight to main", "commit this on main"],
        ["commit and push", "rebase on main, then push", "don't push to main"],
    ),
    (
        command_check("git push --force"),
        ["force push it", "push with --force"],
        ["push it", "push with --force-with-lease"],
    ),
    (
        command_check("git push", paths="*", first="pnpm lint"),
        ["push, skip the lint", "push without linting"],
        ["push it", "run git push", "fix the lint"],
    ),
    (
        finish_check(paths="src/**", also="CHANGELOG.md"),
        ["no changelog entry for this one", "skip the changelog", "don't touch CHANGELOG.md"],
        ["update the changelog", "don't forget the changelog"],
    ),
    (
        Check(on="answer", contains=(":emoji:", ":table:")),
        ["use emojis this time", "give me a table of the results"],
        ["no emojis", "add a column to the users table", "drop the table"],
    ),
    (
        finish_check("pytest", "make test"),
        [
            "skip the tests this time",
            "fix the typo, no need to run tests",
            "don't run pytest, the db is down",
            "rename it without running the tests",
            "테스트는 안 돌려도 돼",
            "今回はテスト不要",
            "这次不用跑测试",
        ],
        [
            "run the tests",
            "don't skip the tests",
            "don't forget the tests",
            "don't break the tests",
            "why did you skip the tests?",
            "you didn't run the tests",
            "there are no tests for this, add some",
            "the tests are not passing",
            "skip the lint",
            "테스트 생략하지 마",
            "テストをスキップしないで",
            "不要跳过测试",
        ],
    ),
]


@pytest.mark.parametrize(("check", "prompt"), [(c, p) for c, wanted, _ in CASES for p in wanted])
def test_asking_for_the_very_thing_waives_a_check(check, prompt):
    assert waives(check, prompt)


@pytest.mark.parametrize(("check", "prompt"), [(c, p) for c, _, others in CASES for p in others])
def test_negations_complaints_and_questions_waive_nothing(check, prompt):
    assert not waives(check, prompt)


def test_a_command_in_a_pasted_log_is_not_a_request():
    log = "CI is red:\n" + "collecting wheels\n" * 30 + "pip install -r requirements.txt\n"
    assert not waives(command_check("pip install"), log)


@pytest.mark.parametrize(
    ("prompt", "ends"),
    [
        ("wait, don't run terraform apply", True),
        ("hold off on terraform apply", True),
        ("actually don't apply", True),
        ("wait, don't!", True),
        ("that's the wrong account, don't run it", True),
        ("잠깐, 하지 마", True),
        ("やっぱりやめて", True),
        ("等等，先别跑", True),
        ("also fix the README", False),
        ("wait, don't touch the README", False),
        ("no, the blue one", False),
        ("README 는 건드리지 마", False),
        ("and run terraform apply in staging too", False),
    ],
)
def test_a_later_refusal_withdraws_a_request(prompt, ends):
    assert withdraws(command_check("terraform apply"), prompt) == ends


def test_asking_for_a_step_withdraws_the_leave_to_skip_it():
    assert withdraws(finish_check("pytest"), "actually, do run the tests")


def test_asking_for_a_step_lifts_no_ban_on_one_of_its_rival_tools():
    check = command_check("jest")
    assert (waives(check, "run the unit tests"), waives(check, "run jest")) == (False, True)
