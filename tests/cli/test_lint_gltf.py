"""The gltf target, and images inside models."""

import base64
import io
import json
import re
import struct
from urllib.parse import quote

import numpy as np
import pytest
from containers import ktx2, random_chains
from judging import write_dds
from models import DIRECTX, OPENGL, PLACES, Model, faults, found, outcome, png
from PIL import Image
from projects import DATA, FIELD, copy_sample, glb, gltf, lint, only_finding, put, verdict
from textures import bumps, picture
from tools import CASES, needs_posix, report, run

GAMMA = (FIELD / "formats/image-gamma/wall_normal.png").read_bytes()
WEB = FIELD / "formats/web-model"
NORMAL_SLOT = {"normalTexture": {"index": 0}}
COLOUR = png(picture(32, 32))
POINTER = (CASES / "lfs-pointer/pointer.ftex").read_bytes()


def embedding(place, folder, image=GAMMA, material=NORMAL_SLOT, before=b"meshes!"):
    """Writes a model whose image 1 lies in that place, and returns its name."""

    def data_uri(data):
        return "data:application/octet-stream;base64," + base64.b64encode(data).decode()

    inner = {"uri": data_uri(image)} if place == "uri" else {"bufferView": 0}
    model = gltf(material, "unused.png", textures=[{"source": 1}]) | {
        "bufferViews": [{"buffer": 0, "byteOffset": len(before), "byteLength": len(image)}],
        "buffers": [
            {"bin": {"uri": "m%201.bin"}, "buffer": {"uri": data_uri(before + image)}}.get(
                place, {}
            )
        ],
    }
    model["images"].append(inner | {"name": "wall"})
    put(folder / "m 1.bin", before + image)
    if place == "glb":
        return put(folder / "m.glb", glb(model, before + image)).name
    return put(folder / "m.gltf", json.dumps(model).replace("/", "\\/")).name


def basisu_model(material, *uris):
    sources = [{"extensions": {"KHR_texture_basisu": {"source": n}}} for n in range(len(uris))]
    return gltf(material, *uris, textures=sources)


@pytest.mark.parametrize("place", ["glb", "bin", "uri", "buffer"])
def test_an_embedded_image_is_reported_under_its_model(tmp_path, place):
    name = embedding(place, tmp_path)
    file = lint(tmp_path, ".")[1][name]
    assert (file["image"], file["target"]) == ({"index": 1, "name": "wall"}, "gltf")
    (finding,) = file["findings"]
    assert finding["rule"] == "normal-gamma" and finding["message"].startswith(
        "in image 1 (wall), "
    )
    assert finding["remedy"]["by"] == "hand"


@pytest.mark.parametrize("place", [*PLACES, "file"])
@pytest.mark.parametrize(
    ("image", "rule"),
    [
        (COLOUR[:-100], "truncated"),
        (b"no image at all", "wrong-file-type"),
        (POINTER, "lfs-pointer"),
        (COLOUR[:100] + bytes(100) + COLOUR[200:], None),  # only decoding it would tell
    ],
    ids=["cut", "garbage", "pointer", "whole"],
)
def test_the_two_ends_of_an_image_in_any_slot_are_read(tmp_path, place, image, rule):
    model = Model()
    model.normal_map(OPENGL)
    content = put(tmp_path / "c.png", image).name if place == "file" else image
    model.add("materials", {"emissiveTexture": model.texture(model.image(content))})
    model.write(tmp_path, "glb" if place == "file" else place)
    assert outcome(tmp_path) == ((1, [rule]) if rule else (0, []))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bufferViews": []}, "buffer view does not exist"),
        ({"buffers": []}, "buffer does not exist"),
        ({"bufferViews": [{"buffer": 0, "byteLength": 2**52}]}, "the buffer holds"),
        ({"bufferViews": [{"buffer": 0, "byteLength": 1e300}]}, "no valid range"),
        ({"bufferViews": [{"buffer": 0, "byteOffset": -1, "byteLength": 8}]}, "no valid range"),
        ({"buffers": [{}]}, "no binary chunk"),
        ({"buffers": [{"uri": "gone.bin"}]}, "gone.bin"),
        ({"images": [{}, {"uri": "data:image/png;base64,AA A"}]}, "not base64"),
    ],
    ids=range(8),
)
def test_a_model_that_does_not_hold_its_image(tmp_path, change, cause):
    model = tmp_path / embedding("bin", tmp_path)
    put(model, json.loads(model.read_text()) | change)
    finding = only_finding(tmp_path, ".")
    assert finding["rule"] == "material-invalid" and cause in finding["message"]


