"""Inverting green without encoding again, in each container."""

import numpy as np
import pytest
from containers import ZSTANDARD, dds, ktx1, ktx2, patch
from textures import bumps, mip_chain
from tools import rules, run

OPTIONS = ("--role", "normal", "--convention", "opengl")


def texels(picture, channels, dtype="u1"):
    scale = 257 if dtype == "<u2" else 1
    return [[(mip[..., channels].astype(dtype) * scale).astype(dtype).tobytes() for mip in picture]]


# Each makes a file of some 126x126 mips.
WRITERS = {
    "padded.ktx": lambda m: ktx1("rgb8_unorm", 126, 126, texels(m, [0, 1, 2])) + b"kept",
    "big-endian.ktx": lambda m: ktx1(
        "rgb16_unorm", 126, 126, texels(m, [0, 1, 2], "<u2"), order=">"
    ),
    "bgr.ktx2": lambda m: ktx2("bgr8_unorm", 126, 126, texels(m, [2, 1, 0])),
    "swizzled.ktx2": lambda m: ktx2(
        "rg8_unorm", 126, 126, texels(m, [1, 0]), keys={"KTXswizzle": "gr01"}
    ),
    "y-in-alpha.ktx2": lambda m: ktx2(
        "rgba8_unorm", 126, 126, texels(m, [0, 0, 0, 1]), keys={"KTXswizzle": "ra01"}
    ),
    "array.dds": lambda m: dds("rg16_unorm", 126, 126, texels(m, [0, 1], "<u2") * 2),
}


def right_and_flipped():
    right = mip_chain(bumps(126, 126))
    return right, [mip ^ np.uint8([0, 255, 0, 0]) for mip in right]


@pytest.mark.parametrize("name", WRITERS)
def test_y_is_inverted_wherever_it_is_stored(tmp_path, name):
    right, flipped = map(WRITERS[name], right_and_flipped())
    path = tmp_path / name
    path.write_bytes(flipped)
    assert rules(path, *OPTIONS) == ["normal-green-flipped"]
    assert run("lint", path, "--fix", "--unsafe-fixes", *OPTIONS).returncode == 0
    assert path.read_bytes() == right


def test_uncounted_layers_are_inverted_too(tmp_path):
    right, flipped = map(WRITERS["array.dds"], right_and_flipped())
    path = tmp_path / "a.dds"
    path.write_bytes(patch(flipped, {140: 1}))
    assert run("lint", path, "--fix", "--unsafe-fixes", *OPTIONS).returncode == 0
    assert path.read_bytes() == right


def test_bytes_between_packed_levels_are_not_lost_to_an_inversion(tmp_path):
    chains = texels(right_and_flipped()[1][:5], [0, 1])
    before = patch(ktx2("rg8_unorm", 126, 126, chains, scheme=ZSTANDARD), {40: 2}) + b"!"
    path = tmp_path / "a.ktx2"
    path.write_bytes(before)
    assert run("lint", path, "--fix", "--unsafe-fixes", *OPTIONS).returncode == 1
    assert path.read_bytes() == before
