//! Counts turns for histograms, budgets and alerts.

use std::collections::BTreeMap;

use clickhouse::Row;
use serde::Deserialize;
use tokenglass_analysis::{Cell, Clause, CountQuery, Counted, Place, Scale, Sum};
use tokenglass_model::{Metric, Timestamp};

use super::engine::Engine;
use super::sql::{Sql, figure, joined, sum};
use crate::{Result, Selection};

/// The turns between two neighbouring edges, of all the scales' edges taken together.
#[derive(Row, Deserialize)]
struct Slice {
    labels: Vec<String>,
    scale: u32,
    has_value: bool,
    /// The edge at or below the value, or else below how long they waited.
    floor: Option<f64>,
    turns: u64,
    sum: i128,
}

pub(super) async fn count(
    engine: &Engine,
    selection: &Selection,
    query: &CountQuery,
) -> Result<Vec<Counted>> {
    let mut sql = Sql::default();
    let selected = sql.selected(selection);
    let labels = joined(query.dimensions.iter().map(|dimension| sql.label(dimension)), ", ");
    let value = |scale: &Scale| {
        joined([Some(scale.metric), scale.minus].into_iter().flatten().map(figure), " - ")
    };
    // The last value keeps the groups of a query that has no scales.
    let values = query.scales.iter().map(value).chain(query.scales.is_empty().then(|| "0".into()));
    let edges = sql.grid(query.scales.iter().flat_map(|scale| scale.edges.iter().copied()));
    let statement = format!(
        "SELECT labels, toUInt32(scale - 1) AS own, isNotNull(value) AS has_value,
             roundDown(coalesce(value, waited), {edges}) AS below, count(), {}
         FROM (SELECT CAST([{labels}], 'Array(String)') AS labels, {} AS waited,
                   CAST([{}], 'Array(Nullable(Float64))') AS figures {selected})
         ARRAY JOIN figures AS value, arrayEnumerate(figures) AS scale
         GROUP BY labels, own, has_value, below",
        sum("value"),
        figure(Metric::Waited),
        joined(values, ", "),
    );

    let mut groups: BTreeMap<Vec<String>, BTreeMap<_, Cell>> = BTreeMap::new();
    let mut slices = sql.query(engine, &statement).fetch::<Slice>()?;
    while let Some(slice) = slices.next().await? {
        let (cells, scale) = (groups.entry(slice.labels).or_default(), slice.scale as usize);
        let Some(own) = query.scales.get(scale) else { continue };
        let place = match slice.floor.map(|floor| own.edges_up_to(floor)) {
            Some(edges) if slice.has_value => Place::Value(edges),
            Some(edges) => Place::Waited(edges),
            None => Place::Neither,
        };
        let empty = Cell { scale, place, turns: 0, sum: Sum::default() };
        let cell = cells.entry((scale, place)).or_insert(empty);
        cell.turns += slice.turns;
        cell.sum += Sum(slice.sum);
    }
    let counted = |(labels, cells): (Vec<String>, BTreeMap<_, Cell>)| Counted {
        labels: labels.into_iter().map(|label| Some(label).filter(|it| !it.is_empty())).collect(),
        cells: cells.into_values().collect(),
    };
    Ok(groups.into_iter().map(counted).collect())
}

pub(super) async fn clients(
    engine: &Engine,
    selection: &Selection,
    any_of: &[Clause],
) -> Result<u64> {
    let mut sql = Sql::default();
    let passing = passing(&mut sql, selection, any_of);
    let statement = format!(
        "WITH if(user != '', user, session) AS name, name != '' AND source != 'probe' AS is_named
         SELECT uniqExactIf(name, is_named) + countIf(NOT is_named) {passing}"
    );
    Ok(sql.query(engine, &statement).fetch_one().await?)
}

pub(super) async fn nth_latest(
    engine: &Engine,
    selection: &Selection,
    any_of: &[Clause],
    n: u32,
) -> Result<Option<Timestamp>> {
    let mut sql = Sql::default();
    let (passing, newer) = (passing(&mut sql, selection, any_of), n.saturating_sub(1));
    let statement =
        format!("SELECT started_at {passing} ORDER BY started_at DESC LIMIT 1 OFFSET {newer}");
    Ok(sql.query(engine, &statement).fetch_optional().await?.map(Timestamp))
}

fn passing(sql: &mut Sql, selection: &Selection, any_of: &[Clause]) -> String {
    let mut clauses = vec!["false".to_owned()];
    for Clause { filters, lacking, within } in any_of {
        let mut parts = vec![sql.filters(filters)];
        parts.extend(lacking.map(|metric| format!("{} IS NULL", figure(metric))));
        if let Some((metric, range)) = within {
            let (value, start, end) =
                (figure(*metric), sql.exactly(range.start), sql.exactly(range.end));
            parts.push(format!("{value} >= {start} AND {value} < {end}"));
        }
        clauses.push(parts.join(" AND "));
    }
    format!("{} AND ({})", sql.selected(selection), clauses.join(" OR "))
}
