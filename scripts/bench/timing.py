"""Timing jobs, and printing a row for each beside its baseline."""

import functools
import os
import re
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

Job = Callable[[], object]

RUNS, SECONDS = 200, 0.4  # each side is repeated until it reaches either, and at least 3 times
HEADING = "| Work | ms | Baseline | ms | Times as fast | Target |\n|---|---:|---|---:|---:|---:|"


def processor_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def environment(isa: str | None) -> dict[str, str]:
    return {**os.environ, **({"FTEX_ISA": isa} if isa else {})}


def command(*words: object, isa: str | None = None) -> Job:
    arguments, variables = [str(word) for word in words], environment(isa)
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def job() -> None:
        child = os.posix_spawnp(arguments[0], arguments, variables, file_actions=silence)
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) not in (0, 1):
            raise SystemExit(f"failed: {' '.join(arguments)}")

    return job


def repeated(job: Job, times: int) -> Job:
    return lambda: [job() for _ in range(times)]


class Baseline:
    """Something to compare with. It is set up and timed once, and only if a row needs it."""

    def __init__(self, name: str, make: Callable[..., Job], *arguments: object) -> None:
        self.name, self.make = name, functools.partial(make, *arguments)
        self.seconds: float | None = None


class Bench:
    def __init__(self, build: Path, only: str, scratch: Path, clock: Callable[[], float]) -> None:
        self.build, self.only, self.scratch, self.clock = build, only, scratch, clock
        self.data = build / "bench-inputs"
        probe = [str(build / "ftex-lint"), "--list-rules"]
        has_avx2 = (
            subprocess.run(probe, env=environment("avx2"), capture_output=True).returncode == 0
        )
        # The processor's best, and what most CI machines have.
        self.isas: dict[str, str | None] = {"": None} | ({", AVX2": "avx2"} if has_avx2 else {})

    def tool(self, name: object, *words: object, jobs: int = 1, isa: str | None = None) -> Job:
        return command(self.build / f"ftex-{name}", "--jobs", jobs, *words, isa=isa)

    def wanted(self, work: str) -> bool:
        return re.search(self.only, work) is not None

    def best_time(self, job: Job, before_each: Job = lambda: None) -> float:
        times: list[float] = []
        while len(times) < 3 or (len(times) < RUNS and sum(times) < SECONDS):
            before_each()
            start = self.clock()
            job()
            times.append(self.clock() - start)
        return min(times)

    def row(self, work: str, ours: float, baseline: Baseline, target: float | None) -> None:
        theirs = baseline.seconds = baseline.seconds or self.best_time(baseline.make())
        verdict = f"{target:g}{'' if theirs / ours >= target else ', missed'}" if target else ""
        cells = [
            work,
            f"{ours * 1e3:.2f}",
            baseline.name,
            f"{theirs * 1e3:.2f}",
            f"{theirs / ours:.2f}",
        ]
        print("|", " | ".join([*cells, verdict]), "|", flush=True)

    def compare(
        self,
        work: str,
        ours: Job,
        baseline: Baseline,
        target: float | None = None,
        before_each: Job = lambda: None,
    ) -> None:
        if self.wanted(work):
            self.row(work, self.best_time(ours, before_each), baseline, target)

    def on_each_isa(
        self, work: str, words: list[object], baseline: Baseline, target: float | None = None
    ) -> None:
        for suffix, isa in self.isas.items():
            self.compare(work + suffix, self.tool(*words, isa=isa), baseline, target)

    def kernel(
        self,
        work: str,
        program: str,
        paths: list[Path],
        baseline: Baseline,
        target: float | None = None,
    ) -> None:
        """For a program that times itself, and prints the seconds for each file."""
        for suffix, isa in self.isas.items():
            if self.wanted(work + suffix):
                seconds = subprocess.check_output(
                    [self.build / program, *paths], env=environment(isa)
                )
                self.row(work + suffix, sum(map(float, seconds.split())), baseline, target)
