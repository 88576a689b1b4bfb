"""Correct textures of many kinds, and the many correct ways to make their mips."""

import numpy as np
from textures import bumps, noise, normal_map, picture, to_bytes


def grid(width, height):
    return np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)


def wave(position, period):
    return np.sin(2 * np.pi * position / period)


def vectors_of(image):
    return image[..., :3] / 127.5 - 1


def normalised(vectors, alpha=255):
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=2, keepdims=True), 1e-6)
    return np.dstack([unit * 127.5 + 127.5, np.broadcast_to(alpha, unit.shape[:2])])


def tilted(image, x, y):
    vectors = vectors_of(image)
    return to_bytes(
        normalised(vectors / vectors[..., 2:] + np.dstack(np.broadcast_arrays(x, y, 0)))
    )


def on_background(image, colour, seed, share):
    field = noise(image.shape[1], image.shape[0], seed + 7, 60)
    return np.where((field < np.quantile(field, share))[..., None], np.uint8(colour), image)


def normal_maps(width, height, seed):
    """Returns correct OpenGL normal maps, by name."""
    x, y = grid(width, height)
    rng = np.random.default_rng(seed)
    period = rng.choice([6, 8, 11, 16, 32])
    rough, fine = bumps(width, height, seed), noise(width, height, seed, 3)
    domes = np.sqrt(np.maximum(0, 49 - (x % 16 - 8) ** 2 - (y % 16 - 8) ** 2))
    tiles = np.minimum(np.minimum(abs(x % 32 - 16), abs(y % 16 - 8)), 2)
    facets = rng.normal(0, 0.2, (height // 16 + 1, width // 16 + 1, 2))
    facets = facets[(y // 16).astype(int), (x // 16).astype(int)]
    flat = normal_map(0 * x)
    return {
        "flat": flat,
        "flat-127": np.full((height, width, 4), (127, 127, 255, 255), np.uint8),
        "near-flat": normal_map(0.04 * noise(width, height, seed, 8)),
        "bumps": rough,
        "noisy": normal_map(0.4 * fine),
        "white-noise": normal_map(0.5 * rng.normal(size=x.shape)),
        "hills": normal_map(5 * noise(width, height, seed, 70)),
        "steep": normal_map(5 * noise(width, height, seed, 10)),
        "ribs": normal_map(period / 8 * wave(x, period)),
        "level-ribs": normal_map(period / 3 * wave(y, period)),
        "diagonal-ribs": normal_map(period / 10 * wave(x + y, period)),
        "other-diagonal-ribs": normal_map(period / 10 * wave(x - y, period) + 0.02 * fine),
        "shingles": normal_map(0.4 * (y % 16) + 0.1 * fine),
        "egg-crate": normal_map(period / 8 * wave(x, period) * wave(y, period)),
        "quilt": normal_map(period / 10 * (wave(x, period) + wave(y, period))),
        "rivets": normal_map(0.6 * domes),
        "tiles": normal_map(tiles + 0.03 * fine),
        "facets": to_bytes(normalised(np.dstack([facets, np.ones_like(x)]))),
        "tilted-up": tilted(rough, 0, 0.45),
        "tilted-both": tilted(rough, -0.3, -0.25),
        "tilted-flat": tilted(normal_map(0 * x), 0.1, 0.5),
        "tilted-ribs": tilted(normal_map(period / 12 * wave(x, period)), 0, 0.4),
        "black-atlas": on_background(rough, (0, 0, 0, 255), seed, 0.4),
        "sparse-atlas": on_background(rough, (0, 0, 0, 255), seed, 0.9),
        "white-atlas": on_background(rough, (255, 255, 255, 255), seed, 0.6),
        "grey-atlas": on_background(rough, (58, 58, 58, 255), seed, 0.6),
        "normalised-atlas": on_background(rough, (54, 54, 54, 255), seed, 0.3),
        "flat-islands": to_bytes(
            flat * np.clip(noise(width, height, seed, 14) + 0.7, 0, 0.5)[..., None] * 2
        ),
        "short": to_bytes((rough - 127.5) * [0.9, 0.9, 0.9, 1] + 127.5),
        "data-in-blue": np.dstack([rough[..., :2], picture(width, height, seed)[..., 2:]]),
        "data-in-alpha": np.dstack([rough[..., :3], picture(width, height, seed)[..., :1]]),
    }


def pictures(width, height, seed):
    """Returns correct colour and data textures, by name."""
    x, y = grid(width, height)
    rng = np.random.default_rng(seed)
    photo, full = picture(width, height, seed), np.full_like(x, 255)
    soft, patches = noise(width, height, seed, 20), noise(width, height, seed + 1, 14) > 0.3
    side = rng.choice([1, 2, 3, 4, 8])

    def grey(values):
        return np.dstack([values, values, values, full])

    images = {
        "photo": photo,
        "dark": photo * [0.12, 0.12, 0.12, 1],
        "sky": np.dstack([90 + 80 * y / height, 130 + 70 * y / height, 240 + 5 * soft, full]),
        "olive": np.dstack([125 + 20 * soft, 128 + 18 * soft, 0 * x, full]),
        "salmon": np.dstack([250 + 0 * x, 128 + 6 * soft, 124 + 6 * soft, full]),
        "mid-grey": grey(128 + 10 * soft),
        "black": grey(0 * x),
        "checker": grey(255 * ((x // side + y // side) % 2)),
        "lines": grey(255 * (x % (2 * side + 1) < 1)),
        "frame": grey(
            255 * (np.minimum(np.minimum(x, width - x), np.minimum(y, height - y)) > side)
        ),
        "ramp": np.dstack([255 * x / width, 255 * y / height, 0 * x, full]),
        "stars": grey(255 * (rng.random(x.shape) < 0.01)),
        "specks": grey(255 * (rng.random(x.shape) > 0.01)),
        "confetti": np.dstack([rng.integers(0, 256, (height, width, 3)), full]),
        "orm": np.dstack([240 + 15 * soft, 128 + 40 * soft, 255 * patches, full]),
        "cut-out": np.dstack([photo[..., :3], 255 * patches]),
        "cut-out-on-black": np.dstack([photo[..., :3] * patches[..., None], 255 * patches]),
        "halo": np.dstack([grey(255 * (x < 0.9 * width))[..., :3], 60 + 70 * soft]),
        "glass": np.dstack([photo[..., :3], 128 + 50 * soft]),
    }
    return {name: to_bytes(image) for name, image in images.items()}


KERNELS = {
    "box": (0.5, lambda t: (abs(t) <= 0.5) * 1.0),
    "lanczos": (3, lambda t: np.sinc(t) * np.sinc(t / 3)),
    "kaiser": (3, lambda t: np.sinc(t) * np.i0(4 * np.sqrt(np.maximum(0, 1 - (t / 3) ** 2)))),
    "mitchell": (2, lambda t: np.interp(abs(t), [0, 0.5, 1, 1.5, 2], [0.89, 0.53, 0.06, -0.03, 0])),
}


def shrink_rows(image, rows, kernel, wrap):
    count, (reach, weigh) = len(image), KERNELS[kernel]
    scale = count / rows
    matrix = np.zeros((rows, count), np.float32)
    for row in range(rows):
        centre = (row + 0.5) * scale
        taps = np.arange(
            int(np.floor(centre - reach * scale)), int(np.ceil(centre + reach * scale))
        )
        distance = (taps + 0.5 - centre) / scale
        places = taps % count if wrap else np.clip(taps, 0, count - 1)
        np.add.at(matrix[row], places, weigh(distance) * (abs(distance) <= reach))
    return np.tensordot(matrix / matrix.sum(1, keepdims=True), image, 1)


def to_linear(codes):
    v = np.maximum(codes, 0) / 255
    return 255 * np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    v = np.maximum(light, 0) / 255
    return 255 * np.where(v <= 0.0031308, v * 12.92, 1.055 * v ** (1 / 2.4) - 0.055)


def keep_coverage(alpha, share):
    if share in (0, 1):
        return alpha
    return alpha * np.clip(128 / max(np.quantile(alpha, 1 - share), 1), 0.25, 4)


def filtered_chain(image, kernel="box", wrap=False, from_top=False, extra=None):
    """`extra` is None, "srgb", "renormalised" or "coverage"."""
    mips, source = [image], image.astype(np.float32)
    while max(mips[-1].shape[:2]) > 1:
        height, width = (max(1, side // 2) for side in mips[-1].shape[:2])
        level = source.copy()
        if extra == "srgb":
            level[..., :3] = to_linear(level[..., :3])
        level = shrink_rows(level, height, kernel, wrap).swapaxes(0, 1)
        level = shrink_rows(level, width, kernel, wrap).swapaxes(0, 1)
        if extra == "srgb":
            level[..., :3] = to_srgb(level[..., :3])
        if extra == "renormalised":
            level = normalised(vectors_of(level), level[..., 3])
        source = source if from_top else np.clip(level, 0, 255)
        if extra == "coverage":
            level[..., 3] = keep_coverage(level[..., 3], (image[..., 3] >= 128).mean())
        mips.append(to_bytes(level))
    return mips


def extras_for(name):
    """Renormalising would mix other data in blue into X and Y."""
    return [None] if name == "data-in-blue" else [None, "renormalised"]


def any_chain(image, rng, extras):
    """Returns the name of a recipe chosen at random, and its chain."""
    kernel, extra = rng.choice(list(KERNELS)), extras[rng.integers(len(extras))]
    wrap, from_top = rng.random(2) < 0.5
    name = f"{kernel}-{'wrap' if wrap else 'clamp'}-{'top' if from_top else 'step'}-{extra}"
    return name, filtered_chain(image, kernel, wrap, from_top, extra)


def turned(image, turns, transpose):
    """Turns a normal map with its vectors, so that it stays correct."""
    image = image.copy()
    if transpose:
        image = image.swapaxes(0, 1)
        image[..., :2] = 255 - image[..., [1, 0]]
    for _ in range(turns):
        image = np.rot90(image)
        image[..., :2] = np.dstack([255 - image[..., 1], image[..., 0]])
    return image
