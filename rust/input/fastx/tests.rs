//! Properties of the whole input path: layout and chunk edges change no record and no error.

use std::io::{Cursor, Read, Write};

use std::sync::Arc;

use super::*;
use crate::input::{Batch, Lines};

type Parsed = std::result::Result<Vec<(Vec<u8>, Vec<u8>)>, String>;

fn read(input: Box<dyn Input>, chunk_bytes: usize) -> Parsed {
    let context = Context {
        chunk_bytes,
        pool: None,
        bytes_read: Arc::default(),
    };
    let mut batch = Batch::default();
    let outcome = input
        .chunks(&context)
        .and_then(|mut chunks| chunks.try_for_each(|chunk| chunk?.parse(&mut batch)));
    // Drop the file's name, which differs between the ways in.
    outcome.map_err(|error| error.to_string().split_once(", ").unwrap().1.to_owned())?;
    let owned = batch.iter().map(|r| (r.title.to_vec(), r.letters.to_vec()));
    Ok(owned.collect())
}

fn from_memory(text: &[u8], chunk_bytes: usize) -> Parsed {
    let (name, bytes) = ("text".into(), text.to_vec());
    read(Box::new(FileContent { name, bytes }), chunk_bytes)
}

fn from_disk(text: &[u8], chunk_bytes: usize, count: u64) -> Parsed {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text).unwrap();
    let mut records = Vec::new();
    for index in 0..count {
        let part = SequenceFile::new(file.path().into(), FilePart { index, count });
        records.extend(read(Box::new(part), chunk_bytes)?);
    }
    Ok(records)
}

fn random_records(random: &mut fastrand::Rng, shortest: usize) -> Vec<(Vec<u8>, Vec<u8>)> {
    let record = |index| {
        let length = random.usize(shortest..200) * usize::from(shortest > 0 || random.u8(..) > 40);
        let letters = (0..length).map(|_| b"ACGTacguNR"[random.usize(..10)]);
        (format!("t{index} a>b @c").into_bytes(), letters.collect())
    };
    (0..12).map(record).collect()
}

fn write(records: &[(Vec<u8>, Vec<u8>)], fastq: bool, width: usize, end: &str) -> Vec<u8> {
    let mut text = Vec::new();
    let mut line = |bytes: &[u8]| text.extend([bytes, end.as_bytes()].concat());
    for (title, letters) in records {
        line(&[if fastq { b"@" } else { b">" }, title.as_slice()].concat());
        letters.chunks(width).for_each(&mut line);
        if fastq {
            line(b"+");
            let qualities: Vec<u8> = b"@+>".iter().cycle().take(letters.len()).copied().collect();
            qualities.chunks(width).for_each(&mut line);
        }
    }
    text
}

#[test]
fn wrapping_line_ends_and_chunk_size_change_nothing() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..400 {
        let records = random_records(&mut random, 0);
        let end = ["\n", "\r\n", "\r", " \n", "\n\n", "\n  "][random.usize(..6)];
        let mut text = write(&records, random.bool(), random.usize(1..250), end);
        if random.bool() {
            text.truncate(text.trim_ascii_end().len());
        }
        let chunk_bytes = random.usize(1..300);
        assert_eq!(from_memory(&text, chunk_bytes).as_ref(), Ok(&records));
        let parts = random.u64(1..5);
        assert_eq!(from_disk(&text, chunk_bytes, parts), Ok(records));
    }
}

#[test]
fn a_damaged_text_fails_at_the_same_line_wherever_chunks_end() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut failures = 0;
    for _ in 0..1000 {
        let end = ["\n", "\r\n"][random.usize(..2)];
        let mut text = write(&random_records(&mut random, 0), random.bool(), 60, end);
        let at = random.usize(..text.len());
        text[at] = b">@+\n!E;"[random.usize(..7)];
        let expected = from_memory(&text, 1 << 20);
        failures += usize::from(expected.is_err());
        assert_eq!(from_memory(&text, random.usize(1..300)), expected);
        assert_eq!(from_disk(&text, random.usize(1..300), 2), expected);
    }
    assert!(failures > 300);
}

#[test]
fn tidy_files_read_as_needletail_reads_them() {
    let mut random = fastrand::Rng::with_seed(5);
    for (fastq, width) in [(false, 60), (true, 1000)] {
        let text = write(&random_records(&mut random, 1), fastq, width, "\n");
        let mut reader = needletail::parse_fastx_reader(text.as_slice()).unwrap();
        let mut expected = Vec::new();
        while let Some(record) = reader.next() {
            let record = record.unwrap();
            expected.push((record.id().to_vec(), record.seq().to_vec()));
        }
        assert_eq!(from_memory(&text, 100), Ok(expected));
    }
}

#[test]
fn cutting_by_count_changes_no_record_and_no_error() {
    let mut random = fastrand::Rng::with_seed(6);
    let tiny = |index: usize| (index.to_string().into_bytes(), b"ACG"[..index % 4].to_vec());
    let records: Vec<_> = (0..2000).map(tiny).collect();
    for round in 0..60 {
        let mut text = write(
            &records,
            random.bool(),
            60,
            ["\n", "\r\n"][random.usize(..2)],
        );
        if round % 2 == 1 {
            let at = random.usize(..text.len());
            text[at] = b'!';
        }
        let uncounted = from_memory(&text, 1 << 22);
        let chunk_bytes = random.usize(5000..50_000);
        assert_eq!(from_memory(&text, chunk_bytes), uncounted);
        assert_eq!(from_disk(&text, chunk_bytes, 2), uncounted);
    }
}

#[test]
fn a_line_end_that_two_reads_share_is_one() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["ab", "", "c"].join(end).into_bytes();
        for cut in 0..text.len() {
            let [head, tail] = [&text[..cut], &text[cut..]].map(|part| Cursor::new(part.to_vec()));
            let mut lines = Lines::new("text".into(), Box::new(head.chain(tail)), 2);
            let read = std::iter::from_fn(|| lines.next_line().unwrap());
            let read: Vec<_> = read
                .map(|line| format!("{} {}", line.number, line.text))
                .collect();
            assert_eq!(read, ["1 ab", "2 ", "3 c"]);
        }
    }
}
