//! One id of an annotation, with the rows that declare it and the rows that name it as parent.

use super::kind::{self, Kind};
use super::row::Feature;
use super::{Flaw, GenomeStrand, Span, Transcript, covers, hull, merge, overlap, overlapping};

/// Where a row lies, and what it is.
#[derive(Debug, Clone)]
pub struct Part {
    pub span: Span,
    pub kind: Kind,
    pub strand: GenomeStrand,
    /// Whether the row has several parents.
    pub is_shared: bool,
    pub starts_inside_codon: bool,
}

impl Part {
    pub fn of(row: &Feature) -> Self {
        Self {
            span: row.span.clone(),
            kind: row.kind,
            strand: row.strand,
            is_shared: false,
            starts_inside_codon: row.starts_inside_codon,
        }
    }
}

/// A transcript, a gene, or anything else that has an id.
#[derive(Default)]
pub struct Node {
    /// Its ids and description. The exons are filled in last.
    pub transcript: Transcript,
    /// `None` if it has no row of its own.
    pub kind: Option<Kind>,
    /// Its own rows: none if it is only named, several if it is discontinuous.
    pub rows: Vec<Part>,
    pub parts: Vec<Part>,
    pub parents: Vec<usize>,
    /// Around all its rows and parts.
    pub extent: Span,
    pub has_exons: bool,
    pub has_cds_rows: bool,
    pub has_children: bool,
    /// Whether it has a CDS, and is no pseudogene.
    pub has_true_cds: bool,
    /// Whether a GTF row gave it a `gene_id`, even an empty one.
    pub has_gene_id: bool,
    /// Whether its row had nothing but an id.
    pub is_bare: bool,
    /// Whether its row came twice, so that its parts may be two transcripts'.
    pub is_doubled: bool,
    /// How many `###` lines and file headers came before its row.
    pub section: usize,
    /// The last node that had its id.
    pub namesake: Option<usize>,
    /// For a GTF transcript without a row: the `exon_number`s of its exons and of all its parts,
    /// a bit each, and its `protein_id`.
    pub exon_numbers: u64,
    pub part_numbers: u64,
    pub protein_id: Box<[u8]>,
}

impl Node {
    pub fn is_gene(&self) -> bool {
        self.kind.is_some_and(Kind::is_gene)
    }

    /// Around its own rows.
    pub fn span(&self) -> Option<Span> {
        self.rows.iter().map(|row| row.span.clone()).reduce(hull)
    }

    pub fn add_row(&mut self, row: &Feature) {
        if self.rows.is_empty() {
            self.describe(row);
            self.kind = Some(row.kind);
            self.rows.reserve_exact(1);
        }
        self.reach(row);
        self.rows.push(Part::of(row));
    }

    pub fn add_part(&mut self, row: &Feature, is_shared: bool) {
        // A part that several transcripts share does not describe any of them.
        if !is_shared && self.rows.is_empty() && self.transcript.description.is_empty() {
            self.describe(row);
        }
        self.reach(row);
        // Most CDS rows follow their exon's, and add nothing to the first one.
        let is_implied = |last: &Part| {
            (last.kind, last.strand) == (Kind::Exon, row.strand) && covers(&last.span, &row.span)
        };
        if row.kind == Kind::Cds
            && std::mem::replace(&mut self.has_cds_rows, true)
            && self.kind == Some(Kind::Transcript)
            && self.namesake.is_none()
            && self.parts.last().is_some_and(is_implied)
        {
            return;
        }
        self.has_exons |= row.kind == Kind::Exon;
        self.parts.push(Part {
            is_shared,
            ..Part::of(row)
        });
    }

    fn reach(&mut self, row: &Feature) {
        self.extent = match self.extent.is_empty() {
            true => row.span.clone(),
            false => hull(self.extent.clone(), row.span.clone()),
        };
        if row.genetic_code.is_some()
            && (row.kind == Kind::Cds || self.transcript.genetic_code.is_none())
        {
            self.transcript.genetic_code = row.genetic_code;
        }
        if row.kind != Kind::Intron && row.attributes.says_trans_spliced() {
            self.transcript.flaw = Some(Flaw::TransSpliced);
        }
    }

