"""ASTC, ETC and EAC: their texels against other decoders', and the verdicts on them."""

import json

import numpy as np
import pytest
from containers import astc, flat_astc, ktx1
from mobile import (
    ASTC_SIZES,
    ETC_FORMATS,
    astcenc,
    decode_astc,
    decode_etc,
    encode_astc,
    encode_etc,
    etc_ktx,
)
from PIL import Image
from test_foreign_texels import texels
from textures import bumps, mip_chain, picture
from tools import findings, report, rules

FLAT, HDR = flat_astc([128, 128, 255, 255]), flat_astc([128, 128, 255, 255], hdr=True)


def all_findings(path):
    return {f["rule"]: f for f in report("lint", path)[1]["files"][0]["findings"]}


@pytest.mark.parametrize("block", ASTC_SIZES, ids=str)
def test_random_astc_blocks_decode_as_astcenc_has_them(tmp_path, block):
    across, down = (600 // side for side in block)
    blocks = np.random.default_rng(27).bytes(16 * across * down)
    path = tmp_path / "a.astc"
    path.write_bytes(astc(across * block[0] - 1, down * block[1] - 2, blocks, (*block, 1)))
    expected = decode_astc(path)
    assert (expected != [255, 0, 255, 255]).any(2).mean() > 0.02  # the rest are illegal or HDR
    assert np.abs(texels(path, tmp_path) - expected).max() <= 1


@pytest.mark.parametrize("fmt", ETC_FORMATS)
def test_random_etc_blocks_decode_as_mesa_has_them(tmp_path, fmt):
    blocks = np.random.default_rng(27).bytes(64 * 64 * ETC_FORMATS[fmt][2])
    (tmp_path / "a.ktx").write_bytes(etc_ktx(fmt, 255, 254, [blocks]))
    error = np.abs(texels(tmp_path / "a.ktx", tmp_path) - decode_etc(fmt, 255, 254, blocks))
    assert error[..., : 1 if "r11" in fmt else 2 if "rg11" in fmt else 4].max() < 0.51


@pytest.fixture
def project(tmp_path):
    for folder in ("art", "cooked"):
        (tmp_path / folder).mkdir()
    config = {"sources": [{"source_dir": "art", "output_dir": "cooked"}]}
    (tmp_path / ".ftex-lint.json").write_text(json.dumps(config))
    return tmp_path


@pytest.mark.parametrize("size", ["4x4", "6x6", "10x5", "12x12"])
@pytest.mark.parametrize("kind", ["colour", "normals", "two channels"])
def test_astc_matches_its_own_source_and_no_other(project, size, kind):
    name, draw = ("wall", picture) if kind == "colour" else ("wall_normal", bumps)
    image, texture = project / f"art/{name}.png", project / f"cooked/{name}.astc"
    Image.fromarray(draw(130, 126)[..., :3]).save(image)
    encode_astc(image, texture, size, *["-normal"] * (kind == "two channels"))
    assert np.abs(texels(texture, project) - decode_astc(texture)).max() <= 1
    assert rules(texture) == []
    Image.fromarray(draw(130, 126, seed=2)[..., :3]).save(image)
    assert rules(texture) == ["source-mismatch"]


@pytest.mark.parametrize("fmt", ["etc1_unorm", "etc2_rgba_unorm", "eac_rg11_unorm"])
def test_etc_matches_its_own_source_and_no_other(project, fmt):
    image, texture = project / "art/wall_normal.png", project / "cooked/wall_normal.ktx"
    levels = [encode_etc(mip, fmt) for mip in mip_chain(bumps())]
    texture.write_bytes(etc_ktx(fmt, 128, 128, levels))
    Image.fromarray(bumps()[..., :3]).save(image)
    assert rules(texture) == []
    Image.fromarray(bumps(seed=2)[..., :3]).save(image)
    assert rules(texture) == ["source-mismatch"]


def test_an_illegal_block_that_four_tiles_share_counts_once(tmp_path):
    blocks = [FLAT] * (100 * 10)
    blocks[5 * 100 + 85] = bytes(16)  # around 1024,64
    (tmp_path / "a.astc").write_bytes(astc(1200, 120, b"".join(blocks), (12, 12, 1)))
    [finding] = findings(tmp_path / "a.astc")
    assert finding["rule"] == "invalid-block"
    assert finding["message"].startswith("1 block has an illegal ASTC encoding, from 1020,60 ")


@pytest.mark.parametrize(
    ("fmt", "odd", "expected"),
    [
        ("astc_6x6_unorm", [HDR], "not-checked"),
        ("astc_6x6_unorm", [HDR, bytes(16)], "invalid-block"),
        ("astc_6x6_srgb", [HDR], "invalid-block"),
    ],
)
def test_one_hdr_block_is_not_checked_unless_it_is_damage(tmp_path, fmt, odd, expected):
    blocks = [FLAT] * (100 * 100 - len(odd)) + odd
    (tmp_path / "a.ktx").write_bytes(ktx1(fmt, 600, 600, [[b"".join(blocks)]]))
    assert all_findings(tmp_path / "a.ktx").keys() & {"not-checked", "invalid-block"} == {expected}


def test_hdr_from_astcenc_is_not_checked(tmp_path):
    Image.fromarray(picture(64, 64)).save(tmp_path / "sky.png")
    astcenc("-ch", tmp_path / "sky.png", tmp_path / "a.astc", "6x6", "-fast")
    assert list(all_findings(tmp_path / "a.astc")) == ["not-checked"]


def test_a_mode_of_etc2_is_a_note_in_etc1(tmp_path):
    planar = bytes([0, 0, 0xFB, 2, 0, 0, 0, 0])
    for fmt in ("etc1_unorm", "etc2_rgb_unorm"):
        (tmp_path / f"{fmt}.ktx").write_bytes(etc_ktx(fmt, 4, 4, [planar]))
    assert all_findings(tmp_path / "etc1_unorm.ktx")["invalid-block"]["severity"] == "note"
    assert "invalid-block" not in all_findings(tmp_path / "etc2_rgb_unorm.ktx")
