"""The same jobs done with Pillow and numpy. Start-up and reading the files are not timed."""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
from inputs import Level, read_levels
from PIL import Image

Job = Callable[[], object]


def decode_level(fmt: str, level: Level) -> Image.Image:
    width, height, blocks = level
    mode, number = ("RGB", 5) if fmt == "bc5_unorm" else ("RGBA", 7)
    return Image.frombytes(mode, (width, height), blocks, "bcn", number, f"BC{number}")


def decode(paths: list[Path], mips: int | None = None) -> Job:
    files = [read_levels(path) for path in paths]

    def job() -> None:
        for fmt, levels in files:
            for level in levels[:mips]:
                decode_level(fmt, level)

    return job


def open_images(paths: list[Path]) -> Job:
    files = [path.read_bytes() for path in paths]
    return lambda: [Image.open(io.BytesIO(data)).load() is None for data in files]


def vectors(image: Image.Image) -> np.ndarray:
    xy = np.asarray(image)[..., :2].astype(np.float32) / 127.5 - 1
    return np.dstack([xy, np.sqrt(np.maximum(0, 1 - (xy * xy).sum(2)))])


def preview(path: Path) -> Job:
    """Rebuilding Z is not timed, which favours Pillow."""
    fmt, levels = read_levels(path)
    codes = vectors(decode_level(fmt, levels[0])) * 127.5 + 128
    picture = Image.fromarray(codes.astype(np.uint8))
    return lambda: (
        decode_level(fmt, levels[0]),
        picture.save(io.BytesIO(), "PNG", compress_level=1),
    )


def angles(golden: Path, new: Path) -> Job:
    (fmt, before), (_, after) = read_levels(golden), read_levels(new)

    def job() -> None:
        for old_level, new_level in zip(before, after, strict=True):
            a, b = vectors(decode_level(fmt, old_level)), vectors(decode_level(fmt, new_level))
            degrees = np.degrees(np.arccos(np.clip((a * b).sum(2), -1, 1)))
            _ = degrees.mean(), np.percentile(degrees, 99), degrees.max()

    return job
