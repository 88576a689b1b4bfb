"""Slips on the command line and in a project that must not cost a file, or pass unseen."""

import os
import shutil
import stat
from pathlib import Path

import numpy as np
import pytest
from containers import dds, patch
from textures import bumps, encode, write_ftex
from tools import CASES, DEMO, needs_posix, report, rules, run

WALL = "bricks_normal.ftex"
GOOD, Y_LOST = ((DEMO / kind / WALL).read_bytes() for kind in ("good", "broken"))
OTHER = (DEMO / "good/rivets_normal.ftex").read_bytes()


@pytest.fixture
def plant(tmp_path, monkeypatch):
    """Writes files in the working folder. Bytes make a file, and a string a link."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(content) if isinstance(content, str) else path.write_bytes(content)

    return write


def update(*options):
    return run("diff", "golden", "new", "--update", *options)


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


@pytest.mark.parametrize("victim", ["tex1.ftex", "tex1.png", "model.bin"])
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


@needs_posix
@pytest.mark.parametrize("name", ["b", "b.old"])
def test_a_link_that_leads_nowhere_prunes_nothing(plant, tmp_path, name):
    goldens = dict.fromkeys(["golden/a.ftex", "golden/gone.ftex", f"golden/{name}/b.ftex"], GOOD)
    plant({**goldens, "new/a.ftex": GOOD, f"new/{name}": "../unmounted"})
    before = contents(tmp_path)
    result = update("--prune")
    assert (result.returncode, f"new/{name}" in result.stderr) == (2, True)
    assert contents(tmp_path) == before


@needs_posix
def test_a_link_that_leads_nowhere_stops_the_gate_unless_it_cannot_hide_a_texture(plant):
    plant({"new/a.ftex": GOOD, "new/compile_commands.json": "build/a.json", "new/.#a": "lock"})
    assert run("lint", "new").returncode == 0
    plant({"new/b": "../unmounted"})
    for tool in "lint", "dump":
        result = run(tool, "new")
        assert (result.returncode, "new/b: the link leads nowhere" in result.stderr) == (2, True)
    assert run("lint", "new", "--exclude", "b").returncode == 0


@needs_posix
@pytest.mark.parametrize("part", ["icons", "ui"], ids=["the part first", "the whole first"])
def test_each_linked_folder_is_searched_once(plant, part):
    plant({"x/ui/a.ftex": GOOD, "x/world/b.ftex": GOOD, "golden/keep": b""})
    plant({f"new/{part}": "../x/ui", "new/shared": "../x", "x/ui/up": "..", "new/up": ".."})
    for tool, paths, key in ("lint", ["new"], "files"), ("diff", ["golden", "new"], "pairs"):
        found = [entry["path"] for entry in report(tool, *paths)[1][key]]
        assert [os.path.basename(path) for path in found] == ["a.ftex", "b.ftex"]
        assert found[1].endswith("shared/world/b.ftex")


@needs_posix
@pytest.mark.parametrize(
    "link", [{"golden/b": "../other"}, {"golden/b/b.ftex": "../../other/b.ftex"}]
)
def test_an_update_that_a_link_leads_away_writes_and_prunes_nothing(plant, tmp_path, link):
    plant({"other/b.ftex": GOOD, "new/b/b.ftex": OTHER, "golden/gone.ftex": GOOD, **link})
    before = contents(tmp_path)
    result = update("--prune")
    assert (result.returncode, "outside golden" in result.stderr) == (2, True)
    assert contents(tmp_path) == before and (tmp_path / next(iter(link))).is_symlink()


@needs_posix
def test_a_linked_golden_stays_a_link_and_keeps_its_mode(plant, tmp_path):
    plant({"golden/.store/1": GOOD, "golden/a.ftex": ".store/1", "new/a.ftex": OTHER})
    stored = tmp_path / "golden/.store/1"
    stored.chmod(0o640)
    assert update().returncode == 0
    assert (tmp_path / "golden/a.ftex").is_symlink() and stored.read_bytes() == OTHER
    assert stat.S_IMODE(stored.stat().st_mode) == 0o640


@needs_posix
@pytest.mark.parametrize(
    ("new", "status", "kept"),
    [
        ({"a": OTHER, "b": GOOD}, 2, GOOD),
        ({"a": GOOD}, 2, GOOD),
        ({"a": OTHER, "b": OTHER}, 0, OTHER),
    ],
    ids=["one changed", "the target removed", "both changed alike"],
)
def test_a_golden_that_two_names_share(plant, tmp_path, new, status, kept):
    plant({"golden/a.ftex": "b.ftex", "golden/b.ftex": GOOD})
    plant({f"new/{stem}.ftex": data for stem, data in new.items()})
    assert update("--prune").returncode == status
    assert (tmp_path / "golden/a.ftex").read_bytes() == kept


@needs_posix
def test_a_linked_baseline_stays_a_link(plant, tmp_path):
    plant({f"new/{WALL}": Y_LOST})
    assert (
        run(
            "lint", ".", "--write-baseline", "stored.json", "--exclude", "new", "--allow-empty"
        ).returncode
        == 0
    )
    plant({"baseline.json": "stored.json"})
    assert run("lint", "new", "--write-baseline", "baseline.json").returncode == 0
    assert (tmp_path / "baseline.json").is_symlink()
    assert WALL in (tmp_path / "stored.json").read_text()


@pytest.mark.parametrize("name", [WALL, "bricks_orm.ftex"])
def test_a_known_mistake_is_accepted_only_by_force(plant, tmp_path, name):
    good, broken = ((DEMO / kind / name).read_bytes() for kind in ("good", "broken"))
    plant({f"golden/{name}": good, f"new/{name}": broken})
    result = update()
    assert (result.returncode, "1 needs --force" in result.stdout) == (1, True)
    assert (tmp_path / "golden" / name).read_bytes() == good
    assert update("--force").returncode == 0
    plant({f"new/{name}": good})
    assert update().returncode == 0  # mending it is no mistake
    assert (tmp_path / "golden" / name).read_bytes() == good


@pytest.mark.parametrize("case", ["added", "lost", "flipped"])
def test_a_mistake_in_a_later_layer_needs_force(plant, case):
    def array(*layers):
        return dds("bc5_unorm", 128, 128, [[encode(layer, "bc5_unorm")] for layer in layers])

    green = np.uint8([0, 255, 0, 0])
    faulty = bumps() ^ green if case == "flipped" else bumps() | green
    plant(
        {f"golden/{WALL}": GOOD, f"new/{WALL}": GOOD, "new/a_n.dds": array(bumps(seed=2), faulty)}
    )
    if case != "added":
        plant({"golden/a_n.dds": array(bumps(seed=3), bumps())})
    assert "1 needs --force" in update().stdout


def test_a_lost_y_needs_force_even_in_another_picture_of_another_size(plant, tmp_path):
    plant({f"golden/{WALL}": GOOD, f"new/{WALL}": b""})
    repainted = bumps(64, 64, seed=3)
    repainted[..., 1] = 255
    write_ftex(tmp_path / "new" / WALL, repainted)
    assert update().returncode == 1
    assert (tmp_path / "golden" / WALL).read_bytes() == GOOD


@pytest.mark.parametrize(
    ("name", "data"),
    [("new/renamed.ftex", GOOD[:999]), (f"new/{WALL}", Y_LOST)],
    ids=["damaged", "withheld"],
)
def test_nothing_is_pruned_while_a_new_texture_is_refused(plant, tmp_path, name, data):
    plant({"golden/old.ftex": GOOD, f"golden/{WALL}": GOOD, f"new/{WALL}": GOOD, name: data})
    before = contents(tmp_path)
    result = update("--prune")
    assert (result.returncode, "nothing is pruned" in result.stderr) == (1, True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["index.html", "report.json"])
def test_a_report_replaces_nothing_of_anybody_elses(plant, tmp_path, name):
    plant({f"site/{name}": b"<title>Our game</title>"})
    before = contents(tmp_path)
    result = run("diff", DEMO / "good", DEMO / "broken", "--report", "site")
    assert (result.returncode, name in result.stderr) == (2, True)
    assert contents(tmp_path) == before


def test_a_report_keeps_nothing_of_an_earlier_run(plant, tmp_path):
    plant({"golden/a.ftex": GOOD, "golden/sub/b.ftex": GOOD})
    plant({"new/a.ftex": Y_LOST, "new/sub/b.ftex": Y_LOST})
    run("diff", "golden", "new", "--report", "out")
    plant(
        {"new/sub/b.ftex": GOOD, "out/pairs/notes.png": b"mine", "fresh/pairs/notes.png": b"mine"}
    )
    for folder in "out", "fresh":
        assert run("diff", "golden", "new", "--report", folder).returncode == 1
    used, fresh = (
        {p.relative_to(top) for p in top.rglob("*")}
        for top in (tmp_path / "out", tmp_path / "fresh")
    )
    assert used == fresh and (tmp_path / "out/pairs/notes.png").exists()


@needs_posix
def test_a_killed_runs_temporary_files_are_cleared_and_a_living_ones_are_not(plant, tmp_path):
    import fcntl

    names = [".ftex-1-0.tmp", ".ftex-2-0.tmp", ".ftex-notes.tmp"]
    plant({"new/a.ftex": GOOD, **{f"golden/{name}": b"half" for name in names}})
    with open(f"golden/{names[1]}") as living:
        fcntl.flock(living, fcntl.LOCK_EX)
        assert update().returncode == 0
    assert sorted(os.listdir("golden")) == [*names[1:], "a.ftex"]


def test_a_renamed_map_that_lost_y_does_not_cost_its_golden(plant):
    plant({"golden/a_normal.ftex": GOOD, "new/b_normal.ftex": Y_LOST})
    assert update("--prune").returncode == 1
    assert os.listdir("golden") == ["a_normal.ftex"]
    write_ftex(
        Path("new/b_normal.ftex"), bumps() * np.uint8([1, 0, 1, 1]) + np.uint8([0, 128, 0, 0])
    )
    assert update("--prune").returncode == 0
    assert os.listdir("golden") == ["b_normal.ftex"]


def test_a_glob_after_export_replaces_no_texture(plant):
    plant({"a.ftex": GOOD, "b.ftex": OTHER})
    assert run("dump", "--export", "a.ftex", "b.ftex").returncode == 2
    assert Path("a.ftex").read_bytes() == GOOD
    assert run("dump", "--export", "a.ftex", "--as", "bc5_unorm", "b.ftex").returncode == 0


def test_a_baseline_replaces_only_a_baseline(plant):
    merged = b'<<<<<<< ours\n{"schema":1,"findings":[\n=======\n'
    plant({"a.ftex": GOOD, "package.json": b'{"name": "mine"}', "merged.json": merged})
    assert run("lint", "--write-baseline", "package.json", ".").returncode == 2
    assert Path("package.json").read_bytes() == b'{"name": "mine"}'
    assert run("lint", "--write-baseline", "merged.json", ".").returncode == 0


# Each replaces kept/a.ftex, which is tagged sRGB by mistake.
REPLACEMENTS = {
    "fix": ("lint", "kept", "--fix", "--role", "data"),
    "update": ("diff", "kept", "new", "--update"),
    "export": ("dump", "new/a.ftex", "--export", "kept/a.ftex", "--as", "bc7_unorm"),
}
LINEAR = (DEMO / "good/bricks_orm.ftex").read_bytes()
SRGB = patch(LINEAR, {8: 1})


@pytest.fixture
def kept(plant):
    plant({"kept/a.ftex": SRGB, "new/a.ftex": LINEAR})
    return Path("kept/a.ftex")


@pytest.mark.parametrize("how", REPLACEMENTS)
@pytest.mark.parametrize("obstacle", ["read-only", "hard links"])
def test_a_read_only_or_linked_file_is_not_replaced(kept, how, obstacle):
    kept.chmod(0o444) if obstacle == "read-only" else os.link(kept, "twin.bin")
    result = run(*REPLACEMENTS[how])
    assert result.returncode != 0 and obstacle in result.stdout + result.stderr
    assert kept.read_bytes() == SRGB and os.listdir("kept") == ["a.ftex"]


@needs_posix
@pytest.mark.parametrize("how", REPLACEMENTS)
def test_a_replaced_file_keeps_its_owner_mode_and_attributes(kept, how):
    try:
        os.setxattr(kept, "user.studio.review", b"approved")
    except (AttributeError, OSError):
        pytest.skip("no extended attributes here")
    if os.geteuid() == 0:
        os.chown(kept, 1234, 5678)
    kept.chmod(0o2750)
    before = kept.stat()
    assert run(*REPLACEMENTS[how]).returncode == 0
    after = kept.stat()
    assert kept.read_bytes() == LINEAR and os.getxattr(kept, "user.studio.review") == b"approved"
    assert (after.st_uid, after.st_gid) == (before.st_uid, before.st_gid)
    assert after.st_mode == before.st_mode
