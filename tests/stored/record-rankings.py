"""Records what a released binary gives with its stored rankers: record-rankings.py BINARY"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
UBIQUITIN = "@/ubiquitin/models --native @/ubiquitin/native.pdb"
DIMERS = "%/tests/stored/dimers"
COMMANDS = [
    f"rank {UBIQUITIN} --residues --pool",
    "rank @/crambin --residues",
    "rank @/crambin/models @/ubiquitin/models --mixed",
    f"rank {DIMERS} --native {DIMERS}/native.pdb.gz --pool",
    "pack @/ubiquitin/models/model_2.pdb",
    "evaluate @ --pool",
]


def run(line: str) -> object:
    line = line.replace("@", "%/examples/ranking").replace("%", ".")
    command = [sys.argv[1], *line.split(), "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=HERE.parent.parent))


lines = [
    f"{command} --ranker %/tests/stored/{ranker}.json"
    for ranker in ["ranker-1", "physics-1"]
    for command in COMMANDS
]
(HERE / "rankings-1.json").write_text(json.dumps({line: run(line) for line in lines}) + "\n")
