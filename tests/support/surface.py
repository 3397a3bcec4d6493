"""What the manual promises, as lines, one for each promise. Growth only ever adds lines."""

import inspect
import json
import re
import subprocess
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

import attrs
import click

from otw import api, config, testing
from otw.cli import otw
from otw.plugin_host.discovery import installed
from otw.plugin_host.specs import SPECS
from otw_policies.chat import chat_command
from support.installing import CHECKOUT

HABIT = {
    "id": "c1",
    "quote": "pnpm here, not npm",
    "request": "add zod",
    "cues": ["install a package"],
    "time": "2020-01-01T00:00:00Z",
    "check": {"on": "command", "starts": ["npm install"]},
}
OTHERS = [
    {"id": "c2", "quote": "sign every commit", "held": True},
    {"id": "c3", "quote": "keep answers short", "always": True},
]
# In this order. A command that the manual's table of JSON has must be here.
RUNS = [
    "import - --cwd .",
    "add never use tabs",
    "edit c3 --pin",
    "show c1",
    "explain install a package with npm",
    "try c1 --command npm",
    "try c1",
    "compare briefChars=0",
    "report --example --judge local",
    "report --dry-run --example",
    "share c3",
    "share --check",
    "trust",
    "adopt RULES.md",
    "mute kubectl",
    "sync ../synced",
    "bench --host claude",
    "config get",
    *("doctor", "export", "list", "log", "plugins", "review", "stats", "status", "why"),
    "ui --no-open",
    "forget c1",
]
# Their keys are data, such as the names of kinds, and no fields.
MAPS = {"excluded", "failures", "hosts", "kinds", "projects", "skipped", "tasks"}
# What they hold hangs on the local judge's verdicts. `list` shows the same fields.
OPAQUE = re.compile(r"json report \.\w+\[\]\.(check|near|paths)")
BOOKKEEPING = {
    "otw.api.Context": {"close", "projection_file"},
    "otw.api.CorrectionRecorded": {"alone", "basis", "checks_on", "digest", "fixed", "turn"},
    "otw.api.HabitEdited": {"digest", "reviewed"},
}
"""Members of public classes that serve only otw itself, and are no promise."""


def surface(sandbox):
    sections = (_names(api), _names(testing), _hooks(), _commands(), _chat(), _config())
    sections += (_variables(), _json(sandbox))
    return sorted({line for section in sections for line in section})


def _page(name):
    return (CHECKOUT / "docs" / name).read_text("utf-8")


def _section(name, anchor):
    """From a heading to the next that is not below it."""
    page = re.sub(r"^```.*?^```", "", _page(name), flags=re.DOTALL | re.MULTILINE)
    for heading in re.finditer(r"^(#+) (.*)", page, re.MULTILINE):
        if re.sub(r"[^\w -]", "", heading[2].lower()).replace(" ", "-") == anchor:
            return re.split(rf"\n#{{1,{len(heading[1])}}} ", page[heading.end() :])[0]
    raise AssertionError(f"docs/{name} has no heading for #{anchor}")


def _named_in(text):
    """The words that a passage of commands.md sets as code, or the sections that it links to."""
    found = set(re.findall(r"`(\w+)`", text))
    for page, anchor in re.findall(r"\]\(([\w.-]*)#([\w-]+)\)", text):
        linked = _section(page or "commands.md", anchor)
        found |= set(re.findall(r"`(\w+)`", linked)) if page else _named_in(linked)
    return found


def _names(module):
    for name in module.__all__:
        member, path = getattr(module, name), f"{module.__name__}.{name}"
        yield path
        if get_origin(member) is Literal:
            yield from (f"{path} may be {value!r}" for value in get_args(member))
        elif inspect.isfunction(member):
            yield from _signature(path, member)
        elif isinstance(member, type):
            yield from _fields(path, member) if attrs.has(member) else _members(path, member)


def promised_fields(cls):
    left_out = BOOKKEEPING.get(f"otw.api.{cls.__name__}", ())
    return [field for field in attrs.fields(cls) if field.name not in left_out]


def _fields(path, cls):
    fields = promised_fields(cls)
    yield f"{path} requires {sorted(it.name for it in fields if it.default is attrs.NOTHING)}"
    for field in fields:
        default = "" if field.default is attrs.NOTHING else f" = {field.default!r}"
        yield from (f"{path}.{field.name}: {kind}{default}" for kind in _kinds(field.type))
    if hasattr(cls, "type"):
        yield f"{path}.type = {cls.type!r}"


