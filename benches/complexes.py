"""Times DockQ beside the DockQ program, and the chain mapping as ragged copies are added.

usage: complexes.py DATA --dockq FOLDER
"""

import argparse
import csv
import math
import os
import random
import sys
import tempfile
from pathlib import Path

from timing import measure

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target/release/marginal"
RANK = [str(BINARY), "rank", "--threads", "1", "--ranker", "physics"]
NAMES = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"


def dockq(data: Path, peer: Path) -> None:
    """CPU time for the first model of each target, each program starting anew for each."""
    with (data / "complexes/labels.tsv").open() as labels:
        rows = {row["target"]: row for row in csv.DictReader(labels, delimiter="\t")}
    os.environ["PYTHONPATH"] = str(peer)
    ours = theirs = 0.0
    for folder in sorted((data / "complexes/full-atom").iterdir()):
        model, native = folder / rows[folder.name]["file"], folder / "native.pdb.gz"
        ours += measure([*RANK, model, "--native", native]).cpu
        theirs += measure(
            [sys.executable, peer / "bin/DockQ", model, native, "--n_cpu", "1"], 1
        ).cpu
    print(f"scoring and DockQ, one model of each target: {ours:.3f} s")
    print(f"the DockQ program: {theirs:.2f} s, {theirs / ours:.0f} times as long")


def ring(copies: int, generator: random.Random) -> str:
    """Ubiquitins in a circle, each without a different loop."""
    lines = (ROOT / "examples/ranking/ubiquitin/native.pdb").read_text().splitlines()[:-1]
    text, radius = [], 6.0 * copies
    for k in range(copies):
        sin, cos = math.sin(k * math.tau / copies), math.cos(k * math.tau / copies)
        gap = generator.randrange(5, 60)
        for line in lines:
            x, y = float(line[30:38]) + radius, float(line[38:46])
            if not gap <= int(line[22:26]) < gap + 3 + k % 5:
                place = f"{x * cos - y * sin:8.3f}{x * sin + y * cos:8.3f}"
                text.append(f"{line[:21]}{NAMES[k]}{line[22:30]}{place}{line[46:]}\n")
    return "".join(text)


def mapping() -> None:
    generator = random.Random(1)
    for copies in (6, 60):
        with tempfile.TemporaryDirectory() as scratch:
            native, *models = (Path(scratch, f"{k}.pdb") for k in range(6))
            for file in (native, *models):
                file.write_text(ring(copies, generator))
            inferring = measure([BINARY, "sequence", "--threads", "1", *models], runs=3).cpu
            whole = measure([*RANK, *models, "--native", native, "--pool"], runs=3).cpu
        print(f"5 models of {copies} ragged copies: target {inferring:.3f} s, all {whole:.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dockq", type=Path, required=True, help="where pip put the program")
    arguments = parser.parse_args()
    dockq(arguments.data, arguments.dockq)
    mapping()
