"""A cross-built tool, run by FTEX_RUNNER, gives what this machine's own build gives."""

import os
import subprocess

import pytest
from PIL import Image
from tools import CASES, DEMO, ROOT, command

pytestmark = pytest.mark.skipif("FTEX_RUNNER" not in os.environ, reason="only for cross builds")
SAMPLES = [CASES / "clean-sizes", CASES / "clean-bc7-normal", DEMO / "broken"]
IMAGES = sorted((ROOT / "tests/data/images").iterdir())
COMMANDS = {
    "lint": ["lint", "--format", "json", CASES, DEMO],
    "dump": ["dump", "--format", "json", CASES, DEMO],
    "images": ["dump", "--view", "raw", "--out", "out/", *IMAGES],
    "sheets": ["dump", "--sheet", "--out", "out/", *SAMPLES],
    **{
        view: ["dump", "--view", view, "--out", "out/", *SAMPLES]
        for view in ("raw", "normal", "lit", "modes")
    },
    "diff": ["diff", "--format", "json", DEMO / "good", DEMO / "broken"],
    **{
        f"diff {case}": ["diff", "--format", "json", CASES / "clean-bc5", CASES / case]
        for case in ("clean-bc7-normal", "green-flipped", "gamma-baked", "mip-foreign")
    },
}


def outcome(words, folder):
    """Pictures count by their pixels, since the compressor's choices vary with the processor."""
    folder.mkdir()
    result = subprocess.run(words, cwd=folder, capture_output=True, timeout=300)
    pictures = {p.relative_to(folder): Image.open(p).tobytes() for p in folder.rglob("*.png")}
    assert result.returncode in (0, 1, 2) and result.stdout, result.stderr
    assert pictures or "--out" not in words
    return result.returncode, result.stdout.splitlines(), pictures


@pytest.mark.parametrize("name", COMMANDS)
def test_output_equals_the_native_output(name, tmp_path):
    tool, *args = COMMANDS[name]
    native = outcome([ROOT / f"build/ftex-{tool}", *args], tmp_path / "native")
    assert outcome([*command(tool), *args], tmp_path / "cross") == native
