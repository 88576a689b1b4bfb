"""ftex-dump's page, in a real browser. Any complaint in the console fails a test."""

import json
import re
import shutil

import containers
import jsonschema
import numpy as np
import pytest
from browser import DOWN, ENTER, ESCAPE, LEFT, RIGHT, TAB, UP, wait_for
from models import Model, png, sheet
from PIL import Image
from projects import put
from textures import bumps, mip_chain, wrap_ftex, write_ftex
from tools import DEMO, ROOT, needs_posix, report, run

NORMAL = DEMO / "good/bricks_normal.ftex"
SCHEMA = json.loads((ROOT / "docs/ftex-dump.schema.json").read_bytes())
VIEWER = "#first .viewer"


@pytest.fixture
def visit(browser, tmp_path):
    def opened(path, *options, dark=False):
        assert run("dump", path, "--html", tmp_path / "page.html", *options).returncode < 2
        browser.open(tmp_path / "page.html", dark)

    return opened


def pressed(browser):
    buttons = browser.find_all("[aria-pressed=true]")
    return [button.get_attribute("id") for button in buttons if button.is_displayed()]


def texel_read(browser):
    return [int(at) for at in re.search(r"texel (\d+),(\d+)", browser.text("#readout")).groups()]


def shown_texels(browser, side, keys=""):
    """The picture at one pixel to a texel."""
    browser.press(f"{keys}0")
    shown = browser.drawn()[..., :3]
    assert shown.shape == (side, side, 3)
    return shown


def count_of(color, pixels):
    return (pixels[..., :3] == color).all(2).sum()


def assert_views_equal_the_pngs(browser, folder, path, keys):
    for key, view in keys.items():
        run("dump", path, "--view", view, "--out", folder / "view.png")
        expected = np.array(Image.open(folder / "view.png").convert("RGB"))
        assert np.abs(shown_texels(browser, 256, key) - expected).max() <= (view == "lit"), view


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
    assert "reserved 64" in browser.text("#mode-counts")
    browser.screenshot("dump-modes")


def test_the_pointer_reads_what_texel_prints(browser, visit):
    visit(NORMAL)
    browser.point(VIEWER, -90, 40)
    x, y = texel_read(browser)
    texel = report("dump", NORMAL, "--texel", f"{x},{y}")[1]["files"][0]["texel"]
    assert x < 128 < y
    assert "R {} G {}".format(*texel["codes"]) in browser.text("#readout")
    assert f"{texel['vector'][2]:+.3f}" in browser.text("#readout")
    assert "green up (OpenGL)" in browser.text("#badges")
    browser.screenshot("dump-light")


def test_the_wheel_zooms_on_the_pointer_and_a_drag_pans(browser, visit):
    visit(NORMAL)
    fitted = browser.text("#zoom-actual")
    browser.point(VIEWER, 100, 50)
    before = texel_read(browser)
    for _ in range(4):
        browser.turn_wheel(VIEWER, 100, 50, -240)
    wait_for(lambda: int(browser.find("#zoom-actual").text[:-1]) > 8 * int(fitted[:-1]))
    browser.point(VIEWER, 101, 50)
    assert np.abs(np.subtract(texel_read(browser), before)).max() <= 1
    row = browser.pixels(VIEWER)[50]
    assert (row[1:] == row[:-1]).all(1).mean() > 0.85, "texels are not sharp"
    browser.drag(VIEWER, -300, 0)
    browser.point(VIEWER, 100, 50)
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
    browser.click("#view-lit")
    browser.press(RIGHT)
    assert texel_read(browser) == [19, 15], "arrow keys stop after a click on a button"
    browser.evaluate("document.querySelector('#first .viewer').focus()")
    browser.press(TAB, LEFT, DOWN)
    assert browser.find("#light").get_attribute("aria-valuetext") == "azimuth 125°, elevation 35°"
    assert texel_read(browser) == [19, 15]
    for modifiers, mip in (3, "mip-4"), (1, "mip-5"), (2, "mip-5"):  # AltGr, Option, Ctrl
        press = {"type": "keyDown", "key": "]", "modifiers": modifiers}
        browser.driver.execute_cdp_cmd("Input.dispatchKeyEvent", press)
        assert pressed(browser)[0] == mip
    browser.press("?")
    assert browser.find("#help").is_displayed()


def test_dragging_the_light_relights(browser, visit):
    visit(NORMAL, "--light", "90,30")
    from_above = shown_texels(browser, 256)
    assert "Lit from the top. If bumps look like dents" in browser.text("#caption")
    browser.drag("#light", 0, 26)
    assert "Lit from the bottom" in browser.text("#caption")
    assert "dents" not in browser.text("#caption")
    assert abs(int(browser.find("#light").get_attribute("aria-valuenow")) - 270) < 5
    assert np.corrcoef(from_above.ravel(), shown_texels(browser, 256).ravel())[0, 1] < -0.5


