"""Where recordings lie. A path that a client names never leads out of their folder."""

import hashlib
import re
import secrets
from pathlib import Path

VIDEO, ANIMATION, TRANSCRIPT = ".mp4", ".webp", ".jsonl"


def recording_path(folder: Path, asked: str | None, suffix: str) -> Path:
    """`asked` where it is inside `folder`, else a place there that stands for it."""
    if not asked:
        return folder.resolve() / f"{secrets.token_hex(16)}{suffix}"
    if inside := _inside(folder, asked, suffix):
        return inside
    # The hash keeps apart paths that differ only in their folders.
    digest = hashlib.blake2b(asked.encode(), digest_size=8).hexdigest()
    stem = re.sub(r"[^\w-]+", "_", re.split(r"[/\\]", asked)[-1].rsplit(".", 1)[0], flags=re.ASCII)
    return folder.resolve() / f"{stem[:80]}-{digest}{suffix}"


def find_recording(folder: Path, name: str) -> Path | None:
    """The recording of that name in `folder`."""
    suffix = Path(name).suffix
    path = _inside(folder, name, suffix) if suffix in (VIDEO, ANIMATION, TRANSCRIPT) else None
    return path if path and path.is_file() else None


def _inside(folder: Path, asked: str, suffix: str) -> Path | None:
    try:
        path = (folder / asked).with_suffix(suffix).resolve()
        usable = path.suffix == suffix and path.is_relative_to(folder.resolve()) and not path.is_dir()
    except (OSError, ValueError, RuntimeError):  # too long, a NUL, a loop of links
        return None
    return path if usable else None