def test_a_buffer_left_in_lfs_is_named(tmp_path):
    embedding("bin", tmp_path)
    put(tmp_path / "m 1.bin", CASES / "lfs-pointer/pointer.ftex")
    result = run("lint", ".", cwd=tmp_path)
    assert result.returncode == 1 and "m 1.bin is a Git LFS pointer" in result.stdout


@needs_posix
def test_only_the_image_of_a_huge_glb_is_read(tmp_path):
    gap = 3 << 30
    model = gltf(NORMAL_SLOT, textures=[{"source": 0}]) | {
        "images": [{"bufferView": 0}],
        "bufferViews": [{"buffer": 0, "byteOffset": gap, "byteLength": len(GAMMA)}],
        "buffers": [{}],
    }
    with (tmp_path / "m.glb").open("wb") as file:
        file.write(glb(model) + struct.pack("<I", gap + len(GAMMA)) + b"BIN\0")
        file.seek(gap, 1)
        file.write(GAMMA)
    assert verdict(tmp_path, ".") == (1, [("m.glb", "normal-gamma")])
    (tmp_path / "m.glb").unlink()


def test_each_image_of_a_model_has_its_own_baseline_line_and_vram(tmp_path):
    copy_sample("formats/glb-gamma", tmp_path)
    _, result = report("lint", ".", cwd=tmp_path)
    assert [file["image"]["index"] for file in result["files"]] == [0, 1]
    total = result["summary"]["vram_bytes"]
    assert run("lint", "--write-baseline", "b.json", ".", cwd=tmp_path).returncode == 0
    waived = ["--baseline", "b.json", "."]
    assert run("lint", f"--vram-budget={total}", *waived, cwd=tmp_path).returncode == 0
    assert run("lint", f"--vram-budget={total - 1}", *waived, cwd=tmp_path).returncode == 1
    baseline = tmp_path / "b.json"
    put(baseline, baseline.read_text().replace('"image":1', '"image":0'))
    assert run("lint", *waived, cwd=tmp_path).returncode == 1


@pytest.mark.parametrize(
    ("options", "breach"),
    [
        ({"keys": {"KTXswizzle": "ra01"}}, "swizzled"),
        ({"keys": {"KTXorientation": "ru"}}, "top left"),
        ({"cube": True}, "cube"),
        ({"scheme": 3}, "other than Zstandard"),
    ],
    ids=range(4),
)
def test_what_khr_texture_basisu_does_not_allow(tmp_path, options, breach):
    chains = random_chains("uastc", 8, 8, 6 if "cube" in options else 1)
    put(tmp_path / "a.ktx2", ktx2("uastc", 8, 8, chains, **options))

    def refusals():
        found = lint(tmp_path, "a.ktx2")[1]["a.ktx2"]["findings"]
        return [f["message"] for f in found if f["rule"] == "unsupported-format"]

    assert refusals() == []
    put(tmp_path / "m.gltf", basisu_model({"occlusionTexture": {"index": 0}}, "a.ktx2"))
    assert breach in refusals()[0]


def test_a_slot_that_reads_alpha_needs_it(tmp_path):
    put(tmp_path / "a.ktx2", WEB / "t0.ktx2")
    specular = {"KHR_materials_specular": {"specularTexture": {"index": 0}}}
    put(tmp_path / "m.gltf", basisu_model({"extensions": specular}, "a.ktx2"))
    assert verdict(tmp_path, ".") == (1, [("a.ktx2", "missing-channel")])


