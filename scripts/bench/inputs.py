"""The benchmark's inputs, drawn once into a folder and kept there."""

import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cli"))
import materials  # noqa: E402
import textures  # noqa: E402

CHESS = ROOT.parent / "shared/corpus/chess"
TILE = 512
SMALL_FILES = 20_000

Level = tuple[int, int, bytes]  # width, height, blocks


def read_levels(path: Path) -> tuple[str, list[Level]]:
    fmt, levels = textures.read_levels(path)
    return fmt, levels


def write_tiled(path: Path, tile: np.ndarray, side: int, fmt: str) -> None:
    """Repeats a tiling picture, block by block, so that any size is quick to make."""
    mips, repeat, levels = (
        materials.filtered_chain(tile, "kaiser", wrap=True),
        side // len(tile),
        [],
    )
    for level in range(side.bit_length()):
        mip = mips[min(level, len(mips) - 1)]
        if len(mip) >= 4:
            blocks = np.frombuffer(textures.encode(mip, fmt), np.uint8).reshape(len(mip) // 4, -1)
            levels.append(np.tile(blocks, (repeat, repeat)).tobytes())
        else:
            times = (side >> level) // len(mip)
            levels.append(textures.encode(np.tile(mip, (times, times, 1)), fmt))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(textures.wrap_ftex(levels, side, side, fmt))


def write_all_modes(path: Path) -> None:
    """Random BC7 blocks, with the eight modes equally likely: the decoder's worst case."""
    rng = np.random.default_rng(1)
    blocks = rng.integers(0, 256, (512 * 512, 16), np.uint8)
    blocks[:, 0] = (blocks[:, 0] | 1) << rng.integers(0, 8, len(blocks), np.uint8)
    path.write_bytes(textures.wrap_ftex([blocks.tobytes()], 2048, 2048, "bc7_unorm"))


def write_small_files(folder: Path, sample: Path) -> None:
    folder.mkdir()
    for number in range(SMALL_FILES):
        shutil.copy(sample, folder / f"t{number}.ftex")
        sidecar = {"compression": {"compressed_file": f"t{number}.ktx2", "normal_map": True}}
        (folder / f"t{number}.meta.json").write_text(json.dumps(sidecar))


def write_with_one_block_changed(source: Path, path: Path) -> None:
    data = bytearray(source.read_bytes())
    start = struct.unpack_from("<I", data, 32)[0]
    data[start + 16 * 5000 : start + 16 * 5001] = data[start : start + 16]
    path.write_bytes(data)


def draw(folder: Path, dump: Path) -> None:
    normals, colour = textures.bumps(TILE, TILE), textures.picture(TILE, TILE)
    for name, tile, fmt in [("wall_normal", normals, "bc5_unorm"), ("wall", colour, "bc7_srgb")]:
        write_tiled(folder / f"drawn/{name}.ftex", tile, 2048, fmt)
        Image.fromarray(np.tile(tile[..., :3], (4, 4, 1))).save(
            folder / f"drawn/{name}.jpg", quality=90
        )
        write_tiled(folder / f"huge/{name}.ftex", tile, 16384, fmt)
    for name, side in [("other.ftex", 2048), ("huge-other.ftex", 16384)]:
        write_tiled(folder / name, textures.bumps(TILE, TILE, seed=2), side, "bc5_unorm")
    write_tiled(folder / "quarter/wall.ftex", colour, 8192, "bc7_srgb")
    write_with_one_block_changed(folder / "drawn/wall_normal.ftex", folder / "edited.ftex")
    write_all_modes(folder / "all-modes.ftex")
    write_small_files(
        folder / "many", textures.write_ftex(folder / "small.ftex", textures.bumps(64, 64))
    )
    (folder / "project").mkdir()
    for number in range(200):
        name = "wall.ftex" if number % 3 else "wall_normal.ftex"
        (folder / f"project/{number}_{name}").hardlink_to(folder / "drawn" / name)
    shutil.copytree(folder / "drawn", folder / "drawn-copy")
    for extension in ("dds", "ktx2"):
        export = [dump, folder / "drawn/wall_normal.ftex", "--export", folder / f"bc5.{extension}"]
        subprocess.run(list(map(str, export)), check=True, stdout=subprocess.DEVNULL)
    if shutil.which("nvcompress"):
        Image.fromarray(np.tile(normals[..., :3], (4, 4, 1))).save(folder / "source.png")
        for fmt in ("bc1n", "bc3n"):
            encode = ["nvcompress", "-normal", "-fast", f"-{fmt}", "source.png", f"{fmt}.dds"]
            subprocess.run(encode, cwd=folder, check=True, capture_output=True)


def prepare(folder: Path, dump: Path) -> None:
    if not (folder / "complete").exists():
        print(f"drawing 1.3 GB of inputs in {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        draw(folder, dump)
        (folder / "complete").touch()
