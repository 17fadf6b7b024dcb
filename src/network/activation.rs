//! Between logits and probabilities.

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn logit(probability: f32) -> f32 {
    (probability / (1.0 - probability)).ln()
}

/// Turns the first `N` logits into log probabilities.
pub fn log_softmax<const N: usize>(logits: &[f32]) -> [f32; N] {
    let logits = &logits[..N];
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| (logit - largest).exp()).sum();
    let log_total = largest + total.ln();
    std::array::from_fn(|k| logits[k] - log_total)
}
