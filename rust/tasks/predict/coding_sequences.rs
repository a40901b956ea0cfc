//! Gives each coding call its coding sequences.

use super::{Call, Label, Predictor};
use crate::features::repeats::is_low_complexity;
use crate::models::coding::cds::{Cds, CdsSearch, Covered};
use crate::orf::{OrfSearch, Scan};
use crate::orientation::StrandChoice;
use crate::sequence::{GeneticCode, Record, Strand};

impl Predictor {
    /// Buffers for the model's finder of coding sequences, if it has one.
    pub fn cds_search(&self) -> Option<CdsSearch<'_>> {
        Some(CdsSearch::new(
            self.model.cds_finder.as_ref()?,
            &self.model.finder,
        ))
    }

    /// Revises the ORF of each coding call, and adds the further genes of its record.
    pub(super) fn find_coding_sequences(
        &self,
        records: &[Record],
        calls: &mut [Call],
        strands: &[StrandChoice],
    ) {
        let mut search = self.cds_search();
        let mut coding: Vec<usize> = (0..calls.len()).collect();
        coding.retain(|&index| calls[index].label == Label::Coding);
        for (turn, &index) in coding.iter().enumerate() {
            coding
                .get(turn + 1)
                .inspect(|&&next| Strand::forward(records[next].letters).prefetch());
            let (call, reads_both) = (&mut calls[index], strands[index] == StrandChoice::Both);
            let strand = call.strand(records[index]);
            let Some(likeliest) = &call.main else {
                continue;
            };
            if call.is_mitochondrial {
                call.further =
                    self.further_mitochondrial_genes(strand, call.code, likeliest, reads_both);
            } else if let Some(search) = &mut search {
                let orf = (&likeliest.orf, call.likeness);
                let (main, further) =
                    search.coding_sequences((strand, call.code), orf, call.probability, reads_both);
                (call.main, call.further) = (Some(main), further);
            }
            for cds in call.main.iter_mut().chain(&mut call.further) {
                cds.is_low_complexity = is_low_complexity(&strand.letters[cds.orf.span.clone()]);
            }
        }
    }

    /// A mitochondrion's genes are transcribed in one piece, and assemblers often leave them so.
    fn further_mitochondrial_genes(
        &self,
        strand: Strand,
        code: &'static GeneticCode,
        main: &Cds,
        reads_both: bool,
    ) -> Vec<Cds> {
        let (mut search, mut scan): (OrfSearch, _) = (self.search(), Scan::default());
        let (mut further, mut covered) = (Vec::new(), Covered::default());
        covered.add(main.orf.span.clone());
        for strand in [strand, strand.flipped()]
            .into_iter()
            .take(1 + usize::from(reads_both))
        {
            scan.load(search.level, strand, GeneticCode::standard());
            let known = self.model.mitochondria.iter();
            let genes =
                known.flat_map(|known| known.genes(search.level, &scan, strand, &[code.number()]));
            for gene in genes.collect::<Vec<_>>() {
                if !covered.has(gene.orf.span.clone()) {
                    covered.add(gene.orf.span.clone());
                    let known_share = search.likeness(strand, &gene.orf, code).share;
                    further.push(Cds::plain(
                        gene.orf,
                        strand.reverse,
                        gene.probability,
                        known_share,
                    ));
                }
            }
        }
        further.sort_by_key(|cds| cds.orf.span.start);
        further
    }
}
