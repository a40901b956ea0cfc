//! From records to calls: scores the strands that are wanted and settles between them.

use std::sync::Arc;

use crate::features::repeats::is_low_complexity;
use crate::models::coding::CodingModel;
use crate::models::coding::cds::Cds;
use crate::models::coding::mitochondria::{self, MitochondrialGene};
use crate::orf::{LocatedOrf, OrfSearch, Scan};
use crate::orientation::{CodingOrf, StrandChoice, Vote};
use crate::proteins::Likeness;
use crate::sequence::Strand;
use crate::sequence::{GeneticCode, Record};

/// From this probability, the other strand clearly codes even without a long ORF.
const CLEARLY_CODING: f32 = 0.9;
/// From this one, a known protein is not weighed against the other strand.
const BEYOND_DOUBT: f32 = 0.95;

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
    /// Whether the record is mostly a tandem repeat.
    pub is_low_complexity: bool,
    /// Whether the reverse strand is the one reported.
    pub reverse: bool,
    /// The likeliest ORF of that strand; for a coding call, the main CDS.
    pub main: Option<Cds>,
    /// The record's other coding sequences, in order.
    pub further: Vec<Cds>,
    /// The genetic code that it is read in.
    pub code: &'static GeneticCode,
    /// What known proteins say of the ORF that composition chose.
    pub(super) likeness: Likeness,
    pub(super) is_mitochondrial: bool,
    /// The model's features of the reported strand, if they came with its call.
    pub(super) features: Option<Box<[f32]>>,
}

impl Call {
    fn unscored(code: &'static GeneticCode) -> Self {
        Self {
            label: Label::Unscored,
            probability: f32::NAN,
            confident: false,
            codes_in_reverse: false,
            may_be_reversed_mrna: false,
            is_low_complexity: false,
            reverse: false,
            main: None,
            further: Vec::new(),
            code,
            likeness: Likeness::default(),
            is_mitochondrial: false,
            features: None,
        }
    }

    /// The reported strand of its record.
    pub fn strand<'a>(&self, record: Record<'a>) -> Strand<'a> {
        Strand {
            letters: record.letters,
            reverse: self.reverse,
        }
    }

    /// The ORF of its row.
    pub fn orf(&self) -> Option<&LocatedOrf> {
        self.main.as_ref().map(|main| &main.orf)
    }

    /// Its word in the `confidence` column.
    pub fn confidence(&self) -> &'static str {
        if self.confident { "high" } else { "low" }
    }

    /// Its word in the `orf_type` column.
    pub fn orf_type(&self) -> &'static str {
        self.orf().map_or("none", LocatedOrf::kind)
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
    /// What the codons mean, unless a record shows otherwise.
    pub code: &'static GeneticCode,
    /// Whether the standard code is only assumed, so that a record may show another.
    pub detects_code: bool,
    /// Whether the features will be wanted too.
    pub with_features: bool,
}

#[derive(Clone)]
struct Scored {
    probability: f32,
    orf: Option<LocatedOrf>,
    orf_score: f32,
    coding_orf: Option<CodingOrf>,
    code: &'static GeneticCode,
    is_mitochondrial: bool,
    likeness: Likeness,
    may_be_micropeptide: bool,
    is_low_complexity: bool,
    features: Option<Box<[f32]>>,
}

impl Scored {
    /// Whether it so plainly codes that the other strand can at most hold a further gene.
    fn is_beyond_doubt(&self) -> bool {
        self.probability >= BEYOND_DOUBT
            && CodingOrf::settles(self.coding_orf)
            && self.likeness.is_known()
    }

    fn orf_length(&self) -> usize {
        self.orf.as_ref().map_or(0, |orf| orf.span.len())
    }
}

impl From<MitochondrialGene> for Scored {
    fn from(gene: MitochondrialGene) -> Self {
        Self {
            probability: gene.probability,
            orf_score: gene.score,
            coding_orf: Some(CodingOrf::recognised(&gene.orf, gene.score)),
            orf: Some(gene.orf),
            code: gene.code,
            is_mitochondrial: true,
            features: None,
            is_low_complexity: false,
            likeness: Likeness::default(),
            may_be_micropeptide: false,
        }
    }
}

/// What has been found of a batch's records so far. An unscorable record has no strand scored.
pub struct Scores {
    forward: Vec<Option<Scored>>,
    reverse: Vec<Option<Scored>>,
    /// One for each record, unless no record's reading depends on them.
    pub votes: Vec<Vote>,
}

impl Scores {
    fn forward_orf(&self, index: usize) -> Option<CodingOrf> {
        self.forward[index].as_ref()?.coding_orf
    }
}

