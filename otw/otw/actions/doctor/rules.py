"""Does a rule wait for trust here, or is a rules file unreadable?"""

from collections.abc import Iterator

from otw.actions.doctor.findings import warn
from otw.actions.rules_status import describe_waiting, rules_status
from otw.plugin_host.registry import Plugins
from otw_events.extending import Finding


def check_rules(plugins: Plugins) -> Iterator[Finding]:
    found = rules_status(plugins)
    if found.waiting:
        yield warn("trust", f"otw found {describe_waiting(found.waiting)}.", "Run `otw trust`.")
    for problem in found.problems:
        yield warn("unread", problem, "Mend the file, or delete it.")
