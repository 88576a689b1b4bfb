"""The comparison of a texture with its source image, through ftex-lint."""

import numpy as np
import pytest
from containers import dds, patch
from judging import write_dds
from materials import normal_maps, normalised, vectors_of
from mobile import encode_astc
from PIL import Image, ImageFilter, PngImagePlugin
from projects import lint, only_finding, put, sidecar, verdict
from textures import (
    bumps,
    encode,
    encode_bc5,
    noise,
    normal_map,
    picture,
    resize,
    to_blocks,
    to_bytes,
    write_ftex,
)
from tools import CORPUS, ROOT, needs_corpus, report, run

FLIP = np.uint8([0, 255, 0, 0])
JPEGS = {
    "baseline": {"quality": 92, "subsampling": 0},
    "progressive": {"quality": 92, "subsampling": 0, "progressive": True},
    "subsampled": {"quality": 70, "subsampling": 2, "progressive": True},
}


@pytest.fixture
def check(tmp_path):
    """Saves the image, makes the texture from it as it was saved, and returns the mismatch."""

    def compare(image, make=lambda same: same, fmt="bc5_unorm", jpeg=None):
        source = tmp_path / ("t.jpg" if jpeg else "t.png")
        Image.fromarray(image[..., :3] if jpeg else image).save(source, **JPEGS.get(jpeg, {}))
        write_ftex(tmp_path / "t.ftex", [make(np.array(Image.open(source).convert("RGBA")))], fmt)
        put(tmp_path / "t.meta.json", {"output": source.name, **sidecar("t.ktx2")})
        found = [f for file in report("lint", tmp_path)[1]["files"] for f in file["findings"]]
        rules = ("source-mismatch", "normal-y-foreign")
        return next((f for f in found if f["rule"] in rules), None)

    return compare


def words(finding):
    return f"{finding['message']} {finding.get('cause')}"


def moved(image, x, y, side, amount):
    changed = image.astype(int)
    changed[y : y + side, x : x + side, 0] += amount
    return to_bytes(changed)


@pytest.mark.parametrize("jpeg", [None, *JPEGS])
def test_noise_is_no_mismatch_but_a_flip_or_another_picture_is(check, jpeg):
    normals, colours = bumps(512, 512), picture(512, 512)
    assert check(normals, jpeg=jpeg) is None
    assert check(colours, fmt="bc7_srgb", jpeg=jpeg) is None
    assert "inverted" in words(check(normals, lambda image: image ^ FLIP, jpeg=jpeg))
    assert "reverse" in words(check(colours, lambda image: image[::-1], "bc7_srgb", jpeg))
    assert check(normals, lambda _: bumps(512, 512, seed=2), jpeg=jpeg)["severity"] == "error"


@pytest.mark.parametrize("jpeg", [None, "progressive"])
def test_a_small_edit_is_placed(check, jpeg):
    smooth = normal_map(noise(512, 512, 1, 40) * 2)
    finding = check(smooth, lambda image: moved(image, 200, 96, 8, 16), jpeg=jpeg)
    assert finding["region"] == {"x": 200, "y": 96, "width": 8, "height": 8}


@pytest.mark.parametrize("places", [[(8, 8), (480, 448)], [(8, 8), (104, 72)]], ids=["far", "near"])
def test_several_edits_are_each_placed(check, places):
    def edited(image):
        return moved(moved(image, *places[0], 8, 24), *places[1], 28, 48)

    finding = check(normal_map(noise(512, 512, 1, 40) * 2), edited)
    x, y = places[1]
    assert f"2 places (28x28 texels at {x},{y}; 8x8 at 8,8) differ" in finding["message"]
    assert finding["region"]["x"] + finding["region"]["width"] == x + 28


def test_edits_past_those_that_are_named_are_counted(check):
    def edited(image):
        for at in range(0, 448, 64):
            image = moved(image, at, at, 8, 24)
        return image

    message = check(normal_map(noise(512, 512, 1, 40) * 2), edited)["message"]
    assert "7 places (" in message and "and 3 more)" in message


def filtered(image, how):
    return np.array(Image.fromarray(image).filter(how))


def chequered(image):
    """Keeps the mean of every 2x2 cell, and so of a JPEG at any reduced scale."""
    rows, columns = np.indices(image.shape[:2])
    return to_bytes(image + np.int16([12, 12, 0, 0]) * (1 - 2 * ((rows + columns) % 2))[..., None])


@pytest.mark.parametrize("jpeg", JPEGS)
def test_a_change_of_fine_detail_shows_against_a_large_jpeg(check, jpeg):
    rough = normal_map(noise(512, 512, 1, 8))
    assert check(rough, lambda image: filtered(image, ImageFilter.GaussianBlur(2)), jpeg=jpeg)
    assert check(normal_map(noise(512, 512, 1, 24)), chequered, jpeg=jpeg)
    grain = normal_map(noise(512, 512, 1, 1) * 0.05)
    assert check(grain, jpeg=jpeg) is None
    assert "inverted" in words(check(grain, lambda image: image ^ FLIP, jpeg=jpeg))


def inverted(*channels):
    return lambda image: image ^ np.uint8([255 * (c in channels) for c in range(4)])


