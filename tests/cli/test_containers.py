"""What ftex-lint says about headers and tables."""

import os
import re
import struct
import subprocess
import sys
import zlib

import pytest
import zstandard
from containers import (
    FORMATS,
    ZLIB,
    ZSTANDARD,
    dds,
    ktx2,
    masked,
    patch,
    random_chains,
    repeat_basis_lz,
)
from PIL import Image
from textures import bumps, encode_bc5, mip_chain, wrap_ftex
from tools import CASES, CORPUS, ROOT, SANITIZED, command, needs_corpus, needs_posix, report

ERRORS = {"wrong-file-type", "lfs-pointer", "truncated", "bad-header", "mip-offset", "mip-overlap"}
ERRORS |= {"mip-size", "mip-dimensions", "block-alignment", "too-large"}
WARNINGS = {"mip-layout", "reserved-field", "mip-chain-incomplete", "header-quirk"}

CHAIN = [encode_bc5(mip) for mip in mip_chain(bumps(32, 32))]
LEGACY, DX10 = dds(b"ATI2", 32, 32, [CHAIN]), dds("bc5_unorm", 32, 32, [CHAIN])
CUBE = dds("bc5_unorm", 32, 32, [CHAIN] * 6, cube=True)
PLAIN = ktx2("bc5_unorm", 32, 32, [CHAIN])
ETC1S = (ROOT / "tests/data/basis/etc1s-alpha.ktx2").read_bytes()
DESCRIPTOR = 80 + 24 * len(CHAIN)


def bc5_ktx2(**options):
    return ktx2("bc5_unorm", 32, 32, [CHAIN], **options)


def level_offset(data, level):
    return struct.unpack_from("<Q", data, 80 + 24 * level)[0]


def container_rules(file):
    return [f["rule"] for f in file["findings"] if f["rule"] in ERRORS | WARNINGS]


def lint_all(folder, files):
    """Returns the report's entry for each of these {name: bytes}."""
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return {file["path"]: file for file in report("lint", *files, cwd=folder)[1]["files"]}


def assert_verdicts(folder, extension, cases):
    """`cases` maps a name to the file and the one container rule it must get, or None."""
    files = lint_all(folder, {name + extension: data for name, (data, _) in cases.items()})
    found = {name: container_rules(files[name + extension]) for name in cases}
    assert found == {name: [rule] if rule else [] for name, (_, rule) in cases.items()}


@pytest.mark.parametrize("rule", sorted((ERRORS | WARNINGS) - {"too-large", "header-quirk"}))
def test_each_damaged_ftex_gets_exactly_its_rule(rule):
    status, result = report("lint", CASES / rule)
    assert status == (rule in ERRORS)
    assert len(result["files"]) == len(list((CASES / rule).iterdir())) > 0
    for file in result["files"]:
        found = [f for f in file["findings"] if f["severity"] != "note"]
        assert [f["rule"] for f in found] == [rule], file["path"]
        assert "expected" in found[0]["message"] and "offset" in found[0]


