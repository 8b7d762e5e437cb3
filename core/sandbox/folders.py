"""Scratch folders: where they live, how full they are, and removing them whatever they hold."""

import fcntl
import itertools
import os
import time
from contextlib import suppress

ROOT_PREFIX = "truegym-sandbox-"
_ENTRY_BYTES = 4096  # What even an empty file is charged, so that the quota bounds their number too.
_YOUNG_SECONDS = 60


def file_bytes(status: os.stat_result) -> int:
    return max(status.st_size, _ENTRY_BYTES)


def used_bytes(folder: str, quota: int) -> int:
    """The size of all below `folder`; more than `quota` if it is, or if a part is hidden from us."""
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
                        total += _ENTRY_BYTES if status.st_ino in seen else file_bytes(status)
                        seen.add(status.st_ino)
                    if total > quota:
                        return total
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # Made unreadable, or nested beyond the longest path.
            return quota + 1
    return total


def empty(folder: str) -> None:
    """Remove all below `folder`, in which nothing runs any more.

    Folders are moved up rather than entered, so no depth of nesting exhausts the stack or the path.
    """
    spare_names = (f"{folder}/.{os.urandom(4).hex()}-{number}" for number in itertools.count())
    while entries := _entries(folder):
        for entry in entries:
            if not _unlink_or_unlock(entry):
                continue
            for inner in _entries(entry.path):
                if _unlink_or_unlock(inner):
                    os.rename(inner.path, next(spare_names))
            os.rmdir(entry.path)


def remove(folder: str) -> None:
    """Remove `folder`. Several helpers of a dead server may be at it together."""
    while os.path.lexists(folder):
        with suppress(FileNotFoundError):
            empty(folder)
            os.rmdir(folder)


def claim(root: str) -> int:
    """Lock `root` until the returned descriptor closes. Raises `BlockingIOError` if it is taken."""
    fd = os.open(root, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(fd)
        raise
    return fd


def sweep(base: str) -> None:
    """Remove the roots of servers that were killed together with their helpers."""
    for entry in _entries(base):
        if not entry.name.startswith(ROOT_PREFIX):
            continue
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False)
            # A young root may not have been claimed yet.
            if status.st_uid == os.geteuid() and time.time() - status.st_mtime > _YOUNG_SECONDS:
                os.close(claim(entry.path))
                remove(entry.path)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return list(entries)


def _unlink_or_unlock(entry: os.DirEntry[str]) -> bool:
    """Remove a file, or make a folder ours to change. True for a folder."""
    if entry.is_dir(follow_symlinks=False):
        os.chmod(entry.path, 0o700)
        return True
    os.unlink(entry.path)
    return False
