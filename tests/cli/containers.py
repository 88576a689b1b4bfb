"""DDS, KTX and .astc writers, independent of the code under test.

A chain is a list of each mip's bytes; cubes and arrays have several. Run this file to write the
samples in tests/data/containers again.
"""

import math
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import zstandard

ZSTANDARD, ZLIB = 2, 3


class Format(NamedTuple):
    dxgi: int
    vulkan: int
    model: int
    block_side: int
    block_bytes: int
    channels: list  # the channel byte of each sample in a KTX2 descriptor


FORMATS = {
    "bc1_unorm": Format(71, 133, 128, 4, 8, [1]),
    "bc1_rgb_unorm": Format(0, 131, 128, 4, 8, [0]),
    "bc2_unorm": Format(74, 135, 129, 4, 16, [15, 0]),
    "bc3_unorm": Format(77, 137, 130, 4, 16, [15, 0]),
    "bc3_srgb": Format(78, 138, 130, 4, 16, [0x1F, 0]),
    "bc4_unorm": Format(80, 139, 131, 4, 8, [0]),
    "bc4_snorm": Format(81, 140, 131, 4, 8, [0x40]),
    "bc5_unorm": Format(83, 141, 132, 4, 16, [0, 1]),
    "bc5_snorm": Format(84, 142, 132, 4, 16, [0x40, 0x41]),
    "bc6h": Format(95, 143, 133, 4, 16, [0x80]),
    "bc7_unorm": Format(98, 145, 134, 4, 16, [0]),
    "bc7_srgb": Format(99, 146, 134, 4, 16, [0]),
    "rg8_unorm": Format(49, 16, 1, 1, 2, [0, 1]),
    "rg8_snorm": Format(51, 17, 1, 1, 2, [0x40, 0x41]),
    "r8_unorm": Format(61, 9, 1, 1, 1, [0]),
    "rgb8_srgb": Format(0, 29, 1, 1, 3, [0, 1, 2]),
    "bgr8_unorm": Format(0, 30, 1, 1, 3, [2, 1, 0]),
    "rg16_unorm": Format(35, 77, 1, 1, 4, [0, 1]),
    "rgb16_unorm": Format(0, 84, 1, 1, 6, [0, 1, 2]),
    "rgba16_unorm": Format(11, 91, 1, 1, 8, [0, 1, 2, 15]),
    "rgba16_float": Format(10, 97, 1, 1, 8, [0xC0, 0xC1, 0xC2, 0xCF]),
    "rgba8_unorm": Format(28, 37, 1, 1, 4, [0, 1, 2, 15]),
    "bgra8_srgb": Format(91, 50, 1, 1, 4, [2, 1, 0, 0x1F]),
    "rgb8_unorm": Format(0, 23, 1, 1, 3, [0, 1, 2]),
    "astc_6x6_unorm": Format(150, 165, 162, 6, 16, [0]),
    "astc_6x6_srgb": Format(151, 166, 162, 6, 16, [0]),
    "astc_6x6_float": Format(0, 1000066004, 162, 6, 16, [0xC0]),
    "etc2_rgba_unorm": Format(0, 151, 161, 4, 16, [15, 2]),
    "eac_rg11_snorm": Format(0, 156, 161, 4, 16, [0x40, 0x41]),
    "uastc_hdr": Format(0, 1000066000, 167, 4, 16, [0x80]),
    "uastc": Format(0, 0, 166, 4, 16, [3]),
}


def random_chains(fmt, width, height, count=1, depth=1):
    side, size = FORMATS[fmt].block_side, FORMATS[fmt].block_bytes
    generator = np.random.default_rng(1)

    def level(n):
        across, down = (math.ceil(max(1, length >> n) / side) for length in (width, height))
        return generator.bytes(across * down * max(1, depth >> n) * size)

    return [[level(n) for n in range(max(width, height).bit_length())] for _ in range(count)]


def patch(data, words):
    """Returns the file with these {offset: number or four letters} words replaced."""
    data = bytearray(data)
    for at, word in words.items():
        data[at : at + 4] = word if isinstance(word, bytes) else struct.pack("<I", word)
    return bytes(data)


def dds(fmt, width, height, chains, cube=False, depth=0):
    """`fmt` is a name for a DX10 header, or a FourCC for a legacy one."""
    legacy = isinstance(fmt, bytes)
    words = {0: b"DDS ", 4: 124, 8: 0x21007 | (0x800000 if depth else 0), 12: height, 16: width}
    words |= {24: depth, 28: len(chains[0]), 76: 32, 80: 4, 84: fmt if legacy else b"DX10"}
    words |= {108: 0x401008, 112: 0xFE00 if cube else 0x200000 if depth else 0}
    header = patch(bytes(128), words)
    if not legacy:
        layers = len(chains) // (6 if cube else 1)
        header += struct.pack("<5I", FORMATS[fmt].dxgi, 4 if depth else 3, 4 * cube, layers, 0)
    return header + b"".join(level for chain in chains for level in chain)


