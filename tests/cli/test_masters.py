"""A texture against its master, where a slip in the project could cost good art or pass bad."""

import json
import shutil

import numpy as np
import pytest
from judging import write_dds
from PIL import Image
from projects import FIELD, fmat, gltf, lint, only_finding, put, sidecar, verdict
from textures import bumps, noise, picture, to_bytes, write_ftex
from tools import ROOT, report, run

HOLES = 255 * (noise(128, 128, 4, 30) > 0)


def with_channel(image, channel, values):
    image = image.copy()
    image[..., channel] = values
    return image


def flipped(image):
    return with_channel(image, 1, 255 - image[..., 1])


def save(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image if image[..., 3].min() < 255 else image[..., :3]).save(path)


@pytest.fixture
def cook(tmp_path):
    """Writes a master into raw/, and into out/ its copy, its sidecar and perhaps a texture."""
    (tmp_path / ".git").mkdir()
    put(tmp_path / "pipeline.toml", '[pipeline]\nsource_dir = "raw"\noutput_dir = "out"')

    def write(name, master, texture=None, fmt="bc5_unorm"):
        stem = name.split(".")[0]
        save(tmp_path / "raw" / name, master)
        save(tmp_path / f"out/{stem}.png", master)
        files = {"source": name, "output": f"{stem}.png"}
        put(tmp_path / f"out/{stem}.meta.json", files | sidecar(f"{stem}.ktx2"))
        if texture is not None:
            write_ftex(tmp_path / f"out/{stem}.ftex", texture, fmt)

    return write


@pytest.mark.parametrize("has_pipeline", [True, False])
def test_a_copied_sidecar_does_not_change_the_master(tmp_path, cook, has_pipeline):
    cook("a_normal.png", bumps(), bumps())
    cook("b_normal.png", bumps(seed=5), bumps(seed=5))
    copied = json.loads((tmp_path / "out/a_normal.meta.json").read_text())
    put(tmp_path / "out/b_normal.meta.json", copied | sidecar("b_normal.ktx2"))
    if not has_pipeline:
        (tmp_path / "pipeline.toml").unlink()
    assert verdict(tmp_path, ".") == (0, [])


def test_a_sidecar_may_name_a_master_of_another_stem(tmp_path, cook):
    cook("a_normal.png", bumps(), bumps())
    (tmp_path / "raw/a_normal.png").unlink()
    save(tmp_path / "raw/bake.png", bumps(seed=5))
    put(tmp_path / "out/a_normal.meta.json", {"source": "bake.png"} | sidecar("a_normal.ktx2"))
    assert "bake.png" in only_finding(tmp_path, "out")["message"]


@pytest.mark.parametrize("alpha", [HOLES, 0], ids=["cut-out", "clear"])
def test_alpha_that_the_master_lacks(tmp_path, cook, alpha):
    cook("a_albedo.png", picture(), with_channel(picture(), 3, alpha), "bc7_srgb")
    assert verdict(tmp_path, ".") == (1, [("out/a_albedo.ftex", "source-mismatch")])
    assert run("diff", "raw", "out", cwd=tmp_path).returncode == 1


def test_an_opaque_alpha_does_not_flatter_the_loss(tmp_path, cook):
    cook("a_albedo.png", picture(), picture(), "bc7_srgb")
    with_sidecar = lint(tmp_path, ".")[1]["out/a_albedo.ftex"]["source"]
    (tmp_path / "out/a_albedo.meta.json").unlink()
    assert lint(tmp_path, ".")[1]["out/a_albedo.ftex"]["source"] == with_sidecar


def test_another_build_may_pack_alpha_in(tmp_path, cook):
    save(tmp_path / "raw/a_albedo.png", picture())
    (tmp_path / "out").mkdir()
    write_dds(tmp_path / "out/a_albedo.dds", with_channel(picture(), 3, HOLES), "bc3_unorm")
    assert verdict(tmp_path, ".") == (0, [])


def test_swapped_slots_are_not_mended_in_the_textures(tmp_path, cook):
    cook("a_albedo.png", picture(), picture(), "bc7_srgb")
    cook("a_orm.png", picture(seed=5), picture(seed=5), "bc7_unorm")
    put(tmp_path / "out/a.fmat", fmat(base_color="a_orm.png", metallic_roughness="a_albedo.png"))
    status, files = lint(tmp_path, ".", "--fix", "--unsafe-fixes")
    found = [finding for file in files.values() for finding in file["findings"]]
    assert status == 1 and len(found) == 2
    assert all(f["remedy"]["by"] == "hand" and "a.fmat" in f["fix"] for f in found)


