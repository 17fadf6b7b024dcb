//! Users' text on its way in and out.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// UTF-8, or the encoding that a byte-order mark names.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    const LARGE: usize = 16 << 20;
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark..];
    if encoding != UTF_8 || bytes.len() <= LARGE || Encoding::utf8_valid_up_to(bytes) == bytes.len()
    {
        return encoding.decode_without_bom_handling(bytes).0;
    }
    // Room for U+FFFD in place of every byte would be three times the size.
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().first().map(|_| '?'));
    }
    text.into()
}

/// Lines with their numbers, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut number) = (text, 0);
    std::iter::from_fn(move || {
        // Empty lines mean nothing to any reader, and a file may hold millions.
        let blank = rest.bytes().position(|byte| byte != b'\n')?;
        (rest, number) = (&rest[blank..], number + blank + 1);
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, tail) = rest.split_at(end);
        rest = tail.strip_prefix("\r\n").or(tail.get(1..)).unwrap_or("");
        Some((number, line))
    })
}

/// Text for a CSV or TSV cell, which a spreadsheet will not run as a formula.
pub fn inert(cell: &str) -> Cow<'_, str> {
    match cell.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        true => format!("'{cell}").into(),
        false => cell.into(),
    }
}

/// The rows of one of the tables in `data/`, without its comments and its header.
pub fn parameter_rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    rows.skip(1).map(|line| line.split('\t').collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_large_text_that_is_not_utf_8_does_not_swell() {
        let text = [b"\xc5 \xc3\x85\n".repeat(4 << 20), b"END".to_vec()].concat();
        let decoded = super::decode(&text);
        assert!(decoded.len() == text.len() && decoded.ends_with("? Å\nEND"));
    }
}
