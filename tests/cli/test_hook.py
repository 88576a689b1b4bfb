"""The pre-commit hook: what is staged, and what that leads to."""

import json
import os
import shutil
import subprocess

import pytest
from engines import NORMAL_SLOT, godot_project, godot_resource, unity_project
from projects import BRICKS, gltf, put
from tools import BUILD, ROOT, plain_build_only

pytestmark = plain_build_only
COMMIT = "git add .; git -c user.name=test -c user.email=test@example.com commit -qm test"
ESCAPED_NAME = r"mv tex1.ftex bär.ftex; sed -i 's/tex1.ktx2/b\\u00e4r.ktx2/' tex1.meta.json"


@pytest.fixture
def hook(tmp_path):
    """Runs a script in a committed, clean project, and then the hook."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT")}
    environment = {
        **inherited,
        "PATH": f"{BUILD}:{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
    }
    game = shutil.copytree(BRICKS, tmp_path / "game/my assets").parent
    (tmp_path / "hooks/scripts").mkdir(parents=True)
    for name in [".pre-commit-hooks.yaml", "scripts/pre-commit-hook"]:
        shutil.copy(ROOT / name, tmp_path / "hooks" / name)

    def shell(script):
        options = {"cwd": game, "env": environment, "capture_output": True, "text": True}
        return subprocess.run(["sh", "-ec", script], timeout=120, **options)

    revision = shell(f"cd ../hooks; git init -q; {COMMIT}; git rev-parse HEAD").stdout.strip()
    config = {"repos": [{"repo": "../hooks", "rev": revision, "hooks": [{"id": "ftex-lint"}]}]}
    (game / ".pre-commit-config.yaml").write_text(json.dumps(config))
    assert shell(f"touch notes.png; git init -q; {COMMIT}").returncode == 0
    return lambda script, options="": shell(f"cd my*; {script}; pre-commit run {options}")


@pytest.mark.parametrize(
    ("script", "options"),
    [
        ("git rm -q tex1.ftex", ""),
        ("git mv tex1.ftex wall_normal.ftex", ""),
        (f"git rm -q tex1.ftex; {COMMIT}", "--from-ref HEAD~ --to-ref HEAD"),
        (f"{ESCAPED_NAME}; {COMMIT}; git rm -q bär.ftex", ""),
    ],
    ids=["deleted", "renamed", "pushed", "escaped"],
)
def test_a_texture_that_is_gone_fails(hook, script, options):
    result = hook(script, options)
    assert (result.returncode, "error[missing-texture]" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    "script",
    [
        "git rm -q ../notes.png",
        "git rm -qr .; cd ..",
        "touch a; git add a",
        "echo >> tex1.meta.json; git add .; touch tex1.bin",
    ],
)
def test_what_breaks_nothing_passes(hook, script):
    result = hook(script)
    assert (result.returncode, "Passed" in result.stdout) == (0, True), result.stdout


@pytest.mark.parametrize(
    ("script", "options"),
    [
        (
            r"printf '\r\n' | dd of=tex1.ftex bs=1 seek=999 conv=notrunc;"
            "echo '* text' >.gitattributes; git add .",
            "",
        ),
        (
            "cp tex1.ftex ../a; head -c 99 ../a >tex1.ftex; git add .; mv ../a tex1.ftex",
            "--files tex1.ftex",
        ),
        (
            "cp tex1.ftex new.ftex; sed s/tex1.ktx2/new.ktx2/ tex1.meta.json >b.meta.json;"
            "git add b.meta.json",
            "",
        ),
    ],
    ids=["line ends", "mended since", "not added"],
)
def test_what_is_staged_counts_and_not_the_work_tree(hook, script, options):
    result = hook(script, options)
    assert (result.returncode, "error[" in result.stdout) == (1, True), result.stdout
    assert "about the staged files" in result.stdout


def test_a_changed_buffer_leads_to_its_model(hook, tmp_path):
    folder = tmp_path / "game/my assets"
    size = put(folder / "m.bin", BRICKS / "tex1.png").stat().st_size
    model = gltf({"normalTexture": {"index": 0}}, "") | {
        "images": [{"bufferView": 0, "mimeType": "image/png"}],
        "bufferViews": [{"buffer": 0, "byteLength": size}],
        "buffers": [{"uri": "m.bin", "byteLength": size}],
    }
    put(folder / "m.gltf", model)
    result = hook(f"{COMMIT}; head -c {size} /dev/zero >m.bin; git add m.bin")
    assert (result.returncode, "m.gltf" in result.stdout) == (1, True), result.stdout


@pytest.mark.parametrize(
    "since",
    ["echo {} >m.gltf", "rm m.gltf", """echo '{"exclude": ["t.png"]}' >.ftex-lint.json"""],
    ids=["edited", "deleted", "excluded"],
)
def test_a_staged_image_is_judged_by_the_staged_project(hook, tmp_path, since):
    folder = tmp_path / "game/my assets"
    put(folder / "m.gltf", gltf({"normalTexture": {"index": 0}}, "t.png"))
    stage = f"{COMMIT}; head -c 999 tex1.png >t.png; git add t.png"
    result = hook(f"{stage}; {since}", "--files t.png" if "json" in since else "--all-files")
    assert (result.returncode, "about the staged files" in result.stdout) == (1, True)


BY_UID = {"wall.tres": godot_resource("StandardMaterial3D", *NORMAL_SLOT, path="res://old.png")}


@pytest.mark.parametrize(
    ("engine", "left_out"),
    [("unity", "Assets/Wall.mat"), ("unity", "Assets/t.png*"), ("godot", "wall.tres")],
)
def test_an_untracked_file_that_is_tied_by_an_id_has_no_say(hook, tmp_path, engine, left_out):
    folder = tmp_path / "game/my assets/p"
    if engine == "unity":
        unity_project(folder)
    else:
        godot_project(folder, files=BY_UID)
    settings = "ProjectSettings" if engine == "unity" else "project.godot"
    first = f"cd p; git add {settings}; {COMMIT.removeprefix('git add .;')}"
    result = hook(f"{first}; git add .; git reset -q -- {left_out}", "--verbose")
    assert (result.returncode, "about the staged files" in result.stdout) == (0, True)
