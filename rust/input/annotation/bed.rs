//! A row of BED: three to twelve standard columns, and then any of its own.

use super::genome::as_dna;
use super::kind::Kind;
use super::row::{Feature, Parsed, number, strand_of};
use super::{Attributes, GenomeStrand, Span, covers, hull};

/// The standard ones, and the one in which gffread writes attributes.
const COLUMNS: usize = 13;
/// So many codons are seldom free of stops by chance.
const LONG_ORF_CODONS: usize = 100;

/// What a row's thick part says of its CDS.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Thick {
    /// The row has no such columns.
    Absent,
    /// UCSC's mark of a non-coding transcript.
    Empty,
    Cds,
    /// A CDS without UTRs, or just what gffread and bedtools write for any row.
    WholeRow,
}

/// A row of BED, which is a whole transcript.
pub struct Bed<'a> {
    pub contig: &'a [u8],
    pub name: Option<&'a [u8]>,
    pub span: Span,
    pub strand: GenomeStrand,
    pub exons: Vec<Span>,
    pub thick: Thick,
    pub attributes: Attributes<'a>,
    /// The four columns after the strand.
    further: [&'a [u8]; 4],
}

impl<'a> Bed<'a> {
    pub fn parse(mut columns: impl Iterator<Item = &'a [u8]>) -> Parsed<Self> {
        let fields: [_; COLUMNS] = std::array::from_fn(|_| columns.next().unwrap_or_default());
        let [contig, start, end, name, _, strand, further @ ..] = fields;
        let [thick_start, thick_end, colour, count, sizes, offsets, _] = further;
        let span = number(start)?..number(end)?;
        let thick = number(thick_start).ok().zip(number(thick_end).ok());
        let thick = thick.map(|(start, end)| start..end);
        let thick = thick.filter(|thick| thick.start == thick.end || covers(&span, thick));
        let exons = match number(count).map(|count| blocks(&span, count, sizes, offsets)) {
            Ok(Ok(blocks)) => blocks,
            Ok(Err(fault)) if thick.is_some() || sizes.contains(&b',') => return Err(fault),
            Err(fault) if is_list(sizes) && is_list(offsets) => return Err(fault),
            // The columns are the file's own.
            _ => vec![span.clone()],
        };
        if exons.iter().any(Span::is_empty) {
            let fault = "the row or one of its blocks has no bases; an end must be past its start";
            return Err(fault.into());
        }
        let has_keys = |field: &&[u8]| field.contains(&b'=') || field.ends_with(b"\";");
        let attributes = Attributes(further.into_iter().find(has_keys).unwrap_or_default());
        let thick = match (thick, attributes.values([b"CDS"])) {
            (_, [Some(_)]) => Thick::Cds,
            (None, _) => Thick::Absent,
            (Some(thick), _) if thick.is_empty() => Thick::Empty,
            (Some(thick), _) if thick == span => Thick::WholeRow,
            _ => Thick::Cds,
        };
        Ok(Self {
            contig,
            name: Some(name).filter(|name| !matches!(*name, b"" | b".")),
            span,
            strand: strand_of(strand)?,
            exons,
            thick,
            attributes,
            further: [thick_start, thick_end, colour, count],
        })
    }

    /// BEDOPS's gtf2bed and gff2bed keep a row for each gene and exon, with GFF's other columns.
    pub fn as_feature(&self) -> Option<Feature<'a>> {
        let [source, row_type, phase, attributes] = self.further;
        let has_type = row_type.iter().any(u8::is_ascii_alphabetic);
        let has_phase = matches!(phase, b"." | b"0" | b"1" | b"2");
        (has_type && has_phase && !attributes.is_empty()).then(|| Feature {
            genetic_code: Attributes(attributes).genetic_code().unwrap_or_default(),
            contig: self.contig,
            source,
            kind: Kind::of(row_type),
            row_type,
            span: self.span.clone(),
            strand: self.strand,
            starts_inside_codon: matches!(phase, b"1" | b"2"),
            attributes: Attributes(attributes),
        })
    }
}

/// Whether a row that is all thick is a CDS: codons with no stop before the last, and either from
/// ATG to a stop or very many.
pub fn is_orf(letters: &[u8]) -> bool {
    let (codons, []) = letters.as_chunks::<3>() else {
        return false;
    };
    let mut codons = codons.iter().map(|codon| codon.map(as_dna));
    let is_stop = |codon: [u8; 3]| matches!(&codon, b"TAA" | b"TAG" | b"TGA");
    let ends_in_stop = codons.next_back().is_some_and(is_stop);
    let is_whole = ends_in_stop && codons.clone().next() == Some(*b"ATG");
    let is_long = codons
        .clone()
        .filter(|codon| !codon.contains(&b'N'))
        .count()
        >= LONG_ORF_CODONS;
    (is_whole || is_long) && !codons.any(is_stop)
}

fn is_list(field: &[u8]) -> bool {
    field.contains(&b',') && list(field).all(|item| item.is_ok())
}

fn list(field: &[u8]) -> impl Iterator<Item = Parsed<u64>> {
    let items = field.split(|byte| matches!(byte, b',' | b' ' | b'"'));
    items.filter(|item| !item.is_empty()).map(number)
}

fn blocks(span: &Span, count: u64, sizes: &[u8], offsets: &[u8]) -> Parsed<Vec<Span>> {
    let mut blocks = Vec::with_capacity(sizes.len().min(count as usize));
    let (mut sizes, mut offsets) = (list(sizes), list(offsets));
    for _ in 0..count {
        let Some((size, offset)) = sizes.next().zip(offsets.next()) else {
            break;
        };
        let start = span.start + offset?;
        blocks.push(start..start + size?);
    }
    let is_counted = blocks.len() as u64 == count && sizes.chain(offsets).next().is_none();
    if !is_counted || blocks.iter().cloned().reduce(hull).as_ref() != Some(span) {
        let fault = "the blocks do not fit the row; BED12 needs as many sizes and starts as its \
                     block count, reaching from the row's start to its end";
        return Err(fault.into());
    }
    Ok(blocks)
}
