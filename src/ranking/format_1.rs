//! Ranker files of format 1, whose networks were bare lists of weights. They are given their
//! layers and inputs as they are read, and from then on score as any other.

use serde::{Deserialize, Serialize};

use super::networks::{Networks, encoder, judge, pairs};
use crate::network::{Input, Network, decode_halves, encode_halves};
use crate::text::parameter_rows;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BareWeights {
    encoder: String,
    pairs: String,
    judges: Vec<String>,
}

/// The encoder, the pair potential and a judge that format 1 implied.
fn blueprints() -> [Network; 3] {
    let input = |row: Vec<&str>| {
        let number = |k: usize| row[k].parse::<f32>().ok();
        Some(Input {
            scale: number(2)?,
            offset: number(3)?,
            range: number(4).zip(number(5)).map(Into::into),
            ..Input::plain(row[0], row[1].parse().ok()?)
        })
    };
    let rows = parameter_rows(include_str!("../../data/ranker_1_inputs.tsv"));
    let inputs = rows
        .map(input)
        .collect::<Option<_>>()
        .expect("a sound table");
    let rounds: [&[&str]; 3] = [
        &["space", "chain_3", "whole"],
        &["space", "chain_10", "whole"],
        &["space", "chain_5", "whole"],
    ];
    [
        encoder::blueprint(),
        pairs::blueprint(),
        judge::blueprint(inputs, 32, &rounds),
    ]
}

impl BareWeights {
    pub fn migrate(self) -> Option<Networks> {
        let [encoder, pairs, judge] = blueprints();
        let fill = |mut network: Network, text: &String| {
            decode_halves(text, network.parameters_mut()).map(|()| network)
        };
        Some(Networks {
            order_judges: Vec::new(),
            plddt_share: 0.0,
            interface_judges: Vec::new(),
            language_model: None,
            encoder: fill(encoder, &self.encoder)?,
            pairs: fill(pairs, &self.pairs)?,
            judges: self
                .judges
                .iter()
                .map(|text| fill(judge.clone(), text))
                .collect::<Option<_>>()?,
        })
    }

    /// `networks` in format 1, if that can hold them. Their digest is taken in this form.
    pub fn of(networks: &Networks) -> Option<Self> {
        if !networks.interface_judges.is_empty()
            || !networks.order_judges.is_empty()
            || networks.language_model.is_some()
            || networks.plddt_share != 0.0
        {
            return None;
        }
        let [encoder, pairs, judge] = blueprints();
        let bare = |network: &Network, implied: &Network| {
            (network.layers() == implied.layers() && network.weighted().eq(implied.weighted()))
                .then(|| encode_halves(network.parameters()))
        };
        Some(Self {
            judges: networks
                .judges
                .iter()
                .map(|found| bare(found, &judge))
                .collect::<Option<_>>()?,
            encoder: bare(&networks.encoder, &encoder)?,
            pairs: bare(&networks.pairs, &pairs)?,
        })
    }
}
