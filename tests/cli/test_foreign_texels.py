"""The texels that DDS and KTX2 files decode to."""

import numpy as np
import pytest
from containers import ZLIB, ZSTANDARD, dds, ktx2, patch, random_chains
from PIL import Image
from tools import CORPUS, needs_corpus, run

# Where each face lies in a 4x3 cross, in the order +X -X +Y -Y +Z -Z.
CROSS = [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)]


def texels(path, folder, *options):
    picture = folder / "texels.png"
    result = run("dump", path, "--view", "raw", "--out", picture, *options)
    assert result.returncode != 2, result.stderr
    return np.array(Image.open(picture).convert("RGBA")).astype(int)


@needs_corpus
def test_other_projects_files_decode_to_their_pictures(tmp_path):
    paths = sorted((CORPUS / "dds").glob("*/*.dds"))
    assert paths
    for path in paths:
        expected = np.array(Image.open(path.with_suffix(".png")).convert("RGBA")).astype(int)
        found = texels(path, tmp_path)
        if found.shape != expected.shape:
            side = len(found)
            expected = [expected[y * side :, x * side :][:side, :side] for x, y in CROSS]
            found = [texels(path, tmp_path, "--face", face) for face in range(6)]
        elif "BC3n" in path.name:
            count = 3 if "AGBR" in path.name else 2
            found, expected = found[..., [3, 1, 2][:count]], expected[..., :count]
        error = np.abs(np.subtract(found, expected)).max()
        assert error <= (0 if "BC7" in path.name else 1), path.name


@pytest.mark.parametrize("scheme", [None, 0, ZSTANDARD, ZLIB], ids=["dds", "ktx2", "zstd", "zlib"])
def test_a_mip_of_a_face_of_a_layer_is_found(tmp_path, scheme):
    chains = random_chains("rgba8_unorm", 8, 8, 18)
    if scheme is None:
        name, data = "a.dds", dds("rgba8_unorm", 8, 8, chains, cube=True)
    else:
        name, data = "a.ktx2", ktx2("rgba8_unorm", 8, 8, chains, cube=True, scheme=scheme)
    (tmp_path / name).write_bytes(data)
    found = texels(tmp_path / name, tmp_path, "--layer", 2, "--face", "-y", "--mip", 1)
    assert bytes(found.astype(np.uint8)) == chains[2 * 6 + 3][1]


@pytest.mark.parametrize("scheme", [ZSTANDARD, ZLIB])
def test_levels_too_large_for_memory_keep_their_texels(tmp_path, scheme):
    [[tile, *_]] = random_chains("rgba8_unorm", 61, 61)
    chain = [(tile * 1200)[: 4 * (2048 >> n) ** 2] for n in range(2)]
    (tmp_path / "a.ktx2").write_bytes(ktx2("rgba8_unorm", 2048, 2048, [chain], scheme=scheme))
    assert run("dump", "a.ktx2", "--export", "a.dds", cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.dds").read_bytes()[148:] == b"".join(chain)


@pytest.mark.parametrize(
    ("flags", "masks", "order"),
    [
        (0x41, [0xFF, 0xFF00, 0xFF0000, 0xFF000000], [0, 1, 2, 3]),
        (0x41, [0xFF0000, 0xFF00, 0xFF, 0xFF000000], [2, 1, 0, 3]),
        (0x40, [0xFF0000, 0xFF00, 0xFF, 0], [2, 1, 0]),
    ],
)
def test_bit_masks_say_which_byte_is_which(tmp_path, flags, masks, order):
    chains = random_chains("rgba8_unorm", 5, 3)
    words = {80: flags, 84: 0, 88: 32} | {92 + 4 * n: mask for n, mask in enumerate(masks)}
    (tmp_path / "a.dds").write_bytes(patch(dds(b"none", 5, 3, chains), words))
    expected = np.full((3, 5, 4), 255)
    expected[..., : len(order)] = np.frombuffer(chains[0][0], np.uint8).reshape(3, 5, 4)[..., order]
    assert np.array_equal(texels(tmp_path / "a.dds", tmp_path), expected)


def test_swizzle_and_orientation_are_honoured(tmp_path):
    chains = random_chains("rgba8_unorm", 4, 4)
    keys = {"KTXswizzle": "ab0r", "KTXorientation": "lu"}
    (tmp_path / "a.ktx2").write_bytes(ktx2("rgba8_unorm", 4, 4, chains, keys=keys))
    stored = np.frombuffer(chains[0][0], np.uint8).reshape(4, 4, 4)
    expected = stored[::-1, ::-1, [3, 2, 0, 0]] * [1, 1, 0, 1]
    assert np.array_equal(texels(tmp_path / "a.ktx2", tmp_path, "--view", "rgba"), expected)
