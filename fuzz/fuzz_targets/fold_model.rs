//! Edits the shipped folding model as the bytes say. Whatever loads must give a sound structure.

#![no_main]

mod edits;

use std::sync::LazyLock;

use lncfast::model_file::ModelFile;
use lncfast::sequence::dot_bracket::Structure;
use lncfast::structure::codes;
use lncfast::structure::fold::Folder;

const LETTERS: &[u8] = b"GGCGCGGCAAAAAGUCACCGCCGCGCCAANAAAAAGGUGACUUGCAGUUCGCUGAAG";

static SHIPPED: LazyLock<[ModelFile; 1]> = LazyLock::new(|| {
    [ModelFile::from_bytes(include_bytes!("../../python/lncfast/models/fold.model")).unwrap()]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = edits::edited(&*SHIPPED, bytes);
    if let Some(Ok(folder)) = file.as_ref().map(Folder::from_file) {
        let folded = folder.fold(&codes(LETTERS));
        let text = String::from_utf8(folded.structure.dot_bracket()).unwrap();
        let reread = Structure::parse(&text).unwrap();
        assert_eq!(reread.length, LETTERS.len());
        assert_eq!(reread.pairs().count(), folded.structure.pairs().count());
        assert!(folded.stability.is_finite());
    }
});
