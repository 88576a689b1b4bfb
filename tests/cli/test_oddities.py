"""Odd textures that get a wrong verdict if one condition in inspect/classify/ is taken out."""

import pytest
from judging import NOTE, said
from oddities import oddity

# By seed: the functions that hold those conditions.
SEEDS = {
    4969: "bears_a_mark",
    16413: "bears_a_mark",
    1019: "bears_a_mark find_alpha_layout",
    12291: "bears_a_mark is_constant",
    4160: "box_misses",
    4040: "changes_both_ways is_object_space",
    2880: "contradicts_name",
    2412: "drop_fill",
    11112: "drop_fill",
    7787: "evident_layout",
    6895: "find_truncation",
    835: "ftex_classify_relief",
    3588: "ftex_find_islands",
    22361: "ftex_find_islands",
    945: "ftex_find_other_codec",
    976: "ftex_find_other_codec",
    75: "ftex_find_other_sign",
    3227: "ftex_find_other_sign",
    8658: "ftex_find_other_sign",
    12056: "ftex_review_spot ftex_review_whole furthest_color",
    18317: "has_unswapped_level",
    1158: "holds_no_directions is_y_foreign",
    3366: "is_bc5_map",
    2494: "is_bc5_map is_roughly_normals",
    5493: "is_constant",
    22678: "is_constant y_keeps_shapes",
    145: "is_flat_under_gamma",
    7934: "is_flat_under_gamma",
    13033: "check_not_a_normal_map",
    5947: "is_object_space",
    2385: "is_y_foreign",
    474: "rises_plainly_as_srgb",
    17008: "rises_slightly_as_srgb",
    17214: "rises_slightly_as_srgb",
    14233: "suspected_color_layout",
}


@pytest.mark.parametrize("seed", SEEDS)
def test_it_gets_what_it_was_made_to_get(tmp_path, seed):
    name, data, rule = oddity(seed)
    (tmp_path / name).write_bytes(data)
    found = [rule for rule, severity in said(tmp_path).items() if severity != NOTE]
    assert found == ([rule] if rule else []), SEEDS[seed]
