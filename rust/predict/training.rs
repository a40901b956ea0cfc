//! Tasks that measure what training needs, with the code that prediction runs.

use super::{Reader, universal};
use crate::error::Result;
use crate::features::{close, quick};
use crate::orf::candidates::{Candidates, MEASURES, SITE_VALUES, SITES};
use crate::orf::scan::{PAIRS, PairScores, SCORES};
use crate::orf::{Finder, LocatedOrf, Reading, Scan};
use crate::output::{Column, Piece};
use crate::pipeline::Task;
use crate::scoring::network::{Example, PARTS};
use crate::sequence::{Batch, GeneticCode};

fn numbered(prefix: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |index| format!("{prefix}{index}"))
}

/// Shows `visit` each record's forward strand, surveyed and, if `whole`, scored to its end.
fn scan_each(
    batch: &Batch,
    scores: &PairScores,
    code: &GeneticCode,
    whole: bool,
    mut visit: impl FnMut(Reading, &Scan),
) {
    let (level, mut scan) = (crate::simd::level(), Scan::default());
    for record in batch.iter() {
        let reading = Reading::forward(record.letters);
        scan.load(level, reading, code);
        scan.survey(level, scores);
        if whole {
            scan.score(level, scores, usize::MAX);
        }
        visit(reading, &scan);
    }
}

/// Counts codon pairs. A batch gives a row for each table in the longest ORFs, then at every base.
pub struct PairCountTask(pub GeneticCode);

impl Task for PairCountTask {
    fn columns(&self) -> Vec<String> {
        numbered("pair", PAIRS).collect()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let mut counts = vec![0u32; 2 * SCORES];
        let (in_orfs, anywhere) = counts.split_at_mut(SCORES);
        scan_each(
            batch,
            &PairScores::new(&[0; SCORES]),
            &self.0,
            true,
            |_, scan| {
                let sense = scan.frames.longest_from_start().sense();
                if !sense.is_empty() {
                    for &pair in scan.pairs()[sense.start..sense.end - 3].iter().step_by(3) {
                        in_orfs[usize::from(pair)] += 1;
                    }
                }
                for &pair in scan.pairs() {
                    anywhere[usize::from(pair)] += 1;
                }
            },
        );
        let counts = counts.into_iter().map(|count| count as f32).collect();
        Ok(Piece::of(
            2 * SCORES / PAIRS,
            vec![Column::Matrix(counts, PAIRS)],
        ))
    }
}

/// Lists the ORF finder's candidates: a row each, with its record's id and its 1-based place.
pub struct CandidateTask(pub PairScores, pub GeneticCode);

impl Task for CandidateTask {
    fn columns(&self) -> Vec<String> {
        let place = ["id", "start", "end", "has_start"]
            .map(String::from)
            .into_iter();
        let sites = numbered("site", SITES * SITE_VALUES);
        place
            .chain(numbered("measure", MEASURES))
            .chain(sites)
            .collect()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        const WIDTH: usize = 3 + MEASURES + SITES * SITE_VALUES;
        let (mut ids, mut rows, mut records) = (Vec::new(), Vec::new(), batch.iter());
        scan_each(batch, &self.0, &self.1, false, |reading, scan| {
            let id = records.next().map(|record| record.id()).unwrap_or_default();
            for candidate in Candidates::of(scan) {
                let orf = LocatedOrf::new(candidate.orf, scan.trimmed, reading, &self.1);
                let (mut measures, mut sites) = ([0.0; MEASURES], [0.0; SITES * SITE_VALUES]);
                candidate.measure(scan, |first, run| {
                    measures[first..][..run.len()].copy_from_slice(run)
                });
                for place in candidate.sites(scan).into_iter().flatten() {
                    sites[place] = 1.0;
                }
                ids.push(id);
                rows.extend([orf.span.start + 1, orf.span.end].map(|at| at as f32));
                rows.push(f32::from(orf.has_start));
                rows.extend(measures.into_iter().chain(sites));
            }
        });
        let columns = vec![
            Column::Text(ids.iter().collect()),
            Column::Matrix(rows, WIDTH),
        ];
        Ok(Piece::of(ids.len(), columns))
    }
}

/// Measures the `universal` model's quick features or, if `close`, all but the network's.
pub struct UniversalFeatureTask {
    /// The tables to measure with.
    pub finder: Finder,
    /// What the codons mean.
    pub code: GeneticCode,
    /// Whether to take the closer look, whose tokens [`examples`] reads from the piece.
    pub close: bool,
}

impl UniversalFeatureTask {
    fn width(&self) -> usize {
        if self.close {
            close::WIDTH
        } else {
            quick::WIDTH
        }
    }
}

impl Task for UniversalFeatureTask {
    fn columns(&self) -> Vec<String> {
        let names = universal::features().map(|(name, _)| name.into());
        names.take(self.width()).collect()
    }

    fn process(&self, batch: &Batch) -> Result<Piece> {
        let mut reader = Reader::new(&self.finder, &self.code);
        let (mut rows, mut tokens) = (Vec::new(), Vec::new());
        for record in batch.iter() {
            let reading = Reading::forward(record.letters);
            reader.read(reading);
            let known = reader.quick_features();
            if self.close {
                rows.extend(reader.close_features(reading, &known));
                tokens.extend(
                    reader
                        .close
                        .sizes
                        .iter()
                        .flat_map(|&size| (size as u16).to_le_bytes()),
                );
                tokens.extend_from_slice(&reader.close.tokens);
            } else {
                rows.extend(known);
            }
        }
        let mut piece = Piece::of(batch.len(), vec![Column::Matrix(rows, self.width())]);
        piece.streams.push(("tokens", tokens));
        Ok(piece)
    }
}

/// The network's examples in a piece of a [`UniversalFeatureTask`] that looked closely.
pub fn examples(piece: &Piece) -> Vec<Example<'_>> {
    let ([Column::Matrix(rows, _)], [(_, bytes)]) = (&piece.table.columns[..], &piece.streams[..])
    else {
        return Vec::new();
    };
    let mut rest = bytes.as_slice();
    let example = |numbers| {
        let sizes: [u16; PARTS] = bytemuck::pod_read_unaligned(rest.split_off(..2 * PARTS)?);
        let sizes = sizes.map(|size| usize::from(u16::from_le(size)));
        Some(Example::new(
            numbers,
            rest.split_off(..sizes.iter().sum())?,
            sizes,
        ))
    };
    rows.as_chunks().0.iter().map_while(example).collect()
}
