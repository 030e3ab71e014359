"""Two newsrooms that share Redis, behind nginx as docs/nginx.conf sets it up."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2

from programs import HERE, NEWSROOM, editor_key, free_ports, server

VERSION = "2026-07-28"

# What a distribution's own file would hold, with a header and a log that say which replica
# answered. `user` lets nginx start where root is the only user, as in the hosts' namespace.
MAIN = """
daemon off;
user root;
master_process off;
pid nginx.pid;
events {}
http {
    log_format replicas "$upstream_addr $request_method $status $sent_http_content_type";
    access_log access.log replicas;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    add_header X-Replica $upstream_addr always;
    include site.conf;
}
"""


@dataclass
class Answer:
    replica: int
    body: dict[str, Any]

    def _text(self, is_error: bool) -> str:
        result = self.body["result"]
        assert result.get("isError", False) == is_error, result
        return "\n".join(block["text"] for block in result["content"])

    def text(self) -> str:
        return self._text(is_error=False)

    def error(self) -> str:
        return self._text(is_error=True)

    def handle(self) -> str:
        return str(re.findall(r"handle:node:\d+", self.text())[0])


class Site:
    """Everything that it starts is stopped when `stack` closes."""

    def __init__(self, stack: ExitStack, folder: Path, is_compact: bool = True) -> None:
        self.stack, self.folder, self.key = stack, folder, editor_key()
        front, self.redis_port, *ports = free_ports(4)
        self.url = f"http://127.0.0.1:{front}"
        self.start_redis()
        serve = ["serve", "--store", f"redis://127.0.0.1:{self.redis_port}"]
        serve += ["--compact"] if is_compact else []
        self.replicas = {
            port: stack.enter_context(
                server(port, NEWSROOM, *serve, "--listen", f"127.0.0.1:{port}")
            )
            for port in ports
        }
        free = dict(zip(["8080", "8081", "8082"], [front, *ports], strict=True))
        documented = (HERE / "../../docs/nginx.conf").read_text()
        site = re.sub(r"(?<=:)\d+(?=;)", lambda port: str(free[port[0]]), documented)
        (folder / "site.conf").write_text(site)
        (folder / "nginx.conf").write_text(MAIN)
        nginx = ["nginx", "-e", "stderr", "-p", str(folder), "-c", "nginx.conf"]
        stack.enter_context(server(front, *nginx))

    def start_redis(self) -> None:
        """Starts it empty."""
        place = ["--bind", "127.0.0.1", "--port", str(self.redis_port), "--dir", str(self.folder)]
        redis = server(self.redis_port, "redis-server", *place, "--save", "")
        self.redis = self.stack.enter_context(redis)

    def has_answered_across_replicas(self) -> bool:
        """Whether the last call that streamed got its answer through the other replica."""
        log = [line.split() for line in (self.folder / "access.log").read_text().splitlines()]
        posts = [(replica, status, kind) for replica, verb, status, kind in log if verb == "POST"]
        # A request is logged when it ends, so an answer comes just before its call.
        at = max(at for at, (_, _, kind) in enumerate(posts) if kind == "text/event-stream")
        return posts[at - 1][1] == "202" and posts[at - 1][0] != posts[at][0]

    def call(self, tool: str, arguments: dict[str, object], **params: object) -> Answer:
        meta = {
            "io.modelcontextprotocol/protocolVersion": VERSION,
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
        }
        params |= {"name": tool, "arguments": arguments, "_meta": meta}
        response = httpx2.post(
            f"{self.url}/mcp",
            json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
            headers={
                "Authorization": f"Bearer {self.key}",
                "MCP-Protocol-Version": VERSION,
                "Mcp-Method": "tools/call",
                "Mcp-Name": tool,
                # As a page of the site's own, which passes only if the proxy hands Host on.
                "Origin": self.url,
            },
            timeout=60,
        )
        assert response.status_code == 200, response.text
        # The header lists each replica that was tried, and the last is the one that answered.
        return Answer(int(response.headers["X-Replica"].rpartition(":")[2]), response.json())
