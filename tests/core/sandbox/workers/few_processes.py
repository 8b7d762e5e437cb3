"""Preloaded by root, this leaves a worker room for its helper, a supervisor, a run and one more thread."""

import os
import resource

# The limit counts the threads of the real user, and exempts root.
os.setresuid(54322, 0, 0)
resource.setrlimit(resource.RLIMIT_NPROC, (4, 4))
