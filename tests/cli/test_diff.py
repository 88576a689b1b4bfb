"""ftex-diff's measures, tolerances and causes."""

import json

import jsonschema
import numpy as np
import pytest
from PIL import Image
from projects import fmat, put
from textures import (
    bumps,
    mip_chain,
    noise,
    normal_map,
    picture,
    read_ftex,
    resize,
    to_bytes,
    write_ftex,
)
from tools import CASES, CORPUS, ROOT, needs_corpus, report, run

SCHEMA = json.loads((ROOT / "docs/ftex-diff.schema.json").read_text())
ENCODE = ("--tolerance", "encode")


def pair(*args):
    status, result = report("diff", *args)
    jsonschema.validate(result, SCHEMA)
    (only,) = result["pairs"]
    assert status == (only["status"] not in ("same", "within"))
    return only


def verdict(*args):
    only = pair(*args)
    return only["status"], only["cause"]


def angles(a, b):
    def vectors(image):
        x, y = image[..., 0] / 127.5 - 1, image[..., 1] / 127.5 - 1
        vector = np.dstack([x, y, np.sqrt(np.maximum(0, 1 - x * x - y * y))])
        return vector / np.linalg.norm(vector, axis=2, keepdims=True)

    return np.degrees(np.arccos(np.clip((vectors(a) * vectors(b)).sum(2), -1, 1)))


def box_of(mask):
    rows, columns = np.nonzero(mask)
    x, y = int(columns.min()), int(rows.min())
    return {"x": x, "y": y, "width": columns.max() + 1 - x, "height": rows.max() + 1 - y}


def with_channel(image, channel, values):
    changed = image.copy()
    changed[..., channel] = values
    return changed


def with_patch(image, x, y, side, amount):
    changed = image.astype(int)
    changed[y : y + side, x : x + side, 0] += amount
    return to_bytes(changed)


@pytest.fixture
def files(tmp_path):
    def write(golden, new, fmt="bc5_unorm", new_fmt=None, name="t.ftex"):
        return (
            write_ftex(tmp_path / "golden" / name, golden, fmt),
            write_ftex(tmp_path / "new" / name, new, new_fmt or fmt),
        )

    return write