@pytest.mark.parametrize(
    ("fmt", "make", "said"),
    [
        ("bc5_unorm", inverted(0), "red (X) is inverted"),
        ("bc5_unorm", inverted(0, 1), "X and Y are both inverted"),
        ("bc5_unorm", lambda image: image[:, ::-1], "left and right"),
        ("bc5_unorm", lambda image: inverted(0)(image[:, ::-1]), "left and right"),
        ("bc5_unorm", lambda image: inverted(1)(image[::-1]), "reverse order"),
        ("bc7_srgb", inverted(0), "red is inverted"),
        ("bc7_srgb", inverted(2), "blue is inverted"),
        ("bc7_srgb", inverted(3), "alpha is inverted"),
        ("bc7_srgb", inverted(0, 1, 2), "negative"),
        ("bc7_srgb", lambda image: image[..., [2, 1, 0, 3]], "red and blue"),
        ("bc7_srgb", lambda image: image[..., [1, 0, 2, 3]], "red and green"),
        ("bc7_srgb", lambda image: image[..., [0, 2, 1, 3]], "green and blue"),
        ("bc7_srgb", lambda image: to_bytes(255 * (image / 255) ** [2.2, 2.2, 2.2, 1]), "gamma"),
    ],
)
def test_each_mistake_is_named_as_itself(check, fmt, make, said):
    image = bumps(128, 102) if fmt == "bc5_unorm" else picture(128, 102)
    image[..., 3] = 200
    finding = check(image, make, fmt)
    assert said in finding["message"]
    assert "DirectX" not in words(finding)


def test_another_picture_is_given_no_cause(check):
    stronger = normal_map(noise(128, 128, 5, 3) * 0.05)
    weaker = normal_map(noise(128, 128, 6, 3) * 0.022)
    assert "shows: normals differ" in check(stronger, lambda _: weaker)["message"]
    assert "shows: texels" in check(picture(), lambda _: picture(seed=7), "bc7_srgb")["message"]


def test_what_one_line_cannot_follow_is_noise(check):
    quilt = normal_maps(128, 128, 77)["egg-crate"]
    assert check(quilt, fmt="bc7_unorm") is None
    assert check(quilt, lambda image: np.roll(image, 2, 0), "bc7_unorm") is not None


def test_a_swap_on_a_very_smooth_map_is_found(check):
    faint = normal_map(noise(128, 128, 1, 12) * 0.06)
    assert "places" in words(check(faint, lambda image: image[..., [1, 0, 2, 3]]))


@pytest.mark.parametrize("jpeg", [None, "baseline"])
@pytest.mark.parametrize("strength", [0.5, 0.75, 0.88, 1.15, 1.3])
def test_a_change_of_strength_is_found(check, jpeg, strength):
    gentle = normal_map(noise(512, 512, 1, 24) * 1.5)
    finding = check(gentle, lambda image: to_bytes((image - 127.5) * strength + 127.5), jpeg=jpeg)
    assert "steeper or flatter" in words(finding)


def test_a_preview_is_not_taken_for_the_source(tmp_path):
    write_ftex(tmp_path / "a.ftex", bumps())
    assert run("dump", "a.ftex", "--view", "lit", "--out", "a.png", cwd=tmp_path).returncode == 0
    assert verdict(tmp_path, ".") == (0, [("a.ftex", "source-not-compared")])


def test_other_encoders_may_take_alpha_or_a_height_map(tmp_path):
    mask = to_bytes(128 + 40 * noise(128, 128, 9))
    alone = np.frombuffer(encode_bc5(np.dstack([mask] * 4)), np.uint8).reshape(-1, 16)[:, :8]
    put(tmp_path / "a.dds", dds("bc4_unorm", 128, 128, [[alone.tobytes()]]))
    Image.fromarray(np.dstack([picture()[..., :3], mask])).save(tmp_path / "a.png")
    put(tmp_path / "b_normal.dds", dds("bc5_unorm", 128, 128, [[encode_bc5(bumps())]]))
    Image.fromarray(mask).save(tmp_path / "b_normal.png")
    assert verdict(tmp_path, ".") == (0, [])
    Image.fromarray(np.dstack([picture()[..., :3], 255 - mask])).save(tmp_path / "a.png")
    assert verdict(tmp_path, ".") == (1, [("a.dds", "source-mismatch")])


def test_y_from_alpha_is_a_fault_unless_the_image_was_packed_that_way(check):
    def from_alpha(image):
        return image[..., [0, 3, 2, 3]]

    with_height = np.dstack([bumps()[..., :3], to_bytes(128 + 30 * noise(128, 128, 9))])
    assert check(with_height) is None
    assert check(with_height, from_alpha)["rule"] == "normal-y-foreign"
    assert check(bumps()[..., [0, 0, 0, 1]], from_alpha) is None


def in_linear_light(image, side):
    return to_bytes(255 * resize((image / 255) ** 2.2, side, side) ** (1 / 2.2))


def renormalised(image, side):
    vectors = resize(image, side, side)[..., :3] - 127.5
    vectors *= 127.5 / np.linalg.norm(vectors, axis=2, keepdims=True)
    return to_bytes(np.dstack([vectors + 127.5, np.full((side, side), 255)]))


