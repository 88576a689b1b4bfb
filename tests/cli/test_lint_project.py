"""Roles, and the ways in which the engine misses a texture."""

import os
import unicodedata

import pytest
from containers import dds, ktx2, random_chains
from materials import pictures
from PIL import Image
from projects import (
    BRICKS,
    COLOR,
    DATA,
    NORMAL,
    SMALL,
    copy_case,
    fmat,
    glb,
    gltf,
    lint,
    only_finding,
    put,
    put_texture,
    sidecar,
    verdict,
)
from textures import bumps, mip_chain, noise, normal_map, resize, to_bytes, write_ftex
from tools import CASES, CORPUS, needs_corpus, needs_posix, report, run

FAULTS = {
    "project-broken-sidecar": ("tex1.meta.json", "sidecar-invalid"),
    "project-flipped-from-source": ("tex1.ftex", "source-mismatch"),
    "project-linear-color": ("tex0.ftex", "linear-color"),
    "project-not-known-as-normal": ("tex1.ftex", "normal-y-constant"),
    "project-srgb-data": ("tex2.ftex", "srgb-linear-data"),
    "project-stale": ("tex1.ftex", "source-mismatch"),
    "project-y-from-alpha": ("tex1.ftex", "normal-y-foreign"),
    "project-missing-ftex": ("tex1.meta.json", "missing-texture"),
    "project-no-normal-map-flag": ("tex1.ftex", "encoder-flags"),
    "project-wrong-case": ("tex1.meta.json", "path-case"),
    "project-wrong-size": ("tex1.ftex", "sidecar-mismatch"),
}


def role(folder, path):
    file = lint(folder, path)[1][path]
    return file["role"], file["role_from"], file.get("role_file")


@pytest.mark.parametrize("case", sorted(path.name for path in CASES.glob("clean-project*")))
def test_clean_projects_pass(case):
    status, files = lint(CASES / case / "bricks", ".")
    assert status == 0
    assert [files[f"tex{n}.ftex"]["role"] for n in range(3)] == ["color", "normal", "data"]
    assert "tex1.ktx2" not in files
    assert all(f["severity"] == "note" for file in files.values() for f in file["findings"])


@needs_corpus
def test_shipped_assets_pass():
    assert verdict(CORPUS / "chess", "--fail-on", "warning", ".") == (0, [])


@pytest.mark.parametrize("case", FAULTS)
def test_each_fault_is_one_finding_whichever_file_is_named(case):
    folder, (path, rule) = CASES / case / "bricks", FAULTS[case]
    stem = path.split(".")[0]
    for named in [".", *(f.name for f in [*folder.glob("*.fmat"), *folder.glob(f"{stem}.*")])]:
        if named.endswith(".ktx2"):  # which is then linted too
            assert (path, rule) in verdict(folder, named)[1]
            continue
        assert verdict(folder, "--fail-on", "warning", named) == (1, [(path, rule)]), named


def test_a_file_alone_has_the_entry_that_it_has_in_its_folder(tmp_path):
    put_texture(tmp_path / "maps", "a", DATA)
    put(tmp_path / "maps/other-name.ftex", DATA)
    put(tmp_path / "b.meta.json", sidecar("maps/other-name.ktx2"))
    put(tmp_path / "m.fmat", fmat(occlusion="maps/a.png", metallic_roughness="b.png"))
    whole = lint(tmp_path, "maps", "m.fmat")[1]
    assert [file["role_file"] for file in whole.values()] == ["m.fmat", "m.fmat"]
    for path, file in whole.items():
        assert lint(tmp_path, path)[1] == {path: file}
    assert role(tmp_path / "maps", "a.ftex") == ("data", "material", "../m.fmat")


def test_the_first_source_that_speaks_gives_the_role(tmp_path):
    put(tmp_path / "a.ftex", DATA)
    put(tmp_path / "a.meta.json", sidecar("a.ktx2", normal_map=False))
    assert role(tmp_path, "a.ftex")[1] != "sidecar"
    put(tmp_path / "a.meta.json", sidecar("a.ktx2", normal_map=True))
    assert role(tmp_path, "a.ftex") == ("normal", "sidecar", "a.meta.json")
    put(tmp_path / "m.gltf", gltf({"emissiveTexture": {"index": 0}}, "a.png"))
    assert role(tmp_path, "a.ftex") == ("color", "material", "m.gltf")
    put(tmp_path / "z.fmat", fmat(occlusion="a.png"))
    assert role(tmp_path, "a.ftex") == ("data", "material", "z.fmat")
    assert ("a.ftex", "role-conflict") not in verdict(tmp_path, ".")[1]
    put(tmp_path / ".ftex-lint.json", {"role": "color"})
    assert role(tmp_path, "a.ftex") == ("color", "config", ".ftex-lint.json")
    assert lint(tmp_path, "--role", "data", "a.ftex")[1]["a.ftex"]["role_from"] == "option"


