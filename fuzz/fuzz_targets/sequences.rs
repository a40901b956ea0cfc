//! Reads any bytes as a sequence file, compressed or not, and calls its records.
//!
//! The first byte sets the size of a chunk, which must change nothing.

#![no_main]

use std::sync::{Arc, LazyLock};

use lncfast::error::Result;
use lncfast::input::Batch;
use lncfast::input::fastx::FileContent;
use lncfast::input::{Context, Input};
use lncfast::model_file::ModelFile;
use lncfast::models::coding::CodingModel;
use lncfast::orientation::StrandChoice;
use lncfast::sequence::GeneticCode;
use lncfast::tasks::predict::Predictor;
use lncfast::threads::thread_pool;

static CONTEXT: LazyLock<Context> = LazyLock::new(|| Context {
    chunk_bytes: 0,
    pool: thread_pool(Some(1)).ok(),
    bytes_read: Arc::default(),
});

static PREDICTOR: LazyLock<Predictor> = LazyLock::new(|| {
    let file = ModelFile::from_bytes(include_bytes!(
        "../../python/lncfast/models/universal.model"
    ));
    Predictor {
        model: Arc::new(CodingModel::load(&file.unwrap()).unwrap()),
        threshold: 0.5,
        code: GeneticCode::standard(),
        detects_code: true,
        with_features: false,
    }
});

fn read(bytes: &[u8], chunk_bytes: usize) -> Result<Batch> {
    let (name, bytes, mut batch) = ("input".into(), bytes.to_vec(), Batch::default());
    let context = Context {
        chunk_bytes,
        ..CONTEXT.clone()
    };
    for chunk in Box::new(FileContent { name, bytes }).chunks(&context)? {
        chunk?.parse(&mut batch)?;
    }
    Ok(batch)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&chunk_bytes, bytes)) = input.split_first() else {
        return;
    };
    match (
        read(bytes, 1 << 14),
        read(bytes, usize::from(chunk_bytes) + 1),
    ) {
        (Ok(whole), Ok(cut)) => {
            assert!(whole.iter().eq(cut.iter()));
            let records: Vec<_> = whole.iter().take(4).collect();
            for (record, call) in records
                .iter()
                .zip(PREDICTOR.call_all(&records, StrandChoice::Both))
            {
                assert_eq!(
                    record.is_scorable(),
                    (0.0..=1.0).contains(&call.probability)
                );
                let span = call.orf().map_or(0..0, |orf| orf.span.clone());
                assert!(span.end <= record.letters.len());
                assert!(span.len().is_multiple_of(3) || call.code.number() != 1);
            }
        }
        (Err(whole), Err(_)) => assert!(!whole.to_string().contains('\n')),
        (whole, cut) => panic!("chunks decide: {:?} against {:?}", whole.err(), cut.err()),
    }
});
