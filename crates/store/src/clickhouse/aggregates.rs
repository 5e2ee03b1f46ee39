//! Statistics and quantiles, which the engine works out exactly.

use std::cmp::Reverse;

use clickhouse::Row;
use serde::Deserialize;
use tokenglass_analysis::{Outcomes, Ranking, Stats, Sum};
use tokenglass_model::{Dimension, Metric, Outcome, SeenBy, Timestamp};

use super::engine::Engine;
use super::listings;
use super::sql::{Sql, figure, joined, sum};
use crate::{GroupBy, GroupKey, Groups, Result, Selection};

/// The engine's rank is the count times the level, rounded up. This much less keeps an error in the
/// last bit from making that one too many, and changes no other rank of up to 10^11 values.
const HAIR: f64 = 1e-13;

#[derive(Row, Deserialize)]
struct Group {
    label: String,
    time: i64,
    count: u64,
    sum: i128,
    /// The least, P50, P90, P95, P99 and the greatest.
    quantiles: Vec<f64>,
    outcomes: Vec<u64>,
}

/// Its memory grows with the distinct values, and not with the turns.
fn quantiles(value: &str, levels: impl IntoIterator<Item = f64>) -> String {
    let levels = joined(levels.into_iter().map(|level| format!("{level:?}")), ", ");
    format!("quantilesExactWeighted({levels})({value}, 1)")
}

/// The values at some `indexes` among all `count`, least first.
pub(super) fn values_at(value: &str, indexes: &[u64], count: u64) -> String {
    quantiles(value, indexes.iter().map(|&index| (index as f64 + 0.5) / count as f64))
}

/// A wait whose two halves did not join is two turns, and must not be counted twice.
fn that_could_have(sql: &mut Sql, selection: &Selection, metric: Metric) -> String {
    let mut selected = sql.selected(selection);
    selected += &match metric.seen_by() {
        SeenBy::Client => " AND witness != 'server'".into(),
        SeenBy::Server => format!(" AND (witness != 'client' OR {} IS NOT NULL)", figure(metric)),
        SeenBy::Either => String::new(),
    };
    selected.extend(metric.kind().map(|kind| format!(" AND kind = '{kind}'")));
    selected
}

pub(super) async fn aggregate(
    engine: &Engine,
    selection: &Selection,
    metric: Metric,
    by: &GroupBy,
) -> Result<Vec<(GroupKey, Stats)>> {
    let mut sql = Sql::default();
    let selected = that_could_have(&mut sql, selection, metric);
    groups(engine, sql, &selected, metric, by).await
}

pub(super) async fn largest_groups(
    engine: &Engine,
    selection: &Selection,
    metric: Metric,
    dimension: Dimension,
    most: usize,
) -> Result<Groups> {
    let mut sql = Sql::default();
    let (mut selected, label) =
        (that_could_have(&mut sql, selection, metric), sql.label(&dimension));
    let distinct = sql.query(engine, &format!("SELECT uniqExact({label}) {selected}"));
    let total = distinct.fetch_one::<u64>().await? as usize;
    if total > most {
        selected = format!(
            "{selected} AND {label} GLOBAL IN (SELECT {label} AS own {selected}
                 GROUP BY own ORDER BY count() DESC, own = '', own LIMIT {most})"
        );
    }
    let mut groups = groups(engine, sql, &selected, metric, &GroupBy::Dimension(dimension)).await?;
    groups.sort_by_key(|(_, stats)| Reverse(stats.turns));
    groups.truncate(most);
    Ok(Groups { total: total.max(groups.len()), groups })
}

/// Ordered by key.
async fn groups(
    engine: &Engine,
    mut sql: Sql,
    selected: &str,
    metric: Metric,
    by: &GroupBy,
) -> Result<Vec<(GroupKey, Stats)>> {
    let (label, time) = match by {
        GroupBy::Nothing => ("''".into(), "0".into()),
        GroupBy::Dimension(dimension) => (sql.label(dimension), "0".into()),
        GroupBy::Time { step_ms } => {
            let step = sql.bind("Int64", *step_ms);
            ("''".into(), format!("intDiv(started_at, {step}) * {step}"))
        }
    };
    let value = figure(metric);
    let levels = [0.0, 0.5 - HAIR, 0.9 - HAIR, 0.95 - HAIR, 0.99 - HAIR, 1.0];
    let outcomes = Outcome::ALL.map(|outcome| format!("countIf(outcome = '{}')", outcome.name()));
    let statement = format!(
        "SELECT {label} AS by_label, toInt64({time}) AS by_time, count({value}), {}, {}, [{}]
         {selected} GROUP BY by_label, by_time HAVING count() > 0",
        sum(&value),
        quantiles(&value, levels),
        joined(outcomes, ", "),
    );
    let rows: Vec<Group> = sql.query(engine, &statement).fetch_all().await?;
    let mut groups = Vec::from_iter(rows.into_iter().map(|group| {
        let stats = group.stats();
        match by {
            GroupBy::Time { .. } => (GroupKey::Time(Timestamp(group.time)), stats),
            _ if group.label.is_empty() => (GroupKey::None, stats),
            _ => (GroupKey::Label(group.label), stats),
        }
    }));
    groups.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(groups)
}

impl Group {
    fn stats(&self) -> Stats {
        let mut outcomes = Outcomes::default();
        Outcome::ALL.into_iter().zip(&self.outcomes).for_each(|(it, &n)| outcomes.add(it, n));
        let [min, p50, p90, p95, p99, max] =
            std::array::from_fn(|at| self.quantiles.get(at).copied().filter(|_| self.count > 0));
        let mean = min.zip(max).map(|(min, max)| Sum(self.sum).mean(self.count).clamp(min, max));
        let turns = self.outcomes.iter().sum();
        Stats { count: self.count, min, p50, p90, p95, p99, max, mean, turns, outcomes }
    }
}

pub(super) async fn quantile(
    engine: &Engine,
    mut selection: Selection,
    ranking: Ranking,
) -> Result<Option<f64>> {
    selection.having.push(ranking.metric);
    let mut sql = Sql::default();
    let selected = sql.selected(&selection);
    let count = listings::count(engine, &sql, &selected).await?;
    let index = match ranking.place(count) {
        Ok(index) => index,
        Err(answer) => return Ok(answer),
    };
    let values = values_at(&figure(ranking.metric), &[index], count);
    let statement = format!("SELECT {values}[1] {selected} HAVING count() > 0");
    Ok(sql.query(engine, &statement).fetch_optional().await?)
}
