"""ftex-dump --export."""

import struct

import numpy as np
import pytest
from containers import dds, ktx2, masked, patch, random_chains
from PIL import Image
from textures import read_ftex, read_levels
from tools import CASES, DEMO, needs_posix, run

NORMAL, COLOR = DEMO / "good/bricks_normal.ftex", DEMO / "good/bricks_base_color.ftex"


def export(source, target, *options):
    result = run("dump", source, "--export", target, *options)
    assert result.returncode == 0, result.stderr
    return target


def sample(writer, fmt, count=1, tag=None, **options):
    return writer(tag or fmt, 8, 8, random_chains(fmt, 8, 8, count), **options)


def write(folder, data):
    path = folder / ("in.dds" if data.startswith(b"DDS") else "in.ktx2")
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("source", [NORMAL, COLOR, CASES / "clean-sizes/108x60.ftex"])
def test_pillow_opens_an_export_and_a_round_trip_gives_the_same_bytes(tmp_path, source):
    as_dds = export(source, tmp_path / "a.dds")
    assert np.array_equal(Image.open(as_dds).convert("RGBA"), read_ftex(source)[0])
    back = export(export(as_dds, tmp_path / "a.ktx2"), tmp_path / "a.FTEX")
    assert back.read_bytes() == source.read_bytes()


@pytest.mark.parametrize("tag", ["bc5_unorm", b"BC5U", b"ATI2"])
def test_another_tools_bc5_becomes_a_ftex(tmp_path, tag):
    chain = [blocks for _, _, blocks in read_levels(NORMAL)[1]]
    source = write(tmp_path, dds(tag, 256, 256, [chain]))
    assert export(source, tmp_path / "a.ftex").read_bytes() == NORMAL.read_bytes()


def test_a_wrong_tag_is_mended(tmp_path):
    wrong = DEMO / "broken/bricks_orm.ftex"
    mended = export(wrong, tmp_path / "a.ftex", "--as", "bc7_unorm")
    assert read_levels(mended) == ("bc7_unorm", read_levels(wrong)[1])
    contradictory = write(tmp_path, patch(sample(ktx2, "bc7_unorm"), {12: 146}))
    assert run("dump", contradictory, "--export", tmp_path / "a.ktx2").returncode == 2
    run("dump", contradictory, "--export", tmp_path / "a.ktx2", "--as", "bc7_srgb")
    assert run("dump", tmp_path / "a.ktx2").returncode == 0


@pytest.mark.parametrize("fmt", ["bc1_unorm", "bc3_srgb", "bc5_snorm", "rg8_snorm", "bgra8_srgb"])
def test_cube_arrays_are_laid_out_as_each_specification_says(tmp_path, fmt):
    chains = random_chains(fmt, 8, 8, 12)
    original = dds(fmt, 8, 8, chains, cube=True)
    ours = export(write(tmp_path, original), tmp_path / "a.ktx2").read_bytes()
    keys = {"KTXorientation": "rd", "KTXwriter": run("dump", "--version").stdout.strip()}
    assert ours == ktx2(fmt, 8, 8, chains, cube=True, keys=keys)
    back = export(tmp_path / "a.ktx2", tmp_path / "back.dds").read_bytes()
    assert back[76:] == original[76:]


@pytest.mark.parametrize(
    ("words", "swizzle"),
    [({80: 0x80000004}, b"ag01"), ({80: 0x80000004, 84: b"RXGB"}, b"agb1")],
    ids=["DXT5nm", "RXGB"],
)
def test_normal_layouts_are_carried(tmp_path, words, swizzle):
    source = write(tmp_path, patch(sample(dds, "bc3_unorm", tag=b"DXT5"), words))
    as_ktx2 = export(source, tmp_path / "a.ktx2")
    assert b"KTXswizzle\0" + swizzle in as_ktx2.read_bytes()
    assert export(as_ktx2, tmp_path / "back.dds").read_bytes()[76:] == source.read_bytes()[76:]


@pytest.mark.parametrize("fourcc", [b"DXT1", b"DXT2", b"DXT4"])
def test_no_colour_space_is_invented_and_premultiplied_alpha_is_kept(tmp_path, fourcc):
    source = write(
        tmp_path, sample(dds, "bc1_unorm" if fourcc == b"DXT1" else "bc3_unorm", tag=fourcc)
    )
    back = export(export(source, tmp_path / "a.ktx2"), tmp_path / "back.dds")
    assert back.read_bytes()[76:] == source.read_bytes()[76:]


def test_a_swizzle_that_changes_nothing_is_no_obstacle(tmp_path):
    source = write(tmp_path, sample(ktx2, "bc5_unorm", keys={"KTXswizzle": "rg01"}))
    assert read_levels(export(source, tmp_path / "a.ftex"))[0] == "bc5_unorm"