@pytest.mark.parametrize("texture", [bumps(), None], ids=["stale", "missing"])
@pytest.mark.parametrize(
    "master",
    [to_bytes(255 * (bumps() / 255) ** 2.2), picture(), flipped(bumps(seed=3))],
    ids=range(3),
)
def test_nobody_is_told_to_encode_a_faulty_master(tmp_path, cook, master, texture):
    cook("a_normal.png", master, texture)
    files = lint(tmp_path, "out")[1]
    [finding] = files["out/a_normal" + (".meta.json" if texture is None else ".ftex")]["findings"]
    assert finding["remedy"] == {"kind": "change-master", "by": "hand"}
    assert "raw/a_normal.png" in finding["fix"]


def test_a_rule_that_is_off_does_not_count_against_the_master(tmp_path, cook):
    cook("a_normal.png", flipped(bumps(seed=3)), bumps())
    assert verdict(tmp_path, ".", "--fix", "--rule", "normal-green-flipped=off") == (0, [])


def test_nobody_is_told_to_make_a_texture_that_would_not_load(tmp_path, cook):
    cook("a_albedo.png", picture(130, 126))
    finding = only_finding(tmp_path, ".")
    assert finding["remedy"]["by"] == "hand" and "130x126" in finding["fix"]


def test_each_reason_for_not_mending_is_printed(tmp_path, cook):
    for stem in "abc":
        cook(f"{stem}_normal.png", bumps(), bumps()[::-1])
    cook("0_albedo.png", picture(), picture(seed=2), "bc7_srgb")
    text = run("lint", "--fix", "--max-mean", "0.01", ".", cwd=tmp_path).stdout
    assert "--fix could not" in text and text.count("run:   basisu") == 1


def test_basisu_is_given_no_bmp(tmp_path, cook):
    cook("a_albedo.bmp", picture())
    assert "-file ./out/a_albedo.png" in only_finding(tmp_path, ".")["remedy"]["command"]


def test_a_shrink_that_blackens_clear_texels_is_named(tmp_path, cook):
    master = with_channel(bumps(), 3, HOLES)
    shrunk = Image.fromarray(master).resize((64, 64), Image.Resampling.LANCZOS)
    cook("a_normal.png", master, np.array(shrunk))
    assert "without alpha" in only_finding(tmp_path, "out")["cause"]


def test_an_excluded_master_still_stands_for_its_texture(tmp_path, cook):
    cook("a_normal.png", bumps(seed=2), bumps())
    save(tmp_path / "raw/b_normal.png", with_channel(bumps(), 1, 255))
    named = ["raw/a_normal.png", "raw/b_normal.png", "--allow-empty", "--exclude", "raw"]
    assert verdict(tmp_path, *named) == (1, [("out/a_normal.ftex", "source-mismatch")])
    assert verdict(tmp_path, *named, "--exclude", "out") == (0, [])
    assert verdict(tmp_path, "out/a_normal.png", "--allow-empty", "--exclude", "out") == (0, [])


@pytest.mark.parametrize(
    ("options", "severity", "by"),
    [
        (["--convention", "directx"], "note", "hand"),
        ([], "error", "hand"),
        (["--convention", "opengl"], "error", "fix"),
    ],
)
def test_a_build_that_flips_green(tmp_path, cook, options, severity, by):
    save(tmp_path / "raw/a_normal.png", bumps())
    (tmp_path / "out").mkdir()
    write_dds(tmp_path / "out/a_normal.dds", flipped(bumps()), "bc5_unorm")
    [finding] = lint(tmp_path, "out", *options)[1]["out/a_normal.dds"]["findings"]
    assert (finding["severity"], finding["remedy"]["by"]) == (severity, by)


def set_flag(folder, stem, flag, setting=""):
    """As the pipeline leaves things, having encoded with or without a normal map's flags."""
    path = folder / f"out/{stem}.meta.json"
    put(path, json.loads(path.read_text()) | sidecar(f"{stem}.ktx2", normal_map=flag))
    toml = folder / "pipeline.toml"
    put(toml, f"{toml.read_text()}\n[texture]\n{setting}")


@pytest.mark.parametrize(
    ("stem", "setting", "has_setting", "has_rename"),
    [
        ("a_normal", "normal_map = false", True, False),
        ("a_n", "normal_map = false", True, True),
        ("a_n", "", False, True),
        ("a_normal", "", False, False),
    ],
)
def test_the_cure_for_a_missed_flag(tmp_path, cook, stem, setting, has_setting, has_rename):
    cook(f"{stem}.png", bumps(), with_channel(bumps(), 1, 255))
    set_flag(tmp_path, stem, False, setting)
    fix = only_finding(tmp_path, ".")["fix"]
    assert ("normal_map = false" in fix, "rename" in fix) == (has_setting, has_rename)
    assert "run the pipeline" in fix


