"""The config, and all else that the user can set to keep otw quiet."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

from otw import config
from otw.actions.doctor.findings import fail, ok, warn
from otw.actions.doctor.store import Facts
from otw.actions.status import missing_stages
from otw.actions.wording import counted
from otw.actions.workspace import invalid_fix, tilde
from otw.plugin_host.discovery import installed
from otw_events.extending import Finding


def check_config(home: str) -> Iterator[Finding]:
    path = config.config_file(home)
    try:
        settings = config.load(home)
    except config.ConfigInvalid as error:
        message = f"{tilde(path)} {error}. otw is off until it is fixed."
        yield fail("config-invalid", message, invalid_fix(error) or "Mend it, or delete it.")
        return
    if missing := [fail("stages", *each) for each in missing_stages(settings)]:
        yield from missing
    elif os.path.exists(path):
        yield ok("valid", f"{tilde(path)} is valid.")
    else:
        yield ok("valid", f"There is no {tilde(path)}, so the defaults hold.")
    yield from _unknown_names(settings)
    for flag, loss in (("capture", "no correction is noticed"), ("recall", "none is quoted back")):
        if not settings.values[flag]:
            yield warn(flag, f"It is off, so {loss}.", f'Remove "{flag}" from config.json.')
    if settings.excludes(os.getcwd()):
        fix = 'Take its entry out of "exclude" in config.json.'
        yield warn("exclude", "otw does nothing in this directory.", fix)


def _unknown_names(settings: config.Config) -> Iterator[Finding]:
    """These are no error, since a plugin's settings may outlast it."""
    for key, stage in (("judge", "judge"), ("models", "host"), ("plugins", "")):
        known = [name for group, name in installed() if stage in {"", group}]
        for name in sorted(settings.values[key].keys() - known):
            close = get_close_matches(name.lower(), known, n=1)
            fix = f'Did you mean "{key}.{close[0]}"?' if close else "Install it, or take it out."
            yield warn(key, f'"{key}.{name}" is for a plugin that is not installed.', fix)


def check_switches(facts: Facts) -> Iterator[Finding]:
    if config.switched_off():
        yield warn("OTW_OFF", "It is set, so otw is off in hosts started from here.", "Unset it.")
    if not config.starts_workers():
        yield warn("OTW_WORKER", "It is off, so only `otw work` judges turns.", "Unset it.")
    if "" in facts.pauses:
        yield warn("paused", "otw is paused everywhere.", "Run `otw resume`.")
    if projects := len(facts.pauses - {""}):
        message = f"otw is paused in {counted(projects, 'project')}."
        yield warn("paused", message, "Run `otw resume --project` there.")
