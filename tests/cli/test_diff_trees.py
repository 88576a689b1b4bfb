"""ftex-diff on trees: pairing, CI formats, --update and the git driver."""

import json
import os
import shlex
import shutil
import subprocess
import time
from xml.etree import ElementTree

import jsonschema
import pytest
from PIL import Image
from tools import CASES, DEMO, ROOT, command, needs_posix, report, run

GOOD = (CASES / "clean-bc5/bricks.ftex").read_bytes()
FLIPPED = (CASES / "green-flipped/bricks.ftex").read_bytes()
REENCODED = (CASES / "clean-bc7-normal/bricks.ftex").read_bytes()


def plant(folder, files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def trees(tmp_path):
    golden = {"a/same.ftex": GOOD, "a.ftex": GOOD, "cut.ftex": GOOD, "gone.ftex": GOOD}
    new = {"a/same.ftex": GOOD, "a.ftex": FLIPPED, "cut.ftex": GOOD[:99], "a-b/new.FTEX": GOOD}
    return (
        plant(tmp_path / "golden", {**golden, "notes.txt": b"old", "a.png": b"old"}),
        plant(tmp_path / "new", {**new, "notes.txt": b"new", "b.png": b"new"}),
    )


def test_trees_pair_by_relative_path(trees):
    status, result = report("diff", *trees)
    jsonschema.validate(result, json.loads((ROOT / "docs/ftex-diff.schema.json").read_text()))
    assert status == 1
    assert [(pair["path"], pair["status"]) for pair in result["pairs"]] == [
        ("a-b/new.FTEX", "added"),
        ("a.ftex", "changed"),
        ("a/same.ftex", "same"),
        ("cut.ftex", "unreadable"),
        ("gone.ftex", "removed"),
    ]
    assert result["summary"] == dict(same=1, within=0, changed=1, added=1, removed=1, unreadable=1)


def test_text_names_what_failed(trees):
    text = run("diff", *trees).stdout
    assert "a.ftex: changed[green-flipped]" in text
    assert "cut.ftex: unreadable: the new file: truncated" in text
    assert "same.ftex" not in text
    assert text.endswith("Failed: 5 pairs, 1 same, 1 changed, 1 added, 1 removed, 1 unreadable.\n")


def test_a_tree_passes_against_itself_unless_it_is_damaged():
    assert run("diff", DEMO / "good", DEMO / "good").returncode == 0
    assert run("diff", DEMO / "broken", DEMO / "broken").returncode == 1


def test_a_file_pairs_with_its_namesake_in_a_folder(trees):
    assert report("diff", trees[0], trees[1] / "a.ftex")[1]["summary"]["changed"] == 1


def test_goldens_inside_the_new_tree_are_no_part_of_it(tmp_path):
    plant(tmp_path, {"a.ftex": GOOD})
    for _ in range(2):
        assert run("diff", tmp_path / "golden", tmp_path, "--update").returncode == 0
    assert contents(tmp_path) == {"a.ftex": GOOD, "golden/a.ftex": GOOD}


def test_a_run_that_compared_nothing_has_not_passed(tmp_path):
    for golden, complaint in (tmp_path, "no texture"), (tmp_path / "missing", "missing"):
        result = run("diff", golden, tmp_path)
        assert (result.returncode, complaint in result.stderr) == (2, True)


@pytest.mark.parametrize("extra", [["third"], ["--prune"], ["--max-mean", "-1"], ["--git"]])
def test_bad_usage(trees, extra):
    assert run("diff", *trees, *extra).returncode == 2


def test_ci_formats(trees, tmp_path):
    formats = ["junit", "markdown", "sarif", "gitlab"]
    outputs = [f"--output={name}={tmp_path / name}" for name in formats]
    result = run("diff", *trees, "--format", "github", *outputs)
    assert result.returncode == 1
    assert sum(line.startswith("::error ") for line in result.stdout.splitlines()) == 4
    cases = list(ElementTree.parse(tmp_path / "junit").iter("testcase"))
    assert [case.find("failure") is not None for case in cases] == [True, True, False, True, True]
    assert "inverted" in (tmp_path / "markdown").read_text("utf-8")
    assert len(json.loads((tmp_path / "sarif").read_bytes())["runs"][0]["results"]) == 4
    assert len(json.loads((tmp_path / "gitlab").read_bytes())) == 4


@needs_posix
def test_names_stay_text_and_a_fifo_is_trouble(tmp_path):
    golden = plant(tmp_path / "golden", {})
    new = plant(tmp_path / "new", {"::error::\x1b[2J\n.ftex": GOOD})
    os.mkfifo(new / "pipe.ftex")
    result = run("diff", golden, new)
    assert result.returncode == 2
    assert result.stdout.lower().startswith("./::error::\\x1b[2j\\x0a.ftex: added")


def test_update_accepts_only_sound_textures_and_prunes_only_when_asked(trees):
    golden, new = trees
    expected, new_before = contents(golden), contents(new)
    expected |= {"a.ftex": FLIPPED, "a-b/new.FTEX": GOOD}
    assert run("diff", *trees, "--update", "--force").returncode == 1
    assert (contents(golden), contents(new)) == (expected, new_before)
    (new / "cut.ftex").write_bytes(GOOD)
    assert run("diff", *trees, "--update").returncode == 1  # one is still missing
    status, result = report("diff", *trees, "--update", "--prune")
    del expected["gone.ftex"]
    assert (status, result["pruned"], contents(golden)) == (0, 1, expected)
    assert run("diff", *trees).returncode == 0


def test_update_keeps_what_is_within_and_foreign_and_repairs_damage(tmp_path):
    before = {"within.ftex": GOOD, "foreign.ftex": b"not ours" * 9, "other.ftex": b"not ours" * 9}
    golden = plant(tmp_path / "golden", {**before, "cut.ftex": GOOD[:99]})
    new = plant(tmp_path / "new", {"within.ftex": REENCODED, "cut.ftex": GOOD, "other.ftex": GOOD})
    assert run("diff", golden, new, "--update", "--prune", "--tolerance", "encode").returncode == 1
    assert contents(golden) == {**before, "cut.ftex": GOOD}


@pytest.mark.parametrize(
    ("case", "rule"), [("gamma-baked", "normal-gamma"), ("y-from-alpha", "normal-y-foreign")]
)
def test_update_withholds_what_the_linter_calls_an_encoders_mistake(tmp_path, case, rule):
    """No golden shows these, and one that has the fault already is replaced."""
    faulty = next((CASES / case).glob("*.ftex"))
    golden, new = (
        plant(tmp_path / "golden", {}),
        plant(tmp_path / "new", {"a.ftex": faulty.read_bytes()}),
    )
    result = run("diff", golden, new, "--update")
    assert result.returncode == 1 and f"({rule})" in result.stderr and not contents(golden)
    assert run("diff", golden, new, "--update", "--force").returncode == 0
    (new / "a.ftex").write_bytes(faulty.read_bytes()[:-16] + bytes([90, 80, *[0] * 6] * 2))
    assert run("diff", golden, new, "--update").returncode == 0 and contents(golden) == contents(
        new
    )


def test_an_empty_tree_prunes_nothing(trees, tmp_path):
    before = contents(trees[0])
    assert (
        run("diff", trees[0], plant(tmp_path / "none", {}), "--update", "--prune").returncode == 2
    )
    assert contents(trees[0]) == before


def test_update_of_one_file(trees, tmp_path):
    golden, new = trees
    assert run("diff", tmp_path / "first.ftex", new / "a.ftex", "--update").returncode == 0
    assert (tmp_path / "first.ftex").read_bytes() == FLIPPED
    assert run("diff", golden / "a.png", new / "a.ftex", "--update", "--force").returncode == 2
    assert (golden / "a.png").read_bytes() == b"old"


@needs_posix
def test_a_killed_update_leaves_every_golden_whole(tmp_path):
    names = [f"{i:03}.ftex" for i in range(300)]
    golden = plant(tmp_path / "golden", dict.fromkeys(names, GOOD))
    new = plant(tmp_path / "new", dict.fromkeys(names, FLIPPED))
    arguments = [*command("diff"), golden, new, "--update", "--force"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and (golden / names[0]).read_bytes() == GOOD:
            time.sleep(0.0002)
        process.kill()
    assert {(golden / name).read_bytes() for name in names} <= {GOOD, FLIPPED}
    assert run("diff", golden, new, "--update", "--force").returncode == 0
    assert contents(golden) == contents(new)


@needs_posix
@pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH")
def test_git_diff_is_readable(tmp_path):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*args):
        options = {"cwd": tmp_path, "env": environment, "encoding": "utf-8"}
        return subprocess.check_output(["git", *args], **options)

    git("init", "--quiet")
    git("config", "diff.ftex.command", f"{shlex.join(command('diff'))} --git --")
    old = {"-a b.ftex": GOOD, "gone.ftex": REENCODED, "cut.ftex": GOOD}
    plant(tmp_path, {".gitattributes": b"*.ftex -text diff=ftex\n", **old})
    git("add", ".")
    before = git("write-tree").strip()
    (tmp_path / "gone.ftex").unlink()
    plant(tmp_path, {"-a b.ftex": FLIPPED, "new.ftex": GOOD, "cut.ftex": GOOD[:99]})
    git("add", ".")
    text = git("diff", before)
    assert "-a b.ftex: changed[green-flipped]" in text
    assert "gone.ftex: removed: bc7_unorm" in text
    assert "new.ftex: added: bc5_unorm" in text
    assert "cut.ftex: unreadable" in text


def test_the_pipelines_intermediate_files_are_no_pairs(tmp_path):
    project = CASES / "clean-project/bricks"
    shipped = shutil.copytree(project, tmp_path / "a", ignore=shutil.ignore_patterns("*.ktx2"))
    status, result = report("diff", project, shipped)
    assert (status, len(result["pairs"])) == (0, 3)


@pytest.fixture
def pipeline(tmp_path):
    """Masters in assets/, and all that the pipeline writes in assets/processed/."""
    processed = shutil.copytree(CASES / "clean-project/bricks", tmp_path / "assets/processed")
    for image in processed.glob("*.png"):
        shutil.copy(image, processed.parent)
    shutil.copy(processed / "tex1.png", processed / "tex1_mip1.png")
    return processed.parent, processed


def statuses(*args):
    status, result = report("diff", *args)
    return status, {pair["path"]: pair["status"] for pair in result["pairs"]}


def test_sources_pair_with_textures_by_stem(pipeline):
    sources, processed = pipeline
    made = {f"tex{i}.ftex": "within" for i in range(3)}
    assert statuses(sources, processed) == (0, made)
    for folder, name in (sources, "logo.png"), (processed, "logo.png"), (sources, "unbuilt.png"):
        shutil.copy(sources / "tex0.png", folder / name)
    shutil.copy(sources / "tex0.png", sources / "tex2.png")
    others = {"tex2.ftex": "changed", "logo.png": "same", "unbuilt.png": "removed"}
    assert statuses(sources, processed) == (1, made | others)


def test_a_texture_may_be_smaller_than_its_source_but_not_another_picture(pipeline):
    sources, processed = pipeline
    for name, master in ("tex1.png", "tex1.png"), ("tex2.png", "tex0.png"):
        image = Image.open(processed / master)
        image.resize((2 * image.width, 2 * image.height), Image.LANCZOS).save(sources / name)
    wanted = {"tex0.ftex": "within", "tex1.ftex": "within", "tex2.ftex": "changed"}
    assert statuses(sources, processed) == (1, wanted)


def test_sources_are_never_updated(pipeline):
    before = contents(pipeline[0])
    result = run("diff", *pipeline, "--update", "--prune")
    assert (result.returncode, "source images" in result.stderr) == (2, True)
    assert contents(pipeline[0]) == before


def test_an_image_does_not_stand_in_for_a_texture_that_was_not_built(pipeline):
    sources, processed = pipeline
    unbuilt = shutil.copytree(
        processed, sources.parent / "b", ignore=shutil.ignore_patterns("*.ftex", "*.ktx2")
    )
    assert statuses(processed, unbuilt) == (1, {f"tex{i}.ftex": "removed" for i in range(3)})


def test_two_trees_of_images(pipeline, tmp_path):
    first, second = ((pipeline[0] / f"tex{i}.png").read_bytes() for i in (0, 2))
    golden = plant(tmp_path / "golden", {"a.png": first, "b.png": first})
    new = plant(tmp_path / "new", {"a.png": first, "b.png": second})
    assert statuses(golden, new) == (1, {"a.png": "same", "b.png": "changed"})
    assert run("diff", golden, new, "--update").returncode == 2
    assert contents(golden) == {"a.png": first, "b.png": first}
