import os
import sys

from hypothesis import settings

from tests.support import ROOT

# The toy environment registers as a third party's would, here and in the processes that tests start.
PLUGINS = ROOT / "tests" / "plugins"
sys.path.append(str(PLUGINS))
os.environ["PYTHONPATH"] = os.pathsep.join([str(PLUGINS), str(ROOT)])
os.environ["PATH"] += os.pathsep + str(ROOT / ".venv" / "tools" / "bin")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
