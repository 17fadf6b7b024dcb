//! Where a protein's titratable groups are, and which of them cannot titrate.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::atoms::{Atoms, Kind};
use super::group::Group;
use super::protein::{BOND, Protein};

/// The longest disulfide bond, in ångströms. Predicted models stretch the real 2.05, and free
/// cysteines come no closer than 3.3.
const BRIDGE: f32 = 3.0;
/// The longest bond to a metal.
pub const COORDINATION: f32 = 2.8;
/// A ligand this close to a site bears on its pKa.
const CONTACT: f32 = 4.5;

pub const BRIDGED: &str = "it is in a disulfide bridge";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inert {
    /// To this residue.
    Bridged(usize),
    BondedToLigand,
    Modified,
}

impl Inert {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Bridged(_) => BRIDGED,
            Self::BondedToLigand => "it is bonded to a ligand",
            Self::Modified => "it is chemically modified",
        }
    }
}

#[derive(Clone)]
pub struct Site {
    pub residue: usize,
    pub group: Group,
    /// The atoms that carry its charge, and their mean.
    pub points: ArrayVec<Vec3, 3>,
    pub centre: Vec3,
    pub inert: Option<Inert>,
    /// Whether it touches a ligand, a metal or a nucleic acid.
    pub touches_ligand: bool,
}

impl Site {
    /// From the nearest of its atoms.
    pub fn distance(&self, point: Vec3) -> f32 {
        let squares = self.points.iter().map(|own| own.distance_squared(point));
        squares.fold(f32::INFINITY, f32::min).sqrt()
    }
}

/// In the order of the chain.
pub fn sites(protein: &Protein, atoms: &Atoms) -> Vec<Site> {
    let has_ligands = !protein.model.backbone.ligands.is_empty();
    let mut sites = Vec::new();
    for (i, residue) in protein.residues.iter().enumerate() {
        let groups = [
            residue.is_first.then_some(Group::Ntr),
            Group::of(protein.amino_acid(i)),
            residue.is_last.then_some(Group::Ctr),
        ];
        for group in groups.into_iter().flatten() {
            let mut points: ArrayVec<Vec3, 3> = group
                .atoms()
                .iter()
                .filter_map(|name| residue.find(name))
                .collect();
            if points.is_empty() {
                points.push(residue.atoms[1].position);
            }
            let mut site = Site {
                residue: i,
                group,
                centre: points.iter().sum::<Vec3>() / points.len() as f32,
                points,
                inert: residue.is_modified.then_some(Inert::Modified),
                touches_ligand: false,
            };
            if site.inert.is_none() && (has_ligands || group == Group::Cys) {
                find_bonds(&mut site, atoms);
            }
            sites.push(site);
        }
    }
    // In a clash of three, only two can be bridged.
    let partners: std::collections::HashMap<usize, Option<Inert>> = (sites.iter())
        .filter(|site| site.group == Group::Cys)
        .map(|site| (site.residue, site.inert))
        .collect();
    for site in &mut sites {
        let back = Some(Inert::Bridged(site.residue));
        site.inert
            .take_if(|inert| matches!(inert, Inert::Bridged(other) if partners[other] != back));
    }
    sites
}

fn find_bonds(site: &mut Site, atoms: &Atoms) {
    let (mut nearest, mut binds_metal) = (BRIDGE, false);
    for (atom, _) in atoms.around(site.centre, CONTACT + 1.5) {
        let distance = site.distance(atom.position);
        site.touches_ligand |= atom.residue.is_none() && distance < CONTACT;
        match (atom.kind, atom.residue) {
            (Kind::Metal(_), _) => binds_metal |= distance < COORDINATION,
            (Kind::Apolar, None) if distance < BOND => site.inert = Some(Inert::BondedToLigand),
            (Kind::Titrating(Group::Cys), Some(other))
                if site.group == Group::Cys
                    && other as usize != site.residue
                    && distance < nearest =>
            {
                (nearest, site.inert) = (distance, Some(Inert::Bridged(other as usize)));
            }
            _ => {}
        }
    }
    site.inert
        .take_if(|inert| binds_metal && matches!(inert, Inert::Bridged(_)));
}
