"""The tests run against an installed package, and compare it with its own command."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
UBIQUITIN = EXAMPLES / "ranking/ubiquitin"
MODEL = UBIQUITIN / "models/model_1.pdb"
TABLE = EXAMPLES / "pka/table.csv"
SEQUENCE = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
COMMAND = Path(sys.executable).with_name("marginal")


def printed(*words: object) -> str:
    return subprocess.run(
        [COMMAND, *map(str, words)], capture_output=True, text=True, check=True
    ).stdout


def command(*words: object) -> Any:
    return json.loads(printed(*words, "--format", "json"))


def backbone(path: Path) -> NDArray[np.float64]:
    """N, CA, C and O of each residue."""
    lines = [line for line in path.read_text().splitlines() if line.startswith("ATOM")]
    atoms = [line for line in lines if line[12:16].strip() in ("N", "CA", "C", "O")]
    return np.array([[float(line[k : k + 8]) for k in (30, 38, 46)] for line in atoms]).reshape(
        -1, 4, 3
    )
