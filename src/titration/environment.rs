//! What surrounds each site, as the numbers that its pKa is a weighted sum of.

use glam::Vec3;

use super::atoms::{Atoms, Kind, Neighbour};
use super::group::Group;
use super::protein::Protein;
use super::site::{Site, sites};
use super::terms::{Effect, Effects};
use crate::error::{Rejected, RejectedKind};
use crate::structure::{Model, Neighbours};

/// How far a site feels atoms, and how far other sites, in ångströms.
const ATOMS_REACH: f32 = 13.0;
const SITES_REACH: f32 = 16.0;
/// A protein's core has about 550 heavy atoms within that reach.
const LARGEST_CROWD: usize = 2000;

/// Two sites that feel each other's charge.
pub(super) struct Pair {
    pub sites: [usize; 2],
    pub burial: f32,
    pub effects: Effects,
}

/// One model's sites, ready to be titrated under any weights.
pub struct Environment {
    pub(super) sites: Vec<Site>,
    /// Of each site: chain, and number with insertion code.
    pub(super) names: Vec<(String, String)>,
    /// From 0, in open water, to 1.
    pub(super) burials: Vec<f32>,
    pub(super) effects: Vec<Effects>,
    pub(super) pairs: Vec<Pair>,
    /// The residues whose side chains had to be built.
    pub(super) built: Vec<String>,
}

/// 1 up to `near`, falling to 0 at `far`.
fn ramp(value: f32, near: f32, far: f32) -> f32 {
    ((far - value) / (far - near)).clamp(0.0, 1.0)
}

/// Coulomb's law with a screening length of 10 Å, and 1 at 4 Å.
fn screened(distance: f32) -> f32 {
    let distance = distance.max(3.5);
    4.0 / distance * ((4.0 - distance) / 10.0).exp()
}

pub(super) fn too_dense(model: &Model, reason: impl std::fmt::Display) -> Rejected {
    Rejected::new(model.name.clone(), reason).of_kind(RejectedKind::TooDense)
}

impl Environment {
    pub fn new(model: &Model) -> Result<Self, Rejected> {
        let protein = Protein::new(model).map_err(|error| too_dense(model, error))?;
        let atoms = Atoms::new(&protein);
        let crowded = |i: &usize| {
            atoms
                .around(model.backbone.residues[*i].ca, ATOMS_REACH)
                .len()
                > LARGEST_CROWD
        };
        if let Some(i) = (0..protein.residues.len()).step_by(16).find(crowded) {
            let reason = format!(
                "residue {} has over {LARGEST_CROWD} atoms within {ATOMS_REACH} Å; no protein is packed so densely",
                protein.label(i)
            );
            return Err(too_dense(model, reason));
        }
        let sites = sites(&protein, &atoms);
        let (burials, effects): (Vec<f32>, _) =
            sites.iter().map(|site| describe(site, &atoms)).unzip();
        let name = |site: &Site| {
            let residue = &model.backbone.residues[site.residue];
            let number = format!(
                "{}{}",
                residue.number,
                residue.insertion_code().unwrap_or_default()
            );
            (
                model.backbone.chains[residue.chain as usize].clone(),
                number,
            )
        };
        let built = (0..protein.residues.len()).filter(|&i| protein.residues[i].is_built);
        Ok(Self {
            names: sites.iter().map(name).collect(),
            pairs: pairs(&sites, &burials),
            built: built.map(|i| protein.label(i)).collect(),
            sites,
            burials,
            effects,
        })
    }

    /// The index of a site that titrates.
    pub fn find(&self, chain: &str, number: &str, group: Group) -> Option<usize> {
        self.sites.iter().zip(&self.names).position(|(site, name)| {
            site.group == group && site.inert.is_none() && name.0 == chain && name.1 == number
        })
    }

    pub fn burial(&self, site: usize) -> f64 {
        f64::from(self.burials[site])
    }
}

