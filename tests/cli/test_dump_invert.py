"""ftex-dump --invert-green: a corrected copy, which never takes another file's place."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from textures import bumps
from tools import DEMO, needs_posix, report, rules, run

GREEN = np.uint8([0, 255, 0, 0])


def invert(image, copy, *options):
    return run("dump", "--invert-green", "--out", copy, image, *options)


@pytest.mark.parametrize("kind", ["png", "jpg", "webp", "tif", "tga", "bmp"])
def test_a_copy_differs_from_its_image_in_green_alone(tmp_path, kind):
    image, copy = tmp_path / f"wall_normal.{kind}", tmp_path / "copy_normal.png"
    texels = bumps() ^ GREEN
    texels[..., 3] = np.arange(128)
    has_alpha = kind in ("png", "tif", "tga")
    Image.fromarray(texels if has_alpha else texels[..., :3]).save(image, quality=95)
    before = image.read_bytes()
    assert rules(image, "--convention", "opengl") == ["normal-green-flipped"]
    assert invert(image, copy).returncode == 0 and image.read_bytes() == before
    original, copied = (np.array(Image.open(path).convert("RGBA")) for path in (image, copy))
    assert (copied == original ^ GREEN).all()
    assert rules(copy, "--convention", "opengl") == []
    assert report("diff", image, copy)[1]["pairs"][0]["cause"] == "green-flipped"


def test_a_png_keeps_its_depth_and_its_other_chunks(tmp_path):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    head = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", 1, 1, 16, 2, 0, 0, 0))
    head += chunk(b"tEXt", b"Author\0someone")
    texel = zlib.compress(struct.pack(">B3H", 0, 0x8001, 0x1234, 0xFFFE))
    (tmp_path / "a.png").write_bytes(head + chunk(b"IDAT", texel) + chunk(b"IEND", b""))
    assert invert(tmp_path / "a.png", tmp_path / "fixed/").returncode == 0
    copy = (tmp_path / "fixed/a.png").read_bytes()
    assert copy.startswith(head)
    assert zlib.decompress(copy[len(head) + 8 : -16]) == struct.pack(
        ">B3H", 0, 0x8001, 0xEDCB, 0xFFFE
    )


@needs_posix
def test_nothing_is_overwritten_by_a_copy_nor_a_copy_by_a_picture(tmp_path):
    image, copy = tmp_path / "a.jpg", tmp_path / "copy.png"
    Image.fromarray(bumps()[..., :3]).save(image)
    run("dump", image, "--out", tmp_path / "drawn.png")
    (tmp_path / "link.png").symlink_to("elsewhere.png")
    assert invert(image, copy).returncode == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.exists()}
    for source, taken in (image, "drawn.png"), (image, "link.png"), (copy, "copy.png"):
        result = invert(source, tmp_path / taken)
        assert result.returncode == 2 and taken in result.stderr
    assert run("dump", image, "--out", copy).returncode == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.exists()} == before


def test_what_is_no_whole_image_with_a_green_is_not_copied(tmp_path):
    copy = tmp_path / "copy.png"
    Image.fromarray(bumps()[..., 0]).save(tmp_path / "grey.png")
    (tmp_path / "cut.png").write_bytes((DEMO / "project/bricks_normal.png").read_bytes()[:5000])
    assert invert(tmp_path / "grey.png", copy).returncode == 2
    assert invert(tmp_path / "cut.png", copy).returncode == 1
    assert "--unsafe-fixes" in invert(DEMO / "good/bricks_normal.ftex", copy).stderr
    assert invert(DEMO / "project/bricks_normal.png", copy, "--max-size", "8").returncode == 2
    assert not copy.exists()