def _members(path, cls):
    """A contract's tests are left out: they run by themselves, and nobody calls them."""
    if "__init__" in vars(cls):
        yield from _signature(path, cls.__init__)
        yield from (f"{path}.{name}" for name in _attributes(cls) if not name.startswith("_"))
    for base in (base for base in cls.__mro__ if base.__module__.startswith("otw")):
        for name, member in vars(base).items():
            hidden = name.startswith(("_", "test_", "setup_", "teardown_"))
            if not hidden and name not in BOOKKEEPING.get(path, ()):
                yield f"{path}.{name}"
                if inspect.isfunction(member):
                    yield from _signature(f"{path}.{name}", member)


def _attributes(cls):
    if cls is testing.Sandbox:
        with cls() as sandbox:
            return vars(sandbox)
    return vars(cls("reason") if issubclass(cls, Exception) else cls())


def _signature(path, function, *, hook=False):
    """A hook's arguments go by name, and a plugin takes only those that it wants."""
    signature = inspect.signature(function)
    left_out = {"self", *BOOKKEEPING.get(path, ())}
    parameters = [it for it in signature.parameters.values() if it.name not in left_out]
    for position, it in enumerate(parameters, 1):
        place = "" if hook or it.kind in {it.KEYWORD_ONLY, it.VAR_KEYWORD} else f" {position}"
        stars = {it.VAR_POSITIONAL: "*", it.VAR_KEYWORD: "**"}.get(it.kind, "")
        default = "" if it.default is it.empty else f" = {it.default!r}"
        yield f"{path}() takes{place} {stars}{it.name}: {_spell(it.annotation)}{default}"
    yield f"{path}() returns {_spell(signature.return_annotation)}"
    if not hook:
        named = (it for it in parameters if it.kind not in {it.VAR_POSITIONAL, it.VAR_KEYWORD})
        yield f"{path}() requires {[it.name for it in named if it.default is it.empty]}"


def _kinds(annotation):
    """A further choice for a field is an addition, so each has a line of its own."""
    if get_origin(annotation) is Literal:
        return map(repr, get_args(annotation))
    return [_spell(annotation)]


def _spell(annotation):
    """The same on every version of Python, and wherever a class is defined."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return " | ".join(map(repr, arguments))
    if origin in {Union, UnionType}:
        return " | ".join(map(_spell, arguments))
    if origin:
        return f"{origin.__name__}[{', '.join(map(_spell, arguments))}]"
    if annotation in {None, NoneType, ...}:
        return "..." if annotation is ... else "None"
    return annotation if isinstance(annotation, str) else annotation.__name__


def _hooks():
    for stage, spec in SPECS.items():
        hooks = dict(inspect.getmembers(spec, lambda member: hasattr(member, "otw_spec")))
        required = [name for name, hook in hooks.items() if not hook.__doc__.startswith("Optional")]
        yield f"group otw.{stage} requires {required}"
        for name, hook in hooks.items():
            yield from _signature(f"group otw.{stage} {name}", hook, hook=True)
    for (stage, name), (_, package) in installed().items():
        if package == "off-the-wall" and stage != "projection":  # Those only serve another.
            yield f"group otw.{stage} has {name}"


def _every_command(group=otw, name=""):
    yield name, group
    if isinstance(group, click.Group):
        context = click.Context(group)
        for inner in group.list_commands(context):
            yield from _every_command(group.get_command(context, inner), f"{name} {inner}".strip())


def _commands():
    for name, command in _every_command():
        path = f"command otw {name}".strip()
        yield f"{path} requires {sum(parameter.required for parameter in command.params)}"
        arguments = [it for it in command.params if isinstance(it, click.Argument)]
        for position, argument in enumerate(arguments, 1):
            yield f"{path} takes argument {position}"
            if argument.nargs < 0:
                yield f"{path} takes argument {position}..."
        for option in (it for it in command.params if it not in arguments and not it.hidden):
            for flag in (*option.opts, *option.secondary_opts):
                yield f"{path} {flag}{'' if option.is_flag else ' VALUE'}"


def _chat():
    """Those that the manual names, as long as the hook still takes them for commands."""
    rows = re.findall(r"^\| (.*?) \|", _section("commands.md", "in-the-chat"), re.MULTILINE)
    return (
        f"chat {typed}" for typed in re.findall(r"`(.*?)`", "".join(rows)) if chat_command(typed)
    )


def _config():
    """Defaults may be tuned, so only their types are promised."""
    return (f"config {line.lstrip('.')}" for line in _shape("", config.DEFAULTS) if line[0] == ".")


def _variables():
    """Those that the manual names, as long as the source still reads them."""
    source = "".join(path.read_text("utf-8") for path in (CHECKOUT / "otw").rglob("*.py"))
    named = re.findall(r"`(OTW_[A-Z]+)", _page("settings.md"))
    return (f"variable {name}" for name in named if f'"{name}"' in source)


def _json(sandbox):
    """A field is promised if the command's row in the manual names it and each field around it."""
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", _section("commands.md", "json"), re.MULTILINE)
    named = {name: _named_in(text) for head, text in rows for name in re.findall(r"`(\w+)", head)}
    assert set(named) == {run.split()[0] for run in RUNS}
    _use_for_a_while(sandbox)
    for run in RUNS:
        name = run.split()[0]
        path = f"json {name}{' --dry-run' * ('--dry-run' in run)} "
        for document in _documents(sandbox, run.split()):
            for line in _shape(path, document):
                if set(re.findall(r"\.(\w+)", line)) <= named[name]:
                    yield line


