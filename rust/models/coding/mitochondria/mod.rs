//! Recognises the protein genes of animal mitochondria, which have genetic codes of their own.
//!
//! A vector screen finds stretches without TAA or TAG whose codons look like those of such a gene.
//! Quick trees judge their composition, and final trees add their likeness to each of the 13 genes.
//! The likeliest gene then gives the code and places the ends of the ORF.

mod composition;
mod ends;
mod genes;
mod screen;
mod stretch;

use std::ops::Range;

use fearless_simd::Level;

use composition::Composition;
use genes::{GeneMatch, Genes};
use screen::Screen;
use stretch::Stretch;

use crate::error::Result;
use crate::model_file::ModelFile;
use crate::orf::{LocatedOrf, Scan};
use crate::scoring::{Trees, logistic};
use crate::sequence::{GeneticCode, Strand};

/// The vertebrate and the invertebrate mitochondrial code.
pub const CODES: [u8; 2] = [2, 5];
/// The features of the quick trees. Those of the final trees start with the same.
pub const QUICK_FEATURES: usize = composition::FEATURES;
/// The features of the final trees.
pub const FEATURES: usize = QUICK_FEATURES + 4;

/// A mitochondrial gene on one strand.
#[derive(Debug, Clone)]
pub struct MitochondrialGene {
    /// That it is one: a half or more.
    pub probability: f32,
    /// Its genetic code.
    pub code: &'static GeneticCode,
    /// Its ORF.
    pub orf: LocatedOrf,
    /// Its likeness to the known gene, in nats.
    pub score: f32,
}

/// The tables that stretches are found and measured with.
pub struct Tables {
    screen: Screen,
    genes: [Genes; CODES.len()],
}

impl Tables {
    /// Reads the arrays `codes.*`, but for the trees.
    pub fn load(file: &ModelFile) -> Result<Self> {
        Ok(Self {
            screen: Screen::load(file)?,
            genes: [Genes::load(file, CODES[0])?, Genes::load(file, CODES[1])?],
        })
    }

    /// For training: where each stretch that passes the screen lies in `scan`, and its features.
    pub fn measure(&self, level: Level, scan: &Scan) -> Vec<(Range<usize>, [f32; FEATURES])> {
        let measure = |stretch: Stretch| {
            let quick = Composition::of(&stretch).features(&self.genes, scan.bases.len());
            let row = final_features(quick, &self.matches(level, &stretch));
            (stretch.span, row)
        };
        let stretches = self.screen.stretches(level, &scan.bases);
        stretches.into_iter().map(measure).collect()
    }

    fn matches(&self, level: Level, stretch: &Stretch) -> Vec<GeneMatch<'_>> {
        let of_each_code = self.genes.iter();
        of_each_code
            .filter_map(|genes| genes.likeliest(level, stretch))
            .collect()
    }
}

fn final_features(quick: [f32; QUICK_FEATURES], matches: &[GeneMatch]) -> [f32; FEATURES] {
    let mut row = [0.0; FEATURES];
    row[..QUICK_FEATURES].copy_from_slice(&quick);
    if let Some(best) = matches.iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
        let [head, tail] = best.motifs.map(|motif| motif.score);
        let own = [
            best.score,
            head.max(tail),
            head.min(tail),
            best.length_share(),
        ];
        row[QUICK_FEATURES..].copy_from_slice(&own);
    }
    row
}

/// The trained numbers.
pub struct Mitochondria {
    tables: Tables,
    quick_trees: Trees,
    final_trees: Trees,
}

impl Mitochondria {
    /// Reads the arrays `codes.*`, if the model has them.
    pub fn load(file: &ModelFile) -> Result<Option<Self>> {
        if !file.contents().any(|(name, _)| name.starts_with("codes.")) {
            return Ok(None);
        }
        Ok(Some(Self {
            tables: Tables::load(file)?,
            quick_trees: Trees::load_with_one_output(file, "codes.quick", QUICK_FEATURES)?,
            final_trees: Trees::load_with_one_output(file, "codes.final", FEATURES)?,
        }))
    }

    /// The gene of `strand` in one of `codes`; of several, the longest sure one.
    /// `scan` holds it, in the standard code.
    pub fn find(
        &self,
        level: Level,
        scan: &Scan,
        strand: Strand,
        codes: &[u8],
    ) -> Option<MitochondrialGene> {
        let genes = self.genes(level, scan, strand, codes).into_iter();
        let worth = |gene: &MitochondrialGene| gene.probability * gene.orf.span.len() as f32;
        genes.max_by(|a, b| worth(a).total_cmp(&worth(b)))
    }

    /// All of them.
    pub fn genes(
        &self,
        level: Level,
        scan: &Scan,
        strand: Strand,
        codes: &[u8],
    ) -> Vec<MitochondrialGene> {
        let stretches = self.tables.screen.stretches(level, &scan.bases);
        let gene = |stretch| self.gene_in(level, stretch, scan, strand, codes);
        stretches.iter().filter_map(gene).collect()
    }

    fn gene_in(
        &self,
        level: Level,
        stretch: &Stretch,
        scan: &Scan,
        strand: Strand,
        codes: &[u8],
    ) -> Option<MitochondrialGene> {
        let composition = Composition::of(stretch);
        let quick = composition.features(&self.tables.genes, scan.bases.len());
        if self.quick_trees.sums(level, &quick)[0] < 0.0 {
            return None;
        }
        let mut matches = self.tables.matches(level, stretch);
        let log_odds = self
            .final_trees
            .sums(level, &final_features(quick, &matches))[0];
        matches.retain(|found| log_odds >= 0.0 && codes.contains(&found.code.number()));
        let readings = matches.iter().filter_map(|found| {
            let (orf, fit) = ends::place(found, strand, scan.trimmed)?;
            Some(MitochondrialGene {
                probability: logistic(log_odds),
                code: found.code,
                orf,
                score: found.score + fit,
            })
        });
        let gene = readings.max_by(|a, b| a.score.total_cmp(&b.score))?;
        // Plants have related genes in the standard code, which pass for an invertebrate's.
        let is_a_plants = codes.len() > 1 && gene.code.number() == 5 && composition.shuns_tga();
        (!is_a_plants).then_some(gene)
    }
}
