//! A protein's isoelectric point, by the pK values of Bjellqvist et al. (1993, 1994).

use std::sync::LazyLock;

/// The range that Biopython searches, and so CPC2.
const LOWEST_PH: f64 = 4.05;
const HIGHEST_PH: f64 = 12.0;
/// Enough to bring the range under a millionth.
const HALVINGS: usize = 24;
const BASES: [(u8, f64); 3] = [(b'K', 10.0), (b'R', 12.0), (b'H', 5.98)];
const ACIDS: [(u8, f64); 4] = [(b'D', 4.05), (b'E', 4.45), (b'C', 9.0), (b'Y', 10.0)];

fn amino_end(residue: u8) -> f64 {
    match residue {
        b'A' => 7.59,
        b'M' => 7.0,
        b'S' => 6.93,
        b'P' => 8.36,
        b'T' => 6.82,
        b'V' => 7.44,
        b'E' => 7.7,
        _ => 7.5,
    }
}

fn carboxyl_end(residue: u8) -> f64 {
    match residue {
        b'D' => 4.55,
        b'E' => 4.75,
        _ => 3.55,
    }
}

/// The pH at which `protein` has no net charge; 0 if it is empty.
pub fn isoelectric_point(protein: &[u8]) -> f32 {
    static SIDE_CHAINS: LazyLock<Vec<(u8, f64)>> = LazyLock::new(|| {
        let all = BASES.iter().chain(&ACIDS);
        all.map(|&(residue, pk)| (residue, concentration(pk)))
            .collect()
    });
    let Some((&first, &last)) = protein.first().zip(protein.last()) else {
        return 0.0;
    };
    // The count and dissociation constant of the amino end, each side chain and the carboxyl end.
    let mut groups = [(1.0, concentration(amino_end(first))); 9];
    groups[8].1 = concentration(carboxyl_end(last));
    for (group, &(residue, constant)) in groups[1..].iter_mut().zip(SIDE_CHAINS.iter()) {
        let count = memchr::memchr_iter(residue, protein).count();
        *group = (count as f64, constant);
    }
    // The charge is nil when as many groups hold a proton as there are acids.
    let acids: f64 = groups[1 + BASES.len()..].iter().map(|acid| acid.0).sum();
    let (mut most, mut least) = (concentration(LOWEST_PH), concentration(HIGHEST_PH));
    for _ in 0..HALVINGS {
        let protons = (most * least).sqrt();
        let held = groups.map(|(count, constant)| count * protons / (protons + constant));
        match held.iter().sum::<f64>() > acids {
            true => most = protons,
            false => least = protons,
        }
    }
    -(most * least).sqrt().log10() as f32
}

fn concentration(ph: f64) -> f64 {
    10f64.powf(-ph)
}
