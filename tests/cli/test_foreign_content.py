"""Other projects' habits are left alone, and their faults get the severity that they deserve."""

import faults
import materials
import numpy as np
import pytest
from containers import dds, patch
from faults import channels
from judging import (
    ERROR,
    NOTE,
    NVTT_NORMAL_MAP,
    WARNING,
    changed,
    lint,
    lint_in_gltf,
    rough,
    said,
    soft_mask,
    write_dds,
)
from materials import filtered_chain, tilted
from PIL import Image
from projects import gltf, put, sidecar
from textures import (
    bumps,
    encode,
    mip_chain,
    noise,
    normal_map,
    picture,
    to_bytes,
    write_ftex,
)
from tools import findings


def sphere():
    """Object-space normals, mapped by latitude and longitude."""
    x, y = (axis * np.pi / 128 for axis in materials.grid(128, 128))
    vectors = np.dstack([np.sin(y) * np.cos(2 * x), np.cos(y), np.sin(y) * np.sin(2 * x)])
    return materials.normalised(vectors)


@pytest.mark.parametrize("name", ["a.dds", "a_normal.dds"])
@pytest.mark.parametrize(
    ("sources", "layout"),
    [
        (("g", "g", "g", "r"), "dxt5nm"),
        (("r", "r", "r", "g"), "xxxy"),
        ((255, "g", 0, "r"), "dxt5nm"),
        ((0, "g", "b", "r"), "rxgb"),
        (("r", 0, 0, "g"), "xxxy"),
    ],
)
def test_the_layout_is_the_one_that_makes_a_surface(tmp_path, name, sources, layout):
    file, found = lint(write_dds(tmp_path / name, channels(rough(), *sources), "bc3_unorm"))
    assert (file["layout"], file["convention"], found) == (layout, "opengl", {})


def test_a_named_map_may_keep_masks_beside_x_in_alpha(tmp_path):
    image = channels(rough(), soft_mask(60, 15), "g", 40, "r")
    file, found = lint(write_dds(tmp_path / "a_normal.dds", image, "bc3_unorm"))
    assert (file["layout"], found) == ("dxt5nm", {})


def test_a_named_map_without_slopes_goes_by_its_fillers(tmp_path):
    ribs = materials.normal_maps(64, 64, 1)["ribs"]
    path = write_dds(tmp_path / "a_normal.dds", channels(ribs, 255, "g", 0, "r"), "bc3_unorm")
    file, found = lint(path)
    assert (file["layout"], found) == ("dxt5nm", {})


@pytest.mark.parametrize(
    ("sources", "words", "expected"),
    [
        (("g", "g", "g", "r"), NVTT_NORMAL_MAP, {}),
        (("r", "r", "r", "g"), NVTT_NORMAL_MAP, {"normal-swizzled": WARNING}),
        (("r", "g", "b", "a"), NVTT_NORMAL_MAP, {"normal-swizzled": WARNING}),
        ((255, "r", 0, "g"), NVTT_NORMAL_MAP, {"normal-xy-swapped": ERROR}),
        ((255, "r", 0, "g"), None, {"normal-xy-swapped": NOTE}),
    ],
)
def test_only_a_header_makes_a_layout_certain(tmp_path, sources, words, expected):
    found = said(write_dds(tmp_path / "a.dds", channels(rough(), *sources), "bc3_unorm", words))
    assert found == expected


def test_a_flow_map_is_no_swapped_normal_map(tmp_path):
    swirls = channels(rough(), "g", "r", 0, 255)
    assert said(write_dds(tmp_path / "a.dds", swirls, "bc5_unorm")) == {}
    assert said(write_dds(tmp_path / "a_normal.dds", swirls, "bc5_unorm")) == {
        "normal-xy-swapped": ERROR
    }


def test_an_untagged_3dc_file_may_hold_y_first(tmp_path):
    levels = [encode(mip, "bc5_unorm") for mip in mip_chain(rough()[..., [1, 0, 2, 3]])]
    path = tmp_path / "a_normal.dds"
    for words, severity in [({}, NOTE), ({88: b"A2XY"}, ERROR)]:
        path.write_bytes(patch(dds(b"ATI2", 128, 128, [levels]), words))
        assert said(path) == {"normal-xy-swapped": severity}


