//! Tells an archive by its first bytes, and reads its streams one after another.
//!
//! Tapes and `dd` pad a file with zeros, which the libraries' readers of several streams report as
//! damage. So each library is given one stream at a time, and the zeros are skipped here.

use std::io::{self, BufRead, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use liblzma::bufread::XzDecoder;

/// The widest window that `zstd --long` writes is 2^31 bytes; the library's default stops at 2^27.
const ZSTD_WINDOW_LOG: u32 = 31;
/// What follows bzip2's block size: the mark of a block, or that of an empty stream's end.
const BZIP2_MARKS: [&[u8]; 2] = [b"1AY&SY", b"\x17\x72\x45\x38\x50\x90"];

/// Bytes that are yet to be decompressed.
pub type Raw = Box<dyn BufRead + Send>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    /// Needs a file's first ten bytes, since plain text may start with bzip2's first three.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] => {
                let is_marked = BZIP2_MARKS.iter().any(|mark| rest.starts_with(mark));
                is_marked.then_some(Self::Bzip2)
            }
            [0xFD, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// The decoder of one stream, which takes no byte beyond that stream's end.
enum Decoder {
    Gzip(Box<GzDecoder<Raw>>),
    Bzip2(BzDecoder<Raw>),
    Xz(XzDecoder<Raw>),
    Zstd(zstd::Decoder<'static, Raw>),
}

impl Decoder {
    fn new(compression: Compression, raw: Raw) -> io::Result<Self> {
        Ok(match compression {
            Compression::Gzip => Self::Gzip(Box::new(GzDecoder::new(raw))),
            Compression::Bzip2 => Self::Bzip2(BzDecoder::new(raw)),
            Compression::Xz => Self::Xz(XzDecoder::new(raw)),
            Compression::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(raw)?.single_frame();
                decoder.window_log_max(ZSTD_WINDOW_LOG)?;
                Self::Zstd(decoder)
            }
        })
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(decoder) => decoder.read(buffer),
            Self::Bzip2(decoder) => decoder.read(buffer),
            Self::Xz(decoder) => decoder.read(buffer),
            Self::Zstd(decoder) => decoder.read(buffer),
        }
    }

    fn raw(&mut self) -> &mut Raw {
        match self {
            Self::Gzip(decoder) => decoder.get_mut(),
            Self::Bzip2(decoder) => decoder.get_mut(),
            Self::Xz(decoder) => decoder.get_mut(),
            Self::Zstd(decoder) => decoder.get_mut(),
        }
    }
}

/// The content of all of an archive's streams.
pub struct Streams {
    compression: Compression,
    current: Decoder,
}

impl Streams {
    pub fn new(compression: Compression, raw: Raw) -> io::Result<Self> {
        let current = Decoder::new(compression, raw)?;
        Ok(Self {
            compression,
            current,
        })
    }
}

impl Read for Streams {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.current.read(buffer)?;
            if count > 0 || buffer.is_empty() || !skip_padding(self.current.raw())? {
                return Ok(count);
            }
            let rest = std::mem::replace(self.current.raw(), Box::new(io::empty()));
            self.current = Decoder::new(self.compression, rest)?;
        }
    }
}

/// Passes over zeros, and tells whether anything follows them.
pub fn skip_padding(raw: &mut Raw) -> io::Result<bool> {
    loop {
        let bytes = raw.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => raw.consume(zeros),
        }
    }
}
