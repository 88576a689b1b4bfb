"""Which images --fix and the printed commands may encode over a texture."""

import io

import numpy as np
import pytest
from containers import dds
from PIL import Image
from projects import gltf, lint, only_finding, put, sidecar
from test_fix import UNSAFE, chain_of, fix, flipped, swapped
from textures import bumps, noise, picture, read_levels, resize, to_bytes, wrap_ftex, write_ftex
from tools import needs_posix, run


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def with_channel(image, channel, values):
    changed = image.copy()
    changed[..., channel] = values
    return changed


def retouched(image, seed):
    changed = image.copy()
    changed[30:70, 40:90] = bumps(seed=seed + 100)[30:70, 40:90]
    return changed


def halved(image):
    return to_bytes(resize(image, 64, 64))


def y_in_alpha(image, seed):
    return with_channel(with_channel(image, 3, image[..., 1]), 1, bumps(seed=seed + 1)[..., 1])


# Each makes an image to lie beside the texture of `image`.
NEIGHBOURS = [
    lambda image, seed: image,
    lambda image, seed: flipped(image),
    lambda image, seed: swapped(image),
    lambda image, seed: image[::-1],
    lambda image, seed: halved(image),
    lambda image, seed: halved(bumps(seed=seed + 1)),
    lambda image, seed: bumps(256, 256, seed + 1),
    lambda image, seed: picture(seed=seed),
    lambda image, seed: np.full_like(image, [128, 128, 255, 255]),
    lambda image, seed: with_channel(image, seed % 2, [0, 128, 255][seed % 3]),
    lambda image, seed: with_channel(image, 1, bumps(seed=seed + 1)[..., 1]),
    lambda image, seed: to_bytes(image + 12 * noise(128, 128, seed)[..., None]),
    retouched,
    y_in_alpha,
]


def test_whatever_lies_beside_a_sound_texture_plain_fix_keeps_it(tmp_path):
    random = np.random.default_rng(22)
    textures = {}
    for seed in range(6 * len(NEIGHBOURS)):
        image = bumps(seed=seed)
        if seed % 5 == 0:  # ribs, whose one flat axis looks like a lost channel
            image = with_channel(np.tile(image[:1], (128, 1, 1)), 1, 128)
        path = write_ftex(tmp_path / f"{seed}_normal.ftex", image)
        textures[path] = path.read_bytes()
        neighbour = Image.fromarray(NEIGHBOURS[seed % len(NEIGHBOURS)](image, seed))
        ending = random.choice([".png", ".png", ".tga", ".jpg"])
        neighbour.convert("RGB" if ending == ".jpg" else "RGBA").save(path.with_suffix(ending))
    findings = [f for file in lint(tmp_path, ".")[1].values() for f in file["findings"]]
    assert sum(f["rule"] == "source-mismatch" for f in findings) > len(textures) / 2
    assert not any("forge_texture_tool" in f["remedy"].get("command", "") for f in findings)
    run("lint", "--fix", ".")
    assert [path.name for path, data in textures.items() if path.read_bytes() != data] == []


@pytest.mark.parametrize(
    "mistake",
    [lambda i: with_channel(i, 1, 255), lambda i: with_channel(i, 0, 0), swapped],
    ids=["y-lost", "x-lost", "swapped"],
)
def test_a_lost_or_misplaced_channel_proves_the_image_beside_it(tmp_path, mistake):
    write_ftex(tmp_path / "a_normal.ftex", mistake(bumps()))
    Image.fromarray(bumps()).save("a_normal.png")
    assert fix()[0] == 0


def test_an_image_that_only_shares_the_stem_needs_unsafe_fixes(tmp_path):
    write_ftex(tmp_path / "a_normal.ftex", retouched(bumps(), 1))
    Image.fromarray(bumps()).save("a_normal.png")
    assert only_finding(tmp_path, ".")["remedy"] == {"kind": "encode", "by": "unsafe-fix"}
    assert fix() == (1, [])
    assert fix(*UNSAFE) == (0, ["source-mismatch"])


def test_a_cut_texture_cannot_prove_its_image(tmp_path):
    put(tmp_path / "a_normal.ftex", wrap_ftex(chain_of(bumps()), 128, 128, "bc5_unorm")[:9000])
    Image.fromarray(bumps(seed=2)).save("a_normal.png")
    assert fix() == (1, [])
    put(tmp_path / "a_normal.meta.json", {"source": "a_normal.png"} | sidecar("a_normal.ktx2"))
    assert fix() == (0, ["truncated"])


@pytest.mark.parametrize("ending", [".png", ".jpg"])
def test_missing_mips_do_not_cost_a_mip_0_whose_source_is_not_declared(tmp_path, ending):
    faintly_retouched = bumps()
    faintly_retouched[40:60, 40:60, 0] += 2
    path = write_ftex(tmp_path / "a_normal.ftex", [faintly_retouched])
    before = read_levels(path)[1][0]
    Image.fromarray(bumps()[..., :3]).save(path.with_suffix(ending), quality=75)
    assert fix() == (0, ["mip-chain-incomplete"])
    assert read_levels(path)[1][0] == before


