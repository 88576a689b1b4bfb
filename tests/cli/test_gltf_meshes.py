"""A model's normal maps are judged with its meshes."""

import io

import numpy as np
import pytest
from models import DIRECTX, MESHOPT, OPENGL, PLACES, Model, faults, found, outcome, sheet
from PIL import Image
from projects import lint, put

FLIPPED = (1, ["normal-green-flipped"])
SOUND = (0, [])


def judged(folder, image, add_mesh, place="glb", **slot):
    model = Model()
    model.normal_map(image, **slot)
    add_mesh(model)
    model.write(folder, place)
    return outcome(folder)


def plain(model, sign):
    model.mesh(*sheet(sign=sign))


def not_indexed(model, sign):
    attributes, indices = sheet(sign=sign)
    model.mesh({key: values[indices] for key, values in attributes.items()})


def strip(model, sign):
    model.mesh(sheet(sign=sign)[0], np.uint8([5, 0, 6, 1, 7, 2, 8, 3]), mode=5)


def fan(model, sign):
    model.mesh(sheet(sign=sign)[0], np.uint16([0, 4, 9, 8, 7, 6, 5]), mode=6)


def interleaved(model, sign):
    attributes, indices = sheet(sign=sign)
    view = model.view(np.hstack(list(attributes.values())).tobytes(), byteStride=48)
    offsets = {"POSITION": 0, "NORMAL": 12, "TANGENT": 24, "TEXCOORD_0": 40}
    model.mesh(
        {key: model.accessor(attributes[key], view, byteOffset=at) for key, at in offsets.items()},
        indices,
    )


def quantised(model, sign):
    attributes, indices = sheet(sign=sign)
    attributes["POSITION"] = (attributes["POSITION"] - 2).astype("i2")
    for key, kind in ("NORMAL", "i1"), ("TANGENT", "i2"), ("TEXCOORD_0", "u2"):
        values = (attributes[key] * np.iinfo(kind).max).astype(kind)
        attributes[key] = model.accessor(values, normalized=True)
    model.mesh(attributes, indices)


def sparse(model, sign):
    """The base has the other sign, but for the last two vertices, which no triangle uses."""
    attributes, indices = sheet(sign=sign)
    right = attributes["TANGENT"]
    overlay = {
        "count": len(right),
        "indices": {"bufferView": model.view(bytes(range(len(right)))), "componentType": 5121},
        "values": {"bufferView": model.view(right.tobytes())},
    }
    base = np.vstack([right * np.float32([1, 1, 1, -1]), right[:2]])
    model.mesh(attributes | {"TANGENT": model.accessor(base, sparse=overlay)}, indices)


def packed(model, sign, mode="TRIANGLES"):
    attributes, indices = sheet(sign=sign)
    # In the octahedral filter's terms, the third byte is the length of a unit.
    folded = np.tile(np.int8([0, 0, 127, 0]), (len(attributes["NORMAL"]), 1))
    views = {key: model.packed_view(values) for key, values in attributes.items()}
    numbers = {key: model.accessor(attributes[key], view) for key, view in views.items()}
    view = model.packed_view(folded, filter="OCTAHEDRAL")
    numbers["NORMAL"] = model.accessor(folded[:, :3], view, normalized=True)
    model.mesh(numbers, model.accessor(indices, model.packed_view(indices, mode)))


def packed_sequence(model, sign):
    packed(model, sign, "INDICES")


def mirrored_with_its_sign(model, sign):
    attributes, indices = sheet(sign=sign)
    model.mesh(attributes, indices)
    mirrored = {"TEXCOORD_0": attributes["TEXCOORD_0"] * np.float32([-1, 1])}
    mirrored["TANGENT"] = attributes["TANGENT"] * np.float32([-1, 1, 1, -1])
    model.mesh(attributes | mirrored, indices)


def in_a_variant(model, sign):
    variants = {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}}
    model.mesh(*sheet(sign=sign), material=model.add("materials", {}), extensions=variants)


def sampled(model, sign):
    model.mesh(*sheet(100, 100, sign))


MESHES = [plain, not_indexed, strip, fan, interleaved, quantised, sparse, packed, packed_sequence]
MESHES += [mirrored_with_its_sign, in_a_variant, sampled]


@pytest.mark.parametrize("add_mesh", MESHES)
def test_the_mesh_says_which_green_is_right(tmp_path, add_mesh):
    cases = {"a": (OPENGL, 1), "b": (DIRECTX, 1), "c": (OPENGL, -1), "d": (DIRECTX, -1)}
    for stem, (image, sign) in cases.items():
        model = Model()
        model.normal_map(image)
        add_mesh(model, sign)
        model.write(tmp_path, stem=stem)
    flipped = [(name, "normal-green-flipped") for name in ("b.glb", "c.glb")]
    assert [(finding["path"], finding["rule"]) for finding in found(tmp_path)[1]] == flipped


