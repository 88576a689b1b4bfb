"""What --fix does with bytes that a header does not account for, and with a KTX2 file's tags."""

import struct

import pytest
from containers import ZSTANDARD, dds, ktx2, patch, random_chains
from textures import bumps, encode, encode_bc5, mip_chain, wrap_ftex
from tools import ROOT, report, run

CHAIN = [encode_bc5(mip) for mip in mip_chain(bumps(64, 64))]
FTEX = wrap_ftex(CHAIN, 64, 64, "bc5_unorm")
LEGACY = dds(b"BC5U", 64, 64, [CHAIN])
UNSAFE = ("--fix", "--unsafe-fixes")


def bc5(writer, count=1, **options):
    return writer("bc5_unorm", 64, 64, [CHAIN] * count, **options)


@pytest.fixture
def fixed(tmp_path):
    """Returns the bytes that a file has after a run, in which neither of these faults is a note."""
    (tmp_path / ".ftex-lint.json").write_text(
        '{"rules": {"mip-layout": "warning", "linear-color": "warning"}}'
    )

    def fix(name, data, *options):
        (tmp_path / name).write_bytes(data)
        run("lint", name, *(options or ["--fix"]), cwd=tmp_path)
        return (tmp_path / name).read_bytes()

    return fix


# A sound file, and the words that make it count too few.
UNDERCOUNTS = {
    "mips.ftex": (FTEX, {20: 1}),
    "some-mips.ftex": (FTEX, {20: 5}),
    "mips.dds": (LEGACY, {8: 0x1007, 28: 0, 108: 0x1000}),
    "cube-mips.dds": (bc5(dds, 6, cube=True), {28: 2}),
    "short-chain.dds": (dds(b"BC5U", 64, 64, [CHAIN[:5]]), {28: 1}),
    "layers.dds": (bc5(dds, 3), {140: 1}),
    "cubes.dds": (bc5(dds, 12, cube=True), {140: 1}),
    "undecodable.dds": (dds("bc6h", 8, 8, random_chains("bc6h", 8, 8)), {28: 1}),
    "mips.ktx2": (bc5(ktx2), {40: 1}),
    "packed-mips.ktx2": (bc5(ktx2, scheme=ZSTANDARD), {40: 3}),
    "layers.ktx2": (bc5(ktx2, 4), {32: 0}),
}


@pytest.mark.parametrize("name", UNDERCOUNTS)
def test_a_count_that_is_too_low_is_named_and_mended(tmp_path, fixed, name):
    sound, words = UNDERCOUNTS[name]
    assert fixed(name, patch(sound, words), "--quiet") != sound
    [file] = report("lint", tmp_path / name)[1]["files"]
    [finding] = [f for f in file["findings"] if f["rule"].startswith("mip-l")]
    assert "count at byte" in finding["message"] and finding["severity"] == "warning"
    assert fixed(name, patch(sound, words)) == sound


def test_a_quirk_beside_a_low_count_has_a_cure_of_its_own(tmp_path):
    (tmp_path / "a.dds").write_bytes(patch(LEGACY, {28: 1, 76: 24}))
    [file] = report("lint", tmp_path / "a.dds")[1]["files"]
    cures = {finding["rule"]: finding["fix"] for finding in file["findings"]}
    assert "mip count" in cures["mip-layout"] and "mip count" not in cures["header-quirk"]


def test_zeros_after_uncounted_mips_go(fixed):
    assert fixed("a.dds", patch(LEGACY, {28: 1}) + bytes(48)) == LEGACY


@pytest.mark.parametrize("name", ["mips.ftex", "packed-mips.ktx2"])
def test_a_table_vouches_for_its_mips_whatever_follows_them(fixed, name):
    sound, words = UNDERCOUNTS[name]
    noted = patch(sound, words) + b"a note"
    assert (fixed(name, noted), fixed(name, noted, *UNSAFE)) == (noted, sound)


UNPROVEN = {
    "mips-and-more.dds": patch(LEGACY, {28: 1}) + b"and a trailer",
    "some-mips-and-more.ktx2": patch(
        ktx2("bc5_unorm", 64, 64, [CHAIN[:6]], scheme=ZSTANDARD), {40: 5}
    )
    + b"!",
    "mips-with-no-entries.ftex": wrap_ftex(CHAIN[:1], 64, 64, "bc5_unorm") + b"".join(CHAIN[1:]),
    "layers-in-a-legacy-header.dds": LEGACY + b"".join(CHAIN),
    "cut-layer.dds": patch(bc5(dds, 2), {140: 1})[:-30],
    "start-of-a-layer.dds": bc5(dds) + CHAIN[0][:256],
    "start-of-a-mip.dds": dds(b"BC5U", 64, 64, [CHAIN[:1]]) + CHAIN[1][:128],
    "faces-or-layers.dds": patch(bc5(dds, 6), {140: 1}),
    "faces-or-layers.ktx2": patch(bc5(ktx2, 6), {32: 0}),
}


@pytest.mark.parametrize("name", UNPROVEN)
def test_bytes_that_may_be_mips_or_layers_are_never_dropped(fixed, name):
    assert fixed(name, UNPROVEN[name], *UNSAFE) == UNPROVEN[name]


@pytest.mark.parametrize("name", ["a.ftex", "a.dds", "a.ktx2"])
def test_zeros_are_dropped_safely_and_other_bytes_only_on_request(fixed, name):
    sound = {"a.ftex": FTEX, "a.dds": LEGACY, "a.ktx2": bc5(ktx2)}[name]
    assert fixed(name, sound + bytes(20000)) == sound
    assert fixed(name, sound + b"\0\0a note") == sound + b"\0\0a note"
    assert fixed(name, sound + b"\0\0a note", *UNSAFE) == sound


def test_a_retag_keeps_the_bytes_that_a_rewrap_must(fixed):
    layers = random_chains("bc7_srgb", 8, 8, 6)
    before = patch(ktx2("bc7_srgb", 8, 8, layers), {32: 0})
    after = fixed("a.ktx2", before, "--fix", "--role", "data")
    assert after[12] == 145 and after[240:] == before[240:]


@pytest.mark.parametrize("name", ["etc1s-alpha.ktx2", "uastc-alpha-zstd.ktx2"])
@pytest.mark.parametrize(
    ("role", "before", "after"),
    [("data", (1, 2), (0, 1)), ("color", (0, 1), (1, 2)), ("color", (10, 1), (1, 2))],
)
def test_a_basis_retag_sets_the_primaries_and_the_transfer(fixed, name, role, before, after):
    data = (ROOT / "tests/data/basis" / name).read_bytes()
    at = struct.unpack_from("<I", data, 48)[0] + 13

    def tagged(pair):
        return data[:at] + bytes(pair) + data[at + 2 :]

    assert fixed(name, tagged(before), "--fix", "--role", role) == tagged(after)


def test_other_colour_keeps_a_wider_gamut(fixed):
    data = bytearray(ktx2("bc7_unorm", 8, 8, random_chains("bc7_unorm", 8, 8)))
    at = struct.unpack_from("<I", data, 48)[0] + 13
    data[at] = 10
    assert fixed("a.ktx2", data, "--fix", "--role", "color")[at : at + 2] == bytes([10, 2])


def test_a_quirk_is_mended_before_a_header_becomes_dx10(fixed):
    chain = [encode(mip, "bc7_unorm") for mip in mip_chain(bumps(64, 64))]
    mistagged = patch(dds(b"ATI2", 64, 64, [chain]), {76: 24})
    assert fixed("a.dds", mistagged, "--fix", "--role", "normal") == dds(
        "bc7_unorm", 64, 64, [chain]
    )
