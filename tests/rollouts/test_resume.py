"""A run that is killed, interrupted or out of disk resumes to the same episodes as an uninterrupted one."""

import json
import multiprocessing
import os
import random
import resource
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.rollouts.kit import HERE, lines, truegym
from tests.support import TRUEGYM, eventually

SMALL = ["eval", "toy", "--agent", "random", "-n", "30"]
SLOW = ["eval", "toy", "--agent", f"{HERE}:slowly", "-n", "600", "--concurrency", "4"]


def read_stored(run):
    path = Path(run) / "episodes.jsonl"
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


def count_starts():
    return Counter(Path("starts").read_text().split() if Path("starts").exists() else [])


@pytest.mark.slow
def test_twenty_kills_at_random_moments_lose_nothing_and_repeat_nothing():
    truegym(*SLOW, "--concurrency", 32, "--out", "unbroken")
    Path("starts").unlink()
    # A fork of a process that has done the imports starts at once, so the kills land in the run itself.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([HERE, "truegym.rollouts.evaluation"])
    rng, starts_when_stored = random.Random(0), {}
    for kill in range(20):
        before = read_stored("run")
        process = context.Process(target=truegym, args=(*SLOW, "--out", "run"))
        process.start()
        if kill % 4:
            eventually(lambda before=before: len(read_stored("run")) > len(before))
        time.sleep(rng.uniform(0, 0.12))
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        assert read_stored("run")[: len(before)] == before
        counts = count_starts()
        for task in (json.loads(line)["task_id"] for line in read_stored("run")):
            starts_when_stored.setdefault(task, counts[task])
    assert "Resuming" in truegym(*SLOW, "--concurrency", 32, "--out", "run").err
    assert lines("run") == lines("unbroken") and len(lines("run")) == 600
    assert starts_when_stored.items() <= count_starts().items()
    assert "Confirmed 600 of 600" in truegym("replay", "run").out


@pytest.mark.slow
def test_a_second_writer_is_refused_and_ctrl_c_ends_the_first_cleanly():
    with subprocess.Popen([*TRUEGYM, *SLOW, "--out", "run"], stderr=subprocess.PIPE, text=True) as first:
        eventually(lambda: read_stored("run"), 120)
        first.send_signal(signal.SIGSTOP)
        try:
            refused = truegym(*SLOW, "--out", "run", status=2).err
        finally:
            first.send_signal(signal.SIGINT)
            first.send_signal(signal.SIGCONT)
        output = first.stderr.read()
    assert "another run is writing" in refused
    assert first.returncode == 130 and "the same command resumes" in output and "Traceback" not in output


def test_a_full_disk_stops_the_run_and_keeps_what_was_finished():
    truegym(*SMALL, "--out", "unbroken")
    full = subprocess.run(
        [*TRUEGYM, *SMALL, "--out", "run"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1 and "can't write to run" in full.stderr and "Traceback" not in full.stderr
    assert 0 < len(read_stored("run")) < 30
    truegym(*SMALL, "--out", "run")
    assert lines("run") == lines("unbroken")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-40],
        lambda data: data[:-1],
        lambda data: data[:25],
        lambda data: data + b"\0" * 100,
        lambda data: b"\0" * 100,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"),
    ],
    ids=["torn", "no last break", "only a torn line", "zeros", "only zeros", "saved by an editor"],
)
def test_a_damaged_end_is_harmless(damage):
    truegym(*SMALL, "--out", "run")
    whole, path = lines("run"), Path("run/episodes.jsonl")
    path.write_bytes(damage(path.read_bytes()))
    truegym("report", "run")
    truegym(*SMALL, "--out", "run")
    assert (
        sorted(path.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n\r", b"").splitlines()) == whole
    )


def test_a_damaged_line_in_the_middle_is_named_and_nothing_is_dropped():
    truegym(*SMALL, "--out", "run")
    damaged = b"\n".join([*lines("run")[:2], b"{oops", *lines("run")[3:]])
    Path("run/episodes.jsonl").write_bytes(damaged)
    assert "line 3" in truegym(*SMALL, "--out", "run", status=2).err
    assert Path("run/episodes.jsonl").read_bytes() == damaged


def test_other_settings_are_refused_by_name_but_another_concurrency_is_not():
    truegym(*SMALL, "--out", "run")
    before = lines("run")
    assert "rollouts was 1, and is now 2" in truegym(*SMALL, "-k", 2, "--out", "run", status=2).err
    truegym(*SMALL, "--concurrency", 7, "--out", "run")
    assert lines("run") == before


def test_a_folder_of_other_files_or_of_a_later_format_is_left_alone():
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    assert "holds other files" in truegym(*SMALL, "--out", "mine", status=2).err
    Path("mine/run.json").write_text('{"format_version": 2}')
    assert "format version" in truegym(*SMALL, "--out", "mine", status=2).err
    assert sorted(os.listdir("mine")) == ["notes.txt", "run.json"]


def test_without_out_the_same_command_finds_its_folder_and_another_gets_its_own():
    truegym(*SMALL)
    assert "Resuming: 30 of 30" in truegym(*SMALL).err
    truegym(*SMALL, "--seed", 1)
    first, second = Path("runs").iterdir()
    assert lines(first) != lines(second)