def test_dds_headers(tmp_path):
    assert_verdicts(
        tmp_path,
        ".dds",
        {
            "legacy": (LEGACY, None),
            "dx10": (DX10, None),
            "cube": (CUBE, None),
            "no-mips": (dds(b"BC5U", 32, 32, [CHAIN[:1]]), None),
            "mip-count-0": (patch(dds(b"BC5U", 32, 32, [CHAIN[:1]]), {8: 0x1007, 28: 0}), None),
            "array-size-0": (patch(DX10, {140: 0}), None),
            "typeless": (patch(DX10, {128: 82}), None),
            "any-pitch": (patch(LEGACY, {20: 12345}), None),
            "extra-flags": (patch(LEGACY, {80: 0x45}), None),
            "header-size-24": (patch(LEGACY, {4: 24}), "header-quirk"),
            "format-size-24": (patch(LEGACY, {76: 24}), "header-quirk"),
            "format-size-and-flags-0": (patch(LEGACY, {76: 0, 80: 0}), "header-quirk"),
            "no-size-flags": (patch(LEGACY, {8: 0x20000}), "header-quirk"),
            "no-caps": (patch(LEGACY, {108: 0}), "header-quirk"),
            "no-mip-flag": (patch(LEGACY, {8: 0x1007}), "header-quirk"),
            "too-many-mips": (patch(LEGACY, {28: 7}) + CHAIN[-1], "header-quirk"),
            "dimension-0": (patch(DX10, {132: 0}), "header-quirk"),
            "faces-counted": (patch(CUBE, {140: 6}), "header-quirk"),
            "trailing": (LEGACY + bytes(16), "mip-layout"),
            "trailing-after-crlf-texels": (
                dds(b"ATI2", 32, 32, [[b"\r\n" * 512]]) + b"\0",
                "mip-layout",
            ),
            "dx10-too-many-mips": (patch(DX10, {28: 7}), "bad-header"),
            "dx10-header-size-24": (patch(DX10, {4: 24}), "bad-header"),
            "vendors-bc3": (patch(LEGACY, {84: b"GXRB"}), None),
            "garbled-fourcc": (patch(LEGACY, {84: b"\x1bXY\0"}), "bad-header"),
            "unknown-dxgi": (patch(DX10, {128: 500}), "bad-header"),
            "no-width": (patch(DX10, {16: 0}), "bad-header"),
            "partial-cube": (patch(LEGACY, {112: 0x600}), "bad-header"),
            "oblong-cube": (
                dds(b"DXT1", 8, 4, random_chains("bc1_unorm", 8, 4, 6), cube=True),
                "bad-header",
            ),
            "volume-without-flag": (patch(DX10, {132: 4}), "bad-header"),
            "odd-sides": (patch(dds(b"ATI2", 32, 32, [CHAIN[:1]]), {16: 30}), "block-alignment"),
            "odd-bc6h": (dds("bc6h", 6, 4, random_chains("bc6h", 6, 4)), "block-alignment"),
            "odd-astc": (dds("astc_6x6_srgb", 7, 5, random_chains("astc_6x6_srgb", 7, 5)), None),
            "odd-texels": (dds("rg8_unorm", 5, 3, random_chains("rg8_unorm", 5, 3)), None),
            "wide": (patch(DX10, {16: 32768}), "too-large"),
            "layers": (patch(DX10, {140: 2**32 - 1}), "too-large"),
            "a-face-short": (CUBE[: -len(b"".join(CHAIN))], "truncated"),
            "renamed": (PLAIN, "wrong-file-type"),
        },
    )


