"""A fault of the machine is never a score and never cached, and a submission can't pass for one."""

import itertools
import shutil
import signal
import time
from functools import cache

import pytest

from tests.machine_faults import one_busy_core, run_with_small_tmp, signalling, striking
from truegym import Fault
from truegym.core.sandbox import retries
from truegym.envs.rust.build import compiler, toolchain
from truegym.envs.rust.build.execution import Timeout, run_cases

NAP = "std::thread::sleep(std::time::Duration::from_millis(60));"
_numbers = itertools.count()


def make_new(code):
    """Make code that no cache has seen."""
    return f"let _ = {next(_numbers)}; {code}"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES_S", (0, 0))


@pytest.fixture
def started(env, adding):
    env.reset(task=adding)
    return env


@pytest.mark.parametrize(
    ("victim", "name"),
    [("clippy", name) for name in ("SIGKILL", "SIGTERM", "SIGINT", "SIGABRT")]
    + [("runner", name) for name in ("SIGKILL", "SIGTERM", "SIGABRT", "SIGILL", "SIGALRM", "SIGPROF")],
)
def test_one_signal_from_outside_changes_nothing(started, victim, name):
    with signalling(victim, signal.Signals[name]):
        assert started.step({"code": make_new(f"{NAP} a + b")}).success


@pytest.mark.parametrize(
    ("victim", "name"), [("clippy", "SIGKILL"), ("runner", "SIGKILL"), ("runner", "SIGALRM")]
)
def test_kills_that_go_on_are_a_fault_that_costs_no_step_and_is_not_cached(started, victim, name):
    action, before = {"code": make_new(f"{NAP} a + b")}, started.snapshot()
    with (
        signalling(victim, signal.Signals[name], times=99),
        pytest.raises(Fault, match="killed from outside"),
    ):
        started.step(action)
    assert started.snapshot() is before
    assert started.step(action).success


def test_a_linker_that_is_killed_is_a_fault(started, monkeypatch):
    """The real one ends too soon to be caught, so a program that waits takes its place."""
    monkeypatch.setattr(
        compiler, "make_link_command", lambda: ["/bin/sh", "-c", "printf ld > /dev/null; kill -STOP $$"]
    )
    monkeypatch.setattr(compiler, "_prepare_command", compiler._prepare_command.__wrapped__)

    def kill_if_linker(process):
        if process.status() != "stopped":
            raise ProcessLookupError
        process.kill()

    with striking("sh", kill_if_linker, times=3), pytest.raises(Fault, match="killed from outside"):
        started.step({"code": make_new("a + b")})


@pytest.mark.parametrize("victim", ["clippy", "runner"])
def test_a_task_is_neither_refused_nor_cached_for_kills_at_reset(env, adding, victim):
    task = adding | {"solution": make_new(f"{NAP} a + b")}
    with signalling(victim, signal.SIGKILL, times=99), pytest.raises(Fault, match="killed from outside"):
        env.reset(task=task)
    env.reset(task=task)
    assert env.step({"code": task["solution"]}).success


def compile_cases(env, code):
    trial = env.world.problem.compile(code)
    return trial.compiled.library, [case.line for case in trial.cases]


def test_a_starved_case_is_run_again_and_a_fault_if_that_goes_on(started):
    work = "for n in 0..4_000_000 { std::hint::black_box(n); }"
    library, lines = compile_cases(started, f"{NAP} {work} a + b")

    def hold(process):
        if not process.cpu_times().user and process.status() != "sleeping":
            raise ProcessLookupError
        process.suspend()
        time.sleep(seconds.pop(0))
        process.resume()

    seconds = [0.7]
    with striking("runner", hold):
        assert run_cases(library, lines[:2], Timeout(5, 0.6))[-1].ending == "returned"
    seconds = [0.4, 0.7, 1.3]
    with striking("runner", hold, times=3), pytest.raises(Fault, match="starved"):
        run_cases(library, lines[:1], Timeout(5, 0.3))


@pytest.mark.parametrize(
    "code",
    [
        "std::thread::sleep(std::time::Duration::from_secs(9));",
        "let lock = std::sync::Mutex::new(()); let _held = (lock.lock(), lock.lock());",
        "while a > 0 { std::thread::yield_now() }",
        "std::thread::scope(|s| for _ in 0..60 { s.spawn(|| loop { std::hint::spin_loop() }); });",
        "std::thread::scope(|s| for _ in 0..60 { s.spawn(|| loop { std::thread::yield_now() }); });",
    ],
    ids=["sleep", "deadlock", "yield", "spinning threads", "yielding threads"],
)
def test_code_that_wastes_its_own_time_fails_even_on_a_shared_core(started, code):
    library, lines = compile_cases(started, f"{NAP} {code} a + b")
    with one_busy_core() as move, striking("runner", lambda runner: move(runner, starve=False), times=9):
        (outcome,) = run_cases(library, lines[:1], Timeout(0.05, 0.6))
    assert outcome.ending in ("wall", "cpu")


