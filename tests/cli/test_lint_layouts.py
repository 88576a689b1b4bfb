"""Projects as teams lay them out: masters, sibling folders, and all that files lead to."""

import os
import shutil

import numpy as np
import pytest
from PIL import Image
from projects import (
    BRICKS,
    COLOR,
    DATA,
    FIELD,
    NORMAL,
    SMALL,
    TRUNCATED,
    copy_case,
    copy_sample,
    fmat,
    lint,
    only_finding,
    put,
    put_texture,
    sidecar,
    verdict,
)
from textures import bumps, picture, write_ftex
from tools import CASES, needs_posix, report, run

ROWS = [line.split("\t") for line in (FIELD / "expected.tsv").read_text().splitlines()]
STALE_MASTER = "project/pipeline-stale-master"
MADE = "assets/processed/props/wall_normal.ftex"


@pytest.mark.parametrize(("sample", "wanted", "why"), ROWS, ids=[row[0] for row in ROWS])
def test_samples_from_the_field(tmp_path, sample, wanted, why):
    status, files = lint(copy_sample(sample, tmp_path), ".")
    kind, *rules = wanted.split()
    found = {(f["rule"], f["severity"]) for file in files.values() for f in file["findings"]}
    if kind == "pass":
        assert status == 0 and not {f for f in found if f[1] != "note" or f[0] == "not-checked"}
    else:
        assert any(severity == kind and (rule in rules or not rules) for rule, severity in found), (
            why
        )
    for path, file in files.items():
        if "container" in file and "image" not in file:
            assert lint(tmp_path, f"./{path}")[1][path] == file


def test_a_master_stands_for_what_is_made_from_it(tmp_path):
    copy_sample(STALE_MASTER, tmp_path)
    for named in ["assets/props/wall_normal.png", "assets/props", "pipeline.toml"]:
        assert verdict(tmp_path, named) == (1, [(MADE, "source-mismatch")])
    (tmp_path / "assets/props/wall_normal.png").unlink()
    assert verdict(tmp_path, ".") == (0, [])


def test_a_pipeline_whose_source_folder_is_absent_does_not_pass(tmp_path):
    shutil.rmtree(copy_sample(STALE_MASTER, tmp_path) / "assets/props")
    assert verdict(tmp_path, ".") == (0, [])
    put(tmp_path / "pipeline.toml", '[pipeline]\nsource_dir = "asets"')
    for named in [".", MADE, "pipeline.toml"]:
        result = run("lint", named, cwd=tmp_path)
        assert result.returncode == 2 and 'source_dir "asets" does not exist' in result.stderr
    assert verdict(tmp_path, ".", "--no-sources") == (0, [])
    assert verdict(tmp_path, put(tmp_path / "elsewhere/a.ftex", SMALL)) == (0, [])


