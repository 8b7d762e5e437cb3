"""A fault of the machine is never a wrong try, and code can't pass for one."""

import signal
from dataclasses import replace

import pytest

import truegym
from tests.machine_faults import WAIT_AS_VICTIM, signalling, striking
from truegym.core.sandbox import retries
from truegym.envs.skills.agents import send_code
from truegym.envs.skills.grading import grader


@pytest.fixture
def env(monkeypatch):
    monkeypatch.setattr(retries, "PAUSES_S", (0, 0))
    with truegym.make("skills") as env:
        env.reset(seed=0, difficulty="easy")
        yield env


def answer_slowly(env, frame="visible"):
    """The right answer, which waits to be struck on the visible frame or on the first hidden one."""
    call = {"visible": 1, "hidden": 2}[frame]
    count = "pd.calls = getattr(pd, 'calls', 0) + 1"
    return send_code(f"{count}\nif pd.calls == {call}: {WAIT_AS_VICTIM}\n{env.world.question.solution}")


@pytest.mark.parametrize("frame", ["visible", "hidden"])
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT", "SIGSEGV"])
def test_one_signal_from_outside_changes_nothing(env, name, frame):
    with signalling("victim", signal.Signals[name]):
        assert env.step(answer_slowly(env, frame)).result_correct


@pytest.mark.parametrize("generations", [1, 2])
def test_killing_the_forks_supervisor_or_helper_changes_nothing(env, generations):
    with striking("victim", lambda fork: fork.parents()[generations - 1].kill()):
        assert env.step(answer_slowly(env)).result_correct
    assert env.step(send_code(env.world.question.solution)).result_correct


@pytest.mark.parametrize(
    ("name", "frame", "message"),
    [("SIGKILL", "visible", "killed"), ("SIGSEGV", "hidden", "killed"), ("SIGSTOP", "hidden", "starved")],
)
def test_a_fault_that_goes_on_is_raised_and_costs_nothing(env, monkeypatch, name, frame, message):
    action, before = answer_slowly(env, frame), env.snapshot()
    with monkeypatch.context() as patch, signalling("victim", signal.Signals[name], times=9):
        patch.setattr(grader, "LIMITS", replace(grader.LIMITS, wall_seconds=1.5))
        with pytest.raises(truegym.Fault, match=message):
            env.step(action)
    assert env.snapshot() is before
    assert env.step(action).result_correct


def test_a_users_solution_is_not_blamed_for_kills_at_reset(env):
    table = env.world.question.visible.table
    with signalling("victim", signal.SIGKILL, times=9), pytest.raises(truegym.Fault, match="killed"):
        grader.run_solution(f"{WAIT_AS_VICTIM}; 1", [table])
    with signalling("victim", signal.SIGBUS):
        assert grader.run_solution(f"{WAIT_AS_VICTIM}; 1", [table]) == [1]


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(os.getpid(), 9)",
        "os.abort()",
        "import ctypes; ctypes.string_at(0)",
        "os._exit(137)",
        "raise KeyboardInterrupt",
        "raise OSError(28, 'No space left on device')",
        "[open(str(n), 'wb').write(bytes(1 << 20)) for n in range(99)]",
        "import resource; resource.setrlimit(resource.RLIMIT_CPU, (0, 0)); sum(range(10**7))",
        "import time; time.sleep(9)",
        "os.kill(0, 19)",
    ],
)
def test_code_that_imitates_a_fault_uses_up_a_try(env, monkeypatch, caplog, code):
    monkeypatch.setattr(grader, "LIMITS", replace(grader.LIMITS, wall_seconds=1))
    assert not env.step(send_code(f"import os\n{code}")).result_correct
    assert env.world.wrong_tries == 1 and "trying again" not in caplog.text


def test_a_crash_that_leaves_no_evidence_counts_once_it_has_repeated(env, caplog):
    crash = "threading.Thread(target=ctypes.string_at, args=[0]).start()"
    seen = env.step(send_code(f"import ctypes, threading, time\n{crash}\ntime.sleep(5)"))
    assert "killed by signal 11" in seen.result_output
    assert (env.world.wrong_tries, caplog.text.count("trying again")) == (1, 1)
