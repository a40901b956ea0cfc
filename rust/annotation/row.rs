//! One line of GTF, GFF3 or BED.

use super::{Attributes, Span, Strand};
use crate::input::quoted;

/// Past any genome, and far enough from overflow for any sum.
const MAX_DIGITS: usize = 12;
const GFF_COLUMNS: usize = 9;
const BED_COLUMNS: usize = 12;

/// What a GTF or GFF3 row describes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Gene,
    /// A gene in GFF3, but a transcript in FlyBase's GTF.
    Pseudogene,
    Transcript,
    Exon,
    Cds,
    /// A UTR, or a start or stop codon.
    OtherPart,
    /// The row for a whole contig.
    Region,
}

impl Kind {
    fn of(name: &[u8]) -> Option<Self> {
        let ends = |end: &str| {
            let start = name.len().checked_sub(end.len());
            start.is_some_and(|start| name[start..].eq_ignore_ascii_case(end.as_bytes()))
        };
        Some(match name {
            b"exon" | b"Exon" | b"EXON" | b"pseudogenic_exon" | b"noncoding_exon" => Self::Exon,
            b"CDS" | b"cds" => Self::Cds,
            b"start_codon" | b"stop_codon" => Self::OtherPart,
            b"region" | b"chromosome" => Self::Region,
            b"pseudogene" => Self::Pseudogene,
            _ if ends("UTR") => Self::OtherPart,
            _ if ends("gene") => Self::Gene,
            _ if ends("RNA") || ends("transcript") || ends("_segment") => Self::Transcript,
            _ => return None,
        })
    }
}

/// A row of GTF or GFF3.
pub struct Feature<'a> {
    pub contig: &'a [u8],
    pub source: &'a [u8],
    pub kind: Kind,
    /// The third column.
    pub row_type: &'a [u8],
    pub span: Span,
    pub strand: Strand,
    pub attributes: Attributes<'a>,
}

/// A row of BED, which is a whole transcript.
pub struct Bed<'a> {
    pub contig: &'a [u8],
    pub name: Option<&'a [u8]>,
    pub strand: Strand,
    pub exons: Vec<Span>,
    pub has_cds: bool,
}

