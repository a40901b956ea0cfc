//! Finds the spans that overlap another, in time that does not grow with the contig.

use super::Span;

/// Spans in the order of their starts.
#[derive(Debug, Default)]
pub struct Intervals {
    spans: Vec<Span>,
    /// For each, the last before it that ends after it.
    enclosing: Vec<Option<usize>>,
}

impl Intervals {
    pub fn new(spans: Vec<Span>) -> Self {
        let mut enclosing: Vec<Option<usize>> = Vec::with_capacity(spans.len());
        for (index, span) in spans.iter().enumerate() {
            let mut earlier = std::iter::successors(index.checked_sub(1), |&at| enclosing[at]);
            enclosing.push(earlier.find(|&other| spans[other].end > span.end));
        }
        Self { spans, enclosing }
    }

    /// The last span before the one at `index` that ends after it.
    pub fn enclosing(&self, index: usize) -> Option<usize> {
        self.enclosing[index]
    }

    /// The places of all spans that overlap `span`, from the last, and of a few that do not.
    pub fn near(&self, span: Span) -> impl Iterator<Item = usize> {
        let last = self
            .spans
            .partition_point(|own| own.start < span.end)
            .checked_sub(1);
        // From a span that ends too soon, only one that encloses it can lead on.
        std::iter::successors(last, move |&index| {
            match self.spans[index].end > span.start {
                true => index.checked_sub(1),
                false => self.enclosing[index],
            }
        })
    }
}
