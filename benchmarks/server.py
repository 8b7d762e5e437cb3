"""Measure the server's own overhead against a stock OpenEnv server."""

import asyncio
import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil
from websockets.asyncio.client import connect

from benchmarks.harness import Figure, tree_cpu_seconds
from tests.support import ROOT, Server, running_server
from truegym.core.machine import count_cores

UVICORN = [sys.executable, "-m", "uvicorn"]
QUIET = {"stderr": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "cwd": ROOT}
ROUNDS = 5
IDLE_STEP = json.dumps({"type": "step", "data": {}})


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder, "idle-1.dist-info")
        plugin.mkdir()
        (plugin / "METADATA").write_text("Name: idle\nVersion: 1\n")
        (plugin / "entry_points.txt").write_text("[truegym.envs]\nidle = benchmarks.idle_env:SPEC\n")
        # Every server starts from compiled bytecode, as an installed one does.
        variables = {
            "PYTHONPATH": folder,
            "PYTHONPYCACHEPREFIX": f"{folder}/pyc",
            "PYTHONDONTWRITEBYTECODE": "",
        }
        serve = partial(running_server, env=variables, **QUIET)
        yield from _measure_steps(serve)
        yield from _measure_start_up(serve)
        yield from _measure_workers(serve)


def _measure_steps(serve: partial[contextlib.AbstractContextManager[Server]]) -> Iterator[Figure]:
    sessions, steps = 8, 900
    with (
        serve("idle") as ours,
        serve("benchmarks.idle_stock:app", command=UVICORN) as stock,
        serve("benchmarks.idle_stock:tuned", "--ws-per-message-deflate", "false", command=UVICORN) as tuned,
    ):
        samples: dict[Server, list[float]] = {ours: [], stock: [], tuned: []}
        for _ in range(ROUNDS):
            for server, costs in samples.items():
                before = tree_cpu_seconds(server.process.pid)
                asyncio.run(_drive(server, sessions, steps, IDLE_STEP))
                costs.append((tree_cpu_seconds(server.process.pid) - before) / (sessions * steps) * 1e6)
    own, template, best = map(statistics.median, samples.values())
    yield Figure(
        "CPU per step, against stock", own / template, f"{own:.0f} µs against {template:.0f}", at_most=1.2
    )
    yield Figure(
        "CPU per step, against stock with step_async and no compression",
        own / best,
        f"{own:.0f} µs against {best:.0f}",
    )


def _measure_start_up(serve: partial[contextlib.AbstractContextManager[Server]]) -> Iterator[Figure]:
    def measure_one(*arguments: str, **options: object) -> tuple[float, float]:
        with serve(*arguments, **options) as server:
            pid = server.process.pid
            return tree_cpu_seconds(pid), psutil.Process(pid).memory_info().rss / 2**20

    pairs = [
        (*measure_one("config"), *measure_one("benchmarks.idle_stock:app", command=UVICORN))
        for _ in range(ROUNDS)
    ]
    cpu, memory, stock_cpu, stock_memory = map(statistics.median, zip(*pairs, strict=True))
    yield Figure(
        "start-up CPU of `serve config`", cpu / stock_cpu, f"{cpu:.2f} s against {stock_cpu:.2f}", at_most=0.5
    )
    yield Figure(
        "memory of `serve config`",
        memory / stock_memory,
        f"{memory:.0f} MB against {stock_memory:.0f}",
        at_most=0.75,
    )


def _measure_workers(serve: partial[contextlib.AbstractContextManager[Server]]) -> Iterator[Figure]:
    sessions, steps = 32, 300
    reset = {"split": "train", "index": 0, "difficulty": "hard", "max_steps": steps}
    edit = json.dumps({"type": "step", "data": {"operation": "edit", "path": "x-note", "value": 1}})
    rates: dict[Server, list[float]] = {}
    with serve("config") as one, serve("config", "--workers", "2") as two:
        client_started, started = time.process_time(), time.perf_counter()
        for server in [one, two] * ROUNDS:
            began = time.perf_counter()
            asyncio.run(_drive(server, sessions, steps, edit, reset))
            rates.setdefault(server, []).append(sessions * steps / (time.perf_counter() - began))
        client_share = (time.process_time() - client_started) / (time.perf_counter() - started)
    single, double = map(statistics.median, rates.values())
    detail = f"{double:,.0f} config steps per second against {single:,.0f}"
    detail += f"; the client takes {client_share:.2f} of {count_cores()} cores"
    yield Figure("two workers against one", double / single, detail, at_least=1.6)


async def _drive(server: Server, sessions: int, steps: int, step: str, reset: object = None) -> None:
    async def session() -> None:
        async with connect(server.url.replace("http", "ws") + "/ws", proxy=None, open_timeout=60) as socket:
            for message in [json.dumps({"type": "reset", "data": reset or {}}), *[step] * steps]:
                await socket.send(message)
                reply = await socket.recv()
            assert json.loads(reply)["type"] == "observation", reply

    await asyncio.gather(*(session() for _ in range(sessions)))
