"""Times whole processes: CPU time, wall time and peak memory. Standard library only."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    """Medians over the runs, in seconds, and the largest resident size in any of them."""

    cpu: float
    wall: float
    # A child starts as a copy of this process, so keep this one small: it is the floor.
    peak_mb: float


def measure(command: Sequence[str | Path], runs: int = 5) -> Timing:
    """Runs the command, discarding its output, and raises if it fails."""
    timings = [_once(command) for _ in range(runs)]
    return Timing(
        cpu=statistics.median(timing.cpu for timing in timings),
        wall=statistics.median(timing.wall for timing in timings),
        peak_mb=max(timing.peak_mb for timing in timings),
    )


def _once(command: Sequence[str | Path]) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        complaints = process.stderr.read() if process.stderr else b""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    wall = time.perf_counter() - start
    if process.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))}: {complaints.decode(errors='replace')}")
    return Timing(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)
