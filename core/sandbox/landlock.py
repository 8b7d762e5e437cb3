"""Use Landlock to restrict which files a run may read, execute and write."""

import os
import stat
import struct
from collections.abc import Iterable

from truegym.core.sandbox import kernel

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on every architecture.
_RULE_PATH_BENEATH = 1

EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_REFER, _TRUNCATE = 1 << 13, 1 << 14

READ = _READ_FILE | _READ_DIR
# This excludes symbolic links, devices and sockets, so the caller can trust the folder's paths afterwards.
WRITE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_FILE_RIGHTS = EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE


def detect_abi() -> int:
    """Return the newest Landlock ABI that the kernel supports, or 0 if it has no Landlock."""
    try:
        return kernel.syscall(_CREATE_RULESET, None, 0, 1) if kernel.SUPPORTED else 0
    except OSError:
        return 0


class Ruleset:
    """Denies all file access that is not allowed explicitly. seccomp.py denies what an old ABI can't."""

    def __init__(self, abi: int) -> None:
        self._handled = (1 << {1: 13, 2: 14}.get(abi, 15)) - 1
        self.fd = kernel.syscall(_CREATE_RULESET, struct.pack("Q", self._handled), 8, 0)

    def allow(self, paths: Iterable[str], rights: int) -> None:
        """Grant `rights` on each path and everything under it. Skip paths that this user can't open."""
        for path in paths:
            try:
                fd = os.open(path, os.O_PATH)
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            try:
                possible = self._handled if stat.S_ISDIR(os.fstat(fd).st_mode) else _FILE_RIGHTS
                rule = struct.pack("=Qi", rights & possible & self._handled, fd)
                kernel.syscall(_ADD_RULE, self.fd, _RULE_PATH_BENEATH, rule, 0)
            finally:
                os.close(fd)

    def enforce(self) -> None:
        kernel.syscall(_RESTRICT_SELF, self.fd, 0)

    def close(self) -> None:
        os.close(self.fd)
