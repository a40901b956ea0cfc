//! The power spectrum of LncRNApred's equation 9.

use rustfft::FftPlanner;
use rustfft::num_complex::Complex;

use crate::sequence::bases::code;

/// For each k from 0 to N − 1, the summed power of the four bases' indicator sequences.
pub fn power_spectrum(letters: &[u8]) -> Vec<f64> {
    let mut power = vec![0.0; letters.len()];
    let transform = FftPlanner::new().plan_fft_forward(letters.len());
    for base in 0..4 {
        let indicator = |&letter| Complex::from(f64::from(code(letter) == base));
        let mut signal: Vec<Complex<f64>> = letters.iter().map(indicator).collect();
        transform.process(&mut signal);
        for (power, value) in power.iter_mut().zip(signal) {
            *power += value.norm_sqr();
        }
    }
    power
}