def masked(data, flags, bits, masks):
    """Returns a legacy DDS file with its format stated by bit masks."""
    return patch(
        data, {80: flags, 84: 0, 88: bits} | {92 + 4 * n: mask for n, mask in enumerate(masks)}
    )


def descriptor(fmt):
    _, _, model, side, size, channels = FORMATS[fmt]
    bits, transfer = 8 * size // len(channels), 2 if fmt.endswith("srgb") else 1
    block = struct.pack("<IHH", 0, 2, 24 + 16 * len(channels))
    block += bytes([model, transfer - 1, transfer, 0, side - 1, side - 1, 0, 0, size, *[0] * 7])
    for n, channel in enumerate(channels):
        lower, upper = 0, 2 ** min(bits, 32) - 1
        if channel & 0x40:
            lower, upper = (2**32 - 127, 127) if bits == 8 else (2**31, 2**31 - 1)
        block += struct.pack("<HBB3I", n * bits, bits - 1, channel, 0, lower, upper)
    return struct.pack("<I", 4 + len(block)) + block


def key_values(keys, order="<"):
    entries = [f"{key}\0{value}\0".encode() for key, value in sorted((keys or {}).items())]
    return b"".join(struct.pack(order + "I", len(e)) + e + bytes(-len(e) % 4) for e in entries)


def ktx2(fmt, width, height, chains, cube=False, depth=0, scheme=0, keys=None, pack=None):
    """`pack` replaces the scheme's compressor."""
    pack = pack or {ZSTANDARD: zstandard.compress, ZLIB: zlib.compress}.get(scheme, bytes)
    levels = [b"".join(parts) for parts in zip(*chains, strict=True)]
    described, pairs = descriptor(fmt), key_values(keys)
    start, faces = 80 + 24 * len(levels), 6 if cube else 1
    layers = len(chains) // faces if len(chains) > faces else 0
    type_size = 2 if "16_" in fmt else 1
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<2I", FORMATS[fmt].vulkan, type_size)
    header += struct.pack("<7I", width, height, depth, layers, faces, len(levels), scheme)
    pairs_at = start + len(described) if pairs else 0
    header += struct.pack("<4I", start, len(described), pairs_at, len(pairs))
    index, body = b"", described + pairs
    header += bytes(16)
    for level in reversed(levels):
        body += bytes(0 if scheme else -(start + len(body)) % math.lcm(4, FORMATS[fmt].block_bytes))
        packed = pack(level)
        index = struct.pack("<3Q", start + len(body), len(packed), len(level)) + index
        body += packed
    return header + index + body


# glType, glFormat, glInternalFormat and glBaseInternalFormat.
OPENGL = {
    "bc1_unorm": (0, 0, 0x83F1, 0x1908),
    "bc3_unorm": (0, 0, 0x83F3, 0x1908),
    "bc5_unorm": (0, 0, 0x8DBD, 0x8227),
    "bc6h": (0, 0, 0x8E8F, 0x1907),
    "bc7_unorm": (0, 0, 0x8E8C, 0x1908),
    "bc7_srgb": (0, 0, 0x8E8D, 0x1908),
    "etc2_rgba_unorm": (0, 0, 0x9278, 0x1908),
    "eac_rg11_snorm": (0, 0, 0x9273, 0x8227),
    "astc_6x6_unorm": (0, 0, 0x93B4, 0x1908),
    "astc_6x6_srgb": (0, 0, 0x93D4, 0x1908),
    "r8_unorm": (0x1401, 0x1903, 0x8229, 0x1903),
    "rg8_snorm": (0x1400, 0x8227, 0x8F95, 0x8227),
    "rgb8_unorm": (0x1401, 0x1907, 0x8051, 0x1907),
    "rgb8_srgb": (0x1401, 0x1907, 0x8C41, 0x1907),
    "bgra8_srgb": (0x1401, 0x80E1, 0x8C43, 0x1908),
    "rgb16_unorm": (0x1403, 0x1907, 0x8054, 0x1907),
    "rgba16_float": (0x140B, 0x1908, 0x881A, 0x1908),
}


