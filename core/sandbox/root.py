"""The one folder that holds all the scratch folders of this process."""

import os
import tempfile
import threading

from truegym.core.errors import Fault
from truegym.core.sandbox import folders


class Root:
    """Made when first needed, and locked, so that others can tell when its owner has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._path = ""
        self._claim: int | None = None

    def path(self) -> str:
        with self._lock:
            if not os.path.isdir(self._path):
                self._release()
                base = _base()
                folders.sweep(base)
                self._path = tempfile.mkdtemp(prefix=folders.ROOT_PREFIX, dir=base)
                self._claim = folders.claim(self._path)
            return self._path

    def remove(self) -> None:
        if self._path:
            folders.remove(self._path)

    def disown(self) -> None:
        """In a fork of the owner, which is to have a folder of its own."""
        self._release()
        self._lock, self._path = threading.Lock(), ""

    def _release(self) -> None:
        if self._claim is not None:
            os.close(self._claim)
            self._claim = None


ROOT = Root()


def _base() -> str:
    """A writable folder, if possible one that programs can be run from: Docker's --tmpfs forbids that."""
    candidates = (os.environ.get("TMPDIR", ""), "/tmp", "/var/tmp", "/dev/shm")
    writable = [path for path in candidates if os.path.isdir(path) and os.access(path, os.R_OK | os.W_OK)]
    if not writable:
        raise Fault(
            "The sandbox has nowhere to write. Set TMPDIR to a writable folder, or mount one at /tmp."
        )
    no_exec = getattr(os, "ST_NOEXEC", 0)
    return os.path.realpath(min(writable, key=lambda path: os.statvfs(path).f_flag & no_exec))
