//! How a budget fared over some turns.

use serde::Serialize;
use tokenglass_model::Turn;
use utoipa::ToSchema;

use super::{Grade, Graded, grade};
use crate::{Budget, Judgement};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = BudgetState)]
pub enum State {
    Met,
    Missed,
    /// There are turns, and not enough for the quantile.
    TooFew,
    NoData,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Attainment {
    pub state: State,
    /// The quantile, with failed and abandoned turns ranked worst. Null where it falls on one of
    /// them, or the turns are too few.
    pub value: Option<f64>,
    /// The share of turns that kept the limit.
    pub attainment: Option<f64>,
    pub turns: usize,
    /// Failed and abandoned turns included.
    pub misses: usize,
    pub failed: usize,
    pub abandoned: usize,
}

impl Attainment {
    pub fn of(budget: &Budget, turns: &[Turn]) -> Self {
        let graded = grade(budget, turns);
        let (mut values, mut failed, mut abandoned) = (Vec::new(), 0, 0);
        for Graded { grade, .. } in &graded {
            match *grade {
                Grade::Within(value) | Grade::Beyond(value) => values.push(value),
                Grade::Failed => failed += 1,
                Grade::Abandoned => abandoned += 1,
            }
        }
        values.sort_unstable_by(f64::total_cmp);
        let (state, value) = match budget.judge(&values, failed + abandoned) {
            Judgement::Met { value } => (State::Met, Some(value)),
            Judgement::Missed { value } => (State::Missed, value),
            Judgement::Withheld { .. } => (State::TooFew, None),
            Judgement::NoData => (State::NoData, None),
        };
        let (turns, misses) = (graded.len(), graded.iter().filter(|turn| turn.is_miss()).count());
        let attainment = (turns > 0).then(|| (turns - misses) as f64 / turns as f64);
        Self { state, value, attainment, turns, misses, failed, abandoned }
    }
}
