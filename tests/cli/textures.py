"""Small encoders and a .ftex reader, independent of the code under test.

Images are uint8 arrays of height x width x 4.
"""

import struct

import numpy as np
from PIL import Image

FORMATS = {"bc7_srgb": 1, "bc7_unorm": 2, "bc5_unorm": 3}


def to_blocks(image):
    height, width, channels = image.shape
    padded = np.pad(image, ((0, -height % 4), (0, -width % 4), (0, 0)), mode="edge")
    tiles = padded.reshape(padded.shape[0] // 4, 4, padded.shape[1] // 4, 4, channels)
    return tiles.transpose(0, 2, 1, 3, 4).reshape(-1, 16, channels).astype(np.float32)


def pack(fields):
    """Packs (values, width) pairs, one value per block, from bit 0 upward."""
    bits = [(v.astype(np.uint8)[:, None] >> np.arange(n, dtype=np.uint8)) & 1 for v, n in fields]
    return np.packbits(np.hstack(bits), axis=1, bitorder="little")


def encode_bc4(values):
    high, low = values.max(1), values.min(1)
    step = np.rint((high[:, None] - values) * 7 / np.maximum(high - low, 1)[:, None])
    codes = np.array([0, 2, 3, 4, 5, 6, 7, 1])[step.astype(int)]
    return pack([(high, 8), (low, 8), *((codes[:, i], 3) for i in range(16))])


def encode_bc5(image):
    blocks = to_blocks(image)
    return np.hstack([encode_bc4(blocks[..., 0]), encode_bc4(blocks[..., 1])]).tobytes()


def principal_line(blocks):
    """Returns each block's mean and principal axis, and its texels' places along that."""
    mean = blocks.mean(1, keepdims=True)
    centred = blocks - mean
    axis = np.linalg.eigh(centred.transpose(0, 2, 1) @ centred)[1][:, None, :, -1]
    return mean, axis, (centred * axis).sum(2)


def encode_bc7(image):
    """Mode 6 only: one line through each block's colours, along their principal axis."""
    blocks = to_blocks(image)
    mean, axis, along = principal_line(blocks)
    low, high = along.min(1, keepdims=True), along.max(1, keepdims=True)
    index = np.rint((along - low) * 15 / np.maximum(high - low, 1e-3))
    ends = np.clip(mean + np.stack([low, high], 1) * axis, 0, 255)
    flip = index[:, 0] >= 8  # the first index has no top bit
    index[flip], ends[flip] = 15 - index[flip], ends[flip, ::-1]
    p_bit = (np.rint(ends) % 2).mean(2) >= 0.5
    ends = np.clip(np.rint((ends - p_bit[..., None]) / 2), 0, 127)
    fields = [(np.full(len(blocks), 64), 7)]
    fields += [(ends[:, end, channel], 7) for channel in range(4) for end in range(2)]
    fields += [(p_bit[:, 0], 1), (p_bit[:, 1], 1)]
    return pack(fields + [(index[:, i], 4 if i else 3) for i in range(16)]).tobytes()


def encode_colors(blocks):
    """The colour half of BC1 and BC3, always with four colours."""
    mean, axis, along = principal_line(blocks[..., :3])
    ends = mean + np.stack([along.max(1), along.min(1)], 1)[..., None] * axis
    most = np.array([31, 63, 31])
    ends = np.rint(np.clip(ends, 0, 255) * most / 255).astype(int)
    words = ends @ [2048, 32, 1]
    order = np.argsort(-words, 1)
    words, ends = np.take_along_axis(words, order, 1), np.take_along_axis(ends, order[..., None], 1)
    palette = np.array([[3, 0], [0, 3], [2, 1], [1, 2]]) / 3 @ (ends * 255 / most)
    index = ((blocks[:, :, None, :3] - palette[:, None]) ** 2).sum(3).argmin(2)
    index[words[:, 0] == words[:, 1]] = 0
    indices = pack([(index[:, i], 2) for i in range(16)])
    return np.hstack([words.astype("<u2").view(np.uint8), indices])


def encode_bc3(image):
    blocks = to_blocks(image)
    return np.hstack([encode_bc4(blocks[..., 3]), encode_colors(blocks)]).tobytes()


def encode(image, fmt):
    return {
        "bc1": lambda image: encode_colors(to_blocks(image)).tobytes(),
        "bc3": encode_bc3,
        "bc5": encode_bc5,
        "bc7": encode_bc7,
        "rgba8": np.ndarray.tobytes,
    }[fmt.split("_")[0]](image)


def to_bytes(values):
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)


