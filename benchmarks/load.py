"""A training run's load on one server, with clients that drop at random.

Episodes of every environment are played in process first. Clients then send the same actions to the
server, and every reply must match. `LOAD_MINUTES` (20) sets how long.
"""

import asyncio
import contextlib
import itertools
import json
import os
import statistics
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any

import psutil
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Figure
from tests.support import Server, running_server
from truegym.core.tasks.ids import DIFFICULTIES
from truegym.envs import registry
from truegym.envs.spec import CHEAP_CAPACITY

# For each environment: sessions at once, episodes to draw from, and a model's mean seconds a reply.
CROWD = {
    "config": (CHEAP_CAPACITY, 200, 3.0),
    "algebra": (CHEAP_CAPACITY, 200, 3.0),
    "rust": (4, 40, 3.0),
    "skills": (4, 16, 2.0),
    "gui": (2, 8, 3.0),
}
DROP_CHANCE = 0.02
SLIP_CHANCE = 0.25
SAMPLES = 120


@dataclass(frozen=True)
class Exchange:
    message: dict[str, Any]
    step_count: int
    score: float
    done: bool


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    resources: list[dict[str, float]] = field(default_factory=list)


def measure() -> Iterator[Figure]:
    minutes = float(os.environ.get("LOAD_MINUTES", 20))
    scripts = {name: list(_scripts(name, count)) for name, (_, count, _) in CROWD.items()}
    tally = Tally()
    with running_server(*CROWD, stderr=subprocess.DEVNULL) as server:
        asyncio.run(_load(server, scripts, minutes * 60, tally))
    counts = tally.counts
    steps = ", ".join(f"{len(tally.seconds[name]):,} {name}" for name in CROWD)
    yield Figure(
        "steps",
        sum(len(tally.seconds[name]) for name in CROWD),
        f"{steps}; {counts['dropped']:,} drops in {minutes:g} minutes",
    )
    yield Figure("replies lost or unlike the replay", counts["wrong"], at_most=0)
    yield Figure("clear refusals past capacity", counts["refused"], at_least=1)
    # The first third fills the caches, which are bounded.
    third = len(tally.resources) // 3
    for kind in tally.resources[0]:
        middle, last = (
            statistics.median(one[kind] for one in tally.resources[at * third :][:third]) for at in (1, 2)
        )
        yield Figure(
            f"{kind}, last third against the middle",
            last / middle,
            f"{last:.0f} against {middle:.0f}",
            at_most=1.1,
        )
    for name in [*CROWD, "ping"]:
        cuts = statistics.quantiles(tally.seconds[name], n=100)
        yield Figure(
            f"{name} round trip, median ms", cuts[49] * 1000, f"99th percentile {cuts[98] * 1000:.1f} ms"
        )


def _scripts(name: str, count: int) -> Iterator[list[Exchange]]:
    """Episodes of a half-trained agent: the reference, with random actions among its own."""
    spec = registry.load(name)
    with spec.make() as env:
        for seed in range(count):
            stream = Random(seed)
            arguments = {"seed": seed, "difficulty": DIFFICULTIES[seed % 4], **spec.fresh_arguments}
            env.reset(**arguments)
            script = [Exchange({"type": "reset", "data": arguments}, 0, 0.0, False)]
            slips_at = stream.randrange(4) if stream.random() < 2 * SLIP_CHANCE else None
            slips = (spec.random_action(env, stream) for _ in range(3))
            for action in itertools.chain(itertools.islice(spec.reference(env), slips_at), slips):
                seen = env.step(action)
                message = {"type": "step", "data": action.model_dump(exclude_unset=True)}
                script.append(Exchange(message, seen.step_count, seen.score, seen.done))
                if seen.done:
                    break
            yield script


async def _load(
    server: Server, scripts: dict[str, list[list[Exchange]]], seconds: float, tally: Tally
) -> None:
    clients = [
        asyncio.create_task(_client(server, name, scripts[name], Random(f"{name}{number}"), tally))
        for name, (sessions, _, _) in CROWD.items()
        for number in range(sessions + (sessions == CHEAP_CAPACITY))  # one too many, to be refused
    ]
    for _ in range(SAMPLES):
        await asyncio.sleep(seconds / SAMPLES)
        tally.resources.append(await asyncio.to_thread(_resources, server))
    for client in clients:
        if client.done():
            client.result()
        client.cancel()
    await asyncio.wait(clients)


async def _client(
    server: Server, name: str, scripts: list[list[Exchange]], stream: Random, tally: Tally
) -> None:
    url = f"{server.url.replace('http', 'ws')}/{name}/ws"
    while True:
        await asyncio.sleep(stream.uniform(0, 2 * CROWD[name][2]))
        async with connect(url, proxy=None, max_size=None, open_timeout=120, ping_interval=None) as socket:
            with contextlib.suppress(TimeoutError):
                refusal = json.loads(await _received(socket, 2))
                tally.counts["refused" if refusal["data"]["code"] == "CAPACITY_REACHED" else "wrong"] += 1
                continue
            while await _episode(socket, name, stream.choice(scripts), stream, tally):
                pass


async def _episode(
    socket: ClientConnection, name: str, script: list[Exchange], stream: Random, tally: Tally
) -> bool:
    """Whether the socket lives on."""
    tolerance = registry.load(name).score_tolerance + 1e-9
    for exchange in script:
        await asyncio.sleep(stream.expovariate(1 / CROWD[name][2]))
        if name == "algebra":  # a ping runs none of our code, so its time is scheduling alone
            tally.seconds["ping"].append(await (await socket.ping()))
        started = time.perf_counter()
        await socket.send(json.dumps(exchange.message))
        if stream.random() < DROP_CHANCE:
            tally.counts["dropped"] += 1
            socket.transport.abort()
            return False
        data = json.loads(await _received(socket, 300))["data"]
        if exchange.step_count:
            tally.seconds[name].append(time.perf_counter() - started)
        seen = data.get("observation")
        same = seen and (seen["step_count"], data["done"]) == (exchange.step_count, exchange.done)
        if not same or abs(seen["score"] - exchange.score) > tolerance:
            tally.counts["wrong"] += 1
            print(
                f"  unlike the replay: {name} {script[0].message} step {exchange.step_count}: {data!r:.300}"
            )
            return False
    return True


async def _received(socket: ClientConnection, seconds: float) -> str | bytes:
    async with asyncio.timeout(seconds):  # `wait_for` can swallow the cancellation that ends the run
        return await socket.recv()


def _resources(server: Server) -> dict[str, float]:
    process = psutil.Process(server.process.pid)
    return {
        "memory in MB": process.memory_info().rss / 2**20,
        "threads": process.num_threads(),
        "file descriptors": process.num_fds(),
        "processes": 1 + len(process.children(recursive=True)),
    }
