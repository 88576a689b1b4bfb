"""Advice never harms: it keeps all that is not at fault, and writes to no image."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from containers import dds, ktx2, random_chains
from PIL import Image
from projects import (
    BRICKS,
    TRUNCATED,
    copy_case,
    copy_sample,
    lint,
    only_finding,
    put,
    sidecar,
)
from textures import bumps, encode, mip_chain, picture, resize, to_bytes, write_ftex
from tools import CASES, DEMO, ROOT, report

STALE = CASES / "project-stale/bricks"
SAMPLES = ROOT.parent / "shared/samples"


def encodes(finding):
    return "command" in finding["remedy"] and finding["remedy"]["kind"] != "change-master"


def steps_of(command):
    """Gives each step's program, inputs and outputs."""
    for words in map(shlex.split, command.split(" && ")):
        options = dict(zip(words, words[1:], strict=False))
        if words[0] == "basisu":
            image = Path(options["-file"])
            usual = Path(options.get("-output_path", "."), image.stem + ".ktx2")
            yield words, image, Path(options.get("-output_file", usual))
        elif words[0] == "forge_texture_tool":
            yield words, Path(words[1]), Path(words[2])
        else:
            assert words[0] == "nvcompress"
            yield words, Path(words[-2]), Path(words[-1])


@pytest.mark.parametrize("folder", [CASES.parent, DEMO, SAMPLES], ids=lambda folder: folder.name)
def test_every_command_runs_as_it_stands_and_changes_only_the_fault(folder, tmp_path):
    if not folder.is_dir():
        pytest.skip("no ../shared/samples")
    folder = shutil.copytree(folder, tmp_path / "writable", copy_function=shutil.copyfile)
    for inner in (folder, *(path for path in folder.rglob("*") if path.is_dir())):
        inner.chmod(0o755)
    files = report("lint", ".", cwd=folder)[1]["files"]
    commands = [(f, x) for f in files for x in f["findings"] if encodes(x)]
    assert commands
    for file, finding in commands:
        made = set()
        for words, source, output in steps_of(finding["remedy"]["command"]):
            assert source in made or (folder / source).is_file()
            assert output.parent == Path(file["path"]).parent
            assert output.suffix in (".ktx2", ".ftex", ".dds")
            made.add(output)
            if source.suffix != ".ktx2" and file.get("mip_count"):
                if finding["rule"] != "sidecar-mismatch":
                    assert Image.open(folder / source).size == (file["width"], file["height"])
                assert ("-mipmap" in words) == (file["mip_count"] > 1) or "chain" in finding["rule"]
        format_is_at_fault = ("missing-channel", "linear-color", "normal-swizzled")
        is_retag = finding["remedy"]["kind"] == "retag"
        if file.get("format") and finding["rule"] not in format_is_at_fault and not is_retag:
            assert words[-1] == file["format"]


def test_only_the_engines_textures_hear_of_its_tools():
    for file in report("lint", CASES.parent)[1]["files"]:
        if file.get("target") != "forge":
            assert not re.search(
                "basisu(?<!_basisu)|forge_|the engine", json.dumps(file["findings"])
            )


def test_a_master_is_never_resized_or_flipped_by_a_command(tmp_path):
    master = bumps(500, 380)
    master[..., 1] ^= 255
    Image.fromarray(master).save(tmp_path / "a.png")
    for name, size in [("a.ftex", (125, 95)), ("b.ftex", (500, 380))]:
        write_ftex(tmp_path / name, to_bytes(resize(master, *size, Image.LANCZOS)))
    put(tmp_path / "b.meta.json", sidecar("b.ktx2") | {"source": "a.png"})
    found = [f for file in lint(tmp_path, ".")[1].values() for f in file["findings"]]
    remedy = {
        "kind": "change-master",
        "by": "command",
        "command": "ftex-dump --invert-green --out ./a.corrected.png ./a.png",
    }
    assert [f["remedy"] for f in found if "green" in f["rule"]] == [remedy] * 2
    (odd,) = (f for f in found if f["rule"] == "block-alignment")
    assert "command" not in odd["remedy"] and "a copy of the image to 128x96" in odd["fix"]


@pytest.mark.parametrize(
    ("sample", "cure"),
    [
        ("pipeline-directx-master", "invert green in ./assets/props/wall_normal.png"),
        ("pipeline-unknown-name", "rename ./assets/props/wall_n.png"),
        ("pipeline-odd-size", "stretch ./assets/props/wall_albedo.png to 240x203"),
        ("pipeline-stale-master", "run the pipeline again"),
    ],
)
def test_the_cure_is_one_that_outlasts_the_pipeline(tmp_path, sample, cure):
    finding = only_finding(copy_sample(f"project/{sample}", tmp_path), ".")
    assert cure in finding["fix"]
    assert encodes(finding) == (sample == "pipeline-unknown-name")


def test_a_stale_ktx2_is_not_offered_for_transcoding(tmp_path):
    copy_sample("project/pipeline-stale-master", tmp_path)
    (tmp_path / "assets/processed/props/wall_normal.ftex").unlink()
    found = [f for file in lint(tmp_path, ".")[1].values() for f in file["findings"]]
    assert sorted(f["rule"] for f in found) == ["source-mismatch"]
    assert all("run the pipeline again" in f["fix"] and "command" not in f["remedy"] for f in found)