def test_a_swap_that_no_light_shows_is_a_note(tmp_path):
    faint = normal_map(0.02 * noise(128, 128, 1, 8))
    path = write_dds(tmp_path / "a_normal.dds", channels(faint, "g", "r", "b", "a"))
    assert said(path) == {"normal-xy-swapped": NOTE}


def premultiplied(image, alpha):
    return np.dstack([image[..., :3] * alpha[..., None] / 255, alpha])


NAMED = {
    "picture": (picture(), {"not-a-normal-map": NOTE}),
    "height-map": (channels(rough(), *[soft_mask()] * 3, 255), {"not-a-normal-map": NOTE}),
    "orange": (channels(rough(), 255, soft_mask(160, 8), 0, 255), {"not-a-normal-map": NOTE}),
    "blue-patches": (
        channels(rough(), 30 + 0.3 * rough()[..., 0], soft_mask(30, 20), 250, 255),
        {"not-a-normal-map": NOTE},
    ),
    "alpha-lost": (channels(rough(), 255, "g", 0, 255), {"normal-x-constant": ERROR}),
    "gamma": (materials.to_srgb(rough()), {"normal-gamma": ERROR}),
    "leaning": (bumps() - np.array([30, 30, 0, 0]), {"normal-lean": WARNING}),
    "leaning-flat": (np.full((8, 8, 4), (98, 98, 255, 255)), {"normal-lean": WARNING}),
    "times-alpha": (premultiplied(rough(), soft_mask()), {"normal-premultiplied": ERROR}),
    "soft-edge": (premultiplied(rough(), np.clip(soft_mask(500, 2000), 0, 255)), {}),
    "terrain": (bumps()[..., [0, 2, 1, 3]], {"normal-object-space": NOTE}),
    "black-and-white": (
        channels(rough(), *[255 * (soft_mask() > 150)] * 3, 255),
        {"not-a-normal-map": NOTE},
    ),
    "orange-ramp": (
        channels(rough(), 255, 64 + materials.grid(128, 128)[1], 0, 255),
        {"not-a-normal-map": NOTE},
    ),
    "object-space": (sphere(), {"normal-object-space": NOTE}),
    "data-in-blue": (materials.normal_maps(128, 128, 1)["data-in-blue"], {}),
    "grey-background": (materials.on_background(rough(), (214, 214, 214, 255), 1, 0.7), {}),
    "red-background": (materials.on_background(rough(), (200, 40, 40, 255), 1, 0.7), {}),
}


@pytest.mark.parametrize("kind", NAMED)
def test_what_is_named_as_a_normal_map_gets_a_verdict(tmp_path, kind):
    image, expected = NAMED[kind]
    file, found = lint(write_dds(tmp_path / "wall_norm.dds", [to_bytes(image)]))
    assert found == expected
    assert (file["role"] == "normal") == (expected != {"not-a-normal-map": NOTE})


def test_a_picture_under_a_normal_map_flag_gets_a_note(tmp_path):
    file, found = lint(write_dds(tmp_path / "a.dds", picture(), "bc3_unorm", NVTT_NORMAL_MAP))
    assert found == {"not-a-normal-map": NOTE} and "header" in file["findings"][0]["message"]


def test_a_bump_map_may_be_heights_or_normals(tmp_path):
    heights = channels(rough(), soft_mask(), 255, 0, 255)
    assert said(write_dds(tmp_path / "a_bump.dds", heights, "bc5_unorm")) == {}
    assert said(write_dds(tmp_path / "a_bump.dds", picture())) == {}
    y_lost = channels(rough(), "r", 255, 0, 255)
    assert said(write_dds(tmp_path / "a_bump.dds", y_lost, "bc5_unorm")) == {
        "normal-y-constant": ERROR
    }


@pytest.mark.parametrize(
    ("name", "image", "rule", "fmt"),
    [
        ("a_albedo", picture(), "linear-color", "bc7_srgb"),
        ("a_orm", materials.pictures(128, 128, 1)["orm"], "missing-channel", "bc7_unorm"),
    ],
)
def test_bc5_yields_to_a_name_unless_it_holds_normals(tmp_path, name, image, rule, fmt):
    path = tmp_path / f"{name}.ftex"
    file, found = lint(write_ftex(path, to_bytes(channels(image, "r", 255, 0, 255))))
    assert found == {rule: ERROR} and fmt in file["findings"][0]["fix"]
    assert said(write_ftex(path, bumps())) == {}


