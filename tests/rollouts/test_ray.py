"""`--ray`, on a private cluster."""

import subprocess
from pathlib import Path

import psutil

from tests.rollouts.kit import HERE, lines, truegym
from tests.support import TRUEGYM, eventually, need_module

need_module("ray")


def test_ray_gives_the_records_of_a_local_run_though_a_worker_is_killed(tmp_path, monkeypatch):
    marker = tmp_path / "killed"
    monkeypatch.setenv("KILL_MARKER", str(marker))
    command = ["eval", "toy", "--agent", f"{HERE}:kills_its_worker_once", "-n", "40", "-k", "2"]
    with subprocess.Popen([*TRUEGYM, *command, "--ray", "--out", "ray"]) as driver:
        eventually(lambda: marker.exists() or driver.poll() is not None, 300)
        cluster = [" ".join(child.cmdline()) for child in psutil.Process(driver.pid).children()]
    assert driver.returncode == 0 and int(marker.read_text()) != driver.pid
    truegym(*command, "--out", "local")
    assert lines("ray") == lines("local") and len(lines("ray")) == 80
    assert Path("ray/failures.jsonl").read_text() == ""
    assert any("--node_ip_address=127.0.0.1" in process for process in cluster)
    assert not any("dashboard.py" in process for process in cluster)
