//! The third column of GTF and GFF3: a Sequence Ontology term or accession, or a tool's own word.
//!
//! A type says what part a row can play. Which rows are transcripts follows from their links.

/// What a GTF or GFF3 row describes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Gene,
    /// A gene in GFF3, but a transcript in FlyBase's GTF.
    Pseudogene,
    /// A transcript even if nothing names it as its parent.
    Transcript,
    Exon,
    Cds,
    Utr,
    /// A start or stop codon.
    Codon,
    Intron,
    Protein,
    /// What holds several genes, such as an operon or a chromosome.
    GeneGroup,
    /// A transcript's alignment to the genome.
    Alignment,
    AlignmentPart,
    /// The alignment of a protein, a primer or another genome.
    OtherAlignment,
    /// A transcript if exons name it as their parent, and a gene if transcripts do.
    Other,
}

/// Longer than any term that is told apart here.
const MAX_TERM: usize = 64;

impl Kind {
    pub fn of(row_type: &[u8]) -> Self {
        match row_type {
            b"exon" => return Self::Exon,
            b"CDS" => return Self::Cds,
            b"transcript" | b"mRNA" => return Self::Transcript,
            _ if row_type.len() > MAX_TERM => return Self::Other,
            _ => {}
        }
        let (given, mut buffer) = (term(row_type), [0; MAX_TERM]);
        let term = &mut buffer[..given.len()];
        term.copy_from_slice(given);
        term.make_ascii_lowercase();
        match &*term {
            b"exon" | b"coding-exon" | b"exon_of_single_exon_gene" => Self::Exon,
            // The last four are AUGUSTUS's coding exons.
            b"cds" | b"initial" | b"internal" | b"terminal" | b"single" => Self::Cds,
            b"start_codon" | b"stop_codon" => Self::Codon,
            b"intron" => Self::Intron,
            b"protein" | b"polypeptide" => Self::Protein,
            b"region" | b"chromosome" | b"contig" | b"supercontig" | b"scaffold" | b"operon"
            | b"regulon" | b"gene_group" | b"gene_array" | b"gene_cluster" => Self::GeneGroup,
            b"cdna_match"
            | b"est_match"
            | b"expressed_sequence_match"
            | b"nucleotide_match"
            | b"match" => Self::Alignment,
            b"match_part" => Self::AlignmentPart,
            b"mrna_te_gene" | b"ribozyme" => Self::Transcript,
            term => Self::of_family(term),
        }
    }

    /// The ontology names a subtype by adding words to its type.
    fn of_family(term: &[u8]) -> Self {
        let ends = |end: &str| term.ends_with(end.as_bytes());
        let starts = |start: &str| term.starts_with(start.as_bytes());
        match () {
            () if ends("utr") => Self::Utr,
            () if ends("_exon") && !ends("_of_exon") => Self::Exon,
            () if ends("_cds") && !ends("_of_cds") => Self::Cds,
            () if starts("cds_supported") || ends("cds_predicted") => Self::Cds,
            () if ends("_match") => Self::OtherAlignment,
            () if ends("pseudogene") => Self::Pseudogene,
            () if ends("gene") || starts("gene_with_") => Self::Gene,
            () if ends("rna") || ends("transcript") || ends("gene_segment") => Self::Transcript,
            () if starts("rrna_") || starts("mrna_with_") => Self::Transcript,
            () => Self::Other,
        }
    }

    /// Whether it is a stretch of the transcript that it names.
    pub fn is_part(self) -> bool {
        matches!(
            self,
            Self::Exon | Self::Cds | Self::Utr | Self::Codon | Self::Intron
        )
    }

    pub fn is_gene(self) -> bool {
        matches!(self, Self::Gene | Self::Pseudogene)
    }
}

/// The term that an accession stands for, or its supertype's. Any other type is its own term.
pub fn term(row_type: &[u8]) -> &[u8] {
    let accession = row_type.strip_prefix(b"SO:");
    let number = accession.and_then(|digits| str::from_utf8(digits).ok()?.parse::<u32>().ok());
    match number.unwrap_or_default() {
        4 | 147 | 195 | 198 | 200..=202 | 444 | 445 | 464 | 507 | 5845 => b"exon",
        316 | 935 | 1384 | 1896 | 2071 | 2087 | 1_001_246..=1_001_259 => b"CDS",
        203..=205 | 241 | 242 => b"UTR",
        318 | 680 => b"start_codon",
        319 => b"stop_codon",
        188 => b"intron",
        104 | 358 => b"polypeptide",
        1217 => b"protein_coding_gene",
        87..=100 | 111 | 704 | 996 | 1263..=1269 | 1271 | 1272 | 1637..=1641 | 2127 => b"gene",
        43 | 44 | 336 | 1758..=1760 | 1841 | 2097..=2109 => b"pseudogene",
        234 | 633 | 634 | 716 | 872 => b"mRNA",
        1463 | 1877 | 1903 | 1904 | 2131 | 2132 => b"lnc_RNA",
        644 => b"antisense_RNA",
        655 => b"ncRNA",
        252 | 375 | 407 | 650..=653 | 1000..=1002 | 2128 => b"rRNA",
        253 | 2129 => b"tRNA",
        274 => b"snRNA",
        275 | 593 | 594 => b"snoRNA",
        276 => b"miRNA",
        13
        | 78
        | 185
        | 233
        | 385
        | 386
        | 390
        | 404
        | 405
        | 483
        | 516
        | 584
        | 590
        | 602
        | 647
        | 673
        | 1035
        | 1503
        | 2095
        | 2111..=2116
        | 2138
        | 2139 => b"transcript",
        1 | 148 | 149 | 340 => b"region",
        178 | 5851 | 5855 | 1_001_284 => b"gene_group",
        102 | 343 | 347 | 668 | 689 => b"match",
        39 => b"match_part",
        177 | 181 | 349 | 1472 | 1831 => b"protein_match",
        _ => row_type,
    }
}
