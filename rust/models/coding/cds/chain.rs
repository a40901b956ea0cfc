//! Follows one ORF through stops and frameshifts, and chooses where it starts.

use std::collections::VecDeque;
use std::ops::Range;

use super::starts::latest_start;
use super::{Cds, CdsFinder, Reading};
use crate::orf::{LocatedOrf, Orf, Repair};
use crate::proteins::Likeness;

/// The most frameshifts and stops at each end of a CDS: enough for a long and noisy read.
const MOST_JOINS: usize = 100;

/// The pieces of one CDS.
pub(super) struct Chain<'r, 'a> {
    networks: &'r CdsFinder,
    reading: &'r mut Reading<'a>,
    known_share: f32,
    /// In order. Only the last may have a stop.
    pieces: VecDeque<Orf>,
    /// The places of the stops that are read through.
    stops: Vec<u32>,
    is_selenoprotein: bool,
}

impl<'r, 'a> Chain<'r, 'a> {
    /// The CDS that grows from `orf`.
    pub fn cds(
        networks: &'r CdsFinder,
        reading: &'r mut Reading<'a>,
        orf: Orf,
        likeness: Likeness,
        probability: f32,
    ) -> Cds {
        let mut this = Self {
            networks,
            reading,
            known_share: likeness.share.max(0.0),
            pieces: VecDeque::from([orf]),
            stops: Vec::new(),
            is_selenoprotein: false,
        };
        let is_start_known = likeness.is_start_known && orf.has_start;
        for (is_upstream, is_known) in [(false, likeness.is_end_known), (true, is_start_known)] {
            let mut joins = 0;
            while !is_known && joins < MOST_JOINS && this.extend(is_upstream) {
                joins += 1;
            }
        }
        let run = this.reading.open_run(orf.start as usize);
        let mut own = Orf {
            start: orf.start,
            has_start: orf.has_start,
            ..run
        };
        // Among methionines alone, this network chooses no better than the ORF finder has.
        let has_other_starts = this.reading.code.equivalents_with_starts().is_some();
        let is_open = run.start < 3;
        if !is_start_known && (is_open || has_other_starts || !this.stops.is_empty()) {
            let stop = this
                .stops
                .iter()
                .copied()
                .filter(|&at| at < own.start)
                .min();
            let latest = stop
                .filter(|at| at % 3 == own.start % 3)
                .unwrap_or(latest_start(own));
            own = this.likeliest_start(own, latest).unwrap_or(own);
        }
        let repair = (this.pieces.len() > 1).then(|| Box::new(this.repair(own)));
        let known_share = match own.end == orf.end {
            true => likeness.share,
            false => this.reading.likeness_of(own).share,
        };
        let reverse = this.reading.strand.reverse;
        Cds {
            repair,
            ..Cds::plain(this.located(own), reverse, probability, known_share)
        }
    }

    /// Takes one step beyond an end, if the CDS goes on there.
    fn extend(&mut self, is_upstream: bool) -> bool {
        let index = if is_upstream {
            0
        } else {
            self.pieces.len() - 1
        };
        let piece = self.pieces[index];
        let run = self.reading.open_run(piece.start as usize);
        let Some(stop) = Reading::bounding_stop(run, is_upstream) else {
            return false;
        };
        if self.known_share > 0.0 && self.reading.is_selenocysteine(stop) {
            self.is_selenoprotein = true;
            self.read_through(index, stop);
            return true;
        }
        let joins = self.reading.joins(piece, is_upstream, self.known_share);
        let judged = joins
            .iter()
            .map(|join| (self.networks.joins.log_odds(&join.features.values()), join));
        let best = judged
            .filter(|(log_odds, _)| *log_odds >= 0.0)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, join)) = best else {
            return false;
        };
        let [before, after] = [join.gap.start, join.gap.end].map(|at| at as u32);
        if join.gap.len() == 3 {
            self.read_through(index, stop);
        } else if is_upstream {
            (self.pieces[0].start, self.pieces[0].has_start) = (after, false);
            self.pieces.push_front(Orf {
                end: before,
                has_stop: false,
                ..join.run
            });
        } else {
            (self.pieces[index].end, self.pieces[index].has_stop) = (before, false);
            self.pieces.push_back(Orf {
                start: after,
                ..join.run
            });
        }
        true
    }

    fn read_through(&mut self, index: usize, stop: usize) {
        self.reading.read_through(stop);
        self.stops.push(stop as u32);
        let (piece, run) = (&mut self.pieces[index], self.reading.open_run(stop));
        match stop < piece.start as usize {
            true => (piece.start, piece.has_start) = (run.start, false),
            false => (piece.end, piece.has_stop) = (run.end, run.has_stop),
        }
    }

    /// The ORF from the best start before the base `latest`, in the run of `orf`.
    fn likeliest_start(&mut self, orf: Orf, latest: u32) -> Option<Orf> {
        let run = self.reading.open_run(orf.start as usize);
        let candidates = self.reading.start_candidates(run, latest);
        if candidates.len() < 2 {
            return candidates.first().copied();
        }
        let measured = self.reading.measure_starts(&candidates, self.known_share);
        let scored = candidates.into_iter().zip(measured).map(|(orf, features)| {
            let log_odds = self.networks.starts.log_odds(&features.values());
            (log_odds - self.reading.start_rarity(orf), orf)
        });
        scored
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, orf)| orf)
    }

    /// Joins the pieces, of which one is that of the ORF `own`.
    fn repair(&mut self, own: Orf) -> Repair {
        let first = self.pieces[0];
        let is_own = first.start % 3 == own.start % 3 && own.start + 3 <= first.end;
        let started = match is_own {
            true => Some(own),
            false => self.likeliest_start(first, first.end - 2),
        };
        if let Some(orf) = started {
            (self.pieces[0].start, self.pieces[0].has_start) = (orf.start, orf.has_start);
        }
        let (first, last) = (self.pieces[0], self.pieces[self.pieces.len() - 1]);
        let (strand, trimmed) = (self.reading.strand, self.reading.scan.trimmed);
        let along = |piece: &Orf| piece.start as usize + trimmed..piece.end as usize + trimmed;
        let mut pieces: Vec<Range<usize>> = self.pieces.iter().map(along).collect();
        // Only placing a piece shows how far it runs into a tail.
        let last = self.reading.located(Orf {
            has_start: true,
            ..last
        });
        pieces[self.pieces.len() - 1].end = strand.mirrored(last.span).end;
        pieces[0].start = strand.mirrored(self.reading.located(first).span).start;
        let whole = LocatedOrf {
            span: strand.mirrored(pieces[0].start..pieces[pieces.len() - 1].end),
            has_start: first.has_start,
            has_stop: last.has_stop,
            readthrough: self.readthrough(first.start..u32::MAX),
        };
        Repair { whole, pieces }
    }

    fn located(&self, orf: Orf) -> LocatedOrf {
        let is_inside = |&&at: &&u32| at % 3 == orf.start % 3 && (orf.start..orf.end).contains(&at);
        LocatedOrf {
            readthrough: self
                .stops
                .iter()
                .find(is_inside)
                .and_then(|&at| self.readthrough(at..at + 1)),
            ..self.reading.located(orf)
        }
    }

    /// What a TGA stands for, if any stop in `span` is read through.
    fn readthrough(&self, span: Range<u32>) -> Option<u8> {
        let letter = if self.is_selenoprotein { b'U' } else { b'X' };
        self.stops
            .iter()
            .any(|at| span.contains(at))
            .then_some(letter)
    }
}