@pytest.mark.parametrize("place", PLACES)
def test_a_mesh_is_read_wherever_its_buffer_is(tmp_path, place):
    assert judged(tmp_path, OPENGL, lambda model: plain(model, -1), place) == FLIPPED


def test_a_loose_map_is_judged_with_the_mesh_even_if_it_alone_is_named(tmp_path):
    (tmp_path / ".git").mkdir()
    model = Model()
    model.normal_map("../maps/a.png")
    model.mesh(*sheet(sign=-1), name="Door")
    model.write(tmp_path / "models", "bin")
    put(tmp_path / "maps/a.png", DIRECTX)
    assert outcome(tmp_path, "maps/a.png") == SOUND
    put(tmp_path / "maps/a.png", OPENGL)
    message = faults(tmp_path, "maps/a.png")[0]["message"]
    assert "mesh 0 (Door)" in message and "tangents" in message


@pytest.mark.parametrize("absent", ["TANGENT", "NORMAL"])
def test_a_loader_makes_tangents_that_want_opengl(tmp_path, absent):
    attributes, indices = sheet(sign=-1)
    del attributes[absent]
    assert judged(tmp_path, DIRECTX, lambda model: model.mesh(attributes, indices)) == FLIPPED


@pytest.mark.parametrize(
    "slot", [{"texCoord": 1}, {"extensions": {"KHR_texture_transform": {"texCoord": 1}}}]
)
def test_the_slots_own_texture_coordinates_count(tmp_path, slot):
    attributes, indices = sheet()
    attributes["TEXCOORD_1"] = attributes["TEXCOORD_0"] * np.float32([1, -1])
    assert judged(tmp_path, DIRECTX, lambda m: m.mesh(attributes, indices), **slot) == SOUND


def partly_reversed(columns, rows, reversed_columns, their_width=1):
    """The first columns lose their sign, and may be wider than the rest."""
    attributes, indices = sheet(columns, rows)
    corners = {key: values[indices] for key, values in attributes.items()}
    x = corners["POSITION"][:, 0]
    is_reversed = np.repeat(x.reshape(-1, 3).min(1) < reversed_columns, 3)
    corners["TANGENT"][is_reversed, 3] = -1
    x += np.minimum(x, reversed_columns) * (their_width - 1)
    return corners


@pytest.mark.parametrize(
    ("shape", "is_mixed"),
    [
        ((4, 1, 2), True),
        ((200, 100, 30), True),
        ((50, 1, 1, 20), True),
        ((50, 1, 1), False),
        ((200, 100, 8), False),
        ((50, 1, 25, 0.01), False),
    ],
    ids=str,
)
def test_bitangents_that_point_both_ways_over_enough_area(tmp_path, shape, is_mixed):
    expected = (1, ["tangent-mismatch"]) if is_mixed else FLIPPED
    assert judged(tmp_path, DIRECTX, lambda m: m.mesh(partly_reversed(*shape))) == expected


def test_one_image_on_meshes_that_disagree_is_not_inverted(tmp_path):
    assert judged(tmp_path, DIRECTX, lambda m: (plain(m, 1), plain(m, -1))) == (
        1,
        ["role-conflict"],
    )
    before = (tmp_path / "m.glb").read_bytes()
    lint(tmp_path, "--fix", "--unsafe-fixes", ".")
    assert (tmp_path / "m.glb").read_bytes() == before


def test_a_material_on_no_mesh_does_not_speak_against_the_meshes(tmp_path):
    def add_mesh(model):
        plain(model, -1)
        model.add("materials", model.json["materials"][0])
        model.normal_map(DIRECTX)

    assert judged(tmp_path, DIRECTX, add_mesh) == SOUND


def draco(model):
    model.mesh(*sheet(), extensions={"KHR_draco_mesh_compression": {}})


def no_direction(model):
    attributes, indices = sheet()
    model.mesh(attributes | {"TANGENT": attributes["TANGENT"] * np.float32("nan")}, indices)


def newer_meshopt(model):
    packed(model, 1)
    model.binary[model.json["bufferViews"][1]["extensions"][MESHOPT]["byteOffset"]] = 0xAF


def mirroring_transform(model):
    slot = model.json["materials"][0]["normalTexture"]
    slot["extensions"] = {"KHR_texture_transform": {"scale": [1, -1]}}
    plain(model, 1)


