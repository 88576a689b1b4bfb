"""Drawn textures that lie close to a wrong verdict. They are stored, so that no change to the
test encoders moves them. Each has a folder, since its name plays a part."""

import pytest
from judging import NOTE, said
from tools import ROOT

ODDITIES = ROOT / "tests/data/oddities"
RULES = {
    "level-ribs-with-packed-values-normalised": ["mip-mismatch"],
    "ribs-that-lose-a-code-in-each-mip": ["mip-drift"],
    "flat-islands-with-premultiplied-mips": ["mip-mismatch"],
    "white-noise-swapped": ["normal-xy-swapped"],
    "relief-in-bc1-with-lanczos-mips": [],
    "small-relief-in-bc1-with-box-mips": [],
    "picture-with-srgb-mips": [],
    "relief-in-bc7-tagged-bc5": ["format-mismatch"],
    "tiny-picture-that-is-smooth-as-bc5": [],
    "tiny-picture-that-is-centred-as-bc5": [],
    "tiny-button-that-unwraps-to-flat": [],
    "small-button-that-unwraps-to-flat": [],
    "atlas-on-normalised-black": [],
    "height-map-in-bc5": ["not-a-normal-map"],
    "atlas-with-y-from-a-cut-out": ["normal-y-foreign"],
}


@pytest.mark.parametrize("name", sorted(folder.name for folder in ODDITIES.iterdir()))
def test_it_gets_what_it_was_made_to_get(name):
    found = said(ODDITIES / name)
    assert [rule for rule, severity in found.items() if severity != NOTE] == RULES[name]
