"""The content rules give DDS and KTX2 files the verdicts that they give .ftex files."""

import shutil
import subprocess

import numpy as np
import pytest
from containers import ZSTANDARD, dds, ktx2, random_chains
from PIL import Image
from textures import bumps, encode_bc5, mip_chain, noise, picture, to_bytes
from tools import CASES, CORPUS, findings, needs_corpus, report, rules, run

SOURCE = CASES / "clean-project/bricks/tex1.png"
GIVEN = ("--role", "normal", "--convention", "opengl")

needs_nvcompress = pytest.mark.skipif(not shutil.which("nvcompress"), reason="no nvcompress")


def nvcompress(folder, image, *flags):
    Image.fromarray(image).save(folder / "source.png")
    subprocess.run(
        ["nvcompress", *flags, "source.png", "a.dds"], cwd=folder, check=True, capture_output=True
    )
    (folder / "source.png").unlink()
    return folder / "a.dds"


def source():
    return np.array(Image.open(SOURCE).convert("RGB"))


@needs_nvcompress
@pytest.mark.parametrize("fmt", ["-bc5", "-bc3n", "-bc1n", "-bc3", "-rgb"])
def test_what_nvcompress_makes_of_a_normal_map_passes(tmp_path, fmt):
    path = nvcompress(tmp_path, source(), "-normal", fmt)
    assert rules(path) == rules(path, *GIVEN) == []
    [file] = report("lint", path)[1]["files"]
    assert file["role"] == "normal"
    assert any("BC5" in note["message"] for note in file["findings"]) or fmt in ("-bc5", "-rgb")


MISTAKES = {
    "normal-green-flipped": lambda image: np.where([0, 1, 0], 255 - image, image),
    "normal-y-constant": lambda image: np.where([0, 1, 0], 255, image),
    "normal-gamma": lambda image: to_bytes(255 * (image / 255) ** 2.2),
}


@needs_nvcompress
@pytest.mark.parametrize("fmt", ["-bc5", "-bc3n", "-bc1n"])
@pytest.mark.parametrize("rule", MISTAKES)
def test_a_wrong_source_is_caught_through_nvcompress(tmp_path, rule, fmt):
    image = MISTAKES[rule](source()).astype(np.uint8)
    assert rules(nvcompress(tmp_path, image, "-normal", fmt), *GIVEN) == [rule]


@needs_nvcompress
@pytest.mark.parametrize("fmt", ["-bc5", "-bc3n"])
def test_nvcompress_without_its_normal_flag_is_caught(tmp_path, fmt):
    """Not so with -bc1n, whose 565 rounding moves the mips' means more than the filter does."""
    [file] = report("lint", nvcompress(tmp_path, source(), fmt), *GIVEN)[1]["files"]
    assert "mip-drift" in [finding["rule"] for finding in file["findings"]]


def bc5_chain(image):
    return [encode_bc5(mip) for mip in mip_chain(image)]


def signed(blocks):
    """The same BC5 blocks with signed endpoints."""
    halves = np.frombuffer(blocks, np.uint8).reshape(-1, 8).copy()
    halves[:, :2] ^= 0x80
    return halves.tobytes()


def test_signed_data_is_decoded_as_signed(tmp_path):
    chain, path = bc5_chain(bumps()), tmp_path / "a.dds"
    path.write_bytes(dds(b"BC5S", 128, 128, [list(map(signed, chain))]))
    assert rules(path, *GIVEN) == []
    path.write_bytes(dds(b"BC5S", 128, 128, [chain]))
    assert rules(path, *GIVEN) == ["normal-signed"]


def test_nothing_is_assumed_without_evidence(tmp_path):
    mask = to_bytes(np.dstack([noise(64, 64, seed) * 200 + 60 for seed in range(4)]))
    (tmp_path / "mask.dds").write_bytes(dds(b"ATI2", 64, 64, [bc5_chain(mask)]))
    green_down = np.where([0, 1, 0, 0], 255 - bumps(), bumps()).astype(np.uint8)
    flat = ktx2("bc5_unorm", 128, 128, [bc5_chain(green_down)[:1]])
    (tmp_path / "wall_normal.ktx2").write_bytes(flat)
    assert rules(tmp_path) == []
    assert rules(tmp_path / "wall_normal.ktx2", *GIVEN) == ["normal-green-flipped"]


@needs_nvcompress
def test_a_legacy_header_states_no_colour_space(tmp_path):
    assert rules(nvcompress(tmp_path, picture(), "-bc1"), "--role", "color") == []


def test_every_layer_and_face_is_checked(tmp_path):
    chains = [bc5_chain(bumps(32, 32))] * 11
    chains.append(bc5_chain(np.where([0, 1, 0, 0], 255, bumps(32, 32)).astype(np.uint8)))
    (tmp_path / "a.dds").write_bytes(dds("bc5_unorm", 32, 32, chains, cube=True))
    (tmp_path / "a.ktx2").write_bytes(ktx2("bc5_unorm", 32, 32, chains, True, scheme=ZSTANDARD))
    assert rules(tmp_path, *GIVEN) == ["normal-y-constant"] * 2
    [finding] = findings(tmp_path / "a.dds", *GIVEN)
    assert finding["message"].startswith("in layer 1, on face -z, ")
    assert "nvcompress" not in finding["fix"]  # which would leave one layer


@pytest.mark.parametrize(
    ("keys", "stored"),
    [
        ({"KTXswizzle": "gr01"}, bumps()[..., [1, 0, 2, 3]]),
        ({"KTXorientation": "ru"}, bumps()[::-1]),
    ],
    ids=["swizzle", "orientation"],
)
def test_rules_see_what_the_keys_say(tmp_path, keys, stored):
    path = tmp_path / "a.ktx2"
    path.write_bytes(ktx2("bc5_unorm", 128, 128, [bc5_chain(stored)], keys=keys))
    assert rules(path, *GIVEN) == []
    path.write_bytes(ktx2("bc5_unorm", 128, 128, [bc5_chain(stored)]))
    assert rules(path, *GIVEN) != []


def verdicts(folder):
    return {
        file["path"].rsplit(".", 1)[0]: [
            f["rule"] for f in file["findings"] if f["rule"] != "prefer-bc5"
        ]
        for file in report("lint", ".", *GIVEN, cwd=folder)[1]["files"]
    }


@needs_corpus
def test_exported_normal_maps_keep_their_findings(tmp_path):
    paths = [
        p
        for p in (CORPUS / "cases").glob("*/*.ftex")
        if p.parent.name not in ("clean-color", "clean-data")
    ]
    for path in paths:
        for extension in ("ftex", "dds", "ktx2"):
            target = tmp_path / extension / f"{path.parent.name}-{path.stem}.{extension}"
            assert run("dump", path, "--export", target).returncode == 0
    expected = verdicts(tmp_path / "ftex")
    assert len(expected) == len(paths) and any(expected.values())
    assert verdicts(tmp_path / "dds") == verdicts(tmp_path / "ktx2") == expected


def test_a_note_says_what_could_not_be_checked(tmp_path):
    (tmp_path / "a.ktx2").write_bytes(
        ktx2("astc_6x6_float", 12, 12, random_chains("astc_6x6_float", 12, 12))
    )
    [file] = report("lint", tmp_path)[1]["files"]
    [note] = file["findings"]
    assert note["severity"] == "note" and "ASTC 6x6" in note["message"]
