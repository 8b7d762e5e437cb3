"""The families in Chromium, by mouse and keyboard. benchmarks/gui_families.py does this on many seeds."""

import pytest

from benchmarks.gui_families import play, unwatched
from tests.support import available
from truegym.envs.gui.cheats import every_item, one_slip
from truegym.envs.gui.families.catalog import FAMILIES
from truegym.envs.gui.reference import reference

available("gui")


@pytest.fixture(scope="module")
def env():
    env = unwatched()
    yield env
    env.close()


@pytest.mark.parametrize("family", FAMILIES)
def test_the_reference_solves_the_family_on_the_smallest_screen(env, family):
    assert play(env, reference, family, seed=0) == 1


@pytest.mark.parametrize("policy", [every_item, one_slip])
@pytest.mark.parametrize("family", ["mail-dismiss", "sheet-summarise", "files-trash", "board-move"])
def test_overdoing_it_and_a_slip_both_score_nothing(env, family, policy):
    assert play(env, policy, family, seed=0) == 0
    assert env.observation.done
