"""ftex-dump's page, in a real browser. Any complaint in the console fails a test."""

import base64
import io
import re
import shutil

import containers
import numpy as np
import pytest
from browser import DOWN, LEFT, RIGHT, TAB, UP
from PIL import Image
from textures import wrap_ftex
from tools import DEMO, ROOT, needs_posix, report, run

NORMAL = DEMO / "good/bricks_normal.ftex"


@pytest.fixture
def visit(browser, tmp_path):
    def opened(path, *options, dark=False):
        assert run("dump", path, "--html", tmp_path / "page.html", *options).returncode < 2
        browser.open(tmp_path / "page.html", dark)

    return opened


def pressed(browser):
    return [button.get_attribute("id") for button in browser.find_all("[aria-pressed=true]")]


def readout(browser):
    return " ".join(browser.find("#readout").text.split())


def texel_read(browser):
    return [int(part) for part in re.search(r"texel (\d+),(\d+)", readout(browser)).groups()]


def point(browser, x, y):
    browser.actions().move_to_element_with_offset(browser.find("#viewer"), x, y).perform()
    browser.settle()


def shown_texels(browser, side):
    """The middle of the viewer's canvas, at one pixel to a texel."""
    browser.press("0")
    url = browser.evaluate("document.querySelector('#viewer canvas').toDataURL()")
    canvas = Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))
    shown = np.array(canvas.crop(canvas.getbbox()).convert("RGB")).astype(int)
    assert shown.shape == (side, side, 3)
    return shown


def assert_views_equal_the_pngs(browser, folder, path, keys):
    for key, view in keys.items():
        browser.press(key)
        run("dump", path, "--view", view, "--out", folder / "view.png")
        expected = np.array(Image.open(folder / "view.png").convert("RGB"))
        assert np.abs(shown_texels(browser, 256) - expected).max() <= (view == "lit"), view


def test_normal_views_equal_the_pngs(browser, visit, tmp_path):
    path = tmp_path / "noise.ftex"
    path.write_bytes(wrap_ftex([np.random.default_rng(1).bytes(256**2)], 256, 256, "bc5_unorm"))
    visit(path)
    keys = {"n": "normal", "l": "lit", "y": "y", "z": "z", "c": "raw", "i": "invalid"}
    assert_views_equal_the_pngs(browser, tmp_path, path, keys)


def test_bc7_views_equal_the_pngs_under_any_alpha(browser, visit, tmp_path):
    path = tmp_path / "modes.ftex"
    blocks = (ROOT / "tests/data/gpu/bc7.blocks").read_bytes()
    path.write_bytes(wrap_ftex([blocks], 256, 256, "bc7_unorm"))
    visit(path)
    keys = {"c": "raw", "a": "a", "i": "invalid", "m": "modes"}
    assert_views_equal_the_pngs(browser, tmp_path, path, keys)
    assert "reserved 64" in " ".join(browser.find("#modes").text.split())
    browser.screenshot("dump-modes")


def test_the_pointer_reads_what_texel_prints(browser, visit):
    visit(NORMAL)
    point(browser, -90, 40)
    x, y = texel_read(browser)
    texel = report("dump", NORMAL, "--texel", f"{x},{y}")[1]["files"][0]["texel"]
    assert x < 128 < y
    assert "R {} G {}".format(*texel["codes"]) in readout(browser)
    assert f"{texel['vector'][2]:+.3f}" in readout(browser)
    browser.screenshot("dump-light")


def test_the_wheel_zooms_on_the_pointer_and_a_drag_pans(browser, visit):
    visit(NORMAL)
    viewer, fitted = browser.find("#viewer"), browser.find("#zoom-actual").text
    point(browser, 100, 50)
    before = texel_read(browser)
    for _ in range(4):
        browser.turn_wheel("#viewer", 100, 50, -240)
    browser.wait(lambda: int(browser.find("#zoom-actual").text[:-1]) > 8 * int(fitted[:-1]))
    point(browser, 101, 50)
    assert np.abs(np.subtract(texel_read(browser), before)).max() <= 1
    row = browser.pixels("#viewer")[50]
    assert (row[1:] == row[:-1]).all(1).mean() > 0.85, "texels are not sharp"
    browser.actions().drag_and_drop_by_offset(viewer, -300, 0).perform()
    point(browser, 100, 50)
    assert texel_read(browser)[0] > before[0] + 3
    browser.click("#zoom-fit")
    assert browser.find("#zoom-actual").text == fitted