@pytest.mark.parametrize("stem", ["toy_albedo", "toy"])
def test_colour_that_a_setting_took_for_a_normal_map_is_not_retagged(tmp_path, cook, stem):
    cook(f"{stem}.png", picture(), picture()[..., [0, 0, 0, 1]], "bc7_srgb")
    set_flag(tmp_path, stem, True, "normal_map = true")
    found = lint(tmp_path, ".")[1][f"out/{stem}.ftex"]["findings"]
    assert [finding["rule"] for finding in found] == ["source-mismatch", "encoder-flags"]
    assert all("normal_map = true" in finding["fix"] for finding in found)
    run("lint", ".", "--fix", cwd=tmp_path)
    assert lint(tmp_path, ".")[1][f"out/{stem}.ftex"]["format"] == "bc7_srgb"


def test_a_16_bit_grey_master_is_to_be_saved_with_8(tmp_path, cook):
    white = np.full((128, 128, 4), 255, np.uint8)
    cook("a_ao.png", white, white, "bc7_unorm")
    Image.fromarray(picture()[..., 0].astype(np.uint16) * 257).save(tmp_path / "raw/a_ao.png")
    assert "raw/a_ao.png with 8 bits" in only_finding(tmp_path, ".")["fix"]


@pytest.mark.parametrize(("named", "by"), [("a_normal.png", "fix"), ("bake.tga", "unsafe-fix")])
def test_only_the_image_that_a_sidecar_names_is_declared(tmp_path, named, by):
    save(tmp_path / "a_normal.png", bumps(seed=3))
    write_ftex(tmp_path / "a_normal.ftex", bumps())
    put(tmp_path / "a_normal.meta.json", {"source": named} | sidecar("a_normal.ktx2"))
    assert only_finding(tmp_path, ".")["remedy"]["by"] == by


def test_a_photoshop_file_is_no_rival_to_the_image_exported_from_it(tmp_path):
    save(tmp_path / "a_normal.png", bumps(seed=3))
    put(tmp_path / "a_normal.psd", b"8BPS" + bytes(99))
    write_ftex(tmp_path / "a_normal.ftex", bumps())
    assert verdict(tmp_path, ".") == (1, [("a_normal.ftex", "source-mismatch")])


def test_a_copy_that_is_loaded_as_it_is_has_to_be_right(tmp_path, cook):
    save(tmp_path / "raw/a.png", flipped(bumps()))
    save(tmp_path / "out/a.png", flipped(bumps()))
    put(tmp_path / "out/m.gltf", gltf({"normalTexture": {"index": 0}}, "a.png"))
    finding = only_finding(tmp_path, ".")
    assert finding["rule"] == "normal-green-flipped" and "raw/a.png" in finding["fix"]


def test_our_own_previews_are_not_linted(tmp_path):
    write_ftex(tmp_path / "a_normal.ftex", with_channel(bumps(), 1, 255))
    run("lint", "--previews", "pictures", ".", cwd=tmp_path)
    write_ftex(tmp_path / "a_normal.ftex", bumps())
    assert verdict(tmp_path, ".") == (0, [])
    assert verdict(tmp_path, *(tmp_path / "pictures").glob("*.png"))[0] == 1


def test_one_image_cannot_be_both_normals_and_colour(tmp_path):
    save(tmp_path / "a.png", bumps())
    slot = {"index": 0}
    material = {"normalTexture": slot, "pbrMetallicRoughness": {"baseColorTexture": slot}}
    put(tmp_path / "a.gltf", gltf(material, "a.png"))
    assert verdict(tmp_path, ".") == (1, [("a.png", "role-conflict")])


def test_a_models_images_are_compared_beside_textures(tmp_path):
    for side, image in [("golden", bumps()), ("new", flipped(bumps()))]:
        save(tmp_path / side / "maps/a b.png", image)
        save(tmp_path / side / "maps/made.png", image)
        write_ftex(tmp_path / side / "maps/made.ftex", bumps())
        for model in "ab":
            uris = "../maps/a%20b.png", "../maps/made.png"
            put(
                tmp_path / side / f"models/{model}.gltf",
                gltf({"normalTexture": {"index": 0}}, *uris),
            )
    status, result = report("diff", "golden", "new", cwd=tmp_path)
    assert (status, [pair["status"] for pair in result["pairs"]]) == (1, ["same", "changed"])