# Flags, bit count and masks: as a file has them, and as DirectXTex's table of legacy formats does.
BGRA, BGRX = [0xFF0000, 0xFF00, 0xFF, 0xFF000000], [0xFF0000, 0xFF00, 0xFF, 0]
UNUSUAL_MASKS = {
    "rgb8": ((0x40, 24, [0xFF, 0xFF00, 0xFF0000, 0]), (0x40, 24, BGRX)),
    "argb8": ((0x41, 32, [0xFF00, 0xFF0000, 0xFF000000, 0xFF]), (0x41, 32, BGRA)),
    "abgr8": ((0x41, 32, [0xFF000000, 0xFF0000, 0xFF00, 0xFF]), (0x41, 32, BGRA)),
    "xrgb8": ((0x40, 32, [0xFF00, 0xFF0000, 0xFF000000, 0]), (0x40, 32, BGRX)),
    "xbgr8": ((0x40, 32, [0xFF000000, 0xFF0000, 0xFF00, 0]), (0x40, 32, BGRX)),
}


@pytest.mark.parametrize("name", UNUSUAL_MASKS)
def test_a_dds_gets_an_order_of_channels_that_loaders_know(tmp_path, name):
    def texels(data, bits, masks):
        rows = np.frombuffer(data[128:], np.uint8).reshape(-1, bits // 8)
        return rows[:, [mask.bit_length() // 8 - 1 for mask in masks if mask]]

    before, (flags, bits, masks) = UNUSUAL_MASKS[name]
    data = masked(sample(dds, "bgr8_unorm" if bits == 24 else "rgba8_unorm", tag=b"none"), *before)
    ours = export(write(tmp_path, data), tmp_path / "a.dds").read_bytes()
    assert struct.unpack_from("<7I", ours, 80) == (flags, 0, bits, *masks)
    assert np.array_equal(texels(ours, bits, masks), texels(data, *before[1:]))


def test_a_signed_channel_alone_has_no_legacy_masks(tmp_path):
    source = write(tmp_path, masked(sample(dds, "r8_unorm", tag=b"none"), 0x80000, 8, [0xFF]))
    ours = export(source, tmp_path / "a.dds").read_bytes()
    assert (ours[84:88], ours[128]) == (b"DX10", 63)


def test_the_normal_map_flag_comes_with_its_signature(tmp_path):
    source = write(tmp_path, masked(sample(dds, "rgba8_unorm", tag=b"none"), 0x80000041, 32, BGRA))
    ours = export(source, tmp_path / "a.dds").read_bytes()
    assert (ours[68:72], ours[76:]) == (b"NVTT", source.read_bytes()[76:])


REFUSALS = {
    "not bc5_snorm": (sample(dds, "bc5_snorm"), "a.ftex"),
    "an array": (sample(dds, "bc7_unorm", 2), "a.ftex"),
    "a cube map": (sample(dds, "bc7_unorm", 6, cube=True), "a.ftex"),
    "colour space": (patch(sample(dds, "bc7_unorm"), {128: 97}), "a.ftex"),
    "premultiplied": (patch(sample(dds, "bc7_unorm"), {144: 2}), "a.ftex"),
    "swizzle gr01": (sample(ktx2, "bc5_unorm", keys={"KTXswizzle": "gr01"}), "a.ftex"),
    "swizzle ag01": (sample(ktx2, "bc7_unorm", keys={"KTXswizzle": "ag01"}), "a.dds"),
    "bottom row first": (sample(ktx2, "bc5_unorm", keys={"KTXorientation": "ru"}), "a.dds"),
    "right to left": (sample(ktx2, "bc5_unorm", keys={"KTXorientation": "ld"}), "a.ftex"),
    "--as bc1_unorm": (sample(ktx2, "bc1_rgb_unorm"), "a.dds"),
    "RXGB": (sample(ktx2, "bc3_unorm", 2, keys={"KTXswizzle": "agb1"}), "a.dds"),
    "UASTC": (sample(ktx2, "uastc"), "a.ftex"),
    "damaged": (sample(dds, "bc5_unorm")[:-1], "a.ktx2", "--as", "bc5_unorm"),
    "encoding it again": (sample(dds, "bc5_unorm"), "a.ftex", "--as", "bc7_unorm"),
    "too few mips": (patch(sample(dds, "bc5_unorm"), {28: 1}), "a.ktx2"),
    "extension": (sample(dds, "bc5_unorm"), "a.png"),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause_and_touches_nothing(tmp_path, cause):
    data, target, *options = REFUSALS[cause]
    source = write(tmp_path, data)
    (tmp_path / target).write_bytes(b"earlier")
    result = run("dump", source.name, "--export", target, *options, cwd=tmp_path)
    assert result.returncode == 2 and cause in result.stderr
    assert (tmp_path / target).read_bytes() == b"earlier" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("target", ["./in.dds", pytest.param("link.ktx2", marks=needs_posix)])
def test_the_input_is_never_overwritten(tmp_path, target):
    data = sample(dds, "bc7_unorm")
    source = write(tmp_path, data)
    if "link" in target:
        (tmp_path / target).symlink_to(source)
    result = run("dump", source, "--export", target, "--as", "bc7_srgb", cwd=tmp_path)
    assert result.returncode == 2 and "input" in result.stderr
    assert source.read_bytes() == data


def test_standard_input_is_exported_only_to_a_new_file(tmp_path):
    target = tmp_path / "a.ftex"
    for source, status in (NORMAL, 0), (COLOR, 2):
        with source.open("rb") as stream:
            assert run("dump", "-", "--export", target, stdin=stream).returncode == status
        assert target.read_bytes() == NORMAL.read_bytes()
