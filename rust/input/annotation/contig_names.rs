//! Finds an input's contigs in a reference that spells them otherwise.

use std::collections::HashMap;

use super::Contig;

/// For each of the reference's contigs, its place among the input's.
///
/// Another spelling counts only if no other contig of either file could be meant.
pub fn matching(reference: &[Contig], input: &[Contig]) -> Vec<Option<usize>> {
    let names = input.iter().map(|contig| &contig.name);
    let exact: HashMap<_, usize> = names.zip(0..).collect();
    let (ours, theirs) = (by_spelling(input), by_spelling(reference));
    let find = |contig: &Contig| {
        exact.get(&contig.name).copied().or_else(|| {
            let spelling = plain_spelling(&contig.name);
            theirs[&spelling].and(*ours.get(&spelling)?)
        })
    };
    reference.iter().map(find).collect()
}

/// `None` for a spelling that several contigs have.
fn by_spelling(contigs: &[Contig]) -> HashMap<Vec<u8>, Option<usize>> {
    let mut places = HashMap::new();
    for (place, contig) in contigs.iter().enumerate() {
        let entry = places.entry(plain_spelling(&contig.name));
        entry
            .and_modify(|known| *known = None)
            .or_insert(Some(place));
    }
    places
}

/// What `1`, `chr1` and `Chr01` have in common, or `KI270706.1` and `chr1_KI270706v1_random`.
fn plain_spelling(name: &[u8]) -> Vec<u8> {
    let name = String::from_utf8_lossy(name).to_ascii_lowercase();
    let prefixes = ["chromosome_", "chromosome", "chr_", "chr"];
    let rest = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
    let rest = rest.unwrap_or(&name);
    let scaffold = rest
        .split('_')
        .nth(1)
        .and_then(|word| word.rsplit_once('v'));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match (rest, scaffold) {
        ("m" | "mt" | "mito" | "mtdna" | "mitochondrion" | "mitochondrion_genome", _) => {
            "mt".into()
        }
        (_, Some((accession, version))) if accession.len() >= 8 && is_digits(version) => {
            format!("{accession}.{version}").into()
        }
        _ if is_digits(rest) => rest.trim_start_matches('0').into(),
        _ => rest.into(),
    }
}