def test_a_fallback_need_not_be_shipped_but_what_is_preferred_must(tmp_path):
    put(tmp_path / "a.ktx2", WEB / "t1.ktx2")
    both = [{"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}}]
    put(tmp_path / "m.gltf", gltf(NORMAL_SLOT, "a.png", "a.ktx2", textures=both))
    assert verdict(tmp_path, ".") == (0, [])
    (tmp_path / "a.ktx2").unlink()
    put(tmp_path / "a.png", FIELD / "formats/image/wall_normal.png")
    assert verdict(tmp_path, ".") == (1, [("m.gltf", "missing-texture")])


def test_webp_gives_roles(tmp_path):
    put(tmp_path / "a.ftex", DATA)
    webp = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    put(tmp_path / "m.gltf", gltf({"occlusionTexture": {"index": 0}}, "a.webp", textures=webp))
    assert lint(tmp_path, "a.ftex")[1]["a.ftex"]["role_from"] == "material"


def test_an_image_may_be_shipped_as_a_compressed_namesake(tmp_path):
    put(tmp_path / "a.png", FIELD / "formats/image/wall_normal.png")
    put(
        tmp_path / "m.gltf", gltf(NORMAL_SLOT | {"emissiveTexture": {"index": 1}}, "a.png", "b.png")
    )
    assert verdict(tmp_path, ".") == (1, [("m.gltf", "missing-texture")])
    put(tmp_path / "b.ktx2", WEB / "t0.ktx2")
    assert verdict(tmp_path, ".") == (0, [])


def test_the_image_in_a_slot_is_judged_whatever_lies_beside_it(tmp_path):
    put(tmp_path / "a.png", GAMMA)
    put(tmp_path / "a.ktx2", WEB / "t0.ktx2")
    put(tmp_path / "m.gltf", gltf(NORMAL_SLOT, "a.png"))
    for named in [".", "m.gltf", "a.png"]:
        assert ("a.png", "normal-gamma") in verdict(tmp_path, named)[1]


def test_a_plain_images_path_must_have_the_right_case(tmp_path):
    put(tmp_path / "C.png", GAMMA)
    put(tmp_path / "m.gltf", gltf({"emissiveTexture": {"index": 0}}, "c.png"))
    assert verdict(tmp_path, ".") == (1, [("m.gltf", "path-case")])


@pytest.mark.parametrize("extension", [None, "EXT_texture_webp"])
def test_a_webp_normal_map_is_judged(tmp_path, extension):
    Image.open(io.BytesIO(DIRECTX)).save(tmp_path / "a.webp", quality=95)
    textures = extension and [{"extensions": {extension: {"source": 0}}}]
    put(tmp_path / "m.gltf", gltf(NORMAL_SLOT, "a.webp", textures=textures))
    assert verdict(tmp_path, ".") == (1, [("a.webp", "normal-green-flipped")])


@pytest.mark.parametrize("name", ["a.avif", None])
@pytest.mark.parametrize("slot", ["normalTexture", "emissiveTexture"])
def test_an_avif_is_not_called_broken(tmp_path, slot, name):
    avif = b"\0\0\0\x1cftypavif\0\0\0\0avifmif1miaf" + bytes(64)
    model = Model()
    model.normal_map(OPENGL)
    image = model.image(put(tmp_path / name, avif).name if name else avif, "avif")
    texture = model.add("textures", {"extensions": {"EXT_texture_avif": {"source": image}}})
    model.add("materials", {slot: {"index": texture}})
    model.write(tmp_path)
    status, findings = found(tmp_path)
    assert status == 0
    assert [f["rule"] for f in findings] == ["not-checked"]


def test_a_model_is_neither_read_from_a_pipe_nor_written_over(tmp_path):
    with (tmp_path / embedding("glb", tmp_path)).open("rb") as stream:
        result = run("lint", "-", stdin=stream)
    assert (result.returncode, "named as a file" in result.stderr) == (2, True)
    assert "will not write over" in run("lint", "--output=json=m 1.bin", ".", cwd=tmp_path).stderr


FALLBACK = {"source": 0, "extensions": {"MSFT_texture_dds": {"source": 1}}}


@pytest.mark.parametrize("same_model", [False, True])
def test_an_image_that_one_slot_loads_is_checked_though_another_falls_back_on_it(
    tmp_path, same_model
):
    put(tmp_path / "n.png", GAMMA)
    write_dds(tmp_path / "n.dds", bumps(), "bc5_unorm")
    model = gltf(NORMAL_SLOT, "n.png", "n.dds", textures=[FALLBACK, {"source": 0}])
    put(tmp_path / "a.gltf", model)
    assert verdict(tmp_path, "--no-sources", ".") == (0, [])
    direct = model["materials"] * same_model + [{"normalTexture": {"index": 1}}]
    put(tmp_path / ("a.gltf" if same_model else "z.gltf"), model | {"materials": direct})
    assert verdict(tmp_path, "--no-sources", ".") == (1, [("n.png", "normal-gamma")])


def test_a_second_model_does_not_lift_the_rules_of_basisu(tmp_path):
    put(tmp_path / "n.ktx2", FIELD.parent / "basis/uastc-two-channel.ktx2")
    put(tmp_path / "a.gltf", gltf(NORMAL_SLOT, "n.ktx2"))
    put(tmp_path / "z.gltf", basisu_model(NORMAL_SLOT, "n.ktx2"))
    assert ("n.ktx2", "normal-swizzled") in verdict(tmp_path, ".")[1]


@pytest.mark.parametrize("name", ["5f3a9c", "wall.jfif"])
def test_an_image_may_have_any_name(tmp_path, name):
    put(tmp_path / name, GAMMA)
    put(tmp_path / "c.png", COLOUR)
    for slot, expected in ("occlusionTexture", []), ("normalTexture", [(name, "normal-gamma")]):
        material = {slot: {"index": 0}, "emissiveTexture": {"index": 1}}
        put(tmp_path / "m.gltf", gltf(material, name, "c.png"))
        assert verdict(tmp_path, ".")[1] == expected
    assert lint(tmp_path, ".")[1][name]["target"] == "gltf"
    (tmp_path / name).unlink()
    assert verdict(tmp_path, ".")[1] == [("m.gltf", "missing-texture")]


@pytest.mark.parametrize("index", [9, -1, 0.5, "0", None, True])
@pytest.mark.parametrize("key", ["index", "source", "KHR_texture_basisu"])
def test_an_index_that_leads_nowhere_is_an_error(tmp_path, key, index):
    put(tmp_path / "n.png", OPENGL)
    texture = {
        "source": {"source": index},
        "KHR_texture_basisu": {"source": 0, "extensions": {key: {"source": index}}},
    }.get(key, {"source": 0})
    material = NORMAL_SLOT | {"emissiveTexture": {"index": index if key == "index" else 1}}
    put(tmp_path / "m.gltf", gltf(material, "n.png", textures=[{"source": 0}, texture]))
    (finding,) = (f for f in faults(tmp_path) if f["path"] == "m.gltf")
    assert finding["rule"] == "material-invalid" and "emissiveTexture" in finding["message"]


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ({"uri": ""}, "material-invalid"),
        ({"uri": "file:///C:/art/c.png"}, "material-invalid"),
        ({"uri": "FILE:c.png"}, "material-invalid"),
        ({"uri": 7}, "material-invalid"),
        ({}, "material-invalid"),
        ({"uri": "https://example.com/c.png"}, "not-checked"),
    ],
    ids=range(6),
)
def test_a_uri_that_leads_to_no_file_of_the_project(tmp_path, image, expected):
    put(tmp_path / "n.png", OPENGL)
    model = gltf(NORMAL_SLOT | {"emissiveTexture": {"index": 1}}, "n.png", "")
    model["images"][1] = image
    put(tmp_path / "m.gltf", model)
    status, (finding,) = found(tmp_path)
    assert (status, finding["rule"]) == (expected != "not-checked", expected)