def _use_for_a_while(sandbox):
    """Give every list in every command's output something to hold."""
    sandbox.configure(briefChars=40)
    sandbox.run("import", "-", "--cwd", ".", stdin="\n".join(map(json.dumps, [HABIT, *OTHERS])))
    sandbox.turn("install a package", "npm install zod", session="monday")
    sandbox.prompt(HABIT["quote"], session="monday")
    sandbox.run("work")
    sandbox.hook("plain", b"not json")
    sandbox.turn("install a date package", "npm install dayjs", session="tuesday")
    (sandbox.project / "CLAUDE.md").write_text("- Never run `kubectl drain`.\n")
    sandbox.run("adopt", "CLAUDE.md", "--yes")
    sandbox.call("kubectl drain web", session="tuesday")
    (sandbox.project / "RULES.md").write_text("- Never run `terraform apply`.\n")
    (team := sandbox.project / ".otw-team").mkdir()
    (team / "good.toml").write_text('quote = "never run helm uninstall"\n')
    (team / "bad.toml").write_text("quote =\n")
    (sandbox.folder / "synced").mkdir()


def _documents(sandbox, arguments):
    if arguments[0] == "ui":
        return [json.loads(_first_line(sandbox, *arguments, "--json"))]
    done = sandbox.attempt(*arguments, "--json", stdin='{"quote": "be kind"}\nnot json')
    assert done.stdout, f"otw {' '.join(arguments)} printed nothing:\n{done.stderr}"
    lines = done.stdout.splitlines() if arguments[0] in {"log", "export"} else [done.stdout]
    return [json.loads(line) for line in lines]


def _first_line(sandbox, *arguments):
    """Of a command that runs until it is stopped."""
    command = [*sandbox.command("otw"), *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, cwd=sandbox.project, env=sandbox.env
    ) as process:
        try:
            return process.stdout.readline()
        finally:
            process.terminate()


def _shape(path, value):
    if OPAQUE.fullmatch(path):
        yield path
        return
    kind = "number" if type(value) in {int, float} else _spell(type(value))
    yield path.strip() if value is None else f"{path.strip()}: {kind}"
    if isinstance(value, list):
        for item in value:
            yield from _shape(f"{path}[]", item)
    elif isinstance(value, dict):
        keyed_by_data = path.rpartition(".")[2] in MAPS
        for key, item in value.items():
            yield from _shape(f"{path}.{'*' if keyed_by_data else key}", item)


def differences(promised, found):
    """Say what has changed, with a break told from an addition. Empty if nothing has."""
    gone, new = sorted(set(promised) - set(found)), sorted(set(found) - set(promised))
    lines = []
    if gone:
        lines += ["A BREAK. Programs may rely on these, and they were removed or changed:"]
        lines += [f"  - {line}" for line in gone]
    if new:
        lines += ["Added, which is fine if it is meant to last for good:"]
        lines += [f"  + {line}" for line in new]
    return "\n".join(lines)
