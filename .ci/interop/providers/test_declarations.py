"""Declarations against the SDKs' types, and their schemas against the jsonschema package."""

import json
from collections.abc import Iterator

import pytest
from jsonschema import Draft202012Validator
from pydantic import ValidationError
from sdk import DECLARATION, PROVIDERS, Json, check, dump, turn

from programs import BINARIES, NEWSROOM, output

pytestmark = pytest.mark.parametrize("provider", PROVIDERS)
each_mode = pytest.mark.parametrize("flags", [[], ["--strict"]], ids=["plain", "strict"])


def newsroom(provider: str, flags: list[str]) -> list[Json]:
    return list(json.loads(output(NEWSROOM, "schema", "--for", provider, "--grant", "*", *flags)))


def example(provider: str, flags: list[str]) -> list[Json]:
    """These have variants, recursion and free-form values, which the newsroom's lack."""
    message = dump(turn(provider, []), as_on_the_wire=True)
    printed = output(BINARIES / "examples/answer", provider, *flags, stdin=message)
    return list(json.loads(printed)["tools"])


def own(tool: Json) -> Json:
    return dict(tool.get("function", tool))


def schema(tool: Json) -> Json:
    (key,) = own(tool).keys() & {"parameters", "input_schema", "parametersJsonSchema"}
    return dict(own(tool)[key])


def objects(node: object) -> Iterator[Json]:
    if isinstance(node, dict) and "properties" in node:
        yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from objects(child)


@each_mode
def test_each_fits_the_sdk_and_has_a_valid_schema(provider: str, flags: list[str]) -> None:
    tools = newsroom(provider, flags) + example(provider, flags)
    assert {"delete_node", "read_more", "area"} <= {own(tool)["name"] for tool in tools}
    for tool in tools:
        check(DECLARATION[provider], tool)
        Draft202012Validator.check_schema(schema(tool))
        assert schema(tool)["type"] == "object"


def test_an_unknown_key_would_be_noticed(provider: str) -> None:
    tool = newsroom(provider, [])[0]
    tool.get("function", tool)["surprise"] = 1
    with pytest.raises(ValidationError, match="surprise"):
        check(DECLARATION[provider], tool)


def test_strict_tools_are_closed_and_the_others_are_those_documented(provider: str) -> None:
    tools = newsroom(provider, ["--strict"]) + example(provider, ["--strict"])
    strict = [tool for tool in tools if own(tool).get("strict")]
    others = {own(tool)["name"] for tool in tools if tool not in strict}
    if provider == "gemini":
        assert not strict
    else:
        free_form = {"echo", "set_field", "total"}
        # Anthropic takes no recursive type, and only 20 strict tools in a request.
        beyond = {"area", "search_nodes", "statistics", "tag_nodes"}
        assert others == free_form | (beyond if provider == "anthropic" else set())
    for node in objects([schema(tool) for tool in strict]):
        assert node["additionalProperties"] is False
        if provider != "anthropic":
            assert set(node.get("required", [])) == set(node["properties"])


@each_mode
def test_a_schema_tells_good_arguments_from_bad(provider: str, flags: list[str]) -> None:
    (area,) = (schema(tool) for tool in example(provider, flags) if own(tool)["name"] == "area")

    def accepts(inner: Json) -> bool:
        return Draft202012Validator(area).is_valid({"shape": {"type": "group", "shapes": [inner]}})

    assert accepts({"type": "circle", "radius": 2})
    assert not accepts({"type": "circle", "radius": "wide"})
    assert not accepts({"type": "square", "radius": 2})