@pytest.mark.parametrize(
    "spell",
    [
        lambda data: "DATA:image/png;BASE64," + base64.b64encode(data).decode(),
        lambda data: "data:;base64," + quote(base64.b64encode(data), safe=""),
        lambda data: "data:image/png;base64," + base64.b64encode(data).decode().rstrip("="),
        lambda data: "data:image/png," + quote(data),
    ],
    ids=["capitals", "escaped", "unpadded", "not-base64"],
)
@pytest.mark.parametrize("place", ["uri", "buffer"])
def test_a_data_uri_may_be_spelled_in_any_legal_way(tmp_path, place, spell):
    path = tmp_path / embedding(place, tmp_path)
    model = json.loads(path.read_text())
    holder = model["images"][1] if place == "uri" else model["buffers"][0]
    holder["uri"] = spell(base64.b64decode(holder["uri"].split(",")[1]))
    put(path, model)
    assert outcome(tmp_path) == (1, ["normal-gamma"])


def five_images(folder, place):
    model = Model()
    for _ in range(5):
        model.normal_map(OPENGL)
    return model.write(folder, place)


def test_an_absent_buffer_is_one_error_however_many_images_it_held(tmp_path):
    five_images(tmp_path, "bin")
    (tmp_path / "m.bin").unlink()
    (finding,) = faults(tmp_path)
    assert "5 images" in finding["message"] and "m.bin" in finding["message"]


