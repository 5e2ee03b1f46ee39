//! How a budget fared over some turns.

use serde::Serialize;
use utoipa::ToSchema;

use super::Tally;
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
    /// `ranked` answers the budget's ranking of the failed and abandoned turns among the others.
    pub fn of(budget: &Budget, tally: Tally, ranked: Option<f64>) -> Self {
        let Tally { turns, misses, failed, abandoned } = tally;
        let failures = failed + abandoned;
        let (state, value) = match budget.judge_ranked(turns - failures, failures, ranked) {
            Judgement::Met { value } => (State::Met, Some(value)),
            Judgement::Missed { value } => (State::Missed, value),
            Judgement::Withheld { .. } => (State::TooFew, None),
            Judgement::NoData => (State::NoData, None),
        };
        let attainment = (turns > 0).then(|| (turns - misses) as f64 / turns as f64);
        Self { state, value, attainment, turns, misses, failed, abandoned }
    }
}
