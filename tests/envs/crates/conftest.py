import subprocess
from pathlib import Path

import pytest

import truegym
from tests.support import TRUEGYM, available

WORKSPACE = Path(__file__).parent / "workspace"


@pytest.fixture(scope="session")
def spec():
    return available("crates")


@pytest.fixture
def env(spec):
    with spec.make() as env:
        yield env


@pytest.fixture(scope="session")
def mint(spec):
    def run(*arguments):
        command = [*TRUEGYM, "mint", "crates", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def minted(mint, tmp_path_factory):
    """The sample workspace's task file, and what the command printed."""
    out = tmp_path_factory.mktemp("minted") / "tasks.jsonl"
    done = mint(WORKSPACE, "-n", 6, "--out", out)
    assert done.returncode == 0, done.stderr
    return out, done.stdout


@pytest.fixture(scope="session")
def tasks(minted):
    """A task of the sample for each form."""
    return {task["form"]: task for task in reversed(truegym.load_tasks("crates", minted[0]))}
