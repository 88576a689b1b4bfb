"""Textures that lie close to a line between two verdicts. Each stands for one special case of
inspect/classify/, and gets another verdict without it."""

import faults
import materials
import numpy as np
import pytest
from faults import channels, ftex
from judging import (
    ERROR,
    NOTE,
    WARNING,
    changed,
    lint,
    lint_in_gltf,
    rough,
    said,
    soft_mask,
    write_dds,
)
from materials import filtered_chain, normalised, on_background, tilted, vectors_of
from textures import bumps, mip_chain, noise, normal_map, picture, to_bytes
from tools import findings

X, Y = materials.grid(128, 128)
MAPS, PICTURES = materials.normal_maps(128, 128, 1), materials.pictures(128, 128, 1)
FLAT = MAPS["flat"]


def field(seed, grain=10):
    return noise(128, 128, seed, grain)


def colour(red, green, blue, alpha=255):
    return to_bytes(channels(FLAT, red, green, blue, alpha))


def stuck_then_normalised(image):
    return normalised(vectors_of(channels(image, "r", 255, "b", "a")))


def bake():
    """A few patches of relief that is no height field, on an exact flat."""
    relief = colour(128 + 30 * field(1), 128 + 30 * field(2), 255)
    return np.where((field(3, 30) > 0.8)[..., None], relief, FLAT)


def seam():
    return np.where((X > Y)[..., None], FLAT, tilted(FLAT, 0.15, 0.15))


def wrapped(image):
    return channels(image, image[..., 0] ^ 128, image[..., 1] ^ 128, "b", "a")


def signed(image):
    return faults.snorm(to_bytes(image))


def weighted_chain(image):
    """For an image that is black where it is clear."""
    return [
        to_bytes(np.dstack([mip[..., :3] * 255.0 / mip[..., 3:].clip(1), mip[..., 3]]))
        for mip in mip_chain(image)
    ]


def bc7(image):
    return ftex(image, "bc7_unorm")


def srgb(image):
    return ftex(image, "bc7_srgb")


