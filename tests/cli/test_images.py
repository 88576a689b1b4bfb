"""Reading PNG, JPEG, TGA and BMP: every kind, damaged ones, and large ones in little memory."""

import os
import struct
import zlib

import numpy as np
import pytest
from containers import patch
from PIL import Image
from projects import lint, only_finding, put, verdict
from textures import bumps, encode, picture, wrap_ftex, write_ftex
from tools import needs_posix, plain_build_only, report, run

ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
ADAM7 += [(0, 1, 1, 2)]


def png(width, height, data, color=2, depth=8, interlaced=False):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">2I5B", width, height, depth, color, 0, 0, interlaced)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(data, 1), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def translucent():
    image = picture(37, 21)
    image[..., 3] = np.arange(37) * 7
    return Image.fromarray(image)


def assert_reads_as(path, expected):
    expected.convert("RGBA").save(path.with_name("expected.png"))
    result = report("diff", "--tolerance", "exact", path.with_name("expected.png"), path)[1]
    assert result["pairs"][0]["status"] == "same"


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
@pytest.mark.parametrize("options", [{}, {"rle": True}, {"orientation": 1}])
def test_every_kind_of_tga_is_read(tmp_path, mode, options):
    image = translucent().convert("RGB").quantize() if mode == "P" else translucent().convert(mode)
    image.save(tmp_path / "a.TGA", **options)
    assert_reads_as(tmp_path / "a.TGA", image)


def test_a_tga_may_run_from_right_to_left(tmp_path):
    translucent().save(tmp_path / "a.tga")
    data = bytearray((tmp_path / "a.tga").read_bytes())
    data[17] |= 0x10
    assert_reads_as(put(tmp_path / "a.tga", bytes(data)), translucent().transpose(0))


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_every_kind_of_bmp_is_read(tmp_path, mode):
    image = translucent().convert("RGB").convert(mode)
    image.save(tmp_path / "a.bmp")
    assert_reads_as(tmp_path / "a.bmp", image)
    top_first = patch((tmp_path / "a.bmp").read_bytes(), {22: 2**32 - 21})
    assert_reads_as(put(tmp_path / "a.bmp", top_first), image.transpose(Image.FLIP_TOP_BOTTOM))


@pytest.mark.parametrize("channels", [3, 4])
def test_an_interlaced_png_of_16_bits_is_read(tmp_path, channels):
    image = np.array(translucent())[..., :channels]
    rows = (row for x, y, across, down in ADAM7 for row in image[y::down, x::across])
    data = b"".join(b"\0" + (row.astype(int) * 257).astype(">u2").tobytes() for row in rows)
    path = put(tmp_path / "a.png", png(37, 21, data, 2 if channels == 3 else 6, 16, True))
    assert_reads_as(path, Image.fromarray(image))


KINDS = [("png", {}), ("jpg", {}), ("jpg", {"progressive": True}), ("bmp", {})]
KINDS += [("tga", {}), ("tga", {"rle": True})]


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_each_kind_is_a_source_until_it_is_cut_short(tmp_path, kind, options):
    source = tmp_path / f"wall.{kind}"
    Image.fromarray(picture()[..., :3]).save(source, **options)
    write_ftex(tmp_path / "wall.ftex", np.array(Image.open(source).convert("RGBA")), "bc7_srgb")
    assert verdict(tmp_path, ".") == (0, [])
    write_ftex(tmp_path / "wall.ftex", picture(seed=3), "bc7_srgb")
    assert verdict(tmp_path, ".") == (1, [("wall.ftex", "source-mismatch")])
    put(source, source.read_bytes()[:-100])
    assert verdict(tmp_path, ".") == (0, [("wall.ftex", "source-not-compared")])
    (tmp_path / "wall.ftex").unlink()
    assert only_finding(tmp_path, source.name)["rule"] == "truncated"


POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"


@pytest.mark.parametrize(
    ("name", "content", "rule"),
    [
        ("a.png", POINTER, "lfs-pointer"),
        ("a.tga", POINTER, "lfs-pointer"),
        ("a.jpg", "", "truncated"),
        ("a.bmp", "BMX bikes are not bitmaps", "wrong-file-type"),
        ("a.tga", "this is no picture at all", "bad-header"),
        ("a.png", png(16385, 1, b""), "too-large"),
        ("a.png", png(16384, 16384, b""), "truncated"),
        ("a.png", png(1, 1, b"\0abc")[:-16] + bytes(16), "bad-header"),
    ],
    ids=range(8),
)
def test_a_bad_image_has_a_defect(tmp_path, name, content, rule):
    put(tmp_path / name, content)
    assert only_finding(tmp_path, name)["rule"] == rule


