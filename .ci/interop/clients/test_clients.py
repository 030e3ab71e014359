"""The official TypeScript and Python clients against the newsroom, on both transports."""

import asyncio
import json
import os
from collections.abc import Iterator
from contextlib import AsyncExitStack
from typing import Any

import httpx2
import pytest
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from programs import HERE, NEWSROOM, editor_key, free_ports, output, server

OLDEST, HANDSHAKE, STATELESS = "2024-11-05", "2025-11-25", "2026-07-28"

Json = dict[str, Any]


@pytest.fixture(params=["stdio", "http"])
def newsroom(request: pytest.FixtureRequest) -> Iterator[Json]:
    if request.param == "stdio":
        yield {"stdio": [str(NEWSROOM), "mcp", "--as", "chief", "--grant", "*"]}
        return
    (port,), key = free_ports(1), editor_key()
    with server(port, NEWSROOM, "serve", "--listen", f"127.0.0.1:{port}"):
        yield {"url": f"http://127.0.0.1:{port}/mcp", "key": key}


@pytest.mark.parametrize(
    ("major", "version"), [(1, OLDEST), (1, HANDSHAKE), (2, HANDSHAKE), (2, STATELESS)]
)
def test_typescript(newsroom: Json, major: int, version: str) -> None:
    options = {"major": major, "version": version}
    output("node", HERE / "clients/client.js", json.dumps(newsroom | options))


@pytest.mark.parametrize("version", [HANDSHAKE, STATELESS])
def test_python(newsroom: Json, version: str) -> None:
    asyncio.run(connect(newsroom, version))


async def connect(newsroom: Json, version: str) -> None:
    questions: list[str] = []

    async def decline_then_agree(
        context: object, params: types.ElicitRequestParams
    ) -> types.ElicitResult:
        if "correction" in params.message:
            return types.ElicitResult(action="accept", content={"correction": "It was Tuesday."})
        questions.append(params.message)
        if len(questions) == 1:
            return types.ElicitResult(action="decline")
        return types.ElicitResult(action="accept", content={"ok": True})

    async with AsyncExitStack() as stack:
        transport: Any
        if "stdio" in newsroom:
            command, *args = newsroom["stdio"]
            transport = StdioServerParameters(command=command, args=args, env=dict(os.environ))
        else:
            http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {newsroom['key']}"})
            await stack.enter_async_context(http)
            transport = streamable_http_client(newsroom["url"], http_client=http)
        client = Client(
            transport,
            mode="auto" if version == STATELESS else "legacy",
            elicitation_callback=decline_then_agree,
            read_timeout_seconds=60,
        )
        await stack.enter_async_context(client)
        assert client.protocol_version == version
        title = await find_and_delete(client)
        assert [title in question for question in questions] == [True, True]


async def find_and_delete(client: Client) -> str:
    """Returns the node's title. The client validates each result against its output schema."""

    async def succeeds(tool: str, **arguments: str) -> Json:
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result
        return dict(result.structured_content or {})

    async def fails(tool: str, **arguments: str) -> str:
        result = await client.call_tool(tool, arguments)
        assert result.is_error, result
        return str(result.content)

    assert "delete_node" in [tool.name for tool in (await client.list_tools()).tools]
    first = (await succeeds("search_nodes"))["nodes"][0]
    node, title = first["node"], first["title"]
    assert node.startswith("handle:node:")
    assert (await succeeds("read_node", node=node))["title"] == title
    assert "search_nodes" in await fails("read_node", node="1")

    await succeeds("correct_article", article=node)
    assert "It was Tuesday." in (await succeeds("read_node", node=node))["body"]

    assert "did not confirm" in await fails("delete_node", node=node)
    await succeeds("read_node", node=node)
    await succeeds("delete_node", node=node)
    await fails("read_node", node=node)
    return str(title)
