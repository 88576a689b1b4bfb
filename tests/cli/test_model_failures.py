"""When the system gets in the way of a repair inside a model, the old file or the new one stays."""

import os
import signal
import subprocess

import pytest
from models import DIRECTX, OPENGL, Model, sheet, take_apart
from test_failures import faults, limit_file_size
from tools import command, needs_posix, plain_build_only, run

__all__ = ["faults"]  # a fixture
pytestmark = needs_posix
FIX = ("--fix", "--unsafe-fixes")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(params=["glb", "bin", "buffer", "uri"])
def model(tmp_path, request):
    """A model with a flipped PNG: its folder, and the contents of that before and after."""
    flipped = Model()
    flipped.normal_map(DIRECTX)
    flipped.mesh(*sheet())
    for name in "assets", "mended":
        flipped.write(tmp_path / name, request.param)
    before = contents(tmp_path / "assets")
    assert run("lint", tmp_path / "mended", *FIX).returncode == 0
    after = contents(tmp_path / "mended")
    assert after != before
    return tmp_path / "assets", before, after


def test_a_full_disk_leaves_the_old_model_and_says_so(model):
    folder, before, _ = model
    result = run("lint", folder, *FIX, preexec_fn=limit_file_size)
    assert (result.returncode, contents(folder)) == (2, before)
    assert "File too large" in result.stderr and "normal-green-flipped" in result.stdout


@plain_build_only
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_the_old_model_and_the_next_tidies_up(model, faults, number):
    folder, before, after = model
    killed = subprocess.run(
        [*command("lint"), folder, *FIX, "--no-cache"],
        env={**os.environ, **faults, "INTERRUPT": str(int(number))},
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as a foreground job has
    )
    assert (killed.returncode, b"injected" in killed.stderr) == (-number, True)
    assert before.items() <= contents(folder).items()
    assert run("lint", folder, *FIX).returncode == 0
    assert contents(folder) == after


def test_runs_at_once_invert_the_model_once(model, tmp_path):
    """A run that another overtakes may give up."""
    folder, _, after = model
    line = [*command("lint"), folder, *FIX]
    runs = [subprocess.Popen(line, stdout=subprocess.DEVNULL) for _ in range(6)]
    assert {process.wait(120) for process in runs} in ({0}, {0, 2})
    assert run("lint", folder).returncode == 0 and contents(folder).keys() == after.keys()
    [name] = after.keys() - {"m.bin"}
    assert take_apart(folder / name)[2] == take_apart(tmp_path / "mended" / name)[2]


def test_a_model_that_is_replaced_meanwhile_is_not_called_invalid(tmp_path):
    versions = []
    for padding in 0, 1000:
        sound = Model()
        sound.json["extras"] = " " * padding
        for _ in range(8):
            sound.mesh(*sheet(), material=sound.normal_map(OPENGL))
        versions.append(sound.write(tmp_path / str(padding)))
    path = sound.write(tmp_path / "assets")
    for _ in range(10):
        line = [*command("lint"), path, "--no-cache"]
        process = subprocess.Popen(line, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            versions.reverse()
            os.link(versions[0], tmp_path / "next")
            os.replace(tmp_path / "next", path)
        assert process.returncode == 0