def test_the_keyboard_reaches_everything(browser, visit):
    visit(NORMAL, "--mip", "1", "--view", "z")
    assert pressed(browser) == ["mip-1", "view-z"]
    browser.press("]]x")
    browser.press(RIGHT, RIGHT, UP)
    assert pressed(browser) == ["mip-3", "view-x"]
    assert texel_read(browser) == [18, 15]
    assert "92..165" in browser.find("#channels").text
    browser.press(TAB, LEFT, DOWN)
    if browser.evaluate("document.activeElement.id") != "light":  # a panel that scrolls is a stop
        browser.press(TAB, LEFT, DOWN)
    assert browser.find("#light-angles").text == "azimuth 125°, elevation 35°"
    browser.press("?")
    assert browser.find("#help").is_displayed()


def test_dragging_the_light_relights(browser, visit):
    visit(NORMAL, "--light", "90,30")
    from_above = shown_texels(browser, 256)
    browser.actions().drag_and_drop_by_offset(browser.find("#light"), 0, 30).perform()
    browser.settle()
    assert abs(int(browser.find("#light").get_attribute("aria-valuenow")) - 270) < 5
    assert np.corrcoef(from_above.ravel(), shown_texels(browser, 256).ravel())[0, 1] < -0.5


def test_a_lost_y_shows_in_the_scatter_and_histogram(browser, visit):
    visit(DEMO / "broken/bricks_normal.ftex", dark=True)
    scatter = browser.pixels("#scatter").astype(int)
    assert 0 < np.argwhere(scatter[..., 0] - scatter[..., 2] > 60)[:, 0].max() < 12
    histogram = browser.pixels("#histogram-green").astype(int)
    assert (
        np.argwhere(histogram[..., 1] - histogram[..., 0] > 60)[:, 1].min()
        > 0.97 * histogram.shape[1]
    )
    assert "always 255" in browser.find("#channels").text
    browser.screenshot("dump-dark")
    assert browser.pixels("header").mean() < 80
    browser.press("t")
    assert browser.pixels("header").mean() > 200


def test_a_cropped_bottom_up_texture_reads_stored_places(browser, visit, tmp_path):
    path = tmp_path / "a.ktx2"
    chains = containers.random_chains("bc5_snorm", 16, 16)
    path.write_bytes(containers.ktx2("bc5_snorm", 16, 16, chains, keys={"KTXorientation": "ru"}))
    visit(path, "--crop", "3,5,6,2", "--role", "normal")
    browser.press(UP * 2, LEFT * 6)
    assert texel_read(browser) == [3, 6]
    texel = report("dump", path, "--texel", "3,6", "--role", "normal")[1]["files"][0]["texel"]
    assert f"{texel['vector'][0]:+.3f}".replace("-", "−") in readout(browser)


def test_damage_and_shrinking_are_stated(browser, visit, tmp_path):
    path = tmp_path / "cut.ftex"
    path.write_bytes(NORMAL.read_bytes()[:83000])
    visit(path, "--max-size", "128", "--view", "invalid")
    assert "error[truncated]" in browser.find("#defects").text
    assert len(browser.find_all("nav button:disabled")) == 7
    assert "shrunk" in browser.find("#caption").text
    browser.screenshot("dump-damaged")
    browser.press("]]")
    assert pressed(browser)[0] == "mip-1" and "shrunk" not in browser.find("#caption").text


@needs_posix
def test_a_name_stays_text(browser, visit, tmp_path):
    folder = tmp_path / "<!--<script><"
    folder.mkdir()
    name = "script><b id=injected>é&amp;.ftex"
    visit(shutil.copy(NORMAL, folder / name))
    assert browser.find("h1").text == name and not browser.find_all("#injected")
