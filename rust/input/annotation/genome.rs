//! Reads a genome once, from start to end, and keeps only the bases that are in exons.

use std::collections::{HashMap, HashSet};
use std::io::{BufReader, ErrorKind, Read};

use super::attributes::unescape;
use super::embedded::skip_to_genome;
use super::{Annotation, GenomeStrand, Span, Transcript, merge};
use crate::error::{Error, Result};
use crate::input::letters::{self, SLACK};
use crate::input::{MAX_TITLE, quoted, read_error};
use crate::sequence::reverse_complement;

/// Small enough to stay in cache between the passes over it.
const BLOCK_BYTES: usize = 1 << 17;

/// The exonic bases of one contig.
#[derive(Debug, Default)]
pub struct Exonic {
    /// The union of all exons and other wanted bases, in order.
    islands: Vec<Span>,
    /// Where each island that has been reached starts in `letters`.
    offsets: Vec<usize>,
    letters: Vec<u8>,
    /// The bases read: the contig's length, unless that is past the last exon.
    pub length: u64,
    /// Whether the genome has it.
    pub found: bool,
}

impl Exonic {
    /// The letters of an exon that ends within [`Self::length`].
    pub fn letters(&self, exon: &Span) -> &[u8] {
        self.letters_in(self.island_of(exon, 0), exon)
    }

    /// The next exon of a transcript lies in one of the next few islands as a rule.
    fn island_of(&self, exon: &Span, from: usize) -> usize {
        let is_before = |island: &Span| island.end < exon.end;
        let later = &self.islands[from..];
        let near = later.iter().take(4).position(|island| !is_before(island));
        from + near.unwrap_or_else(|| later.partition_point(is_before))
    }

    fn letters_in(&self, island: usize, exon: &Span) -> &[u8] {
        let start = self.offsets[island] + (exon.start - self.islands[island].start) as usize;
        &self.letters[start..][..(exon.end - exon.start) as usize]
    }

    /// Adds a transcript's letters to `spliced`, which is empty.
    pub fn splice(&self, transcript: &Transcript, spliced: &mut Vec<u8>) {
        let mut island = 0;
        for exon in &transcript.exons {
            island = self.island_of(exon, island);
            spliced.extend_from_slice(self.letters_in(island, exon));
        }
        if transcript.strand == GenomeStrand::Minus {
            reverse_complement(spliced);
        }
    }

    fn wants_more(&self) -> bool {
        self.islands
            .last()
            .is_some_and(|last| last.end > self.length)
    }

    /// Takes the contig's next bases.
    fn extend(&mut self, bases: &[u8]) {
        let (start, end) = (self.length, self.length + bases.len() as u64);
        let unfinished = self.offsets.len().saturating_sub(1);
        let reached = self.islands[unfinished..]
            .iter()
            .take_while(|island| island.start < end);
        for island in reached.filter(|island| island.end > start) {
            if island.start >= start {
                self.offsets.push(self.letters.len());
            }
            let within = island.start.max(start) - start..island.end.min(end) - start;
            self.letters
                .extend_from_slice(&bases[within.start as usize..within.end as usize]);
        }
        self.length = end;
    }
}

/// What is kept of a genome.
#[derive(Debug, Default)]
pub struct Genome {
    /// What messages call the file.
    pub name: String,
    /// For each of the annotation's contigs.
    pub contigs: Vec<Exonic>,
    /// The names of all its sequences.
    pub names: HashSet<Vec<u8>>,
    /// The first few of them, for messages.
    pub first_names: Vec<Vec<u8>>,
}

/// Where the text that has been read ends.
enum Within {
    Nothing,
    Title(Vec<u8>),
    /// With its place among the annotation's contigs, if it has one.
    Sequence(Option<usize>),
}

impl Genome {
    /// The names that a message shows.
    pub const SAMPLE: usize = 3;

