//! Reads turns as rows.

use clickhouse::Row;
use serde::Deserialize;
use tokenglass_analysis::Table;
use tokenglass_model::{Dimension, Dimensions, Metric, Metrics, Outcome, Timestamp, Turn, TurnId};

use super::engine::Engine;
use super::sql::{Sql, figure, joined};
use crate::query::{LOTS, SHUFFLE};
use crate::{Result, Selection, SortKey, StoreError, TableQuery, TurnListing, TurnPage};

#[derive(Row, Deserialize)]
struct Wide {
    id: u128,
    started_at: i64,
    outcome: String,
    labels: Vec<String>,
    figures: Vec<Option<f64>>,
    tags: Vec<(String, String)>,
}

/// What to read of each turn.
struct Columns<'a> {
    metrics: &'a [Metric],
    dimensions: &'a [Dimension],
    has_all_tags: bool,
}

impl Columns<'_> {
    /// `rest` is the statement from its FROM on.
    async fn each(
        &self,
        engine: &Engine,
        mut sql: Sql,
        rest: &str,
        take: &mut (dyn FnMut(Wide) -> Result<()> + Send),
    ) -> Result<()> {
        let labels = joined(self.dimensions.iter().map(|dimension| sql.label(dimension)), ", ");
        let figures = joined(self.metrics.iter().copied().map(figure), ", ");
        let statement = format!(
            "SELECT id, started_at, outcome, CAST([{labels}], 'Array(String)'),
                 CAST([{figures}], 'Array(Nullable(Float64))'), {} {rest}",
            if self.has_all_tags { "tags" } else { "emptyArrayString()" },
        );
        let mut rows = sql.query(engine, &statement).fetch::<Wide>()?;
        while let Some(row) = rows.next().await? {
            take(row)?;
        }
        Ok(())
    }

    async fn turns(&self, engine: &Engine, sql: Sql, rest: &str) -> Result<Vec<Turn>> {
        let mut turns = Vec::new();
        self.each(engine, sql, rest, &mut |row| self.turn(row).map(|it| turns.push(it))).await?;
        Ok(turns)
    }

    fn turn(&self, row: Wide) -> Result<Turn> {
        let labels = self.dimensions.iter().cloned().zip(row.labels);
        let tags = row.tags.into_iter().map(|(name, label)| (Dimension::Tag(name), label));
        let figures = self.metrics.iter().zip(row.figures);
        Ok(Turn {
            id: turn_id(row.id)?,
            started_at: Timestamp(row.started_at),
            outcome: Outcome::named(&row.outcome).ok_or_else(damaged)?,
            dimensions: Dimensions::from_iter(labels.chain(tags).filter(|it| !it.1.is_empty())),
            metrics: figures.filter_map(|(&metric, value)| Some((metric, value?))).collect(),
        })
    }
}

pub(super) fn turn_id(id: u128) -> Result<TurnId> {
    TurnId::new(id).ok_or_else(damaged)
}

fn damaged() -> StoreError {
    StoreError::Database("a turn's row is damaged; run tokenglass rebuild".into())
}

pub(super) async fn count(engine: &Engine, sql: &Sql, selected: &str) -> Result<u64> {
    Ok(sql.query(engine, &format!("SELECT count() {selected}")).fetch_one().await?)
}

pub(super) async fn rows(
    engine: &Engine,
    selection: &Selection,
    metrics: &[Metric],
    dimensions: &[Dimension],
) -> Result<Vec<Turn>> {
    let mut sql = Sql::default();
    let rest = sql.selected(selection) + " ORDER BY started_at, id";
    Columns { metrics, dimensions, has_all_tags: false }.turns(engine, sql, &rest).await
}

pub(super) async fn table(
    engine: &Engine,
    selection: &Selection,
    wanted: &TableQuery,
) -> Result<Table> {
    let mut sql = Sql::default();
    let selected = sql.selected(selection);
    let total = count(engine, &sql, &selected).await?;
    let drawn = sql.bind("UInt64", LOTS.saturating_mul(wanted.about_most).div_ceil(total.max(1)));
    let rest = format!(
        "{selected} AND started_at % {LOTS} * {SHUFFLE} % {LOTS} < {drawn} ORDER BY started_at, id"
    );

    let TableQuery { metrics, dimensions, .. } = wanted;
    let mut table = Table::new(dimensions.clone());
    let mut add = |turn: Wide| {
        let row = table.push(turn_id(turn.id)?, Timestamp(turn.started_at));
        for (column, label) in turn.labels.iter().enumerate().filter(|it| !it.1.is_empty()) {
            table.set_label(row, column, label);
        }
        for (&metric, value) in metrics.iter().zip(turn.figures) {
            value.inspect(|&value| table.set_figure(row, metric, value));
        }
        Ok(())
    };
    Columns { metrics, dimensions, has_all_tags: false }.each(engine, sql, &rest, &mut add).await?;
    table.selected = total;
    Ok(table)
}

pub(super) async fn page(
    engine: &Engine,
    selection: &Selection,
    listing: &TurnListing,
) -> Result<TurnPage> {
    let mut sql = Sql::default();
    let mut selected = sql.selected(selection);
    if let Some(search) = &listing.search {
        let part = sql.bind("String", search.to_ascii_lowercase());
        let ids = Dimension::BUILT_IN.iter().filter(|dimension| dimension.is_identifier());
        // The bytes of a number lie least first.
        let own = "hex(reverse(reinterpretAsFixedString(id)))".to_owned();
        let ids = ids.map(|dimension| sql.label(dimension)).chain([own]);
        let holds = ids.map(|id| format!("position(lower({id}), {part}) > 0"));
        selected += &format!(" AND ({})", joined(holds, " OR "));
    }
    let total = count(engine, &sql, &selected).await?;
    if listing.limit == 0 || total == 0 {
        return Ok(TurnPage { total, turns: Vec::new() });
    }

    let key = match listing.sort {
        SortKey::StartedAt => "started_at".into(),
        SortKey::Metric(metric) => figure(metric),
    };
    let order = format!("{key} {} NULLS LAST, id", if listing.ascending { "ASC" } else { "DESC" });
    let page = format!("LIMIT {} OFFSET {}", listing.limit, listing.offset);
    let rest = whole_rows(&selected, &order, &page);
    let all = Columns { metrics: Metric::ALL, dimensions: Dimension::BUILT_IN, has_all_tags: true };
    Ok(TurnPage { total, turns: all.turns(engine, sql, &rest).await? })
}

/// The end of an id is random, also where a sender begins its ids with the time.
pub(super) async fn sample(
    engine: &Engine,
    selection: &Selection,
    most: u32,
) -> Result<Vec<(TurnId, Metrics)>> {
    let mut sql = Sql::default();
    let rest = whole_rows(&sql.selected(selection), "toUInt32(id), id", &format!("LIMIT {most}"));
    let figures = Columns { metrics: Metric::ALL, dimensions: &[], has_all_tags: false };
    let turns = figures.turns(engine, sql, &rest).await?;
    Ok(turns.into_iter().map(|turn| (turn.id, turn.metrics)).collect())
}

/// Chooses by a few columns first, so that the others are read only where a chosen turn lies.
fn whole_rows(selected: &str, order: &str, limit: &str) -> String {
    format!(
        "FROM turns FINAL WHERE NOT is_gone AND (started_at, id) GLOBAL IN
             (SELECT started_at, id {selected} ORDER BY {order} {limit})
         ORDER BY {order}"
    )
}
