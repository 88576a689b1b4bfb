"""Times each command as a user runs it, beside a baseline in the same run, and prints ratios."""

import argparse
import ctypes
import functools
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import inputs
import peers
import timing
from phones import phones
from timing import Baseline, Bench, Job, command, repeated


def decoding(paths: list[Path]) -> Baseline:
    return Baseline("Pillow decodes the mips", peers.decode, paths)


def decoding_mip_0(paths: list[Path]) -> Baseline:
    return Baseline("Pillow decodes mip 0", peers.decode, paths, 1)


def opening(paths: list[Path]) -> Baseline:
    return Baseline("Pillow decodes the images", peers.open_images, paths)


def cached_runs(bench: Bench, name: str, folder: Path) -> None:
    cache = bench.scratch / "cache"
    cached = bench.tool("lint", "--cache-dir", cache, folder, isa=bench.isas.get(", AVX2"))
    plain = Baseline("no cache", lambda: bench.tool("lint", folder, isa=bench.isas.get(", AVX2")))

    def clear() -> None:
        shutil.rmtree(cache, ignore_errors=True)

    bench.compare(f"cache, first run, {name}", cached, plain, 0.95, before_each=clear)
    bench.compare(f"cache, second run, {name}", cached, plain, 15)


def texture_set(bench: Bench, name: str, folder: Path, has_targets: bool) -> None:
    def target(ratio: float) -> float | None:
        return ratio if has_targets else None

    files = sorted(folder.glob("*.ftex"))
    normals = [path for path in files if "normal" in path.name]
    colours = [path for path in files if path not in normals]
    bench.kernel(f"decode BC7, {name}", "bench-decode", colours, decoding_mip_0(colours))
    bench.kernel(
        f"decode BC5, {name}", "bench-decode", normals, decoding_mip_0(normals), target(20)
    )
    bench.on_each_isa(
        f"lint --no-sources, {name}", ["lint", "--no-sources", folder], decoding(files), target(14)
    )
    jpegs = opening(sorted(folder.glob("*.jpg")))
    bench.compare(f"lint with JPEG sources, {name}", bench.tool("lint", folder), jpegs)
    with_pngs = folder.with_name(f"{name}-png")
    pngs = opening(sorted(with_pngs.glob("*.png")))
    bench.compare(
        f"lint with PNG sources, {name}", bench.tool("lint", with_pngs), pngs, target(1.1)
    )
    cached_runs(bench, f"PNG sources, {name}", with_pngs)
    cached_runs(bench, f"JPEG sources, {name}", folder)
    bench.compare(
        f"one preview, {name}",
        bench.tool("dump", normals[0], "--out", bench.scratch / "a.png"),
        Baseline("Pillow decodes and saves", peers.preview, normals[0]),
    )
    pair = normals[0], bench.data / "pairs/other.ftex"
    angles = Baseline("Pillow and numpy", peers.angles, *pair)
    bench.on_each_isa(f"diff, wholly changed, {name}", ["diff", *pair], angles, target(30))


def basis(bench: Bench, name: str, folder: Path, target: float | None) -> None:
    files = sorted(folder.glob("*.ktx2"))
    like = bench.data / ("chess/Knight_ORM.ftex" if target else "drawn/wall.ftex")
    as_many = Baseline("Pillow decodes as much BC7", peers.decode_as_many, files, like)
    bench.on_each_isa(f"lint {name}", ["lint", "--no-sources", folder], as_many, target)


def real(bench: Bench) -> None:
    texture_set(bench, "chess", bench.data / "chess", has_targets=True)
    basis(bench, "chess's two UASTC files", bench.data / "uastc", 3.5)
    basis(bench, "real 256x256 ETC1S files", bench.data / "etc1s", 2.8)
    folder = bench.data / "real-256"
    files = sorted(folder.glob("*.ftex"))
    bench.on_each_isa(f"lint {len(files)} real 256x256 files", ["lint", folder], decoding(files), 7)