@pytest.mark.parametrize("size", [(4, 4), (100, 36), (1000, 300)])
def test_angles_match_numpy_in_every_mip(files, size):
    wild = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 4), np.uint8)
    new = bumps(*size, seed=2)
    new[size[1] // 2 :, 3:] = wild[size[1] // 2 :, 3:]  # some outside the unit disc
    paths = files(bumps(*size), new, "bc7_unorm")  # Pillow rounds BC5 otherwise than GPUs do
    for mip, a, b in zip(
        pair(*paths, "--role", "normal")["mips"], *map(read_ftex, paths), strict=True
    ):
        expected, changed = angles(a, b), (a != b).any(2)
        p99 = np.sort(expected, axis=None)[-(expected.size // 100) - 1]
        assert (mip["mean_deg"], mip["p99_deg"], mip["max_deg"]) == pytest.approx(
            (expected.mean(), p99, expected.max()), abs=0.01
        )
        assert mip["changed_texels"] == changed.sum()
        if changed.any():
            assert mip["changed_box"] == box_of(changed)
        if expected.max() > 0.01:
            assert expected[mip["max_at"]["y"], mip["max_at"]["x"]] > expected.max() - 0.02


def test_psnr_and_errors_match_numpy(files):
    golden = with_channel(picture(200, 76), 3, to_bytes(128 + 40 * noise(200, 76, 5)))
    new = golden.copy()
    new[20:50, 70:190] = picture(120, 30, seed=7)
    paths = files(golden, new, "bc7_srgb", name="wall_color.ftex")
    for mip, a, b in zip(pair(*paths)["mips"], *map(read_ftex, paths), strict=True):
        errors = abs(a.astype(int) - b)
        assert mip["mean_deg"] is None
        assert mip["changed_box"] == box_of(errors.any(2))
        assert mip["psnr_db"] == pytest.approx(10 * np.log10(255**2 / (errors**2).mean()), abs=1e-3)
        for error, channel in zip(errors.transpose(2, 0, 1), mip["channels"].values(), strict=True):
            psnr = 10 * np.log10(255**2 / (error**2).mean()) if error.any() else None
            assert channel == {"max_error": error.max(), "psnr_db": pytest.approx(psnr, abs=1e-3)}


def test_exact_fails_one_texel_of_the_last_mip(files):
    mips = mip_chain(bumps(32, 32))
    result = pair(*files(mips, [*mips[:-1], with_patch(mips[-1], 0, 0, 1, 1)]))
    assert (result["status"], result["cause"]) == ("changed", "mips-only")
    assert [mip["changed_texels"] for mip in result["mips"]] == [0, 0, 0, 0, 0, 1]


def test_exact_passes_other_bytes_for_the_same_texels(files):
    golden, new = files(*[np.full((8, 8, 4), 128, np.uint8)] * 2)
    data = bytearray(new.read_bytes())
    data[-15] ^= 0xFF  # an endpoint that no index chooses
    new.write_bytes(data)
    assert verdict(golden, new) == ("same", None)


def gamma(image, power):
    return with_channel(to_bytes(255 * (image / 255) ** power), 3, 255)


MISTAKES = [
    ("y-lost", lambda image: with_channel(image, 1, 255)),
    ("x-lost", lambda image: with_channel(image, 0, 0)),
    ("green-flipped", lambda image: with_channel(image, 1, ~image[..., 1])),
    ("x-flipped", lambda image: with_channel(image, 0, ~image[..., 0])),
    ("xy-swapped", lambda image: image[..., [1, 0, 2, 3]]),
    ("upside-down", lambda image: image[::-1]),
    ("upside-down", lambda image: with_channel(image, 1, ~image[..., 1])[::-1]),
    ("gamma", lambda image: gamma(image, 2.2)),
    ("gamma", lambda image: gamma(image, 1 / 2.2)),
    (None, lambda image: np.roll(image, (31, 17), (0, 1))),
]


@pytest.mark.parametrize("steepness", [0.1, 2.5])
@pytest.mark.parametrize("fmt", ["bc5_unorm", "bc7_unorm"])
def test_encode_names_each_mistake_and_passes_a_reencode(tmp_path, steepness, fmt):
    image = normal_map(noise(96, 92, 3, 10) * steepness)
    changes = [*MISTAKES, ("reencoded", lambda same: same)]
    for i, (_, change) in enumerate(changes):
        write_ftex(tmp_path / f"golden/{i:02}.ftex", image)
        write_ftex(tmp_path / f"new/{i:02}.ftex", change(image), fmt)
    pairs = report("diff", tmp_path / "golden", tmp_path / "new", *ENCODE)[1]["pairs"]
    last = ("same", None) if fmt == "bc5_unorm" else ("within", "reencoded")
    expected = [("changed", cause) for cause, _ in MISTAKES] + [last]
    assert [(p["status"], p["cause"]) for p in pairs] == expected


@pytest.mark.parametrize("new_fmt", ["bc5_unorm", "bc7_unorm"])
def test_encode_finds_and_places_a_small_edit(files, new_fmt):
    image = bumps(512, 256)
    result = pair(*files(image, with_patch(image, 300, 100, 8, 24), new_fmt=new_fmt), *ENCODE)
    assert (result["status"], result["cause"]) == ("changed", "local-edit")
    assert result["mips"][0]["edit_box"] == {"x": 300, "y": 100, "width": 8, "height": 8}


def test_encode_finds_a_speck_on_a_flat_map(files):
    flat = np.full((64, 64, 4), 128, np.uint8)
    assert verdict(*files(flat, with_patch(flat, 9, 9, 1, 40)), *ENCODE)[0] == "changed"


def test_encode_passes_flat_at_127_against_128(files):
    flat = np.full((64, 64, 4), 128, np.uint8)
    assert verdict(*files(flat, flat - 1), *ENCODE) == ("within", "reencoded")


@pytest.mark.parametrize("level", [1, 4, 7])
def test_encode_fails_a_fault_in_one_mip(files, level):
    mips = mip_chain(bumps())
    faulty = [np.zeros_like(mip) if n == level else mip for n, mip in enumerate(mips)]
    result = pair(*files(mips, faulty, new_fmt="bc7_unorm"), *ENCODE)
    assert result["cause"] == "mips-only"
    assert [mip["level"] for mip in result["mips"] if not mip["passed"]] == [level]


def test_encode_fails_colour_that_is_brighter_or_has_lost_blue(files):
    image = picture()
    brighter = with_channel(to_bytes(image * 1.05), 3, 255)
    assert verdict(*files(image, brighter, "bc7_srgb"), *ENCODE)[0] == "changed"
    cut_down = files(image, image, "bc7_unorm", "bc5_unorm", name="wall_orm.ftex")
    assert verdict(*cut_down, *ENCODE)[0] == "changed"


def test_data_beside_a_normal_counts(files):
    image = bumps()
    paths = files(image, with_channel(image, 3, 100), "bc7_unorm", name="wall_normal.ftex")
    result = pair(*paths, *ENCODE)
    assert (result["role"], result["status"]) == ("normal", "changed")


def test_a_change_of_format_passes_only_under_encode(files):
    paths = files(bumps(), bumps(), new_fmt="bc7_unorm")
    change = {"name": "format", "golden": "bc5_unorm", "new": "bc7_unorm"}
    assert pair(*paths)["differences"] == [{**change, "passed": False}]
    assert pair(*paths, *ENCODE)["differences"] == [{**change, "passed": True}]


def test_colour_space_and_mip_count_fail(files):
    retagged = files(picture(), picture(), "bc7_srgb", "bc7_unorm")
    assert verdict(*retagged, *ENCODE) == ("changed", "color-space")
    mips = mip_chain(bumps())
    result = pair(*files(mips, mips[:3]), *ENCODE)
    assert (result["status"], result["cause"], len(result["mips"])) == ("changed", "mips-only", 3)


def test_a_halved_texture_meets_the_matching_mip(files):
    mips = mip_chain(bumps(64, 32))
    result = pair(*files(mips, mips[1:]), *ENCODE)
    assert (result["status"], result["cause"]) == ("changed", "resized")
    levels = [(mip["level"], mip["new_level"], mip["changed_texels"]) for mip in result["mips"]]
    assert levels == [(n + 1, n, 0) for n in range(6)]


@pytest.mark.parametrize("size", [(64, 64), (96, 80)])
def test_a_mistake_is_named_across_sizes(files, size):
    smaller = to_bytes(resize(bumps(), *size, Image.LANCZOS))
    result = pair(*files(bumps(), smaller))
    assert (result["cause"], result.get("second_cause")) == ("resized", None)
    assert result["mips"][0]["mean_deg"] < 3
    smaller[..., 1] = 255 - smaller[..., 1]
    for sides in (bumps(), smaller), (smaller, bumps()):
        result = pair(*files(*sides))
        assert (result["cause"], result["second_cause"]) == ("resized", "green-flipped")


@pytest.mark.parametrize("strength", [0, 0.7, 0.85, 1.2])
def test_a_change_of_strength_is_no_reencode(files, strength):
    image = bumps()
    result = pair(*files(image, to_bytes((image - 127.5) * strength + 127.5)), *ENCODE)
    assert (result["status"], result["cause"]) == ("changed", "strength")


def test_a_mask_in_blue_is_missed_when_bc5_drops_it(tmp_path):
    image = np.dstack([bumps()[..., :2], picture()[..., 2:]])
    paths = (
        write_ftex(tmp_path / "a.ftex", image, "bc7_unorm"),
        write_ftex(tmp_path / "b.ftex", image),
    )
    assert verdict(*paths, *ENCODE)[0] == verdict(*paths[::-1], *ENCODE)[0] == "changed"


def test_a_material_gives_a_pair_its_role(tmp_path):
    paths = [write_ftex(tmp_path / f"{side}.ftex", bumps(), "bc7_unorm") for side in "ab"]
    assert pair(*paths)["role"] == "normal"
    put(tmp_path / "m.fmat", fmat(occlusion="b.png"))
    assert pair(*paths)["role"] == pair(*paths[::-1])["role"] == "data"


def test_explicit_limits_override_and_are_shown(files):
    paths = files(bumps(), with_patch(bumps(), 40, 40, 8, 40))
    mean = max(mip["mean_deg"] for mip in pair(*paths)["mips"])
    assert verdict(*paths, "--max-mean", mean * 1.01)[0] == "within"
    assert verdict(*paths, "--max-mean", mean * 1.01, *ENCODE)[0] == "within"
    assert verdict(*paths, "--max-mean", mean * 0.99)[0] == "changed"
    assert verdict(*paths, "--max-p99", 20)[0] == "within"
    assert verdict(*paths, "--min-psnr", 1)[0] == "changed"  # says nothing of normals
    top = pair(*paths, "--max-angle", 5)["mips"][0]
    assert top["checks"] == [
        {"name": "max_deg", "value": top["max_deg"], "limit": 5, "passed": False}
    ]
    assert f"{top['max_deg']:.2f}° (limit 5.00°)" in run("diff", *paths, "--max-angle", 5).stdout
    colour = files(picture(), with_patch(picture(), 8, 8, 8, 40), "bc7_srgb")
    assert [verdict(*colour, "--min-psnr", db)[0] for db in (30, 60)] == ["within", "changed"]


def test_a_limit_on_the_worst_angle_keeps_the_rest_of_encode(files):
    paths = files(bumps(), with_channel(bumps(), 1, ~bumps()[..., 1]))
    assert verdict(*paths, *ENCODE, "--max-angle", 180)[0] == "changed"


@pytest.mark.parametrize("name", ["source.png", "source.JPG", "source.unknown"])
def test_an_image_on_either_side_measures_the_compression(tmp_path, name):
    image = tmp_path / name
    Image.fromarray(bumps()[..., :3]).save(image, "JPEG" if "JPG" in name else "PNG")
    texels = np.array(Image.open(image).convert("RGBA"))
    texture = write_ftex(tmp_path / "t_normal.ftex", texels, "bc7_unorm")
    for paths in (image, texture), (texture, image):
        result = pair(*paths)
        assert (result["status"], result["tolerance"]) == ("within", "encode")
        expected = angles(texels, read_ftex(texture)[0]).mean()
        assert [mip["mean_deg"] for mip in result["mips"]] == [pytest.approx(expected, abs=0.01)]
    assert verdict(image, texture, "--tolerance", "exact")[0] == "changed"


def test_a_larger_image_is_shrunk_to_be_compared(tmp_path):
    image = Image.fromarray(picture(192, 192))
    image.save(tmp_path / "large.png")
    texture = write_ftex(tmp_path / "t.ftex", np.array(image.resize((64, 64))), "bc7_srgb")
    result = pair(tmp_path / "large.png", texture)
    assert (result["cause"], result["status"]) == ("resized", "within")


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_every_kind_of_png_is_read(tmp_path, mode):
    image = Image.fromarray(with_channel(picture(37, 21), 3, picture(37, 21, 5)[..., 0]))
    if mode == "I;16":
        plain = image.convert("L")
        image = Image.fromarray(np.array(plain).astype(np.uint16) * 257)
    else:
        plain = image = image.convert(mode)
    image.save(tmp_path / "a.png")
    plain.convert("RGBA").save(tmp_path / "b.png")
    assert verdict(tmp_path / "a.png", tmp_path / "b.png") == ("same", None)


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("progressive", [False, True])
def test_every_kind_of_jpeg_is_read(tmp_path, mode, progressive):
    Image.fromarray(picture(37, 21)).convert(mode).save(tmp_path / "a.jpg", progressive=progressive)
    Image.open(tmp_path / "a.jpg").convert("RGB").save(tmp_path / "b.png")
    assert verdict(tmp_path / "a.jpg", tmp_path / "b.png", "--min-psnr", 50)[0] != "changed"


def test_bad_images_are_unreadable_and_say_why(tmp_path):
    image, good = Image.fromarray(picture()[..., :3]), tmp_path / "good.png"
    image.save(good)
    image.convert("CMYK").save(tmp_path / "cmyk.jpg")
    Image.new("1", (16385, 1)).save(tmp_path / "wide.png")
    for name in "cut.png", "cut.jpg":
        image.save(tmp_path / name)
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:1500])
    (tmp_path / "text.png").write_text("hello")
    causes = {"cmyk.jpg": "CMYK", "wide.png": "1 to 16384", "text.png": "not a PNG"}
    for name, cause in {**causes, "cut.png": "truncated", "cut.jpg": "truncated"}.items():
        result = pair(good, tmp_path / name)
        assert result["status"] == "unreadable"
        assert cause in result["error"]


@pytest.mark.parametrize("name", [".ftex-lint.json", "wall.png", "scene.bin"])
def test_a_report_does_not_replace_a_projects_file(files, tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = run("diff", *files(bumps(16, 16), bumps(16, 16)), f"--output=json={tmp_path / name}")
    assert result.returncode == 2 and "will not write over" in result.stderr
    assert (tmp_path / name).read_text() == "mine"


def test_output_is_the_same_for_any_threads_and_instruction_set(files):
    paths = files(bumps(1028, 516), bumps(1028, 516, seed=2), new_fmt="bc7_unorm")
    runs = [(1, {}), (5, {}), (2, {"FTEX_ISA": "scalar"})]
    outputs = {
        run("diff", *paths, *ENCODE, "--format", "json", "--jobs", jobs, env=env).stdout
        for jobs, env in runs
    }
    assert len(outputs) == 1


LABELS = {
    "clean-bc5-reencoded": ("within", "reencoded"),
    "clean-bc7-normal": ("within", "reencoded"),
    "y-lost": ("changed", "y-lost"),
    "x-lost": ("changed", "x-lost"),
    "y-from-alpha": ("changed", None),
    "green-flipped": ("changed", "green-flipped"),
    "xy-swapped": ("changed", "xy-swapped"),
    "gamma-baked": ("changed", "gamma"),
    "mip-zeroed": ("changed", "mips-only"),
    "mip-foreign": ("changed", "mips-only"),
    "srgb-normal": ("changed", "color-space"),
}


@pytest.mark.parametrize("cases", [CASES, pytest.param(CORPUS / "cases", marks=needs_corpus)])
def test_labelled_cases(cases):
    for case, expected in LABELS.items():
        if (cases / case).is_dir():
            pairs = report("diff", cases / "clean-bc5", cases / case, *ENCODE)[1]["pairs"]
            assert {(p["status"], p["cause"]) for p in pairs if p["mips"]} == {expected}, case
