"""ftex-dump's summary, JSON, probes, upload layout and export."""

import json
import shutil

import containers
import jsonschema
import numpy as np
import pytest
from PIL import Image
from projects import glb
from textures import bumps, picture, read_ftex, read_levels, wrap_ftex, write_ftex
from tools import CASES, DEMO, ROOT, report, run

NORMAL = DEMO / "good/bricks_normal.ftex"
CHANNELS = ["red", "green", "blue", "alpha"]
GPU = ROOT / "tests/data/gpu"
BASIS = ROOT / "tests/data/basis"
CONTAINERS = ROOT / "tests/data/containers"


def dump(*args):
    status, document = report("dump", *args)
    assert status == 0
    return document["files"][0]


@pytest.fixture
def every_mode(tmp_path):
    path = tmp_path / "modes.ftex"
    path.write_bytes(wrap_ftex([(GPU / "bc7.blocks").read_bytes()], 256, 256, "bc7_unorm"))
    return path


def test_reports_follow_the_schema(tmp_path):
    schema = json.loads((ROOT / "docs/ftex-dump.schema.json").read_text())
    folders = [CONTAINERS, BASIS, DEMO / "broken", CASES / "bad-header", CASES / "lfs-pointer"]
    options = ["--block", "0,0", "--texel", "0,0", "--upload", "d3d12", "--out", tmp_path]
    status, document = report("dump", *folders, *options)
    assert status == 1
    assert document["summary"]["files"] == len(document["files"]) > 20
    jsonschema.validate(document, schema)


@pytest.mark.parametrize("size", [(37, 21), (1100, 500)])
def test_statistics_cover_every_texel(tmp_path, size):
    path = write_ftex(tmp_path / "a.ftex", [picture(*size)], "bc7_unorm")
    texels = read_ftex(path)[0]
    mip = report("dump", path)[1]["files"][0]["mips"][0]
    for c, channel in enumerate(mip["channels"].values()):
        codes = texels[..., c].ravel()
        assert channel["histogram"] == np.bincount(codes, minlength=256).tolist()
        assert (channel["min"], channel["max"]) == (codes.min(), codes.max())
        assert channel["mean"] == pytest.approx(codes.mean(), abs=1e-3)
        assert channel["spread"] == pytest.approx(codes.std(), abs=1e-3)


def test_tilt_and_share_outside_the_disc(tmp_path):
    image = bumps(64, 64)
    image[:8, :, :2] = 250
    path = write_ftex(tmp_path / "a.ftex", [image], "bc7_unorm")
    radius = np.hypot(*(read_ftex(path)[0][..., :2] / 127.5 - 1).T)
    mip = dump(path, "--role", "normal")["mips"][0]
    tilt = np.degrees(np.arcsin(np.minimum(radius, 1))).mean()
    assert mip["mean_tilt_deg"] == pytest.approx(tilt, abs=0.01)
    assert (mip["outside_disc_texels"], mip["outside_disc_share"]) == (512, 0.125)


def test_modes_are_counted(every_mode):
    firsts = (GPU / "bc7.blocks").read_bytes()[::16]
    modes = np.bincount([((byte | 256) & -(byte | 256)).bit_length() - 1 for byte in firsts])
    mip = dump(every_mode)["mips"][0]
    assert [*mip["bc7_modes"], mip["reserved_blocks"]] == modes.tolist()
    assert ["reserved", "64"] in [
        line.split()[:2] for line in run("dump", every_mode).stdout.splitlines()
    ]


def test_the_documented_summary_is_real():
    page = (ROOT / "docs/ftex-dump.md").read_text(encoding="utf-8")
    shown = page.split("```text\n")[1].split("```")[0]
    assert run("dump", NORMAL.relative_to(ROOT), cwd=ROOT).stdout.startswith(shown)


@pytest.mark.parametrize(
    "path, name, words",
    [
        (NORMAL, "opengl", "points up"),
        (CASES / "green-flipped/bricks.ftex", "directx", "points down"),
        (CASES / "clean-bc5/flat.ftex", "undecided", "undecided"),
    ],
)
def test_the_convention_is_the_one_that_lint_measures(path, name, words):
    assert dump(path)["convention"] == report("lint", path)[1]["files"][0]["convention"] == name
    assert f"green   {words}" in run("dump", path).stdout


