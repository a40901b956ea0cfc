//! From records to calls: scores the strands that are wanted and settles between them.

use std::sync::Arc;

use crate::models::coding::CodingModel;
use crate::orf::{LocatedOrf, OrfSearch};
use crate::orientation::{CodingOrf, StrandChoice, Vote};
use crate::sequence::Strand;
use crate::sequence::{GeneticCode, Record};

/// From this probability, the other strand clearly codes even without a long ORF.
const CLEARLY_CODING: f32 = 0.9;

/// The verdict on a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// It codes for a protein.
    Coding,
    /// It does not.
    Noncoding,
    /// It is empty or mostly ambiguous.
    Unscored,
}

impl Label {
    /// Every label.
    pub const ALL: [Self; 3] = [Self::Coding, Self::Noncoding, Self::Unscored];

    /// Its word in the table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Coding => "coding",
            Self::Noncoding => "noncoding",
            Self::Unscored => "unscored",
        }
    }
}

/// All that is found for a record.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The verdict.
    pub label: Label,
    /// The probability of coding, to six decimals; NaN if unscored.
    pub probability: f32,
    /// Whether the probability is outside the model's unsure band.
    pub confident: bool,
    /// Whether the other strand, which was not to be reported, looks coding.
    pub codes_in_reverse: bool,
    /// Whether it clearly does, in an input that is not shown to be oriented.
    pub may_be_reversed_mrna: bool,
    /// Whether the reverse strand is the one reported.
    pub reverse: bool,
    /// The likeliest ORF of that strand.
    pub orf: Option<LocatedOrf>,
}

impl Call {
    const UNSCORED: Self = Self {
        label: Label::Unscored,
        probability: f32::NAN,
        confident: false,
        codes_in_reverse: false,
        may_be_reversed_mrna: false,
        reverse: false,
        orf: None,
    };

    /// The reported strand of its record.
    pub fn strand<'a>(&self, record: Record<'a>) -> Strand<'a> {
        Strand {
            letters: record.letters,
            reverse: self.reverse,
        }
    }

    /// Its word in the `confidence` column.
    pub fn confidence(&self) -> &'static str {
        if self.confident { "high" } else { "low" }
    }

    /// Its word in the `orf_type` column.
    pub fn orf_type(&self) -> &'static str {
        self.orf.as_ref().map_or("none", LocatedOrf::kind)
    }

    fn doubt(&mut self, codes_in_reverse: bool) {
        self.codes_in_reverse = codes_in_reverse;
        self.confident &= !codes_in_reverse;
    }
}

/// A model and the user's settings.
#[derive(Clone)]
pub struct Predictor {
    /// The model.
    pub model: Arc<CodingModel>,
    /// The least probability that is called coding.
    pub threshold: f32,
    /// What the codons mean.
    pub code: GeneticCode,
}

#[derive(Clone)]
struct Scored {
    probability: f32,
    orf: Option<LocatedOrf>,
    orf_score: f32,
    coding_orf: Option<CodingOrf>,
}

/// What has been found of a batch's records so far. An unscorable record has no strand scored.
pub struct Scores {
    forward: Vec<Option<Scored>>,
    reverse: Vec<Option<Scored>>,
    /// One for each record, unless no record's reading depends on them.
    pub votes: Vec<Vote>,
}