def test_so_is_a_glb_that_is_cut_short(tmp_path):
    path = five_images(tmp_path, "glb")
    put(path, path.read_bytes()[: 5 * len(OPENGL) // 2])
    assert outcome(tmp_path) == (1, ["truncated"])


@pytest.mark.parametrize(
    ("content", "rule"), [(POINTER, "lfs-pointer"), ("[" * 99 + "]" * 99, "material-invalid")]
)
def test_a_model_that_cannot_be_read_fails(tmp_path, content, rule):
    put(tmp_path / "a.ftex", DATA)
    put(tmp_path / "m.gltf", content if rule == "lfs-pointer" else f'{{"nodes": {content}}}')
    assert outcome(tmp_path) == (1, [rule])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"asset": {"version": "1.0"}, "images": {"a": {"uri": "a.png"}}}, (0, "not-checked")),
        (b"glTF" + struct.pack("<4I", 1, 24, 4, 0) + b"{}  ", (0, "not-checked")),
        ({"asset": {"version": "2.0"}, "materials": {"a": {}}}, (1, "material-invalid")),
    ],
    ids=["text", "binary", "mistyped"],
)
def test_gltf_1_is_named_and_not_called_broken(tmp_path, content, expected):
    put(tmp_path / "a.ftex", DATA)
    put(tmp_path / "m.glb", content)
    status, (finding,) = found(tmp_path)
    assert (status, finding["rule"]) == expected


@pytest.mark.parametrize("uri", ["../maps/n.png?v=2", "/maps/n.png"])
def test_a_uri_is_followed_as_a_browser_would(tmp_path, uri):
    put(tmp_path / "public/maps/n.png", DIRECTX)
    put(tmp_path / "public/models/m.gltf", gltf(NORMAL_SLOT, uri))
    assert outcome(tmp_path) == (1, ["normal-green-flipped"])


VENDOR = {"extensions": {"ACME_layout": {}}}


@pytest.mark.parametrize(
    ("array", "target"),
    [
        (None, "generic"),
        ("materials", "generic"),
        ("textures", "generic"),
        ("images", "generic"),
        ("nodes", "gltf"),
    ],
)
def test_an_unknown_extension_with_a_say_makes_the_target_generic(tmp_path, array, target):
    put(tmp_path / "a.ftex", DATA)
    model = gltf(dict(NORMAL_SLOT), "n.png") | {"nodes": [{}], "extensionsUsed": ["ACME_layout"]}
    if array:
        model[array][0] |= VENDOR
    put(tmp_path / "m.gltf", model)
    assert outcome(tmp_path) == ((0, []) if target == "generic" else (1, ["missing-texture"]))
    put(tmp_path / "n.png", DIRECTX)
    status, files = lint(tmp_path, ".")
    assert (status, files["n.png"]["target"]) == (target == "gltf", target)


def twins(folder, material, fallback, is_twin_embedded, is_fallback_embedded):
    """A model with an opaque KTX2, whose texels `fallback` turns into those of its PNG."""
    run("dump", WEB / "t0.ktx2", "--view", "raw", "--out", folder / "twin.png")
    texels = np.array(Image.open(folder / "twin.png").convert("RGBA"))
    (folder / "twin.png").unlink()
    plain, packed = png(fallback(texels)), (WEB / "t0.ktx2").read_bytes()
    model = Model()
    model.view(b"mesh")
    source = model.image(plain if is_fallback_embedded else put(folder / "b.png", plain).name)
    basis = model.image(packed if is_twin_embedded else put(folder / "c.ktx2", packed).name, "ktx2")
    model.add("materials", material(model.texture(source, basis)))
    model.write(folder)


def base_colour(slot, **more):
    return {"pbrMetallicRoughness": {"baseColorTexture": slot}} | more


@pytest.mark.parametrize("is_twin_embedded", [False, True])
@pytest.mark.parametrize("is_fallback_embedded", [False, True])
def test_a_fallback_is_the_source_of_its_twin(tmp_path, is_twin_embedded, is_fallback_embedded):
    twins(tmp_path, base_colour, np.copy, is_twin_embedded, is_fallback_embedded)
    assert outcome(tmp_path) == (0, [])
    twins(tmp_path, base_colour, np.flipud, is_twin_embedded, is_fallback_embedded)
    (finding,) = faults(tmp_path)
    assert (finding["rule"], finding["severity"]) == ("source-mismatch", "error")
    assert finding["path"] == ("m.glb" if is_twin_embedded else "c.ktx2")


@pytest.mark.parametrize("is_embedded", [False, True])
def test_a_fallback_that_is_shipped_must_be_whole(tmp_path, is_embedded):
    model = Model()
    twin = model.image(put(tmp_path / "c.ktx2", WEB / "t0.ktx2").name)
    cut = model.image(COLOUR[:-100] if is_embedded else put(tmp_path / "c.png", COLOUR[:-100]).name)
    model.add("materials", base_colour(model.texture(cut, twin)))
    model.write(tmp_path)
    assert [f["rule"] for f in faults(tmp_path) if f["severity"] == "error"] == ["truncated"]


