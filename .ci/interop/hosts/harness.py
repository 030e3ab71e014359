"""Runs a real MCP host in isolation, with the test in the place of its model.

    host = Codex(tmp_path)
    host.add_stdio("shop", SHOP, "mcp")
    with host.chat(approved=["shop"]) as chat:
        assert "40" in chat.call("shop", "price", item="lamp").text

The host is the copy that `package.json` pins. It has an empty home directory, an environment built
from nothing and a dummy key. `.ci/interop/run hosts` provides the network namespace.
"""

import json
import queue
import shlex
import shutil
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hosts.apis import AnthropicMessages, Api, GeminiContent, Json, OpenAiResponses, Result
from hosts.model import Turn, scripted_model
from programs import Process, stop

PACKAGES = Path(__file__).parent / "node_modules"
PROMPT = "Use the tools."
TIMEOUT = 120


class Chat:
    """One run of a host. Between calls, the host is waiting for the model's reply."""

    def __init__(self, api: Api, turns: queue.Queue[Turn], process: Process, log: Path) -> None:
        self._api, self._turns, self._process, self._log = api, turns, process, log
        self._calls = 0
        self._turn = self._next_turn()

    def schema(self, server: str, tool: str) -> Json | None:
        """The input schema that the model is given, or `None` if it is not offered the tool."""
        return self._api.schema(self._turn.request, server, tool)

    def call(self, server: str, tool: str, /, **arguments: object) -> Result:
        """Calls a tool as the model, and returns what the host then sends to the model."""
        self._calls += 1
        call_id = f"call_{self._calls}"
        self._turn.reply.put(self._api.call(call_id, server, tool, arguments))
        self._turn = self._next_turn()
        return self._api.result(self._turn.request, call_id)

    def finish(self) -> None:
        self._turn.reply.put(self._api.finish())
        assert self._process.wait(TIMEOUT) == 0, self._log.read_text()

    def _next_turn(self) -> Turn:
        deadline = time.monotonic() + TIMEOUT
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                return self._turns.get(timeout=0.1)
            except queue.Empty:
                continue
        raise AssertionError(f"the host sent the model no request:\n{self._log.read_text()}")


class Host(ABC):
    """An installation of a host under `directory`, which must be empty."""

    name: str
    """The host's command."""
    launcher: str
    """The script that starts the host, relative to `node_modules`."""
    api: Api

    def __init__(self, directory: Path) -> None:
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], "hosts run only on loopback: use `.ci/interop/run hosts`"
        self.home, self.project, commands = (directory / it for it in ["home", "project", "bin"])
        for path in [self.home, self.project, commands]:
            path.mkdir()
        node = shutil.which("node")
        assert node, "node is not installed"
        (commands / "node").symlink_to(node)
        # The command comes first on the path, so that no other installation of the host is run.
        launch = shlex.join([node, str(PACKAGES / self.launcher)])
        (commands / self.name).write_text(f'#!/bin/sh\nexec {launch} "$@"\n')
        (commands / self.name).chmod(0o755)
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{commands}:/usr/bin:/bin",
            "TMPDIR": str(directory),
        }
        self.configure()

    def shell(self, script: str) -> None:
        """Runs commands, such as a recipe from the manual, as the host's user."""
        ran = subprocess.run(
            ["/bin/sh", "-ec", script],
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr

    def add_stdio(self, server: str, *command: str | Path) -> None:
        """Adds a server that the host starts. Use `env` in the command to set variables."""
        self.register(server, {"command": str(command[0]), "args": list(map(str, command[1:]))})

    def add_http(self, server: str, url: str, key: str) -> None:
        """Adds a running server, with its bearer token."""
        self.register(server, self.http_entry(url, {"Authorization": f"Bearer {key}"}))

    @contextmanager
    def chat(self, approved: list[str]) -> Iterator[Chat]:
        """Runs the host headless. Its user has approved every tool of the `approved` servers."""
        turns: queue.Queue[Turn] = queue.Queue()
        log = self.home.with_name("host.log")
        with scripted_model(self.api, turns) as url, log.open("w") as output:
            arguments = self.prepare(url, approved)
            process = subprocess.Popen(
                [self.name, *arguments],
                cwd=self.project,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            try:
                chat = Chat(self.api, turns, process, log)
                yield chat
                chat.finish()
            finally:
                stop(process)

    @abstractmethod
    def configure(self) -> None:
        """Sets the dummy key, and turns off updates and telemetry."""

    @abstractmethod
    def http_entry(self, url: str, headers: dict[str, str]) -> Json:
        """The configuration of a server on HTTP."""

    @abstractmethod
    def register(self, server: str, entry: Json) -> None:
        """Adds a server to the file that the host's own `mcp add` writes."""

    @abstractmethod
    def prepare(self, url: str, approved: list[str]) -> list[str]:
        """Points the host at the model at `url`, and returns the arguments of a headless run."""


@contextmanager
def edit_json(path: Path) -> Iterator[Json]:
    content = json.loads(path.read_text()) if path.exists() else {}
    yield content
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))


