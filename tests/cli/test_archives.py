"""Bundles and zip files, which ftex-lint reads in place as folders."""

import shutil
import struct
import zipfile
from functools import partial

import pytest
from containers import dds
from PIL import Image
from projects import BRICKS, NORMAL, SMALL, bundle, copy_case, fmat, lint, put, verdict, zipped
from textures import bumps, write_ftex
from tools import CASES, report, run

ARCHIVES = {
    "a.forgepak": bundle,
    "plain.FORGEPAK": partial(bundle, is_packed=False),
    "a.pk3": zipped,
    "stored.apk": partial(zipped, method=zipfile.ZIP_STORED),
}
ONE = {"a.ftex": SMALL.read_bytes()}
Y_LOST = (CASES / "y-lost/rivets.ftex").read_bytes()


def files_of(folder, prefix=""):
    return {prefix + path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ARCHIVES)
@pytest.mark.parametrize("case", ["clean-project", "project-stale", "project-srgb-data"])
def test_an_archive_gets_the_verdict_of_its_folder(tmp_path, name, case):
    folder = CASES / case / "bricks"
    put(tmp_path / name, ARCHIVES[name](files_of(folder, "props/")))
    status, found = verdict(folder, ".")
    wanted = status, [(f"{name}/props/{path}", rule) for path, rule in found]
    assert verdict(tmp_path, name) == verdict(tmp_path, f"{name}/props/model.fmat") == wanted


def test_a_bundle_is_entered_where_it_is_found_and_a_zip_only_if_named(tmp_path):
    put(tmp_path / "out/a.forgepak", bundle({"a.ftex": Y_LOST}))
    put(tmp_path / "out/a.zip", zipped({"a.ftex": Y_LOST}))
    put(tmp_path / "out/a.ftex", NORMAL)
    assert verdict(tmp_path, ".") == (1, [("out/a.forgepak/a.ftex", "normal-y-constant")])
    assert list(lint(tmp_path, ".")[1]) == ["out/a.forgepak/a.ftex", "out/a.ftex"]
    for named in [["."], ["out/a.forgepak", "out/a.ftex"]]:
        assert verdict(tmp_path, *named, "--exclude", "*.forgepak") == (0, [])


def test_a_bundle_and_the_files_around_it_have_no_say_about_each_other(tmp_path):
    copy_case("clean-project", tmp_path)
    put(tmp_path / "m.fmat", fmat(normal="b.forgepak/tex0.png"))
    wrong = put(tmp_path / "wrong", fmat(normal="../tex0.png")).read_bytes()
    put(tmp_path / "b.forgepak", bundle(files_of(BRICKS) | {"m.fmat": wrong}))
    assert verdict(tmp_path, ".") == (0, [])


def test_an_archive_inside_an_archive_does_not_pass_in_silence(tmp_path):
    put(tmp_path / "a.apk", zipped(ONE | {"assets/b.forgepak": bundle({"a.ftex": Y_LOST})}))
    for named in ["a.apk", "a.apk/assets/b.forgepak"]:
        result = run("lint", named, cwd=tmp_path)
        assert result.returncode == 2 and "b.forgepak: it is a bundle inside" in result.stderr
    assert verdict(tmp_path, "a.apk", "--exclude", "*.forgepak") == (0, [])
    put(tmp_path / "a.apk", zipped(ONE | {"b.PK3": zipped({"a.ftex": Y_LOST})}))
    assert verdict(tmp_path, "a.apk", notes=True) == (0, [("a.apk/b.PK3", "not-checked")])
    assert report("lint", "a.apk", cwd=tmp_path)[1]["summary"]["not_checked"] == 1


def build(folder, seed):
    """A project whose output is up to date. Returns that folder's files."""
    put(folder / ".git/HEAD", "")
    put(folder / "pipeline.toml", '[pipeline]\nsource_dir = "raw"\noutput_dir = "out"\n')
    for side in ["raw", "out"]:
        (folder / side / "props").mkdir(parents=True, exist_ok=True)
        Image.fromarray(bumps(seed=seed)).save(folder / side / "props/a_normal.png")
    write_ftex(folder / "out/props/a_normal.ftex", bumps(seed=seed))
    return files_of(folder / "out/props", "props/")


