"""ftex-lint --report: its files, and its page in a browser."""

import json
import shutil

import containers
import numpy as np
import pytest
from browser import RIGHT, wait_for
from PIL import Image
from textures import bumps, mip_chain, write_ftex
from tools import CASES, DEMO, needs_posix, plain_build_only, report, run

FIRST, SECOND = "#first", "#second"
GREEN = np.uint8([0, 255, 0, 0])


def files_of(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def likeness(a, b):
    return np.corrcoef(a[..., 0].flat, b[..., 0].flat)[0, 1]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("lint-page")
    art = root / "art"
    shutil.copytree(DEMO / "project", art)
    for case in "green-flipped", "mip-zeroed", "mip-chain-incomplete":
        shutil.copytree(CASES / case, art / case)
    shutil.copy(DEMO / "broken/rivets_normal.ftex", art / "cut.ftex")
    master = np.tile(bumps(256, 256), (2, 8, 1))
    write_ftex(art / "stale_normal.ftex", master)
    master[300:324, 1500:1524] = [200, 90, 225, 255]
    Image.fromarray(master[..., :3]).save(art / "stale_normal.png", compress_level=1)
    status, printed = report("lint", "art", "--report", "out", cwd=root)
    assert status == 1 and json.loads((root / "out/report.json").read_bytes()) == printed
    return root


@pytest.fixture
def visit(browser, root):
    def opened(name="", **options):
        browser.open(root / "out/index.html", address=f"#{name}", **options)

    return opened


def test_findings_are_grouped_by_cause_worst_first(browser, visit, root):
    visit()
    rules = browser.texts("#list .label")
    assert rules[-1] == "mip-chain-incomplete" and len(rules) == len(set(rules))
    assert browser.texts("#list .count.bad")[0] == "2"
    assert set(rules) == set(
        json.loads((root / "out/report.json").read_bytes())["summary"]["rules"]
    )
    for name in browser.texts("#list .title"):
        assert browser.text("#path") == name and browser.text("#looks").endswith(".")
        assert browser.text("#message") == "" and browser.text("#fix")
        browser.press("j")
    browser.find("#filter").send_keys("flipped")
    assert browser.texts("#list .label") == ["normal-green-flipped"]


def test_a_flipped_green_is_lit_as_it_is_and_as_it_should_be(browser, visit, root, tmp_path):
    visit("art/green-flipped/bricks.ftex@normal-green-flipped")
    assert browser.texts("figcaption b") == ["As it is", "As it should be"]
    assert "--unsafe-fixes" in browser.text("#fix")
    browser.screenshot("lint-flipped")
    browser.press("0")
    mended = shutil.copy(root / "art/green-flipped/bricks.ftex", tmp_path)
    for figure in FIRST, SECOND:
        run("dump", mended, "--view", "lit", "--out", tmp_path / "lit.png")
        expected = np.array(Image.open(tmp_path / "lit.png"))
        assert np.abs(browser.drawn(figure)[..., 0] - expected).max() <= 3
        run("lint", "--fix", "--unsafe-fixes", mended)


def test_a_directx_project_is_lit_as_directx(browser, tmp_path):
    drawn = {}
    for wanted, image in ("opengl", bumps() ^ GREEN), ("directx", bumps()):
        path = tmp_path / "wall_normal.png"
        Image.fromarray(image).save(path)
        run("lint", path, "--convention", wanted, "--report", tmp_path / "out")
        browser.open(tmp_path / "out/index.html")
        drawn[wanted] = browser.drawn(FIRST), browser.drawn(SECOND)
    assert "green down" in browser.text("#caption")
    height = min(len(sides[0]) for sides in drawn.values())
    assert likeness(drawn["opengl"][1][:height], drawn["directx"][1][:height]) > 0.99
    assert likeness(*drawn["directx"]) < 0


def test_each_kind_of_remedy_has_its_picture(browser, visit):
    visit("art/bricks_normal.ftex@normal-y-constant", dark=True)
    assert browser.texts("figcaption b") == ["As it is", "Its source image"]
    assert browser.drawn(SECOND)[..., 0].std() > 1.5 * browser.drawn(FIRST)[..., 0].std()
    browser.screenshot("lint-dark")

    browser.click("#list [href$=srgb-linear-data]")
    assert "as sampled" in browser.text("#first figcaption")
    assert browser.drawn(FIRST)[..., 1].mean() < browser.drawn(SECOND)[..., 1].mean() - 20

    browser.click("#list [href*=mip-zeroed]")
    assert "mip 1" in browser.text("#first figcaption")
    assert browser.drawn(FIRST)[..., 0].std() == 0 and browser.drawn(SECOND)[..., 0].std() > 20

    browser.click("#list [href$=truncated]")
    assert "cut off" in browser.go_to(0, 255)


def test_a_small_fault_in_a_large_texture_is_seen_at_texel_size(browser, visit):
    visit("art/stale_normal.ftex@source-mismatch")
    assert "shrunk" in browser.text("#caption")
    browser.click("#next-place")
    readout = browser.text("#readout")
    assert "texel 151" in readout and "R 200 G 90" in readout and "average" not in readout


def test_the_table_has_every_texture_and_sorts(browser, visit, root):
    files = json.loads((root / "out/report.json").read_bytes())["files"]
    visit()
    browser.click("#tab-textures")
    assert sorted(browser.texts("#rows td:first-child")) == sorted(f["path"] for f in files)
    browser.click("#sort-vram")
    first = browser.text("#rows tbody tr")
    assert "stale_normal.ftex source-mismatch normal bc5_unorm 2048×512 1.3 MiB OpenGL" in first
    browser.click("#sort-loss")
    assert browser.texts("#rows td:first-child")[0] == "art/bricks_normal.ftex"
    browser.click("#sort-loss")
    browser.reload()
    losses = browser.texts("#rows td:last-child")
    assert "°" in [loss for loss in losses if loss][-1] and losses[0] and not losses[-1]
    browser.resize(960)
    assert browser.is_whole_on_screen("#rows th")
    browser.screenshot("lint-table")
    browser.find("#textures input").send_keys("cut")
    browser.click("#rows td a")
    wait_for(lambda: browser.text("#path") == "art/cut.ftex")
    assert browser.drawn().any()


def test_a_link_to_an_absent_finding_opens_no_other(browser, visit):
    visit("art/gone.ftex@truncated", width=390)
    assert "no such finding" in browser.text("#message")
    assert not browser.find_all("figure:not([hidden]), #list [aria-current]")
    browser.click("#list a")
    browser.press(RIGHT)
    assert browser.is_whole_on_screen("#readout span")
    browser.screenshot("lint-390")


def test_a_clean_run_opens_on_the_table(browser, tmp_path):
    assert run("lint", DEMO / "good", "--report", tmp_path).returncode == 0
    browser.open(tmp_path / "index.html")
    assert browser.text("#summary") == "no findings" and len(browser.texts("#rows tbody tr")) == 4


@needs_posix
def test_names_stay_text_and_what_was_not_read_is_listed(browser, tmp_path):
    name = "<img src=x onerror=alert(1)>%41?#@\"'<!--<script>.ftex"
    shutil.copy(DEMO / "broken/bricks_normal.ftex", tmp_path / name)
    assert run("lint", name, "gone.ftex", "--report", "out", cwd=tmp_path).returncode == 2
    browser.open(tmp_path / "out/index.html")
    assert browser.texts("#list .title") == ["gone.ftex", name]
    browser.press("j")
    browser.reload()
    assert browser.text("#path") == name and browser.drawn().any()


def test_the_report_is_the_same_for_any_jobs_and_under_a_dry_run(root):
    expected = files_of(root / "out")
    run("lint", "art", "--report", "one", "--jobs", "1", cwd=root)
    assert files_of(root / "one") == expected
    run("lint", "art", "--report", "dry", "--fix", "--dry-run", cwd=root)
    assert files_of(root / "dry/pictures") == files_of(root / "out/pictures")


def test_a_report_replaces_only_an_earlier_report(tmp_path):
    run("lint", DEMO / "broken", "--report", tmp_path)
    assert len(files_of(tmp_path / "pictures")) == 3
    (tmp_path / "pictures/mine.js").write_text("mine")
    assert run("lint", DEMO / "good", "--report", tmp_path).returncode == 0
    assert list(files_of(tmp_path / "pictures")) == ["mine.js"]
    (tmp_path / "index.html").write_text("mine")
    assert run("lint", DEMO / "good", "--report", tmp_path).returncode == 2
    assert (tmp_path / "index.html").read_text() == "mine"


@needs_posix
@plain_build_only
def test_thousands_of_textures_make_a_small_report_that_loads_lazily(browser, tmp_path):
    """At full size, these grainy pictures would take 300 MB."""
    image = bumps(512, 512) ^ GREEN
    image[..., :2] ^= np.random.default_rng(1).integers(0, 8, (512, 512, 2), np.uint8)
    mips = mip_chain(image)
    faulty, sound = tmp_path / "faulty.dds", write_ftex(tmp_path / "sound.ftex", bumps(16, 16))
    faulty.write_bytes(
        containers.dds("rg8_unorm", 512, 512, [[mip[..., :2].tobytes() for mip in mips]])
    )
    (tmp_path / "art").mkdir()
    for i in range(5000):
        model = sound if i % 10 else faulty
        (tmp_path / f"art/{i}_normal{model.suffix}").hardlink_to(model)
    run("lint", "art", "--convention", "opengl", "--report", "out", cwd=tmp_path)
    assert sum(path.stat().st_size for path in (tmp_path / "out").rglob("*")) < 100e6
    browser.open(tmp_path / "out/index.html")
    assert len(browser.texts("#list a")) == 500
    browser.press("k", "j")
    assert browser.drawn(SECOND).any()
    browser.click("#tab-textures")
    assert "5,000 textures" in browser.text("#textures .bar")
    made = len(browser.texts("#rows tbody tr"))
    assert made < 500
    browser.evaluate("rows.scrollTo(0, rows.scrollHeight)")
    wait_for(lambda: len(browser.texts("#rows tbody tr")) > made)