def test_a_picture_is_not_retagged_because_its_sidecar_says_normal_map(tmp_path):
    write_ftex(tmp_path / "old_norman_wall.ftex", picture(), "bc7_srgb")
    meta = sidecar("old_norman_wall.ktx2", normal_map=True) | {"source": "old_norman_wall.png"}
    put(tmp_path / "old_norman_wall.meta.json", meta)
    file, found = lint(tmp_path)
    assert found == {"not-a-normal-map": ERROR} and "rename" in file["findings"][0]["fix"]
    assert said(tmp_path, "--rule", "not-a-normal-map=off") == {}


def test_object_space_is_an_error_where_tangent_space_is_wanted(tmp_path):
    path = write_ftex(tmp_path / "head_normal.ftex", to_bytes(sphere()), "bc7_unorm")
    assert said(path) == {"normal-object-space": ERROR}


def test_a_few_tilted_facets_are_no_lean(tmp_path):
    x, _ = materials.grid(64, 64)
    image = np.where((x < 40)[..., None], tilted(bumps(64, 64), 0.5, 0), bumps(64, 64))
    assert said(write_ftex(tmp_path / "a.ftex", image)) == {}


def z_from_packed(image):
    flat = ((image[..., :2] / 255) ** 2).sum(2)
    return to_bytes(channels(image, "r", "g", 255 * np.sqrt(np.maximum(0, 1 - flat)), "a"))


def test_a_wrong_z_matters_where_it_may_be_read(tmp_path):
    image = z_from_packed(bumps())
    assert said(write_dds(tmp_path / "a_normal.dds", image)) == {"normal-length": WARNING}
    path = write_ftex(tmp_path / "a_normal.ftex", image, "bc7_unorm")
    assert said(path) == {"normal-length": NOTE}


def test_long_vectors_matter_where_z_is_rebuilt(tmp_path):
    image = to_bytes(channels((rough() - 127.5) * 2 + 127.5, "r", "g", 255, 255))
    assert said(write_dds(tmp_path / "a_normal.dds", [image])) == {"normal-length": NOTE}
    path = write_dds(tmp_path / "a_normal.dds", [image], "bc5_unorm")
    assert said(path) == {"normal-length": WARNING}


def test_gltf_reads_blue(tmp_path):
    Image.fromarray(to_bytes(channels(bumps(), "r", "g", 0, 255))).save(tmp_path / "a.png")
    put(tmp_path / "a.gltf", gltf({"normalTexture": {"index": 0}}, "a.png"))
    assert said(tmp_path) == {"normal-length": ERROR}


def blurred(mip):
    near = [np.roll(mip, (y, x), (0, 1)) for x in range(-4, 5) for y in range(-4, 5)]
    return 0.5 * np.mean(near, 0) + 0.5 * mip.mean((0, 1))


def photo():
    return mip_chain(picture())


def other_photo():
    return mip_chain(picture(seed=7))


def point_sampled(image):
    return [image[:: 2**n, :: 2**n] for n in range(8)]


def white_then_black():
    top = materials.pictures(128, 128, 1)["cut-out"]
    mips = mip_chain(np.where(top[..., 3:] == 0, np.uint8([255, 255, 255, 0]), top))
    return changed(mips, range(1, 8), lambda mip: mip * (mip[..., 3:] > 8))


def resized_by_alpha(resampling):
    """A small disc on a clear background. Pillow weights colours by alpha."""
    x, y = materials.grid(128, 128)
    inside = (np.hypot(x - 64, y - 64) < 24)[..., None]
    top = Image.fromarray(
        np.where(inside, np.uint8([230, 180, 90, 255]), np.uint8([255, 255, 255, 0]))
    )
    return [np.asarray(top.resize((128 >> level,) * 2, resampling)) for level in range(8)]


