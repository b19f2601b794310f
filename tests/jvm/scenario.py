"""Provokes one rule on a real JVM, then runs the JVM again with the flags that the rule printed."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jvmlab

RECIPES = Path(__file__).resolve().parent / "recipes"
MODERN = (8, 11, 17, 21, 25)


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Scenario:
    rule: str
    collector: str
    flags: str
    program: str  # the workload's arguments, or "Recipes." and a method
    # What the printed flags must do: "gone" (the rule is quiet), a metric that must fall by a quarter or more, a
    # metric and "=0", or "starts" (no effect can be seen here). None: the rule gives advice in words only.
    cure: str | None = None
    jdks: Sequence[int] = MODERN
    variant: str = ""
    lowered: Mapping[str, str] = field(default_factory=dict)  # thresholds: "name" if shared, else "rule.name"
    tells_flags: bool = False  # gcwhy gets --flags; otherwise it has only the log
    options: str = ""  # for gcwhy
    tags: str = "gc*"
    legacy_logging: str = ""
    on_stdout: bool = False  # the log is mixed with the program's output, which has the OutOfMemoryError
    shares_one_cpu: bool = False  # with a busy process
    on_request: str = ""  # why it runs only when it is named in full

    @property
    def name(self) -> str:
        return f"{self.rule}:{self.variant}" if self.variant else self.rule

    def runs_on(self, jdk: int) -> bool:
        return jdk in self.jdks and self.collector_on(jdk) in jvmlab.collectors(jdk)

    def collector_on(self, jdk: int) -> str:
        return "zgc-gen" if self.collector == "zgc" and jdk >= 25 else self.collector


def analyze(gcwhy: Path, *arguments: str | Path) -> Any:
    done = subprocess.run([gcwhy, "--format", "json", *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"gcwhy ended with {done.returncode}: {done.stderr.strip()}")
    return json.loads(done.stdout)["runs"][0]


def _with_symptoms(findings: list[Any]) -> Iterator[Any]:
    for finding in findings:
        yield finding
        yield from _with_symptoms(finding["symptoms"])


def fired(report: Any) -> set[str]:
    return {finding["id"] for finding in _with_symptoms(report["findings"])}


def flag_name(option: str) -> str:
    return re.sub(r"^-XX:[+-]?|=.*|(?<=^-Xm.).*", "", option)


def applied(flags: Sequence[str], report: Any) -> list[str]:
    """The command line as a user would change it."""
    dropped = {flag_name(option) for option in report["remove_flags"] + report["recommended_flags"]}
    return [*(flag for flag in flags if flag_name(flag) not in dropped), *report["recommended_flags"]]


def _rule_file(thresholds: Mapping[str, str]) -> dict[str, object]:
    by_rule: dict[str, dict[str, str]] = {"": {}}
    for key, value in thresholds.items():
        rule, _, name = key.rpartition(".")
        by_rule.setdefault(rule, {})[name] = value
    return {"version": 1, "thresholds": by_rule.pop(""),
            "rules": [{"id": rule, "thresholds": own} for rule, own in by_rule.items()]}


@contextmanager
def _one_busy_cpu() -> Iterator[None]:
    """Confines the processes that start meanwhile to one CPU, beside a rival."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
        try:
            yield
        finally:
            rival.kill()
            os.sched_setaffinity(0, allowed)


@dataclass(frozen=True)
class Trial:
    scenario: Scenario
    jdk: int
    gcwhy: Path
    folder: Path

    def run_jvm(self, name: str, flags: Sequence[str]) -> jvmlab.Run:
        scenario = self.scenario
        logging = jvmlab.logging_flags(self.jdk, scenario.tags)
        if scenario.on_stdout:
            logging = ["-XX:+PrintGCDetails", "-XX:+PrintGCTimeStamps"] if self.jdk <= 8 else [f"-Xlog:{scenario.tags}"]
        if self.jdk <= 8:
            logging += scenario.legacy_logging.split()
        main, _, method = scenario.program.partition(".")
        is_recipe = main == "Recipes"
        with _one_busy_cpu() if scenario.shares_one_cpu else nullcontext():
            run = jvmlab.run(self.jdk, flags, [method] if is_recipe else scenario.program.split(), self.folder / name,
                             logging=logging, main=main if is_recipe else "Workload",
                             sources=RECIPES if is_recipe else jvmlab.WORKLOAD, timeout_s=900, check=False)
        if run.status not in (0, jvmlab.OUT_OF_MEMORY):
            raise Failure(f"java {' '.join(flags)} ended with {run.status}: {run.stdout.read_text()[-300:].strip()}")
        return run

    def report(self, run: jvmlab.Run, flags: Sequence[str], ignored: Sequence[str] = ()) -> Any:
        scenario = self.scenario
        rules = self.folder / "rules"
        rules.mkdir(exist_ok=True)
        (rules / "lowered.yaml").write_text(json.dumps(_rule_file(scenario.lowered)))
        return analyze(self.gcwhy, run.stdout if scenario.on_stdout else run.log, "--rules", rules,
                       *scenario.options.split(), *(["--flags", " ".join(flags)] if scenario.tells_flags else []),
                       *(f"--ignore={rule}" for rule in ignored))

    def check(self) -> str:
        """Returns what was seen, or raises Failure."""
        scenario = self.scenario
        flags = [*jvmlab.collector_flags(scenario.collector_on(self.jdk), self.jdk), *scenario.flags.split()]
        first = self.run_jvm("before", flags)
        found = fired(self.report(first, flags))
        if scenario.rule not in found:
            raise Failure(f"it did not fire; these did: {', '.join(sorted(found)) or 'none'}")

        # Without the other findings, the line holds this rule's flags alone.
        before = self.report(first, flags, sorted(found - {scenario.rule}))
        changes = " ".join([*before["recommended_flags"], *(f"no {flag}" for flag in before["remove_flags"])])
        if scenario.cure is None and not changes:
            return "fires"
        if not changes:
            raise Failure("it printed no flags")
        flags = applied(flags, before)
        second = self.run_jvm("after", flags)
        if second.status != 0 and (scenario.cure or first.status == 0):
            raise Failure(f"the JVM ran out of memory with {changes}")
        return f"{changes}: {self.judge_cure(before, self.report(second, flags), changes)}"

    def judge_cure(self, before: Any, after: Any, changes: str) -> str:
        cure = self.scenario.cure or "starts"
        if cure == "starts":
            return cure
        if cure == "gone":
            if self.scenario.rule in fired(after):
                raise Failure(f"it still fires with {changes}")
            return cure
        metric = cure.removesuffix("=0")
        was, now = before["metrics"][metric], after["metrics"][metric]
        if not was or now is None or now > (0.75 * was if metric == cure else 0):
            raise Failure(f"{metric} went from {was} to {now} with {changes}")
        return f"{metric} {was:.0f} -> {now:.0f}"
