"""Runs a program once for each JDK, set of flags and scale, and keeps the result on disk.

If GCWHY_JVM_WRAPPER is set, such as to `nice -n -15`, each JVM is started through that command.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .catalog import DRIVERS, SET_ASIDE, TIME, Program, Scale, arguments
from .truth import Truth, read_truth

import jvmlab  # catalog has put its folder on the path

# In a run of seconds the optimizing compiler never rests. It would take a core from the collector, which it does not
# do in a warm JVM.
QUICK_JIT = "-XX:TieredStopAtLevel=1"
_OUT_OF_MEMORY = 3  # the exit status under -XX:+ExitOnOutOfMemoryError
_TIMED_OUT = (124, 137)

Outcome = Literal["survives", "dies", "timed-out"]


@dataclass(frozen=True)
class Run:
    log: Path
    output: Path  # standard output and standard error
    flags: tuple[str, ...]
    outcome: Outcome  # `dies` is an OutOfMemoryError, or flags that the JVM refuses
    wall_s: float
    peak_resident_bytes: int

    @functools.cached_property
    def truth(self) -> Truth:
        return read_truth(self.log.read_text())


def _stem(program: Program, jdk: int, flags: Sequence[str], scale: Scale, repeat: int) -> Path:
    """The name is for people to read. The digest at its end tells runs apart, and changes with the driver."""
    job = f"{float(scale.work)} {float(scale.live)} {repeat} {' '.join(flags)}"
    sources = program.driver.read_bytes() + (DRIVERS / "Load.java").read_bytes()
    words = [re.sub(r"-XX:\+?(Use)?|[^\w.=]", "", flag) for flag in flags if flag != QUICK_JIT]
    if scale != Scale():
        words.append(f"work{scale.work:g}-live{scale.live:g}")
    name = "-".join([f"jdk{jdk}", *words])[:180] + "-" + hashlib.sha256(sources + job.encode()).hexdigest()[:8]
    return jvmlab.CACHE / "programs" / ("set-aside" if program in SET_ASIDE else "tuning") / program.name / name


def recorded(program: Program, jdk: int, flags: Sequence[str], scale: Scale = Scale(), repeat: int = 0) -> Run | None:
    """The run, if it has been made already."""
    stem = _stem(program, jdk, flags, scale, repeat)
    if not Path(f"{stem}.json").exists():
        return None
    facts = json.loads(Path(f"{stem}.json").read_text())
    return Run(Path(f"{stem}.log"), Path(f"{stem}.out"), tuple(flags), facts["outcome"], facts["wall_s"],
               facts["peak_resident_bytes"])


def _outcome(status: int, output: str) -> Outcome:
    if status == 0:
        return "survives"
    if status in _TIMED_OUT:
        return "timed-out"
    if status == _OUT_OF_MEMORY or re.search("OutOfMemoryError|during initialization|not create the Java", output):
        return "dies"
    raise RuntimeError(f"the program failed with status {status}:\n{output[-2000:]}")


def run(program: Program, jdk: int, flags: Sequence[str], scale: Scale = Scale(), repeat: int = 0) -> Run:
    """Another value of `repeat` gives another run of the same job. A run that thrashes is ended as `timed-out`.

    A flag such as `-Xlog:gc+age=trace:file=gc.log` adds to the log.
    """
    if found := recorded(program, jdk, flags, scale, repeat):
        return found
    stem = _stem(program, jdk, flags, scale, repeat)
    stem.parent.mkdir(parents=True, exist_ok=True)
    limit_s = (15 + program.live_mb / 40) * max(scale.work, scale.live, 1)
    with tempfile.TemporaryDirectory() as folder:
        usage, log = Path(folder) / "usage", Path(folder) / "gc.log"
        log.touch()
        logging = [flag.replace("{log}", log.name) for flag in jvmlab.logging_flags(jdk)]
        jvm = subprocess.run([*shlex.split(os.environ.get("GCWHY_JVM_WRAPPER", "")),
                              str(TIME), "--quiet", "--format=%e %M", f"--output={usage}",
                              "timeout", "--foreground", "--signal=KILL", str(limit_s), str(jvmlab.tool(jdk, "java")),
                              *logging, "-XX:+ExitOnOutOfMemoryError", *flags, *arguments(program, scale)],
                             cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        outcome = _outcome(jvm.returncode, jvm.stdout)
        wall_s, resident_kb = usage.read_text().split()
        Path(f"{stem}.log").write_bytes(log.read_bytes())
    Path(f"{stem}.out").write_text(jvm.stdout)
    Path(f"{stem}.json").write_text(json.dumps({"jdk": jdk, "flags": list(flags), "outcome": outcome,
                                                "wall_s": float(wall_s),
                                                "peak_resident_bytes": int(resident_kb) * 1024}))
    return run(program, jdk, flags, scale, repeat)


@dataclass(frozen=True)
class Bench:
    """The programs to score on. Unless it may run them, a run that is not on disk is left out."""

    programs: Sequence[Program]
    may_run: bool = True

    def run(self, program: Program, jdk: int, flags: Sequence[str], scale: Scale = Scale(),
            repeat: int = 0) -> Run | None:
        return (run if self.may_run else recorded)(program, jdk, flags, scale, repeat)
