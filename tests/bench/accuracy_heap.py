"""Scores the reasons that gcwhy gives for Full GCs, on JVMs that are made to have each kind."""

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
from accuracy_tools import ask, table  # noqa: E402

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


def plain_reasons(gcwhy: Path, log: Path) -> Sequence[str | None]:
    plain = log.with_suffix(".plain")
    plain.write_text("".join(re.findall(r"^.*\[gc *\] .*\n", log.read_text(), re.MULTILINE)))
    return [row["reason"] for row in ask(gcwhy, "explain", plain)["full_gcs"]]


def judged_full_gcs(gcwhy: Path, work: Path) -> Iterator[tuple[str, Path, Any, str | None, truth.Truth]]:
    """Each Full GC's row, and from JDK 11 on the reason that it gets from the lines of plain -Xlog:gc alone."""
    for case in REASON_CASES:
        for jdk in case.jdks:
            for collector in sorted(set(case.collectors) & set(jvmlab.collectors(jdk))):
                log = record(work, case.name, jdk, collector, case.flags, case.shop)
                build = truth.Build(collector, case.name.startswith("grows"), "export" in (case.shop or ""))
                truths = (truth.legacy_truths(log.read_text(), build) if jdk == 8
                          else truth.unified_truths(log.with_suffix(".debug").read_text(), build))
                plain = [None] * len(truths) if jdk == 8 else plain_reasons(gcwhy, log)
                for row, reason, true in zip(ask(gcwhy, "explain", log)["full_gcs"], plain, truths, strict=True):
                    yield collector if case.shop else f"{collector}, groovy", log, row, reason, true


def measure(gcwhy: Path, work: Path) -> tuple[str, bool]:
    """A Markdown table, and whether the targets are met."""
    work.mkdir(parents=True, exist_ok=True)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for group, log, row, plain, true in judged_full_gcs(gcwhy, work.resolve()):
        explained = row["reason"] != "unexplained"
        wrong = true.rules_out(row["reason"])
        plain_wrong = plain is not None and true.rules_out(plain)
        quoted = re.search(r"forecast at (?:about )?([\d.]+)([BKMG]) and", row["explanation"])
        checked = quoted is not None and true.forecast_bytes is not None
        close = bool(quoted and true.forecast_bytes
                     and abs(float(quoted[1]) * UNITS[quoted[2]] / true.forecast_bytes - 1) <= 0.05)
        if wrong or plain_wrong or not explained or checked != close:
            print(f"{log.name} GC({row['gc_id']}): {row['reason']} ({plain} if plain), truly"
                  f" {' or '.join(sorted(true.reasons))} (forecast {true.forecast_bytes}): {row['explanation']}",
                  file=sys.stderr)
        for name in (group, "all"):
            tallies[name].update(full=1, explained=explained, wrong=wrong, checked=checked, close=close,
                                 plain=plain is not None, plain_explained=plain not in (None, "unexplained"),
                                 plain_vague=plain == "no-room", plain_wrong=plain_wrong)
    rows: list[list[object]] = [
        [name, t["full"], f"{t['explained'] / t['full']:.1%}", t["wrong"],
         f"{t['close']} of {t['checked']}" if t["checked"] else "-",
         f"{t['plain_explained']} of {t['plain']}", t["plain_vague"], t["plain_wrong"]]
        for name, t in sorted(tallies.items(), key=lambda item: (item[0] == "all", item[0]))]
    total = tallies["all"]
    return (table("Collector|Full GCs|Explained|Wrong reason|Quoted forecast within 5% of the JVM's"
                  "|Explained from a plain log|Only as `no-room`|Wrong there", rows),
            total["explained"] >= 0.95 * total["full"] and total["wrong"] + total["plain_wrong"] == 0)
