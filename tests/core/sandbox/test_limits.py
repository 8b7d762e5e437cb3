"""Each limit ends a run, and the result names it. Every snippet is bounded, in case the limit fails."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from truegym.core import sandbox
from truegym.core.sandbox import Limits
from truegym.core.sandbox.limits import MIB

SPIN = "end = time.process_time() + {}\nwhile time.process_time() < end: pass"
OVER_LIMIT = {
    "a loop": ("cpu", {"cpu_seconds": 0.1}, SPIN.format(5)),
    "work spread over short-lived children": (
        "cpu",
        {"cpu_seconds": 0.2, "processes": 2},
        """
        for _ in range(100):
            if os.fork() == 0:
                while time.process_time() < 0.02: pass
                os._exit(0)
            os.wait()
        """,
    ),
    "sleep": ("wall", {"wall_seconds": 0.1}, "time.sleep(5)"),
    "stopping itself": ("wall", {"wall_seconds": 0.1}, "os.kill(os.getpid(), signal.SIGSTOP)"),
    "one huge allocation": ("memory", {}, "bytes(1 << 40)"),
    "many small allocations": (
        "memory",
        {"memory_bytes": 16 * MIB},
        "held = [bytearray(b'x' * 4096) for _ in range(10_000)]; time.sleep(5)",
    ),
    "memory spread over children": (
        "memory",
        {"memory_bytes": 24 * MIB, "processes": 4},
        "os.fork(); os.fork(); held = b'x' * (12 << 20); time.sleep(5)",
    ),
    "shared memory": (
        "memory",
        {"memory_bytes": 16 * MIB},
        "held = [mmap.mmap(-1, 8 << 20) for _ in range(4)]",
    ),
    "page tables": (
        "memory",
        {"memory_bytes": 8 * MIB},
        """
        vast = mmap.mmap(-1, 8 << 30, mmap.MAP_PRIVATE, mmap.PROT_READ)
        vast.madvise(mmap.MADV_NOHUGEPAGE)
        vast[::2 << 20]
        time.sleep(5)
        """,
    ),
    "memory behind a main thread that has exited": (
        "memory",
        {"memory_bytes": 16 * MIB},
        """
        def hold():
            time.sleep(0.1)
            held = [bytearray(b'x' * 4096) for _ in range(10_000)]
            time.sleep(5)
            os._exit(0)
        threading.Thread(target=hold).start()
        libc.syscall(60 if os.uname().machine == "x86_64" else 93, 0)
        """,
    ),
    "a fork bomb": ("processes", {"processes": 4}, "[os.fork() for _ in range(5)]; time.sleep(5)"),
    "zombies": ("processes", {"processes": 4}, "[os.fork() or os._exit(0) for _ in range(16)]"),
    "a thread bomb": (
        "threads",
        {"threads": 8},
        "[threading.Thread(target=time.sleep, args=[5]).start() for _ in range(40)]",
    ),
    "a flood of print": ("output", {"output_bytes": 1000}, "for _ in range(10_000): print('x' * 1000)"),
    "a huge reply": ("output", {"output_bytes": 1000}, "result = 'x' * 100_000"),
    "one large file": ("scratch", {"scratch_bytes": MIB}, "open('f', 'wb').write(bytes(4 << 20))"),
    "many files": (
        "scratch",
        {"scratch_bytes": MIB},
        "for n in range(8): open(str(n), 'wb').write(bytes(1 << 19))",
    ),
    "many empty files": ("scratch", {"scratch_bytes": MIB}, "for n in range(1000): open(str(n), 'wb')"),
    "deleted files kept open": (
        "scratch",
        {"scratch_bytes": MIB},
        """
        for _ in range(8):
            fd = os.open('f', os.O_CREAT | os.O_RDWR); os.unlink('f'); os.write(fd, bytes(1 << 19))
        time.sleep(5)
        """,
    ),
    "deleted files kept mapped": (
        "scratch",
        {"scratch_bytes": MIB},
        """
        for _ in range(8):
            fd = os.open('f', os.O_CREAT | os.O_RDWR); os.unlink('f'); os.write(fd, bytes(1 << 19))
            libc.mmap(None, ctypes.c_size_t(1), 1, 1, fd, ctypes.c_long(0)); os.close(fd)
        time.sleep(5)
        """,
    ),
    "folders nested beyond the longest path": (
        "scratch",
        {},
        "for _ in range(1200): os.mkdir('deep'); os.chdir('deep')",
    ),
}


@pytest.mark.parametrize("name", OVER_LIMIT)
def test_a_run_over_a_limit_is_stopped_with_its_name_and_the_next_run_works(name, python, value):
    limit, limits, code = OVER_LIMIT[name]
    assert python(code, **limits).limit == limit
    assert value("result = os.listdir()") == []


@pytest.mark.parametrize(
    ("limit", "limits", "script"),
    [
        ("cpu", {"cpu_seconds": 0.1, "wall_seconds": 20}, "while :; do :; done"),
        ("wall", {"wall_seconds": 0.1}, "exec sleep 5"),
        ("processes", {"processes": 4}, "for n in 1 2 3 4 5 6 7 8; do sleep 5 & done; sleep 5"),
        ("output", {"output_bytes": 1000}, "exec head -c 10000000 /dev/urandom"),
        ("scratch", {"scratch_bytes": MIB}, "exec head -c 10000000 /dev/urandom > file"),
        ("memory", {"memory_bytes": 32 * MIB}, "exec dd if=/dev/null bs=1G"),
    ],
)
def test_a_program_has_the_same_limits(limit, limits, script):
    result = sandbox.run(
        ["/bin/sh", "-c", f"echo before; {script}"], readable=["/bin", "/usr/bin"], limits=Limits(**limits)
    )
    assert result.limit == limit
    assert result.stdout.startswith(b"before\n")
    assert len(result.stdout) <= 1000


def test_processes_and_threads_count_only_while_alive(value):
    code = """
        for _ in range(20):
            os.fork() or os._exit(0)
            os.wait()
            thread = threading.Thread(); thread.start(); thread.join()
        result = "done"
    """
    assert value(code, processes=2, threads=8) == "done"


def test_the_number_of_processes_is_exact(python):
    code = "[os.fork() or time.sleep(5) or os._exit(0) for _ in range({})]"
    assert python(code.format(3), processes=4).ok
    assert python(code.format(4), processes=4).limit == "processes"


def test_output_of_exactly_the_limit_passes(python):
    assert python("result = 'x' * 998", output_bytes=1000).ok
    assert python("result = 'x' * 999", output_bytes=1000).limit == "output"


def test_a_run_goes_on_after_an_allocation_that_could_never_fit(python):
    result = python("try: bytes(1 << 40)\nexcept MemoryError: result = 'caught'")
    assert (result.stdout, result.status, result.limit) == (b"'caught'", 0, "memory")


def test_a_stack_overflow_is_a_crash_of_the_run_alone():
    script = "down() { down; }; down"
    assert sandbox.run(["/bin/bash", "-c", script], limits=Limits(stack_bytes=MIB)).status == -signal.SIGSEGV


def test_waiting_is_not_cpu_time(python):
    result = python("time.sleep(0.6)", cpu_seconds=0.3)
    assert result.ok
    assert result.cpu_seconds < 0.3 < result.wall_seconds


def test_cpu_time_includes_children_that_nobody_waits_for(python):
    code = """
        reader, writer = os.pipe()
        if os.fork() == 0:
            while time.process_time() < 0.1: pass
            os.write(writer, b"x")
            time.sleep(5)
        os.read(reader, 1)
    """
    assert python(code, processes=2).cpu_seconds >= 0.1


def test_runs_queue_for_slots(value):
    code = "start = time.monotonic(); time.sleep(0.1); result = start, time.monotonic()"
    with ThreadPoolExecutor(sandbox.slots() * 4) as pool:
        spans = list(pool.map(lambda _: value(code), range(sandbox.slots() * 4)))
    assert max(sum(start <= moment < end for start, end in spans) for moment, _ in spans) <= sandbox.slots()


@pytest.mark.parametrize("bad", [0, -1, float("inf"), float("nan")])
def test_a_limit_must_be_positive_and_finite(bad):
    with pytest.raises(ValueError, match="cpu_seconds"):
        Limits(cpu_seconds=bad)
