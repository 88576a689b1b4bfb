"""What --fix and the printed commands must leave alone, though a finding is near it."""

import numpy as np
import pytest
from containers import dds
from PIL import Image
from projects import lint, only_finding, put, sidecar
from test_fix import UNSAFE, chain_of, contents, fix, flipped
from textures import bumps, encode, mip_chain, noise, normal_map, picture, to_bytes, wrap_ftex
from tools import needs_posix, run

SOURCES = {"sources": [{"source_dir": "art", "output_dir": "out"}]}
MIP_0 = slice(148, 148 + 128 * 128)
RIBS = normal_map(np.tile(3 * np.sin(np.arange(128) * np.pi / 8)[:, None], (1, 128)))


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def array(fmt, *layers):
    return dds(fmt, 128, 128, [chain_of(layer, fmt) for layer in layers])


def whole(image, fmt="bc5_unorm"):
    return array(fmt, image)


def with_black_mip(image, fmt="bc5_unorm", tag=None):
    mips = mip_chain(image)
    mips[2] = np.zeros_like(mips[2]) | np.uint8([0, 0, 0, 255])
    return dds(tag or fmt, 128, 128, [[encode(mip, fmt) for mip in mips]])


def project(folder, master, texture, **config):
    put(folder / ".ftex-lint.json", SOURCES | config)
    (folder / "art").mkdir()
    Image.fromarray(master).save(folder / "art/a_n.png")
    return put(folder / "out/a_n.dds", texture)


def retouched():
    image = bumps()
    image[20:80, 20:80] = bumps(seed=5)[20:80, 20:80]
    return image


@pytest.mark.parametrize(
    "waiver", [["--baseline", "b.json"], ["--rule", "source-mismatch=off"], ["--no-sources"]]
)
def test_a_bad_mip_does_not_cost_a_retouched_mip_0(tmp_path, waiver):
    texture = project(tmp_path, bumps(), whole(retouched()))
    run("lint", ".", "--write-baseline", "b.json")
    before = put(texture, with_black_mip(retouched())).read_bytes()
    assert fix("--fix", *waiver) == (1, [])
    assert fix(*UNSAFE, *waiver) == (0, ["mip-mismatch"])
    assert texture.read_bytes()[MIP_0] == before[MIP_0]


def test_a_lost_tail_does_not_cost_it_either(tmp_path):
    project(tmp_path, bumps(), whole(retouched())[:-100])
    assert fix(*UNSAFE, "--rule", "source-mismatch=off") == (1, [])


def test_a_bad_mip_under_a_mip_0_that_matches_is_encoded(tmp_path):
    project(tmp_path, RIBS, with_black_mip(RIBS), convention="directx")
    assert fix() == (0, ["mip-mismatch"])


@pytest.mark.parametrize("master", [RIBS, bumps()], ids=["undecided", "opengl"])
def test_a_green_that_the_build_flipped_stays_flipped(tmp_path, master):
    texture = project(tmp_path, master, with_black_mip(flipped(master)), convention="directx")
    before = texture.read_bytes()
    assert fix() == (1, [])
    assert fix(*UNSAFE) == (0, ["mip-mismatch"])
    assert texture.read_bytes()[MIP_0] == before[MIP_0]


def test_a_stale_map_is_not_encoded_where_the_build_may_flip_its_master(tmp_path):
    project(tmp_path, RIBS, whole(flipped(bumps())), convention="directx")
    assert fix() == (1, [])
    assert fix(*UNSAFE) == (0, ["source-mismatch"])


@pytest.mark.parametrize("fault", ["stale", "truncated", "y-lost"])
def test_a_master_of_the_other_convention_is_not_blamed(tmp_path, fault):
    texture = {
        "stale": whole(flipped(bumps(seed=7))),
        "truncated": whole(flipped(bumps()))[:-100],
        "y-lost": whole(bumps() | np.uint8([0, 255, 0, 0])),
    }[fault]
    project(tmp_path, bumps(), texture, convention="directx")
    finding = only_finding(tmp_path, ".")
    assert (finding["remedy"]["kind"], finding["remedy"]["by"]) == ("encode", "hand")
    assert "with green inverted" in finding["fix"]


@pytest.mark.parametrize("other, fixed", [(RIBS, []), (bumps(seed=2), ["normal-green-flipped"])])
def test_an_array_is_inverted_only_if_every_layer_shows_the_fault(tmp_path, other, fixed):
    put(tmp_path / "a_n.dds", array("bc5_unorm", other, bumps()))
    assert fix(*UNSAFE, "--convention", "directx")[1] == fixed