def test_a_master_exported_with_the_wrong_green_is_not_encoded(tmp_path):
    copy_case("clean-project", tmp_path)
    red, green, blue = Image.open(tmp_path / "tex1.png").convert("RGB").split()
    Image.merge("RGB", [red, green.point(lambda y: 255 - y), blue]).save(tmp_path / "tex1.png")
    assert only_finding(tmp_path, ".")["remedy"]["kind"] == "change-master"


def test_mips_are_rebuilt_where_the_image_is_only_a_namesake(tmp_path):
    chain = [encode(mip, "bc5_unorm") for mip in mip_chain(bumps())]
    chain[2] = bytes(len(chain[2]))
    put(tmp_path / "a_normal.dds", dds("bc5_unorm", 128, 128, [chain]))
    Image.fromarray(bumps()).save(tmp_path / "a_normal.png")
    assert only_finding(tmp_path, ".")["remedy"] == {"kind": "rebuild-mips", "by": "unsafe-fix"}


def test_a_wrong_tag_has_a_command_and_a_cure():
    finding = only_finding(CASES / "project-srgb-data/bricks", ".")
    assert (finding["remedy"]["kind"], finding["remedy"]["by"]) == ("retag", "fix")
    assert finding["remedy"]["command"].endswith("tex2.ftex bc7_unorm")
    assert finding["fix"].endswith("give forge_texture_tool bc7_unorm from now on")


def test_a_larger_image_is_not_encoded_at_its_own_size(tmp_path):
    write_ftex(tmp_path / "a.ftex", picture(), "bc7_srgb")
    Image.fromarray(picture(512, 512, seed=2)).save(tmp_path / "a.png")
    finding = only_finding(tmp_path, ".")
    assert finding["remedy"] == {"kind": "encode", "by": "hand"} and "128x128" in finding["fix"]


def test_a_shipped_ktx2_is_not_overwritten_by_an_intermediate(tmp_path):
    put(tmp_path / "a.ftex", STALE / "tex1.ftex")
    put(tmp_path / "a.png", STALE / "tex1.png")
    put(tmp_path / "a.meta.json", {"source": "a.png"} | sidecar("a.ftex"))
    assert "a.ktx2" in only_finding(tmp_path, "a.ftex")["remedy"]["command"]
    put(tmp_path / "a.ktx2", ktx2("bc7_unorm", 8, 8, random_chains("bc7_unorm", 8, 8)))
    assert only_finding(tmp_path, "a.ftex")["remedy"] == {"kind": "encode", "by": "fix"}


def test_an_image_under_a_textures_name_is_not_overwritten(tmp_path):
    for name in ["a_normal.ftex", "a_normal.png"]:
        put(tmp_path / name, BRICKS / "tex1.png")
    assert only_finding(tmp_path, ".")["remedy"] == {"kind": "encode", "by": "hand"}


def test_neither_an_image_nor_a_role_is_guessed(tmp_path):
    put(tmp_path / "a.ftex", TRUNCATED)
    finding = only_finding(tmp_path, ".")
    assert finding["remedy"]["by"] == "hand" and ".png" not in finding["fix"]
    put(tmp_path / "a.ftex", BRICKS / "tex0.ftex").rename(tmp_path / "a.old")
    put(tmp_path / "a.png", BRICKS / "tex0.png")
    put(tmp_path / "a.meta.json", sidecar("a.ktx2"))
    finding = only_finding(tmp_path, ".")
    assert finding["remedy"]["by"] == "hand" and "give it a role" in finding["fix"]


@pytest.mark.parametrize("fmt", ["bc1_unorm", "bc3_unorm", "bc6h", "uastc"])
def test_no_command_changes_a_format_or_a_header(tmp_path, fmt):
    wrap, name = (ktx2, "a_normal.ktx2") if fmt == "uastc" else (dds, "a_normal.dds")
    put(tmp_path / name, wrap(fmt, 32, 32, random_chains(fmt, 32, 32))[:-20])
    Image.fromarray(bumps(32, 32)).save(tmp_path / "a_normal.png")
    found = lint(tmp_path, ".")[1][name]["findings"]
    assert found and not any("command" in finding["remedy"] for finding in found)


def test_bc5_is_only_suggested_since_alpha_may_hold_something(tmp_path):
    chain = [encode(mip, "bc7_unorm") for mip in mip_chain(bumps())]
    put(tmp_path / "a_normal.dds", dds("bc7_unorm", 128, 128, [chain]))
    Image.fromarray(bumps()).save(tmp_path / "a_normal.png")
    (note,) = lint(tmp_path, ".")[1]["a_normal.dds"]["findings"]
    assert (note["rule"], note["remedy"]) == ("prefer-bc5", {"kind": "none", "by": "hand"})


def test_a_renamed_texture_is_not_blamed_on_a_step_that_was_run(tmp_path):
    copy_case("clean-project", tmp_path)
    for old in tmp_path.glob("tex1.*"):
        old.rename(tmp_path / old.name.replace("tex1", "wall"))
    (finding,) = lint(tmp_path, "wall.ftex")[1]["wall.meta.json"]["findings"]
    assert "renamed" in finding["cause"]
    assert finding["fix"] == 'set compressed_file to "wall.ftex"'
