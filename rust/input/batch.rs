//! The records of one chunk of input, in two reused buffers.

use crate::sequence::Record;

#[derive(Debug, Clone, Copy, Default)]
struct Ends {
    title: usize,
    letters: usize,
    ambiguous: usize,
}

/// Records in input order.
#[derive(Debug, Default)]
pub struct Batch {
    titles: Vec<u8>,
    /// Never shrinks, so that reusing it writes no zeros.
    letters: Vec<u8>,
    ends: Vec<Ends>,
    /// Which of the run's inputs the records came from, counted from 0.
    pub input: usize,
    /// Which of that input's chunks they were.
    pub number: usize,
    /// Where the records lie, if they were spliced from a genome.
    pub loci: Option<crate::input::annotation::Loci>,
}

impl Batch {
    /// Forgets the records and keeps the memory.
    pub fn clear(&mut self) {
        self.titles.clear();
        self.ends.clear();
        self.loci = None;
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no record.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The letters of all records together.
    pub fn total_length(&self) -> usize {
        self.ends.last().map_or(0, |ends| ends.letters)
    }

    /// The record at `index`.
    pub fn get(&self, index: usize) -> Record<'_> {
        let start = index
            .checked_sub(1)
            .map_or(Ends::default(), |i| self.ends[i]);
        let end = self.ends[index];
        Record {
            title: &self.titles[start.title..end.title],
            letters: &self.letters[start.letters..end.letters],
            ambiguous: end.ambiguous,
        }
    }

    /// Every record, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// At least `room` bytes where the next record's letters go.
    pub fn spare(&mut self, room: usize) -> &mut [u8] {
        let used = self.total_length();
        if self.letters.len() < used + room {
            self.letters.resize(used + room, 0);
        }
        &mut self.letters[used..]
    }

    /// Adds a record whose `length` letters are already in [`Self::spare`].
    pub fn commit(&mut self, title: &[u8], length: usize, ambiguous: usize) {
        self.titles.extend_from_slice(title);
        self.ends.push(Ends {
            title: self.titles.len(),
            letters: self.total_length() + length,
            ambiguous,
        });
    }
}