/// A site's burial, and the effects on it. Each has the sign of the shift that it should cause.
fn describe(site: &Site, atoms: &Atoms) -> (f32, Effects) {
    let mut effects = Effects::default();
    let (mut inner, mut outer, mut moment) = (0.0, 0.0, Vec3::ZERO);
    // What hinders the charged form raises an acid's pKa, and lowers a base's.
    let hindrance = if site.group.is_acid() { 1.0 } else { -1.0 };
    for (atom, distance) in atoms.around(site.centre, ATOMS_REACH) {
        let is_own = atom.residue == Some(site.residue as u32);
        if !is_own {
            let weight = ramp(distance, 9.0, 11.0);
            inner += weight;
            moment += weight * (atom.position - site.centre);
            outer += ramp(distance, 11.0, 13.0);
        }
        match atom.kind {
            _ if is_own && matches!(site.group, Group::Ntr | Group::Ctr) => {}
            Kind::PeptideN(_) | Kind::PeptideO(_) => peptide(site, atom, &mut effects),
            _ if is_own => {}
            Kind::Apolar => effects[Effect::Apolar] += hindrance * ramp(distance, 5.0, 7.0) / 20.0,
            Kind::Hydroxyl | Kind::AmideN | Kind::AmideO if distance < 7.5 => {
                let distance = site.distance(atom.position);
                effects[Effect::Polar] -= hindrance * ramp(distance, 3.0, 6.0);
                let bond = hydrogen_bond(site, distance);
                match (atom.kind, site.group.is_acid()) {
                    (Kind::Hydroxyl, true) => effects[Effect::Hydroxyl] -= bond,
                    (Kind::AmideN, true) => effects[Effect::Amide] -= bond,
                    (Kind::AmideO, false) => effects[Effect::Acceptor] += bond,
                    _ => {}
                }
            }
            Kind::Metal(charge) => {
                effects[Effect::Metal] -=
                    charge / 2.0 * ramp(site.distance(atom.position), 2.8, 3.8);
                effects[Effect::Ion] -=
                    charge * screened(distance) * ramp(distance, 10.0, ATOMS_REACH);
            }
            Kind::Phosphate => {
                effects[Effect::Ion] += screened(distance) * ramp(distance, 10.0, ATOMS_REACH)
            }
            _ => {}
        }
    }
    effects[Effect::Offset] = 1.0;
    effects[Effect::Desolvation] = hindrance;
    // A buried site has many atoms around it, and has them on all sides.
    let crowding = 1.0 - (ramp(inner, 80.0, 210.0) + ramp(outer, 130.0, 330.0)) / 2.0;
    let enclosure =
        ramp(moment.length() / inner.max(1.0), 0.0, 3.0) * (1.0 - ramp(inner, 20.0, 60.0));
    ((crowding + enclosure) / 2.0, effects)
}

/// Sulfur's are longer.
fn hydrogen_bond(site: &Site, distance: f32) -> f32 {
    ramp(
        distance - if site.group == Group::Cys { 0.4 } else { 0.0 },
        3.0,
        4.0,
    )
}

/// The field of one of the backbone's dipoles, and its hydrogen bond.
fn peptide(site: &Site, atom: &Neighbour, effects: &mut Effects) {
    let (direction, is_donor) = match atom.kind {
        Kind::PeptideN(direction) => (direction, true),
        Kind::PeptideO(direction) => (direction, false),
        _ => return,
    };
    let (mut field, mut bond, mut contact) = (0.0, 0.0_f32, 0.0_f32);
    for &point in &site.points {
        let distance = point.distance(atom.position).max(0.1);
        let cosine = (point - atom.position).dot(direction) / distance;
        // A dipole's middle lies beyond N, and behind O.
        let from_middle = (distance + if is_donor { -0.5 } else { 0.6 }).max(2.5);
        field += 5.0 * cosine / (from_middle * from_middle) * ramp(distance, 8.0, 12.0);
        bond = bond.max(cosine * hydrogen_bond(site, distance));
        contact = contact.max(cosine * ramp(distance, 3.0, 5.5));
    }
    field /= site.points.len() as f32;
    match (is_donor, site.group.is_acid()) {
        (true, true) => effects[Effect::PeptideDonor] -= bond,
        (false, true) => effects[Effect::CarbonylContact] += contact,
        (false, false) => effects[Effect::Acceptor] += bond,
        (true, false) => {}
    }
    match is_donor {
        true => effects[Effect::AmideField] -= field,
        false => effects[Effect::CarbonylField] += field,
    }
}

fn pairs(sites: &[Site], burials: &[f32]) -> Vec<Pair> {
    let cells = Neighbours::new(&Vec::from_iter(sites.iter().map(|site| site.centre)));
    let mut pairs = Vec::new();
    for (i, site) in sites.iter().enumerate().filter(|of| of.1.inert.is_none()) {
        for (j, squared) in cells.around(site.centre, SITES_REACH) {
            let (j, distance) = (j as usize, squared.sqrt());
            if j <= i || sites[j].inert.is_some() {
                continue;
            }
            let gaps = sites[j].points.iter().map(|&point| site.distance(point));
            let gap = gaps.fold(f32::INFINITY, f32::min);
            let mut effects = Effects::default();
            effects[Effect::Coulomb] = screened(distance) * ramp(distance, 12.0, SITES_REACH);
            effects[Effect::ShortRange] = ramp(gap, 3.0, 7.0);
            let alike = site.group.is_acid() == sites[j].group.is_acid();
            effects[if alike {
                Effect::SharedProton
            } else {
                Effect::SaltBridge
            }] = ramp(gap, 3.0, 4.2);
            pairs.push(Pair {
                sites: [i, j],
                burial: (burials[i] + burials[j]) / 2.0,
                effects,
            });
        }
    }
    pairs
}
