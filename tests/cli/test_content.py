"""The content rules: each mistake is named once, and correct textures are left alone."""

from pathlib import Path

import faults
import materials
import numpy as np
import pytest
from textures import bumps, mip_chain, noise, normal_map, picture, to_bytes, write_ftex
from tools import CASES, CORPUS, DEMO, findings, needs_corpus, report, rules, run

CASE_RULES = {
    "y-lost": "normal-y-constant",
    "x-lost": "normal-x-constant",
    "srgb-normal": "srgb-linear-data",
    "gamma-baked": "normal-gamma",
    "xxxy-in-bc7": "normal-swizzled",
    "snorm-as-unorm": "normal-signed",
    "bc7-tagged-bc5": "format-mismatch",
    "bc5-tagged-bc7": "format-mismatch",
    "mip-zeroed": "mip-mismatch",
    "mip-foreign": "mip-mismatch",
    "green-flipped": "normal-green-flipped",
    "xy-swapped": "normal-xy-swapped",
}


def verdicts(*args):
    """Returns each file's errors and warnings, by its stem."""
    return {
        Path(file["path"]).stem: [
            finding["rule"] for finding in file["findings"] if finding["severity"] != "note"
        ]
        for file in report("lint", *args)[1]["files"]
    }


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """Every fault, under names that say nothing."""
    folder, rough = tmp_path_factory.mktemp("faults"), normal_map(2.2 * noise(128, 128, 3, 12))
    for number, (_, make) in enumerate(faults.FAULTS.values()):
        (folder / f"{number}.ftex").write_bytes(make(rough))
    return folder


def test_each_mistake_gets_its_one_rule(faulty):
    names = list(faults.FAULTS)
    named = {
        names[int(Path(file["path"]).stem)]: [
            f["rule"] for f in file["findings"] if faults.is_reported(f)
        ]
        for file in report("lint", faulty)[1]["files"]
    }
    assert named == {name: [rule] for name, (rule, _) in faults.FAULTS.items()}


def test_each_finding_has_a_place_and_a_remedy(faulty):
    for finding in findings(faulty):
        assert finding["fix"] and finding["remedy"]["kind"] != "none"
        assert "mip" in finding or finding["rule"] == "srgb-linear-data"


@pytest.mark.parametrize("case", CASE_RULES)
def test_what_the_real_encoder_made_is_named(case):
    assert set(map(tuple, verdicts(CASES / case).values())) == {(CASE_RULES[case],)}


def test_the_clean_cases_and_the_good_demo_pass():
    assert rules(DEMO / "good", *CASES.glob("clean-*")) == []


def test_the_broken_demo_has_three_findings():
    assert rules(DEMO / "broken") == ["normal-y-constant", "srgb-linear-data", "truncated"]


@needs_corpus
def test_real_textures_pass():
    assert rules(CORPUS / "chess", *CORPUS.glob("cases/clean-*")) == []


def test_the_convention_is_measured_and_can_be_chosen(tmp_path):
    up, ribs = bumps(), materials.normal_maps(64, 64, 1)["ribs"]
    down = to_bytes(faults.channels(up, "r", 255 - up[..., 1], "b", "a"))
    for name, image in {"a": up, "b": down, "c": ribs}.items():
        write_ftex(tmp_path / f"{name}.ftex", image)
    files = report("lint", tmp_path)[1]["files"]
    assert [file["convention"] for file in files] == ["opengl", "directx", "undecided"]
    flipped = ["normal-green-flipped"]
    assert verdicts(tmp_path) == {"a": [], "b": flipped, "c": []}
    assert verdicts(tmp_path, "--convention", "directx") == {"a": flipped, "b": [], "c": []}
    assert rules(tmp_path, "--convention", "any") == []


def test_one_black_block_is_found_in_any_tile_of_any_mip(tmp_path):
    """The places straddle the borders of tiles, bands and runs of mips."""
    mips = mip_chain(normal_map(0.3 * noise(2112, 320, 1, 12)))
    places = [(0, 0, 0), (0, 2108, 316), (0, 1024, 64), (1, 508, 28), (4, 128, 16), (5, 32, 4)]
    for number, (level, x, y) in enumerate(places):
        damaged = [mip.copy() for mip in mips]
        damaged[level][y : y + 4, x : x + 4, :3] = 0
        write_ftex(tmp_path / f"{number}.ftex", damaged)
    found = findings(tmp_path)
    assert [(f["rule"], f["mip"]) for f in found] == [
        ("mip-mismatch", max(p[0], 1)) for p in places
    ]
    assert found[3]["region"] == {"x": 508, "y": 28, "width": 4, "height": 4}


def test_sound_mips_of_a_damaged_file_are_still_checked(tmp_path):
    (tmp_path / "a.ftex").write_bytes(faults.y_255(bumps())[:-100])
    assert rules(tmp_path) == ["truncated", "normal-y-constant"]