@needs_posix
def test_a_texture_is_mended_only_under_its_own_name(tmp_path):
    put(tmp_path / ".ftex-lint.json", {"exclude": ["vendor"]})
    put(tmp_path / "metal_color.dds", whole(picture()[..., [1, 1, 1, 3]], "bc7_srgb"))
    put(tmp_path / "vendor/a_normal.dds", whole(bumps(), "bc7_srgb"))
    (tmp_path / "metal_roughness.dds").symlink_to("metal_color.dds")
    (tmp_path / "b_normal.dds").symlink_to("vendor/a_normal.dds")
    (tmp_path / "bought").symlink_to("vendor")
    before = contents(tmp_path)
    assert "can mend" not in run("lint", ".").stdout
    assert fix() == (1, [])
    assert contents(tmp_path) == before


@needs_posix
def test_a_link_passes_once_its_file_is_mended(tmp_path):
    put(tmp_path / "z_normal.dds", whole(bumps(), "bc7_srgb"))
    (tmp_path / "a_normal.dds").symlink_to("z_normal.dds")
    assert fix("--fix", "--jobs", "1") == (0, ["srgb-linear-data"])


def test_nvcompress_is_advised_only_where_it_makes_the_same_picture(tmp_path):
    image = picture()
    image[..., 3] = to_bytes(128 + 60 * noise(128, 128, 4, 20))
    multiplied, grey = image.copy(), image[..., [1, 1, 1, 3]]
    multiplied[..., :3] = to_bytes(image[..., :3] * (image[..., 3:] / 255))
    for name, shown in ("plain", image), ("multiplied", multiplied), ("grey", grey):
        put(tmp_path / f"{name}.dds", with_black_mip(shown, "bc3", b"DXT5"))
    put(tmp_path / "bitmap.dds", with_black_mip(picture(), "bc1", b"DXT1"))
    Image.fromarray(image).save("plain.png")
    Image.fromarray(image).save("multiplied.png")
    Image.fromarray(grey).convert("LA").save("grey.tga")
    Image.fromarray(picture()).convert("RGB").save("bitmap.bmp")
    findings = {path: file["findings"][0] for path, file in lint(tmp_path, ".")[1].items()}
    assert len(findings) == 4
    assert [path for path, f in findings.items() if "command" in f["remedy"]] == ["plain.dds"]
    assert "multiplied by alpha" in findings["multiplied.dds"]["fix"]


@pytest.mark.parametrize("name", ["tiles.dds", "terrain_albedo.dds"])
def test_one_layer_that_looks_like_normals_does_not_retag_the_rest(tmp_path, name):
    put(tmp_path / name, array("bc7_srgb", bumps(), picture()))
    assert fix() == (0, [])
    put(tmp_path / name, array("bc7_srgb", bumps(), picture(), bumps(seed=2)))
    assert fix()[1] == ["srgb-linear-data"]


def test_a_broken_layer_does_not_cost_a_linear_array_its_role(tmp_path):
    put(tmp_path / "tiles.dds", array("bc7_unorm", bumps(), bumps() | np.uint8([0, 255, 0, 0])))
    assert only_finding(tmp_path, ".")["rule"] == "normal-y-constant"


def test_one_signed_layer_is_not_mended_by_a_tag(tmp_path):
    signed = [np.frombuffer(level, np.uint8).reshape(-1, 8).copy() for level in chain_of(bumps())]
    for blocks in signed:
        blocks[:, :2] ^= 128
    chains = [[blocks.tobytes() for blocks in signed], chain_of(bumps())]
    put(tmp_path / "a_n.dds", dds("bc5_unorm", 128, 128, chains))
    finding = only_finding(tmp_path, ".")
    assert (finding["rule"], finding["remedy"]["by"]) == ("normal-signed", "hand")


def test_a_limit_on_loss_does_not_cost_a_retouched_mip_0(tmp_path):
    project(tmp_path, bumps(), with_black_mip(retouched()))
    assert fix("--fix", "--max-mean", "3", "--rule", "source-mismatch=off") == (1, [])


def test_a_stale_mip_0_counts_though_another_finding_hides_it(tmp_path):
    levels = chain_of(picture(), "bc7_srgb")
    levels[2] = bytes(16) + levels[2][16:]
    put(tmp_path / "a_color.ftex", wrap_ftex(levels, 128, 128, "bc7_srgb"))
    Image.fromarray(picture(seed=2)).save("a_color.png")
    put(tmp_path / "a_color.meta.json", {"source": "a_color.png"} | sidecar("a_color.ktx2"))
    findings = lint(tmp_path, ".")[1]["a_color.ftex"]["findings"]
    assert findings[0]["rule"] == "invalid-block"
    assert all("command" in finding["remedy"] for finding in findings)


def test_a_retag_that_shows_a_stale_map_is_followed_by_encoding(tmp_path):
    put(tmp_path / "a_normal.ftex", wrap_ftex(chain_of(bumps()), 128, 128, "bc7_unorm"))
    Image.fromarray(bumps(seed=2)).save("a_normal.png")
    assert fix() == (1, [])
    put(tmp_path / "a_normal.meta.json", {"source": "a_normal.png"} | sidecar("a_normal.ktx2"))
    assert fix() == (0, ["format-mismatch", "source-mismatch"])
