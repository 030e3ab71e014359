from pathlib import Path

import pytest

pytest.register_assert_rewrite("programs", "hosts.apis", "hosts.harness")


@pytest.fixture(autouse=True)
def own_newsroom(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Gives each test a new database, and keeps it from any store or proxy of the developer's."""
    monkeypatch.setenv("NEWSROOM_DB", str(tmp_path / "newsroom.db"))
    monkeypatch.delenv("TOOL_STORE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