    fn describe(&mut self, row: &Feature) {
        let transcript = &mut self.transcript;
        transcript.annotated_coding |=
            row.attributes.says_coding() || kind::term(row.row_type) == b"protein_coding_gene";
        transcript.describe(row.source, row.row_type, &row.attributes);
    }

    /// Whether it has parts, and they stay within its row and, if it has exons, reach both ends.
    pub fn fits_its_row(&self) -> bool {
        let reach = self.parts.iter().map(|part| part.span.clone()).reduce(hull);
        let has_exons = self.parts.iter().any(|part| part.kind == Kind::Exon);
        let fits = |(row, reach): (Span, Span)| row == reach || !has_exons && covers(&row, &reach);
        self.span().zip(reach).is_some_and(fits)
    }

    /// Whether two exons overlap without being the same, as those of one transcript do not.
    pub fn has_clashing_exons(&self) -> bool {
        let mut exons = self.spans(|kind| kind == Kind::Exon);
        exons.sort_unstable_by_key(|exon| exon.start);
        let clash = |pair: &[Span]| pair[0] != pair[1] && overlap(&pair[0], &pair[1]);
        exons.windows(2).any(clash)
    }

    fn spans(&self, wanted: impl Fn(Kind) -> bool) -> Vec<Span> {
        let mut spans = Vec::with_capacity(self.parts.len());
        let parts = self.parts.iter().filter(|part| wanted(part.kind));
        spans.extend(parts.map(|part| part.span.clone()));
        spans
    }

    /// Empty unless it is a transcript.
    pub fn exons(&self) -> Vec<Span> {
        let mut exons = self.spans(|kind| kind == Kind::Exon);
        merge(&mut exons);
        if exons.is_empty() {
            return self.implied_exons();
        }
        // A CDS, UTR or codon adds to the exon rows, but does not fill an intron that it runs into.
        let (count, ends) = (exons.len(), exons[0].start..exons[exons.len() - 1].end);
        for Part { span, kind, .. } in &self.parts {
            match kind {
                Kind::Exon | Kind::Intron => {}
                Kind::Cds | Kind::Utr if overlapping(&exons[..count], span).is_empty() => {
                    exons.push(span.clone());
                }
                _ => {
                    let before = span.start..span.end.min(ends.start);
                    let after = span.start.max(ends.end)..span.end;
                    exons.extend([before, after].into_iter().filter(|span| !span.is_empty()));
                }
            }
        }
        if exons.len() > count {
            merge(&mut exons);
        }
        exons.shrink_to_fit();
        exons
    }

    /// For want of exon rows: the CDS and UTR rows, or else a transcript's own without its introns.
    fn implied_exons(&self) -> Vec<Span> {
        let is_exonic = |part: &Part| matches!(part.kind, Kind::Cds | Kind::Utr);
        if self.parts.iter().any(is_exonic) {
            let mut exons = self.spans(|kind| kind != Kind::Intron);
            merge(&mut exons);
            return exons;
        }
        // BRAKER renames a transcript in its parts, and leaves the old id on its bare row.
        if self.kind != Some(Kind::Transcript) || self.is_bare {
            return Vec::new();
        }
        let mut rows: Vec<_> = self.rows.iter().map(|row| row.span.clone()).collect();
        let (mut introns, mut exons) = (self.spans(|kind| kind == Kind::Intron), Vec::new());
        merge(&mut rows);
        merge(&mut introns);
        for mut row in rows {
            for intron in overlapping(&introns, &row) {
                exons.push(row.start..intron.start);
                row.start = intron.end;
            }
            exons.push(row);
        }
        exons.retain(|exon| !exon.is_empty());
        exons
    }

    /// `None` if its rows and parts are on both.
    pub fn strand(&self) -> Option<GenomeStrand> {
        let strands = self.rows.iter().chain(&self.parts).map(|part| part.strand);
        let mut known = strands.filter(|&strand| strand != GenomeStrand::Unknown);
        let first = known.next().unwrap_or_default();
        known.all(|strand| strand == first).then_some(first)
    }
}
