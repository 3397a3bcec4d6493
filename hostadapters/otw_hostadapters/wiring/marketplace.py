"""otw as a host's own plugin, which the host wires and unwires itself."""

from collections.abc import Sequence

from otw.api import Finding
from otw_hostadapters.wiring.findings import wired

PLUGIN = "otw@otw"


def as_plugin(findings: Sequence[Finding]) -> list[Finding]:
    """Reword a check of settings that hold none of otw's hooks, since the plugin has them."""
    others = (finding for finding in findings if finding.subject != "wired")
    return [wired(f"otw's hooks come from the plugin {PLUGIN}."), *others]


def still_installed(command: str) -> Finding:
    message = f"The plugin {PLUGIN} still runs otw's hooks, and only its host can remove it."
    return Finding(status="warn", subject="plugin", message=message, fix=f"{command} {PLUGIN}")