@pytest.mark.parametrize("root", [".git/HEAD", ".git", ".hg/requires"])
def test_materials_above_the_root_do_not_count(tmp_path, root):
    put_texture(tmp_path / "game", "a", DATA)
    put(tmp_path / "m.fmat", fmat(occlusion="game/a.png"))
    assert role(tmp_path, "game/a.ftex")[1] == "material"
    put(tmp_path / "game" / root, {})
    assert lint(tmp_path, ".")[1]["game/a.ftex"]["role_from"] != "material"


@pytest.mark.parametrize("name", ["m.gltf", "m.GLB"])
def test_gltf_extensions_and_uris(tmp_path, name):
    for stem, texture in {"coat é": NORMAL, "sheen": COLOR, "thick": DATA}.items():
        put_texture(tmp_path, stem, texture)
    extensions = {
        "KHR_materials_clearcoat": {"clearcoatNormalTexture": {"index": 0}},
        "KHR_materials_sheen": {
            "sheenColorTexture": {"index": 1},
            "sheenRoughnessTexture": {"index": 1},
        },
        "KHR_materials_volume": {"thicknessTexture": {"index": 2}},
    }
    material = {"extensions": extensions}
    model = gltf(material, "coat%20%C3%A9.png", "./sheen.jpg", "thick.png")
    put(tmp_path / name, glb(model) if name == "m.GLB" else model)
    status, files = lint(tmp_path, name)
    assert status == 0
    assert {path: (file["role"], file["role_file"]) for path, file in files.items()} == {
        "coat é.ftex": ("normal", name),
        "sheen.ftex": ("color", name),
        "thick.ftex": ("data", name),
    }


def test_a_dds_gets_its_role_from_gltf_and_any_format_will_do(tmp_path):
    put(tmp_path / "a.dds", dds("bc4_unorm", 4, 4, [[bytes(8)]]))
    put(tmp_path / "b.dds", dds("bc6h", 8, 8, random_chains("bc6h", 8, 8)))
    put(tmp_path / "c.ktx2", ktx2("bc5_unorm", 4, 4, [[bytes([128, 128, *[0] * 6] * 2)]]))
    kinds = ["MSFT_texture_dds", "MSFT_texture_dds", "KHR_texture_basisu"]
    textures = [{"extensions": {kind: {"source": n}}} for n, kind in enumerate(kinds)]
    slots = ["occlusionTexture", "emissiveTexture", "normalTexture"]
    material = {slot: {"index": n} for n, slot in enumerate(slots)}
    put(tmp_path / "m.gltf", gltf(material, "a.dds", "b.dds", "c.ktx2", textures=textures))
    assert role(tmp_path, "a.dds") == ("data", "material", "m.gltf")
    assert verdict(tmp_path, ".") == (1, [("c.ktx2", "unsupported-format")])
    assert ("b.dds", "not-checked") in verdict(tmp_path, ".", notes=True)[1]


def test_a_run_that_could_decode_nothing_has_not_passed(tmp_path):
    put(tmp_path / "alone.dds", dds("bc6h", 8, 8, random_chains("bc6h", 8, 8)))
    status, result = report("lint", tmp_path)
    assert (status, result["summary"]["not_checked"]) == (2, 1)
    assert run("lint", "--shard", "1/2", tmp_path).returncode == 2
    put(tmp_path / "a.ftex", SMALL)
    assert run("lint", tmp_path).returncode == 0


def test_a_decodable_ktx2_beside_a_texture_is_checked_itself(tmp_path):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / "a.ktx2", ktx2("bc4_unorm", 4, 4, [[bytes(8)]]))
    assert list(lint(tmp_path, ".")[1]) == ["a.ftex", "a.ktx2"]
    assert list(lint(tmp_path, "a.ktx2")[1]) == ["a.ktx2"]


