"""A model server on loopback whose every reply is chosen by the test."""

import json
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from hosts.apis import Api, Json


@dataclass
class Turn:
    """A request from the host, which waits until the test puts a list of events in `reply`."""

    request: Json
    reply: queue.Queue[list[Json]] = field(default_factory=queue.Queue)


@contextmanager
def scripted_model(api: Api, turns: queue.Queue[Turn]) -> Iterator[str]:
    """Serves `api` until the block ends, passing each request to `turns`. Yields the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            # Hosts also count tokens and ask for titles, and carry on if that fails.
            if not self.path.partition("?")[0].endswith(api.path) or not request.get("tools"):
                self.send_error(404)
                return
            turn = Turn(request)
            turns.put(turn)
            events = turn.reply.get()
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events:
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, format: str, *args: Any) -> None:  # noqa: ANN401
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
