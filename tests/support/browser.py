"""A real browser, and `otw ui` as a real process."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from support.hosts import require

QUIET = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)

expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    require("chromium", "apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@contextmanager
def serving(sandbox, *options):
    """Yield the page's link."""
    command = [*sandbox.command("otw"), "ui", "--json", *(options or ["--no-open"])]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=sandbox.env, cwd=sandbox.project
    ) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()