def test_bc5_in_a_colour_slot(tmp_path):
    put(tmp_path / "a.ftex", NORMAL)
    put(tmp_path / "a.meta.json", sidecar("a.ktx2", normal_map=True))
    put(tmp_path / "m.fmat", fmat(base_color="a.png"))
    assert verdict(tmp_path, ".") == (1, [("a.ftex", "role-conflict")])


def test_which_image_a_texture_is_compared_with(tmp_path):
    stale = CASES / "project-stale/bricks"
    put(tmp_path / "a.ftex", stale / "tex1.ftex")
    put(tmp_path / "a.PNG", stale / "tex1.png")
    assert verdict(tmp_path, ".") == (1, [("a.ftex", "source-mismatch")])
    assert verdict(tmp_path, "--no-sources", ".") == (0, [])
    put(tmp_path / "a.jpg", "")
    assert verdict(
        tmp_path,
        ".",
    ) == (0, [("a.ftex", "source-not-compared")])
    put(tmp_path / "a.meta.json", sidecar("a.ktx2") | {"output": "a.PNG"})
    assert "-file a.PNG " in only_finding(tmp_path, "a.ftex")["remedy"]["command"]


def test_proof_of_a_missed_flag_replaces_its_symptom(tmp_path):
    top = normal_map(noise(256, 256, 1, 6) * 0.7)
    mips, light = mip_chain(top), (top / 255) ** 2.2
    for mip in mips:
        mip[..., 0] = to_bytes(255 * resize(light, len(mip), len(mip))[..., 0] ** (1 / 2.2))
    write_ftex(tmp_path / "a.ftex", mips)
    assert verdict(tmp_path, ".")[1] == [("a.ftex", "mip-drift")]
    put(tmp_path / "a.meta.json", sidecar("a.ktx2", normal_map=False))
    assert verdict(tmp_path, ".")[1] == [("a.ftex", "encoder-flags")]


def test_a_conflict_is_one_finding_that_names_both_uses(tmp_path):
    put_texture(tmp_path, "a", COLOR)
    put(tmp_path / "m.fmat", fmat(base_color="a.png"))
    put(tmp_path / "n.fmat", fmat(occlusion="a.png"))
    finding = only_finding(tmp_path, "a.ftex")
    assert finding["rule"] == "role-conflict"
    assert "base_color_texture in m.fmat" in finding["message"]
    assert "occlusion_texture in n.fmat" in finding["message"]


def test_a_missing_texture_has_its_cost_and_the_step_that_was_missed(tmp_path):
    copy_case("project-never-transcoded", tmp_path)
    finding = only_finding(tmp_path, "tex1.png")
    assert "85.3 KiB of VRAM instead of 21.4 KiB" in finding["message"]
    assert finding["remedy"]["command"] == "forge_texture_tool tex1.ktx2 tex1.ftex bc5_unorm"
    assert only_finding(tmp_path, "tex2.png")["remedy"]["command"].endswith("tex2.ftex bc7_unorm")
    (tmp_path / "model.fmat").unlink()
    assert only_finding(tmp_path, "tex1.png")["remedy"] == finding["remedy"]


def test_a_ktx2_that_missed_its_flags_is_not_offered_for_transcoding(tmp_path):
    copy_case("project-no-normal-map-flag", tmp_path)
    (tmp_path / "tex1.ftex").unlink()
    (finding,) = lint(tmp_path, ".")[1]["tex1.meta.json"]["findings"]
    assert finding["remedy"]["command"].startswith("basisu ")


@pytest.mark.parametrize(
    "file",
    ["/a.ktx2", "C:a.ktx2", "../x/a.ktx2", "x\\..\\a.ktx2", "v1../a", "a" * 507 + ".ktx2", "", 7],
)
def test_paths_that_the_engine_refuses(tmp_path, file):
    put(tmp_path / "x/a.ftex", SMALL)
    put(tmp_path / "x/a.meta.json", sidecar(file))
    finding = only_finding(tmp_path, "x/a.ftex")
    assert finding["rule"] == "sidecar-invalid"
    assert "5.3 KiB of VRAM instead of 1.4 KiB" in finding["message"]


def test_sidecars_that_are_no_fault(tmp_path):
    put(tmp_path / "a..b.ftex", SMALL)
    put(tmp_path / "a.meta.json", sidecar("./a..b.ftex"))
    put(tmp_path / "b.meta.json", '{"source": "b.png"} text after the value')
    put(tmp_path / "c.meta.json", {"compression": None})
    put(tmp_path / "d.meta.json", [])
    put(tmp_path / "._a.meta.json", b"\0\5\x16\7")
    assert verdict(tmp_path, ".") == (0, [])