@pytest.mark.parametrize("key", ["source_dir", "output_dir"])
def test_a_config_that_maps_an_absent_folder_does_not_pass(tmp_path, key):
    put(tmp_path / "art/a.png", BRICKS / "tex1.png")
    put(tmp_path / "cooked/a.ftex", NORMAL)
    mapping = {"source_dir": "ART", "output_dir": "cooked"}
    put(tmp_path / ".ftex-lint.json", {"sources": [mapping]})
    assert verdict(tmp_path, ".") == (0, [])
    put(tmp_path / ".ftex-lint.json", {"sources": [mapping | {key: "typo"}]})
    result = run("lint", "cooked", cwd=tmp_path)
    assert result.returncode == 2 and f'{key} "typo" does not exist' in result.stderr
    assert verdict(tmp_path, "cooked", "--no-sources") == (0, [])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff[pipeline]\r\nsource_dir = 'assets'\r\n",
        '[ pipeline ] # paths\n  output_dir="assets\\\\processed"\n  source_dir = "./assets/" #a\n',
        'list = [\n  "a",\n]\npipeline.source_dir = "assets"\n[mesh]\nsource_dir = "other"\n',
        f'# {"long " * 80}\n[pipeline]\n"source_dir" = "assets"',
        '[pipeline]\nsource_dir = "Assets"\noutput_dir = "Assets/Processed"',
        'pipeline = {cache = {a = [1, {b = 2}]}, source_dir = "assets"}',
        '[pipeline]\nrename = [\n  ["a", "b"], # [mesh]\n  [],\n]\nsource_dir = "assets"',
        '[pipeline]\nnote = """\n[mesh]\nsource_dir = "x" \\""" """"\nsource_dir = "assets"',
        "[pipeline]\nnote = '''\n[mesh]\\'''\nsource_dir = '''\nassets'''",
        '[pipeline]\nwhen = 1979-05-27 07:32:00Z\nsource_dir = """\\u0061s\\ \n   sets"""',
        '"pipeline.source_dir" = "x"\n[[a.b]]\nc = -inf\n[pipeline]\nsource_dir = "assets"',
    ],
    ids=range(11),
)
def test_pipeline_toml_as_people_write_it(tmp_path, text):
    put(copy_sample(STALE_MASTER, tmp_path) / "pipeline.toml", text)
    assert verdict(tmp_path, ".") == (1, [(MADE, "source-mismatch")])


@pytest.mark.parametrize(
    "text",
    [
        "[pipeline]\nsource_dir = assets",
        '[pipeline]\nsource_dir = ["assets"]',
        '[pipeline]\nsource_dir = "assets"\nsource_dir = "assets"',
        '[pipeline]\nnote = """never closed\nsource_dir = "assets"',
        '[pipeline]\nrename = [["a"]\nsource_dir = "assets"',
        '[pipeline]\noutput_dir = "assets\\processed"',
        "a = " + "[" * 100_000,
        '[pipeline]\nsource_dir = "assets"'.encode("utf-16"),
    ],
    ids=range(8),
)
def test_a_pipeline_toml_that_cannot_be_read_does_not_pass(tmp_path, text):
    put(copy_sample(STALE_MASTER, tmp_path) / "pipeline.toml", text)
    for named in [".", MADE]:
        result = run("lint", named, cwd=tmp_path)
        assert result.returncode == 2 and "pipeline.toml: " in result.stderr


def test_a_texture_may_be_made_from_a_jpeg_copy_of_its_master(tmp_path):
    master = picture()
    master[32:96, 32:96, 3] = 0
    put(tmp_path / "pipeline.toml", "")
    copy = tmp_path / "assets/processed/a.jpg"
    Image.fromarray(master).save(put(tmp_path / "assets/raw/a.png", ""))
    Image.fromarray(master[..., :3]).save(put(copy, ""))
    write_ftex(copy.with_suffix(".ftex"), np.array(Image.open(copy).convert("RGBA")), "bc7_srgb")
    copy.unlink()
    for output, found in [("a.jpg", 0), ("a.png", 1)]:
        put(copy.with_suffix(".meta.json"), sidecar("a.ktx2") | {"output": output})
        assert len(verdict(tmp_path, ".")[1]) == found


def test_a_folder_of_masters_stands_for_colour_textures_too(tmp_path):
    master = copy_sample("project/pipeline-no-mips", tmp_path) / "assets/props/icon_albedo.png"
    Image.open(master).rotate(90).save(master)
    made = "assets/processed/props/icon_albedo.ftex"
    assert verdict(tmp_path, "assets/props") == (1, [(made, "source-mismatch")])


@pytest.mark.parametrize(
    ("size", "stale"), [((256, 128), True), ((32, 32), True), ((512, 512), False)]
)
def test_a_master_of_another_size_needs_the_pipeline(tmp_path, size, stale):
    master = copy_sample("project/pipeline", tmp_path) / "assets/props/wall_normal.png"
    Image.open(master).resize(size, Image.LANCZOS).save(master)
    assert verdict(tmp_path, "--fix", ".") == (stale, [(MADE, "sidecar-mismatch")] * stale)


