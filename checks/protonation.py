"""OpenMM builds an Amber system from `pka protonate`'s file, with the charge that it states."""

import io
import json
import subprocess

from harness import BINARY, ROOT
from openmm import NonbondedForce, Platform, app, unit

# OpenMM takes a state as a variant of the standard residue. Its CYX is any sulfur with no proton.
STANDARD = {"ASH": "ASP", "GLH": "GLU", "LYN": "LYS", "CYM": "CYS", "CYX": "CYS"}
STANDARD |= dict.fromkeys(["HID", "HIE", "HIP"], "HIS")
VARIANTS = {"CYM": "CYX", "ASP": "ASP", "GLU": "GLU", "LYS": "LYS", "CYS": "CYS"}


def built_charge(content: str) -> float:
    lines = [line for line in content.splitlines() if line.startswith(("ATOM", "TER"))]
    names = [line[17:20] for line in lines if line[12:16] == " CA "]
    plain = (line[:17] + STANDARD.get(line[17:20], line[17:20]) + line[20:] for line in lines)
    file = app.PDBFile(io.StringIO("\n".join(plain)))
    modeller = app.Modeller(file.topology, file.positions)
    variants = [VARIANTS.get(name, name if name in STANDARD else None) for name in names]
    modeller.addHydrogens(variants=variants, platform=Platform.getPlatformByName("CPU"))
    system = app.ForceField("amber14/protein.ff14SB.xml").createSystem(modeller.topology)
    forces = system.getForces()
    force = next(force for force in forces if isinstance(force, NonbondedForce))
    charges = (force.getParticleParameters(k)[0] for k in range(force.getNumParticles()))
    return float(sum(charge.value_in_unit(unit.elementary_charge) for charge in charges))


def main() -> None:
    whole = (ROOT / "examples/pka/4lzt.pdb").read_text()
    # Without residue 127, Cys 6 has no bridge; and the last residue has no OXT.
    cut = "".join(
        line
        for line in whole.splitlines(keepends=True)
        if line.startswith("ATOM") and int(line[22:26]) < 126
    )
    backbone = (ROOT / "examples/ranking/ubiquitin/native.pdb").read_text()
    for name, text, ph in [
        ("lysozyme", whole, 2),
        ("lysozyme", whole, 7),
        ("lysozyme, cut short", cut, 12),
        ("ubiquitin's backbone", backbone, 5),
    ]:
        command = [str(BINARY), "pka", "protonate", "-", "--ph", str(ph), "--format", "json"]
        result = json.loads(subprocess.check_output(command, input=text, text=True))
        charge = built_charge(result["content"])
        states = sorted({site["state"] for site in result["sites"]} & STANDARD.keys())
        print(f"{name} at pH {ph}: {charge:+.2f}, with {', '.join(states)}")
        assert abs(charge - result["net_charge"]) < 1e-3, result["net_charge"]


if __name__ == "__main__":
    main()
