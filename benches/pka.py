"""Times every pKa command on generated inputs of two sizes, and `bic` beside R's BMS.

python3 benches/pka.py [--binary target/release/marginal] [--rscript Rscript]
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import Timing, measure

FREE_PKA = {"ASP": 3.8, "GLU": 4.3, "HIS": 6.5, "CYS": 8.5, "TYR": 9.5, "LYS": 10.5}
# Prints the CPU time of the search alone: not R's start, nor reading the table.
BMS = """
suppressMessages(library(BMS))
table <- read.csv(commandArgs(TRUE)[1])[, -(1:2)]
took <- system.time(bms(table, mcmc = "enumerate", g = "UIP", mprior = "uniform", user.int = FALSE))
cat(took[["user.self"]] + took[["sys.self"]])
"""

Site = tuple[int, str, list[float]]


def sites(rows: int, methods: int) -> Iterator[Site]:
    """A number, a type, then the measurement and methods that share part of their error."""
    draw = random.Random(rows + methods)
    for number in range(1, rows + 1):
        residue = draw.choice(list(FREE_PKA))
        pka = FREE_PKA[residue] + draw.gauss(0, 1)
        seen = pka + draw.gauss(0, 0.5)
        values = [seen + draw.gauss(0, 0.5 + 1.5 * j / methods) for j in range(methods)]
        yield number, residue, [round(value, 2) for value in [pka, *values]]


def write_table(folder: Path, rows: int, methods: int, form: str = "csv") -> Path:
    """`form` is csv, long or jsonl."""
    names = ["experimental", *(f"m{j}" for j in range(methods))]
    path = folder / f"{rows}x{methods}.{form}"
    headers = {"csv": f"site,residue,{','.join(names)}\n", "long": "site,residue,method,value\n"}
    with path.open("w") as file:
        file.write(headers.get(form, ""))
        for number, residue, values in sites(rows, methods):
            named = dict(zip(names, values, strict=True))
            if form == "csv":
                print(f"A:{number}", residue, *values, sep=",", file=file)
            elif form == "long":
                file.writelines(f"A:{number},{residue},{k},{v}\n" for k, v in named.items())
            else:
                print(json.dumps({"site": f"A:{number}", "residue": residue, **named}), file=file)
    return path


def write_runs(folder: Path, structures: int) -> list[Path]:
    """For each structure, pKAI's and Karlsberg's files of 100 sites."""
    paths = []
    for structure in range(structures):
        run = folder / f"runs{structures}" / f"S{structure:04}"
        run.mkdir(parents=True)
        rows = list(sites(100, 2))
        (run / "pkai").write_text("".join(f"A {n} {r} {v[1]}\n" for n, r, v in rows))
        (run / "karlsberg").write_text("".join(f"{r}-{n}_A: {v[2]}\n" for n, r, v in rows))
        paths += [run / "pkai", run / "karlsberg"]
    return paths


def jobs(folder: Path, scale: int) -> dict[str, list[str | Path]]:
    """Each command's arguments. At scale 1: 10,000 rows, or 100 for a study."""
    rows = 10_000 * scale
    table, model = write_table(folder, rows, 11), folder / "model.json"
    study = write_table(folder, 100 * scale, 11)
    costs = ",".join(f"m{j}={2 ** (11 - j)}" for j in range(11))
    return {
        "table, wide CSV": ["table", table],
        "table, long CSV": ["table", write_table(folder, rows, 11, "long")],
        "table, JSON": ["table", write_table(folder, rows, 11, "jsonl")],
        "table, predictors' files": ["table", *write_runs(folder, rows // 100)],
        "fit, bic": ["fit", table, "--estimator", "bic"],
        "fit, default": ["fit", table, "-o", model],
        "predict, JSON out": ["predict", model, table, "--format", "json"],
        "evaluate": ["evaluate", study],
        "evaluate --cost": ["evaluate", study, "--cost", costs],
    }


def shown(timing: Timing) -> str:
    return f"{timing.cpu * 1000:9.1f} {timing.wall * 1000:9.1f} {timing.peak_mb:6.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=Path(__file__).parents[1] / "target/release/marginal")
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="an Rscript with BMS")
    options = parser.parse_args()
    pka = [options.binary, "pka"]
    columns = f"{'CPU ms':>9} {'wall ms':>9} {'MB':>6}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print(f"{'11 methods':26}{'10,000 rows (study: 100)':>26}{'ten times as many':>27}")
        print(f"{'':26}{columns} {columns}  CPU ratio")
        small, large = jobs(folder, 1), jobs(folder, 10)
        for name in small:
            first, second = (measure([*pka, *size[name]], 3) for size in (small, large))
            print(f"{name:26}{shown(first)} {shown(second)} {second.cpu / first.cpu:10.1f}")

        print(f"\n{'evaluate, 100 rows':26}{columns}")
        for methods in (22, 30, 31):
            study = measure([*pka, "evaluate", write_table(folder, 100, methods)], 1)
            print(f"{f'{methods} methods':26}{shown(study)}")

        print(f"\n{'bic, 1,000 rows':26}{columns}  BMS search, CPU ms  BMS / ours")
        for methods in (18, 20, 30, 45):
            table = write_table(folder, 1000, methods)
            ours = measure([*pka, "fit", table, "--estimator", "bic"], 15 if methods <= 20 else 1)
            line = f"{f'{methods} methods':26}{shown(ours)}"
            if options.rscript and methods <= 20:
                search = float(subprocess.check_output([options.rscript, "-e", BMS, table]))
                line += f" {search * 1000:19.0f} {search / ours.cpu:11.0f}"
            print(line)


if __name__ == "__main__":
    main()
