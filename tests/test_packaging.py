"""The package as users get it: built, installed elsewhere, and spoken to by others' clients."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from openenv.core.generic_client import GenericEnvClient

from tests.support import ROOT, available, need_program, running_server
from truegym.envs import registry
from truegym.envs.spec import play

pytestmark = pytest.mark.slow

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
    packages = {name.split("/")[0] for name in tracked if name.endswith("/__init__.py")} - {"benchmarks"}
    wanted = {f"truegym/{name}" for name in tracked if name.split("/")[0] in packages or name == "client.py"}
    assert len(wanted) > 100
    assert not wanted - set(zipfile.ZipFile(wheel).namelist())


def install(requirement, folder):
    """The `bin` of a new virtual environment with truegym in it, and its dependencies borrowed from ours."""
    venv.create(folder)
    python = folder / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement)
    # A folder named in a .pth file has its own .pth files left unread, so the checkout stays out.
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(site.getsitepackages()[0])
    assert run(python, "-c", "import truegym; print(truegym.__file__)", cwd="/").startswith(str(folder))
    return python.parent


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("installed"))


def assert_serves_an_episode(*command):
    with running_server("config", command=command, env=OUTSIDE, cwd="/") as server:
        assert run(sys.executable, "-c", EPISODE, server.url).split() == ["True", "1.0"]


def test_an_installed_wheel_serves_an_episode(installed):
    assert_serves_an_episode(installed / "truegym", "serve")


def test_a_copy_installed_from_git_serves_an_episode(source, tmp_path):
    assert_serves_an_episode(install(f"git+{source.as_uri()}", tmp_path) / "server")


@pytest.mark.parametrize("env", [*registry.list_built_in(), "all"])
def test_a_space_from_the_wheel_is_a_valid_environment_on_its_own(installed, tmp_path, env):
    spec = available("config" if env == "all" else env)
    space = tmp_path / "space"
    run(installed / "truegym", "space", env, space, cwd="/")
    assert_folder_is_valid(space)
    dockerfile = (space / "Dockerfile").read_text()
    program, *arguments = json.loads(re.search(r"^CMD (.*)", dockerfile, re.M)[1])
    command = [install(space, tmp_path / "image") / program, *arguments, "--host", "127.0.0.1"]
    with running_server(command=command, env=OUTSIDE, cwd="/") as server, spec.make() as twin:
        assert_server_is_valid(server.url)
        twin.reset(seed=0, difficulty="easy")
        with GenericEnvClient(server.url).sync() as client:
            client.reset(seed=0, difficulty="easy")
            results = [client.step(action.model_dump()) for action, _ in play(twin, spec.reference)]
    assert results[-1].observation["success"]


@pytest.fixture(scope="module")
def server():
    with running_server("config") as server:
        yield server


def test_the_client_of_openenv_core_finishes_an_episode(server, tmp_path):
    venv.create(tmp_path, with_pip=True)
    python = tmp_path / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-compile", "openenv-core==0.3.0")
    assert run(python, "-c", EPISODE, f"{server.url}/config", cwd="/").split() == ["True", "1.0"]


def assert_folder_is_valid(folder):
    report = json.loads(run(OPENENV, "validate", folder, "--json"))
    assert {result["check_id"]: result["status"] for result in report["results"]}["static.manifest"] == "pass"


def assert_server_is_valid(url):
    assert json.loads(run(OPENENV, "validate", "--url", url, "--timeout", 60, "--json"))["passed"]


def test_openenv_validates_the_folder_and_an_environment_under_its_name(server):
    assert_folder_is_valid(ROOT)
    assert_server_is_valid(f"{server.url}/config")
