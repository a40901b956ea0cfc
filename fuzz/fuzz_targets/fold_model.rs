//! Edits the shipped folding model as the bytes say. Whatever loads must give a sound structure.

#![no_main]

mod edits;

use std::sync::LazyLock;

use lncfast::model_file::ModelFile;
use lncfast::models::folding::FoldModel;
use lncfast::sequence::dot_bracket::Structure;
use lncfast::structure::codes;

const LETTERS: &[u8] = b"GGCGCGGCAAAAAGUCACCGCCGCGCCAANAAAAAGGUGACUUGCAGUUCGCUGAAG";

static SHIPPED: LazyLock<[ModelFile; 1]> = LazyLock::new(|| {
    [ModelFile::from_bytes(include_bytes!("../../python/lncfast/models/fold.model")).unwrap()]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = edits::edited(&*SHIPPED, bytes);
    if let Some(Ok(fold_model)) = file.as_ref().map(FoldModel::load) {
        let folded = fold_model.fold(&codes(LETTERS));
        let text = String::from_utf8(folded.structure.dot_bracket()).unwrap();
        let reread = Structure::parse(&text).unwrap();
        assert_eq!(reread.length, LETTERS.len());
        assert_eq!(reread.pairs().count(), folded.structure.pairs().count());
        assert!(folded.log_z_per_base.is_finite());
    }
});
