"""ftex-lint --fix: what it mends, what it keeps, and what it leaves alone."""

import io
import os
import resource
import shutil
import signal
import stat
import struct
import subprocess
import zlib

import containers
import numpy as np
import pytest
import zstandard
from containers import ZLIB, ZSTANDARD, dds, ktx2, patch
from PIL import Image
from projects import copy_case, fmat, only_finding, put, sidecar, verdict
from test_failures import faults
from textures import (
    bumps,
    encode,
    mip_chain,
    picture,
    read_ftex,
    read_levels,
    wrap_ftex,
    write_ftex,
)
from tools import (
    CASES,
    CORPUS,
    DEMO,
    command,
    needs_corpus,
    needs_posix,
    plain_build_only,
    report,
    run,
)

__all__ = ["faults"]  # a fixture
SAMPLES = CORPUS.parent / "samples"
UNSAFE = ("--fix", "--unsafe-fixes")
STRICT = ("--fail-on", "warning")
TEXTURES = (".ftex", ".dds", ".ktx2", ".ktx", ".glb")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def changed(before, after):
    return sorted(name for name in before | after if before.get(name) != after.get(name))


def remaining(result):
    return {file["path"]: file["findings"] for file in result["files"] if file["findings"]}


def fix(*args):
    """Returns the exit status and the rules that were mended. A second run must change nothing."""
    args = args or ("--fix",)
    status, result = report("lint", ".", *args)
    fixed = [finding["rule"] for file in result["files"] for finding in file.get("fixed", [])]
    assert result["summary"]["fixed"] == len(fixed)
    again, second = report("lint", ".", *args)
    assert (again, second["summary"]["fixed"]) == (status, 0)
    assert remaining(second) == remaining(result)
    return status, fixed


def chain_of(image, fmt="bc5_unorm"):
    return [encode(mip, fmt) for mip in mip_chain(image)]


def flipped(image):
    return image ^ np.uint8([0, 255, 0, 0])


def swapped(image):
    return image[..., [1, 0, 2, 3]]


def normal_project(folder, image, **stated):
    """An image and its sidecar, with no .ftex."""
    Image.fromarray(image).save(folder / "wall.png")
    meta = {"source": "wall.png", "output": "wall.png", **stated}
    put(folder / "wall.meta.json", meta | sidecar("wall.ktx2", normal_map=True))
    return folder / "wall.ftex"


# What the demo and the samples must show


def test_the_demo_goes_from_failing_to_passing(tmp_path):
    shutil.copytree(DEMO / "project", tmp_path, dirs_exist_ok=True)
    assert run("lint", ".").returncode == 1
    assert fix()[0] == 0
    assert verdict(tmp_path, ".") == (0, [])
    assert all(n.endswith(".ftex") for n in changed(contents(DEMO / "project"), contents(tmp_path)))


@pytest.mark.parametrize(
    "case, mended",
    [
        ("stale", "tex1"),
        ("flipped-from-source", "tex1"),
        ("y-from-alpha", "tex1"),
        ("missing-ftex", "tex1"),
        ("srgb-data", "tex2"),
        ("linear-color", "tex0"),
    ],
)
def test_a_broken_project_passes_afterwards(tmp_path, case, mended):
    before = contents(copy_case(f"project-{case}", tmp_path))
    assert fix()[0] == 0
    assert verdict(tmp_path, ".") == (0, [])
    assert changed(before, contents(tmp_path)) == [f"{mended}.ftex"]


def check_that_only_faulty_textures_change(original, copy):
    shutil.copytree(original, copy, copy_function=shutil.copyfile)
    for folder in (copy, *(path for path in copy.rglob("*") if path.is_dir())):
        folder.chmod(0o755)
    faulty = {path for path, _ in verdict(copy, ".")[1]}
    result = report("lint", ".", *UNSAFE, cwd=copy)[1]
    after = contents(copy)
    for name in changed(contents(original), after):
        assert name.endswith(TEXTURES), original / name
        assert name in faulty or not (original / name).exists(), original / name
    assert report("lint", ".", *UNSAFE, cwd=copy)[1]["summary"]["fixed"] == 0, original
    assert contents(copy) == after
    return result["summary"]["fixed"]


