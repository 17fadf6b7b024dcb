//! From one model's atoms to its backbone: which residues are protein, and how they join.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::amino_acid::AminoAcid;
use super::atom::Atom;
use super::backbone::{Backbone, LigandAtom, Link, Residue};
use super::error::ReadError;
use super::groups::{Group, groups, undo_patches};
use crate::note::{Note, NoteKind};

const WATERS: [&str; 9] = [
    "HOH", "WAT", "DOD", "H2O", "SOL", "TIP", "TIP3", "TIP4", "SPC",
];
/// Caps on a chain's ends, and the markers that OPM draws a membrane with.
const NOT_LIGANDS: [&str; 5] = ["ACE", "NME", "NMA", "NH2", "DUM"];
/// The longest step between the Cα atoms of bonded residues, in ångströms.
const LONGEST_STEP: f32 = 4.3;

/// What an atom is part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// An index into [`Backbone::residues`].
    Residue(u32),
    /// An amino acid without a sound backbone.
    Incomplete,
    Water,
    NucleicAcid,
    /// Anything else, metals too.
    Ligand,
}

impl Role {
    pub fn owner(self) -> Option<usize> {
        match self {
            Self::Residue(i) => Some(i as usize),
            _ => None,
        }
    }

    /// Of a residue that is not in the backbone.
    pub(super) fn apart(atom: &Atom) -> Self {
        let bare = atom.residue.trim_start_matches(['D', 'R']);
        match bare.trim_end_matches(['3', '5']) {
            _ if is_water(&atom.residue) => Self::Water,
            _ if !atom.hetero && AminoAcid::recognise(&atom.residue).is_some() => Self::Incomplete,
            "A" | "C" | "G" | "T" | "U" | "ADE" | "CYT" | "GUA" | "THY" | "URA" => {
                Self::NucleicAcid
            }
            _ => Self::Ligand,
        }
    }
}

pub(super) fn is_water(residue: &str) -> bool {
    WATERS.iter().any(|name| name.eq_ignore_ascii_case(residue))
}

pub(super) struct Assembled {
    pub backbone: Backbone,
    pub roles: Vec<Role>,
}

/// A group with a usable backbone.
struct Candidate<'a> {
    residue: Residue,
    group: usize,
    ca: &'a Atom,
    has_o: bool,
    modified: bool,
}

pub(super) fn assemble(atoms: &mut [Atom], may_be_trace: bool) -> Result<Assembled, ReadError> {
    undo_patches(atoms);
    let atoms = &*atoms;
    let first_alpha = atoms.iter().find(|atom| atom.is("CA"));
    let origin = first_alpha.map_or(DVec3::ZERO, |atom| atom.position);
    let (groups, indices) = groups(atoms);
    let candidates = |is_trace| -> Vec<Candidate> {
        let each = |(k, group)| candidate(k, group, atoms, origin, is_trace);
        groups.iter().enumerate().filter_map(each).collect()
    };
    let whole = candidates(false);
    let runs = whole.chunk_by(|a, b| a.residue.bonds_to(&b.residue));
    let mut protein: Vec<&Candidate> = runs.filter(|run| is_peptide(run)).flatten().collect();
    let roles_with = |protein: &[&Candidate]| -> Vec<Role> {
        let mut roles = vec![None; groups.len()];
        for (candidate, i) in protein.iter().zip(0..) {
            roles[candidate.group] = Some(Role::Residue(i));
        }
        let each = roles.into_iter().zip(&groups);
        each.map(|(role, group)| role.unwrap_or_else(|| Role::apart(group.first)))
            .collect()
    };
    let mut roles = roles_with(&protein);
    let traced = std::iter::zip(&groups, &roles).filter(|(group, role)| {
        **role == Role::Incomplete && group.backbone.iter().any(|found| found.0 == 1)
    });
    let (is_trace, trace) = (traced.count() > protein.len(), std::cell::OnceCell::new());
    if is_trace && !may_be_trace {
        return Err(ReadError::AlphaCarbonsOnly);
    } else if is_trace {
        let all = trace.get_or_init(|| candidates(true)).iter();
        protein = all.filter(|c| c.residue.identified).collect();
        roles = roles_with(&protein);
    }
    if protein.is_empty() {
        return Err(ReadError::NoProtein);
    }
    let mut backbone = Backbone {
        origin,
        ..chain(&protein, is_trace)
    };
    note_repairs(&mut backbone, &protein);
    note_left_out(&mut backbone, &groups, &roles);
    let mut locations = vec![0; groups.len()];
    for (atom, &group) in atoms.iter().zip(&indices) {
        let (role, location) = (roles[group as usize], &mut locations[group as usize]);
        if !matches!(role, Role::Ligand | Role::NucleicAcid) {
            continue;
        }
        if *location == 0 {
            *location = atom.location;
        }
        let is_real = atom.is_heavy() && !NOT_LIGANDS.contains(&atom.residue.as_str());
        if is_real && (atom.location == 0 || atom.location == *location) {
            backbone.ligands.push(LigandAtom {
                position: (atom.position - origin).as_vec3(),
                element: atom.element,
                nucleic: role == Role::NucleicAcid,
            });
        }
    }
    let roles = indices.iter().map(|&k| roles[k as usize]).collect();
    Ok(Assembled { backbone, roles })
}

