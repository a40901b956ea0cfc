//! A text's lines, one at a time and in bounded memory.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use super::{line_end, read_error};
use crate::error::{Error, Result};

/// A line without its end.
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Bytes that are not UTF-8 are replaced.
    pub text: String,
}

/// Lines that end in LF, CRLF or CR.
pub struct Lines {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
    longest: usize,
    count: usize,
    after_return: bool,
}

impl Lines {
    /// A line of over `longest` bytes is refused before the rest of it is read.
    pub fn new(name: String, text: Box<dyn Read + Send>, longest: usize) -> Self {
        Self {
            name,
            reader: BufReader::new(text),
            longest,
            count: 0,
            after_return: false,
        }
    }

    /// The error for a fault on the line of that `number`.
    pub fn located(&self, number: usize, fault: &str) -> Error {
        Error::Input(format!("{}, line {number}: {fault}", self.name))
    }

    /// `None` at the end of the text.
    pub fn next_line(&mut self) -> Result<Option<Line>> {
        let read = self.read_line();
        let Some(bytes) = read.map_err(|error| read_error(&self.name, self.count, &error))? else {
            return Ok(None);
        };
        self.count += 1;
        if bytes.len() > self.longest {
            let fault = format!(
                "the line is longer than the limit of {} bytes; check that this is the right \
                 file, and that it has kept its line ends",
                self.longest
            );
            return Err(self.located(self.count, &fault));
        }
        let (number, text) = (self.count, String::from_utf8_lossy(&bytes).into());
        Ok(Some(Line { number, text }))
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while line.len() <= self.longest {
            let bytes = match self.reader.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) => break,
                bytes => bytes?,
            };
            let start = usize::from(self.after_return && bytes[0] == b'\n');
            let end = line_end(bytes, start);
            line.extend_from_slice(&bytes[start..end]);
            self.after_return = bytes.get(end) == Some(&b'\r');
            let is_ended = end < bytes.len();
            self.reader.consume(end + usize::from(is_ended));
            if is_ended {
                return Ok(Some(line));
            }
        }
        Ok((!line.is_empty()).then_some(line))
    }
}
