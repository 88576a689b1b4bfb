"""Images of the kinds that engines import and ftex-lint does not decode."""

import pytest
from projects import BRICKS, gltf, lint, put
from tools import report

STARTS = {
    "avif": b"\0\0\0\x1cftypavif",
    "exr": b"\x76\x2f\x31\x01",
    "gif": b"GIF89a",
    "hdr": b"#?RADIANCE\n",
    "psd": b"8BPS",
    "svg": b"\xef\xbb\xbf\r\n<svg/>",
}


def rules_in_slot(folder, name, data):
    put(folder / "n.png", BRICKS / "tex1.png")
    put(folder / name, data)
    slots = {"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1}}
    put(folder / "m.gltf", gltf(slots, "n.png", name))
    status, files = lint(folder, ".")
    return status, [finding["rule"] for finding in files[name]["findings"]]


@pytest.mark.parametrize("kind", STARTS)
@pytest.mark.parametrize("data", ["garbage " * 9, "<!DOCTYPE html>404"])
def test_other_bytes_under_such_a_name_fail(tmp_path, kind, data):
    assert rules_in_slot(tmp_path, f"c.{kind}", data) == (1, ["wrong-file-type"])


@pytest.mark.parametrize("kind", STARTS)
def test_one_that_is_used_counts_as_not_checked(tmp_path, kind):
    rules = rules_in_slot(tmp_path, f"c.{kind}", STARTS[kind] + bytes(64))[1]
    assert "not-checked" in rules and "wrong-file-type" not in rules
    assert report("lint", ".", cwd=tmp_path)[1]["summary"]["not_checked"] == 1