@pytest.mark.parametrize("name", ["out/a.forgepak", "dist/a.forgepak"])
def test_a_bundle_is_stale_if_the_source_of_its_loose_file_says_so(tmp_path, name):
    put(tmp_path / name, bundle(build(tmp_path, seed=1)))
    write_ftex(tmp_path / "out/props/a_normal.ftex", bumps(seed=1), "bc7_unorm")
    assert verdict(tmp_path, name) == (0, [])
    fresh = build(tmp_path, seed=2)
    stale = 1, [(f"{name}/props/a_normal.ftex", "source-mismatch")]
    assert verdict(tmp_path, ".") == verdict(tmp_path, name) == stale
    assert verdict(tmp_path, ".", "--no-sources") == (0, [])
    put(tmp_path / name, bundle(fresh))
    assert verdict(tmp_path, ".") == (0, [])


def test_other_art_under_the_same_name_is_not_stale(tmp_path):
    files = build(tmp_path, seed=1)
    build(tmp_path, seed=2)
    put(tmp_path / "out/mod.pk3", zipped(files))
    assert verdict(tmp_path, "out/mod.pk3") == (0, [])
    put(tmp_path / "dist/extra.forgepak", bundle(files))
    build(tmp_path / "extra", seed=1)
    shutil.rmtree(tmp_path / "extra/.git")
    assert verdict(tmp_path, ".") == (0, [])


def test_a_zipped_project_has_its_own_sources(tmp_path):
    stale = CASES / "project-stale/bricks"
    put(tmp_path / "p/.ftex-lint.json", {"sources": [{"source_dir": "a", "output_dir": "b"}]})
    files = files_of(tmp_path / "p") | {"a/n.png": (stale / "tex1.png").read_bytes()}
    put(tmp_path / "p.zip", zipped(files | {"b/n.ftex": (stale / "tex1.ftex").read_bytes()}))
    assert verdict(tmp_path, "p.zip") == (1, [("p.zip/b/n.ftex", "source-mismatch")])


def test_a_bundle_beside_its_files_takes_no_more_vram(tmp_path):
    def vram(*args):
        status, result = report("lint", *args, cwd=tmp_path)
        return status, result["summary"]["vram_bytes"]

    copy_case("clean-project", tmp_path / "props")
    loose = vram(".")[1]
    put(tmp_path / "a.forgepak", bundle(files_of(BRICKS, "props/")))
    assert vram(".", "--vram-budget", loose) == vram("a.forgepak") == (0, loose)
    put(tmp_path / "a.forgepak", bundle(files_of(BRICKS, "props/") | ONE))
    assert vram(".", "--vram-budget", loose)[0] == 1


def test_a_bundle_elsewhere_takes_more_vram_only_for_other_bytes(tmp_path):
    def vram():
        return report("lint", ".", cwd=tmp_path)[1]["summary"]["vram_bytes"]

    put(tmp_path / "out/a.ftex", NORMAL)
    loose = vram()
    put(tmp_path / "dist/a.forgepak", bundle({"a.ftex": NORMAL.read_bytes()}))
    assert vram() == loose
    put(tmp_path / "dist/a.forgepak", bundle({"a.ftex": (BRICKS / "tex0.ftex").read_bytes()}))
    assert vram() == 2 * loose


def test_the_run_has_the_config_of_the_folder_that_holds_the_bundle(tmp_path):
    put(tmp_path / ".git/HEAD", "")
    put(tmp_path / "game/.ftex-lint.json", {"rules": {"vram-budget": "off"}})
    put(tmp_path / "game/0.ftex", SMALL)
    put(tmp_path / "game/a.forgepak", bundle(ONE))
    assert verdict(tmp_path, "game", "--vram-budget", "1") == (0, [])


