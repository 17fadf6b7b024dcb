"""Accuracy on modern single chains, complexes and crystals, beside the predictors' own confidence.

python3 benches/accuracy.py DATA [--binary FILE] [--ranker NAME] [--peers] [PART...]

With `default`, a figure that is worse than its floor, from docs/accuracy.md, fails the run.
--peers adds pDockQ and, if voronota-voromqa is on the PATH, its interface energy on a sample.
"""

import argparse
import csv
import gzip
import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from statistics import correlation, fmean
from typing import Any

Row = dict[str, Any]
Point = tuple[float, ...]
ACCEPTABLE = 0.23
SIDES = ("ABCDEF", "UVWXYZ")
SAMPLE = 20
# Errors and losses are given as negative numbers, so that higher is always better.
FLOORS = {
    "modern, use: error per residue": -0.097,
    "modern, ignore: error per residue": -0.159,
    "complexes, backbone: Pearson": 0.827,
    "complexes, backbone: AUC": 0.941,
    "complexes, pLDDT: Pearson": 0.854,
    "complexes, pLDDT: AUC": 0.952,
    "complexes, pLDDT, pool: Pearson": 0.879,
    "natives that beat their chains apart, at 0.9": 0.95,
    "natives that beat their chains piled, at 0.9": 0.92,
    "experimental structures with quality above 0.7": 0.94,
    "experimental structures unmoved by B-factors": 1.0,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("parts", nargs="*", default=["modern", "complexes", "poses", "crystals"])
parser.add_argument("--binary", default=Path(__file__).parents[1] / "target/release/marginal")
parser.add_argument("--ranker", default="default")
parser.add_argument("--peers", action="store_true")
options = parser.parse_intermixed_args()
failures: list[str] = []


def report(name: str, value: float) -> None:
    print(f"{name:52}{value:8.3f}", flush=True)
    floor = FLOORS.get(name)
    if options.ranker == "default" and floor and math.copysign(1, floor) * value < floor - 0.005:
        failures.append(f"{name}: {value:.3f} against {abs(floor)}")


def rank(*words: str | Path) -> dict[str, Row]:
    command = [options.binary, "rank", *words, "--ranker", options.ranker, "--format", "json"]
    ranking = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return {decoy["name"]: decoy for decoy in ranking["decoys"]}


def targets(folder: str) -> list[list[Row]]:
    with (options.data / folder / "labels.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == "test"]
    return [list(group) for _, group in groupby(rows, lambda row: row["target"])]


def loss(pools: Iterable[Sequence[Row]], key: str, truth: str, span: float) -> float:
    """The best model's truth less the pick's, over the pools of three or more that span so much."""
    losses = []
    for pool in pools:
        truths = [float(row[truth]) for row in pool]
        if len(pool) >= 3 and max(truths) - min(truths) >= span:
            losses.append(max(truths) - float(max(pool, key=lambda row: row[key])[truth]))
    return fmean(losses)


def modern() -> None:
    errors: dict[str, list[float]] = {"pLDDT": [], "use": [], "ignore": []}
    pools = [[row for row in rows if row["plddt"]] for rows in targets("predicted")]
    for pool in filter(None, pools):
        folder = options.data / "predicted/test" / pool[0]["target"]
        words = [*(folder / row["file"] for row in pool), "--native", folder / "native.pdb.gz"]
        for mode in ("use", "ignore"):
            decoys = rank(*words, "--residues", "--confidence", mode)
            for row in pool:
                decoy = decoys[row["file"]]
                row[mode], row["pLDDT"] = -decoy["score"], float(row["plddt"])
                known = [residue for residue in decoy["residues"] if "lddt" in residue]
                errors[mode] += [abs(own["quality"] - own["lddt"]) for own in known]
                if mode == "use":
                    errors["pLDDT"] += [abs(own["plddt"] - own["lddt"]) for own in known]
    for name, each in errors.items():
        report(f"modern, {name}: error per residue", fmean(each))
        report(f"modern, {name}: lDDT loss of the pick", loss(pools, name, "lddt", 0))


def atoms(path: Path, partners: str) -> tuple[list[str], str]:
    """With each side's chains named from SIDES, since a pool must share its `partners`."""
    sides = [dict(zip(own, new)) for own, new in zip(partners.split(":"), SIDES, strict=True)]  # noqa: B905
    names = sides[0] | sides[1]
    lines = gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True)
    kept = [line for line in lines if line.startswith("ATOM") and line[21] in names]
    renamed = [line[:21] + names[line[21]] + line[22:] for line in kept]
    return renamed, ":".join("".join(side.values()) for side in sides)


def point(line: str) -> Point:
    return tuple(float(line[at : at + 8]) for at in (30, 38, 46))


def auc(rows: Sequence[Row], key: str) -> float:
    right, wrong = (
        [row[key] for row in rows if (float(row["dockq"]) >= ACCEPTABLE) == wanted]
        for wanted in (True, False)
    )
    return fmean([(a > b) + 0.5 * (a == b) for a in right for b in wrong] or [math.nan])


def against_dockq(name: str, rows: Sequence[Row], key: str) -> None:
    pearson = correlation([row[key] for row in rows], [float(row["dockq"]) for row in rows])
    report(f"complexes, {name}: Pearson", pearson)
    report(f"complexes, {name}: AUC", auc(rows, key))


def pdockq(packed: str, model: Path) -> float:
    """Bryant, Pozzati & Elofsson, Nature Communications 13:1265, 2022."""
    plddt = {line[21:27]: float(line[60:66]) for line in model.read_text().splitlines()}
    centres = [
        (line[21:27], point(line))
        for line in packed.splitlines()
        if line.startswith("ATOM") and line[13:15] == ("CA" if line[17:20] == "GLY" else "CB")
    ]
    first, second = ([own for own in centres if own[0][0] in side] for side in SIDES)
    contacts = [(a, b) for a, x in first for b, y in second if math.dist(x, y) <= 8]
    if not contacts:
        return 0
    mean = fmean(plddt[residue] for residue in {residue for pair in contacts for residue in pair})
    return 0.724 / (1 + math.exp(-0.052 * (mean * math.log10(len(contacts)) - 152.611))) + 0.018


def add_peers(row: Row, model: Path, is_sampled: bool) -> None:
    ranker = "default" if is_sampled else "physics"
    command = [options.binary, "pack", model, "--ranker", ranker]
    packed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    row["pDockQ"] = pdockq(packed, model)
    if is_sampled:
        model.write_text(packed)
        command = ["voronota-voromqa", "-i", model, "--score-inter-chain"]
        row["VoroMQA"] = -float(subprocess.check_output(command).split()[-3])


def complexes(scratch: Path) -> None:
    pools = [[row for row in rows if row["kind"] == "predicted"] for rows in targets("complexes")]
    pools, sampled = list(filter(None, pools)), 0
    for number, pool in enumerate(pools):
        folder = scratch / pool[0]["target"]
        folder.mkdir()
        for row in pool:
            path = options.data / "complexes/test" / row["target"] / row["file"]
            lines, partners = atoms(path, row["partners"])
            (folder / path.stem).write_text("".join(lines))
        for mode in ("use", "ignore"):
            decoys = rank(folder, "--partners", partners, "--confidence", mode, "--pool")
            for row in pool:
                decoy = decoys[row["file"].removesuffix(".gz")]
                row[mode], row[f"{mode} pick"] = decoy["interface_quality"], -decoy["score"]
                row[f"{mode} pool"] = decoy["pool_quality"]
                row["free energy"] = -decoy["partners"]["free_energy"]
        for k, row in enumerate(pool if options.peers else []):
            is_sampled = k == number % len(pool) and len(partners) == 3 and sampled < SAMPLE
            is_sampled &= bool(shutil.which("voronota-voromqa"))
            add_peers(row, folder / row["file"].removesuffix(".gz"), is_sampled)
            sampled += is_sampled
    rows = [row for pool in pools for row in pool]
    print(f"{len(rows)} models of {len(pools)} complexes")
    for name, key, pick in [
        ("backbone", "ignore", "ignore pick"),
        ("pLDDT", "use", "use pick"),
        ("backbone, pool", "ignore pool", "ignore pool"),
        ("pLDDT, pool", "use pool", "use pool"),
        ("free energy", "free energy", "free energy"),
        *([("pDockQ",) * 3] if options.peers else []),
    ]:
        against_dockq(name, rows, key)
        report(f"complexes, {name}: loss", loss(pools, pick, "dockq", 0.1))
    for row in rows:
        if row["ranking_score"]:
            row["AlphaFold"] = float(row["ranking_score"])
    for peer in ("AlphaFold", "VoroMQA"):
        if shared := [row for row in rows if peer in row]:
            for key in (peer, "ignore", "use"):
                against_dockq(f"{len(shared)} with {peer}, {key}", shared, key)


def poses(scratch: Path) -> None:
    """Each native against itself with its last chain pulled away, and piled on the others."""
    wins: dict[str, list[bool]] = {"apart": [], "piled": []}
    for path in sorted((options.data / "complexes/test").glob("*/native.pdb.gz")):
        text = gzip.decompress(path.read_bytes()).decode()
        lines = [line for line in text.splitlines(keepends=True) if line.startswith("ATOM")]
        still, moved = (
            [line for line in lines if (line[21] == lines[-1][21]) == is_last]
            for is_last in (False, True)
        )
        a, b = (
            [fmean(axis) for axis in zip(*map(point, own), strict=True)] for own in (still, moved)
        )
        (scratch / "native.pdb").write_text("".join(lines))
        for name, shift in [
            ("apart", [300.0] * 3),
            ("piled", [x - y for x, y in zip(a, b, strict=True)]),
        ]:
            places = (
                "".join(f"{x + by:8.3f}" for x, by in zip(point(line), shift, strict=True))
                for line in moved
            )
            shifted = (
                line[:30] + place + line[54:] for line, place in zip(moved, places, strict=True)
            )
            (scratch / f"{name}.pdb").write_text("".join([*still, *shifted]))
        decoys = rank(*(scratch / f"{name}.pdb" for name in ("native", *wins)))
        for name, each in wins.items():
            each.append(
                decoys[f"{name}.pdb"]["score"] - decoys["native.pdb"]["score"] > math.log(9)
            )
    for name, each in wins.items():
        report(f"natives that beat their chains {name}, at 0.9", fmean(each))


def crystals() -> None:
    qualities, unchanged = [], []
    for path in sorted((options.data / "pka/sites/structures").iterdir()):
        used, ignored = (rank(path, "--confidence", mode) for mode in ("use", "ignore"))
        qualities.append(fmean(decoy["quality"] for decoy in used.values()))
        unchanged.append(all(used[name]["score"] == ignored[name]["score"] for name in used))
    report("experimental structures with quality above 0.7", fmean(own > 0.7 for own in qualities))
    report("experimental structures unmoved by B-factors", fmean(unchanged))


with tempfile.TemporaryDirectory() as temporary:
    for part in options.parts:
        {
            "modern": modern,
            "complexes": lambda: complexes(Path(temporary)),
            "poses": lambda: poses(Path(temporary)),
            "crystals": crystals,
        }[part]()
sys.exit("\n".join(failures) or None)
