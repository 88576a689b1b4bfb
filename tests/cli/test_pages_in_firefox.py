"""Each page loads, draws, answers keys and follows its address in a second browser.

Chromium has the full tests.
"""

import numpy as np
import pytest
from browser import ENTER, RIGHT, canvas_pixels, wait_for
from PIL import Image
from tools import DEMO, run

NORMAL = DEMO / "good/bricks_normal.ftex"


def drawn(firefox, figure):
    """A page that a new process has loaded may have no size for its first frame."""
    canvas = f"document.querySelector('{figure} canvas')"
    return canvas_pixels(
        wait_for(lambda: firefox.evaluate(f"{canvas}.width && {canvas}.toDataURL()"))
    )


def pin(firefox):
    firefox.press(RIGHT)
    wait_for(lambda: "pinned" in firefox.text("#readout"))
    return firefox.text("#readout")


@pytest.fixture(scope="module", params=["disk", "host"])
def served(request, host):
    return host if request.param == "host" else lambda path: path


def go_back(firefox, until):
    firefox.evaluate("history.back()")
    wait_for(lambda: until in firefox.text("#readout"))


def test_the_dump_page(firefox, served, tmp_path):
    run("dump", NORMAL, "--html", tmp_path / "a.html", "--out", tmp_path / "a.png")
    firefox.open(served(tmp_path / "a.html"))
    firefox.press("0")
    wait_for(lambda: firefox.text("#zoom-actual") == "100%")
    assert (drawn(firefox, "#first")[..., :3] == np.array(Image.open(tmp_path / "a.png"))).all()
    firefox.press("]p")
    assert "texel 65,64" in pin(firefox) and "Mip 0" in firefox.text("#first figcaption")
    assert "apart" in firefox.text("#mip-1")
    firefox.press("]")
    wait_for(lambda: "pinned texel 32,32" in firefox.text("#readout"))
    go_back(firefox, "pinned texel 65,64")


def test_the_diff_report(firefox, served, tmp_path):
    run("diff", DEMO / "good", DEMO / "broken", "--report", tmp_path)
    firefox.open(served(tmp_path / "index.html"), "#bricks_normal.ftex")
    assert np.median(drawn(firefox, "#second")[..., 1]) == 255
    firefox.press("4")
    assert np.median(drawn(firefox, "#heat")[..., 0]) > 240
    assert "G 255" in pin(firefox)
    run("diff", DEMO / "broken", DEMO / "good", "--report", tmp_path)
    firefox.press("j")
    wait_for(lambda: "Another run has replaced" in firefox.text("#message"))
    go_back(firefox, "pinned")
    assert "G 255" in firefox.text("#readout .reading:last-child")


def test_the_lint_report(firefox, served, tmp_path):
    run("lint", "project", "--report", tmp_path, cwd=DEMO)
    firefox.open(served(tmp_path / "index.html"), "#project/bricks_normal.ftex@normal-y-constant")
    assert drawn(firefox, "#second")[..., 0].std() > drawn(firefox, "#first")[..., 0].std() > 5
    assert "G 255" in pin(firefox)
    firefox.evaluate("document.querySelector('#filter').focus()")
    firefox.press(f"_orm{ENTER}")
    wait_for(lambda: firefox.text("#path") == "project/bricks_orm.ftex")
    go_back(firefox, "pinned")
    firefox.evaluate("document.querySelector('#tab-textures').click()")
    assert "bricks_orm.ftex" in firefox.text("#rows")
