"""Measure the sandbox's overhead, for a program and for a fork of a Python with pandas loaded."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing

from benchmarks.harness import Figure, side_by_side, tree_cpu_seconds
from truegym.core import sandbox

TRUE = "/bin/true"


def measure() -> Iterator[Figure]:
    confined, plain = side_by_side(
        lambda: sandbox.run([TRUE]),
        lambda: subprocess.run([TRUE], capture_output=True, check=True),
        calls=200,
        rounds=5,
        clock=tree_cpu_seconds,
    )
    yield Figure(
        "CPU that the sandbox adds to a program's run, ms",
        (confined - plain) * 1000,
        f"{confined * 1000:.1f} ms confined, {plain * 1000:.1f} ms by subprocess.run",
        at_most=5,
    )

    # `bytes` only returns the request, so the fork is all that is measured.
    with (
        closing(sandbox.Worker("builtins:bytes", preload=["pandas"])) as worker,
        tempfile.TemporaryDirectory() as cache,
    ):
        # The baseline gets compiled modules, even where the installation has none.
        interpreter = [sys.executable, "-E", "-X", f"pycache_prefix={cache}", "-c", "import pandas"]
        forked, fresh = side_by_side(
            lambda: [worker.call(b"") for _ in range(100)],
            lambda: subprocess.run(interpreter, check=True),
            calls=1,
            rounds=5,
            clock=tree_cpu_seconds,
        )
    yield Figure(
        "a new pandas interpreter against a confined fork of a warm one, CPU",
        fresh / (forked / 100),
        f"{fresh * 1000:.0f} ms against {forked * 10:.1f} ms",
        at_least=40,
    )
