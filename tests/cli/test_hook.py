"""The pre-commit hook, for the files that pre-commit itself does not name."""

import json
import os
import shutil
import subprocess

import pytest
from tools import BUILD, CASES, ROOT, plain_build_only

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
    game = shutil.copytree(CASES / "clean-project/bricks", tmp_path / "game/my assets").parent
    (tmp_path / "hooks").mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", tmp_path / "hooks")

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
    "script", ["git rm -q ../notes.png", "git rm -qr .; cd ..", "touch a; git add a"]
)
def test_what_breaks_nothing_passes(hook, script):
    result = hook(script)
    assert (result.returncode, "Passed" in result.stdout) == (0, True), result.stdout
