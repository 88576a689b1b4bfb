"""--fix inside a model changes the faulty image, and nothing else."""

import io
import json
import re
import resource
import struct

import numpy as np
import pytest
from models import (
    DIRECTX,
    OPENGL,
    PLACES,
    Model,
    chunks_of,
    glb_of,
    outcome,
    png,
    sheet,
    take_apart,
    with_green_inverted,
)
from PIL import Image
from projects import FIELD, put
from textures import bumps
from tools import needs_posix, plain_build_only, run

SRGB_TAGGED = bytearray((FIELD / "formats/web-model/t1.ktx2").read_bytes())
SRGB_TAGGED[struct.unpack_from("<I", SRGB_TAGGED, 48)[0] + 14] = 2
# The mended PNG comes out smaller than the first, and larger than the second.
LOOSE = png(with_green_inverted(bumps()[..., :3]), compress_level=0)
TILE = np.tile(with_green_inverted(bumps(32, 32)[..., :3]), (4, 4, 1))
TIGHT = png(TILE, optimize=True)


def texels(image):
    return np.asarray(Image.open(io.BytesIO(image)))


def is_inverse(new, old):
    return np.array_equal(texels(new), with_green_inverted(texels(old)))


def fix(folder, *paths):
    return run("lint", "--fix", "--unsafe-fixes", *(paths or ["."]), cwd=folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def between_meshes(image):
    """Views of odd sizes before and after the image, some of them compressed."""
    model = Model()
    model.view(b"odd")
    model.normal_map(image)
    attributes, indices = sheet()
    packed = model.accessor(attributes["POSITION"], model.packed_view(attributes["POSITION"]))
    model.mesh(attributes | {"POSITION": packed}, indices)
    model.view(b"the end")
    return model


@pytest.mark.parametrize("image", [LOOSE, TIGHT], ids=["loose", "tight"])
@pytest.mark.parametrize("place", PLACES)
def test_a_png_is_inverted_and_all_else_keeps_its_bytes(tmp_path, place, image):
    (tmp_path / ".git").mkdir()
    path = between_meshes(image).write(tmp_path, place)
    old_model, old_views, _ = take_apart(path)
    assert fix(tmp_path).returncode == 0
    model, views, (mended,) = take_apart(path)
    assert is_inverse(mended, image) and outcome(tmp_path) == (0, [])
    assert views[:1] + views[2:] == old_views[:1] + old_views[2:]
    for key in old_model.keys() - {"buffers", "bufferViews", "images"}:
        assert model[key] == old_model[key]
    if place == "glb":
        assert image not in path.read_bytes()


@pytest.mark.parametrize("place", ["glb", "bin"])
def test_a_retag_changes_only_the_tag(tmp_path, place):
    (tmp_path / ".git").mkdir()
    model = Model()
    image = model.image(bytes(SRGB_TAGGED), "ktx2")
    model.add("materials", {"normalTexture": model.texture(basis=image)})
    model.mesh(*sheet())
    model.write(tmp_path, place)
    before = contents(tmp_path)
    assert run("lint", "--fix", ".", cwd=tmp_path).returncode == 0
    pairs = (zip(before[name], data, strict=True) for name, data in contents(tmp_path).items())
    assert 1 <= sum(old != new for pair in pairs for old, new in pair) <= 3
    assert outcome(tmp_path) == (0, [])


def test_the_json_keeps_its_text(tmp_path):
    path = between_meshes(LOOSE).write(tmp_path, "buffer")
    extras = r'"extras" : {"n": [1.50, 1e2, 9007199254740993], "buffer": 0, "\u00e9\"": "\/"},'
    old = "\ufeff" + path.read_text().replace("{", "{" + extras, 1).replace("\n", "\r\n")
    put(path, old)
    assert fix(tmp_path).returncode == 0

    def but_for_places(text):
        return re.sub(r'("byte(Offset|Length)": )\d+|base64,[^"]*', "", text)

    new = path.read_bytes().decode()
    assert new != old and but_for_places(new) == but_for_places(old)


@pytest.mark.parametrize("padding", range(4))
def test_other_chunks_stay_and_the_binary_one_keeps_its_alignment(tmp_path, padding):
    model = between_meshes(LOOSE)
    model.image(1)  # so that the JSON gains a view
    model.json["extras"] = "x" * padding
    path = model.write(tmp_path)
    old = [*chunks_of(path.read_bytes()), (b"ACME", b"kept")]
    put(path, glb_of(old))
    assert fix(tmp_path).returncode == 0
    new = chunks_of(path.read_bytes())
    assert new[1] != old[1] and new[2] == old[2]
    assert len(new[0][1]) % 8 == len(old[0][1]) % 8


@pytest.mark.parametrize("place", ["glb", "bin", "buffer"])
@pytest.mark.parametrize("has_own_view", [False, True])
def test_an_image_that_shares_the_bytes_and_is_right_keeps_them(tmp_path, place, has_own_view):
    model = Model()
    view = model.view(LOOSE)
    model.normal_map(view)
    model.normal_map(model.add("bufferViews", model.json["bufferViews"][0]) if has_own_view else 0)
    model.mesh(*sheet())
    model.mesh(*sheet(sign=-1), material=1)
    path = model.write(tmp_path, place)
    assert fix(tmp_path).returncode == 0
    mended, kept = take_apart(path)[2]
    assert is_inverse(mended, LOOSE) and kept == LOOSE


def test_images_that_share_a_view_and_a_fault_go_on_sharing_it(tmp_path):
    model = Model()
    view = model.view(DIRECTX)
    for image in view, view, LOOSE, OPENGL:
        model.normal_map(image)
    del model.json["bufferViews"][0]["byteOffset"]
    path = model.write(tmp_path)
    assert fix(tmp_path).returncode == 0
    _, views, images = take_apart(path)
    assert len(views) == 3 and images[3] == OPENGL
    assert all(is_inverse(image, DIRECTX) for image in images[:3])


def test_nothing_moves_in_a_buffer_that_an_extension_points_into(tmp_path):
    model = between_meshes(LOOSE)
    model.json["nodes"] = [{"extensions": {"ACME_hull": model.range(b"a hull")}}]
    path = model.write(tmp_path)
    assert fix(tmp_path).returncode == 0
    assert chunks_of(path.read_bytes())[1][1].startswith(model.binary)
    assert is_inverse(take_apart(path)[2][0], LOOSE)


def test_a_buffer_that_models_share_keeps_every_byte(tmp_path):
    (tmp_path / ".git").mkdir()
    model = Model()
    model.normal_map(LOOSE)
    model.mesh(*sheet())
    model.mesh(*sheet(sign=-1))
    whole = json.loads(model.write(tmp_path, "bin").read_text())
    buffer = put(tmp_path / "below/m.bin", tmp_path / "m.bin")
    whole["buffers"][0]["uri"] = "below/m.bin"
    for name, mesh in ("m", 0), ("n", 0), ("o", 0), ("right", 1):
        put(tmp_path / f"{name}.gltf", whole | {"meshes": [whole["meshes"][mesh]]})
    assert fix(tmp_path, "m.gltf").returncode == fix(tmp_path, "--jobs=2", ".").returncode == 0
    assert buffer.read_bytes().startswith(model.binary)
    assert take_apart(tmp_path / "right.gltf")[2] == [LOOSE]
    assert all(is_inverse(take_apart(tmp_path / f"{name}.gltf")[2][0], LOOSE) for name in "mno")


@pytest.mark.parametrize("name", ["m.bin", "m.gltf"])
def test_neither_file_changes_if_one_is_read_only(tmp_path, name):
    between_meshes(LOOSE).write(tmp_path, "bin")
    (tmp_path / name).chmod(0o444)
    before = contents(tmp_path)
    result = fix(tmp_path)
    assert result.returncode and "read-only" in result.stdout + result.stderr
    assert contents(tmp_path) == before


def test_a_buffer_outside_the_models_folder_is_not_written(tmp_path):
    path = between_meshes(LOOSE).write(tmp_path, "bin")
    put(tmp_path / "in/m.gltf", path.read_text().replace("m.bin", "../m.bin"))
    path.unlink()
    before = contents(tmp_path)
    assert fix(tmp_path, "in").returncode and contents(tmp_path) == before


def test_a_fallback_is_not_mended_without_its_twin(tmp_path):
    model = Model()
    twin = model.image((FIELD / "formats/web-model/t1.ktx2").read_bytes(), "ktx2")
    model.add("materials", {"normalTexture": model.texture(model.image(DIRECTX), twin)})
    model.write(tmp_path)
    before = contents(tmp_path)
    assert fix(tmp_path).returncode == 1 and contents(tmp_path) == before


@needs_posix
@plain_build_only
def test_a_large_glb_is_copied_a_piece_at_a_time(tmp_path):
    gap = 80 << 20
    model = Model()
    model.normal_map(LOOSE)
    (_, text), (_, binary) = chunks_of(model.write(tmp_path).read_bytes())
    with (tmp_path / "m.glb").open("wb") as file:
        file.write(b"glTF" + struct.pack("<3I", 2, 28 + len(text) + len(binary) + gap, len(text)))
        file.write(b"JSON" + text + struct.pack("<I", len(binary) + gap) + b"BIN\0" + binary)
        file.truncate(file.tell() + gap)

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (64 << 20, 64 << 20))

    words = ["--jobs=1", "--fix", "--unsafe-fixes", "."]
    assert run("lint", *words, cwd=tmp_path, preexec_fn=limit).returncode == 0
    assert (tmp_path / "m.glb").stat().st_size > gap and outcome(tmp_path) == (0, [])
    (tmp_path / "m.glb").unlink()
