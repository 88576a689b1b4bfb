"""Small Godot and Unity projects, written as the editors write them."""

import base64
import functools
import io

import numpy as np
from models import sheet
from PIL import Image
from projects import lint, put
from textures import bumps, picture
from tools import ROOT

GREEN = "normal-green-flipped"
# Saved by Godot 3.2.
COMPRESSED_MATERIAL = ROOT / "tests/data/godot/compressed.material"


@functools.cache
def image(kind, form="png", side=64):
    """`kind` is opengl, directx, picture, grey, no-blue or x-in-alpha."""
    texels = (picture if kind in ("picture", "grey") else bumps)(side, side)[..., :3].copy()
    if kind == "directx":
        texels[..., 1] = 255 - texels[..., 1]
    elif kind == "grey":
        texels[...] = texels[..., :1]
    elif kind == "no-blue":
        texels[..., 2] = 0
    elif kind == "x-in-alpha":
        texels = np.dstack([0 * texels[..., 0], texels[..., 1], 0 * texels[..., 0], texels[..., 0]])
    stream = io.BytesIO()
    Image.fromarray(texels).save(stream, form)
    return stream.getvalue()


def told(folder, *args):
    """Every finding, as sorted "PATH SEVERITY RULE"."""
    files = lint(folder, *args)[1]
    return sorted(
        f"{path} {finding['severity']} {finding['rule']}"
        for path, file in files.items()
        for finding in file["findings"]
    )


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def godot_import(*lines, uid="uid://wall"):
    """Later lines replace the defaults of the same key."""
    defaults = ["compress/mode=2", "compress/normal_map=0", "mipmaps/generate=true"]
    defaults += ["process/normal_map_invert_y=false", "detect_3d/compress_to=0"]
    params = {line.partition("=")[0]: line for line in [*defaults, *lines]}
    head = f'[remap]\n\nimporter="texture"\nuid="{uid}"\nmetadata={{\n"vram_texture": true\n}}\n'
    return f"{head}\n[params]\n\n" + "".join(f"{line}\n" for line in params.values())


def godot_resource(kind, *lines, path="res://art/t.png", uid="uid://wall", others=""):
    """`@` in a line stands for the texture."""
    texture = f'[ext_resource type="Texture2D" uid="{uid}" path="{path}" id="1_a"]'
    body = "\n".join(lines).replace("@", 'ExtResource("1_a")')
    return f'[gd_resource type="{kind}" format=3]\n\n{texture}\n{others}\n[resource]\n{body}\n'


def godot_scene(*lines, version=4):
    if version == 3:
        head = '[gd_scene format=2]\n\n[ext_resource path="res://art/t.png" type="Texture" id=1]'
        return "\n".join([head, *lines, ""]).replace("@", "ExtResource( 1 )")
    head = '[gd_scene format=3]\n\n[ext_resource type="Texture2D" path="res://art/t.png" id="1_a"]'
    return "\n".join([head, *lines, ""]).replace("@", 'ExtResource("1_a")')


NORMAL_SLOT = ["normal_enabled = true", "normal_texture = @"]


def octahedral(vectors):
    x, y, z = (vectors / np.abs(vectors).sum(1, keepdims=True)).T
    folded = np.copysign(1 - np.abs([y, x]), [x, y])
    return np.where(z >= 0, [x, y], folded).T / 2 + 0.5


