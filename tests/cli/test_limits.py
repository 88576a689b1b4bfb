"""Small files that ask for huge amounts of memory or time are refused at once, with the reason."""

import json
import os
import resource
import shutil
import struct
import zlib

import pytest
import zstandard
from containers import ZLIB, ZSTANDARD, dds, ktx2, patch, repeat_basis_lz
from PIL import Image
from textures import bumps, wrap_ftex
from tools import CASES, ROOT, plain_build_only, run

pytestmark = plain_build_only
BLOCK = bytes(16)
ETC1S = (ROOT / "tests/data/basis/etc1s-grey.ktx2").read_bytes()
LARGEST = {20: 16384, 24: 16384}


def confine():
    """As `ulimit -v 131072 -t 5`. Processor time, unlike a timeout, ignores a busy machine."""
    resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


def confined(tool, *args):
    # glibc reserves 64 MiB of addresses for each thread's heap, which is not memory that we use.
    result = run(tool, *args, preexec_fn=confine, env={"MALLOC_ARENA_MAX": "1"})
    said = result.stdout + result.stderr
    assert "out of memory" not in said.lower()
    return result.returncode, said


def zeros_through(compressor, mebibytes=256):
    chunk = bytes(1 << 20)
    return b"".join(compressor.compress(chunk) for _ in range(mebibytes)) + compressor.flush()


def bomb(scheme):
    compressor = zlib.compressobj(1) if scheme == ZLIB else zstandard.ZstdCompressor().compressobj()
    return ktx2(
        "bc5_unorm", 4, 4, [[BLOCK]], scheme=scheme, pack=lambda _: zeros_through(compressor)
    )


def claimed_inflation(layers):
    honest = ktx2("bc7_unorm", 16384, 16384, [[BLOCK]], scheme=ZSTANDARD)
    size = max(layers, 1) * 16384**2
    return patch(honest, {32: layers, 96: size % 2**32, 100: size >> 32})


# A name, how to make the file, and the rule that refuses it.
TEXTURES = [
    ("side.ftex", lambda: wrap_ftex([BLOCK], 2**31, 2**31, "bc5_unorm"), "too-large"),
    ("hollow.ftex", lambda: wrap_ftex([BLOCK], 16384, 16384, "bc7_unorm"), "mip-size"),
    ("side.dds", lambda: dds("bc7_unorm", 2**32 - 4, 2**32 - 4, [[BLOCK]]), "too-large"),
    ("layers.dds", lambda: patch(dds("bc7_unorm", 4, 4, [[BLOCK]]), {140: 2**31}), "too-large"),
    (
        "hollow.dds",
        lambda: patch(dds("rgba8_unorm", 16384, 16384, [[BLOCK]]), {140: 2048}),
        "truncated",
    ),
    ("side.ktx2", lambda: ktx2("bc7_unorm", 2**31, 2**31, [[BLOCK]]), "too-large"),
    ("layers.ktx2", lambda: patch(ktx2("bc7_unorm", 4, 4, [[BLOCK]]), {32: 2**31}), "too-large"),
    ("inflated.ktx2", lambda: claimed_inflation(2048), "too-large"),
    ("hollow.ktx2", lambda: claimed_inflation(0), "mip-size"),
    ("etc1s-layers.ktx2", lambda: patch(repeat_basis_lz(ETC1S, 2048), LARGEST), "too-large"),
    ("etc1s-hollow.ktx2", lambda: patch(ETC1S, LARGEST), "mip-size"),
    ("etc1s-global.ktx2", lambda: patch(ETC1S, {76: 1}), "truncated"),
    ("zlib-bomb.ktx2", lambda: bomb(ZLIB), "mip-size"),
    ("zstandard-bomb.ktx2", lambda: bomb(ZSTANDARD), "mip-size"),
]


@pytest.mark.parametrize(("name", "make", "rule"), TEXTURES, ids=[row[0] for row in TEXTURES])
def test_a_texture_that_claims_too_much(tmp_path, name, make, rule):
    path = tmp_path / name
    path.write_bytes(make())
    status, said = confined("lint", path)
    assert status == 1 and f"error[{rule}]" in said
    for args in (
        ["dump", path, "--out", tmp_path / "a.png", "--html", tmp_path / "a.html"],
        ["diff", CASES / "clean-bc5/bricks.ftex", path, "--report", tmp_path / "report"],
    ):
        status, said = confined(*args)
        assert status != 0 and name in said


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(CASES / "clean-project/bricks", tmp_path / "bricks")


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def claim_size(path, kind, side):
    Image.fromarray(bumps()[..., :3]).save(path, kind, progressive=True)
    data = path.read_bytes()
    if kind == "png":
        data = data[:8] + chunk(b"IHDR", struct.pack(">2I", side, side) + data[24:29]) + data[33:]
    else:
        at = data.index(b"\xff\xc2") + 5
        data = data[:at] + struct.pack(">2H", side, side) + data[at + 4 :]
    path.write_bytes(data)


@pytest.mark.parametrize("kind", ["png", "jpeg"])
@pytest.mark.parametrize("side", [16384, 65000], ids=["at the limit", "past it"])
def test_an_image_that_claims_too_much(project, kind, side):
    claim_size(project / "tex1.png", kind, side)
    said = confined("lint", project)[1]
    assert "tex1.png" in said and (side == 16384 or "1 to 16384" in said)
    status, said = confined("diff", project / "tex1.png", project / "tex1.ftex")
    assert status != 0 and "unreadable: the golden" in said


@pytest.mark.parametrize("kind", [b"zTXt", b"iCCP"])
def test_a_bomb_in_a_chunk_that_is_not_needed(project, kind):
    image = project / "tex1.png"
    data = image.read_bytes()
    extra = chunk(kind, b"name\0\0" + zeros_through(zlib.compressobj(1)))
    image.write_bytes(data[:33] + extra + data[33:])
    status, said = confined("lint", project)
    assert status == 0 and "tex1.png" not in said


def write_sparse(path):
    path.write_text("{")
    os.truncate(path, 1 << 30)


@pytest.mark.parametrize("name", ["tex1.meta.json", "model.fmat", "a.gltf", ".ftex-lint.json"])
@pytest.mark.parametrize(
    "write",
    [
        lambda path: path.write_text("[" * 100_000),
        lambda path: path.write_text("[" + "0," * 5_000_000 + "0]"),
        write_sparse,
    ],
    ids=["deep", "many values", "large"],
)
def test_json_past_a_limit(project, name, write):
    write(project / name)
    said = confined("lint", project)[1]
    assert name in said and "limit" in said


def test_a_path_in_an_asset_does_not_reach_a_device_or_pipe(project):
    os.mkfifo(project / "pipe.png")
    (project / "zero.png").symlink_to("/dev/zero")
    for target in "pipe.png", "zero.png", "/dev/zero", "../" * 20 + "dev/zero":
        sidecar = {"source": target, "output": target, "compression": {"compressed_file": target}}
        (project / "tex1.meta.json").write_text(json.dumps(sidecar))
        assert confined("lint", project)[0] != 0