def dds_folder(bench: Bench, name: str, folder: Path) -> None:
    files = sorted(folder.rglob("*.dds"))
    bench.on_each_isa(
        f"lint {name}, {len(files)} DDS files", ["lint", "--no-sources", folder], decoding(files), 6
    )


def formats(bench: Bench) -> None:
    texture_set(bench, "drawn", bench.data / "drawn", has_targets=False)
    dds_folder(bench, "a drawn game", bench.data / "game")
    modes = bench.data / "formats/all-modes.ftex"
    all_modes = decoding([modes])
    bench.kernel("decode BC7, random blocks of all modes", "bench-decode", [modes], all_modes)
    bench.compare("lint, random BC7 of all modes", bench.tool("lint", modes), all_modes)
    basis(bench, "random UASTC of all modes", bench.data / "drawn-uastc", None)
    basis(bench, "drawn 256x256 ETC1S files", bench.data / "drawn-etc1s", None)
    drawn = bench.data / "drawn/wall_normal.ftex"
    bench.compare(
        "lint bc5.ktx2", bench.tool("lint", bench.data / "formats/bc5.ktx2"), decoding([drawn])
    )
    for path in sorted(bench.data.glob("formats/*.dds")):
        target = 4 if path.stem == "bc1n" else None
        bench.on_each_isa(f"lint {path.name}", ["lint", path], decoding([path]), target)


def views(bench: Bench) -> None:
    drawn, picture = bench.data / "drawn/wall_normal.ftex", bench.scratch / "a.png"
    preview, decode = Baseline("Pillow's preview", peers.preview, drawn), decoding([drawn])
    for fmt in ("text", "json"):
        bench.compare(f"dump --format {fmt}", bench.tool("dump", drawn, "--format", fmt), decode)
    for view in ("raw", "lit", "x", "invalid", "modes"):
        source = bench.data / "drawn/wall.ftex" if view == "modes" else drawn
        bench.compare(
            f"dump --view {view}",
            bench.tool("dump", source, "--view", view, "--out", picture),
            preview,
        )
    bench.compare("dump --sheet", bench.tool("dump", drawn, "--sheet", "--out", picture), preview)
    bench.compare(
        "dump --html", bench.tool("dump", drawn, "--html", bench.scratch / "a.html"), preview
    )
    bench.compare(
        "dump --export",
        bench.tool("dump", drawn, "--export", bench.scratch / "a.dds"),
        Baseline("cp", command, "cp", drawn, bench.scratch / "b.dds"),
    )


def diffs(bench: Bench) -> None:
    drawn, other = bench.data / "drawn/wall_normal.ftex", bench.data / "pairs/other.ftex"
    trees = bench.data / "drawn", bench.data / "drawn-copy"
    plain_diff = Baseline("diff -rq", command, "diff", "-rq", "-x", "*.jpg", *trees)
    bench.compare("diff, identical trees", bench.tool("diff", *trees), plain_diff)
    angles = Baseline("Pillow and numpy", peers.angles, drawn, other)
    bench.compare(
        "diff, one block changed",
        bench.tool("diff", drawn, bench.data / "pairs/edited.ftex"),
        angles,
    )
    bench.compare(
        "diff --report",
        bench.tool("diff", drawn, other, "--report", bench.scratch / "report"),
        angles,
    )


def library_decoding(bench: Bench, path: Path) -> Job:
    decode = ctypes.CDLL(str(max(bench.build.glob("lib/libftex.so.*")))).ftex_decodeBlocks
    fmt, [(width, height, blocks), *_] = inputs.read_levels(path)
    out = ctypes.create_string_buffer(4 * width * height)
    given, room, stride = (ctypes.c_size_t(size) for size in (len(blocks), len(out), 4 * width))

    def job() -> None:
        if decode(fmt.encode(), blocks, given, width, height, out, room, stride, None):
            raise SystemExit(f"the library cannot decode {path}")

    return job


