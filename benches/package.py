"""What Python adds to scoring a backbone, and what `each` adds to scoring a batch."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import marginal
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
RESIDUES = 150
CALLS = 300
TARGETS = 500


def backbone() -> None:
    """Turn about, so that both meet the same load."""
    native = ROOT / "examples/complex/protease/native.pdb"
    sequence = marginal.sequence(native)[: RESIDUES + 1]
    lines = [line for line in native.read_text().splitlines() if line.startswith("ATOM")]
    points = [[float(line[k : k + 8]) for k in (30, 38, 46)] for line in lines[: 4 * RESIDUES]]
    array = np.array(points).reshape(RESIDUES, 4, 3)
    command = ["cargo", "bench", "--quiet", "--bench", "backbone"]
    in_rust, in_python = [], []
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as rust:
        assert rust.stdin and rust.stdout
        for _ in range(CALLS):
            print(json.dumps([sequence, points]), file=rust.stdin, flush=True)
            in_rust.append(float(rust.stdout.readline()))
            start = time.perf_counter()
            marginal.score(array, sequence, threads=1)
            in_python.append(time.perf_counter() - start)
    ours, theirs = statistics.median(in_python), statistics.median(in_rust)
    print(
        f"{RESIDUES} residues: Rust {theirs * 1e3:.2f} ms, Python {ours * 1e3:.2f} ms, {ours / theirs - 1:+.1%}"
    )


def batch() -> None:
    with tempfile.TemporaryDirectory() as folder:
        targets = [Path(folder, f"T{k}") for k in range(TARGETS)]
        for k, target in enumerate(targets):
            shutil.copytree(
                ROOT / "examples/ranking" / ("crambin", "ubiquitin")[k % 2] / "models", target
            )
        runs: dict[str, Callable[[], object]] = {
            "one call for each": lambda: [marginal.rank(target, threads=1) for target in targets],
            "each, 1 thread": lambda: marginal.rank(folder, each=True, threads=1),
            "each, 2 threads": lambda: marginal.rank(folder, each=True, threads=2),
        }
        for name, run in runs.items():
            wall, cpu = time.perf_counter(), time.process_time()
            run()
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{TARGETS} targets, {name}: {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    backbone()
    batch()
