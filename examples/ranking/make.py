"""Writes an example target: a structure's backbone, and copies with their torsions disturbed.

usage: make.py ENTRY.pdb FOLDER
"""

import math
import random
import sys
from dataclasses import dataclass, replace
from pathlib import Path

Point = tuple[float, float, float]
BACKBONE = ("N", "CA", "C", "O")
# The spread of the changes to phi and psi in each model, in degrees.
SPREADS = (4.0, 1.0, 12.0, 2.0, 7.0)


@dataclass(frozen=True)
class Atom:
    label: str  # Columns 13 to 26 of its record: name, residue, chain and number.
    position: Point

    @property
    def name(self) -> str:
        return self.label[:4].strip()


def read(path: Path) -> list[Atom]:
    return [
        Atom(
            f"{line[12:16]} {line[17:26]}",
            (float(line[30:38]), float(line[38:46]), float(line[46:54])),
        )
        for line in path.read_text().splitlines()
        if line.startswith("ATOM") and line[12:16].strip() in BACKBONE and line[16] in " A"
    ]


def write(atoms: list[Atom], path: Path) -> None:
    lines = [
        f"ATOM  {serial:5} {atom.label}    {''.join(f'{x:8.3f}' for x in atom.position)}"
        f"  1.00  0.00           {atom.name[0]}"
        for serial, atom in enumerate(atoms, 1)
    ]
    path.write_text("\n".join([*lines, "END", ""]))


def turned(point: Point, start: Point, end: Point, angle: float) -> Point:
    """Rodrigues' rotation about the line from `start` to `end`."""
    axis = [(e - s) / math.dist(start, end) for s, e in zip(start, end, strict=True)]
    arm = [p - e for p, e in zip(point, end, strict=True)]
    along = sum(a * b for a, b in zip(axis, arm, strict=True)) * (1 - math.cos(angle))
    x, y, z = (
        end[k]
        + arm[k] * math.cos(angle)
        + (axis[k - 2] * arm[k - 1] - axis[k - 1] * arm[k - 2]) * math.sin(angle)
        + axis[k] * along
        for k in range(3)
    )
    return x, y, z


def disturbed(native: list[Atom], spread: float, generator: random.Random) -> list[Atom]:
    atoms = list(native)
    for k in [k for k, atom in enumerate(native) if atom.name in ("N", "CA")]:
        start, end = atoms[k].position, atoms[k + 1].position
        angle = math.radians(generator.gauss(0, spread))
        atoms[k + 2 :] = [
            replace(atom, position=turned(atom.position, start, end, angle))
            for atom in atoms[k + 2 :]
        ]
    return atoms


def main() -> None:
    entry, folder = map(Path, sys.argv[1:])
    (folder / "models").mkdir(parents=True, exist_ok=True)
    native, generator = read(entry), random.Random(1)
    write(native, folder / "native.pdb")
    for number, spread in enumerate(SPREADS, 1):
        write(disturbed(native, spread, generator), folder / "models" / f"model_{number}.pdb")


if __name__ == "__main__":
    main()
