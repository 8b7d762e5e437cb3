"""What confined code can't reach. Each test also checks that it can with the sandbox off."""

import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from truegym.core import sandbox
from truegym.core.sandbox import probes, toolchain

PROBES = 25


def test_every_probe_is_blocked():
    results = sandbox.run_probes()
    assert len(results) == PROBES
    assert [probe for probe in results if not probe.blocked] == []


@pytest.mark.parametrize("abi", [1, 2])
def test_every_probe_is_blocked_with_only_an_older_landlock(abi):
    results = probes.run_probes_with(replace(probes.OPTIONS, max_landlock_abi=abi))
    assert [probe for probe in results if not probe.blocked] == []


def test_every_probe_gets_through_with_the_sandbox_off_and_loose_limits():
    results = probes.run_probes_with(replace(probes.OPTIONS, level="off"), probes.LOOSE_LIMITS)
    assert [probe.detail for probe in results] == ["it got through"] * PROBES


@pytest.fixture(params=["full", "off"])
def confined(request, monkeypatch):
    monkeypatch.setenv("TRUEGYM_SANDBOX", request.param)
    return request.param == "full"


def test_a_program_reads_only_what_it_is_given(confined, tmp_path):
    for name in ("given", "other"):
        (tmp_path / name).write_text(f"{name} ")
    argv = ["/bin/cat", tmp_path / "given", tmp_path / "other"]
    assert sandbox.run(argv, readable=[tmp_path / "given"]).stdout == (
        b"given " if confined else b"given other "
    )


def test_a_program_cannot_write_to_what_it_may_read(confined, tmp_path):
    sandbox.run(["/bin/sh", "-c", f"echo x > {tmp_path}/new"], readable=[tmp_path])
    assert (tmp_path / "new").exists() != confined


def test_a_program_cannot_signal_another_process(confined):
    with subprocess.Popen(["/bin/cat"], stdin=subprocess.PIPE) as other:
        assert sandbox.run(["/bin/sh", "-c", f"kill -0 {other.pid}"]).ok != confined


def test_truegym_and_other_runs_stay_hidden_inside_a_readable_folder(confined):
    with sandbox.Scratch() as other:
        (other.path / "file").write_text("x")
        for hidden in (other.path / "file", Path(toolchain.__file__)):
            assert sandbox.run(["/bin/cat", hidden], readable=["/"]).ok != confined
    assert sandbox.run(["/bin/cat", "/etc/passwd"], readable=["/"]).ok


def test_the_servers_environment_is_hidden(confined, tmp_path):
    server = """
        import os
        from truegym.core import sandbox
        print(sandbox.run(["/usr/bin/env"]), sandbox.run(["/bin/cat", f"/proc/{os.getpid()}/environ"]))
        worker = sandbox.Worker("snippets:handle")
        print(worker.call(b"result = dict(os.environ)"))
    """
    env = {**os.environ, "API_KEY": "hunter2"}
    programs, worker = subprocess.check_output(
        [sys.executable, "-c", textwrap.dedent(server)], env=env
    ).splitlines()
    assert programs.count(b"hunter2") == (0 if confined else 1)
    assert b"TMPDIR" in worker and b"hunter2" not in worker


def test_the_mode_of_a_file_outside_stays(confined, python, tmp_path):
    file = tmp_path / "file"
    file.touch(0o600)
    python(f"os.chmod({str(file)!r}, 0o666)")
    assert file.stat().st_mode & 0o777 == (0o600 if confined else 0o666)


@pytest.mark.parametrize(
    "code",
    [
        "os.symlink('/etc/passwd', 'link')",
        "os.mkfifo('fifo')",
        "os.memfd_create('unmetered')",
        "os.setpgid(0, 0)",
        "os.fork() or (os.setsid(), os._exit(0)); assert os.wait()[1] == 0",
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
        "os.kill(os.getppid(), 0)",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getpid())",
        "a, b = socket.socketpair(); socket.send_fds(a, [b'x'], [0])",
        "f = open('f', 'w'); assert libc.fallocate(f.fileno(), 1, ctypes.c_long(0), ctypes.c_long(1)) == 0",
        "os.listdir('/proc')",
    ],
)
def test_calls_that_would_evade_the_limits_are_denied(confined, python, code):
    assert python(code, processes=2).ok != confined


def test_no_capability_is_left_even_after_starting_a_program():
    with sandbox.Scratch() as scratch:
        (scratch.path / "locked").touch(0o000)
        result = sandbox.run(["/bin/cat", "locked"], scratch=scratch)
    assert b"Permission denied" in result.stderr


def test_a_child_holds_no_descriptor_but_its_own(value):
    code = """
        result = [fd for fd in range(1024) if libc.fcntl(fd, 1) >= 0]
    """
    assert value(code) == [0, 1, 2, 3, 4]


def test_no_request_or_reply_is_left_in_the_processes_that_are_forked(worker):
    marker = os.urandom(16).hex()
    with worker.fork() as child:
        pid, supervisor = eval(child.ask(f"kept = '{marker}'; result = os.getpid(), os.getppid()".encode()))
        if not os.access(f"/proc/{pid}/mem", os.R_OK):
            pytest.skip("this user can't read the memory of its own processes")
        assert marker.encode() in read_memory(pid)
        assert marker.encode() in child.ask(b"result = kept")
    assert marker.encode() not in read_memory(supervisor)


def read_memory(pid):
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        spans = [
            line.split()[0].split("-")
            for line in Path(f"/proc/{pid}/maps").read_text().splitlines()
            if " rw" in line
        ]
        return b"".join(
            os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16)) for start, end in spans
        )


def test_truegym_installed_beside_a_package_is_unreadable_while_lazy_imports_work(tmp_path):
    site = tmp_path / "site-packages"
    shutil.copytree(Path(toolchain.PACKAGE, "core"), site / "truegym" / "core")
    (site / "truegym" / "__init__.py").write_text("")
    (site / "truegym" / "answers.py").write_text("ANSWER = 42")
    (site / "truegym" / "child.py").write_text(
        "import frames\ndef handle(code): return repr(eval(code)).encode()"
    )
    (site / "frames").mkdir()
    (site / "frames" / "__init__.py").write_text("")
    (site / "frames" / "lazy.py").write_text("VALUE = 7")
    server = f"""
        from truegym.core.sandbox import Worker
        worker = Worker("truegym.child:handle")
        for code in (
            "__import__('frames.lazy').lazy.VALUE",
            "__import__('colorsys').__name__",
            "__import__('truegym.answers').answers.ANSWER",
            "open('{site}/truegym/answers.py').read()",
            "__import__('os').listdir('{site}/truegym')",
        ):
            print(worker.call(code.encode()).stdout.decode() or "refused")
    """
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", textwrap.dedent(server)],
        env={**os.environ, "PYTHONPATH": str(site)},
        cwd=site,
        text=True,
    )
    assert output.split() == ["7", "'colorsys'", "refused", "refused", "refused"]


def test_pandas_imports_lazily_and_finds_its_time_zones():
    code = b"""
import pandas as pd
frame = pd.DataFrame({"at": pd.to_datetime(["2024-01-01"], utc=True), "name": ["a"]})
assert "pandas.io.formats.html" not in sys.modules
result = "<table" in frame.to_html(), frame["at"].dt.tz_convert("Asia/Tokyo").dt.hour.tolist()
"""
    function = "snippets:handle"
    with closing(sandbox.Worker(function, preload=["pandas"], packages=["tzdata"])) as worker:
        result = worker.call(code)
    assert (result.stdout, result.stderr) == (b"(True, [9])", b"")
