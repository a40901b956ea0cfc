//! Edits a shipped class model as the bytes say. Whatever loads must give a class and its
//! probability.

#![no_main]

mod edits;

use std::sync::LazyLock;

use lncfast::model_file::ModelFile;
use lncfast::models::classes::ClassModel;
use lncfast::sequence::Record;

const RECORD: Record = Record {
    title: b"t",
    letters: b"GGCGCGGCAAAAAGUCACCGCCGCGCCAANAAAAAGGUGAC",
    ambiguous: 1,
};

static SHIPPED: LazyLock<[ModelFile; 2]> = LazyLock::new(|| {
    [
        &include_bytes!("../../python/lncfast/models/rna-classes.model")[..],
        &include_bytes!("../../python/lncfast/models/rnacon-graph.model")[..],
    ]
    .map(|bytes| ModelFile::from_bytes(bytes).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = edits::edited(&*SHIPPED, bytes);
    if let Some(Ok(model)) = file.as_ref().map(ClassModel::load) {
        let call = model.classify(RECORD, false);
        assert!(call.class <= model.other() && call.best_class < model.other());
        assert!((0.0..=1.0).contains(&call.probability));
    }
});
