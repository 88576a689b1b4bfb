"""ftex-diff --report: its files, and its page in a browser."""

import json
import shutil
import subprocess
import zipfile

import containers
import numpy as np
import pytest
from browser import DOWN, END, ENTER, TAB, canvas_pixels, wait_for
from PIL import Image
from textures import bumps, encode, mip_chain, picture, resize, to_bytes, wrap_ftex, write_ftex
from tools import DEMO, needs_posix, report, run

FIRST, SECOND, HEAT = "#first", "#second", "#heat"


def flipped(image):
    return image ^ np.uint8([0, 255, 0, 0])


def edited(image, *edits):
    """Each edit is (x, y, side, channel, code)."""
    copy = image.copy()
    for x, y, side, channel, code in edits:
        copy[y : y + side, x : x + side, channel] = code
    return copy


def with_noise(image):
    """As another encoder might leave it: nearly every texel is a code or two off."""
    noise = np.random.default_rng(1).integers(-1, 2, image.shape) * [1, 1, 0, 0]
    return np.clip(image + noise, 0, 255).astype(np.uint8)


def steep_and_flat():
    """Steep on the left, where one code is many degrees; flat on the right."""
    image = np.full((256, 2048, 4), 128, np.uint8)
    image[:, :512, 0] = 254
    return image


def write_rgba(path, chains, **options):
    height, width = chains[0][0].shape[:2]
    levels = [[mip.tobytes() for mip in chain] for chain in chains]
    path.write_bytes(containers.ktx2("rgba8_unorm", width, height, levels, **options))