def features(bench: Bench, side: int) -> None:
    """Each way in and out, for one normal map of this size."""
    folder, size = bench.data / f"features-{side}", f"{side}x{side}"
    image, texture = folder / "image/wall_normal.png", folder / "good/wall_normal.ftex"
    png = opening([image])
    bench.compare(f"lint a PNG, {size}", bench.tool("lint", image), png)
    bench.compare(f"lint a GLB with a PNG, {size}", bench.tool("lint", folder / "model/a.glb"), png)
    preview = Baseline("Pillow's preview", peers.preview, texture)
    bench.compare(
        f"dump a GLB's PNG, {size}",
        bench.tool("dump", folder / "model/a.glb", "--image", 0, "--out", bench.scratch / "a.png"),
        preview,
    )
    bench.compare(f"diff a PNG and its texture, {size}", bench.tool("diff", image, texture), png)
    report = bench.tool("lint", "--report", bench.scratch / f"lint-{side}", folder / "broken")
    bench.compare(f"lint --report, {size}", report, preview)
    if bench.wanted(name := f"encode BC5 with mips, {size}"):
        bench.row(
            name, float(subprocess.check_output([bench.build / "bench-encode", image])), png, 1
        )
    bench.compare(
        f"decode BC5 through libftex.so, {size}",
        library_decoding(bench, texture),
        decoding_mip_0([texture]),
    )


def other_images(bench: Bench, side: int) -> None:
    folder, picture = bench.data / f"features-{side}", bench.scratch / "a.png"
    texture = folder / "good/wall_normal.ftex"
    for kind, name in [("WebP", "webp/wall_normal.webp"), ("TIFF", "tiff/wall_normal.tif")]:
        image = folder / name
        pillow = opening([image])
        for tool, *words in [
            ("lint", image),
            ("dump", image, "--out", picture),
            ("diff", image, texture),
        ]:
            bench.compare(f"{tool} a {kind}, {side}x{side}", bench.tool(tool, *words), pillow)
    zipped = folder / "mod.zip"
    inflating = Baseline("Python inflates it", lambda: zipfile.ZipFile(zipped).testzip)
    bench.compare(f"lint a zip, {side}x{side}", bench.tool("lint", zipped), inflating)


def repairs(bench: Bench, side: int) -> None:
    folder, work = bench.data / f"features-{side}", bench.scratch / "work"
    png = opening([folder / "image/wall_normal.png"])
    stale = bench.tool("lint", folder / "stale")
    bench.compare(f"lint a stale texture, {side}x{side}", stale, png, 0.56 if side > 256 else None)

    def restore(name: str) -> None:
        shutil.rmtree(work, ignore_errors=True)
        shutil.copytree(folder / name, work)

    for what, name, baseline in [
        ("from a PNG", "broken", png),
        ("of green in BC7", "flipped", decoding([folder / "flipped/wall_normal.ftex"])),
        ("of green in a GLB's PNG", "flipped-model", png),
    ]:
        fix = bench.tool("lint", "--fix", "--unsafe-fixes", work)
        again = functools.partial(restore, name)
        bench.compare(f"lint --fix {what}, {side}x{side}", fix, baseline, before_each=again)


def sizes(bench: Bench) -> None:
    one, many = bench.data / "one/small.ftex", bench.data / "many"
    nothing = Baseline("/bin/true", command, "/bin/true")
    for name, words in [("lint", [one]), ("dump", [one]), ("diff", [one, many / "t0.ftex"])]:
        bench.compare(f"{name}, one 64x64 file", bench.tool(name, *words), nothing)
    bench.compare(
        "lint a 3 GiB GLB with one small image",
        bench.tool("lint", bench.data / "sparse/a.glb"),
        nothing,
    )
    for count in 1, 500:
        model = bench.data / f"meshes/{count}/m.glb"
        bench.compare(
            f"lint a GLB of 5 million triangles in {count} meshes",
            bench.tool("lint", model),
            Baseline("wc -l reads it", command, "wc", "-l", model),
        )
    repository = bench.data / "repository"
    bench.compare(
        "lint one file in a repository of 20,000",
        bench.tool("lint", repository / "0/t0.ftex"),
        Baseline("find lists them", command, "find", repository),
    )
    read_all = Baseline("grep -r reads them", command, "grep", "-rc", "absent", many)
    for fmt in ("text", "json", "sarif", "junit", "github", "gitlab", "markdown"):
        convention = "opengl" if fmt == "text" else "directx"
        job = bench.tool("lint", "--format", fmt, "--convention", convention, many)
        findings = "" if fmt == "text" else " with a finding for each"
        bench.compare(f"lint 20,000 64x64 files, {fmt}{findings}", job, read_all)
    for engine in ("godot", "unity"):
        project = bench.data / "engines" / engine
        reading = Baseline("grep -r reads them", command, "grep", "-rc", "absent", project)
        work = f"lint a {engine.title()} project of 100,000 files"
        bench.compare(work, bench.tool("lint", project), reading)
    quarters = Baseline(
        "8192x8192, four times", repeated, bench.tool("lint", bench.data / "quarter"), 4
    )
    bench.compare("lint 16384x16384", bench.tool("lint", bench.data / "huge/wall.ftex"), quarters)


