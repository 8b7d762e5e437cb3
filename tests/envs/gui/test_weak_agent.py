"""The weak agent, given nothing but observations. benchmarks/gui_weak.py plays every family."""

from types import SimpleNamespace

import pytest

from benchmarks.gui_families import make_env_without_screenshots
from truegym.envs.gui.spec import SPEC

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("need_gui")]


@pytest.fixture(scope="module")
def env():
    env = make_env_without_screenshots()
    yield env
    env.close()


def play_blind(env, **arguments):
    def hide_id(observation):
        return observation.model_copy(update={"task_id": ""})

    view = SimpleNamespace(observation=hide_id(env.reset(seed=0, **arguments)))
    for action in SPEC.weak(view):
        view.observation = hide_id(env.step(action))
    assert view.observation.done
    return view.observation


@pytest.mark.parametrize("family", ["mail-dismiss", "files-drag", "settings-bluetooth", "board-assign"])
def test_it_solves_a_task_that_names_one_item_and_its_controls(env, family):
    assert play_blind(env, family=family, **SPEC.weak_arguments).success


@pytest.mark.parametrize("family", ["invoices-to-sheet", "board-hand-over"])
def test_it_soon_gives_up_on_a_task_where_something_must_be_looked_up(env, family):
    last = play_blind(env, family=family, **SPEC.weak_arguments)
    assert not last.success
    assert last.step_count <= 13


def test_it_stops_at_once_without_a_tree(env):
    assert play_blind(env, family="mail-star", screen=[1024, 768]).step_count == 1
