"""Nothing outlives its run or its server, and a dead helper is replaced."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from tests.support import eventually
from truegym.core import sandbox
from truegym.core.errors import Fault
from truegym.core.sandbox import Limits, folders

SNIPPETS = "snippets:handle"
LEAVE_A_GRANDCHILD = b"""
reader, writer = os.pipe()
if os.fork() == 0:
    if os.fork() == 0:
        os.write(writer, b"%d" % os.getpid())
        time.sleep(20)
    os._exit(0)
open("file", "w").close()
result = [os.getpid(), int(os.read(reader, 16))]
"""
SERVER = f"""
import sys
from truegym.core import sandbox
with sandbox.Scratch() as scratch, sandbox.Worker({SNIPPETS!r}).fork(sandbox.Limits(processes=3)) as child:
    print(child.ask({LEAVE_A_GRANDCHILD!r}).decode(), flush=True)
    sys.stdin.read()
"""


def has_ended(process):
    """A zombie counts as ended: init must reap the helper, and a container's init may never do that."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("finish", [True, False])
def test_no_process_or_zombie_outlives_its_run(worker, finish):
    with worker.fork(Limits(processes=3)) as child:
        pids = eval(child.ask(LEAVE_A_GRANDCHILD))
        assert all(map(psutil.pid_exists, pids))
        if finish:
            assert child.finish().ok
    assert not any(map(psutil.pid_exists, pids))


@pytest.mark.parametrize("end", ["exit", "kill -9", "kill -9 of its group"])
def test_no_process_or_folder_outlives_the_server(tmp_path, end):
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SERVER], env=env, start_new_session=True, **pipes) as server:
        confined = eval(server.stdout.readline())
        descendants = psutil.Process(server.pid).children(recursive=True)
        assert set(confined) < {process.pid for process in descendants}
        assert list(tmp_path.rglob("file"))
        if end != "exit":
            (os.kill if end == "kill -9" else os.killpg)(server.pid, signal.SIGKILL)
    eventually(lambda: all(map(has_ended, descendants)), 10)
    assert not any(map(psutil.pid_exists, confined))
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def own_worker():
    with closing(sandbox.Worker(SNIPPETS)) as worker:
        yield worker


def find_supervisor(worker):
    return psutil.Process(int(worker.call(b"result = os.getppid()").stdout))


@pytest.mark.parametrize("victims", ["supervisor", "helper", "both"])
def test_a_killed_helper_is_replaced(own_worker, victims):
    supervisor = find_supervisor(own_worker)
    helper = supervisor.parent()
    for process in {"supervisor": [supervisor], "helper": [helper], "both": [helper, supervisor]}[victims]:
        process.kill()
    assert own_worker.call(b"result = 1").stdout == b"1"


def test_a_supervisor_killed_during_a_run_is_a_fault_and_leaves_no_orphan(own_worker):
    supervisor = find_supervisor(own_worker)
    with own_worker.fork(Limits(processes=3)) as child:
        pids = eval(child.ask(LEAVE_A_GRANDCHILD))
        supervisor.kill()
        with pytest.raises(Fault, match="lost"):
            child.finish()
    eventually(lambda: not any(map(psutil.pid_exists, pids)), 10)


def test_a_call_whose_supervisor_is_killed_is_run_again(own_worker):
    supervisor = find_supervisor(own_worker)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(
            own_worker.call, b"time.sleep(20 * (os.getppid() == %d)); result = 1" % supervisor.pid
        )
        eventually(supervisor.children)
        supervisor.kill()
        assert call.result().stdout == b"1"


def test_closing_or_dropping_a_worker_ends_its_processes_and_spares_other_folders():
    with sandbox.Scratch() as scratch:
        closed, dropped = sandbox.Worker(SNIPPETS), sandbox.Worker(SNIPPETS)
        supervisors = [find_supervisor(closed), find_supervisor(dropped)]
        helpers = [supervisor.parent() for supervisor in supervisors]
        closed.close()
        del dropped
        assert not any(process.is_running() for process in supervisors + helpers)
        assert scratch.path.exists()


def test_the_sandbox_recovers_when_a_cleaner_removes_its_folder(own_worker):
    own_worker.call(b"")
    with sandbox.Scratch() as scratch:
        folders.remove(str(scratch.path.parent))
    assert own_worker.call(b"open('file', 'w').close()").ok


def test_only_abandoned_roots_are_removed(tmp_path):
    names = [f"{folders.ROOT_PREFIX}{name}" for name in ("abandoned", "locked", "young")] + ["unrelated"]
    for name in names:
        (tmp_path / name / "run").mkdir(parents=True)
        if not name.endswith("young"):
            os.utime(tmp_path / name, (0, 0))
    lock = folders.lock(str(tmp_path / names[1]))
    folders.remove_abandoned_roots(str(tmp_path))
    os.close(lock)
    assert sorted(os.listdir(tmp_path)) == names[1:]
