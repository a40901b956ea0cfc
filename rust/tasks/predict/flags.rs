//! What a user should know of an ORF before trusting its protein.

use std::sync::LazyLock;

use super::Finding;
use crate::models::coding::cds::Cds;
use crate::output::{Column, Names, names};

/// A stop more than this many bases before the last junction brings nonsense-mediated decay.
const NMD_DISTANCE: u64 = 50;

/// Whether a flag holds for a record and, if it codes, for one of its coding sequences.
type Test = fn(&Finding, Option<&Cds>) -> bool;

const FLAGS: [(&str, Test); 6] = [
    ("frameshift", |_, cds| {
        cds.is_some_and(|cds| cds.repair.is_some())
    }),
    ("readthrough", |_, cds| {
        cds.is_some_and(|cds| cds.whole().readthrough.is_some())
    }),
    ("nmd", |found, cds| {
        cds.is_some_and(|cds| brings_decay(found, cds))
    }),
    ("more_orfs", |found, _| !found.call.further.is_empty()),
    ("low_complexity", |found, cds| {
        found.call.is_low_complexity || cds.is_some_and(|cds| cds.is_low_complexity)
    }),
    ("codes_in_reverse", |found, _| found.call.codes_in_reverse),
];

/// The text of every combination.
static TEXTS: LazyLock<Names> = LazyLock::new(|| {
    names(
        (0..1 << FLAGS.len()).map(|bits| match Flags(bits).names().collect::<Vec<_>>() {
            none if none.is_empty() => ".".to_owned(),
            some => some.join(","),
        }),
    )
});

/// A bit for each flag.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flags(u16);

impl Flags {
    /// Those of a record and one of its coding sequences.
    #[inline]
    pub fn of(found: &Finding, cds: Option<&Cds>) -> Self {
        let bits = FLAGS.iter().enumerate();
        Self(
            bits.map(|(bit, (_, holds))| u16::from(holds(found, cds)) << bit)
                .sum(),
        )
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        let set = FLAGS
            .iter()
            .enumerate()
            .filter(move |(bit, _)| self.0 >> bit & 1 == 1);
        set.map(|(_, (name, _))| *name)
    }

    /// The names joined by commas, or `.`.
    pub fn text(self) -> &'static str {
        &TEXTS[usize::from(self.0)]
    }

    /// A column of such texts.
    pub fn column(all: impl Iterator<Item = Self>) -> Column {
        Column::Category(all.map(|flags| flags.0).collect(), TEXTS.clone())
    }

    /// How often each flag is set.
    pub fn counts(
        all: impl Iterator<Item = Self> + Clone,
    ) -> impl Iterator<Item = (&'static str, usize)> {
        let count = move |bit: usize| all.clone().filter(|flags| flags.0 >> bit & 1 == 1).count();
        FLAGS
            .iter()
            .enumerate()
            .map(move |(bit, (name, _))| (*name, count(bit)))
    }
}

fn brings_decay(found: &Finding, cds: &Cds) -> bool {
    found.locus.as_ref().is_some_and(|locus| {
        let after_stop = match cds.reverse {
            false => found.record.letters.len() - cds.orf.span.end,
            true => cds.orf.span.start,
        };
        let last_exon = locus.transcript.after_last_intron(cds.reverse);
        cds.orf.has_stop && last_exon.is_some_and(|bases| after_stop as u64 > bases + NMD_DISTANCE)
    })
}
