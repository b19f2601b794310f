"""The inputs of the speed benchmark: recorded from real JVMs, or derived from those recordings, once."""

import functools
import gzip
import json
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import jvmlab

KB, MB = 1000, 1000 * 1000
FLEET_SIZE = 1000
POD_LINES = 4
FOREVER = "total=2000000000"
DETAILED = jvmlab.logging_flags(17, "gc*,safepoint", "time,uptime,level,tags")
DETAILED_8 = [*jvmlab.logging_flags(8), "-XX:+PrintGCDateStamps", "-XX:+PrintGCApplicationStoppedTime"]
ONE_THREAD = "-XX:ParallelGCThreads=1"


@dataclass(frozen=True)
class Recipe:
    """A JVM with a tiny young generation, which collects thousands of times a second until its log is big enough."""

    jdk: int
    collector: str
    flags: str
    arguments: str
    logging: list[str]
    size_bytes: int = 100 * MB
    jstat: bool = False


G1_FLAGS = f"-Xms48m -Xmx48m -Xmn2m {ONE_THREAD} -XX:MaxTenuringThreshold=2"
G1_WORK = f"ring classes=6000 live=8 ring=4 every=40 extra=900000000 {FOREVER}"
TINY_YOUNG = f"-Xms24m -Xmx24m -Xmn1m {ONE_THREAD} -XX:-UseAdaptiveSizePolicy"
LIGHT_WORK = f"ring classes=6000 live=4 ring=1 every=100 {FOREVER}"
RECIPES = {
    "g1": Recipe(17, "g1", G1_FLAGS, G1_WORK, DETAILED),
    "g1-other": Recipe(25, "g1", f"-Xms32m -Xmx64m -Xmn3m {ONE_THREAD}",
                       f"rand classes=9000 live=12 ring=6 every=90 extra=400000000 per-loader=7 gcs=40000 {FOREVER}",
                       jvmlab.logging_flags(25, "gc*,safepoint", "uptime,pid,level,tags")),
    "g1-1gb": Recipe(21, "g1", G1_FLAGS, f"ring classes=6000 live=8 ring=2 every=200 {FOREVER}", DETAILED, 1000 * MB),
    "parallel": Recipe(17, "parallel", TINY_YOUNG, LIGHT_WORK, DETAILED),
    "zgc": Recipe(25, "zgc-gen", "-Xms32m -Xmx32m", f"churn live=1 {FOREVER}", DETAILED),
    "shenandoah": Recipe(21, "shenandoah", f"-Xms64m -Xmx64m {ONE_THREAD} -XX:+UnlockExperimentalVMOptions"
                         " -XX:ShenandoahControlIntervalMax=1 -XX:ShenandoahGuaranteedGCInterval=1",
                         "churn live=1 total=20000 seconds=3600", DETAILED),
    "plain": Recipe(17, "serial", "-Xms16m -Xmx16m -Xmn768k", f"ring live=2 ring=1 every=400 {FOREVER}",
                    jvmlab.logging_flags(17, "gc", "time,uptime,level,tags")),
    "jdk8-parallel": Recipe(8, "parallel", TINY_YOUNG, f"ring live=4 ring=1 every=100 {FOREVER}", DETAILED_8),
    "jdk8-g1": Recipe(8, "g1", G1_FLAGS, f"ring live=8 ring=4 every=40 {FOREVER}", DETAILED_8),
    "jstat": Recipe(17, "parallel", "-Xms32m -Xmx32m -Xmn4m",
                    "ring classes=6000 live=4 ring=4 every=10 extra=400000 total=200000 seconds=3600", [],
                    50 * MB, jstat=True),
    "full-gcs": Recipe(17, "serial", "-Xms4m -Xmx4m", "system-gc live=0 total=0 gcs=2000000000", DETAILED, 40 * MB),
    # The threshold climbs while one big loader fills, and falls over the four System.gc() after it dies.
    "thresholds": Recipe(17, "serial", "-Xms8m -Xmx8m -XX:MetaspaceSize=1m -XX:MinMetaspaceExpansion=64k"
                         " -XX:MinMetaspaceFreeRatio=8 -XX:MaxMetaspaceFreeRatio=8",
                         "loader-churn classes=0 total=0 per-loader=1000 extra=2000000000 gcs=8000000", DETAILED,
                         40 * MB),
}


def copy_head(source: Path, target: Path, size_bytes: int) -> None:
    """The whole lines among the first size_bytes."""
    with source.open("rb") as lines, target.open("wb") as out:
        for line in lines:
            size_bytes -= len(line)
            if size_bytes < 0 or not line.endswith(b"\n"):
                return
            out.write(line)


