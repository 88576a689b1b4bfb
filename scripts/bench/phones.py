"""The rows for ASTC, ETC2 and EAC: a whole lint of a 2048x2048 normal map."""

import re
from pathlib import Path

import inputs
import mobile
import numpy as np
import peers
import textures
from PIL import Image
from timing import Baseline, Bench

SIDE = 2048
ASTC = [("4x4",), ("4x4", "-normal"), ("6x6",), ("6x6", "-normal"), ("8x8",), ("12x12",)]


def normal_map(folder: Path) -> Path:
    """A real one if there is one, since an encoder's choice of modes sets a decoder's speed."""
    image = inputs.repository(folder) / "image.png"
    if not image.exists():
        if inputs.CORPUS.is_dir():
            picture = Image.open(inputs.CORPUS / "chess/Knight_normal.jpg").convert("RGB")
        else:
            picture = inputs.tiled(textures.bumps(inputs.TILE, inputs.TILE)[..., :3], SIDE)
        picture.save(image, compress_level=1)
    return image


class AstcencDecodes(Baseline):
    """By its own clock, which leaves out start-up, reading and writing."""

    def __init__(self, texture: Path) -> None:
        self.name = "astcenc decodes it"
        said = "".join(mobile.astcenc("-dl", texture, texture.with_name("a.tga")) for _ in range(5))
        self.seconds = min(map(float, re.findall(r"Decoding time: +([\d.]+)", said)))


def phones(bench: Bench) -> None:
    folder = bench.data / "phones"
    for options in ASTC:
        if bench.wanted(work := f"lint ASTC {' '.join(options)}"):
            texture = folder / f"{''.join(options)}_normal.astc"
            if not texture.exists():
                mobile.encode_astc(normal_map(folder), texture, *options)
            bench.on_each_isa(work, ["lint", texture], AstcencDecodes(texture), 4)
    like = bench.data / ("chess/Knight_ORM.ftex" if inputs.CORPUS.is_dir() else "drawn/wall.ftex")
    as_many = Baseline("Pillow decodes as much BC7", peers.decode, [like], 1)
    for fmt in ("etc2_rgba_unorm", "eac_rg11_unorm"):
        if bench.wanted(work := f"lint {fmt}"):
            texture = folder / f"{fmt}_normal.ktx"
            if not texture.exists():
                texels = np.array(Image.open(normal_map(folder)).convert("RGBA"))
                blocks = mobile.encode_etc(texels, fmt)
                texture.write_bytes(mobile.etc_ktx(fmt, SIDE, SIDE, [blocks]))
            bench.on_each_isa(work, ["lint", texture], as_many, 5.6)