def test_a_preview_is_no_source_for_a_command(tmp_path):
    write_ftex(tmp_path / "a_color.ftex", [picture()], "bc7_srgb")
    Image.fromarray(picture()[..., :3]).save("a_color.jpg", quality=75)
    assert "command" not in only_finding(tmp_path, ".")["remedy"]


def test_another_fault_does_not_cost_a_waived_retouch(tmp_path):
    path = write_ftex(tmp_path / "a_normal.ftex", flipped(retouched(bumps(), 1)))
    before = path.read_bytes()
    Image.fromarray(bumps()).save("a_normal.png")
    put(tmp_path / "a_normal.meta.json", {"source": "a_normal.png"} | sidecar("a_normal.ktx2"))
    assert fix("--fix", "--rule", "source-mismatch=off") == (1, [])
    assert path.read_bytes() == before


def test_no_command_drops_an_alpha_that_the_image_lacks(tmp_path):
    Image.fromarray(picture()[..., :3]).save("a_color.png")
    write_ftex(tmp_path / "a_color.ftex", [picture()], "bc7_srgb")
    assert "command" in only_finding(tmp_path, ".")["remedy"]
    masked = with_channel(picture(), 3, picture(seed=5)[..., 0])
    write_ftex(tmp_path / "a_color.ftex", [masked], "bc7_srgb")
    finding = only_finding(tmp_path, ".")
    assert "command" not in finding["remedy"]


def test_no_command_writes_a_read_only_texture(tmp_path):
    Image.fromarray(picture()).save("a_color.png")
    write_ftex(tmp_path / "a_color.ftex", [picture()], "bc7_srgb").chmod(0o444)
    finding = only_finding(tmp_path, ".")
    assert finding["remedy"]["by"] == "hand" and "read-only" in finding["fix"]


def test_a_models_fallback_is_not_encoded_over_its_twin(tmp_path):
    put(tmp_path / "t.dds", dds("bc5_unorm", 128, 128, [chain_of(bumps())]))
    Image.fromarray(np.full_like(bumps(), [128, 128, 255, 255])).save("flat.png")
    twins = [{"source": 0, "extensions": {"MSFT_texture_dds": {"source": 1}}}]
    put(
        tmp_path / "a.gltf",
        gltf({"normalTexture": {"index": 0}}, "flat.png", "t.dds", textures=twins),
    )
    assert only_finding(tmp_path, ".")["rule"] == "source-mismatch"
    assert fix() == (1, [])


@needs_posix
def test_a_texture_that_is_used_through_a_link_too_is_not_retagged(tmp_path):
    put(tmp_path / "t.dds", dds("bc7_srgb", 128, 128, [chain_of(picture(), "bc7_srgb")]))
    (tmp_path / "u.dds").symlink_to("t.dds")
    slots = {"occlusionTexture": {"index": 0}, "emissiveTexture": {"index": 1}}
    put(tmp_path / "a.gltf", gltf(slots, "t.dds", "u.dds"))
    assert fix() == (1, [])


def damaged_jpeg(image):
    file = io.BytesIO()
    Image.fromarray(image[..., :3]).save(file, "JPEG", quality=95)
    data = file.getvalue()
    return data[: len(data) // 2] + b"\xff\xd3" + data[len(data) // 2 + 2 :]


@pytest.mark.parametrize("unfit", ["smaller", "damaged"])
def test_even_a_declared_source_may_be_unfit(tmp_path, unfit):
    path = write_ftex(tmp_path / "a_normal.ftex", bumps())
    put(tmp_path / "a_normal.meta.json", {"source": "a_normal.png"} | sidecar("a_normal.ktx2"))
    if unfit == "smaller":
        Image.fromarray(bumps(64, 64, seed=2)).save("a_normal.png")
    else:
        put(tmp_path / "a_normal.jpg", damaged_jpeg(bumps()))
    before = read_levels(path)
    assert only_finding(tmp_path, ".")["remedy"] == {"kind": "restore", "by": "hand"}
    assert fix(*UNSAFE)[1] == []
    assert read_levels(path) == before


@pytest.mark.parametrize("stored", [picture(), with_channel(picture(), 1, 255)], ids=["rg", "r"])
def test_a_picture_is_not_blamed_for_being_given_a_normal_maps_format(tmp_path, stored):
    write_ftex(tmp_path / "toy.ftex", stored)
    Image.fromarray(picture()).save("toy.png")
    assert "toy.png as colour or data" in only_finding(tmp_path, ".")["fix"]
    assert fix(*UNSAFE) == (1, [])


@pytest.mark.parametrize(
    ("rule", "image"),
    [
        ("normal-gamma", to_bytes(255 * (bumps() / 255) ** 2.2)),
        ("not-a-normal-map", picture()),
    ],
)
def test_a_fault_of_the_image_is_not_cured_by_encoding_it_again(tmp_path, rule, image):
    write_ftex(tmp_path / "a.ftex", image)
    finding = only_finding(tmp_path, "--role", "normal", ".")
    assert (finding["rule"], finding["remedy"]["kind"]) == (rule, "change-master")
    assert "again from" not in finding["fix"]
