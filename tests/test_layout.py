"""Every environment has the same skeleton, and no package grows flat and long."""

import pytest

from tests.support import ROOT
from truegym.envs import registry

SKELETON = """environment.py models.py spec.py step.py agents.py cheats.py view.js view.css
tasks/source.py tasks/builtin/__init__.py tasks/own/__init__.py grading/__init__.py""".split()  # noqa: SIM905
MAX_TOP_LEVEL_FILES = 12
ENVIRONMENTS = [f"envs/{name}" for name in registry.list_built_in()]


@pytest.mark.parametrize("folder", ENVIRONMENTS)
def test_an_environment_has_every_part_of_the_skeleton(folder):
    assert [part for part in SKELETON if not (ROOT / folder / part).is_file()] == []


@pytest.mark.parametrize("folder", [*ENVIRONMENTS, "core", "rollouts"])
def test_a_package_has_few_files_at_its_top_level(folder):
    assert len(list((ROOT / folder).glob("*.py"))) <= MAX_TOP_LEVEL_FILES
