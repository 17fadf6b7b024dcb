//! mmCIF with its entities, and with quality as ModelCIF's local metric.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

use super::names::{Kind, Scores, Written, record, remark};
use crate::note::Note;

/// A kind of molecule: its residues' places in the sequence, and their names.
type Entity<'a> = (Kind, Vec<(i64, &'a str)>);

/// One molecule, or the water of one chain: a `label_asym_id`.
struct Molecule<'a> {
    id: String,
    entity: usize,
    residues: Vec<(i64, &'a Written<'a>)>,
}

fn value(text: &str) -> Cow<'_, str> {
    match text {
        "" => "?".into(),
        _ if text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-') => text.into(),
        _ => {
            let plain = text.replace(|c: char| c == '"' || c.is_control(), "'");
            format!("\"{plain}\"").into()
        }
    }
}

/// A, B ... Z, AA, AB.
fn letters(index: usize) -> String {
    let rest = index.checked_sub(26).map(|rest| letters(rest / 26));
    format!(
        "{}{}",
        rest.unwrap_or_default(),
        char::from(b'A' + (index % 26) as u8)
    )
}

/// Polymers first, as in the wwPDB's files. A polymer's `label_seq_id` skips what its numbers do.
fn molecules<'a>(residues: &'a [Written]) -> (Vec<Molecule<'a>>, Vec<Entity<'a>>) {
    let mut groups: Vec<Vec<(i64, &Written)>> = Vec::new();
    let mut open: HashMap<(&str, Kind), usize> = HashMap::new();
    for residue in residues {
        let k = match residue.kind {
            Kind::Ligand => groups.len(),
            kind => *open.entry((&residue.chain, kind)).or_insert(groups.len()),
        };
        if k == groups.len() {
            groups.push(Vec::new());
        }
        let place = groups[k].last().map_or(1, |(place, last)| {
            let atom = |r: &'a Written, name| r.atoms.iter().find(|atom| atom.is(name));
            let ends = atom(last, "C").zip(atom(residue, "N"));
            // Antibody numbering skips numbers where nothing is missing.
            match ends.is_some_and(|(c, n)| c.position.distance(n.position) < 2.5) {
                true => place + 1,
                false => place + (i64::from(residue.number) - i64::from(last.number)).max(1),
            }
        });
        groups[k].push((place, residue));
    }
    groups.sort_by_key(|group| (group[0].1.kind as u8).max(Kind::Nucleotide as u8));
    let (mut entities, mut numbers) = (Vec::new(), HashMap::new());
    let chains: Vec<&str> = open.keys().map(|key| key.0).collect();
    let mut unused = (0..)
        .map(letters)
        .filter(|id| !chains.contains(&id.as_str()));
    let mut named = std::collections::HashSet::new();
    let molecule = |residues: Vec<(i64, &'a Written)>| {
        let first = residues[0].1;
        let count = if first.kind.is_polymer() {
            residues.len()
        } else {
            1
        };
        let names = residues[..count].iter().map(|(place, r)| (*place, r.name));
        let entity = numbers
            .entry((first.kind, names.collect()))
            .or_insert_with_key(|entity: &Entity| {
                entities.push(entity.clone());
                entities.len()
            });
        let id = match first.kind.is_polymer() && named.insert(&first.chain) {
            true => first.chain.clone(),
            false => unused.next().unwrap_or_default(),
        };
        Molecule {
            id,
            entity: *entity,
            residues,
        }
    };
    let molecules = groups.into_iter().map(molecule).collect();
    (molecules, entities)
}

fn table(text: &mut String, category: &str, columns: &str, rows: impl IntoIterator<Item = String>) {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() {
        return;
    }
    text.push_str("loop_\n");
    for column in columns.split(' ') {
        let _ = writeln!(text, "_{category}.{column}");
    }
    text.extend(rows.map(|row| row + "\n"));
    text.push_str("#\n");
}

