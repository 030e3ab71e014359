"""What one replica gives out works on the other. nginx sends calls to each in turn."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from programs import HERE, output, stop
from replicas.deployment import Site

YES = {"confirm": {"action": "accept", "content": {"ok": True}}}


@pytest.fixture
def site(tmp_path: Path) -> Iterator[Site]:
    with ExitStack() as stack:
        yield Site(stack, tmp_path)


def test_a_handle_is_the_same_on_both_and_works_on_both(site: Site) -> None:
    found = [site.call("search_nodes", {}) for _ in site.replicas]
    read = [site.call("read_node", {"node": found[0].handle()}) for _ in site.replicas]
    for answers in (found, read):
        assert {answer.replica for answer in answers} == set(site.replicas)
        assert {answer.handle() for answer in answers} == {found[0].handle()}


def test_the_next_page_comes_from_the_other_replica(site: Site) -> None:
    pages = [site.call("search_nodes", {"per_page": 1000})]
    while cursor := re.search(r"with the cursor (more:\d+)", pages[-1].text()):
        pages.append(site.call("read_more", {"cursor": cursor[1]}))
    assert pages[0].replica != pages[1].replica
    text = "".join(page.text() for page in pages)
    handles = re.findall(r"handle:node:\d+", text)
    assert len(handles) == len(set(handles)) == 303
    assert "total: 303" in text


def test_a_confirmation_works_once_and_on_the_other_replica(site: Site) -> None:
    node: dict[str, object] = {"node": site.call("search_nodes", {}).handle()}
    asked = site.call("delete_node", node)
    retry = {"requestState": asked.body["result"]["requestState"], "inputResponses": YES}
    done, again = (site.call("delete_node", node, **retry) for _ in range(2))
    assert asked.replica != done.replica != again.replica
    assert "Deleted" in done.text()
    assert "used, expired" in again.body["error"]["message"]


def test_the_typescript_client_confirms_in_a_session_across_replicas(tmp_path: Path) -> None:
    with ExitStack() as stack:
        site = Site(stack, tmp_path, is_compact=False)
        options = {"major": 2, "version": "2025-11-25", "url": f"{site.url}/mcp", "key": site.key}
        output("node", HERE / "clients/client.js", json.dumps(options))
    assert site.has_answered_across_replicas()


@pytest.mark.parametrize("is_killed", [False, True], ids=["SIGTERM", "SIGKILL"])
def test_stopping_a_replica_loses_no_handle(site: Site, is_killed: bool) -> None:
    found = site.call("search_nodes", {})
    issuer = site.replicas[found.replica]
    if is_killed:
        issuer.kill()
    stop(issuer)
    for _ in range(4):
        assert site.call("read_node", {"node": found.handle()}).handle() == found.handle()


@pytest.mark.parametrize("is_noticed", [True, False], ids=["called while down", "idle while down"])
def test_both_recover_from_a_restart_of_redis(site: Site, is_noticed: bool) -> None:
    old = [site.call("search_nodes", {}).handle() for _ in site.replicas]
    stop(site.redis)
    if is_noticed:
        for handle in old:
            assert "unavailable; try again" in site.call("read_node", {"node": handle}).error()
        for _ in site.replicas:
            assert "unavailable; try again" in site.call("search_nodes", {}).error()
        assert "minutes" in site.call("reading_time", {"text": "needs no store"}).text()

    site.start_redis()
    # Redis kept nothing, so the error says where to get a new handle.
    for handle in old:
        assert "search_nodes" in site.call("read_node", {"node": handle}).error()
    new = site.call("search_nodes", {}).handle()
    assert [site.call("read_node", {"node": new}).handle() for _ in site.replicas] == [new, new]


def test_a_write_says_that_it_ran_if_redis_cannot_keep_its_handle(site: Site) -> None:
    author = re.findall(r"handle:user:\d+", site.call("list_users", {}).text())[0]
    # A full Redis still reads, so the call gets as far as the tool.
    output("redis-cli", "-p", str(site.redis_port), "config", "set", "maxmemory", "1")
    error = site.call("create_article", {"title": "A", "body": "B", "author": author}).error()
    assert "the tool did run" in error


def test_the_proxy_passes_a_body_that_is_near_the_limit(site: Site) -> None:
    assert '"words":15000,' in site.call("reading_time", {"text": f"{'a' * 999} " * 15000}).text()