def ktx1(fmt, width, height, chains, cube=False, order="<", keys=None, pads=True):
    """Without `pads`, neither rows nor levels are padded, as some writers have it."""
    (side, size), unit = FORMATS[fmt][3:5], 2 if "16" in fmt else 1
    faces = 6 if cube else 1
    layers = len(chains) // faces if len(chains) > faces else 0
    pairs = key_values(keys, order)
    body = b""
    for n, surfaces in enumerate(zip(*chains, strict=True)):
        row = math.ceil(max(1, width >> n) / side) * size
        units = np.frombuffer(b"".join(surfaces), f"<u{unit}").astype(f"{order}u{unit}")
        level = np.pad(units.view(np.uint8).reshape(-1, row), ((0, 0), (0, -row % 4 * pads)))
        body += struct.pack(order + "I", level.size // (1 if layers else faces)) + level.tobytes()
    kind, *names = OPENGL[fmt]
    words = [0x04030201, kind, unit, *names, width, height, 0, layers, faces, len(chains[0])]
    header = b"\xabKTX 11\xbb\r\n\x1a\n" + struct.pack(order + "13I", *words, len(pairs))
    return header + pairs + body


def astc(width, height, blocks, block=(6, 6, 1), depth=1):
    sides = b"".join(side.to_bytes(3, "little") for side in (width, height, depth))
    return b"\x13\xab\xa1\x5c" + bytes(block) + sides + blocks


def flat_astc(color, hdr=False):
    """One block of a constant 8-bit colour."""
    head = struct.pack("<Q", 0xFFFFFFFFFFFFFDFC | hdr << 9)
    return head + struct.pack("<4H", *(value * (60 if hdr else 257) for value in color))


def repeat_basis_lz(data, layers=0, faces=1, flags=0):
    """Makes an array or a cube of a plain ETC1S file: every image has the same slices."""
    (levels,) = struct.unpack_from("<I", data, 40)
    start, size = struct.unpack_from("<2Q", data, 64)
    copies, images = max(layers, 1) * faces, b""
    for at in range(start + 20, start + 20 + 20 * levels, 20):
        images += data[at : at + 20] + patch(data[at : at + 20], {0: flags}) * (copies - 1)
    growth = len(images) - 20 * levels
    words = {32: layers, 36: faces, 72: size + growth}
    for at in range(80, 80 + 24 * levels, 24):
        words[at] = struct.unpack_from("<Q", data, at)[0] + growth
    return patch(data[: start + 20], words) + images + data[start + 20 + 20 * levels :]


def samples():
    """Small, sound files of random blocks, one for each path through the readers."""

    def make(writer, fmt, count=1, tag=None, **options):
        chains = random_chains(fmt, 8, 8, count, options.get("depth", 1))
        return writer(tag or fmt, 8, 8, chains, **options)

    masks = [0xFF, 0xFF00, 0xFF0000, 0xFF000000]
    keys = {"KTXorientation": "ru", "KTXswizzle": "ag01"}
    upside_down = {"KTXorientation": "S=r,T=u"}
    return {
        "legacy-bc5.dds": make(dds, "bc5_unorm", tag=b"ATI2"),
        "legacy-cube.dds": make(dds, "bc1_unorm", 6, tag=b"DXT1", cube=True),
        "legacy-masks.dds": masked(make(dds, "rgba8_unorm", tag=b"none"), 0x41, 32, masks),
        "24-bit.dds": masked(
            make(dds, "bgr8_unorm", tag=b"none"), 0x40, 24, [0xFF0000, 0xFF00, 0xFF]
        ),
        "16-bit.ktx2": make(ktx2, "rgb16_unorm"),
        "rxgb.dds": make(dds, "bc3_unorm", tag=b"RXGB"),
        "array.dds": make(dds, "bc7_srgb", 2),
        "signed.dds": make(dds, "bc4_snorm"),
        "volume.dds": make(dds, "bc2_unorm", depth=4),
        "plain.ktx2": make(ktx2, "bc5_snorm"),
        "padded.ktx2": make(ktx2, "rg8_unorm"),
        "swizzled.ktx2": make(ktx2, "bc3_unorm", keys=keys),
        "zstandard-cubes.ktx2": make(ktx2, "bc1_unorm", 12, cube=True, scheme=ZSTANDARD),
        "zlib.ktx2": make(ktx2, "bc7_unorm", scheme=ZLIB),
        "uastc.ktx2": make(ktx2, "uastc", scheme=ZSTANDARD),
        "eac-cube.ktx": make(ktx1, "eac_rg11_snorm", 6, cube=True),
        "big-endian.ktx": make(ktx1, "rgb16_unorm", 2, order=">", keys=upside_down),
        "padded.ktx": make(ktx1, "rgb8_srgb"),
        "coarse.astc": astc(8, 8, b"".join(flat_astc([n * 60, 128, 255, 255]) for n in range(4))),
    }


if __name__ == "__main__":
    for name, data in samples().items():
        (Path(__file__).parents[1] / "data/containers" / name).write_bytes(data)
