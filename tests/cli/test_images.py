"""Reading images: every kind, damaged ones, and large ones in little memory."""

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


def png_of_chunks(*bodies):
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        for body in bodies
    )


def png(width, height, data, color=2, depth=8, interlaced=False):
    header = struct.pack(">2I5B", width, height, depth, color, 0, 0, interlaced)
    return png_of_chunks(b"IHDR" + header, b"IDAT" + zlib.compress(data, 1), b"IEND")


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


def chunks_of(data):
    at = 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        yield data[at + 4 : at + 8 + size]
        at += size + 12


@pytest.mark.parametrize("size", [1, 1000, 70_000])
def test_a_png_may_split_its_data_anywhere(tmp_path, size):
    image = Image.fromarray(picture(300, 200))
    image.save(tmp_path / "a.png", compress_level=1)
    header, *middle, end = chunks_of((tmp_path / "a.png").read_bytes())
    data = b"".join(body[4:] for body in middle)
    parts = [b"IDAT" + data[at : at + size] for at in range(0, len(data), size)]
    whole = png_of_chunks(header, b"IDAT", *parts, end)
    assert_reads_as(put(tmp_path / "a.png", whole), image)
    put(tmp_path / "a.png", png_of_chunks(header, *parts[: len(parts) // 2], b"IDAT", end))
    assert only_finding(tmp_path, "a.png")["rule"] == "bad-header"


@pytest.mark.parametrize("lossless", [True, False])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_every_kind_of_webp_is_read(tmp_path, mode, lossless):
    translucent().convert(mode).save(
        tmp_path / "a.WebP", lossless=lossless, icc_profile=bytes(30_000)
    )
    assert_reads_as(tmp_path / "a.WebP", Image.open(tmp_path / "a.WebP"))


@pytest.mark.parametrize(
    ("mode", "compression"),
    [(mode, "tiff_lzw") for mode in ("1", "L", "LA", "P", "RGB", "RGBA")]
    + [("RGB", other) for other in ("raw", "packbits", "tiff_adobe_deflate")],
)
def test_every_kind_of_tiff_is_read(tmp_path, mode, compression):
    image = translucent().convert("RGB").quantize() if mode == "P" else translucent().convert(mode)
    image.save(tmp_path / "a.tif", compression=compression)
    assert_reads_as(tmp_path / "a.tif", image)


def test_a_tiff_may_hold_a_jpeg(tmp_path):
    translucent().convert("YCbCr").save(tmp_path / "a.tif", compression="jpeg")
    assert_reads_as(tmp_path / "a.tif", Image.open(tmp_path / "a.tif"))


def tiff(samples, piece, tiled=False, planar=False, alpha=2, photometric=2):
    """Uncompressed, in the samples' byte order, with the directory first. `piece` is the side of a
    tile or the rows of a strip."""
    order = ">" if samples.dtype.byteorder == ">" else "<"
    height, width, count = samples.shape
    across = piece if tiled else width
    if tiled:
        samples = np.pad(samples, ((0, -height % piece), (0, -width % piece), (0, 0)))
    pieces = [
        plane[y : y + piece, x : x + across].tobytes()
        for plane in (np.moveaxis(samples, 2, 0) if planar else [samples])
        for y in range(0, height, piece)
        for x in range(0, width, across)
    ]
    sizes = [len(part) for part in pieces]
    starts = list(4096 + np.cumsum([0, *sizes[:-1]]))
    tags = {256: [width], 257: [height], 258: [8 * samples.itemsize], 262: [photometric]}
    tags |= {277: [count], 284: [1 + planar], 339: [3 if samples.dtype.kind == "f" else 1]}
    tags |= {338: [alpha] * (count - 3)} if count > 3 else {}
    if tiled:
        tags |= {322: [piece], 323: [piece], 324: starts, 325: sizes}
    else:
        tags |= {273: starts, 278: [piece], 279: sizes}
    head = (b"MM" if order == ">" else b"II") + struct.pack(order + "HIH", 42, 8, len(tags))
    lists = b""
    for tag, values in sorted(tags.items()):
        inline = values[0] if len(values) == 1 else 512 + len(lists)
        head += struct.pack(order + "2H2I", tag, 4, len(values), inline)
        lists += struct.pack(f"{order}{len(values)}I", *values)
    return (head.ljust(512, b"\0") + lists).ljust(4096, b"\0") + b"".join(pieces)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("tiled", [False, True])
@pytest.mark.parametrize("kind", ["u1", "<u2", ">u2", "<u4", "<f2", ">f4"])
def test_every_layout_of_tiff_is_read(tmp_path, kind, tiled, planar):
    codes = np.array(translucent())
    full = 1 if "f" in kind else np.iinfo(kind).max
    samples = (codes * (full / 255)).astype(kind)
    assert_reads_as(put(tmp_path / "a.tiff", tiff(samples, 16, tiled, planar)), translucent())


@pytest.mark.parametrize("alpha", [0, 1, 2], ids=["unspecified", "associated", "unassociated"])
def test_a_tiffs_codes_are_taken_as_stored(tmp_path, alpha):
    with_a_spare_channel = np.array(translucent())[..., [0, 1, 2, 3, 0]]
    path = put(tmp_path / "a.tif", tiff(with_a_spare_channel, 8, alpha=alpha))
    assert_reads_as(path, translucent())


def test_a_grey_tiff_may_count_from_white(tmp_path):
    grey = translucent().convert("L")
    samples = 255 - np.array(grey)[..., None]
    assert_reads_as(put(tmp_path / "a.tif", tiff(samples, 8, photometric=0)), grey)


KINDS = [("png", {}), ("jpg", {}), ("jpg", {"progressive": True}), ("bmp", {})]
KINDS += [("tga", {}), ("tga", {"rle": True}), ("webp", {}), ("webp", {"lossless": True})]
KINDS += [("tif", {}), ("tif", {"compression": "tiff_lzw"})]


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_each_kind_is_a_source_until_it_is_cut_short(tmp_path, kind, options):
    source = tmp_path / f"wall.{kind}"
    Image.fromarray(picture()[..., :3]).save(source, **options)
    write_ftex(tmp_path / "wall.ftex", np.array(Image.open(source).convert("RGBA")), "bc7_srgb")
    assert verdict(tmp_path, ".") == (0, [])
    write_ftex(tmp_path / "wall.ftex", picture(seed=3), "bc7_srgb")
    assert verdict(tmp_path, ".") == (1, [("wall.ftex", "source-mismatch")])
    put(source, source.read_bytes()[:-200])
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
        ("a.tif", b"II*\0\x08\0\0\0" + bytes(100), "bad-header"),
        ("a.tif", tiff(np.zeros((1, 16385, 3), np.uint8), 1), "too-large"),
        ("a.webp", b"RIFF\x40\0\0\0WEBPVP8L\x30\0\0\0" + bytes(52), "bad-header"),
    ],
    ids=range(11),
)
def test_a_bad_image_has_a_defect(tmp_path, name, content, rule):
    put(tmp_path / name, content)
    assert only_finding(tmp_path, name)["rule"] == rule


def test_a_valid_image_that_is_not_decoded_is_not_called_broken(tmp_path):
    translucent().convert("CMYK").save(tmp_path / "a.jpg")
    translucent().convert("L").save(tmp_path / "b.bmp")
    put(tmp_path / "b.bmp", patch((tmp_path / "b.bmp").read_bytes(), {30: 1}))
    write_ftex(tmp_path / "c.ftex", bumps())
    translucent().convert("CMYK").save(tmp_path / "d.tif")
    translucent().save(tmp_path / "e.webp", save_all=True, append_images=[translucent().rotate(9)])
    kinds = {"a.jpg": "CMYK", "b.bmp": "compressed BMP", "d.tif": "not RGB", "e.webp": "animated"}
    kinds[put(tmp_path / "f.tif", tiff(np.zeros((1, 1, 65), np.uint8), 1)).name] = "rare kind"
    files = lint(tmp_path, "c.ftex", *kinds)[1]
    for name, what in kinds.items():
        (finding,) = files[name]["findings"]
        assert finding["rule"] == "not-checked" and what in finding["message"]


@pytest.mark.parametrize(
    ("name", "head", "what"), [("a.EXR", b"v/1\1", "OpenEXR"), ("a", b"\0\0\0 ftypavif", "AVIF")]
)
def test_a_kind_that_only_engines_read_is_named(tmp_path, name, head, what):
    put(tmp_path / name, head + bytes(100))
    assert f"an {what} image" in run("dump", name, cwd=tmp_path).stdout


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
@pytest.mark.parametrize("grey", [False, True])
def test_an_image_is_in_memory_only_once(tmp_path, grey):
    runs = struct.pack("<3B9x2H2B", 0, 0, 11, 4096, 4096, 16, 8) + b"\xff\0\xff" * (4096**2 // 128)
    put(tmp_path / "a.tga", runs if grey else black_tga(4096))  # 64 MiB
    result = lint_within(104, tmp_path, "a.tga", "--jobs", 1)
    assert result.returncode == 0, result.stdout + result.stderr


def test_an_image_that_would_take_too_much_to_decode_is_refused(tmp_path):
    sides = struct.pack("<BI", 0x2F, 16383 | 16383 << 14 | 1 << 28)
    put(tmp_path / "a.webp", b"RIFF\x40\0\0\0WEBPVP8L\x34\0\0\0" + sides + bytes(47))
    finding = only_finding(tmp_path, "a.webp")
    assert finding["rule"] == "too-large" and "would take 2" in finding["message"]


@needs_posix
@plain_build_only
def test_a_lack_of_memory_is_an_error_for_that_file_alone(tmp_path):
    put_black_pairs(tmp_path, 1, "tga", black_tga(8192), 64)
    write_ftex(tmp_path / "other.ftex", bumps() | np.uint8([0, 255, 0, 0]))
    result = lint_within(128, tmp_path, ".")
    said = result.stdout + result.stderr
    assert result.returncode == 2
    assert "0.ftex" in said and "out of memory" in said and "normal-y-constant" in said
