"""What tests of every part need: programs, public data, and a real server."""

import contextlib
import gc
import importlib.util
import os
import shutil
import socket
import subprocess
import sys
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import pytest

from truegym.envs import registry

ROOT = Path(__file__).resolve().parent.parent
TRUEGYM = [sys.executable, "-m", "truegym"]


def missing(what):
    """Skip for want of something that CI installs, where it is a failure."""
    if os.environ.get("CI") == "true":
        pytest.fail(what)
    pytest.skip(what, allow_module_level=True)


def need_program(name):
    return shutil.which(name) or missing(f"{name} is not installed")


def need_module(name):
    return importlib.util.find_spec(name) or missing(f"the {name} package is not installed")


def available(name):
    """The spec of an environment that can run here."""
    spec = registry.load(name)
    if reason := spec.unavailable():
        missing(reason)
    return spec


def shared_data(relative):
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        pytest.skip(f"../shared/data/{relative} is absent", allow_module_level=True)
    return path


def measure_allocated():
    """The bytes that tracemalloc has seen allocated, and that are still in use."""
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return result


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen


@contextlib.contextmanager
def running_server(*arguments, command=(*TRUEGYM, "serve"), env=None, **options):
    """`truegym serve` with these arguments, on a free port of loopback."""
    port = free_port()
    process = subprocess.Popen(
        [*command, *map(str, arguments), "--port", str(port)], env={**os.environ, **(env or {})}, **options
    )

    def listening():
        assert process.poll() is None, f"the server exited with {process.returncode}"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(listening, 180)
        yield Server(f"http://127.0.0.1:{port}", process)
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()
            raise
