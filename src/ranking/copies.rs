//! Decoys that are one model saved twice, as AlphaFold saves its best.

use crate::input::file_name;
use crate::structure::Backbone;

/// Of its amino acids and their atoms' places to a thousandth of an ångström, in any order.
pub(super) fn fingerprint(backbone: &Backbone) -> String {
    // SplitMix64's finaliser. Shards must agree, which the standard hasher does not promise.
    let mix = |hash: u64, value: u64| {
        let hash = (hash ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        hash ^ hash >> 31
    };
    let hash = |kind: u8, points: &[glam::Vec3]| {
        let places = points
            .iter()
            .map(|point| (backbone.origin + point.as_dvec3()) * 1000.0);
        let digits = places.flat_map(|place| place.round().as_i64vec3().to_array());
        digits.fold(kind.into(), |hash, digit| mix(hash, digit as u64))
    };
    let residues =
        (backbone.residues.iter()).map(|r| hash(r.amino_acid.letter(), &[r.n, r.ca, r.c]));
    let ligands = (backbone.ligands.iter()).map(|atom| hash(atom.element.0, &[atom.position]));
    format!(
        "{:016x}",
        residues.chain(ligands).fold(0, u64::wrapping_add)
    )
}

/// Among equals the original comes first: AlphaFold 3 copies its best model to the folder above,
/// and AlphaFold 2 to `ranked_0.pdb`.
pub(super) fn precedence(path: &str) -> (bool, std::cmp::Reverse<usize>) {
    let depth = path.matches('/').count();
    (
        file_name(path).starts_with("ranked_"),
        std::cmp::Reverse(depth),
    )
}
