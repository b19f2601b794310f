"""The series of runs on which heap predictions are scored: one program and JVM, with heaps from too small to roomy.

Every combination would take hours, so JDKs and -Xms rotate over the programs, and each meets each collector.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

from .catalog import PROGRAMS, Program, Scale
from .runs import QUICK_JIT, Bench, Run

import jvmlab  # catalog has put its folder on the path

JDKS = (17, 21, 25)
RUNGS = (1, 1.5, 2, 3, 4, 6, 8, 12)  # heaps, in units of the lowest; two rungs up is twice the heap
SANE_RUNG = 4
LARGE_MB = 1000  # a program with more live data than this is slow, and gets fewer runs


def lowest_heap_mb(program: Program) -> int:
    """A little less than the live data, in a multiple of 4M so that the JVM rounds no rung."""
    return 4 * round(0.85 * program.live_mb / 4)


@dataclass(frozen=True)
class Series:
    program: Program
    jdk: int
    collector: str  # a name of jvmlab's
    fixed: bool  # -Xms equals -Xmx
    scale: ClassVar[Scale] = Scale()

    def __str__(self) -> str:
        return f"{self.program.name} {self.jdk} {self.collector} {'fixed' if self.fixed else 'default'} -Xms"

    def heap_mb(self, rung: float) -> int:
        """ZGC has no compressed references and collects while the program allocates, so its ladder starts higher."""
        return int(rung * lowest_heap_mb(self.program) * (2 if self.collector.startswith("zgc") else 1))

    @property
    def heaps_mb(self) -> list[int]:
        return [self.heap_mb(rung) for rung in (RUNGS[:6] if self.program.live_mb > LARGE_MB else RUNGS)]

    @property
    def jvm_flags(self) -> list[str]:
        """The default -Xms is 1/64 of the memory. On a large machine that exceeds these heaps, so they are shown 1G."""
        small_machine = [] if self.fixed or self.program.live_mb > LARGE_MB else ["-XX:MaxRAM=1g"]
        return [QUICK_JIT, *jvmlab.collector_flags(self.collector, self.jdk), *small_machine]

    def heap_flags(self, heap_mb: int) -> list[str]:
        return [*([f"-Xms{heap_mb}m"] if self.fixed else []), f"-Xmx{heap_mb}m"]

    def flags(self, heap_mb: int) -> list[str]:
        return [*self.jvm_flags, *self.heap_flags(heap_mb)]

    def runs(self, bench: Bench) -> dict[int, Run]:
        """By the heap in M, in rising order."""
        return {heap_mb: run for heap_mb in self.heaps_mb
                if (run := bench.run(self.program, self.jdk, self.flags(heap_mb), self.scale))}


def series_of(program: Program) -> list[Series]:
    turn = program.turn
    if program.live_mb > LARGE_MB:
        collectors = ["g1", "g1", "parallel"]
    elif program.is_brief:
        collectors = ["g1", "g1", "g1", "parallel", "parallel", "serial", "zgc" if turn % 2 else "shenandoah"]
    else:
        collectors = ["g1", "g1", "g1", "parallel", "parallel", "serial", "serial", "zgc", "shenandoah"]
    found = []
    for place, collector in enumerate(collectors):
        jdk = JDKS[(turn + place) % len(JDKS)]
        name = "zgc-gen" if collector == "zgc" and jdk > 17 else collector
        found.append(Series(program, jdk, name, fixed=(turn + place) % 2 == 0))
    return found


LONG_SCALE = Scale(work=8, live=2.5)
LONG_LIVE_SETS = (1.6, 2.2, 3.2, 4.8, 7.2)


class LongSeries(Series):
    """More work on more data, with the optimizing compiler. Its old generation is collected many times over."""

    scale = LONG_SCALE

    @property
    def heaps_mb(self) -> list[int]:
        return [4 * int(times * self.program.live_mb * LONG_SCALE.live / 4) for times in LONG_LIVE_SETS]

    @property
    def jvm_flags(self) -> list[str]:
        return [*jvmlab.collector_flags(self.collector, self.jdk), *([] if self.fixed else ["-XX:MaxRAM=2g"])]


def long_series_of(program: Program) -> list[Series]:
    if program.live_mb > LARGE_MB:
        return []
    turn = [each for each in PROGRAMS if each.live_mb <= LARGE_MB].index(program)
    kinds = (("g1", True), ("g1", False), ("serial" if turn % 3 == 1 else "parallel", turn % 2 == 0))
    return [LongSeries(program, JDKS[(turn + place) % len(JDKS)], *kind) for place, kind in enumerate(kinds)]


@dataclass(frozen=True)
class Variant:
    """The sane run of a series, with another flag or another collector."""

    title: str
    series: Series
    collector: str
    added: tuple[str, ...]

    @property
    def usual(self) -> list[str]:
        return self.series.flags(self.series.heap_mb(SANE_RUNG))

    @property
    def changed(self) -> list[str]:
        return [*replace(self.series, collector=self.collector).flags(self.series.heap_mb(SANE_RUNG)), *self.added]


# The title, the collector before and after, and the flags. {eighth} and {half} are parts of the heap, in M.
_CHANGES = (
    ("-Xmn", "g1", "g1", "-Xmn{eighth}m"),
    ("-Xmn", "parallel", "parallel", "-Xmn{eighth}m"),
    ("-Xmn", "serial", "serial", "-Xmn{half}m"),
    ("NewRatio, SurvivorRatio", "parallel", "parallel", "-XX:NewRatio=1"),
    ("NewRatio, SurvivorRatio", "serial", "serial", "-XX:NewRatio=5 -XX:SurvivorRatio=3"),
    ("MaxTenuringThreshold", "serial", "serial", "-XX:MaxTenuringThreshold=0"),
    ("MaxTenuringThreshold", "g1", "g1", "-XX:MaxTenuringThreshold=1"),
    ("MaxGCPauseMillis", "g1", "g1", "-XX:MaxGCPauseMillis=10"),
    ("Marking trigger, reserve", "g1", "g1", "-XX:InitiatingHeapOccupancyPercent=20 -XX:-G1UseAdaptiveIHOP"),
    ("Marking trigger, reserve", "g1", "g1", "-XX:G1ReservePercent=30"),
    ("Another collector", "g1", "parallel", ""),
    ("Another collector", "serial", "g1", ""),
)


def variants_of(program: Program) -> list[Variant]:
    """Each program gets every other change."""
    if program.live_mb > LARGE_MB:
        return []
    found = []
    for title, before, after, flags in _CHANGES[PROGRAMS.index(program) % 2::2]:
        series = max((each for each in series_of(program) if each.collector == before), key=lambda each: each.fixed)
        heap_mb = series.heap_mb(SANE_RUNG)
        found.append(Variant(title, series, after, tuple(flags.format(eighth=heap_mb // 8, half=heap_mb // 2).split())))
    return found
