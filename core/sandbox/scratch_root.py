"""The one folder that holds all the scratch folders of this process."""

import os
import tempfile
import threading

from truegym.core.errors import Fault
from truegym.core.sandbox import folders


class ScratchRoot:
    """Created on first use and kept locked, so that other processes can tell when its owner has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._path = ""
        self._folder_lock: int | None = None

    def ensure(self) -> str:
        with self._lock:
            if not os.path.isdir(self._path):
                self._release()
                base = _choose_base()
                folders.remove_abandoned_roots(base)
                self._path = tempfile.mkdtemp(prefix=folders.ROOT_PREFIX, dir=base)
                self._folder_lock = folders.lock(self._path)
            return self._path

    def remove(self) -> None:
        if self._path:
            folders.remove(self._path)

    def reset_after_fork(self) -> None:
        """Drop the parent's folder, so that this fork creates its own."""
        self._release()
        self._lock, self._path = threading.Lock(), ""

    def _release(self) -> None:
        if self._folder_lock is not None:
            os.close(self._folder_lock)
            self._folder_lock = None


SCRATCH_ROOT = ScratchRoot()


def _choose_base() -> str:
    """Choose a writable folder, preferably one that allows execution. Docker's --tmpfs doesn't."""
    candidates = (os.environ.get("TMPDIR", ""), "/tmp", "/var/tmp", "/dev/shm")
    writable = [path for path in candidates if os.path.isdir(path) and os.access(path, os.R_OK | os.W_OK)]
    if not writable:
        raise Fault(
            "The sandbox has nowhere to write. Set TMPDIR to a writable folder, or mount one at /tmp."
        )
    no_exec = getattr(os, "ST_NOEXEC", 0)
    return os.path.realpath(min(writable, key=lambda path: os.statvfs(path).f_flag & no_exec))
