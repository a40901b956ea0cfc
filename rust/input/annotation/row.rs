//! One line of GTF, GFF3 or BED.

use super::bed::Bed;
use super::kind::Kind;
use super::{Attributes, GenomeStrand, Span};
use crate::input::quoted;
use crate::sequence::GeneticCode;

/// Past any genome, and far enough from overflow for any sum.
const MAX_DIGITS: usize = 12;
const GFF_COLUMNS: usize = 9;
const MASK_BYTES: usize = 32;

/// A row of GTF or GFF3.
pub struct Feature<'a> {
    pub contig: &'a [u8],
    pub source: &'a [u8],
    pub kind: Kind,
    /// The third column.
    pub row_type: &'a [u8],
    pub span: Span,
    pub strand: GenomeStrand,
    /// Whether its phase is 1 or 2.
    pub starts_inside_codon: bool,
    /// What its `transl_table` names.
    pub genetic_code: Option<&'static GeneticCode>,
    pub attributes: Attributes<'a>,
}

pub enum Row<'a> {
    Feature(Feature<'a>),
    Bed(Bed<'a>),
    /// A feature that has no bearing on transcripts.
    Other,
}

/// The fault of a row, and its remedy.
pub type Parsed<T> = Result<T, String>;

impl<'a> Row<'a> {
    /// BED has numbers where GTF and GFF3 have a source and a type.
    pub fn parse(line: &'a [u8]) -> Parsed<Self> {
        let (fields, count) = columns(line);
        let [
            contig,
            source,
            row_type,
            first,
            last,
            _,
            strand,
            phase,
            attributes,
        ] = fields;
        let is_numeric =
            |field: &[u8]| field.first().is_some_and(u8::is_ascii_digit) && !field.contains(&b' ');
        let kind = Kind::of(row_type);
        if is_numeric(source) && is_numeric(row_type) && kind == Kind::Other {
            let columns = line.split(|&byte| byte == b'\t').map(<[u8]>::trim_ascii);
            return Bed::parse(columns).map(Self::Bed);
        }
        if count < GFF_COLUMNS - 2 {
            let words = line.split(u8::is_ascii_whitespace);
            let words = words.filter(|word| !word.is_empty());
            let ends = words.clone().skip(1).take(2);
            return match ends.filter(|word| number(word).is_ok()).count() {
                2 => Bed::parse(words).map(Self::Bed),
                _ => Err(not_a_row(line)),
            };
        }
        let attributes = Attributes(attributes);
        let place =
            span_of(first, last, &attributes).and_then(|span| Ok((span, strand_of(strand)?)));
        let is_vital = kind.is_part() || kind.is_gene() || kind == Kind::Transcript;
        let (span, strand) = match place {
            Ok(place) => place,
            Err(fault) if is_vital => return Err(fault),
            // A feature of no interest may start before its contig does.
            Err(_) => {
                return number(first.strip_prefix(b"-").unwrap_or(first)).map(|_| Self::Other);
            }
        };
        if is_vital && attributes.ends_inside_quotes() {
            let fault =
                "the row ends inside a quoted value, so the file was cut short; copy it again";
            return Err(fault.into());
        }
        Ok(Self::Feature(Feature {
            contig,
            source,
            kind,
            row_type,
            span,
            strand,
            starts_inside_codon: matches!(phase, b"1" | b"2"),
            genetic_code: match kind {
                Kind::Cds | Kind::Transcript | Kind::Gene => attributes.genetic_code()?,
                _ => None,
            },
            attributes,
        }))
    }
}

/// GFF's columns, the last with the rest of the line, and how many tabs part them.
fn columns(line: &[u8]) -> ([&[u8]; GFF_COLUMNS], usize) {
    let mut fields: [&[u8]; GFF_COLUMNS] = Default::default();
    let (mut count, mut start) = (0, 0);
    // A mask of a block's tabs spares a guessed branch at the end of every column.
    'line: for (index, block) in line.chunks(MASK_BYTES).enumerate() {
        let mask = |block: &[u8]| {
            let bits = block.iter().enumerate();
            bits.fold(0, |mask, (at, &byte)| mask | u32::from(byte == b'\t') << at)
        };
        let mut tabs = block
            .first_chunk::<MASK_BYTES>()
            .map_or_else(|| mask(block), |whole| mask(whole));
        while tabs != 0 {
            let end = index * MASK_BYTES + tabs.trailing_zeros() as usize;
            fields[count] = line[start..end].trim_ascii();
            (count, start, tabs) = (count + 1, end + 1, tabs & (tabs - 1));
            if count == GFF_COLUMNS - 1 {
                break 'line;
            }
        }
    }
    fields[count] = line[start..].trim_ascii();
    (fields, count)
}

fn span_of(first: &[u8], last: &[u8], attributes: &Attributes) -> Parsed<Span> {
    match (number(first)?, number(last)?) {
        (first @ 1.., last) if first <= last => Ok(first - 1..last),
        // A trans-spliced transcript can end before it starts.
        (first @ 1.., last @ 1..) if attributes.says_trans_spliced() => Ok(last - 1..first),
        (first, last) => Err(format!(
            "the feature runs from {first} to {last}; GTF and GFF3 count from 1, with the lower \
             end first"
        )),
    }
}

fn not_a_row(line: &[u8]) -> String {
    if line.iter().any(|b| b.is_ascii_control() && *b != b'\t') {
        "this is binary data; pass the annotation as GTF, GFF3 or BED text"
    } else if !line.contains(&b'\t') && line.split(|&byte| byte == b' ').count() >= 6 {
        "the columns are separated by spaces; GTF and GFF3 need tabs"
    } else {
        "this is not a whole row of GTF, GFF3 or BED; check that the file is an annotation, and \
         not cut short"
    }
    .into()
}

pub fn number(field: &[u8]) -> Parsed<u64> {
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

pub fn strand_of(field: &[u8]) -> Parsed<GenomeStrand> {
    match field {
        b"+" => Ok(GenomeStrand::Plus),
        b"-" => Ok(GenomeStrand::Minus),
        b"." | b"?" | b"*" | b"" => Ok(GenomeStrand::Unknown),
        _ => Err(format!(
            "{} is not a strand; write +, - or .",
            quoted(field)
        )),
    }
}
