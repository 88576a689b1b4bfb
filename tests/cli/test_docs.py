"""Runs every command in the manual's sh blocks, and checks its links."""

import os
import re
import shutil
import subprocess

import pytest
from tools import BUILD, CASES, DEMO, ROOT, needs_posix, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@needs_posix
@pytest.mark.skipif("FTEX_RUNNER" in os.environ, reason="a shell cannot start emulated programs")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.name)
def test_commands_do_what_the_page_says(page, tmp_path):
    shutil.copytree(DEMO, tmp_path / "demo")
    shutil.copytree(CASES / "clean-project/bricks", tmp_path / "assets")
    (tmp_path / "build").symlink_to(BUILD)
    environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("scripts/"):  # these run the tests, so .ci/run runs them
            assert re.search(rf"^{line.split()[0]}\b", (ROOT / ".ci/run").read_text(), re.M)
            continue
        result = subprocess.run(
            line, shell=True, cwd=tmp_path, env=environment, capture_output=True
        )
        assert result.returncode == line.endswith("# exits 1"), (line, result.stderr)


def test_the_readme_shows_real_output(tmp_path):
    for name in ["dds", "gltf", "project"]:
        shutil.copytree(DEMO / name, tmp_path / "try" / name)
    rest = "".join(run("lint", *args, "try", cwd=tmp_path).stdout for args in [[], ["--fix"]])
    for line in blocks(ROOT / "README.md", "text")[0].splitlines():
        rest = rest[rest.index(line.removesuffix("...")) :]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
