"""The JVM runs behind tests/bench/gate. Each is kept as FOLDER/SUBJECT.VARIANT.NUMBER.log, and is made only once.

Runs with an odd number have a busy process beside them.
"""

import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import programs

import jvmlab  # programs has put its folder on the path

UNCHANGED = "unchanged"
KILLED = "killed"
KILLED_AT_SHARE = 0.4


@dataclass(frozen=True)
class Job:
    subject: str  # a program under a collector: only runs of one subject are compared
    variant: str
    flags: Sequence[str]
    arguments: Sequence[str]


def workload_jobs(jdk: int, old_churn: bool) -> Iterator[Job]:
    """The fixtures' workload, which runs for under a second."""
    usual = {"classes": 4000, "live": 50, "ring": 4, "every": 16, "total": 2500, "gcs": 0}
    if old_churn:
        usual |= {"ring": 20, "every": 8, "random": 1}
    variants: dict[str, dict[str, int]] = {
        UNCHANGED: {}, "allocation": {"total": 3250}, "classes": {"classes": 5200}, "system-gc": {"gcs": 1},
        "live-data": {"live": 65}, "half-heap": {}}
    for collector, (variant, changes) in itertools.product(("g1", "parallel", "zgc"), variants.items()):
        flags = jvmlab.collector_flags("zgc-gen" if collector == "zgc" and jdk >= 21 else collector, jdk)
        settings = [f"{name}={value}" for name, value in (usual | changes).items()]
        yield Job(f"workload-{collector}", variant, [*flags, "-Xmx200m" if variant == "half-heap" else "-Xmx400m"],
                  ["-cp", str(jvmlab.compiled(jdk)), "Workload", "healthy", *settings])


@dataclass(frozen=True)
class Service:
    """A real program, at a size that takes over 10 s and at which much dies in the old generation."""

    name: str
    scale: programs.Scale
    idle_threads: dict[str, int]  # for each collector, as many as double the CPU time of its pauses
    cache_mb: int = 0  # 30% of its live data, where `scale.live` does not scale all of that


SERVICES = (Service("jackson", programs.Scale(work=6.5, live=0.1), {"g1": 950, "parallel": 900}),
            Service("lucene", programs.Scale(work=5, live=3), {"g1": 290, "parallel": 270}, cache_mb=34))


def service_arguments(service: Service, scale: programs.Scale, threads: int = 0, cache_mb: int = 0) -> list[str]:
    _, class_path, *driver = programs.arguments(programs.BY_NAME[service.name], scale)
    burden = jvmlab.compiled(17, Path(__file__).resolve().parent / "gate_workload")
    return ["-cp", f"{class_path}{os.pathsep}{burden}", "Burdened", str(threads), str(cache_mb), *driver]


def service_jobs(jdk: int) -> Iterator[Job]:
    for service, collector in itertools.product(SERVICES, ("g1", "parallel")):
        usual = service.scale
        more_live = usual if service.cache_mb else replace(usual, live=usual.live * 1.3)
        variants = {UNCHANGED: service_arguments(service, usual),
                    "pause-cost": service_arguments(service, usual, threads=service.idle_threads[collector]),
                    "live-data": service_arguments(service, more_live, cache_mb=service.cache_mb),
                    KILLED: service_arguments(service, usual)}
        for variant, arguments in variants.items():
            yield Job(f"{service.name}-{collector}", variant,
                      [*jvmlab.collector_flags(collector, jdk), programs.QUICK_JIT, "-Xmx512m"], arguments)


@contextmanager
def neighbour(busy: bool) -> Iterator[None]:
    if not busy:
        yield
        return
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def collections_in(log: Path) -> int:
    return log.read_text().count(" User=") if log.exists() else 0


def record(job: Job, number: int, jdk: int, folder: Path) -> None:
    """A killed run gets SIGKILL when quiet, and SIGTERM when busy. After that the JVM still logs an orderly exit."""
    kept, busy = folder / f"{job.subject}.{job.variant}.{number}.log", number % 2 == 1
    if kept.exists():
        return
    with tempfile.TemporaryDirectory() as scratch, neighbour(busy):
        log = Path(scratch) / "gc.log"
        logging = [flag.replace("{log}", log.name) for flag in jvmlab.logging_flags(jdk)]
        with subprocess.Popen([jvmlab.tool(jdk, "java"), *logging, *job.flags, *job.arguments], cwd=scratch) as jvm:
            if job.variant == KILLED:
                enough = KILLED_AT_SHARE * collections_in(folder / f"{job.subject}.{UNCHANGED}.0.log")
                while jvm.poll() is None and collections_in(log) < enough:
                    time.sleep(0.05)
                jvm.send_signal(signal.SIGTERM if busy else signal.SIGKILL)
        if jvm.returncode != 0 and job.variant != KILLED:
            raise SystemExit(f"{kept.stem} ended with status {jvm.returncode}")
        kept.write_bytes(log.read_bytes())
