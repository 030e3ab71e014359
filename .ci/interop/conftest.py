from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

pytest.register_assert_rewrite("programs", "hosts.apis", "hosts.harness")

from programs import BINARIES, free_ports, server  # noqa: E402 - after the line above


@pytest.fixture(autouse=True)
def own_newsroom(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Gives each test a new database, and keeps it from any store or proxy of the developer's."""
    monkeypatch.setenv("NEWSROOM_DB", str(tmp_path / "newsroom.db"))
    monkeypatch.delenv("TOOL_STORE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(params=["stdio", "http"])
def address(request: pytest.FixtureRequest) -> Iterator[dict[str, Any]]:
    """Says how a client reaches the conformance fixture, on each transport in turn."""
    fixture = BINARIES / "examples/conformance"
    if request.param == "stdio":
        yield {"stdio": [str(fixture), "mcp"]}
        return
    (port,) = free_ports(1)
    with server(port, fixture, "serve", "mcp", "--no-auth", "--listen", f"127.0.0.1:{port}"):
        yield {"url": f"http://127.0.0.1:{port}/mcp"}