@pytest.mark.parametrize("written", ["Maps/café.png", "maps\\café.png", "maps/CAFÉ.png", "NFD"])
def test_a_slot_that_works_only_on_windows_or_macos(tmp_path, written):
    written = unicodedata.normalize("NFD", "maps/café.png") if written == "NFD" else written
    put_texture(tmp_path / "maps", "café")
    put(tmp_path / "m.fmat", fmat(normal=written))
    for named in [".", "maps", "maps/café.ftex"]:
        assert verdict(tmp_path, named) == (1, [("m.fmat", "path-case")])
    finding = only_finding(tmp_path, ".")
    assert "5.3 KiB of VRAM" in finding["message"]
    assert finding["fix"] == 'set normal_texture to "maps/café.png"'


def test_a_texture_whose_extension_is_in_capitals_is_to_be_renamed(tmp_path):
    put(tmp_path / "a.FTEX", SMALL)
    put(tmp_path / "a.meta.json", sidecar("a.ktx2"))
    assert only_finding(tmp_path, ".")["fix"] == "rename a.FTEX to a.ftex"


def test_slots_that_lead_nowhere_or_past_the_texture_are_notes(tmp_path):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / "m.fmat", fmat(normal="a.png", emissive="x.png", occlusion="/etc/y.png"))
    notes = [("a.ftex", "unused-texture"), ("m.fmat", "unresolved-slot")]
    assert verdict(tmp_path, ".", notes=True) == (0, notes)


def test_a_texture_that_its_slot_cannot_reach_is_an_error(tmp_path):
    copy_case("clean-project", tmp_path)
    misnamed = (tmp_path / "tex1.meta.json").rename(tmp_path / "tex1.png.meta.json")
    for named in [".", "tex1.ftex", "model.fmat"]:
        assert verdict(tmp_path, named) == (1, [("tex1.ftex", "unused-texture")])
    assert only_finding(tmp_path, ".")["fix"] == "rename tex1.png.meta.json to tex1.meta.json"
    misnamed.unlink()
    assert "85.3 KiB of VRAM" in only_finding(tmp_path, ".")["message"]
    put(tmp_path / "tex1.meta.json", {"source": "tex1.png"})
    assert verdict(tmp_path, ".", notes=True) == (0, [("tex1.ftex", "unused-texture")])


def test_an_image_that_was_never_processed_is_a_note_beside_ones_that_were(tmp_path):
    put_texture(tmp_path, "a", COLOR)
    put(tmp_path / "new.png", BRICKS / "tex1.png")
    put(tmp_path / "m.fmat", fmat(base_color="a.png", normal="new.png"))
    put(tmp_path / "raw.fmat", fmat(normal="new.png"))
    assert verdict(tmp_path, ".", notes=True) == (0, [("m.fmat", "uncompressed-image")])


