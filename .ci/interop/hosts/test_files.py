"""Each real host works on a project through `examples/files`, added as that README says."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from hosts.harness import HOSTS, Chat, Host
from programs import BINARIES, HERE

README = (HERE / "../../examples/files/README.md").read_text()
SOURCE = 'fn main() {\n\tprintln!("a\\\\b <é>");\n}\n'


@dataclass
class Run:
    chat: Chat
    project: Path

    def call(self, tool: str, /, **arguments: object) -> str:
        return self.chat.call("files", tool, **arguments).text


@pytest.fixture(scope="module", params=HOSTS, ids=lambda host: host.name)
def run(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Run]:
    directory = tmp_path_factory.mktemp(request.param.name)
    host: Host = request.param(directory)
    (directory / "bin/files").symlink_to(BINARIES / "files")
    (host.project / "src").mkdir()
    (host.project / "src/main.rs").write_text(SOURCE)
    (recipe,) = (line for line in README.splitlines() if line.startswith(f"{host.name} mcp add"))
    host.shell(recipe)
    with host.chat(approved=["files"]) as chat:
        yield Run(chat, host.project)


def test_source_code_is_found_and_arrives_unescaped(run: Run) -> None:
    assert str(run.project) in run.call("allowed_directories")
    assert "src/" in run.call("list_directory")
    assert "src/main.rs" in run.call("find_files", glob="*.rs")
    assert 'src/main.rs:2:\tprintln!("a' in run.call("search_files", pattern=r"print\w+!")
    assert SOURCE.rstrip() in run.call("read_file", path="src/main.rs")


def test_a_file_is_written_and_edited(run: Run) -> None:
    assert "Created new/lib.rs." in run.call("save_file", path="new/lib.rs", content=SOURCE)
    edited = run.call("edit_file", path="new/lib.rs", old_text="\\\\b", new_text='\\"')
    assert "at line 2" in edited
    assert (run.project / "new/lib.rs").read_text() == SOURCE.replace("\\\\b", '\\"')


def test_the_longest_result_arrives_whole_and_says_where_to_continue(run: Run) -> None:
    lines = [f"line {number:>4}\n" for number in range(1, 5001)]
    (run.project / "long.txt").write_text("".join(lines))
    text = run.call("read_file", path="long.txt")
    assert "".join(lines[:1000]) in text
    assert "Continue at start_line 1001." in text


def test_a_path_that_leads_outside_is_refused(run: Run) -> None:
    secret = run.project.with_name("secret.txt")
    secret.write_text("hidden")
    (run.project / "link").symlink_to(secret)
    for path in ["../secret.txt", str(secret), "link"]:
        assert "outside the allowed directories" in run.call("read_file", path=path)
