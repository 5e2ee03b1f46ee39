//! The phases of typical and of slow turns, without sorting all turns.
//!
//! The engine finds the totals at which the bands begin and end, and adds up the turns between
//! them. Only the turns that have exactly one of those totals are listed, and ranked by id.

use clickhouse::Row;
use serde::Deserialize;
use tokenglass_analysis::{ADDS_UP_WITHIN_MS, Band, BandRanks, Breakdown, Sum};
use tokenglass_model::{Metric, TurnId};

use super::aggregates::values_at;
use super::engine::Engine;
use super::listings;
use super::sql::{Sql, figure, joined, sum};
use crate::{Result, Selection};

/// Turns of neighbouring ranks.
#[derive(Row, Deserialize)]
struct Run {
    /// 0 for all the turns between two of the totals.
    id: u128,
    turns: u64,
    total: i128,
    /// For each phase, its sum and how many turns have it.
    phases: Vec<(i128, u64)>,
}

pub(super) async fn breakdown(
    engine: &Engine,
    mut selection: Selection,
    total: Metric,
) -> Result<Breakdown> {
    selection.having.push(total);
    let mut sql = Sql::default();
    let (mut selected, value) = (sql.selected(&selection), figure(total));
    let phases = if total.is_of_voice() { total } else { Metric::TtftVisible }.phases();
    if total.is_of_voice() {
        let parts = phases.iter().map(|&phase| format!(" + ifNull({}, 0)", figure(phase)));
        selected += &format!(" AND abs(0{} - {value}) <= {ADDS_UP_WITHIN_MS}", joined(parts, ""));
    }
    let count = listings::count(engine, &sql, &selected).await?;
    let Some(bands) = BandRanks::of(count as usize) else { return Ok(Breakdown::default()) };

    let marks = |it: &BandRanks| it.examples.clone().chain([it.turns.start, it.turns.end - 1]);
    let indexes = Vec::from_iter(bands.iter().flat_map(marks).map(|index| index as u64));
    let totals = format!("SELECT arrayJoin({}) {selected}", values_at(&value, &indexes, count));
    let totals: Vec<f64> = sql.query(engine, &totals).fetch_all().await?;

    let grid = sql.grid(totals.into_iter());
    let of_phase = |&phase| format!("({}, count({}))", sum(&figure(phase)), figure(phase));
    let statement = format!(
        "WITH roundDown({value}, {grid}) AS below
         SELECT if(ifNull({value} = below, 0), id, 0) AS own, count(), {}, [{}] {selected}
         GROUP BY below, own ORDER BY below, own = 0, own",
        sum(&value),
        joined(phases.iter().map(of_phase), ", "),
    );
    let runs: Vec<Run> = sql.query(engine, &statement).fetch_all().await?;
    let [typical, slow] = bands.map(|ranks| band(&runs, &ranks, count, &phases));
    Ok(Breakdown { typical, slow })
}

/// Where turns have come since they were counted, the band is the runs that lie mostly in it.
fn band(runs: &[Run], ranks: &BandRanks, count: u64, phases: &[Metric]) -> Option<Band> {
    let now: u64 = runs.iter().map(|run| run.turns).sum();
    let ranked = runs.iter().scan(0, |before, run| {
        let middle = *before + run.turns / 2;
        *before += run.turns;
        Some(((u128::from(middle) * u128::from(count) / u128::from(now)) as usize, run))
    });
    let inside = Vec::from_iter(ranked.filter(|(rank, _)| ranks.turns.contains(rank)));
    let runs = || inside.iter().map(|&(_, run)| run);

    let listed = inside.iter().filter_map(|&(rank, run)| Some((rank, TurnId::new(run.id)?)));
    let mut examples = Vec::from_iter(listed);
    let (first, last) = (ranks.examples.start, ranks.examples.end - 1);
    examples.sort_by_key(|&(rank, _)| rank.abs_diff(rank.clamp(first, last)));
    let examples = examples.into_iter().take(ranks.examples.len()).map(|(_, id)| id).collect();

    let known = phases.iter().enumerate().filter(|&(at, _)| runs().any(|it| it.phases[at].1 > 0));
    let sums = known.map(|(at, &phase)| (phase, runs().map(|run| Sum(run.phases[at].0)).sum()));
    let (turns, total) = (runs().map(|it| it.turns).sum(), runs().map(|it| Sum(it.total)).sum());
    (turns > 0).then(|| Band::from_sums(turns, total, sums, examples))
}