@needs_posix
def test_a_verdict_does_not_depend_on_the_links_that_lead_to_the_file(tmp_path):
    copy_sample(STALE_MASTER, tmp_path)
    (tmp_path / "assets/processed").rename(tmp_path / "cooked")
    for link, target in {"assets/processed": "../cooked", "out": "cooked", "art": "assets"}.items():
        (tmp_path / link).symlink_to(target)
    put_texture(tmp_path / "cooked", "a", COLOR)
    put(tmp_path / "models/m.fmat", fmat(occlusion="../assets/processed/a.png"))
    for named in [".", "assets", "out", "cooked"]:
        found = [(os.path.basename(path), rule) for path, rule in verdict(tmp_path, named)[1]]
        assert found == [("a.ftex", "srgb-linear-data"), ("wall_normal.ftex", "source-mismatch")]
    assert verdict(tmp_path, "art/props/wall_normal.png")[0] == 1


def test_the_config_maps_any_source_tree_to_any_output_tree(tmp_path):
    stale = CASES / "project-stale/bricks"
    put(tmp_path / "art/walls/a.png", stale / "tex1.png")
    put(tmp_path / "cooked/pc/walls/a.ftex", stale / "tex1.ftex")
    assert verdict(tmp_path, ".") == (0, [])
    mapping = {"source_dir": "art", "output_dir": "cooked\\pc"}
    put(tmp_path / ".ftex-lint.json", {"sources": [mapping]})
    for named in [".", "art/walls/a.png"]:
        assert verdict(tmp_path, named) == (1, [("cooked/pc/walls/a.ftex", "source-mismatch")])


@pytest.mark.parametrize("marker", [".git/HEAD", ".ftex-lint.json"])
def test_a_material_gives_roles_from_anywhere_in_the_project(tmp_path, marker):
    put(tmp_path / marker, {})
    put_texture(tmp_path / "art/textures", "a", COLOR)
    put(tmp_path / "art/textures/.ftex-lint.json", {})
    put(tmp_path / "models/deep/m.fmat", fmat(occlusion="../../art/textures/a.png"))
    assert verdict(tmp_path / "art/textures", "a.ftex") == (1, [("a.ftex", "srgb-linear-data")])
    assert verdict(tmp_path, "models") == (1, [("art/textures/a.ftex", "srgb-linear-data")])


def test_a_submodule_is_part_of_its_project_and_a_stray_copy_is_not(tmp_path):
    put(tmp_path / ".git/HEAD", "")
    put(tmp_path / "art/.git", "gitdir: ../.git/modules/art")
    put_texture(tmp_path / "art", "a", DATA)
    put(tmp_path / "out/CMakeCache.txt", "")
    put(tmp_path / "other/.git/HEAD", "")
    for folder in [".trash", "node_modules", "out", "other"]:
        put(tmp_path / folder / "m.fmat", fmat(base_color="../art/a.png"))
    put(tmp_path / "models/m.fmat", fmat(occlusion="../art/a.png"))
    for named in [".", "art/a.ftex"]:
        status, files = lint(tmp_path, named)
        assert (status, files["art/a.ftex"]["role"]) == (0, "data")


@needs_posix
def test_linting_one_file_opens_no_other_texture_or_sidecar(tmp_path):
    put(tmp_path / ".git/HEAD", "")
    put_texture(tmp_path / "a", "a", NORMAL)
    put(tmp_path / "m.fmat", fmat(normal="a/a.png", base_color="b/b.png"))
    others = [tmp_path / "a/other.ftex", tmp_path / "b/b.ftex", tmp_path / "b/b.meta.json"]
    for other in others:
        os.utime(put(other, TRUNCATED), (0, 2**30))
    control = tmp_path / "a/a.ftex"
    os.utime(control, (0, 2**30))
    assert verdict(tmp_path, "a/a.ftex") == (0, [])
    if control.stat().st_atime == 0:
        pytest.skip("this file system does not record reads")
    assert [other.stat().st_atime for other in others] == [0, 0, 0]


