import subprocess

from tests.support import TRUEGYM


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
