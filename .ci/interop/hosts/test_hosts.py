"""What the model of each real host receives, from the newsroom and from `tool/examples/hosts.rs`.

Each host runs once for each transport, and all the tests make their calls in that run. It has:

- `newsroom`, added by the recipe in the manual, which uses `--no-confirm`;
- `asking`, the same newsroom without `--no-confirm`;
- `unapproved`, the same as `newsroom`, but the host's user has not approved its tools;
- `samples`, the example server.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from hosts.harness import HOSTS, Chat, Host
from programs import BINARIES, HERE, NEWSROOM, editor_key, free_ports, server

SAMPLES = BINARIES / "examples/hosts"
MANUAL = (HERE / "../../docs/mcp.md").read_text().replace("\\\n", "")
MESSAGE, HINT = "Only 40 of 100 was paid.", "Pay the rest later."
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="


def recipe(start: str, is_http: bool = False) -> str:
    """The one command in the manual that starts with these words, for this transport."""
    commands = [line for line in MANUAL.splitlines() if line.startswith(start)]
    (command,) = (line for line in commands if ("http://" in line) == is_http)
    return command


def add_on_stdio(host: Host, database: Path) -> None:
    host.shell(recipe(f"{host.name} mcp add"))
    newsroom = ["env", f"NEWSROOM_DB={database}", str(NEWSROOM), "mcp", "--grant", "*"]
    host.add_stdio("asking", *newsroom)
    host.add_stdio("unapproved", *newsroom, "--no-confirm")
    host.add_stdio("samples", SAMPLES, "mcp")


def add_on_http(host: Host, database: Path, servers: ExitStack) -> None:
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(host.project)
        patch.setenv("NEWSROOM_DB", str(database))
        patch.setenv("TOOL_MCP_SECRET", "dummy")
        patch.delenv("TOOL_STORE", raising=False)
        key = host.environment["NEWSROOM_KEY"] = editor_key()
        # The recipe's port is free, because the network namespace is new.
        servers.enter_context(server(8080, *recipe("target/release/newsroom serve").split()))
        host.shell(recipe(f"{host.name} mcp add", is_http=True))
        host.add_http("unapproved", "http://127.0.0.1:8080/mcp", key)
        for name, program, secret in [("asking", NEWSROOM, key), ("samples", SAMPLES, "dummy")]:
            (port,) = free_ports(1)
            listen = f"--listen=127.0.0.1:{port}"
            servers.enter_context(server(port, program, "serve", "mcp", listen))
            host.add_http(name, f"http://127.0.0.1:{port}/mcp", secret)


@dataclass
class Run:
    host: str
    transport: str
    chat: Chat
    database: Path

    def has_node(self, title: str) -> bool:
        with closing(sqlite3.connect(self.database)) as db:
            return bool(db.execute("SELECT 1 FROM nodes WHERE title = ?", [title]).fetchall())


@pytest.fixture(
    scope="module",
    params=[(host, transport) for host in HOSTS for transport in ["stdio", "http"]],
    ids=lambda param: f"{param[0].name}-{param[1]}",
)
def run(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Run]:
    host_type, transport = request.param
    host: Host = host_type(tmp_path_factory.mktemp(host_type.name))
    database, release = host.project / "newsroom.db", host.project / "target/release"
    release.mkdir(parents=True)
    (release / "newsroom").symlink_to(NEWSROOM)
    with ExitStack() as servers:
        if transport == "stdio":
            add_on_stdio(host, database)
        else:
            add_on_http(host, database, servers)
        with host.chat(approved=["newsroom", "asking", "samples"]) as chat:
            yield Run(host.name, transport, chat, database)


@pytest.fixture
def chat(run: Run) -> Chat:
    return run.chat


def field(name: str, text: str) -> str:
    """The first string of this name in a result, which a host may wrap in text of its own."""
    found = re.search(rf'"{name}":("[^"]*")', text)
    assert found, text
    return str(json.loads(found[1]))


def first_node(chat: Chat, server: str) -> tuple[str, str]:
    """The handle and the title of the newest node."""
    text = chat.call(server, "search_nodes", per_page=1).text
    return field("node", text), field("title", text)


def test_a_message_arrives_with_the_outputs(chat: Chat) -> None:
    text = chat.call("samples", "pay").text
    assert '"paid":40' in text
    assert text.count(MESSAGE) == 1


@pytest.mark.parametrize("tool", ["pay", "last_payment", "receipt"])
def test_a_hint_arrives_with_the_outputs(chat: Chat, tool: str) -> None:
    text = chat.call("samples", tool).text
    assert '"paid":40' in text
    assert text.count(HINT) == 1


def test_an_image_arrives(chat: Chat) -> None:
    result = chat.call("samples", "receipt")
    assert result.images == [f"data:image/png;base64,{PNG}"]
    assert MESSAGE in result.text


def test_a_text_file_arrives(run: Run) -> None:
    content = "item,price\nlamp,40\n"
    # Codex passes on the JSON of the whole resource block.
    expected = json.dumps(content) if run.host == "codex" else content
    assert expected in run.chat.call("samples", "receipt").text


def test_an_svg_arrives_as_text(chat: Chat) -> None:
    result = chat.call("samples", "logo")
    assert "<svg><title>Lamp</title></svg>" in result.text
    assert result.images == []


def test_every_digit_of_a_large_id_arrives(chat: Chat) -> None:
    assert "1234567890123456789" in chat.call("samples", "large_id").text


def test_source_code_arrives_unescaped_and_once(chat: Chat) -> None:
    text = chat.call("samples", "source_code").text
    assert 'fn main() {\n\tprintln!("a\\\\b <é>");\n}' in text
    assert text.count("fn main") == 1


def test_a_failure_arrives(chat: Chat) -> None:
    assert "The printer is out of paper." in chat.call("samples", "fail").text


def test_invalid_input_is_explained(chat: Chat) -> None:
    assert "search_nodes" in chat.call("newsroom", "read_node", node="1").text


def test_free_form_json_is_sent_as_an_object(chat: Chat) -> None:
    # A real model follows the schema, and writes a string for an argument that has no type.
    schema = chat.schema("samples", "inspect")
    assert schema
    data = schema["properties"]["data"]
    assert "object" in data.get("type", [form["type"] for form in data.get("anyOf", [])])
    text = chat.call("samples", "inspect", data={"a": [1]}).text
    assert 'Object {"a": Array [Number(1)]}' in text


def test_a_handle_passes_from_one_tool_to_the_next(chat: Chat) -> None:
    node, title = first_node(chat, "newsroom")
    assert node.startswith("handle:node:")
    assert field("title", chat.call("newsroom", "read_node", node=node).text) == title


def test_the_recipe_runs_a_destructive_tool(run: Run) -> None:
    author = re.findall(r"handle:user:\d+", run.chat.call("newsroom", "list_users").text)[1]
    created = run.chat.call("newsroom", "create_article", title="Oops", body="No.", author=author)
    assert run.has_node("Oops"), created
    deleted = run.chat.call("newsroom", "delete_node", node=field("article", created.text))
    assert re.search(r'Deleted \\?"Oops', deleted.text)
    assert not run.has_node("Oops")


def test_without_no_confirm_a_destructive_tool_names_the_way_out(run: Run) -> None:
    node, title = first_node(run.chat, "asking")
    text = run.chat.call("asking", "delete_node", node=node).text
    assert run.has_node(title)
    assert "--no-confirm" in text
    can_be_asked = run.host != "gemini"
    assert ("dismissed without an answer" in text) == can_be_asked, text


def test_with_no_confirm_the_host_still_wants_approval(run: Run) -> None:
    # The handle is not valid, so a call that reached the server would get a different error.
    text = run.chat.call("unapproved", "delete_node", node="handle:node:1").text
    refusals = {"claude": "permission", "codex": "approval", "gemini": "not found"}
    assert refusals[run.host] in text
