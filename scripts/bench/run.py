"""Times each command as a user runs it, beside a baseline in the same run, and prints ratios."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import inputs
import peers
from peers import Job

RUNS, SECONDS = 200, 0.6  # each side is repeated until it reaches either, and at least 3 times


def best_time(job: Job) -> float:
    times: list[float] = []
    while len(times) < 3 or (len(times) < RUNS and sum(times) < SECONDS):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*words: object) -> Job:
    arguments = [str(word) for word in words]
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def job() -> None:
        child = os.posix_spawnp(arguments[0], arguments, {**os.environ}, file_actions=silence)
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) not in (0, 1):
            raise SystemExit(f"failed: {' '.join(arguments)}")

    return job


class Bench:
    def __init__(self, build: Path, only: str, scratch: Path) -> None:
        self.build, self.only, self.scratch = build, only, scratch
        self.data = build / "bench-inputs"

    def tool(self, name: object, *words: object, jobs: int = 1) -> Job:
        return command(self.build / f"ftex-{name}", "--jobs", jobs, *words)

    def wanted(self, work: str) -> bool:
        return re.search(self.only, work) is not None

    def row(self, work: str, ours: float, baseline: str, theirs: float) -> None:
        cells = [work, f"{ours * 1e3:.2f}", baseline, f"{theirs * 1e3:.2f}", f"{theirs / ours:.2f}"]
        print("|", " | ".join(cells), "|", flush=True)

    def compare(self, work: str, ours: Job, baseline: str, theirs: Job) -> None:
        if self.wanted(work):
            self.row(work, best_time(ours), baseline, best_time(theirs))

    def decode(self, work: str, paths: list[Path]) -> None:
        if self.wanted(work):
            seconds = subprocess.check_output([self.build / "bench-decode", *paths]).split()
            self.row(work, sum(map(float, seconds)), "Pillow", best_time(peers.decode(paths, 1)))

    def texture_set(self, name: str, folder: Path) -> None:
        files = sorted(folder.glob("*.ftex"))
        normals = [path for path in files if "normal" in path.name]
        self.decode(f"decode BC7, {name}", [path for path in files if path not in normals])
        self.decode(f"decode BC5, {name}", normals)
        self.compare(
            f"lint --no-sources, {name}",
            self.tool("lint", "--no-sources", folder),
            "Pillow decodes the mips",
            peers.decode(files),
        )
        self.compare(
            f"lint with JPEG sources, {name}",
            self.tool("lint", folder),
            "Pillow decodes the JPEGs",
            peers.open_images(sorted(folder.glob("*.jpg"))),
        )
        self.compare(
            f"one preview, {name}",
            self.tool("dump", normals[0], "--out", self.scratch / "a.png"),
            "Pillow decodes and saves",
            peers.preview(normals[0]),
        )
        self.compare(
            f"diff, wholly changed, {name}",
            self.tool("diff", normals[0], self.data / "other.ftex"),
            "Pillow and numpy",
            peers.angles(normals[0], self.data / "other.ftex"),
        )

    def formats(self) -> None:
        modes, drawn = self.data / "all-modes.ftex", self.data / "drawn/wall_normal.ftex"
        self.decode("decode BC7, random blocks of all modes", [modes])
        self.compare(
            "lint, random BC7 of all modes",
            self.tool("lint", modes),
            "Pillow decodes",
            peers.decode([modes]),
        )
        self.compare(
            "lint bc5.ktx2",
            self.tool("lint", self.data / "bc5.ktx2"),
            "Pillow decodes the mips",
            peers.decode([drawn]),
        )
        for path in sorted(self.data.glob("*.dds")):
            self.compare(
                f"lint {path.name}",
                self.tool("lint", path),
                "Pillow decodes mip 0",
                peers.open_images([path]),
            )

    def views(self) -> None:
        drawn, picture = self.data / "drawn/wall_normal.ftex", self.scratch / "a.png"
        preview, decode = peers.preview(drawn), peers.decode([drawn])
        for fmt in ("text", "json"):
            self.compare(
                f"dump --format {fmt}",
                self.tool("dump", drawn, "--format", fmt),
                "Pillow decodes the mips",
                decode,
            )
        for view in ("raw", "lit", "x", "invalid", "modes"):
            source = self.data / "drawn/wall.ftex" if view == "modes" else drawn
            self.compare(
                f"dump --view {view}",
                self.tool("dump", source, "--view", view, "--out", picture),
                "Pillow's preview",
                preview,
            )
        self.compare(
            "dump --sheet",
            self.tool("dump", drawn, "--sheet", "--out", picture),
            "Pillow's preview",
            preview,
        )
        self.compare(
            "dump --html",
            self.tool("dump", drawn, "--html", self.scratch / "a.html"),
            "Pillow's preview",
            preview,
        )
        self.compare(
            "dump --export",
            self.tool("dump", drawn, "--export", self.scratch / "a.dds"),
            "cp",
            command("cp", drawn, self.scratch / "b.dds"),
        )

    def diffs(self) -> None:
        drawn, other = self.data / "drawn/wall_normal.ftex", self.data / "other.ftex"
        trees = self.data / "drawn", self.data / "drawn-copy"
        self.compare(
            "diff, identical trees",
            self.tool("diff", *trees),
            "diff -rq",
            command("diff", "-rq", "-x", "*.jpg", *trees),
        )
        self.compare(
            "diff, one block changed",
            self.tool("diff", drawn, self.data / "edited.ftex"),
            "Pillow and numpy",
            peers.angles(drawn, other),
        )
        self.compare(
            "diff --report",
            self.tool("diff", drawn, other, "--report", self.scratch / "report"),
            "Pillow and numpy",
            peers.angles(drawn, other),
        )

    def sizes(self) -> None:
        small, many, huge = (
            self.data / "small.ftex",
            self.data / "many",
            self.data / "huge/wall.ftex",
        )
        one = self.scratch / "one/small.ftex"
        one.parent.mkdir()
        one.write_bytes(small.read_bytes())
        for name, words in [("lint", [one]), ("dump", [one]), ("diff", [one, small])]:
            self.compare(
                f"{name}, one 64x64 file",
                self.tool(name, *words),
                "/bin/true",
                command("/bin/true"),
            )
        real = sorted(inputs.CHESS.parent.glob("cases/clean-*"))
        if real:
            files = [path for folder in real for path in folder.glob("*.ftex")]
            self.compare(
                f"lint {len(files)} real 256x256 files",
                self.tool("lint", *real),
                "Pillow decodes the mips",
                peers.decode(files),
            )
        read_all = command("grep", "-rc", "absent", many)
        for fmt in ("text", "json", "sarif", "junit", "github", "gitlab", "markdown"):
            self.compare(
                f"lint 20,000 64x64 files, {fmt}",
                self.tool(
                    "lint",
                    "--format",
                    fmt,
                    "--convention",
                    "directx" if fmt != "text" else "opengl",
                    many,
                ),
                "grep -r reads them",
                read_all,
            )
        quarter = self.tool("lint", self.data / "quarter")
        self.compare(
            "lint 16384x16384",
            self.tool("lint", huge),
            "8192x8192, four times",
            lambda: [quarter() for _ in range(4)],
        )

    def threads(self) -> None:
        cores = len(os.sched_getaffinity(0))
        pair = self.data / "huge/wall_normal.ftex", self.data / "huge-other.ftex"
        jobs: dict[str, tuple[object, ...]] = {
            "lint 200 2048x2048 files": ("lint", self.data / "project"),
            "lint 20,000 64x64 files": ("lint", self.data / "many"),
            "lint 16384x16384": ("lint", self.data / "huge/wall.ftex"),
            "diff 16384x16384": ("diff", *pair),
        }
        for work, (name, *words) in jobs.items():
            self.compare(
                f"{work}, {cores} threads",
                self.tool(name, *words, jobs=cores),
                "1 thread",
                self.tool(name, *words),
            )
        for work, (name, *words) in jobs.items():
            if self.wanted(f"memory, {work}"):
                timed = [
                    str(word) for word in ("time", "-qf", "%M", self.build / f"ftex-{name}", *words)
                ]
                peak = subprocess.run(
                    timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                ).stderr
                print(f"\npeak memory, {work}: {int(peak) / 1024:.1f} MiB", end="")
        print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument(
        "--only", default="", help="run the rows that match this regular expression"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.build.resolve(), args.only, Path(scratch))
        inputs.prepare(bench.data, bench.build / "ftex-dump")
        if not inputs.CHESS.is_dir():
            print("no ../shared/corpus: skipping the rows for real textures\n")
        print("| Work | ms | Baseline | ms | Times as fast |\n|---|---:|---|---:|---:|")
        if inputs.CHESS.is_dir():
            bench.texture_set("chess", inputs.CHESS)
        bench.texture_set("drawn", bench.data / "drawn")
        for section in (bench.formats, bench.views, bench.diffs, bench.sizes, bench.threads):
            section()


if __name__ == "__main__":
    main()