def test_only_faulty_textures_change(tmp_path):
    cases = sorted(CASES.iterdir())
    fixed = {c.name: check_that_only_faulty_textures_change(c, tmp_path / c.name) for c in cases}
    assert not any(count for name, count in fixed.items() if name.startswith("clean"))
    assert fixed["green-flipped"] == 2


@needs_corpus
def test_only_faulty_textures_change_in_the_field_samples(tmp_path):
    for n, folder in enumerate([*SAMPLES.glob("field/*/*"), *SAMPLES.glob("demo/*")]):
        check_that_only_faulty_textures_change(folder, tmp_path / str(n))


@needs_corpus
def test_the_lasting_cure_is_still_named(tmp_path):
    copy = tmp_path / "copy"
    check_that_only_faulty_textures_change(SAMPLES / "field/project/pipeline-unknown-name", copy)
    files = report("lint", ".", cwd=copy)[1]["files"]
    (left,) = (f for file in files for f in file["findings"] if f["severity"] != "note")
    assert (left["severity"], left["remedy"]["by"]) == ("warning", "hand")
    assert "rename" in left["fix"].lower()


def angles(texels, source):
    def vectors(image):
        xy = image[..., :2].astype(np.float32) / 127.5 - 1
        xyz = np.dstack([xy, np.sqrt(np.maximum(0, 1 - (xy * xy).sum(2)))])
        return xyz / np.linalg.norm(xyz, axis=2, keepdims=True)

    chords = np.linalg.norm(vectors(texels) - vectors(source), axis=2)
    return np.degrees(2 * np.arcsin(chords / 2))


@needs_corpus
@pytest.mark.parametrize("name", ["Chessboard_normal", "Knight_normal"])
def test_the_encoder_beats_the_pipeline(tmp_path, name):
    def loss(path):
        # Pillow's decoder rounds down, so ours supplies the texels.
        assert run("dump", path, "--view", "raw", "--out", "texels.png").returncode == 0
        degrees = angles(np.array(Image.open("texels.png")), source)
        return np.array([2 * degrees.mean(), np.percentile(degrees, 99), degrees.max()])

    for extension in "jpg", "meta.json":
        put(tmp_path / f"{name}.{extension}", CORPUS / f"chess/{name}.{extension}")
    source = np.array(Image.open(f"{name}.jpg"))
    assert fix() == (0, ["missing-texture"])
    assert all(loss(f"{name}.ftex") <= loss(CORPUS / f"chess/{name}.ftex") / [2, 1, 1])


# Lossless repairs. Each expected file is written by the tests' own writers.

KEYS = {"KTXorientation": "rd", "KTXwriter": "somebody else", "studio.asset": "wall 7"}
NVTT = {32: b"mine", 68: b"NVTT", 72: 0x20101}


def unpacked(data):
    """A file; for supercompressed KTX2, all that two compressors must agree on."""
    scheme = struct.unpack_from("<I", data, 44)[0]
    if not data.startswith(b"\xabKTX") or not scheme:
        return data
    count = struct.unpack_from("<I", data, 40)[0]
    index = list(struct.iter_unpack("<3Q", data[80 : 80 + 24 * count]))
    inflate = zstandard.decompress if scheme == ZSTANDARD else zlib.decompress
    levels = [(inflate(data[at : at + size]), length) for at, size, length in index]
    return data[:80], data[80 + 24 * count : index[-1][0]], levels, data[sum(index[0][:2]) :]


def inverted_blocks(level):
    """Of BC5 blocks in which the first endpoint is never the smaller."""
    words = np.frombuffer(level, "<u8").copy()
    green, u = words[1::2].copy(), np.uint64
    first, second = green & u(255), green >> u(8) & u(255)
    mirror = np.array([[1, 0, 5, 4, 3, 2, 7, 6], [1, 0, 7, 6, 5, 4, 3, 2]], u)
    words[1::2] = u(255) - second | (u(255) - first) << u(8)
    for at in np.arange(16, 64, 3, dtype=u):
        words[1::2] |= mirror[(first > second).astype(int), green >> at & u(7)] << at
    return words.tobytes()


