"""What a policy or a baseline takes out of a report, and what it must leave in."""

import json

import pytest
from containers import dds
from PIL import Image
from projects import BRICKS, DATA, SMALL, TRUNCATED, copy_case, lint, put, verdict
from textures import bumps, encode, mip_chain, picture, write_ftex
from tools import CASES, ROOT, report, run

FLIPPED = CASES / "green-flipped/rivets.ftex"


def everything(*args):
    files = report("lint", *args, "cases", "field", "containers", cwd=CASES.parent)[1]["files"]
    return {(f["path"], x["rule"], x["severity"]) for f in files for x in f["findings"]}


def test_turning_a_rule_off_never_removes_another_rules_finding():
    usual = everything()
    rules = {rule for _, rule, _ in usual}
    assert len(rules) > 25
    for off in sorted(rules):
        left = everything("--rule", f"{off}=off")
        assert {found for found in usual if found[1] != off} <= left, off
        assert off not in {rule for _, rule, _ in left}


@pytest.mark.parametrize("severity", ["off", "note", "warning"])
def test_a_lowered_cause_does_not_hide_an_error(severity):
    folder = CASES / "project-flipped-from-source/bricks"
    status, found = verdict(folder, "--rule", f"source-mismatch={severity}", ".")
    assert status == 1 and ("tex1.ftex", "normal-green-flipped") in found


def test_a_waived_cause_hides_no_new_fault(tmp_path):
    copy_case("project-stale", tmp_path)
    put(tmp_path / "old.json", {"findings": [{"path": "tex1.ftex", "rule": "source-mismatch"}]})
    assert verdict(tmp_path, "--baseline", "old.json", ".") == (0, [])
    put(tmp_path / "tex1.ftex", FLIPPED)
    assert ("tex1.ftex", "normal-green-flipped") in verdict(tmp_path, "--baseline=old.json", ".")[1]


def test_a_note_in_one_layer_does_not_hide_a_warning_in_the_next(tmp_path):
    steep, stretched = bumps(seed=1), bumps(seed=2)
    for image, gain in [(steep, 1.0), (stretched, 4.0)]:
        image[..., :2] = ((image[..., :2] - 127.5) * gain + 127.5).clip(0, 255)
    steep[..., :2] = ((steep[..., :2] - 127.5) * 1.5 + 127.5).clip(0, 255)
    steep[..., 2] = 255

    def severities(*layers):
        chains = [[encode(mip, "bc7_unorm") for mip in mip_chain(layer)] for layer in layers]
        put(tmp_path / "a.dds", dds("bc7_unorm", 128, 128, chains))
        put(tmp_path / "m.fmat", {"version": 1, "materials": [{"normal_texture": "a.dds"}]})
        found = lint(tmp_path, "a.dds")[1]["a.dds"]["findings"]
        return [(f["severity"], f.get("layer")) for f in found if f["rule"] == "normal-length"]

    assert severities(steep) == [("note", None)]
    assert severities(steep, stretched) == [("warning", 1)]


def test_a_fresh_baseline_passes_everything(tmp_path):
    paths = [CASES, CASES.parent / "field"]
    assert run("lint", "--write-baseline", tmp_path / "b.json", *paths).returncode == 0
    status, result = report("lint", "--fail-on=warning", "--baseline", tmp_path / "b.json", *paths)
    assert (status, result["summary"]["mended"]) == (0, 0)


def test_a_waived_patch_waives_no_other_picture(tmp_path):
    def edit(image, name="a.png"):
        Image.fromarray(image).save(tmp_path / name)
        return verdict(tmp_path, "--baseline", "b.json", ".")[1]

    def waive():
        assert run("lint", "--write-baseline", "b.json", ".", cwd=tmp_path).returncode == 0

    write_ftex(tmp_path / "a.ftex", picture(), "bc7_srgb")
    patched, elsewhere = picture(), picture()
    patched[10:31, 10:31, :3] ^= 128
    elsewhere[90:111, 90:111, :3] ^= 128
    Image.fromarray(patched).save(tmp_path / "a.png")
    waive()
    assert edit(patched) == []
    assert edit(elsewhere) == edit(picture(seed=2)) == [("a.ftex", "source-mismatch")]
    assert report("lint", "--baseline", "b.json", ".", cwd=tmp_path)[1]["summary"]["mended"] == 0
    waive()
    assert edit(picture(seed=2)) == []
    assert edit(picture(seed=3)) == [("a.ftex", "source-mismatch")]


def test_a_waived_budget_waives_no_more_than_it_was_over(tmp_path):
    put(tmp_path / "a.ftex", DATA)
    put(tmp_path / "b.ftex", SMALL)
    budget = ["--vram-budget", "20K", "."]
    assert run("lint", "--write-baseline", "b.json", *budget, cwd=tmp_path).returncode == 0
    put(tmp_path / "c.ftex", SMALL)
    assert verdict(tmp_path, "--baseline", "b.json", *budget) == (1, [(".", "vram-budget")])
    for name in "bc":
        (tmp_path / f"{name}.ftex").unlink()
        assert verdict(tmp_path, "--baseline", "b.json", *budget) == (0, [])


