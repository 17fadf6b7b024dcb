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
    sheets(&[("pKa", "visible", rows.to_owned())])
}

/// The `<row>` elements for a table in CSV.
pub fn sheet_rows(csv: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |line: &str| {
        format!(
            "<row>{}</row>",
            String::from_iter(line.split(',').map(cell))
        )
    };
    csv.lines().map(row).collect()
}

/// A workbook, from each sheet's title, state and `<row>` elements.
pub fn sheets(sheets: &[(&str, &str, String)]) -> Vec<u8> {
    use std::io::Write;
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let (mut files, mut links, mut titles) = (Vec::new(), String::new(), String::new());
    for ((title, state, rows), id) in sheets.iter().zip(1..) {
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        titles +=
            &format!(r#"<sheet name="{title}" state="{state}" sheetId="{id}" r:id="r{id}"/>"#);
        files.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let listed = |links: &str| format!("<Relationships>{links}</Relationships>");
    files.extend([
        (
            "_rels/.rels".into(),
            listed(&link(1, "officeDocument", "xl/workbook.xml")),
        ),
        ("xl/_rels/workbook.xml.rels".into(), listed(&links)),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{titles}</sheets></workbook>"#),
        ),
    ]);
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// PROPKA's summary of these rows, such as `ASP  21 A     3.36`.
pub fn propka(rows: &[&str]) -> String {
    let rows = String::from_iter(rows.iter().map(|row| format!("   {row}       3.80\n")));
    format!("SUMMARY OF THIS PREDICTION\n       Group      pKa  model-pKa\n{rows}")
}