def engine_reruns(bench: Bench) -> None:
    for engine in ("godot", "unity"):
        project = bench.data / "small-engines" / engine
        maps = sorted(project.rglob("*_0.png"))
        name = f"a {engine.title()} project with {len(maps)} normal maps"
        cached = bench.tool("lint", "--cache-dir", bench.scratch / "cache", project)
        bench.compare(f"lint {name}", bench.tool("lint", project), opening(maps))
        reading = Baseline("wc -l reads the maps", command, "wc", "-l", *maps)
        bench.compare(f"cache, second run, {name}", cached, reading)


def threads(bench: Bench) -> None:
    cores = len(os.sched_getaffinity(0))
    pair = bench.data / "huge/wall_normal.ftex", bench.data / "pairs/huge.ftex"
    jobs: dict[str, tuple[object, ...]] = {
        "lint 200 2048x2048 files": ("lint", bench.data / "project"),
        "lint 20,000 64x64 files": ("lint", bench.data / "many"),
        "lint 20,000 files in 1,000 folders": ("lint", bench.data / "repository"),
        "lint 16384x16384": ("lint", bench.data / "huge/wall.ftex"),
        "diff 16384x16384": ("diff", *pair),
    }
    for work, words in jobs.items():
        target = 10 if cores >= 16 and "20,000" in work else None
        alone = Baseline("1 thread", bench.tool, *words)
        bench.compare(f"{work}, {cores} threads", bench.tool(*words, jobs=cores), alone, target)
    for work, (name, *rest) in jobs.items():
        if bench.wanted(f"memory, {work}"):
            timed = [
                str(word) for word in ("time", "-qf", "%M", bench.build / f"ftex-{name}", *rest)
            ]
            peak = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr
            print(f"\npeak memory, {work}: {int(peak) / 1024:.1f} MiB", end="")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument(
        "--only", default="", help="run the rows that match this regular expression"
    )
    parser.add_argument("--dds", type=Path, help="add rows for this folder of a game's DDS files")
    parser.add_argument(
        "--cpu-time", action="store_true", help="for a busy machine; not for the rows with threads"
    )
    args = parser.parse_args()
    os.environ["FTEX_CACHE_DIR"] = ""  # but for the rows that name one
    with tempfile.TemporaryDirectory() as scratch:
        clock = timing.processor_seconds if args.cpu_time else time.perf_counter
        bench = Bench(args.build.resolve(), args.only, Path(scratch), clock)
        inputs.prepare(bench.data, bench.build / "ftex-dump")
        if not inputs.CORPUS.is_dir():
            print("no ../shared/corpus: skipping the rows for real textures\n")
        print(timing.HEADING)
        if inputs.CORPUS.is_dir():
            real(bench)
        if args.dds:
            dds_folder(bench, args.dds.name, args.dds)
        for section in (formats, phones, views, diffs):
            section(bench)
        for side in inputs.FEATURE_SIDES:
            for sized_section in (features, other_images, repairs):
                sized_section(bench, side)
        sizes(bench)
        engine_reruns(bench)
        threads(bench)


if __name__ == "__main__":
    main()
