"""Writes an example complex: a dimer's backbone, and copies with the second chain set askew.

usage: dock.py CHARMM.pdb FOLDER
"""

import math
import random
import sys
from dataclasses import replace
from pathlib import Path

from make import Atom, Point, turned, write

NAMES = {"N": "N", "CA": "CA", "C": "C", "O": "O", "OT1": "O"}
# How far each model's second chain is turned, in degrees, and drawn away, in ångströms.
MOVES = ((15.0, 1.5), (3.0, 0.2), (180.0, 4.0), (45.0, 3.0), (0.0, 25.0))


def read(path: Path, chain: str) -> list[Atom]:
    """CHARMM has chain A as the segment PROA, and histidine as HSD."""
    return [
        Atom(
            f" {NAMES[line[12:16].strip()]:3} {line[17:20]} {chain}{line[22:26]}",
            (float(line[30:38]), float(line[38:46]), float(line[46:54])),
        )
        for line in path.read_text().replace("HSD", "HIS").splitlines()
        if line[72:76] == f"PRO{chain}" and line[12:16].strip() in NAMES
    ]


def centre(atoms: list[Atom]) -> Point:
    x, y, z = (sum(atom.position[k] for atom in atoms) / len(atoms) for k in range(3))
    return x, y, z


def askew(fixed: list[Atom], moving: list[Atom], degrees: float, distance: float) -> list[Atom]:
    """Turned about an axis near the line between the two chains, and drawn away along that."""
    start, end = centre(fixed), centre(moving)
    away = [(e - s) / math.dist(start, end) * distance for s, e in zip(start, end, strict=True)]
    x, y, z = (s + random.gauss(0, 3) for s in start)

    def moved(point: Point) -> Point:
        a, b, c = turned(point, (x, y, z), end, math.radians(degrees))
        return a + away[0], b + away[1], c + away[2]

    return [replace(atom, position=moved(atom.position)) for atom in moving]


def main() -> None:
    entry, folder = map(Path, sys.argv[1:])
    (folder / "models").mkdir(parents=True, exist_ok=True)
    first, second = read(entry, "A"), read(entry, "B")
    write(first + second, folder / "native.pdb")
    random.seed(1)
    for number, move in enumerate(MOVES, 1):
        write(first + askew(first, second, *move), folder / "models" / f"model_{number}.pdb")


if __name__ == "__main__":
    main()
