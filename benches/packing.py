"""Side-chain accuracy beside FASPR, on the crystal structures that nothing was fitted on.

python3 benches/packing.py DATA [--binary FILE] [--faspr FILE]

Exits 1 unless `pack` is a point above FASPR in chi1, and no worse in chi1+2.
"""

import argparse
import gzip
import hashlib
import math
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

Point = list[float]
# The atoms after N, CA and CB that define chi1 and chi2, and chi2's period in degrees.
CHI = {
    **{name: (("CG", "CD"), 360) for name in ("ARG", "GLN", "GLU", "LYS", "PRO")},
    **{name: (("CG", "CD1"), 180) for name in ("PHE", "TYR")},
    **{name: (("CG", "CD1"), 360) for name in ("LEU", "TRP")},
    "ASN": (("CG", "OD1"), 360),
    "ASP": (("CG", "OD1"), 180),
    "HIS": (("CG", "ND1"), 360),
    "ILE": (("CG1", "CD1"), 360),
    "MET": (("CG", "SD"), 360),
    "CYS": (("SG",), 360),
    "SER": (("OG",), 360),
    "THR": (("OG1",), 360),
    "VAL": (("CG1",), 360),
}


def torsion(points: list[Point]) -> float:
    def cross(a: Point, b: Point) -> Point:
        return [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]

    def dot(a: Point, b: Point) -> float:
        return sum(x * y for x, y in zip(a, b, strict=True))

    first, axis, last = ([points[i + 1][k] - points[i][k] for k in range(3)] for i in range(3))
    sine = math.hypot(*axis) * dot(first, cross(axis, last))
    return math.degrees(math.atan2(sine, dot(cross(first, axis), cross(axis, last))))


def chis(text: str) -> dict[str, list[float]]:
    """By residue name, chain and number."""
    residues: dict[str, dict[str, Point]] = defaultdict(dict)
    for line in text.splitlines():
        if line.startswith("ATOM") and line[17:20] in CHI:
            residues[line[17:26]][line[12:16].strip()] = [
                float(line[k : k + 8]) for k in (30, 38, 46)
            ]
    angles = {}
    for key, atoms in residues.items():
        names = ("N", "CA", "CB", *CHI[key[:3]][0])
        count = next((k for k, name in enumerate(names) if name not in atoms), len(names))
        angles[key] = [
            torsion([atoms[name] for name in names[k : k + 4]]) for k in range(count - 3)
        ]
    return angles


def agree(key: str, built: list[float], true: list[float]) -> bool:
    periods = (360, CHI[key[:3]][1])
    return all(
        abs(math.remainder(a - b, period)) < 40
        for a, b, period in zip(built, true, periods, strict=False)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--binary", default=Path(__file__).parents[1] / "target/release/marginal")
    parser.add_argument("--faspr", default=shutil.which("FASPR"))
    options = parser.parse_args()
    # The rule by which `marginal rebuild` holds structures out.
    crystals = sorted((options.data / "natives/full-atom").iterdir())
    crystals = [
        path for path in crystals if hashlib.sha256(path.name.encode()).digest()[0] % 5 == 0
    ]
    verdicts: dict[tuple[str, int], list[bool]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        bare, packed = Path(scratch, "bare.pdb"), Path(scratch, "packed.pdb")
        commands = {
            "FASPR": [options.faspr, "-i", bare, "-o", packed],
            "physics": [options.binary, "pack", bare, "-o", packed, "--ranker", "physics"],
            "default": [options.binary, "pack", bare, "-o", packed],
        }
        for crystal in crystals:
            text = gzip.decompress(crystal.read_bytes()).decode()
            lines = text.splitlines(keepends=True)
            bare.write_text(
                "".join(line for line in lines if line[12:16].strip() in ("N", "CA", "C", "O"))
            )
            truth, built = chis(text), {}
            for name, command in commands.items():
                packed.write_text("")
                subprocess.run(command, check=name != "FASPR", capture_output=True)
                built[name] = chis(packed.read_text())
            # Only residues that every program built are compared.
            for key in set(truth).intersection(*built.values()):
                for name in commands:
                    for count in range(1, len(truth[key]) + 1):
                        verdicts[name, count].append(
                            agree(key, built[name][key][:count], truth[key])
                        )
    share = {key: 100 * sum(found) / len(found) for key, found in verdicts.items()}
    print(
        f"{len(crystals)} structures, {len(verdicts['FASPR', 1])} side chains; per cent within 40 degrees"
    )
    for name in commands:
        print(f"{name:10} chi1 {share[name, 1]:.1f}  chi1+2 {share[name, 2]:.1f}")
    sys.exit(share["default", 1] < share["FASPR", 1] + 1 or share["default", 2] < share["FASPR", 2])


if __name__ == "__main__":
    main()