def godot_surface(sign, form="4.3", material='SubResource("m")'):
    """A tilted sheet of an ArrayMesh. `sign` is its tangents' W, or a list with each vertex's;
    0 turns them sideways. `form` is the version that wrote it, or "compressed"."""
    sheet_attributes, corners = sheet()
    axis, angle = np.array([2, -1, -2]) / 3, 2.0
    cross = np.cross(axis, np.eye(3))
    turn = np.cos(angle) * np.eye(3) - np.sin(angle) * cross
    turn += (1 - np.cos(angle)) * np.outer(axis, axis)  # its rows are the sheet's X, Y and Z
    positions, uvs = sheet_attributes["POSITION"] @ turn, sheet_attributes["TEXCOORD_0"]
    count, low, extent = len(uvs), positions.min(0), np.ptp(positions, axis=0)
    signs = np.broadcast_to(sign, count)[:, None]

    def rows(values, kind="u2"):
        values = np.round(values * 65535) if kind == "u2" else values
        return np.broadcast_to(values, (count, values.shape[1])).astype(kind, "C").view("u1")

    flags = 0x101F | (form != "4.0") << 35 | (form == "compressed") << 29
    if form == "compressed":
        places = np.hstack([(positions - low) / extent, signs * angle / np.pi / 2 + 0.5])
        parts = rows(places), rows(octahedral(axis[None]))
    else:
        tangent, normal = octahedral(turn[[0 if np.any(sign) else 1, 2]])
        signs = np.where(signs, signs, 1)
        pairs = np.hstack(
            [np.tile([*normal, tangent[0]], (count, 1)), signs * tangent[1] / 2 + 0.5]
        )
        parts = rows(positions, "f4"), rows(pairs)
    vertices = np.hstack(parts) if form == "4.0" else np.hstack([part.ravel() for part in parts])
    colors = np.full((count, 4), 255, "u1")
    attributes = np.hstack([colors, rows(uvs, "u2" if form == "compressed" else "f4")])

    def packed(array):
        data = array.tobytes()
        in_base64 = f'"{base64.b64encode(data).decode()}"'
        return f"PackedByteArray({str(list(data))[1:-1] if form < '4.3' else in_base64})"

    entries = {
        "aabb": f"AABB({', '.join(f'{number:g}' for number in [*low, *extent])})",
        "attribute_data": packed(attributes),
        "format": flags,
        "index_count": len(corners),
        "index_data": packed(corners.astype("u2")),
        **({"material": material} if material else {}),
        "primitive": 3,
        "vertex_count": count,
        "vertex_data": packed(vertices),
    }
    return "{\n" + ",\n".join(f'"{key}": {value}' for key, value in entries.items()) + "\n}"


def godot_mesh(*surfaces):
    """Lines of a scene: a material with a normal map, and a mesh."""
    material = '[sub_resource type="StandardMaterial3D" id="m"]', *NORMAL_SLOT
    return (
        *material,
        '[sub_resource type="ArrayMesh" id="a"]',
        f"_surfaces = [{', '.join(surfaces)}]",
    )


def godot_project(folder, kind="directx", settings=(), files=None):
    """Has art/t.png, whose name tells nothing. By default it is a material's normal map."""
    put(folder / "project.godot", "config_version=5\n")
    put(folder / "art/t.png", image(kind))
    put(folder / "art/t.png.import", godot_import(*settings))
    if files is None:
        files = {"wall.tres": godot_resource("StandardMaterial3D", *NORMAL_SLOT)}
    for name, content in files.items():
        put(folder / name, content)
    return folder


GUID = "0123456789abcdef0123456789abcdef"
TEXTURE = f"{{fileID: 2800000, guid: {GUID}, type: 3}}"
STANDARD = "{fileID: 46, guid: 0000000000000000f000000000000000, type: 0}"
URP_LIT = "{fileID: 4800000, guid: 933532a4fcc9baf4fa0491de14d08ed7, type: 3}"
HDRP_LIT = "{fileID: 4800000, guid: 6e4ae4064600d784cac1e41a9e6f2e59, type: 3}"
CUSTOM = "{fileID: -6465566751694194690, guid: 00cfa011d156fbb45ab36526e8fd1e12,\n    type: 3}"
YAML = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def unity_meta(guid=GUID, **changes):
    """A normal map's. A value of None leaves its key out."""
    fields = {"enableMipMap": 1, "sRGBTexture": 0, "linearTexture": 0, "convertToNormalMap": 0}
    fields |= {"flipGreenChannel": 0, "textureType": 1, "swizzle": 50462976, **changes}
    lines = "".join(f"    {key}: {value}\n" for key, value in fields.items() if value is not None)
    return f"fileFormatVersion: 2\nguid: {guid}\nTextureImporter:\n  all:\n{lines}  userData: \n"


