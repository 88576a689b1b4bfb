"""ftex-dump's views, sheet and terminal preview, and where its files go."""

import os
import re
import subprocess

import containers
import numpy as np
import pytest
from PIL import Image
from textures import bumps, encode, picture, read_ftex, wrap_ftex, write_ftex
from tools import CASES, CORPUS, DEMO, ROOT, command, needs_corpus, needs_posix, run

NORMAL = DEMO / "good/bricks_normal.ftex"
GPU = ROOT / "tests/data/gpu"
RED, MAGENTA = (255, 0, 0), (255, 0, 255)


def load(path):
    with Image.open(path) as image:
        image.verify()  # every chunk's checksum
    return np.array(Image.open(path)).astype(int)


@pytest.fixture
def draw(tmp_path):
    def drawn(path, *options, status=0):
        result = run("dump", path, "--out", tmp_path / "drawn.png", *options)
        assert result.returncode == status, result.stderr
        return load(tmp_path / "drawn.png")

    return drawn


@pytest.fixture
def plain(tmp_path):
    """Writes uncompressed texels, so that a test knows them exactly."""

    def written(image, **keys):
        height, width = image.shape[:2]
        data = containers.ktx2("rgba8_unorm", width, height, [[image.tobytes()]], keys=keys)
        (tmp_path / "plain.ktx2").write_bytes(data)
        return tmp_path / "plain.ktx2"

    return written


def noise(width, height):
    return np.random.default_rng(5).integers(0, 256, (height, width, 4), np.uint8)


