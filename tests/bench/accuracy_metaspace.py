"""Scores the metaspace replay against the JVM's trace, and the what-if against reruns. gcwhy is told no flags."""

import json
import math
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from accuracy_metaspace_runs import Case, Recording, recordings

TITLES = {"serial": "Serial", "parallel": "Parallel", "cms": "CMS", "g1": "G1", "zgc": "ZGC",
          "zgc-gen": "ZGC, generational", "shenandoah": "Shenandoah", "shenandoah-gen": "Shenandoah, generational"}
EXACT = "Serial 17+, Parallel 11+"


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

    def add(self, rerun: Recording, answer: dict[str, Any]) -> bool:
        wrong = answer["outcome"] == ("survives" if rerun.died else "dies")
        self.reruns += 1
        self.definite += answer["outcome"] != "cannot-tell"
        self.false_survives += wrong and rerun.died
        self.false_dies += wrong and not rerun.died
        if rerun.died or rerun.case.collector == "cms":  # a CMS log does not show which cycles were for metadata
            return not wrong
        truth, count = rerun.metadata_gcs(), answer["metadata_gc_count"] or {}
        error = math.inf if count.get("predicted") is None else abs(count["predicted"] - truth)
        self.survivors += 1
        self.declined += error == math.inf
        self.exact += error == 0
        self.within_one += error <= 1
        self.inside += bool(count) and count["low"] <= truth <= (math.inf if count["high"] is None else count["high"])
        return not wrong and error <= 1


def ask(gcwhy: Path, command: str, log: Path, flags: Iterable[str] = ()) -> Any:
    words = [str(gcwhy), command, "--format", "json", str(log), *(["--", *flags] if command == "whatif" else [])]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)["runs"][0]


def threshold_group(case: Case) -> str:
    if case.collector == "parallel" or (case.collector == "serial" and case.jdk >= 17):
        return EXACT
    return "Serial 11" if case.collector == "serial" else TITLES[case.collector]


def share(part: int, whole: int) -> str:
    return f"{part} ({100 * part / whole:.1f}%)" if whole else "-"


def table(header: list[str], rows: Iterable[list[object]]) -> str:
    lines: list[Iterable[object]] = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def threshold_report(groups: dict[str, Thresholds]) -> tuple[str, list[str]]:
    missed = []
    for name, group in groups.items():
        count = len(group.widths)
        if name == EXACT and group.exact < count:
            missed.append(f"{name}: thresholds to the byte")
        if name not in (EXACT, "CMS", "All") and group.near < 0.9 * count:
            missed.append(f"{name}: 90% of thresholds within 3% or 2M")
        if group.inside < 0.95 * count:
            missed.append(f"{name}: 95% of thresholds inside the range")
        if statistics.median(group.widths) > 0.1:
            missed.append(f"{name}: a median range of 10%")
    header = ["Collector", "Recomputations", "To the byte", "Within 3% or 2M", "Inside the range", "Median range"]
    return table(header, ([name, len(g.widths), *(share(n, len(g.widths)) for n in (g.exact, g.near, g.inside)),
                           f"{statistics.median(g.widths):.1%}"] for name, g in groups.items())), missed


def whatif_report(groups: dict[str, Predictions]) -> tuple[str, list[str]]:
    total = groups["All"]
    targets = {"metadata GCs within 1 in 95% of surviving reruns": total.within_one >= 0.95 * total.survivors,
               "no wrong outcome": total.false_survives + total.false_dies == 0,
               "a definite outcome in 80% of reruns": total.definite >= 0.8 * total.reruns}
    missed = [f"What-if: {name}" for name, met in targets.items() if not met]
    header = ["Collector", "Reruns", "Definite outcome", "Wrong `survives`", "Wrong `dies`", "Survived", "Count exact",
              "Within 1", "Declined", "Inside the range"]
    return table(header, ([name, g.reruns, share(g.definite, g.reruns), g.false_survives, g.false_dies, g.survivors,
                           g.exact, share(g.within_one, g.survivors), g.declined, share(g.inside, g.survivors)]
                          for name, g in groups.items())), missed


def measure(gcwhy: Path, work: Path, seed: int, verbose: bool) -> tuple[str, bool]:
    """Markdown tables, and whether every target is met. With verbose, each miss is printed too."""
    thresholds: dict[str, Thresholds] = defaultdict(Thresholds)
    predictions: dict[str, Predictions] = defaultdict(Predictions)
    all_thresholds, all_predictions = Thresholds(), Predictions()
    for first, reruns in recordings(work, seed):
        for run in (first, *reruns):
            rows = {row["gc_id"]: row for row in ask(gcwhy, "explain", run.file(".log"))["thresholds"]
                    if row["reason"] not in ("initial", "step")}
            for gc_id, truth in run.thresholds().items():
                all_thresholds.add(truth, rows.get(gc_id, {}))
                if not thresholds[threshold_group(run.case)].add(truth, rows.get(gc_id, {})) and verbose:
                    print(f"{run.stem.name} {' '.join(run.flags)}: GC({gc_id}) was {truth}, not {rows.get(gc_id)}")
        for rerun in reruns:
            answer = ask(gcwhy, "whatif", first.file(".log"), rerun.flags)["whatif"]
            all_predictions.add(rerun, answer)
            group = "Groovy, on six JVMs" if first.case.scenario == "groovy" else TITLES[first.case.collector]
            if not predictions[group].add(rerun, answer) and verbose:
                print(f"{rerun.stem.name} {' '.join(rerun.flags)}: {'died' if rerun.died else 'survived'} after "
                      f"{rerun.metadata_gcs()}, not {answer['outcome']} {answer['metadata_gc_count']}")

    threshold_table, missed = threshold_report({**thresholds, "All": all_thresholds})
    whatif_table, more_missed = whatif_report({**predictions, "All": all_predictions})
    misses = "".join(f"- Missed: {target}\n" for target in missed + more_missed)
    return f"### Thresholds\n\n{threshold_table}\n### Metaspace what-if\n\n{whatif_table}\n{misses}", not misses
