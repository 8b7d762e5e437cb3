"""Tell a compiler that the machine stopped from one that rejected the code."""

import errno
import os
import re
import signal
from pathlib import Path

from truegym.core import sandbox
from truegym.core.sandbox import evidence, folders
from truegym.core.sandbox.retries import Disturbed

# The shell reports a program that a signal killed as this plus the signal's number.
_KILLED = 128
# The kernel ends a crashed compiler with these. It runs none of the code, so it sets no timer, for example.
_CRASHES = {signal.SIGSEGV, signal.SIGILL, signal.SIGTRAP}
# SIGINT while a constant is evaluated. A message of the code's own has another error code, or a prefix.
_INTERRUPTED = re.compile(rb'(?=.*"code":"E0080").*"(message|label)":"compilation was interrupted"')
_OUT_OF_SPACE = [os.strerror(number).encode() for number in (errno.ENOSPC, errno.EDQUOT)]


def check_failure(result: sandbox.Result, scratch: Path, limits: sandbox.Limits) -> None:
    """Raise `Disturbed` if the compiler was killed from outside or ran out of disk."""
    number = result.status - _KILLED if result.status > _KILLED else -result.status
    sent = result.evidence.sent_signals
    if number > 0 and number not in _CRASHES | ({signal.SIGABRT} if sent is None else sent):
        raise Disturbed(f"the Rust compiler was killed from outside by {evidence.describe_signal(number)}")
    # The compiler catches SIGINT, and exits without an error. The linker's errors are not JSON.
    rows = result.stderr.splitlines()
    is_silent = all(row.startswith(b"{") and b'"level":"error' not in row for row in rows)
    if result.status == 1 and (is_silent or any(map(_INTERRUPTED.match, rows))):
        raise Disturbed("the Rust compiler was interrupted from outside")
    # Code can make the compiler print anything, but not in a message that points at none of its lines.
    complains = any(text in row for row in rows if b'"line_start"' not in row for text in _OUT_OF_SPACE)
    if complains and folders.count_free_bytes(str(scratch)) < limits.scratch_bytes:
        raise Disturbed(f"the Rust compiler has no space left in {scratch.parent}; free some, or set TMPDIR")
