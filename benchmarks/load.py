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
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs import registry
from truegym.envs.spec import DEFAULT_CAPACITY

# For each environment: concurrent sessions, episodes to draw from, and a model's mean seconds per reply.
CLIENTS = {
    "config": (DEFAULT_CAPACITY, 200, 3.0),
    "algebra": (DEFAULT_CAPACITY, 200, 3.0),
    "rust": (4, 40, 3.0),
    "skills": (4, 16, 2.0),
    "gui": (2, 8, 3.0),
}
DROP_CHANCE = 0.02
MISTAKE_CHANCE = 0.25
SAMPLES = 120


@dataclass(frozen=True)
class ScriptedStep:
    message: dict[str, Any]
    step_count: int
    score: float
    done: bool


@dataclass
class Stats:
    counts: Counter[str] = field(default_factory=Counter)
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    resources: list[dict[str, float]] = field(default_factory=list)


def measure() -> Iterator[Figure]:
    minutes = float(os.environ.get("LOAD_MINUTES", 20))
    scripts = {name: list(_record_scripts(name, count)) for name, (_, count, _) in CLIENTS.items()}
    stats = Stats()
    with running_server(*CLIENTS, stderr=subprocess.DEVNULL) as server:
        asyncio.run(_run_load(server, scripts, minutes * 60, stats))
    counts = stats.counts
    steps = ", ".join(f"{len(stats.seconds[name]):,} {name}" for name in CLIENTS)
    yield Figure(
        "steps",
        sum(len(stats.seconds[name]) for name in CLIENTS),
        f"{steps}; {counts['dropped']:,} drops in {minutes:g} minutes",
    )
    yield Figure("replies lost or different from the replay", counts["wrong"], at_most=0)
    yield Figure("clear refusals past capacity", counts["refused"], at_least=1)
    # The first third fills the caches, which are bounded.
    third = len(stats.resources) // 3
    for kind in stats.resources[0]:
        middle, last = (
            statistics.median(one[kind] for one in stats.resources[at * third :][:third]) for at in (1, 2)
        )
        yield Figure(
            f"{kind}, last third against the middle",
            last / middle,
            f"{last:.0f} against {middle:.0f}",
            at_most=1.1,
        )
    for name in [*CLIENTS, "ping"]:
        cuts = statistics.quantiles(stats.seconds[name], n=100)
        yield Figure(
            f"{name} round trip, median ms", cuts[49] * 1000, f"99th percentile {cuts[98] * 1000:.1f} ms"
        )


def _record_scripts(name: str, count: int) -> Iterator[list[ScriptedStep]]:
    """Record episodes of a half-trained agent: the reference, which sometimes switches to random actions."""
    spec = registry.load(name)
    with spec.make() as env:
        for seed in range(count):
            rng = Random(seed)
            arguments = {"seed": seed, "difficulty": DIFFICULTIES[seed % 4], **spec.fresh_arguments}
            env.reset(**arguments)
            script = [ScriptedStep({"type": "reset", "data": arguments}, 0, 0.0, False)]
            mistakes_from = rng.randrange(4) if rng.random() < 2 * MISTAKE_CHANCE else None
            mistakes = (spec.random_action(env, rng) for _ in range(3))
            for action in itertools.chain(itertools.islice(spec.reference(env), mistakes_from), mistakes):
                seen = env.step(action)
                message = {"type": "step", "data": action.model_dump(exclude_unset=True)}
                script.append(ScriptedStep(message, seen.step_count, seen.score, seen.done))
                if seen.done:
                    break
            yield script


async def _run_load(
    server: Server, scripts: dict[str, list[list[ScriptedStep]]], seconds: float, stats: Stats
) -> None:
    clients = [
        asyncio.create_task(_run_client(server, name, scripts[name], Random(f"{name}{number}"), stats))
        for name, (sessions, _, _) in CLIENTS.items()
        for number in range(sessions + (sessions == DEFAULT_CAPACITY))  # one too many, to be refused
    ]
    for _ in range(SAMPLES):
        await asyncio.sleep(seconds / SAMPLES)
        stats.resources.append(await asyncio.to_thread(_read_resources, server))
    for client in clients:
        if client.done():
            client.result()
        client.cancel()
    await asyncio.wait(clients)


async def _run_client(
    server: Server, name: str, scripts: list[list[ScriptedStep]], rng: Random, stats: Stats
) -> None:
    url = f"{server.url.replace('http', 'ws')}/{name}/ws"
    while True:
        await asyncio.sleep(rng.uniform(0, 2 * CLIENTS[name][2]))
        async with connect(url, proxy=None, max_size=None, open_timeout=120, ping_interval=None) as socket:
            with contextlib.suppress(TimeoutError):
                refusal = json.loads(await _receive(socket, 2))
                stats.counts["refused" if refusal["data"]["code"] == "CAPACITY_REACHED" else "wrong"] += 1
                continue
            while await _play_episode(socket, name, rng.choice(scripts), rng, stats):
                pass


async def _play_episode(
    socket: ClientConnection, name: str, script: list[ScriptedStep], rng: Random, stats: Stats
) -> bool:
    """Play one script, and return whether the socket can be used again."""
    tolerance = registry.load(name).score_tolerance + 1e-9
    for step in script:
        await asyncio.sleep(rng.expovariate(1 / CLIENTS[name][2]))
        if name == "algebra":  # a ping runs none of our code, so its time is scheduling alone
            stats.seconds["ping"].append(await (await socket.ping()))
        started = time.perf_counter()
        await socket.send(json.dumps(step.message))
        if rng.random() < DROP_CHANCE:
            stats.counts["dropped"] += 1
            socket.transport.abort()
            return False
        data = json.loads(await _receive(socket, 300))["data"]
        if step.step_count:
            stats.seconds[name].append(time.perf_counter() - started)
        seen = data.get("observation")
        same = seen and (seen["step_count"], data["done"]) == (step.step_count, step.done)
        if not same or abs(seen["score"] - step.score) > tolerance:
            stats.counts["wrong"] += 1
            print(
                f"  differs from the replay: {name} {script[0].message} step {step.step_count}: {data!r:.300}"
            )
            return False
    return True


async def _receive(socket: ClientConnection, seconds: float) -> str | bytes:
    async with asyncio.timeout(seconds):  # `wait_for` can swallow the cancellation that ends the run
        return await socket.recv()


def _read_resources(server: Server) -> dict[str, float]:
    process = psutil.Process(server.process.pid)
    return {
        "memory in MB": process.memory_info().rss / 2**20,
        "threads": process.num_threads(),
        "file descriptors": process.num_fds(),
        "processes": 1 + len(process.children(recursive=True)),
    }
