"""ftex-lint --report: its files, and its page in a browser."""

import json
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import containers
import numpy as np
import pytest
from browser import ENTER, RIGHT, Browser, canvas_pixels, wait_for
from faults import FAULTS
from models import Model, png, sheet
from PIL import Image
from projects import fmat, gltf, put
from textures import bumps, encode, mip_chain, noise, picture, to_bytes, write_ftex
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
    write_ftex(art / "sound_normal.ftex", bumps())
    Image.fromarray(bumps()).save(art / "sound_normal.png")
    write_ftex(art / "paint.ftex", picture(), "bc7_srgb")
    Image.fromarray(picture()).save(art / "paint.png")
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
        browser.open(root / "out/index.html", address=f"#{name}", reuse=True, **options)

    return opened


def test_findings_are_grouped_by_cause_worst_first(browser, visit, root):
    visit()
    rules = browser.texts("#list .label")
    assert rules[-1] == "mip-chain-incomplete" and len(rules) == len(set(rules))
    assert browser.texts("#list .count.bad")[0] == "2 errors"
    assert set(rules) == set(
        json.loads((root / "out/report.json").read_bytes())["summary"]["rules"]
    )
    for name in browser.texts("#list .title"):
        path, looks, fix, message, caption = browser.texts(
            "#about > :not(#found, .badge), #message, #caption"
        )
        assert path == name and looks.endswith(".") and fix and not message
        assert ("dents" in caption) == ("green-flipped" in name)
        assert "four times" not in looks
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
    visit("art/stale_normal.ftex@source-mismatch?tab=textures")
    browser.click("#tab-findings")
    assert "shrunk" in browser.text("#caption")
    assert 300 < int(browser.text("#zoom-actual")[:-1]) < 3000
    browser.click("#next-place")
    readout = browser.text("#readout")
    assert "texel 151" in readout and "R 200 G 90" in readout and "average" not in readout


def write_dds(path, fmt, mips):
    height, width = mips[0].shape[:2]
    put(path, containers.dds(fmt, width, height, [[encode(mip, fmt) for mip in mips]]))


def with_square(image, x, y, channel, code):
    changed = image.copy()
    changed[y : y + 16, x : x + 16, channel] = code
    return changed


