//! The hits of a search for homologs: a table of BLAST, DIAMOND or MMseqs2, or HMMER's domain table.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::{Context, Lines, MAX_TITLE, open_text};
use crate::error::Result;

/// A weaker hit does not count. The search tools report hits up to 10 unless told otherwise.
const LARGEST_E_VALUE: f64 = 1e-5;

/// Where in a record a hit lies.
#[derive(Debug, Clone, PartialEq)]
pub enum Hit {
    /// The query was the protein `ID.pN` of `lncfast orfs`, with this N.
    Orf(usize),
    /// The query was a protein with the record's own id.
    Protein,
    /// The record was translated, and these bases of one strand hit.
    Bases {
        /// On the sequence as given.
        span: Range<usize>,
        /// Whether that is the reverse strand.
        reverse: bool,
    },
}

/// The hits of each record, by its id.
#[derive(Debug, Default)]
pub struct Homologs(HashMap<Vec<u8>, Vec<Hit>>);

impl Homologs {
    /// Reads a table, which may be compressed.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, text) = open_text(path, &Context::without_threads(0))?;
        let (mut lines, mut this) = (Lines::new(name, text, MAX_TITLE), Self::default());
        let mut may_be_header = true;
        while let Some(line) = lines.next_line()? {
            let text = line.text.trim_start_matches('\u{feff}').trim();
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            let is_read = this
                .add_domain(text)
                .or_else(|| this.add_alignment(text))
                .is_some();
            let is_header =
                std::mem::take(&mut may_be_header) && text.to_lowercase().contains("evalue");
            if !is_read && !is_header {
                return Err(lines.located(
                    line.number,
                    "not a table of hits; give the 12 usual columns of BLAST's or DIAMOND's format 6, \
                     or of MMseqs2, or HMMER's --domtblout",
                ));
            }
        }
        Ok(this)
    }

    /// Those of the record with this id.
    pub fn of(&self, id: &[u8]) -> &[Hit] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }

    /// Whether the table had no hit that counts.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add_alignment(&mut self, line: &str) -> Option<()> {
        // A spreadsheet saves commas and quotes, and BLAST's format 10 has commas.
        let separator = ['\t', ',']
            .into_iter()
            .find(|&own| line.split(own).count() >= 12);
        let fields = line
            .split(separator.unwrap_or(' '))
            .filter(|field| !field.is_empty());
        let fields: Vec<&str> = fields.map(|field| field.trim_matches('"')).collect();
        let [query, _, _, _, _, _, ref ends @ .., e_value, _] = *fields.get(..12)? else {
            return None;
        };
        let ends: Vec<usize> = ends.iter().map_while(|field| field.parse().ok()).collect();
        let [first, last, subject_first, subject_last] = ends[..] else {
            return None;
        };
        let span = first.min(last).checked_sub(1)?..first.max(last);
        if e_value.parse::<f64>().ok()? <= LARGEST_E_VALUE {
            // The subject is a protein, so a query of bases has about three for each of its letters.
            let is_translated = span.len() > 2 * (subject_first.abs_diff(subject_last) + 1);
            self.add(
                query,
                if is_translated {
                    Hit::Bases {
                        span,
                        reverse: first > last,
                    }
                } else {
                    Hit::Protein
                },
            );
        }
        Some(())
    }

    fn add_domain(&mut self, line: &str) -> Option<()> {
        let fields: Vec<&str> = line.split(' ').filter(|field| !field.is_empty()).collect();
        let &[
            target,
            _,
            target_length,
            query,
            _,
            query_length,
            e_value,
            ..,
        ] = fields.get(..22)?
        else {
            return None;
        };
        target_length
            .parse::<usize>()
            .and(query_length.parse::<usize>())
            .ok()?;
        if e_value.parse::<f64>().ok()? <= LARGEST_E_VALUE {
            // The protein is the query of hmmscan, and the target of hmmsearch.
            self.add(query, Hit::Protein);
            self.add(target, Hit::Protein);
        }
        Some(())
    }

    fn add(&mut self, query: &str, hit: Hit) {
        let numbered = query
            .rsplit_once(".p")
            .and_then(|(id, number)| Some((id, Hit::Orf(number.parse().ok()?))));
        for (id, hit) in numbered.into_iter().chain([(query, hit)]) {
            let hits = self.0.entry(id.into()).or_default();
            if hits.last() != Some(&hit) {
                hits.push(hit);
            }
        }
    }
}
