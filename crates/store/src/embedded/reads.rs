//! Answers queries from the turns table.

use std::collections::BTreeMap;

use rusqlite::types::{FromSql, ValueRef};
use rusqlite::{Connection, OptionalExtension, Row, params_from_iter};
use tokenglass_analysis::{Sample, Stats};
use tokenglass_model::{Dimension, Metric, Metrics, SeenBy, Timestamp, Turn, TurnId};

use super::sql::{self, Blob, Condition, Json, Named};
use crate::{
    Document, GroupBy, GroupKey, Overview, Result, Selection, SortKey, TurnListing, TurnPage,
};

pub(super) fn aggregate(
    db: &Connection,
    selection: &Selection,
    metric: Metric,
    by: &GroupBy,
) -> Result<Vec<(GroupKey, Stats)>> {
    let value = sql::metric(metric);
    let key = match by {
        GroupBy::Nothing => "NULL".into(),
        GroupBy::Dimension(dimension) => sql::dimension(dimension),
        GroupBy::Time { step_ms } => format!("started_at / {step_ms} * {step_ms}"),
    };

    // A wait whose two halves did not join is two turns, and must not be counted twice.
    let mut condition = Condition::of(selection);
    let witness = sql::dimension(&Dimension::Witness);
    match metric.seen_by() {
        SeenBy::Client => condition.and(&format!("{witness} != 'server'"), []),
        SeenBy::Server => condition.and(&format!("{witness} != 'client' OR {value} NOTNULL"), []),
        SeenBy::Either => {}
    }
    if let Some(kind) = metric.kind() {
        condition.and(&format!("{} = ?", sql::dimension(&Dimension::Kind)), [kind.into()]);
    }

    let Condition { text, values } = condition;
    let mut query =
        db.prepare(&format!("SELECT {key}, outcome, {value} FROM turns WHERE {text}"))?;
    let mut rows = query.query(params_from_iter(values))?;
    let mut groups: BTreeMap<GroupKey, Sample> = BTreeMap::new();
    while let Some(row) = rows.next()? {
        let key = match row.get_ref(0)? {
            ValueRef::Null => GroupKey::None,
            ValueRef::Integer(ms) => GroupKey::Time(Timestamp(ms)),
            _ => GroupKey::Label(row.get(0)?),
        };
        groups.entry(key).or_default().add(row.get::<_, Named>(1)?.0, row.get(2)?);
    }
    Ok(groups.into_iter().map(|(key, sample)| (key, sample.into_stats())).collect())
}

