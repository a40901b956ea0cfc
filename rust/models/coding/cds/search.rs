//! From a coding strand's likeliest ORF to the record's coding sequences, and to its other ORFs.

use std::collections::BTreeMap;
use std::ops::Range;

use super::chain::Chain;
use super::{Cds, CdsFinder, MainOrf, Reading};
use crate::orf::{LocatedOrf, Orf, OrfFinder};
use crate::proteins::Likeness;
use crate::scoring::logistic;
use crate::sequence::{GeneticCode, Strand};

/// An ORF that is not taken for a CDS.
pub struct OtherOrf {
    /// With the probability that it codes after all.
    pub cds: Cds,
    /// The higher, the likelier ribosomes are to translate it.
    pub translation_score: f32,
}

/// Reusable buffers.
pub struct CdsSearch<'a> {
    networks: &'a CdsFinder,
    reading: Reading<'a>,
}

/// An ORF that probably codes.
#[derive(Clone, Copy)]
struct Coding {
    orf: Orf,
    likeness: Likeness,
    probability: f32,
}

/// The stretches of a record that its coding sequences cover, by their first base.
#[derive(Default)]
pub struct Covered(BTreeMap<usize, usize>);

impl Covered {
    /// Whether over a third of `span` is covered. Neighbouring genes may overlap a little.
    pub fn has(&self, span: Range<usize>) -> bool {
        let nearest = self.0.range(..span.end).rev().take(3);
        let shared = nearest.map(|(&start, &end)| (start.max(span.start)..end.min(span.end)).len());
        3 * shared.sum::<usize>() > span.len()
    }

    /// Covers `span` too.
    pub fn add(&mut self, span: Range<usize>) {
        self.0.insert(span.start, span.end);
    }
}

impl<'a> CdsSearch<'a> {
    /// A search with empty buffers.
    pub fn new(networks: &'a CdsFinder, finder: &'a OrfFinder) -> Self {
        Self {
            networks,
            reading: Reading::new(finder),
        }
    }

    /// The main CDS of a strand that codes with this `probability`, and the further ones in order.
    pub fn coding_sequences(
        &mut self,
        (strand, code): (Strand<'a>, &'static GeneticCode),
        (likeliest, likeness): (&LocatedOrf, Likeness),
        probability: f32,
        reads_both_strands: bool,
    ) -> (Cds, Vec<Cds>) {
        self.reading.load(strand, code);
        let mut first = Coding {
            orf: self.reading.unlocated(likeliest),
            likeness,
            probability,
        };
        let context = MainOrf::new(likeliest, strand.reverse, likeness.share);
        let mut others = self.coding_orfs(&context);
        if let Some(known) = others
            .iter_mut()
            .find(|other| is_known_instead(other, &first))
        {
            std::mem::swap(&mut first, known);
        } else if let Some((orf, likeness)) = self.reading.known_first_orf(first.orf, likeness) {
            others.insert(
                0,
                std::mem::replace(
                    &mut first,
                    Coding {
                        orf,
                        likeness,
                        probability,
                    },
                ),
            );
        }
        let main = self.grown(Coding {
            probability,
            ..first
        });
        let (mut further, mut covered) = (Vec::new(), Covered::default());
        if others.is_empty() && !reads_both_strands {
            return (main, further);
        }
        covered.add(main.whole().span.clone());
        self.add_further(others, &mut covered, &mut further);
        if reads_both_strands {
            self.reading.load(strand.flipped(), code);
            let others = self.coding_orfs(&context);
            self.add_further(others, &mut covered, &mut further);
        }
        further.sort_by_key(|cds| cds.orf.span.start);
        (main, further)
    }

    /// Every ORF of a strand that has `shortest` bases or more.
    pub fn all_orfs(
        &mut self,
        (strand, code): (Strand<'a>, &'static GeneticCode),
        main: Option<&MainOrf>,
        shortest: usize,
    ) -> Vec<OtherOrf> {
        self.reading.load(strand, code);
        // An open end may gain a tail's length when it is placed.
        let is_long =
            |orf: &Orf| orf.length() > 0 && self.reading.located(*orf).span.len() >= shortest;
        let orfs: Vec<Orf> = self.reading.orfs().filter(is_long).collect();
        let measured = self.reading.measure_orfs(&orfs, main);
        let describe = |(orf, (features, words)): (Orf, (super::OrfFeatures, _))| OtherOrf {
            cds: Cds::plain(
                self.reading.located(orf),
                strand.reverse,
                logistic(self.networks.coding.log_odds(&features.values())),
                self.reading.likeness(words).share,
            ),
            translation_score: match orf.has_start {
                true => self.networks.translation.log_odds(&features.values()),
                false => f32::MIN,
            },
        };
        orfs.into_iter().zip(measured).map(describe).collect()
    }

    fn grown(&mut self, coding: Coding) -> Cds {
        Chain::cds(
            self.networks,
            &mut self.reading,
            coding.orf,
            coding.likeness,
            coding.probability,
        )
    }

    /// The ORFs beside the main one that probably code, likeliest first.
    fn coding_orfs(&mut self, main: &MainOrf) -> Vec<Coding> {
        let orfs = self.reading.promising_orfs(main);
        if orfs.is_empty() {
            return Vec::new();
        }
        let measured = self.reading.measure_orfs(&orfs, Some(main));
        let judged = orfs
            .into_iter()
            .zip(measured)
            .map(|(orf, (features, words))| Coding {
                orf,
                likeness: self.reading.likeness(words),
                probability: logistic(self.networks.coding.log_odds(&features.values())),
            });
        let mut coding: Vec<_> = judged.filter(|other| other.probability >= 0.5).collect();
        coding.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        coding
    }

    fn add_further(&mut self, orfs: Vec<Coding>, covered: &mut Covered, further: &mut Vec<Cds>) {
        for coding in orfs {
            if covered.has(self.reading.as_given(coding.orf.sense())) {
                continue;
            }
            let cds = self.grown(coding);
            // It may have grown back into a CDS that it was not taken for a piece of.
            if !covered.has(cds.whole().span.clone()) {
                covered.add(cds.whole().span.clone());
                further.push(cds);
            }
        }
    }
}

/// Whether `other` is a known protein in the place where composition chose an unknown one.
fn is_known_instead(other: &Coding, chosen: &Coding) -> bool {
    let (one, two) = (other.orf, chosen.orf);
    let shared = one
        .end
        .min(two.end)
        .saturating_sub(one.start.max(two.start));
    2 * shared > one.length().min(two.length())
        && other.likeness.is_known()
        && !chosen.likeness.is_known()
}
