//! A file taken apart, before anything is decided about its columns or its structure.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::input::Source;
use crate::pka::Input;
use crate::pka::predictors::{self, Output};
use crate::pka::sheet::{self, Sheet};
use crate::titration::{Titrated, is_structure, titrate};
use crate::{Error, Limits, Progress, Result};

pub enum Parsed {
    Structure(Titrated),
    Output(Output),
    /// With a note on which of a workbook's sheets they are.
    Sheets(Vec<Sheet>, Option<String>),
}

impl Parsed {
    /// Nothing for a file that was found in a folder and is about something else.
    pub fn read(
        input: &Input,
        sheets: &[String],
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let name = input.name;
        limits.check_file_bytes(input.bytes.len() as u64, format_args!("the size of {name}"))?;
        if let Some(titrated) = input.titrated {
            return Ok(Some(Self::Structure(titrated.clone())));
        }
        if is_structure(name, input.bytes) {
            let titrated = titrate(Source::bytes(name, input.bytes), limits, progress)?;
            return Ok(Some(Self::Structure(titrated)));
        }
        if sheet::is_workbook(input.bytes) {
            let (sheets, note) = Sheet::from_workbook(input, sheets, limits)?;
            return Ok((!sheets.is_empty()).then_some(Self::Sheets(sheets, note)));
        }
        let text = decode(input.bytes);
        let fault = match text.trim() {
            "" => "is empty",
            text if text.contains('\0') => "is not text or a workbook; save it as UTF-8",
            _ => match predictors::read(name, &text, limits)? {
                Some(output) => return Ok(Some(Self::Output(output))),
                None => {
                    let sheet = Sheet::from_text(input, &text, limits)?;
                    return Ok(sheet.map(|sheet| Self::Sheets(vec![sheet], None)));
                }
            },
        };
        match input.found {
            true => Ok(None),
            false => Err(Error::Input(format!("{name} {fault}"))),
        }
    }

    pub fn sheets(&self) -> &[Sheet] {
        match self {
            Self::Structure(_) | Self::Output(_) => &[],
            Self::Sheets(sheets, _) => sheets,
        }
    }
}

/// Excel saves CSV in the code page of its Windows, and a captured terminal keeps its colours.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Reading all of a large table would take the detector longer than the fit takes.
    let start = encoding_rs::Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
    let end = bytes.len().min(start + (64 << 10));
    detector.feed(&bytes[start..end], end == bytes.len());
    // Tables have few letters to go by, so the detector is told to expect Western ones.
    let text = detector
        .guess(Some(b"uk"), Utf8Detection::Allow)
        .decode(bytes)
        .0;
    // pKAI writes no-break spaces, and so does a web page that a result is copied from.
    let text = match text.contains('\u{a0}') {
        true => text.replace('\u{a0}', " ").into(),
        false => text,
    };
    match text.contains("\x1b[") {
        true => anstream::adapter::strip_str(&text).to_string().into(),
        false => text,
    }
}
