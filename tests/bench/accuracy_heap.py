#!/usr/bin/env python3
"""Measures the heap model on real JVMs: the reasons for Full GCs, and what-if answers against reruns.

usage: accuracy_heap.py GCWHY WORK_FOLDER

Runs are kept in the folder and reused, so a second measurement starts no JVM.
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "fixtures"))

import accuracy_heap_truth as truth  # noqa: E402
import jvmlab  # noqa: E402

SHOP = HERE / "heap_workload"
GROOVY_LIBRARY = Path("/usr/share/groovy/lib")
GROOVY_SCRIPT = ("def cache = [:]; 60.times { n -> new GroovyShell().evaluate(\"(1..200).collect { it * $n }.sum()\");"
                 " 2500.times { cache[(n * 2500 + it) % 30000] = \"row $n $it\".toString() * 12 } }")
JDKS = (8, 11, 17, 21, 25)
SPLIT = ("serial", "parallel", "cms")
FIXED = "-Xms48m -Xmx48m"
STEADY = "requests=300 catalog=30 sessions=12"
UNITS = {"B": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}


@dataclass(frozen=True)
class Case:
    name: str
    collectors: tuple[str, ...]
    flags: str
    shop: str | None  # its arguments; None runs groovy
    jdks: tuple[int, ...] = JDKS


REASON_CASES = (
    Case("steady", SPLIT, FIXED, f"{STEADY} batch=8 gcs=1 jcmds=1"),
    Case("grows", SPLIT, "-Xms8m -Xmx256m", "requests=150 catalog=120 sessions=20"),
    Case("big-young", SPLIT, "-Xms64m -Xmx64m -Xmn36m", "requests=200 catalog=30 sessions=6 batch=20"),
    Case("exports", (*SPLIT, "g1"), "-Xms64m -Xmx64m", "requests=60 catalog=20 sessions=4 export=9000 exports=2"),
    Case("tight", ("g1", "shenandoah"), "-Xms40m -Xmx40m", "requests=200 catalog=30 sessions=14 batch=12 gcs=1"),
    Case("overflows", (*SPLIT, "g1"), "-Xms32m -Xmx32m", "requests=100 catalog=40 sessions=4 batch=60"),
    Case("groovy", ("serial", "parallel"), "-Xms40m -Xmx40m", None, (8, 11, 17)),
    Case("mixed", (*SPLIT, "g1"), "-Xms72m -Xmx72m -XX:NewRatio=3",
         "requests=150 catalog=50 sessions=10 batch=12 export=3000 exports=3 gcs=2"),
    Case("grows-mixed", SPLIT, "-Xms16m -Xmx96m", "requests=150 catalog=60 sessions=16 batch=15 export=5000 exports=2"),
    Case("groovy-tight", ("serial", "parallel", "g1"), "-Xms30m -Xmx30m -XX:SurvivorRatio=4", None, (17,)),
)


def record(work: Path, name: str, jdk: int, collector: str, flags: str, shop: str | None) -> Path:
    """Returns the ordinary log. The debug log is beside it."""
    stem = work / re.sub(r"[^\w.-]+", "_", f"{name}-{jdk}-{collector}{flags}")
    done = Path(f"{stem}.done")
    if not done.exists():
        logging = jvmlab.logging_flags(jdk)
        if jdk > 8:
            logging.append(f"-Xlog:{truth.DEBUG_TAGS}:file={stem.name}.debug:none:filecount=0")
        options = [*jvmlab.collector_flags(collector, jdk), *flags.split()]
        if collector == "shenandoah":
            options += ["-XX:+UnlockExperimentalVMOptions", "-XX:-ShenandoahPacing"]
        if shop is None:
            options += ["-XX:TieredStopAtLevel=1", *(flag.replace("{log}", f"{stem.name}.log") for flag in logging)]
            subprocess.run([jvmlab.tool(jdk, "java"), *options, "-cp", f"{GROOVY_LIBRARY}/*", "groovy.ui.GroovyMain",
                            "-e", GROOVY_SCRIPT], cwd=work, check=True, capture_output=True)
        else:
            jvmlab.run(jdk, options, shop.split(), stem, logging=logging, main="Shop", sources=SHOP)
        done.touch()
    return Path(f"{stem}.log")


def ask(gcwhy: Path, command: str, log: Path, *flags: str) -> Any:
    """The run as gcwhy sees it. It is told nothing but the log."""
    arguments: list[str | Path] = [gcwhy, command, "--format", "json", log, *(["--", *flags] if flags else [])]
    return json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)["runs"][0]


def table(header: str, rows: list[list[object]]) -> str:
    lines: list[Sequence[object]] = [header.split("|"), ["---"] * (header.count("|") + 1), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def judged_full_gcs(gcwhy: Path, work: Path) -> Iterator[tuple[str, Path, Any, truth.Truth]]:
    for case in REASON_CASES:
        for jdk in case.jdks:
            for collector in sorted(set(case.collectors) & set(jvmlab.collectors(jdk))):
                log = record(work, case.name, jdk, collector, case.flags, case.shop)
                build = truth.Build(collector, case.name.startswith("grows"), "export" in (case.shop or ""))
                truths = (truth.legacy_truths(log.read_text(), build) if jdk == 8
                          else truth.unified_truths(log.with_suffix(".debug").read_text(), build))
                for row, true in zip(ask(gcwhy, "explain", log)["full_gcs"], truths, strict=True):
                    yield collector if case.shop else f"{collector}, groovy", log, row, true


def measure_reasons(gcwhy: Path, work: Path) -> tuple[str, bool]:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for group, log, row, true in judged_full_gcs(gcwhy, work):
        explained = row["reason"] != "unexplained"
        wrong = explained and row["reason"] not in true.reasons
        quoted = re.search(r"forecast at (?:about )?([\d.]+)([BKMG]) and", row["explanation"])
        checked = quoted is not None and true.forecast_bytes is not None
        close = bool(quoted and true.forecast_bytes
                     and abs(float(quoted[1]) * UNITS[quoted[2]] / true.forecast_bytes - 1) <= 0.05)
        if wrong or not explained or checked != close:
            print(f"{log.name} GC({row['gc_id']}): {row['reason']}, truly {' or '.join(sorted(true.reasons))}"
                  f" (forecast {true.forecast_bytes}): {row['explanation']}", file=sys.stderr)
        for name in (group, "all"):
            tallies[name].update(full=1, explained=explained, wrong=wrong, checked=checked, close=close)
    rows: list[list[object]] = [
        [name, t["full"], f"{t['explained'] / t['full']:.1%}", t["wrong"],
         f"{t['close']} of {t['checked']}" if t["checked"] else "-"]
        for name, t in sorted(tallies.items(), key=lambda item: (item[0] == "all", item[0]))]
    total = tallies["all"]
    return (table("Collector|Full GCs|Explained|Wrong reason|Quoted forecast within 5% of the JVM's", rows),
            total["explained"] >= 0.95 * total["full"] and total["wrong"] == 0)


@dataclass(frozen=True)
class Rerun:
    title: str
    count: str  # the metric that is asked about
    collector: str
    flags: str
    changes: tuple[str, ...]
    shop: str | None
    jdks: tuple[int, ...]
    held_to_10_pct: bool = True


_ROOMY, _FIXED_SIZES = "-Xms256m -Xmx256m -Xmn16m", "-XX:-UseAdaptiveSizePolicy"
_YOUNG_SIZES, _HEAP_SIZES = ("-Xmn8m", "-Xmn40m"), ("-Xms44m -Xmx44m", "-Xms80m -Xmx80m")
_LONG = "requests=700 catalog=30 sessions=6 gcs=2"
RERUNS = (
    Rerun("-Xmn, Serial", "young_gc_count", "serial", _ROOMY, _YOUNG_SIZES, _LONG, JDKS),
    Rerun("-Xmn, Parallel, not adaptive", "young_gc_count", "parallel", f"{_ROOMY} {_FIXED_SIZES}", _YOUNG_SIZES, _LONG,
          JDKS),
    Rerun("-Xmn, Serial, groovy", "young_gc_count", "serial", _ROOMY, _YOUNG_SIZES, None, (8, 17)),
    Rerun("-Xmn, Parallel, not adaptive, groovy", "young_gc_count", "parallel", f"{_ROOMY} {_FIXED_SIZES}",
          _YOUNG_SIZES, None, (8, 17)),
    Rerun("-Xmn, Parallel, adaptive", "young_gc_count", "parallel", _ROOMY, _YOUNG_SIZES, _LONG, (8, 17, 25), False),
    Rerun("SurvivorRatio, NewRatio, Serial", "young_gc_count", "serial", "-Xms96m -Xmx96m",
          ("-XX:SurvivorRatio=2", "-XX:NewRatio=5"), _LONG, (17,)),
    *(Rerun(f"-Xmx, {collector.title()}", "full_gc_count", collector, "-Xms36m -Xmx36m -Xmn6m", _HEAP_SIZES,
            "requests=1000 catalog=20 sessions=10", (8, 17, 25), False) for collector in ("serial", "parallel")),
)


def measure_reruns(gcwhy: Path, work: Path) -> tuple[str, bool]:
    rows: list[list[object]] = []
    met = True
    for rerun in RERUNS:
        errors, inside, asked = [], 0, 0
        for jdk in rerun.jdks:
            name = "shop" if rerun.shop else "groovy"
            baseline = record(work, name, jdk, rerun.collector, rerun.flags, rerun.shop)
            for change in rerun.changes:
                log = record(work, name, jdk, rerun.collector, f"{rerun.flags} {change}", rerun.shop)
                actual = ask(gcwhy, "analyze", log)["metrics"][rerun.count]
                answer = ask(gcwhy, "whatif", baseline, *change.split())["whatif"][rerun.count]
                asked += 1
                if answer is not None and answer["predicted"] is not None:
                    errors.append(abs(answer["predicted"] - actual) / max(actual, 1))
                    inside += answer["low"] <= actual <= answer["high"]
                if answer is None or answer["predicted"] is None or not answer["low"] <= actual <= answer["high"]:
                    print(f"{log.name}: {actual}, and gcwhy said {answer}", file=sys.stderr)
        close = sum(error <= 0.1 for error in errors)
        met &= close == asked or not rerun.held_to_10_pct
        rows.append([rerun.title, "young GCs" if rerun.count == "young_gc_count" else "Full GCs", asked, len(errors),
                     close, f"{max(errors):.0%}" if errors else "-", inside])
    return table("Change|Count|Reruns|Answered|Within 10%|Worst error|Inside the range", rows), met


def measure(gcwhy: Path, work: Path) -> tuple[str, bool]:
    """Markdown tables, and whether the targets are met."""
    work.mkdir(parents=True, exist_ok=True)
    reasons, reasons_met = measure_reasons(gcwhy, work.resolve())
    reruns, reruns_met = measure_reruns(gcwhy, work.resolve())
    return f"{reasons}\n{reruns}", reasons_met and reruns_met


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    tables, targets_met = measure(Path(sys.argv[1]), Path(sys.argv[2]))
    print(tables, end="")
    sys.exit(0 if targets_met else 1)
