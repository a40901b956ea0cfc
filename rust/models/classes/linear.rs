//! One-against-the-rest linear SVMs on sets of words, fitted for all classes at once.

const EPOCHS: usize = 8;

/// Each class's score: the sum of its weights for the words, scaled as if the set had unit norm.
#[inline(always)]
pub fn score<T: Copy + Into<f32>>(weights: &[T], words: &[u16], scores: &mut [f32]) {
    let classes = scores.len();
    scores.fill(0.0);
    for &word in words {
        let row = &weights[usize::from(word) * classes..][..classes];
        scores
            .iter_mut()
            .zip(row)
            .for_each(|(s, &w)| *s += w.into());
    }
    let scale = (words.len() as f32).sqrt().recip();
    scores.iter_mut().for_each(|score| *score *= scale);
}

/// One RNA to learn from.
pub struct Example<'a> {
    /// The words that it has.
    pub words: &'a [u16],
    /// Its class's number.
    pub class: usize,
    /// What a squared error on it costs.
    pub cost: f32,
}

/// Weights by word, then class, by dual coordinate descent on the squared hinge loss, as in
/// LIBLINEAR. The examples must come in random order.
pub fn fit(examples: &[Example], words: usize, classes: usize) -> Vec<f32> {
    let mut weights = vec![0.0f32; words * classes];
    let (mut duals, mut steps) = (vec![0.0f32; examples.len() * classes], vec![0.0; classes]);
    for _ in 0..EPOCHS {
        for (example, duals) in examples.iter().zip(duals.chunks_exact_mut(classes)) {
            score(&weights, example.words, &mut steps);
            let (slack, norm) = (0.5 / example.cost, (example.words.len() as f32).sqrt());
            for (class, (step, dual)) in steps.iter_mut().zip(duals).enumerate() {
                let sign = if class == example.class { 1.0 } else { -1.0 };
                let gradient = sign * *step - 1.0 + slack * *dual;
                let moved = (*dual - gradient / (1.0 + slack)).max(0.0);
                (*step, *dual) = ((moved - *dual) * sign / norm, moved);
            }
            for (class, step) in steps.iter().enumerate().filter(|(_, step)| **step != 0.0) {
                for &word in example.words {
                    weights[usize::from(word) * classes + class] += step;
                }
            }
        }
    }
    weights
}