def test_a_material_gives_the_role():
    file = dump(CASES / "clean-project/bricks/tex2.ftex")
    assert (file["role"], file["role_from"]) == ("data", "material")


def test_a_damaged_file_is_described_as_far_as_it_goes(tmp_path):
    path = tmp_path / "cut.ftex"
    path.write_bytes(NORMAL.read_bytes()[:83000])
    result = run("dump", path)
    assert result.returncode == 1
    assert "error[truncated]" in result.stdout and "31..221" in result.stdout
    assert result.stdout.count("cannot be read") == 6
    assert "only 12 rows survive" in result.stdout
    assert run("dump", "-q", path, NORMAL).stdout.count("\n") == 2


def test_a_file_that_cannot_be_decoded_is_described_but_not_drawn(tmp_path):
    path = tmp_path / "sky.dds"
    path.write_bytes(containers.dds("bc6h", 4, 4, [[bytes(16)]]))
    assert "BC6H" in dump(path)["undecodable"]
    result = run("dump", path, "--out", tmp_path / "a.png")
    assert result.returncode == 2 and "cannot be decoded" in result.stderr


def test_one_missing_path_does_not_stop_the_rest(tmp_path):
    result = run("dump", tmp_path / "missing.ftex", NORMAL)
    assert result.returncode == 2
    assert "missing.ftex" in result.stderr and "256x256" in result.stdout


def test_finding_nothing_is_trouble(tmp_path):
    result = run("dump", tmp_path)
    assert result.returncode == 2 and "no texture found" in result.stderr


def test_a_bc7_blocks_fields_give_its_texels(every_mode):
    weights = {2: [0, 21, 43, 64], 3: [0, 9, 18, 27, 37, 46, 55, 64]}
    weights[4] = [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64]
    gpu = np.fromfile(GPU / "bc7.rgba", np.uint8).reshape(256, 256, 4)
    firsts = (GPU / "bc7.blocks").read_bytes()[::16]
    for mode in range(8):
        y, x = divmod(max(i for i, byte in enumerate(firsts) if byte & -byte == 1 << mode), 64)
        block = dump(every_mode, "--block", f"{x},{y}")["block"]
        assert block["mode"] == mode
        assert every_mode.read_bytes()[block["offset"] :][:16].hex(" ") == block["bytes"]
        color = np.take(weights[block["index_bits"]], block["indices"])
        alpha = color
        if "alpha_indices" in block:
            alpha = np.take(weights[block["alpha_index_bits"]], block["alpha_indices"])
        weight = np.stack([color, color, color, alpha], 1)
        ends = np.reshape(block["endpoints"], (-1, 2, 4))[block.get("subsets", [0] * 16)]
        texels = (ends[:, 0] * (64 - weight) + ends[:, 1] * weight + 32) >> 6
        if turned := block.get("rotation"):
            texels[:, [3, turned - 1]] = texels[:, [turned - 1, 3]]
        assert texels.tolist() == block["texels"]
        assert block["texels"] == gpu[4 * y : 4 * y + 4, 4 * x : 4 * x + 4].reshape(16, 4).tolist()
    assert dump(every_mode, "--block", "63,63")["block"]["mode"] == "reserved"


def test_a_bc3_blocks_fields_give_its_texels(tmp_path):
    path = tmp_path / "a.dds"
    path.write_bytes(containers.dds("bc3_unorm", 8, 8, containers.random_chains("bc3_unorm", 8, 8)))
    block = dump(path, "--block", "1,1")["block"]
    pairs = zip(block["indices"], block["alpha_indices"], strict=True)
    assert [[*block["palette"][c], block["alpha_palette"][a]] for c, a in pairs] == block["texels"]


def test_a_uastc_blocks_fields_give_its_texels():
    path, seen = BASIS / "uastc-all-modes.ktx2", set()
    assert all(dump(path)["mips"][0]["uastc_modes"])
    assert "UASTC mode" in run("dump", path).stdout
    weights = {1: [0, 64], 2: [0, 21, 43, 64], 3: [0, 9, 18, 27, 37, 46, 55, 64]}
    for place in range(48):
        block = dump(path, "--block", f"{place % 16},{place // 16}")["block"]
        if block.get("index_bits") not in weights:
            continue
        planes = [block.get(f"{name}_indices", block["indices"]) for name in CHANNELS]
        weight = np.take(weights[block["index_bits"]], np.transpose(planes))
        ends = 257 * np.reshape(block["endpoints"], (-1, 2, 4))[block.get("subsets", [0] * 16)]
        texels = (ends[:, 0] * (64 - weight) + ends[:, 1] * weight + 32) >> 14
        assert texels[:, : len(block["texels"][0])].tolist() == block["texels"]
        seen |= block.keys()
    assert "subsets" in seen and any(key.endswith("_indices") for key in seen)


