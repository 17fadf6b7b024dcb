//! A structure with each residue named for its protonation state, as Amber's force fields do.

use super::atoms::{Atoms, Kind};
use super::environment::too_dense;
use super::group::Group;
use super::protein::{Protein, Residue};
use super::site::{COORDINATION, Inert, Site, sites};
use crate::error::Rejected;
use crate::structure::{Atom, Model, Name, Role};

/// In hydrogen bonds: a free histidine has its proton on NE2 four times in five.
const FAVOURS_NE2: f32 = 0.2;

pub struct Protonated {
    /// Heavy atoms in one alternate location, with ligands and water.
    pub atoms: Vec<Atom>,
    /// For each site, in the order of its pKa: the residue's name, and its charge under that name.
    pub states: Vec<(Name, i32)>,
    /// The sites whose state has no name in Amber, and which were left in their usual one.
    pub unnamed: Vec<usize>,
    /// The residues of each disulfide bridge.
    pub bridges: Vec<[String; 2]>,
}

/// `holds_proton` is given each site's index, in the order of the sites of the file's first model.
pub fn protonated(
    model: &Model,
    holds_proton: impl Fn(usize) -> Option<bool>,
) -> Result<Protonated, Rejected> {
    let protein = Protein::new(model).map_err(|error| too_dense(model, error))?;
    let atoms = Atoms::new(&protein);
    let name = |text: &str| Name::from(text).unwrap_or_default();
    let given = |i: usize| &model.atoms[model.backbone.residues[i].atom as usize];
    let usual = |(i, residue): (usize, &Residue)| match residue.is_modified {
        true => given(i).residue,
        false => name(protein.amino_acid(i).name()),
    };
    let mut names: Vec<Name> = protein.residues.iter().enumerate().map(usual).collect();
    let (mut charges, mut unnamed, mut bridges) = (Vec::new(), Vec::new(), Vec::new());
    for (index, site) in sites(&protein, &atoms).iter().enumerate() {
        let (i, residue) = (site.residue, &protein.residues[site.residue]);
        let usually_holds = !matches!(
            site.group,
            Group::Asp | Group::Glu | Group::Ctr | Group::His
        );
        let holds = holds_proton(index).unwrap_or(usually_holds);
        let is_inside = !residue.is_first && !residue.is_last;
        let (state, written) = match (site.inert, site.group, holds) {
            (Some(Inert::Modified), ..) => {
                charges.push((i, 0));
                continue;
            }
            (Some(Inert::Bridged(other)), ..) => {
                bridges.extend((i < other).then(|| [i, other].map(|i| protein.label(i))));
                (Some("CYX"), true)
            }
            (_, Group::His, true) => (Some("HIP"), true),
            (_, Group::His, false) => (Some(tautomer(site, residue, &atoms)), false),
            // A chain's end has none of these four forms.
            (_, Group::Asp, true) if is_inside => (Some("ASH"), true),
            (_, Group::Glu, true) if is_inside => (Some("GLH"), true),
            (_, Group::Lys, false) if is_inside => (Some("LYN"), false),
            (_, Group::Cys, false) if is_inside => (Some("CYM"), false),
            _ => (None, usually_holds),
        };
        names[i] = state.map_or(names[i], name);
        unnamed.extend((written != holds).then_some(index));
        charges.push((i, site.group.charge(f64::from(written)) as i32));
    }
    Ok(Protonated {
        atoms: renamed(&protein, &names),
        states: charges
            .into_iter()
            .map(|(i, charge)| (names[i], charge))
            .collect(),
        unnamed,
        bridges,
    })
}

/// The proton goes to the nitrogen that faces an acceptor, and not to one that faces a donor or
/// binds a metal.
fn tautomer(site: &Site, residue: &Residue, atoms: &Atoms) -> &'static str {
    let need = |ring: [&str; 3]| {
        let [nitrogen, a, b] = ring.map(|name| residue.find(name).unwrap_or(site.centre));
        let outwards = (2.0 * nitrogen - a - b).normalize_or_zero();
        let others = atoms.around(nitrogen, 3.7).filter(|of| {
            of.0.residue != Some(site.residue as u32) || of.0.kind != Kind::Titrating(Group::His)
        });
        let bonds = others.map(|(atom, distance)| {
            let towards = (atom.position - nitrogen).normalize_or_zero();
            let strength =
                ((3.7 - distance) / 0.7).min(1.0) * (2.0 * towards.dot(outwards) - 1.0).max(0.0);
            match atom.kind {
                Kind::Metal(_) if distance < COORDINATION => -10.0,
                Kind::Titrating(Group::Asp | Group::Glu | Group::Ctr) => 1.5 * strength,
                Kind::PeptideO(_) | Kind::AmideO => strength,
                Kind::PeptideN(pointing) => {
                    -strength * (-2.0 * pointing.dot(towards)).clamp(0.0, 1.0)
                }
                Kind::AmideN | Kind::Titrating(Group::Lys | Group::Arg) => -strength,
                _ => 0.0,
            }
        });
        bonds.sum::<f32>()
    };
    match need(["ND1", "CG", "CE1"]) > need(["NE2", "CD2", "CE1"]) + FAVOURS_NE2 {
        true => "HID",
        false => "HIE",
    }
}

/// In the file's order.
fn renamed(protein: &Protein, names: &[Name]) -> Vec<Atom> {
    let model = protein.model;
    let mut atoms = Vec::with_capacity(model.atoms.len());
    let mut chosen: Option<&Atom> = None;
    for ((atom, role), k) in model.atoms.iter().zip(&model.roles).zip(0..) {
        let plain = Atom {
            location: 0,
            occupancy: 1.0,
            ..*atom
        };
        match *role {
            Role::Residue(i) if model.backbone.residues[i as usize].atom == k => {
                let residue = &protein.residues[i as usize];
                atoms.extend(residue.atoms.iter().map(|own| Atom {
                    name: own.name,
                    residue: names[i as usize],
                    element: own.element,
                    position: model.backbone.origin + own.position.as_dvec3(),
                    b_factor: own.b_factor,
                    hetero: residue.is_modified && atom.hetero,
                    ..plain
                }));
            }
            Role::Residue(_) | Role::Incomplete => {}
            _ if !atom.is_heavy() => {}
            _ if atom.location == 0 => atoms.push(plain),
            _ => {
                let first = chosen
                    .filter(|first| first.shares_residue(atom))
                    .unwrap_or(atom);
                chosen = Some(first);
                atoms.extend((first.location == atom.location).then_some(plain));
            }
        }
    }
    atoms
}
