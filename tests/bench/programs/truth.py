"""What a JVM's collector did, read from its `-Xlog:gc*` log without gcwhy."""

import re
from dataclasses import dataclass

_PAUSE = re.compile(r"\] GC\((\d+)\) (?:[YyO]: )?Pause (.*) ([\d.]+)ms$", re.MULTILINE)
_MINOR_CYCLE = re.compile(r"\] GC\(\d+\) Minor Collection \(.*\)$", re.MULTILINE)
_CYCLE = re.compile(r"\] GC\((\d+)\) (?:Concurrent (?:(?:Mark |Undo )?Cycle|reset)|(?:Garbage|Minor|Major) Collection)")
_STALL = re.compile(r"\] (?:Allocation|Relocation) Stall \(.*\) ([\d.]+)ms$", re.MULTILINE)
_PACING = re.compile(r"\] +(\d+) of +\d+ ms \(.*%\): <total>$", re.MULTILINE)
_HEAP_MAX = re.compile(r"Max Capacity: (\d+)([MG])")
_METASPACE_KB = re.compile(r"Metaspace(?: +used |: \d+K\(\d+K\)->)(\d+)K")
_NOT_FOR_ROOM = re.compile(r"Metadata|System\.gc|CodeCache")


@dataclass(frozen=True)
class Truth:
    young_gc_count: int  # young and mixed pauses, and ZGC's minor cycles
    concurrent_cycle_count: int
    full_gc_count: int
    room_full_gc_count: int  # Full GCs for lack of room in the heap, which includes those that then grow it
    stall_count: int
    degenerated_gc_count: int
    pause_total_ms: float
    pause_max_ms: float
    stall_total_ms: float
    paced_ms: int  # for which Shenandoah slowed threads
    heap_max_mb: int
    metaspace_used_kb: int  # the most that the log shows

    @property
    def lacked_room_count(self) -> int:
        return self.room_full_gc_count + self.stall_count + self.degenerated_gc_count

    @property
    def lacked_room(self) -> bool:
        return self.lacked_room_count > 0

    @property
    def stopped_ms(self) -> float:
        return self.pause_total_ms + self.stall_total_ms


def read_truth(log: str) -> Truth:
    pauses = [(int(gc_id), name, float(ms)) for gc_id, name, ms in _PAUSE.findall(log)]
    # Serial on JDK 17 runs a Full GC inside a young pause, which then ends after it and includes its time.
    outermost_ms = [ms for (gc_id, name, ms), (next_id, next_name, _) in zip(pauses, [*pauses[1:], (0, "", 0)])
                    if not (name.startswith("Full") and next_name.startswith("Young") and next_id < gc_id)]
    names = [name for _, name, _ in pauses]
    full = [name for name in names if name.startswith("Full")]
    stalls_ms = [float(ms) for ms in _STALL.findall(log)]
    heap_max = _HEAP_MAX.search(log)
    return Truth(young_gc_count=sum(name.startswith("Young") for name in names) + len(_MINOR_CYCLE.findall(log)),
                 concurrent_cycle_count=len(set(_CYCLE.findall(log))),
                 full_gc_count=len(full),
                 room_full_gc_count=sum(not _NOT_FOR_ROOM.search(name) for name in full),
                 stall_count=len(stalls_ms),
                 degenerated_gc_count=sum(name.startswith("Degenerated") for name in names),
                 pause_total_ms=round(sum(outermost_ms), 3),
                 pause_max_ms=max(outermost_ms, default=0),
                 stall_total_ms=round(sum(stalls_ms), 3),
                 paced_ms=sum(map(int, _PACING.findall(log))),
                 heap_max_mb=int(heap_max[1]) * (1024 if heap_max[2] == "G" else 1) if heap_max else 0,
                 metaspace_used_kb=max(map(int, _METASPACE_KB.findall(log)), default=0))
