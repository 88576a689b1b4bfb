"""ftex-diff and ftex-dump take an archive as a folder, and write nothing into one."""

import json
import struct
import zipfile

import pytest
from projects import put
from tools import CASES, report, run

GOOD = (CASES / "clean-bc5/bricks.ftex").read_bytes()
FLIPPED = (CASES / "green-flipped/bricks.ftex").read_bytes()
BEFORE = {"art/a.ftex": GOOD, "art/b.ftex": GOOD, "gone.ftex": GOOD}
AFTER = {"art/a.ftex": GOOD, "art/b.ftex": FLIPPED, "new.ftex": GOOD}


def pack(path, files):
    """As its extension says: a forge bundle, a zip file, or a folder."""
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".forgepak":
        entries, body = [], b""
        for name, data in files.items():
            place = {"offset": 24 + len(body), "size": len(data), "original_size": len(data)}
            entries.append({"path": name, "compression": "none", **place})
            body += data
        table = json.dumps(entries).encode()
        head = struct.pack("<4sIIQI", b"FPAK", 1, len(entries), 24 + len(body), len(table))
        path.write_bytes(head + body + table)
    elif path.suffix:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    else:
        for name, data in files.items():
            put(path / name, data)
    return path


def verdicts(*args):
    pairs = report("diff", *args)[1]["pairs"]
    return {pair["path"]: pair["cause"] or pair["status"] for pair in pairs}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "names", [("old.forgepak", "new.pk3"), ("old", "new.forgepak"), ("old.zip", "new")]
)
def test_an_archive_pairs_like_a_folder_but_is_never_updated(tmp_path, names):
    sides = pack(tmp_path / names[0], BEFORE), pack(tmp_path / names[1], AFTER)
    assert verdicts(*sides) == {
        "art/a.ftex": "same",
        "art/b.ftex": "green-flipped",
        "gone.ftex": "removed",
        "new.ftex": "added",
    }
    before = contents(tmp_path)
    for operands in (
        sides,
        [side / "art" for side in sides],
        [side / "art/b.ftex" for side in sides],
    ):
        assert "green-flipped" in verdicts(*operands).values()
        refused = run("diff", *operands, "--update", "--prune", "--force")
        assert refused.returncode == 2 and "archive" in refused.stderr
    assert contents(tmp_path) == before


def test_a_bundle_in_a_tree_counts_if_both_trees_have_it(tmp_path):
    sides = pack(tmp_path / "golden", {"a.ftex": GOOD}), pack(tmp_path / "new", {"a.ftex": GOOD})
    pack(tmp_path / "new/game.forgepak", AFTER)
    assert verdicts(*sides) == {"a.ftex": "same"}
    pack(tmp_path / "golden/game.forgepak", BEFORE)
    assert verdicts(*sides)["game.forgepak/art/b.ftex"] == "green-flipped"
    before = contents(tmp_path)
    result = run("diff", *sides, "--update", "--prune", "--force")
    assert result.returncode == 1 and "copy it yourself" in result.stderr
    assert contents(tmp_path) == before


def test_a_damaged_archive_is_trouble_and_removes_nothing(tmp_path):
    cut = pack(tmp_path / "new.forgepak", AFTER)
    cut.write_bytes(cut.read_bytes()[:-9])
    status, printed = report("diff", pack(tmp_path / "old", BEFORE), cut)
    assert status == 2 and printed["summary"]["removed"] == 0


def test_an_entrys_name_puts_no_picture_outside_the_folder_that_was_named(tmp_path):
    old = pack(tmp_path / "in/old.zip", {"../../../out.ftex": GOOD, "a.ftex": GOOD})
    new = pack(tmp_path / "in/new.zip", {"../../../out.ftex": FLIPPED, "a.ftex": GOOD})
    run("diff", old, new, "--report", tmp_path / "a/b/c/report")
    run("dump", new, "--out", tmp_path / "a/b/c/pictures")
    named = tmp_path / "a/b/c/report", tmp_path / "a/b/c/pictures", tmp_path / "in"
    assert all(any(map(path.is_relative_to, named)) for path in contents(tmp_path))


def test_dump_shows_an_entry_as_it_shows_the_loose_file(tmp_path):
    bundle, loose = pack(tmp_path / "game/a.forgepak", AFTER), pack(tmp_path / "loose", AFTER)
    for number, folder in enumerate([bundle, loose]):
        assert (
            run("dump", folder / "art/b.ftex", "--out", tmp_path / f"{number}.png").returncode == 0
        )
    assert (tmp_path / "0.png").read_bytes() == (tmp_path / "1.png").read_bytes()
    assert report("dump", tmp_path / "game")[1]["summary"]["files"] == len(AFTER)