def unity_material(slot="_BumpMap", shader=STANDARD, keywords="_NORMALMAP", layout=3, rest=""):
    entry = {
        3: f"    - {slot}:\n        m_Texture: {TEXTURE}\n",
        2: f"    - first:\n        name: {slot}\n      second:\n        m_Texture: {TEXTURE}\n",
        1: f"      data:\n        first:\n          name: {slot}\n"
        f"        second:\n          m_Texture: {TEXTURE}\n",
    }[layout]
    return (
        f"{YAML}--- !u!21 &2100000\nMaterial:\n  m_Name: Wall\n  m_Shader: {shader}\n"
        f"  m_ShaderKeywords: {keywords}\n  m_SavedProperties:\n    m_TexEnvs:\n{entry}{rest}"
    )


def unity_settings(space):
    return f"{YAML}--- !u!129 &1\nPlayerSettings:\n  m_ActiveColorSpace: {space}\n"


def unity_project(folder, kind="directx", files=None, **settings):
    """The same as `godot_project`, with Assets/t.png, in linear colour space."""
    put(folder / "ProjectSettings/ProjectSettings.asset", unity_settings(1))
    put(folder / "Assets/t.png", image(kind))
    put(folder / "Assets/t.png.meta", unity_meta(**settings))
    for name, content in (
        {"Assets/Wall.mat": unity_material()} if files is None else files
    ).items():
        put(folder / name, content)
    return folder


def flat_projects():
    """For the fuzzer of the whole command, whose files lie in one folder."""
    shader = '[ext_resource type="Shader" path="s.gdshader" id="2"]'
    parameters = 'shader = ExtResource("2")', "shader_parameter/b = @"
    picture_file = {"a/t.png": image("directx", side=16)}
    godot = {
        "a/project.godot": '[importer_defaults]\ntexture={\n"process/premult_alpha": true\n}\n',
        "a/t.png.import": godot_import("process/channel_remap/red=4", "flags/mipmaps=false"),
        "a/m.tres": godot_resource("ORMMaterial3D", *NORMAL_SLOT, "uv1_scale = Vector3(1, -1, 1)"),
        "a/s.tres": godot_resource("ShaderMaterial", *parameters, others=shader),
        "a/s.gdshader": "/* a */ uniform sampler2D b[2] : hint_normal; // c\n",
        "a/l.tscn": godot_scene('[node name="a" type="Sprite"]', "normal_map = @", version=3),
        "a/m.glb.import": '[remap]\n[params]\n_subresources={\n"materials": {\n"a": {\n'
        '"use_external/enabled": true\n}\n}\n}\ngltf/embedded_image_handling=1\n',
    }
    unity = {
        "a/t.png.meta": unity_meta(),
        "a/ProjectSettings.asset": unity_settings(1),
        "a/a.mat": unity_material(),
        "a/b.mat": unity_material("_NormalMap", HDRP_LIT, layout=1),
        "a/c.mat": unity_material(shader=CUSTOM, layout=2),
    }
    return [picture_file | {n: text.encode() for n, text in p.items()} for p in (godot, unity)]


def godot_seeds():
    node = '[node name="a"]', 'mesh = SubResource("a")', 'material_override = SubResource("m")'
    meshes = [godot_mesh(godot_surface(1, form)) for form in ("4.0", "4.2", "compressed")]
    scenes = [godot_scene(*mesh, *node).encode() for mesh in meshes]
    return [*flat_projects()[0].values(), *scenes, COMPRESSED_MATERIAL.read_bytes()]


def unity_seeds():
    return flat_projects()[1].values()