def write_hidden_faults(art):
    """Faults that the lit view and the colours do not show, or not against the next mip."""
    art.mkdir()
    normals, paint = bumps(), picture()
    masked = np.dstack([paint[..., :3], 170 + 30 * noise(128, 128, 3, 12)]).astype(np.uint8)
    write_ftex(art / "alpha_color.ftex", with_square(masked, 80, 16, 3, 20), "bc7_srgb")
    Image.fromarray(masked).save(art / "alpha_color.png")

    dark = with_square(paint, 32, 64, slice(3), 0)
    blocks = np.frombuffer(encode(dark, "bc1"), np.uint8).reshape(32, 32, 8).copy()
    blocks[16:20, 8:12] = [0, 0, 0, 0, 255, 255, 255, 255]
    put(art / "holes.dds", containers.dds("bc1_unorm", 128, 128, [[blocks.tobytes()]]))
    Image.fromarray(dark[..., :3]).save(art / "holes.png")

    write_dds(art / "turned_color.dds", "bc7_srgb", mip_chain(with_square(paint, 16, 8, 2, 255)))
    Image.fromarray(paint[::-1]).save(art / "turned_color.png")
    stored = [[encode(mip[::-1], "bc7") for mip in mip_chain(with_square(paint, 16, 8, 2, 255))]]
    keys = {"KTXorientation": "ru"}
    put(art / "upright_color.ktx2", containers.ktx2("bc7_srgb", 128, 128, stored, keys=keys))
    Image.fromarray(paint).save(art / "upright_color.png")

    packed = normals[..., :2] / 255
    blue = 255 * np.sqrt(np.clip(1 - (packed**2).sum(2), 0, 1))
    wrong_blue = np.dstack([normals[..., :2], blue, normals[..., 3]]).astype(np.uint8)
    write_dds(art / "blue_normal.dds", "rgba8_unorm", mip_chain(wrong_blue))

    fence = paint.copy()
    fence[..., 3] = 255 * (np.arange(128) % 4 == 0)
    write_dds(art / "fence.dds", "bc3_srgb", mip_chain(fence))
    material = {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    put(art / "fence.gltf", gltf(material, "fence.dds"))

    write_ftex(art / "inherited_normal.ftex", normals ^ GREEN)
    write_ftex(art / "both_normal.ftex", normals | GREEN)
    for stem in "inherited", "both":
        Image.fromarray(normals ^ GREEN).save(art / f"{stem}_normal.png")


def write_other_faults(art):
    """Those of the rules that FAULTS has none for."""
    normals, paint = bumps(), picture()
    mask = np.clip(150 + 50 * noise(128, 128, 5, 20), 30, 255)
    faulty = {
        "premultiplied_normal": (
            to_bytes(np.dstack([normals[..., :3] * mask[..., None] / 255, mask])),
            "bc7_unorm",
            to_bytes(np.dstack([normals[..., :3], mask])),
        ),
        "linear_albedo": (paint, "bc7_unorm", paint),
        "two_channels_orm": (paint, "bc5_unorm", paint),
    }
    write_ftex(art / "few_mips_normal.ftex", mip_chain(normals)[:3])
    write_ftex(art / "lean_normal.ftex", to_bytes(normals + [45, 0, 0, 0]))
    put(art / "gamma_alone_normal.ftex", FAULTS["made-srgb"][1](normals))
    for stem, (image, fmt, source) in faulty.items():
        write_ftex(art / f"{stem}.ftex", image, fmt)
        Image.fromarray(source).save(art / f"{stem}.png")
    slots = {"base_color_texture": "linear_albedo.png"}
    put(art / "a.fmat", fmat(**slots, metallic_roughness_texture="two_channels_orm.png"))


# With one, these would be reported as source-mismatch, or are held against another mip anyway.
NEED_NO_SOURCE = {"normal-green-flipped", "normal-xy-swapped", "normal-length", "mip-mismatch"}

# Nothing is wrong with the texels that are there, so a second picture would be the same.
ALONE = {"mip-chain-incomplete", "unused-texture"}

# The link, captions and view with which a finding opens, and then its pictures, whole.
OPENING = """await (async () => {
    const all = (selector, key) => [...document.querySelectorAll(selector)].map(key);
    const texts = (selector) => all(selector, (e) => e.textContent);
    if (location.hash.includes("zoom=")) {
        document.querySelector("#zoom-fit").click();
        await new Promise(requestAnimationFrame);
    }
    return [link.hash.slice(1), texts("figure:not([hidden]) figcaption"),
            texts("#views [aria-pressed=true]")[0],
            all("figure:not([hidden]) canvas", (canvas) => canvas.toDataURL())];
})()"""


@pytest.fixture(scope="module")
def every_fault(tmp_path_factory):
    """A folder with art/, and its report in out/."""
    root = tmp_path_factory.mktemp("openings")
    write_hidden_faults(root / "art")
    write_other_faults(root / "art")
    for name, (rule, make) in FAULTS.items():
        put(root / f"art/{name}_normal.ftex", make(bumps()))
        if rule not in NEED_NO_SOURCE:
            Image.fromarray(bumps()[..., :3]).save(root / f"art/{name}_normal.png")
    assert run("lint", ".", "--report", "../out", cwd=root / "art").returncode == 1
    return root


def page_data(folder):
    page = (folder / "index.html").read_text(encoding="utf-8")
    return json.loads(page.partition('id="page-data">')[2].partition("</script>")[0])


def test_every_finding_and_every_repair_of_a_texture_has_its_pictures(every_fault, tmp_path):
    shutil.copytree(every_fault / "art", tmp_path / "art")
    model = Model()
    model.normal_map(png(bumps() ^ GREEN))
    model.normal_map(png(bumps(seed=2) ^ GREEN))
    model.write(tmp_path / "art")
    run("lint", "art", "--fix", "--unsafe-fixes", "--report", "out", cwd=tmp_path)
    for root, key in (every_fault, "findings"), (tmp_path, "fixed"):
        textures = [file for file in page_data(root / "out")["files"] if "role" in file]
        drawn = [f for file in textures for f in file.get(key, []) if f["severity"] != "note"]
        assert len(drawn) > 20
        for finding in drawn:
            name, stamp = finding["bundle"].split("?")
            assert (root / "out" / name).read_text().endswith(f", {stamp});\n")
    assert [len(file["fixed"]) for file in textures if "image" in file] == [1, 1]


@pytest.fixture(scope="module")
def openings(chromium, every_fault):
    """By file and rule: the finding, and how it opens."""
    files = page_data(every_fault / "out")["files"]
    found = {(Path(file["path"]).stem, f["rule"]): f for file in files for f in file["findings"]}
    browser = Browser(chromium)
    browser.open(every_fault / "out/index.html", width=780, height=640)
    opened = {}
    for link, captions, view, urls in browser.step_through(OPENING):
        path, _, rule = link.partition("@")
        key = Path(path).stem, rule
        if urls and key in found:
            pictures = [canvas_pixels(url)[..., :3] for url in urls]
            opened[key] = SimpleNamespace(
                finding=found[key], captions=captions, view=view, pictures=pictures
            )
    return opened


def difference(opening):
    first, second = opening.pictures
    return (first - second).take(np.abs(first - second).mean((0, 1)).argmax(), 2)


def outlined(opening):
    """The rows and columns inside the outline; all of them if the finding names no region."""
    rows, columns = np.nonzero((opening.pictures[0] == [0x3D, 0xE0, 0xFF]).all(2))
    assert bool(rows.size) == ("region" in opening.finding)
    if not rows.size:
        return np.s_[:, :]
    return np.s_[rows.min() + 4 : rows.max() - 3, columns.min() + 4 : columns.max() - 3]


def test_each_finding_opens_on_two_pictures_that_differ_where_it_says(openings):
    in_texels = {key: opening for key, opening in openings.items() if key[1] not in ALONE}
    drawn_rules = {rule for _, rule in in_texels}
    others = {"source-mismatch", "alpha-coverage", "linear-color", "missing-channel"}
    others |= {"normal-premultiplied", "normal-lean"}
    assert {rule for rule, _ in FAULTS.values()} | others <= drawn_rules
    assert {len(each.pictures) for key, each in openings.items() if key[1] in ALONE} == {1}
    unseen = []
    for (name, rule), opening in in_texels.items():
        if rule == "mip-drift":
            assert opening.captions[1].startswith("Mip 0 ") and abs(difference(opening).mean()) > 10
        elif (np.abs(difference(opening))[outlined(opening)] > 16).mean() < 0.1:
            unseen.append((name, rule, opening.view, opening.captions))
    assert unseen == []


def test_a_fault_in_alpha_or_blue_opens_on_that_channel(openings):
    views = {
        name: opening.view
        for (name, _), opening in openings.items()
        if "region" in opening.finding or name in ("blue_normal", "fence")
    }
    assert views["alpha_color"] == views["holes"] == "A"
    assert (views["blue_normal"], views["fence"], views["turned_color"]) == (
        "B",
        "Cut-out",
        "Colour",
    )


@pytest.mark.parametrize("name", ["turned_color", "upright_color"])
def test_a_source_is_drawn_the_same_way_up_and_the_outline_is_on_the_edit(openings, name):
    opening = openings[name, "source-mismatch"]
    far_off = np.abs(difference(opening)) > 40
    rows, columns = outlined(opening)
    assert far_off.sum() == far_off[rows, columns].sum() > 0
    corner = np.array([columns.start, rows.start]) * 128 / len(far_off)
    assert np.abs(corner - [16, 8]).max() < 2


def test_a_faulty_source_is_shown(openings):
    inherited = openings["inherited_normal", "normal-green-flipped"].captions
    assert inherited[0] == "Its source image inherited_normal.png, which has the fault"
    both = openings["both_normal", "normal-y-constant"].captions
    assert both[1] == "Its source image both_normal.png, faulty too: normal-green-flipped"


def test_engines_phones_meshes_and_archives_appear_rightly(browser, tmp_path):
    for name in "godot", "unity", "mobile":
        shutil.copytree(DEMO / name, tmp_path / name)
    model = Model()
    model.normal_map(png(bumps()))
    model.mesh(*sheet(sign=-1))
    model.write(tmp_path)
    with zipfile.ZipFile(tmp_path / "game.pk3", "w") as archive:
        archive.write(DEMO / "broken/bricks_normal.ftex", "art/a.ftex")
    run("lint", "godot", "unity", "mobile", "m.glb", "game.pk3", "--report", "out", cwd=tmp_path)
    browser.open(tmp_path / "out/index.html", width=900, height=640)
    opened = {link: rest for link, *rest in browser.step_through(OPENING)}
    expected = {
        "godot/art/bricks_normal.png@normal-green-flipped": "As it should be",
        "unity/Assets/bricks_normal.png@normal-green-flipped": "As it should be",
        "unity/Assets/rivets_normal.png@srgb-linear-data": "As it should be",
        "mobile/cooked/rock_normal.ktx@normal-y-constant": "Its source image",
        "mobile/cooked/tile_normal.astc@source-mismatch": "Its source image",
        "m.glb:0@normal-green-flipped": "As it should be",
    }
    for link, second in expected.items():
        captions, view, urls = opened[link]
        assert captions[1].startswith(second) and view == "Lit", link
        assert np.abs(canvas_pixels(urls[0]) - canvas_pixels(urls[1]))[..., 0].mean() > 10, link
    assert canvas_pixels(opened["game.pk3/art/a.ftex@normal-y-constant"][2][0]).any()
    browser.follow("#m.glb:0@normal-green-flipped")
    assert browser.text("#greens [aria-pressed=true]") == "DirectX"


def test_a_run_with_fix_shows_what_it_mended(browser, tmp_path):
    write_ftex(tmp_path / "art/a_normal.ftex", bumps() ^ GREEN)
    shutil.copy(DEMO / "broken/rivets_normal.ftex", tmp_path / "art/cut.ftex")
    run("lint", "art", "--fix", "--unsafe-fixes", "--report", "out", cwd=tmp_path)
    browser.open(tmp_path / "out/index.html")
    assert browser.texts("#list .label") == ["truncated", "mended: normal-green-flipped"]
    browser.press("j")
    assert "1 mended" in browser.text("#summary") and "inverting green" in browser.text("#fix")
    browser.screenshot("lint-mended")
    browser.press("0")
    run("dump", "art/a_normal.ftex", "--view", "lit", "--out", "now.png", cwd=tmp_path)
    now = np.array(Image.open(tmp_path / "now.png"))
    assert browser.texts("figcaption b") == ["Before", "After"]
    assert np.abs(browser.drawn(SECOND)[..., 0] - now).max() <= 1
    assert likeness(browser.drawn(FIRST), browser.drawn(SECOND)) < 0


def test_no_picture_of_another_run_is_shown(browser, host, tmp_path):
    def write(*names):
        shutil.rmtree(tmp_path / "art", ignore_errors=True)
        for name in names:
            write_ftex(tmp_path / f"art/{name}.ftex", bumps(32 * len(name), 32) | GREEN)
        run("lint", "art", "--report", "out", cwd=tmp_path)

    page = tmp_path / "out/index.html"
    for place, again in (page, page), (host(page), f"{host(page)}?again"):
        write("a", "bb")
        browser.open(place)
        write("bb", "ccc")
        browser.press("j")
        assert "Another run has replaced" in browser.text("#message")
        browser.open(again)
        assert browser.text("#path") == "art/bb.ftex" and "64×32" in browser.text(FIRST)


def test_the_table_has_every_texture_and_sorts(browser, visit, root):
    printed = json.loads((root / "out/report.json").read_bytes())
    files = printed["files"]
    visit()
    browser.click("#tab-textures")
    assert sorted(browser.texts("#rows td:first-child")) == sorted(f["path"] for f in files)
    browser.click("#sort-vram")
    first = browser.text("#rows tbody tr")
    assert "stale_normal.ftex source-mismatch normal bc5_unorm 2048×512 1.3 MiB OpenGL" in first
    browser.click("#sort-loss")
    most_lost = [entry["path"] for entry in printed["summary"]["most_lost"]]
    assert len(most_lost) >= 3
    assert browser.texts("#rows td:first-child")[: len(most_lost)] == most_lost
    browser.click("#sort-loss")
    browser.reload()
    assert browser.texts("#rows td:first-child")[: len(most_lost)] == most_lost[::-1]
    browser.resize(960)
    assert browser.is_whole_on_screen("#rows th")
    browser.screenshot("lint-table")
    browser.find("#textures input").send_keys("cutz")
    assert "Nothing matches “cutz”" in browser.text("#textures .bar")
    browser.press("\b", ENTER)
    wait_for(lambda: browser.text("#path") == "art/cut.ftex")
    browser.settle()
    assert browser.drawn().any()
    browser.back()
    assert browser.texts("#rows td:first-child") == ["art/cut.ftex"]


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
    art = tmp_path / "art" / "/".join(["a_folder_with_a_long_name"] * 4)
    art.mkdir(parents=True)
    for i in range(5000):
        model = sound if i % 10 else faulty
        (art / f"{i}_of_a_name_that_takes_two_lines_normal{model.suffix}").hardlink_to(model)
    shutil.copy(DEMO / "broken/rivets_normal.ftex", art / "cut.ftex")
    run("lint", "art", "--convention", "opengl", "--report", "out", cwd=tmp_path)
    assert sum(path.stat().st_size for path in (tmp_path / "out").rglob("*")) < 100e6
    browser.open(tmp_path / "out/index.html")
    assert browser.texts("#list h2") == ["normal-green-flipped500 errors", "truncated1 error"]
    browser.follow(browser.evaluate("list.querySelectorAll('a')[400].hash"))
    assert browser.drawn(SECOND).any() and browser.is_uncovered("#list h2, #list [aria-current]")
    browser.screenshot("lint-many")
    browser.click("#list h2 button")
    assert browser.texts("#list a") == []
    browser.click("#tab-textures")
    assert "5,001 textures" in browser.text("#textures .bar")
    made = len(browser.texts("#rows tbody tr"))
    assert made < 500
    browser.evaluate("rows.scrollTo(0, rows.scrollHeight)")
    wait_for(lambda: len(browser.texts("#rows tbody tr")) > made)
