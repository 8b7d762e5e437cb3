"""Keep the folders of recent builds, so that the next build of a crate is incremental.

They belong to the process and not to a session, so an idle session holds nothing.
"""

import os
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from threading import Lock

from truegym.core import sandbox
from truegym.envs.crates.build.crate import Files
from truegym.envs.crates.build.rustc import BuildFailed, write_files

_MAX_IDLE_PER_SLOT = 4


class WarmFolder:
    def __init__(self, key: Hashable, scratch: sandbox.Scratch) -> None:
        self.key, self.scratch = key, scratch
        # For each output in the folder, a digest of what it was built from.
        self.built_from: dict[str, bytes] = {}
        self._files: Files = {}
        self._owner = os.getpid()

    def sync(self, files: Files) -> None:
        """Make the folder hold these files and no others."""
        root = self.scratch.path
        for path in self._files.keys() - files.keys():
            (root / path).unlink()
            with suppress(OSError):  # A file may take the name of a folder that is now empty.
                os.removedirs((root / path).parent)
        write_files(root, {path: text for path, text in files.items() if self._files.get(path) != text})
        self._files = files

    def is_usable(self) -> bool:
        """A fork must not share it with its parent, and a cleaner of /tmp may have taken files from it."""
        return self._owner == os.getpid() and all((self.scratch.path / path).exists() for path in self._files)

    def close(self) -> None:
        if self._owner == os.getpid():
            self.scratch.close()


# The most recently used one is last.
_idle: list[WarmFolder] = []
_lock = Lock()


@contextmanager
def borrow(key: Hashable) -> Iterator[WarmFolder]:
    """Yield a folder for the caller alone. Unless its build ends in an ordinary way, it is not used again."""
    folder = _take(key)
    try:
        yield folder
    except BaseException as error:
        if isinstance(error, BuildFailed) and any(one.path for one in error.errors):
            _give_back(folder)
        else:
            folder.close()
        raise
    _give_back(folder)


def _take(key: Hashable) -> WarmFolder:
    with _lock:
        if folder := next((one for one in reversed(_idle) if one.key == key), None):
            _idle.remove(folder)
    if folder and folder.is_usable():
        return folder
    if folder:
        folder.close()
    return WarmFolder(key, sandbox.Scratch())


def _give_back(folder: WarmFolder) -> None:
    with _lock:
        _idle.append(folder)
        oldest = _idle.pop(0) if len(_idle) > _MAX_IDLE_PER_SLOT * sandbox.slots() else None
    if oldest:
        oldest.close()
