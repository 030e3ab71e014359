"""MCP's official conformance suite against tool/examples/conformance.rs.

It fails on any failure or warning that the version's baseline does not list, and on any entry there
that passes.
"""

import re

import pytest

from programs import BINARIES, HERE, free_ports, output, server

FIXTURE = BINARIES / "examples/conformance"
SUITE = HERE / "node_modules/.bin/conformance"


@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_only_what_the_baseline_lists_fails(version: str) -> None:
    (port,) = free_ports(1)
    address, baseline = f"127.0.0.1:{port}", HERE / f"conformance/{version}.yml"
    with server(port, FIXTURE, "serve", "mcp", "--no-auth", "--listen", address):
        options = ["--url", f"http://{address}/mcp", "--requirements", version]
        report = output(SUITE, "server", *options, "--expected-failures", baseline)
    # The exit code leaves out the scenarios that are not scored.
    failed = set(re.findall(r"✗ ([\w-]+): ", report))
    assert failed, "the summary has changed its form"
    assert failed <= set(re.findall(r"^  - ([\w-]+)", baseline.read_text(), re.MULTILINE))
