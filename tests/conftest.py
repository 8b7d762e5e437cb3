import os
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from tests.support import ROOT, available, need_program

# The toy environment registers as a third party's would, here and in the processes that tests start.
PLUGINS = ROOT / "tests" / "plugins"
sys.path.append(str(PLUGINS))
os.environ["PYTHONPATH"] = os.pathsep.join([str(PLUGINS), str(ROOT)])
os.environ["PATH"] += os.pathsep + str(ROOT / ".venv" / "tools" / "bin")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

MARKER_BY_NAME = {"browser": "browser", "gui": "browser", "rust": "compiler", "crates": "compiler"}


def pytest_collection_modifyitems(items):
    """Mark a test by the names of its fixtures and parameters. `env` stands for the name of its folder."""
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        fixtures = [item.path.parent.name if name == "env" else name for name in item.fixturenames]
        for name in [*fixtures, *parameters]:
            if isinstance(name, str) and name in MARKER_BY_NAME:
                item.add_marker(MARKER_BY_NAME[name])


@pytest.fixture(scope="session")
def need_gui():
    available("gui")


# Playwright keeps an event loop running in this thread, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need_program("chromium-headless-shell"))