fn write_entities(text: &mut String, entities: &[Entity]) {
    let numbered = || entities.iter().zip(1..);
    let kinds = numbered().map(|((kind, _), id)| match kind {
        Kind::Ligand => format!("{id} non-polymer"),
        Kind::Water => format!("{id} water"),
        _ => format!("{id} polymer"),
    });
    table(text, "entity", "id type", kinds);
    let polymers = || numbered().filter(|(entity, _)| entity.0.is_polymer());
    let kinds = polymers().map(|((kind, residues), id)| match kind {
        Kind::Peptide => format!("{id} 'polypeptide(L)'"),
        _ if residues
            .iter()
            .any(|r| matches!(r.1, "DA" | "DC" | "DG" | "DT" | "THY")) =>
        {
            format!("{id} polydeoxyribonucleotide")
        }
        _ => format!("{id} polyribonucleotide"),
    });
    table(text, "entity_poly", "entity_id type", kinds);
    // What lies in a gap is not known, so such a sequence is not stated.
    let whole =
        polymers().filter(|((_, all), _)| all.last().is_some_and(|r| r.0 == all.len() as i64));
    let rows = whole.flat_map(|((_, residues), id)| {
        (residues.iter()).map(move |(place, name)| format!("{id} {place} {}", value(name)))
    });
    table(text, "entity_poly_seq", "entity_id num mon_id", rows);
}

fn write_quality(text: &mut String, molecules: &[Molecule]) {
    let metric = format!("1 local pLDDT pLDDT {}", value(&Scores::Quality.remark()));
    table(
        text,
        "ma_qa_metric",
        "id mode name type description",
        [metric],
    );
    let residues = molecules.iter().flat_map(|molecule| {
        let peptides = molecule
            .residues
            .iter()
            .filter(|r| r.1.kind == Kind::Peptide);
        peptides.map(|(place, residue)| (value(&molecule.id), place, residue))
    });
    let rows = residues.zip(1..).map(|((id, place, residue), k)| {
        let (name, quality) = (value(residue.name), residue.atoms[0].b_factor);
        format!("{k} 1 {id} {place} {name} 1 {quality:.2}")
    });
    let columns =
        "ordinal_id model_id label_asym_id label_seq_id label_comp_id metric_id metric_value";
    table(text, "ma_qa_metric_local", columns, rows);
}

fn write_atoms(text: &mut String, molecules: &[Molecule]) {
    const COLUMNS: &str = "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id \
        label_asym_id label_entity_id label_seq_id pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z \
        occupancy B_iso_or_equiv auth_seq_id auth_asym_id pdbx_PDB_model_num";
    let code = |byte: u8, absent: &str| match byte.is_ascii_graphic() {
        true => value(char::from(byte).encode_utf8(&mut [0; 4])).into_owned(),
        false => absent.to_owned(),
    };
    let atoms = molecules.iter().flat_map(|molecule| {
        molecule.residues.iter().flat_map(move |&(place, residue)| {
            (residue.atoms.iter()).map(move |atom| (molecule, place, residue, atom))
        })
    });
    let rows = atoms
        .zip(1..)
        .map(|((molecule, place, residue, atom), serial)| {
            let p = atom.position;
            format!(
                "{} {serial} {} {} {} {} {} {} {} {} {:.3} {:.3} {:.3} {:.2} {:.2} {} {} 1",
                record(atom),
                atom.element.symbol().to_ascii_uppercase(),
                value(&atom.name),
                code(atom.location, "."),
                value(residue.name_of(atom)),
                value(&molecule.id),
                molecule.entity,
                if residue.kind.is_polymer() {
                    place.to_string()
                } else {
                    ".".into()
                },
                code(atom.insertion, "?"),
                p.x,
                p.y,
                p.z,
                atom.occupancy,
                atom.b_factor,
                residue.number,
                value(&residue.chain),
            )
        });
    table(text, "atom_site", COLUMNS, rows);
}

pub(super) fn write(residues: &[Written], scores: Option<Scores>, notes: &[Note]) -> String {
    let mut text = String::from("data_model\n");
    text.extend(notes.iter().map(|note| format!("# {}\n", remark(note))));
    text.push_str("_entry.id model\n#\n");
    if let Some(scores) = scores {
        let title = value(&scores.remark()).into_owned();
        let _ = writeln!(text, "_struct.entry_id model\n_struct.title {title}\n#");
    }
    let (molecules, entities) = molecules(residues);
    write_entities(&mut text, &entities);
    let rows = molecules
        .iter()
        .map(|m| format!("{} {}", value(&m.id), m.entity));
    table(&mut text, "struct_asym", "id entity_id", rows);
    if scores == Some(Scores::Quality) {
        write_quality(&mut text, &molecules);
    }
    write_atoms(&mut text, &molecules);
    text
}
