"""ftex-diff on the images inside glTF and GLB models, and on Basis Universal textures."""

import base64
import json
import struct

import jsonschema
import numpy as np
import pytest
from PIL import Image
from tools import CASES, ROOT, report, run

BASIS = CASES.parent / "basis"
UASTC, ETC1S = (
    (BASIS / f"{name}.ktx2").read_bytes() for name in ("uastc-alpha-zstd", "etc1s-alpha")
)
NORMAL_MAP = CASES / "clean-project/bricks/tex1.png"
SCHEMA = json.loads((ROOT / "docs/ftex-diff.schema.json").read_text())


def write_model(path, images, normal=None):
    """`images` are (name, bytes). A .glb holds them in its binary chunk, a .gltf in a data URI."""
    model = {"asset": {"version": "2.0"}, "images": [], "bufferViews": []}
    binary = b""
    for index, (name, data) in enumerate(images):
        kind = "image/png" if data[1:4] == b"PNG" else "image/ktx2"
        model["images"].append(
            {"bufferView": index, "mimeType": kind} | ({"name": name} if name else {})
        )
        model["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)}
        )
        binary += data + bytes(-len(data) % 4)
    model["buffers"] = [{"byteLength": len(binary)}]
    if normal is not None:
        model |= {"textures": [{"source": normal}], "materials": [{"normalTexture": {"index": 0}}]}
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".gltf":
        model["buffers"][0]["uri"] = (
            "data:application/octet-stream;base64," + base64.b64encode(binary).decode()
        )
        path.write_text(json.dumps(model))
        return path
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(binary), b"BIN")
        + binary
    )
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return path


def pairs(*args, **options):
    result = report("diff", *args, **options)[1]
    jsonschema.validate(result, SCHEMA)
    return {pair["path"]: pair for pair in result["pairs"]}


def statuses(*args, **options):
    return {name: pair["status"] for name, pair in pairs(*args, **options).items()}


def test_images_pair_by_name_and_then_by_index(tmp_path):
    write_model(tmp_path / "a.gltf", [("u", UASTC), ("e", ETC1S), (None, UASTC), ("x", ETC1S)])
    write_model(tmp_path / "b.glb", [("e", ETC1S), ("u", UASTC), ("../new", UASTC)])
    wanted = {"b.glb#0": "same", "b.glb#1": "same", "b.glb#2": "same", "b.glb#golden-3": "removed"}
    assert statuses("a.gltf", "b.glb", cwd=tmp_path) == wanted
    assert pairs("a.gltf", "b.glb", cwd=tmp_path)["b.glb#0"]["golden"]["image"] == {
        "index": 1,
        "name": "e",
    }
    assert "b.glb#golden-3 (x): removed" in run("diff", "a.gltf", "b.glb", cwd=tmp_path).stdout


def test_an_embedded_normal_map_has_its_slots_role_and_a_cause(tmp_path):
    red, green, blue = Image.open(NORMAL_MAP).convert("RGB").split()
    Image.merge("RGB", (red, green.point(lambda y: 255 - y), blue)).save(tmp_path / "flipped.png")
    for side, image in ("golden", NORMAL_MAP), ("new", tmp_path / "flipped.png"):
        write_model(tmp_path / side / "m.glb", [(None, image.read_bytes())], normal=0)
    write_model(tmp_path / "new/unguarded.glb", [(None, UASTC)])
    ((name, pair),) = pairs("golden", "new", "--report", "out", cwd=tmp_path).items()
    assert (name, pair["role"], pair["cause"]) == ("m.glb#0", "normal", "green-flipped")


@pytest.mark.parametrize(
    ("paths", "status"), [(["golden", "new"], 1), (["golden/m.glb", "new"], 2)]
)
def test_an_update_replaces_no_model(tmp_path, paths, status):
    golden = write_model(tmp_path / "golden/m.glb", [(None, UASTC), (None, UASTC)])
    write_model(tmp_path / "new/m.glb", [(None, ETC1S)])
    before = golden.read_bytes()
    result = run("diff", *paths, "--update", "--force", cwd=tmp_path)
    assert (result.returncode, "replaces no model" in result.stderr) == (status, True)
    assert golden.read_bytes() == before


def test_a_damaged_model_or_image_does_not_pass(tmp_path):
    whole = write_model(tmp_path / "a.glb", [(None, UASTC)])
    (tmp_path / "b.glb").write_bytes(whole.read_bytes()[:-100])
    assert run("diff", whole, tmp_path / "b.glb").returncode in (1, 2)
    write_model(tmp_path / "b.glb", [(None, UASTC[:-100])])
    assert statuses("a.glb", "b.glb", cwd=tmp_path) == {"b.glb#0": "unreadable"}


@pytest.mark.parametrize("name", ["uastc-alpha-zstd", "etc1s-color"])
def test_a_basis_texture_is_compared_texel_by_texel(tmp_path, name):
    texture, decoded = BASIS / f"{name}.ktx2", tmp_path / "decoded.png"
    assert run("dump", texture, "--view", "raw", "--out", decoded).returncode == 0
    assert list(statuses(decoded, texture).values()) == ["same"]
    Image.open(decoded).transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(decoded)
    assert list(statuses(decoded, texture).values()) == ["changed"]


@pytest.mark.parametrize(
    ("name", "status"), [("etc1s-color", "within"), ("uastc-alpha-zstd", "changed")]
)
def test_only_etc1s_may_miss_a_whole_block(tmp_path, name, status):
    texture, source = BASIS / f"{name}.ktx2", tmp_path / "source.png"
    run("dump", texture, "--view", "raw", "--out", source)
    texels = np.array(Image.open(source))
    texels[..., 1] ^= 1  # as in any re-encode, every block changes a little
    red = texels[8:12, 8:12, 0]
    red[:] = np.where(red.mean() > 127, np.maximum(red, 30) - 30, np.minimum(red, 225) + 30)
    Image.fromarray(texels).save(source)
    assert list(statuses(source, texture).values()) == [status]


def test_an_image_that_moved_to_another_slot_has_changed(tmp_path):
    for name, normal in ("a.glb", 0), ("b.glb", 1):
        write_model(tmp_path / name, [("x", UASTC), ("y", ETC1S)], normal)
    result = run("diff", "a.glb", "b.glb", cwd=tmp_path)
    assert (result.returncode, "role in the model: normal, was unknown" in result.stdout) == (
        1,
        True,
    )
    assert set(statuses("a.glb", "b.glb", cwd=tmp_path).values()) == {"changed"}
