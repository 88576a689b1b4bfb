"""As test_close_calls.py, for textures whose name or container plays a part."""

import numpy as np
import pytest
from containers import dds
from faults import channels, ftex
from judging import ERROR, NOTE, WARNING, as_dds, changed, said, write_dds
from materials import normalised, tilted, to_srgb, vectors_of
from test_close_calls import FLAT, X, Y, bc7, colour, field, srgb, stuck_then_normalised
from textures import bumps, encode, mip_chain, normal_map, to_bytes, wrap_ftex


def one_block_throughout(block, fmt):
    return wrap_ftex([bytes(block) * max(64 >> 2 * n, 1) for n in range(6)], 32, 32, fmt)


def one_mip(image, fmt="rgba8_unorm"):
    return as_dds([to_bytes(image)], fmt)


def cube(mips, fmt):
    levels = [encode(to_bytes(mip), fmt) for mip in mips]
    return dds(fmt, *mips[0].shape[:2], [levels] * 6, cube=True)


def shifted_from(mips, first, step):
    return changed(mips, range(first, 9), lambda mip: to_bytes(mip + np.array(step)))


def unit(x, y):
    return normalised(np.dstack(np.broadcast_arrays(x, y, 1 + 0 * X)))


def drifting(image, step):
    return [to_bytes(mip + min(n, 4) * np.array(step)) for n, mip in enumerate(mip_chain(image))]


def inverted(dark):
    return to_bytes(dark * [-1, -1, -1, 1] + [44, 44, 44, 0])


GREY = 128 + 30 * field(1)
FAINT = normal_map(0.15 * field(1))
DARK = colour(*[22 + 12 * np.sign(field(1, 30))] * 3)
BRIGHTENING = drifting(colour(3, 250, 60 + 15 * field(1, 30)), [0, 0, 6, 0])
CASES = {
    "a grey mask with soft alpha is data": (
        "a_roughness",
        srgb(colour(GREY, GREY, GREY, 40 + 60 * field(2, 30))),
        {"srgb-linear-data": ERROR},
    ),
    "a saturated picture of an arm": (
        "robot_arm",
        srgb(colour(200 + 15 * field(1), 60 + 15 * field(1), 40)),
        {},
    ),
    "flat BC5 at 128 tagged BC7": (
        "a",
        one_block_throughout([128, 128, 0, 0, 0, 0, 0, 0] * 2, "bc7_unorm"),
        {"format-mismatch": ERROR},
    ),
    "flat BC5 at 127 tagged BC7": (
        "a",
        one_block_throughout([127, 127, 0, 0, 0, 0, 0, 0] * 2, "bc7_unorm"),
        {"format-mismatch": ERROR},
    ),
    "flat BC5 by index tagged BC7": (
        "a",
        one_block_throughout([128, 127, *[0x49, 0x92, 0x24] * 2] * 2, "bc7_unorm"),
        {"format-mismatch": ERROR},
    ),
    "unsigned flat tagged signed": (
        "a_normal",
        dds("bc5_snorm", 128, 128, [[encode(FLAT, "bc5_unorm")]]),
        {"normal-signed": ERROR},
    ),
    "faint relief that lost Y, then normalised": (
        "a",
        ftex(stuck_then_normalised(FAINT)),
        {"normal-y-constant": ERROR},
    ),
    "ribs that lost Y, then normalised": (
        "a",
        ftex(stuck_then_normalised(normal_map(np.sin(Y / 3)))),
        {"normal-y-constant": ERROR},
    ),
    "a surface that leans by 45 degrees": (
        "a",
        ftex(tilted(bumps(), 0, 1)),
        {"normal-lean": WARNING},
    ),
    "a sky-blue button": (
        "button_normal",
        one_mip(colour(124 + X / 16, 214 + X / 16, 255)),
        {},
    ),
    "relief under gamma, then normalised": (
        "a",
        ftex(normalised(vectors_of(to_srgb(tilted(FAINT, -0.04, -0.04))))),
        {"normal-gamma": ERROR},
    ),
    "a flag in yellow and red": (
        "flag_n",
        one_mip(colour(224 + 3 * field(2), 128 + 100 * np.sign(field(1, 30)), 0), "bc1_unorm"),
        {},
    ),
    "a bump map that lost X": (
        "a_bump",
        one_mip(channels(bumps(), 0, "g", "b", "a")),
        {"normal-x-constant": ERROR},
    ),
    "a short, blue bump picture": (
        "a_bump",
        one_mip(colour(128 + 5 * field(1), 128 + 5 * field(2), 210)),
        {},
    ),
    "unit vectors that lean, with unrelated axes": (
        "a_normal",
        one_mip(unit(0.35 + 0.1 * field(1), 0.25 + 0.1 * field(2))),
        {"normal-lean": WARNING},
    ),
    "unit vectors that lean along Y": (
        "a_normal",
        one_mip(unit(0.1 * field(1), 0.5 + 0.1 * field(2))),
        {"normal-lean": WARNING},
    ),
    "an inverted mip of a dark picture": (
        "a",
        as_dds(changed(mip_chain(DARK), (1,), inverted), "rgba8_unorm"),
        {"mip-mismatch": WARNING},
    ),
    "a cube of normal maps with a wrong mip": (
        "a_normal",
        cube(shifted_from(mip_chain(bumps()), 2, [50, 0, 0, 0]), "bc5_unorm"),
        {"mip-mismatch": ERROR},
    ),
    "a cube of normal maps that drift": (
        "a_normal",
        cube(drifting(bumps(), [-1, -1, -1, 0]), "bc5_unorm"),
        {"mip-drift": WARNING},
    ),
    "unnamed sRGB that brightens": ("a", srgb(BRIGHTENING), {"mip-drift": WARNING}),
    "data that brightens": ("a_orm", bc7(BRIGHTENING), {"mip-drift": WARNING}),
    "truncation beside a white channel": (
        "a_orm",
        bc7(drifting(colour(255, 100 + 9 * field(1), 80 + 9 * field(2)), [0, -1, -1, 0])),
        {"mip-drift": WARNING},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_gets_this_verdict(tmp_path, case):
    stem, data, expected = CASES[case]
    (tmp_path / (stem + (".dds" if data.startswith(b"DDS") else ".ftex"))).write_bytes(data)
    assert {rule: level for rule, level in said(tmp_path).items() if level != NOTE} == expected


def test_a_nameless_bc5_surface_is_held_to_a_convention_that_is_set(tmp_path):
    path = write_dds(tmp_path / "wall.dds", bumps(), "bc5_unorm")
    assert said(path) == said(path, "--convention", "opengl") == {}
    assert said(path, "--convention", "directx") == {"normal-green-flipped": ERROR}