def swapped_blocks(level):
    return np.frombuffer(level, "<u8").reshape(-1, 2)[:, ::-1].tobytes()


WRITERS = {
    "dx10.dds": lambda c: patch(dds("bc5_unorm", 128, 128, c), {144: 3}),
    "legacy.dds": lambda c: patch(dds(b"ATI2", 128, 128, c), NVTT | {80: 0x80000004, 88: b"A2XY"}),
    "trailer.dds": lambda c: dds(b"BC5U", 128, 128, c) + b"an engine's own chunk",
    "array.dds": lambda c: dds("bc5_unorm", 128, 128, c * 2),
    "cube.dds": lambda c: dds(b"BC5U", 128, 128, c * 6, cube=True),
    "plain.ktx2": lambda c: ktx2("bc5_unorm", 128, 128, c, keys=KEYS) + b"more",
    "zlib.ktx2": lambda c: ktx2("bc5_unorm", 128, 128, c * 2, scheme=ZLIB, keys=KEYS),
    "zstandard.ktx2": lambda c: ktx2("bc5_unorm", 128, 128, c, scheme=ZSTANDARD, keys=KEYS) + b"!",
    "cube.ktx2": lambda c: ktx2("bc5_unorm", 128, 128, c * 6, True, scheme=ZSTANDARD),
}
AS_NORMALS = ("--role", "normal", "--convention", "opengl")


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    "rule, spoil",
    [("normal-green-flipped", inverted_blocks), ("normal-xy-swapped", swapped_blocks)],
)
def test_turning_vectors_changes_nothing_else(tmp_path, name, rule, spoil):
    good = chain_of(bumps())
    path = put(tmp_path / name, WRITERS[name]([[spoil(level) for level in good]]))
    assert fix("--fix", *AS_NORMALS) == (1, [])
    assert fix(*UNSAFE, *AS_NORMALS) == (0, [rule])
    assert unpacked(path.read_bytes()) == unpacked(WRITERS[name]([good]))


# A cube's mips may be blurred on purpose, and are not judged.
@pytest.mark.parametrize("name", [name for name in WRITERS if not name.startswith("cube")])
def test_rebuilding_mips_keeps_mip_0_and_the_header(tmp_path, name):
    chain = chain_of(bumps())
    chain[2] = chain_of(bumps(seed=2))[2]
    before = WRITERS[name]([chain])
    path = put(tmp_path / name, before)
    assert fix(*UNSAFE, *AS_NORMALS) == (0, ["mip-mismatch"])
    after = unpacked(path.read_bytes())
    if isinstance(after, bytes):
        assert (len(after), after[:128]) == (len(before), before[:128])
        assert after.count(chain[0]) == before.count(chain[0])
    else:
        assert (after[:2], after[2][0]) == (unpacked(before)[:2], unpacked(before)[2][0])


def test_a_swap_with_green_inverted_is_exact(tmp_path):
    path = write_ftex(tmp_path / "wall.ftex", swapped(flipped(bumps())))
    before = read_levels(path)[1]
    assert fix(*UNSAFE)[0] == 0
    expected = [(w, h, inverted_blocks(swapped_blocks(blocks))) for w, h, blocks in before]
    assert read_levels(path)[1] == expected


def signed_blocks(level):
    blocks = np.frombuffer(level, np.uint8).reshape(-1, 8).copy()
    blocks[:, :2] -= 128
    return blocks.tobytes()


