//! The features of the `universal` model that come free with the choice of an ORF.

use crate::orf::{Choice, Orf, Scan};

/// The number of features.
pub const WIDTH: usize = 27;

/// Each feature's name and meaning, in order.
pub const FEATURES: [(&str, &str); WIDTH] = [
    ("trimmed_length", "length without tails"),
    (
        "scored_length",
        "length scored, which ends early in a very long ORF",
    ),
    ("orf_length", "length of the likeliest ORF"),
    ("orf_coverage", "share of the transcript in the ORF"),
    ("orf_coding", "codon-pair score of the ORF"),
    ("orf_coding_mean", "codon-pair score of the ORF per codon"),
    (
        "orf_frame2_margin",
        "ORF's score per codon over its second frame",
    ),
    (
        "orf_frame3_margin",
        "ORF's score per codon over its third frame",
    ),
    ("orf_has_start", "whether the ORF has a start codon"),
    ("orf_has_stop", "whether the ORF has a stop codon"),
    ("orf_score", "the ORF finder's score"),
    ("start_score", "fit of the bases around the start codon"),
    ("utr5_length", "length before the ORF"),
    ("utr3_length", "length after the ORF"),
    ("upstream_starts", "start codons before the ORF"),
    ("rival_length", "length of the second likeliest ORF"),
    (
        "rival_score",
        "the finder's score of the second likeliest ORF",
    ),
    (
        "rival_coding",
        "codon-pair score of the second likeliest ORF",
    ),
    ("longest_complete", "length of the longest complete ORF"),
    (
        "longest_open",
        "length of the longest ORF, open ends allowed",
    ),
    ("stretch1", "best coding stretch of any frame"),
    ("stretch2", "best coding stretch of the second-best frame"),
    ("stretch3", "best coding stretch of the worst frame"),
    ("shifting_gain", "what a stretch gains by changing frame"),
    ("background", "codon-pair score of the whole, in all frames"),
    ("trimmed_gc", "G+C share"),
    ("cg_ratio", "CG pairs over their expected number"),
];

/// The features of a surveyed strand, whose stretches are found, and its two likeliest ORFs.
#[inline]
pub fn of(scan: &Scan, [best, rival]: [Option<Choice>; 2]) -> [f32; WIDTH] {
    let (choice, rival) = (best.unwrap_or_default(), rival.unwrap_or_default());
    let (orf, length) = (choice.orf, scan.bases.len());
    let sense = orf.sense();
    let codons = ((sense.start..sense.end.min(scan.scored)).len() / 3).max(1) as f32;
    let in_frame = |shift| scan.coding(sense.start + shift..sense.end + shift);
    let coding = in_frame(0);
    let whole = |frame| scan.coding(frame..frame + length / 3 * 3);
    let stretches = &scan.stretches;
    [
        length as f32,
        scan.scored as f32,
        orf.length() as f32,
        orf.length() as f32 / length as f32,
        coding,
        coding / codons,
        (coding - in_frame(1)) / codons,
        (coding - in_frame(2)) / codons,
        f32::from(orf.has_start),
        f32::from(orf.has_stop),
        choice.score,
        choice.start_score,
        orf.start as f32,
        (length as u32 - orf.end) as f32,
        scan.frames.starts_before(orf.start) as f32,
        rival.orf.length() as f32,
        rival.score,
        scan.coding(rival.orf.sense()),
        scan.frames.longest_complete() as f32,
        scan.frames.longest().length() as f32,
        stretches.by_frame[0],
        stretches.by_frame[1],
        stretches.by_frame[2],
        stretches.shifting - stretches.by_frame[0],
        (whole(0) + whole(1) + whole(2)) / scan.scored as f32,
        scan.makeup.gc,
        scan.makeup.cg_ratio,
    ]
}

/// The ORF and the scored length that a row describes, which saves finding them again.
pub fn recall(row: &[f32; WIDTH]) -> (Orf, usize) {
    let [
        _,
        scored,
        length,
        _,
        _,
        _,
        _,
        _,
        has_start,
        has_stop,
        _,
        _,
        start,
        ..,
    ] = *row;
    let orf = Orf {
        start: start as u32,
        end: (start + length) as u32,
        has_start: has_start > 0.0,
        has_stop: has_stop > 0.0,
    };
    (orf, scored as usize)
}
