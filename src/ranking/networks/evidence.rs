//! What is known of each residue of a model, under the names by which judges ask for it.

use std::collections::BTreeMap;

use super::context::{Context, contexts};
use super::encoder::{self, HEAD, IDENTITIES, LDDT, REGISTER};
use super::graph::{Graph, NEIGHBOURS};
use super::measure::Measure::{self, One, Several};
use super::measure::Measures;
use super::pairs;
use crate::esm::Contact;
use crate::network::{Matrix, Network, log_softmax, logit, sigmoid};
use crate::ranking::features::Features;
use crate::structure::{AminoAcid, Backbone};

/// The amino acids' frequencies in soluble proteins, in per cent.
#[rustfmt::skip]
const BACKGROUND: [f32; 20] = [8.2, 5.0, 4.4, 5.9, 1.4, 3.7, 6.6, 7.4, 2.3, 5.7, 9.0, 5.9, 2.1, 4.0, 4.6, 6.0, 5.7, 1.5, 3.6, 7.0];

/// Kyte & Doolittle (1982).
#[rustfmt::skip]
const HYDROPATHY: [f32; 20] = [1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5, -0.4, -3.2, 4.5, 3.8, -3.9, 1.9, 2.8, -1.6, -0.8, -0.7, -0.9, -1.3, 4.2];

/// A contact is half made at this distance between CB atoms, over a step this wide, in ångströms.
const CONTACT: f32 = 9.5;
const CONTACT_WIDTH: f32 = 1.5;
/// Where a language model expects fewer contacts for each residue than this, it says little.
const FEW_CONTACTS: f32 = 0.1;

/// `confidence.plddt` is a residue's pLDDT less this.
pub(super) const DOUBTFUL: f32 = 0.7;

/// The encoder's opinion of a residue's amino acid.
#[derive(Clone, Copy)]
struct Identity {
    /// The log-odds of the one that is there.
    odds: f32,
    /// The log probability of the likeliest.
    sharpness: f32,
}

/// One residue.
#[derive(Clone)]
pub(crate) struct Observed {
    amino_acid: AminoAcid,
    /// Belief propagation's results, less the amino acid's mean in crystal structures.
    excess: Features,
    long_range_bond: f32,
    /// By the backbone alone, and by the neighbours' amino acids too.
    identities: [Identity; 2],
    lddt: f32,
    register: f32,
    torsions: [f32; 6],
    /// Soft counts within 7 to 11 Å: of all, of those beyond a turn of helix, and of those far along the chain.
    close: [f32; 3],
    half_spheres: [f32; 2],
    pair_odds: [f32; pairs::ODDS],
    context: Context,
    plddt: Option<f32>,
    /// The summed probability of its expected contacts, and of those that are made.
    expected: [f32; 2],
    /// The shares of the whole model's expected contacts that are made, and missed.
    agreement: [f32; 2],
}

pub(crate) struct Evidence {
    pub graph: Graph,
    pub residues: Vec<Observed>,
    /// The pair potential for each of the graph's links, times the link's weight.
    pub link_odds: Vec<[f32; pairs::ODDS]>,
}

pub(crate) const MEASURES: Measures<Observed> = &[
    (
        "amino_acid",
        Several(20, |r, row| row[r.amino_acid as usize] = 1.0),
    ),
    ("field.entropy", One(|r| r.excess.entropy as f32)),
    (
        "field.lj_attraction",
        One(|r| r.excess.lj_attraction as f32),
    ),
    ("field.clash", One(|r| r.excess.clash as f32)),
    ("field.solvation", One(|r| r.excess.solvation as f32)),
    (
        "field.hydrogen_bond",
        One(|r| r.excess.hydrogen_bond as f32),
    ),
    (
        "field.electrostatics",
        One(|r| r.excess.electrostatics as f32),
    ),
    ("field.rotamer", One(|r| r.excess.rotamer as f32)),
    ("field.long_range_hydrogen_bond", One(|r| r.long_range_bond)),
    (
        "field.burial",
        One(|r| (r.excess.lj_attraction + r.excess.solvation) as f32),
    ),
    ("identity.by_backbone", One(|r| r.identities[0].odds)),
    (
        "identity.sharpness_by_backbone",
        One(|r| r.identities[0].sharpness),
    ),
    ("identity.by_neighbours", One(|r| r.identities[1].odds)),
    (
        "identity.sharpness_by_neighbours",
        One(|r| r.identities[1].sharpness),
    ),
    ("threading.lddt_logit", One(|r| r.lddt)),
    ("threading.lddt", One(|r| sigmoid(r.lddt))),
    ("threading.register_logit", One(|r| r.register)),
    ("threading.register", One(|r| sigmoid(r.register))),
    ("shape.close", One(|r| r.close[0])),
    ("shape.close_beyond_4", One(|r| r.close[1])),
    ("shape.close_beyond_20", One(|r| r.close[2])),
    (
        "shape.torsions",
        Several(6, |r, row| row.copy_from_slice(&r.torsions)),
    ),
    ("shape.front", One(|r| r.half_spheres[0])),
    ("shape.back", One(|r| r.half_spheres[1])),
    (
        "shape.hydrophobic_burial",
        One(|r| (r.half_spheres[0] - 24.0) * HYDROPATHY[r.amino_acid as usize]),
    ),
    ("pairs.orientation", One(|r| r.pair_odds[0])),
    ("pairs.identity", One(|r| r.pair_odds[1])),
    (
        "pairs.mean_orientation",
        One(|r| r.pair_odds[0] / (r.close[1] + 2.0)),
    ),
    (
        "pairs.mean_identity",
        One(|r| r.pair_odds[1] / (r.close[1] + 2.0)),
    ),
    ("shape.inside", One(|r| r.context.inside)),
    ("shape.chain_length", One(|r| r.context.chain_length.ln())),
    ("shape.bridge", One(|r| r.context.bridge)),
    ("sequence.complexity", One(|r| r.context.complexity)),
    (
        "sequence.hydropathy",
        One(|r| HYDROPATHY[r.amino_acid as usize]),
    ),
    ("ligands.close", One(|r| r.context.ligand[0].ln_1p())),
    ("ligands.near", One(|r| r.context.ligand[1].ln_1p())),
    // Each of these is 0 where there is none.
    ("confidence.known", One(|r| f32::from(r.plddt.is_some()))),
    ("confidence.plddt", One(Observed::confidence)),
    (
        "confidence.logit",
        One(|r| {
            r.plddt
                .map_or(0.0, |plddt| logit(plddt.clamp(0.1, 0.99)) - 1.0)
        }),
    ),
    ("contacts.expected", One(|r| r.expected[0].ln_1p())),
    ("contacts.made", One(|r| r.expected[1].ln_1p())),
    (
        "contacts.missed",
        One(|r| (r.expected[0] - r.expected[1]).ln_1p()),
    ),
    ("contacts.agreement", One(|r| r.agreement[0])),
    ("contacts.disagreement", One(|r| r.agreement[1])),
];