pub(super) fn columns(
    db: &Connection,
    selection: &Selection,
    metrics: &[Metric],
) -> Result<Vec<(TurnId, Metrics)>> {
    let Condition { text, values } = Condition::of(selection);
    let columns: String = metrics.iter().map(|&m| format!(", {}", sql::metric(m))).collect();
    let mut query = db.prepare(&format!("SELECT id{columns} FROM turns WHERE {text}"))?;
    let rows = query.query_map(params_from_iter(values), |row| {
        Ok((row.get::<_, Blob<TurnId>>(0)?.0, present(row, 1, metrics)?))
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub(super) fn rows(
    db: &Connection,
    selection: &Selection,
    metrics: &[Metric],
    dimensions: &[Dimension],
) -> Result<Vec<Turn>> {
    let Condition { text, values } = Condition::of(selection);
    let named =
        metrics.iter().map(|&m| sql::metric(m)).chain(dimensions.iter().map(sql::dimension));
    let columns: String = named.map(|column| format!(", {column}")).collect();
    let mut query = db.prepare(&format!(
        "SELECT id, started_at, outcome{columns} FROM turns WHERE {text} ORDER BY started_at"
    ))?;
    let rows = query.query_map(params_from_iter(values), |row| {
        Ok(Turn {
            id: row.get::<_, Blob<TurnId>>(0)?.0,
            started_at: Timestamp(row.get(1)?),
            outcome: row.get::<_, Named>(2)?.0,
            metrics: present(row, 3, metrics)?,
            dimensions: present(row, 3 + metrics.len(), dimensions)?,
        })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

/// The columns from `first` on that are not null, under their `names`.
fn present<K: Ord + Clone, V: FromSql>(
    row: &Row,
    first: usize,
    names: &[K],
) -> rusqlite::Result<BTreeMap<K, V>> {
    let mut found = BTreeMap::new();
    for (name, column) in names.iter().zip(first..) {
        found.extend(row.get::<_, Option<V>>(column)?.map(|value| (name.clone(), value)));
    }
    Ok(found)
}

pub(super) fn turns(
    db: &Connection,
    selection: &Selection,
    listing: &TurnListing,
) -> Result<TurnPage> {
    let mut condition = Condition::of(selection);
    if let Some(search) = &listing.search {
        let ids = Dimension::BUILT_IN.iter().filter(|dimension| dimension.is_identifier());
        let clauses: Vec<String> = (ids.map(sql::dimension).chain(["hex(id)".into()]))
            .map(|column| format!("instr(lower({column}), lower(?))"))
            .collect();
        condition.and(&clauses.join(" OR "), vec![search.clone(); clauses.len()]);
    }
    let Condition { text, values } = condition;

    let count = format!("SELECT count(*) FROM turns WHERE {text}");
    let total: i64 = db.query_row(&count, params_from_iter(&values), |row| row.get(0))?;

    let key = match listing.sort {
        SortKey::StartedAt => "started_at".into(),
        SortKey::Metric(metric) => sql::metric(metric),
    };
    let direction = if listing.ascending { "ASC" } else { "DESC" };
    let TurnListing { limit, offset, .. } = listing;
    let mut query = db.prepare(&format!(
        "SELECT id, started_at, outcome, json(dimensions), json(metrics) FROM turns WHERE {text}
         ORDER BY {key} {direction} NULLS LAST, id LIMIT {limit} OFFSET {offset}"
    ))?;
    let turns = query.query_map(params_from_iter(&values), turn)?.collect::<Result<_, _>>()?;
    Ok(TurnPage { total: total as u64, turns })
}

/// The end of an id is random, also where a sender begins its ids with the time.
pub(super) fn sample(
    db: &Connection,
    selection: &Selection,
    most: u32,
) -> Result<Vec<(TurnId, Metrics)>> {
    let Condition { text, values } = Condition::of(selection);
    let mut query = db.prepare(&format!(
        "SELECT id, json(metrics) FROM turns WHERE rowid IN
         (SELECT rowid FROM turns WHERE {text} ORDER BY substr(id, -4), id LIMIT {most})"
    ))?;
    let rows = query.query_map(params_from_iter(values), |row| {
        Ok((row.get::<_, Blob<TurnId>>(0)?.0, row.get::<_, Json<_>>(1)?.0))
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

fn turn(row: &Row) -> rusqlite::Result<Turn> {
    Ok(Turn {
        id: row.get::<_, Blob<TurnId>>(0)?.0,
        started_at: Timestamp(row.get(1)?),
        outcome: row.get::<_, Named>(2)?.0,
        dimensions: row.get::<_, Json<_>>(3)?.0,
        metrics: row.get::<_, Json<_>>(4)?.0,
    })
}

pub(super) fn overview(db: &Connection) -> Result<Overview> {
    let revision: i64 = db.query_row("SELECT number FROM revision", [], |row| row.get(0))?;
    let mut with_source = db.prepare_cached("SELECT 1 FROM turns WHERE source = ?")?;
    let mut sources = Vec::new();
    for &source in Dimension::Source.allowed_values().unwrap_or_default() {
        if with_source.exists([source])? {
            sources.push(source.to_owned());
        }
    }
    Ok(Overview { revision: revision.to_string(), sources })
}

pub(super) fn tags(db: &Connection) -> Result<Vec<Dimension>> {
    let mut query = db.prepare_cached("SELECT name FROM tags ORDER BY name")?;
    let tags = query.query_map([], |row| row.get(0).map(Dimension::Tag))?;
    Ok(tags.collect::<Result<_, _>>()?)
}

pub(super) fn document(db: &Connection, which: Document) -> Result<Option<String>> {
    let mut query = db.prepare_cached("SELECT body FROM documents WHERE name = ?")?;
    Ok(query.query_row([which.name()], |row| row.get(0)).optional()?)
}

pub(super) fn count_turns(db: &Connection) -> Result<u64> {
    Ok(db.query_row("SELECT count(*) FROM turns", [], |row| row.get::<_, i64>(0))? as u64)
}