def retags():
    """By file name: the role, and the file before and after."""
    bc5, bc7 = [chain_of(bumps())], [chain_of(bumps(), "bc7_unorm")]
    signed = [[signed_blocks(level) for level in bc5[0]]]

    def pair(writer, before, after, chains, **options):
        return [writer(tag, 128, 128, chains, **options) for tag in (before, after)]

    legacy_bc7 = patch(dds(b"BC7L", 128, 128, bc7), NVTT)
    return {
        "srgb.dds": pair(dds, "bc7_srgb", "bc7_unorm", bc7 * 2),
        "srgb.ktx2": pair(ktx2, "bc7_srgb", "bc7_unorm", bc7, scheme=ZSTANDARD, keys=KEYS),
        "sign.dds": pair(dds, "bc5_unorm", "bc5_snorm", signed),
        "legacy-sign.dds": [patch(d, NVTT) for d in pair(dds, b"ATI2", b"BC5S", signed)],
        "sign.ktx2": pair(ktx2, "bc5_unorm", "bc5_snorm", signed, keys=KEYS),
        "is-bc5.dds": pair(dds, "bc7_unorm", "bc5_unorm", bc5),
        "is-bc5.ktx2": pair(ktx2, "bc7_unorm", "bc5_unorm", bc5, keys=KEYS),
        "is-bc7.ktx2": pair(ktx2, "bc5_unorm", "bc7_unorm", bc7, scheme=ZLIB, keys=KEYS),
        "legacy-is-bc7.dds": pair(dds, b"ATI2", "bc7_unorm", bc7),
        "legacy-srgb.dds": [
            patch(legacy_bc7, {80: 0x40000004, 84: b"DXT5"})[:128] + dxt5_blocks(),
            patch(legacy_bc7, {84: b"DXT5"})[:128] + dxt5_blocks(),
        ],
    }


def dxt5_blocks():
    """A flat, opaque 128x128 normal map with its mips."""
    block = bytes([255, 255, *[0] * 6]) + struct.pack("<2HI", 0x841F, 0x841F, 0)
    return block * sum(max(1, 32 >> n) ** 2 for n in range(8))


def test_a_retag_changes_the_tag_alone(tmp_path):
    files = retags()
    for name, (before, _) in files.items():
        put(tmp_path / name, before)
    assert fix("--fix", "--role", "normal")[0] == 0
    assert changed({name: after for name, (_, after) in files.items()}, contents(tmp_path)) == []


def test_signed_blocks_in_a_ftex_are_made_unsigned(tmp_path):
    expected = read_ftex(write_ftex(tmp_path / "wall.ftex", bumps()))
    signed = [signed_blocks(level) for level in chain_of(bumps())]
    path = put(tmp_path / "wall.ftex", wrap_ftex(signed, 128, 128, "bc5_unorm"))
    assert fix() == (0, ["normal-signed"])
    for mip, good in zip(read_ftex(path), expected, strict=True):
        assert abs(mip.astype(int) - good).max() <= 1


@pytest.mark.parametrize(
    "quirk",
    [{4: 24}, {76: 0, 80: 0}, {8: 0x1001, 108: 0x400008}, {8: 0x1007}, {28: 9}],
    ids=["size", "pixel-format", "flags-and-caps", "mip-flag", "mip-count"],
)
def test_a_quirk_is_mended_in_the_header_that_has_it(tmp_path, quirk):
    good = patch(dds(b"ATI2", 128, 128, [chain_of(bumps())]), NVTT)
    extra_level, trailer = (bytes(16), b"") if 28 in quirk else (b"", b"kept")
    path = put(tmp_path / "wall.dds", patch(good, quirk) + extra_level + trailer)
    status, fixed = fix("--fix", *STRICT)
    assert (status, set(fixed)) == (0, {"header-quirk"})
    expected = patch(good, {8: 0x21007}) + trailer
    assert path.read_bytes() == expected


def test_packing_a_ktx2_keeps_its_keys_and_levels_as_stored(tmp_path):
    good = ktx2("bc6h", 8, 8, containers.random_chains("bc6h", 8, 8), scheme=ZLIB, keys=KEYS)
    path = put(tmp_path / "sky.ktx2", good + bytes(40))
    assert fix("--fix", "--allow-empty") == (0, [])  # a note
    put(tmp_path / ".ftex-lint.json", {"rules": {"mip-layout": "warning"}})
    assert fix("--fix", "--allow-empty") == (0, ["mip-layout"])
    assert path.read_bytes() == good


