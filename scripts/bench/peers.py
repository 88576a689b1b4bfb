"""The same jobs done with Pillow and numpy. Start-up and reading the files are not timed."""

import io
import struct
from pathlib import Path

import numpy as np
from inputs import Level, block_count, read_levels
from PIL import Image
from timing import Job


def decode_level(fmt: str, level: Level) -> Image.Image:
    width, height, blocks = level
    number = int(fmt[2])
    return Image.frombytes(
        "RGB" if number == 5 else "RGBA", (width, height), blocks, "bcn", number, f"BC{number}"
    )


def decode(paths: list[Path], mips: int | None = None) -> Job:
    files = [read_levels(path) for path in paths]

    def job() -> None:
        for fmt, levels in files:
            for level in levels[:mips]:
                decode_level(fmt, level)

    return job


def decode_as_many(paths: list[Path], like: Path) -> Job:
    """Pillow has no Basis decoder. For each mip of these KTX2 files, it decodes as many of the
    blocks of `like`, a larger texture."""
    fmt, [(_, _, blocks), *_] = read_levels(like)
    levels: list[Level] = []
    at = 0
    for path in paths:
        width, height, *_, count = struct.unpack_from("<6I", path.read_bytes(), 20)
        for mip in range(count):
            across, down = max(width >> mip, 1), max(height >> mip, 1)
            size = block_count(across, down) * 16
            at = at if at + size <= len(blocks) else 0
            levels.append((across, down, blocks[at : at + size]))
            at += size
    return lambda: [decode_level(fmt, level) is None for level in levels]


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
