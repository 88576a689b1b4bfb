"""Where a mip is wrong, and how much that matters."""

import numpy as np
import pytest
from judging import ERROR, NOTE, WARNING, changed, lint_in_gltf, said, write_dds
from textures import bumps, mip_chain, noise, normal_map, picture, write_ftex
from tools import findings, run

MIPS = mip_chain(normal_map(0.5 * noise(512, 512, 1, 12)))


def damaged(mips, *places):
    """Each place is a mip, a rectangle and the code that it is filled with."""
    mips = [mip.copy() for mip in mips]
    for level, (x, y, width, height), code in places:
        mips[level][y : y + height, x : x + width, :3] = code
    return mips


def places_of(*args):
    return [(f["mip"], tuple(f["region"].values())) for f in findings(*args)]


PLACES = {
    "a large area": [(1, (64, 96, 64, 64), 0)],
    "a large area at an edge": [(2, (64, 0, 64, 64), 0)],
    "a long strip": [(1, (16, 200, 200, 8), 0)],
    "two in one row": [(1, (8, 8, 4, 4), 0), (1, (200, 8, 8, 12), 40)],
    "one in each of two mips": [(1, (8, 8, 8, 8), 0), (3, (40, 40, 8, 8), 0)],
    "one in each of two neighbouring mips": [(1, (8, 8, 8, 8), 0), (2, (80, 80, 8, 8), 0)],
}


@pytest.mark.parametrize("name", PLACES)
def test_each_place_is_reported_once_at_its_size(tmp_path, name):
    write_ftex(tmp_path / "a.ftex", damaged(MIPS, *PLACES[name]))
    assert places_of(tmp_path) == [place[:2] for place in PLACES[name]]


def test_many_places_are_counted_and_the_worst_listed(tmp_path):
    places = [(1, (20 * n, 20 * n, 4, 4), 60 - 5 * n) for n in range(12)]
    write_ftex(tmp_path / "a.ftex", damaged(MIPS, *places))
    found = findings(tmp_path)
    assert len(found) == 8 and all("one of 12 places" in f["message"] for f in found)
    assert (220, 220, 4, 4) in [place for _, place in places_of(tmp_path)]


def test_a_waived_place_does_not_hide_a_lesser_one(tmp_path):
    first, lesser = (1, (8, 8, 8, 8), 0), (1, (100, 12, 4, 4), 50)
    path = write_ftex(tmp_path / "a.ftex", damaged(MIPS, first))
    assert run("lint", path, "--write-baseline", tmp_path / "old.json").returncode == 0
    assert places_of(path, "--baseline", tmp_path / "old.json") == []
    write_ftex(path, damaged(MIPS, first, lesser))
    assert places_of(path, "--baseline", tmp_path / "old.json") == [lesser[:2]]


PHOTO = mip_chain(picture(256, 256) // 2 + np.uint8([100, 100, 100, 128]))
WEIGHTS = {  # under an unknown loader, and in a glTF material
    "a black mip": (changed(PHOTO, (2,), lambda mip: mip * [0, 0, 0, 1]), WARNING, ERROR),
    "a small mip left empty": (changed(PHOTO, range(4, 9), np.zeros_like), NOTE, ERROR),
    "another colour in the last mip": (damaged(PHOTO, (8, (0, 0, 1, 1), 30)), NOTE, WARNING),
    "an area of a large mip": (damaged(PHOTO, (1, (16, 16, 32, 32), 0)), WARNING, WARNING),
    "one block of a large mip": (damaged(PHOTO, (1, (16, 16, 4, 4), 0)), NOTE, WARNING),
    "an area of a small mip": (damaged(PHOTO, (2, (16, 16, 12, 12), 0)), NOTE, WARNING),
    "an edge of a small mip": (damaged(PHOTO, (3, (31, 0, 1, 32), 0)), NOTE, WARNING),
}


@pytest.mark.parametrize("name", WEIGHTS)
def test_a_picture_s_wrong_mip_fails_only_where_its_use_is_known(tmp_path, name):
    mips, alone, in_material = WEIGHTS[name]
    path = write_dds(tmp_path / "a.dds", mips)
    assert said(path) == {"mip-mismatch": alone}
    assert lint_in_gltf(tmp_path, mips)[1] == {"mip-mismatch": in_material}


def test_an_x_in_alpha_is_no_opacity(tmp_path):
    mips = mip_chain(bumps()[..., [1, 1, 1, 0]])
    mips[2][..., :3] //= 1 + (mips[2][..., 3:] < 128).astype(np.uint8) * 7
    [finding] = findings(write_dds(tmp_path / "a.dds", mips))
    assert finding["rule"] == "mip-mismatch" and "alpha" not in finding["message"]


def test_a_normal_map_s_wrong_mip_is_no_less_for_being_small(tmp_path):
    mips = damaged(mip_chain(bumps()), (2, (8, 8, 4, 4), 0))
    assert said(write_dds(tmp_path / "a.dds", mips)) == {"mip-mismatch": WARNING}
