"""Exit statuses, configs, baselines, shards and the VRAM budget."""

import json
import os
import re
import shutil

import pytest
from projects import (
    DATA,
    SHORT_CHAIN,
    SMALL,
    TRUNCATED,
    fmat,
    lint,
    put,
    put_texture,
    sidecar,
    verdict,
)
from tools import CASES, ROOT, needs_posix, report, run


def test_exit_statuses(tmp_path):
    assert run("lint", SMALL).returncode == 0
    assert run("lint", TRUNCATED).returncode == 1
    assert run("lint", SHORT_CHAIN).returncode == 0
    assert run("lint", "--fail-on", "warning", SHORT_CHAIN).returncode == 1
    assert run("lint", tmp_path).returncode == 2
    assert run("lint", "--allow-empty", tmp_path).returncode == 0
    put(tmp_path / "a.meta.json", sidecar("a.ktx2"))
    assert run("lint", tmp_path).returncode == 1


def test_a_missing_path_does_not_stop_the_others(tmp_path):
    result = run("lint", "gone.ftex", TRUNCATED, cwd=tmp_path)
    assert result.returncode == 2
    assert "gone.ftex" in result.stderr
    assert "error[truncated]" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--rule", "mip-sise=off"], "did you mean 'mip-size'"),
        (["--explain", "vram"], "did you mean 'vram-budget'"),
        (["--rule", "mip-size"], "ID=off|note|warning|error"),
        (["--shard", "0/2"], "K/N"),
        (["--shard", "3/2"], "K/N"),
        (["--vram-budget", "3 parsecs"], "a size"),
        (["--output", "html=x"], "sarif"),
        (["--output", "json=x", "--output", "text=./x"], "twice"),
        (["--output", "json=a.meta.json"], "will not write over"),
        (["--write-baseline", "a.ftex"], "will not write over"),
        (["--baseline", "b", "--output", "json=b"], "will not write over"),
        (["--write-baseline", "b", "--shard", "1/2"], "whole run"),
        (["--baseline", "gone.json"], "gone.json"),
        (["--config", "gone.json"], "gone.json"),
    ],
)
def test_usage_errors(tmp_path, arguments, complaint):
    result = run("lint", *arguments, SMALL, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr
    assert not list(tmp_path.iterdir())


def test_the_search_skips_what_is_not_the_project_s(tmp_path):
    for folder in [".cache", "node_modules", "out", "old"]:
        put(tmp_path / folder / "a.ftex", TRUNCATED)
    put(tmp_path / ".git/a.ftex", TRUNCATED)  # not even counted
    put(tmp_path / "out/CMakeCache.txt", "")
    put(tmp_path / "art/A.FTEX", SMALL)
    status, result = report("lint", "--exclude", "old", ".", "art", "art/A.FTEX", cwd=tmp_path)
    assert (status, result["summary"]["files"], result["summary"]["skipped"]) == (0, 1, 4)


def test_paths_from_a_list(tmp_path):
    put(tmp_path / "a b.ftex", TRUNCATED)
    for names in ["\ufeffa b.ftex\r\n", "a b.ftex\0"]:
        assert run("lint", "--files-from", "-", input=names, cwd=tmp_path).returncode == 1


def test_the_documented_config(tmp_path):
    page = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    config = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    config["rules"]["mip-chain-incomplete"] = "error"
    put(tmp_path / ".ftex-lint.json", config)
    (tmp_path / "cooked").mkdir()
    for path in ["art/third_party/a.ftex", "art/a_wip.ftex"]:
        put(tmp_path / path, TRUNCATED)
    for path in ["ui/deep/a.ftex", "art/ui/a.ftex"]:
        put(tmp_path / path, SHORT_CHAIN)
    status, files = lint(tmp_path, ".")
    assert (status, list(files)) == (1, ["art/ui/a.ftex", "ui/deep/a.ftex"])
    assert files["ui/deep/a.ftex"]["role_from"] == "config"
    assert "mip-chain-incomplete" not in [f["rule"] for f in files["ui/deep/a.ftex"]["findings"]]
    assert verdict(tmp_path / "art", "a_wip.ftex", "ui")[1] == [
        ("ui/a.ftex", "mip-chain-incomplete")
    ]
    assert verdict(tmp_path, "--rule", "mip-chain-incomplete=note", "art") == (0, [])


def test_the_nearest_config_applies_unless_one_is_given(tmp_path):
    put(tmp_path / ".ftex-lint.json", {"rules": {"truncated": "off"}})
    put(tmp_path / "strict/.ftex-lint.json", {})
    put(tmp_path / "submodule/.git", "gitdir: elsewhere")
    for folder in [".", "strict", "submodule"]:
        put(tmp_path / folder / "a.ftex", TRUNCATED)
    assert verdict(tmp_path, ".") == (1, [("strict/a.ftex", "truncated")])
    assert verdict(tmp_path, "--config", ".ftex-lint.json", ".") == (0, [])


def test_the_convention_by_glob_and_by_option(tmp_path):
    put(tmp_path / ".ftex-lint.json", {"overrides": [{"files": "dx", "convention": "directx"}]})
    for folder in ["dx", "gl"]:
        put(tmp_path / folder / "a.ftex", CASES / "green-flipped/rivets.ftex")
    assert verdict(tmp_path, ".")[1] == [("gl/a.ftex", "normal-green-flipped")]
    assert verdict(tmp_path, "--convention", "any", ".")[1] == []
    assert lint(tmp_path, "dx")[1]["dx/a.ftex"]["convention"] == "directx"


def test_an_excluded_material_gives_roles_but_no_findings(tmp_path):
    put_texture(tmp_path, "a", DATA)
    put(tmp_path / "m.fmat", fmat(occlusion="A.png"))
    status, files = lint(tmp_path, "--exclude", "*.fmat", ".")
    assert (status, files["a.ftex"]["role_from"]) == (0, "material")


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ({"excludes": []}, "unknown key 'excludes'; did you mean 'exclude'?"),
        ({"overrides": [{"file": "a"}]}, "did you mean 'files'?"),
        ({"overrides": [{"role": "data"}]}, '"files"'),
        ({"rules": {"Path_Case": "off"}}, "did you mean 'path-case'?"),
        ({"rules": {"path-case": "warn"}}, "did you mean 'warning'?"),
        ({"rules": {"path-case": False}}, "off|note|warning|error"),
        ({"role": "colour"}, "did you mean 'color'?"),
        ({"exclude": ["!keep"]}, "negated"),
        ({"schema": 2}, "later release"),
        ([], "object"),
        ('{\n  // why\n  "exclude": []\n}', "line 2 is not valid JSON: a comment"),
    ],
    ids=range(11),
)
def test_a_wrong_config_is_a_usage_error(tmp_path, config, complaint):
    put(tmp_path / ".ftex-lint.json", config)
    put(tmp_path / "a.ftex", SMALL)
    result = run("lint", "a.ftex", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert ".ftex-lint.json: " in result.stderr
    assert complaint in result.stderr


def test_a_baseline_passes_old_findings_only(tmp_path):
    game = tmp_path / "game"
    put(game / "art/é.ftex", TRUNCATED)
    put(game / "art/b.meta.json", sidecar("b.ktx2"))
    assert run("lint", "--write-baseline", "ci/known.json", "art", cwd=game).returncode == 0
    lines = json.loads((game / "ci/known.json").read_text(encoding="utf-8"))["findings"]
    assert [(line["path"], line["rule"]) for line in lines] == [
        ("../art/b.meta.json", "missing-texture"),
        ("../art/é.ftex", "truncated"),
    ]
    moved = shutil.move(game, tmp_path / "moved")
    known = ["--baseline", moved / "ci/known.json"]
    assert verdict(moved / "art", *known, "é.ftex") == (0, [])
    put(moved / "art/b.ftex", TRUNCATED)
    put(moved / "art/é.ftex", CASES / "bad-header/version.ftex")
    assert verdict(moved / "art", *known, ".") == (
        1,
        [("b.ftex", "truncated"), ("é.ftex", "bad-header")],
    )
    assert report("lint", *known, moved)[1]["summary"]["mended"] == 2


def test_an_incomplete_run_leaves_the_baseline_alone(tmp_path):
    known = put(tmp_path / "known.json", "old")
    assert run("lint", "--write-baseline", known, TRUNCATED, tmp_path / "gone").returncode == 2
    assert known.read_text() == "old"


def test_the_vram_budget(tmp_path):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / "b.ftex", DATA)
    summary = report("lint", ".", cwd=tmp_path)[1]["summary"]
    assert (summary["vram_bytes"], summary["rgba8_bytes"]) == (1392 + 21872, 5460 + 87380)
    assert [item["path"] for item in summary["largest"]] == ["./b.ftex", "./a.ftex"]
    for budget in ["23264", "22.8 KiB", "1g"]:
        assert verdict(tmp_path, "--vram-budget", budget, ".") == (0, [])
    assert verdict(tmp_path, "--vram-budget", "23263", ".") == (1, [(".", "vram-budget")])


