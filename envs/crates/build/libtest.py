"""Run a test program, and read which of its tests passed."""

import re
import shutil
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from truegym.core import sandbox
from truegym.core.sandbox.retries import confirm_by_repeating
from truegym.core.tasks.cache import MIB
from truegym.core.text import clip
from truegym.envs.crates.build import rustc
from truegym.envs.crates.build.crate import OUTPUT_FOLDER, Crate, Files
from truegym.envs.rust_common import toolchain

_STARTED = re.compile(r"^test (\S+)(?: - should panic)? \.\.\. ", re.MULTILINE)
_CAPTURED = re.compile(r"^---- (\S+) stdout ----\n(.*?)(?=^---- \S+ stdout ----$|^failures:$)", re.M | re.S)
_SUMMARY = re.compile(r"^test result: (?:ok|FAILED)\. (\d+) passed; ", re.MULTILINE)
# Thread ids differ from run to run, and there is no way to ask for a backtrace.
_NOISE = re.compile(
    r"^thread '.*' (?:\(\d+\) )?(?=panicked)|^note: run with `RUST_BACKTRACE.*\n?", re.MULTILINE
)
_MAX_MESSAGE_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one test ended. One that is `stopped` took the program down, so the later ones didn't run."""

    status: Literal["passed", "failed", "stopped"]
    message: str = ""


def run_program(
    program: Path,
    crate: Crate,
    data: Files,
    arguments: Sequence[str],
    variables: Mapping[str, str],
    confirms_crashes: bool = True,
) -> tuple[dict[str, Outcome], float]:
    """Return each test's outcome, and the CPU time. The program gets a new folder with only `data` in it."""
    limits = sandbox.Limits(
        cpu_seconds=crate.cpu_seconds,
        wall_seconds=max(30, 6 * crate.cpu_seconds),
        memory_bytes=1024 * MIB,
        threads=128,
        output_bytes=8 * MIB,
        scratch_bytes=256 * MIB,
    )
    libraries = toolchain.find().libraries
    env = {**rustc.list_package_variables(crate.package), **variables, "LD_LIBRARY_PATH": str(libraries)}
    with sandbox.Scratch() as scratch:
        rustc.write_files(scratch.path, data)
        (scratch.path / OUTPUT_FOLDER).mkdir()
        command = [shutil.copy(program, scratch.path / OUTPUT_FOLDER), "--test-threads=1", *arguments]
        result = sandbox.run(command, env=env, readable=[libraries], scratch=scratch, limits=limits)
    if result.evidence.unexplained and confirms_crashes:
        confirm_by_repeating()
    return _read_outcomes(result, limits), result.cpu_seconds


def _read_outcomes(result: sandbox.Result, limits: sandbox.Limits) -> dict[str, Outcome]:
    progress, heading, details = result.stdout.decode(errors="replace").partition("\nfailures:\n\n")
    summary = _SUMMARY.search(details or progress)
    messages = {name: _NOISE.sub("", text).strip() for name, text in _CAPTURED.findall(details)}
    _, *parts = _STARTED.split(progress.partition("\ntest result: ")[0])
    outcomes = {}
    for name, said in zip(parts[::2], parts[1::2], strict=True):
        if said.rstrip().endswith("ok"):
            outcomes[name] = Outcome("passed")
        elif not said.startswith("ignored"):
            outcomes[name] = Outcome("failed", _keep_end(messages.get(name, "")))
    # The exit status must agree with what was printed. If not, the last test that started is to blame.
    passed = sum(outcome.status == "passed" for outcome in outcomes.values())
    agrees = result.ok == (passed == len(outcomes)) == (not heading)
    if not (summary and int(summary[1]) == passed and agrees and not result.limit):
        outcomes[parts[-2] if parts else "(start)"] = Outcome("stopped", _explain_stop(result, limits))
    return outcomes


def _keep_end(message: str) -> str:
    """Shorten what a test printed before it panicked, and then the panic's own message."""
    printed, marker, panic = message.rpartition("panicked at ")
    half = _MAX_MESSAGE_CHARACTERS // 2
    return ("…" + printed[-half:] if len(printed) > half else printed) + marker + clip(panic, half)


def _explain_stop(result: sandbox.Result, limits: sandbox.Limits) -> str:
    if result.limit:
        return f"it was stopped at {limits.describe(result.limit)}"
    if b"overflowed its stack" in result.stderr:
        return "it overflowed its stack"
    if result.status < 0:
        return f"it crashed: {signal.strsignal(-result.status)}"
    return f"it ended the test program, with status {result.status}"
