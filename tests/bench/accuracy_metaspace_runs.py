"""The JVM runs on which the metaspace model is scored, and what each JVM itself says happened.

`python3 accuracy_metaspace_runs.py SEED NAME...` keeps those runs as fixtures/reruns.
"""

import lzma
import random
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent.parent / "fixtures"
sys.path.insert(0, str(FIXTURES))

import jvmlab  # noqa: E402

DEFAULT_SEED = 1
DEFAULT_WORK = jvmlab.CACHE / "accuracy"
SOURCES = HERE / "metaspace_workload"
GROOVY_LIBRARY = Path("/usr/share/groovy/lib")
COMMON_FLAGS = ["-Xms256m", "-Xmx256m", "-XX:TieredStopAtLevel=1"]
GROOVY_JVMS = ((11, "parallel"), (17, "serial"), (17, "g1"), (21, "parallel"), (21, "zgc"), (21, "shenandoah"))
METADATA_GC = re.compile(
    r"Pause Full \(Metadata GC Threshold\) \d|\(Concurrent Start\) \(Metadata GC Threshold\) .*ms$"
    r"|Collection \(Metadata GC Threshold\) \d|Trigger.*: Metadata GC Threshold"
    r"|\[Full GC \(Metadata GC Threshold\)|GC pause \(Metadata GC Threshold\) .*initial-mark", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    """One program on one JVM: first with default metaspace flags, then again with each change."""

    jdk: int
    collector: str
    scenario: str
    main: str
    args: tuple[str, ...]
    changes: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Recording:
    case: Case
    flags: tuple[str, ...]
    stem: Path

    def file(self, suffix: str) -> Path:
        return Path(f"{self.stem}{suffix}")

    @property
    def died(self) -> bool:
        return int(self.file(".status").read_text()) != 0

    def metadata_gcs(self) -> int:
        return len(METADATA_GC.findall(self.file(".log").read_text()))

    def peak_kb(self) -> int:
        """The most committed metaspace that the log shows, or 0."""
        log = self.file(".log").read_text()
        sizes = re.findall(r"Metaspace: \d+K\((\d+)K\)|Metaspace +used .* committed (\d+)K", log)
        return max((int(before or at_exit) for before, at_exit in sizes), default=0)

    def thresholds(self) -> dict[int, int]:
        """By GC id, from the JVM's trace, which JDK 8 lacks."""
        if self.case.jdk <= 8:
            return {}
        sizes = {name: int(size) << 20 for name, size in re.findall(r"-XX:(\w+)=(\d+)m", " ".join(self.flags))}
        default = 21 << 20 if self.case.jdk >= 17 else 21807104
        return jvmlab.thresholds_by_gc(self.file(".trace"), sizes.get("MetaspaceSize", default))


def server_arguments(scenario: str, dice: random.Random) -> list[int]:
    """For AppServer, in which an application takes a little over 1M of metaspace."""
    if scenario == "deploy":
        return [dice.randint(60, 95), 0, 0, 0, 0, 0]
    if scenario == "startup":
        return [dice.randint(25, 75), 0, 0, 0, 0, 250]
    if scenario == "redeploy":
        return [dice.randint(10, 25), dice.randint(100, 130), dice.randint(2, 8), 0, 0, 0]
    return [dice.randint(25, 40), dice.randint(80, 110), dice.randint(2, 5), dice.randint(3, 6), dice.randint(30, 60),
            0]


def changes(dice: random.Random, sizes: tuple[int, ...], caps: tuple[int, ...]) -> tuple[tuple[str, ...], ...]:
    size = dice.choice(sizes)
    other = dice.choice([(f"-XX:MetaspaceSize={size}m", f"-XX:MaxMetaspaceSize={2 * size}m"),
                         (f"-XX:MetaspaceSize={2 * size}m", f"-XX:MaxMetaspaceSize={2 * size}m"),
                         (f"-XX:MinMetaspaceFreeRatio={dice.choice((20, 30, 50, 60))}",),
                         (f"-XX:MaxMetaspaceFreeRatio={dice.choice((50, 90))}",),
                         (f"-XX:CompressedClassSpaceSize={dice.choice((16, 32))}m",)])
    return (f"-XX:MetaspaceSize={dice.choice(sizes)}m",), (f"-XX:MaxMetaspaceSize={dice.choice(caps)}m",), other


def cases(seed: int) -> Iterator[Case]:
    dice = random.Random(seed)
    jar = next(GROOVY_LIBRARY.glob("groovy-[0-9]*.jar"), None)
    if jar is None:
        sys.exit(f"the benchmark needs Groovy in {GROOVY_LIBRARY}: install Debian's groovy package")
    jvms = [(8, "parallel"), (8, "g1")]
    jvms += [(jdk, name) for jdk in (11, 17, 21, 25) for name in jvmlab.collectors(jdk) if name != "epsilon"]
    for jdk, collector in jvms:
        for scenario in dice.sample(["deploy", "redeploy", "leak"], 2):
            args = (str(jar), *map(str, [dice.randrange(1000), *server_arguments(scenario, dice)]))
            yield Case(jdk, collector, scenario, "AppServer", args,
                       changes(dice, (32, 48, 64, 96, 128), (32, 48, 64, 96, 128, 192, 256)))
    for jdk, collector in GROOVY_JVMS:
        args = (str(GROOVY_LIBRARY), str(dice.randint(130, 170)), "80")
        yield Case(jdk, collector, "groovy", "ScriptHost", args, changes(dice, (32, 48, 96), (32, 48, 96, 128)))
    for jdk, collector in jvms:
        args = (str(jar), *map(str, [dice.randrange(1000), *server_arguments("startup", dice)]))
        yield Case(jdk, collector, "startup", "AppServer", args, ())


def record(case: Case, flags: tuple[str, ...], stem: Path) -> Recording:
    """Runs the JVM unless the folder has the run already."""
    recording = Recording(case, flags, stem)
    if not recording.file(".status").exists():
        tags = "gc*,gc+stats=off" if case.collector.startswith(("zgc", "shenandoah")) else "gc*"
        run = jvmlab.run(case.jdk, [*jvmlab.collector_flags(case.collector, case.jdk), *COMMON_FLAGS, *flags],
                         case.args, stem, logging=jvmlab.logging_flags(case.jdk, tags), trace=True, main=case.main,
                         sources=SOURCES, timeout_s=300, check=False)
        if run.status not in (0, jvmlab.OUT_OF_MEMORY) and "OutOfMemoryError" not in run.stdout.read_text():
            sys.exit(f"{stem.name} ended with status {run.status}: see {run.stdout}")
        recording.file(".status").write_text(f"{run.status}\n")
    return recording


def tight_cap(log: Path) -> str:
    """A cap 30% below the metaspace that was in use at the exit."""
    used_kb = int(re.findall(r"Metaspace +used (\d+)K", log.read_text())[-1])
    return f"-XX:MaxMetaspaceSize={round(0.7 * used_kb / 1024)}m"


def recordings(work: Path, seed: int) -> Iterator[tuple[Recording, list[Recording]]]:
    """Each case's first run, and its reruns."""
    for case in cases(seed):
        stem = work / f"seed-{seed}" / f"jdk{case.jdk}-{case.collector}-{case.scenario}"
        first = record(case, (), stem)
        tried = list(case.changes)
        if case.scenario in ("deploy", "startup"):
            tried.append((tight_cap(first.file(".log")),))
        yield first, [record(case, flags, Path(f"{stem}-{number}")) for number, flags in enumerate(tried, 1)]


def keep(runs: Iterable[tuple[Recording, Recording]], folder: Path) -> None:
    """Writes the fixtures of tests/unit/test_metaspace_recorded.c, from pairs of a run and its case's first run."""
    folder.mkdir(exist_ok=True)
    rows = ["name\tfirst run\tflags\toutcome\tmetadata GCs\tpeak committed K\tthresholds by GC id"]
    for run, first in runs:
        for each in (run, first):
            (folder / f"{each.stem.name}.log.xz").write_bytes(lzma.compress(each.file(".log").read_bytes()))
        thresholds = " ".join(f"{gc_id}={size}" for gc_id, size in run.thresholds().items())
        rows.append("\t".join([run.stem.name, first.stem.name, " ".join([*COMMON_FLAGS, *run.flags]),
                               "dies" if run.died else "survives", str(run.metadata_gcs()), str(run.peak_kb()),
                               thresholds or "-"]))
    (folder / "truth.tsv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    keep(((run, first) for first, reruns in recordings(DEFAULT_WORK / "metaspace", int(sys.argv[1]))
          for run in (first, *reruns) if run.stem.name in sys.argv[2:]), FIXTURES / "reruns")
