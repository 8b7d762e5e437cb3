import subprocess
from dataclasses import replace

from tests.rollouts.kit import truegym
from tests.support import TRUEGYM
from truegym.envs import registry


def doctor(*envs):
    result = subprocess.run(
        [*TRUEGYM, "doctor", *envs], env={"COLUMNS": "400", "PATH": ""}, capture_output=True, text=True
    )
    return result.returncode, {row.split()[0]: row for row in result.stdout.splitlines()}


def test_a_missing_extra_is_no_failure():
    status, rows = doctor("config")
    assert (status, rows["config"].split()[1], rows["ffmpeg"].split()[1]) == (0, "ok", "absent")


def test_an_environment_that_cannot_run_comes_with_the_way_to_fix_it():
    status, rows = doctor("algebra", "gui")
    assert (status, rows["algebra"].split()[1], rows["gui"].split()[1]) == (1, "ok", "broken")
    assert "install chromium" in rows["gui"]


def test_an_environment_that_turns_down_a_right_answer_at_the_last_step_is_broken(monkeypatch):
    environment = registry.load("algebra").environment
    judge = environment.judge

    def turn_down(env, world):
        return replace(verdict := judge(env, world), success=False, finished=verdict.success)

    monkeypatch.setattr(environment, "judge", turn_down)
    monkeypatch.setenv("COLUMNS", "400")
    assert "was not accepted" in truegym("doctor", "algebra", status=1).out