@pytest.mark.parametrize(
    ("add_mesh", "reason"),
    [
        (draco, "Draco"),
        (no_direction, "do not follow"),
        (newer_meshopt, "newer"),
        (mirroring_transform, "mirrors"),
    ],
)
def test_green_that_cannot_be_known_is_a_note(tmp_path, add_mesh, reason):
    assert judged(tmp_path, DIRECTX, add_mesh) == SOUND
    (note,) = found(tmp_path)[1]
    assert reason in note["message"]


def test_a_transform_that_only_turns_the_image_leaves_green_known(tmp_path):
    turn = {"KHR_texture_transform": {"scale": [-2, -2], "rotation": 1}}
    assert judged(tmp_path, DIRECTX, lambda m: plain(m, 1), extensions=turn) == FLIPPED


def test_a_buffer_of_meshes_may_be_absent_but_not_cut_or_left_in_lfs(tmp_path):
    (tmp_path / ".git").mkdir()
    put(tmp_path / "a.png", DIRECTX)
    assert judged(tmp_path, "a.png", lambda model: plain(model, -1), "bin") == SOUND
    put(tmp_path / "m.bin", (tmp_path / "m.bin").read_bytes()[:-8])
    assert outcome(tmp_path) == outcome(tmp_path, "m.bin") == (1, ["truncated"])
    put(tmp_path / "m.bin", "version https://git-lfs.github.com/spec/v1\n")
    assert outcome(tmp_path) == (1, ["lfs-pointer"])
    (tmp_path / "m.bin").unlink()
    assert outcome(tmp_path) == SOUND
    assert "m.bin" in found(tmp_path)[1][0]["message"]
    put(tmp_path / "a.png", OPENGL)
    (note,) = found(tmp_path)[1]
    assert (note["path"], note["rule"]) == ("m.gltf", "not-checked") and "m.bin" in note["message"]


@pytest.mark.parametrize(
    ("array", "index", "change", "cause"),
    [
        ("accessors", 2, {"type": "VEC3"}, "accessor 2 (TANGENT) is invalid: its type is not VEC4"),
        ("accessors", 2, {"componentType": 5124}, "componentType"),
        ("accessors", 4, {"componentType": 5126}, "not unsigned"),
        ("accessors", 2, {"count": 9}, "needs number 9"),
        ("accessors", 2, {"count": 2**32 - 1}, "ends at byte"),
        ("accessors", 2, {"count": -1}, "count"),
        ("accessors", 2, {"byteOffset": 4}, "ends at byte"),
        ("accessors", 2, {"bufferView": 99}, "does not exist"),
        ("accessors", 2, {"sparse": {"count": 11}}, "sparse count"),
        ("bufferViews", 3, {"byteStride": 8}, "byteStride"),
        ("bufferViews", 3, {"byteOffset": 2**40}, "its buffer holds"),
        ("bufferViews", 3, {"extensions": {MESHOPT: {"buffer": 0, "byteLength": 8}}}, "meshopt"),
    ],
    ids=range(12),
)
def test_a_bad_accessor_is_named(tmp_path, array, index, change, cause):
    def add_mesh(model):
        plain(model, 1)
        model.json[array][index] |= change

    judged(tmp_path, OPENGL, add_mesh)
    (finding,) = faults(tmp_path)
    assert finding["rule"] == "material-invalid" and cause in finding["message"]


def test_only_the_meshes_that_need_it_are_read(tmp_path):
    def add_meshes(model):
        plain(model, 1)
        broken = dict.fromkeys(sheet()[0], 99)
        model.mesh(broken, material=model.add("materials", {}))
        model.mesh(broken, mode=1)

    assert judged(tmp_path, OPENGL, add_meshes) == SOUND


@pytest.mark.parametrize(("turn", "wanted"), [(0, SOUND), (2, (1, ["source-mismatch"]))])
@pytest.mark.parametrize("is_loose", [False, True])
def test_a_webp_normal_map_must_show_what_its_fallback_does(tmp_path, turn, wanted, is_loose):
    stream = io.BytesIO()
    Image.open(io.BytesIO(OPENGL)).rotate(90 * turn).save(stream, "WEBP", lossless=True)
    model = Model()
    model.normal_map(OPENGL)
    if is_loose:
        (tmp_path / "twin.webp").write_bytes(stream.getvalue())
    twin = model.image("twin.webp" if is_loose else stream.getvalue(), "webp")
    model.json["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": twin}}
    model.uses("EXT_texture_webp")
    model.write(tmp_path)
    assert outcome(tmp_path) == wanted
