"""A host's terminal UI, driven through a tmux server of the test's own."""

import json
import os
import re
import tempfile
import time
from contextlib import contextmanager

from support.hosts import require
from support.waiting import POLL_SECONDS, eventually

PRESSES = 5
LOOKS = 20
DIALOG_SETTLES_SECONDS = 1


class Terminal:
    def __init__(self, host, socket):
        self._host = host
        self._socket = socket

    def tmux(self, *arguments, **options):
        return self._host.run("tmux", "-u", "-S", self._socket, *arguments, **options).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def see(self, text):
        eventually(lambda: text in self.screen(), lambda: f"No {text!r} on:\n{self.screen()}")

    def see_dialog(self, text):
        """An answer in its first moments is taken for an accident, and thrown away unseen."""
        self.see(text)
        time.sleep(DIALOG_SETTLES_SECONDS)

    def press(self, key, until):
        """Press a key until the screen matches. A dialog ignores keys for its first moments."""
        for _ in range(PRESSES):
            self.tmux("send-keys", key)
            for _ in range(LOOKS):
                if re.search(until, self.screen()):
                    return
                time.sleep(POLL_SECONDS)
        raise AssertionError(f"No {until!r} on:\n{self.screen()}")

    def submit(self, text):
        # An Enter that arrives together with the text is taken for part of a paste.
        self.tmux("send-keys", "-l", text)
        self.see(text)
        self.tmux("send-keys", "Enter")


@contextmanager
def claude_terminal(claude, project):
    first_run_answers = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(project): {"hasTrustDialogAccepted": True}},
    }
    (claude.home / ".claude.json").write_text(json.dumps(first_run_answers))
    with open_terminal(claude, project, "--permission-mode", "default", ready="❯") as terminal:
        yield terminal


@contextmanager
def open_terminal(host, project, *arguments, ready):
    require("tmux", "apt-get install tmux")
    # pytest's own folders are too long for a socket's path.
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(host, os.path.join(folder, "tmux"))
        terminal.tmux("new-session", "-d", "-x", 160, "-y", 50, host.name, *arguments, cwd=project)
        try:
            terminal.see(ready)
            yield terminal
        finally:
            terminal.tmux("kill-server", check=False)
