"""Questions and roots, with the official clients and on a terminal."""

import asyncio
import json
import os
import pty
import subprocess
from typing import Any

import pytest
from mcp import Client, StdioServerParameters, types

from programs import BINARIES, HERE, output

FIXTURE = BINARIES / "examples/conformance"
HANDSHAKE, STATELESS = "2025-11-25", "2026-07-28"
TWO_QUESTIONS = "test_input_required_result_multi_round"

Json = dict[str, Any]


@pytest.mark.parametrize(("major", "version"), [(1, HANDSHAKE), (2, HANDSHAKE), (2, STATELESS)])
def test_typescript(address: Json, major: int, version: str) -> None:
    options = address | {"major": major, "version": version}
    output("node", HERE / "clients/questions.js", json.dumps(options))


@pytest.mark.filterwarnings("ignore:.*(deprecated|removed)")
@pytest.mark.parametrize("version", [HANDSHAKE, STATELESS])
def test_python(address: Json, version: str) -> None:
    asyncio.run(asyncio.wait_for(exercise(address, version), 30))


async def exercise(address: Json, version: str) -> None:
    answers: list[Json] = [{"name": ""}, {"name": "Ada"}, {"color": "blue"}, {"status": "pending"}]
    asked: list[str] = []

    async def answer(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        asked.append(params.message)
        if not answers:
            return types.ElicitResult(action="decline")
        return types.ElicitResult(action="accept", content=answers.pop(0))

    async def list_roots(context: object) -> types.ListRootsResult:
        return types.ListRootsResult.model_validate({"roots": [{"uri": "file:///work/my%20notes"}]})

    command, *args = address.get("stdio", [""])
    async with Client(
        address.get("url") or StdioServerParameters(command=command, args=args),
        mode="auto" if version == STATELESS else "legacy",
        elicitation_callback=answer,
        list_roots_callback=list_roots,
    ) as client:

        async def call(tool: str, **arguments: str) -> str:
            return str((await client.call_tool(tool, arguments)).content)

        assert "Ada likes blue." in await call(TWO_QUESTIONS)
        assert "not valid" in asked[1]
        assert asked[2] == "What is your favorite color, Ada?"
        assert "Pending" in await call("test_elicitation_sep1034_defaults")
        assert "declined" in await call(TWO_QUESTIONS)
        assert '"Sign in": None' in await call("test_elicitation", message="Sign in")
        assert "/work/my notes" in await call("test_input_required_result_list_roots")


@pytest.mark.parametrize(
    ("arguments", "typed", "printed"),
    [
        ([TWO_QUESTIONS], "\nAda\nblue\n", "Ada likes blue."),
        ([TWO_QUESTIONS, "name=Ada"], "red\n", "Ada likes red."),
        (["test_elicitation", "message=Hi"], "\x04", '"Hi": None'),
        (["test_elicitation_sep1034_defaults"], "\n41\n\npending\nno\n", "age: 41, score: 95.5"),
    ],
)
def test_the_command_line_prompts_on_a_terminal(
    arguments: list[str], typed: str, printed: str
) -> None:
    keyboard, terminal = pty.openpty()
    try:
        os.write(keyboard, typed.encode())
        command = [str(FIXTURE), "run", *arguments]
        result = subprocess.check_output(command, stdin=terminal, stderr=terminal, timeout=30)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert printed in result.decode()