    /// Reads FASTA of any line widths. Beside the exons it keeps `more`, each span with its contig.
    pub fn read(
        name: &str,
        reader: impl Read,
        annotation: &Annotation,
        more: impl Iterator<Item = (usize, Span)>,
    ) -> Result<Self> {
        let not_fasta = || {
            Error::Input(format!(
                "{name}: this is not FASTA; --genome takes the genome's sequences, and the \
                 annotation is the input"
            ))
        };
        let mut reader = BufReader::new(reader);
        if !skip_to_genome(&mut reader).map_err(|error| read_error(name, 0, &error))? {
            return Err(not_fasta());
        }
        let mut genome = Self::wanting(name, annotation, more);
        let names = annotation
            .contigs
            .iter()
            .map(|contig| contig.name.as_slice());
        let numbers: HashMap<&[u8], usize> = names.zip(0..).collect();
        let (mut block, mut bases) = (vec![0; BLOCK_BYTES], vec![0; BLOCK_BYTES + SLACK]);
        let mut within = Within::Nothing;
        loop {
            let mut text = match reader.read(&mut block) {
                Ok(0) => return Ok(genome),
                Ok(count) => &mut block[..count],
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(read_error(name, 0, &error)),
            };
            while !text.is_empty() {
                let end = match within {
                    Within::Title(_) => memchr::memchr2(b'\n', b'\r', text),
                    _ => memchr::memchr(b'>', text),
                };
                let (part, rest) = text.split_at_mut(end.unwrap_or(text.len()));
                text = rest.get_mut(1..).unwrap_or_default();
                match &mut within {
                    Within::Nothing if part.trim_ascii().is_empty() => {}
                    Within::Title(title) if title.len() < MAX_TITLE => title.extend(&*part),
                    Within::Nothing | Within::Title(_) => return Err(not_fasta()),
                    Within::Sequence(None) => {}
                    Within::Sequence(Some(contig)) => {
                        genome.extend(*contig, part, &mut bases, annotation)?;
                    }
                }
                within = match within {
                    _ if end.is_none() => within,
                    Within::Title(title) => Within::Sequence(genome.begin(&title, &numbers)?),
                    _ => Within::Title(Vec::new()),
                };
            }
        }
    }

    fn wanting(
        name: &str,
        annotation: &Annotation,
        more: impl Iterator<Item = (usize, Span)>,
    ) -> Self {
        let mut contigs: Vec<_> = annotation
            .contigs
            .iter()
            .map(|_| Exonic::default())
            .collect();
        for transcript in &annotation.transcripts {
            contigs[transcript.contig]
                .islands
                .extend_from_slice(&transcript.exons);
        }
        for (contig, span) in more {
            contigs[contig].islands.push(span);
        }
        for contig in &mut contigs {
            merge(&mut contig.islands);
            contig.islands.shrink_to_fit();
        }
        Self {
            name: name.into(),
            contigs,
            ..Self::default()
        }
    }

    fn begin(&mut self, title: &[u8], numbers: &HashMap<&[u8], usize>) -> Result<Option<usize>> {
        let mut words = title.trim_ascii().split(u8::is_ascii_whitespace);
        let name = words.next().unwrap_or_default();
        if self.first_names.len() < Self::SAMPLE {
            self.first_names.push(name.into());
        }
        self.names.insert(name.into());
        // A name such as `a%7Cb` may have been copied into GFF3 as it is.
        let number = numbers
            .get(name)
            .or_else(|| numbers.get(&*unescape(name)))
            .copied();
        if number.is_some_and(|number| std::mem::replace(&mut self.contigs[number].found, true)) {
            return Err(Error::Input(format!(
                "{}: two sequences are called {}; remove or rename one",
                self.name,
                quoted(name)
            )));
        }
        Ok(number)
    }

    fn extend(
        &mut self,
        number: usize,
        text: &mut [u8],
        bases: &mut [u8],
        annotation: &Annotation,
    ) -> Result<()> {
        let contig = &mut self.contigs[number];
        if !contig.wants_more() {
            return Ok(());
        }
        // A gap in a genome has a coordinate, so it cannot be dropped as a transcript's is.
        let mut from = 0;
        while let Some(offset) = memchr::memchr3(b'-', b'.', b'*', &text[from..]) {
            from += offset;
            text[from] = b'N';
        }
        let copied = letters::copy(crate::simd::level(), text, bases);
        contig.extend(&bases[..copied.length]);
        match text.get(copied.read) {
            Some(&letter) if contig.wants_more() => Err(Error::Input(format!(
                "{}: {} has {:?} at base {}, which is no nucleotide code; write N",
                self.name,
                quoted(&annotation.contigs[number].name),
                char::from(letter),
                contig.length + 1
            ))),
            _ => Ok(()),
        }
    }
}

/// A letter in upper case, with T for U.
pub fn as_dna(letter: u8) -> u8 {
    match letter.to_ascii_uppercase() {
        b'U' => b'T',
        base => base,
    }
}
