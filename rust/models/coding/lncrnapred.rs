//! LncRNApred: a random forest on some of the paper's features, behind the MaxORF rule.

use super::{Judgement, Method, Observer, Selection};
use crate::error::Result;
use crate::features::lncrnapred::{self, FeatureMeter};
use crate::model_file::ModelFile;
use crate::orf::OrfSearch;
use crate::scoring::Trees;
use crate::sequence::Strand;

/// A transcript whose longest complete ORF has fewer nucleotides is non-coding, whatever the
/// forest says.
pub const SHORTEST_CODING_ORF: f32 = 54.0;

struct Lncrnapred {
    /// The chosen features. The forest's file gives it a last column, `max_orf`, for the rule.
    selection: Selection,
    forest: Trees,
}

pub(super) fn load(file: &ModelFile) -> Result<Box<dyn Method>> {
    let mut names: Vec<String> = file.setting("features")?;
    names.push("max_orf".into());
    let selection = Selection::new(&names, &lncrnapred::names())?;
    let forest = Trees::load_with_one_output(file, "forest", selection.len())?;
    Ok(Box::new(Lncrnapred { selection, forest }))
}

impl Lncrnapred {
    fn rows(&self, search: &mut OrfSearch, strands: &[Strand], observe: Observer) -> Vec<f32> {
        let mut meter = FeatureMeter::default();
        let mut rows = Vec::with_capacity(strands.len() * self.selection.len());
        for (index, &strand) in strands.iter().enumerate() {
            strands.get(index + 1).inspect(|next| next.prefetch());
            search.run(strand);
            observe(strand, search);
            let max_orf = search.scan.untrimmed_longest_complete(strand.letters.len());
            let all = meter.measure(search.level, strand, search.code, max_orf);
            rows.extend(self.selection.of(&all));
        }
        rows
    }

    fn vote(&self, search: &OrfSearch, rows: &[f32]) -> Vec<f32> {
        let share = |(votes, row): (f32, &[f32])| match row {
            [.., max_orf] if *max_orf < SHORTEST_CODING_ORF => 0.0,
            _ => votes / self.forest.count() as f32,
        };
        let votes = self.forest.sums(search.level, rows).into_iter();
        votes
            .zip(rows.chunks(self.selection.len()))
            .map(share)
            .collect()
    }
}

impl Method for Lncrnapred {
    fn judge(
        &self,
        search: &mut OrfSearch,
        strands: &[Strand],
        observe: Observer,
    ) -> Vec<Judgement> {
        let rows = self.rows(search, strands, observe);
        self.vote(search, &rows)
            .into_iter()
            .map(Judgement::from)
            .collect()
    }

    fn features(&self, search: &mut OrfSearch, strands: &[Strand]) -> Vec<f32> {
        let (rows, width) = (
            self.rows(search, strands, &mut |_, _| ()),
            self.selection.len(),
        );
        rows.chunks(width)
            .flat_map(|row| &row[..width - 1])
            .copied()
            .collect()
    }

    fn what_if(&self, search: &mut OrfSearch, strand: Strand, rows: &[f32]) -> Vec<f32> {
        let chosen = self.selection.len() - 1;
        let max_orf = &self.rows(search, &[strand], &mut |_, _| ())[chosen..];
        let rows = rows
            .chunks_exact(chosen.max(1))
            .flat_map(|row| [row, max_orf].concat());
        self.vote(search, &rows.collect::<Vec<_>>())
    }
}
