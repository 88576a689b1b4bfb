"""KTX 1 and .astc files: their headers, their texels, and what is written into them."""

import struct

import numpy as np
import pytest
from containers import FORMATS, OPENGL, astc, dds, flat_astc, ktx1, ktx2, patch, random_chains
from PIL import Image
from test_containers import assert_verdicts, container_rules, lint_all
from textures import bumps, encode_bc5, mip_chain
from tools import report, run

FLAT = flat_astc([128, 128, 255, 255])
DECODED = [name for name in OPENGL if name.endswith(("norm", "srgb"))]


def make(fmt, count=1, width=8, height=8, **options):
    return ktx1(fmt, width, height, random_chains(fmt, width, height, count), **options)


def export(folder, data, name, target, *options):
    (folder / name).write_bytes(data)
    (folder / target).unlink(missing_ok=True)
    result = run("dump", name, "--export", target, *options, cwd=folder)
    return (folder / target).read_bytes() if result.returncode == 0 else result.stderr


def test_ktx1_headers(tmp_path):
    plain, cube = make("eac_rg11_snorm"), make("bc1_unorm", 6, cube=True)
    one_level = ktx1("bc1_unorm", 4, 4, [[bytes(8)]])
    assert_verdicts(
        tmp_path,
        ".ktx",
        {
            "plain": (plain, None),
            "cube": (cube, None),
            "cubes": (make("r8_unorm", 12, 6, 6, cube=True, order=">"), None),
            "mips-to-be-made": (patch(one_level, {56: 0}), None),
            "unsized-format": (patch(make("rgb8_unorm"), {28: 0x1907}), None),
            "odd-astc": (make("astc_6x6_srgb", 1, 7, 5), None),
            "ktx2-inside": (ktx2("bc1_unorm", 4, 4, [[bytes(8)]]), None),
            "odd-eac": (make("eac_rg11_snorm", 1, 7, 5), "block-alignment"),
            "unpadded": (make("rgb8_unorm", 1, 7, 5, pads=False), "header-quirk"),
            "size-of-all-faces": (patch(cube, {64: 6 * 32}), "header-quirk"),
            "array-with-size-of-a-face": (patch(cube, {48: 1}), "header-quirk"),
            "typed-blocks": (patch(plain, {16: 0x1401}), "header-quirk"),
            "broken-key": (patch(make("r8_unorm", keys={"a": "b"}), {64: 99}), "header-quirk"),
            "trailing": (plain + bytes(4), "mip-layout"),
            "long-level": (patch(one_level, {64: 12}) + bytes(4), "mip-layout"),
            "byte-order": (patch(plain, {12: 0}), "bad-header"),
            "no-format": (patch(plain, {28: 0}), "bad-header"),
            "faces": (patch(plain, {52: 0}), "bad-header"),
            "too-many-mips": (patch(plain, {56: 5}), "bad-header"),
            "short-level": (patch(plain, {64: 48}), "mip-size"),
            "endless-level": (patch(plain, {64: 2**32 - 1}), "mip-size"),
            "endless-keys": (patch(plain, {60: 2**32 - 1}), "truncated"),
            "layers": (patch(plain, {48: 4096}), "too-large"),
            "line-ends": (plain.replace(b"\r\n", b"\n"), "wrong-file-type"),
        },
    )


def test_astc_headers(tmp_path):
    assert_verdicts(
        tmp_path,
        ".astc",
        {
            "odd-sides": (astc(7, 5, FLAT * 2), None),
            "oblong-blocks": (astc(20, 6, FLAT * 2, (10, 6, 1)), None),
            "trailing": (astc(6, 6, FLAT + b"!"), "mip-layout"),
            "cut": (astc(7, 5, FLAT), "truncated"),
            "no-such-block": (astc(7, 7, FLAT, (7, 7, 1)), "bad-header"),
            "no-block": (astc(7, 7, FLAT, (0, 0, 0)), "bad-header"),
            "no-depth": (astc(6, 6, FLAT, depth=0), "bad-header"),
            "wide": (astc(1 << 20, 6, FLAT), "too-large"),
            "renamed": (make("astc_6x6_srgb"), "wrong-file-type"),
        },
    )


def test_what_is_not_decoded_is_named_and_sized(tmp_path):
    bright = flat_astc([255] * 4, hdr=True)
    one_block = ktx1("astc_6x6_unorm", 3, 3, [[FLAT]])
    files = {
        "hdr.astc": (astc(12, 6, FLAT + bright), "HDR ASTC 6x6", 32),
        "hdr.ktx": (ktx1("astc_6x6_unorm", 6, 6, [[bright]]), "HDR ASTC 6x6", 16),
        "3d.astc": (astc(4, 4, FLAT * 2, (4, 4, 3), depth=6), "ASTC 4x4x3", 32),
        "3d.ktx": (patch(one_block, {28: 0x93C1, 44: 3}), "ASTC 4x3x3", 16),
        "slices.astc": (astc(6, 6, FLAT * 2, depth=2), "a volume of astc_6x6_unorm", 32),
        "bc6h.ktx": (make("bc6h"), "BC6H (OpenGL format 0x8E8F)", 112),
        "pvrtc.ktx": (patch(make("bc1_unorm"), {28: 0x8C00}), "PVRTC (OpenGL format 0x8C00)", 56),
        "sky.ktx": (
            make("rgba16_float", 6, cube=True),
            "uncompressed floating-point texels (OpenGL format 0x1908, type 0x140B)",
            6 * 85 * 8,
        ),
    }
    for file in lint_all(tmp_path, {name: case[0] for name, case in files.items()}).values():
        assert [finding["rule"] for finding in file["findings"]] == ["not-checked"], file["path"]
    for file in report("dump", *files, cwd=tmp_path)[1]["files"]:
        assert (file["undecodable"], file["vram_bytes"]) == files[file["path"]][1:]
    for file in lint_all(tmp_path, {name: case[0][:-1] for name, case in files.items()}).values():
        assert container_rules(file) == ["truncated"], file["path"]


