//! NCBI's genetic codes, as their differences from the standard one.

use std::sync::LazyLock;

use super::bases::{AMBIGUOUS_CODON, codon_of};
use crate::error::{Error, Result};

/// The standard amino acid of each codon from AAA to TTT, then of an ambiguous codon.
pub const STANDARD: &[u8; 65] =
    b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLFX";

/// Codons that may be a stop or an amino acid (tables 27, 28 and 31) are read as the amino acid.
const DIFFERENCES: &[(u8, &str)] = &[
    (1, ""),
    (2, "AGA* AGG* ATAM TGAW"),
    (3, "ATAM CTAT CTCT CTGT CTTT TGAW"),
    (4, "TGAW"),
    (5, "AGAS AGGS ATAM TGAW"),
    (6, "TAAQ TAGQ"),
    (9, "AAAN AGAS AGGS TGAW"),
    (10, "TGAC"),
    (11, ""),
    (12, "CTGS"),
    (13, "AGAG AGGG ATAM TGAW"),
    (14, "AAAN AGAS AGGS TAAY TGAW"),
    (15, "TAGQ"),
    (16, "TAGL"),
    (21, "AAAN AGAS AGGS ATAM TGAW"),
    (22, "TAGL TCA*"),
    (23, "TTA*"),
    (24, "AGAS AGGK TGAW"),
    (25, "TGAG"),
    (26, "CTGA"),
    (27, "TAAQ TAGQ TGAW"),
    (28, "TAAQ TAGQ TGAW"),
    (29, "TAAY TAGY"),
    (30, "TAAE TAGE"),
    (31, "TAAE TAGE TGAW"),
    (32, "TAGW"),
    (33, "AGAS AGGK TAAY TGAW"),
];

/// The start codons beside those for methionine. NCBI gives the standard code TTG and CTG, but so
/// few of its genes use them that nearly every ORF from one would be false.
const OTHER_STARTS: &[(&[u8], &str)] = &[
    (&[2], "ATC ATT GTG"),
    (&[3, 9, 21], "GTG"),
    (&[4], "ATA ATC ATT CTG GTG TTA TTG"),
    (&[5], "ATC ATT GTG TTG"),
    (&[11, 32], "ATA ATC ATT CTG GTG TTG"),
    (&[12, 26], "CTG"),
    (&[13, 25], "GTG TTG"),
    (&[23], "ATT GTG"),
    (&[24, 33], "CTG GTG TTG"),
];

/// What each codon means.
#[derive(Debug, PartialEq)]
pub struct GeneticCode {
    number: u8,
    amino_acids: [u8; 65],
    equivalents: Option<[u8; 65]>,
    equivalents_with_starts: Option<[u8; 65]>,
}

static ALL: LazyLock<Vec<GeneticCode>> =
    LazyLock::new(|| DIFFERENCES.iter().map(GeneticCode::differing).collect());

impl GeneticCode {
    /// Table 1.
    pub fn standard() -> &'static Self {
        Self::known(1)
    }

    /// Table 6.
    pub fn ciliate() -> &'static Self {
        Self::known(6)
    }

    /// Table 28, in which every codon can be an amino acid.
    pub fn without_stops() -> &'static Self {
        Self::known(28)
    }

    fn known(number: i64) -> &'static Self {
        Self::numbered(number).expect("the table is in the list")
    }

    /// The code with this NCBI table number.
    pub fn numbered(number: i64) -> Result<&'static Self> {
        let found = ALL.iter().find(|code| i64::from(code.number) == number);
        found.ok_or_else(|| {
            let known: Vec<_> = DIFFERENCES.iter().map(|(n, _)| n.to_string()).collect();
            Error::Usage(format!(
                "genetic code {number} is not an NCBI table; choose one of {}",
                known.join(", ")
            ))
        })
    }

    fn differing(&(number, differences): &(u8, &str)) -> Self {
        let mut this = Self {
            number,
            amino_acids: *STANDARD,
            equivalents: None,
            equivalents_with_starts: None,
        };
        for change in differences.split_whitespace().map(str::as_bytes) {
            let changed = usize::from(codon_of(&[change[0], change[1], change[2]]));
            this.amino_acids[changed] = change[3];
            let equivalents = this
                .equivalents
                .get_or_insert(std::array::from_fn(|codon| codon as u8));
            let same_meaning = STANDARD.iter().position(|&amino| amino == change[3]);
            equivalents[changed] = same_meaning.map_or(AMBIGUOUS_CODON, |codon| codon as u8);
        }
        let starts = OTHER_STARTS
            .iter()
            .find(|(tables, _)| tables.contains(&number));
        this.equivalents_with_starts = starts.map(|(_, starts)| {
            let mut equivalents = this
                .equivalents
                .unwrap_or(std::array::from_fn(|codon| codon as u8));
            for start in starts.split_whitespace().map(str::as_bytes) {
                equivalents[usize::from(codon_of(&[start[0], start[1], start[2]]))] =
                    codon_of(b"ATG");
            }
            equivalents
        });
        this
    }

    /// As [`Self::standard_equivalents`], with ATG for every start codon; none if only methionine
    /// starts a protein.
    pub fn equivalents_with_starts(&self) -> Option<&[u8; 65]> {
        self.equivalents_with_starts.as_ref()
    }

    /// Its NCBI table number.
    pub fn number(&self) -> u8 {
        self.number
    }

    /// The amino acid of a codon code: `*` for a stop, `X` for an ambiguous codon.
    pub fn amino_acid(&self, codon: u8) -> u8 {
        self.amino_acids[usize::from(codon)]
    }

    /// For each codon, a standard codon of the same meaning; none where nothing differs.
    ///
    /// Every later stage reads these, so one set of trained tables serves all codes.
    pub fn standard_equivalents(&self) -> Option<&[u8; 65]> {
        self.equivalents.as_ref()
    }
}
