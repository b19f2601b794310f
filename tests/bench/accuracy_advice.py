"""Scores the advice: a misconfigured program is run again after one round of the flags that gcwhy prints."""

import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accuracy_tools import ask, at_least, followed, share, table, verdict
from programs import Bench, Run
from programs.mistakes import Mistake, Setup, setups_of

MOST_OF_SANE = 1.25
# One run's pause time can be far off the next one's, so both sides are the median of three. Advice often restores the
# sane command line, and its reruns must then not be the sane runs themselves.
SANE_REPEATS, RERUN_REPEATS = range(3), range(3, 6)


@dataclass(frozen=True)
class Consultant:
    gcwhy: Path
    told_flags: bool

    def report(self, run: Run, container_mb: int | None = None) -> Any:
        return ask(self.gcwhy, "analyze", run.log, *([f"--flags={' '.join(run.flags)}"] if self.told_flags else []),
                   *([f"--memory={container_mb}m"] if container_mb else []))


def complaints(report: Any) -> list[str]:
    return [finding["id"] for finding in report["findings"] if finding["severity"] != "info"]


def advice_of(report: Any) -> list[str]:
    return [*report["recommended_flags"], *(f"without {flag}" for flag in report["remove_flags"])]


@dataclass(frozen=True)
class Round:
    setup: Setup
    mistake: Mistake
    sane_pause_ms: float
    before: Run
    report: Any
    reruns: Sequence[Run]
    report_after: Any  # of the first rerun

    @property
    def lives(self) -> bool:
        limit_mb = self.mistake.container_mb
        return all(run.outcome == "survives" and (not limit_mb or run.peak_resident_bytes <= limit_mb << 20)
                   for run in self.reruns)

    @property
    def content(self) -> bool:
        return self.lives and not complaints(self.report_after)

    def _pause_sane(self, runs: Sequence[Run]) -> bool:
        return self.lives and median_pause_ms(runs) <= MOST_OF_SANE * self.sane_pause_ms

    @property
    def pause_sane(self) -> bool:
        return self._pause_sane(self.reruns)

    @property
    def first_pause_sane(self) -> bool:
        return self._pause_sane(self.reruns[:1])

    @property
    def frugal(self) -> bool:
        return not self.mistake.removable or self.reruns[0].truth.heap_max_mb <= self.before.truth.heap_max_mb

    def __str__(self) -> str:
        after = ", ".join(f"{run.outcome} {run.truth.stopped_ms:.0f} ms {run.peak_resident_bytes >> 20}M"
                          for run in self.reruns)
        return (f"{self.setup}, {self.mistake.title}: {self.before.log}\n    {self.before.outcome}, "
                f"{self.before.truth.stopped_ms:.0f} ms, {complaints(self.report)}; advice {advice_of(self.report)}\n"
                f"    then {after} (sane {self.sane_pause_ms:.0f} ms), {complaints(self.report_after)}: "
                f"{self.reruns[0].log.name}")


def median_pause_ms(runs: Sequence[Run]) -> float:
    """A stall stops a thread as a pause does, and ZGC's own pauses are next to nothing."""
    return statistics.median(run.truth.stopped_ms for run in runs)


def runs_of(bench: Bench, setup: Setup, flags: Sequence[str], repeats: range) -> list[Run]:
    return [run for repeat in repeats if (run := bench.run(setup.program, setup.jdk, flags, setup.scale, repeat))]


def rounds(consultant: Consultant, bench: Bench, setup: Setup, sane: Sequence[Run]) -> Iterator[Round]:
    for mistake in setup.mistakes(sane[0].truth.metaspace_used_kb):
        if not (before := bench.run(setup.program, setup.jdk, mistake.flags, setup.scale)):
            continue
        report = consultant.report(before, mistake.container_mb)
        if reruns := runs_of(bench, setup, followed(mistake.flags, report), RERUN_REPEATS):
            yield Round(setup, mistake, median_pause_ms(sane), before, report, reruns,
                        consultant.report(reruns[0], mistake.container_mb))
        else:
            print(f"  not rerun: {setup}, {mistake.title}: {complaints(report)} {advice_of(report)}", file=sys.stderr)


def measure(consultant: Consultant, bench: Bench, misses: int) -> tuple[str, bool]:
    found: list[Round] = []
    quiet, missed = [], []
    for setup in (setup for program in bench.programs for setup in setups_of(program)):
        if sane := runs_of(bench, setup, setup.sane, SANE_REPEATS):
            found += rounds(consultant, bench, setup, sane)
        for run in sane:
            report = consultant.report(run)
            quiet.append(not complaints(report) and not advice_of(report))
            missed += [] if quiet[-1] else [f"sane: {run.log}\n    {complaints(report)} {advice_of(report)}"]
    missed += [str(each) for each in found if not (each.content and each.pause_sane and each.frugal)]
    for line in missed[:misses]:
        print(f"  {line}", file=sys.stderr)

    groups: dict[str, list[Round]] = {}
    for each in found:
        groups.setdefault(each.mistake.title, []).append(each)
    rows = [[title, len(group), sum(each.before.outcome != "survives" for each in group),
             sum(bool(advice_of(each.report)) for each in group), sum(each.lives for each in group),
             sum(each.content for each in group), sum(each.pause_sane for each in group)]
            for title, group in groups.items()]
    by_one_run = share(each.first_pause_sane for each in found)
    return verdict(
        f"By the first rerun alone, pause time is within {MOST_OF_SANE} times the sane run's in {by_one_run}.\n\n" +
        table("Mistake|Runs|Died or thrashed|Got flags|Then lives|Report content|Pauses as if sane", rows),
        [at_least("The JVM lives", 100, share(each.lives for each in found)),
         at_least("The report is content", 90, share(each.content for each in found)),
         at_least(f"Pause time is within {MOST_OF_SANE} times the sane run's", 90,
                  share(each.pause_sane for each in found)),
         at_least("No heap is added where removing a flag would do", 100,
                  share(each.frugal for each in found if each.mistake.removable)),
         at_least("A sane run gets no warning and no flags", 100, share(quiet))])
