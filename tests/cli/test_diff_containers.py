"""ftex-diff across containers, layouts, orientations, arrays and cubes."""

import numpy as np
from containers import dds, ktx2, random_chains
from PIL import Image
from textures import bumps, encode, encode_bc4, encode_bc5, picture, to_blocks, write_ftex
from tools import CORPUS, needs_corpus, report

ENCODE = ("--tolerance", "encode")


def compare(tmp_path, golden, new, *options):
    paths = [tmp_path / "golden", tmp_path / "new"]
    for path, data in zip(paths, (golden, new), strict=True):
        path.write_bytes(data)
    return report("diff", *paths, *options)[1]["pairs"][0]


def dxt5nm(image):
    """X in alpha; Y in green, on a line between two 6-bit ends."""
    blocks = to_blocks(image)
    green = blocks[..., 1] * 63 / 255
    low = np.minimum(np.floor(green.min(1)), 62)
    high = np.maximum(np.ceil(green.max(1)), low + 1)
    steps = np.rint(3 * (green - low[:, None]) / (high - low)[:, None]).astype(int)
    indices = (np.array([1, 3, 2, 0])[steps] << 2 * np.arange(16)).sum(1)
    words = np.stack([(0xF800 + 32 * high) + (0xF800 + 32 * low).astype(int) * 65536, indices], 1)
    colors = words.astype("<u4").view(np.uint8)
    return dds("bc3_unorm", 64, 64, [[np.hstack([encode_bc4(blocks[..., 0]), colors]).tobytes()]])


def test_the_container_does_not_matter(tmp_path):
    chains = random_chains("bc7_srgb", 30, 18)
    pair = compare(tmp_path, dds("bc7_srgb", 30, 18, chains), ktx2("bc7_srgb", 30, 18, chains))
    assert (pair["status"], len(pair["mips"])) == ("same", 5)


def test_one_face_of_a_cube_array_is_named(tmp_path):
    chains = random_chains("bc1_unorm", 16, 16, 12)
    golden = dds("bc1_unorm", 16, 16, chains, cube=True)
    chains[10][1] = bytes(len(chains[10][1]))
    new = ktx2("bc1_unorm", 16, 16, chains, cube=True)
    pair = compare(tmp_path, golden, new, *ENCODE, "--report", tmp_path / "out")
    failed = [(m["layer"], m["face"], m["level"]) for m in pair["mips"] if not m["passed"]]
    assert (pair["cause"], failed) == ("mips-only", [(1, 4, 1)])
    assert (tmp_path / "out/pairs/new/surface10-mip1.png").exists()
    fewer = compare(tmp_path, golden, dds("bc1_unorm", 16, 16, chains[:6], cube=True))
    assert (fewer["status"], fewer["differences"][0]["name"]) == ("changed", "layers")


def test_orientation_and_swizzle_are_applied_and_places_are_upright(tmp_path):
    image = picture(300, 10)
    edited = image.copy()
    edited[2, 5, 0] ^= 128
    keys = {"KTXorientation": "lu", "KTXswizzle": "bgra"}
    stored = ktx2("rgba8_unorm", 300, 10, [[image[::-1, ::-1, [2, 1, 0, 3]].tobytes()]], keys=keys)
    plain = dds("rgba8_unorm", 300, 10, [[edited.tobytes()]])
    for sides in (stored, plain), (plain, stored):
        (mip,) = compare(tmp_path, *sides, "--report", tmp_path / "out")["mips"]
        assert (mip["changed_texels"], mip["max_at"]) == (1, {"x": 5, "y": 2})
        heat = np.array(Image.open(tmp_path / "out/pairs/new/mip0.png"))[:10]
        assert np.argwhere(heat.any(2)).tolist() == [[2, 5]]


def test_axes_may_not_move_within_one_format(tmp_path):
    image = bumps(64, 64)
    golden = dds("bc3_unorm", 64, 64, [[encode(image, "bc3_unorm")]])
    pair = compare(tmp_path, golden, dxt5nm(image), *ENCODE, "--role", "normal")
    assert (pair["status"], [change["name"] for change in pair["differences"]]) == (
        "changed",
        ["layout"],
    )


def test_normals_are_compared_across_layouts(tmp_path):
    image = bumps(64, 64)
    golden = dds("bc5_unorm", 64, 64, [[encode_bc5(image)]])
    assert compare(tmp_path, golden, dxt5nm(image), *ENCODE)["status"] == "within"
    flipped = dxt5nm(image ^ np.uint8([0, 255, 0, 0]))
    assert compare(tmp_path, golden, flipped, *ENCODE)["cause"] == "green-flipped"
    # Read as red and green, X,X,X,Y is broken, whatever alpha holds.
    texture = write_ftex(tmp_path / "x.ftex", [image[..., [0, 0, 0, 1]]], "bc7_unorm")
    assert compare(tmp_path, golden, texture.read_bytes(), *ENCODE)["status"] == "changed"


def test_signed_normals_are_compared_but_the_change_fails(tmp_path):
    image = bumps(64, 64)[..., :2]
    signed = np.rint((image / 127.5 - 1) * 127).astype(np.int8)
    sides = ("rg8_unorm", image), ("rg8_snorm", signed)
    files = [dds(fmt, 64, 64, [[texels.tobytes()]]) for fmt, texels in sides]
    pair = compare(tmp_path, *files, *ENCODE, "--role", "normal")
    assert (pair["status"], pair["mips"][0]["passed"]) == ("changed", True)


def test_what_cannot_be_decoded_passes_only_byte_for_byte(tmp_path):
    golden = dds("bc6h", 8, 8, random_chains("bc6h", 8, 8))
    assert compare(tmp_path, golden, golden)["status"] == "same"
    assert (
        compare(tmp_path, golden, golden[:-1] + bytes([~golden[-1] & 255]))["status"]
        == "unreadable"
    )


def test_what_cannot_be_decoded_is_added_and_accepted_like_any_texture(tmp_path):
    for side in "golden", "new":
        (tmp_path / side).mkdir()
    (tmp_path / "new/sky.dds").write_bytes(dds("bc6h", 8, 8, random_chains("bc6h", 8, 8)))
    sides = tmp_path / "golden", tmp_path / "new"
    status, printed = report("diff", *sides, "--update")
    assert (status, printed["pairs"][0]["status"], printed["accepted"]) == (0, "added", 1)
    assert report("diff", *sides)[1]["summary"]["same"] == 1


@needs_corpus
def test_other_writers_files_equal_themselves():
    summary = report("diff", CORPUS / "dds", CORPUS / "dds")[1]["summary"]
    assert summary["same"] > 10
    assert summary["within"] == summary["changed"] == 0