/// In a trace, every atom of the backbone is put at CA.
fn candidate<'a>(
    index: usize,
    group: &Group,
    atoms: &'a [Atom],
    origin: DVec3,
    is_trace: bool,
) -> Option<Candidate<'a>> {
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
        let slot = if is_trace { 1 } else { slot };
        let (_, atom) = in_slot(slot).min_by_key(|(_, atom)| atom.location != ca.location)?;
        Some((atom.position - origin).as_vec3())
    };
    let (n, centre, c) = (point(0)?, point(1)?, point(2)?);
    // Some programs park unmodelled residues at one point; such atoms give no frame.
    // CASP servers also submit bonds of a tenth of an ångström, which still do.
    let sound = |a: Vec3, b: Vec3| (0.02..4.0).contains(&a.distance(b));
    let is_flat = (n - centre).cross(c - centre).length() < 0.001;
    if !is_trace && (!sound(n, centre) || !sound(c, centre) || is_flat) {
        return None;
    }
    let o = point(3).filter(|&o| is_trace || sound(o, c));
    let known = AminoAcid::recognise(&ca.residue);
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
        plddt: None,
    };
    Some(Candidate {
        residue,
        group: index,
        ca,
        has_o: o.is_some(),
        modified,
    })
}

/// A free amino acid, or a ligand that has atoms named N, CA and C, is not part of a chain.
fn is_peptide(run: &[Candidate]) -> bool {
    let known = |c: &Candidate| c.residue.identified || &*c.ca.residue == "UNK";
    run.iter()
        .any(|c| known(c) && (!c.ca.hetero || run.len() > 1))
}

fn chain(protein: &[&Candidate], is_trace: bool) -> Backbone {
    let mut backbone = Backbone {
        residues: Vec::with_capacity(protein.len()),
        ..Backbone::default()
    };
    let mut starts = true;
    for (k, this) in protein.iter().enumerate() {
        let next = protein.get(k + 1);
        if starts {
            backbone.chains.push(this.ca.chain.to_string());
        }
        let link = next.map_or(Link::ChainEnd, |next| link(this, next, is_trace));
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

fn link(this: &Candidate, next: &Candidate, is_trace: bool) -> Link {
    let is_bonded = match is_trace {
        true => this.residue.ca.distance(next.residue.ca) < LONGEST_STEP,
        false => this.residue.bonds_to(&next.residue),
    };
    let (a, b) = (this.ca, next.ca);
    let step = i64::from(b.number) - i64::from(a.number);
    if a.chain != b.chain {
        Link::ChainEnd
    } else if is_bonded {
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
    let name = |c: &&Candidate| c.ca.label();
    let mut renamed = protein.iter().filter(|c| c.modified).map(|c| {
        let parent = c.residue.amino_acid.name();
        format!("{} {} read as {parent}", name(c), c.ca.residue)
    });
    let kind = NoteKind::ModifiedResidue;
    (backbone.notes).extend(renamed.by_ref().take(12).map(|text| Note::new(kind, text)));
    backbone.note(kind, "also", renamed);
    backbone.note(
        NoteKind::RebuiltOxygen,
        "missing O rebuilt",
        protein.iter().filter(|c| !c.has_o).map(name),
    );
    backbone.note(
        NoteKind::AlternateLocation,
        "most occupied alternate location used",
        protein.iter().filter(|c| c.ca.location != 0).map(name),
    );
    let broken = std::iter::zip(protein, &backbone.residues)
        .filter(|(_, r)| matches!(r.link, Link::Torn | Link::Gap));
    let broken: Vec<String> = broken.map(|(c, _)| name(c)).collect();
    backbone.note(NoteKind::ChainBreak, "chain break after", broken);
}

fn note_left_out(backbone: &mut Backbone, groups: &[Group], roles: &[Role]) {
    // Stray side-chain atoms of an amino acid are not worth a word.
    let is_stray = |group: &Group| {
        group.backbone.is_empty() && AminoAcid::recognise(&group.first.residue).is_some()
    };
    let with = |wanted: Role| {
        let all = groups.iter().zip(roles);
        let found = all.filter(move |(group, role)| **role == wanted && !is_stray(group));
        found.map(|(group, _)| group.first)
    };
    backbone.note(
        NoteKind::IncompleteResidue,
        "left out, without a sound N, CA and C",
        with(Role::Incomplete).map(Atom::label),
    );
    for (role, kind, what) in [
        (Role::Water, NoteKind::Water, "water left out"),
        (
            Role::NucleicAcid,
            NoteKind::NucleicAcid,
            "nucleic acid not scored",
        ),
        (Role::Ligand, NoteKind::Ligand, "ligands not scored"),
    ] {
        let names: BTreeSet<&str> = with(role).map(|atom| atom.residue.as_str()).collect();
        backbone.note(kind, what, names.into_iter().map(str::to_owned));
    }
}
