"""Readings that combine a layout and a mistake, backgrounds, and maps of both conventions."""

import faults
import materials
import numpy as np
import pytest
from containers import dds, patch
from faults import channels, ftex
from judging import ERROR, NOTE, NVTT_NORMAL_MAP, WARNING, lint, rough, said, write_dds
from materials import filtered_chain, on_background, tilted, to_linear, to_srgb
from PIL import Image
from textures import bumps, noise, normal_map, picture, to_bytes
from tools import findings, report

X, Y = materials.grid(128, 128)
FLAT = normal_map(0 * X)


def field(seed, grain=10, side=128):
    return noise(side, side, seed, grain)


def colour(red, green, blue, alpha=255):
    return to_bytes(channels(FLAT, red, green, blue, alpha))


def where(is_inside, inside, outside):
    return np.where(is_inside[..., None], inside, outside)


def flipped(image):
    return to_bytes(channels(image, "r", 255 - image[..., 1], "b", "a"))


LAYOUTS = {
    "rgb": ("r", "g", "b", "a"),
    "dxt5nm": (255, "g", 0, "r"),
    "xxxy": ("r", "r", "r", "g"),
}
MISTAKES = {
    "gamma": (to_srgb(bumps()), "normal-gamma"),
    "gamma on x": (channels(bumps(), to_linear(bumps()[..., 0]), "g", "b", "a"), "normal-gamma"),
    "gamma on y": (channels(bumps(), "r", to_srgb(bumps()[..., 1]), "b", "a"), "normal-gamma"),
    "y foreign": (channels(bumps(), "r", 165 + 20 * field(2, 30), 0, "a"), "normal-y-foreign"),
    "x twice": (channels(bumps(), "r", "r", "b", "a"), "not-a-normal-map"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_mistake_is_named_in_each_layout(tmp_path, layout, mistake):
    image, rule = MISTAKES[mistake]
    path = write_dds(tmp_path / "a.dds", channels(image, *LAYOUTS[layout]), "bc3_unorm")
    assert said(path, "--role", "normal") == {rule: ERROR}


def test_the_axis_that_has_the_curve_is_named(tmp_path):
    (tmp_path / "a.ftex").write_bytes(ftex(MISTAKES["gamma on x"][0]))
    assert "baked into X" in findings(tmp_path)[0]["message"]


def icon():
    inside = np.clip(6 - np.hypot(*(axis - 8 for axis in materials.grid(16, 16))), 0, 2) / 2
    shade = 60 + 9 * materials.grid(16, 16)[1]
    return np.dstack([shade, shade, shade, 255 * inside])


SLOPE = tilted(FLAT, 0, 1.2)
NAMED = {
    "mostly flat, with one slope": (where(Y < 32, SLOPE, FLAT), {}),
    "ribs of two flat sides": (where(X % 16 < 9, tilted(FLAT, 0.7, 0), tilted(FLAT, -0.9, 0)), {}),
    "gamma in an island on flat": (
        where(X < 40, to_srgb(bumps()), FLAT),
        {"normal-gamma": ERROR},
    ),
    "gamma in an island on red": (
        on_background(to_bytes(to_srgb(bumps())), (200, 40, 40, 255), 1, 0.7),
        {"normal-gamma": ERROR},
    ),
    "a tread plate, steep enough to overhang": (
        where(
            field(1, 8) > 0.6,
            materials.normalised(np.dstack([field(2), field(3), 0 * X - 0.4])),
            FLAT,
        ),
        {},
    ),
    "y lost, and z rebuilt": (colour(bumps()[..., 0], 255, 128), {"normal-y-constant": ERROR}),
    "a salmon button": (colour(250, 120 + X / 8, 124 + Y / 16), {"not-a-normal-map": NOTE}),
    "a yellow gradient": (colour(64 + X, 64 + X, 0), {"not-a-normal-map": NOTE}),
    "a small grey icon": (icon(), {"not-a-normal-map": NOTE}),
    "a pale grey under a soft alpha": (colour(204, 204, 204, 64 + X), {"not-a-normal-map": NOTE}),
    "a hull in object space": (
        materials.normalised(
            np.dstack([0.3 * field(1), np.sign(field(2, 30) + 0.7), 0.3 * field(3) + 0.2])
        ),
        {"normal-object-space": NOTE},
    ),
    "a plain lavender": (colour(160, 100, 236), {"not-a-normal-map": NOTE}),
}


@pytest.mark.parametrize("name", NAMED)
def test_under_the_name_of_a_normal_map(tmp_path, name):
    image, expected = NAMED[name]
    assert said(write_dds(tmp_path / "a_normal.dds", [to_bytes(image)])) == expected


def test_a_short_suffix_on_a_picture_gets_no_note(tmp_path):
    assert said(write_dds(tmp_path / "button_n.dds", picture())) == {}


def test_a_short_suffix_says_nothing_of_an_icon(tmp_path):
    lavender = colour(188, 188, 255)[:32, :32]
    assert said(write_dds(tmp_path / "button_n.dds", lavender, "bc1_unorm")) == {}
    assert said(write_dds(tmp_path / "a_normal.dds", lavender, "bc1_unorm")) == {
        "normal-gamma": ERROR
    }


def test_a_bump_map_may_hold_other_data_beside_a_slope(tmp_path):
    image = channels(MISTAKES["y foreign"][0], *LAYOUTS["dxt5nm"])
    assert said(write_dds(tmp_path / "a_bump.dds", image, "bc3_unorm")) == {}
    path = write_dds(tmp_path / "a_normal.dds", image, "bc3_unorm")
    assert said(path) == {"normal-y-foreign": ERROR}


def test_a_dark_slate_is_no_unit_vector_under_gamma(tmp_path):
    slate = colour(40 + 3 * field(1), 54 + 3 * field(2), 62)
    assert said(write_dds(tmp_path / "a.dds", slate, "bc7_unorm")) == {}


def test_a_flip_that_only_rounding_shows_is_no_error(tmp_path):
    brushed = flipped(normal_map(np.sin(Y / 2) * (0.8 + 0.03 * field(1, 30))))
    path = write_dds(tmp_path / "a_normal.dds", brushed)
    assert said(path, "--convention", "opengl") == {"normal-green-flipped": WARNING}


def test_a_third_channel_tells_a_picture_from_a_foreign_y(tmp_path):
    wood = colour(151 + 12 * field(1), 90 + 12 * field(2, 30) + 12 * field(1), 50 + 9 * field(1))
    path = write_dds(tmp_path / "a.dds", wood)
    assert said(path, "--role", "normal") == {"not-a-normal-map": ERROR}


def test_grey_and_alpha_may_be_y_and_x(tmp_path):
    path = tmp_path / "a_normal.dds"
    levels = [[rough()[..., [1, 0]].tobytes()]]
    path.write_bytes(dds("rg8_unorm", 128, 128, levels))
    assert said(path) == {"normal-xy-swapped": ERROR}
    grey_and_alpha = {80: 0x20001, 84: 0, 88: 16, 92: 0xFF, 104: 0xFF00}
    path.write_bytes(patch(dds(b"none", 128, 128, levels), grey_and_alpha))
    assert said(path) == {"normal-xy-swapped": NOTE}


def test_a_suffix_outweighs_an_earlier_word(tmp_path):
    path = write_dds(
        tmp_path / "colour_ng.dds", normal_map(0.1 * materials.wave(X, 16)), "bc7_srgb"
    )
    assert said(path) == {"srgb-linear-data": ERROR}


@pytest.mark.parametrize("sources", [("r", "g", "b", "a"), (0, "g", "b", "r")])
def test_an_srgb_tag_undoes_the_curve_that_came_with_it(tmp_path, sources):
    image = channels(bumps(), *sources)
    encoded = np.dstack([to_srgb(image[..., :3]), image[..., 3]])
    assert said(write_dds(tmp_path / "a_normal.dds", encoded, "bc7_srgb")) == {}
    assert said(write_dds(tmp_path / "a_normal.dds", encoded, "bc7_unorm")) == {
        "normal-gamma": ERROR
    }


def test_domes_in_grey_keep_the_usual_layout(tmp_path):
    """They make a surface either way round."""
    x, y = (axis % 32 - 16 for axis in (X, Y))
    domes = channels(normal_map(-(x * x + y * y) / 60), "g", "g", "g", "r")
    file, found = lint(write_dds(tmp_path / "a.dds", domes, "bc3_unorm", NVTT_NORMAL_MAP))
    assert (file["layout"], found) == ("dxt5nm", {})


def test_x_in_alpha_is_meant_in_any_format(tmp_path):
    for fmt in ("rgba8_unorm", "bc7_unorm"):
        path = write_dds(tmp_path / "a.dds", channels(rough(), 255, "g", 0, "r"), fmt)
        file, found = lint(path)
        assert (file["layout"], found) == ("dxt5nm", {})


def test_bc5_is_not_advised_where_it_would_drop_data(tmp_path):
    def notes(image):
        path = write_dds(tmp_path / "a_normal.dds", image, "bc3_unorm")
        return [finding["rule"] for finding in report("lint", path)[1]["files"][0]["findings"]]

    assert notes(bumps()) == notes(channels(bumps(), "g", "g", "g", "r")) == ["prefer-bc5"]
    assert notes(channels(bumps(), "r", "g", "b", 200 + 20 * field(1))) == []
    assert notes(channels(bumps(), "r", "g", 60 + 20 * field(1), "a")) == []


def grain_over_shapes(grain_sign, side=256):
    shapes, grain = normal_map(6 * field(1, 60, side)), normal_map(0.25 * field(2, 3, side))
    detail = (grain[..., :2] - 127.5) * [1, grain_sign]
    return to_bytes(np.dstack([shapes[..., :2] + detail, shapes[..., 2:]]))


MIXED = {
    "halves": (where(X < 64, bumps(), flipped(bumps())), "50% of its relief"),
    "grain": (grain_over_shapes(-1), "up (OpenGL) in its large shapes"),
    "shapes": (flipped(grain_over_shapes(-1)), "down (DirectX) in its large shapes"),
}


@pytest.mark.parametrize("suffix", [".dds", ".png"])
@pytest.mark.parametrize("name", MIXED)
def test_both_conventions_in_one_map_replace_a_flip(tmp_path, name, suffix):
    image, words = MIXED[name]
    path = tmp_path / f"a_normal{suffix}"
    if suffix == ".png":
        Image.fromarray(image).save(path)
    else:
        write_dds(path, image, "bc5_unorm")
    for convention in ("any", "opengl", "directx"):
        file, found = lint(path, "--convention", convention)
        assert found == {"normal-partly-flipped": WARNING} and file["convention"] == "undecided"
        assert words in file["findings"][0]["message"]
        assert "invert" not in file["findings"][0]["fix"]


def test_one_convention_at_every_scale_is_no_mixture(tmp_path):
    file, found = lint(write_dds(tmp_path / "a_normal.dds", grain_over_shapes(1)))
    assert (file["convention"], found) == ("opengl", {})


def test_a_small_flipped_corner_does_not_hide_the_convention(tmp_path):
    image = bumps(256, 256)
    image[:64, :64] = flipped(image)[:64, :64]
    assert lint(write_dds(tmp_path / "a_normal.dds", image))[0]["convention"] == "opengl"


def test_lower_mips_decide_where_noise_drowns_the_first(tmp_path):
    image = normal_map(1.5 * field(1, 30, 256)).astype(float)
    image[..., :2] += 14 * np.random.default_rng(1).normal(size=(256, 256, 1))
    assert lint(write_dds(tmp_path / "a_normal.dds", image))[0]["convention"] == "opengl"


def test_a_turned_picture_is_not_called_a_plain_swap(tmp_path):
    (tmp_path / "a.ftex").write_bytes(ftex(np.rot90(bumps())))
    (tmp_path / "b.ftex").write_bytes(faults.xy_swapped(bumps()))
    turned, swapped = findings(tmp_path)
    assert "turned" in turned["cause"] and "invert" in turned["fix"]
    assert "turned" not in swapped["cause"] and "invert" not in swapped["fix"]


def test_strong_ribs_in_bc7_may_move_their_mean_a_little(tmp_path):
    ribs = filtered_chain(normal_map(1.2 * materials.wave(X, 16)))
    mips = ribs[:2] + [to_bytes(mip - np.array([4.0, 0, 0, 0])) for mip in ribs[2:]]
    assert said(write_dds(tmp_path / "a_normal.dds", mips, "bc7_unorm")) == {}
