"""Scores the metaspace replay against the JVM's trace, and the what-if against reruns."""

import itertools
import json
import math
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import programs
from accuracy_metaspace_runs import COMMON_FLAGS, Case, Recording, recordings, tight_cap

TITLES = {"serial": "Serial", "parallel": "Parallel", "cms": "CMS", "g1": "G1", "zgc": "ZGC",
          "zgc-gen": "ZGC, generational", "shenandoah": "Shenandoah", "shenandoah-gen": "Shenandoah, generational"}
EXACT = "Serial 17+, Parallel 11+"
EXACT_UNTOLD = "Serial 17+, Parallel 11+: only MetaspaceSize set, and reached"
TIGHT_CAPS = {"startup": "Tight cap: a start-up, and then work", "deploy": "Tight cap: the log ends with the start-up",
              "real": "Tight cap: real programs"}
REAL_PROGRAMS = ("javac", "lucene", "saxon", "tomcat")
REAL_JVMS = ((17, "-XX:+UseParallelGC"), (21, "-XX:+UseG1GC"), (25, "-XX:+UseZGC"))


@dataclass
class Thresholds:
    exact: int = 0
    near: int = 0
    inside: int = 0
    widths: list[float] = field(default_factory=list)

    def add(self, truth: int, row: dict[str, Any]) -> bool:
        value, low, high = row.get("to_bytes"), row.get("low_bytes") or 0, row.get("high_bytes") or math.inf
        near = value is not None and abs(value - truth) <= max(0.03 * truth, 2 << 20)
        inside = bool(row) and low <= truth <= high
        self.exact += value == truth
        self.near += near
        self.inside += inside
        self.widths.append((high - low) / truth)
        return near and inside


@dataclass
class Predictions:
    reruns: int = 0
    definite: int = 0
    false_survives: int = 0
    false_dies: int = 0
    survivors: int = 0
    declined: int = 0
    exact: int = 0
    within_one: int = 0
    inside: int = 0
    cleared: int = 0  # survivors of which gcwhy said `survives`
    cleared_within_one: int = 0

    def add_outcome(self, died: bool, answer: dict[str, Any]) -> bool:
        wrong: bool = answer["outcome"] == ("survives" if died else "dies")
        self.reruns += 1
        self.definite += answer["outcome"] != "cannot-tell"
        self.false_survives += wrong and died
        self.false_dies += wrong and not died
        return not wrong

    def add(self, rerun: Recording, answer: dict[str, Any]) -> bool:
        wrong = not self.add_outcome(rerun.died, answer)
        if rerun.died or rerun.case.collector == "cms":  # a CMS log does not show which cycles were for metadata
            return not wrong
        truth, count = rerun.metadata_gcs(), answer["metadata_gc_count"] or {}
        error = math.inf if count.get("predicted") is None else abs(count["predicted"] - truth)
        self.survivors += 1
        self.declined += error == math.inf
        self.exact += error == 0
        self.within_one += error <= 1
        self.cleared += answer["outcome"] == "survives"
        self.cleared_within_one += answer["outcome"] == "survives" and error <= 1
        self.inside += bool(count) and count["low"] <= truth <= (math.inf if count["high"] is None else count["high"])
        return not wrong and error <= 1


def ask(gcwhy: Path, command: str, log: Path, *more: str) -> Any:
    words = [str(gcwhy), command, "--format", "json", str(log), *more]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)["runs"][0]


def threshold_group(case: Case) -> str:
    if case.collector == "parallel" or (case.collector == "serial" and case.jdk >= 17):
        return EXACT
    return "Serial 11" if case.collector == "serial" else TITLES[case.collector]


def order(group: str) -> tuple[bool, bool, bool, str]:
    return group == "All", group.startswith(("Groovy", "Tight")), not group.startswith(("Serial", "Parallel")), group


def share(part: int, whole: int) -> str:
    return f"{part} ({100 * part / whole:.1f}%)" if whole else "-"


def table(header: list[str], rows: Iterable[list[object]]) -> str:
    lines: list[Iterable[object]] = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def threshold_report(groups: dict[str, Thresholds]) -> tuple[str, list[str]]:
    missed = []
    for name, group in groups.items():
        count = len(group.widths)
        if name in (EXACT, EXACT_UNTOLD) and group.exact < count:
            missed.append(f"{name}: thresholds to the byte")
        if name not in (EXACT, "CMS", "All") and group.near < 0.9 * count:
            missed.append(f"{name}: 90% of thresholds within 3% or 2M")
        if group.inside < 0.95 * count:
            missed.append(f"{name}: 95% of thresholds inside the range")
        if statistics.median(group.widths) > 0.1:
            missed.append(f"{name}: a median range of 10%")
    header = ["Collector", "Recomputations", "To the byte", "Within 3% or 2M", "Inside the range", "Median range"]
    rows: list[list[object]] = []
    for name, group in sorted(groups.items(), key=lambda item: order(item[0])):
        count, width = len(group.widths), statistics.median(group.widths)
        rows.append([name, count, *(share(part, count) for part in (group.exact, group.near, group.inside)),
                     "open" if width == math.inf else f"{width:.1%}"])
    return table(header, rows), missed