impl Observed {
    /// pLDDT above that of a doubtful residue; 0 if there is none.
    pub fn confidence(&self) -> f32 {
        self.plddt.map_or(0.0, |plddt| plddt - DOUBTFUL)
    }
}

impl Evidence {
    /// Also fills in each residue's `identity` and `pair`.
    pub fn new(
        [encoder, pair_potential]: [&Network; 2],
        backbone: &Backbone,
        features: &mut [Features],
        reference: &BTreeMap<String, Features>,
    ) -> Self {
        let usual = AminoAcid::ALL.map(|amino_acid| reference[amino_acid.name()]);
        let background = BACKGROUND.map(|share| (share / 100.0).ln());
        encoder::encode(encoder, backbone, |graph, tape| {
            let contexts = contexts(backbone, &graph);
            let link_odds = pairs::odds(pair_potential, backbone, &graph, tape.get(encoder::EDGES));
            let (identities, head, torsions) = (
                IDENTITIES.map(|name| tape.get(name)),
                tape.get(HEAD),
                tape.get("torsions"),
            );
            let observe = |(i, features): (usize, &mut Features)| {
                let amino_acid = backbone.residues[i].amino_acid;
                let identities = identities.map(|logits| {
                    let logs = log_softmax::<20>(logits.row(i));
                    Identity {
                        odds: logs[amino_acid as usize] - background[amino_acid as usize],
                        sharpness: logs.iter().copied().fold(f32::MIN, f32::max),
                    }
                });
                features.identity = identities[1].odds.clamp(-5.0, 5.0).into();
                let own = &link_odds[i * NEIGHBOURS..][..NEIGHBOURS];
                let pair_odds: [f32; pairs::ODDS] =
                    std::array::from_fn(|k| own.iter().map(|odds| odds[k]).sum());
                features.pair = pair_odds[1].into();
                Observed {
                    amino_acid,
                    excess: features.plus(-1.0, &usual[amino_acid as usize]),
                    long_range_bond: features.long_range_hydrogen_bond as f32,
                    identities,
                    lddt: head.row(i)[LDDT],
                    register: head.row(i)[REGISTER],
                    torsions: std::array::from_fn(|k| torsions.row(i)[k]),
                    close: close(&graph, i),
                    half_spheres: graph.half_spheres[i],
                    pair_odds,
                    context: contexts[i],
                    plddt: backbone.residues[i].plddt,
                    expected: [0.0; 2],
                    agreement: [0.0; 2],
                }
            };
            let residues = features.iter_mut().enumerate().map(observe).collect();
            Self {
                graph,
                residues,
                link_odds,
            }
        })
    }

    /// A row for each residue. The name must be one of [`MEASURES`].
    pub fn measure(&self, name: &str) -> Matrix {
        let measure = Measure::named(MEASURES, name).expect("checked when the ranker was read");
        measure.of(self.residues.iter())
    }

    /// Takes in the contacts that a language model expects among the backbone's residues, and
    /// fills in each residue's `contact`.
    pub fn expect(&mut self, contacts: &[Contact], backbone: &Backbone, features: &mut [Features]) {
        let mut totals = [0.0; 2];
        for &Contact {
            residues,
            probability,
        } in contacts
        {
            let [a, b] = residues.map(|i| backbone.residues[i as usize].ideal_cb());
            let made = probability * sigmoid((CONTACT - a.distance(b)) / CONTACT_WIDTH);
            for i in residues {
                let [expected, found] = &mut self.residues[i as usize].expected;
                (*expected, *found) = (*expected + probability, *found + made);
            }
            totals = [totals[0] + probability, totals[1] + made];
        }
        let scale = (totals[0] + FEW_CONTACTS * backbone.len() as f32).recip();
        for (residue, features) in self.residues.iter_mut().zip(features) {
            residue.agreement = [totals[1] * scale, (totals[0] - totals[1]) * scale];
            features.contact = (0.5 * residue.expected[1] * scale * backbone.len() as f32).into();
        }
    }
}

fn close(graph: &Graph, i: usize) -> [f32; 3] {
    let mut counts = [0.0; 3];
    for (&(j, weight), &distance) in graph.around(i).iter().zip(graph.distances(i)) {
        let closeness = weight * ((11.0 - distance) / 4.0).clamp(0.0, 1.0);
        let apart = (graph.places[j as usize] - graph.places[i]).abs();
        for (count, beyond) in counts.iter_mut().zip([-1, 4, 20]) {
            *count += closeness * f32::from(apart > beyond);
        }
    }
    counts
}
