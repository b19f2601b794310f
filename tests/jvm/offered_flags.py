"""Checks that need no problem: the flags that rules can print start the JVM, and a healthy run gets no advice."""

import json
import re
import subprocess
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

import jvmlab
from scenario import Failure, analyze, flag_name

_SHORT_FORMS = {"-Xmx": "MaxHeapSize", "-Xms": "InitialHeapSize", "-Xmn": "Xmn"}


def shown_rules(gcwhy: Path) -> list[Any]:
    def rules(*arguments: str) -> Any:
        done = subprocess.run([gcwhy, "rules", *arguments, "--format", "json"], stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)["rules"]
    return [rules("show", rule["id"])[0] for rule in rules("list")]


def _needs_gigabytes(option: str) -> bool:
    size = re.fullmatch(r"-Xm[sn](\d+)([mg])", option)
    return size is not None and (size[2] == "g" or int(size[1]) >= 1024)


def printable_options(rules: list[Any]) -> list[list[str]]:
    """For each flag that a rule can print, the values that the rules' examples show."""
    options: dict[str, set[str]] = defaultdict(set)
    for rule in rules:
        for example in rule["examples"]:
            for option in example.get("flags") or []:
                if not _needs_gigabytes(option):
                    options[_SHORT_FORMS.get(flag_name(option), flag_name(option))].add(option)
    lacking = {name for rule in rules for name in rule["flag_names"]} - set(options)
    if lacking:
        raise Failure(f"no example shows a value for {', '.join(sorted(lacking))}")
    return [sorted(values) for values in options.values()]


def healthy_run(jdk: int, collector: str, folder: Path) -> jvmlab.Run:
    flags = [*jvmlab.collector_flags(collector, jdk), "-Xms512m", "-Xmx512m"]
    total = "total=100" if collector == "epsilon" else "total=600"
    return jvmlab.run(jdk, flags, ["healthy", total, "seconds=2"], folder / "healthy")


def check_healthy(gcwhy: Path, jdk: int, collector: str, folder: Path) -> str:
    report = analyze(gcwhy, healthy_run(jdk, collector, folder).log)
    raised = [finding["id"] for finding in report["findings"] if finding["severity"] != "info"]
    if raised or report["recommended_flags"] or report["remove_flags"]:
        raise Failure(f"it got {' '.join(raised + report['recommended_flags'] + report['remove_flags'])}")
    return "no warning, no flags"


def check_offered(gcwhy: Path, rules: list[Any], jdk: int, collector: str, folder: Path) -> str:
    """A rule that always fires asks for all the flags at once, and the JVM must take those that gcwhy then prints."""
    selecting = jvmlab.collector_flags(collector, jdk)
    log = jvmlab.run(jdk, [*selecting, "-Xmx256m"], ["system-gc", "gcs=1"], folder / "any").log
    (folder / "rules").mkdir(exist_ok=True)
    offered: set[str] = set()
    for batch in zip_longest(*printable_options(rules)):
        rule = {"id": "all-flags", "title": "All flags", "when": "true", "severity": "critical", "message": "All.",
                "flags": [option for option in batch if option]}
        (folder / "rules" / "all.yaml").write_text(json.dumps({"version": 1, "rules": [rule]}))
        line = analyze(gcwhy, log, "--rules", folder / "rules", "--memory", "128g")["recommended_flags"]
        started = subprocess.run([jvmlab.tool(jdk, "java"), *selecting, *line, "-version"], cwd=folder,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if started.returncode != 0 or "Ignoring option" in started.stdout:
            raise Failure(f"java {' '.join(line)} -version: {started.stdout.strip()[:300]}")
        offered.update(line)
    if not offered:
        raise Failure("no flag was offered")
    return f"{len(offered)} options start the JVM"
