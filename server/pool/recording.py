"""Record a lease's steps on disk, and save them as a video or a transcript."""

import base64
import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from pydantic_core import to_json

from truegym.core.files import write_atomically
from truegym.core.messages import GymObservation
from truegym.server.pool import recording_paths as paths
from truegym.server.session import log

TRANSCRIPT_FORMAT_VERSION = 1
MAX_FRAMES = 2000


class Saved(NamedTuple):
    path: str | None
    # The file's name within the folder. The route turns it into a full URL.
    url: str | None
    note: str | None


class _Frame(NamedTuple):
    size: int
    pointer: tuple[float, float] | None


class Recording:
    """A recording never fails a rollout. Any problem is reported in the saved result's `note`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._spool: IO[bytes] | None = None
        self._frames: list[_Frame] = []
        self._has_images = False
        self._problem: str | None = None

    def add(self, observation: GymObservation, action: object) -> None:
        images = observation.images()
        if len(self._frames) == MAX_FRAMES:
            self._problem = f"only the first {MAX_FRAMES} steps were recorded"
        if self._problem or (self._has_images and not images):
            return
        self._has_images = bool(images)
        line = {"format_version": TRANSCRIPT_FORMAT_VERSION, "action": action, "observation": observation}
        data = base64.b64decode(images[0]) if images else to_json(line) + b"\n"
        try:
            self._spool = self._spool or self._open_temporary_file()
            self._spool.seek(sum(frame.size for frame in self._frames))
            self._spool.write(data)
            self._spool.flush()
        except OSError as error:
            self._problem = f"recording stopped early: {error}"
        else:
            self._frames.append(_Frame(len(data), observation.metadata.get("pointer")))

    def save(self, out_path: str | None) -> Saved:
        if not self._frames:
            return Saved(None, None, self._problem or "nothing was recorded")
        try:
            # The format, and so the file's suffix, is known only after encoding.
            with self._open_temporary_file() as encoded:
                suffix, note = self._encode(encoded)
                path = paths.choose_path(self._folder, out_path, suffix)
                path.parent.mkdir(parents=True, exist_ok=True)
                encoded.seek(0)
                with write_atomically(path, durable=False) as file:
                    shutil.copyfileobj(encoded, file)
        except OSError as error:
            log.warning("a recording was not saved: %s", error)
            return Saved(None, None, f"the recording was not saved: {error}")
        name = path.relative_to(self._folder.resolve()).as_posix()
        return Saved(str(path), name, "; ".join(filter(None, [note, self._problem])) or None)

    def close(self) -> None:
        if self._spool is not None:
            with contextlib.suppress(OSError):
                self._spool.close()

    def _encode(self, out: IO[bytes]) -> tuple[str, str | None]:
        if not self._has_images:
            out.writelines(data for data, _ in self._read())
            return paths.TRANSCRIPT, None
        from truegym.server.pool import video

        try:
            video.write_mp4(self._read(), out)
        except OSError as error:
            out.seek(0)
            out.truncate()
            video.write_animation(self._read(), len(self._frames), out)
            return paths.ANIMATION, f"this is an animated image and not an MP4: {error}"
        return paths.VIDEO, None

    def _read(self) -> Iterator[tuple[bytes, tuple[float, float] | None]]:
        assert self._spool is not None
        self._spool.seek(0)
        for frame in self._frames:
            yield self._spool.read(frame.size), frame.pointer

    def _open_temporary_file(self) -> IO[bytes]:
        """Open a file without a name, so that not even a killed server leaves it behind."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return tempfile.TemporaryFile(dir=self._folder)
