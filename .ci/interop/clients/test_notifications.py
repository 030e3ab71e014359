"""Log lines, change notifications and cancellation, with the official clients."""

import asyncio
import json
from contextlib import AsyncExitStack
from typing import Any

import pytest
from mcp import Client, StdioServerParameters, types

from programs import HERE, output

HANDSHAKE, STATELESS = "2025-11-25", "2026-07-28"

Json = dict[str, Any]


@pytest.mark.parametrize(("major", "version"), [(1, HANDSHAKE), (2, HANDSHAKE), (2, STATELESS)])
def test_typescript(address: Json, major: int, version: str) -> None:
    options = address | {"major": major, "version": version}
    output("node", HERE / "clients/notifications.js", json.dumps(options))


@pytest.mark.filterwarnings("ignore:.*(deprecated|removed)")
@pytest.mark.parametrize("version", [HANDSHAKE, STATELESS])
def test_python(address: Json, version: str) -> None:
    asyncio.run(asyncio.wait_for(exercise(address, version), 30))


async def exercise(address: Json, version: str) -> None:
    lines: asyncio.Queue[object] = asyncio.Queue()
    changes: asyncio.Queue[str] = asyncio.Queue()

    async def on_message(message: object) -> None:
        if isinstance(message, types.LoggingMessageNotification):
            lines.put_nowait(message.params.data)
        elif isinstance(message, types.ToolListChangedNotification):
            changes.put_nowait("tools")
        elif isinstance(message, types.ResourceUpdatedNotification):
            changes.put_nowait(str(message.params.uri))

    command, *args = address.get("stdio", [""])
    client = Client(
        address.get("url") or StdioServerParameters(command=command, args=args),
        mode="auto" if version == STATELESS else "legacy",
        log_level="info",
        message_handler=on_message,
    )
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(client)
        if version == STATELESS:
            await stack.enter_async_context(
                client.listen(
                    tools_list_changed=True, resource_subscriptions=["test://watched-resource"]
                )
            )
        else:
            await client.set_logging_level("info")
            await client.subscribe_resource("test://watched-resource")

        await client.call_tool("test_tool_with_logging", {})
        expected = ["Tool execution started", "Tool processing data", "Tool execution completed"]
        assert [await lines.get() for _ in expected] == expected

        await client.call_tool("test_trigger_tool_change", {})
        assert await changes.get() == "tools"
        for uri in ["test://static-text", "test://watched-resource"]:
            await client.call_tool("touch", {"uri": uri})
        assert await changes.get() == "test://watched-resource"

        waiting = asyncio.create_task(client.call_tool("wait", {}))
        assert await lines.get() == "Waiting"
        waiting.cancel()
        while (await client.call_tool("count_cancelled", {})).structured_content != {"result": 1}:
            await asyncio.sleep(0.05)
