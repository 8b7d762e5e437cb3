"""Choose and find recordings' paths. A path from a client never leads out of the recordings folder."""

import hashlib
import re
import secrets
from pathlib import Path

VIDEO, ANIMATION, TRANSCRIPT = ".mp4", ".webp", ".jsonl"


def choose_path(folder: Path, requested: str | None, suffix: str) -> Path:
    """Return `requested` if it is inside `folder`, or else a path in `folder` that is derived from it."""
    if not requested:
        return folder.resolve() / f"{secrets.token_hex(16)}{suffix}"
    if inside := _resolve_inside(folder, requested, suffix):
        return inside
    # The hash distinguishes paths that differ only in their folders.
    digest = hashlib.blake2b(requested.encode(), digest_size=8).hexdigest()
    stem = re.sub(r"[^\w-]+", "_", re.split(r"[/\\]", requested)[-1].rsplit(".", 1)[0], flags=re.ASCII)
    return folder.resolve() / f"{stem[:80]}-{digest}{suffix}"


def find_recording(folder: Path, name: str) -> Path | None:
    """Return the recording with that name in `folder`, or None."""
    suffix = Path(name).suffix
    path = _resolve_inside(folder, name, suffix) if suffix in (VIDEO, ANIMATION, TRANSCRIPT) else None
    return path if path and path.is_file() else None


def _resolve_inside(folder: Path, requested: str, suffix: str) -> Path | None:
    try:
        path = (folder / requested).with_suffix(suffix).resolve()
        usable = path.suffix == suffix and path.is_relative_to(folder.resolve()) and not path.is_dir()
    except (OSError, ValueError, RuntimeError):  # The path is too long, or has a NUL or a loop of links.
        return None
    return path if usable else None
