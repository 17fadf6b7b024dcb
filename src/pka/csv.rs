//! Results as CSV that a spreadsheet will not run.

use std::fmt::Write;

use crate::text::inert;

pub struct Csv {
    writer: csv::Writer<Vec<u8>>,
    digits: String,
}

const IN_MEMORY: &str = "rows of one length, written to memory";

impl Csv {
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        let mut csv = Self {
            writer: csv::Writer::from_writer(Vec::new()),
            digits: String::new(),
        };
        header.into_iter().for_each(|name| csv.text(name));
        csv.end_row();
        csv
    }

    pub fn text(&mut self, cell: &str) {
        self.writer
            .write_field(inert(cell).as_bytes())
            .expect(IN_MEMORY);
    }

    /// Every digit, so that the number reads back exactly.
    pub fn number(&mut self, cell: impl Into<Option<f64>>) {
        self.digits.clear();
        if let Some(number) = cell.into() {
            write!(self.digits, "{number:?}").expect(IN_MEMORY);
        }
        self.writer.write_field(&self.digits).expect(IN_MEMORY);
    }

    pub fn end_row(&mut self) {
        self.writer.write_record(None::<&[u8]>).expect(IN_MEMORY);
    }

    pub fn finish(self) -> Vec<u8> {
        self.writer.into_inner().expect(IN_MEMORY)
    }
}
