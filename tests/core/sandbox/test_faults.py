"""What the machine does to a run is retried and then a `Fault`. What code does to itself is a `Result`."""

import logging
import os
import shutil
import signal
import time
from contextlib import closing

import psutil
import pytest

from tests.machine_faults import (
    WAIT_AS_VICTIM,
    no_descriptors,
    one_busy_core,
    run_with_small_tmp,
    signalling,
    striking,
)
from tests.support import eventually
from truegym.core import sandbox
from truegym.core.errors import Fault
from truegym.core.sandbox import Limits, retries
from truegym.core.sandbox.retries import Disturbed, confirm_by_repeating, retry

SPIN = b"end = time.process_time() + 0.2\nwhile time.process_time() < end: pass"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES_S", (0, 0))


def get_process(child):
    return psutil.Process(int(child.ask(b"result = os.getpid()")))


@pytest.mark.parametrize("name", ["KILL", "TERM", "INT", "ABRT", "SEGV", "ALRM", "PIPE", "XCPU", "RTMIN"])
def test_the_same_signal_is_a_fault_from_outside_and_a_result_from_inside(worker, python, name):
    number = signal.Signals[f"SIG{name}"]
    with pytest.raises(Fault, match=f"killed from outside by signal {number:d}"), worker.fork() as child:
        get_process(child).send_signal(number)
        child.ask(b"time.sleep(5)")
    for send in ("os.kill(os.getpid(), {})", "os.kill(0, {})", "signal.raise_signal({})"):
        result = python(send.format(int(number)))
        assert (result.status, result.evidence.unexplained) == (-number, False)


def test_a_signal_that_was_refused_is_not_taken_for_the_runs_own(worker):
    with pytest.raises(Fault, match="from outside"), worker.fork() as child:
        assert child.ask(b"result = libc.kill(os.getppid(), 15)") == b"-1"
        get_process(child).terminate()
        child.ask(b"time.sleep(5)")


def test_a_run_cannot_have_the_kernel_kill_it_unseen(python):
    lower = python("resource.setrlimit(resource.RLIMIT_CPU, (0, 0))")
    assert lower.status == 1 and python("resource.getrlimit(resource.RLIMIT_CPU)").ok
    # A child's exit can be made to send its parent any signal.
    clone = "libc.syscall(56 if os.uname().machine == 'x86_64' else 220, 9, 0, 0, 0, 0)"
    assert python(f"{clone} or os._exit(0); time.sleep(5)", processes=2).status == -signal.SIGKILL


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("SIGSEGV", "ctypes.string_at(0)"),
        ("SIGALRM", "signal.setitimer(0, 0.001); time.sleep(5)"),
        ("SIGPIPE", "reader, writer = os.pipe(); os.close(reader); os.write(writer, b'1')"),
        ("SIGXFSZ", "os.pwrite(os.open('file', os.O_CREAT | os.O_WRONLY), b'1', 1 << 40)"),
    ],
)
def test_a_signal_that_the_kernel_raises_for_the_code_is_its_own(python, name, code):
    # With no room to queue signals, the kernel could lose their cause.
    result = python(f"resource.setrlimit(resource.RLIMIT_SIGPENDING, (0, 0)); {code}")
    assert (result.status, result.evidence.unexplained) == (-signal.Signals[name], False)


def test_a_crash_on_a_later_thread_is_an_unexplained_result(python):
    result = python("threading.Thread(target=ctypes.string_at, args=[0]).start(); time.sleep(5)")
    assert result.evidence.unexplained


def test_a_killed_call_is_made_again_and_a_fault_the_third_time(python):
    with signalling("victim", signal.SIGKILL, times=2) as hit:
        assert python(f"{WAIT_AS_VICTIM}; result = 1").stdout == b"1"
    assert len(hit) == 2
    with signalling("victim", signal.SIGKILL, times=9) as hit, pytest.raises(Fault, match="tried 3 times"):
        python(WAIT_AS_VICTIM)
    assert len(hit) == 3


def test_a_run_that_is_stopped_from_outside_until_its_wall_limit_is_a_fault(worker):
    with pytest.raises(Fault, match="starved"), worker.fork(Limits(wall_seconds=0.6)) as child:
        get_process(child).suspend()
        child.ask(b"")


def test_a_run_that_stays_stopped_is_given_up_before_its_wall_limit(worker):
    with pytest.raises(Fault, match="stopped from outside"), worker.fork() as child:
        get_process(child).suspend()
        child.ask(b"")


def test_a_helper_and_a_supervisor_that_were_stopped_are_continued():
    with closing(sandbox.Worker("snippets:handle")) as worker:
        with worker.fork() as child:
            supervisor, helper = get_process(child).parents()[:2]
            supervisor.suspend()
            assert child.finish().ok
        with worker.fork():
            helper.suspend()
            assert worker.call(b"result = 1").stdout == b"1"
        helper.suspend()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a worker a user of its own")
