"""Scores `gcwhy size`: its flags are run, and its heap is compared with the knee of a sweep of real runs."""

import itertools
import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from accuracy_tools import Share, Target, ask, at_least, followed, share, table, verdict
from accuracy_whatif import FAMILIES, YOUNG_TARGETS
from programs import QUICK_JIT, Bench, Run
from programs.ladders import SANE_RUNG, Series, series_of

MB = 1 << 20
MOST_OF_KNEE = 1.5
MOST_OF_RESIDENT = 1.35


def had_room(run: Run | None) -> bool:
    return run is not None and run.outcome == "survives" and not run.truth.lacked_room


def knee_mb(runs: dict[int, Run]) -> int:
    """The least heap with room, where doubling it saves under 2% of the run's time or under a third of its pauses.

    Where the sweep ends before that, the knee lies beyond it, and the last but one heap with room is a lower bound.
    """
    roomy = [heap_mb for heap_mb, run in runs.items() if had_room(run)]
    for heap_mb in roomy:
        run, doubled = runs[heap_mb], runs.get(2 * heap_mb)
        if doubled and (run.truth.pause_total_ms - doubled.truth.pause_total_ms
                        < max(0.02 * 1000 * run.wall_s, run.truth.pause_total_ms / 3)):
            return heap_mb
    return roomy[-2:][0] if roomy else max(runs)


@dataclass(frozen=True)
class Sizing:
    series: Series
    start: str  # starved, sane or oversized
    logged: Run
    size: Any
    knee_mb: int
    rerun: Run | None
    touched: Run | None  # the rerun with its whole heap resident, and with the optimizing compiler's memory too

    @property
    def declined(self) -> bool:
        return self.size["heap_bytes"] is None

    @property
    def of_knee(self) -> float:
        return float(self.size["heap_bytes"] / MB / self.knee_mb)

    def of_resident(self, run: Run) -> float:
        return float(self.size["memory_bytes"] / run.peak_resident_bytes)

    def __str__(self) -> str:
        if self.declined:
            return f"{self.logged.log}\n    declined: {self.size['declined']}"
        reruns = [f"{run.outcome}, lacked room {run.truth.lacked_room_count} times, "
                  f"{run.peak_resident_bytes // MB}M resident" for run in (self.rerun, self.touched) if run]
        return (f"{self.logged.log}\n    heap {self.size['heap_bytes'] // MB}M (knee {self.knee_mb}M), container "
                f"{self.size['memory_bytes'] // MB}M; reruns: {'; '.join(reruns)}")


def sizings(gcwhy: Path, bench: Bench, series: Series) -> Iterator[Sizing]:
    runs = series.runs(bench)
    if len(runs) < len(series.heaps_mb):
        return
    survivors = [run for run in runs.values() if run.outcome == "survives"]
    starts = {"starved": survivors[0], "sane": runs[series.heap_mb(SANE_RUNG)], "oversized": survivors[-1]}
    for start, logged in starts.items():
        answer = ask(gcwhy, "size", logged.log)
        rerun = touched = None
        if answer["size"]["heap_bytes"] is not None:
            flags = followed(logged.flags, answer)
            rerun = bench.run(series.program, series.jdk, flags)
            if start == "sane":
                whole = [f"-Xms{answer['size']['heap_bytes']}", "-XX:+AlwaysPreTouch"]
                optimizing = [flag for flag in flags if flag != QUICK_JIT]
                touched = bench.run(series.program, series.jdk, [*optimizing, *whole])
        yield Sizing(series, start, logged, answer["size"], knee_mb(runs), rerun, touched)


