"""Encoders and decoders of the mobile codecs that are not ours: Debian's astcenc, Mesa's software
OpenGL, and two plain encoders in numpy."""

import ctypes
import functools
import struct
import subprocess

import numpy as np
from PIL import Image
from textures import to_blocks

ASTC_SIZES = [(4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8)]
ASTC_SIZES += [(10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12)]

# OpenGL's internal format and base format, and the bytes in a block.
ETC_FORMATS = {
    "etc1_unorm": (0x8D64, 0x1907, 8),
    "etc2_rgb_unorm": (0x9274, 0x1907, 8),
    "etc2_rgba1_unorm": (0x9276, 0x1908, 8),
    "etc2_rgba_unorm": (0x9278, 0x1908, 16),
    "eac_r11_unorm": (0x9270, 0x1903, 8),
    "eac_r11_snorm": (0x9271, 0x1903, 8),
    "eac_rg11_unorm": (0x9272, 0x8227, 16),
    "eac_rg11_snorm": (0x9273, 0x8227, 16),
}


def etc_ktx(fmt, width, height, levels):
    words = [0x04030201, 0, 1, 0, *ETC_FORMATS[fmt][:2], width, height, 0, 0, 1, len(levels), 0]
    body = b"".join(struct.pack("<I", len(level)) + level for level in levels)
    return b"\xabKTX 11\xbb\r\n\x1a\n" + struct.pack("<13I", *words) + body


def astcenc(*words):
    return subprocess.check_output(["astcenc", *map(str, words), "-j", "1"], text=True)


def encode_astc(image, path, size, *options):
    """`image` is a file. `size` is as "6x6"."""
    astcenc("-cl", image, path, size, "-fast", *options)
    return path


def decode_astc(path):
    astcenc("-dl", path, decoded := path.with_name("astcenc.tga"))
    texels = np.array(Image.open(decoded).convert("RGBA"))
    decoded.unlink()
    return texels


@functools.cache
def opengl():
    rgba, unsigned_byte = 0x1908, 0x1401
    gl = ctypes.CDLL("libOSMesa.so.8")
    gl.OSMesaCreateContext.restype = ctypes.c_void_p
    gl.window = ctypes.create_string_buffer(4)
    context = ctypes.c_void_p(gl.OSMesaCreateContext(rgba, None))
    assert gl.OSMesaMakeCurrent(context, gl.window, unsigned_byte, 1, 1)
    return gl


def decode_etc(fmt, width, height, blocks):
    """In codes, unrounded. Desktop OpenGL takes ETC1 as the ETC2 that it is part of."""
    texture_2d, rgba, floats = 0x0DE1, 0x1908, 0x1406
    number = ETC_FORMATS[fmt.replace("etc1", "etc2_rgb")][0]
    gl, texels = opengl(), np.zeros((height, width, 4), np.float32)
    gl.glCompressedTexImage2D(texture_2d, 0, number, width, height, 0, len(blocks), blocks)
    gl.glGetTexImage(texture_2d, 0, rgba, floats, ctypes.c_void_p(texels.ctypes.data))
    assert gl.glGetError() == 0
    return (texels + 1) * 127.5 if fmt.endswith("snorm") else texels * 255


def by_column(image):
    return to_blocks(image).astype(int)[:, np.arange(16).reshape(4, 4).T.ravel()]


def eac_words(values):
    """With one of the sixteen tables."""
    steps = np.array([-2, -4, -8, -10, 1, 3, 7, 9])
    low, high = values.min(1), values.max(1)
    scale = np.clip(np.round((high - low) / 19).astype(int), 1, 15)
    base = np.minimum((low + high + scale) // 2, 255)
    palette = np.clip(base[:, None] + scale[:, None] * steps, 0, 255)
    indices = np.abs(values[..., None] - palette[:, None]).argmin(2)
    return base << 56 | scale << 52 | 10 << 48 | (indices << np.arange(45, -1, -3)).sum(1)


def etc1_words(colours):
    """With one colour and one intensity for both halves."""
    fives = np.round(colours.mean(1) * 31 / 255).astype(int)
    lighter = (colours - (fives << 3 | fives >> 2)[:, None]).mean(2)
    small, large = np.array([[2, 5, 9, 13, 18, 24, 33, 47], [8, 17, 29, 42, 60, 80, 106, 183]])
    table = np.abs(np.abs(lighter).max(1)[:, None] - large).argmin(1)
    is_large = np.abs(lighter) > (small + large)[table, None] / 2
    indices = ((lighter < 0) << np.arange(16, 32) | is_large << np.arange(16)).sum(1)
    return (fives << [59, 51, 43]).sum(1) | table << 37 | table << 34 | 1 << 33 | indices


def encode_etc(image, fmt):
    """For the unsigned formats but punch-through."""
    texels = by_column(image)
    if fmt.startswith("eac"):
        words = [eac_words(texels[..., c]) for c in range(ETC_FORMATS[fmt][2] // 8)]
    else:
        words = [eac_words(texels[..., 3])] * ("rgba" in fmt) + [etc1_words(texels[..., :3])]
    return np.stack(words, 1).astype(">i8").tobytes()