UNNAMED = {
    "shaded lavender": (srgb(colour(137 + 8 * field(1), 137 + 8 * field(1), 245)), None),
    "flat lavender": (srgb(colour(138, 120, 250)), None),
    "blue-white gradient": (srgb(colour(2 * X, 2 * X, 255)), None),
    "periwinkle sign": (srgb(on_background(FLAT, (255, 255, 255, 255), 1, 0.5)), None),
    "royal blue": (srgb(colour(55, 55, 255)), None),
    "nearly royal blue data": (bc7(colour(70, 70, 255)), None),
    "dark grey data": (bc7(colour(55, 55, 30)), None),
    "flat under gamma": (bc7(colour(55, 55, 255)), "normal-gamma"),
    "leaning relief under gamma": (
        bc7(materials.to_srgb(tilted(bumps(), 0.12, 0.12))),
        "normal-gamma",
    ),
    "very steep in sRGB": (
        srgb(normalised(np.dstack([field(1), field(2), 0.7 + 0 * X]))),
        "srgb-linear-data",
    ),
    "bake as XXXY": (bc7(channels(bake(), "r", "r", "r", "g")), "normal-swizzled"),
    "smoke, as thick as it is light": (srgb(colour(*[bake()[..., 0]] * 4)), None),
    "y at 200": (ftex(channels(bumps(), "r", 200, "b", "a")), "normal-y-constant"),
    "y lost, then normalised": (
        ftex(stuck_then_normalised(normal_map(0.5 * field(1)))),
        "normal-y-constant",
    ),
    "y is broad shapes around flat": (
        ftex(colour(128 + 8 * field(1, 3), 128 + 30 * np.sin(X / 10.2) * np.sin(Y / 10.2), 0)),
        "normal-y-foreign",
    ),
    "all black": (ftex(colour(0, 0, 0)), "not-a-normal-map"),
    "flat near-white": (ftex(colour(235, 235, 0)), "not-a-normal-map"),
    "shaded ramp": (ftex(colour(140 + X / 2, 150 + X / 2, 0)), "not-a-normal-map"),
    "two masks": (ftex(colour(95 + 5 * field(1), 160 + 5 * field(2), 0)), "not-a-normal-map"),
    "far apart, so no gamma": (ftex(to_bytes(bumps() * 0.3 + [8, 38, 0, 0])), "normal-lean"),
    "faint dents with X equal to Y": (
        ftex(colour(*[128 + 4 * field(1)] * 2, 0)),
        "not-a-normal-map",
    ),
    "rounding that moves X and Y together": (ftex(colour(*[128 + field(1)] * 2, 0)), None),
    "small ribs, clamped": (
        ftex(filtered_chain(materials.normal_maps(32, 32, 62)["ribs"], "kaiser")),
        None,
    ),
    "a black block in BC7": (
        srgb(
            changed(
                mip_chain(colour(200, 180, 160)), (1,), faults.black_at(slice(8, 12), slice(8, 12))
            )
        ),
        "mip-mismatch",
    ),
    "small mips made solid to keep coverage": (
        srgb(
            changed(
                mip_chain(PICTURES["glass"] // np.uint8([1, 1, 1, 8])),
                range(4, 8),
                lambda mip: mip | np.uint8([0, 0, 0, 255]),
            )
        ),
        None,
    ),
    "a cut-out on black, weighted by alpha": (
        srgb(weighted_chain(PICTURES["cut-out-on-black"])),
        None,
    ),
    "one diagonal seam": (ftex(seam()), None),
    "the other diagonal": (ftex(seam()[:, ::-1]), None),
    "white background, normalised": (
        ftex(
            filtered_chain(
                on_background(bumps(), (201, 201, 201, 255), 1, 0.35), extra="renormalised"
            )
        ),
        None,
    ),
    "black background, normalised": (
        ftex(
            filtered_chain(on_background(bumps(), (54, 54, 54, 255), 1, 0.35), extra="renormalised")
        ),
        None,
    ),
    "flat BC5 tagged BC7": (ftex(FLAT, "bc5_unorm", "bc7_unorm"), "format-mismatch"),
    "rough BC5 tagged BC7": (ftex(MAPS["steep"], "bc5_unorm", "bc7_unorm"), "format-mismatch"),
    "BC5 atlas tagged BC7": (
        ftex(on_background(MAPS["hills"], (255, 255, 255, 255), 1, 0.3), "bc5_unorm", "bc7_unorm"),
        "format-mismatch",
    ),
    "BC7 picture tagged BC5": (ftex(picture(), "bc7_unorm", "bc5_unorm"), "format-mismatch"),
    "signed bake": (signed(bake()), "normal-signed"),
    "a clear small mip in an opaque picture": (
        srgb(changed(mip_chain(picture()), (5,), lambda mip: mip * np.uint8([1, 1, 1, 0]))),
        "mip-mismatch",
    ),
    "another alpha": (
        srgb(
            changed(
                mip_chain(PICTURES["glass"]),
                range(1, 8),
                lambda mip: to_bytes(channels(mip, "r", "g", "b", 255 - mip[..., 3])),
            )
        ),
        "mip-mismatch",
    ),
    "brighter at each level": (
        srgb(
            [
                mip + np.uint8([6 * n, 6 * n, 6 * n, 0])
                for n, mip in enumerate(mip_chain(picture() // np.uint8([2, 2, 2, 1])))
            ]
        ),
        "mip-drift",
    ),
    "a greater step in a picture of high contrast": (
        srgb(
            changed(
                mip_chain(PICTURES["ramp"] // np.uint8([2, 2, 1, 1])),
                range(1, 8),
                lambda mip: mip + np.uint8([0, 0, 45, 0]),
            )
        ),
        "mip-mismatch",
    ),
    "colours weighted by alpha": (
        srgb(
            [
                to_bytes(mip - [n * 0.6, n * 0.6, n * 0.6, 0])
                for n, mip in enumerate(mip_chain(colour(120, 100, 80, soft_mask())))
            ]
        ),
        None,
    ),
}


@pytest.mark.parametrize("name", UNNAMED)
def test_with_a_name_that_says_nothing(tmp_path, name):
    data, rule = UNNAMED[name]
    (tmp_path / "a.ftex").write_bytes(data)
    found = [rule for rule, severity in said(tmp_path).items() if severity != NOTE]
    assert found == ([rule] if rule else [])


PICTURE_NOTE = {"not-a-normal-map": NOTE}
NAMED = {
    "wrapped bytes": (wrapped(bumps()), {"normal-signed": ERROR}),
    "blue sky": (colour(150 + 12 * field(1), 170 + 12 * field(1), 250), PICTURE_NOTE),
    "ribs without y": (channels(MAPS["ribs"], "r", 255, "b", 255), {"normal-y-constant": ERROR}),
    "faint ribs under gamma": (
        materials.to_srgb(normal_map(0.1 * materials.wave(X, 16))),
        {"normal-gamma": ERROR},
    ),
    "flat teal": (colour(40, 160, 150), PICTURE_NOTE),
    "flat green, of unit length": (colour(128, 255, 128), PICTURE_NOTE),
    "shaded olive": (colour(128 + 20 * field(1), 128 + 20 * field(1), 30), PICTURE_NOTE),
    "leaning relief without z": (
        channels(tilted(bumps(), 0.5, 0), "r", "g", 90, 255),
        {"normal-lean": WARNING},
    ),
    "many small islands": (
        to_bytes(channels(FLAT * np.clip(0.9 + field(1, 8), 0, 1)[..., None], "r", "g", "b", 255)),
        {},
    ),
    "short z": (channels(rough(), "r", "g", 0.85 * rough()[..., 2], 255), {}),
}


@pytest.mark.parametrize("name", NAMED)
def test_with_the_name_of_a_normal_map(tmp_path, name):
    image, expected = NAMED[name]
    assert said(write_dds(tmp_path / "a_normal.dds", [to_bytes(image)])) == expected


def button(rng):
    """A rounded, lettered button in some blue or lavender, plain or with a gradient."""
    top = rng.uniform([70, 70, 200], [190, 190, 255])
    slope = rng.choice([0, 1]) * rng.uniform(0, 60, 3)
    face = top - slope * (Y / 128)[..., None]
    letters = np.clip(4 * field(int(rng.integers(99)), 6) - 2, 0, 1) * (abs(Y - 64) < 16)
    face += rng.choice([0, 1]) * letters[..., None] * (rng.choice([0, 255]) - face)
    inside = np.clip(24 - np.hypot((abs(X - 64) - 40).clip(0), (abs(Y - 64) - 20).clip(0)), 0, 1)
    outside = rng.choice([0, 1, 255])  # 1 keeps the colour
    face += (outside != 1) * (1 - inside[..., None]) * (outside - face)
    return np.dstack([face, 255 * inside])


def test_a_button_in_its_normal_state_gets_a_note_at_most(tmp_path):
    rng = np.random.default_rng(1)
    for number in range(300):
        write_dds(tmp_path / f"button{number}_normal.dds", [to_bytes(button(rng))])
    assert [finding["message"] for finding in findings(tmp_path)] == []


def test_a_height_map_in_a_normal_slot(tmp_path):
    path = write_dds(tmp_path / "a.dds", colour(*[soft_mask(128, 10)] * 3))
    file, found = lint(path, "--role", "normal")
    assert found == {"not-a-normal-map": ERROR} and "grey" in file["findings"][0]["message"]


def test_a_legacy_header_does_not_say_that_blue_is_data(tmp_path):
    assert said(write_dds(tmp_path / "a.dds", colour(55, 55, 255), "bc1_unorm")) == {}


def test_a_pattern_that_aliases_in_a_lower_mip_keeps_its_convention(tmp_path):
    up, down = (
        normal_map(0.4 * field(1, 3)),
        channels(bumps(64, 64), "r", 255 - bumps(64, 64)[..., 1], "b", "a"),
    )
    mips = changed(mip_chain(up), (1,), lambda mip: down)
    assert lint(write_dds(tmp_path / "a_normal.dds", mips))[0]["convention"] == "opengl"


def test_lower_mips_that_disagree_decide_nothing(tmp_path):
    down = channels(bumps(), "r", 255 - bumps()[..., 1], "b", "a")
    mips = [normal_map(np.zeros((256, 256))), down, bumps(64, 64), FLAT[:32, :32], FLAT[:16, :16]]
    assert lint(write_dds(tmp_path / "a_normal.dds", mips))[0]["convention"] == "undecided"


def test_a_pattern_that_aliases_in_mip_0_is_not_swapped(tmp_path):
    swapped = channels(normal_map(0.4 * noise(256, 256, 1, 3)), "g", "r", "b", "a")
    mips = changed(mip_chain(swapped), (1,), lambda mip: normal_map(0.4 * field(2, 3)))
    assert "normal-xy-swapped" in said(write_dds(tmp_path / "a_normal.dds", swapped))
    path = write_dds(tmp_path / "a_normal.dds", mips)
    assert "normal-xy-swapped" not in lint(path, "--rule", "mip-mismatch=off")[1]


def test_a_dark_alpha_is_no_y_however_it_follows_the_slopes(tmp_path):
    image = rough()
    image = channels(image, "r", image[..., 1].T, 177, image[..., 1] / 4)
    assert set(said(write_dds(tmp_path / "a_normal.dds", [to_bytes(image)])).values()) <= {NOTE}


def test_fine_noise_in_bc1_is_not_swapped(tmp_path):
    image = normal_map(0.06 * np.random.default_rng(1).normal(size=(256, 256)))
    assert ERROR not in said(write_dds(tmp_path / "a_normal.dds", image, "bc1_unorm")).values()


MIP_SEVERITIES = {
    "a black 2x2": (changed(mip_chain(picture()), (6,), lambda mip: mip * [0, 0, 0, 1]), WARNING),
    "alpha lost at once": (
        changed(mip_chain(PICTURES["glass"]), range(1, 8), lambda mip: mip * [1, 1, 1, 0]),
        ERROR,
    ),
    "alpha faded later": (
        changed(mip_chain(PICTURES["glass"]), range(3, 8), lambda mip: mip * [1, 1, 1, 0]),
        WARNING,
    ),
    "a padded last column": (
        changed(mip_chain(picture(100, 100)), (1,), faults.black_at(slice(None), -1)),
        ERROR,
    ),
    "a black last column of whole blocks": (
        changed(mip_chain(picture()), (1,), faults.black_at(slice(None), -1)),
        WARNING,
    ),
    "inverted": (
        changed(mip_chain(picture()), (2,), lambda mip: mip * [-1, -1, -1, 1] + [255, 255, 255, 0]),
        ERROR,
    ),
    "shifted normals": (
        changed(mip_chain(MAPS["hills"]), range(1, 8), lambda mip: mip - np.array([30, 30, 0, 0])),
        ERROR,
    ),
}


@pytest.mark.parametrize("name", MIP_SEVERITIES)
def test_only_damage_to_a_mip_is_an_error(tmp_path, name):
    mips, severity = MIP_SEVERITIES[name]
    assert lint_in_gltf(tmp_path, mips)[1] == {"mip-mismatch": severity}


def test_a_drift_is_blamed_on_srgb_only_if_it_has_that_size(tmp_path):
    def cause(image, rise):
        mips = changed(mip_chain(image), range(2, 8), lambda mip: mip + np.array([rise, 0, 0, 0]))
        file, _ = lint(write_dds(tmp_path / "a_normal.dds", mips))
        return "".join(finding.get("cause", "") for finding in file["findings"])

    assert "sRGB" in cause(bumps(), 7)
    assert "sRGB" not in cause(MAPS["near-flat"], 7) + cause(MAPS["steep"], 4)