def test_no_room_for_a_thread_is_a_fault_unless_the_run_denied_itself():
    start = b"threading.Thread(target=time.sleep, args=[5]).start(); "
    deny = b"resource.setrlimit(resource.RLIMIT_NPROC, (0, 0)); "
    with closing(sandbox.Worker("snippets:handle", preload=["few_processes"])) as worker:
        assert worker.call(start).ok
        assert b"can't start new thread" in worker.call(deny + start).stderr
        with pytest.raises(Fault, match="no room for another"):
            worker.call(start * 2)


def test_a_run_that_is_killed_after_outgrowing_its_memory_has_hit_that_limit(worker):
    with worker.fork(Limits(memory_bytes=8 << 20)) as child:
        # The kernel does this when the supervisor has had no turn to see the run grow.
        process = get_process(child)
        paused = process.parents()[1::-1]
        try:
            for parent in paused:
                parent.suspend()
            child.ask(b"kept = [b'1' * 4096 + bytes([n % 256]) for n in range(8000)]")
            process.kill()
            eventually(lambda: process.status() == psutil.STATUS_ZOMBIE)
        finally:
            for parent in paused:
                parent.resume()
        assert child.finish().limit == "memory"


def test_running_out_of_descriptors_is_a_fault_that_ends_with_the_shortage(python):
    assert python("").ok
    with no_descriptors(), pytest.raises(Fault, match="Too many open files"):
        python("")
    assert python("").ok


def test_a_run_that_waits_for_a_core_until_its_wall_limit_is_a_fault():
    with (
        closing(sandbox.Worker("snippets:handle")) as worker,
        one_busy_core() as move,
        pytest.raises(Fault, match="starved"),
        worker.fork(Limits(wall_seconds=1)) as child,
    ):
        move(get_process(child), starve=True)
        child.ask(SPIN)


def test_a_run_that_waits_for_its_caller_until_its_wall_limit_is_a_fault(worker):
    with pytest.raises(Fault, match="starved"), worker.fork(Limits(wall_seconds=0.2)) as child:
        time.sleep(0.6)
        child.ask(b"")


def test_a_run_that_is_paused_together_with_its_supervisor_has_stalled(worker):
    with worker.fork() as child:
        paused = [*(process := get_process(child)).parents()[1::-1], process]
        for process in paused:
            process.suspend()
        time.sleep(0.3)
        for process in paused:
            process.resume()
        assert child.finish().evidence.stalled_seconds > 0.2


@pytest.mark.parametrize(
    "code",
    [
        "time.sleep(9)",
        "while True: time.sleep(1e-4)",
        "while True: os.sched_yield()",
        "def spin():\n  while True: libc.sched_yield()\n"
        "for _ in range(8): threading.Thread(target=spin).start()\ntime.sleep(9)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
        "libc.vfork(); libc.sleep(9)",
        "signal.signal(14, signal.SIG_IGN); signal.setitimer(0, 1e-5, 1e-5); time.sleep(9)",
        "file = os.open('file', os.O_CREAT | os.O_WRONLY | os.O_SYNC)\nwhile True: os.pwrite(file, b'1', 0)",
    ],
    ids=["sleep", "poll", "yield", "threads", "stop", "vfork", "timer", "disk"],
)
def test_code_that_wastes_its_own_time_is_not_starved_even_on_a_shared_core(worker, code):
    # The environments, too, allow many times more wall time than CPU time.
    with one_busy_core() as move, worker.fork(Limits(0.08, wall_seconds=1, processes=2)) as child:
        move(get_process(child), starve=False)
        child.ask(code.encode())
        assert child.finish().limit in ("wall", "cpu")


def test_a_run_whose_folder_is_deleted_is_made_again(python, caplog):
    caplog.set_level(logging.WARNING)
    with striking("victim", lambda process: shutil.rmtree(process.cwd())):
        assert python(f"{WAIT_AS_VICTIM}; open('file', 'w')").ok
    assert "trying again" in caplog.text


FULL_DISK = """
from tests.machine_faults import full_tmp
from truegym.core import sandbox
from truegym.core.errors import Fault

def write(size):
    try:
        script = f"exec head -c {size} /dev/urandom > file"
        result = sandbox.run(["/bin/sh", "-c", script], readable=["/usr/bin"])
        print(result.status, b"No space left" in result.stderr)
    except Fault as fault:
        print("fault", "no space left" in str(fault))

write("8M")
with full_tmp():
    write("1")
write("1")
"""


def test_a_full_disk_is_a_fault_unless_the_run_filled_it(tmp_path):
    assert run_with_small_tmp(FULL_DISK, tmp_path, "4m") == ["1 True", "fault True", "0 False"]


def test_only_the_outermost_retry_repeats():
    calls = []

    def fail():
        calls.append(1)
        raise Disturbed("struck")

    with pytest.raises(Fault, match="struck"):
        retry(lambda: retry(fail))
    assert len(calls) == 3


def test_a_failure_without_evidence_is_repeated_once():
    calls = []
    assert retry(lambda: calls.append(1) or confirm_by_repeating() or len(calls)) == 2
