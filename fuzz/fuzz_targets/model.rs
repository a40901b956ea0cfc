//! Loads any bytes as a model file; and, since the checksum stops nearly all of those, edits a
//! shipped model as the bytes say. Whatever loads must then work without a panic.

#![no_main]

use std::sync::{Arc, LazyLock};

use lncfast::model_file::{Element, ModelFile};
use lncfast::predict::{Model, Predictor, Strands};
use lncfast::sequence::{GeneticCode, Record};

const LETTERS: &[u8] = b"TTGCCACCATGGCCAAGTTTGGGCCCGAGCTGAAGNAGGACATCCTGTTCGCCTAAGGCATGAAA";

static SHIPPED: LazyLock<[ModelFile; 3]> = LazyLock::new(|| {
    [
        &include_bytes!("../../python/lncfast/models/universal.model")[..],
        &include_bytes!("../../python/lncfast/models/lncrnapred.model")[..],
        &include_bytes!("../../python/lncfast/models/rnacon.model")[..],
    ]
    .map(|bytes| ModelFile::from_bytes(bytes).unwrap())
});

/// Overwrites one value of an array or, if `cut`, ends the array there.
fn edit<T: Element>(file: &mut ModelFile, name: &str, at: usize, value: T, cut: bool) {
    if let Ok(mut values) = file.array::<T>(name) {
        let at = at % values.len().max(1);
        match values.get_mut(at) {
            Some(old) if !cut => *old = value,
            _ => values.truncate(at),
        }
        file.insert(name, &values);
    }
}

fn edited(bytes: &[u8]) -> Option<ModelFile> {
    let (&which, rest) = bytes.split_first()?;
    let mut file = SHIPPED[usize::from(which) % SHIPPED.len()].clone();
    let mut parts = rest.splitn(2, |&byte| byte == b'{');
    for &[array, how, a, b, c, d, e, f] in parts.next()?.as_chunks().0.iter().take(4) {
        let names: Vec<String> = file.contents().map(|(name, _)| name.into()).collect();
        let name = &names[usize::from(array) % names.len()];
        let (at, cut) = (usize::from(u16::from_le_bytes([a, b])), how == 0);
        edit(&mut file, name, at, i16::from_le_bytes([c, d]), cut);
        edit(&mut file, name, at, i32::from_le_bytes([c, d, e, f]), cut);
        edit(&mut file, name, at, f32::from_le_bytes([c, d, e, f]), cut);
    }
    if let Some(settings) = parts.next() {
        let settings: serde_json::Map<_, _> =
            serde_json::from_slice(&[b"{", settings].concat()).ok()?;
        file.header.extend(settings);
    }
    Some(file)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = ModelFile::from_bytes(bytes).ok().or_else(|| edited(bytes));
    if let Some(Ok(model)) = file.as_ref().map(Model::load) {
        let (model, code) = (Arc::new(model), GeneticCode::default());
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
        }
        .call(&records, |_| Strands::Both);
        assert!(
            calls
                .iter()
                .all(|call| (0.0..=1.0).contains(&call.probability))
        );
    }
});