pub enum Row<'a> {
    Feature(Feature<'a>),
    Bed(Bed<'a>),
    /// A feature that has no bearing on transcripts.
    Other,
}

/// The fault of a row, and its remedy.
type Parsed<T> = Result<T, String>;

impl<'a> Row<'a> {
    /// BED has numbers where GTF and GFF3 have a source and a type.
    pub fn parse(line: &'a [u8]) -> Parsed<Self> {
        let mut fields: [&[u8]; GFF_COLUMNS] = Default::default();
        let (mut count, mut start) = (0, 0);
        for (end, &byte) in line.iter().enumerate() {
            if byte == b'\t' {
                fields[count] = line[start..end].trim_ascii();
                (count, start) = (count + 1, end + 1);
                if count == GFF_COLUMNS - 1 {
                    break;
                }
            }
        }
        fields[count] = line[start..].trim_ascii();
        let [contig, source, kind, first, last, _, strand, _, attributes] = fields;
        let is_numeric = |field: &[u8]| field.first().is_some_and(u8::is_ascii_digit);
        let known_kind = Kind::of(kind);
        if is_numeric(source) && is_numeric(kind) && known_kind.is_none() {
            return bed(line).map(Self::Bed);
        }
        if count < GFF_COLUMNS - 2 {
            return Err(not_a_row(line));
        }
        let row_type = kind;
        let Some(kind) = known_kind else {
            // A feature of no interest may start before its contig does.
            return number(first.strip_prefix(b"-").unwrap_or(first)).map(|_| Self::Other);
        };
        let (first, last) = (number(first)?, number(last)?);
        if first == 0 || last < first {
            return Err(format!(
                "the feature runs from {first} to {last}; GTF and GFF3 count from 1, with the \
                 lower end first"
            ));
        }
        Ok(Self::Feature(Feature {
            contig,
            source,
            kind,
            row_type,
            span: first - 1..last,
            strand: strand_of(strand)?,
            attributes: Attributes(attributes),
        }))
    }
}

fn not_a_row(line: &[u8]) -> String {
    if line.iter().any(|b| b.is_ascii_control() && *b != b'\t') {
        "this is binary data; pass the annotation as GTF, GFF3 or BED text"
    } else if !line.contains(&b'\t') && line.split(|&byte| byte == b' ').count() >= 6 {
        "the columns are separated by spaces; GTF, GFF3 and BED need tabs"
    } else {
        "this is not a whole row of GTF, GFF3 or BED; check that the file is an annotation, and \
         not cut short"
    }
    .into()
}

fn number(field: &[u8]) -> Parsed<u64> {
    if (1..=MAX_DIGITS).contains(&field.len()) && field.iter().all(u8::is_ascii_digit) {
        return Ok(field
            .iter()
            .fold(0, |n, digit| 10 * n + u64::from(digit - b'0')));
    }
    // R writes 100000 as 1e+05. More digits than that show a spreadsheet, which rounds.
    match *field {
        [digit @ b'1'..=b'9', b'e', b'+', b'0', power @ b'0'..=b'9'] => {
            Ok(u64::from(digit - b'0') * 10u64.pow(u32::from(power - b'0')))
        }
        _ => Err(format!(
            "{} is not a coordinate; write whole numbers, of at most {MAX_DIGITS} digits",
            quoted(field)
        )),
    }
}

fn strand_of(field: &[u8]) -> Parsed<Strand> {
    match field {
        b"+" => Ok(Strand::Plus),
        b"-" => Ok(Strand::Minus),
        b"." | b"?" | b"*" | b"" => Ok(Strand::Unknown),
        _ => Err(format!(
            "{} is not a strand; write +, - or .",
            quoted(field)
        )),
    }
}

fn bed(line: &[u8]) -> Parsed<Bed<'_>> {
    let mut columns = line.split(|&byte| byte == b'\t').map(<[u8]>::trim_ascii);
    let fields: [_; BED_COLUMNS] = std::array::from_fn(|_| columns.next().unwrap_or_default());
    let [
        contig,
        start,
        end,
        name,
        _,
        strand,
        thick_start,
        thick_end,
        _,
        count,
        sizes,
        offsets,
    ] = fields;
    let span = number(start)?..number(end)?;
    let exons = match count {
        b"" => vec![span.clone()],
        _ => blocks(&span, number(count)?, sizes, offsets)?,
    };
    if exons.iter().any(Span::is_empty) {
        return Err(
            "the row or one of its blocks has no bases; an end must be past its start".into(),
        );
    }
    let thick = number(thick_start).ok().zip(number(thick_end).ok());
    Ok(Bed {
        contig,
        name: Some(name).filter(|name| !matches!(*name, b"" | b".")),
        strand: strand_of(strand)?,
        exons,
        has_cds: thick.is_some_and(|(start, end)| start < end),
    })
}

fn blocks(span: &Span, count: u64, sizes: &[u8], offsets: &[u8]) -> Parsed<Vec<Span>> {
    let list = |field: &[u8]| {
        let items = field.split(|byte| b", \"".contains(byte));
        let numbers = items.filter(|item| !item.is_empty()).map(number);
        numbers.collect::<Parsed<Vec<u64>>>()
    };
    let (sizes, offsets) = (list(sizes)?, list(offsets)?);
    let block = |(offset, size)| span.start + offset..span.start + offset + size;
    let blocks: Vec<Span> = offsets.iter().zip(&sizes).map(block).collect();
    let start = blocks.iter().map(|block| block.start).min();
    let end = blocks.iter().map(|block| block.end).max();
    let counted = [sizes.len(), offsets.len()] == [count as usize; 2];
    if !counted || (start, end) != (Some(span.start), Some(span.end)) {
        return Err(
            "the blocks do not fit the row; BED12 needs as many sizes and starts as its \
                    block count, reaching from the row's start to its end"
                .into(),
        );
    }
    Ok(blocks)
}
