"""Logs that are made to a plan, so that a test knows what is in them."""
import random
from datetime import datetime, timedelta
from pathlib import Path

BEGINNING = datetime(2027, 1, 2, 10, 0, 0)
FREEZE_FROM_S, FREEZE_GCS = 1000, 15


def line(end_ms: int, gc_id: int, words: str) -> str:
    """The wall clock gains a second in every thousand."""
    date = (BEGINNING + timedelta(milliseconds=end_ms + end_ms // 1000)).isoformat(timespec="milliseconds")
    return f"[{date}+0100][{end_ms / 1000:.3f}s][info][gc] GC({gc_id}) Pause {words}\n"


def write_crowded(path: Path, young_gcs: int) -> None:
    """G1 with a young GC of 1 to 20 ms every 200 ms. Right after every 1000th comes a Full GC of 100 ms and as many
    tens as came before it, and after GC 2500 a Remark of 400 ms. At 1000 s it freezes in Full GCs of 3 s each."""
    chance, lines, end_ms = random.Random(1), ["[0.001s][info][gc] Using G1\n"], 0

    def pause(gap_ms: int, ms: float, words: str) -> None:
        nonlocal end_ms
        end_ms += gap_ms
        lines.append(line(end_ms, len(lines) - 1, f"{words} {ms:.3f}ms"))

    for count in range(1, young_gcs + 1):
        pause(200, chance.uniform(1, 20),
              f"Young (Normal) (G1 Evacuation Pause) {chance.randint(300, 400)}M->{chance.randint(100, 120)}M(512M)")
        if count % 1000 == 0:
            pause(200 + count // 100, 100 + count // 100, "Full (System.gc()) 121M->40M(512M)")
        if count == 2500:
            pause(400, 400, "Remark 222M->211M(512M)")
        if end_ms - 200 < FREEZE_FROM_S * 1000 <= end_ms:
            for _ in range(FREEZE_GCS):
                pause(3001, 3000, "Full (G1 Compaction Pause) 510M->505M(512M)")
    path.write_text("".join(lines))


def write_leak(path: Path) -> None:
    """Serial, with a heap of 1000M that holds 100M and one more each minute, for 200 minutes."""
    path.write_text("[0.001s][info][gc] Using Serial\n" + "".join(
        line(minute * 60_000, minute - 1, f"Full (Allocation Failure) 900M->{100 + minute}M(1000M) 50.000ms")
        for minute in range(1, 201)))