def write_pairs(golden, new):
    wide, small = np.tile(bumps(256, 256), (8, 8, 1)), bumps()
    last_changed = mip_chain(small)
    last_changed[-1] = edited(last_changed[-1], (0, 0, 1, 1, 255))
    faint = (300, 1700, 8, 1, wide[1700:1708, 300:308, 1] + 3)
    pairs = {
        "edit.ftex": ([wide], [edited(wide, (1500, 100, 8, 0, 250), faint)]),
        "walls/flip #1.ftex": (small, flipped(small)),
        "lost.ftex": (small, edited(small, (0, 0, 128, 1, 255))),
        "last_mip.ftex": (small, last_changed),
        "noise.ftex": (small, with_noise(small)),
        "resized.ftex": (small, mip_chain(small)[1:]),
        "tiny.ftex": (mip_chain(wide[:512, :512]), mip_chain(wide[:512, :512])[4:]),
        "no_mips.ftex": (small, [small]),
        "odd_size.ftex": (small, edited(to_bytes(resize(small, 96, 96)), (0, 0, 96, 1, 255))),
        "same.ftex": (small, small),
        "cut.ftex": (small, small),
    }
    for name, (before, after) in pairs.items():
        write_ftex(golden / name, before)
        write_ftex(new / name, after)
    (new / "cut.ftex").write_bytes(b"FTEX")
    for folder, fmt in (golden, "bc5_unorm"), (new, "bc7_srgb"):
        (folder / "srgb_normal.ftex").write_bytes(wrap_ftex([encode(small, fmt)], 128, 128, fmt))
    for folder, image in (golden, picture()), (new, picture() | np.uint8([0, 0, 7, 0])):
        write_ftex(folder / "paint.ftex", image, "bc7_srgb")
    for folder, image in (golden, small), (new, edited(small, (0, 0, 64, 3, 40))):
        write_rgba(folder / "alpha_normal.ktx2", [[image]])
    among_noise = with_noise(edited(steep_and_flat(), (1800, 100, 16, 1, 140)))
    for folder, image in (golden, steep_and_flat()), (new, among_noise):
        write_ftex(folder / "hidden.ftex", [image])
    for folder, green in (golden, 0), (new, 90):
        layers = [[np.full((2, 2, 4), [n, green, 0, 255], np.uint8)] for n in range(120)]
        write_rgba(folder / "layers.ktx2", layers)
    faces = [mip_chain(np.full((4, 4, 4), 10 * n, np.uint8)) for n in range(6)]
    write_rgba(new / "added.ktx2", faces, cube=True)
    write_rgba(golden / "lost_layer.ktx2", faces[:3])
    write_rgba(new / "lost_layer.ktx2", faces[:2])
    sky = [picture(64, 64, seed) for seed in range(6)]
    write_rgba(golden / "sky.ktx2", [[face] for face in sky], cube=True)
    sky[1], sky[4] = edited(sky[1], (8, 8, 4, 2, 255)), edited(sky[4], (40, 48, 4, 2, 180))
    write_rgba(new / "sky.ktx2", [[face] for face in sky], cube=True)
    hdr = containers.dds("bc6h", 8, 8, containers.random_chains("bc6h", 8, 8))
    for path in new / "hdr_added.dds", new / "hdr.dds":
        path.write_bytes(hdr)
    (golden / "hdr.dds").write_bytes(hdr[:-1] + bytes([~hdr[-1] & 255]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("report")
    write_pairs(root / "golden", root / "new")
    _, printed = report("diff", root / "golden", root / "new", "--report", root / "out")
    assert json.loads((root / "out/report.json").read_bytes()) == printed
    return root / "out"


@pytest.fixture
def visit(browser, folder):
    def opened(name="", **options):
        browser.open(folder / "index.html", address=f"#{name}", reuse=True, **options)

    return opened


def listed(browser):
    """In folded groups too."""
    rows = "document.querySelectorAll('#list a:not([hidden]) .title')"
    return browser.evaluate(f"[...{rows}].map(e => e.textContent)")


def middle(pixels, across=0.5):
    y, x = pixels.shape[0] // 2, int(pixels.shape[1] * across)
    return pixels[y - 20 : y + 20, x - 20 : x + 20, :3].astype(int)


def test_heat_maps_mark_the_change_above_a_labelled_scale(folder):
    heat = np.array(Image.open(folder / "pairs/edit.ftex/mip0.png"))
    rows, columns = np.nonzero(heat[:1024].any(2))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (100, 107, 1500, 1507)
    assert len(np.unique(heat[2048:].reshape(-1, 3), axis=0)) == 12  # ten steps, paper and ink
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


def test_pairs_are_listed_by_harm_with_their_size_of_change(browser, visit):
    visit()
    names = listed(browser)
    figures = "[...list.querySelectorAll('a')].map(a => a.querySelector('.figure')?.textContent)"
    sizes = dict(zip(names, browser.evaluate(figures), strict=True))
    assert browser.texts("#list .label") == [
        *("unreadable", "changed", "added", "not decoded", "reencoded")
    ]
    assert names[:3] == ["cut.ftex", "odd_size.ftex", "lost.ftex"]
    assert names[-4:] == ["added.ktx2", "hdr_added.dds", "hdr.dds", "noise.ftex"]
    losses = {
        "tiny.ftex": "512×512 to 32×32",
        "no_mips.ftex": "lost 7 of 8 mips",
        "lost_layer.ktx2": "lost 1 of 3 layers",
        "resized.ftex": "128×128 to 64×64",
    }
    for name, figure in losses.items():
        assert sizes[name] == figure
        assert names.index(name) < min(map(names.index, ["edit.ftex", "last_mip.ftex", "sky.ktx2"]))
    assert 45 < float(sizes["srgb_normal.ftex"].removesuffix("°")) < 60
    assert sizes["last_mip.ftex"].endswith("° in mip 7")
    assert sizes["edit.ftex"] == sizes["sky.ktx2"] == "2 edits"
    assert sizes["paint.ftex"].endswith(" codes")
    assert {"1 unreadable", "2 added", "1 not decoded"} < set(browser.texts("#summary .badge"))
    shown = browser.step_through("[path.textContent, Boolean(message.textContent)]")
    assert shown == [[name, name.startswith("hdr")] for name in names]


def test_what_was_lost_is_shown_beside_what_is_sampled_instead(browser, visit):
    visit("tiny.ftex")
    assert browser.texts("#first figcaption, #second figcaption") == [
        "Golden bc5_unorm, mip 0, 512×512",
        "New bc5_unorm, mip 0, 32×32, the nearest that it has",
    ]
    assert browser.drawn(FIRST).shape == browser.drawn(SECOND).shape
    browser.follow("#odd_size.ftex")
    assert "resized, y-lost" in browser.text("#about")
    assert "128×128" in browser.text(FIRST) and (middle(browser.drawn(SECOND))[..., 1] == 255).all()
    browser.follow("#no_mips.ftex")
    assert "mip 1," in browser.text(FIRST) and "mip 0, 128×128, the nearest" in browser.text(SECOND)
    browser.follow("#lost_layer.ktx2")
    assert browser.text("#chain option:checked") == "layer 2"
    assert browser.texts("figcaption b") == ["Golden"]


def test_a_filter_says_when_nothing_matches_and_enter_takes_its_first_row(browser, visit):
    visit()
    browser.click("#filter")
    browser.press("greenz")
    assert browser.text("#no-match") == "Nothing matches “greenz”." and listed(browser) == []
    browser.press("\b", ENTER)
    assert listed(browser) == ["walls/flip #1.ftex"] == browser.texts("#path")
    assert browser.text("#no-match") == ""
    assert browser.texts("#list .count")[0].startswith("1 of ")


def test_w_reaches_the_edits_on_every_face(browser, visit):
    visit("sky.ktx2")
    for face, blue in ("-x", 255), ("+z", 180), ("-x", 255):
        browser.press("w")
        assert browser.text("#chain option:checked") == f"face {face}"
        assert f"B {blue} " in browser.text("#readout .reading:last-child")
    browser.back()
    assert browser.text("#next-place") == "Edit 2 of 2: next" and "B 180" in browser.text(
        "#readout"
    )
    browser.follow("#sky.ktx2?edit=1")
    assert "B 255" in browser.text("#readout") and "pin=" in browser.address


@pytest.mark.skipif(not shutil.which("nvcompress"), reason="needs nvcompress")
def test_an_edit_that_a_real_encoder_made_opens_on_the_first_mip(browser, tmp_path):
    """The encoder builds the mips too, and each block over the edit comes out otherwise."""
    places = [(24, 200), (130, 61), (203, 99), (77, 141)]
    for number, (x, y) in enumerate(places):
        image = bumps(256, 256, number)
        for side, made in ("golden", image), ("new", edited(image, (x, y, 8, 0, 170))):
            Image.fromarray(made[..., :3]).save(tmp_path / "in.png", compress_level=0)
            (tmp_path / side).mkdir(exist_ok=True)
            codec = ["-bc1", "-bc5"][number % 2]
            encoder = [
                "nvcompress",
                "-silent",
                "-nocuda",
                "-fast",
                "-normal",
                codec,
                tmp_path / "in.png",
            ]
            subprocess.run([*encoder, tmp_path / side / f"{number}_normal.dds"], check=True)
    run("diff", tmp_path / "golden", tmp_path / "new", "--report", tmp_path / "out")
    browser.open(tmp_path / "out/index.html")
    assert browser.texts("#list .figure") == ["1 edit"] * len(places)
    for number, (x, y) in enumerate(places):
        browser.follow(f"#{number}_normal.dds")
        assert browser.text("#mip option:checked").startswith("mip 0")
        browser.press("w")
        pin = browser.address.partition("pin=")[2].partition("&")[0].split(",")
        assert abs(int(pin[0]) - x - 4) <= 6 and abs(int(pin[1]) - y - 4) <= 6


def test_a_wrong_tag_is_shown_as_it_is_sampled(browser, visit):
    visit("srgb_normal.ftex")
    assert "as sampled" in browser.text("#second figcaption")
    assert browser.text("#views [aria-pressed=true]") == "Normal"  # blue is not compared
    assert browser.drawn(SECOND)[..., 0].mean() < browser.drawn(FIRST)[..., 0].mean() - 50


def test_side_by_side_swipe_and_blink(browser, visit):
    visit("walls/flip%20%231.ftex", dark=True)
    golden, new = browser.drawn(FIRST), browser.drawn(SECOND)
    assert np.corrcoef(middle(golden)[..., 1].flat, middle(new)[..., 1].flat)[0, 1] < -0.8
    browser.click("#mode-swipe")
    split = browser.drawn()
    browser.screenshot("diff-swipe")
    browser.drag("#swipe", 400, 0)
    all_golden = browser.drawn()
    browser.drag("#swipe", -800, 0)
    all_new = browser.drawn()
    assert (middle(split, 0.4) == middle(all_golden, 0.4)).all()
    assert (middle(split, 0.6) == middle(all_new, 0.6)).all()
    assert (middle(all_golden) != middle(all_new)).any()
    browser.click("#mode-blink")
    for caption in "New", "Golden":
        wait_for(lambda c=caption: browser.text("#first figcaption").startswith(c))


def test_lit_view_and_mip_choice(browser, visit):
    visit("lost.ftex")
    browser.click("#view-lit")
    lit = middle(browser.drawn())
    assert (lit[..., 0] == lit[..., 2]).all() and lit.std() > 5
    browser.click("#mip option:last-child")
    assert middle(browser.drawn()).std() == 0  # one texel
    assert "(limit 0)" in browser.texts("#mips tr[aria-current=true]")[0]


def test_each_edit_is_found_and_seen_at_texel_size(browser, visit):
    visit("edit.ftex")
    assert browser.drawn().shape[1] > 450, "the pictures do not get the room"
    browser.click("#mode-heat")
    heat = browser.drawn(HEAT)
    side = len(heat)
    for x, y in (1504, 104), (304, 1704):
        row, column = y * side // 2048, x * side // 2048
        assert heat[row - 1 : row + 2, column - 1 : column + 2, 0].max() > 100
    browser.click("#next-place")
    assert "texel 150" in browser.text("#readout") and "New R 250 " in browser.text("#readout")
    browser.press("1w")
    assert "texel 30" in browser.text("#readout") and "average" not in browser.text("#readout")
    assert int(browser.text("#zoom-actual")[:-1]) >= 800
    assert (middle(browser.drawn(SECOND)) != middle(browser.drawn(FIRST))).any()
    browser.screenshot("diff-edit")
    assert "average" in browser.go_to(1000, 1000)


def test_an_edit_is_found_among_the_noise_of_a_new_encode(browser, visit, folder):
    pairs = json.loads((folder / "report.json").read_bytes())["pairs"]
    pair = next(pair for pair in pairs if pair["path"] == "hidden.ftex")
    assert pair["mips"][0]["max_at"]["x"] < 512, "the largest angle is meant to be noise"
    visit("hidden.ftex")
    assert browser.text("#next-place") == "Go to the edit"
    browser.press("w")
    assert "texel 18" in browser.text("#readout") and "average" not in browser.text("#readout")


def test_whatever_changed_can_be_viewed(browser, visit):
    visit("alpha_normal.ktx2")
    assert browser.text("#views [aria-pressed=true]") == "A"
    assert browser.find("#view-lit") and browser.drawn(SECOND)[9, 9, 0] == 40
    browser.press("4")
    assert browser.drawn(HEAT)[30, 30, 0] > 200 and "codes" in browser.text("#scale")

    browser.follow("#added.ktx2")
    browser.click("#chain option:last-child")
    browser.press("]]")
    assert "R 50 " in browser.go_to(0, 0) and "1×1" in browser.text("#first figcaption")

    browser.follow("#cut.ftex")
    assert "truncated" in browser.text("#evidence") and browser.find("#view-lit")

    browser.follow("#layers.ktx2")
    browser.click("#chain option:last-child")
    assert "New R 119 G 90" in browser.go_to(0, 0)


def test_nothing_is_shown_under_another_name(browser, visit):
    visit("lost.ftex")
    browser.go_to(3, 3)
    while_loading = browser.evaluate(
        """(document.querySelector('#list a[href="#paint.ftex"]').click(),
            [path.textContent, message.textContent,
             document.querySelectorAll('figure:not([hidden])').length])"""
    )
    assert while_loading == ["paint.ftex", "Loading…", 0]
    browser.settle()
    assert "pinned" not in browser.text("#readout")
    assert "bc7_srgb, mip 0" in browser.text("#first figcaption")
    browser.evaluate("location.hash = 'same.ftex'")
    wait_for(lambda: "not in the report" in browser.text("#message"))
    assert browser.text("#path") == "same.ftex"
    assert not browser.find_all("figure:not([hidden]), #list [aria-current]")


def test_missing_pictures_are_said_to_be_missing(browser, folder, tmp_path):
    browser.open(shutil.copy(folder / "index.html", tmp_path))
    assert "pictures are missing" in browser.text("#message")
    assert all("pair.js" in complaint for complaint in browser.complaints())


def test_the_list_is_one_tab_stop_that_follows_the_choice(browser, visit):
    visit("lost.ftex")
    browser.evaluate("list.querySelector('[aria-current]').focus()")
    browser.press(DOWN)
    browser.press("j")
    focused = "document.activeElement.querySelector('.title')?.textContent"
    assert browser.evaluate(focused) == browser.text("#path") == listed(browser)[4]
    browser.press(END)
    assert browser.evaluate(focused) == "noise.ftex"
    assert len(browser.find_all("#list [tabindex='0']")) == 1
    browser.press(TAB)
    assert browser.evaluate("Boolean(document.activeElement.closest('main'))")


def test_the_address_holds_what_is_shown_and_back_returns(browser, visit):
    def shown():
        light = browser.find("#light").get_attribute("aria-valuetext")
        return [light, *browser.texts("#path, #readout, #zoom-actual, [aria-pressed=true]")]

    visit("lost.ftex")
    browser.go_to(41, 100)
    browser.press("]l2")
    assert "pinned texel 20,50" in browser.text("#readout")
    browser.drag("#light", 10, 20)
    wait_for(lambda: "light=" in browser.address)
    before, drawn = shown(), browser.drawn()
    browser.reload()
    assert shown() == before and (browser.drawn() == drawn).all()
    browser.press("j")
    assert "pinned" not in browser.text("#readout")
    browser.back()
    assert shown() == before and (browser.drawn() == drawn).all()
    browser.back()
    assert "pinned texel 41,100" in browser.text("#readout")
    browser.follow("#lost.ftex?view=x&zoom=x&at=1&pin=999,0&light=,&mode=constructor&edit=9&mip=99")
    assert browser.texts("[aria-pressed=true]") == ["Side by side", "X"]
    assert "pinned" not in browser.text("#readout")


def test_a_picture_that_loads_as_the_address_changes_does_not_write_over_it(browser, visit):
    """A load ends in promises, which run before the browser gets round to "hashchange"."""
    visit("lost.ftex")
    at_once = "(location.hash = 'paint.ftex?pin=3,4', [path.textContent, message.textContent])"
    assert browser.evaluate(at_once) == ["paint.ftex", "Loading…"]
    browser.settle()
    assert "pinned texel 3,4" in browser.text("#readout")


def test_a_phone_shows_the_pictures_with_all_their_controls_and_keeps_its_place(browser, visit):
    visit("lost.ftex?view=lit", width=360, height=640)
    browser.go_to(127, 127)
    controls = "#stage button, #stage select, #light, #steps button"
    assert browser.is_whole_on_screen("#stage, #readout span") and browser.is_uncovered(controls)
    browser.screenshot("diff-360")
    for _ in range(3):
        browser.click("#next")
        assert browser.is_whole_on_screen("#stage") and browser.is_uncovered(controls)


def test_no_picture_of_another_run_is_shown(browser, host, tmp_path):
    def write(code):
        for name in "ab":
            write_ftex(tmp_path / f"golden/{name}.ftex", [bumps(8, 8)])
            write_ftex(tmp_path / f"new/{name}.ftex", [edited(bumps(8, 8), (0, 0, 8, 0, code))])
        run("diff", tmp_path / "golden", tmp_path / "new", "--report", tmp_path / "out")

    page = tmp_path / "out/index.html"
    for place in page, host(page):
        write(10)
        browser.open(place, address="#a.ftex")
        write(20)
        browser.follow("#b.ftex")
        assert "Another run has replaced" in browser.text("#message")
        browser.open(f"{place}?again" if place != page else page, address="#a.ftex?pin=0,0")
        assert "New R 20 " in browser.text("#readout")


def test_a_phones_formats_in_an_archive_are_drawn_against_their_images(browser, tmp_path):
    with zipfile.ZipFile(tmp_path / "game.apk", "w") as archive:
        for path in (DEMO / "mobile/cooked").iterdir():
            archive.write(path, path.name)
    run("diff", DEMO / "mobile/art", tmp_path / "game.apk", "--report", tmp_path / "out")
    browser.open(tmp_path / "out/index.html", address="#?mode=heat")
    assert listed(browser) == ["rock_normal.ktx", "tile_normal.astc", "wall_normal.astc"]
    assert browser.texts("#list .label") == ["changed", "within"]
    heats = browser.step_through("document.querySelector('#heat canvas').toDataURL()")
    lost, stale, sound = (canvas_pixels(url)[..., :3].mean() for url in heats)
    assert lost > stale > sound + 30


def test_a_clean_run_says_so(browser, folder, tmp_path):
    golden = folder.parent / "golden"
    assert run("diff", golden, golden, "--report", tmp_path).returncode == 0
    browser.open(tmp_path / "index.html")
    assert browser.text("#message") == "No texture changed."


@needs_posix
def test_names_stay_text(browser, tmp_path):
    name = "<img src=x onerror=alert(1)>`${x}%41?\"'</script>.ftex"
    write_ftex(tmp_path / "golden" / name, bumps(16, 16))
    write_ftex(tmp_path / "new" / name, bumps(16, 16, seed=2))
    run("diff", tmp_path / "golden", tmp_path / "new", "--report", tmp_path / "out")
    browser.open(tmp_path / "out/index.html")
    browser.click("#list a")
    browser.reload()
    assert browser.text("#path") == name and middle(browser.drawn()).any()


def test_a_thousand_pairs_load_one_at_a_time(browser, tmp_path):
    for side, image in ("golden", bumps(8, 8)), ("new", flipped(bumps(8, 8))):
        first = write_ftex(tmp_path / side / "000.ftex", [image])
        for i in range(1, 1000):
            shutil.copy(first, first.with_stem(f"{i:03}"))
    run("diff", tmp_path / "golden", tmp_path / "new", "--report", tmp_path / "out")
    assert (tmp_path / "out/index.html").stat().st_size < 500_000
    browser.open(tmp_path / "out/index.html", address="#999.ftex")
    assert len(listed(browser)) == 1000 and browser.is_whole_on_screen("#list [aria-current]")
    assert middle(browser.drawn()).any()
