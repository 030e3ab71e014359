"""Runs the programs under test, with servers on loopback."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
BINARIES = Path(os.environ["BINARIES"])
NEWSROOM = BINARIES / "newsroom"

Process = subprocess.Popen[bytes]


def output(*command: str | Path, stdin: str = "") -> str:
    """What a command prints, which must succeed."""
    ran = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, timeout=300)
    assert ran.returncode == 0, ran.stdout
    return ran.stdout


def free_ports(count: int) -> list[int]:
    # All are held at once, so that no two are the same.
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def stop(process: Process) -> None:
    process.terminate()
    try:
        process.wait(timeout=20)
    finally:
        process.kill()


@contextmanager
def server(port: int, *command: str | Path) -> Iterator[Process]:
    """Runs a command that listens on `port`, until the block ends."""
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 30
        while not is_listening(port):
            assert process.poll() is None, f"{command[0]} ended"
            assert time.monotonic() < deadline, f"{command[0]} does not listen"
            time.sleep(0.02)
        yield process
    finally:
        stop(process)


def editor_key() -> str:
    """A key to the newsroom's MCP endpoint for its chief editor, who may delete."""
    call = ["issue_key", "user=2", "connector=mcp", "--grant", "administer", "--json"]
    return str(json.loads(output(NEWSROOM, "run", *call))["outputs"]["key"])