@pytest.mark.parametrize("mode", ["OPAQUE", "MASK", "BLEND"])
@pytest.mark.parametrize("slot", ["baseColorTexture", "diffuseTexture", "emissiveTexture"])
def test_lost_alpha_is_a_fault_where_the_material_shows_it(tmp_path, slot, mode):
    def material(texture):
        return {"alphaMode": mode} | {
            "baseColorTexture": base_colour(texture),
            "diffuseTexture": {
                "extensions": {"KHR_materials_pbrSpecularGlossiness": {slot: texture}}
            },
        }.get(slot, {slot: texture})

    def with_hole(texels):
        texels[8:40, 8:40, 3] = 0
        return texels

    twins(tmp_path, material, with_hole, True, True)
    assert outcome(tmp_path)[0] == (mode != "OPAQUE" and slot != "emissiveTexture")


def test_an_image_must_be_of_the_kind_that_its_place_takes(tmp_path):
    put(tmp_path / "n.png", OPENGL)
    put(tmp_path / "m.gltf", basisu_model(NORMAL_SLOT, "n.png"))
    assert outcome(tmp_path) == (1, ["unsupported-format"])
    put(tmp_path / "n.ktx2", WEB / "t1.ktx2")
    (tmp_path / "n.png").unlink()
    for listed, severity in ([], "warning"), (["KHR_texture_basisu"], "error"):
        put(tmp_path / "m.gltf", gltf(NORMAL_SLOT, "n.ktx2") | {"extensionsUsed": listed})
        assert [(f["rule"], f["severity"]) for f in faults(tmp_path)] == [
            ("unsupported-format", severity)
        ]


PRIMARIES, TRANSFER, CHANNEL = 13, 14, 31
ROUGHNESS = {"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}}
OCCLUSION = {"occlusionTexture": {"index": 0}}
EMISSIVE = {"emissiveTexture": {"index": 0}}


@pytest.mark.parametrize(
    ("material", "fields", "expected"),
    [
        (EMISSIVE, {}, []),
        (EMISSIVE, {PRIMARIES: 0}, ["header-quirk"]),
        (ROUGHNESS, {TRANSFER: 1, PRIMARIES: 0}, []),
        (ROUGHNESS, {TRANSFER: 1, PRIMARIES: 1}, []),
        (ROUGHNESS, {TRANSFER: 3}, ["header-quirk"]),
        (ROUGHNESS, {TRANSFER: 1, CHANNEL: 3}, ["unsupported-format"]),
        (OCCLUSION, {TRANSFER: 1, CHANNEL: 3}, []),
    ],
    ids=range(7),
)
def test_the_descriptor_must_suit_the_slot(tmp_path, material, fields, expected):
    data = bytearray((WEB / "t0.ktx2").read_bytes())
    for offset, value in fields.items():
        data[struct.unpack_from("<I", data, 48)[0] + offset] = value
    put(tmp_path / "a.ktx2", bytes(data))
    put(tmp_path / "m.gltf", basisu_model(material, "a.ktx2"))
    assert outcome(tmp_path)[1] == expected


def test_blue_with_no_z_is_an_error(tmp_path):
    put(tmp_path / "n.png", png(bumps()[..., :3] * np.uint8([1, 1, 0])))
    put(tmp_path / "m.gltf", gltf(NORMAL_SLOT, "n.png"))
    assert outcome(tmp_path)[0] == 1


def test_a_slot_that_reads_only_alpha_outranks_the_name(tmp_path):
    put(tmp_path / "wall_normal.png", png(picture()))
    sheen = {"KHR_materials_sheen": {"sheenRoughnessTexture": {"index": 0}}}
    put(tmp_path / "m.gltf", gltf({"extensions": sheen}, "wall_normal.png"))
    assert outcome(tmp_path, "wall_normal.png") == (0, [])


@pytest.mark.parametrize("name", ["uastc-two-channel", "etc1s-color"])
def test_advice_names_no_format_that_the_extension_refuses(tmp_path, name):
    put(tmp_path / "n.ktx2", FIELD.parent / f"basis/{name}.ktx2")
    put(tmp_path / "m.gltf", basisu_model(NORMAL_SLOT, "n.ktx2"))
    result = run("lint", ".", cwd=tmp_path)
    assert result.returncode == 1 and not re.search(r"\bbc\d", result.stdout, re.I)
