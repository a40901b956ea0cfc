//! Reads any bytes as a dot-bracket, and as a file of structures whose graphs are then measured.

#![no_main]

use std::io::Cursor;

use lncfast::input::Batch;
use lncfast::input::Chunk;
use lncfast::input::structures::StructureFile;
use lncfast::sequence::dot_bracket::Structure;
use lncfast::structure::graph;

/// The time is quadratic.
const LONGEST_MEASURED: usize = 200;

fn check(structure: Structure) {
    let text = String::from_utf8(structure.dot_bracket()).unwrap();
    assert_eq!(Structure::parse(&text).as_ref(), Ok(&structure));
    if structure.length <= LONGEST_MEASURED {
        assert!(graph::properties(&structure).iter().all(|x| x.is_finite()));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(structure) = Structure::parse(&String::from_utf8_lossy(bytes)) {
        check(structure);
    }
    let file = StructureFile::new("input".into(), Box::new(Cursor::new(bytes.to_vec())));
    let mut batch = Batch::default();
    match file.and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(entries) => entries.parse(&mut batch).unwrap(),
        Err(error) => assert!(!error.to_string().contains('\n')),
    }
    for record in batch.iter() {
        check(Structure::parse(str::from_utf8(record.letters).unwrap()).unwrap());
    }
});
