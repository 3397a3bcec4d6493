"""A host's terminal UI, driven through a tmux server of the test's own."""

import json
import os
import re
import tempfile
import time
from contextlib import contextmanager

from support.hosts import require
from support.process_trees import end, family
from support.waiting import POLL_SECONDS, eventually

ATTEMPTS = 8
DROPPED_AFTER_SECONDS = 8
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
        self.send([key], lambda: re.search(until, self.screen()))

    def submit(self, text):
        # An Enter that arrives together with the text is taken for part of a paste.
        typed = self.send(["-l", text], lambda: self._place_of(text), undo="C-u")
        self.send(["Enter"], lambda: self._place_of(text) != typed)

    def _place_of(self, text):
        """The last line that shows a text, with its number and the line under it."""
        lines = self.screen().splitlines()
        found = [number for number, line in enumerate(lines) if text in line]
        return found and (found[-1], lines[found[-1] : found[-1] + 2])

    def send(self, keys, taken, undo=None):
        """Send keys until the screen shows that they were taken. A busy host drops some."""
        for _ in range(ATTEMPTS):
            self.tmux("send-keys", *keys)
            deadline = time.monotonic() + DROPPED_AFTER_SECONDS
            while time.monotonic() < deadline:
                if result := taken():
                    return result
                time.sleep(POLL_SECONDS)
            if undo:
                self.tmux("send-keys", undo)
        raise AssertionError(f"{keys} were not taken on:\n{self.screen()}")


@contextmanager
def claude_terminal(claude, project, *arguments):
    first_run_answers = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {str(project): {"hasTrustDialogAccepted": True}},
    }
    (claude.home / ".claude.json").write_text(json.dumps(first_run_answers))
    arguments = ("--permission-mode", "default", *arguments)
    with open_terminal(claude, project, *arguments, ready="❯") as terminal:
        yield terminal


@contextmanager
def open_terminal(host, project, *arguments, ready):
    require("tmux", "apt-get install tmux")
    # pytest's own folders are too long for a socket's path.
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(host, os.path.join(folder, "tmux"))
        terminal.tmux("new-session", "-d", "-x", 160, "-y", 50, host.name, *arguments, cwd=project)
        server = int(terminal.tmux("display-message", "-p", "#{pid}"))
        try:
            terminal.see(ready)
            yield terminal
        finally:
            end(family(server))