def test_a_deleted_slot_is_an_error_only_beside_ones_that_resolve(tmp_path):
    put_texture(tmp_path, "a", DATA)
    put(tmp_path / "m.fmat", fmat(normal="gone.png", emissive="also-gone.png"))
    assert verdict(tmp_path, ".") == (0, [])
    put(tmp_path / "m.fmat", fmat(normal="gone.png", occlusion="a.png"))
    assert verdict(tmp_path, ".") == (1, [("m.fmat", "missing-texture")])


def test_astc_leaves_the_engine_without_a_texture(tmp_path):
    put(tmp_path / "a.meta.json", sidecar("a.astc", codec="astc"))
    assert "ASTC" in only_finding(tmp_path, ".")["cause"]
    put(tmp_path / "a.ftex", SMALL)
    assert verdict(tmp_path, ".") == (0, [])


@pytest.mark.parametrize(("count", "found"), [(64, []), (65, [("m.fmat", "material-invalid")])])
def test_the_model_loaders_limit(tmp_path, count, found):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / "m.fmat", {"version": 1, "materials": [{}] * count})
    assert verdict(tmp_path, ".") == (0, found)


def test_a_star_passes_over_what_is_no_texture(tmp_path):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / "b.psd", b"8BPS" + bytes(100))
    put(tmp_path / "notes", "text")
    put(tmp_path / "c.bin", TRUNCATED)
    status, result = report("lint", "a.ftex", "b.psd", "notes", cwd=tmp_path)
    assert (status, result["summary"]["files"], result["summary"]["skipped"]) == (0, 1, 2)
    assert verdict(tmp_path, "c.bin") == (1, [("c.bin", "truncated")])
    assert run("lint", "b.psd", cwd=tmp_path).returncode == 2


def test_a_source_that_cannot_be_compared_is_counted(tmp_path):
    copy_sample("project/source-is-lfs", tmp_path)
    assert report("lint", tmp_path)[1]["summary"]["not_compared"] == 1
    assert "1 not compared" in run("lint", tmp_path).stdout
    (tmp_path / "t0.png").unlink()
    assert verdict(tmp_path, ".", notes=True) == verdict(tmp_path, ".") == (0, [])


def test_the_loss_against_the_source_is_kept_and_can_be_gated(tmp_path):
    copy_case("clean-project", tmp_path)
    _, result = report("lint", ".", cwd=tmp_path)
    color, normal, _ = (file["source"] for file in result["files"])
    assert (normal["path"], normal["scale"]) == ("./tex1.png", 1)
    assert 0 < normal["mean_deg"] < normal["p99_deg"] < 20 < color["psnr_db"]
    worst = {"path": "./tex1.ftex", "mean_deg": normal["mean_deg"]}
    assert result["summary"]["most_lost"][0] == worst
    for factor, found in [(1.05, []), (0.95, [("tex1.ftex", "compression-loss")])]:
        assert verdict(tmp_path, f"--max-mean={normal['mean_deg'] * factor}", ".")[1] == found
    limit = {"files": "tex0.*", "min_psnr": color["psnr_db"] + 0.1}
    put(tmp_path / ".ftex-lint.json", {"overrides": [limit]})
    assert verdict(tmp_path, ".") == (1, [("tex0.ftex", "compression-loss")])


def test_a_folder_has_only_its_normal_maps_opened(tmp_path):
    for name in ["wall_normal.png", "wall_normal_mip1.png", "photo.png", "a.png", "b.png", "c.png"]:
        put(tmp_path / name, "not an image")
    put(tmp_path / "m.fmat", fmat(normal="a.png", base_color="b.png"))
    put(tmp_path / ".ftex-lint.json", {"overrides": [{"files": "c.png", "role": "normal"}]})
    assert sorted(lint(tmp_path, ".")[1]) == ["a.png", "c.png", "wall_normal.png"]
    assert list(lint(tmp_path, "b.png")[1]) == ["b.png"]


