"""What interfaces add to the time of a ranking: python3 benches/interfaces.py DATA [BINARY]

Each complex is timed beside its own chains pulled apart, which have no interface to work on.
"""

import gzip
import string
import sys
import tempfile
from pathlib import Path

from timing import measure

ROOT = Path(__file__).parents[1]
NAMES = string.ascii_letters + string.digits
# Copies of ubiquitin this far apart along x touch, and do not overlap.
SPACING = 24.0
DIMERS = 30

data = Path(sys.argv[1])
binary = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "target/release/marginal"


def atoms(text: str) -> list[str]:
    return [line for line in text.splitlines(keepends=True) if line.startswith("ATOM")]


def shifted(line: str, chain: str, by: float) -> str:
    return f"{line[:21]}{chain}{line[22:30]}{float(line[30:38]) + by:8.3f}{line[38:]}"


def seconds(path: Path, ranker: str) -> float:
    return measure([binary, "rank", path, "--mixed", "--ranker", ranker, "--threads", "1"], 3).cpu


with tempfile.TemporaryDirectory() as scratch:
    bound, apart = Path(scratch, "bound"), Path(scratch, "apart")
    natives = sorted((data / "complexes/test").glob("*/native.pdb.gz"))
    models = (atoms(gzip.decompress(path.read_bytes()).decode()) for path in natives)
    dimers = [lines for lines in models if len({line[21] for line in lines}) == 2][::3][:DIMERS]
    for folder, by in ((bound, 0), (apart, 300)):
        folder.mkdir()
        for k, lines in enumerate(dimers):
            moved = (shifted(line, line[21], by * (line[21] == lines[0][21])) for line in lines)
            (folder / f"{k}.pdb").write_text("".join(moved))
    for ranker in ("physics", "default"):
        added = seconds(bound, ranker) / seconds(apart, ranker) - 1
        print(f"{ranker}: {len(dimers)} dimers take {added:.0%} more than their chains apart")
    monomer = atoms((ROOT / "examples/ranking/ubiquitin/native.pdb").read_text())
    for copies in (6, 60):
        row = Path(scratch, f"{copies}.pdb")
        chains = (shifted(line, NAMES[k], k * SPACING) for k in range(copies) for line in monomer)
        row.write_text("".join(chains))
        print(f"a row of {copies} chains: {1000 * seconds(row, 'default') / copies:.1f} ms a chain")
