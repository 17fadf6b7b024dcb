//! The two sides of the interface that matters, such as an antibody and its antigen.

use super::backbone::Backbone;

/// Chains by the names that each file gives them: `HL:A`, or `H,L:A1` for long names.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Partners([String; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    First,
    Second,
}

/// Why a model's chains cannot be put on the two sides.
#[derive(Debug, thiserror::Error)]
pub enum PartnersError {
    #[error("it has no protein chain {wanted}, which `partners` names; it has {}", found.join(", "))]
    Missing { wanted: String, found: Vec<String> },
    #[error("`partners` puts its chain {0} on both sides")]
    BothSides(String),
}

impl Partners {
    /// The side of each of [`Backbone::chains`]; `None` for a chain that is on neither.
    pub fn sides(&self, backbone: &Backbone) -> Result<Vec<Option<Side>>, PartnersError> {
        let mut found: Vec<&str> = (backbone.residues.iter())
            .map(|residue| backbone.chains[residue.chain as usize].as_str())
            .collect();
        found.dedup();
        let mut sides = vec![None; backbone.chains.len()];
        for (text, side) in self.0.iter().zip([Side::First, Side::Second]) {
            // Without commas a side is one long name if the file has it, or else a letter a chain.
            let names: Vec<&str> = match text.contains(',') || found.contains(&text.as_str()) {
                true => text.split(',').filter(|name| !name.is_empty()).collect(),
                false => text.split_inclusive(|_| true).collect(),
            };
            for name in names {
                if !found.contains(&name) {
                    return Err(PartnersError::Missing {
                        wanted: name.to_owned(),
                        found: found
                            .iter()
                            .take(12)
                            .map(|name| format!("{name:?}"))
                            .collect(),
                    });
                }
                let chains = backbone.chains.iter().zip(&mut sides);
                for (_, place) in chains.filter(|chain| chain.0 == name) {
                    if place.replace(side).is_some_and(|other| other != side) {
                        return Err(PartnersError::BothSides(name.to_owned()));
                    }
                }
            }
        }
        Ok(sides)
    }
}

impl std::str::FromStr for Partners {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain: String = text.split_whitespace().collect();
        let refuse = |cause| format!("`partners` is {text:?}: {cause}, such as HL:A or H,L:A1");
        let sides = plain.split_once(':').filter(|(a, b)| {
            !b.contains(':') && [a, b].iter().all(|side| side.contains(|c| c != ','))
        });
        let (first, second) =
            sides.ok_or_else(|| refuse("expected chains on both sides of a colon"))?;
        let overlap =
            (first.split(',')).any(|a| !a.is_empty() && second.split(',').any(|b| a == b));
        match overlap {
            true => Err(refuse("expected each chain on one side only")),
            false => Ok(Self([first, second].map(str::to_owned))),
        }
    }
}

impl TryFrom<String> for Partners {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Partners> for String {
    fn from(partners: Partners) -> Self {
        partners.0.join(":")
    }
}
