//! From one model's atoms to its backbone: which residues are protein, and how they join.

use std::collections::{BTreeSet, HashMap};

use glam::{DVec3, Vec3};

use super::backbone::label;
use super::{AminoAcid, Atom, Backbone, Link, ReadError, Residue};

/// CHARMM, GROMACS and Amber each have a name of their own for the last residue's O.
const BACKBONE_NAMES: [&[&str]; 4] = [&["N"], &["CA"], &["C"], &["O", "OT1", "OC1", "O1"]];
const WATERS: [&str; 9] = [
    "HOH", "WAT", "DOD", "H2O", "SOL", "TIP", "TIP3", "TIP4", "SPC",
];

/// The atoms that share a residue's name and number.
struct Group<'m, 'a> {
    first: &'m Atom<'a>,
    /// Indices of its N, CA, C and O, in every alternate location.
    backbone: Vec<(usize, u32)>,
}

/// A group with a usable backbone.
struct Candidate<'m, 'a> {
    residue: Residue,
    ca: &'m Atom<'a>,
    has_o: bool,
    modified: bool,
}

pub(crate) fn assemble(atoms: &[Atom]) -> Result<Backbone, ReadError> {
    let is_ca = |atom: &&Atom| atom.name.eq_ignore_ascii_case("CA");
    let origin = atoms
        .iter()
        .find(is_ca)
        .map_or(DVec3::ZERO, |atom| atom.position);
    let (mut candidates, mut others) = (Vec::new(), Vec::new());
    for group in groups(atoms) {
        match candidate(&group, atoms, origin) {
            Some(candidate) => candidates.push(candidate),
            None if group.backbone.is_empty()
                && AminoAcid::recognise(group.first.residue).is_some() => {}
            None => others.push((
                group.first,
                group.backbone.iter().any(|&(slot, _)| slot == 1),
            )),
        }
    }
    let mut protein = Vec::with_capacity(candidates.len());
    for run in candidates.chunk_by(|a, b| a.residue.bonds_to(&b.residue)) {
        match is_peptide(run) {
            true => protein.extend(run),
            false => others.extend(run.iter().map(|candidate| (candidate.ca, false))),
        }
    }
    let is_amino_acid = |atom: &Atom| !atom.hetero && AminoAcid::recognise(atom.residue).is_some();
    let traced = others
        .iter()
        .filter(|(atom, has_ca)| *has_ca && is_amino_acid(atom))
        .count();
    if traced > protein.len() {
        return Err(ReadError::AlphaCarbonsOnly);
    }
    if protein.is_empty() {
        return Err(ReadError::NoProtein);
    }
    let mut backbone = Backbone {
        origin,
        ..chain(&protein)
    };
    note_repairs(&mut backbone, &protein);
    let (partial, foreign): (Vec<&Atom>, _) = others
        .iter()
        .map(|other| other.0)
        .partition(|atom| is_amino_acid(atom));
    backbone.note(
        "left out, without a sound N, CA and C",
        partial
            .iter()
            .map(|a| label(a.chain, a.number, a.insertion)),
    );
    note_foreign(&mut backbone, &foreign);
    Ok(backbone)
}

fn groups<'m, 'a>(atoms: &'m [Atom<'a>]) -> Vec<Group<'m, 'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut latest = HashMap::with_capacity(atoms.len() / 4);
    let mut start = 0;
    for run in atoms.chunk_by(Atom::shares_residue) {
        let slot = |atom: &Atom| {
            BACKBONE_NAMES.iter().position(|names| {
                names
                    .iter()
                    .any(|name| atom.name.eq_ignore_ascii_case(name))
            })
        };
        let backbone: Vec<(usize, u32)> = run
            .iter()
            .zip(start..)
            .filter_map(|(atom, k)| Some((slot(atom)?, k)))
            .collect();
        start += run.len() as u32;
        // A residue's atoms may come in pieces: hydrogens last, or one location after the other.
        // An atom seen twice means instead that the numbering has started again.
        let first = &run[0];
        let repeats = |group: &Group| {
            let same = |a: &(usize, u32), b: &(usize, u32)| {
                a.0 == b.0 && atoms[a.1 as usize].location == atoms[b.1 as usize].location
            };
            backbone
                .first()
                .is_some_and(|a| group.backbone.iter().any(|b| same(a, b)))
        };
        let place = latest
            .entry((first.chain, first.number, first.insertion))
            .or_insert(groups.len());
        match groups
            .get_mut(*place)
            .filter(|group| group.first.residue == first.residue || first.location != 0)
        {
            Some(group) if !repeats(group) => group.backbone.extend(backbone),
            _ => {
                *place = groups.len();
                groups.push(Group { first, backbone });
            }
        }
    }
    groups
}