@pytest.mark.parametrize("fmt", DECODED)
def test_both_versions_of_ktx_hold_the_same_texels(tmp_path, fmt):
    """By way of an export, for cubes with odd sides, whose rows need padding."""
    side = 6 if FORMATS[fmt].block_side == 1 else 12
    for count, order in (6, "<"), (12, ">"):
        chains = random_chains(fmt, side, side, count)
        keys = {"KTXorientation": "S=r,T=u"}
        old = ktx1(fmt, side, side, chains, cube=True, order=order, keys=keys)
        new = export(tmp_path, old, "a.ktx", "a.ktx2")
        keys_now = {"KTXorientation": "ru", "KTXwriter": run("dump", "--version").stdout.strip()}
        expected = ktx2(fmt, side, side, chains, cube=True, keys=keys_now)
        (keys_at,) = struct.unpack_from("<I", expected, 56)
        assert (new[:80], new[keys_at:]) == (expected[:80], expected[keys_at:])
        back = export(tmp_path, new, "a.ktx2", "b.ktx")
        assert back == ktx1(fmt, side, side, chains, cube=True, keys=keys)


def test_unpadded_rows_are_read_rightly(tmp_path):
    keys = {"KTXorientation": "S=r,T=d"}
    unpadded = make("rgb8_srgb", 1, 7, 5, pads=False, keys=keys)
    padded = export(tmp_path, export(tmp_path, unpadded, "a.ktx", "a.ktx2"), "a.ktx2", "b.ktx")
    assert padded == make("rgb8_srgb", 1, 7, 5, keys=keys)
    assert run("lint", "--fix", "--unsafe-fixes", tmp_path / "a.ktx").returncode == 0
    assert (tmp_path / "a.ktx").read_bytes() == unpadded


def test_astc_goes_between_its_containers(tmp_path):
    original = astc(7, 5, FLAT + flat_astc([10, 20, 30, 40]))
    assert "--as astc_6x6_srgb" in export(tmp_path, original, "a.astc", "a.ktx")
    assert "cannot hold astc_6x6_unorm" in export(tmp_path, original, "a.astc", "a.dds")
    srgb = export(tmp_path, original, "a.astc", "a.ktx", "--as", "astc_6x6_srgb")
    assert "--as astc_6x6_unorm" in export(tmp_path, srgb, "a.ktx", "b.astc")
    for data, name in (
        (export(tmp_path, original, "a.astc", "a.ktx2"), "a.ktx2"),
        (dds("astc_6x6_unorm", 7, 5, [[original[16:]]]), "a.dds"),
    ):
        assert export(tmp_path, data, name, "b.astc") == original
    assert "mips" in export(tmp_path, make("astc_6x6_unorm"), "a.ktx", "b.astc")
    run("dump", "a.astc", "--out", "a.png", "--view", "rgba", cwd=tmp_path)
    assert np.array(Image.open(tmp_path / "a.png"))[4, 6].tolist() == [10, 20, 30, 40]


def test_etc1_goes_into_ktx2_as_etc2_with_no_colour_space(tmp_path):
    old = patch(make("bc1_unorm"), {28: 0x8D64})
    for options, expected in ((), (147, 0)), (("--as", "etc2_rgb_srgb"), (148, 2)):
        new = export(tmp_path, old, "a.ktx", "a.ktx2", *options)
        assert (new[12], new[new[48] + 14]) == expected and new.endswith(old[68:100])


def fixed(folder, name, data, *options):
    (folder / name).write_bytes(data)
    run("lint", name, "--fix", *options, cwd=folder)
    return (folder / name).read_bytes()


@pytest.mark.parametrize("order", "<>")
def test_a_retag_changes_the_internal_format_alone(tmp_path, order):
    chains, keys = [[FLAT * 4, FLAT, FLAT, FLAT]], {"studio": "ours"}
    srgb, linear = (
        ktx1(f"astc_6x6_{tag}", 8, 8, chains, order=order, keys=keys) for tag in ("srgb", "unorm")
    )
    assert fixed(tmp_path, "a.ktx", srgb, "--role", "data") == linear
    srgb, linear = (dds(f"astc_6x6_{tag}", 8, 8, chains) for tag in ("srgb", "unorm"))
    assert fixed(tmp_path, "a.dds", srgb, "--role", "data") == linear


@pytest.mark.parametrize("order", "<>")
def test_a_header_is_mended_in_its_own_byte_order(tmp_path, order):
    sound = ktx1(
        "bc5_unorm", 32, 32, [list(map(encode_bc5, mip_chain(bumps(32, 32))))] * 2, order=order
    )
    for at, value in (56, 2), (16, 0x1401):
        spoiled = patch(sound, {at: struct.pack(order + "I", value)})
        assert fixed(tmp_path, "a.ktx", spoiled) == sound
    assert fixed(tmp_path, "a.ktx", patch(sound, {48: 0})) == sound
