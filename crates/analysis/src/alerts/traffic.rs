//! The questions that a check asks about one budget's turns.

use std::collections::HashSet;
use std::convert::Infallible;

use tokenglass_model::{Dimension, Timestamp, Turn};

use super::LOOKBACK_MS;
use crate::Budget;
use crate::budgets::{Grade, Rubric, Tally};

/// The turns that count for a budget, of the [`LOOKBACK_MS`] before a check.
pub trait Traffic: Sync {
    type Error;

    /// Those that started after `time`.
    fn after(&self, time: Timestamp) -> impl Future<Output = Result<Tally, Self::Error>> + Send;

    /// The [`count_clients`] of those that started after `time` and have a `wanted` grade.
    fn clients(
        &self,
        time: Timestamp,
        wanted: fn(Grade) -> bool,
    ) -> impl Future<Output = Result<usize, Self::Error>> + Send;

    /// The start of the `n`th newest, counted from 1.
    fn nth_latest(
        &self,
        n: usize,
    ) -> impl Future<Output = Result<Option<Timestamp>, Self::Error>> + Send;
}

/// A turn that names nobody counts as a client of its own, and so does each round of a probe.
pub fn count_clients<'a>(turns: impl Iterator<Item = &'a Turn>) -> usize {
    let (mut named, mut unnamed) = (HashSet::new(), 0);
    for turn in turns {
        let label = |dimension| turn.dimensions.get(&dimension);
        let is_probe = label(Dimension::Source).is_some_and(|source| source == "probe");
        match label(Dimension::User).or(label(Dimension::Session)) {
            Some(name) if !is_probe => named.extend([name]),
            _ => unnamed += 1,
        }
    }
    named.len() + unnamed
}

/// Turns that are in memory, oldest first.
pub(super) struct AtHand<'a>(Vec<(&'a Turn, Grade)>);

impl<'a> AtHand<'a> {
    pub fn new(budget: &Budget, turns: &'a [Turn], now: Timestamp) -> Self {
        let up_to = |time| turns.partition_point(|turn| turn.started_at <= time);
        let turns = &turns[up_to(now.plus_ms(-LOOKBACK_MS))..up_to(now)];
        let rubric = Rubric::new(budget, turns.iter());
        Self(turns.iter().filter_map(|turn| Some((turn, rubric.grade(turn)?))).collect())
    }

    fn since(&self, time: Timestamp) -> impl Iterator<Item = &(&'a Turn, Grade)> {
        self.0[self.0.partition_point(|(turn, _)| turn.started_at <= time)..].iter()
    }
}

impl Traffic for AtHand<'_> {
    type Error = Infallible;

    async fn after(&self, time: Timestamp) -> Result<Tally, Infallible> {
        Ok(self.since(time).map(|&(_, grade)| (grade, 1)).collect())
    }

    async fn clients(
        &self,
        time: Timestamp,
        wanted: fn(Grade) -> bool,
    ) -> Result<usize, Infallible> {
        Ok(count_clients(self.since(time).filter(|it| wanted(it.1)).map(|it| it.0)))
    }

    async fn nth_latest(&self, n: usize) -> Result<Option<Timestamp>, Infallible> {
        Ok(self.0.iter().nth_back(n - 1).map(|(turn, _)| turn.started_at))
    }
}