def record(recipe: Recipe, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        output = Path(scratch) / ("run.jstat" if recipe.jstat else "run.log")

        def is_big_enough() -> bool:
            return output.exists() and output.stat().st_size >= recipe.size_bytes

        flags = jvmlab.collector_flags(recipe.collector, recipe.jdk) + recipe.flags.split()
        run = jvmlab.run(recipe.jdk, flags, recipe.arguments.split(), Path(scratch) / "run", logging=recipe.logging,
                         jstats=[jvmlab.Jstat(interval_ms=1)] if recipe.jstat else [], stop_when=is_big_enough,
                         timeout_s=4 * 3600)
        if not is_big_enough():
            raise RuntimeError(f"{recipe} ended early:\n{run.stdout.read_text()[-2000:]}")
        copy_head(output, target, recipe.size_bytes)


def record_fleet(target: Path) -> None:
    """Each log is a JVM life of its own: slices of one log would rightly be joined into one run."""
    target.mkdir()
    chance = random.Random(1)
    for index in range(FLEET_SIZE):
        work = (f"ring classes={chance.randrange(400)} live={chance.randrange(3)} ring={chance.randint(1, 3)}"
                f" every={chance.randint(20, 200)} {FOREVER}")
        recipe = Recipe(17, "g1", f"{G1_FLAGS} -XX:TieredStopAtLevel=1", work, DETAILED, 100 * KB)
        record(recipe, target / f"app-{index:04}.log")


def cri_line(stamp: str, line: str) -> str:
    return f"{stamp} stdout F {line}"


def docker_line(stamp: str, line: str) -> str:
    text = json.dumps({"log": line, "stream": "stdout", "time": stamp}, separators=(",", ":"))
    return text.replace(">", "\\u003e") + "\n"


def wrap(source: Path, target: Path, wrapper: Callable[[str, str], str]) -> None:
    with source.open() as lines, target.open("w") as out:
        for number, line in enumerate(lines):
            out.write(wrapper(f"{line[1:24]}{number * 7919 % 1000000:06}Z", line))


def compress(source: Path, target: Path) -> None:
    with source.open("rb") as plain, gzip.open(target, "wb", compresslevel=6) as out:
        shutil.copyfileobj(plain, out)


def short_lives(fleet: Path) -> Iterator[bytes]:
    """Ten beginnings of each fleet log, without their dates so that none is a copy of another's stretch of time."""
    heads = [re.sub(rb"(?m)^\[[^]]*\]", b"", log.read_bytes()).splitlines(keepends=True)[:200]
             for log in sorted(fleet.iterdir())]
    for lines in range(40, 140, 10):
        for head in heads:
            yield b"".join(head[:lines])


def write_lines(target: Path, lines: Iterable[bytes]) -> None:
    with target.open("wb") as out:
        out.writelines(lines)


def lines_of(source: Path) -> list[bytes]:
    return source.read_bytes().splitlines(keepends=True)


def shuffled(lines: list[bytes]) -> list[bytes]:
    return random.Random(1).sample(lines, len(lines))


def two_jvms(lines: list[bytes]) -> Iterator[bytes]:
    """The two halves of a log, line by line in turn, as if the second were a JVM that was launched an hour earlier."""
    half = len(lines) // 2
    hour = int(lines[half][12:14])
    for young, old in zip(lines[:half], lines[half:]):
        yield young
        yield old[:12] + b"%02d" % ((int(old[12:14]) + (-1 if hour > 0 else 1)) % 24) + old[14:]


def csv_export(lines: list[bytes]) -> Iterator[bytes]:
    yield b"@timestamp,message\n"
    for line in reversed(lines):
        yield b'%sZ,"%s"\n' % (line[1:24], line.rstrip().replace(b'"', b'""'))


def write_pods(lines: list[bytes], target: Path) -> None:
    """A folder for each pod, with a few lines of a log that rotation has left without its start."""
    undated = [re.sub(rb"^\[[^]]*\]", b"", line) for line in lines[1:]]
    for pod in range(len(undated) // POD_LINES):
        (target / f"pod-{pod}").mkdir(parents=True)
        write_lines(target / f"pod-{pod}" / "gc.log", undated[pod * POD_LINES:(pod + 1) * POD_LINES])


# Each is made from the lines of a recording.
REARRANGED: dict[str, tuple[str, Callable[[list[bytes]], Iterable[bytes]]]] = {
    "newest-first": ("g1", reversed), "csv": ("g1", csv_export), "shuffled": ("plain", shuffled),
    "two-jvms": ("plain", two_jvms)}


class Inputs:
    """Makes each input on first use. "NAME@BYTES" is the beginning of NAME, in the same form."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)

    def path(self, name: str) -> Path:
        suffix = "" if name.startswith(("fleet", "pods")) else ".log.gz" if name.startswith("gzip") else ".log"
        target = self.folder / (name + suffix)
        if not target.exists():
            with tempfile.TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
                print(f"making {target}", file=sys.stderr, flush=True)
                self._maker(name)(Path(scratch) / target.name)
                (Path(scratch) / target.name).rename(target)
        return target

    def _maker(self, name: str) -> Callable[[Path], object]:
        kind, at, size = name.partition("@")
        if kind == "gzip":
            return functools.partial(compress, self.path(f"g1{at}{size}"))
        if kind in ("cri", "docker"):
            return functools.partial(wrap, self.path(f"g1{at}{size}"),
                                     wrapper=cri_line if kind == "cri" else docker_line)
        if kind in REARRANGED:
            source, rearrange = self.path(f"{REARRANGED[kind][0]}{at}{size}"), REARRANGED[kind][1]
            return lambda target: write_lines(target, rearrange(lines_of(source)))
        if kind == "pods":
            return functools.partial(write_pods, lines_of(self.path(f"plain{at}{size}")))
        if size:
            return functools.partial(copy_head, self.path(kind), size_bytes=int(size))
        if kind == "restarts":
            return lambda target: target.write_bytes(b"".join(short_lives(self.path("fleet"))))
        if kind == "fleet":
            return record_fleet
        return functools.partial(record, RECIPES[kind])
