//! A ranker's networks together: checking them, and running them on a model.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::evidence::{self, Evidence};
use super::graph::{Graph, LINKS};
use super::interface::{self, InterfaceEvidence};
use super::measure::Measure;
use super::{encoder, judge, pairs};
use crate::esm::LanguageModel;
use crate::network::{Matrix, Network, Operation, Region, Tape, log_softmax, sigmoid};
use crate::ranking::features::Features;
use crate::structure::Backbone;

const MOST_JUDGES: usize = 32;
/// Judges that have seen a pLDDT and still put a residue further below it than this have met
/// something that fools predictors, such as a repeat, so the pLDDT raises its quality no more.
const MOST_GAIN: f64 = 0.3;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Networks {
    #[cfg_attr(feature = "server", schema(value_type = crate::network::NetworkFile))]
    pub(crate) encoder: Network,
    #[cfg_attr(feature = "server", schema(value_type = crate::network::NetworkFile))]
    pub(crate) pairs: Network,
    /// Their predictions are averaged.
    #[cfg_attr(feature = "server", schema(value_type = Vec<crate::network::NetworkFile>))]
    pub(crate) judges: Vec<Network>,
    /// Judges that give `standing`, for a ranker whose best order within one target does not come
    /// from its best prediction of lDDT.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "server", schema(value_type = Vec<crate::network::NetworkFile>))]
    pub(crate) order_judges: Vec<Network>,
    /// Where a residue has a pLDDT, so much of its quality is that, and the rest the judges'.
    #[serde(default, skip_serializing_if = "crate::ranking::features::is_zero")]
    pub(crate) plddt_share: f64,
    /// Judges of interfaces, averaged too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "server", schema(value_type = Vec<crate::network::NetworkFile>))]
    pub(crate) interface_judges: Vec<Network>,
    /// Where the inputs `contacts.*` come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) language_model: Option<LanguageModel>,
}

impl Networks {
    /// Why they cannot be run, if they cannot.
    pub(crate) fn fault(&self) -> Option<String> {
        let width = |name: &str| Measure::named(evidence::MEASURES, name).map(Measure::width);
        let is_interface_region = |name: &str| interface::REGIONS.contains(&name);
        if !encoder::is_sound(&self.encoder) || !pairs::is_sound(&self.pairs) {
            Some("a network lacks one of its inputs or outputs".into())
        } else if !(1..=MOST_JUDGES).contains(&self.judges.len())
            || self.interface_judges.len().max(self.order_judges.len()) > MOST_JUDGES
        {
            Some(format!("expected 1 to {MOST_JUDGES} judges"))
        } else if !(0.0..=1.0).contains(&self.plddt_share) {
            Some("its plddt_share is not between 0 and 1".into())
        } else if self
            .language_model
            .as_ref()
            .is_some_and(|model| !model.is_sound())
        {
            Some("its language model is not the name and the SHA-256 of an ESM-2".into())
        } else {
            region_fault(&self.encoder, Graph::has_region)
                .or_else(|| {
                    self.judges
                        .iter()
                        .chain(&self.order_judges)
                        .find_map(|judge| judge_fault(judge, width, Graph::has_region))
                })
                .or_else(|| {
                    self.interface_judges
                        .iter()
                        .find_map(|judge| judge_fault(judge, interface::width, is_interface_region))
                })
        }
    }

    /// Also fills in each residue's `identity` and `pair`.
    pub(crate) fn evidence(
        &self,
        backbone: &Backbone,
        features: &mut [Features],
        reference: &BTreeMap<String, Features>,
    ) -> Evidence {
        Evidence::new([&self.encoder, &self.pairs], backbone, features, reference)
    }

    /// Fills in each residue's `quality` from `judges`, and its `standing` if there are judges of that.
    pub(crate) fn predict(
        &self,
        judges: &[Network],
        graph: &Graph,
        measure: impl Fn(&str) -> Matrix + Sync,
        features: &mut [Features],
    ) {
        let [known, plddt] =
            ["confidence.known", "confidence.plddt"].map(|name| measure(name).values);
        // The judges' mean, and then its share of any pLDDT.
        let mut fill = |judges: &[Network], most_gain: f64, slot: fn(&mut Features) -> &mut f64| {
            let each = run_all(
                judges,
                |name| graph.region(name),
                &measure,
                judge::predictions,
            );
            for (i, own) in features.iter_mut().enumerate() {
                let judged: f64 = each
                    .iter()
                    .map(|lddt| f64::from(lddt[i]) / judges.len() as f64)
                    .sum();
                let share = self.plddt_share * f64::from(known[i]);
                *slot(own) = judged
                    + share * (f64::from(plddt[i] + evidence::DOUBTFUL) - judged).min(most_gain);
            }
        };
        fill(judges, MOST_GAIN, |own| &mut own.quality);
        if !self.order_judges.is_empty() {
            fill(&self.order_judges, 1.0, |own| &mut own.standing);
        }
    }

    /// An interface's predicted DockQ: the mean of `judges`.
    pub(crate) fn dockq(
        judges: &[Network],
        evidence: &InterfaceEvidence,
        measure: impl Fn(&str) -> Matrix + Sync,
    ) -> f64 {
        let read = |tape: &Tape| f64::from(sigmoid(evidence.logit(tape.get(judge::HEAD))).max(0.0));
        let each = run_all(judges, |name| evidence.region(name), measure, read);
        each.iter().sum::<f64>() / judges.len() as f64
    }

    /// For each residue, the log probabilities of χ1's wells.
    pub(crate) fn wells(&self, backbone: &Backbone) -> Vec<[f32; 3]> {
        encoder::encode(&self.encoder, backbone, |_, tape| {
            let head = tape.get(encoder::HEAD);
            (0..backbone.len())
                .map(|i| log_softmax(&head.row(i)[encoder::WELLS]))
                .collect()
        })
    }
}

fn run_all<T: Send>(
    judges: &[Network],
    region: impl Fn(&str) -> Region + Sync,
    measure: impl Fn(&str) -> Matrix + Sync,
    read: impl Fn(&Tape) -> T + Sync,
) -> Vec<T> {
    let prepare = |judge: &Network| (judge.regions(&region), judge.gather(&measure));
    let first = prepare(&judges[0]);
    let run = |judge: &Network| {
        // The judges of one ranker are as a rule alike but for their weights.
        let own = (judge.layers() != judges[0].layers()).then(|| prepare(judge));
        let (regions, inputs) = own.as_ref().unwrap_or(&first);
        read(&judge.run(regions, inputs.clone()))
    };
    judges.par_iter().map(run).collect()
}

fn region_fault(network: &Network, is_known: impl Fn(&str) -> bool) -> Option<String> {
    let layer = network.layers().iter().find(|layer| {
        layer.over.as_deref().is_some_and(|region| {
            !is_known(region) || (layer.operation == Operation::Messages && region != LINKS)
        })
    })?;
    Some(format!(
        "the layer `{}` is over an unknown region",
        layer.name
    ))
}

fn judge_fault(
    judge: &Network,
    width: impl Fn(&str) -> Option<usize>,
    is_region: impl Fn(&str) -> bool,
) -> Option<String> {
    let has_links = judge
        .layers()
        .iter()
        .any(|layer| layer.operation == Operation::Links);
    match judge
        .inputs()
        .find(|input| width(&input.name) != Some(input.width))
    {
        Some(input) => Some(format!(
            "this program has no input `{}` of width {}",
            input.name, input.width
        )),
        None if has_links || !judge.gives(judge::HEAD, 2) => {
            Some("a judge has inputs for links, or no head".into())
        }
        None => region_fault(judge, is_region),
    }
}
