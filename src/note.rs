//! What was repaired, left out or doubted in a model that was used all the same.

use serde::{Deserialize, Serialize};

/// What a note is about, for programs. Later releases may add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    Truncated,
    Assembly,
    ModifiedResidue,
    RebuiltOxygen,
    AlternateLocation,
    ChainBreak,
    IncompleteResidue,
    Water,
    NucleicAcid,
    Ligand,
    BeyondTarget,
    Mutation,
    SequenceRecord,
    NotConverged,
    NotCompared,
    ChainPairing,
    Confidence,
    Copy,
    ChainsApart,
    ChainsOverlap,
    Renamed,
    Chirality,
    ColumnLeftOut,
    RowsLeftOut,
    FileLeftOut,
    Sheets,
    Marker,
    Repeat,
    Unpredicted,
    FewRows,
    UnknownMethod,
    BuiltSideChain,
    ModelsAveraged,
    Undecided,
    Charge,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
}

impl Note {
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { kind, text }
    }

    /// About some residues or names, spelling out only the first few. `None` if there are none.
    pub fn about(
        kind: NoteKind,
        what: &str,
        items: impl IntoIterator<Item = String>,
    ) -> Option<Self> {
        let mut items = items.into_iter();
        let shown: Vec<String> = items.by_ref().take(6).collect();
        match (shown.join(", "), items.count()) {
            _ if shown.is_empty() => None,
            (shown, 0) => Some(Self::new(kind, format!("{what}: {shown}"))),
            (shown, more) => Some(Self::new(kind, format!("{what}: {shown} and {more} more"))),
        }
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// Texts and kinds apart, as results hold them in `notes` and `note_kinds`.
pub fn unzip(notes: impl IntoIterator<Item = Note>) -> (Vec<String>, Vec<NoteKind>) {
    notes.into_iter().map(|note| (note.text, note.kind)).unzip()
}
