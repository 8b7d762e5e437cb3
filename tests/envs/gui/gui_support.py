"""What the tests of `gui` share: an environment with a browser, and tasks on the pages beside this file."""

from pathlib import Path

import pytest

from tests.support import available
from truegym.envs.gui.agents import perform
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.spec import play

PAGES = Path(__file__).with_name("pages")
SMALL = (640, 480)


@pytest.fixture(scope="module", name="env")
def browser_environment():
    available("gui")
    with pytest.MonkeyPatch.context() as patch, GuiEnvironment() as env:
        patch.setenv("TRUEGYM_GUI_SITES", str(PAGES))
        yield env


def rule(func, result, **rules):
    return {"func": func, "result": result, "expected": {"type": "rule", "rules": rules}}


def task_on(page, evaluator=None):
    return {
        "id": "example",
        "instruction": "Do it.",
        "config": [{"type": "chrome_open_tabs", "parameters": {"urls_to_open": [page]}}],
        "evaluator": evaluator or {"func": "infeasible"},
    }


def send(env, command, **more):
    return env.step({"command": command, **more})


def do(env, *steps):
    play(env, lambda env: perform(env, steps))
    assert env.observation.error is None
    return env.observation