def test_several_faults_of_one_file_are_mended_in_turn(tmp_path):
    path = write_ftex(tmp_path / "wall.ftex", flipped(bumps()))
    good = read_levels(path)[1]
    put(path, patch(path.read_bytes(), {8: 2, 24: 7}) + bytes(5))
    status, fixed = fix(*UNSAFE, *STRICT)
    assert (status, len(fixed)) == (0, 4)
    assert read_levels(path) == ("bc5_unorm", [(w, h, inverted_blocks(b)) for w, h, b in good])


# Encoding


@pytest.mark.parametrize("size", [(128, 128), (64, 64), (100, 60), (4, 4)])
def test_a_missing_texture_gets_the_size_that_its_sidecar_states(tmp_path, size):
    path = normal_project(tmp_path, bumps(), output_width=size[0], output_height=size[1])
    assert fix("--fix", *STRICT) == (0, ["missing-texture"])
    fmt, levels = read_levels(path)
    assert (fmt, levels[0][:2], levels[-1][:2]) == ("bc5_unorm", size, (1, 1))
    resized = np.array(Image.fromarray(bumps()[..., :3]).resize(size, Image.LANCZOS))
    plain = write_ftex(tmp_path / "plain.ftex", [resized])
    ours, theirs = (angles(read_ftex(file)[0], resized).mean() for file in (path, plain))
    assert ours <= theirs + 0.1


def test_a_missing_texture_is_made_where_its_sidecar_says(tmp_path):
    normal_project(tmp_path, bumps())
    meta = {"output": "wall.png"} | sidecar("packed/stone.ktx2", normal_map=True)
    put(tmp_path / "wall.meta.json", meta)
    assert fix() == (0, ["missing-texture"])
    assert sorted(contents(tmp_path)) == ["packed/stone.ftex", "wall.meta.json", "wall.png"]


def test_a_stale_texture_keeps_its_size_and_mip_count(tmp_path):
    path = write_ftex(normal_project(tmp_path, bumps()), mip_chain(bumps(64, 64, seed=2))[:3])
    assert fix("--fix", "--rule", "mip-chain-incomplete=off") == (0, ["source-mismatch"])
    assert [level[:2] for level in read_levels(path)[1]] == [(64, 64), (32, 32), (16, 16)]


@pytest.mark.parametrize("size", [0, 20, 100, 5000])
def test_a_truncated_texture_is_written_again(tmp_path, size):
    path = normal_project(tmp_path, bumps(), output_width=128, output_height=128)
    write_ftex(path, bumps())
    put(path, path.read_bytes()[:size])
    assert fix("--fix", *STRICT) == (0, ["truncated"])
    assert read_levels(path)[1][0][:2] == (128, 128)


@pytest.mark.parametrize("channels", [[0, 0, 0, 1], [3, 1, 3, 0]], ids=["xxxy", "dxt5nm"])
def test_a_swizzled_ftex_with_no_source_becomes_bc5(tmp_path, channels):
    mips = [mip[..., channels] for mip in mip_chain(bumps())]
    path = write_ftex(tmp_path / "wall_normal.ftex", mips, "bc7_unorm")
    x_and_y = read_ftex(path)[0][..., [channels.index(0), channels.index(1)]]
    assert fix() == (1, [])
    assert fix(*UNSAFE) == (0, ["normal-swizzled"])
    assert read_levels(path)[0] == "bc5_unorm"
    assert angles(read_ftex(path)[0], x_and_y).mean() < 1.5


def test_a_short_chain_is_completed_from_mip_0(tmp_path):
    path = write_ftex(tmp_path / "wall.ftex", mip_chain(bumps(100, 60))[:2])
    top = read_levels(path)[1][0]
    assert fix(*UNSAFE, *STRICT) == (0, ["mip-chain-incomplete"])
    assert (read_levels(path)[1][0], len(read_levels(path)[1])) == (top, 7)


# What is left alone


def assert_nothing_changes(folder, status, *args):
    before = contents(folder)
    assert fix(*UNSAFE, *args) == (status, [])
    assert contents(folder) == before


