//! Loads any bytes as a model file; and, since the checksum stops nearly all of those, edits a
//! shipped model as the bytes say. Whatever loads must then work without a panic.

#![no_main]

mod edits;

use std::sync::{Arc, LazyLock};

use lncfast::model_file::ModelFile;
use lncfast::models::coding::CodingModel;
use lncfast::orientation::StrandChoice;
use lncfast::sequence::{GeneticCode, Record};
use lncfast::tasks::predict::Predictor;

const LETTERS: &[u8] = b"TTGCCACCATGGCCAAGTTTGGGCCCGAGCTGAAGNAGGACATCCTGTTCGCCTAAGGCATGAAA";

static SHIPPED: LazyLock<[ModelFile; 3]> = LazyLock::new(|| {
    [
        &include_bytes!("../../python/lncfast/models/universal.model")[..],
        &include_bytes!("../../python/lncfast/models/lncrnapred.model")[..],
        &include_bytes!("../../python/lncfast/models/rnacon.model")[..],
    ]
    .map(|bytes| ModelFile::from_bytes(bytes).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = ModelFile::from_bytes(bytes)
        .ok()
        .or_else(|| edits::edited(&*SHIPPED, bytes));
    if let Some(Ok(model)) = file.as_ref().map(CodingModel::load) {
        let (model, code) = (Arc::new(model), GeneticCode::standard());
        let record = Record {
            title: b"t",
            letters: LETTERS,
            ambiguous: 1,
        };
        // Many records take the trees' other path.
        let records = vec![
            record;
            if bytes.len().is_multiple_of(16) {
                30
            } else {
                1
            }
        ];
        let calls = Predictor {
            model,
            threshold: 0.5,
            code,
            detects_code: true,
            with_features: false,
        }
        .call_all(&records, StrandChoice::Both);
        assert!(
            calls
                .iter()
                .all(|call| (0.0..=1.0).contains(&call.probability))
        );
    }
});
