"""What the tests of the content rules share."""

from containers import dds, patch
from textures import encode, mip_chain, noise, normal_map, to_bytes
from tools import report

NVTT_NORMAL_MAP = {80: 0x80000004}
ERROR, WARNING, NOTE = "error", "warning", "note"


def write_dds(path, image_or_mips, fmt="rgba8_unorm", words=None):
    mips = image_or_mips if isinstance(image_or_mips, list) else mip_chain(to_bytes(image_or_mips))
    height, width = mips[0].shape[:2]
    levels = [encode(to_bytes(mip), fmt) for mip in mips]
    header = {"bc1_unorm": b"DXT1", "bc3_unorm": b"DXT5"}.get(fmt, fmt)
    path.write_bytes(patch(dds(header, width, height, [levels]), words or {}))
    return path


def lint(path, *args):
    """Returns a texture's entry, and its findings' severities by rule."""
    [file] = [file for file in report("lint", path, *args)[1]["files"] if "container" in file]
    found = {f["rule"]: f["severity"] for f in file["findings"] if f["rule"] != "prefer-bc5"}
    return file, found


def said(path, *args):
    return lint(path, *args)[1]


def rough(side=128):
    return normal_map(2.2 * noise(side, side, 3, 12))


def soft_mask(middle=150, spread=40):
    return middle + spread * noise(128, 128, 9, 30)


def changed(mips, levels, change):
    return [change(mip) if n in levels else mip for n, mip in enumerate(mips)]
