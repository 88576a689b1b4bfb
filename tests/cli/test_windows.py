"""Paths and output as Windows users meet them. All but the backslashes hold everywhere."""

import json
import shutil
import subprocess

import pytest
from tools import DEMO, WINDOWS, command, report, run

only_windows = pytest.mark.skipif(not WINDOWS, reason="only for the Windows build")
BROKEN = DEMO / "broken/bricks_normal.ftex"


def place(root, name):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(BROKEN, root / name)


def linted(*args, **options):
    return [file["path"] for file in report("lint", *args, **options)[1]["files"]]


def test_unicode_paths_are_found_read_and_written(tmp_path):
    name = "текстуры 煉瓦/mur é 🧱_normal.ftex"
    place(tmp_path, name)
    assert linted(name, cwd=tmp_path) == [name]
    run("lint", "текстуры 煉瓦", "--output", "json=отчёт/結果.json", cwd=tmp_path)
    written = json.loads((tmp_path / "отчёт/結果.json").read_bytes())
    assert [file["path"] for file in written["files"]] == [name]


def test_paths_may_be_longer_than_260_characters(tmp_path):
    name = "/".join(["folder" * 10] * 6) + "/wall_normal.ftex"
    place(tmp_path, name)
    assert linted("folder" * 10, cwd=tmp_path) == [name]


def test_output_is_not_translated():
    output = subprocess.run([*command("lint"), BROKEN], capture_output=True).stdout
    assert b"\n" in output and b"\r" not in output


@only_windows
def test_backslashes_separate_folders(tmp_path):
    place(tmp_path, "art/walls/a.ftex")
    place(tmp_path, "art/old/b.ftex")
    assert linted("art\\", "--exclude", "old\\*", cwd=tmp_path) == ["art/walls/a.ftex"]
    listed = linted("--files-from", "-", input="art\\old\\b.ftex\r\n", cwd=tmp_path)
    assert listed == ["art/old/b.ftex"]


@only_windows
def test_drive_letters(tmp_path):
    place(tmp_path, "a.ftex")
    folder = f"Z:{tmp_path}"  # Wine's name for the root
    assert linted(folder.replace("/", "\\")) == [f"{folder}/a.ftex"]


@only_windows
@pytest.mark.parametrize("device", ["NUL", "CON", "\\\\.\\NUL"])
def test_devices_are_not_read(device):
    result = run("lint", device)
    assert result.returncode == 2 and "not a regular file" in result.stdout + result.stderr
