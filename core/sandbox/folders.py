"""Measure, lock and remove scratch folders, whatever untrusted code has put in them."""

import errno
import fcntl
import itertools
import os
import sys
import time
from contextlib import suppress

ROOT_PREFIX = "truegym-sandbox-"
_MIN_ENTRY_BYTES = 4096  # Even an empty file counts this much, so the quota also limits their number.
_MIN_ABANDONED_AGE_S = 60


def count_file_bytes(status: os.stat_result) -> int:
    return max(status.st_size, _MIN_ENTRY_BYTES)


def count_used_bytes(folder: str, quota: int) -> int:
    """Add up the sizes under `folder`. The result exceeds `quota` if they do, or if part is unreadable."""
    total, pending = 0, [folder]
    seen: set[int] = set()
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    with suppress(FileNotFoundError):
                        status = entry.stat(follow_symlinks=False)
                        total += _MIN_ENTRY_BYTES if status.st_ino in seen else count_file_bytes(status)
                        seen.add(status.st_ino)
                    if total > quota:
                        return total
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.ENAMETOOLONG):
                raise
            return quota + 1  # The run made it unreadable, or nested it deeper than a path can reach.
    return total


def count_free_bytes(folder: str) -> int:
    """Count what still fits in the folder's file system. One that has no bound reports a total of zero."""
    status = os.statvfs(folder)
    by_blocks = status.f_bavail * status.f_frsize if status.f_blocks else sys.maxsize
    return min(by_blocks, status.f_favail * _MIN_ENTRY_BYTES if status.f_files else sys.maxsize)


def empty(folder: str) -> None:
    """Remove everything under `folder`. No run may still be using it.

    Subfolders are moved up rather than entered, so deep nesting can't overflow the stack or the path length.
    """
    spare_names = (f"{folder}/.{os.urandom(4).hex()}-{number}" for number in itertools.count())
    while entries := _list_entries(folder):
        for entry in entries:
            if not _unlink_or_make_writable(entry):
                continue
            for inner in _list_entries(entry.path):
                if _unlink_or_make_writable(inner):
                    os.rename(inner.path, next(spare_names))
            os.rmdir(entry.path)


def remove(folder: str) -> None:
    """Remove `folder`. Several helpers of a dead server may be removing it at once."""
    while os.path.lexists(folder):
        with suppress(FileNotFoundError):
            empty(folder)
            os.rmdir(folder)


def lock(root: str) -> int:
    """Lock `root` until the returned descriptor is closed. Raises `BlockingIOError` if it is locked."""
    fd = os.open(root, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(fd)
        raise
    return fd


def remove_abandoned_roots(base: str) -> None:
    """Remove the scratch roots of servers that were killed together with their helpers."""
    for entry in _list_entries(base):
        if not entry.name.startswith(ROOT_PREFIX):
            continue
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False)
            # A root that was just created may not have been locked yet.
            if status.st_uid == os.geteuid() and time.time() - status.st_mtime > _MIN_ABANDONED_AGE_S:
                os.close(lock(entry.path))
                remove(entry.path)


def _list_entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return list(entries)


def _unlink_or_make_writable(entry: os.DirEntry[str]) -> bool:
    """Remove a file, or give ourselves full access to a folder. Return True for a folder."""
    if entry.is_dir(follow_symlinks=False):
        os.chmod(entry.path, 0o700)
        return True
    os.unlink(entry.path)
    return False
