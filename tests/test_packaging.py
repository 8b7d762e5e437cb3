"""The package as users get it: built, installed elsewhere, and spoken to by others' clients."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT, need_program, running_server

OPENENV = Path(sys.executable).with_name("openenv")
TASK = {"config": "services:\n  api:\n    image: example/api:3\n    enviroment:\n      MODE: live\n"}
FIX = {"operation": "replace_text", "old": "enviroment", "value": "environment"}
EPISODE = f"""
import sys
from openenv.core.generic_client import GenericEnvClient

with GenericEnvClient(base_url=sys.argv[1]).sync() as client:
    assert client.reset(task={TASK!r}).observation["validation_errors"]
    result = client.step({FIX!r})
    print(result.done, result.reward)
"""
# Nothing of the checkout may be within reach of an installed copy.
OUTSIDE = {"PYTHONPATH": ""}


def run(*command, **options):
    variables = {**os.environ, **OUTSIDE}
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=variables, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree less what git ignores, as a repository of its own."""
    git, folder = need_program("git"), tmp_path_factory.mktemp("source")
    for name in run(git, "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Copy the tree"]):
        run(git, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_and_data_file(source, wheel):
    tracked = run("git", "ls-files", cwd=source).splitlines()
    packages = {name.split("/")[0] for name in tracked if name.endswith("/__init__.py")}
    wanted = {f"truegym/{name}" for name in tracked if name.split("/")[0] in packages or name == "client.py"}
    assert len(wanted) > 100
    assert not wanted - set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.parametrize(("form", "script"), [("wheel", "truegym serve"), ("git", "server")])
def test_an_installed_copy_serves_an_episode(source, wheel, tmp_path, form, script):
    venv.create(tmp_path, with_pip=True)
    python = tmp_path / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-deps", wheel if form == "wheel" else f"git+{source.as_uri()}")
    # Dependencies are borrowed. A folder named in a .pth file has its own .pth files left unread.
    (next(tmp_path.glob("lib/*/site-packages")) / "borrowed.pth").write_text(site.getsitepackages()[0])
    assert run(python, "-c", "import truegym; print(truegym.__file__)", cwd="/").startswith(str(tmp_path))
    program, *arguments = script.split()
    with running_server(
        "config", command=[tmp_path / "bin" / program, *arguments], env=OUTSIDE, cwd="/"
    ) as server:
        assert run(sys.executable, "-c", EPISODE, server.url).split() == ["True", "1.0"]


@pytest.fixture(scope="module")
def server():
    with running_server("config") as server:
        yield server


def test_the_client_of_openenv_core_finishes_an_episode(server, tmp_path):
    venv.create(tmp_path, with_pip=True)
    python = tmp_path / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-compile", "openenv-core==0.3.0")
    assert run(python, "-c", EPISODE, f"{server.url}/config", cwd="/").split() == ["True", "1.0"]


def test_openenv_validates_the_folder():
    report = json.loads(run(OPENENV, "validate", ROOT, "--json"))
    assert {result["check_id"]: result["status"] for result in report["results"]}["static.manifest"] == "pass"


@pytest.mark.parametrize("prefix", ["", "/config"])
def test_openenv_validates_the_running_server(server, prefix):
    assert json.loads(run(OPENENV, "validate", "--url", server.url + prefix, "--timeout", 60, "--json"))[
        "passed"
    ]