@pytest.mark.parametrize("source", [flipped(bumps()), picture()], ids=["flipped", "picture"])
@pytest.mark.parametrize("exists", [False, True])
def test_an_unsound_source_is_not_encoded(tmp_path, source, exists):
    path = normal_project(tmp_path, source)
    if exists:
        write_ftex(path, bumps(seed=2))
    assert_nothing_changes(tmp_path, 1)


def test_a_repair_that_brings_a_finding_is_dropped_with_the_reason(tmp_path):
    write_ftex(normal_project(tmp_path, bumps()), bumps(seed=2))
    put(tmp_path / "wall.ftex", (tmp_path / "wall.ftex").read_bytes()[:5000])
    before = contents(tmp_path)
    finding = only_finding(tmp_path, ".", "--fix", "--max-mean", "0.01")
    assert (finding["rule"], finding["remedy"]["by"]) == ("truncated", "hand")
    assert finding["fix"].endswith("would have compression-loss")
    assert contents(tmp_path) == before


def test_a_fault_that_the_source_shares_is_not_mended_in_the_texture(tmp_path):
    write_ftex(normal_project(tmp_path, flipped(bumps())), flipped(bumps()))
    assert_nothing_changes(tmp_path, 1)


def test_a_namesake_is_no_source_for_a_dds(tmp_path):
    Image.fromarray(bumps()).save("wall_normal.png")
    put(tmp_path / "wall_normal.dds", dds(b"ATI2", 128, 128, [chain_of(bumps()[:, ::-1])]))
    before = contents(tmp_path)
    assert fix()[1] == []
    assert contents(tmp_path) == before


def test_colour_is_not_encoded(tmp_path):
    write_ftex(normal_project(tmp_path, picture()), picture(seed=5), "bc7_srgb")
    put(tmp_path / "wall.meta.json", {"source": "wall.png"} | sidecar("wall.ktx2"))
    put(tmp_path / "model.fmat", fmat(base_color="wall.png"))
    assert_nothing_changes(tmp_path, 1)


def test_an_image_or_pointer_under_the_textures_name_is_not_replaced(tmp_path):
    path = normal_project(tmp_path, bumps())
    image = io.BytesIO()
    Image.fromarray(bumps(seed=2)).save(image, "png")
    for content in image.getvalue(), CASES / "lfs-pointer/pointer.ftex":
        put(path, content)
        assert_nothing_changes(tmp_path, 1)


def test_what_policy_or_baseline_accepts_is_not_mended(tmp_path):
    write_ftex(tmp_path / "wall.ftex", flipped(bumps()))
    assert_nothing_changes(tmp_path, 0, "--rule", "normal-green-flipped=off")
    run("lint", ".", "--write-baseline", "known.json")
    assert_nothing_changes(tmp_path, 0, "--baseline", "known.json")
    put(tmp_path / ".ftex-lint.json", {"rules": {"normal-green-flipped": "note"}})
    assert_nothing_changes(tmp_path, 0)


def test_mending_one_fault_keeps_another_that_is_accepted(tmp_path):
    path = write_ftex(tmp_path / "wall.ftex", bumps())
    good = patch(path.read_bytes(), {24: 7})
    put(path, good + bytes(9))
    assert fix("--fix", "--rule", "reserved-field=off") == (0, ["mip-layout"])
    assert path.read_bytes() == good


def test_a_texture_outside_the_folder_given_is_mended_only_for_a_named_material(tmp_path):
    put(tmp_path / ".ftex-lint.json", {})
    textures = copy_case("project-srgb-data", tmp_path / "textures")
    (textures / "model.fmat").unlink()
    put(tmp_path / "models/model.fmat", fmat(occlusion="../textures/tex2.png"))
    before = contents(tmp_path)
    result = run("lint", "models", "--fix")
    assert (result.returncode, contents(tmp_path)) == (1, before)
    assert "outside the paths given" in result.stdout
    assert run("lint", "models/model.fmat", "--fix").returncode == 0
    assert changed(before, contents(tmp_path)) == ["textures/tex2.ftex"]


