"""Scores the heap's what-if on real programs: each run predicts its neighbours, which are real reruns."""

import math
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from accuracy_tools import Share, Target, ask, at_least, flag_name, share, table, verdict
from programs import Bench, Program, Run
from programs.ladders import LARGE_MB, SANE_RUNG, Series, long_series_of, series_of, variants_of

REACH = 3  # a run predicts heaps from a third to three times its own
PAUSE_FACTOR = 1.4
WIDEST_RANGE = 2.2
YOUNG_TARGETS = {"G1": (20, 80), "Parallel": (15, 80), "Serial": (10, 90)}  # the error, and the share within it, in %
FAMILIES = {"g1": "G1", "parallel": "Parallel", "serial": "Serial", "zgc": "ZGC", "zgc-gen": "ZGC",
            "shenandoah": "Shenandoah"}
RANGED = {"young_gc_count": "young GCs", "pause_total_ms": "total pause"}
AGE_TABLE = "-Xlog:gc+age=trace:file=gc.log"
AGED_RUNGS = (2, SANE_RUNG, 8)
LACK_OF_ROOM = ("heap_full_gc_count", "growth_full_gc_count", "stall_count", "degenerated_gc_count")


@dataclass(frozen=True)
class Question:
    family: str  # the collector of the rerun
    group: str  # the row that it is scored in
    logged: Run
    rerun: Run
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Answer:
    """A figure that gcwhy declines to give is a miss."""

    question: Question
    whatif: Any

    @property
    def has_figures(self) -> bool:
        """A run that died did only part of the work."""
        return self.question.logged.outcome == self.question.rerun.outcome == "survives"

    def said(self, metric: str, part: str = "predicted") -> float:
        value = (self.whatif.get(metric) or {}).get(part)
        return math.nan if value is None else float(value)

    def true(self, metric: str) -> float:
        return float(getattr(self.question.rerun.truth, metric))

    def young_within(self, percent: int) -> bool:
        return 100 * abs(self.said("young_gc_count") - self.true("young_gc_count")) <= percent * self.true(
            "young_gc_count")

    def factor(self, metric: str) -> float:
        """How many times too high or too low the prediction is."""
        low, high = sorted((self.said(metric), self.true(metric)))
        return 1 if low == high else high / low if low > 0 and high > 0 else math.inf

    def in_range(self, metric: str) -> bool:
        return self.said(metric, "low") <= self.true(metric) <= self.said(metric, "high")

    def range_width(self, metric: str) -> float:
        low, high = self.said(metric, "low"), self.said(metric, "high")
        return 1 if low == high else high / low if low > 0 and high > 0 else math.inf

    @property
    def room_right(self) -> bool:
        counts = [self.said(metric) for metric in LACK_OF_ROOM if not math.isnan(self.said(metric))]
        return bool(counts) and (sum(counts) >= 0.5) == self.question.rerun.truth.lacked_room

    @property
    def definite(self) -> bool:
        return bool(self.whatif["outcome"] != "cannot-tell")

    @property
    def wrong(self) -> bool:
        return self.definite and self.whatif["outcome"] != self.question.rerun.outcome


def is_neighbour(logged_mb: int, heap_mb: int) -> bool:
    return heap_mb != logged_mb and max(heap_mb, logged_mb) <= REACH * min(heap_mb, logged_mb)


def heap_questions(bench: Bench, ladders: Callable[[Program], list[Series]]) -> Iterator[Question]:
    for program in bench.programs:
        for series in ladders(program):
            family, runs = FAMILIES[series.collector], series.runs(bench)
            for logged_mb, logged in runs.items():
                for heap_mb, rerun in runs.items():
                    if is_neighbour(logged_mb, heap_mb):
                        yield Question(family, family, logged, rerun, ("--", *series.heap_flags(heap_mb)))


def flag_questions(bench: Bench) -> Iterator[Question]:
    """Each change is predicted in both directions. gcwhy is told the flags, as a log does not show these."""
    for program in bench.programs:
        for variant in variants_of(program):
            series = variant.series
            usual, changed = (bench.run(program, series.jdk, flags) for flags in (variant.usual, variant.changed))
            if not usual or not changed:
                continue
            for logged, rerun, collector in ((usual, changed, variant.collector), (changed, usual, series.collector)):
                added = [flag for flag in rerun.flags if flag not in logged.flags]
                gone = [f"--without={flag_name(flag)}" for flag in logged.flags if flag not in rerun.flags]
                yield Question(FAMILIES[collector], variant.title, logged, rerun,
                               (f"--flags={' '.join(logged.flags)}", *(["--", *added] if added else gone)))