@pytest.mark.parametrize(("codec", "found"), [("etc1s", []), ("uastc", ["source-mismatch"])])
def test_the_sidecar_says_what_noise_to_expect(tmp_path, codec, found):
    shutil.copytree(ROOT / "tests/data/via-etc1s", tmp_path, dirs_exist_ok=True)
    put(tmp_path / "toy_albedo.meta.json", sidecar("toy_albedo.ktx2", codec=codec))
    assert [rule for _, rule in verdict(tmp_path, ".")[1]] == found


def test_colour_stored_as_bc5_has_one_cure(tmp_path, cook):
    cook("a_albedo.png", picture(), with_channel(picture(), 1, 255))
    assert "as bc7_srgb" in only_finding(tmp_path, ".")["fix"]


def test_a_sidecar_that_names_no_image_declares_none(tmp_path):
    save(tmp_path / "a_normal.png", bumps())
    put(tmp_path / "a_normal.meta.json", sidecar("a_normal.ktx2", normal_map=True))
    before = write_ftex(tmp_path / "a_normal.ftex", bumps(seed=2)).read_bytes()
    assert only_finding(tmp_path, ".", "--fix")["remedy"] == {"kind": "encode", "by": "unsafe-fix"}
    assert (tmp_path / "a_normal.ftex").read_bytes() == before
    (tmp_path / "a_normal.ftex").unlink()
    assert verdict(tmp_path, ".", "--fix") == (0, [])


def test_basisu_is_not_told_to_write_over_other_art(tmp_path):
    def has_command():
        return "command" in only_finding(tmp_path, "a_albedo.ftex")["remedy"]

    def make_without_mips(image):
        save(tmp_path / "a_albedo.png", image)
        write_ftex(tmp_path / "a_albedo.ftex", [image], "bc7_srgb")

    ktx2 = put(tmp_path / "a_albedo.ktx2", FIELD / "formats/web-model/t0.ktx2")
    run("dump", ktx2, "--out", tmp_path / "shown.png")
    shown = np.array(Image.open(tmp_path / "shown.png").convert("RGBA"))
    make_without_mips(shown)
    assert has_command()
    make_without_mips(picture(*shown.shape[:2]))
    assert not has_command()
    put(tmp_path / "a_albedo.meta.json", sidecar("a_albedo.ktx2"))
    assert has_command()
    ktx2.chmod(0o444)
    assert not has_command()


def test_each_of_many_mappings_finds_its_own_masters(tmp_path):
    """The config's mapping comes before a pipeline's, and an inner pipeline before an outer one."""
    (tmp_path / ".git").mkdir()
    put(tmp_path / "pipeline.toml", '[pipeline]\nsource_dir = "art"\noutput_dir = "."')
    stated = [{"source_dir": f"p{n}/own", "output_dir": f"P{n}/out"} for n in (1, 10)]
    put(tmp_path / ".ftex-lint.json", {"sources": stated})
    for n in range(12):
        put(tmp_path / f"p{n}/pipeline.toml", '[pipeline]\nsource_dir = "raw"\noutput_dir = "out"')
        write_ftex(tmp_path / f"p{n}/out/x/a_normal.ftex", bumps(32, 32))
        for folder in f"p{n}/raw", f"p{n}/own", f"art/p{n}/out":
            save(tmp_path / folder / "x/a_normal.png", bumps(32, 32))
    files = lint(tmp_path, ".")[1]
    for n in range(12):
        source = files[f"p{n}/out/x/a_normal.ftex"]["source"]["path"]
        assert source.endswith(f"p{n}/{'own' if n in (1, 10) else 'raw'}/x/a_normal.png")


def test_the_cure_for_astc_leaves_no_old_output_behind(tmp_path):
    put(tmp_path / "a.meta.json", sidecar("a.astc", codec="astc"))
    assert "delete a.astc" in only_finding(tmp_path, ".")["fix"]


def test_a_renamed_master_is_renamed_in_its_material_too(tmp_path, cook):
    cook("a_norm_albedo.png", picture(), picture(), "bc7_srgb")
    put(tmp_path / "out/a_norm_albedo.meta.json", sidecar("a_norm_albedo.ktx2", normal_map=True))
    put(tmp_path / "out/a.fmat", fmat(base_color="a_norm_albedo.png"))
    assert "in its materials too" in only_finding(tmp_path, "out")["fix"]
