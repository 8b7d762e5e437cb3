"""Faults of the machine, aimed only at processes that the test itself has started."""

import os
import resource
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support import ROOT

SPIN = "import time\nend = time.monotonic() + 10\nwhile time.monotonic() < end: pass"
# Python code that names its process, so that a test can find it, and waits to be found.
WAIT_AS_VICTIM = "import ctypes, time; ctypes.CDLL(None).prctl(15, b'victim'); time.sleep(0.4)"


@contextmanager
def striking(name, strike, times=1):
    """Call `strike` on the next descendants whose name starts with `name`. Yields those that it has hit."""
    hit, done = [], threading.Event()

    def hunt():
        while len(hit) < times and not done.wait(0.005):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error, ProcessLookupError):
                    if len(hit) < times and process not in hit and process.name().startswith(name):
                        strike(process)
                        hit.append(process)

    hunter = threading.Thread(target=hunt)
    hunter.start()
    try:
        yield hit
    finally:
        done.set()
        hunter.join()
    assert hit, f"no {name} was seen"


def signalling(name, number, times=1):
    return striking(name, lambda process: process.send_signal(number), times)


@contextmanager
def one_busy_core():
    """Keep one core busy, and yield a function that moves a process there, at the lowest priority or not."""
    core = [max(os.sched_getaffinity(0))]

    def move(process, *, starve):
        process.cpu_affinity(core)
        if starve:
            process.nice(19)
            # Where the kernel shares time among sessions first, the session's priority decides.
            with suppress(OSError), open(f"/proc/{process.pid}/autogroup", "w") as group:
                group.write("19")

    with subprocess.Popen([sys.executable, "-S", "-c", SPIN]) as hog:
        try:
            psutil.Process(hog.pid).cpu_affinity(core)
            yield move
        finally:
            hog.kill()


@contextmanager
def no_descriptors():
    """Let this process open nothing more."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def run_with_small_tmp(script, folder, size):
    """Run Python whose temporary folder is a file system of `size` that only it sees. Return its lines."""
    unshare = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    mount = [*unshare, "sh", "-c", f'mount -t tmpfs -o size={size} tmpfs "$0" && exec "$@"', folder]
    try:
        subprocess.run([*mount, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this user can't mount a file system of its own")
    env = {**os.environ, "TMPDIR": str(folder)}
    done = subprocess.run(
        [*mount, sys.executable, "-c", script], env=env, cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@contextmanager
def full_tmp(spare_bytes=0):
    """Fill the temporary folder that `run_with_small_tmp` made."""
    status = os.statvfs(folder := os.environ["TMPDIR"])
    assert status.f_blocks * status.f_frsize <= 64 << 20, "this is not the test's own file system"
    with open(path := f"{folder}/filler", "wb") as filler:
        filler.write(bytes(status.f_bavail * status.f_frsize - spare_bytes))
    try:
        yield
    finally:
        os.unlink(path)
