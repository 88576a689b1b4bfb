#!/usr/bin/python3
"""Measures ftex-lint's false-alarm and detection rates on textures drawn from a seed.

With ../shared/corpus present, crops and turns of its real maps are measured too.
"""

import argparse
import collections
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/cli"))
import faults  # noqa: E402
import materials  # noqa: E402
import textures  # noqa: E402
import tools  # noqa: E402

SIZES = [(4, 4), (8, 8), (16, 16), (32, 32), (64, 64), (100, 60), (128, 128), (256, 256)]
SIZES += [(512, 8), (4, 256), (200, 328)]
DETAILED = ["bumps", "noisy", "hills", "rivets", "tiles", "egg-crate"]

Item = tuple[str, str, bytes]  # group, description, file


class Outcome(NamedTuple):
    group: str
    description: str
    verdict: str  # "right", "silent", or the severity of the first wrong finding
    said: list[str]


def drawn_clean(seed: int, sizes: list[tuple[int, int]] = SIZES) -> Iterator[Item]:
    rng = np.random.default_rng(seed)
    for width, height in sizes:
        for name, image in materials.normal_maps(width, height, seed).items():
            for fmt in ("bc5_unorm", "bc7_unorm"):
                recipe, mips = materials.any_chain(image, rng, materials.extras_for(name))
                yield (
                    "drawn normal maps",
                    f"{name} {width}x{height} {fmt} {recipe}",
                    faults.ftex(mips, fmt),
                )
        for name, image in materials.pictures(width, height, seed).items():
            for fmt in ("bc7_srgb", "bc7_unorm"):
                recipe, mips = materials.any_chain(image, rng, [None, "srgb", "coverage"])
                yield (
                    "drawn colour and data",
                    f"{name} {width}x{height} {fmt} {recipe}",
                    faults.ftex(mips, fmt),
                )


def real_images(*patterns: str) -> Iterator[tuple[str, np.ndarray]]:
    for path in sorted(path for pattern in patterns for path in tools.CORPUS.glob(pattern)):
        yield f"{path.parent.name}/{path.stem}", textures.read_ftex(path)[0]


def real_normal_maps() -> Iterator[tuple[str, np.ndarray]]:
    views = ("cases/clean-bc5/*", "cases/clean-bc5-other-view/*", "chess/*normal.ftex")
    for name, image in real_images(*views):
        flat = (materials.vectors_of(image)[..., :2] ** 2).sum(2)
        image[..., 2] = textures.to_bytes(127.5 + 127.5 * np.sqrt(np.maximum(0, 1 - flat)))
        yield name, image


def crops(image: np.ndarray, rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray]]:
    for _ in range(len(image) // 64):
        width, height = rng.choice([16, 32, 64, 100, 128, 200, 256], 2)
        x, y = rng.integers(0, [image.shape[1] - width + 1, image.shape[0] - height + 1])
        yield f"{width}x{height}+{x}+{y}", image[y : y + height, x : x + width]


def real_clean(seed: int) -> Iterator[Item]:
    rng = np.random.default_rng(seed)
    for name, image in real_normal_maps():
        for place, crop in crops(image, rng):
            turned = materials.turned(crop, rng.integers(4), rng.random() < 0.5)
            recipe, mips = materials.any_chain(turned, rng, [None, "renormalised"])
            for fmt in ("bc5_unorm", "bc7_unorm"):
                yield (
                    "real normal maps, cropped and turned",
                    f"{name} {place} {fmt} {recipe}",
                    faults.ftex(mips, fmt),
                )
    others = ("cases/clean-color/*", "cases/clean-data/*", "chess/*color.ftex", "chess/*ORM.ftex")
    for name, image in real_images(*others):
        for place, crop in crops(image, rng):
            recipe, mips = materials.any_chain(np.rot90(crop, rng.integers(4)), rng, [None, "srgb"])
            yield (
                "real colour and data, cropped and turned",
                f"{name} {place} {recipe}",
                faults.ftex(mips, "bc7_unorm"),
            )


def drawn_sources(seed: int) -> list[tuple[str, np.ndarray]]:
    drawn = materials.normal_maps(128, 128, seed)
    return [(name, drawn[name]) for name in DETAILED]


def real_sources(seed: int) -> list[tuple[str, np.ndarray]]:
    rng = np.random.default_rng(seed)
    return [
        (name, materials.turned(image, rng.integers(4), rng.random() < 0.5))
        for name, image in real_normal_maps()
        if "other-view" in name
    ]


def faulty(sources: list[tuple[str, np.ndarray]]) -> Iterator[Item]:
    for fault, (_, make) in faults.FAULTS.items():
        for name, image in sources:
            yield fault, name, make(image)


def is_held_against(group: str, description: str, finding: dict[str, str]) -> bool:
    if group in faults.FAULTS:
        return bool(faults.is_reported(finding))
    is_true = description.startswith("tilted") and finding["rule"] == "normal-lean"
    return finding["severity"] != "note" and not is_true


def judge(items: Iterator[Item], folder: Path) -> list[Outcome]:
    """A file is right if it gets exactly the findings that it should."""
    folder.mkdir(parents=True, exist_ok=True)
    labels: list[tuple[str, str]] = []
    for group, description, data in items:
        (folder / f"{len(labels):06}.ftex").write_bytes(data)
        labels.append((group, description))
    outcomes = []
    for label, file in zip(labels, tools.report("lint", folder)[1]["files"], strict=True):
        found = [finding for finding in file["findings"] if is_held_against(*label, finding)]
        wanted = [faults.FAULTS[label[0]][0]] if label[0] in faults.FAULTS else []
        right = [finding["rule"] for finding in found] == wanted
        said = [f"{file['path']}: {finding['rule']}: {finding['message']}" for finding in found]
        verdict = "right" if right else found[0]["severity"] if found else "silent"
        outcomes.append(Outcome(*label, verdict, said))
    return outcomes


def count(outcomes: list[Outcome]) -> dict[str, collections.Counter[str]]:
    totals: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for outcome in outcomes:
        totals[outcome.group][outcome.verdict] += 1
    return totals


def print_table(outcomes: list[Outcome], verbose: bool) -> None:
    for outcome in outcomes:
        if verbose and outcome.verdict != "right":
            print(outcome.group, outcome.description, *outcome.said, file=sys.stderr)
    print("| Group | Files | Right | Wrong error | Wrong warning | Silent |")
    print("|---" * 6 + "|")
    for group, counts in count(outcomes).items():
        cells = [counts.total(), *(counts[key] for key in ("right", "error", "warning", "silent"))]
        print(f"| {group} |", " | ".join(map(str, cells)), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--keep", type=Path, help="write the textures to this new folder")
    parser.add_argument("--verbose", action="store_true", help="list each wrong verdict")
    args = parser.parse_args()
    if not tools.CORPUS.is_dir():
        print("no ../shared/corpus: measuring drawn textures only\n")
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        clean = (item for seed in args.seeds for item in chain(drawn_clean(seed), real_clean(seed)))
        print_table(judge(clean, folder / "clean"), args.verbose)
        sources = [pair for seed in args.seeds for pair in drawn_sources(seed) + real_sources(seed)]
        print_table(judge(faulty(sources), folder / "faulty"), args.verbose)


if __name__ == "__main__":
    main()