ERASE_RECORDS = """
let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
let row = maps.lines().find(|row| row.contains("rw-s")).unwrap();
unsafe { *(usize::from_str_radix(row.split('-').next().unwrap(), 16).unwrap() as *mut u8) = 0 };
"""


@pytest.mark.parametrize(
    "code",
    [
        'extern "C" { fn raise(number: i32); } unsafe { raise(9) };',
        'extern "C" { fn raise(number: i32); } unsafe { raise(14) };',
        "unsafe { std::ptr::write_volatile(8 as *mut u8, 1) };",
        'eprintln!("No space left on device (os error 28)"); std::process::exit(137);',
        'compile_error!("No space left on device; compilation was interrupted; signal: 9, SIGKILL");',
        "for n in 0.. { std::fs::write(n.to_string(), vec![1; 1 << 22]).unwrap() }",
        ERASE_RECORDS,
    ],
    ids=[
        "SIGKILL",
        "SIGALRM",
        "SIGSEGV",
        "printing",
        "compile_error",
        "filling its folder",
        "erasing records",
    ],
)
def test_code_that_imitates_a_fault_gets_a_score(submit, adding, code, caplog):
    seen = submit(f"{code} a + b", allow_unsafe=True, tests=adding["tests"][:2])
    assert seen.score == 0 and seen.compilation_success != code.startswith("compile_error")
    # Erased records leave no evidence, so that code runs twice.
    assert ("trying again" in caplog.text) == (code == ERASE_RECORDS)


@pytest.fixture
def own_cache(started, tmp_path, monkeypatch):
    """A copy of the harness in a cache of the test's own. Building copies it again, which is quicker."""
    built = toolchain.ensure_harness()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(
        toolchain, "_choose_harness_folder", cache(toolchain._choose_harness_folder.__wrapped__)
    )
    monkeypatch.setattr(toolchain, "_build", lambda _, folder: shutil.copytree(built, folder))
    return toolchain.ensure_harness()


@pytest.mark.parametrize("victim", ["clippy", "runner"])
def test_a_cache_that_is_deleted_during_a_step_is_rebuilt(started, own_cache, victim):
    with striking(victim, lambda _: shutil.rmtree(own_cache.parent)):
        assert started.step({"code": make_new(f"{NAP} a + b")}).success
    assert (own_cache / "runner").exists()


@pytest.mark.parametrize("damage", ["unlink", "truncate"])
@pytest.mark.parametrize("name", ["runner", "libharness.so"])
def test_a_cache_that_lost_a_file_is_rebuilt(started, own_cache, name, damage):
    (own_cache / name).unlink() if damage == "unlink" else (own_cache / name).write_bytes(b"\x7fELF")
    assert started.step({"code": make_new("a + b")}).success


@pytest.mark.slow
def test_a_library_from_before_the_cache_was_deleted_runs_with_the_rebuilt_one(
    started, tmp_path, monkeypatch
):
    library, lines = compile_cases(started, "a + b")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(
        toolchain, "_choose_harness_folder", cache(toolchain._choose_harness_folder.__wrapped__)
    )
    with signalling("rustc", signal.SIGKILL):
        assert {outcome.ending for outcome in run_cases(library, lines, Timeout(5, 30))} == {"returned"}


FULL_DISK = """
import truegym
from tests.machine_faults import full_tmp

env = truegym.make("rust")
tests = [{"test_assertion": "assert_eq!(f(2), 4)"}]
env.reset(task={"description": "Double.", "header_section": "fn f(n: u8) -> u8 {", "tests": tests})
large = "static S: [u8; 3 << 20] = [2; 3 << 20]; n * std::hint::black_box(&S)[0]"
for spare_bytes, code in [(0, "n * 2"), (2 << 20, large)]:
    start = env.snapshot()
    with full_tmp(spare_bytes):
        try:
            print(env.step({"code": code}).score)
        except truegym.Fault as fault:
            print("no space left" in str(fault))
    print(env.step({"code": code}).success)
    env.restore(start)
with full_tmp(2 << 20):
    print(env.step({"code": 'compile_error!("No space left on device")'}).score)
"""


def test_a_full_disk_is_a_fault_that_ends_when_there_is_space(env, tmp_path):
    assert run_with_small_tmp(FULL_DISK, tmp_path, "16m") == ["True"] * 4 + ["0.0"]
