"""`python -m benchmarks.fuzz.worker TARGET SECONDS FOLDER` fuzzes one target under Atheris.

Each distinct finding leaves its shortest input and its traceback in FOLDER, beside the corpus.
"""

import os
import resource
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["truegym"]):
    from benchmarks.fuzz.inputs import MAX_BYTES, mutate, seeds
    from benchmarks.fuzz.targets import survives

MEMORY_BYTES = 2 * 2**30
# Of CPU time, so that a busy machine makes no finding. Instrumented code is several times slower.
SECONDS_PER_INPUT = 5


class Hang(BaseException):
    """Not an `Exception`, so that no handler on the way can swallow it."""


def _interrupt(*_: object) -> None:
    raise Hang(f"over {SECONDS_PER_INPUT} s of CPU")


def _mutate(data: bytes, most: int, seed: int) -> bytes:
    return mutate(data, Random(seed))[:most] if seed % 3 == 0 else atheris.Mutate(data, most)


def _record(error: BaseException, data: bytes, folder: Path) -> None:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [
        frame for frame in frames if "site-packages" not in frame.filename and "/lib/" not in frame.filename
    ]
    last = ours[-2 if isinstance(error, Hang) else -1]
    # Where time or the stack runs out is chance, so those are told apart by file alone.
    place = "" if isinstance(error, Hang | RecursionError) else f"-{last.name}"
    path = folder / f"finding-{type(error).__name__}-{Path(last.filename).stem}{place}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        report = "".join(traceback.format_exception(error, limit=-12))
        path.with_suffix(".log").write_text(report, errors="backslashreplace")


def main(target: str, seconds: float, folder: Path) -> None:
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    with atheris.instrument_imports(include=["truegym"]):
        for number, seed in enumerate(seeds(target)):
            survives(target, seed)
            (corpus / f"seed-{number}").write_bytes(seed)
    deadline, tried, accepted = time.process_time() + seconds, 0, 0

    def try_one(data: bytes) -> None:
        nonlocal tried, accepted
        tried += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, SECONDS_PER_INPUT)
            accepted += survives(target, data)
            signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, Hang) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            _record(error, data, folder)
        if time.process_time() > deadline:
            print(tried, accepted, flush=True)
            os._exit(0)  # libFuzzer takes any other way out for a crash.

    signal.signal(signal.SIGPROF, _interrupt)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    # Ends a hang in C, which no signal handler can interrupt. This limit counts clock ticks, which on a
    # busy machine run well ahead of the process's own clock.
    resource.setrlimit(resource.RLIMIT_CPU, (int(2 * deadline) + 60,) * 2)
    # libFuzzer's own limits go by the wall clock, so they are put out of reach.
    options = [
        f"-max_len={MAX_BYTES}",
        "-timeout=86400",
        "-report_slow_units=9999",
        f"-artifact_prefix={folder}/",
    ]
    atheris.Setup([target, str(corpus), *options], try_one, custom_mutator=_mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]))
