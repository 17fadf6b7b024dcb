//! `marginal pka` from outside, on inputs that the tests write.

mod pka_binary;

mod pka_cli {
    mod evaluate;
    mod fit;
    mod join;
    mod refuse;
    mod tables;
}

use pka_binary::Lab;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

const EXAMPLE: &str = include_str!("../examples/pka/table.csv");

impl Lab {
    fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let lab = Self::new();
        lab.write(name, content);
        lab
    }

    /// Checks the exit code, and that the message has each of `words`.
    #[track_caller]
    fn refuses(&self, arguments: &str, code: i32, words: &[&str]) {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{arguments}: {message}");
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{arguments}: {message}"
        );
    }
}

/// A table under `header`. `row` is given an index and a source of standard normal numbers,
/// and returns the residue type and the numbers that follow it.
fn generate(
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
fn noisy(seed: u64, rows: usize, methods: usize) -> String {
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
fn workbook(rows: &str) -> Vec<u8> {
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
