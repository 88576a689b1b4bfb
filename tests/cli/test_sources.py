"""The comparison of a texture with its source image, through ftex-lint."""

import numpy as np
import pytest
from containers import dds
from materials import normal_maps
from PIL import Image
from projects import only_finding, put, sidecar, verdict
from textures import bumps, encode_bc5, noise, normal_map, picture, resize, to_bytes, write_ftex
from tools import CORPUS, needs_corpus, report, run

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


def test_a_flip_of_grain_too_fine_for_the_reduced_jpeg_is_found(check):
    grain = normal_map(noise(512, 512, 1, 1) * 0.05)
    assert check(grain, jpeg="baseline") is None
    assert "inverted" in words(check(grain, lambda image: image ^ FLIP, jpeg="baseline"))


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


def test_a_fault_that_the_image_has_too_is_to_be_mended_there(tmp_path):
    bent = to_bytes(255 * (bumps() / 255) ** 2.2)
    Image.fromarray(bent).save(tmp_path / "a.png")
    write_ftex(tmp_path / "a.ftex", bent)
    assert only_finding(tmp_path, "a.ftex")["fix"].startswith("a.png has the same fault")


def test_only_an_image_that_was_compared_is_edited_in_place(tmp_path):
    Image.fromarray(bumps() ^ FLIP).save(tmp_path / "a.png")
    write_ftex(tmp_path / "a.ftex", bumps() ^ FLIP)
    assert only_finding(tmp_path, "a.ftex")["fix"].startswith("mogrify ")
    assert only_finding(tmp_path, "--no-sources", "a.ftex")["fix"].startswith("basisu ")


def test_a_preview_is_not_taken_for_the_source(tmp_path):
    write_ftex(tmp_path / "a.ftex", bumps())
    assert run("dump", "a.ftex", "--view", "lit", "--out", "a.png", cwd=tmp_path).returncode == 0
    assert verdict(tmp_path, ".", notes=True) == (0, [("a.ftex", "not-checked")])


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


def test_padding_and_hidden_colour_are_no_mismatch(check):
    def padded(image):
        return np.pad(image, ((0, 3), (0, 3), (0, 0)), mode="edge")

    assert check(bumps(61, 61), padded) is None
    cutout = picture()
    cutout[:64, :, 3] = 0
    assert check(cutout, lambda image: image * (image[..., 3:] // 255), "bc7_srgb") is None
    assert check(cutout, lambda _: picture(), "bc7_srgb") is not None


@needs_corpus
def test_real_jpegs_match():
    files = report("lint", CORPUS / "chess")[1]["files"]
    assert [f for file in files for f in file["findings"] if "source" in f["rule"]] == []