def test_a_dry_run_says_what_a_run_then_does(tmp_path):
    shutil.copytree(DEMO / "project", tmp_path, dirs_exist_ok=True)
    before = contents(tmp_path)
    status, planned = report("lint", ".", "--fix", "--dry-run")
    assert (status, contents(tmp_path)) == (1, before)
    assert "would" in run("lint", ".", "--fix", "--dry-run").stdout
    done = report("lint", ".", "--fix")[1]
    assert planned["summary"]["would_fix"] == done["summary"]["fixed"] > 0
    assert [f.get("would_fix") for f in planned["files"]] == [f.get("fixed") for f in done["files"]]


@pytest.mark.parametrize("option", ["--dry-run", "--unsafe-fixes"])
def test_an_option_of_fix_needs_it(option):
    result = run("lint", DEMO / "good", option)
    assert (result.returncode, "--fix" in result.stderr) == (2, True)


# When the system is in the way


@pytest.fixture
def stale(tmp_path):
    """A project to mend: its folder, and its contents before and after."""
    folder = copy_case("project-stale", tmp_path / "assets")
    mended = copy_case("project-stale", tmp_path / "mended")
    assert run("lint", mended, "--fix").returncode == 0
    return folder, contents(folder), contents(mended)


@needs_posix
def test_permissions_survive(stale):
    folder, _, after = stale
    (folder / "tex1.ftex").chmod(0o751)
    assert run("lint", folder, "--fix").returncode == 0
    assert (stat.S_IMODE((folder / "tex1.ftex").stat().st_mode), contents(folder)) == (0o751, after)


@needs_posix
def test_a_full_disk_leaves_the_old_file_and_says_so(stale):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    folder, before, _ = stale
    result = run("lint", folder, "--fix", preexec_fn=limit_file_size)
    assert (result.returncode, contents(folder)) == (2, before)
    assert "tex1.ftex" in result.stderr
    assert "source-mismatch" in result.stdout


@needs_posix
@plain_build_only
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_the_old_file_and_the_next_tidies_up(stale, faults, number):
    folder, before, after = stale
    env = {**os.environ, **faults, "INTERRUPT": str(int(number))}
    killed = subprocess.run(
        [*command("lint"), folder, "--fix"],
        env=env,
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as a foreground job has
    )
    assert (killed.returncode, b"injected" in killed.stderr) == (-number, True)
    assert (folder / "tex1.ftex").read_bytes() == before["tex1.ftex"]
    assert run("lint", folder, "--fix").returncode == 0
    assert contents(folder) == after


@needs_posix
def test_runs_at_once_leave_the_file_whole(stale):
    folder, _, after = stale
    line = [*command("lint"), folder, "--fix"]
    runs = [subprocess.Popen(line, stdout=subprocess.DEVNULL) for _ in range(6)]
    assert [process.wait(120) for process in runs] == [0] * 6
    assert contents(folder) == after


@needs_posix
def test_a_link_that_leaves_the_paths_given_is_not_written_through(stale, tmp_path):
    folder, before, after = stale
    outside = shutil.move(folder / "tex1.ftex", tmp_path / "outside.ftex")
    (folder / "tex1.ftex").symlink_to(outside)
    for arguments in [folder], [folder, "--dry-run"], [folder / "tex1.ftex"]:
        result = run("lint", "--fix", *arguments)
        assert (result.returncode, contents(folder)) == (1, before)
        assert "link" in result.stdout
    os.rename(outside, folder / "kept.bin")
    (folder / "tex1.ftex").unlink()
    (folder / "tex1.ftex").symlink_to("kept.bin")
    assert run("lint", folder, "--fix").returncode == 0
    assert (folder / "tex1.ftex").is_symlink()
    assert (folder / "kept.bin").read_bytes() == after["tex1.ftex"]


def test_a_repair_says_what_was_done_and_what_is_left(tmp_path):
    shutil.copy(DEMO / "dds/bricks_normal.dds", tmp_path)
    said = run("lint", "--convention=directx", "--fix", "--unsafe-fixes", tmp_path).stdout
    assert "did:   invert green\n" in said and "make the same change in its image" in said