def test_shards_add_up_wherever_the_project_lies(tmp_path):
    def shards(folder):
        return [lint(folder, "--vram-budget", "1M", "--shard", f"{k}/3", ".")[1] for k in (1, 2, 3)]

    whole, parts = lint(CASES, "--vram-budget", "1M", ".")[1], shards(CASES)
    assert sum(map(len, parts)) == len(whole)
    assert parts[0] | parts[1] | parts[2] == whole
    assert min(map(len, parts)) > len(whole) / 5
    assert shards(shutil.copytree(CASES, tmp_path / "elsewhere")) == parts


def test_an_empty_shard_passes_unless_the_run_is_empty(tmp_path):
    assert [run("lint", "--shard", f"{k}/2", SMALL).returncode for k in (1, 2)] == [0, 0]
    assert run("lint", "--shard", "1/2", tmp_path).returncode == 2


def test_the_report_does_not_depend_on_threads():
    one, many = (run("lint", "--format", "json", "--jobs", n, CASES).stdout for n in (1, 7))
    assert one == many


@needs_posix
@pytest.mark.skipif(os.geteuid() == 0, reason="root can read anything")
def test_unreadable_files_and_folders(tmp_path):
    put(tmp_path / "a.ftex", SMALL)
    put(tmp_path / "b.ftex", SMALL).chmod(0)
    (tmp_path / "c").mkdir(0)
    status, result = report("lint", tmp_path)
    (tmp_path / "c").chmod(0o700)
    assert (status, result["summary"]["unreadable"], result["summary"]["textures"]) == (2, 2, 1)


def test_the_rules_page_is_current():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert run("lint", "--list-rules", "--format", "markdown").stdout == page, "run make rules-page"


def test_rules_are_listed_and_explained():
    assert re.search(r"^  path-case +error +A path", run("lint", "--list-rules").stdout, re.M)
    text = run("lint", "--explain", "role-conflict").stdout
    assert all(label in text for label in ["(error)", "Why", "Detection", "Cannot see", "Fix"])