def test_ktx2_headers(tmp_path):
    zipped = bc5_ktx2(scheme=ZSTANDARD)
    srgb = ktx2("bc7_srgb", 32, 32, random_chains("bc7_srgb", 32, 32))
    keyed = bc5_ktx2(keys={"a": "b"})
    assert_verdicts(
        tmp_path,
        ".ktx2",
        {
            "plain": (PLAIN, None),
            "no-mips": (ktx2("bc5_unorm", 32, 32, [CHAIN[:1]]), None),
            "unsized-plane": (patch(zipped, {DESCRIPTOR + 20: 0}), None),
            "linear-format-srgb-transfer": (patch(srgb, {12: 145}), "header-quirk"),
            "srgb-format-linear-transfer": (patch(srgb, {DESCRIPTOR + 12: 0x10186}), "bad-header"),
            "signed-format-unsigned-samples": (patch(PLAIN, {12: 142}), "bad-header"),
            "other-model": (patch(PLAIN, {12: 145}), "bad-header"),
            "no-format": (patch(PLAIN, {12: 0}), "bad-header"),
            "no-descriptor": (patch(PLAIN, {48: 0, 52: 0}), "bad-header"),
            "type-size": (patch(PLAIN, {16: 4}), "bad-header"),
            "faces": (patch(PLAIN, {36: 3}), "bad-header"),
            "too-many-mips": (patch(PLAIN, {40: 7}), "bad-header"),
            "basis-lz-of-blocks": (patch(zipped, {44: 1}), "bad-header"),
            "vendors-scheme": (patch(zipped, {44: 0x10001}), None),
            "reserved-scheme": (patch(zipped, {44: 0x20000}), "bad-header"),
            "swizzle": (bc5_ktx2(keys={"KTXswizzle": "rgx1"}), "bad-header"),
            "orientation": (bc5_ktx2(keys={"KTXorientation": "up"}), "bad-header"),
            "key-overruns": (patch(keyed, {DESCRIPTOR + 60: 99}), "bad-header"),
            "unaligned": (patch(PLAIN, {104: level_offset(PLAIN, 1) + 4}), "mip-offset"),
            "offset-wraps": (patch(PLAIN, {80: 2**32 - 16, 84: 2**32 - 1}), "mip-offset"),
            "shared": (patch(PLAIN, {104: level_offset(PLAIN, 0)}), "mip-overlap"),
            "short-level": (patch(PLAIN, {88: 512, 96: 512}), "mip-size"),
            "wrong-inflated-size": (patch(zipped, {96: 2**31}), "mip-size"),
            "trailing": (PLAIN + b"\0", "mip-layout"),
            "layers": (patch(PLAIN, {32: 4096}), "too-large"),
            "line-ends": (PLAIN.replace(b"\r\n", b"\n"), "wrong-file-type"),
        },
    )


def test_basis_lz_data(tmp_path):
    def word(at):
        return struct.unpack_from("<I", ETC1S, at)[0]

    start = word(64)
    endpoints = start + 20 + 20 * word(40)
    selectors = endpoints + word(start + 4)
    tables = selectors + word(start + 8)
    color, alpha = start + 24, start + 32
    cases = {
        "good": (ETC1S, None),
        "array": (repeat_basis_lz(ETC1S, 12), None),
        "inflated-length": (patch(ETC1S, {96: 4096}), "bad-header"),
        "no-global-data": (patch(ETC1S, {64: 0, 72: 0}), "bad-header"),
        "other-scheme": (patch(ETC1S, {44: ZSTANDARD}), "bad-header"),
        "more-layers-than-images": (patch(ETC1S, {32: 2048}), "bad-header"),
        "no-endpoints": (patch(ETC1S, {start: word(start) & 0xFFFF0000}), "bad-header"),
        "too-many-selectors": (patch(ETC1S, {start: word(start) | 0xFFFF0000}), "bad-header"),
        "endless-codebook": (patch(ETC1S, {start + 4: 2**32 - 1}), "bad-header"),
        "no-huffman-symbols": (patch(ETC1S, {endpoints: 0}), "bad-header"),
        "reserved-selector-bits": (patch(ETC1S, {selectors: word(selectors) | 1}), "bad-header"),
        "incomplete-code": (patch(ETC1S, {tables + 3: 2**32 - 1}), "bad-header"),
        "slice-outside-level": (patch(ETC1S, {color: 2**32 - 4}), "mip-offset"),
        "no-alpha-slice": (patch(ETC1S, {alpha + 4: 0}), "mip-offset"),
        "short-slice": (patch(ETC1S, {alpha + 4: word(alpha + 4) - 1}), "mip-size"),
        "long-slice": (patch(ETC1S, {color + 4: word(color + 4) + 8}), "mip-size"),
        "too-few-selectors": (patch(ETC1S, {start: word(start) & 0xFFFF | 1 << 16}), "bad-header"),
        "zeroed-level": (ETC1S[: word(80)].ljust(len(ETC1S), b"\0"), "mip-size"),
    }
    assert_verdicts(tmp_path, ".ktx2", cases)


