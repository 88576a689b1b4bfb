"""Installs the build under test, and runs other people's programs on the result."""

import os
import shutil
import subprocess

import pytest
from tools import BUILD, ROOT


def output_of(*words, **options):
    if not shutil.which(words[0]):
        pytest.skip(f"no {words[0]}")
    result = subprocess.run(words, capture_output=True, text=True, timeout=120, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def make(goal, stage):
    folder = os.path.relpath(BUILD, ROOT)
    words = ["make", "-s", goal, f"BUILD={folder}", f"DESTDIR={stage}", "PREFIX=/opt/my tools"]
    output_of(*words, cwd=ROOT, env={**os.environ, "MAKEFLAGS": ""})
    return stage / "opt/my tools"