def files_in(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def assert_raw_is_pillows(folder, out):
    run("dump", folder, "--view", "raw", "--mip", "all", "--out", out)
    for path in folder.glob("*.ftex"):
        for level, expected in enumerate(read_ftex(path)):
            drawn = load(out / f"{path.name}.raw.mip{level}.png")
            is_bc5 = drawn.shape[2] == 3
            assert np.abs(drawn - expected[..., : drawn.shape[2]]).max() <= is_bc5


def test_raw_equals_pillows_decode(tmp_path):
    for width, height in [(1, 1), (125, 67), (2, 300), (700, 410)]:
        write_ftex(tmp_path / f"{width}-5.ftex", noise(width, height), "bc5_unorm")
        write_ftex(tmp_path / f"{width}-7.ftex", noise(width, height), "bc7_srgb")
    assert_raw_is_pillows(tmp_path, tmp_path / "out")


@needs_corpus
def test_raw_equals_pillows_decode_of_real_textures(tmp_path):
    assert_raw_is_pillows(CORPUS / "chess", tmp_path)


def test_every_bc7_mode_and_reserved_blocks(tmp_path, draw):
    blocks = (GPU / "bc7.blocks").read_bytes()
    path = tmp_path / "modes.ftex"
    path.write_bytes(wrap_ftex([blocks], 256, 256, "bc7_unorm"))
    assert draw(path, "--view", "raw").astype(np.uint8).tobytes() == (GPU / "bc7.rgba").read_bytes()
    colors = draw(path, "--view", "modes")[::4, ::4].reshape(-1, 3)
    pairs = {(byte & -byte, tuple(color)) for byte, color in zip(blocks[::16], colors, strict=True)}
    assert len(pairs) == len({color for _, color in pairs}) == 9 and (0, MAGENTA) in pairs
    marked = (draw(path, "--view", "invalid") == MAGENTA).all(2)
    assert marked[252:].all() and not marked[:252].any()


def test_views_follow_their_formulas(plain, draw):
    image = noise(70, 45)
    path = plain(image)
    x, y = image[..., 0] / 127.5 - 1, image[..., 1] / 127.5 - 1
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
    normal = draw(path, "--view", "normal")
    assert (normal[..., :2] == image[..., :2]).all()
    assert np.abs(normal[..., 2] - (z + 1) * 127.5).max() <= 0.501
    for view, expected in zip("xyzrgba", [*normal.T, *image.T], strict=True):
        assert (draw(path, "--view", view) == expected.T).all()
    facing = (-0.75 * x + np.sqrt(3) / 4 * y + 0.5 * z) / np.sqrt(x * x + y * y + z * z)
    assert np.abs(draw(path, "--light", "150,30") - 255 * np.maximum(facing, 0)).max() <= 0.501
    marked = (draw(path, "--view", "invalid", "--role", "normal") == RED).all(2)
    assert (marked == (x * x + y * y > 1.1)).all()


def test_x_is_taken_from_alpha_in_rxgb(draw):
    path = ROOT / "tests/data/containers/rxgb.dds"
    assert (draw(path, "--view", "x") == draw(path, "--view", "raw")[..., 3]).all()


def test_raw_alone_ignores_swizzle_and_orientation(plain, draw):
    image = noise(700, 300)
    path = plain(image, KTXswizzle="agb1", KTXorientation="lu")
    upright = np.dstack([image[..., [3, 1, 2]], np.full((300, 700), 255)])[::-1, ::-1]
    assert (draw(path, "--view", "raw") == image).all()
    assert (draw(path, "--role", "color") == upright).all()
    assert (draw(path, "--view", "rgba", "--crop", "0,0,5,3") == upright[-3:, -5:]).all()


def test_layers_and_faces(tmp_path, draw):
    chains = [[bytes([chain] * 4)] for chain in range(12)]
    path = tmp_path / "cubes.dds"
    path.write_bytes(containers.dds("rgba8_unorm", 1, 1, chains, cube=True))
    assert draw(path, "--view", "r", "--layer", "1", "--face", "-y") == 9
    assert draw(path, "--view", "r", "--face", "4") == 4


def test_a_crop_need_not_follow_blocks(draw):
    assert (draw(NORMAL, "--crop", "3,101,250,7") == draw(NORMAL)[101:108, 3:253]).all()


def test_shrinking_averages(plain, draw):
    image = noise(300, 120)
    path = plain(image)
    means = image.reshape(40, 3, 100, 3, 4).mean((1, 3))
    assert np.abs(draw(path, "--view", "raw", "--max-size", "100") - means).max() <= 0.5
    assert draw(path, "--max-size", "77").shape[:2] == (31, 77)
    assert draw(path, "--max-size", "1").shape[:2] == (1, 1)
    assert draw(path, "--max-size", "1000").shape[:2] == (120, 300)


def test_shrinking_keeps_a_lone_invalid_texel(plain, draw):
    image = bumps(256, 256)
    image[255, 255, :2] = 0
    small = draw(plain(image), "--view", "invalid", "--role", "normal", "--max-size", "9")
    assert np.argwhere(small[..., 0] == 255).tolist() == [[8, 8]]


def test_the_sheet_shows_each_mip_at_one_size(tmp_path, draw):
    mips = [np.full((8 >> n, 8 >> n, 4), 40 * n + 41, np.uint8) for n in range(4)]
    mips[2][0, 0] = 251
    path = write_ftex(tmp_path / "a.ftex", mips)
    sheet = draw(path, "--sheet", "--view", "r")
    areas = [(sheet == code).all(2).sum() / 256**2 for code in (41, 81, 121, 251, 161)]
    assert areas == [1, 1, 0.75, 0.25, 1]
    assert max(draw(path, "--sheet", "--max-size", "200").shape) in range(190, 201)
    assert "does not fit" in run("dump", path, "--sheet", "--max-size", 9, "--out", tmp_path).stderr


def test_sound_mips_of_a_damaged_file_are_drawn(tmp_path, draw):
    path = tmp_path / "a.ftex"
    path.write_bytes(containers.patch(NORMAL.read_bytes(), {32: 1 << 30}))
    assert (draw(path, status=1) == draw(NORMAL, "--mip", "1")).all()
    assert draw(path, "--sheet", status=1).shape == draw(NORMAL, "--sheet").shape
    assert run("dump", path, "--mip", "all", "--out", tmp_path / "out/a.png").returncode == 1
    assert files_in(tmp_path / "out") == [f"a.mip{level}.png" for level in range(1, 9)]


def test_the_terminal_shows_the_pictures_colours(draw):
    text = run("dump", NORMAL, "--show", "--max-size", "16").stdout
    cells = re.findall(r"\x1b\[38;2;(\d+);(\d+);(\d+)m\x1b\[48;2;(\d+);(\d+);(\d+)m▀", text)
    shown = np.array(cells, int).reshape(8, 16, 2, 3).transpose(0, 2, 1, 3).reshape(16, 16, 3)
    assert (shown == draw(NORMAL, "--max-size", "16")).all()


def test_a_folder_gives_the_same_tree(tmp_path):
    for name in ["art/wall.ftex", "art/deep/wall.ftex", "ui/wall.ftex"]:
        write_ftex(tmp_path / name, bumps(8, 8))
    (tmp_path / "art/wall.png").write_text("the source image")
    assert run("dump", "art", "--out", "art", cwd=tmp_path).returncode == 0
    assert (tmp_path / "art/wall.png").read_text() == "the source image"
    assert (tmp_path / "art/deep/wall.ftex.png").exists()
    run("dump", "art", "ui", "--out", "both/", "--view", "z", "--mip", "1", cwd=tmp_path)
    assert files_in(tmp_path / "both") == [
        f"{folder}/wall.ftex.z.mip1.png" for folder in ("art/deep", "art", "ui")
    ]
    assert run("dump", "art", "--out", "one.png", cwd=tmp_path).returncode == 2


def test_inputs_never_share_an_output(tmp_path):
    names = ["a/n.ftex", "b/N.ftex", "c/n.ftex~2"]
    for side, name in enumerate(names, 1):
        write_ftex(tmp_path / name, bumps(4 * side, 4))
    assert run("dump", *names, "--out", "out/", cwd=tmp_path).returncode == 0
    outputs = files_in(tmp_path / "out")
    assert len({name.lower() for name in outputs}) == 3
    assert {load(tmp_path / "out" / name).shape[1] for name in outputs} == {4, 8, 12}


def test_what_does_not_apply_is_skipped_in_a_folder(tmp_path):
    result = run("dump", DEMO / "good", "--view", "modes", "--out", tmp_path)
    assert result.returncode == 0 and result.stdout.count("skipped") == 2
    assert len(files_in(tmp_path)) == 2
    assert run("dump", CASES / "clean-bc5", "--view", "modes", "--out", tmp_path).returncode == 2


def test_the_rows_that_survive_are_drawn(tmp_path):
    pictures = {}
    for state, status in ("good", 0), ("broken", 1):
        path = tmp_path / f"{state}.png"
        assert run("dump", DEMO / state / "rivets_normal.ftex", "--out", path).returncode == status
        pictures[state] = np.array(Image.open(path))
    assert (pictures["broken"][:232] == pictures["good"][:232]).all()
    assert len(np.unique(pictures["broken"][232:].reshape(-1, 3), axis=0)) == 2  # stripes


def test_an_input_is_never_overwritten(tmp_path):
    path = tmp_path / "drawn.png"
    run("dump", NORMAL, "--out", path)
    drawn = path.read_bytes()
    result = run("dump", path, "--view", "lit", "--out", path)
    assert result.returncode == 2 and "drawn.png" in result.stderr
    assert path.read_bytes() == drawn


@needs_posix
@pytest.mark.parametrize("option, name", [("--out", "a.png"), ("--html", "a.html")])
def test_a_failed_write_leaves_the_old_file(tmp_path, option, name):
    import resource

    (tmp_path / name).write_text("old")
    result = run(
        "dump",
        *(NORMAL, option, tmp_path / name),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert result.returncode == 2 and name in result.stderr
    assert os.listdir(tmp_path) == [name] and (tmp_path / name).read_text() == "old"


@needs_posix
def test_a_piped_picture_has_no_text_in_it(tmp_path, draw):
    draw(NORMAL)
    piped = subprocess.run([*command("dump"), NORMAL, "--out", "/dev/stdout"], capture_output=True)
    assert piped.stdout == (tmp_path / "drawn.png").read_bytes()


def test_output_is_the_same_for_any_threads_and_instruction_set(tmp_path):
    write_ftex(tmp_path / "in/a.ftex", bumps(900, 600))
    blocks = encode(picture(52, 36), "bc7_srgb")
    (tmp_path / "in/b.ftex").write_bytes(wrap_ftex([blocks], 52, 36, "bc7_srgb"))
    results = []
    for jobs, isa in [(1, ""), (4, "scalar")]:
        options = ["--out", "out/", "--html", "out/", "--view", "lit", "--format", "json"]
        text = run("dump", "in", *options, "-j", jobs, env={"FTEX_ISA": isa}, cwd=tmp_path).stdout
        results.append([text, *(p.read_bytes() for p in sorted((tmp_path / "out").iterdir()))])
    assert len(results[0]) == 5 and results[0] == results[1]


def test_the_pictures_in_the_docs_are_current(draw):
    recipe = (ROOT / "scripts/images.mk").read_text()
    commands = re.findall(r"\$\(DUMP\) (\S+)(.*) --out (\S+)", recipe)
    assert len(commands) == len(
        set(files_in(ROOT / "docs/images")) - {"lint-report.png"}
    )  # screenshot
    for path, options, image in commands:
        assert np.array_equal(draw(ROOT / path, *options.split()), load(ROOT / image)), image
