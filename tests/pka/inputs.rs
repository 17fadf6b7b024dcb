//! Tables and workbooks that the tests write.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

pub const EXAMPLE: &str = include_str!("../../examples/pka/table.csv");

/// A table under `header`. `row` is given an index and a source of standard normal numbers,
/// and returns the residue type and the numbers that follow it.
pub fn generate(
    seed: u64,
    rows: usize,
    header: &str,
    row: impl Fn(usize, &mut dyn FnMut() -> f64) -> (&'static str, Vec<f64>),
) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let line = |index| {
        let (residue, numbers) = row(index, &mut || random.sample(rand_distr::StandardNormal));
        let cells: Vec<String> = numbers
            .iter()
            .map(|number| format!("{number:.6}").replace("NaN", ""))
            .collect();
        format!("s{index},{residue},{}\n", cells.join(","))
    };
    format!(
        "site,residue,experimental,{header}\n{}",
        (0..rows).map(line).collect::<String>()
    )
}

/// Methods m0, m1 and so on, each noisier than the last.
pub fn noisy(seed: u64, rows: usize, methods: usize) -> String {
    let names: Vec<String> = (0..methods).map(|method| format!("m{method}")).collect();
    generate(seed, rows, &names.join(","), |index, normal| {
        let (residue, free) = [("ASP", 3.8), ("HIS", 6.5), ("LYS", 10.5)][index % 3];
        let pka = free + normal();
        (
            residue,
            (0..=methods)
                .map(|column| pka + 0.3 * column as f64 * normal())
                .collect(),
        )
    })
}

/// The least that a spreadsheet reader accepts, around these `<row>` elements.
pub fn workbook(rows: &str) -> Vec<u8> {
    use std::io::Write;
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{RELATIONS}"><sheets><sheet name="pKa" sheetId="1" r:id="r1"/></sheets></workbook>"#
            ),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