def spread(ratios: Sequence[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" if ratios else "-"


class Score:
    """A size that gcwhy declines to give does not meet the goal."""

    def __init__(self, found: Sequence[Sizing]) -> None:
        given = [each for each in found if not each.declined]
        self.declined = len(found) - len(given)
        self.lives = share(each.rerun.outcome == "survives" for each in given if each.rerun)
        self.goal = share(had_room(each.rerun) for each in found if each.rerun or each.declined)
        self.near_knee = share(each.of_knee <= MOST_OF_KNEE for each in given)
        self.of_knee = [each.of_knee for each in given]
        self.fits: Share = share(each.of_resident(run) >= 1 for each in given for run in (each.rerun, each.touched)
                                 if run)
        self.of_resident = [each.of_resident(each.touched) for each in given if each.touched]

    def cells(self) -> list[object]:
        return [self.declined, self.goal, self.near_knee, spread(self.of_knee), spread(self.of_resident)]


def moves_to_zgc(gcwhy: Path, bench: Bench) -> str:
    """The sane log of each other collector on the same JDK is asked what heap ZGC would need, and that is run."""
    room, of_knee = [], []
    for program in bench.programs:
        for zgc, series in itertools.permutations(series_of(program), 2):
            if FAMILIES[zgc.collector] != "ZGC" or FAMILIES[series.collector] not in YOUNG_TARGETS:
                continue
            if zgc.jdk != series.jdk or not (logged := series.runs(bench).get(series.heap_mb(SANE_RUNG))):
                continue
            change = [flag for flag in zgc.jvm_flags if "ZG" in flag or "Unlock" in flag]
            heap_mb = (ask(gcwhy, "whatif", logged.log, "--", *change)["whatif"]["needed_heap_bytes"] or 0) // MB
            if not heap_mb:
                room.append(False)
            elif rerun := bench.run(program, zgc.jdk, replace(zgc, fixed=True).flags(heap_mb)):
                room.append(had_room(rerun))
                of_knee.append(heap_mb / knee_mb(zgc.runs(bench)))
    return f"\nThe heap for a move to ZGC had no stall in {share(room)}. Heap / knee: {spread(of_knee)}.\n"


def pacing(found: Sequence[Sizing], bench: Bench) -> str:
    """Shenandoah slows threads down in place of pausing them, which the knee does not count."""
    def percents(runs: Sequence[Run]) -> str:
        return spread([run.truth.paced_ms / (10 * run.wall_s) for run in runs])

    sized = [each for each in found if each.series.collector == "shenandoah"]
    reruns = [each.rerun for each in sized if each.rerun]
    knees = [each.series.runs(bench)[each.knee_mb] for each in sized if each.rerun]
    return f"The % of the time that Shenandoah paced: {percents(reruns)} in reruns, {percents(knees)} at the knee.\n"


def measure(gcwhy: Path, bench: Bench, misses: int) -> tuple[str, bool]:
    found = [each for program in bench.programs for series in series_of(program)
             for each in sizings(gcwhy, bench, series)]
    missed = [each for each in found if each.declined or each.of_knee > MOST_OF_KNEE
              or (each.rerun and not had_room(each.rerun))
              or any(each.of_resident(run) < 1 for run in (each.rerun, each.touched) if run)]
    for each in missed[:misses]:
        print(f"  {each}", file=sys.stderr)

    groups: dict[str, list[Sizing]] = {}
    for each in found:
        groups.setdefault(f"a {each.start} run".replace("a o", "an o"), []).append(each)
    for each in found:
        groups.setdefault(FAMILIES[each.series.collector], []).append(each)
    total = Score(found)
    median = statistics.median(total.of_resident or [float("nan")])
    return verdict(
        table(f"From|Declined|Meets the goal|At most {MOST_OF_KNEE} knees|Heap / knee|Limit / resident, pre-touched",
              [[name, *Score(group).cells()] for name, group in groups.items()])
        + moves_to_zgc(gcwhy, bench) + pacing(found, bench),
        [at_least("The rerun lives", 100, total.lives),
         at_least("It has no Full GC or stall for lack of room", 90, total.goal),
         at_least(f"The heap is at most {MOST_OF_KNEE} times the knee", 100, total.near_knee),
         at_least("The container limit holds the peak resident size", 100, total.fits),
         Target("Its median ratio to that, with the heap pre-touched", f"at most {MOST_OF_RESIDENT}", f"{median:.2f}",
                median <= MOST_OF_RESIDENT)])
