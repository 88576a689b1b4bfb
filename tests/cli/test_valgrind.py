"""What the sanitizers cannot see: a branch on bytes that were never written."""

import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from textures import bumps, write_ftex
from tools import command, needs_posix, plain_build_only


@needs_posix
@plain_build_only
@pytest.mark.skipif(not shutil.which("valgrind"), reason="no valgrind")
def test_the_encoder_takes_nothing_from_beyond_a_row(tmp_path):
    Image.fromarray(bumps(44, 44)).save(tmp_path / "a_normal.png")
    write_ftex(tmp_path / "a_normal.ftex", bumps(44, 44) | np.uint8([0, 255, 0, 0]))
    arguments = ["valgrind", "-q", *command("lint"), "--fix", "--no-cache", tmp_path]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=120)
    assert "1 fixed" in result.stdout and "encode" not in result.stderr