def test_a_green_down_map_can_be_lit_as_directx(browser, visit, tmp_path):
    path = write_ftex(tmp_path / "down.ftex", bumps() ^ np.uint8([0, 255, 0, 0]))
    run(
        "dump",
        write_ftex(tmp_path / "up.ftex", bumps()),
        "--view",
        "lit",
        "--out",
        tmp_path / "up.png",
    )
    visit(path, "--view", "y")
    assert "white leans down" in browser.text("#caption")
    browser.press("d")
    assert pressed(browser)[1:] == ["view-lit", "green-down"] and "green=down" in browser.address
    expected = np.array(Image.open(tmp_path / "up.png").convert("RGB"))
    assert np.abs(shown_texels(browser, 128) - expected).mean() < 1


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
    scopes = dict(
        zip(["scatter", "normals", "channels"], browser.texts("aside h2 > span")[:3], strict=True)
    )
    assert scopes == {"scatter": "the crop only", "normals": "whole mip", "channels": "whole mip"}
    assert "texel 3,6" in browser.go_to(3, 6)
    texel = report("dump", path, "--texel", "3,6", "--role", "normal")[1]["files"][0]["texel"]
    assert f"{texel['vector'][0]:+.3f}".replace("-", "−") in browser.text("#readout")


def test_damage_and_shrinking_are_stated(browser, visit, tmp_path):
    path = tmp_path / "cut.ftex"
    path.write_bytes(NORMAL.read_bytes()[:83000])
    visit(path, "--max-size", "128", "--view", "invalid")
    assert "error[truncated]" in browser.find("#defects").text
    assert len(browser.find_all("nav button:disabled")) == 6
    assert "shrunk" in browser.find("#caption").text
    browser.screenshot("dump-damaged")
    browser.press("]]]")
    assert pressed(browser)[0] == "mip-2" and "shrunk" not in browser.find("#caption").text


def test_a_file_cut_inside_mip_0_shows_the_rows_that_survive(browser, visit, tmp_path):
    run("dump", DEMO / "good/rivets_normal.ftex", "--out", tmp_path / "whole.png")
    whole = np.array(Image.open(tmp_path / "whole.png"))
    visit(DEMO / "broken/rivets_normal.ftex")
    cut = shown_texels(browser, 256)
    assert (cut[:232] == whole[:232]).all() and cut[232:, :, 2].max() < 64
    assert "truncated" in browser.text("#defects") and "24 rows" in browser.text("#caption")
    assert "cut off" in browser.go_to(5, 240)
    for name, content, options, words in [
        ("stub.ftex", NORMAL.read_bytes()[:40], [], "error[truncated]"),
        ("stub.glb", b"glTF", ["--image", "0"], "error:"),
    ]:
        run("dump", put(tmp_path / name, content), "--html", tmp_path / "page.html", *options)
        browser.open(tmp_path / "page.html")
        assert browser.text("h1") == name and words in browser.text("#defects")
        assert "Nothing" in browser.text("#message")


def write_model(folder, image, sign=1, place="glb"):
    model = Model()
    model.normal_map(image)
    model.mesh(*sheet(sign=sign), name="Door")
    return model.write(folder, place)


def test_a_cut_model_replaces_its_earlier_page(tmp_path):
    path = write_model(tmp_path, png(bumps()))
    whole = path.read_bytes()
    for size in len(whole), len(whole) // 2, 40:
        path.write_bytes(whole[:size])
        result = run("dump", path, "--image", "0", "--html", tmp_path / "a.html")
        names_damage = b'"severity":"error"' in (tmp_path / "a.html").read_bytes()
        assert bool(result.returncode) == names_damage == (size < len(whole))


def test_a_models_map_is_lit_by_the_green_that_its_mesh_wants(browser, visit, tmp_path):
    def lit(*args):
        run("dump", *args, "--view", "lit", "--out", tmp_path / "lit.png")
        return np.array(Image.open(tmp_path / "lit.png").convert("RGB")).astype(int)

    down = png(bumps() ^ np.uint8([0, 255, 0, 0]))
    right = lit(put(tmp_path / "up/a_normal.png", png(bumps())))
    loose = put(tmp_path / "loose/a_normal.png", down)
    assert np.abs(lit(loose) - right).mean() > 20
    assert np.abs(lit(loose, "--convention", "directx") - right).max() <= 1
    linked = write_model(tmp_path / "loose", "a_normal.png", sign=-1, place="bin")
    embedded = write_model(tmp_path / "inside", down, sign=-1)
    for args in [loose], [linked, "--image", "0"], [embedded, "--image", "0"]:
        assert np.abs(lit(*args) - right).max() <= 1
        said = "wanted  green down (DirectX), by the reversed tangents of mesh 0 (Door)"
        assert said in run("dump", *args).stdout
    printed = report("dump", embedded, "--image", "0")[1]
    jsonschema.validate(printed, SCHEMA)
    assert printed["files"][0]["wanted_convention"] == "directx"
    visit(embedded, "--image", "0", "--view", "lit")
    assert "green-down" in pressed(browser) and "wanted: green down" in browser.text("#badges")
    assert np.abs(shown_texels(browser, 128) - right).max() <= 1