def test_an_etc1s_blocks_fields_give_its_texels():
    block = dump(BASIS / "etc1s-alpha.ktx2", "--block", "3,2")["block"]
    pairs = zip(block["indices"], block["alpha_indices"], strict=True)
    assert [[*block["palette"][c], block["alpha_palette"][a]] for c, a in pairs] == block["texels"]
    assert "bytes" not in block and "offset" not in block
    result = run("dump", BASIS / "etc1s-alpha.ktx2", "--upload", "vulkan")
    assert result.returncode == 2 and "converted" in result.stderr


def test_a_probe_reaches_only_the_rows_that_survive():
    cut, whole = DEMO / "broken/rivets_normal.ftex", DEMO / "good/rivets_normal.ftex"
    file = report("dump", cut, "--texel", "9,231")[1]["files"][0]
    assert file["texel"] == dump(whole, "--texel", "9,231")["texel"]
    assert sum(file["mips"][0]["channels"]["red"]["histogram"]) == 256 * 232
    assert "the file ends before texel 9,232" in run("dump", cut, "--texel", "9,232").stdout


@pytest.mark.parametrize("extension", ["png", "tga", "bmp"])
def test_an_image_is_lit_and_never_overwritten(tmp_path, extension):
    master = tmp_path / f"wall_normal.{extension}"
    Image.fromarray(bumps()[..., :3]).save(master)
    before = master.read_bytes()
    file = dump(master, "--view", "lit", "--light", "90,0", "--out", tmp_path)
    assert (file["container"], file["role"], file["mip_count"]) == (extension, "normal", 1)
    lit = np.array(Image.open(file["outputs"][0]), int)
    assert np.abs(lit - np.maximum(2 * bumps()[..., 1].astype(int) - 255, 0)).max() <= 2
    (tmp_path / "link.html").hardlink_to(master)
    for option, name in ("--out", master.name), ("--html", "link.html"):
        assert run("dump", master, option, tmp_path / name).returncode == 2
    assert master.read_bytes() == before


def test_a_models_image_is_chosen_by_number(tmp_path):
    inside = (BASIS / "uastc-two-channel.ktx2").read_bytes()
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(inside)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(inside)}],
        "images": [{"uri": "own.dds"}, {"name": "wall", "bufferView": 0, "mimeType": "image/ktx2"}],
        "textures": [{"extensions": {"KHR_texture_basisu": {"source": 1}}}],
        "materials": [{"normalTexture": {"index": 0}}],
    }
    path, own = tmp_path / "scene.glb", tmp_path / "own.dds"
    path.write_bytes(glb(model, inside))
    file = dump(path, "--image", "1", "--out", tmp_path)
    assert (file["image"], file["role_from"]) == ({"index": 1, "name": "wall"}, "material")
    assert file["mips"] == dump(BASIS / "uastc-two-channel.ktx2", "--role", "normal")["mips"]
    assert file["outputs"][0].endswith("scene.glb.image1.png")
    for options in [], ["--image", "2"]:
        result = run("dump", path, *options)
        assert result.returncode == 2 and "--image N, from 0 to 1: 0, 1 wall" in result.stderr
    run("dump", DEMO / "good/bricks_orm.ftex", "--export", own)
    assert run("dump", path, "--image", "0", "--export", own, "--as", "bc7_srgb").returncode == 2
    assert dump(path, "--image", "0")["format"] == "bc7_unorm"


def test_standard_input(tmp_path):
    with NORMAL.open("rb") as stream:
        status, document = report("dump", "-", "--out", tmp_path, stdin=stream)
    assert status == 0 and document["files"][0]["mips"] == dump(NORMAL)["mips"]
    assert (tmp_path / "stdin.png").exists()