def age_questions(bench: Bench, folder: Path) -> Iterator[Question]:
    """One run with the age table predicts its neighbours twice: as it is, and with the table's lines taken out."""
    for series in (series for program in bench.programs for series in series_of(program)):
        if series.collector not in ("g1", "serial") or not series.fixed or series.program.live_mb > LARGE_MB:
            continue
        for logged_mb in map(series.heap_mb, AGED_RUNGS):
            if not (aged := bench.run(series.program, series.jdk, [*series.flags(logged_mb), AGE_TABLE])):
                continue
            plain = replace(aged, log=folder / f"{series.program.name}-{aged.log.name}")
            plain.log.write_text("".join(line for line in aged.log.open() if "[gc,age" not in line))
            for heap_mb, rerun in series.runs(bench).items():
                for group, logged in (("without the age table", plain), ("with it", aged)):
                    if is_neighbour(logged_mb, heap_mb):
                        yield Question(FAMILIES[series.collector], group, logged, rerun,
                                       ("--", *series.heap_flags(heap_mb)))


def answered(gcwhy: Path, questions: Iterator[Question]) -> list[Answer]:
    """A run that was ended for thrashing has no true outcome, and is left out."""
    def answer(question: Question) -> Answer:
        return Answer(question, ask(gcwhy, "whatif", question.logged.log, *question.arguments)["whatif"])

    finished = [each for each in questions if "timed-out" not in (each.logged.outcome, each.rerun.outcome)]
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(answer, finished))


class Score:
    def __init__(self, answers: Sequence[Answer]) -> None:
        figures = [each for each in answers if each.has_figures]
        # The pauses of ZGC and Shenandoah are too short to matter, and what they count is cycles.
        stopping = [each for each in figures if each.question.family in YOUNG_TARGETS]
        self.young = share(each.young_within(YOUNG_TARGETS[each.question.family][0]) for each in stopping)
        self.pause = share(each.factor("pause_total_ms") <= PAUSE_FACTOR for each in stopping)
        self.in_range = {metric: share(each.in_range(metric) for each in stopping) for metric in RANGED}
        self.width = {metric: statistics.median([each.range_width(metric) for each in stopping] or [math.nan])
                      for metric in RANGED}
        self.room = share(each.room_right for each in figures)
        self.definite = share(each.definite for each in answers)
        self.not_wrong = share(not each.wrong for each in answers)

    def cells(self) -> list[object]:
        def ranged(inside: Share, width: float) -> str:
            return f"{100 * inside.hits // inside.count}%, {width:.2f}" if inside.count else "-"

        return [self.young, self.pause, *(ranged(self.in_range[metric], self.width[metric]) for metric in RANGED),
                self.room, self.definite, self.not_wrong.count - self.not_wrong.hits]


def scores(answers: Sequence[Answer]) -> dict[str, Score]:
    groups = dict.fromkeys(each.question.group for each in answers)
    return {**{group: Score([each for each in answers if each.question.group == group]) for group in groups},
            "All": Score(answers)}


def details(heading: str, by_group: dict[str, Score]) -> str:
    return table(f"{heading}|Young GCs close|Pause within {PAUSE_FACTOR}|Young range: holds, width"
                 "|Pause range: holds, width|Lack of room right|Outcome definite|Outcome wrong",
                 [[group, *score.cells()] for group, score in by_group.items()])


