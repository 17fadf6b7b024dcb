//! Lists as users write them in options, and as messages and CSV show them.

use serde::{Deserialize, Deserializer};

/// Reads a query parameter that is a comma-separated list.
pub fn commas<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(from)?
        .split(',')
        .map(str::to_owned)
        .collect())
}

/// The items of an option, without stray spaces or empty ones.
pub fn items(option: &[String]) -> impl Iterator<Item = &str> {
    option
        .iter()
        .map(|item| item.trim())
        .filter(|item| !item.is_empty())
}

/// The items of an option, with the pieces of a name that holds commas put together again.
pub fn rejoined(option: &[String], is_name: impl Fn(&str) -> bool) -> Vec<String> {
    const MOST_PIECES: usize = 8;
    let (mut rest, mut names) = (option, Vec::new());
    while !rest.is_empty() {
        let whole = (2..=rest.len().min(MOST_PIECES)).rfind(|&n| is_name(&rest[..n].join(",")));
        let (pieces, others) = rest.split_at(whole.unwrap_or(1));
        names.push(pieces.join(","));
        rest = others;
    }
    names
}

/// Names for a message: the first few, and how many more there are.
pub fn some(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 16;
    let mut names = names.into_iter();
    let shown: Vec<String> = names
        .by_ref()
        .take(SHOWN)
        .map(|name| brief(name.as_ref()))
        .collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Users' text, cut to a length that suits a message and free of control characters.
pub fn brief(text: &str) -> String {
    let mut shown: String = text.chars().take(60).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    shown.replace(char::is_control, "\u{fffd}")
}

/// `1 row`, `2 rows`.
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}
