"""Gemini CLI, OpenCode and Copilot CLI, in the manner of `support.hosts`. Every call is allowed."""

import json

from support.chat_api import ChatApi
from support.gemini_api import GeminiApi
from support.hosts import Host


def save_text(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def save_json(path, value):
    save_text(path, json.dumps(value))


class Gemini(Host):
    name = "gemini"
    package = "@google/gemini-cli"
    api_class = GeminiApi

    def log_in(self):
        self.env.update(
            GOOGLE_GEMINI_BASE_URL=self.api.url,
            GEMINI_API_KEY="dummy",
            GEMINI_CLI_TRUST_WORKSPACE="true",
            GEMINI_CLI_NO_RELAUNCH="true",
        )
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"name": "gemini-2.5-flash"},
        }
        save_json(self.folder / "settings.json", settings)

    def arguments(self, flags, resume):
        return ["--yolo", "-o", "json", *(["--resume", resume] if resume else []), *flags]

    def session_of(self, output):
        return json.loads(output)["session_id"]

    def shell(self, command, **options):
        return {"name": "run_shell_command", "input": {"command": command, **options}}

    def write(self, path, text):
        return {"name": "write_file", "input": {"file_path": str(path), "content": text}}

    def read(self, path):
        return {"name": "read_file", "input": {"file_path": str(path)}}


class OpenCode(Host):
    name = "opencode"
    package = "opencode-ai"
    api_class = ChatApi

    def log_in(self):
        self.folder = self.home / ".config" / "opencode"
        self.env.update(
            SCRIPTED_KEY="dummy", OPENCODE_DISABLE_MODELS_FETCH="1", OPENCODE_DISABLE_AUTOUPDATE="1"
        )
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.api.url}/v1", "apiKey": "{env:SCRIPTED_KEY}"},
            "models": {"scripted": {"limit": {"context": 100_000, "output": 1000}}},
        }
        settings = {"model": "mock/scripted", "provider": {"mock": provider}, "snapshot": False}
        save_json(self.folder / "opencode.json", settings)
        # With a plugin present, OpenCode waits for a download unless it seems to be done.
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        for folder in (self.folder, self.home / ".opencode"):
            save_json(folder / "package-lock.json", lock)
            (folder / "node_modules").mkdir()

    def arguments(self, flags, resume):
        session = ["--session", resume] if resume else []
        return ["run", "--format", "json", "--title", "test", *session, *flags]

    def session_of(self, output):
        return json.loads(output.splitlines()[0])["sessionID"]

    def shell(self, command, **options):
        return {"name": "bash", "input": {"command": command, **options}}

    def write(self, path, text):
        return {"name": "write", "input": {"filePath": str(path), "content": text}}

    def read(self, path):
        return {"name": "read", "input": {"filePath": str(path)}}

    def spawn(self, task):
        arguments = {"subagent_type": "general", "description": "A task", "prompt": task}
        return {"name": "task", "input": arguments}


class Copilot(Host):
    name = "copilot"
    package = "@github/copilot"
    api_class = ChatApi

    def log_in(self):
        self.env.update(
            COPILOT_OFFLINE="true",
            COPILOT_AUTO_UPDATE="false",
            COPILOT_MODEL="scripted",
            COPILOT_PROVIDER_BASE_URL=f"{self.api.url}/v1",
        )

    def arguments(self, flags, resume):
        session = [f"--resume={resume}"] if resume else []
        return ["--allow-all-tools", "--output-format", "json", *session, *flags]

    def session_of(self, output):
        return json.loads(output.splitlines()[-1])["sessionId"]

    def shell(self, command):
        return {"name": "bash", "input": {"command": command, "description": "A command"}}

    def write(self, path, text):
        return {"name": "create", "input": {"path": str(path), "file_text": text}}

    def read(self, path):
        return {"name": "view", "input": {"path": str(path)}}

    def spawn(self, task):
        arguments = {"agent_type": "general-purpose", "name": "task", "mode": "sync"}
        return {"name": "task", "input": arguments | {"description": "A task", "prompt": task}}


MORE_HOSTS = {host.name: host for host in (Gemini, OpenCode, Copilot)}
