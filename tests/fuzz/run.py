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
import textures  # noqa: E402

POLICY = {"role": "normal", "convention": "opengl", "rules": {"mip-drift": "off"}}
CONFIG = {"schema": 1, "exclude": ["old/**"], "overrides": [{"files": "**/*_n?.*", **POLICY}]}
BASELINE = {"schema": 1, "findings": [{"path": "art/a.ftex", "rule": "truncated"}]}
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


def glb(model):
    model += b" " * (-len(model) % 4)
    return b"glTF" + struct.pack("<3I", 2, 20 + len(model), len(model)) + b"JSON" + model


def ftex(image, fmt):
    levels = [textures.encode(mip, fmt) for mip in textures.mip_chain(image)]
    return textures.wrap_ftex(levels, image.shape[1], image.shape[0], fmt)


def saved(image, kind, **options):
    stream = io.BytesIO()
    Image.fromarray(image[..., :3]).save(stream, kind, **options)
    return stream.getvalue()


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
    return [(kind, data) for kind in ("ftex", "dds", "ktx2") for data in samples(f"*.{kind}")]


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
    "image": lambda: [project["a/tex1.png"] for project in projects()],
    "sidecar": lambda: samples("*.meta.json"),
    "fmat": lambda: samples("*.fmat"),
    "gltf": lambda: [*samples("*.gltf"), text(MODEL), glb(text(MODEL))],
    "config": lambda: [text(CONFIG), text(POLICY)],
    "baseline": lambda: [text(BASELINE)],
    "lint": lambda: [*lone_textures(), *map(bundle, projects())],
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
    flags = [word for word in words if word.startswith("-")]
    targets = [word for word in words if word not in flags]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(any(list(pool.map(lambda t: fuzz(Path(folder).resolve(), t, flags), targets))))
