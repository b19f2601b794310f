"""Scores the advice: a misconfigured program is run again after one round of the flags that gcwhy prints."""

import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accuracy_tools import ask, at_least, followed, share, table, verdict
from programs import Bench, Run
from programs.ladders import LARGE_MB
from programs.mistakes import Mistake, Setup, setups_of

MOST_OF_SANE = 1.25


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
    after: Run
    report_after: Any

    @property
    def lives(self) -> bool:
        limit_mb = self.mistake.container_mb
        return self.after.outcome == "survives" and (not limit_mb or self.after.peak_resident_bytes <= limit_mb << 20)

    @property
    def content(self) -> bool:
        return self.lives and not complaints(self.report_after)

    @property
    def pause_sane(self) -> bool:
        """A stall stops a thread as a pause does, and ZGC's own pauses are next to nothing."""
        return self.lives and self.after.truth.stopped_ms <= MOST_OF_SANE * self.sane_pause_ms

    @property
    def frugal(self) -> bool:
        return not self.mistake.removable or self.after.truth.heap_max_mb <= self.before.truth.heap_max_mb

    def __str__(self) -> str:
        return (f"{self.setup}, {self.mistake.title}: {self.before.log}\n    {self.before.outcome}, "
                f"{self.before.truth.stopped_ms:.0f} ms, {complaints(self.report)}; advice {advice_of(self.report)}\n"
                f"    then {self.after.outcome}, {self.after.truth.stopped_ms:.0f} ms (sane {self.sane_pause_ms:.0f}), "
                f"{self.after.peak_resident_bytes >> 20}M resident, {complaints(self.report_after)}: "
                f"{self.after.log.name}")


def sane_runs(bench: Bench, setup: Setup) -> list[Run]:
    """Three runs, since every rerun is compared with their median."""
    repeats = range(1 if setup.program.live_mb > LARGE_MB else 3)
    return [run for repeat in repeats if (run := bench.run(setup.program, setup.jdk, setup.sane, setup.scale, repeat))]


def rounds(consultant: Consultant, bench: Bench, setup: Setup, sane: Sequence[Run]) -> Iterator[Round]:
    sane_pause_ms = statistics.median(run.truth.stopped_ms for run in sane)
    for mistake in setup.mistakes(sane[0].truth.metaspace_used_kb):
        if not (before := bench.run(setup.program, setup.jdk, mistake.flags, setup.scale)):
            continue
        report = consultant.report(before, mistake.container_mb)
        if after := bench.run(setup.program, setup.jdk, followed(mistake.flags, report), setup.scale):
            yield Round(setup, mistake, sane_pause_ms, before, report, after,
                        consultant.report(after, mistake.container_mb))
        else:
            print(f"  not rerun: {setup}, {mistake.title}: {complaints(report)} {advice_of(report)}", file=sys.stderr)


def measure(consultant: Consultant, bench: Bench, misses: int) -> tuple[str, bool]:
    found: list[Round] = []
    quiet, missed = [], []
    for setup in (setup for program in bench.programs for setup in setups_of(program)):
        if sane := sane_runs(bench, setup):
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
    return verdict(
        table("Mistake|Runs|Died or thrashed|Got flags|Then lives|Report content|Pauses as if sane", rows),
        [at_least("The JVM lives", 100, share(each.lives for each in found)),
         at_least("The report is content", 90, share(each.content for each in found)),
         at_least(f"Pause time is within {MOST_OF_SANE} times the sane run's", 90,
                  share(each.pause_sane for each in found)),
         at_least("No heap is added where removing a flag would do", 100,
                  share(each.frugal for each in found if each.mistake.removable)),
         at_least("A sane run gets no warning and no flags", 100, share(quiet))])
