"""The families in Chromium, by mouse and keyboard. benchmarks/gui_families.py does this on many seeds."""

import pytest

from benchmarks.gui_families import make_env_without_screenshots, play
from truegym.envs.gui.agents import reference
from truegym.envs.gui.cheats import every_item, near_miss
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("need_gui")]


@pytest.fixture(scope="module")
def env():
    env = make_env_without_screenshots()
    yield env
    env.close()


@pytest.mark.parametrize("family", FAMILIES)
def test_the_reference_solves_the_family_on_the_smallest_screen(env, family):
    assert play(env, reference, family, seed=0) == 1


@pytest.mark.parametrize("policy", [every_item, near_miss])
@pytest.mark.parametrize("family", ["mail-dismiss", "sheet-summarise", "files-trash", "board-move"])
def test_acting_on_every_item_and_a_near_miss_both_score_nothing(env, family, policy):
    assert play(env, policy, family, seed=0) == 0
    assert env.observation.done
