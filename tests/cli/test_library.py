"""libftex as it is installed, from outside the checkout. tests/library has the rest."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from installing import make, output_of
from PIL import Image
from projects import put
from textures import bumps, write_ftex
from tools import BUILD, CASES, DEMO, ROOT, plain_build_only, report, run

pytestmark = plain_build_only
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return make("install", tmp_path_factory.mktemp("stage"))


@pytest.fixture
def examples(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(prefix / "lib"))
    return prefix / "share/doc/ftex-tools/library/examples"


def compile_program(*words):
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "ftex"))
    output_of(*words, *STRICT, "-o", "program", *flags)
    return "./program"


def assert_importer_works(program):
    assert output_of(program, DEMO / "good/bricks_normal.ftex") == ""
    inputs = [DEMO / f"project/bricks_normal.{ending}" for ending in ("ftex", "png")]
    result = subprocess.run([program, *inputs], capture_output=True, text=True)
    assert (result.returncode, "error[normal-y-constant]" in result.stdout) == (1, True)


def test_the_importer_builds_with_pkg_config(examples):
    assert_importer_works(compile_program("cc", "-std=c99", examples / "importer.c"))


@pytest.mark.parametrize("target", ["ftex::ftex", "ftex::static"])
def test_the_importer_builds_with_cmake(prefix, examples, tmp_path, target, monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH")
    recipe = shutil.copytree(examples, tmp_path / "source") / "CMakeLists.txt"
    recipe.write_text(recipe.read_text().replace("ftex::ftex", target))
    output_of("cmake", "-S", "source", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", "out", env={**os.environ, "MAKEFLAGS": ""})
    assert_importer_works("out/importer")
    is_shared = "libftex.so.0]" in output_of("readelf", "-d", "out/importer")
    assert is_shared == (target == "ftex::ftex")


def test_the_pipeline_step_mends_a_lost_y(examples):
    inputs = [DEMO / f"project/bricks_normal.{ending}" for ending in ("ftex", "png")]
    assert "mended" in output_of(sys.executable, examples / "pipeline_step.py", *inputs, "a.ftex")
    assert run("lint", "a.ftex").returncode == 0
    assert run("diff", inputs[1], "a.ftex").returncode == 0


def test_the_pipeline_step_prints_what_it_cannot_mend(examples, tmp_path):
    write_ftex(tmp_path / "a_normal.ftex", bumps())
    Image.fromarray(bumps(64, 64, seed=2)).save("small.png")
    step = [sys.executable, examples / "pipeline_step.py", "a_normal.ftex", "small.png", "b.ftex"]
    result = subprocess.run(step, capture_output=True, text=True)
    assert result.returncode == 1 and not (tmp_path / "b.ftex").exists()
    assert re.search(r"error\[source-mismatch\]: .*\n(.*\n)?  fix: .* only 64x64", result.stdout)


def symbols(library, *options):
    listing = output_of("nm", "--format=just-symbols", *options, library)
    return {name.split("@")[0] for name in listing.split()}


def test_no_two_files_define_one_name():
    """A linker takes the first from an archive, and says nothing."""
    listing = output_of("nm", "--extern-only", "--defined-only", "-j", BUILD / "everything.a")
    names = Counter(name for name in listing.split() if name.startswith("ftex_"))
    assert names and [name for name, count in names.items() if count > 1] == []


def test_only_the_headers_functions_are_exported(prefix):
    header = re.sub(r"/\*.*?\*/", "", (prefix / "include/ftex.h").read_text(), flags=re.S)
    declared = set(re.findall(r"(ftex_\w+)\(", header))
    assert 0 < len(declared) < 40
    assert symbols(prefix / "lib/libftex.so", "--dynamic", "--defined-only") == declared
    assert symbols(prefix / "lib/libftex.a", "--extern-only", "--defined-only") == declared


def test_it_cannot_print_exit_or_handle_signals(prefix):
    imported = symbols(prefix / "lib/libftex.so", "--dynamic", "--undefined-only")
    forbidden = r"std(out|err)|_*(v?printf|puts|putchar|perror|[eE]xit|signal|sigaction)(_chk)?"
    assert "malloc" in imported
    assert [name for name in imported if re.fullmatch(forbidden, name)] == []


@pytest.mark.parametrize("cases", [CASES.parent, ROOT.parent / "shared"], ids=["ours", "shared"])
def test_its_findings_are_ftex_lints(examples, tmp_path, cases):
    pattern = "**/*" if cases == CASES.parent else "*/cases/**/*"
    textures = sorted(p for p in cases.glob(pattern) if p.suffix in (".ftex", ".dds", ".ktx2"))
    if not textures:
        pytest.skip("no ../shared")
    # Each lies alone, so that no project has a say. Digits say nothing of a role.
    paths = [f"textures/{number}/{texture.name}" for number, texture in enumerate(textures)]
    for path, texture in zip(paths, textures, strict=True):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_bytes(texture.read_bytes())
    assert_agrees_with_the_command(paths, paths, least=50)


def assert_agrees_with_the_command(paths, arguments, least):
    def line(path, finding):
        means = finding["remedy"]["by"]
        repair = means if "fix" in means and finding["severity"] != "note" else "none"
        return "\t".join([path, *map(finding.get, ("rule", "severity", "message", "fix")), repair])

    files = report("lint", *paths)[1]["files"]
    wanted = [line(f["path"], x) for f in files for x in f["findings"] if f["path"] in paths]
    program = compile_program("c++", "-std=c++11", "-x", "c++", ROOT / "tests/library/findings.c")
    assert len(wanted) > least
    assert sorted(output_of(program, *arguments).splitlines()) == sorted(wanted)


@pytest.mark.parametrize("cases", [CASES.parent, ROOT.parent / "shared"], ids=["ours", "shared"])
def test_its_findings_and_remedies_with_a_source_are_ftex_lints(examples, tmp_path, cases):
    textures = sorted(p for p in cases.glob("**/*") if p.suffix in (".ftex", ".dds", ".ktx2"))
    pairs = [(t, t.with_suffix(e)) for t in textures for e in (".png", ".jpg")]
    pairs = [pair for pair in pairs if pair[1].exists() and pair[1].stat().st_size < 1 << 20]
    if not pairs:
        pytest.skip("no ../shared")
    stale = write_ftex(tmp_path / "stale_normal.ftex", bumps())
    Image.fromarray(bumps(seed=2) ^ np.uint8([0, 255, 0, 0])).save(tmp_path / "flipped.png")
    pairs.append((stale, tmp_path / "flipped.png"))
    put(tmp_path / ".ftex-lint.json", {"sources": [{"source_dir": "art", "output_dir": "out"}]})
    arguments = {}
    for number, (texture, image) in enumerate(pairs):
        path = f"out/{number}/{texture.name}"
        source = f"art/{number}/{texture.stem}{image.suffix}"
        put(tmp_path / path, texture)
        put(tmp_path / source, image)
        arguments[path] = f"{path}|{source}"
        if texture.suffix == ".ftex":  # once more, with a source that is not declared
            path, source = (f"beside/{number}/{texture.stem}{p.suffix}" for p in (texture, image))
            put(tmp_path / path, texture)
            put(tmp_path / source, image)
            arguments[path] = f"{path}|{source}"
    assert_agrees_with_the_command(list(arguments), arguments.values(), least=10)
