//! How unlikely a count is. A surprise of `s` has a chance of at most `e^-s` (Chernoff's bound),
//! so each comparison that was tried is allowed for by subtracting the logarithm of their number.

use super::Cause;

/// The chance that healthy traffic gets any finding at all.
const SIGNIFICANCE: f64 = 0.01;
/// Each cause is tested for a segment, for a time, and for its sheer number of turns.
const TESTS_PER_CAUSE: f64 = 3.0;

pub(super) fn is_significant(surprise: f64, comparisons: f64) -> bool {
    let tests = TESTS_PER_CAUSE * Cause::ALL.len() as f64 * comparisons;
    surprise >= (tests / SIGNIFICANCE).ln()
}

/// The surprise of `hits` or more among `count`, where each has the given chance.
pub(super) fn surprise(hits: f64, count: f64, chance: f64) -> f64 {
    if hits > count * chance { divergence(hits, count, chance) } else { 0.0 }
}

/// The logarithm of the likelihood ratio between the share that was seen and `chance`.
pub(super) fn divergence(hits: f64, count: f64, chance: f64) -> f64 {
    let term = |seen: f64, due: f64| if seen > 0.0 { seen * (seen / due).ln() } else { 0.0 };
    term(hits, count * chance) + term(count - hits, count * (1.0 - chance))
}
