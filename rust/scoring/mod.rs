//! Evaluators for the models that scikit-learn trains.

mod perceptron;
mod svm;
mod tree_blocks;
mod trees;

pub use perceptron::Perceptron;
pub use svm::Svm;
pub use trees::Trees;

/// The probability that has these log-odds.
pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
