"""Runs the tools under test. FTEX_BUILD names the build folder, FTEX_RUNNER an emulator."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("FTEX_BUILD", "build")
CASES = ROOT / "tests/data/cases"
DEMO = ROOT / "demo"
CORPUS = ROOT.parent / "shared/corpus"
SANITIZED = bool(os.environ.get("FTEX_SANITIZED"))
WINDOWS = os.environ.get("FTEX_EXE") == ".exe"

needs_corpus = pytest.mark.skipif(
    WINDOWS or not CORPUS.is_dir(), reason="slow under Wine" if WINDOWS else "no ../shared/corpus"
)
# For links, FIFOs, devices, signals, resource limits, terminals and names that Windows forbids.
needs_posix = pytest.mark.skipif(WINDOWS, reason="not for the Windows build")
# Sanitizers and emulators reserve address space and allocate in their own ways.
plain_build_only = pytest.mark.skipif(
    SANITIZED or "FTEX_RUNNER" in os.environ, reason="not under a sanitizer or an emulator"
)


def command(tool):
    program = BUILD / f"ftex-{tool}{os.environ.get('FTEX_EXE', '')}"
    return [*shlex.split(os.environ.get("FTEX_RUNNER", "")), str(program)]


def run(tool, *args, env=None, **options):
    """Runs ftex-TOOL. A crash, a hang or output that is not UTF-8 fails the test."""
    result = subprocess.run(
        [*command(tool), *map(str, args)],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        env={**os.environ, **(env or {})},
        **options,
    )
    assert result.returncode in (0, 1, 2), result.stderr
    return result


def report(tool, *args, **options):
    """Returns the exit status and the JSON report."""
    result = run(tool, "--format", "json", *args, **options)
    assert result.stdout, f"no report; exit status {result.returncode}: {result.stderr}"
    return result.returncode, json.loads(result.stdout)


def findings(*args, **options):
    """Returns ftex-lint's errors and warnings."""
    files = report("lint", *args, **options)[1]["files"]
    return [f for file in files for f in file["findings"] if f["severity"] != "note"]


def rules(*args, **options):
    return [finding["rule"] for finding in findings(*args, **options)]
