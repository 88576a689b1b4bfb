"""The benchmark's inputs, drawn once into a folder and kept there."""

import hashlib
import json
import os
import shutil
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import engine_projects
import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cli"))
import containers  # noqa: E402
import materials  # noqa: E402
import models  # noqa: E402
import projects  # noqa: E402
import textures  # noqa: E402

CORPUS = ROOT.parent / "shared/corpus"
BASIS = ROOT / "tests/data/basis"
TILE = 512
SMALL_FILES = 20_000
FEATURE_SIDES = 256, 2048, 6144  # small, usual, and nine times the texels

# One in 16 of the DDS files of the game 0 A.D., by format and side. One in 12 is a normal map.
GAME = {
    "bc1": {64: 10, 128: 35, 256: 73, 512: 66, 1024: 56, 2048: 8},
    "bc3": {64: 18, 128: 30, 256: 121, 512: 49, 1024: 10, 2048: 4},
}
GAME_PICTURES = 12

Level = tuple[int, int, bytes]  # width, height, blocks


def block_count(width: int, height: int) -> int:
    return (width + 3) // 4 * ((height + 3) // 4)


def read_dds_levels(path: Path) -> tuple[str, list[Level]]:
    """A file that is not BC1, BC3 or BC5 has none, which favours the baseline."""
    data = path.read_bytes()
    names = {b"DXT1": "bc1", b"DXT5": "bc3", b"ATI2": "bc5"}
    is_dx10 = data[84:88] == b"DX10"
    fmt = "bc5" if is_dx10 and data[128] == 83 else names.get(data[84:88], "")
    height, width, _, _, count = struct.unpack_from("<5I", data, 12)
    at, levels = 148 if is_dx10 else 128, []
    for mip in range(max(count, 1) if fmt else 0):
        across, down = max(width >> mip, 1), max(height >> mip, 1)
        size = block_count(across, down) * (8 if fmt == "bc1" else 16)
        if at + size <= len(data):
            levels.append((across, down, data[at : at + size]))
        at += size
    return fmt, levels


def read_levels(path: Path) -> tuple[str, list[Level]]:
    return read_dds_levels(path) if path.suffix == ".dds" else textures.read_levels(path)


def repository(folder: Path) -> Path:
    """ftex-lint looks for materials in all of a file's repository, so each input has its own."""
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    return folder