def targets(by_family: dict[str, Score]) -> Iterator[Target]:
    total = by_family["All"]
    for family, (error_pct, share_pct) in YOUNG_TARGETS.items():
        if family in by_family:
            yield at_least(f"Young GCs within {error_pct}%, {family}", share_pct, by_family[family].young)
    yield at_least(f"Total pause within a factor of {PAUSE_FACTOR}", 80, total.pause)
    for metric, title in RANGED.items():
        yield at_least(f"The range of {title} holds the truth", 90, total.in_range[metric])
        yield Target("Its median high/low", f"at most {WIDEST_RANGE}", f"{total.width[metric]:.2f}",
                     total.width[metric] <= WIDEST_RANGE)
    for family, score in by_family.items():
        if score is not total:
            yield at_least(f"Lack of room, yes or no, {family}", 85, score.room)
    yield at_least("Lives or dies: not wrong", 100, total.not_wrong)
    yield at_least("Lives or dies: definite", 85, total.definite)


def list_misses(answers: Sequence[Answer], most: int) -> None:
    def show(title: str, misses: Sequence[Answer], metrics: Sequence[str]) -> None:
        print(f"\n{title}: {len(misses)}", file=sys.stderr)
        for each in misses[:most]:
            logged, rerun = each.question.logged, each.question.rerun
            print(f"  {logged.log} {' '.join(each.question.arguments)}\n    truly {rerun.outcome}, young "
                  f"{rerun.truth.young_gc_count}, pause {rerun.truth.pause_total_ms:.0f} ms, lacked room "
                  f"{rerun.truth.lacked_room_count} times; said {each.whatif['outcome']}",
                  *(f"{metric} {each.said(metric):g} ({each.said(metric, 'low'):g} to {each.said(metric, 'high'):g})"
                    for metric in metrics if not math.isnan(each.said(metric))), sep=", ", file=sys.stderr)

    figures = [each for each in answers if each.has_figures]
    show("Wrong outcomes", [each for each in answers if each.wrong], ())
    show("Outcomes left open", [each for each in answers if not each.definite], ())
    show("Lack of room misjudged", [each for each in figures if not each.room_right], LACK_OF_ROOM)
    for metric, title in RANGED.items():
        outside = [each for each in figures if each.question.family in YOUNG_TARGETS and not each.in_range(metric)]
        show(f"Outside the range of {title}", sorted(outside, key=lambda each: -each.factor(metric)), [metric])


def repeatability(bench: Bench) -> str:
    """No prediction can be closer to a rerun than the same run is when it is repeated."""
    young, pause = [], []
    for series in (series for program in bench.programs for series in series_of(program)):
        family = FAMILIES[series.collector]
        if family not in YOUNG_TARGETS or series.program.live_mb > LARGE_MB:
            continue
        flags = series.flags(series.heap_mb(SANE_RUNG))
        first, second = (bench.run(series.program, series.jdk, flags, repeat=repeat) for repeat in (0, 1))
        if first and second:
            echo = Answer(Question(family, family, first, second, ()),
                          {metric: {"predicted": getattr(first.truth, metric)} for metric in RANGED})
            young.append(echo.young_within(YOUNG_TARGETS[family][0]))
            pause.append(echo.factor("pause_total_ms") <= PAUSE_FACTOR)
    return f"\nThe same flags run twice: young GCs close in {share(young)}, and the pause in {share(pause)}.\n"


def measure_heaps(gcwhy: Path, bench: Bench, misses: int) -> tuple[str, bool]:
    answers = answered(gcwhy, heap_questions(bench, series_of))
    if misses:
        list_misses(answers, misses)
    by_family = scores(answers)
    return verdict(details("Collector", by_family) + repeatability(bench), list(targets(by_family)))


def measure_few(gcwhy: Path, heading: str, questions: Iterator[Question], misses: int) -> tuple[str, bool]:
    """These reruns are too few for a target, but that no outcome is wrong."""
    answers = answered(gcwhy, questions)
    if misses:
        list_misses(answers, misses)
    return details(heading, scores(answers)), not any(each.wrong for each in answers)


def measure_long(gcwhy: Path, bench: Bench, misses: int) -> tuple[str, bool]:
    return measure_few(gcwhy, "Collector", heap_questions(bench, long_series_of), misses)


def measure_flags(gcwhy: Path, bench: Bench, misses: int) -> tuple[str, bool]:
    return measure_few(gcwhy, "Change", flag_questions(bench), misses)


def measure_ages(gcwhy: Path, bench: Bench, misses: int) -> tuple[str, bool]:
    with tempfile.TemporaryDirectory() as folder:
        return measure_few(gcwhy, "Log", age_questions(bench, Path(folder)), misses)
