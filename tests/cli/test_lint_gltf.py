"""The gltf target, and images inside models."""

import base64
import json
import struct

import pytest
from containers import ktx2, random_chains
from judging import write_dds
from projects import DATA, FIELD, copy_sample, glb, gltf, lint, only_finding, put, verdict
from textures import bumps
from tools import CASES, needs_posix, report, run

GAMMA = (FIELD / "formats/image-gamma/wall_normal.png").read_bytes()
WEB = FIELD / "formats/web-model"
NORMAL_SLOT = {"normalTexture": {"index": 0}}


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


def test_a_plain_image_in_a_colour_slot_is_not_opened(tmp_path):
    embedding("glb", tmp_path, b"no image", {"emissiveTexture": {"index": 0}})
    assert lint(tmp_path, "--allow-empty", ".") == (0, {})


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


def test_a_webp_normal_map_is_named_and_not_called_broken(tmp_path):
    embedding("glb", tmp_path, b"RIFF\x1a\0\0\0WEBPVP8L" + bytes(18))
    (finding,) = lint(tmp_path, ".")[1]["m.glb"]["findings"]
    assert finding["rule"] == "not-checked" and "WebP" in finding["message"]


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
    assert verdict(tmp_path, ".") == (1, [("n.ktx2", "normal-swizzled")])


@pytest.mark.parametrize("name", ["5f3a9c", "wall.jfif"])
def test_an_image_may_have_any_name(tmp_path, name):
    put(tmp_path / name, GAMMA)
    put(tmp_path / "c.ktx2", WEB / "t0.ktx2")
    for slot, expected in ("occlusionTexture", []), ("normalTexture", [(name, "normal-gamma")]):
        material = {slot: {"index": 0}, "emissiveTexture": {"index": 1}}
        put(tmp_path / "m.gltf", gltf(material, name, "c.ktx2"))
        assert verdict(tmp_path, ".")[1] == expected
    assert lint(tmp_path, ".")[1][name]["target"] == "gltf"
    (tmp_path / name).unlink()
    assert verdict(tmp_path, ".")[1] == [("m.gltf", "missing-texture")]


@pytest.mark.parametrize("textures", [[{"source": 0}], [{"source": 0}, {"source": 9}]])
def test_an_index_that_leads_nowhere_is_an_error(tmp_path, textures):
    put(tmp_path / "c.ktx2", WEB / "t0.ktx2")
    material = {"emissiveTexture": {"index": 0}, "normalTexture": {"index": 1}}
    put(tmp_path / "m.gltf", gltf(material, "c.ktx2", textures=textures))
    assert verdict(tmp_path, ".") == (1, [("m.gltf", "material-invalid")])
