"""The texels that DDS and KTX2 files decode to."""

import hashlib

import numpy as np
import pytest
from containers import ZLIB, ZSTANDARD, dds, ktx2, masked, random_chains, repeat_basis_lz
from PIL import Image
from tools import CORPUS, ROOT, needs_corpus, run

BASIS = ROOT / "tests/data/basis"
# Where each face lies in a 4x3 cross, in the order +X -X +Y -Y +Z -Z.
CROSS = [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)]


def texels(path, folder, *options, env=None):
    picture = folder / "texels.png"
    result = run("dump", path, "--view", "raw", "--out", picture, *options, env=env)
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
    ("flags", "bits", "masks"),
    [
        (0x41, 32, [0xFF, 0xFF00, 0xFF0000, 0xFF000000]),
        (0x41, 32, [0xFF0000, 0xFF00, 0xFF, 0xFF000000]),
        (0x41, 32, [0xFF000000, 0xFF0000, 0xFF00, 0xFF]),
        (0x40, 32, [0xFF00, 0xFF0000, 0xFF000000, 0]),
        (0x40, 32, [0xFF0000, 0xFF00, 0xFF, 0]),
        (0x40, 32, [0xFFFF, 0xFFFF0000, 0, 0]),
        (0x40, 24, [0xFF0000, 0xFF00, 0xFF, 0]),
        (0x40, 24, [0xFF, 0xFF00, 0xFF0000, 0xFF000000]),
        (0x40, 16, [0xF800, 0x7E0, 0x1F, 0]),
        (0x41, 16, [0x7C00, 0x3E0, 0x1F, 0x8000]),
        (0x41, 16, [0xF00, 0xF0, 0xF, 0xF000]),
        (0x40, 8, [0xE0, 0x1C, 0x3, 0]),
        (0x40, 8, [0xFF, 0, 0, 0]),
        (0x2, 8, [0, 0, 0, 0xFF]),
        (0x20000, 8, [0xFF, 0, 0, 0]),
        (0x20000, 8, [0xFF, 0xFF, 0xFF, 0]),
        (0x20001, 8, [0xF, 0, 0, 0xF0]),
        (0x20000, 16, [0xFFFF, 0, 0, 0]),
    ],
)
def test_bit_masks_say_which_bits_are_which(tmp_path, flags, bits, masks):
    stored = np.random.default_rng(1).integers(0, 1 << bits, (3, 5))
    level = b"".join(int(texel).to_bytes(bits // 8, "little") for texel in stored.flat)
    (tmp_path / "a.dds").write_bytes(masked(dds(b"none", 5, 3, [[level]]), flags, bits, masks))
    expected = np.full((3, 5, 4), [0, 0, 0, 255])
    # One channel is drawn as grey.
    for channel, mask in enumerate([masks[0]] * 3 + masks[3:] if masks[1] == 0 else masks):
        if mask % (1 << bits):
            expected[..., channel] = np.round((stored & mask) / mask * 255)
    assert np.array_equal(texels(tmp_path / "a.dds", tmp_path), expected)


@pytest.mark.parametrize(
    "fmt", ["r8_unorm", "rgb8_srgb", "rg16_unorm", "rgb16_unorm", "rgba16_unorm"]
)
def test_plain_ktx2_channels_are_rounded_to_8_bits(tmp_path, fmt):
    chains = random_chains(fmt, 5, 3)
    (tmp_path / "a.ktx2").write_bytes(ktx2(fmt, 5, 3, chains))
    stored = np.frombuffer(chains[0][0], "<u2" if "16" in fmt else "u1").reshape(3, 5, -1)
    found = texels(tmp_path / "a.ktx2", tmp_path)[..., : stored.shape[2]]
    assert np.array_equal(found, np.round(stored / np.iinfo(stored.dtype).max * 255))


@pytest.mark.parametrize("env", [{}, {"FTEX_ISA": "scalar"}], ids=["vector", "scalar"])
def test_basis_files_decode_as_the_transcoder_does(tmp_path, env):
    _, *lines = (BASIS / "decoded.txt").read_text().splitlines()
    assert {line.split()[0] for line in lines} == {path.name for path in BASIS.glob("*.ktx2")}
    for name, layer, mip, digest in map(str.split, lines):
        found = texels(BASIS / name, tmp_path, "--layer", layer, "--mip", mip, env=env)
        assert hashlib.sha256(found.astype(np.uint8).tobytes()).hexdigest() == digest, (name, mip)


@pytest.mark.parametrize("layers", [2, 50], ids=["in memory", "in a temporary file"])
def test_an_etc1s_array_of_cubes_keeps_its_texels(tmp_path, layers):
    plain = BASIS / "etc1s-large.ktx2"
    (tmp_path / "a.ktx2").write_bytes(repeat_basis_lz(plain.read_bytes(), layers, 6))
    found = texels(tmp_path / "a.ktx2", tmp_path, "--layer", layers - 1, "--face", 4)
    assert np.array_equal(found, texels(plain, tmp_path))


def test_swizzle_and_orientation_are_honoured(tmp_path):
    chains = random_chains("rgba8_unorm", 4, 4)
    keys = {"KTXswizzle": "ab0r", "KTXorientation": "lu"}
    (tmp_path / "a.ktx2").write_bytes(ktx2("rgba8_unorm", 4, 4, chains, keys=keys))
    stored = np.frombuffer(chains[0][0], np.uint8).reshape(4, 4, 4)
    expected = stored[::-1, ::-1, [3, 2, 0, 0]] * [1, 1, 0, 1]
    assert np.array_equal(texels(tmp_path / "a.ktx2", tmp_path, "--view", "rgba"), expected)
