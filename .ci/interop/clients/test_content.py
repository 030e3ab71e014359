"""Prompts, resources and completions, with the official clients."""

import asyncio
import base64
import json

import pytest
from mcp import Client, MCPError, StdioServerParameters, types
from test_notifications import HANDSHAKE, STATELESS, Json

from programs import HERE, output


@pytest.mark.parametrize(("major", "version"), [(1, HANDSHAKE), (2, HANDSHAKE), (2, STATELESS)])
def test_typescript(address: Json, major: int, version: str) -> None:
    options = address | {"major": major, "version": version}
    output("node", HERE / "clients/content.js", json.dumps(options))


@pytest.mark.parametrize("version", [HANDSHAKE, STATELESS])
def test_python(address: Json, version: str) -> None:
    asyncio.run(asyncio.wait_for(exercise(address, version), 30))


async def exercise(address: Json, version: str) -> None:
    command, *args = address.get("stdio", [""])
    target = address.get("url") or StdioServerParameters(command=command, args=args)
    async with Client(target, mode="auto" if version == STATELESS else "legacy") as client:
        assert "test_simple_prompt" in [it.name for it in (await client.list_prompts()).prompts]
        for name, arguments, kinds in [
            ("test_prompt_with_arguments", {"arg1": "a", "arg2": "b"}, ["text"]),
            ("test_prompt_with_image", {}, ["image", "text"]),
            ("test_prompt_with_embedded_resource", {"resourceUri": "a:1"}, ["resource", "text"]),
        ]:
            prompt = await client.get_prompt(name, arguments)
            assert [message.content.type for message in prompt.messages] == kinds

        assert "test://static-binary" in [
            it.uri for it in (await client.list_resources()).resources
        ]
        (image,) = (await client.read_resource("test://static-binary")).contents
        assert isinstance(image, types.BlobResourceContents)
        assert base64.b64decode(image.blob).startswith(b"\x89PNG")
        (city,) = (await client.read_resource("test://cities/norway/Oslo")).contents
        assert isinstance(city, types.TextResourceContents)
        assert city.text == "Oslo is in Norway."
        with pytest.raises(MCPError) as missing:
            await client.read_resource("test://cities/denmark/Oslo")
        assert missing.value.code == (-32602 if version == STATELESS else -32002)

        template = "test://cities/{country}/{city}"
        listed = (await client.list_resource_templates()).resource_templates
        assert template in [it.uri_template for it in listed]
        reference = types.ResourceTemplateReference(type="ref/resource", uri=template)
        typed = {"name": "city", "value": "o"}
        result = await client.complete(reference, typed, {"country": "norway"})
        assert result.completion.values == ["Oslo", "Trondheim"]
