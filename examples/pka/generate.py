"""Writes table.csv. Every number in it is synthetic: no site is real, and no predictor was run."""

import csv
import random
from pathlib import Path

FREE_PKA = {"ASP": 3.8, "GLU": 4.3, "HIS": 6.5, "LYS": 10.5}
ACIDS = ("ASP", "GLU")
# The share of a site's shift that each method finds, its noise, and how often it has a gap.
METHODS = {
    "empirical": (0.7, 0.55, 0.0),
    "learned": (0.5, 0.35, 0.0),
    "continuum": (1.4, 0.9, 0.08),
    "dynamics": (1.0, 0.5, 0.2),
}


def site(draw: random.Random, protein: str, number: int) -> list[str]:
    """One row. Burial raises an acid's pKa and lowers a base's."""
    residue = draw.choice(list(FREE_PKA))
    burial = draw.random() ** 2
    shift = (2.0 if residue in ACIDS else -2.0) * burial + draw.gauss(0, 0.7)
    pka = FREE_PKA[residue] + shift + draw.gauss(0, 0.25)
    row = [f"{protein}:A:{number}", residue, protein, f"{burial:.2f}"]
    row.append("" if draw.random() < 0.2 else f"{pka:.2f}")
    for share, noise, gaps in METHODS.values():
        value = FREE_PKA[residue] + share * shift + draw.gauss(0, noise)
        row.append("" if draw.random() < gaps else f"{value:.2f}")
    return row


def main() -> None:
    draw = random.Random(1)
    with Path(__file__).with_name("table.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["site", "residue", "protein", "burial", "experimental", *METHODS])
        for protein in range(1, 9):
            for number in sorted(draw.sample(range(2, 150), 12)):
                writer.writerow(site(draw, f"SYN{protein}", number))


if __name__ == "__main__":
    main()