@pytest.mark.parametrize("name", ["a.forgepak", "a.pk3"])
@pytest.mark.parametrize("case", ["project-stale", "project-srgb-data", "project-missing-ftex"])
def test_nothing_in_an_archive_is_written(tmp_path, name, case):
    data = ARCHIVES[name](files_of(CASES / case / "bricks"))
    put(tmp_path / name, data)
    status, files = lint(tmp_path, name, "--fix", "--unsafe-fixes")
    assert {f["remedy"]["by"] for file in files.values() for f in file["findings"]} == {"hand"}
    assert (status, files_of(tmp_path)) == (1, {name: data})


def test_an_entry_too_large_for_memory(tmp_path):
    flat = dds("bc5_unorm", 4096, 4096, [[bytes([128, 128, *[0] * 6]) * 2**21]])
    for name in ["a.forgepak", "a.pk3"]:
        data = ARCHIVES[name]({"a.dds": flat})
        put(tmp_path / name, data)
        assert lint(tmp_path, name)[1][f"{name}/a.dds"]["checked"]
    put(tmp_path / "a.pk3", data[:5000] + bytes(99) + data[5099:])
    assert "a.pk3/a.dds: it is damaged" in run("lint", "a.pk3", cwd=tmp_path).stderr


DAMAGED = [
    ("a.forgepak", bundle(ONE)[:-1], "truncated"),
    ("a.forgepak", bundle(ONE)[:20], "truncated"),
    ("a.forgepak", b"", "truncated"),
    ("a.forgepak", b"FPAK" + struct.pack("<I", 1) + bytes(99), "truncated"),
    ("a.forgepak", CASES / "lfs-pointer/pointer.ftex", "lfs-pointer"),
    ("a.forgepak", SMALL, "bad-header"),
    ("a.forgepak", bundle(ONE)[:-9] + bytes(9), "bad-header"),
    ("a.forgepak", bundle(ONE, offset=2**40), "bad-header"),
    ("a.forgepak", bundle(ONE, size="9"), "bad-header"),
    ("a.forgepak", bundle({"a": bytes(9999), "b": b""}, offset=24, size=9999), "bad-header"),
    ("a.forgepak", bundle({"a": b"", "a/b.ftex": b""}), "bad-header"),
    ("a.zip", zipped(ONE)[:-30], "truncated"),
    ("a.zip", zipped({"../a.ftex": Y_LOST}), "bad-header"),
]


@pytest.mark.parametrize(("name", "data", "rule"), DAMAGED, ids=range(len(DAMAGED)))
def test_a_damaged_archive_is_a_finding(tmp_path, name, data, rule):
    put(tmp_path / name, data)
    assert verdict(tmp_path, "." if "forgepak" in name else name) == (1, [(name, rule)])


UNREADABLE = [
    (bundle(ONE, original_size=2**32), "limit of 2 GiB"),
    (bundle(ONE, original_size=9), "do not unpack"),
    (bundle(ONE, original_size=99999), "stated size"),
    (bundle(ONE, compression="lz4"), "other than Zstandard"),
    (bundle({"a/" * 65 + "a.ftex": b""}), "64 folders"),
    (zipped({"a" * 2000 + ".ftex": b""}), "1024 bytes"),
    (zipped(ONE, zipfile.ZIP_BZIP2), "other than deflate"),
    (zipped(ONE, zipfile.ZIP_STORED).replace(b"FTEX", b"XETF"), "checksum"),
]


@pytest.mark.parametrize(("data", "cause"), UNREADABLE, ids=[cause for _, cause in UNREADABLE])
def test_what_cannot_be_read_does_not_pass(tmp_path, data, cause):
    result = run("lint", put(tmp_path / "game.pak", data))
    assert result.returncode == 2 and cause in result.stderr


def test_paths_as_zip_tools_write_them(tmp_path):
    names = ["maps/", "maps\\a.ftex", "./maps//b.ftex", "/é.ftex", "__MACOSX/._c.ftex"]
    put(tmp_path / "a.zip", zipped({n: b"" if n[-1] == "/" else ONE["a.ftex"] for n in names}))
    status, files = lint(tmp_path, "a.zip")
    assert (status, list(files)) == (0, ["a.zip/maps/a.ftex", "a.zip/maps/b.ftex", "a.zip/é.ftex"])
    assert "no such file" in run("lint", "a.zip/c.ftex", cwd=tmp_path).stderr
