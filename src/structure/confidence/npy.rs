//! NumPy's arrays of floats. The crates for it bring a whole parser of Python literals.

/// The array's numbers, row by row.
pub(super) fn floats(bytes: &[u8]) -> Result<Vec<f32>, String> {
    let (length, rest) = match bytes.strip_prefix(b"\x93NUMPY") {
        Some([1, _, a, b, rest @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        Some([2 | 3, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return Err("it is not a NumPy array".into()),
    };
    let (header, data) = (rest.split_at_checked(length as usize)).ok_or("it is cut short")?;
    let header = String::from_utf8_lossy(header).replace(' ', "");
    let value = |key: &str, end: char| Some(header.split_once(key)?.1.split_once(end)?.0);
    let sizes = value("'shape':(", ')')
        .ok_or("it has no shape")?
        .split_terminator(',');
    let count = (sizes.map(|size| size.parse::<usize>().ok()))
        .try_fold(1_usize, |count, size| count.checked_mul(size?));
    fn each<const N: usize>(data: &[u8], read: fn([u8; N]) -> f32) -> Vec<f32> {
        data.as_chunks().0.iter().copied().map(read).collect()
    }
    let values = match value("'descr':'", '\'') {
        Some("<f2") => each(data, |b| half::f16::from_le_bytes(b).into()),
        Some("<f4") => each(data, f32::from_le_bytes),
        Some("<f8") => each(data, |b| f64::from_le_bytes(b) as f32),
        _ => return Err("it does not hold little-endian floats".into()),
    };
    if count != Some(values.len()) {
        return Err("its size is not that of its shape".into());
    }
    let side = values.len().isqrt();
    Ok(
        match header.contains("'fortran_order':True") && side * side == values.len() {
            true => (0..values.len())
                .map(|k| values[k % side * side + k / side])
                .collect(),
            false => values,
        },
    )
}