@pytest.mark.parametrize("kind", ["fmat", "gltf"])
def test_metal_needs_blue_unless_the_image_has_none(tmp_path, kind):
    packed = pictures(64, 64, 1)["orm"]
    write_ftex(tmp_path / "a.ftex", packed)
    put(tmp_path / "a.meta.json", sidecar("a.ktx2"))
    model = gltf({"occlusionTexture": {"index": 0}}, "a.png")
    put(tmp_path / f"m.{kind}", fmat(occlusion="a.png") if kind == "fmat" else model)
    assert verdict(tmp_path, ".") == (0, [])
    model["materials"] += [{"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}}]
    put(tmp_path / f"n.{kind}", fmat(metallic_roughness="a.png") if kind == "fmat" else model)
    for stated in [(), ("--role", "data")]:
        assert verdict(tmp_path, *stated, ".") == (1, [("a.ftex", "missing-channel")])
    for blue, expected in [(packed[..., 2].copy(), [("a.ftex", "missing-channel")]), (0, [])]:
        packed[..., 2] = blue
        Image.fromarray(packed).save(tmp_path / "a.png")
        assert verdict(tmp_path, ".")[1] == expected
        assert run("diff", "a.png", "a.ftex", cwd=tmp_path).returncode == len(expected)


@pytest.mark.parametrize("slot", ["base_color", "metallic_roughness"])
@pytest.mark.parametrize("fmt", ["bc7_srgb", "bc7_unorm"])
def test_a_normal_map_in_another_slot(tmp_path, slot, fmt):
    write_ftex(tmp_path / "a.ftex", bumps(), fmt)
    put(tmp_path / "a.meta.json", sidecar("a.ktx2"))
    put(tmp_path / "m.fmat", fmat(**{slot: "a.png"}))
    assert verdict(tmp_path, ".") == (1, [("a.ftex", "role-conflict")])


@pytest.mark.parametrize("slot", ["base_color", "occlusion", "metallic_roughness"])
def test_exchanged_slots_are_mended_in_the_material(tmp_path, slot):
    copy_case("clean-project", tmp_path)
    put(tmp_path / "model.fmat", fmat(normal="tex0.png", **{slot: "tex1.png"}))
    status, files = lint(tmp_path, ".")
    fixes = [f["fix"] for file in files.values() for f in file["findings"]]
    assert status == 1 and len(fixes) == 2 and all(fix.startswith("make the") for fix in fixes)


def test_every_sidecar_and_image_that_leads_to_a_texture_must_fit_it(tmp_path):
    put(tmp_path / "shared.ftex", COLOR)
    for stem in "ab":
        put(tmp_path / f"{stem}.png", BRICKS / "tex0.png")
        put(tmp_path / f"{stem}.meta.json", sidecar("shared.ktx2") | {"output": f"{stem}.png"})
    assert verdict(tmp_path, ".") == (0, [])
    put(tmp_path / "b.png", BRICKS / "tex2.png")
    put(tmp_path / "c.meta.json", sidecar("shared.ktx2") | {"output_width": 8, "output_height": 8})
    put(tmp_path / "a.jpg", BRICKS / "tex2.png")
    put(tmp_path / "m.fmat", fmat(base_color="a.png", emissive="a.jpg"))
    owners = ["b.meta.json", "c.meta.json", "m.fmat"]
    assert verdict(tmp_path, ".") == (1, [(path, "sidecar-mismatch") for path in owners])


def test_a_shared_texture_is_compared_with_its_own_sidecars_image(tmp_path):
    put(tmp_path / "shared.ftex", COLOR)
    for stem, image in {"a": "tex2.png", "b": "tex0.png"}.items():
        put(tmp_path / f"{stem}.png", BRICKS / image)
        put(tmp_path / f"{stem}.meta.json", sidecar("shared.ktx2"))
    put(tmp_path / "m.fmat", fmat(base_color="b.png", emissive="a.png"))
    assert verdict(tmp_path, ".") == (1, [("shared.ftex", "source-mismatch")])


def test_a_stale_sidecar_does_not_hide_a_stale_texture(tmp_path):
    copy_case("project-stale", tmp_path)
    put(tmp_path / "tex1.meta.json", sidecar("tex1.ktx2") | {"output_width": 8, "output_height": 8})
    assert verdict(tmp_path, "--rule", "sidecar-mismatch=off", ".")[1] == [
        ("tex1.ftex", "source-mismatch")
    ]


def test_a_picture_in_the_normal_slot_is_not_to_be_encoded_again(tmp_path):
    put_texture(tmp_path, "a", DATA)
    put(tmp_path / "m.fmat", fmat(normal="a.png"))
    assert (
        only_finding(tmp_path, ".")["fix"] == "make the normal slot in ./m.fmat name the normal map"
    )


def test_two_images_may_share_a_texture_only_if_they_are_alike(tmp_path):
    copy_case("clean-project", tmp_path)
    put(tmp_path / "new.meta.json", sidecar("tex0.ktx2"))
    put(tmp_path / "new.png", BRICKS / "tex0.png")
    assert verdict(tmp_path, ".") == (0, [])
    put(tmp_path / "new.png", BRICKS / "tex2.png")
    for named in [".", "new.png"]:
        assert verdict(tmp_path, named) == (1, [("new.meta.json", "sidecar-mismatch")])


def test_a_stale_size_in_a_sidecar_is_not_mended_by_encoding(tmp_path):
    copy_case("clean-project", tmp_path)
    put(
        tmp_path / "tex1.meta.json",
        sidecar("tex1.ktx2") | {"output_width": 126, "output_height": 126},
    )
    assert only_finding(tmp_path, ".")["fix"].endswith("tex1.meta.json to 128 and 128")


def test_a_missing_texture_gets_the_role_that_the_config_gives_it(tmp_path):
    put(tmp_path / "a.meta.json", sidecar("a.ktx2"))
    put(tmp_path / ".ftex-lint.json", {"overrides": [{"files": "*.ftex", "role": "data"}]})
    assert only_finding(tmp_path, ".")["fix"].endswith(" as bc7_unorm")


def test_a_sidecar_in_other_letter_case_is_to_be_renamed(tmp_path):
    copy_case("clean-project", tmp_path)
    (tmp_path / "tex1.meta.json").rename(tmp_path / "Tex1.meta.json")
    assert only_finding(tmp_path, ".")["fix"] == "rename Tex1.meta.json to tex1.meta.json"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.fmat", {"version": 2, "materials": []}, '"version"'),
        ("m.fmat", {"version": 1}, '"materials"'),
        ("m.fmat", {"version": 1, "materials": [{}] * 257}, "257 materials"),
        ("m.fmat", "[" * 65 + "]" * 65, "limit of 64"),
        ("m.gltf", '{\n"a": 1,\n}', "line 2"),
        ("m.glb", glb({"asset": {}})[:-4], "ends inside"),
    ],
    ids=range(6),
)
def test_a_broken_material_fails_the_textures_beside_it(tmp_path, name, content, cause):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / name, content)
    finding = only_finding(tmp_path, "a.ftex")
    assert finding["rule"] == "material-invalid"
    assert cause in finding["message"]