impl Predictor {
    /// Buffers for this model and genetic code.
    pub fn search(&self) -> OrfSearch<'_> {
        OrfSearch::new(&self.model.finder, self.code)
    }

    /// The same, for records that are known to be in `code`.
    pub fn in_code(&self, code: &'static GeneticCode) -> Self {
        Self {
            code,
            detects_code: false,
            ..self.clone()
        }
    }

    /// The mitochondrial gene of the strand that `search` last loaded, and found `coding_orf` in.
    pub(super) fn mitochondrial_gene(
        &self,
        search: &OrfSearch,
        strand: Strand,
        coding_orf: Option<CodingOrf>,
    ) -> Option<MitochondrialGene> {
        let (known, level) = (self.model.mitochondria.as_ref()?, search.level);
        if self.detects_code && !CodingOrf::settles_the_code(coding_orf) {
            let gene = known.find(level, &search.scan, strand, &mitochondria::CODES)?;
            // Its own stops are fewer, so it falls short of a standard ORF only if that lies elsewhere.
            (gene.orf.span.len() * 5 >= coding_orf.map_or(0, CodingOrf::length) * 4).then_some(gene)
        } else if mitochondria::CODES.contains(&self.code.number()) {
            let mut scan = Scan::default();
            scan.load(level, strand, GeneticCode::standard());
            known.find(level, &scan, strand, &[self.code.number()])
        } else {
            None
        }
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
            let vote = |index: usize| {
                let next = records.get(index + 1);
                let next = next.filter(|_| !CodingOrf::settles(scores.forward_orf(index + 1)));
                next.inspect(|next| Strand::forward(next.letters).prefetch());
                self.vote(&mut search, records[index], &scores, index)
            };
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
            forward.map_or(Call::unscored(self.code), |forward| {
                self.settle(forward, reverse, strands[index], votes_reverse)
            })
        };
        let mut calls: Vec<Call> = both.enumerate().map(call).collect();
        self.find_coding_sequences(records, &mut calls, strands);
        calls
    }

    fn vote(&self, search: &mut OrfSearch, record: Record, scores: &Scores, index: usize) -> Vote {
        let forward = scores.forward_orf(index);
        let reverse = match &scores.reverse[index] {
            Some(reverse) => reverse.coding_orf,
            None if CodingOrf::settles(forward) || !record.is_scorable() => None,
            None => {
                let strand = Strand::forward(record.letters).flipped();
                let orf = CodingOrf::find(search, strand);
                let gene = self.mitochondrial_gene(search, strand, orf);
                gene.map_or(orf, |gene| Scored::from(gene).coding_orf)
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
            StrandChoice::Both => !is_coding || !forward.is_beyond_doubt(),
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
            let coding_orf = CodingOrf::of(search);
            let scored = match self.mitochondrial_gene(search, strand, coding_orf) {
                Some(gene) => gene.into(),
                None => Scored {
                    probability: 0.0,
                    orf: search.located(strand),
                    orf_score: search.best.map_or(f32::MIN, |best| best.score),
                    coding_orf,
                    code: self.code,
                    is_mitochondrial: false,
                    is_low_complexity: is_low_complexity(strand.letters),
                    likeness: Likeness::default(),
                    may_be_micropeptide: false,
                    features: None,
                },
            };
            scores[slots.next().copied().unwrap_or_default()] = Some(scored);
        };
        // Most records are reported on their forward strand.
        search.keeps_features = self.with_features && !reverse;
        let judgements = self.model.method.judge(search, &strands, &mut keep_orf);
        for ((index, strand), judgement) in indices.into_iter().zip(strands).zip(judgements) {
            let Some(scored) = &mut scores[index] else {
                continue;
            };
            // A strand that is no mitochondrial gene after all may still code.
            scored.probability += (1.0 - scored.probability) * judgement.probability;
            if let (true, Some(orf)) = (scored.is_mitochondrial, &scored.orf) {
                scored.likeness = search.likeness(strand, orf, scored.code);
                continue;
            }
            (scored.likeness, scored.features) = (judgement.likeness, judgement.features);
            scored.may_be_micropeptide = judgement.may_be_micropeptide;
            scored.orf = judgement.known_orf.or(scored.orf.take());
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
            None if strands == StrandChoice::Both => {
                self.of_two_chances(rounded(forward.probability), false, forward)
            }
            _ => self.judge(forward.probability, false, forward),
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
        if reverse.is_beyond_doubt() {
            return self.of_two_chances(back, true, reverse);
        }
        // The back of a CDS often looks coding too, and then the better ORF decides.
        let is_reverse = match ahead.min(back) >= self.model.threshold || ahead == back {
            // The scores of ORFs in two codes do not compare.
            true if forward.is_mitochondrial || reverse.is_mitochondrial => {
                reverse.orf_length() > forward.orf_length()
            }
            true if forward.likeness.is_known() != reverse.likeness.is_known() => {
                reverse.likeness.is_known()
            }
            true => reverse.orf_score > forward.orf_score,
            false => back > ahead,
        };
        self.of_two_chances(
            ahead.max(back),
            is_reverse,
            if is_reverse { reverse } else { forward },
        )
    }

    /// The call of a record that had two strands' chances to look coding.
    fn of_two_chances(&self, likelier: f32, is_reverse: bool, reported: Scored) -> Call {
        // Mitochondrial genes were told from both strands of other records to begin with.
        let weighed = match reported.is_mitochondrial {
            true => likelier,
            false => likelier * self.model.both_strands_odds,
        };
        self.judge(weighed / (weighed + 1.0 - likelier), is_reverse, reported)
    }

    fn judge(&self, probability: f32, reverse: bool, reported: Scored) -> Call {
        let (probability, [low, high]) = (rounded(probability), self.model.confident);
        let (label, confident) = match probability >= self.threshold {
            true => (Label::Coding, probability >= high),
            false => (
                Label::Noncoding,
                probability <= low && !reported.may_be_micropeptide,
            ),
        };
        Call {
            label,
            probability,
            confident,
            codes_in_reverse: false,
            may_be_reversed_mrna: false,
            is_low_complexity: reported.is_low_complexity,
            reverse,
            main: reported
                .orf
                .map(|orf| Cds::plain(orf, reverse, probability, reported.likeness.share)),
            further: Vec::new(),
            code: reported.code,
            likeness: reported.likeness,
            is_mitochondrial: reported.is_mitochondrial,
            features: reported.features,
        }
    }
}

/// To the decimals that are printed, so that a label never contradicts its row.
fn rounded(probability: f32) -> f32 {
    (f64::from((f64::from(probability.clamp(0.0, 1.0)) * 1e6 + 0.5) as i32) / 1e6) as f32
}
