"""`--ray`, on a private cluster."""

import subprocess
import tomllib
from pathlib import Path
from unittest import mock

import psutil
import pytest

from tests.rollouts.kit import HERE, lines, truegym
from tests.support import ROOT, TRUEGYM, eventually, need_module
from truegym import Fault
from truegym.rollouts.runners.ray_cluster import MAX_RAY, MIN_RAY, ray_cluster

pytestmark = pytest.mark.slow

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


@pytest.mark.parametrize("change", ["a newer version", "no such method"])
def test_a_ray_that_cant_be_patched_is_not_started(monkeypatch, change):
    import ray

    monkeypatch.setattr(ray, "init", init := mock.Mock())
    if change == "a newer version":
        monkeypatch.setattr(ray, "__version__", f"{MAX_RAY[0]}.{MAX_RAY[1] + 1}.0")
    else:
        monkeypatch.delattr("ray._private.node.Node.start_api_server")
    with pytest.raises(Fault, match="won't start it"), ray_cluster():
        pass
    init.assert_not_called()


def test_the_extra_installs_only_versions_that_can_be_patched():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert extras["ray"] == [f"ray>={MIN_RAY[0]}.{MIN_RAY[1]},<{MAX_RAY[0]}.{MAX_RAY[1] + 1}"]
