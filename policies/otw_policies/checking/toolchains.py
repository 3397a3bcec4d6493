"""What is commonly known of developers' tools, for telling a command or code from prose."""

from __future__ import annotations

_JAVASCRIPT = ("*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.vue", "*.svelte")
_PYTHON = ("*.py",)
_JVM = ("*.java", "*.kt", "*.scala")
SOURCE_FILES = (
    *_JAVASCRIPT,
    *_PYTHON,
    *_JVM,
    *("*.go", "*.rs", "*.rb", "*.php", "*.cs", "*.swift", "*.dart", "*.ex", "*.exs"),
    *("*.c", "*.cc", "*.cpp", "*.h", "*.hpp"),
)
TEST_COMMANDS = (
    *("pytest", "unittest", "tox", "nox", "manage.py test", "hatch test", "jest", "vitest"),
    *("mocha", "playwright test", "npm test", "pnpm test", "yarn test", "bun test", "deno test"),
    *("node --test", "go test", "cargo test", "cargo nextest", "rspec", "rake test", "rails test"),
    *("mvn test", "mvn verify", "mvnw test", "gradle test", "gradlew test", "gradlew check"),
    *("sbt test", "dotnet test", "phpunit", "pest", "artisan test", "mix test", "swift test"),
    *("flutter test", "dart test", "ctest", "bazel test", "make test", "make check", "just test"),
)

PROGRAMS = frozenset(
    "alembic ansible apt apt-get awk aws bazel biome black brew bun bundle cargo chmod chown "
    "cmake composer conda curl cypress deno docker docker-compose dotnet eslint fastlane flake8 "
    "flutter gcloud gh git gofmt golangci-lint gradle gradlew grep helm isort jest kubectl "
    "killall mocha mvn mypy mysql npm npx phpunit pip pip3 pipenv pipx pkill playwright pnpm "
    "podman poetry prettier prisma psql pulumi pylint pyright pytest python python3 rails rake "
    "rg rm rspec rsync rubocop ruff scp sed ssh sudo terraform tofu tox tsc uv vercel vitest "
    "wget yarn".split()
)
ORDINARY_WORDS = frozenset(
    "case cat cd date do done echo env export false file find for head if install less ls more "
    "next open print read set sleep sort source tail test time touch true type wait which".split()
)
"""Programs whose names in a sentence are seldom meant as programs."""

ALSO_TOPICS = frozenset(
    "aws black bundle dotnet flutter gcloud git mysql prisma python rails ssh vercel".split()
)
"""Programs whose names alone more often mean a language, a product or a vendor."""

KEYWORDS = frozenset("as async await const def export from import let new return use var".split())
NOT_FILES = frozenset({"and/or", "ci/cd", "i/o", "ui/ux", "node.js", "next.js", "vue.js"})
SUBCOMMANDS = frozenset(
    "add apply audit build check checkout cherry-pick ci clean clippy commit compose create db "
    "db:drop db:reset delete deploy destroy dev down downgrade drop exec fix fmt format freeze "
    "get init install lint merge migrate pop pr prune publish pull push rebase release remove "
    "reset restart restore revert run s3 start stash sync system tag test typecheck uninstall up "
    "update upgrade verify vet volume".split()
)
PACKAGE_COMMANDS = {
    "npm": tuple(
        f"npm {each}" for each in "install i ci add run test start exec update uninstall".split()
    ),
    "pip": tuple(
        f"{program} {each}"
        for program in ("pip", "pip3", "python -m pip", "python3 -m pip")
        for each in ("install", "uninstall")
    ),
}
"""What a ban on these managers covers. `npm view` and `pip list` change nothing."""

CODE = {
    "console.log": ("console.log(", _JAVASCRIPT),
    "debugger": ("debugger;", _JAVASCRIPT),
    "@ts-ignore": ("@ts-ignore", _JAVASCRIPT),
    "ts-ignore": ("@ts-ignore", _JAVASCRIPT),
    "as any": (" as any", ("*.ts", "*.tsx")),
    "eslint-disable": ("eslint-disable", _JAVASCRIPT),
    "waitForTimeout": ("waitForTimeout(", _JAVASCRIPT),
    "print()": ("print(", _PYTHON),
    "print statements": ("print(", _PYTHON),
    "time.sleep": ("time.sleep(", _PYTHON),
    "type: ignore": ("type: ignore", _PYTHON),
    "noqa": ("# noqa", _PYTHON),
    "unwrap": (".unwrap()", ("*.rs",)),
    "unwrap()": (".unwrap()", ("*.rs",)),
    ".unwrap()": (".unwrap()", ("*.rs",)),
    "dbg!": ("dbg!(", ("*.rs",)),
    "println!": ("println!(", ("*.rs",)),
    "fmt.Println": ("fmt.Println(", ("*.go",)),
    "System.out.println": ("System.out.println(", _JVM),
    "Thread.sleep": ("Thread.sleep(", _JVM),
    "Console.WriteLine": ("Console.WriteLine(", ("*.cs",)),
    "binding.pry": ("binding.pry", ("*.rb",)),
    "var_dump": ("var_dump(", ("*.php",)),
}
"""Code by the name that people call it: its text, and the files where it counts."""

_SOURCES = {
    "cargo": ("*.rs",),
    "go": ("*.go",),
    **dict.fromkeys(("mypy", "pyright", "pytest", "ruff", "tox"), _PYTHON),
    **dict.fromkeys(("eslint", "jest", "npm", "pnpm", "tsc", "vitest", "yarn"), _JAVASCRIPT),
}
_NODE_TOOLS = frozenset("cypress eslint jest mocha playwright prettier prisma tsc vitest".split())
_ALIASES = {
    "git add -A": ("git add --all",),
    "git push --force": ("git push -f",),
    "npm install": ("npm i",),
    "pip install": ("pip3 install", "python -m pip install", "python3 -m pip install"),
}


def sources(program: str) -> tuple[str, ...]:
    """The files whose changes a program verifies."""
    return _SOURCES.get(program, SOURCE_FILES)


def spellings(command: str) -> tuple[str, ...]:
    """A command, and the other ways in which it is usually typed."""
    if command.partition(" ")[0] in _NODE_TOOLS:
        return (
            command,
            *(f"{runner} {command}" for runner in ("npx", "pnpm", "pnpm exec", "yarn")),
        )
    return (command, *_ALIASES.get(command, ()))
