"""Our declarations and the loop of examples/agent, against llama.cpp's server."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import pytest
import tiny_model

from programs import BINARIES, NEWSROOM, free_ports, is_listening, output, stop

Json = dict[str, Any]

QUESTION = {"role": "user", "content": "Hello."}
# The random model may write only the letter a, as bytes that are not UTF-8 would be an error.
SAMPLING = {"max_tokens": 2, "logit_bias": [[3 + ord("a"), 100]]}
PROGRAMS = ["newsroom", "gallery", "answer"]


@dataclass
class Llama:
    port: int
    log: Path

    def complete(self, request: Json) -> tuple[int, Json, list[str]]:
        """The response's status and body, and the errors that the server logged meanwhile."""
        start = self.log.stat().st_size
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("POST", "/v1/chat/completions", json.dumps(request | SAMPLING))
        response = connection.getresponse()
        body = json.load(response)
        connection.close()
        # The server writes its log from another thread.
        time.sleep(0.3)
        lines = self.log.read_bytes()[start:].decode(errors="replace").splitlines()
        return response.status, body, [it for it in lines if "error" in it or "failed" in it]


@pytest.fixture(scope="module")
def llama(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Llama]:
    home = tmp_path_factory.mktemp("llama")
    tiny_model.write(home / "tiny.gguf")
    server = Llama(free_ports(1)[0], home / "log")
    options = f"--host 127.0.0.1 --port {server.port} --jinja --offline --threads 1 --parallel 1"
    command = [os.environ["LLAMA_SERVER"], "--model", "tiny.gguf", *options.split()]
    with server.log.open("wb") as log:
        process = subprocess.Popen(
            command, cwd=home, env={"HOME": str(home)}, stdout=log, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + 60
        # It answers 503 while it loads the model.
        while not is_listening(server.port) or server.complete({"messages": [QUESTION]})[0] != 200:
            assert process.poll() is None, server.log.read_text()
            assert time.monotonic() < deadline, server.log.read_text()
            time.sleep(0.05)
        yield server
    finally:
        stop(process)


def declarations(program: str, provider: str) -> list[Json]:
    if program == "answer":
        printed = output(BINARIES / "examples/answer", provider, stdin='{"role": "assistant"}')
        tools = json.loads(printed)["tools"]
        # The README's example, a `Decimal`, a free value, a recursive type and a map.
        assert all(name in printed for name in ["count_words", "round", "echo", "area", "total"])
        return list(tools)
    binary = NEWSROOM if program == "newsroom" else BINARIES / "examples/gallery"
    return list(json.loads(output(binary, "schema", "--for", provider, "--grant", "*")))


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("choice", ["auto", "required"])
def test_declarations_give_a_valid_grammar(llama: Llama, program: str, choice: str) -> None:
    tools = declarations(program, "openai")
    request = {"messages": [QUESTION], "tools": tools, "tool_choice": choice}
    status, body, errors = llama.complete(request)
    assert (status, errors) == (200, []), body


@pytest.mark.parametrize("name", ["save_search", "count_words", "round"])
def test_the_standard_dialect_would_be_noticed(llama: Llama, name: str) -> None:
    tools = declarations("newsroom", "anthropic") + declarations("answer", "anthropic")
    (schema,) = (tool["input_schema"] for tool in tools if tool["name"] == name)
    tool = {"type": "function", "function": {"name": name, "parameters": schema}}
    status, _, errors = llama.complete({"messages": [QUESTION], "tools": [tool]})
    assert status == 400 or any("grammar" in error for error in errors)


@pytest.mark.parametrize("arguments", ['{"query": "fer', ""], ids=["broken", "empty"])
def test_the_loop_survives_a_call_with_broken_json(llama: Llama, arguments: str) -> None:
    function = {"name": "search_nodes", "arguments": arguments}
    call = {"id": "call_1", "type": "function", "function": function}
    broken = {"role": "assistant", "content": None, "tool_calls": [call]}
    forwarded: list[tuple[Json, int, list[str]]] = []

    class Model(BaseHTTPRequestHandler):
        """Sends the broken call first, and passes each later request on to llama-server."""

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = 200, {"choices": [{"message": broken}]}
            if len(request["messages"]) > 1:
                status, body, errors = llama.complete(request)
                forwarded.append((request, status, errors))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        environment = {
            "NEWSROOM_DB": os.environ["NEWSROOM_DB"],
            "OPENAI_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1",
            "OPENAI_MODEL": "tiny",
        }
        command = [str(BINARIES / "agent"), "Find the ferry."]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        model.shutdown()

    assert (ran.returncode, ran.stdout) == (0, "aa\n"), ran.stderr
    ((request, status, errors),) = forwarded
    assert (status, errors) == (200, [])
    question, _, answer = request["messages"]
    assert answer["content"].startswith("Error: ")
    # The same conversation fails with the call as the model wrote it.
    assert llama.complete(request | {"messages": [question, broken, answer]})[0] == 500