def test_a_page_holds_every_face_and_layer_and_a_reload_keeps_the_choice(browser, visit, tmp_path):
    path = tmp_path / "cubes.ktx2"
    chains = [
        [bytes([10 * n, level, 0, 255]) * (4 >> level) ** 2 for level in range(3)]
        for n in range(12)
    ]
    path.write_bytes(containers.ktx2("rgba8_unorm", 4, 4, chains, cube=True))
    visit(path, "--face", "-x")
    assert "R 10 G 0" in browser.go_to(0, 0)
    browser.click("#face-4")
    browser.click("#layer option:last-child")
    browser.click("#mip-1")
    browser.press(".gt")
    assert "always 110" in browser.text("#channels")
    browser.screenshot("dump-cube")
    browser.reload()
    assert pressed(browser) == ["face-5", "mip-1", "view-g"]
    assert "R 110 G 1" in browser.go_to(1, 1)
    assert browser.pixels("header").mean() < 80
    browser.press("[")
    assert "pinned texel 3,3 R 110 G 0" in browser.text("#readout")
    browser.back()
    assert "pinned texel 1,1 R 110 G 1" in browser.text("#readout")
    browser.follow("#?surface=2&mip=2&pin=0,0")
    assert "R 20 G 2" in browser.text("#readout") and browser.pixels("header").mean() > 200

    path.write_bytes(path.read_bytes()[:-40])  # the last face's first mip
    visit(path)
    assert browser.texts("#mip-0 small")[0] == "4×4" and "lost" not in browser.text("#caption")
    assert "survive" not in browser.text("aside") + run("dump", path).stdout
    browser.follow("#?surface=11")
    assert browser.texts("#mip-0 small")[0] == "cut off"


@pytest.mark.parametrize("options", [[], ["--max-size", "512"]])
def test_lone_invalid_texels_show_at_fit_and_are_visited(browser, visit, tmp_path, options):
    image = np.full((1024, 2048, 2), 128, np.uint8)
    image[100, 1500] = image[900, 40] = 255
    path = tmp_path / "lone.dds"
    path.write_bytes(containers.dds("rg8_unorm", 2048, 1024, [[image.tobytes()]]))
    visit(path, "--view", "invalid", "--role", "normal", *options)
    assert count_of((255, 0, 0), browser.drawn()) >= 2
    assert "2 texels outside in the whole mip" in browser.text("#caption")
    for place in [1500, 100], [40, 900], [1500, 100]:
        browser.click("#next-mark")
        assert texel_read(browser) == place
        assert count_of((255, 0, 0), browser.drawn()) > 100


def test_a_mip_is_shown_against_its_parent(browser, visit, tmp_path):
    mips = mip_chain(bumps(64, 64), Image.LANCZOS)
    mips[1][:8, :8, 1] = 20
    path = tmp_path / "a_normal.dds"
    path.write_bytes(containers.dds("rgba8_unorm", 64, 64, [[mip.tobytes() for mip in mips]]))
    visit(path, "--mip", "1")
    browser.press("p4")
    heat = browser.drawn("#heat")[..., 0]
    quarter = len(heat) // 4 - 2
    assert np.median(heat[:quarter, :quarter]) > 240 and np.median(heat[quarter:]) < 100
    browser.press("1")
    assert "Mip 0 shrunk by a Lanczos filter" in browser.text("#first figcaption")
    browser.screenshot("dump-parent")
    browser.press("[")
    assert "none to compare" in browser.text("#caption")


def test_a_foreign_mip_glows_more_than_sound_ones_with_grain(browser, visit, tmp_path):
    mips = mip_chain(bumps(256, 256))
    specks = np.random.default_rng(1).random((128, 128)) < 0.03
    mips[1][specks, 0] ^= 64
    mips[4] = mip_chain(bumps(256, 256, seed=2))[4]
    path = tmp_path / "a_normal.dds"
    path.write_bytes(containers.dds("rgba8_unorm", 256, 256, [[mip.tobytes() for mip in mips]]))
    visit(path)
    browser.press("p")
    figures = [float(text.split()[0]) for text in browser.texts("#mips .figure")[1:]]
    assert np.argmax(figures) == 3
    assert browser.drawn("#mip-4")[..., 0].mean() > browser.drawn("#mip-1")[..., 0].mean() + 30
    browser.screenshot("dump-parent-figures")


