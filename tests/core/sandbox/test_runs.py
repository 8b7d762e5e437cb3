"""Running programs and workers, as an environment does."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import need_program
from truegym.core import sandbox
from truegym.core.errors import Fault
from truegym.core.sandbox import Limits


def test_a_program_gets_its_input_and_returns_output_and_status():
    result = sandbox.run(
        ["/bin/sh", "-c", 'read x; echo "$x $Y"; echo oh >&2; exit 3'], stdin=b"a\n", env={"Y": "b"}
    )
    assert (result.stdout, result.stderr, result.status, result.limit) == (b"a b\n", b"oh\n", 3, None)


def test_input_and_output_larger_than_a_pipe_pass_whole():
    data = os.urandom(900_000)
    assert sandbox.run(["/bin/cat"], stdin=data).stdout == data
    assert sandbox.run(["/bin/true"], stdin=data).ok


def test_a_program_gets_the_open_files_that_it_is_handed_and_no_more():
    with open(os.memfd_create("in"), "w+b", 0) as given, open(os.memfd_create("out"), "w+b", 0) as taken:
        given.write(b"through\n")
        given.seek(0)
        script = "read word <&3; echo $word >&4; true <&5"
        result = sandbox.run(["/bin/sh", "-c", script], files=[given.fileno(), taken.fileno()])
        assert os.pread(taken.fileno(), 99, 0) == b"through\n" and not result.ok
        with pytest.raises(ValueError, match="at most 5 files"):
            sandbox.run(["/bin/true"], files=[given.fileno()] * 6)


def test_a_scratch_folder_lasts_for_its_block():
    with sandbox.Scratch() as scratch:
        sandbox.run(["/bin/sh", "-c", "echo kept > file"], scratch=scratch)
        assert sandbox.run(["/bin/cat", "file"], scratch=scratch).stdout == b"kept\n"
    assert not scratch.path.exists()


def test_a_folder_that_was_locked_from_inside_is_removed_too(python, value):
    python("os.mkdir('a', 0o300); os.mkdir('a/b', 0o300); os.mkdir('a/b/c', 0); open('a/b/file', 'w')")
    assert value("result = os.listdir()") == []


@pytest.mark.compiler
def test_rust_is_compiled_and_run_but_cannot_include_a_file_outside(tmp_path):
    sysroot = Path(subprocess.check_output([need_program("rustc"), "--print", "sysroot"], text=True).strip())
    (tmp_path / "secret").write_text("secret")
    with sandbox.Scratch() as scratch:

        def build(expression):
            return sandbox.run(
                [sysroot / "bin" / "rustc", "-", "-o", "main"],
                stdin=b'fn main() { print!("{}", %s) }' % expression.encode(),
                env={"PATH": str(Path(shutil.which("cc")).parent)},
                readable=[sysroot, "/usr"],
                scratch=scratch,
                limits=Limits(processes=8, cpu_seconds=30),
            )

        assert b"Permission denied" in build(f'include_str!("{tmp_path}/secret")').stderr
        assert build("std::thread::spawn(|| 6 * 7).join().unwrap()").ok
        assert sandbox.run([scratch.path / "main"], scratch=scratch).stdout == b"42"


def test_a_program_that_cannot_start_is_a_fault_and_not_a_result():
    with pytest.raises(Fault, match="/no/such/program"):
        sandbox.run(["/no/such/program"])
    with pytest.raises(ValueError, match="absolute"):
        sandbox.run(["true"])
    assert sandbox.run(["/bin/true"]).ok


def test_a_worker_that_cannot_load_is_a_fault():
    with pytest.raises(Fault, match="no_such_module"):
        sandbox.Worker("no_such_module:handle").call(b"")


def test_what_a_worker_prints_is_not_its_reply(python):
    result = python("print('PASS'); os.write(1, b'PASS'); result = 1")
    assert (result.stdout, result.stderr.count(b"PASS")) == (b"1", 2)


@pytest.mark.parametrize(
    ("code", "status"), [("sys.exit(0)", 0), ("os._exit(7)", 7), ("1 / 0", 1), ("os.abort()", -6)]
)
def test_a_worker_that_ends_early_has_no_reply(python, code, status):
    result = python(code)
    assert (result.stdout, result.status) == (b"", status)


def test_a_forged_length_allocates_nothing_in_the_caller(python):
    result = python("os.write(4, b'\\x7f' * 8); os._exit(0)")
    assert result.stdout == b""


def test_a_call_changes_nothing_for_the_next(value):
    value("os.patched = True; open('left', 'w').close()")
    assert value("result = hasattr(os, 'patched'), os.listdir()") == (False, [])


def test_a_fork_keeps_its_state_between_rounds(worker):
    with worker.fork() as child:
        assert child.ask(b"x = 20") == b"None"
        assert child.ask(b"result = x + 1") == b"21"
        assert child.ask(b"os._exit(3)") is None
        assert child.ask(b"result = 1") is None
        assert child.finish().status == 3


def test_callers_in_many_threads_each_get_their_own_result(value):
    def run_both(number):
        return value(f"result = {number}"), int(sandbox.run(["/bin/cat"], stdin=b"%d" % number).stdout)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(run_both, range(48))) == [(number, number) for number in range(48)]


def test_runs_leak_no_descriptors(python):
    def count_descriptors():
        return len(os.listdir("/proc/self/fd"))

    def run_both():
        return python("print('x' * 99)", output_bytes=9), sandbox.run(["/bin/true"])

    run_both()
    before = count_descriptors()
    for _ in range(10):
        run_both()
    assert count_descriptors() <= before


def test_a_caller_with_many_descriptors_odd_signals_and_a_fork_of_its_own_is_served():
    server = """
import os, resource, signal, socket
from truegym.core import sandbox
resource.setrlimit(resource.RLIMIT_NOFILE, (2048, 2048))
held = [os.open(os.devnull, os.O_RDONLY) for _ in range(1100)]
socket.setdefaulttimeout(0.001)
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
with sandbox.Scratch() as scratch:
    assert sandbox.run(["/bin/sleep", "0.05"]).ok
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if os.fork() == 0:
        os._exit(sandbox.run(["/bin/sh", "-c", "exit 5"]).status)
    assert os.waitstatus_to_exitcode(os.wait()[1]) == 5
    assert sandbox.run(["/bin/true"], scratch=scratch).ok
"""
    subprocess.run([sys.executable, "-c", server], check=True)
