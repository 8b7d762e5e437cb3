import asyncio
import re

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.server.wire import open_socket, send_request
from tests.support import running_server
from tests.surface import every_route
from truegym.core.clients.pool import PoolClient, PoolError
from truegym.server.build import build
from truegym.server.settings import Settings

TOKEN = "correct-horse-battery"
OPEN_TO_ALL = re.compile(r"(/toy)?(/health|/pool/healthz|/?|/web(/.*)?)")


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("access") / "log"


@pytest.fixture(scope="module")
def url(log):
    variables = {"TRUEGYM_TOKEN": TOKEN, "TRUEGYM_ORIGINS": "https://friend.example"}
    with log.open("w") as file:
        arguments = ("toy", "--recordings", log.parent / "recordings")
        with running_server(*arguments, env=variables, stdout=file, stderr=file) as server:
            yield server.url


def test_nothing_but_health_and_the_page_answers_without_the_token(url):
    table = every_route(build(Settings(envs="toy")).app.routes)
    routes = {(method, re.sub(r"\{.*?\}", "toy", path)) for method, path in table}
    assert {("WS", "/toy/ws"), ("GET", "/toy/pool/recordings/toy"), ("GET", "/metrics")} <= routes
    with httpx.Client() as http:
        for base in (url, f"{url}/t/wrong"):
            for method, path in routes:
                if method == "WS":
                    with pytest.raises(InvalidStatus, match="401"), connect_to(base + path):
                        pass
                else:
                    is_open = method in ("GET", "HEAD") and OPEN_TO_ALL.fullmatch(path)
                    assert (http.request(method, base + path).status_code != 401) == bool(is_open), path


def connect_to(url):
    return connect(url.replace("http", "ws", 1), proxy=None)


def test_clients_send_the_token_in_the_base_url_and_it_stays_out_of_the_log(url, log):
    with GenericEnvClient(f"{url}/t/{TOKEN}/toy").sync() as client:
        assert client.reset(seed=2).observation["task_id"] == "toy/train/normal/2"

    async def record(base):
        async with PoolClient(f"{base}/toy/pool") as pool:
            lease = (await pool.allocate())["lease_id"]
            await pool.reset(lease)
            await pool.start_recording(lease)
            return (await pool.end_recording(lease))["url"]

    recording = asyncio.run(record(f"{url}/t/{TOKEN}"))
    assert httpx.get(recording).status_code == 200
    assert httpx.get(recording.replace(f"/t/{TOKEN}", "")).status_code == 401
    with pytest.raises(PoolError, match="needs its token"):
        asyncio.run(record(url))
    assert "/toy/ws" in log.read_text()
    assert TOKEN not in log.read_text()


def test_a_trailing_slash_keeps_the_token(url):
    assert httpx.post(f"{url}/t/{TOKEN}/toy/pool/allocate/", json={}).json()["ok"]


def test_the_token_also_works_as_a_header(url):
    assert httpx.get(f"{url}/envs", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


@pytest.mark.parametrize("origin", ["https://foe.example", "null", "http://127.0.0.1:1", "http://["])
def test_another_sites_page_is_refused(toy_server, origin):
    assert httpx.post(f"{toy_server.url}/reset", json={}, headers={"Origin": origin}).status_code == 403
    with pytest.raises(InvalidStatus, match="403"), open_socket(toy_server.url, origin=origin):
        pass


def test_our_own_page_and_a_listed_one_are_allowed(url):
    for origin in (url, "https://friend.example"):
        with open_socket(f"{url}/t/{TOKEN}", origin=origin) as socket:
            assert send_request(socket, "reset", {})["done"] is False


@pytest.mark.parametrize("body", [bytes(17 * 2**20), iter([bytes(2**20)] * 17)], ids=["sized", "chunked"])
def test_a_request_over_the_limit_is_refused(toy_server, body):
    assert httpx.post(f"{toy_server.url}/pool/step", content=body).status_code == 413
