"""Encode screenshots as a video, with the mouse pointer drawn in."""

import io
import itertools
import math
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from typing import IO

from PIL import Image, ImageDraw

Frame = tuple[bytes, tuple[float, float] | None]

FRAMES_PER_SECOND = 2
_ARROW = ((0, 0), (0, 25), (6, 19), (11, 30), (15, 28), (10, 18), (18, 18))
# Pillow holds all of an animation's frames in memory, so they are few and small.
_MAX_ANIMATION_FRAMES = 120
_MAX_ANIMATION_SIZE = (960, 960)
_FFMPEG_TIMEOUT_S = 120


def write_mp4(frames: Iterable[Frame], out: IO[bytes]) -> None:
    """Write an MP4. Raises `OSError` if ffmpeg is missing or fails."""
    ffmpeg = shutil.which("ffmpeg")
    if ffmpeg is None:
        raise OSError("ffmpeg is not installed")
    images = _draw_frames(frames)
    first = next(images)
    source = f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -r {FRAMES_PER_SECOND} -i pipe:0"
    # Video players need yuv420p, which needs an even width and height.
    target = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -preset ultrafast -threads 1 -f mp4"
    command = [ffmpeg, "-y", "-v", "quiet", *source.split(), *target.split(), f"/dev/fd/{out.fileno()}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[out.fileno()]) as process:
        assert process.stdin is not None
        for image in itertools.chain([first], images):
            process.stdin.write(image.tobytes())
        process.stdin.close()
        try:
            process.wait(_FFMPEG_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            process.kill()
    if process.returncode:
        raise OSError(f"ffmpeg ended with status {process.returncode}")


def write_animation(frames: Iterable[Frame], count: int, out: IO[bytes]) -> None:
    """Write an animated WebP of evenly spaced frames, including the last one."""
    stride = math.ceil(count / _MAX_ANIMATION_FRAMES)
    small = []
    for image in _draw_frames(itertools.islice(frames, (count - 1) % stride, None, stride)):
        image.thumbnail(_MAX_ANIMATION_SIZE)
        small.append(image)
    small[0].save(out, "WEBP", save_all=True, append_images=small[1:], duration=1000 // FRAMES_PER_SECOND)


def _draw_frames(frames: Iterable[Frame]) -> Iterator[Image.Image]:
    """Draw the pointer on each frame, and scale all to the first's size, which a reset may change."""
    size = None
    for png, pointer in frames:
        image = Image.open(io.BytesIO(png)).convert("RGB")
        if pointer:
            outline = [(pointer[0] + x, pointer[1] + y) for x, y in _ARROW]
            ImageDraw.Draw(image).polygon(outline, fill="black", outline="white", width=2)
        size = size or image.size
        yield image if image.size == size else image.resize(size)