@pytest.mark.parametrize(("side", "jpeg"), [(512, "baseline"), (96, "subsampled"), (300, None)])
def test_a_shrunk_source_matches(check, side, jpeg):
    def shrunk(image):
        return to_bytes(resize(image, side, side, Image.LANCZOS))

    rough, speckled = normal_map(noise(768, 768, 1, 5) * 3), picture(768, 768)
    speckled[::2, ::2, :3] //= 4
    assert check(rough, shrunk, jpeg=jpeg) is None
    assert check(rough, lambda image: renormalised(image, side), jpeg=jpeg) is None
    assert check(speckled, lambda image: in_linear_light(image, side), "bc7_srgb", jpeg) is None
    assert check(bumps(768, 768), lambda image: shrunk(image) ^ FLIP, jpeg=jpeg) is not None


def test_an_edit_is_placed_in_a_large_texture_that_was_shrunk_in_linear_light(check):
    speckled = picture(1280, 1280)
    speckled[::2, ::2, :3] //= 4

    def made(image):
        return moved(in_linear_light(image, 640), 320, 480, 16, -100)

    region = check(speckled, made, "bc7_srgb")["region"]
    assert region == {"x": 320, "y": 480, "width": 16, "height": 16}


def test_padding_and_hidden_colour_are_no_mismatch(check):
    def padded(image):
        return np.pad(image, ((0, 3), (0, 3), (0, 0)), mode="edge")

    assert check(bumps(61, 61), padded) is None
    cutout = picture()
    cutout[:64, :, 3] = 0
    assert check(cutout, lambda image: image * (image[..., 3:] // 255), "bc7_srgb") is None
    assert check(cutout, lambda _: picture(), "bc7_srgb") is not None


def test_a_master_is_shrunk_as_the_pipeline_does_it(check):
    def by_pillow(image):
        return np.array(Image.fromarray(image).resize((125, 95), Image.LANCZOS))

    assert check(bumps(500, 380), by_pillow) is None
    assert "inverted" in words(check(bumps(500, 380), lambda image: by_pillow(image) ^ FLIP))
    grille = picture(500, 380)
    grille[::2] = 255, 255, 255, 0
    assert check(grille, by_pillow, "bc7_srgb") is None


def test_a_jpeg_that_was_decoded_small_gets_a_second_look(check):
    stripes = picture(512, 512)
    stripes[..., :3] = (128 + 125 * np.sin(np.arange(512) * 2 * np.pi / 4.7))[:, None, None]

    def shrunk(image):
        return to_bytes(resize(image, 64, 64, Image.LANCZOS))

    assert check(stripes, shrunk, "bc7_srgb", "baseline") is None


def test_vectors_may_be_renormalised_at_the_same_size(check):
    short = to_bytes((normal_map(noise(128, 128, 1, 12) * 4) - 127.5) * [0.7, 0.7, 0.7, 1] + 127.5)
    assert check(short, lambda image: renormalised(image, 128)) is None


def test_a_tiny_image_may_be_padded_to_a_block(check):
    flat = np.full((1, 1, 4), [200, 60, 30, 255], np.uint8)
    assert check(flat, lambda image: np.tile(image, (4, 4, 1)), "bc7_srgb") is None
    assert check(flat, lambda _: picture(4, 4), "bc7_srgb") is not None


def from_xy(x, y):
    """Each is an offset from flat, for 64x64 texels."""
    x, y = (np.broadcast_to(offset, (64, 64)) for offset in (x, y))
    return to_bytes(np.dstack([128 + x, 128 + y, np.full((64, 64, 2), 255)]))


RAMP = np.tile([-24, -8, 8, 24], 16)
BOARD = 1 - 2 * (np.indices((64, 64)).sum(0) % 2)
BLOCK_BOARD = 1 - 2 * ((np.indices((64, 64)) // 4).sum(0) % 2)


def test_two_roundings_are_noise(check):
    assert check(from_xy(0, 0), lambda _: from_xy(2 * BOARD, 0)) is None
    assert check(from_xy(0, 0), lambda _: from_xy(3 * BOARD, 0)) is not None


def test_a_speck_does_not_excuse_itself(check):
    gentle = normal_map(noise(64, 64, 1, 40) * 0.2)
    assert check(gentle, lambda image: moved(image, 9, 9, 1, 70))["region"]["x"] == 8


def test_a_block_of_steep_contrast_has_more_room(check):
    image = from_xy(RAMP, 0)
    image[8:12, 8:12, 0] = 110 + 80 * BOARD[:4, :4]
    assert check(image, lambda same: moved(same, 8, 8, 4, 35)) is None
    assert check(image, lambda same: moved(same, 16, 8, 4, 35)) is not None


def test_an_encoder_that_is_coarse_everywhere_earns_its_worst_block_more_room(check):
    image = from_xy(RAMP, 0)
    assert check(image, lambda _: moved(from_xy(RAMP + 8 * BLOCK_BOARD, 0), 0, 0, 4, 10)) is None
    assert check(image, lambda same: moved(same, 0, 0, 4, 18)) is not None


def test_an_encoder_of_one_line_may_give_up_y_within_a_block(check):
    broad = 10 * BLOCK_BOARD
    image, coarse = from_xy(RAMP, broad + 0.8 * RAMP), from_xy(RAMP, broad)
    assert check(image, lambda _: coarse, "bc7_unorm") is None
    assert check(image, lambda _: coarse, "bc5_unorm") is not None


def test_an_encoder_may_flatten_a_faint_channel(check):
    assert check(from_xy(RAMP, 5 * BOARD), lambda _: from_xy(RAMP, 0)) is None


def test_a_soft_filter_is_no_change_of_strength(check):
    waves = from_xy(30 * np.sin(np.arange(64) * 2 * np.pi / 8), 0)
    assert check(waves, lambda image: to_bytes(resize(image, 32, 32, Image.BILINEAR))) is None


def encode_bc1(image, cut=None):
    """Fits each block's main axis. Where `cut` is true, the texel is transparent."""
    blocks = to_blocks(image)[..., :3].astype(float)
    cut = np.zeros(image.shape[:2], bool) if cut is None else cut
    clear = to_blocks(np.dstack([cut] * 4))[..., 0].astype(bool)
    mean = blocks.mean(1, keepdims=True)
    axis = np.linalg.svd(blocks - mean)[2][:, :1]
    along = ((blocks - mean) * axis).sum(2, keepdims=True)
    ends = mean + axis * np.stack([along.max(1), along.min(1)], 1)
    ends = np.rint(np.clip(ends, 0, 255) * [31, 63, 31] / 255).astype(int)
    codes = ends @ [2048, 32, 1]
    turned = (codes[:, 0] < codes[:, 1]) != clear.any(1)
    ends[turned], codes[turned] = ends[turned, ::-1], codes[turned, ::-1]
    four = (codes[:, 0] > codes[:, 1])[:, None]
    mix = np.where(four, [0, 1, 1 / 3, 2 / 3], [0, 1, 1 / 2, 1 / 2])[..., None]
    palette = (ends[:, :1] * (1 - mix) + ends[:, 1:] * mix) * 255 / [31, 63, 31]
    nearest = ((blocks[:, :, None] - palette[:, None]) ** 2).sum(3).argmin(2)
    indices = np.where(clear, 3, nearest) @ 4 ** np.arange(16)
    return np.stack([codes @ [1, 65536], indices], 1).astype("<u4").tobytes()


def encode_bc3(image):
    alpha = np.frombuffer(encode_bc5(image[..., [3, 3]]), "V8")[::2]
    return np.stack([alpha, np.frombuffer(encode_bc1(image), "V8")], 1).tobytes()


@pytest.fixture
def beside(tmp_path):
    """Puts a DDS beside an image that only shares its name. Returns the source rules' finding."""

    def compare(image, blocks, fmt="bc1_unorm", size=None, name="wall.png", **saving):
        for old in tmp_path.iterdir():
            old.unlink()
        opaque = (image[..., 3] == 255).all()
        Image.fromarray(image[..., :3] if opaque else image).save(tmp_path / name, **saving)
        width, height = size or image.shape[1::-1]
        put((tmp_path / name).with_suffix(".dds"), dds(fmt, width, height, [[blocks]]))
        files = [file for path, file in lint(tmp_path, ".")[1].items() if path.endswith(".dds")]
        found = [f for f in files[0]["findings"] if f["rule"].startswith("source-")]
        return (found[0]["severity"], found[0]["message"]) if found else None

    return compare


def test_a_namesake_that_shows_other_art_is_a_note(beside):
    severity, message = beside(picture(), encode_bc1(picture(seed=7)))
    assert severity == "note" and "another picture" in message
    dark = np.uint8([12, 12, 12, 1])
    assert (
        beside(picture() // dark, encode(picture(seed=7) // dark, "bc7"), "bc7_unorm")[0] == "note"
    )
    repainted = to_bytes(picture() + np.int16([10, 10, 10, 0]))
    assert beside(picture(), encode(repainted, "bc7"), "bc7_unorm")[0] == "note"
    nearly_opaque = picture() - np.uint8([0, 0, 0, 1])
    assert beside(nearly_opaque, encode_bc1(picture(seed=7)))[0] == "note"


def test_a_namesake_that_shows_nearly_the_same_is_the_source(beside):
    assert beside(picture(), encode_bc1(moved(picture(), 40, 40, 16, 90)))[0] == "error"
    assert beside(picture(), encode_bc1(picture()[:, ::-1]))[0] == "error"
    lighter = to_bytes(picture() + np.int16([6, 6, 6, 0]))
    assert beside(picture(), encode(lighter, "bc7"), "bc7_unorm")[0] == "error"


@pytest.mark.parametrize("height", [128, 102])
def test_a_namesake_may_be_the_other_way_up(beside, height):
    def normals(texels):
        return beside(bumps(128, height), encode_bc5(texels), "bc5_unorm", name="wall_normal.png")

    upright = picture(128, height)
    assert beside(upright, encode_bc1(upright[::-1])) is None
    assert normals(bumps(128, height)[::-1]) is None
    assert normals(bumps(128, height)[::-1] ^ FLIP) is None
    assert "green (Y) is inverted" in normals(bumps(128, height) ^ FLIP)[1]
    severity, message = beside(upright, encode_bc1(upright[::-1, :, [2, 1, 0, 3]]))
    assert severity == "error" and "bottom-up: red and blue" in message
    severity, message = beside(upright, encode_bc1(moved(upright[::-1], 40, 8, 16, 90)))
    assert severity == "warning" and "at 40,8" in message


def test_a_namesake_may_have_been_premultiplied_in_linear_light(beside):
    glass = picture()
    glass[..., 3] = 64 + np.arange(128)
    light = ((glass[..., :3] / 255 + 0.055) / 1.055) ** 2.4 * (glass[..., 3:] / 255)
    texels = np.dstack([to_bytes(255 * (1.055 * light ** (1 / 2.4) - 0.055)), glass[..., 3]])
    assert beside(glass, encode(texels, "bc7"), "bc7_srgb") is None


@pytest.mark.parametrize(
    ("gamma", "srgb", "is_named"), [(1, False, True), (1 / 1.5, False, True), (1, True, False)]
)
def test_a_gamma_chunk_that_was_applied_is_named(beside, gamma, srgb, is_named):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", round(gamma * 100_000).to_bytes(4, "big"))
    if srgb:
        chunks.add(b"sRGB", b"\0")
    converted = to_bytes(255 * (picture() / 255) ** (1 / (2.2 * gamma)))
    assert beside(picture(), encode(picture(), "bc7"), "bc7_srgb", pnginfo=chunks) is None
    severity, message = beside(picture(), encode(converted, "bc7"), "bc7_srgb", pnginfo=chunks)
    assert severity == "error" and ("gAMA chunk" in message) == is_named


def test_a_namesake_may_have_been_premultiplied(beside, check):
    def multiplied(image):
        return np.dstack([to_bytes(image[..., :3] * (image[..., 3:] / 255)), image[..., 3]])

    glass = picture()
    glass[..., 3] = 128
    assert beside(glass, encode(multiplied(glass), "bc7"), "bc7_unorm") is None
    assert check(glass, multiplied, "bc7_srgb") is not None


def test_shrinking_by_alpha_is_not_taken_for_gamma(beside):
    grille = np.zeros((128, 128, 4), np.uint8)
    grille[1::2] = 140, 140, 140, 255
    shrunk = np.array(Image.fromarray(grille).resize((64, 64), Image.LANCZOS))
    assert beside(grille, encode_bc3(shrunk), "bc3_unorm", (64, 64)) is None


def test_the_fourth_byte_of_a_plain_bmp_may_be_alpha_or_padding(beside):
    def against_bmp(texels):
        return beside(image, encode(texels, "bc7"), "bc7_unorm", name="wall.bmp")

    image = picture()
    image[..., 3] = 2 * np.arange(128)
    assert against_bmp(image) is None
    assert against_bmp(picture()) is None
    assert against_bmp(moved(picture(), 0, 8, 8, 60))[0] == "error"


def test_etc1s_keeps_one_hue_in_a_block(tmp_path):
    texture = put(tmp_path / "wall.ktx2", next(ROOT.glob("tests/data/basis/*etc1s*color*.ktx2")))
    run("dump", texture, "--view", "raw", "--out", tmp_path / "decoded.png")
    decoded = np.array(Image.open(tmp_path / "decoded.png").convert("RGB"))
    board = 1 - 2 * (np.indices(decoded.shape[:2]).sum(0) % 2)[..., None]
    for pattern, compared in ([30, -30, 0], True), ([30, 30, 30], False):
        Image.fromarray(to_bytes(decoded + board * pattern)).save(tmp_path / "wall.png")
        found = lint(tmp_path, "wall.ktx2")[1]["wall.ktx2"]["findings"]
        assert compared != any(finding["rule"].startswith("source-") for finding in found)


@pytest.mark.parametrize(
    ("part", "change", "is_noise"),
    [
        (np.s_[8:16:4, 8:20], [170, -65, 0], True),
        (np.s_[8:16:4, 8:20], [120, 120, 120], False),
        (np.s_[8:16, 8:20], [170, -65, 0], False),
    ],
    ids=["lines of another hue", "lighter lines", "a patch of another hue"],
)
def test_etc1s_loses_fine_detail_of_hue(tmp_path, part, change, is_noise):
    texture = put(tmp_path / "wall.ktx2", ROOT / "tests/data/basis/etc1s-color.ktx2")
    run("dump", texture, "--view", "raw", "--out", tmp_path / "decoded.png")
    image = np.array(Image.open(tmp_path / "decoded.png").convert("RGB")).astype(int)
    image[part] += change
    Image.fromarray(to_bytes(image)).save(tmp_path / "wall.png")
    found = lint(tmp_path, "wall.ktx2")[1]["wall.ktx2"]["findings"]
    assert is_noise != any(finding["rule"].startswith("source-") for finding in found)


def test_the_noise_of_an_earlier_codec_is_allowed_if_the_sidecar_names_it(tmp_path):
    blotches = 1 - 2 * ((np.indices((128, 128)) // 4).sum(0) % 2)[..., None]
    Image.fromarray(picture()).save(tmp_path / "t.png")
    write_ftex(tmp_path / "t.ftex", to_bytes(picture() + blotches * [8, -8, 8, 0]), "bc7_srgb")
    for codec, is_stale in ("uastc", True), ("etc1s", False):
        put(tmp_path / "t.meta.json", {"output": "t.png", **sidecar("t.ktx2", codec=codec)})
        assert (("t.ftex", "source-mismatch") in verdict(tmp_path, "t.ftex")[1]) == is_stale


@pytest.fixture
def astc(tmp_path):
    """Encodes the first picture, declares the second its source, and returns any mismatch."""

    def compare(made_from, image, size, *options, name="wall_normal"):
        put(tmp_path / ".ftex-lint.json", {"sources": [{"source_dir": "art", "output_dir": "."}]})
        source = put(tmp_path / f"art/{name}.png", b"")
        Image.fromarray(made_from[..., :3]).save(source)
        texture = encode_astc(source, tmp_path / f"{name}.astc", size, *options).name
        Image.fromarray(image[..., :3]).save(source)
        found = lint(tmp_path, texture)[1][texture]["findings"]
        return next((f["message"] for f in found if f["rule"].startswith("source-")), None)

    return compare


@pytest.mark.parametrize("size", ["5x4", "6x6", "10x8", "12x12"])
def test_noise_is_gauged_over_the_codecs_own_blocks(astc, size):
    plates = normal_map(np.clip(noise(130, 100, 1, 10) * 40, -1, 1))
    assert astc(plates, plates, size) is None
    assert astc(plates, plates, size, "-normal") is None
    assert "green (Y) is inverted" in astc(plates, plates ^ FLIP, size)
    edited = moved(moved(from_xy(0, 0), 0, 0, 14, 80), 50, 50, 14, 80)
    assert astc(from_xy(0, 0), edited, size) is not None


def grain(seed):
    return from_xy(6 * noise(64, 64, seed, 0.7), 6 * noise(64, 64, seed + 1, 0.7))


def test_a_coarse_codec_does_not_let_one_grain_pass_for_another(astc):
    assert astc(grain(1), grain(1), "12x12") is None
    assert astc(grain(1), grain(1), "6x6") is None
    assert astc(grain(1), grain(5), "6x6") is not None


def test_grey_with_alpha_may_hold_x_and_y_in_either_order(beside):
    for order in [0, 0, 0, 1], [1, 1, 1, 0]:
        ribs = from_xy(RAMP, 0)
        assert (
            beside(ribs, encode_bc3(ribs[..., order]), "bc3_unorm", name="wall_normal.png") is None
        )


def test_only_a_normal_map_may_be_packed_as_grey_with_alpha(tmp_path):
    put(tmp_path / ".ftex-lint.json", {"sources": [{"source_dir": "art", "output_dir": "."}]})
    (tmp_path / "art").mkdir()
    for image, is_mismatch in (bumps(), False), (picture(), True):
        Image.fromarray(image[..., :3]).save(tmp_path / "art/a.png")
        write_dds(tmp_path / "a.dds", image[..., [0, 0, 0, 1]], "bc7_unorm")
        found = verdict(tmp_path, "a.dds", "--role", "data")[1]
        assert (("a.dds", "source-mismatch") in found) == is_mismatch


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (BOARD - (BOARD < 0), "green-flipped"),
        (np.minimum(BLOCK_BOARD, 0), "green-flipped"),
        (0, "reencoded"),
    ],
    ids=["within blocks", "between blocks", "flat"],
)
def test_an_exact_flip_is_named_below_rounding(tmp_path, y, cause):
    image = from_xy(0, y)
    write_dds(tmp_path / "a_normal.dds", image, "bc5_unorm")
    write_dds(tmp_path / "b_normal.dds", image ^ FLIP, "bc5_unorm")
    (pair,) = report("diff", tmp_path / "a_normal.dds", tmp_path / "b_normal.dds")[1]["pairs"]
    assert pair["cause"] == cause


def test_a_flip_is_seen_through_an_encoder_that_normalises(tmp_path):
    image = to_bytes((bumps() - 127.5) * [0.6, 2, 0.5, 1] + 127.5)
    Image.fromarray(image).save(tmp_path / "wall_normal.png")
    write_dds(tmp_path / "wall_normal.dds", normalised(vectors_of(image) * [1, -1, 1]), "bc5_unorm")
    assert "green (Y) is inverted" in only_finding(tmp_path, "wall_normal.dds")["message"]


def test_a_namesake_jpeg_may_be_a_copy_of_the_source(beside):
    def against_jpeg(image, texels, name):
        fmt = "bc5_unorm" if "normal" in name else "bc7_unorm"
        return beside(image, encode(texels, fmt), fmt, name=name, quality=85, subsampling=2)

    corners = np.random.default_rng(1).integers(0, 2, (16, 16, 4), np.uint8) * 255
    tiles = corners.repeat(8, 0).repeat(8, 1) | np.uint8([0, 0, 0, 255])
    assert against_jpeg(tiles, tiles, "wall.jpg") is None
    rough = normal_map(noise(128, 128, 1, 2) * 0.1)
    assert against_jpeg(rough, rough, "wall_normal.jpg") is None
    rough = normal_map(noise(128, 128, 1, 6) * 0.6)
    assert "green (Y) is inverted" in against_jpeg(rough, rough ^ FLIP, "wall_normal.jpg")[1]


def test_three_hues_in_a_block_are_the_codecs_error(beside):
    def confetti(seed):
        hues = np.uint8([[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]])
        return hues[np.random.default_rng(seed).integers(0, 3, (64, 64))]

    assert beside(confetti(1), encode_bc1(confetti(1))) is None
    shuffled = confetti(1)[:, np.arange(64) ^ 1]
    assert beside(confetti(1), encode_bc1(shuffled))[0] == "note"
    patched = np.full((64, 64, 4), 255, np.uint8)
    patched[:8, :8] = confetti(1)[:8, :8]
    assert beside(patched, encode_bc1(patched)) is None


def test_blur_is_not_excused_as_the_codecs_error(beside):
    grain = to_bytes(128 + noise(128, 128, 1, 1)[..., None] * [40, 40, 40, 0] + [0, 0, 0, 127])
    soft = to_bytes((grain - 128.0) * [0.3, 0.3, 0.3, 1] + 128)
    assert beside(grain, encode_bc1(soft)) is not None


def test_a_hasty_bc1_encoder_may_ruin_one_block(beside):
    def ruined(count):
        return patch(encode_bc1(picture()), {8 * (100 + n): 0 for n in range(count)})

    assert beside(picture(), ruined(1)) is None
    assert beside(picture(), ruined(2))[0] == "error"


@pytest.mark.parametrize(("codes", "severity"), [(60, "warning"), (110, "error")])
def test_scattered_blocks_a_little_off_may_be_the_encoder_s(beside, codes, severity):
    image = picture() // np.uint8([2, 2, 2, 1])
    missed = image.copy()
    for at in 4, 60, 120:
        missed[at : at + 4, at : at + 4, 1] += codes
    assert beside(image, encode_bc1(missed))[0] == severity


def test_black_that_became_a_hole_is_a_warning(beside):
    def with_holes(side):
        image, cut = picture(), np.zeros((128, 128), bool)
        cut[16 : 16 + side, 32 : 32 + side] = True
        image[cut] = 0, 0, 0, 255
        return beside(image, encode_bc1(image, cut))

    severity, message = with_holes(20)
    assert severity == "warning" and "400 texels that are opaque" in message
    assert with_holes(4) is None


def leaves(color):
    image = picture()
    image[..., :3] = color
    image[..., 3] = to_bytes(128 + 300 * noise(128, 128, 3, 6))
    return image


@pytest.mark.parametrize("color", [0, (40, 160, 30)])
def test_the_outline_of_a_cutout_counts(beside, color):
    image = leaves(color)
    for level in 1, 128, 255:
        assert beside(image, encode_bc1(image, image[..., 3] < level)) is None
    assert beside(image, encode_bc1(image)) is None
    severity, message = beside(image, encode_bc1(image, image[:, ::-1, 3] < 128))
    assert severity == "error" and "left and right" in message


def test_a_shrunk_cutout_may_be_cut_by_another_filter(beside):
    image = leaves((40, 160, 30))
    image[..., 3] = 255 * (np.arange(128) >= 64)
    shrunk = to_bytes(resize(image, 64, 64, Image.BILINEAR))
    shrunk[:, :34, 3] = np.minimum(shrunk[:, :34, 3], 254)
    assert beside(image, encode_bc1(shrunk, shrunk[..., 3] < 255), size=(64, 64)) is None


def test_mirrored_pinholes_are_a_moved_outline(beside):
    image = np.full((128, 128, 4), 255, np.uint8)
    image[1::8, 1::8, 3] = 0
    assert beside(image, encode_bc1(image[:, ::-1], image[:, ::-1, 3] == 0))[0] == "error"


@pytest.mark.parametrize(("change", "are_edits"), [(0, True), (25, False)])
def test_a_change_of_the_whole_is_not_called_an_edit(beside, change, are_edits):
    grainy = to_bytes(picture() + (change + noise(128, 128, 4, 1)[..., None] * 6) * [1, 1, 1, 0])
    worse = moved(moved(grainy, 8, 8, 4, 90), 48, 48, 4, 90)
    assert ("2 places" in beside(picture(), encode_bc1(worse))[1]) == are_edits


def test_an_image_may_be_packed_as_its_texture_is(beside):
    packed = bumps()[..., [3, 1, 2, 0]]
    assert beside(packed, encode_bc3(packed), "bc3_unorm", name="wall_normal.png") is None


def test_coarse_rounding_of_a_flat_map_is_no_swap(beside):
    image, texels = from_xy(0, 4), from_xy(4, 2)
    image[0, 0, 0] += 14
    assert beside(image, encode_bc1(texels), name="wall_normal.png") is None


def test_holes_are_told_from_a_moved_outline_when_alpha_holds_a_mask(beside):
    image, cut = picture(), np.zeros((128, 128), bool)
    cut[16:32, 32:48] = True
    image[cut], image[64:, :, 3] = (0, 0, 0, 255), 0
    assert beside(image, encode_bc1(image, cut))[0] == "warning"


def loss_of(folder, image, texels, fmt, *args):
    Image.fromarray(image).save(folder / "t.png")
    write_ftex(folder / "t.ftex", [texels], fmt)
    status, files = lint(folder, "t.ftex", *args)
    found = [f["rule"] for f in files["t.ftex"]["findings"] if f["severity"] == "error"]
    assert status == bool(found)
    return files["t.ftex"]["source"], found


def test_the_loss_is_that_of_ftex_diff_and_can_be_gated(tmp_path):
    normals = bumps()
    loss, found = loss_of(tmp_path, normals, normals, "bc5_unorm")
    (mip,) = report("diff", tmp_path / "t.png", tmp_path / "t.ftex")[1]["pairs"][0]["mips"]
    assert not found and loss["scale"] == 1
    assert loss["mean_deg"] == pytest.approx(mip["mean_deg"], abs=0.01)
    assert loss["p99_deg"] == pytest.approx(mip["p99_deg"], abs=0.01)
    for factor, expected in (0.9, ["compression-loss"]), (1.1, []):
        limit = "--max-mean", factor * loss["mean_deg"], "--min-psnr", 99
        assert loss_of(tmp_path, normals, normals, "bc5_unorm", *limit)[1] == expected
    stale = loss_of(tmp_path, normals, bumps(seed=2), "bc5_unorm", "--max-mean", 0.01)
    assert stale[1] == ["source-mismatch"]


def test_the_loss_of_a_picture_leaves_out_what_is_hidden(tmp_path):
    cutout = picture()
    cutout[:64, :, 3] = 0
    texels = cutout * (cutout[..., 3:] // 255)
    loss, _ = loss_of(tmp_path, cutout, texels, "bc7_srgb")
    assert loss["psnr_db"] > 35
    for step, expected in (1, ["compression-loss"]), (-1, []):
        limit = "--min-psnr", loss["psnr_db"] + step
        assert loss_of(tmp_path, cutout, texels, "bc7_srgb", *limit)[1] == expected
    shrunk = to_bytes(resize(picture(), 32, 32, Image.LANCZOS))
    assert loss_of(tmp_path, picture(), shrunk, "bc7_srgb")[0]["scale"] == 0.25


@pytest.mark.parametrize(
    ("name", "quality", "found"),
    [("a_normal.jpg", 30, ["compression-loss"]), ("a_normal.jpg", 60, []), ("a_color.jpg", 30, [])],
)
def test_a_coarse_jpeg_normal_map_is_a_warning(tmp_path, name, quality, found):
    image = bumps() if "normal" in name else picture()
    Image.fromarray(image[..., :3]).save(tmp_path / name, quality=quality)
    assert verdict(tmp_path, name) == (0, [(name, rule) for rule in found])
    assert not found or "quality 30" in only_finding(tmp_path, name)["message"]


def test_a_baseline_waives_one_stale_picture_and_not_the_next(tmp_path):
    def gate(seed, *args):
        Image.fromarray(picture(seed=seed)).save(tmp_path / "t.png")
        return run("lint", "t.ftex", *args, cwd=tmp_path).returncode

    write_ftex(tmp_path / "t.ftex", picture(), "bc7_srgb")
    for first, second in (3, 5), (5, 3):
        gate(first, "--write-baseline", "known.json")
        assert gate(first, "--baseline", "known.json") == 0
        assert gate(second, "--baseline", "known.json") == 1


@needs_corpus
def test_real_jpegs_match_until_they_are_blurred(tmp_path):
    files = report("lint", CORPUS / "chess")[1]["files"]
    assert [f for file in files for f in file["findings"] if "source" in f["rule"]] == []
    put(tmp_path / "Knight_normal.ftex", CORPUS / "chess/Knight_normal.ftex")
    blurred = Image.open(CORPUS / "chess/Knight_normal.jpg").filter(ImageFilter.GaussianBlur(2))
    blurred.save(tmp_path / "Knight_normal.jpg", quality=95)
    assert verdict(tmp_path, ".") == (1, [("Knight_normal.ftex", "source-mismatch")])


def test_a_flat_map_is_not_taken_for_its_namesake_flattened(tmp_path):
    write_dds(tmp_path / "a_n.dds", normal_map(np.zeros((128, 128))), "bc5_unorm")
    Image.fromarray(bumps()).save(tmp_path / "a_n.png")
    assert verdict(tmp_path, ".") == (0, [])


def test_a_flat_normal_map_is_no_height_map(tmp_path):
    put(tmp_path / ".ftex-lint.json", {"sources": [{"source_dir": "art", "output_dir": "."}]})
    write_dds(tmp_path / "a_n.dds", bumps(), "bc5_unorm")
    (tmp_path / "art").mkdir()
    Image.new("RGB", (128, 128), (128, 128, 255)).save(tmp_path / "art/a_n.png")
    assert verdict(tmp_path, ".") == (1, [("a_n.dds", "source-mismatch")])