def test_a_zstandard_checksum_is_verified(tmp_path):
    good = bc5_ktx2(scheme=ZSTANDARD, pack=zstandard.ZstdCompressor(write_checksum=True).compress)
    bad = good[:-1] + bytes([good[-1] ^ 1])
    assert_verdicts(tmp_path, ".ktx2", {"good": (good, None), "bad": (bad, "mip-size")})


def test_a_descriptor_agrees_with_each_format(tmp_path):
    names = [name for name in FORMATS if name.endswith(("norm", "srgb"))]
    files = {f"{name}.ktx2": ktx2(name, 8, 4, random_chains(name, 8, 4)) for name in names}
    for path, file in lint_all(tmp_path, files).items():
        assert (file["format"] + ".ktx2", container_rules(file)) == (path, [])


def test_rewritten_line_ends_are_one_error(tmp_path):
    chain = [encode_bc5(mip) for mip in mip_chain(bumps())]
    files = {
        "a.dds": dds(b"ATI2", 128, 128, [chain]),
        "a.ftex": wrap_ftex(chain, 128, 128, "bc5_unorm"),
    }
    converted = {name: re.sub(b"\r?\n", b"\r\n", data) for name, data in files.items()}
    for file in lint_all(tmp_path, converted).values():
        [finding] = file["findings"]
        assert finding["severity"] == "error" and "line ends" in finding["cause"]


