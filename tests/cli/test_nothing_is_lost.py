"""Slips on the command line and in a project that must not cost a file, or pass unseen."""

import shutil

import pytest
from tools import CASES, DEMO, needs_posix, report, rules, run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(CASES / "clean-project/bricks", tmp_path / "assets")


def test_a_preview_replaces_a_preview_but_not_the_source_image(project):
    before, arguments = contents(project), (project / "tex1.ftex", "--out", project / "tex1.png")
    assert run("dump", *arguments).returncode == 2
    assert run("dump", project / "tex1.ftex", "--out", project / "tex0.png").returncode == 2
    assert contents(project) == before
    (project / "tex1.png").unlink()
    assert [run("dump", *arguments).returncode for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("victim", ["tex1.ftex", "tex1.png"])
def test_a_diff_report_replaces_no_asset(project, victim):
    before = contents(project)
    assert run("diff", project, project, "--output", f"json={project / victim}").returncode == 2
    assert contents(project) == before


def test_what_one_side_skips_is_not_pruned(tmp_path):
    for side in ("golden", "new"):
        shutil.copytree(DEMO / "good", tmp_path / side)
        shutil.copytree(DEMO / "good", tmp_path / side / "sub")
    (tmp_path / "new/sub/CMakeCache.txt").touch()
    before = contents(tmp_path)
    options = ("--exclude", "new/bricks_*", "--update", "--prune")
    status, result = report("diff", "golden", "new", *options, cwd=tmp_path)
    assert (status, result["summary"]["same"], len(result["pairs"])) == (0, 5, 5)
    assert contents(tmp_path) == before


@needs_posix
def test_nothing_outside_the_golden_tree_is_pruned(tmp_path):
    for side in ("golden", "new", "other"):
        shutil.copytree(DEMO / "good", tmp_path / side)
    (tmp_path / "golden/link").symlink_to("../other")
    before = contents(tmp_path / "other")
    assert run("diff", "golden", "new", "--update", "--prune", cwd=tmp_path).returncode == 2
    assert contents(tmp_path / "other") == before


def test_a_sidecar_that_leads_to_another_texture(project):
    sidecar = project / "tex2.meta.json"
    sidecar.write_text(sidecar.read_text().replace("tex2.ktx2", "tex0.ktx2"))
    assert "sidecar-mismatch" in rules(project)
