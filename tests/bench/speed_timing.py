"""Times whole processes side by side, with their output going to a pipe."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass

Command = tuple[str, ...]

MIN_ROUNDS, MAX_ROUNDS = 3, 60
ENVIRONMENT = {**os.environ, "LC_ALL": "C"}  # grep at its fastest
GATE_FAILED = 1


@dataclass(frozen=True)
class Timing:
    wall_s: float
    cpu_s: float
    peak_bytes: int


class CommandFailed(Exception):
    pass


def run_once(command: Command) -> tuple[float, float, str]:
    """Wall time, CPU time and standard error."""
    sink = bytearray(1 << 20)
    reader, writer = os.pipe()
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        pid = os.posix_spawnp(command[0], command, ENVIRONMENT, file_actions=[
            (os.POSIX_SPAWN_DUP2, writer, 1), (os.POSIX_SPAWN_DUP2, errors.fileno(), 2)])
        os.close(writer)
        while os.readv(reader, [sink]):
            pass
        _, status, usage = os.wait4(pid, 0)
        wall_s = time.perf_counter() - start
        os.close(reader)
        errors.seek(0)
        message = errors.read().decode(errors="replace")
    if os.waitstatus_to_exitcode(status) not in (0, GATE_FAILED):
        raise CommandFailed(f"{' '.join(command)}: {message.strip()[:300]}")
    return wall_s, usage.ru_utime + usage.ru_stime, message


def measure(commands: Iterable[Command], budget_s: float) -> dict[Command, Timing | CommandFailed]:
    """Medians of interleaved runs: as many rounds as fit the budget, within limits, after one to warm the cache.

    That first round gives the peak memory. It goes through GNU time, as a child of Python inherits Python's peak.
    """
    results: dict[Command, Timing | CommandFailed] = {}
    peaks: dict[Command, int] = {}
    round_s = 1e-9
    for command in dict.fromkeys(commands):
        try:
            wall_s, _, message = run_once(("time", "--quiet", "--format=%M", *command))
            peaks[command] = int(message.split()[-1]) * 1024
            round_s += wall_s
        except CommandFailed as failure:
            results[command] = failure
    rounds = max(MIN_ROUNDS, min(MAX_ROUNDS, int(budget_s / round_s)))
    samples = [{command: run_once(command) for command in peaks} for _ in range(rounds)]
    for command, peak_bytes in peaks.items():
        results[command] = Timing(statistics.median(sample[command][0] for sample in samples),
                                  statistics.median(sample[command][1] for sample in samples), peak_bytes)
    return results


def output(command: Command, piped_from: str | None = None) -> bytes:
    """What the command prints, perhaps with a file piped into it."""
    if piped_from:
        command = ("sh", "-c", 'cat "$0" | "$@"', piped_from, *command)
    done = subprocess.run(command, capture_output=True, env=ENVIRONMENT)
    if done.returncode not in (0, GATE_FAILED) or not done.stdout:
        raise CommandFailed(f"{' '.join(command)}: {done.stderr.decode(errors='replace').strip()[:300]}")
    return done.stdout
