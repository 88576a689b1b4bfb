"""What the tests of the content rules share."""

from containers import dds, ktx2, patch
from projects import gltf, put
from textures import encode, mip_chain, noise, normal_map, to_bytes
from tools import report

NVTT_NORMAL_MAP = {80: 0x80000004}
ERROR, WARNING, NOTE = "error", "warning", "note"


def as_dds(mips, fmt):
    height, width = mips[0].shape[:2]
    header = {"bc1_unorm": b"DXT1", "bc3_unorm": b"DXT5"}.get(fmt, fmt)
    return dds(header, width, height, [[encode(to_bytes(mip), fmt) for mip in mips]])


def write_dds(path, image_or_mips, fmt="rgba8_unorm", words=None):
    mips = image_or_mips if isinstance(image_or_mips, list) else mip_chain(to_bytes(image_or_mips))
    path.write_bytes(patch(as_dds(mips, fmt), words or {}))
    return path


def lint_in_gltf(folder, mips):
    """Lints a picture as the colour of a glTF material, where more is an error."""
    height, width = mips[0].shape[:2]
    levels = [to_bytes(mip).tobytes() for mip in mips]
    (folder / "used.ktx2").write_bytes(ktx2("rgba8_unorm", width, height, [levels]))
    material = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    textures = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    put(folder / "used.gltf", gltf(material, "used.ktx2", textures=textures))
    others = ("linear-color", "unsupported-format", "role-conflict", "block-alignment")
    return lint(folder / "used.gltf", *(f"--rule={rule}=off" for rule in others))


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
