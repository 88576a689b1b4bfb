"""A quick, seeded part of scripts/detection.py: no stored rate falls, no false alarm appears."""

import sys

from tools import ROOT

sys.path.insert(0, str(ROOT / "scripts"))
import detection

SEED = 1
SIZES = [(4, 4), (32, 32), (100, 60), (128, 128), (256, 8), (4, 128)]

# Of the six drawn maps. Every other mistake is named in them all.
NAMED = {
    "mip-misplaced-in-bc7": 3,
    "overdriven": 4,
    "srgb-filtered-x": 5,
    "xy-swapped": 4,
    "z-from-zero": 3,
}


def test_correct_textures_pass_whatever_made_their_mips(tmp_path):
    outcomes = detection.judge(detection.drawn_clean(SEED, SIZES), tmp_path)
    assert len(outcomes) > 500
    assert [outcome for outcome in outcomes if outcome.verdict != "right"] == []


def test_each_mistake_is_named_as_often_as_it_was(tmp_path):
    outcomes = detection.judge(detection.faulty(detection.drawn_sources(SEED)), tmp_path)
    rates = {group: counts["right"] for group, counts in detection.count(outcomes).items()}
    everywhere = len(detection.DETAILED)
    assert len(rates) > 30
    assert {
        group: rate for group, rate in rates.items() if rate < NAMED.get(group, everywhere)
    } == {}
