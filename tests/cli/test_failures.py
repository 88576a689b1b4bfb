"""When the system fails a tool, it says so: no pass, no crash and no half-written output."""

import itertools
import os
import platform
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from textures import bumps, write_ftex
from tools import CASES, DEMO, command, needs_posix, plain_build_only, run

pytestmark = needs_posix
WALL = "bricks_normal.ftex"
# Commands that read "new/" and write into "out/", and their status when all is well.
JOBS = {
    "lint": (["lint", "new", "project", "--output", "sarif=out/report.sarif"], 1),
    "preview": (["dump", f"new/{WALL}", "--out", "out/wall.png"], 0),
    "page": (["dump", f"new/{WALL}", "--html", "out/wall.html"], 0),
    "export": (["dump", f"new/{WALL}", "--export", "out/wall.ktx2"], 0),
    "report": (["diff", "golden", "new", "--report", "out"], 1),
    "update": (["diff", "out", "new", "--update", "--force"], 0),
}
each_job = pytest.mark.parametrize("job", JOBS)


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, source in ("golden", "good"), ("new", "broken"):
        os.mkdir(folder)
        shutil.copy(DEMO / source / WALL, folder)
    shutil.copytree(CASES / "clean-project/bricks", "project")
    Image.open("project/tex0.png").convert("RGB").save("project/tex0.png", "jpeg", quality=95)
    for name in "zlib.ktx2", "zstandard-cubes.ktx2", "array.dds":
        shutil.copy(CASES.parent / "containers" / name, "project")
    os.mkdir("out")


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    if platform.libc_ver()[0] != "glibc":
        pytest.skip("needs glibc")
    library = tmp_path_factory.mktemp("faults") / "faults.so"
    source = Path(__file__).with_name("faults.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    return {"LD_PRELOAD": str(library)}


def start(job, **options):
    tool, *args = JOBS[job][0]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*command(tool), *args], text=True, timeout=120, **options)


def take_outputs():
    outputs = {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}
    shutil.rmtree("out")
    os.mkdir("out")
    return outputs


def whole_outputs(job):
    assert start(job).returncode == JOBS[job][1]
    outputs = take_outputs()
    assert outputs
    return outputs


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))


@each_job
def test_a_full_disk_keeps_the_earlier_output(job):
    whole = whole_outputs(job)
    earlier = dict.fromkeys(whole, Path("golden", WALL).read_bytes())
    for path in earlier:
        if job == "report" and path.parent.name == "out":  # or the folder would not be ours
            earlier[path] = whole[path] + b" "
    for path, content in earlier.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    result = start(job, preexec_fn=limit_file_size)
    assert result.returncode == 2
    assert re.search(rf"(out|{WALL}).*File too large", result.stderr)
    assert take_outputs() == earlier


@each_job
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
def test_a_full_standard_output(job):
    with open("/dev/full", "w") as full:
        result = start(job, stdout=full)
    assert result.returncode == 2 and "No space left" in result.stderr


@each_job
@pytest.mark.parametrize(("ignored", "status"), [(False, -signal.SIGPIPE), (True, 2)])
def test_a_closed_pipe(job, ignored, status):
    whole = whole_outputs(job)
    reader, writer = os.pipe()
    os.close(reader)
    result = start(job, stdout=writer, restore_signals=not ignored)  # Python ignores SIGPIPE
    os.close(writer)
    assert result.returncode == status
    assert take_outputs().items() <= whole.items()


@plain_build_only
@each_job
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_partial_file(job, number, faults):
    result = start(
        job,
        env={**faults, "INTERRUPT": str(int(number))},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # background jobs ignore SIGINT
    )
    assert result.returncode == -number and "injected" in result.stderr
    assert take_outputs() == {}


@plain_build_only
@each_job
@pytest.mark.parametrize("side", [64, 1024], ids=["read whole", "read in parts"])
def test_a_file_that_shrinks(job, side, faults):
    write_ftex(Path("new", WALL), bumps(side, side, seed=1))
    write_ftex(Path("golden", WALL), bumps(side, side, seed=2))
    result = start(job, env={**faults, "SHRINK": f"new/{WALL}"})
    assert result.returncode == 2
    assert any(
        WALL in line and "shrank" in line for line in (result.stdout + result.stderr).split("\n")
    )


@plain_build_only
@each_job
def test_failed_allocations(job, faults):
    """Fails each allocation of lint, the gate; of the others the first ones, then ever fewer."""
    whole = whole_outputs(job)
    for step in itertools.count(1):
        doomed = step if job == "lint" else step + step**3 // 4000
        result = start(job, env={**faults, "FAIL_ALLOCATION": str(doomed)})
        outputs = take_outputs()
        if "injected" not in result.stderr:
            break
        if result.returncode == 2:
            assert "memory" in (result.stdout + result.stderr).lower(), doomed
            assert outputs.keys() <= whole.keys(), doomed
        else:
            assert (result.returncode, outputs == whole) == (JOBS[job][1], True), doomed
    assert step > 10


def test_an_output_replaces_a_link_and_leaves_its_target():
    Path("precious").write_text("mine")
    for name, target in ("a.json", "../precious"), ("b.json", "/dev/null"):
        Path("out", name).symlink_to(target)
        run("lint", "new", "--output", f"json=out/{name}")
        assert Path("out", name).read_text().startswith("{")
    assert Path("precious").read_text() == "mine"


def test_an_output_named_for_a_descriptor_is_appended_to_it():
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        run("lint", "new", "--output", f"json=/dev/fd/{log.fileno()}", pass_fds=[log.fileno()])
    assert Path("log").read_text().startswith("before\n{")
