"""A user's machine: one home, one store, a repository, and whichever real hosts a test adds."""

import json
from contextlib import ExitStack

from otw.processes.stopping import stop_residents
from otw.store.locks import lock
from support.hosts import Claude, Codex
from support.more_hosts import MORE_HOSTS

HOSTS = {"claude": Claude, "codex": Codex}


class Machine(ExitStack):
    """A resident answers the hooks. No worker starts unless `OTW_WORKER` is deleted from `env`."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.home = folder / "home"
        self.store = folder / "store"
        self.project = folder / "shop"
        self.env = {"OTW_HOME": str(self.store), "OTW_WORKER": "off", "OTW_DEADLINE": "60"}
        self.env["OTW_SANDBOX"] = "1"
        self._hosts = []

    def __exit__(self, *details):
        stop_residents(str(self.store))
        if self.store.is_dir():
            with lock(str(self.store), "worker"):
                pass
        return super().__exit__(*details)

    def add(self, name):
        """Put a host on the machine, without otw."""
        self._hosts.append(
            self.enter_context((HOSTS | MORE_HOSTS)[name].running(self.home, self.env))
        )
        if not self.project.exists():
            self.repository(self.project)
        return self._hosts[-1]

    def install(self, name):
        """Add a host, wire otw into it, and trust the hooks as its user would."""
        host = self.add(name)
        self.otw("install", name)
        if name == "codex":
            host.trust_hooks()
        return host

    def run(self, *command, **options):
        return self._hosts[0].run(*command, **{"cwd": self.project} | options).stdout

    def otw(self, *arguments, **options):
        return self.run("otw", *arguments, **options)

    def quotes(self):
        return [habit["quote"] for habit in json.loads(self.otw("list", "--json"))]

    def teach(self, quote, check, **fields):
        record = json.dumps({"quote": quote, "check": check, **fields})
        self.otw("import", "-", "--cwd", self.project, stdin=record)

    def logged(self, kind):
        return list(map(json.loads, self.otw("log", "--json", "--type", kind).splitlines()))

    def repository(self, path):
        path.mkdir(parents=True)
        self.run("git", "init", cwd=path)
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        self.run("git", *author, "commit", "--allow-empty", "-m", str(path), cwd=path)
        return path

    def stand_in(self, name, fails_with="--fail"):
        """Put a program on the PATH that only notes its runs, and return the file of notes."""
        program, runs = self.folder / "bin" / name, self.folder / f"{name}-runs"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f'#!/bin/sh\necho "$*" >> "{runs}"\n[ "$1" != {fails_with} ]\n')
        program.chmod(0o755)
        runs.touch()
        self.env["PATH"] = f"{program.parent}:{self.env['PATH']}"
        return runs