def test_a_valid_image_that_is_not_decoded_is_not_called_broken(tmp_path):
    translucent().convert("CMYK").save(tmp_path / "a.jpg")
    translucent().convert("L").save(tmp_path / "b.bmp")
    put(tmp_path / "b.bmp", patch((tmp_path / "b.bmp").read_bytes(), {30: 1}))
    write_ftex(tmp_path / "c.ftex", bumps())
    files = lint(tmp_path, "a.jpg", "b.bmp", "c.ftex")[1]
    for name, what in ("a.jpg", "CMYK"), ("b.bmp", "compressed BMP"):
        (finding,) = files[name]["findings"]
        assert finding["rule"] == "not-checked" and what in finding["message"]


def test_a_source_that_is_an_lfs_pointer_asks_for_a_pull(tmp_path):
    write_ftex(tmp_path / "a.ftex", bumps())
    put(tmp_path / "a.png", POINTER)
    finding = only_finding(tmp_path, ".")
    assert finding["rule"] == "source-not-compared" and "git lfs pull" in finding["fix"]


def test_a_streamed_image_is_read_again_to_find_the_cause(tmp_path):
    """It is too large to be held, and its height is no multiple of the rows read at once."""
    normals = np.tile(bumps(256, 100), (14, 16, 1))
    normals[:700] = normals[:700, ::-1]
    Image.fromarray(normals[..., :3]).save(tmp_path / "a.png", compress_level=1)
    strips = [
        np.frombuffer(encode(normals[y + 99 :: -1][:100, :256], "bc5_unorm"), "V16")
        for y in (700, 0)
    ]
    blocks = b"".join(np.tile(strip.reshape(25, 64), (7, 16)).tobytes() for strip in strips)
    put(tmp_path / "a.ftex", wrap_ftex([blocks], 4096, 1400, "bc5_unorm"))
    found = lint(tmp_path, "a.ftex")[1]["a.ftex"]["findings"]
    assert any("the rows are in reverse order" in finding["message"] for finding in found)


def lint_within(mebibytes, folder, *args):
    import resource

    def confine():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    # Each thread's own heap would reserve address space that it never uses.
    return run("lint", *args, cwd=folder, preexec_fn=confine, env={"MALLOC_ARENA_MAX": "1"})


def put_black_pairs(folder, count, suffix, image, side):
    """A black image and its texture, under several names."""
    block = encode(np.full((4, 4, 4), [0, 0, 0, 255], np.uint8), "bc7_srgb")
    texture = wrap_ftex([block * (side // 4) ** 2], side, side, "bc7_srgb")
    for first in put(folder / "0.ftex", texture), put(folder / f"0.{suffix}", image):
        for number in range(1, count):
            os.link(first, first.with_stem(str(number)))


@needs_posix
@plain_build_only
def test_large_sources_are_streamed(tmp_path):
    put_black_pairs(tmp_path, 4, "png", png(8192, 8192, bytes(1025 * 8192), 0, 1), 8192)
    result = lint_within(128, tmp_path, ".", "--jobs", 4, "--format", "json")
    assert result.returncode != 2 and result.stdout.count('"scale":1') == 4, result.stderr


def black_tga(side):
    header = struct.pack("<3B9x2H2B", 0, 0, 10, side, side, 32, 8)
    return header + b"\xff\0\0\0\xff" * (side * side // 128)


@needs_posix
@plain_build_only
def test_sources_that_cannot_be_streamed_share_one_budget(tmp_path):
    put_black_pairs(tmp_path, 3, "tga", black_tga(5824), 5824)  # 129 MiB each
    result = lint_within(224, tmp_path, ".", "--jobs", 3, "--format", "json")
    assert result.returncode != 2 and result.stdout.count('"scale":1') == 3, result.stderr


@needs_posix
@plain_build_only
def test_a_lack_of_memory_is_an_error_for_that_file_alone(tmp_path):
    put_black_pairs(tmp_path, 1, "tga", black_tga(8192), 64)
    write_ftex(tmp_path / "other.ftex", bumps() | np.uint8([0, 255, 0, 0]))
    result = lint_within(128, tmp_path, ".")
    said = result.stdout + result.stderr
    assert result.returncode == 2
    assert "0.ftex" in said and "out of memory" in said and "normal-y-constant" in said
