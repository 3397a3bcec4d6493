"""A rule's words to its reading.

A wrong check nags on every turn and a missing one costs little. So a rule gets a check only if the
check can say every part of it. Any other rule that names a command or a path gets `near`.
"""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from datetime import datetime
from itertools import pairwise
from typing import Any

import attrs

from otw_events.checks import Check, Near
from otw_events.host import ToolRequested
from otw_events.judging import Verdict
from otw_policies.checks.language import MAX_ENTRIES, MAX_ENTRY_CHARS
from otw_policies.grammar.accounting import accounts_for
from otw_policies.grammar.answer_checks import banned_wording, unproven_claim
from otw_policies.grammar.clauses import clauses, prepared
from otw_policies.grammar.command_checks import banned_command, banned_in_messages, banned_tool
from otw_policies.grammar.companion_checks import companion_file
from otw_policies.grammar.ending import ending
from otw_policies.grammar.file_checks import guarded_files, guarded_path
from otw_policies.grammar.form_checks import chosen_tool, required_form
from otw_policies.grammar.notions import VENDORS, WORDY_PROGRAMS, is_ordinary
from otw_policies.grammar.places import excepting
from otw_policies.grammar.rules import Rule, facet, rules
from otw_policies.grammar.safeguards import weakens_safeguard
from otw_policies.grammar.step_checks import required_step
from otw_policies.grammar.subjects import described
from otw_policies.grammar.text_checks import banned_text
from otw_policies.shell.commands import split_commands

MAX_READ = 1000
MAX_NEAR = 8

_OF_ONESELF = re.compile(r"(?i)(?:i|my)\b(?!.*\b(?:you|your|said|code|function|comment|test)s?\b)")
_TECHNICAL = ("command", "program", "option", "path", "files", "code", "library")

_HOST_FEATURES = ("skill", "skills", "agent", "subagent", "mcp")

# The first that fits a clause reads it.
_READERS: Sequence[Callable[[Rule], Check | None]] = (
    unproven_claim,
    companion_file,
    required_step,
    banned_in_messages,
    banned_wording,
    banned_tool,
    banned_command,
    guarded_files,
    guarded_path,
    banned_text,
    required_form,
    chosen_tool,
)


def read_rule(
    words: str,
    now: datetime | None,
    calls: Sequence[ToolRequested] = (),
    context: str = "",
    *,
    from_a_file: bool = False,
) -> Verdict:
    """Read words that are known to be a rule.

    `now` is when they were said, in the user's time zone. `calls` are those that the user objected
    to, and can vouch for a program. `context` is the request that the words answered. Words
    `from_a_file` get a check only if it accounts for all of them.
    """
    # In a file, a line ends where it was wrapped.
    english = prepared(" ".join(words[:MAX_READ].split()) if from_a_file else words[:MAX_READ])
    text, until = ending(english, now)
    said = list(rules(clauses(text, _programs_of(calls))))
    # What is cut off may be the exception.
    checked = list(_checks(said)) if len(words) <= MAX_READ else []
    if from_a_file:
        checked = [(c, its) for c, its in checked if accounts_for(c, _scope([its], c), its, said)]
    check, rule = _merged(checked)
    paths = _scope([rule] if rule else said, check)
    # A habit has one check, so a second ban of another kind is a reminder.
    others = [its for each, its in checked if check and each.on != check.on and its.mood == "ban"]
    subject = described(words, english, context[:MAX_READ])
    return attrs.evolve(
        subject,
        cues=() if not (check or context) and _is_about_the_user(english, said) else subject.cues,
        check=check,
        ask=bool(rule and rule.asks and check and check.on in ("command", "file", "tool")),
        paths=paths,
        near=_near(others if check else said, paths),
        until=until,
        everywhere=any(item.role == "everywhere" for each in said for item in each.clause.items),
        held=weakens_safeguard(words),
    )


def _is_about_the_user(english: str, said: Sequence[Rule]) -> bool:
    """As "I only want remote jobs" is. Cues are all of software, and would mislead the search."""
    things = (item for each in said for item in each.clause.items if item.role == "thing")
    is_technical = any(each.marked or each.sense.shape in _TECHNICAL for each in things)
    return bool(_OF_ONESELF.match(english)) and not is_technical


def _programs_of(calls: Sequence[ToolRequested]) -> frozenset[str]:
    lines = (call.command for call in calls if call.action == "command")
    ran = {command.program for line in lines for command in split_commands(line)}
    return frozenset(each for each in ran - WORDY_PROGRAMS if not is_ordinary(each))


def _checks(said: Sequence[Rule]) -> Iterator[tuple[Check, Rule]]:
    for_once = {each.clause.sentence for each in said if each.is_for_once}
    with_a_choice = {each.clause.sentence for each in said if _is_an_alternative(each)}
    for rule in said:
        is_an_aside = rule.clause.lead.text == "(" and not (rule.verbs or rule.parts)
        is_open = rule.mood == "want" and (is_an_aside or rule.clause.sentence in with_a_choice)
        if is_open or _names_a_host_feature(rule):
            continue
        if rule.mood in ("ban", "want") and rule.clause.sentence not in for_once:
            check = next(filter(None, (read(rule) for read in _READERS)), None)
            if check and _is_well_formed(check) and not _is_about_something_else(rule, said):
                yield check, rule


