"""Coverage-guided fuzzing of every parser, under caps on memory and time. It needs the `fuzz` extra.

FUZZ_SECONDS (300) is the CPU time for each target, and FUZZ_TARGETS names some of them. Findings and
corpora go to FUZZ_FOLDER (a new temporary one); a later run there goes on from the same corpora.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure


def fuzz(target: str, seconds: float, folder: Path) -> Figure:
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in folder.glob("finding-*"):
        # Its input is tried again, so it comes back unless it was fixed.
        earlier.unlink() if earlier.suffix else earlier.replace(folder / "corpus" / earlier.name)
    command = [sys.executable, "-m", "benchmarks.fuzz.worker", target, str(seconds), str(folder)]
    with (folder / "worker.log").open("w") as log:
        worker = subprocess.run(command, stdout=subprocess.PIPE, stderr=log, text=True)
    findings = sorted(map(str, folder.glob("finding-*.log")))
    if worker.returncode:
        findings.append(f"the worker ended with status {worker.returncode}: see {log.name}")
        counts = []
    else:
        tried, accepted = map(int, worker.stdout.split()[-2:])
        counts = [f"{tried:,} inputs in {seconds:g} s of CPU, {accepted:,} of them accepted"]
    return Figure(
        f"{target}: distinct crashes and hangs", len(findings), "; ".join(counts + findings), at_most=0
    )


def measure() -> Iterator[Figure]:
    # Not at the top: a worker has to instrument the targets as they are first imported.
    from benchmarks.fuzz.targets import TARGETS

    folder = Path(os.environ.get("FUZZ_FOLDER") or tempfile.mkdtemp(prefix="truegym-fuzz-"))
    for target in os.environ.get("FUZZ_TARGETS", "").split() or TARGETS:
        yield fuzz(target, float(os.environ.get("FUZZ_SECONDS", 300)), folder / target)
