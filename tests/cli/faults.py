"""Each known mistake, made on purpose: a correct normal map in, a faulty .ftex out."""

import numpy as np
from materials import filtered_chain, normalised, to_linear, to_srgb, vectors_of
from textures import encode, encode_bc4, mip_chain, noise, picture, to_blocks, to_bytes, wrap_ftex

FAULTS = {}  # name: (rule, maker)


def is_reported(finding):
    """Errors and warnings count, and so does the note about a wrongly stored Z."""
    return finding["severity"] != "note" or finding["rule"] == "normal-length"


def fault(rule):
    def register(maker):
        FAULTS[maker.__name__.replace("_", "-")] = (rule, maker)
        return maker

    return register


def ftex(mips, fmt="bc5_unorm", tag=None):
    mips = mips if isinstance(mips, list) else mip_chain(to_bytes(mips))
    height, width = mips[0].shape[:2]
    return wrap_ftex([encode(mip, fmt) for mip in mips], width, height, tag or fmt)


def channels(image, *sources):
    """Each source is a channel's letter, a constant or an array."""
    planes = [image[..., "rgba".index(s)] if isinstance(s, str) else s for s in sources]
    return np.dstack([np.broadcast_to(plane, image.shape[:2]) for plane in planes])


def field(image, grain):
    return noise(image.shape[1], image.shape[0], int(image.sum()) % 1000, grain)


def with_mip(image, level, change, fmt="bc5_unorm"):
    mips = filtered_chain(image, "kaiser", wrap=True)
    mips[level] = to_bytes(change(mips[level].copy()))
    return ftex(mips, fmt)


def black_at(*place):
    def change(mip):
        mip[place][..., :3] = 0
        return mip

    return change


@fault("normal-y-constant")
def y_255(image):
    return ftex(channels(image, "r", 255, "b", "a"))


@fault("normal-y-constant")
def y_0(image):
    return ftex(channels(image, "r", 0, "b", "a"))


@fault("normal-x-constant")
def x_0(image):
    return ftex(channels(image, 0, "g", "b", "a"))


@fault("normal-x-constant")
def x_255(image):
    return ftex(channels(image, 255, "g", "b", "a"))


@fault("normal-y-foreign")
def y_from_soft_alpha(image):
    return ftex(channels(image, "r", 180 + 25 * field(image, 12), "b", "a"))


@fault("normal-y-foreign")
def y_from_cut_out(image):
    return ftex(channels(image, "r", 255 * (field(image, 30) > -0.3), "b", "a"))


@fault("srgb-linear-data")
def tagged_srgb(image):
    return ftex(image, "bc7_srgb")


@fault("normal-gamma")
def made_linear(image):
    return ftex(to_linear(image))


@fault("normal-gamma")
def made_srgb(image):
    return ftex(to_srgb(image))


@fault("normal-gamma")
def made_srgb_in_bc7(image):
    return ftex(to_srgb(image), "bc7_unorm")


@fault("normal-swizzled")
def xxxy(image):
    return ftex(channels(image, "r", "r", "r", "g"), "bc7_unorm")


@fault("normal-swizzled")
def dxt5nm(image):
    return ftex(channels(image, 255, "g", 0, "r"), "bc7_unorm")


@fault("normal-swizzled")
def rxgb(image):
    return ftex(channels(image, 0, "g", "b", "r"), "bc7_unorm")


@fault("normal-swizzled")
def bgr(image):
    return ftex(channels(image, "b", "g", "r", "a"), "bc7_unorm")


@fault("normal-signed")
def snorm(image):
    levels = []
    for blocks in map(to_blocks, mip_chain(image)):
        halves = [encode_bc4(blocks[..., axis]) for axis in range(2)]
        for half in halves:
            half[:, :2] ^= 128
        levels.append(np.hstack(halves).tobytes())
    return wrap_ftex(levels, image.shape[1], image.shape[0], "bc5_unorm")


@fault("format-mismatch")
def bc5_tagged_bc7(image):
    return ftex(image, "bc5_unorm", "bc7_unorm")


@fault("format-mismatch")
def bc7_tagged_bc5(image):
    return ftex(image, "bc7_unorm", "bc5_unorm")