def test_a_config_and_a_baseline_of_the_first_release(tmp_path):
    stored = ROOT / "tests/data/stored-0.1.0"
    put(tmp_path / ".ftex-lint.json", stored / "config.json")
    put(tmp_path / "baseline.json", stored / "baseline.json")
    copy_case("project-missing-ftex", tmp_path / "bricks")
    put(tmp_path / "cut.ftex", TRUNCATED)
    put(tmp_path / "old/cut.ftex", TRUNCATED)
    put(tmp_path / "lost.ftex", CASES / "y-lost/rivets.ftex")
    put(tmp_path / "flipped.ftex", FLIPPED)
    put(tmp_path / "imported/flipped.ftex", FLIPPED)
    put(tmp_path / "ui/icon.ftex", BRICKS / "tex0.ftex")
    status, result = report("lint", "--baseline", "baseline.json", ".", cwd=tmp_path)
    lines = json.loads((stored / "baseline.json").read_bytes())["findings"]
    assert (status, result["summary"]["baselined"], result["summary"]["mended"]) == (
        0,
        len(lines),
        0,
    )
    assert run("lint", ".", cwd=tmp_path).returncode == 1


def test_a_mix_of_conventions_is_one_note_and_changes_no_verdict(tmp_path):
    for n in range(3):
        image = bumps(seed=n)
        image[..., 1] ^= 255 * (n > 0)
        chain = [encode(mip, "bc5_unorm") for mip in mip_chain(image)]
        put(tmp_path / f"maps/{n}_normal.dds", dds("bc5_unorm", 128, 128, [chain]))
    assert verdict(tmp_path, "maps", notes=True) == (0, [("maps", "mixed-conventions")])
    (note,) = lint(tmp_path, "maps")[1]["maps"]["findings"]
    assert "maps/0_normal.dds is one of the fewer" in note["message"]
    for option in ["--convention=any", "--rule=mixed-conventions=off"]:
        assert verdict(tmp_path, option, "maps", notes=True) == (0, [])
    wrong = [("maps/0_normal.dds", "normal-green-flipped")]
    assert verdict(tmp_path, "--convention=directx", "maps") == (1, wrong)


def test_the_budget_does_not_belong_to_the_largest_file(tmp_path):
    put(tmp_path / "a/big.ftex", DATA)
    for name in "bcd":
        put(tmp_path / f"{name}.ftex", SMALL)
    budget = ["--vram-budget", "2K", "."]
    off = {"rules": {"vram-budget": "off"}}
    put(tmp_path / ".ftex-lint.json", {"overrides": [{"files": "a", **off}]})
    assert verdict(tmp_path, *budget) == (1, [(".", "vram-budget")])
    put(tmp_path / "a/.ftex-lint.json", off)
    assert verdict(tmp_path, *budget) == (1, [(".", "vram-budget")])
    put(tmp_path / "z/.ftex-lint.json", {})
    put(tmp_path / "z/e.ftex", SMALL)
    assert verdict(tmp_path, "--vram-budget", "2K", "a", "z")[0] == 1
    assert run("lint", "--write-baseline", "b.json", *budget, cwd=tmp_path).returncode == 0
    (tmp_path / "a/big.ftex").unlink()
    assert verdict(tmp_path, "--baseline", "b.json", *budget) == (0, [])
    put(tmp_path / ".ftex-lint.json", off)
    assert verdict(tmp_path, *budget) == (0, [])


def test_a_budget_that_an_earlier_release_waived_under_its_largest_file(tmp_path):
    put(tmp_path / "a.ftex", DATA)
    line = {"path": "gone.ftex", "rule": "vram-budget", "amount": 21872 - 20480}
    put(tmp_path / "b.json", {"schema": 1, "findings": [line]})
    assert verdict(tmp_path, "--baseline", "b.json", "--vram-budget", "20K", ".") == (0, [])
    assert verdict(tmp_path, "--baseline", "b.json", "--vram-budget", "19K", ".")[0] == 1


def test_a_waived_mip_does_not_hide_a_later_one(tmp_path):
    mips = mip_chain(bumps(64, 64))
    for level, status in (1, 0), (4, 1):
        mips[level][..., :3] = 0
        write_ftex(tmp_path / "a.ftex", mips)
        assert verdict(tmp_path, ".") == (1, [("a.ftex", "mip-mismatch")])
        if not status:
            run("lint", "--write-baseline", "b.json", ".", cwd=tmp_path)
        assert verdict(tmp_path, "--baseline", "b.json", ".")[0] == status


def test_a_limit_on_loss_holds_where_source_mismatch_is_off(tmp_path):
    write_ftex(tmp_path / "a.ftex", bumps())
    options = ["--max-mean", "3", "--rule", "source-mismatch=off", "."]
    Image.fromarray(bumps(seed=4)).save(tmp_path / "a.png")
    assert verdict(tmp_path, *options) == (1, [("a.ftex", "compression-loss")])
    Image.fromarray(bumps()[::-1]).save(tmp_path / "a.png")
    assert verdict(tmp_path, *options) == (0, [])