fn candidate<'m, 'a>(
    group: &Group,
    atoms: &'m [Atom<'a>],
    origin: DVec3,
) -> Option<Candidate<'m, 'a>> {
    let in_slot = |slot: usize| {
        group
            .backbone
            .iter()
            .filter(move |found| found.0 == slot)
            .map(|found| (found.1, &atoms[found.1 as usize]))
    };
    // The most occupied location wins, and the first of equals.
    let (atom, ca) = in_slot(1).min_by(|a, b| b.1.occupancy.total_cmp(&a.1.occupancy))?;
    let point = |slot| {
        let (_, atom) = in_slot(slot).min_by_key(|(_, atom)| atom.location != ca.location)?;
        Some((atom.position - origin).as_vec3())
    };
    let (n, centre, c) = (point(0)?, point(1)?, point(2)?);
    // Some programs park unmodelled residues at one point; such atoms give no frame.
    // CASP servers also submit bonds of a tenth of an ångström, which still do.
    let sound = |a: Vec3, b: Vec3| (0.02..4.0).contains(&a.distance(b));
    if !sound(n, centre) || !sound(c, centre) || (n - centre).cross(c - centre).length() < 0.001 {
        return None;
    }
    let o = point(3).filter(|&o| sound(o, c));
    let known = AminoAcid::recognise(ca.residue);
    let (amino_acid, modified) = known.unwrap_or((AminoAcid::Ala, true));
    let residue = Residue {
        amino_acid,
        identified: known.is_some(),
        n,
        ca: centre,
        c,
        o: o.unwrap_or(c),
        link: Link::ChainEnd,
        chain: 0,
        number: ca.number,
        insertion: ca.insertion,
        atom,
    };
    Some(Candidate {
        residue,
        ca,
        has_o: o.is_some(),
        modified,
    })
}

/// A free amino acid, or a ligand that has atoms named N, CA and C, is not part of a chain.
fn is_peptide(run: &[Candidate]) -> bool {
    let known = |c: &Candidate| c.residue.identified || c.ca.residue == "UNK";
    run.iter()
        .any(|c| known(c) && (!c.ca.hetero || run.len() > 1))
}

fn chain(protein: &[&Candidate]) -> Backbone {
    let mut backbone = Backbone {
        residues: Vec::with_capacity(protein.len()),
        ..Backbone::default()
    };
    let mut starts = true;
    for (k, this) in protein.iter().enumerate() {
        let next = protein.get(k + 1);
        if starts {
            backbone.chains.push(this.ca.chain.to_owned());
        }
        let link = next.map_or(Link::ChainEnd, |next| link(this, next));
        let mut residue = Residue {
            link,
            chain: backbone.chains.len() as u32 - 1,
            ..this.residue
        };
        if !this.has_o {
            residue.o = residue.ideal_o(
                next.filter(|_| link == Link::Bonded)
                    .map(|next| &next.residue),
            );
        }
        backbone.residues.push(residue);
        starts = link == Link::ChainEnd;
    }
    backbone
}

fn link(this: &Candidate, next: &Candidate) -> Link {
    let (a, b) = (this.ca, next.ca);
    let step = i64::from(b.number) - i64::from(a.number);
    if a.chain != b.chain {
        Link::ChainEnd
    } else if this.residue.bonds_to(&next.residue) {
        Link::Bonded
    // Amber names no chains and numbers straight on; only TER parts them.
    } else if step < 0 || (a.chain.is_empty() && a.segment != b.segment) {
        Link::ChainEnd
    } else if step > 1 {
        Link::Gap
    } else {
        Link::Torn
    }
}

fn note_repairs(backbone: &mut Backbone, protein: &[&Candidate]) {
    let name = |c: &&Candidate| label(c.ca.chain, c.ca.number, c.ca.insertion);
    let mut renamed = protein.iter().filter(|c| c.modified).map(|c| {
        format!(
            "{} {} read as {}",
            name(c),
            c.ca.residue,
            c.residue.amino_acid.name()
        )
    });
    backbone.notes.extend(renamed.by_ref().take(12));
    backbone.note("also", renamed);
    backbone.note(
        "missing O rebuilt",
        protein.iter().filter(|c| !c.has_o).map(name),
    );
    backbone.note(
        "most occupied alternate location used",
        protein.iter().filter(|c| c.ca.location != 0).map(name),
    );
    let broken = std::iter::zip(protein, &backbone.residues)
        .filter(|(_, r)| matches!(r.link, Link::Torn | Link::Gap));
    let broken: Vec<String> = broken.map(|(c, _)| name(c)).collect();
    backbone.note("chain break after", broken);
}

fn note_foreign(backbone: &mut Backbone, foreign: &[&Atom]) {
    let kind = |name: &str| match name
        .trim_start_matches(['D', 'R'])
        .trim_end_matches(['3', '5'])
    {
        _ if WATERS.iter().any(|water| water.eq_ignore_ascii_case(name)) => "water",
        "A" | "C" | "G" | "T" | "U" | "ADE" | "CYT" | "GUA" | "THY" | "URA" => "nucleic acid",
        _ => "ligands",
    };
    for wanted in ["water", "nucleic acid", "ligands"] {
        let names: BTreeSet<&str> = foreign
            .iter()
            .map(|atom| atom.residue)
            .filter(|name| kind(name) == wanted)
            .collect();
        backbone.note(
            &format!("{wanted} left out"),
            names.into_iter().map(str::to_owned),
        );
    }
}
