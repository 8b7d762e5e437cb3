"""`truegym new`, used as its README says."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rollouts.kit import truegym
from tests.support import ROOT, TRUEGYM
from tests.surface import every_route
from truegym.server.build import build
from truegym.server.settings import Settings

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture
def in_tmp_path(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def run(*command, status=0):
    variables = {**os.environ, "PYTHONPATH": str(Path("installed").resolve())}
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=variables)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout


@pytest.mark.slow
def test_a_new_environment_installs_and_passes_every_check_of_its_audit():
    truegym("new", "word-ladder")
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "installed", "./word-ladder")
    checks = json.loads(run(*TRUEGYM, "audit", "word-ladder", "--json"))["checks"]
    assert {check["name"] for check in checks if check["status"] != "pass"} == {"containment", "mutants"}
    run(sys.executable, "-m", "pytest", "word-ladder")

    Path("mine.jsonl").write_text('{"numbers": [3, 1, 2]}\n')
    for choice in (["--tasks", "mine.jsonl"], ["-n", 2, "--option", "family=reversed"]):
        (row,) = json.loads(run(*TRUEGYM, "eval", "word-ladder", "--json", *choice))["results"]
        assert row["score"]["mean"] == 1


def test_its_code_passes_our_own_lint():
    truegym("new", "word-ladder", "here")
    ruff = [Path(sys.executable).with_name("ruff"), "--config", ROOT / "pyproject.toml"]
    run(*ruff, "check", "--no-cache", "here")
    run(*ruff, "format", "--no-cache", "--check", "here")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Word Ladder", "lower-case"),
        ("../up", "lower-case"),
        ("2048", "lower-case"),
        ("config", "already an environment"),
        ("class", "keyword"),
        ("random", "module"),
        ("pandas", "module"),
    ],
)
def test_a_name_that_cant_work_is_refused(name, cause):
    assert cause in truegym("new", name, status=2).err
    assert not list(Path().iterdir())


def test_the_names_of_the_servers_own_routes_are_refused():
    routes = every_route(build(Settings(envs="toy")).app.routes)
    for name in {path.split("/")[1] for _, path in routes if "{" not in path.split("/")[1]} - {""}:
        truegym("new", name, status=2)


def test_changed_files_are_not_overwritten():
    truegym("new", "maze")
    Path("maze/src/maze/step.py").write_text("mine")
    assert "holds src/maze/step.py" in truegym("new", "maze", status=2).err
    assert Path("maze/src/maze/step.py").read_text() == "mine"
