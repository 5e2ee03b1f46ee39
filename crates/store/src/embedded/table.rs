//! Reads turns into a table's columns.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use rusqlite::types::FromSqlError;
use rusqlite::{Connection, Row, params_from_iter};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tokenglass_analysis::Table;
use tokenglass_model::{Metric, Timestamp, TurnId};

use super::sql::{Blob, Condition};
use crate::{Result, Selection, TableQuery};

/// A sample is drawn by the millisecond of the start, which the index holds. Both are primes, so
/// that neither a coarse clock nor a regular sender falls in step with it.
const LOTS: u64 = 10_007;
const SHUFFLE: u64 = 3821;

pub(super) fn read(db: &Connection, selection: &Selection, wanted: &TableQuery) -> Result<Table> {
    let Condition { text, values } = Condition::of(selection);
    let count = format!("SELECT count(*) FROM turns WHERE {text}");
    let selected =
        db.query_row(&count, params_from_iter(&values), |row| row.get::<_, i64>(0))? as u64;
    let drawn = (LOTS * wanted.about_most).div_ceil(selected.max(1));

    // Taking a row's two objects whole costs less than looking each name up in them.
    let mut query = db.prepare(&format!(
        "SELECT id, started_at, json(dimensions), json(metrics) FROM turns
         WHERE started_at % {LOTS} * {SHUFFLE} % {LOTS} < {drawn} AND {text} ORDER BY started_at, id"
    ))?;
    let mut is_wanted = vec![false; Metric::ALL.len()];
    wanted.metrics.iter().for_each(|&metric| is_wanted[metric as usize] = true);
    let names: Vec<&str> = wanted.dimensions.iter().map(|dimension| dimension.name()).collect();

    let mut table = Table::new(wanted.dimensions.clone());
    let mut rows = query.query(params_from_iter(&values))?;
    while let Some(row) = rows.next()? {
        let place = table.push(row.get::<_, Blob<TurnId>>(0)?.0, Timestamp(row.get(1)?));
        each_entry(row, 2, |name, Text(label)| {
            if let Some(column) = names.iter().position(|&own| own == name) {
                table.set_label(place, column, &label);
            }
        })?;
        each_entry(row, 3, |name, value| {
            if let Some(metric) = Metric::named(name).filter(|&metric| is_wanted[metric as usize]) {
                table.set_figure(place, metric, value);
            }
        })?;
    }
    table.selected = selected;
    Ok(table)
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Walks the JSON object in a column without building it.
fn each_entry<'a, T: Deserialize<'a>>(
    row: &'a Row,
    column: usize,
    take: impl FnMut(&str, T),
) -> rusqlite::Result<()> {
    let mut json = serde_json::Deserializer::from_str(row.get_ref(column)?.as_str()?);
    Ok(json.deserialize_map(Entries(take, PhantomData)).map_err(FromSqlError::other)?)
}

struct Entries<F, T>(F, PhantomData<T>);

impl<'a, F: FnMut(&str, T), T: Deserialize<'a>> Visitor<'a> for Entries<F, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((name, value)) = map.next_entry()? {
            self.0(name, value);
        }
        Ok(())
    }
}
