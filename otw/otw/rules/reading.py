"""From files to their rules."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from otw.plugin_host.registry import Plugins
from otw.plugin_host.results import many, one
from otw.rules import finding
from otw.rules.finding import TEAM, Source
from otw.store.log import Store
from otw_events.encode import dump, plain
from otw_events.rules import Remark, RulesRead, WrittenRule
from otw_policies.checks.language import parse_check
from otw_policies.importing import Imported
from otw_policies.judging.verdicts import QUOTE_CHARS
from otw_policies.rules.team import line_of, read_team_rule

MAX_RULES = 2000


@attrs.define
class Rule:
    given: Imported
    """All that the file says of it."""
    mark: str
    source: Source
    line: int
    loaded_by: set[str]

    @property
    def is_teams(self) -> bool:
        return self.source.format == TEAM


@attrs.frozen
class Problem:
    file: str
    line: int
    text: str
    is_fatal: bool = True
    """None of the file's rules could be read."""

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''} {self.text}"

    def as_json(self) -> dict[str, object]:
        return {"file": self.file, "line": self.line, "problem": self.text}


@attrs.define
class Reading:
    sources: list[Source] = attrs.Factory(list)
    rules: dict[str, Rule] = attrs.Factory(dict)
    """By mark. One that stands in several files is the first one's."""
    problems: list[Problem] = attrs.Factory(list)


def read(store: Store, plugins: Plugins, tops: Sequence[Source], root: Path | None) -> Reading:
    """Raises `PluginFault`."""
    parsed: dict[Path, RulesRead | Remark] = {}

    def parse(source: Source) -> RulesRead | Remark:
        if source.path not in parsed:
            parsed[source.path] = _parse(plugins, source)
        return parsed[source.path]

    reading = Reading(finding.loaded(tops, root, lambda each: getattr(parse(each), "imports", ())))
    for source in reading.sources:
        if source.problem:
            reading.problems.append(Problem(source.name, 0, source.problem))
        elif source.format == TEAM:
            _add(store, reading, source, read_team_rule(source.text), line_of(source.text, "quote"))
        elif isinstance(found := parse(source), Remark):
            _add(store, reading, source, found, found.line)
        else:
            reading.problems += (Problem(source.name, r.line, r.text, False) for r in found.remarks)
            for rule in found.rules:
                _add(store, reading, source, _given(rule, source), rule.line)
    return reading


def marks_in(store: Store, plugins: Plugins, source: Source, text: str) -> set[str]:
    """The rules that a file has in another version of its text."""
    found = _parse(plugins, attrs.evolve(source, text=text))
    givens = (_given(rule, source) for rule in getattr(found, "rules", ()))
    return {_mark(store, source, given) for given in givens if isinstance(given, Imported)}


def _parse(plugins: Plugins, source: Source) -> RulesRead | Remark:
    return plugins.get("format", source.format).call("otw_read_rules", _checked, text=source.text)


def _checked(result: object) -> RulesRead | Remark:
    if isinstance(result, Remark):
        return one(Remark)(result)
    found = one(RulesRead)(result)
    many(WrittenRule)(found.rules), many(str)(found.imports), many(Remark)(found.remarks)
    return found


def _given(rule: WrittenRule, source: Source) -> Imported | Remark:
    paths = rule.paths
    if source.folder:
        paths = tuple(_under(source.folder, glob) for glob in paths or ["**"])
    try:
        check = rule.check and parse_check(plain(rule.check))
    except ValueError as error:
        return Remark(line=rule.line, text=f"has a pattern that can't be expressed: {error}")
    fixed = ("paths",) * bool(paths) + ("check", "paths", "ask", "until") * rule.exact
    return Imported(quote=rule.quote, paths=paths, check=check, firm=rule.firm, fixed=fixed)


def _under(folder: str, glob: str) -> str:
    negation, bare = "!" * glob.startswith("!"), glob.removeprefix("!").lstrip("/")
    at_any_depth = "/" not in bare and bare != "**"
    return f"{negation}{folder}/{'**/' * at_any_depth}{bare}"


def _mark(store: Store, source: Source, given: Imported) -> str:
    """Wrapping a line anew makes no new rule."""
    said = given.replace(quote=" ".join(given.quote.split()))
    return store.digest("rule", source.voice, dump(plain(said)))


def _add(
    store: Store, reading: Reading, source: Source, given: Imported | Remark, line: int
) -> None:
    is_all = source.format != "markdown"
    if isinstance(given, Remark):
        reading.problems.append(Problem(source.name, given.line, given.text))
    elif len(given.quote) > QUOTE_CHARS:
        text = f"has a rule of more than {QUOTE_CHARS:,} characters, which is left out"
        reading.problems.append(Problem(source.name, line, text, is_all))
    elif (mark := _mark(store, source, given)) in reading.rules:
        reading.rules[mark].loaded_by.update(source.depths)
    elif len(reading.rules) < MAX_RULES:
        reading.rules[mark] = Rule(given, mark, source, line, set(source.depths))
    elif not reading.problems or reading.problems[-1].file != source.name:
        text = f"and what follows is past the limit of {MAX_RULES:,} rules"
        reading.problems.append(Problem(source.name, line, text))