def whatif_report(groups: dict[str, Predictions]) -> tuple[str, list[str]]:
    total = groups["All"]
    targets = {"metadata GCs within 1 in 95% of surviving reruns": total.within_one >= 0.95 * total.survivors,
               "no wrong outcome": total.false_survives + total.false_dies == 0,
               "a definite outcome in 85% of reruns": total.definite >= 0.85 * total.reruns}
    missed = [f"What-if: {name}" for name, met in targets.items() if not met]
    header = ["Collector", "Reruns", "Definite outcome", "Wrong `survives`", "Wrong `dies`", "Survived", "Count exact",
              "Within 1", "Declined", "Inside the range", "Within 1 after `survives`"]
    return table(header, ([name, g.reruns, share(g.definite, g.reruns), g.false_survives, g.false_dies, g.survivors,
                           g.exact, share(g.within_one, g.survivors), g.declined, share(g.inside, g.survivors),
                           share(g.cleared_within_one, g.cleared)]
                          for name, g in sorted(groups.items(), key=lambda item: order(item[0])))), missed


def score_thresholds(gcwhy: Path, run: Recording, tell: bool, groups: dict[str, Thresholds], verbose: bool) -> None:
    told = ["--flags", " ".join([*COMMON_FLAGS, *run.flags])] if tell else []
    rows = {row["gc_id"]: row for row in ask(gcwhy, "explain", run.file(".log"), *told)["thresholds"]
            if row["reason"] not in ("initial", "step")}
    names = [threshold_group(run.case), "All"]
    only_size = len(run.flags) == 1 and run.flags[0].startswith("-XX:MetaspaceSize=")
    if not tell and names[0] == EXACT and only_size and run.metadata_gcs() > 0:
        names.append(EXACT_UNTOLD)
    for gc_id, truth in run.thresholds().items():
        if not all([groups[name].add(truth, rows.get(gc_id, {})) for name in names]) and verbose:
            print(f"{run.stem.name} {' '.join(run.flags)}, {'told' if tell else 'not told'}: "
                  f"GC({gc_id}) was {truth}, not {rows.get(gc_id)}")


def score_whatif(gcwhy: Path, first: Recording, rerun: Recording, groups: dict[str, Predictions],
                 verbose: bool) -> None:
    answer = ask(gcwhy, "whatif", first.file(".log"), "--", *rerun.flags)["whatif"]
    groups["All"].add(rerun, answer)
    group = "Groovy, on six JVMs" if first.case.scenario == "groovy" else TITLES[first.case.collector]
    if rerun.flags not in first.case.changes:
        group = TIGHT_CAPS[first.case.scenario]
    if not groups[group].add(rerun, answer) and verbose:
        print(f"{rerun.stem.name} {' '.join(rerun.flags)}: {'died' if rerun.died else 'survived'} after "
              f"{rerun.metadata_gcs()}, not {answer['outcome']} {answer['metadata_gc_count']}")


def score_real_programs(gcwhy: Path, groups: dict[str, Predictions]) -> None:
    for program, (jdk, collector) in itertools.product(map(programs.BY_NAME.__getitem__, REAL_PROGRAMS), REAL_JVMS):
        flags = [programs.QUICK_JIT, collector, "-Xmx256m"]
        first = programs.run(program, jdk, flags)
        rerun = programs.run(program, jdk, [*flags, tight_cap(first.log)]) if first.outcome == "survives" else first
        if rerun is first or rerun.outcome == "timed-out":
            print(f"{rerun.log} is not scored: {rerun.outcome}", file=sys.stderr)
            continue
        answer = ask(gcwhy, "whatif", first.log, "--", rerun.flags[-1])["whatif"]
        for name in (TIGHT_CAPS["real"], "All"):
            groups[name].add_outcome(rerun.outcome == "dies", answer)


def measure(gcwhy: Path, work: Path, seed: int, verbose: bool) -> tuple[str, bool]:
    """Markdown tables, and whether every target is met. With verbose, each miss is printed too."""
    told: dict[str, Thresholds] = defaultdict(Thresholds)
    untold: dict[str, Thresholds] = defaultdict(Thresholds)
    predictions: dict[str, Predictions] = defaultdict(Predictions)
    for first, reruns in recordings(work, seed):
        for run in (first, *reruns):
            score_thresholds(gcwhy, run, True, told, verbose)
            score_thresholds(gcwhy, run, False, untold, verbose)
        for rerun in reruns:
            score_whatif(gcwhy, first, rerun, predictions, verbose)
    score_real_programs(gcwhy, predictions)

    told_table, missed = threshold_report(told)
    untold_table, untold_missed = threshold_report(untold)
    whatif_table, whatif_missed = whatif_report(predictions)
    missed += [target for target in untold_missed if target.startswith(EXACT_UNTOLD)] + whatif_missed
    misses = "".join(f"- Missed: {target}\n" for target in missed)
    return (f"### Thresholds, with --flags\n\n{told_table}\n### Thresholds, from the log alone\n\n{untold_table}\n"
            f"### Metaspace what-if\n\n{whatif_table}\n{misses}"), not missed
