"""Screenshots into a video, with the pointer drawn in."""

import io
import itertools
import math
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from typing import IO

from PIL import Image, ImageDraw

Frame = tuple[bytes, tuple[float, float] | None]

FRAMES_A_SECOND = 2
_ARROW = ((0, 0), (0, 25), (6, 19), (11, 30), (15, 28), (10, 18), (18, 18))
# Pillow holds all of an animation's frames in memory, so they are few and small.
_ANIMATION_FRAMES = 120
_ANIMATION_SIZE = (960, 960)
_FFMPEG_SECONDS = 120


def write_mp4(frames: Iterable[Frame], out: IO[bytes]) -> None:
    """Raises `OSError` where ffmpeg is missing or fails."""
    ffmpeg = shutil.which("ffmpeg")
    if ffmpeg is None:
        raise OSError("ffmpeg is not installed")
    pictures = _pictures(frames)
    first = next(pictures)
    source = f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -r {FRAMES_A_SECOND} -i pipe:0"
    # Players want yuv420p, which wants even sides.
    target = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -preset ultrafast -threads 1 -f mp4"
    command = [ffmpeg, "-y", "-v", "quiet", *source.split(), *target.split(), f"/dev/fd/{out.fileno()}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[out.fileno()]) as process:
        assert process.stdin is not None
        for picture in itertools.chain([first], pictures):
            process.stdin.write(picture.tobytes())
        process.stdin.close()
        try:
            process.wait(_FFMPEG_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
    if process.returncode:
        raise OSError(f"ffmpeg ended with status {process.returncode}")


def write_animation(frames: Iterable[Frame], count: int, out: IO[bytes]) -> None:
    """An animated WebP of evenly spaced frames, the last among them."""
    stride = math.ceil(count / _ANIMATION_FRAMES)
    small = []
    for picture in _pictures(itertools.islice(frames, (count - 1) % stride, None, stride)):
        picture.thumbnail(_ANIMATION_SIZE)
        small.append(picture)
    small[0].save(out, "WEBP", save_all=True, append_images=small[1:], duration=1000 // FRAMES_A_SECOND)


def _pictures(frames: Iterable[Frame]) -> Iterator[Image.Image]:
    """All at the first one's size, since a reset may change the screen's."""
    size = None
    for png, pointer in frames:
        picture = Image.open(io.BytesIO(png)).convert("RGB")
        if pointer:
            outline = [(pointer[0] + x, pointer[1] + y) for x, y in _ARROW]
            ImageDraw.Draw(picture).polygon(outline, fill="black", outline="white", width=2)
        size = size or picture.size
        yield picture if picture.size == size else picture.resize(size)
