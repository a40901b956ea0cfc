//! The features that come free with the choice of an ORF.

use super::evidence::OrfEvidence;
use crate::models::coding::Observer;
use crate::orf::{Orf, OrfSearch};
use crate::sequence::Strand;

features! {
    /// What the quick trees may judge.
    QuickFeatures {
        trimmed_length: "length without tails",
        scored_length: "length scored, which ends early in a very long ORF",
        orf_length: "length of the likeliest ORF",
        orf_coverage: "share of the transcript in the ORF",
        orf_coding: "codon-pair score of the ORF",
        orf_coding_mean: "codon-pair score of the ORF per codon",
        orf_frame2_margin: "ORF's score per codon over its second frame",
        orf_frame3_margin: "ORF's score per codon over its third frame",
        orf_has_start: "whether the ORF has a start codon",
        orf_has_stop: "whether the ORF has a stop codon",
        orf_score: "the ORF finder's score",
        start_score: "fit of the bases around the start codon",
        utr5_length: "length before the ORF",
        utr3_length: "length after the ORF",
        upstream_starts: "start codons before the ORF",
        rival_length: "length of the second likeliest ORF",
        rival_score: "the finder's score of the second likeliest ORF",
        rival_coding: "codon-pair score of the second likeliest ORF",
        longest_complete: "length of the longest complete ORF",
        longest_open: "length of the longest ORF, open ends allowed",
        stretch1: "best coding stretch of any frame",
        stretch2: "best coding stretch of the second-best frame",
        stretch3: "best coding stretch of the worst frame",
        shifting_gain: "what a stretch gains by changing frame",
        background: "codon-pair score of the whole, in all frames",
        trimmed_gc: "G+C share",
        cg_ratio: "CG pairs over their expected number",
    }
}

/// What is kept of a strand's search while the quick trees judge its batch.
#[derive(Debug, Clone, Copy)]
pub struct QuickLook {
    /// The likeliest ORF; an empty one if there is none.
    pub orf: Orf,
    /// The features of composition.
    pub features: QuickFeatures,
    /// The features that do not rest on composition.
    pub evidence: OrfEvidence,
}

impl QuickLook {
    /// Searches and measures each strand. While the search still holds it, `go_on` may measure
    /// more, from a look that lacks the protein words.
    pub fn at_each(
        search: &mut OrfSearch,
        strands: &[Strand],
        observe: Observer,
        mut go_on: impl FnMut(&mut OrfSearch, Strand, &Self),
    ) -> Vec<Self> {
        let look = |(index, &strand): (usize, &Strand)| {
            strands.get(index + 1).inspect(|next| next.prefetch());
            search.run(strand);
            observe(strand, search);
            let look = Self::start(search);
            go_on(search, strand, &look);
            look
        };
        let mut looks: Vec<Self> = strands.iter().enumerate().map(look).collect();
        Self::finish(&mut looks, search);
        looks
    }

    /// The look at the strand that was last searched.
    pub fn at_last(search: &mut OrfSearch) -> Self {
        let mut look = [Self::start(search)];
        Self::finish(&mut look, search);
        look[0]
    }

    /// Measures all but the ORF's protein words, which wait for those of other strands.
    #[inline]
    fn start(search: &mut OrfSearch) -> Self {
        search.scan.find_stretches(search.level);
        let look = Self::of(search);
        if search.finder.proteins.is_some() {
            let (bases, sense) = (&search.scan.bases, look.orf.sense());
            search
                .samples
                .add(search.level, bases, sense, search.hiding);
        }
        look
    }

    fn finish(looks: &mut [Self], search: &mut OrfSearch) {
        if let Some(table) = &search.finder.proteins {
            for (look, words) in looks.iter_mut().zip(search.samples.look_up(table)) {
                look.evidence.set_words(look.orf, words);
            }
        }
    }

    #[inline]
    fn of(search: &OrfSearch) -> Self {
        let (best, rival) = (
            search.best.unwrap_or_default(),
            search.rival.unwrap_or_default(),
        );
        let (scan, orf) = (&search.scan, best.orf);
        let (sense, length, stretches) = (orf.sense(), scan.bases.len(), &scan.stretches);
        let codons = ((sense.start..sense.end.min(scan.scored)).len() / 3).max(1) as f32;
        let in_frame = |shift| scan.coding(sense.start + shift..sense.end + shift);
        let coding = in_frame(0);
        let whole = |frame| scan.coding(frame..frame + length / 3 * 3);
        let features = QuickFeatures {
            trimmed_length: length as f32,
            scored_length: scan.scored as f32,
            orf_length: orf.length() as f32,
            orf_coverage: orf.length() as f32 / length as f32,
            orf_coding: coding,
            orf_coding_mean: coding / codons,
            orf_frame2_margin: (coding - in_frame(1)) / codons,
            orf_frame3_margin: (coding - in_frame(2)) / codons,
            orf_has_start: f32::from(orf.has_start),
            orf_has_stop: f32::from(orf.has_stop),
            orf_score: best.score,
            start_score: best.start_score,
            utr5_length: orf.start as f32,
            utr3_length: (length as u32 - orf.end) as f32,
            upstream_starts: scan.frames.starts_before(orf.start) as f32,
            rival_length: rival.orf.length() as f32,
            rival_score: rival.score,
            rival_coding: scan.coding(rival.orf.sense()),
            longest_complete: scan.frames.longest_complete() as f32,
            longest_open: scan.frames.longest().length() as f32,
            stretch1: stretches.by_frame[0],
            stretch2: stretches.by_frame[1],
            stretch3: stretches.by_frame[2],
            shifting_gain: stretches.shifting - stretches.by_frame[0],
            background: (whole(0) + whole(1) + whole(2)) / scan.scored as f32,
            trimmed_gc: scan.composition.gc,
            cg_ratio: scan.composition.cg_ratio,
        };
        Self {
            orf,
            features,
            evidence: OrfEvidence::of(search, orf),
        }
    }
}
