"""Each program configured sanely, and then with one common mistake at a time."""

from dataclasses import dataclass

from .catalog import PROGRAMS, Program, Scale
from .ladders import JDKS, LARGE_MB, lowest_heap_mb
from .runs import QUICK_JIT

import jvmlab  # catalog has put its folder on the path

NATIVE_MB = 160  # what a small container has beside a sane heap
_COLLECTORS = ("g1", "g1", "parallel", "g1")


@dataclass(frozen=True)
class Mistake:
    title: str
    flags: tuple[str, ...]  # the whole command line
    removable: bool = False  # taking one flag away gives the sane run
    container_mb: int | None = None  # -XX:MaxRAM stands for the container, whose limit nothing enforces


@dataclass(frozen=True)
class Setup:
    program: Program
    jdk: int
    collector: str

    def __str__(self) -> str:
        return f"{self.program.name} {self.jdk} {self.collector}"

    @property
    def scale(self) -> Scale:
        """The default heap in a container of 250M or more is at least 125M, and the data must make that tight."""
        return Scale() if self.program.live_mb > LARGE_MB else Scale(work=2, live=3)

    def _heap_mb(self, units: float) -> int:
        return 2 * round(units * lowest_heap_mb(self.program) * self.scale.live / 2)

    def _flags(self, heap_mb: int | None, *more: str) -> tuple[str, ...]:
        heap = [f"-Xms{heap_mb}m", f"-Xmx{heap_mb}m"] if heap_mb else []
        return (QUICK_JIT, *jvmlab.collector_flags(self.collector, self.jdk), *heap, *more)

    @property
    def _sane_mb(self) -> int:
        """A little over four times the live data, and twice that for ZGC."""
        return self._heap_mb(10 if self.collector.startswith("zgc") else 5)

    @property
    def sane(self) -> tuple[str, ...]:
        return self._flags(self._sane_mb)

    def mistakes(self, metaspace_used_kb: int) -> list[Mistake]:
        """The metaspace is what the sane run used."""
        sane_mb = self._sane_mb
        if self.collector.startswith("zgc"):
            return [Mistake("Heap tight, ZGC", self._flags(self._heap_mb(2.5)))]
        container_mb = sane_mb + max(NATIVE_MB, sane_mb // 8)
        return [
            Mistake("Heap too small to live", self._flags(self._heap_mb(0.75))),
            Mistake("Heap tight", self._flags(self._heap_mb(1.5))),
            Mistake("Young tiny", self._flags(sane_mb, f"-Xmn{sane_mb // 50}m"), removable=True),
            Mistake("Young huge", self._flags(sane_mb, f"-Xmn{sane_mb * 9 // 10}m"), removable=True),
            Mistake("Pause goal of 2 ms", self._flags(sane_mb, "-XX:MaxGCPauseMillis=2"), removable=True),
            Mistake("Metaspace capped", self._flags(sane_mb, f"-XX:MaxMetaspaceSize={metaspace_used_kb * 3 // 4}k"),
                    removable=True),
            Mistake("Small container", self._flags(None, f"-XX:MaxRAM={container_mb}m"), container_mb=container_mb),
        ]


def setups_of(program: Program) -> list[Setup]:
    """JDKs and collectors rotate. Every fourth program also runs on ZGC, where only the heap can be wrong."""
    turn = PROGRAMS.index(program)
    jdk = JDKS[(turn + turn // 3) % len(JDKS)]
    concurrent = [Setup(program, jdk, "zgc-gen" if jdk > 17 else "zgc")] if turn % 4 == 0 else []
    return [Setup(program, jdk, _COLLECTORS[turn % len(_COLLECTORS)]), *concurrent]
