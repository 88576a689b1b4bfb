"""Runs fuzz targets from seeds made of our own samples: run.py FOLDER TARGET... [-FLAG=VALUE...]

FOLDER holds the built targets. It keeps each one's log, and any input that made it fail; copy such
an input to regressions/TARGET/ once the fault is fixed. The flags go to libFuzzer.
"""

import io
import json
import os
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

HERE = Path(__file__).resolve().parent
DATA = HERE.parent / "data"
sys.path.insert(0, str(HERE.parent / "cli"))
import engines  # noqa: E402
import models  # noqa: E402
import projects as archives  # noqa: E402
import test_gltf_meshes  # noqa: E402
import textures  # noqa: E402

POLICY = {"role": "normal", "convention": "opengl", "rules": {"mip-drift": "off"}}
CONFIG = {
    "schema": 1,
    "sources": [{"source_dir": "a", "output_dir": "b"}],
    "max_mean": 2,
    "exclude": ["old/**"],
    "overrides": [{"files": "**/*_n?.*", **POLICY}],
}
PLACE = {"mip": 1, "chain": 0, "image": 2, "region": {"x": 0, "y": 4, "width": 8, "height": 8}}
BASELINE = {
    "schema": 1,
    "findings": [
        {"path": "art/a.ftex", "rule": "truncated"},
        {"path": "a.glb", "rule": "mip-mismatch", "detail": "edge", "amount": 3.5, **PLACE},
    ],
}
MODEL = {
    "asset": {"version": "2.0"},
    "images": [{"uri": "tex1.png"}, {"uri": "a%20b.dds"}, {"uri": "data:,"}, {"bufferView": 0}],
    "textures": [
        {"source": 0, "extensions": {"MSFT_texture_dds": {"source": 1}}},
        {"source": 2, "extensions": {"KHR_texture_basisu": {"source": 3}}},
    ],
    "materials": [{"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1}}],
}


def samples(pattern):
    found = (path.read_bytes() for path in DATA.rglob(pattern) if path.stat().st_size < 24_000)
    return sorted(set(found))


def text(value):
    return json.dumps(value).encode()


def glb(model, binary=b""):
    model += b" " * (-len(model) % 4)
    chunks = struct.pack("<I", len(model)) + b"JSON" + model
    if binary:
        chunks += struct.pack("<I", len(binary)) + b"BIN\0" + binary
    return b"glTF" + struct.pack("<2I", 2, 12 + len(chunks)) + chunks


def ftex(image, fmt):
    levels = [textures.encode(mip, fmt) for mip in textures.mip_chain(image)]
    return textures.wrap_ftex(levels, image.shape[1], image.shape[0], fmt)


def saved(image, kind, mode="RGB", **options):
    stream = io.BytesIO()
    Image.fromarray(image[..., :3]).convert(mode).save(stream, kind, **options)
    return stream.getvalue()


def images():
    normals = textures.bumps(16, 16)
    yield from (project["a/tex1.png"] for project in projects())
    yield from (path.read_bytes() for path in sorted((DATA / "images").iterdir()))
    for mode in "RGB", "P":
        for kind, options in ("tga", {}), ("tga", {"rle": True}), ("bmp", {}):
            yield saved(normals, kind, mode, **options)


def written(model, place):
    with tempfile.TemporaryDirectory() as folder:
        return model.write(Path(folder), place).read_bytes()


def models_with_images():
    for size in 1, 10, 44:
        model = models.Model()
        shared = model.view(bytes(size))
        for image in shared, b"x" * size, shared:
            model.normal_map(image)
        model.packed_view(models.sheet(1)[0]["POSITION"])
        yield from (written(model, place) for place in ("glb", "buffer", "uri"))


def models_with_meshes():
    for add_mesh in test_gltf_meshes.MESHES:
        model = models.Model()
        model.normal_map("a.png")
        add_mesh(model, 1)
        if len(model.binary) < 24_000:
            yield written(model, "bin") + b"\0" + model.binary


def basis_lz_streams():
    """Each ETC1S sample's codebooks and first slice, as basis_lz_fuzz.c takes them."""
    for data in samples("etc1s-*.ktx2"):
        (width,) = struct.unpack_from("<I", data, 20)
        start, size, first_level = struct.unpack_from("<3Q", data, 64)
        endpoints, selectors, *lengths, _, _, offset, length = struct.unpack_from(
            "<2H7I", data, start
        )
        header = struct.pack("<6H", endpoints, selectors, (width + 3) // 4, *lengths)
        yield (
            header
            + data[start + size - sum(lengths) : start + size]
            + data[first_level + offset :][:length]
        )


def blocks():
    uastc = (DATA / "basis/uastc-all-modes.ktx2").read_bytes()[-2048:]
    return [bytes([number, 37]) + uastc for number in range(128)]


def bundle(files):
    return b"".join(b"\n==> %s\n%s" % (name.encode(), data) for name, data in files.items())


def projects():
    folder = DATA / "cases/clean-project/bricks"
    for side, fmt in (16, "bc5_unorm"), (32, "bc7_unorm"), (64, "bc5_unorm"):
        normals = textures.bumps(side, side)
        for image in saved(normals, "png"), saved(normals, "jpeg", progressive=side == 32):
            yield {
                "a/model.fmat": (folder / "model.fmat").read_bytes(),
                "a/model.glb": glb(text(MODEL)),
                "a/tex1.meta.json": (folder / "tex1.meta.json")
                .read_bytes()
                .replace(b"128", b"%d" % side),
                "a/tex1.png": image,
                "a/tex1.ftex": ftex(normals, fmt),
            }


def each_texture():
    kinds = "ftex", "dds", "ktx2", "ktx", "astc"
    return [(kind, data) for kind in kinds for data in samples(f"*.{kind}")]


def pairs():
    for kind, data in each_texture():
        if len(data) < 6000:
            yield {f"a/t.{kind}": data, f"b/t.{kind}": data[:-40] + data[:40]}
    normals, colors = textures.bumps(32, 32), textures.picture(32, 32)
    for other in normals, normals[::-1], normals[:16, :16], colors:
        yield {"a/t.ftex": ftex(normals, "bc5_unorm"), "b/t.ftex": ftex(other, "bc7_unorm")}
        yield {"a/t.ftex": ftex(colors, "bc7_srgb"), "b/t.ftex": ftex(other, "bc7_srgb")}


def lone_textures():
    return [bundle({f"a/t.{kind}": data}) for kind, data in each_texture()]


SEEDS = {
    "ftex": lambda: samples("*.ftex"),
    "dds": lambda: samples("*.dds"),
    "ktx2": lambda: samples("*.ktx2"),
    "ktx1": lambda: samples("*.ktx"),
    "astc": lambda: samples("*.astc"),
    "rewrite": lambda: [data for _, data in each_texture()],
    "png_invert": images,
    "basis_lz": basis_lz_streams,
    "blocks": blocks,
    "image": images,
    "model": models_with_images,
    "accessor": models_with_meshes,
    "pipeline": lambda: samples("pipeline.toml"),
    "sidecar": lambda: samples("*.meta.json"),
    "fmat": lambda: samples("*.fmat"),
    "gltf": lambda: [*samples("*.gltf"), text(MODEL), glb(text(MODEL))],
    "godot": engines.godot_seeds,
    "unity": engines.unity_seeds,
    "archive": lambda: [
        archives.bundle({"a/b.ftex": b"x" * 99, "c": b""}),
        archives.bundle({"a": b"x"}, False),
        archives.zipped({"a/b.dds": b"x" * 99, "c": b""}),
    ],
    "config": lambda: [text(CONFIG), text(POLICY)],
    "baseline": lambda: [text(BASELINE)],
    "lint": lambda: [*lone_textures(), *map(bundle, [*projects(), *engines.flat_projects()])],
    "dump": lone_textures,
    "diff": lambda: map(bundle, pairs()),
}


def fuzz(folder, target, flags):
    log = folder / f"{target}.log"
    with tempfile.TemporaryDirectory() as scratch, log.open("w") as stream:
        corpus = Path(scratch, "corpus")
        corpus.mkdir()
        kept = [path.read_bytes() for path in sorted(HERE.glob(f"regressions/{target}/*"))]
        for number, seed in enumerate([*SEEDS[target](), *kept]):
            (corpus / f"{number:04}").write_bytes(seed)
        Path(scratch, ".ftex-lint.json").write_text("{}")  # keeps lint out of the folders above
        words = [folder / f"{target}_fuzz", corpus, f"-artifact_prefix={folder}/{target}-"]
        words += ["-close_fd_mask=3", "-timeout=120", "-rss_limit_mb=4096", *flags]
        status = subprocess.run(words, cwd=scratch, stdout=stream, stderr=stream).returncode
    lines = log.read_text(errors="replace").splitlines()
    print(f"{target}:", *lines[-60 if status else -1 :], sep="\n" if status else " ", flush=True)
    return status


if __name__ == "__main__":
    folder, *words = sys.argv[1:]
    os.environ["FTEX_CACHE_DIR"] = ""
    flags = [word for word in words if word.startswith("-")]
    targets = [word for word in words if word not in flags]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(any(list(pool.map(lambda t: fuzz(Path(folder).resolve(), t, flags), targets))))
