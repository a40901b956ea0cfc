//! Numbers as text. A feature table is mostly numbers, so this is its hot path.

use std::io::Write;

/// What stands for a value that is missing.
const MISSING: &[u8] = b"NA";
const MILLION: u64 = 1_000_000;
/// Larger numbers are written with an exponent, as a count of their millionths may overflow.
const LARGEST_FIXED: f32 = 1e12;

/// The text of 000 to 999, as little-endian bytes.
const THREE_DIGITS: [u32; 1000] = {
    let mut table = [0; 1000];
    let mut n = 0;
    while n < 1000 {
        table[n as usize] = 0x30_30_30 | (n / 100) | (n / 10 % 10) << 8 | (n % 10) << 16;
        n += 1;
    }
    table
};

/// Appends a whole number.
#[inline]
pub fn write_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends `value` with six decimals, or `NA` for NaN.
#[inline]
pub fn write_decimal(out: &mut Vec<u8>, value: f32) {
    if value.is_nan() {
        return out.extend_from_slice(MISSING);
    }
    if value.abs() >= LARGEST_FIXED {
        return write!(out, "{value:e}").unwrap_or_default();
    }
    let millionths = (f64::from(value.abs()) * MILLION as f64 + 0.5) as i64 as u64;
    let (whole, fraction) = (millionths / MILLION, (millionths % MILLION) as usize);
    if value < 0.0 && millionths > 0 {
        out.push(b'-');
    }
    if whole >= 10 {
        write_integer(out, whole / 10);
    }
    let text = (u64::from(b'0') + whole % 10)
        | u64::from(b'.') << 8
        | u64::from(THREE_DIGITS[fraction / 1000]) << 16
        | u64::from(THREE_DIGITS[fraction % 1000]) << 40;
    out.extend_from_slice(&text.to_le_bytes());
}

/// Appends the fewest digits that read back as `value`, or `NA` for NaN.
pub fn write_measure(out: &mut Vec<u8>, value: f32) {
    match value.is_nan() {
        true => out.extend_from_slice(MISSING),
        false => write!(out, "{value}").unwrap_or_default(),
    }
}

/// Like [`write_decimal`], but zero and counts, such as lengths, have no decimals.
#[inline]
pub fn write_number(out: &mut Vec<u8>, value: f32) {
    if (1.0..LARGEST_FIXED).contains(&value) && value == value as i64 as f32 {
        write_integer(out, value as i64);
    } else if value == 0.0 {
        out.push(b'0');
    } else {
        write_decimal(out, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_match_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..10_000 {
            let value = (random.f32() - 0.3) * 10f32.powi(random.i32(-2..9));
            let mut text = Vec::new();
            write_decimal(&mut text, value);
            let written: f64 = String::from_utf8(text).unwrap().parse().unwrap();
            let expected: f64 = format!("{value:.6}").parse().unwrap();
            // We round an exact half up, and the standard library rounds it to even.
            let is_half = (f64::from(value) * 1e6).fract().abs() == 0.5;
            assert!(written == expected || is_half, "{value}");
        }
    }
}