def test_a_pin_stays_put_and_in_sight(browser, visit):
    visit(NORMAL)
    browser.point(VIEWER, 280, -280)
    browser.actions().click().perform()
    browser.point(VIEWER, -100, 100)
    x, y = texel_read(browser)
    assert "pinned" in browser.text("#readout") and x > 230 and y < 26
    for _ in range(3):
        browser.click("#zoom-in")
        browser.turn_wheel(VIEWER, -200, 200, -120)
    browser.settle()
    pin = browser.drawn()
    assert ((pin[..., 0] > 180) & (pin[..., 2] < 80)).sum() > 50, "the pin is out of sight"
    assert "pinned texel 13,17 block 3,4 R 139 G 116" in browser.go_to(13, 17)
    assert "13,17" in browser.go_to(256, 0)
    assert "to 255,255" in browser.find("#go-to").get_attribute("validationMessage")
    browser.go_to(1, 1)
    browser.press(ESCAPE, ENTER)
    assert "pinned" not in browser.text("#readout")


def test_the_readout_is_whole_at_any_width(browser, visit):
    visit(DEMO / "good/bricks_orm.ftex", "--role", "normal", "--view", "lit")
    for width in 360, 800, 1280:
        browser.resize(width, 640)
        browser.press(RIGHT)
        assert browser.is_uncovered("#stage button, #light")
        assert "mode" in browser.text("#readout") and "vector" in browser.text("#readout")
        assert browser.is_whole_on_screen("#readout > *"), width
        browser.screenshot(f"dump-{width}")


def test_premultiplied_colours_are_multiplied_only_once(browser, visit, tmp_path):
    data = bytearray(containers.dds("rgba8_unorm", 4, 4, [[bytes([100, 50, 0, 128]) * 16]]))
    data[144] = 2  # DDS_ALPHA_MODE_PREMULTIPLIED
    (tmp_path / "a.dds").write_bytes(data)
    visit(tmp_path / "a.dds", "--view", "rgba")
    assert "premultiplied" in browser.text("#badges")
    assert np.abs(browser.drawn()[20, 20] - [199, 100, 0, 128]).max() <= 2


def test_uastc_has_every_view(browser, visit, tmp_path):
    path = ROOT / "tests/data/basis/uastc-all-modes.ktx2"
    visit(path)
    assert len(browser.find_all("#mode-counts tr")) >= 19
    browser.press("m0")
    run("dump", path, "--view", "modes", "--out", tmp_path / "modes.png")
    assert (browser.drawn()[..., :3] == np.array(Image.open(tmp_path / "modes.png"))).all()
    mode = report("dump", path, "--block", "1,1")[1]["files"][0]["block"]["mode"]
    assert f"mode {mode} " in browser.go_to(5, 5)


@pytest.mark.parametrize(("name", "across", "down"), [("a.astc", 12, 10), ("a.ktx", 4, 4)])
def test_a_phones_formats_have_every_view(browser, visit, tmp_path, name, across, down):
    blocks = np.random.default_rng(1).bytes(16 * -(-256 // across) * -(-256 // down))
    path = tmp_path / name
    if name == "a.astc":
        path.write_bytes(containers.astc(256, 256, blocks, (across, down, 1)))
    else:
        path.write_bytes(containers.ktx1("etc2_rgba_unorm", 256, 256, [[blocks]]))
    visit(path)
    assert_views_equal_the_pngs(browser, tmp_path, path, {"c": "raw", "m": "modes"})
    file = report("dump", path, "--texel", "100,50")[1]["files"][0]
    place = "{},{}".format(*file["texel"]["block"])
    printed = report("dump", path, "--block", place)[1]
    jsonschema.validate(printed, SCHEMA)
    block = printed["files"][0]["block"]
    assert block["texels"][50 % down * across + 100 % across] == file["texel"]["codes"]
    assert f"block {place} {block['mode']} R {file['texel']['codes'][0]} " in browser.go_to(100, 50)


@needs_posix
def test_a_name_stays_text(browser, visit, tmp_path):
    folder = tmp_path / "<!--<script><"
    folder.mkdir()
    name = "script><b id=injected>é&amp;.ftex"
    visit(shutil.copy(NORMAL, folder / name))
    assert browser.find("h1").text == name and not browser.find_all("#injected")