def test_a_name_speaks_unless_the_content_disagrees(tmp_path):
    packed, grey = (materials.pictures(64, 64, 1)[name] for name in ("orm", "mid-grey"))
    for name, image, fmt in [
        ("crate_normal", picture(), "bc7_srgb"),
        ("robot_arm", picture(), "bc7_srgb"),
        ("NormalTest_BaseColor", picture(), "bc7_srgb"),
        ("wall_color", bumps(), "bc7_unorm"),
        ("snow_robot_arm", to_bytes(picture() * 0.1 + [220, 235, 250, 255]), "bc7_srgb"),
        ("button_normal", np.full((64, 64, 4), (40, 128, 235, 255), np.uint8), "bc7_srgb"),
        ("team_color_mask", packed, "bc7_unorm"),
        ("grey_robot_arm", grey, "bc7_srgb"),
        ("metallic_silver", grey, "bc7_srgb"),
        ("icon_height", np.dstack([grey[..., :3], packed[..., 2]]), "bc7_srgb"),
        ("lut_color", packed, "bc7_unorm"),
        ("emissive_strength", grey, "bc7_unorm"),
        ("grey_orm", grey, "bc7_srgb"),
        ("terrain_col_3_row_2", packed, "bc7_unorm"),
        ("wall_height_map_2k", grey, "bc7_srgb"),
        ("wall_ARM", packed, "bc7_srgb"),
        ("wallAlbedo", picture(), "bc7_unorm"),
    ]:
        write_ftex(tmp_path / f"{name}.ftex", image, fmt)
    failing = {name: found for name, found in verdicts(tmp_path).items() if found}
    assert failing == {
        "grey_orm": ["srgb-linear-data"],
        "wall_height_map_2k": ["srgb-linear-data"],
        "wall_ARM": ["srgb-linear-data"],
        "wallAlbedo": ["linear-color"],
    }


def test_masks_that_centre_on_a_half_are_no_swizzled_normal_map(tmp_path):
    fine, soft = 128 + 10 * noise(256, 256, 1, 8), 128 + 25 * noise(256, 256, 2, 30)
    for number, (channels, fmt) in enumerate(
        [
            ((fine, fine, fine, soft), "bc7_srgb"),
            ((128, 128, 128, soft), "bc7_srgb"),
            ((soft, soft, soft, fine), "bc7_unorm"),
            ((255, fine, 0, soft), "bc7_unorm"),
        ]
    ):
        image = to_bytes(np.dstack(np.broadcast_arrays(*channels)))
        write_ftex(tmp_path / f"{number}.ftex", image, fmt)
    assert findings(tmp_path) == []


@pytest.mark.parametrize(
    ("flat", "expected"), [(128, []), (55, ["normal-gamma"]), (188, ["normal-gamma"])]
)
def test_gamma_shows_in_a_placeholder(tmp_path, flat, expected):
    write_ftex(tmp_path / "a.ftex", np.full((4, 4, 4), (flat, flat, 255, 255), np.uint8))
    assert rules(tmp_path) == expected


@pytest.mark.parametrize(
    ("name", "side", "seed", "fmt", "recipe"),
    [
        ("sparse-atlas", 16, 42, "bc5_unorm", ("lanczos", True, True)),
        ("white-atlas", 32, 55, "bc7_unorm", ("lanczos", False, True, "renormalised")),
        ("frame", 64, 42, "bc7_srgb", ("lanczos", True, False, "coverage")),
    ],
)
def test_correct_textures_that_come_close_to_a_fault(tmp_path, name, side, seed, fmt, recipe):
    image = (materials.normal_maps(side, side, seed) | materials.pictures(side, side, seed))[name]
    write_ftex(tmp_path / "a.ftex", materials.filtered_chain(image, *recipe), fmt)
    assert findings(tmp_path) == []


def test_a_few_facets_that_lie_off_flat_are_no_error(tmp_path):
    write_ftex(tmp_path / "a.ftex", materials.normal_maps(64, 64, 43)["facets"])
    assert run("lint", tmp_path).returncode == 0


@pytest.mark.parametrize(("name", "alpha"), [("cut-out", 0), ("glass", 0), ("glass", 255)])
def test_alpha_that_is_lost_below_mip_0(tmp_path, name, alpha):
    mips = mip_chain(materials.pictures(128, 128, 1)[name])
    for mip in mips[1:]:
        mip[..., 3] = alpha
    write_ftex(tmp_path / "a.ftex", mips, "bc7_srgb")
    assert [(f["rule"], f["mip"]) for f in findings(tmp_path)] == [("mip-mismatch", 1)]


def test_a_black_last_mip_in_a_picture_of_high_contrast(tmp_path):
    mips = mip_chain(to_bytes(materials.pictures(128, 128, 1)["ramp"] * [0.4, 0.4, 0, 1]))
    mips[-1][..., :3] = 0
    write_ftex(tmp_path / "a.ftex", mips, "bc7_srgb")
    assert [(f["rule"], f["mip"]) for f in findings(tmp_path)] == [("mip-mismatch", 7)]


@pytest.mark.parametrize("step", [-16, 16])
def test_a_step_in_brightness_below_mip_0(tmp_path, step):
    top, *rest = mip_chain(materials.pictures(128, 128, 1)["mid-grey"])
    moved = [to_bytes(mip + np.array([step, step, step, 0])) for mip in rest]
    write_ftex(tmp_path / "a.ftex", [top, *moved], "bc7_srgb")
    assert rules(tmp_path) in (["mip-drift"], ["mip-mismatch"])


def test_output_is_the_same_for_any_thread_count_and_instruction_set(faulty, tmp_path):
    large = write_ftex(tmp_path / "a.ftex", mip_chain(bumps(1100, 540))[:-3], "bc7_unorm")
    arguments = ("--format", "json", "--convention", "directx", faulty, large)
    expected = run("lint", "--jobs", 1, *arguments, env={"FTEX_ISA": "scalar"}).stdout
    runs = [
        run("lint", "--jobs", jobs, *arguments, env={"FTEX_ISA": isa})
        for jobs, isa in enumerate(["scalar", "sse4", "avx2", "avx512", "neon"], 2)
    ]
    assert {result.stdout for result in runs if "FTEX_ISA" not in result.stderr} == {expected}


def test_a_waived_root_cause_does_not_hide_a_broken_mip(tmp_path):
    mips = mip_chain(to_bytes(faults.channels(bumps(), "r", 255, "b", "a")))
    mips[2] *= 0
    write_ftex(tmp_path / "a.ftex", mips)
    assert rules(tmp_path, "--rule", "normal-y-constant=off") == ["mip-mismatch"]
