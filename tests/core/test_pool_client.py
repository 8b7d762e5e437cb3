import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from truegym.core.clients import pool
from truegym.core.clients.pool import PoolClient, PoolError
from truegym.core.errors import BadInput

STEPPED = {"ok": True, "observation": {"screenshot_b64": "UE5H"}, "reward": 1, "done": True, "info": {}}


@pytest.fixture
def call(monkeypatch):
    """Run one client method against a pool that answers from a script. None drops the connection."""
    monkeypatch.setattr(pool, "_RETRY_DELAY_S", 0)

    def run(script, requests, method, *arguments):
        class Scripted(BaseHTTPRequestHandler):
            def do_POST(self):
                requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                if answer := script[min(len(requests), len(script)) - 1]:
                    self.send_response(answer[0])
                    self.end_headers()
                    self.wfile.write(json.dumps(answer[1]).encode())

        async def ask(port):
            async with PoolClient(f"http://127.0.0.1:{port}") as pool:
                return await getattr(pool, method)(*arguments)

        with HTTPServer(("127.0.0.1", 0), Scripted) as server:
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            try:
                return asyncio.run(ask(server.server_port))
            finally:
                server.shutdown()

    return run


def test_a_retried_step_keeps_its_request_id(call):
    requests = []
    result = call([None, (503, {}), (200, STEPPED)], requests, "step", "lease", "DONE")
    assert result == ({"screenshot": b"PNG"}, 1, True, {})
    assert len(requests) == 3
    assert len({request["request_id"] for request in requests}) == 1


def test_a_permanent_error_is_raised_without_a_retry(call):
    requests = []
    with pytest.raises(PoolError, match="heartbeat: expired"):
        call([(200, {"ok": False, "error": "expired"})], requests, "heartbeat", "lease")
    assert len(requests) == 1


@pytest.mark.parametrize(("method", "tries"), [("close", 3), ("evaluate", 7)])
def test_retries_are_bounded_by_their_variables(call, monkeypatch, method, tries):
    monkeypatch.setenv("GUI_ENV_HTTP_MAX_RETRIES", "2")
    requests = []
    with pytest.raises(PoolError, match="status 502"):
        call([(502, "gateway")], requests, method, "lease")
    assert len(requests) == tries


def test_a_retry_count_that_is_not_a_number_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("GUI_EVALUATE_MAX_RETRIES", "many")
    with pytest.raises(BadInput, match="GUI_EVALUATE_MAX_RETRIES"):
        PoolClient("http://127.0.0.1")
