"""Times `pka predict` on structures beside PROPKA, and on ever larger assemblies.

python3 benches/titration.py DATA --peers target/peers
"""

import argparse
import gzip
import os
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import measure

ROOT = Path(__file__).parents[1]
# Prints the CPU time of the predictions alone: not Python's start, nor the imports.
PROPKA = """
import logging, sys, time
from propka.run import single
logging.disable()
start = time.process_time()
for path in sys.argv[1:]:
    single(path, write_pka=False)
print(time.process_time() - start)
"""


def residues(paths: list[Path]) -> int:
    lines = (line for path in paths for line in path.read_text().splitlines())
    return sum(line.startswith("ATOM") and line[12:17] in (" CA  ", " CA A") for line in lines)


def assembly(folder: Path, copies: int) -> Path:
    """Copies of lysozyme on a grid, close enough to feel one another."""
    text = (ROOT / "examples/pka/4lzt.pdb").read_text()
    atoms = [line for line in text.splitlines() if line.startswith("ATOM")]
    path = folder / f"{copies}-copies.pdb"
    with path.open("w") as file:
        for copy in range(copies):
            chain, first = string.ascii_uppercase[copy % 26], 200 * (copy // 26)
            steps = (copy % 5, copy // 5 % 5, copy // 25)
            for line in atoms:
                place = (float(line[30 + 8 * k : 38 + 8 * k]) + 45 * steps[k] for k in range(3))
                label = f"{chain}{int(line[22:26]) + first:4}    "
                file.write(f"{line[:21]}{label}{''.join(f'{x:8.3f}' for x in place)}{line[54:]}\n")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds natives/full-atom")
    parser.add_argument("--peers", required=True, help="a folder with the package propka")
    parser.add_argument("--binary", default=ROOT / "target/release/marginal")
    options = parser.parse_args()
    predict = [options.binary, "pka", "predict", "--ph", "7", "--format", "csv"]
    environment = {**os.environ, "PYTHONPATH": options.peers}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        crystals = []
        for packed in sorted((options.data / "natives/full-atom").glob("*.pdb.gz"))[::20]:
            crystals.append(folder / packed.stem)
            crystals[-1].write_bytes(gzip.decompress(packed.read_bytes()))
        print(f"{'':24}{'residues':>9}{'CPU ms':>9}{'per 100':>9}{'MB':>6}{'PROPKA ms':>11}  ratio")
        for name, paths, beside in [
            (f"{len(crystals)} crystal structures", crystals, True),
            ("lysozyme", [assembly(folder, 1)], True),
            ("10 copies", [assembly(folder, 10)], True),
            ("100 copies", [assembly(folder, 100)], False),
        ]:
            ours, size = measure([*predict, *paths]), residues(paths)
            line = f"{name:24}{size:9}{ours.cpu * 1e3:9.1f}{ours.cpu * 1e5 / size:9.2f}"
            line += f"{ours.peak_mb:6.0f}"
            if beside:
                command = [sys.executable, "-c", PROPKA, *map(str, paths)]
                theirs = float(subprocess.check_output(command, env=environment))
                line += f"{theirs * 1e3:11.0f}{theirs / ours.cpu:7.0f}"
            print(line)


if __name__ == "__main__":
    main()
