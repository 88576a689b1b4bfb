"""ftex-diff --report: its files, and its page in a browser."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image
from textures import bumps, picture, write_ftex
from tools import needs_posix, report, run

FIRST, SECOND, HEAT = "#first .viewer", "#second .viewer", "#heat .viewer"


def flipped(image):
    return image ^ np.uint8([0, 255, 0, 0])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("report")
    wide = bumps(2048, 320)
    edited = wide.copy()
    edited[100:108, 1500:1508, 0] = 250
    pairs = {
        "edit.ftex": (wide, edited, "bc5_unorm"),
        "walls/flip #1.ftex": (bumps(), flipped(bumps()), "bc5_unorm"),
        "paint.ftex": (picture(), picture() | np.uint8([0, 0, 7, 0]), "bc7_srgb"),
        "same.ftex": (bumps(), bumps(), "bc5_unorm"),
    }
    for name, (golden, new, fmt) in pairs.items():
        write_ftex(root / "golden" / name, golden, fmt)
        write_ftex(root / "new" / name, new, fmt)
    write_ftex(root / "new/added.ftex", bumps(32, 16))
    (root / "new/cut.ftex").write_bytes(b"FTEX")
    _, printed = report("diff", root / "golden", root / "new", "--report", root / "out")
    assert json.loads((root / "out/report.json").read_bytes()) == printed
    return root / "out"


def listed(browser):
    return browser.evaluate(
        "[...document.querySelectorAll('#pairs > a:not([hidden])')].map(a => a.firstChild.data)"
    )


def choose(browser, name):
    browser.find_all("#pairs > a")[listed(browser).index(name)].click()
    browser.wait(lambda: browser.find("#path").text == name)
    browser.settle()


def middle(pixels, across=0.5):
    y, x = pixels.shape[0] // 2, int(pixels.shape[1] * across)
    return pixels[y - 20 : y + 20, x - 20 : x + 20].astype(int)


def test_heat_maps_mark_the_change_above_a_labelled_scale(folder):
    heat = np.array(Image.open(folder / "pairs/edit.ftex/mip0.png"))
    rows, columns = np.nonzero(heat[:320].any(2))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (100, 107, 1500, 1507)
    assert len(np.unique(heat[320:].reshape(-1, 3), axis=0)) == 12  # ten steps, paper and ink
    assert not (folder / "pairs/same.ftex").exists()


def test_the_scale_is_fixed(tmp_path):
    flat = np.full((8, 8, 4), 128, np.uint8)
    for name, code in ("three", 135), ("twenty", 172):
        write_ftex(tmp_path / f"golden/{name}.ftex", flat)
        write_ftex(tmp_path / f"new/{name}.ftex", np.where([1, 0, 0, 0], np.uint8(code), flat))
    run("diff", tmp_path / "golden", tmp_path / "new", "--report", tmp_path / "out")
    for name, color in ("three", (0xAB, 0x30, 0x70)), ("twenty", (0xFB, 0xA4, 0x0F)):
        assert Image.open(tmp_path / f"out/pairs/{name}.ftex/mip0.png").getpixel((9, 9)) == color


def test_a_report_that_cannot_be_written_is_trouble(folder):
    golden = folder.parent / "golden"
    assert run("diff", golden, golden, "--report", golden / "same.ftex/out").returncode == 2


def test_pairs_are_listed_worst_first_and_can_be_filtered(browser, folder):
    browser.open(folder / "index.html")
    names = ["cut.ftex", "walls/flip #1.ftex", "paint.ftex", "edit.ftex", "added.ftex"]
    assert listed(browser) == names
    assert "truncated" in browser.find("#evidence").text
    for name in names[1:]:
        browser.press("j")
        assert browser.find("#path").text == name
        browser.screenshot("diff-" + name[:4])
    browser.find("#filter").send_keys("green")
    assert listed(browser) == ["walls/flip #1.ftex"]


def test_side_by_side_swipe_and_blink(browser, folder):
    browser.open(folder / "index.html", dark=True)
    choose(browser, "walls/flip #1.ftex")
    golden, new = middle(browser.pixels(FIRST)), middle(browser.pixels(SECOND))
    assert np.corrcoef(golden[..., 1].flat, new[..., 1].flat)[0, 1] < -0.8
    assert middle(browser.pixels(HEAT)).any()

    browser.click("[value=swipe]")
    split = browser.pixels(FIRST)
    browser.screenshot("diff-swipe")
    sides = []
    for position in 1, 0:
        browser.evaluate(f"(swipe.value = {position}, swipe.oninput())")
        sides.append(browser.pixels(FIRST))
    assert (middle(split, 0.45) == middle(sides[0], 0.45)).all()
    assert (middle(split, 0.55) == middle(sides[1], 0.55)).all()
    assert (middle(sides[0]) != middle(sides[1])).any()

    browser.click("[value=blink]")
    for caption in "New", "Golden":
        browser.wait(lambda c=caption: browser.find("#first figcaption").text.startswith(c))


def test_lit_view_and_mip_choice(browser, folder):
    browser.open(folder / "index.html")
    choose(browser, "walls/flip #1.ftex")
    browser.click("[value=lit]")
    lit = middle(browser.pixels(FIRST))
    assert (lit[..., 0] == lit[..., 2]).all()
    assert lit.std() > 5
    browser.screenshot("diff-lit")
    browser.find_all("#mip option")[-1].click()
    browser.settle()
    assert middle(browser.pixels(FIRST)).std() == 0  # one texel
    assert "(limit 0)" in browser.find("#mips tr[aria-current]").get_attribute("textContent")


def test_the_worst_texel_of_a_large_mip_is_shown_exactly(browser, folder):
    browser.open(folder / "index.html")
    choose(browser, "edit.ftex")
    browser.click("#worst")
    assert "close-up" in browser.find("#mip option:checked").text
    readout = browser.find("#readout").text
    assert readout.startswith("150")
    assert "new 250 " in readout
    browser.screenshot("diff-worst")


def test_a_clean_run_says_so(browser, folder, tmp_path):
    golden = folder.parent / "golden"
    assert run("diff", golden, golden, "--report", tmp_path).returncode == 0
    browser.open(tmp_path / "index.html")
    assert browser.find("#nothing").text == "No texture changed."


@needs_posix
def test_names_stay_text(browser, tmp_path):
    name = "<img src=x onerror=alert(1)>`${x}%41?\"'</script>.ftex"
    write_ftex(tmp_path / "golden" / name, bumps(16, 16))
    write_ftex(tmp_path / "new" / name, bumps(16, 16, seed=2))
    run("diff", tmp_path / "golden", tmp_path / "new", "--report", tmp_path / "out")
    browser.open(tmp_path / "out/index.html")
    assert browser.find("#path").text == name
    assert middle(browser.pixels(HEAT)).any()


def test_a_thousand_pairs_load_one_at_a_time(browser, tmp_path):
    for side, image in ("golden", bumps(8, 8)), ("new", flipped(bumps(8, 8))):
        first = write_ftex(tmp_path / side / "000.ftex", [image])
        for i in range(1, 1000):
            shutil.copy(first, first.with_stem(f"{i:03}"))
    run("diff", tmp_path / "golden", tmp_path / "new", "--report", tmp_path / "out")
    assert (tmp_path / "out/index.html").stat().st_size < 500_000
    browser.open(tmp_path / "out/index.html")
    assert len(listed(browser)) == 1000
    choose(browser, "999.ftex")
    assert middle(browser.pixels(HEAT)).any()
