//! Tells a genome of another assembly: the annotation's introns then start and end anywhere.

use super::genome::{Genome, as_dna};
use super::{Annotation, MIN_INTRON, Span, introns};
use crate::input::quoted;

/// The introns that are looked at on each contig.
const SAMPLE: usize = 256;
/// The fewest introns that refuse a genome. At random places, 6 in 256 have canonical ends.
const FEWEST_IN_ALL: usize = 20;
/// The fewest on one contig. That is more than an organelle has, whose introns are of other kinds.
const FEWEST_ON_CONTIG: usize = 100;
/// The fewest that are worth a warning, in all and on one contig.
const FEWEST_TO_DOUBT: usize = 10;
const FEWEST_TO_DOUBT_CONTIG: usize = 30;
/// GT-AG, GC-AG and AT-AC, and the same on the minus strand.
const CANONICAL: [&[u8; 4]; 6] = [b"GTAG", b"GCAG", b"ATAC", b"CTAC", b"CTGC", b"GTAT"];

/// What an annotation's introns must look like.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SpliceSites {
    /// Mostly canonical, or the genome is taken to be another assembly.
    Canonical,
    /// Anything, as in euglenids.
    Any,
}

/// Some different introns on each of the input's contigs.
pub struct Sample(Vec<Vec<Span>>);

/// Of the introns whose ends are known bases.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    canonical: usize,
    checked: usize,
    /// `None` for the whole genome.
    contig: Option<usize>,
}

pub enum Verdict {
    TooFew,
    Fits,
    Doubtful(Tally),
    OtherAssembly(Tally),
}

impl Sample {
    /// `place` gives a contig's place among the input's `contigs`.
    pub fn of(
        annotation: &Annotation,
        contigs: usize,
        place: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let spliced = annotation.transcripts.iter().filter(|t| t.flaw.is_none());
        let placed = spliced.filter_map(|t| Some((place(t.contig)?, &t.exons)));
        let mut totals = vec![0; contigs];
        for (contig, exons) in placed.clone() {
            totals[contig] += exons.len() - 1;
        }
        let (mut sample, mut passed) = (vec![Vec::new(); contigs], vec![0; contigs]);
        for (contig, exons) in placed {
            let step = totals[contig] / SAMPLE + 1;
            let chosen = introns(exons)
                .skip((step - passed[contig] % step) % step)
                .step_by(step);
            sample[contig].extend(chosen.filter(|intron| intron.end - intron.start >= MIN_INTRON));
            passed[contig] += exons.len() - 1;
        }
        for introns in &mut sample {
            introns.sort_unstable_by_key(|intron| (intron.start, intron.end));
            introns.dedup();
        }
        Self(sample)
    }

    /// The bases that the genome must keep, each with its contig.
    pub fn wanted(&self) -> impl Iterator<Item = (usize, Span)> {
        let contigs = self.0.iter().enumerate();
        contigs.flat_map(|(contig, introns)| {
            introns.iter().flat_map(ends).map(move |end| (contig, end))
        })
    }

    pub fn verdict(&self, genome: &Genome) -> Verdict {
        let tally = |(number, introns): (usize, &Vec<Span>)| {
            let contig = &genome.contigs[number];
            let mut tally = Tally {
                contig: Some(number),
                ..Tally::default()
            };
            for intron in introns.iter().filter(|intron| intron.end <= contig.length) {
                let [donor, acceptor] = ends(intron).map(|end| contig.letters(&end));
                let bases = [donor[0], donor[1], acceptor[0], acceptor[1]].map(as_dna);
                if bases.iter().all(|base| b"ACGT".contains(base)) {
                    tally.checked += 1;
                    tally.canonical += usize::from(CANONICAL.contains(&&bases));
                }
            }
            tally
        };
        let tallies: Vec<_> = self.0.iter().enumerate().map(tally).collect();
        let all = Tally {
            canonical: tallies.iter().map(|tally| tally.canonical).sum(),
            checked: tallies.iter().map(|tally| tally.checked).sum(),
            contig: None,
        };
        let is_off =
            |tally: &Tally, fewest| tally.checked >= fewest && 4 * tally.canonical < tally.checked;
        let off_contig = |fewest| tallies.iter().position(|tally| is_off(tally, fewest));
        if is_off(&all, FEWEST_IN_ALL) {
            Verdict::OtherAssembly(all)
        } else if let Some(contig) = off_contig(FEWEST_ON_CONTIG) {
            Verdict::OtherAssembly(tallies[contig])
        } else if all.checked < FEWEST_TO_DOUBT {
            Verdict::TooFew
        } else if let Some(contig) = off_contig(FEWEST_TO_DOUBT_CONTIG) {
            Verdict::Doubtful(tallies[contig])
        } else if 3 * all.canonical < 2 * all.checked {
            Verdict::Doubtful(all)
        } else {
            Verdict::Fits
        }
    }
}

impl Tally {
    /// For a message about `input`'s contigs.
    pub fn describe(&self, input: &Annotation) -> String {
        let place = self
            .contig
            .map(|contig| format!(" on {}", quoted(&input.contigs[contig].name)));
        format!(
            "only {} of {} introns checked{} have canonical splice sites (GT-AG, GC-AG or AT-AC)",
            self.canonical,
            self.checked,
            place.unwrap_or_default()
        )
    }
}

fn ends(intron: &Span) -> [Span; 2] {
    [intron.start..intron.start + 2, intron.end - 2..intron.end]
}
