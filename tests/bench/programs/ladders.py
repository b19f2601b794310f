"""The series of runs on which heap predictions are scored: one program and JVM, with heaps from too small to roomy.

Every combination would take hours, so JDKs and -Xms rotate over the programs, and each meets each collector.
"""

from dataclasses import dataclass

from .catalog import PROGRAMS, SET_ASIDE, Program
from .runs import QUICK_JIT, Run, run

import jvmlab  # catalog has put its folder on the path

JDKS = (17, 21, 25)
RUNGS = (1, 1.5, 2, 3, 4, 6, 8, 12)  # heaps, in units of the lowest; two rungs up is twice the heap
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

    def __str__(self) -> str:
        return f"{self.program.name} {self.jdk} {self.collector} {'fixed' if self.fixed else 'default'} -Xms"

    @property
    def heaps_mb(self) -> list[int]:
        """ZGC has no compressed references and must collect while the program allocates, so its ladder starts higher."""
        unit_mb = lowest_heap_mb(self.program) * (2 if self.collector.startswith("zgc") else 1)
        return [int(unit_mb * rung) for rung in (RUNGS[:6] if self.program.live_mb > LARGE_MB else RUNGS)]

    @property
    def jvm_flags(self) -> list[str]:
        """The default -Xms is 1/64 of the memory. On a large machine that exceeds these heaps, so they are shown 1G."""
        small_machine = [] if self.fixed or self.program.live_mb > LARGE_MB else ["-XX:MaxRAM=1g"]
        return [QUICK_JIT, *jvmlab.collector_flags(self.collector, self.jdk), *small_machine]

    def heap_flags(self, heap_mb: int) -> list[str]:
        return [*([f"-Xms{heap_mb}m"] if self.fixed else []), f"-Xmx{heap_mb}m"]

    def run(self, heap_mb: int) -> Run:
        return run(self.program, self.jdk, [*self.jvm_flags, *self.heap_flags(heap_mb)])


def series_of(program: Program) -> list[Series]:
    group = [each for each in PROGRAMS if (each in SET_ASIDE) == (program in SET_ASIDE)]
    turn = group.index(program)
    if program.live_mb > LARGE_MB:
        collectors = ["g1", "g1", "parallel"]
    elif program in SET_ASIDE:
        collectors = ["g1", "g1", "g1", "parallel", "parallel", "serial", "serial", "zgc", "shenandoah"]
    else:
        collectors = ["g1", "g1", "g1", "parallel", "parallel", "serial", "zgc" if turn % 2 else "shenandoah"]
    found = []
    for place, collector in enumerate(collectors):
        jdk = JDKS[(turn + place) % len(JDKS)]
        name = "zgc-gen" if collector == "zgc" and jdk > 17 else collector
        found.append(Series(program, jdk, name, fixed=(turn + place) % 2 == 0))
    return found
