"""Why each Full GC really ran, from the JVM's debug logging, which gcwhy is never shown.

JDK 8 has no such logging in a product build, so there the truth is its own markers and how the run was built.
"""

import re
from dataclasses import dataclass

DEBUG_TAGS = "gc=trace,ergo=trace,gc+ergo=trace,gc+ergo+heap=debug,gc+promotion=trace,gc+start,gc+heap"
NO_ROOM_FOR_PROMOTION = frozenset({"promotion-forecast", "old-full"})
NO_FREE_REGION = frozenset({"allocation-outran-gc", "old-full"})
CROWDED_SHARE = 0.8

_REQUESTED = {
    "System.gc()": "explicit",
    "Diagnostic Command": "tool",
    "Metadata GC Threshold": "metaspace-threshold",  # no run of the benchmark has a cap
}
_FULL_END = re.compile(r"^.*Pause Full(?: \((.*)\))? \d+M->(\d+)M\((\d+)M\) [\d.]+ms$", re.MULTILINE)
_YOUNG_END = re.compile(r"^.*Pause Young.*ms$", re.MULTILINE)
_LEGACY_START = re.compile(r"^(?=[\d.]+: \[(?:Full GC|GC(?! concurrent)))", re.MULTILINE)


@dataclass(frozen=True)
class Truth:
    reasons: frozenset[str]  # each of them is a true thing to say
    forecast_bytes: int | None = None

    def rules_out(self, reason: str) -> bool:
        """`no-room` says only that the heap forced it."""
        if reason == "no-room":
            return bool(self.reasons & set(_REQUESTED.values()))
        return reason != "unexplained" and reason not in self.reasons


@dataclass(frozen=True)
class Build:
    """What a run allows by its construction."""

    collector: str
    grows: bool
    large_objects: bool


def _last(pattern: str, text: str) -> re.Match[str] | None:
    return next(reversed(list(re.finditer(pattern, text))), None)


def _serial(lines: str, build: Build) -> Truth:
    """For CMS too. Whatever makes it fall back during a cycle is a concurrent mode failure as well."""
    in_cycle = {"concurrent-mode-failure"} if "Concurrent mode failure" in lines else set()
    if "Promotion failed" in lines:
        return Truth(frozenset({"promotion-failure"} | in_cycle))
    if "_capacity_at_prologue" in lines:
        return Truth(frozenset({"heap-growth"}))
    if "because free()" in lines:  # tested first, so it hides an expansion
        return Truth(frozenset({"old-full", *(["heap-growth"] if build.grows else [])}))
    test = re.search(r"promo attempt is not safe: available\(\d+\) < av_promo\((\d+)\), max_promo\((\d+)\)", lines)
    if test:
        return Truth(NO_ROOM_FOR_PROMOTION | in_cycle, min(int(test[1]), int(test[2])))
    if "partial may fail" in lines or "not safe" in lines:
        return Truth(NO_ROOM_FOR_PROMOTION | in_cycle)
    return Truth(frozenset({"large-allocation"} | in_cycle))


def _parallel(lines: str, build: Build) -> Truth:
    if "Promotion failed" in lines:
        return Truth(frozenset({"promotion-failure"}))
    test = _last(r"(Skip\w* scavenge|(?<!No )[Ff]ull after scavenge).*padded_average_promoted (\d+)", lines)
    if test is None:
        return Truth(frozenset({"large-allocation"}))
    young = _last(r"PSYoungGen: (\d+)K", lines)
    most = int(young[1]) * 1024 if young and test[1].startswith("Skip") else int(test[2])
    return Truth(NO_ROOM_FOR_PROMOTION | ({"heap-growth"} if build.grows else set()), min(int(test[2]), most))


def _g1(lines: str) -> Truth | None:
    request = _last(r"\(allocation request failed\)\. Allocation request: (\d+)B", lines)
    if request is None:
        return None
    if int(request[1]) >= 512 * 1024:  # half a region in heaps as small as these
        return Truth(frozenset({"humongous-allocation"}))
    failed = "To-space exhausted" in lines or "Evacuation Failure" in lines
    return Truth(NO_FREE_REGION | ({"evacuation-failure"} if failed else set()))


def _since_last_quiet_pause(lines: str) -> str:
    """Keeps the young pause that a Full GC may belong to, and drops those before it."""
    ends = list(_YOUNG_END.finditer(lines))
    return lines[ends[-2].end():] if len(ends) > 1 else lines


def unified_truths(debug_log: str, build: Build) -> list[Truth]:
    truths: list[Truth] = []
    start = 0
    for end in _FULL_END.finditer(debug_log):
        lines = _since_last_quiet_pause(debug_log[start:end.start()])
        start = end.end()
        if end[1] in _REQUESTED:
            truths.append(Truth(frozenset({_REQUESTED[end[1]]})))
            continue
        if build.collector == "shenandoah":
            truth = Truth(frozenset({"degenerated-failed", "allocation-outran-gc"}))
        elif build.collector == "g1":
            truth = _g1(lines) or truths[-1]  # a second attempt for the same request
        else:
            truth = _parallel(lines, build) if build.collector == "parallel" else _serial(lines, build)
        crowded = int(end[2]) >= CROWDED_SHARE * int(end[3])
        truths.append(Truth(truth.reasons | ({"heap-full"} if crowded else set()), truth.forecast_bytes))
    return truths


def _legacy_reasons(record: str, earlier: list[str], build: Build) -> set[str]:
    if "concurrent mode failure" in record:
        return {"concurrent-mode-failure"}
    if "promotion failed" in record or "--[PSYoungGen" in earlier[-1].replace(" ", ""):
        return {"promotion-failure"}
    if build.collector == "g1":
        return {*NO_FREE_REGION, *(["evacuation-failure"] if "to-space" in "".join(earlier) else []),
                *(["humongous-allocation"] if build.large_objects else [])}
    return {*NO_ROOM_FOR_PROMOTION, *(["heap-growth"] if build.grows else []),
            *(["large-allocation"] if build.large_objects else [])}


def legacy_truths(log: str, build: Build) -> list[Truth]:
    truths = []
    records = ["", ""]
    for record in _LEGACY_START.split(log)[1:]:
        if re.search(r"\[Full GC|\[Tenured|\[CMS(?!-)", record):
            asked = {reason for cause, reason in _REQUESTED.items() if f"({cause})" in record}
            heap = re.findall(r"->([\d.]+)[KM]\(([\d.]+)[KM]\)", record.split("[Metaspace")[0])[-1]
            crowded = {"heap-full"} if float(heap[0]) >= CROWDED_SHARE * float(heap[1]) else set()
            truths.append(Truth(frozenset(asked or _legacy_reasons(record, records[-2:], build) | crowded)))
        if not re.match(r"[\d.]+: \[GC (remark|cleanup)", record):  # these copy nothing
            records.append(record)
    return truths
