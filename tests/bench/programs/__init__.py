"""Real programs under fixed work, for the benchmarks.

    import programs
    run = programs.run(programs.BY_NAME["tomcat"], 21, ["-XX:+UseG1GC", "-Xmx200m"], programs.Scale(work=4))
    run.log, run.outcome, run.peak_resident_bytes, run.truth.pause_total_ms
"""

from .catalog import BY_NAME, PROGRAMS, SET_ASIDE, TUNING, Program, Scale, arguments, install
from .runs import QUICK_JIT, Bench, Run, recorded, run
from .truth import Truth, read_truth

__all__ = ["BY_NAME", "PROGRAMS", "QUICK_JIT", "SET_ASIDE", "TUNING", "Bench", "Program", "Run", "Scale", "Truth",
           "arguments", "install", "read_truth", "recorded", "run"]
