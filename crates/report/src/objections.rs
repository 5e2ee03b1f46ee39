//! What stands in the way of a pass.

use tokenglass_model::printable;

#[derive(Debug, Default)]
pub struct Objections {
    /// Failed checks, missed budgets and regressions.
    pub failed: Vec<String>,
    /// What was asked, and the data cannot answer.
    pub unjudged: Vec<String>,
}

impl Objections {
    /// Each as one line that is safe to print.
    pub fn reasons(&self) -> impl Iterator<Item = String> {
        self.failed.iter().chain(&self.unjudged).map(|reason| printable(reason))
    }
}