def test_a_masters_fault_is_reported_once(tmp_path):
    copy_sample("project/pipeline-directx-master", tmp_path)
    assert verdict(tmp_path, ".") == (1, [(MADE, "normal-green-flipped")])
    for suffix in [".ftex", ".ktx2"]:
        (tmp_path / MADE).with_suffix(suffix).unlink()
    assert [path for path, rule in verdict(tmp_path, ".")[1] if "green" in rule] == [
        "assets/props/wall_normal.png"
    ]


def test_a_named_image_is_linted_and_only_its_owner_may_change_it(tmp_path):
    Image.fromarray(bumps()[..., [1, 0, 2]]).save(tmp_path / "a_normal.png")
    finding = only_finding(tmp_path, "a_normal.png")
    assert finding["rule"] == "normal-xy-swapped"
    assert finding["remedy"] == {"kind": "change-master", "by": "hand"}


def test_the_pipelines_ktx2_shows_a_lost_y_before_the_second_step(tmp_path):
    copy_sample("project/pipeline-unknown-name", tmp_path)
    folder = tmp_path / "assets/processed/props"
    assert "wall_n.ktx2" not in lint(folder, ".")[1]
    assert ("wall_n.ktx2", "normal-y-constant") in verdict(folder, "wall_n.ktx2")[1]
    (folder / "wall_n.ftex").unlink()
    assert verdict(folder, ".")[1] == [("wall_n.ktx2", "normal-y-constant")]


@pytest.mark.parametrize(
    "config",
    [
        {"exclude": ["*.ktx2"]},
        {"overrides": [{"files": "*.ktx2", "rules": {"normal-y-constant": "off"}}]},
    ],
    ids=["excluded", "off"],
)
def test_a_ktx2_whose_fault_is_not_reported_does_not_hide_the_missing_texture(tmp_path, config):
    folder = copy_sample("project/pipeline-unknown-name", tmp_path) / "assets/processed/props"
    (folder / "wall_n.ftex").unlink()
    put(tmp_path / ".ftex-lint.json", config)
    assert ("wall_n.meta.json", "missing-texture") in verdict(folder, ".", "--no-sources")[1]


def test_a_damaged_ktx2_is_not_blamed_on_the_second_step(tmp_path):
    copy_case("project-never-transcoded", tmp_path)
    data = (tmp_path / "tex1.ktx2").read_bytes()
    put(tmp_path / "tex1.ktx2", data[:-3000] + bytes(3000))
    files = lint(tmp_path, ".")[1]
    assert files["tex1.ktx2"]["findings"][0]["severity"] == "error"
    assert "tex1.meta.json" not in files
    (missing,) = lint(tmp_path, ".", "--exclude", "*.ktx2")[1]["tex1.meta.json"]["findings"]
    assert "damaged" in missing["cause"] and missing["remedy"]["command"].startswith("basisu")
    run("lint", "--fix", ".", cwd=tmp_path)
    assert verdict(tmp_path, "tex1.ftex") == (0, [])


def test_the_pipelines_ktx2_may_call_data_srgb(tmp_path):
    shutil.copytree(FIELD / "project/pipeline-no-mips/assets/processed/props", tmp_path / "p")
    put(tmp_path / "p/m.fmat", fmat(occlusion="icon_albedo.png"))
    file = lint(tmp_path, "p/icon_albedo.ktx2")[1]["p/icon_albedo.ktx2"]
    assert (file["role"], file["findings"], file["vram_bytes"]) == ("data", [], 0)


@pytest.mark.parametrize(
    "path", [NORMAL, BRICKS / "tex1.png", CASES / "y-lost/rivets.ftex"], ids=str
)
def test_standard_input(tmp_path, path):
    alone = put(tmp_path / f"a{path.suffix}", path)
    with path.open("rb") as stream:
        status, result = report("lint", "-", stdin=stream)
    wanted_status, wanted = report("lint", alone)
    assert (status, result["files"][0]["path"]) == (wanted_status, "-")
    assert result["summary"]["rules"] == wanted["summary"]["rules"]