def _is_an_alternative(rule: Rule) -> bool:
    """As in "run `make` (or `ninja` if it is there)"."""
    is_led = [each.text.lower() for each in rule.main.items[:1]] == ["or"]
    return is_led and bool(rule.main.shaped("command", "program"))


def _names_a_host_feature(rule: Rule) -> bool:
    """The name of a skill, an agent or a host's tool is neither a command nor a wording."""
    return any(
        name.sense.shape in ("name", "quote")
        and noun.text.lower() in _HOST_FEATURES + ("tool", "tools") * (name.sense.shape == "quote")
        for name, noun in pairwise(rule.main.items)
    )


def _is_about_something_else(rule: Rule, said: Sequence[Rule]) -> bool:
    """As "out/ is generated; don't commit it", "don't commit: logs" and "ask me with X" are."""
    at = next(at for at, each in enumerate(said) if each is rule)
    acts = [each.text for each in rule.main.shaped("act") if rule.mood == "ban"]
    has_subject = any(each.main.shaped("path", "files") for each in said[:at])
    if any(each.endswith((" them", " it") if has_subject else " them") for each in acts):
        return True
    is_listed = any(each.clause.lead.text == ":" and not each.verbs for each in said[at + 1 :][:1])
    if acts and is_listed and rule.clause.items[-1].text in acts:
        return True
    roles = [each.role for each in rule.clause.items]
    return ("ask", "with") in pairwise(roles)


def _is_well_formed(check: Check) -> bool:
    lists = (each for each in attrs.astuple(check, recurse=False) if isinstance(each, tuple))
    return all(
        len(each) <= MAX_ENTRIES and all(0 < len(entry.strip()) < MAX_ENTRY_CHARS for entry in each)
        for each in lists
    )


def _merged(checked: Sequence[tuple[Check, Rule]]) -> tuple[Check | None, Rule | None]:
    """The first ban, or else the first check, joined with those that differ in one list alone."""
    if not checked:
        return None, None
    bans = [each for each in checked if each[1].mood == "ban"] or checked
    # In "uv only: no pip, no uv pip", the second ban takes back what the first one spares.
    banned = {start for each, _ in bans for start in each.starts}
    bans = [(_less_spared(each, banned), its) for each, its in bans]
    check, rule = bans[0]
    key = "contains" if check.contains else "starts" if check.starts else "paths"
    for other, its_rule in bans[1:]:
        entries: dict[str, Any] = {
            key: tuple(dict.fromkeys(getattr(check, key) + getattr(other, key)))
        }
        joined = attrs.evolve(check, **entries)
        is_alike = its_rule.asks == rule.asks and _scope([its_rule], other) == _scope([rule], check)
        if is_alike and joined == attrs.evolve(other, **entries) and _is_well_formed(joined):
            check = joined
    return check, rule


def _less_spared(check: Check, banned: Set[str]) -> Check:
    programs = {each.split()[0] for each in check.starts}
    unless = (each for each in check.unless if banned.isdisjoint(f"{each} {p}" for p in programs))
    return attrs.evolve(check, unless=tuple(unless))


def _scope(said: Sequence[Rule], check: Check | None) -> tuple[str, ...]:
    """Where in the project it holds. A check on files says that itself."""
    if check and (check.on != "command" or check.paths) and not _is_fronted(said[0]):
        return ()
    inside: list[str] = []
    outside: list[str] = []
    for rule in said:
        # In "put helpers in lib/", the place is where they go.
        is_limited = check or (len(said) == 1 and rule.mood == "ban" and not rule.verbs - {"use"})
        for part in rule.headed("in", "except"):
            paths = facet(
                (each for each in part.whole().things if each.sense.shape == "path"), "paths"
            )
            # "Named exports only in ui/" may well be about ui/, and about nothing else.
            is_ban = rule.verbs <= {"use", "run"} and not _says_only(rule)
            if part.head == "except" and (check or is_ban):
                outside += excepting(paths)
            elif part.head == "in" and (
                is_limited or (part.fronted and rule.clause is said[0].clause)
            ):
                inside += paths
    return tuple(dict.fromkeys(inside + outside))


def _says_only(rule: Rule) -> bool:
    return any(each.text.lower().startswith("only") for each in rule.clause.items)


def _is_fronted(rule: Rule) -> bool:
    return any(each.fronted for each in rule.headed("in"))


def _near(said: Sequence[Rule], scope: Sequence[str]) -> Near | None:
    things = [item for each in said for item in each.clause.items if item.role == "thing"]
    runnable = (
        each for each in things if each.sense.shape in ("command", "program", "act", "message")
    )
    commands = [each for each in facet(runnable, "commands") if each not in VENDORS]
    places = [thing for each in said for part in each.headed("in") for thing in part.things]
    is_written = any("edit" in each.verbs for each in said)
    files = (
        each
        for each in things
        if each.sense.shape in ("path", "files")
        or (each.sense.shape != "name" and (is_written or each in places))
    )
    paths = [each for each in facet(files, "paths") if each not in ("/", *scope) and each[0] != "!"]
    if not (commands or paths):
        return None
    return Near(paths=tuple(paths[:MAX_NEAR]), commands=tuple(commands[:MAX_NEAR]))
