"""Codex confirms a destructive call on HTTP, on one server and across two replicas.

`codex exec` cancels every question, so these tests run `codex app-server`, which is how an editor
embeds Codex, and answer in the place of its user.
"""

import json
import queue
import re
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from hosts.apis import Json
from hosts.harness import PROMPT, Chat, Codex
from hosts.model import Turn, scripted_model
from programs import NEWSROOM, Process, editor_key, free_ports, server, stop
from replicas.deployment import Site


def act_as_user(process: Process, questions: list[str]) -> None:
    """Starts a turn, declines the first question, and accepts the others."""
    stdin, stdout = process.stdin, process.stdout
    assert stdin
    assert stdout

    def send(**message: object) -> None:
        stdin.write(json.dumps(message).encode() + b"\n")
        stdin.flush()

    send(id="hello", method="initialize", params={"clientInfo": {"name": "test", "version": "1"}})
    for line in stdout:
        message: Json = json.loads(line)
        if message.get("method") == "mcpServer/elicitation/request":
            questions.append(message["params"]["message"])
            accept = {"action": "accept", "content": {"ok": True}}
            send(id=message["id"], result=accept if len(questions) > 1 else {"action": "decline"})
        elif message.get("id") == "hello":
            send(method="initialized")
            send(id="thread", method="thread/start", params={"approvalPolicy": "on-request"})
        elif message.get("id") == "thread":
            thread, prompt = message["result"]["thread"]["id"], {"type": "text", "text": PROMPT}
            send(id="turn", method="turn/start", params={"threadId": thread, "input": [prompt]})


@contextmanager
def app_server(codex: Codex, questions: list[str]) -> Iterator[Chat]:
    turns: queue.Queue[Turn] = queue.Queue()
    log = codex.home.with_name("host.log")
    with (
        scripted_model(codex.api, turns) as url,
        log.open("w") as errors,
        subprocess.Popen(
            [codex.name, "app-server", *codex.options(url, approved=["newsroom"])],
            cwd=codex.project,
            env=codex.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as process,
    ):
        user = threading.Thread(target=act_as_user, args=[process, questions], daemon=True)
        user.start()
        try:
            yield Chat(codex.api, turns, process, log)
        finally:
            stop(process)
            user.join(20)


@pytest.mark.parametrize("has_replicas", [False, True], ids=["one server", "two replicas"])
def test_codex_declines_and_then_confirms(tmp_path: Path, has_replicas: bool) -> None:
    (tmp_path / "codex").mkdir()
    codex = Codex(tmp_path / "codex")
    questions: list[str] = []
    with ExitStack() as stack:
        site = Site(stack, tmp_path) if has_replicas else None
        if site:
            codex.add_http("newsroom", f"{site.url}/mcp", site.key)
        else:
            (port,), key = free_ports(1), editor_key()
            stack.enter_context(server(port, NEWSROOM, "serve", f"--listen=127.0.0.1:{port}"))
            codex.add_http("newsroom", f"http://127.0.0.1:{port}/mcp", key)
        chat = stack.enter_context(app_server(codex, questions))
        node = re.findall(r"handle:node:\d+", chat.call("newsroom", "search_nodes").text)[0]
        assert "did not confirm" in chat.call("newsroom", "delete_node", node=node).text
        assert "Deleted" in chat.call("newsroom", "delete_node", node=node).text
        assert node not in chat.call("newsroom", "search_nodes").text
    assert len(questions) == 2
    assert site is None or site.has_answered_across_replicas()