def test_a_texel_has_codes_and_a_vector():
    texel = dump(NORMAL, "--texel", "13,6", "--mip", "1")["texel"]
    assert np.abs(read_ftex(NORMAL)[1][6, 13, :2] - np.array(texel["codes"])).max() <= 1
    x, y = np.array(texel["codes"]) / 127.5 - 1
    assert texel["vector"] == pytest.approx([x, y, np.sqrt(1 - x * x - y * y)], abs=1e-4)
    assert texel["block"] == [3, 1]
    text = run("dump", NORMAL, "--texel", "13,17", "--block", "3,4").stdout
    assert "0.0902 -0.0902 0.9918" in text and "red endpoints     139 125" in text


def test_a_signed_texel_has_a_true_zero(tmp_path):
    path = tmp_path / "a.dds"
    path.write_bytes(containers.dds("rg8_snorm", 1, 1, [[bytes([0, 0x81])]]))
    assert dump(path, "--texel", "0,0", "--role", "normal")["texel"]["vector"] == [0, -1, 0]


def test_upload_layouts(tmp_path):
    path = write_ftex(tmp_path / "a.ftex", bumps(100, 12))
    keys = ["offset", "row_pitch", "row_padding", "pixels_per_row", "rows_per_layer"]
    d3d12 = dump(path, "--upload", "d3d12")["upload"]
    assert [[mip[key] for key in keys] for mip in d3d12["mips"][:4]] == [
        [0, 512, 112, 128, 12],
        [1536, 256, 48, 64, 6],
        [2048, 256, 144, 64, 3],
        [2560, 256, 208, 64, 1],
    ]
    assert d3d12["total_size"] == 4096 + 256
    vulkan = dump(path, "--upload", "vulkan")["upload"]
    assert [vulkan["mips"][1][key] for key in keys] == [1200, 208, 0, 52, 8]
    assert vulkan["total_size"] == sum(len(level[2]) for level in read_levels(path)[1])
    assert "4,352 bytes" in run("dump", path, "--upload", "d3d12").stdout


def test_export_mends_a_tag_and_spares_the_input(tmp_path):
    broken = shutil.copy(DEMO / "broken/bricks_orm.ftex", tmp_path)
    mended = tmp_path / "mended.ftex"
    assert run("dump", broken, "--export", mended, "--as", "bc7_unorm").returncode == 0
    assert read_levels(mended) == ("bc7_unorm", read_levels(DEMO / "broken/bricks_orm.ftex")[1])
    assert run("dump", broken, "--export", broken, "--as", "bc7_unorm").returncode == 2
    assert dump(broken)["format"] == "bc7_srgb"


@pytest.mark.parametrize(
    "options, complaint",
    [
        ("--sheet", "needs --out"),
        ("--view lit", "need --out"),
        ("--as bc7_unorm", "needs --export"),
        ("--export a.dds --as bc9", "bc5_unorm"),
        ("--out a.jpg", "FILE.png"),
        ("--html other.ftex", "FILE.html"),
        ("--show --format json", "cannot go with"),
        ("--show --light 0,91", "elevation"),
        ("--show --mip 9", "the last is 8"),
        ("--show --crop 200,0,57,1", "256x256"),
        ("--show --view modes", "only BC7"),
        ("--block 64,0", "63,63"),
        ("--texel 0,1 --mip 8", "is 0,0"),
        ("--image 0", ".glb"),
        ("--layer 1", "no layer 1"),
        ("--face -Y", "not a cube"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(tmp_path, options, complaint):
    result = run("dump", NORMAL, *options.split(), cwd=tmp_path)
    assert result.returncode == 2 and complaint in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_defect_is_as_severe_as_the_linter_says(tmp_path):
    """The engine that loads a .ftex refuses part of a block, and most loaders of DDS do not."""
    loose = tmp_path / "odd.dds"
    loose.write_bytes(
        containers.dds("bc1_unorm", 6, 6, containers.random_chains("bc1_unorm", 6, 6))
    )
    for path, severity in (
        (loose, "warning"),
        (next((CASES / "block-alignment").glob("*.ftex")), "error"),
    ):
        status, dumped = report("dump", path)
        linted = report("lint", path)[1]["files"][0]["findings"]
        for said in dumped["files"][0]["defects"], linted:
            assert [each["severity"] for each in said if each["rule"] == "block-alignment"] == [
                severity
            ]
        assert status == (severity == "error")