def resize(image, width, height, kernel=Image.BOX):
    """Each channel on its own, in floating point."""
    planes = [Image.fromarray(image[..., c].astype(np.float32)) for c in range(image.shape[2])]
    return np.dstack([np.array(plane.resize((width, height), kernel)) for plane in planes])


def mip_chain(image, kernel=Image.BOX):
    mips, exact = [image], image
    while max(exact.shape[:2]) > 1:
        exact = resize(exact, max(1, exact.shape[1] // 2), max(1, exact.shape[0] // 2), kernel)
        mips.append(to_bytes(exact))
    return mips


def wrap_ftex(levels, width, height, fmt):
    """Returns a .ftex file that holds these blocks."""
    header = b"FTEX" + struct.pack("<7I", 1, FORMATS[fmt], width, height, len(levels), 0, 0)
    offset = 32 + 16 * len(levels)
    for n, blocks in enumerate(levels):
        header += struct.pack("<4I", offset, len(blocks), max(1, width >> n), max(1, height >> n))
        offset += len(blocks)
    return header + b"".join(levels)


def write_ftex(path, image_or_mips, fmt="bc5_unorm"):
    mips = image_or_mips if isinstance(image_or_mips, list) else mip_chain(image_or_mips)
    height, width = mips[0].shape[:2]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(wrap_ftex([encode(mip, fmt) for mip in mips], width, height, fmt))
    return path


def read_levels(path):
    """Returns the format and each mip's (width, height, blocks)."""
    data = path.read_bytes()
    code, _, _, count = struct.unpack_from("<4I", data, 8)
    table = struct.iter_unpack("<4I", data[32 : 32 + 16 * count])
    return list(FORMATS)[code - 1], [(w, h, data[at : at + size]) for at, size, w, h in table]


def read_ftex(path):
    """Returns the mips as Pillow decodes them."""
    fmt, levels = read_levels(path)
    mode, number = ("RGB", 5) if fmt == "bc5_unorm" else ("RGBA", 7)
    return [
        np.array(
            Image.frombytes(mode, (w, h), blocks, "bcn", number, f"BC{number}").convert("RGBA")
        )
        for w, h, blocks in levels
    ]


def noise(width, height, seed, grain=6.0):
    """A tiling field of unit spread, with features about `grain` texels across."""
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=(height, width)))
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    field = np.fft.irfft2(spectrum * np.exp(-((frequency * grain) ** 2)), (height, width))
    return (field - field.mean()) / (field.std() + 1e-9)


def normal_map(heights):
    """The OpenGL-style normals of a tiling height field, measured in texels."""
    across = (np.roll(heights, -1, 1) - np.roll(heights, 1, 1)) / 2
    down = (np.roll(heights, -1, 0) - np.roll(heights, 1, 0)) / 2
    vectors = np.dstack([-across, down, np.ones_like(heights)])
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    return to_bytes(np.dstack([vectors * 127.5 + 127.5, np.full_like(heights, 255)]))


def bumps(width=128, height=128, seed=1):
    return normal_map(noise(width, height, seed, 12) * 1.5)


def picture(width=128, height=128, seed=1):
    """An opaque colour image."""
    shade, tint = noise(width, height, seed, 16), noise(width, height, seed + 1, 30)
    channels = [150 + 35 * shade + 12 * tint, 95 + 28 * shade, 60 + 20 * shade - 10 * tint]
    return to_bytes(np.dstack([*channels, np.full_like(shade, 255)]))