MIPS = {
    "red-for-blue": (
        changed(photo(), (1, 3, 5, 7), lambda mip: mip[..., [2, 1, 0, 3]]),
        ERROR,
        "red and blue exchanged",
    ),
    "upside-down": (changed(photo(), (0,), lambda mip: mip[::-1]), ERROR, "upside down"),
    "painted": (photo()[:1] + other_photo()[1:], WARNING, "something else"),
    "other-colour": (
        photo()[:1]
        + [mip[..., [1, 0, 0, 3]] // np.uint8([4, 1, 1, 1]) for mip in other_photo()[1:]],
        ERROR,
        "mip 1",
    ),
    "painted-then-black": (
        changed(photo()[:1] + other_photo()[1:], (4,), lambda mip: mip * [0, 0, 0, 1]),
        ERROR,
        "mip 4 (8x8) is black",
    ),
    "a-colour-for-each": (
        [
            np.full_like(mip, (200 * (n % 2), 50, 250 - 30 * n, 255))
            for n, mip in enumerate(photo())
        ],
        WARNING,
        "mip 1",
    ),
    "blurred": (changed(photo(), (1,), blurred)[:2], NOTE, "blurred"),
    "point-sampled": (point_sampled(normal_map(0.4 * noise(128, 128, 1, 3))), WARNING, "contrast"),
    "foreign-normals": (mip_chain(bumps())[:1] + mip_chain(bumps(seed=2))[1:], ERROR, "mip 1"),
    "fringe": (white_then_black(), WARNING, "fringe"),
    "fringe-on-a-short-outline": (resized_by_alpha(Image.BOX), WARNING, "fringe"),
    "black-out-of-sight": (resized_by_alpha(Image.BILINEAR), NOTE, "transparent"),
    "black-under-an-unused-alpha": (
        changed([mip * np.uint8([1, 1, 1, 0]) for mip in photo()], range(1, 8), np.zeros_like),
        ERROR,
        "black",
    ),
}
OF_NORMALS = {"point-sampled", "foreign-normals"}


@pytest.mark.parametrize("kind", MIPS)
def test_a_wrong_mip_is_named_and_weighed(tmp_path, kind):
    mips, severity, words = MIPS[kind]
    path = write_dds(tmp_path / "a.dds", mips)
    file, found = lint(path) if kind in OF_NORMALS else lint_in_gltf(tmp_path, mips)
    assert found == {"mip-mismatch": severity} and words in file["findings"][0]["message"]


def test_the_alpha_of_packed_data_hides_nothing(tmp_path):
    path = write_dds(tmp_path / "a.dds", resized_by_alpha(Image.BILINEAR))
    assert lint(path, "--role", "data")[1]["mip-mismatch"] != NOTE


@pytest.mark.parametrize("side", [64, 100])
def test_point_sampled_mips_are_never_an_error(tmp_path, side):
    images = materials.normal_maps(side, side, 2) | materials.pictures(side, side, 2)
    for name in images.keys() - {"checker", "lines"}:  # which may vanish altogether
        sides = [side >> level for level in range(side.bit_length())]
        mips = [
            np.array(Image.fromarray(images[name]).resize((n, n), Image.NEAREST)) for n in sides
        ]
        write_dds(tmp_path / f"{name}.dds", mips)
    assert [f["message"] for f in findings(tmp_path) if f["severity"] == ERROR] == []


def test_contrast_from_nowhere_shows_through_a_coarse_codec(tmp_path):
    _, y = materials.grid(256, 256)
    grooves = normal_map(1.5 * (abs(y % 32 - 1.5) < 1))
    mips = mip_chain(grooves)[:3] + [grooves[::8, ::8]]
    assert said(write_dds(tmp_path / "a_normal.dds", mips, "bc1_unorm")) == {
        "mip-mismatch": WARNING
    }


def test_a_block_of_three_hues_is_codec_error(tmp_path):
    image = np.full((64, 64, 4), (255, 150, 0, 255), np.uint8)
    image[16:24, 20:24], image[16:20, 16:20] = (255, 0, 0, 255), (255, 150, 200, 255)
    mips = mip_chain(image)[:2]
    mips[1][8:10, 8:10] = (255, 150, 0, 255)  # the hue that an encoder gives up
    assert said(write_dds(tmp_path / "a.dds", mips, "bc1_unorm")) == {}


def test_a_cube_may_be_blurred_but_not_stored_mip_by_mip(tmp_path):
    faces = [mip_chain(picture(64, 64, seed)) for seed in range(6)]
    path = tmp_path / "a.dds"
    sky = np.array([60, 90, 160, 255])
    lit = [changed(face, range(2, 7), lambda mip: to_bytes(0 * mip + sky)) for face in faces]
    chains = [[mip.tobytes() for mip in face] for face in lit]
    path.write_bytes(dds("rgba8_unorm", 64, 64, chains, cube=True))
    assert said(path) == {}

    by_mip = b"".join(face[level].tobytes() for level in range(7) for face in faces)
    path.write_bytes(path.read_bytes()[: -len(by_mip)] + by_mip)
    file, found = lint(path)
    assert found == {"mip-mismatch": WARNING} and "mip by mip" in file["findings"][0]["cause"]


@pytest.mark.parametrize(
    ("strength", "fmt", "severity"),
    [(0.5, "rgba8_unorm", NOTE), (1, "bc1_unorm", WARNING), (4, "bc1_unorm", WARNING)],
)
def test_srgb_drift_warns_from_three_codes(tmp_path, strength, severity, fmt):
    mips = filtered_chain(normal_map(strength * noise(256, 256, 1, 10)), extra="srgb")
    assert said(write_dds(tmp_path / "a_normal.dds", mips, fmt)) == {"mip-drift": severity}


def test_any_drift_of_vectors_that_nothing_explains_is_a_warning(tmp_path):
    mips = changed(
        mip_chain(normal_map(0.4 * noise(128, 128, 1, 12))),
        range(2, 8),
        lambda mip: mip - np.array([0, 5, 0, 0]),
    )
    file, found = lint(write_dds(tmp_path / "a_normal.dds", mips))
    assert found == {"mip-drift": WARNING} and "cause" not in file["findings"][0]


def test_renormalising_explains_a_drift(tmp_path):
    _, y = materials.grid(128, 128)
    shingles = tilted(normal_map(0 * y), 0, np.where(y % 4 < 3, 0.3, -3))
    for image in (shingles, tilted(normal_map(5 * noise(128, 128, 1, 10)), 0.25, 0.25)):
        mips = filtered_chain(image, extra="renormalised")
        assert np.abs(mips[4].mean((0, 1)) - image.mean((0, 1)))[:2].max() > 4
        assert said(write_dds(tmp_path / "a_normal.dds", mips)) == {}


def test_an_unknown_texture_of_vectors_may_be_renormalised(tmp_path):
    dome = tilted(normal_map(5 * noise(128, 128, 1, 10)), -3, 0)
    image = materials.on_background(to_bytes(dome), (0, 0, 0, 255), 1, 0.6)
    path = write_dds(tmp_path / "a.dds", filtered_chain(image, extra="renormalised"))
    assert said(path) == {"normal-lean": NOTE}


@pytest.mark.parametrize(
    ("mode", "extra", "expected"),
    [("MASK", None, {"alpha-coverage": WARNING}), ("MASK", "coverage", {}), ("BLEND", None, {})],
)
def test_a_cut_out_must_keep_its_coverage_under_a_mask(tmp_path, mode, extra, expected):
    image = channels(picture(), "r", "g", "b", 255 * (abs(noise(128, 128, 1, 12)) < 0.25))
    write_dds(tmp_path / "a.dds", filtered_chain(to_bytes(image), extra=extra), "bc3_unorm")
    material = {"alphaMode": mode, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    textures = [{"extensions": {"MSFT_texture_dds": {"source": 0}}}]
    put(tmp_path / "a.gltf", gltf(material, "a.dds", textures=textures))
    assert said(tmp_path) == expected


def test_a_waived_fault_leaves_no_false_one_behind(tmp_path):
    for name, (rule, make) in faults.FAULTS.items():
        if rule.startswith(("normal-", "not-")) and name != "snorm":
            (tmp_path / "a.ftex").write_bytes(make(rough()))
            assert ERROR not in said(tmp_path, "--rule", f"{rule}=off").values(), name