def tiled(tile: np.ndarray, side: int) -> Image.Image:
    times = -(-side // len(tile))
    return Image.fromarray(np.tile(tile, (times, times, 1))[:side, :side])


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
    repository(path.parent)
    path.write_bytes(textures.wrap_ftex(levels, side, side, fmt))


def write_all_modes(path: Path) -> None:
    """Random BC7 blocks, with the eight modes equally likely: the decoder's worst case."""
    rng = np.random.default_rng(1)
    blocks = rng.integers(0, 256, (512 * 512, 16), np.uint8)
    blocks[:, 0] = (blocks[:, 0] | 1) << rng.integers(0, 8, len(blocks), np.uint8)
    path.write_bytes(textures.wrap_ftex([blocks.tobytes()], 2048, 2048, "bc7_unorm"))


def write_small_files(folder: Path, sample: Path) -> None:
    repository(folder)
    for number in range(SMALL_FILES):
        shutil.copy(sample, folder / f"t{number}.ftex")
        sidecar = {"compression": {"compressed_file": f"t{number}.ktx2", "normal_map": True}}
        (folder / f"t{number}.meta.json").write_text(json.dumps(sidecar))


def write_with_one_block_changed(source: Path, path: Path) -> None:
    data = bytearray(source.read_bytes())
    start = struct.unpack_from("<I", data, 32)[0]
    data[start + 16 * 5000 : start + 16 * 5001] = data[start : start + 16]
    path.write_bytes(data)


def write_repository(folder: Path, sample: Path) -> None:
    """1,000 folders, each with a material and 19 textures."""
    for number in range(SMALL_FILES // 20):
        part = repository(folder) / str(number)
        part.mkdir()
        (part / "model.fmat").write_text(json.dumps(projects.fmat(normal="t0.png")))
        for name in range(19):
            shutil.copy(sample, part / f"t{name}.ftex")


def nvcompress(image: Image.Image, path: Path, *flags: str) -> None:
    source = path.with_suffix(".tga")
    image.save(source)
    subprocess.run(["nvcompress", "-fast", *flags, source, path], check=True, capture_output=True)
    source.unlink()


def write_game(folder: Path) -> None:
    drawn = materials.pictures(TILE, TILE, 1)
    pictures = [drawn[name] for name in ("photo", "dark", "sky", "orm", "cut-out", "glass")]
    for fmt, counts in GAME.items():
        for side, count in counts.items():
            made: dict[int, Path] = {}
            for number in range(count):
                kind = (number + 1) % GAME_PICTURES
                path = folder / f"{fmt}_{side}_{number}{'' if kind else '_normal'}.dds"
                if kind in made:
                    path.hardlink_to(made[kind])
                    continue
                tile = pictures[kind % len(pictures)] if kind else textures.bumps(TILE, TILE)
                image = tiled(tile[..., : 3 if fmt == "bc1" else 4], side)
                nvcompress(image, made.setdefault(kind, path), f"-{fmt}")


def write_model(path: Path, image: bytes, padding: int = 0) -> None:
    """The padding is a hole in the file, after the image."""
    size = len(image) + -len(image) % 4
    model = projects.gltf({"normalTexture": {"index": 0}}, "")
    model["images"] = [{"bufferView": 0, "mimeType": "image/png"}]
    model["bufferViews"] = [{"buffer": 0, "byteLength": len(image)}]
    model["buffers"] = [{"byteLength": size + padding}]
    data = projects.glb(model, image.ljust(size, b"\0"))
    repository(path.parent)
    path.write_bytes(
        containers.patch(data, {8: len(data) + padding, len(data) - size - 8: size + padding})
    )
    os.truncate(path, len(data) + padding)


def write_meshes(folder: Path) -> None:
    """One small normal map on five million triangles, in one primitive and in 500."""
    for count, columns, rows in (1, 1582, 1581), (500, 100, 50):
        model, (attributes, indices) = models.Model(), models.sheet(columns, rows)
        model.normal_map(models.OPENGL)
        for _ in range(count):
            model.mesh(attributes, indices)
        model.write(repository(folder / str(count)))


def write_features(folder: Path, side: int) -> None:
    """One normal map: as an image, in a model, as a texture, and broken beside its image."""
    tile = textures.bumps(*[min(side, TILE)] * 2)
    image = repository(folder / "image") / "wall_normal.png"
    tiled(tile[..., :3], side).save(image)
    write_model(folder / "model/a.glb", image.read_bytes())
    write_tiled(folder / "good/wall_normal.ftex", tile, side, "bc5_unorm")
    write_tiled(
        folder / "broken/wall_normal.ftex", tile | np.uint8([0, 255, 0, 0]), side, "bc5_unorm"
    )
    shutil.copy(image, folder / "broken")
    other = textures.bumps(*[min(side, TILE)] * 2, seed=2)
    write_tiled(folder / "stale/wall_normal.ftex", other, side, "bc5_unorm")
    shutil.copy(image, folder / "stale")
    whole = tiled(tile[..., :3], side)
    whole.save(repository(folder / "webp") / "wall_normal.webp", quality=80)
    whole.save(repository(folder / "tiff") / "wall_normal.tif", compression="tiff_lzw")
    flipped = tile ^ np.uint8([0, 255, 0, 0])
    write_tiled(folder / "flipped/wall_normal.ftex", flipped, side, "bc7_unorm")
    model = repository(folder / "flipped-model") / "a.glb"
    tiled(flipped[..., :3], side).save(model, "PNG")
    write_model(model, model.read_bytes())
    with zipfile.ZipFile(folder / "mod.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "good/wall_normal.ftex", "wall_normal.ftex")


def write_with_png_sources(folder: Path) -> None:
    """A copy of a folder, with each JPEG saved as Pillow saves a PNG, as the pipeline does."""
    copy = repository(folder.with_name(f"{folder.name}-png"))
    for path in folder.glob("[!.]*"):
        if path.suffix == ".jpg":
            Image.open(path).save(copy / f"{path.stem}.png")
        elif path.suffix in (".json", ".fmat"):
            (copy / path.name).write_text(path.read_text().replace(".jpg", ".png"))
        else:
            (copy / path.name).hardlink_to(path)


def write_basis(folder: Path) -> None:
    blocks = (BASIS / "uastc-all-modes.ktx2").read_bytes()[-(256**2) :]
    uastc = containers.ktx2("uastc", 2048, 2048, [[blocks * 64]])
    (repository(folder / "drawn-uastc") / "a.ktx2").write_bytes(uastc)
    for number in range(32):
        shutil.copy(
            BASIS / "etc1s-large.ktx2", repository(folder / "drawn-etc1s") / f"{number}.ktx2"
        )


def write_formats(folder: Path, texture: Path, normals: np.ndarray, dump: Path) -> None:
    write_all_modes(folder / "all-modes.ftex")
    for extension in ("dds", "ktx2"):
        export = [dump, texture, "--export", folder / f"bc5.{extension}"]
        subprocess.run(list(map(str, export)), check=True, stdout=subprocess.DEVNULL)
    for fmt in ("bc1n", "bc3n"):
        nvcompress(tiled(normals[..., :3], 2048), folder / f"{fmt}.dds", "-normal", f"-{fmt}")


def draw(folder: Path, dump: Path) -> None:
    normals, colour = textures.bumps(TILE, TILE), textures.picture(TILE, TILE)
    for name, tile, fmt in [("wall_normal", normals, "bc5_unorm"), ("wall", colour, "bc7_srgb")]:
        write_tiled(folder / f"drawn/{name}.ftex", tile, 2048, fmt)
        tiled(tile[..., :3], 2048).save(folder / f"drawn/{name}.jpg", quality=90)
        write_tiled(folder / f"huge/{name}.ftex", tile, 16384, fmt)
    for name, side in [("pairs/other.ftex", 2048), ("pairs/huge.ftex", 16384)]:
        write_tiled(folder / name, textures.bumps(TILE, TILE, seed=2), side, "bc5_unorm")
    write_tiled(folder / "quarter/wall.ftex", colour, 8192, "bc7_srgb")
    drawn = folder / "drawn/wall_normal.ftex"
    write_with_one_block_changed(drawn, folder / "pairs/edited.ftex")
    write_with_png_sources(drawn.parent)
    shutil.copytree(drawn.parent, folder / "drawn-copy")
    for number in range(200):
        name = "wall.ftex" if number % 3 else "wall_normal.ftex"
        (repository(folder / "project") / f"{number}_{name}").hardlink_to(folder / "drawn" / name)
    small = textures.write_ftex(repository(folder / "one") / "small.ftex", textures.bumps(64, 64))
    write_small_files(folder / "many", small)
    write_repository(folder / "repository", small)
    write_formats(repository(folder / "formats"), drawn, normals, dump)
    write_game(repository(folder / "game"))
    write_basis(folder)
    engine_projects.draw(folder / "engines")
    pngs = folder / "drawn-png"
    images = pngs / "wall_normal.png", pngs / "wall.png"
    engine_projects.draw_small(folder / "small-engines", *images)
    for project in folder.glob("*engines/*"):
        repository(project)
    for side in FEATURE_SIDES:
        write_features(folder / f"features-{side}", side)
    image = folder / f"features-{FEATURE_SIDES[0]}/image/wall_normal.png"
    write_model(folder / "sparse/a.glb", image.read_bytes(), 3 << 30)
    write_meshes(folder / "meshes")


def copy_real(folder: Path) -> None:
    for path in (CORPUS / "chess").iterdir():
        shutil.copyfile(path, repository(folder / "chess") / path.name)
    write_with_png_sources(folder / "chess")
    sets = {
        "uastc": "chess/*.ktx2",
        "etc1s": "basis/*/*etc1s.ktx2",
        "real-256": "cases/clean-*/*.ftex",
    }
    for name, pattern in sets.items():
        for path in CORPUS.glob(pattern):
            shutil.copyfile(path, repository(folder / name) / f"{path.parent.name}-{path.name}")


def prepare(folder: Path, dump: Path) -> None:
    """Makes the inputs again if this file has changed since."""
    stamp = (
        folder / f"{hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]}-{CORPUS.is_dir()}"
    )
    if stamp.exists():
        return
    if not shutil.which("nvcompress"):
        raise SystemExit("nvcompress is missing: run scripts/setup bench")
    print(f"drawing 2.6 GB of inputs in {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    draw(folder, dump)
    if CORPUS.is_dir():
        copy_real(folder)
    stamp.touch()
