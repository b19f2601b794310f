"""What the sections of the accuracy benchmark share: asking gcwhy, applying its flags, and printing scores."""

import json
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_LONG_NAMES = {"Xmx": "MaxHeapSize", "Xms": "InitialHeapSize", "NewSize": "Xmn", "MaxNewSize": "Xmn"}


def ask(gcwhy: Path, command: str, log: Path, *arguments: str) -> Any:
    """The log's run, as gcwhy prints it in JSON."""
    answer = subprocess.run([gcwhy, command, "--format", "json", log, *arguments], check=True, stdout=subprocess.PIPE)
    return json.loads(answer.stdout)["runs"][0]


def flag_name(flag: str) -> str:
    """One name for all the spellings and values of a flag."""
    name = re.sub(r"^-XX:[+-]?|=.*|^-|(?<=Xm[xsn])\d.*", "", flag)
    return _LONG_NAMES.get(name, name)


def followed(flags: Sequence[str], run: Any) -> list[str]:
    """The command line of someone who does just what gcwhy printed."""
    removed = [*run["remove_flags"], *run.get("size", {}).get("removed_flags", [])]
    gone = {flag_name(flag) for flag in [*removed, *run["recommended_flags"]]}
    return [*(flag for flag in flags if flag_name(flag) not in gone), *run["recommended_flags"]]


@dataclass(frozen=True)
class Share:
    hits: int
    count: int

    def __str__(self) -> str:
        return f"{self.hits} of {self.count} ({100 * self.hits // self.count}%)" if self.count else "-"

    def reaches(self, percent: int) -> bool:
        return self.count > 0 and 100 * self.hits >= percent * self.count


def share(results: Iterable[bool]) -> Share:
    listed = list(results)
    return Share(sum(listed), len(listed))


def table(header: str, rows: Sequence[Sequence[object]]) -> str:
    lines: list[Sequence[object]] = [header.split("|"), ["---"] * (header.count("|") + 1), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


@dataclass(frozen=True)
class Target:
    title: str
    wanted: str
    measured: object
    met: bool


def at_least(title: str, percent: int, measured: Share) -> Target:
    return Target(title, "all" if percent == 100 else f"{percent}%", measured, measured.reaches(percent))


def verdict(details: str, targets: Sequence[Target]) -> tuple[str, bool]:
    """A section's Markdown, and whether its targets are met."""
    rows = [[target.title, target.wanted, target.measured, "yes" if target.met else "**no**"] for target in targets]
    return f"{table('|Target|Measured|Met', rows)}\n{details}", all(target.met for target in targets)
