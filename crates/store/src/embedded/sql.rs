//! Turns a selection into SQL, and the model's types into columns.
//!
//! Only names from the catalogue are written into SQL text. All that a user typed is bound.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, Value, ValueRef};
use rusqlite::{Error, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokenglass_model::{Dimension, Metric, Outcome, SpanId, TraceId, TurnId};

use crate::Selection;

pub(super) fn metric(metric: Metric) -> String {
    format!("(metrics ->> '$.\"{metric}\"')")
}

pub(super) fn dimension(dimension: &Dimension) -> String {
    match dimension {
        Dimension::Source | Dimension::Outcome => dimension.name().to_owned(),
        _ => format!("(dimensions ->> '$.\"{dimension}\"')"),
    }
}

/// A WHERE clause with its parameters.
pub(super) struct Condition {
    pub text: String,
    pub values: Vec<Value>,
}

impl Condition {
    pub fn of(selection: &Selection) -> Self {
        let mut condition = Self {
            text: "started_at >= ? AND started_at < ?".into(),
            values: vec![selection.from.0.into(), selection.to.0.into()],
        };
        for (name, labels) in &selection.filters {
            let column = dimension(name);
            let places = vec!["?"; labels.len()].join(", ");
            let mut clause = format!("{column} IN ({places})");
            if labels.iter().any(String::is_empty) {
                clause += &format!(" OR {column} IS NULL");
            }
            condition.and(&clause, labels.iter().cloned());
        }
        for &required in &selection.having {
            condition.and(&format!("{} IS NOT NULL", metric(required)), []);
        }
        condition
    }

    pub fn and(&mut self, clause: &str, values: impl IntoIterator<Item = String>) {
        self.text += &format!(" AND ({clause})");
        self.values.extend(values.into_iter().map(Value::Text));
    }
}

/// An id, stored as its bytes.
pub(super) struct Blob<T>(pub T);

macro_rules! stored_as_blob {
    ($($id:ty: $integer:ty),*) => {$(
        impl ToSql for Blob<$id> {
            fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
                self.0.get().to_be_bytes().to_sql(place)
            }
        }

        impl FromSql for Blob<$id> {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                let number = <$integer>::from_be_bytes(FromSql::column_result(value)?);
                <$id>::new(number).map(Self).ok_or(FromSqlError::OutOfRange(0))
            }
        }
    )*};
}

stored_as_blob!(TurnId: u128, TraceId: u128, SpanId: u64);

/// A value that passes to and from SQLite as JSON text.
pub(super) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| Error::ToSqlConversionFailure(error.into()))?.to_sql(place)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

/// An outcome, stored as its name.
pub(super) struct Named(pub Outcome);

impl FromSql for Named {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Outcome::named(value.as_str()?).map(Self).ok_or(FromSqlError::InvalidType)
    }
}
