"""Work that threads share, within a file and across files. `make tsan` runs this too."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from containers import ZSTANDARD, ktx2
from PIL import Image
from textures import bumps, picture, read_levels, write_ftex
from tools import CASES, command, plain_build_only, run

JOBS = {
    "lint": ["lint", "../new", "--previews", "out", "--output", "sarif=out/lint.sarif"],
    "pictures": ["dump", "../new", "--format", "json", "--out", "out/"],
    "one picture": ["dump", "../new/large_normal.ftex", "--sheet", "--out", "out/sheet.png"],
    "diff": ["diff", "../golden", "../new", "--report", "out"],
}


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    root = tmp_path_factory.mktemp("threads")
    for seed, side, case in (1, "golden", "clean-project"), (2, "new", "project-stale"):
        folder = shutil.copytree(CASES / case, root / side)
        shutil.copytree(CASES / ("clean-bc5" if seed == 1 else "y-lost"), folder / "small")
        normals = bumps(1024, 768, seed)
        large = write_ftex(folder / "large_normal.ftex", normals)
        Image.fromarray(normals[::-1, :, :3]).save(folder / "large_normal.jpg")
        write_ftex(folder / "large_color.ftex", picture(512, 512, seed), "bc7_srgb")
        chain = [blocks for _, _, blocks in read_levels(large)[1]]
        packed = ktx2("bc5_unorm", 1024, 768, [chain, chain], scheme=ZSTANDARD)
        (folder / "layers.ktx2").write_bytes(packed)
    return root


@pytest.mark.parametrize("job", JOBS)
def test_output_is_the_same_on_one_thread_and_on_several(assets, job):
    def outcome(threads):
        folder = assets / f"{job} {threads}"
        folder.mkdir()
        result = run(*JOBS[job], "--jobs", threads, cwd=folder)
        files = {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
        assert files and result.returncode != 2, result.stderr
        return result.returncode, result.stdout, files

    assert outcome(5) == outcome(1)


@plain_build_only
@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="needs Linux")
@pytest.mark.parametrize("processors", [1, 2])
def test_the_default_follows_the_affinity_mask(processors):
    """The report outgrows its pipe, so the tool is still there to have its threads counted."""
    allowed = sorted(os.sched_getaffinity(0))[:processors]
    with subprocess.Popen(
        [*command("dump"), "--format", "json", CASES],
        stdout=subprocess.PIPE,
        bufsize=0,
        pipesize=4096,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    ) as process:
        process.stdout.read(1)
        threads = len(os.listdir(f"/proc/{process.pid}/task"))
        process.communicate()
    assert threads == len(allowed)
