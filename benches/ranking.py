"""Times every ranking command beside FASPR and VoroMQA, on real structures of two sizes.

python3 benches/ranking.py DATA [--binary FILE] [--faspr FILE] [--voromqa FILE]

DATA holds decoys/test, decoys/train and natives/full-atom.
"""

import argparse
import gzip
import os
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from timing import Timing, measure

Command = Sequence[str | Path]
BACKBONE = {"N", "CA", "C", "O"}
SMALL, LARGE = "T0868D1", "T0873D1"


def unpack(target: Path, folder: Path, copies: int = 1) -> Path:
    """A target's files as plain backbones, which every program here can read."""
    folder.mkdir()
    for path in sorted(target.iterdir()):
        lines = gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True)
        text = "".join(line for line in lines if line[12:16].strip() in BACKBONE)
        for copy in range(copies):
            (folder / f"{copy or ''}{path.stem}").write_text(text)
    return folder


def residues(folder: Path) -> int:
    return sum(path.read_text().count(" CA ") for path in folder.iterdir())


def assembly(monomer: Path, copies: int, path: Path) -> Path:
    """One model of several chains, on a grid."""
    atoms = [line for line in monomer.read_text().splitlines() if line.startswith("ATOM")]
    with path.open("w") as file:
        for copy in range(copies):
            shift = (80 * (copy % 3), 80 * (copy // 3 % 3), 80 * (copy // 9))
            for line in atoms:
                place = "".join(
                    f"{float(line[30 + 8 * k :][:8]) + shift[k]:8.3f}" for k in range(3)
                )
                print(f"{line[:21]}{chr(65 + copy)}{line[22:30]}{place}", file=file)
    return path


def shown(timing: Timing) -> str:
    return f"{1000 * timing.cpu:9.1f} {1000 * timing.wall:9.1f} {timing.peak_mb:6.0f}"


def beside_peers(marginal: Path, faspr: str | None, voromqa: str | None, pools: list[Path]) -> None:
    total = sum(map(residues, pools))
    files = [path for pool in pools for path in sorted(pool.iterdir())]
    natives = [pool / "native.pdb" for pool in pools]
    scratch = pools[0].parent / "packed.pdb"
    print(f"{len(files)} backbones, {total} residues, one thread: CPU ms per 100 residues")
    times: dict[str, float] = {}
    if faspr:
        times["FASPR"] = sum(measure([faspr, "-i", f, "-o", scratch], 1).cpu for f in files) / total
    if voromqa:
        # It needs side chains, and is too slow for more than the natives.
        cpu = 0.0
        for native in natives:
            subprocess.run(
                [marginal, "pack", native, "-o", scratch], check=True, capture_output=True
            )
            cpu += measure([voromqa, "-i", scratch], 1).cpu
        times["VoroMQA"] = cpu / sum(native.read_text().count(" CA ") for native in natives)
    peers = dict(times)
    for width in ("", "avx2"):
        os.environ["MARGINAL_SIMD"] = width
        for ranker in ("physics", "default"):
            rank: Command = [marginal, "rank", "--threads", "1", "--ranker", ranker]
            times[f"{ranker} {width}"] = (
                sum(measure([*rank, pool], 3).cpu for pool in pools) / total
            )
    del os.environ["MARGINAL_SIMD"]
    one: dict[str, Command] = {
        "physics": ["rank", "--ranker", "physics"],
        "default": ["rank"],
        "pack": ["pack"],
    }
    for name, command in one.items():
        each = (measure([marginal, *command, "--threads", "1", f], 1).cpu for f in files)
        times[f"{name}, a process per file"] = sum(each) / total
    for name, time in times.items():
        ratios = "".join(f"  {peer} / this {other / time:6.1f}" for peer, other in peers.items())
        print(f"{name:28}{1e5 * time:8.2f}{'' if name in peers else ratios}")


def scaling(marginal: Path, pool: Path, monomer: Path) -> None:
    small, large = (assembly(monomer, n, pool.parent / f"{n}-mer.pdb") for n in (1, 11))
    print(f"\n{'':28}{'1 thread: CPU ms, wall ms, MB':>30}  two threads' speed-up")
    for ranker in ("physics", "default"):
        for name, path in (("pool", pool), ("462 residues", small), ("5,082 residues", large)):
            rank: Command = [marginal, "rank", path, "--ranker", ranker, "--threads"]
            one, two = measure([*rank, "1"], 7), measure([*rank, "2"], 7)
            print(f"{f'{ranker}, {name}':32}{shown(one)} {one.wall / two.wall:8.2f}")


def jobs(marginal: Path, pool: Path) -> dict[str, Command]:
    """Each feature and each input format, on one pool."""
    forms = {form: Path(f"{pool}-{form}") for form in ("cif", "pqr", "gz")}
    for folder in forms.values():
        folder.mkdir()
    with tarfile.open(f"{pool}.tar.gz", "w:gz") as tar:
        tar.add(pool, pool.name)
    with zipfile.ZipFile(f"{pool}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in pool.iterdir():
            archive.write(path, path.name)
            (forms["gz"] / f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
            words = (
                f"{line[:22]} {line[22:38]} {line[38:46]} {line[46:54]} 0.0 1.5"
                for line in path.read_text().splitlines()
            )
            (forms["pqr"] / f"{path.stem}.pqr").write_text("\n".join(words))
            subprocess.run(
                [marginal, "pack", path, "-o", forms["cif"] / f"{path.stem}.cif"],
                check=True,
                capture_output=True,
            )
    shard = Path(f"{pool}.json")
    subprocess.run([marginal, "rank", pool, "--format", "json", "-o", shard], check=True)
    return {
        "rank, PDB": ["rank", pool],
        **{f"rank, {form}": ["rank", folder] for form, folder in forms.items()},
        "rank, tar.gz": ["rank", f"{pool}.tar.gz"],
        "rank, zip": ["rank", f"{pool}.zip"],
        "rank --pool": ["rank", pool, "--pool"],
        "rank --native": ["rank", pool, "--native", pool / "native.pdb"],
        "rank --residues, JSON": ["rank", pool, "--residues", "--format", "json"],
        "merge": ["merge", shard],
        "evaluate": ["evaluate", pool],
        "train": ["train", pool],
        "train --fit field": ["train", pool, "--from", "physics", "--fit", "field"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--binary", type=Path, default=Path(__file__).parents[1] / "target/release/marginal"
    )
    parser.add_argument("--faspr", default=shutil.which("FASPR"))
    parser.add_argument("--voromqa", default=shutil.which("voronota-voromqa"))
    options = parser.parse_args()
    marginal, tests = options.binary, options.data / "decoys/test"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pools = [unpack(target, folder / target.name) for target in sorted(tests.iterdir())]
        beside_peers(marginal, options.faspr, options.voromqa, pools)
        large = unpack(tests / SMALL, folder / "large", 10)
        scaling(marginal, unpack(tests / LARGE, folder / "long", 10), folder / LARGE / "native.pdb")

        print(f"\n{'every core: CPU ms, wall ms, MB':32}{'19 models of 116':>26}{'190 models':>27}")
        few, many = jobs(marginal, folder / SMALL), jobs(marginal, large)
        for name in few:
            print(f"{name:32}", *(shown(measure([marginal, *job[name]])) for job in (few, many)))
        for command in ("pack", "annotate"):
            print(
                f"{f'{command}, 462 and 5,082':32}",
                *(shown(measure([marginal, command, folder / f"{n}-mer.pdb"])) for n in (1, 11)),
            )
        print(f"{'start-up (--version)':32}", shown(measure([marginal, "--version"], 21)))
        whole: Command = [marginal, "train", options.data / "decoys/train", "--from", "physics"]
        for fit in ("readout", "both"):
            print(f"{f'train on all, --fit {fit}':32}", shown(measure([*whole, "--fit", fit], 1)))


if __name__ == "__main__":
    main()
