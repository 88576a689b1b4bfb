"""Odd textures drawn from a seed. What each should get follows from how it was made."""

from typing import NamedTuple

import faults
import materials
import numpy as np
from containers import dds
from faults import channels
from textures import encode, noise, normal_map, to_bytes

SIZES = [
    (8, 8),
    (16, 16),
    (32, 32),
    (64, 64),
    (64, 64),
    (100, 60),
    (128, 128),
    (128, 128),
    (128, 16),
]
FOUR_CC = {"bc1_unorm": b"DXT1", "bc3_unorm": b"DXT5"}


class Oddity(NamedTuple):
    name: str
    data: bytes
    rule: str | None = None  # the one rule that it breaks


def choose(rng, items):
    return items[rng.integers(len(items))]


def as_dds(mips, fmt):
    height, width = mips[0].shape[:2]
    return dds(FOUR_CC.get(fmt, fmt), width, height, [[encode(mip, fmt) for mip in mips]])


def field(rng, size):
    """Detail, blotches, ribs, a ramp, a mask or nothing; about 1 strong."""
    x, y = materials.grid(*size)
    smooth = noise(*size, int(rng.integers(1000)), choose(rng, [2, 5, 12, 40]))
    ribs = materials.wave(choose(rng, [x, y, x + y]), choose(rng, [4, 9, 32]))
    ramp = 2 * choose(rng, [x / size[0], y / size[1]]) - 1
    return choose(rng, [smooth, smooth, smooth, ribs, ramp, np.sign(smooth), 0 * x])


def any_normal_map(rng, size):
    if rng.random() < 0.5:
        heights = sum(rng.uniform(0, 1.2) ** 2 * field(rng, size).clip(-3, 3) for _ in range(2))
        return "relief", normal_map(heights)
    maps = materials.normal_maps(*size, int(rng.integers(1000)))
    kind = choose(rng, [kind for kind in maps if "tilted" not in kind])
    return kind, maps[kind]


def any_picture(rng, size):
    if rng.random() < 0.25:
        return choose(rng, list(materials.pictures(*size, int(rng.integers(1000))).values()))
    shade = choose(rng, [0, 4, 15, 50]) * field(rng, size)
    middles = [choose(rng, [0, 55, 128, 128, 188, 255, rng.uniform(0, 255)]) for _ in range(3)]
    planes = [middle + shade + choose(rng, [0, 0, 5, 30]) * field(rng, size) for middle in middles]
    alpha = choose(rng, [255, 255, 128]) + choose(rng, [0, 0, 30, 500]) * field(rng, size)
    image = to_bytes(np.dstack([*planes, alpha]))
    if rng.random() < 0.3:
        fill = choose(rng, [(0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 0)])
        image = materials.on_background(image, fill, int(rng.integers(1000)), rng.uniform(0.1, 0.9))
    return image


def sound_normal_map(rng, size):
    kind, image = any_normal_map(rng, size)
    mips = materials.any_chain(image, rng, materials.extras_for(kind))[1]
    fmt = choose(rng, ["bc1_unorm", "bc3_unorm", "bc5_unorm", "bc7_unorm", "rgba8_unorm"])
    if fmt == "bc3_unorm" and "atlas" not in kind and "islands" not in kind:
        fillers = choose(rng, [(255, "g", 0), (0, "g", "b"), ("g", "g", "g")])
        mips = [to_bytes(channels(mip, *fillers, "r")) for mip in mips]
    return Oddity("a_normal.dds", as_dds(mips, fmt))


def sound_picture(rng, size):
    mips = materials.any_chain(any_picture(rng, size), rng, [None, "srgb", "coverage"])[1]
    name, fmt = choose(
        rng,
        [
            ("a.dds", "bc1_unorm"),
            ("a.dds", "bc3_unorm"),
            ("a.dds", "bc7_unorm"),
            ("a.dds", "bc7_srgb"),
            ("a_albedo.dds", "bc7_srgb"),
            ("a_orm.dds", "bc7_unorm"),
            ("button_normal.dds", "bc3_unorm"),
            ("button_normal.dds", "bc7_srgb"),
        ],
    )
    return Oddity(name, as_dds(mips, fmt))


def faulty_texture(rng, size):
    rule, make = faults.FAULTS[choose(rng, sorted(faults.FAULTS))]
    image = any_normal_map(rng, size if min(size) >= 64 else (64, 64))[1]
    return Oddity(choose(rng, ["a.ftex", "a_normal.ftex"]), make(image), rule)


def oddity(seed):
    rng = np.random.default_rng(seed)
    return choose(rng, [sound_normal_map, sound_picture, faulty_texture])(rng, choose(rng, SIZES))
