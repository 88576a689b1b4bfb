"""The cache spares decoding, and never changes a report or fails a run."""

import io
import os
import random
import resource
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from projects import fmat, glb, put, sidecar
from textures import bumps, picture, write_ftex
from tools import command, needs_posix, plain_build_only, run

SIDE = 512  # smaller images are not cached
GREEN = np.uint8([0, 255, 0, 0])


def png(image):
    file = io.BytesIO()
    Image.fromarray(image).save(file, "PNG", compress_level=0)
    return file.getvalue()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Textures with sources and images of their own, sound and not."""
    folder = tmp_path_factory.mktemp("original")
    sound, other = bumps(SIDE, SIDE), bumps(SIDE, SIDE, seed=2)
    (folder / ".git").mkdir()
    write_ftex(folder / "good_normal.ftex", sound)
    put(folder / "good_normal.png", png(sound))
    put(folder / "stale_normal.ftex", folder / "good_normal.ftex")
    put(folder / "stale_normal.png", png(other ^ GREEN))
    put(folder / "stale_normal.meta.json", sidecar("stale_normal.ktx2"))
    put(folder / "loose_normal.png", png(sound ^ GREEN))
    put(folder / "cut_normal.png", png(sound)[:500_000])
    write_ftex(folder / "wall.ftex", picture(SIDE, SIDE), "bc7_unorm")
    put(folder / "wall.png", png(picture(SIDE, SIDE)))
    embedded = png(sound ^ GREEN)
    embedded += bytes(-len(embedded) % 4)
    model = {
        "asset": {"version": "2.0"},
        "images": [{"bufferView": 0, "mimeType": "image/png"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(embedded)}],
        "buffers": [{"byteLength": len(embedded)}],
        "textures": [{"source": 0}],
        "materials": [{"normalTexture": {"index": 0}}],
    }
    put(folder / "model.glb", glb(model, embedded))
    return folder


CACHED = 5  # all of those but the cut image


@pytest.fixture
def project(original, tmp_path):
    return shutil.copytree(original, tmp_path / "project")


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def entries(cache):
    """Each entry, with what would change if it were written again."""
    files = (path for path in cache.rglob("*") if path.is_file())
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def outcome(project, *args, path=".", **options):
    result = run("lint", "--format", "json", *args, path, cwd=project, **options)
    return result.returncode, result.stdout, result.stderr


def assert_same_with_cache(project, cache, *args, **options):
    with_cache = outcome(project, "--cache-dir", cache, *args, **options)
    assert with_cache == outcome(project, "--no-cache", *args, **options)
    return with_cache


def test_a_second_run_stores_nothing_and_says_the_same(project, cache):
    before = set(project.rglob("*"))
    assert "fault of its own" in assert_same_with_cache(project, cache)[1]
    stored = entries(cache)
    assert len(stored) == CACHED
    assert_same_with_cache(project, cache)
    assert entries(cache) == stored and set(project.rglob("*")) == before


def test_a_fresh_checkout_in_another_folder_is_served(project, cache, tmp_path):
    outcome(project, "--cache-dir", cache)
    stored = entries(cache)
    fresh = shutil.copytree(project, tmp_path / "fresh", copy_function=shutil.copyfile)
    assert_same_with_cache(fresh, cache)
    assert entries(cache) == stored
    # Only the two whose findings quote a path are judged again if it is spelled in another way.
    assert_same_with_cache(tmp_path, cache, path="fresh")
    assert len(entries(cache).items() & stored.items()) == CACHED - 2


@pytest.mark.parametrize("name", ["good_normal.png", "good_normal.ftex", "loose_normal.png"])
def test_an_edit_that_keeps_size_and_time_is_seen(project, cache, name):
    first = assert_same_with_cache(project, cache, "--convention", "opengl")
    path, before = project / name, (project / name).stat()
    if path.suffix == ".png":
        path.write_bytes(png(bumps(SIDE, SIDE, seed=3)))
    else:
        write_ftex(path, bumps(SIDE, SIDE, seed=3))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert assert_same_with_cache(project, cache, "--convention", "opengl") != first


@pytest.mark.parametrize(
    "options",
    [
        ["--convention", "directx"],
        ["--role", "color"],
        ["--max-mean", "0.01"],
        ["--min-psnr", "90"],
        ["--rule", "normal-green-flipped=off"],
        ["--no-sources"],
        ["--fix", "--unsafe-fixes", "--dry-run"],
    ],
    ids=lambda options: options[0],
)
def test_another_policy_is_seen(project, cache, options):
    first = outcome(project, "--cache-dir", cache)
    assert assert_same_with_cache(project, cache, *options) != first


def test_another_use_is_seen(project, cache):
    first = outcome(project, "--cache-dir", cache)
    put(project / "a.fmat", fmat(base_color="wall.png"))
    assert "linear-color" in assert_same_with_cache(project, cache)[1] not in first[1]


def test_waivers_and_pages_work_on_what_is_recalled(project, cache, tmp_path):
    outcome(project, "--cache-dir", cache, "--write-baseline", "b.json")
    assert assert_same_with_cache(project, cache)[0] == 1
    assert assert_same_with_cache(project, cache, "--baseline", "b.json")[0] == 0
    for name, option in [("with", ["--cache-dir", cache]), ("without", ["--no-cache"])]:
        outcome(project, *option, "--report", tmp_path / name)
    pages = [sorted((tmp_path / name).rglob("*.*")) for name in ("with", "without")]
    assert [p.read_bytes() for p in pages[0]] == [p.read_bytes() for p in pages[1]]


def test_damaged_entries_are_replaced(project, cache):
    wanted = outcome(project, "--cache-dir", cache)
    dice = random.Random(1)
    paths = sorted(entries(cache))
    sound = [path.read_bytes() for path in paths]
    flipped = bytearray(sound[0])
    flipped[dice.randrange(len(flipped))] ^= 1
    for path, data in zip(paths, [flipped, sound[1][:-9], b"", sound[4], bytes(9000)], strict=True):
        path.write_bytes(data)
    damaged = entries(cache)
    assert outcome(project, "--cache-dir", cache) == wanted
    assert not entries(cache).items() & damaged.items()


@needs_posix
@plain_build_only
def test_a_folder_that_cannot_be_written_changes_nothing(project, cache, tmp_path):
    assert_same_with_cache(project, put(tmp_path / "file", "no folder"))
    assert_same_with_cache(project, "/proc/none")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert_same_with_cache(project, cache, preexec_fn=fill_the_disk)
    assert_same_with_cache(project, cache)


@needs_posix
def test_runs_at_once_and_killed_runs_agree(project, cache):
    wanted = outcome(project, "--no-cache")[1]
    words = [*command("lint"), "--format", "json", "--cache-dir", cache, "."]
    runs = [subprocess.Popen(words, cwd=project, stdout=subprocess.PIPE) for _ in range(12)]
    for killed in runs[8:]:
        time.sleep(0.003)
        killed.kill()
    outputs = [each.communicate()[0].decode() for each in runs]
    assert outputs[:8] == [wanted] * 8
    assert outcome(project, "--cache-dir", cache)[1] == wanted


def test_it_clears_itself_and_nothing_else(project, cache):
    outcome(project, "--cache-dir", cache)
    entry = min(entries(cache))
    entry.unlink()
    for number in range(300):
        old = put(entry.with_name(f"{entry.name[:2]}{number:030x}"), "old")
        os.utime(old, (number, number))
    notes = put(entry.with_name("notes.txt"), "mine")
    os.utime(notes, (0, 0))
    outcome(project, "--cache-dir", cache)
    assert entry.exists() and notes.exists() and old.exists()
    assert len(list(entry.parent.iterdir())) < 256


def test_small_files_and_textures_without_images_are_not_cached(tmp_path, cache):
    write_ftex(tmp_path / "large_normal.ftex", bumps(SIDE, SIDE))
    put(tmp_path / "small_normal.png", png(bumps()))
    assert outcome(tmp_path, "--cache-dir", cache)[0] == 0 and not cache.exists()


@needs_posix
def test_where_the_cache_is(project, tmp_path, monkeypatch):
    def folders(*args, **variables):
        shutil.rmtree(tmp_path / "at", ignore_errors=True)
        env = {name: value and str(tmp_path / "at" / value) for name, value in variables.items()}
        outcome(project, *args, path="loose_normal.png", env=env)
        return [str(p.parent.parent.relative_to(tmp_path / "at")) for p in entries(tmp_path / "at")]

    for name in ("FTEX_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert folders(HOME="home") == ["home/.cache/ftex-tools"]
    assert folders(HOME="home", XDG_CACHE_HOME="xdg") == ["xdg/ftex-tools"]
    assert folders(HOME="home", FTEX_CACHE_DIR="mine") == ["mine"]
    assert folders("--cache-dir", tmp_path / "at/given", FTEX_CACHE_DIR="mine") == ["given"]
    assert folders(HOME="home", FTEX_CACHE_DIR="") == []
    assert folders("--no-cache", HOME="home", FTEX_CACHE_DIR="mine") == []
