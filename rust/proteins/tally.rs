//! The stretches in which known words cluster.

/// What a known word adds to a stretch's score; an unknown one takes 1 away. That is their ratio
/// of log-odds where 15% of a homolog's words are known, and 2% of those of other sequence.
const HIT: i32 = 13;
/// A stretch counts as known protein from this score, which takes three hits, or two neighbours.
const KNOWN: i32 = 2 * HIT;
/// So many unknown words in a row are never part of such a stretch, however well it scores.
const LONGEST_GAP: u32 = 16;

/// What a run of words adds up to.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    /// The known words.
    pub hits: u32,
    /// The score of the best stretch.
    pub best: i32,
    /// The words in stretches that count as known protein.
    pub covered: u32,
}

impl Tally {
    /// Adds up the known words, given each one's place among the words that were looked up.
    #[inline]
    pub fn of(places: impl Iterator<Item = u32>) -> Self {
        let mut tally = Self::default();
        // The open stretch's score, the place after its last hit, and how far it is counted.
        let (mut score, mut end, mut counted_to) = (0, 0, 0);
        for place in places {
            let gap = place.saturating_sub(end);
            score = (score - gap as i32).max(0);
            if score == 0 || gap >= LONGEST_GAP {
                counted_to = place;
            }
            (tally.hits, score, end) = (tally.hits + 1, score + HIT, place + 1);
            tally.best = tally.best.max(score);
            if score >= KNOWN && counted_to != place {
                tally.covered += end - std::mem::replace(&mut counted_to, end);
            }
        }
        tally
    }

    /// Whether any stretch counts as known protein.
    pub fn is_known(self) -> bool {
        self.best >= KNOWN
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lone_hits_cover_nothing_and_clusters_cover_their_gaps() {
        for (words, covered) in [
            ("....x...", 0),
            ("x.x", 0),
            (".xx.", 2),
            (".x..x.x...", 6),
            ("xxxx....................xx", 6),
        ] {
            let tally = Tally::of(words.match_indices('x').map(|(at, _)| at as u32));
            assert_eq!(tally.covered, covered, "{words}");
        }
    }
}
