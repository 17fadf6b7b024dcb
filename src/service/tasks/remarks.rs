//! What a result left out or changed, as headers: tables and structure files have little room for it.

use axum::http::{HeaderMap, HeaderName, HeaderValue};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};

pub const HEADERS: [HeaderName; 3] = [
    HeaderName::from_static("marginal-rejected"),
    HeaderName::from_static("marginal-notes"),
    HeaderName::from_static("marginal-remark"),
];
/// nginx has 4 kB for all of an answer's headers.
const HEADER_BYTES: usize = 2500;
const REMARK_CHARACTERS: usize = 200;
/// Clients join repeated headers with commas.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b',');

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Remarks {
    rejected: usize,
    notes: usize,
    /// As many as fit, ready for a header.
    texts: Vec<String>,
}

/// The fields in which any result, or any target or model in one, says such things.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Said {
    name: Option<String>,
    reason: String,
    notes: Vec<String>,
    rejected: Vec<Said>,
    targets: Vec<Said>,
    decoys: Vec<Said>,
}

impl Said {
    fn gather(&self, of: &str, rejected: &mut Vec<String>, notes: &mut Vec<String>) {
        let lead = |said: &Self| {
            said.name
                .as_ref()
                .map_or(of.to_owned(), |name| format!("{of}{name}: "))
        };
        rejected.extend(
            self.rejected
                .iter()
                .map(|one| format!("rejected {}{}", lead(one), one.reason)),
        );
        notes.extend(self.notes.iter().map(|note| format!("{of}{note}")));
        for inner in self.targets.iter().chain(&self.decoys) {
            inner.gather(&lead(inner), rejected, notes);
        }
    }
}

impl Remarks {
    pub fn in_json(result: &[u8]) -> serde_json::Result<Self> {
        let (mut rejected, mut notes) = (Vec::new(), Vec::new());
        serde_json::from_slice::<Said>(result)?.gather("", &mut rejected, &mut notes);
        Ok(Self::new(&rejected, &notes))
    }

    pub fn new(rejected: &[String], notes: &[String]) -> Self {
        let mut used = 0;
        let texts = rejected.iter().chain(notes).map_while(|text| {
            let text =
                utf8_percent_encode(&format!("{text:.REMARK_CHARACTERS$}"), ESCAPED).to_string();
            used += text.len() + "marginal-remark: \r\n".len();
            (used <= HEADER_BYTES).then_some(text)
        });
        Self {
            rejected: rejected.len(),
            notes: notes.len(),
            texts: texts.collect(),
        }
    }

    pub fn headers(&self) -> HeaderMap {
        let [rejected, notes, remark] = HEADERS;
        let counts = [(rejected, self.rejected), (notes, self.notes)];
        let counts = counts
            .into_iter()
            .filter(|count| count.1 > 0)
            .map(|(name, count)| (name, count.into()));
        let texts = self
            .texts
            .iter()
            .filter_map(|text| HeaderValue::try_from(text).ok());
        counts
            .chain(texts.map(|text| (remark.clone(), text)))
            .collect()
    }
}