impl Predictor {
    /// Buffers for this model and genetic code.
    pub fn search(&self) -> OrfSearch<'_> {
        OrfSearch::new(&self.model.finder, &self.code)
    }

    /// Scores the forward strands, and those reverse ones that the `expected` reading needs.
    pub fn survey(&self, records: &[Record], expected: Option<StrandChoice>, vote: bool) -> Scores {
        let mut search = self.search();
        let mut scores = Scores {
            forward: vec![None; records.len()],
            reverse: vec![None; records.len()],
            votes: Vec::new(),
        };
        let is_scorable = |index: usize| records[index].is_scorable();
        self.score(
            &mut search,
            records,
            false,
            is_scorable,
            &mut scores.forward,
        );
        if let Some(expected) = expected {
            // A strand that is scored anyway need not be searched for its vote as well.
            self.score_reverse(&mut search, records, &mut scores, |_| expected);
        }
        if vote {
            let vote = |index| self.vote(&mut search, records[index], &scores, index);
            scores.votes = (0..records.len()).map(vote).collect();
        }
        scores
    }

    /// A call for each record, where all are read in one way.
    pub fn call_all(&self, records: &[Record], strands: StrandChoice) -> Vec<Call> {
        self.call(
            records,
            self.survey(records, Some(strands), true),
            &vec![strands; records.len()],
        )
    }

    /// A call for each surveyed record, reading the one at an index as `strands` says.
    pub fn call(
        &self,
        records: &[Record],
        mut scores: Scores,
        strands: &[StrandChoice],
    ) -> Vec<Call> {
        self.score_reverse(&mut self.search(), records, &mut scores, |index| {
            strands[index]
        });
        let both = scores.forward.into_iter().zip(scores.reverse);
        let call = |(index, (forward, reverse)): (usize, (Option<Scored>, _))| {
            let votes_reverse = scores
                .votes
                .get(index)
                .is_some_and(|vote| vote.is_reverse());
            forward.map_or(Call::UNSCORED, |forward| {
                self.settle(forward, reverse, strands[index], votes_reverse)
            })
        };
        both.enumerate().map(call).collect()
    }

    fn vote(&self, search: &mut OrfSearch, record: Record, scores: &Scores, index: usize) -> Vote {
        let forward = scores.forward[index]
            .as_ref()
            .and_then(|own| own.coding_orf);
        let reverse = match &scores.reverse[index] {
            Some(reverse) => reverse.coding_orf,
            None if CodingOrf::settles(forward) || !record.is_scorable() => None,
            None => {
                let strand = Strand::forward(record.letters).flipped();
                CodingOrf::find(search, strand)
            }
        };
        Vote::new(record.letters.len(), forward, reverse)
    }

    /// Whether the call of a record that is read as `strands` depends on its reverse strand.
    fn needs_reverse(&self, forward: &Scored, strands: StrandChoice) -> bool {
        let is_coding = rounded(forward.probability) >= self.threshold;
        match strands {
            StrandChoice::Forward | StrandChoice::Oriented => false,
            StrandChoice::Unproven => !is_coding,
            StrandChoice::Undecided => !is_coding || !CodingOrf::settles(forward.coding_orf),
            StrandChoice::Both => true,
        }
    }

    fn score_reverse(
        &self,
        search: &mut OrfSearch,
        records: &[Record],
        scores: &mut Scores,
        strands: impl Fn(usize) -> StrandChoice,
    ) {
        let is_needed = |index: usize| {
            let forward = scores.forward[index].as_ref();
            forward.is_some_and(|forward| self.needs_reverse(forward, strands(index)))
        };
        self.score(search, records, true, is_needed, &mut scores.reverse);
    }

    /// Fills those of `scores` that are wanted and still empty.
    fn score(
        &self,
        search: &mut OrfSearch,
        records: &[Record],
        reverse: bool,
        is_wanted: impl Fn(usize) -> bool,
        scores: &mut [Option<Scored>],
    ) {
        let mut indices: Vec<usize> = (0..records.len()).collect();
        indices.retain(|&index| scores[index].is_none() && is_wanted(index));
        if indices.is_empty() {
            return;
        }
        let strand = |&index: &usize| Strand {
            letters: records[index].letters,
            reverse,
        };
        let (strands, mut slots): (Vec<_>, _) =
            (indices.iter().map(strand).collect(), indices.iter());
        let mut keep_orf = |strand: Strand, search: &OrfSearch| {
            scores[slots.next().copied().unwrap_or_default()] = Some(Scored {
                probability: f32::NAN,
                orf: search.located(strand),
                orf_score: search.best.map_or(f32::MIN, |best| best.score),
                coding_orf: CodingOrf::of(search),
            });
        };
        let probabilities = self
            .model
            .method
            .probabilities(search, &strands, &mut keep_orf);
        for (index, probability) in indices.into_iter().zip(probabilities) {
            if let Some(scored) = &mut scores[index] {
                scored.probability = probability;
            }
        }
    }

    fn settle(
        &self,
        forward: Scored,
        reverse: Option<Scored>,
        strands: StrandChoice,
        votes_reverse: bool,
    ) -> Call {
        let reverse = reverse.filter(|_| self.needs_reverse(&forward, strands));
        let probability = reverse.as_ref().map_or(0.0, |reverse| reverse.probability);
        let looks_coding = reverse.is_some() && probability >= self.model.threshold;
        let clearly_codes = looks_coding && (votes_reverse || probability >= CLEARLY_CODING);
        let mut call = match reverse {
            Some(reverse)
                if strands == StrandChoice::Both
                    || (strands == StrandChoice::Undecided && clearly_codes) =>
            {
                self.likelier(forward, reverse)
            }
            _ => self.judge(forward.probability, false, forward.orf),
        };
        if call.label == Label::Noncoding {
            match strands {
                StrandChoice::Forward | StrandChoice::Both => {}
                StrandChoice::Oriented => call.doubt(votes_reverse),
                StrandChoice::Unproven | StrandChoice::Undecided => call.doubt(looks_coding),
            }
            call.may_be_reversed_mrna = clearly_codes && strands != StrandChoice::Both;
        }
        call
    }

    /// The call of a record that is read on both strands.
    fn likelier(&self, forward: Scored, reverse: Scored) -> Call {
        let [ahead, back] = [forward.probability, reverse.probability].map(rounded);
        // The back of a CDS often looks coding too, and then the better ORF decides.
        let is_reverse = match ahead.min(back) >= self.model.threshold || ahead == back {
            true => reverse.orf_score > forward.orf_score,
            false => back > ahead,
        };
        let likelier = ahead.max(back);
        let weighed = likelier * self.model.both_strands_odds;
        let orf = if is_reverse { reverse.orf } else { forward.orf };
        self.judge(weighed / (weighed + 1.0 - likelier), is_reverse, orf)
    }

    fn judge(&self, probability: f32, reverse: bool, orf: Option<LocatedOrf>) -> Call {
        let (probability, [low, high]) = (rounded(probability), self.model.confident);
        let (label, confident) = match probability >= self.threshold {
            true => (Label::Coding, probability >= high),
            false => (Label::Noncoding, probability <= low),
        };
        Call {
            label,
            probability,
            confident,
            codes_in_reverse: false,
            may_be_reversed_mrna: false,
            reverse,
            orf,
        }
    }
}

/// To the decimals that are printed, so that a label never contradicts its row.
fn rounded(probability: f32) -> f32 {
    (f64::from((f64::from(probability.clamp(0.0, 1.0)) * 1e6 + 0.5) as i32) / 1e6) as f32
}
