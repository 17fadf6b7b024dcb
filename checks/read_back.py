"""gemmi and Biopython read back all of what `annotate` and `pack` write, in both formats."""

import itertools
import json
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import gemmi
from Bio.PDB.MMCIFParser import MMCIFParser
from Bio.PDB.PDBParser import PDBParser
from harness import BINARY, ROOT

CRAMBIN = (ROOT / "examples/ranking/crambin/native.pdb").read_text().splitlines()[:-1]


def chain(name: str, shift: float = 0, segment: str = "", skip: Iterable[int] = ()) -> str:
    return "".join(
        f"{line[:21]}{name}{line[22:30]}{float(line[30:38]) + shift:8.3f}{line[38:72]}"
        f"{segment:4}{line[76:]}\n"
        for line in CRAMBIN
        if int(line[22:26]) not in skip
    )


def other(name: str, residue: str, label: str, x: float) -> str:
    return f"HETATM 9000 {name:4} {residue:4}{label:>5}    {x:8.3f}  50.000  50.000  1.00 20.00\n"


def long_names() -> str:
    structure = gemmi.read_pdb_string(chain("A") + chain("B", 30) + other("C1", "LIG", "B 100", 0))
    structure[0][0].name, structure[0][1].name = "heavy", "A-2"
    structure[0][1][-1].name = "LIG1"
    structure.setup_entities()
    return str(structure.make_mmcif_document().as_string())


# Each input's text, the lengths of its protein chains, and its other residues, of which water.
INPUTS = {
    "plain.pdb": (chain("A"), [46], 0, 0),
    "gap.pdb": (chain("A", skip=range(20, 25)), [41], 0, 0),
    "blank.pdb": (chain(" ") + "TER\n" + chain(" ", 30), [46, 46], 0, 0),
    "twice.pdb": (chain("A") + "TER\n" + chain("A", 30), [46, 46], 0, 0),
    "charmm.pdb": (
        chain(" ", 0, "PROA") + chain(" ", 30, "PROB") + other("OH2", "TIP3", "1", 0),
        [46, 46],
        1,
        1,
    ),
    "assembly.pdb1": (
        f"MODEL 1\n{chain('A')}ENDMDL\nMODEL 2\n{chain('A', 30)}ENDMDL\n",
        [46, 46],
        0,
        0,
    ),
    "cofactors.pdb": (
        chain("A").replace("ALA A  24", "DAL A  24")
        + other("ZN", "ZN", "A 101", 0)
        + other("FE", "HEM", "A 102", 5)
        + "".join(other("O", "HOH", "A****", 10 + 3 * k) for k in range(3)),
        [46],
        5,
        3,
    ),
    "long.cif": (long_names(), [46, 46], 1, 0),
}


def check_with_gemmi(path: Path, lengths: list[int], others: int, atoms: int) -> None:
    structure = gemmi.read_structure(str(path))
    if path.suffix == ".pdb":
        structure.setup_entities()
    polymers = [polymer for part in structure[0] if (polymer := part.get_polymer())]
    assert [len(polymer) for polymer in polymers] == lengths, path
    assert sum(len(part) for part in structure[0]) == sum(lengths) + others, path
    assert structure[0].count_atom_sites() == atoms, path
    assert all(site.atom.element.name != "X" for site in structure[0].all()), path
    if path.suffix == ".cif":
        for polymer in polymers:
            assert structure.get_entity_of(polymer).polymer_type == gemmi.PolymerType.PeptideL
            assert [r.label_seq for r in polymer] == [r.seqid.num for r in polymer], path


def check_with_biopython(path: Path, residues: int, atoms: int) -> None:
    parser: Any = MMCIFParser if path.suffix == ".cif" else PDBParser
    structure = parser(QUIET=True).get_structure("model", path)
    assert len(list(structure.get_residues())) == residues, path
    assert len(list(structure.get_atoms())) == atoms, path


def check_local_quality(path: Path, given: Path) -> None:
    ranking = subprocess.check_output([BINARY, "rank", given, "--residues", "--format", "json"])
    expected = [100 * r["quality"] for r in json.loads(ranking)["decoys"][0]["residues"]]
    found = gemmi.cif.read(str(path)).sole_block().find_loop("_ma_qa_metric_local.metric_value")
    assert all(abs(float(a) - b) < 0.006 for a, b in zip(found, expected, strict=True)), path


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        count = 0
        for name, command, ending in itertools.product(
            INPUTS, ("annotate", "pack"), ("pdb", "cif")
        ):
            text, lengths, others, waters = INPUTS[name]
            given, path = Path(scratch, name), Path(scratch, f"{command}-{name}.{ending}")
            given.write_text(text)
            done = subprocess.run(
                [BINARY, command, given, "-o", path], capture_output=True, check=False
            )
            if (name, ending) == ("long.cif", "pdb"):
                assert done.returncode == 1 and b"ask for mmCIF" in done.stderr
                continue
            assert done.returncode == 0, done.stderr
            others -= waters if command == "pack" else 0
            lines = path.read_text().splitlines()
            atoms = sum(line.startswith(("ATOM", "HETATM")) for line in lines)
            check_with_gemmi(path, lengths, others, atoms)
            check_with_biopython(path, sum(lengths) + others, atoms)
            if (command, ending) == ("annotate", "cif"):
                check_local_quality(path, given)
            count += 1
        print(f"gemmi and Biopython found every chain, residue and atom of {count} files")


if __name__ == "__main__":
    main()
