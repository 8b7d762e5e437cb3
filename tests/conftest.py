import os
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from tests.support import ROOT, need_program

# The toy environment registers as a third party's would, here and in the processes that tests start.
PLUGINS = ROOT / "tests" / "plugins"
sys.path.append(str(PLUGINS))
os.environ["PYTHONPATH"] = os.pathsep.join([str(PLUGINS), str(ROOT)])
os.environ["PATH"] += os.pathsep + str(ROOT / ".venv" / "tools" / "bin")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


# Playwright keeps an event loop running in this thread, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need_program("chromium-headless-shell"))