class ClaudeCode(Host):
    name = "claude"
    launcher = "@anthropic-ai/claude-code/cli-wrapper.cjs"
    api = AnthropicMessages()

    def configure(self) -> None:
        self.environment |= {
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ENABLE_TOOL_SEARCH": "false",
        }

    def http_entry(self, url: str, headers: dict[str, str]) -> Json:
        return {"type": "http", "url": url, "headers": headers}

    def register(self, server: str, entry: Json) -> None:
        with edit_json(self.project / ".mcp.json") as settings:
            settings.setdefault("mcpServers", {})[server] = entry

    def prepare(self, url: str, approved: list[str]) -> list[str]:
        self.environment["ANTHROPIC_BASE_URL"] = url
        allowed = [f"--allowedTools=mcp__{server}" for server in approved]
        return ["-p", PROMPT, "--strict-mcp-config", "--mcp-config", ".mcp.json", *allowed]


class Codex(Host):
    name = "codex"
    launcher = "@openai/codex/bin/codex.js"
    api = OpenAiResponses()

    def configure(self) -> None:
        self.environment["DUMMY_KEY"] = "dummy"
        self.settings = self.home / ".codex/config.toml"
        self.settings.parent.mkdir()
        self.settings.write_text(
            "check_for_update_on_startup = false\n"
            "analytics.enabled = false\n"
            "features = { plugins = false, apps = false }\n"
        )

    def http_entry(self, url: str, headers: dict[str, str]) -> Json:
        return {"url": url} | {f"http_headers.{name}": value for name, value in headers.items()}

    def register(self, server: str, entry: Json) -> None:
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in entry.items()]
        with self.settings.open("a") as settings:
            settings.writelines([f"\n[mcp_servers.{server}]\n", *lines])

    def prepare(self, url: str, approved: list[str]) -> list[str]:
        return ["exec", "--skip-git-repo-check", *self.options(url, approved), PROMPT]

    def options(self, url: str, approved: list[str]) -> list[str]:
        provider = f'name="scripted", base_url="{url}", wire_api="responses", env_key="DUMMY_KEY"'
        settings = [
            "model=scripted",
            "model_provider=scripted",
            f"model_providers.scripted={{{provider}}}",
            *(f"mcp_servers.{it}.default_tools_approval_mode=approve" for it in approved),
        ]
        return [f"--config={it}" for it in settings]


class GeminiCli(Host):
    name = "gemini"
    launcher = "@google/gemini-cli/bundle/gemini.js"
    api = GeminiContent()

    def configure(self) -> None:
        self.environment |= {"GEMINI_API_KEY": "dummy", "METADATA_SERVER_DETECTION": "none"}
        self.settings = self.home / ".gemini/settings.json"
        with edit_json(self.settings) as settings:
            settings["general"] = {"enableAutoUpdate": False, "enableAutoUpdateNotification": False}
            settings["privacy"] = {"usageStatisticsEnabled": False}
            settings["telemetry"] = {"enabled": False}
            settings["security"] = {
                "auth": {"selectedType": "gemini-api-key"},
                "folderTrust": {"enabled": False},
            }

    def http_entry(self, url: str, headers: dict[str, str]) -> Json:
        return {"type": "http", "url": url, "headers": headers}

    def register(self, server: str, entry: Json) -> None:
        with edit_json(self.settings) as settings:
            settings.setdefault("mcpServers", {})[server] = entry

    def prepare(self, url: str, approved: list[str]) -> list[str]:
        self.environment["GOOGLE_GEMINI_BASE_URL"] = url
        with edit_json(self.settings) as settings:
            for server in approved:
                settings["mcpServers"][server]["trust"] = True
        return ["-m", "gemini-2.5-flash", "-p", PROMPT]


HOSTS: list[type[Host]] = [ClaudeCode, Codex, GeminiCli]