@pytest.mark.parametrize("model", ["wip.glb", "models/deep/wip.glb"])
def test_a_broken_model_counts_anywhere_in_the_project(tmp_path, model):
    put(tmp_path / "game/ok/a.ftex", SMALL)
    put(tmp_path / "game" / model, "")
    assert verdict(tmp_path / "game/ok", ".") == (0, [])
    assert verdict(tmp_path / "game", "ok") == (1, [(model, "material-invalid")])
    assert verdict(tmp_path / "game", "ok", "--exclude", "wip.*") == (0, [])
    put(tmp_path / "game/.git/HEAD", "")
    assert verdict(tmp_path / "game/ok", "a.ftex") == (1, [(f"../{model}", "material-invalid")])


def test_a_model_left_in_lfs_fails(tmp_path):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / "m.glb", CASES / "lfs-pointer/pointer.ftex")
    assert verdict(tmp_path, ".") == (1, [("m.glb", "lfs-pointer")])


def test_the_ktx2_outranks_the_sidecar_on_flags(tmp_path):
    copy_case("clean-project", tmp_path)
    put(tmp_path / "tex1.meta.json", sidecar("tex1.ktx2", normal_map=False))
    assert verdict(tmp_path, ".") == (0, [])
    (tmp_path / "tex1.ktx2").unlink()
    put(tmp_path / "tex0.meta.json", sidecar("tex0.ktx2", normal_map=True))
    assert verdict(tmp_path, ".")[1] == [(f"tex{n}.ftex", "encoder-flags") for n in range(2)]


@needs_posix
@pytest.mark.parametrize("name", ["b.ftex", "a.meta.json", "m.fmat", ".ftex-lint.json"])
@pytest.mark.parametrize("kind", ["fifo", "loop", "dangling"])
def test_special_files_neither_hang_nor_pass(tmp_path, name, kind):
    put(tmp_path / "a.ftex", SMALL)
    if kind == "fifo":
        os.mkfifo(tmp_path / name)
    else:
        (tmp_path / name).symlink_to(name if kind == "loop" else "gone")
    result = run("lint", ".", cwd=tmp_path)
    assert result.returncode == 2
    assert name in result.stderr


@needs_posix
def test_linked_folders(tmp_path):
    put_texture(tmp_path / "store", "a", DATA)
    put(tmp_path / "game/m.fmat", fmat(occlusion="maps/a.png"))
    put(tmp_path / "game/n.fmat", fmat(emissive="self/" * 90 + "x.png"))
    (tmp_path / "game/maps").symlink_to("../store")
    (tmp_path / "game/self").symlink_to(".")
    status, files = lint(tmp_path, "game")
    assert (status, list(files)) == (0, ["game/maps/a.ftex", "game/n.fmat"])
    assert files["game/maps/a.ftex"]["role_from"] == "material"
    assert verdict(tmp_path, "game/maps/../store/a.ftex") == (0, [])
