//! The features that do not rest on composition: words of known proteins, helices and repeats.

use crate::features::micropeptides::{is_peptide_repeated, small_orf_helix};
use crate::features::repeats::tandem_identity;
use crate::orf::{Orf, OrfSearch};
use crate::proteins::{Likeness, OrfWords};

/// A small ORF with this many hydrophobic residues among 19 could lie in a membrane.
const MEMBRANE_HELIX: f32 = 14.0;

features! {
    /// What both sets of trees may judge beside composition.
    OrfEvidence {
        known_protein: "share of the ORF that looks like known protein",
        orf_words: "protein words of the ORF that were looked up",
        orf_hits: "words of the ORF that known proteins have",
        orf_hit_share: "share of the ORF's words that known proteins have",
        orf_match: "score of the ORF's best match to known proteins",
        known_start: "whether a known protein starts as the ORF does",
        known_end: "whether a known protein ends as the ORF does",
        small_orf_helix: "hydrophobic residues among 19 in a row, in a small likely ORF",
        repeated_peptide: "whether the ORF is small and another ends in the same peptide",
        tandem_repeat: "how exactly the ORF repeats a unit of up to 12 nt",
    }
}

impl OrfEvidence {
    /// Those of the strand that was last searched, but for its protein words.
    #[inline]
    pub fn of(search: &OrfSearch, orf: Orf) -> Self {
        Self {
            small_orf_helix: f32::from(small_orf_helix(search)),
            repeated_peptide: f32::from(is_peptide_repeated(search)),
            tandem_repeat: tandem_identity(search.level, &search.scan.bases, orf.sense()),
            ..Self::default()
        }
    }

    /// What the protein words said.
    pub fn likeness(&self) -> Likeness {
        Likeness {
            share: self.known_protein,
            is_start_known: self.known_start > 0.0,
            is_end_known: self.known_end > 0.0,
        }
    }

    /// Whether there is any sign of a micropeptide.
    pub fn may_be_micropeptide(&self) -> bool {
        self.small_orf_helix >= MEMBRANE_HELIX || self.repeated_peptide > 0.0
    }

    /// Fills in what the protein words say.
    #[inline]
    pub fn set_words(&mut self, orf: Orf, words: OrfWords) {
        let tally = words.tally;
        self.known_protein = words.known_share();
        self.orf_words = words.count as f32;
        self.orf_hits = tally.hits as f32;
        self.orf_hit_share = tally.hits as f32 / words.count.max(1) as f32;
        self.orf_match = tally.best as f32;
        self.known_start = f32::from(words.is_start_known && orf.has_start);
        self.known_end = f32::from(words.is_end_known && orf.has_stop);
    }
}

features! {
    /// What the final trees may judge of the protein words of all three frames.
    StrandEvidence {
        all_words: "protein words that were looked up in all frames",
        hits_inside: "known protein words in the whole ORF",
        hits_before: "known protein words before the ORF",
        hits_after: "known protein words after the ORF",
        hits_shifted: "known protein words in the ORF's other frames",
        match_inside: "score of the best match to known proteins in the whole ORF",
        match_elsewhere: "score of the best match to known proteins in another ORF",
        match_gain: "what the best match to known proteins gains outside the ORF",
    }
}

impl StrandEvidence {
    /// Those of a strand whose words were last looked up.
    pub fn of(search: &OrfSearch, orf: Orf, match_elsewhere: i32) -> Self {
        let matches = &search.matches;
        let (own, all) = (matches.within(orf.sense()), matches.all());
        let hits_before = |base| matches.known().partition_point(|&start| start < base) as u32;
        let (before, after) = (hits_before(orf.start), all.hits - hits_before(orf.end));
        Self {
            all_words: matches.count() as f32,
            hits_inside: own.hits as f32,
            hits_before: before as f32,
            hits_after: after as f32,
            hits_shifted: (all.hits - before - after - own.hits) as f32,
            match_inside: own.best as f32,
            match_elsewhere: match_elsewhere as f32,
            match_gain: (all.best - own.best).max(0) as f32,
        }
    }
}