@pytest.mark.parametrize("side", [32, 4096], ids=["in memory", "streamed"])
@pytest.mark.parametrize("scheme", [ZSTANDARD, ZLIB])
def test_a_level_must_inflate_to_exactly_its_size(tmp_path, scheme, side):
    level = CHAIN[-1] * (side // 4) ** 2
    compress = zstandard.compress if scheme == ZSTANDARD else lambda data: zlib.compress(data, 1)
    good = compress(level)

    def holding(packed):
        return ktx2("bc5_unorm", side, side, [[level]], scheme=scheme, pack=lambda _: packed)

    assert_verdicts(
        tmp_path,
        ".ktx2",
        {
            "good": (holding(good), None),
            "less": (holding(compress(level[:-1])), "mip-size"),
            "more": (holding(compress(level + b"\0")), "mip-size"),
            "cut": (holding(good[:-2]), "mip-size"),
            "followed": (holding(good + b"junk"), "mip-size"),
            "raw": (holding(level[:64]), "mip-size"),
            "empty": (holding(b""), "mip-size"),
        },
    )


def run_of(block, size):
    """Zstandard frames that inflate to `size` bytes of this block."""
    piece = min(size, 4 << 20)
    return zstandard.compress(block * (piece // len(block))) * (size // piece)


def huge_ktx2(packed, layers=0):
    data = ktx2("bc5_unorm", 16384, 16384, [[b""]], scheme=ZSTANDARD, pack=lambda _: packed)
    size = max(layers, 1) << 28
    return patch(data, {32: layers, 96: size % 2**32, 100: size >> 32})


def test_bombs_are_refused(tmp_path):
    zeros = run_of(b"\0", 1 << 34)
    assert_verdicts(
        tmp_path,
        ".ktx2",
        {
            "honest": (huge_ktx2(zeros, layers=64), "too-large"),
            "lying": (bc5_ktx2(scheme=ZSTANDARD, pack=lambda _: zeros), "mip-size"),
            "hollow": (huge_ktx2(run_of(b"\0", 16), layers=8), "mip-size"),
        },
    )


@needs_posix
@pytest.mark.skipif(SANITIZED or len(command("lint")) > 1, reason="measures the tool's own memory")
def test_the_largest_zstandard_texture_is_linted_in_64_mib(tmp_path):
    (tmp_path / "a.ktx2").write_bytes(huge_ktx2(run_of(bytes([128, 128, *[0] * 6]) * 2, 1 << 28)))
    # A child's peak starts at its parent's size, so a small process must do the measuring.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    lint = [*command("lint"), "--role", "normal", "--jobs", "2", "a.ktx2"]
    output = subprocess.check_output(
        [sys.executable, "-c", measure, *lint],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path)},
    )
    assert int(output.split()[-1]) * (1 if sys.platform == "darwin" else 1024) <= 64 << 20
    assert [path.name for path in tmp_path.iterdir()] == ["a.ktx2"]


def test_what_we_cannot_decode_is_named_and_still_has_its_container_checked(tmp_path):
    def make(writer, fmt, **options):
        return writer(
            fmt, 12, 12, random_chains(fmt, 12, 12, 1, options.get("depth", 1)), **options
        )

    def legacy(tag, fmt):
        return dds(tag, 12, 12, random_chains(fmt, 12, 12))

    ten_bits = masked(
        legacy(b"none", "rgba8_unorm"), 0x41, 32, [0x3FF, 0xFFC00, 0x3FF00000, 3 << 30]
    )
    # The file, its name, and its bytes on the GPU: 15 blocks of 4x4, 7 of 6x6 or 190 texels.
    sized = {
        "bc6h.dds": (make(dds, "bc6h"), "BC6H (DXGI format 95)", 240),
        "bc6h.ktx2": (make(ktx2, "bc6h"), "BC6H", 240),
        "astc.ktx2": (make(ktx2, "astc_6x6_float", scheme=ZSTANDARD), "HDR ASTC 6x6", 112),
        "hdr.ktx2": (make(ktx2, "uastc_hdr"), "UASTC HDR", 240),
        "float.ktx2": (
            make(ktx2, "rgba16_float"),
            "uncompressed floating-point texels (vkFormat 97)",
            1520,
        ),
        "astc.dds": (legacy(b"AS66", "astc_6x6_unorm"), "ASTC 6x6 (FourCC AS66)", 112),
        "atc.dds": (legacy(b"ATC ", "bc1_unorm"), "ATC (FourCC ATC )", 120),
        "ten.dds": (ten_bits, "32-bit texels (masks 3FF FFC00 3FF00000 C0000000)", 760),
        "volume.dds": (make(dds, "bc5_unorm", depth=3), "a volume of bc5_unorm", 528),
        "volume.ktx2": (make(ktx2, "bc5_unorm", depth=3), "a volume of bc5_unorm", 528),
        "vendor.ktx2": (
            patch(make(ktx2, "bc5_unorm", scheme=ZLIB), {44: 0x10000}),
            "bc5_unorm under a vendor's supercompression (scheme 0x10000)",
            240,
        ),
        "video.ktx2": (repeat_basis_lz(ETC1S, 2, flags=2), "ETC1S video", 2 * 8272),
    }
    files = sized | {
        "own.dds": (legacy(b"ZZ9a", "bc1_unorm"), "a vendor's own format (FourCC ZZ9a)", None),
    }
    for name, file in lint_all(tmp_path, {name: case[0] for name, case in files.items()}).items():
        assert [finding["rule"] for finding in file["findings"]] == ["not-checked"], name
        [dumped] = report("dump", tmp_path / name)[1]["files"]
        assert (dumped["undecodable"], dumped.get("vram_bytes")) == files[name][1:]
    for file in lint_all(tmp_path, {name: case[0][:-1] for name, case in sized.items()}).values():
        assert [finding["rule"] for finding in file["findings"]] == ["truncated"]


def test_what_pillow_writes_is_silent(tmp_path):
    for mode in ("L", "LA", "RGB", "RGBA"):
        Image.fromarray(bumps(30, 18)).convert(mode).save(tmp_path / f"{mode}.dds")
    assert [container_rules(file) for file in report("lint", tmp_path)[1]["files"]] == [[]] * 4


@needs_corpus
def test_khronos_files_get_their_verdicts():
    valid = report("lint", CORPUS / "ktx2/valid")[1]["files"]
    invalid = report("lint", CORPUS / "ktx2/invalid")[1]["files"]
    assert valid and not any(map(container_rules, valid))
    assert invalid and all(ERRORS.intersection(container_rules(file)) for file in invalid)
