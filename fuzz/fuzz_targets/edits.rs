//! Damage to a model that its checksum does not show.

use lncfast::model_file::{Element, ModelFile};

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

/// One of the `shipped` models, with up to four values and any settings changed as `bytes` say.
pub fn edited(shipped: &[ModelFile], bytes: &[u8]) -> Option<ModelFile> {
    let (&which, rest) = bytes.split_first()?;
    let mut file = shipped[usize::from(which) % shipped.len()].clone();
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
