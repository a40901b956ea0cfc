//! Seeded random sequences for the kernels' tests.

/// Lengths on both sides of every vector and word edge, from alphabets that stress each rule.
pub fn random_sequences() -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabets: [&[u8]; 4] = [b"ACGT", b"ACGTacguUNRSWD", b"ATG", b"ACCGGCGCGT"];
    let lengths = (0..200).chain(505..520).chain([1023, 1536, 4000, 70_000]);
    lengths
        .flat_map(|length| alphabets.map(|alphabet| (length, alphabet)))
        .map(|(length, alphabet)| {
            (0..length)
                .map(|_| alphabet[random.usize(..alphabet.len())])
                .collect()
        })
        .collect()
}

/// Upper-case DNA, with N for every ambiguous letter.
pub fn plain(letters: &[u8]) -> Vec<u8> {
    use needletail::Sequence;
    letters.normalize(false).into_owned()
}