@fault("invalid-block")
def one_reserved_block(image):
    data = bytearray(ftex(image, "bc7_unorm"))
    data[32 + 16 * data[20] + 16 * 5] = 0
    return bytes(data)


@fault("not-a-normal-map")
def colour_image(image):
    return ftex(picture(image.shape[1], image.shape[0], int(image.sum()) % 1000))


@fault("not-a-normal-map")
def height_map(image):
    heights = 128 + 30 * field(image, 10)
    return ftex(channels(image, heights, heights, heights, "a"))


@fault("normal-length")
def overdriven(image):
    gain = 0.75 / np.quantile(np.hypot(*vectors_of(image)[..., :2].T), 0.7).clip(0.02)
    return ftex((image - 127.5) * [1.3 * gain, 1.3 * gain, 1, 1] + 127.5)


@fault("normal-length")
def z_from_zero(image):
    return ftex(channels(image, "r", "g", 255 * vectors_of(image)[..., 2], "a"), "bc7_unorm")


@fault("normal-length")
def stretched_to_cube(image):
    vectors = vectors_of(image)
    stretched = vectors / abs(vectors).max(2, keepdims=True) * 127.5 + 127.5
    return ftex(np.dstack([stretched, image[..., 3]]), "bc7_unorm")


@fault("normal-green-flipped")
def green_flipped(image):
    return ftex(channels(image, "r", 255 - image[..., 1], "b", "a"))


@fault("normal-xy-swapped")
def xy_swapped(image):
    return ftex(channels(image, "g", "r", "b", "a"))


@fault("mip-mismatch")
def mip_zeroed(image):
    return with_mip(image, 2, lambda mip: 0 * mip)


@fault("mip-mismatch")
def mip_misplaced(image):
    return with_mip(image, 1, lambda mip: np.roll(mip[::-1, ::-1], (5, 9), (0, 1)))


@fault("mip-mismatch")
def mip_misplaced_in_bc7(image):
    return with_mip(image, 1, lambda mip: np.roll(mip[::-1, ::-1], (5, 9), (0, 1)), "bc7_unorm")


@fault("mip-mismatch")
def colour_mip_from_elsewhere(image):
    seed = int(image.sum()) % 1000
    mips = mip_chain(picture(128, 128, seed))
    mips[2] = mip_chain(picture(128, 128, seed + 5))[2]
    return ftex(mips, "bc7_srgb")


@fault("mip-mismatch")
def mip_y_inverted(image):
    return with_mip(image, 1, lambda mip: channels(mip, "r", 255 - mip[..., 1], "b", "a"))


@fault("mip-mismatch")
def last_column_black(image):
    return with_mip(image, 1, black_at(slice(None), -1))


@fault("mip-mismatch")
def last_row_black(image):
    return with_mip(image, 3, black_at(-1), "bc7_unorm")


@fault("mip-mismatch")
def one_block_black(image):
    return with_mip(image, 0, black_at(slice(20, 24), slice(36, 40)))


@fault("mip-mismatch")
def garbage_2x2(image):
    return with_mip(image, -2, lambda mip: mip + 70.0 * field(mip, 0)[..., None] + 20)


@fault("mip-mismatch")
def garbage_1x1(image):
    return with_mip(image, -1, lambda mip: mip + [60.0, -45, 0, 0])


@fault("mip-mismatch")
def packed_values_normalised(image):
    mips = mip_chain(image)
    packed = [normalised(mip[..., :3] / 255) * 2 - 255 for mip in mips[1:]]
    return ftex([image, *map(to_bytes, packed)])


@fault("mip-mismatch")
def premultiplied_mips(image):
    mips = mip_chain(to_bytes(channels(image, "r", "g", "b", 255 * (field(image, 40) > -0.5))))
    for mip in mips[1:]:
        mip[..., :3] *= mip[..., 3:] > 8
    return ftex(mips, "bc7_unorm")


@fault("mip-drift")
def one_code_lost_per_level(image):
    return ftex([to_bytes(mip - [float(n), n, n, 0]) for n, mip in enumerate(mip_chain(image))])


@fault("mip-drift")
def srgb_filtered_x(image):
    plain, bent = (filtered_chain(image, "kaiser", True, extra=e) for e in (None, "srgb"))
    return ftex([channels(a, b[..., 0], "g", "b", "a") for a, b in zip(plain, bent, strict=True)])
