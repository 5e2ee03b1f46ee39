//! Turns a selection into SQL.
//!
//! Only names from the catalogue are written into a statement. All that a user typed is bound.

use std::collections::{BTreeMap, BTreeSet};

use clickhouse::query::Query;
use serde_json::Value;
use tokenglass_model::{Dimension, Metric};

use super::engine::Engine;
use crate::Selection;

/// Null where a turn lacks it.
pub(super) fn figure(metric: Metric) -> String {
    format!("`{metric}`")
}

/// As [`tokenglass_analysis::Sum`] adds, so that the order of the rows does not matter.
pub(super) fn sum(value: &str) -> String {
    format!("sum(toInt128(toInt64(ifNull({value}, 0) * 1e9 + 0.5)))")
}

pub(super) fn joined(parts: impl IntoIterator<Item = String>, between: &str) -> String {
    Vec::from_iter(parts).join(between)
}

/// Makes the parts of one statement, and keeps their parameters.
#[derive(Default)]
pub(super) struct Sql {
    values: Vec<Value>,
}

impl Sql {
    /// `kind` is the value's type in ClickHouse.
    pub fn bind(&mut self, kind: &str, value: impl Into<Value>) -> String {
        self.values.push(value.into());
        format!("{{p{}:{kind}}}", self.values.len())
    }

    /// The engine's reading of a decimal can be off in the last bit.
    pub fn exactly(&mut self, value: f64) -> String {
        format!("reinterpretAsFloat64({})", self.bind("UInt64", value.to_bits()))
    }

    /// For `roundDown`, which then finds an edge at or below any value.
    pub fn grid(&mut self, edges: impl Iterator<Item = f64>) -> String {
        let bits = BTreeSet::from_iter(edges.chain([f64::NEG_INFINITY]).map(f64::to_bits));
        format!("[{}]", joined(bits.into_iter().map(|it| self.exactly(f64::from_bits(it))), ", "))
    }

    pub fn query(&self, engine: &Engine, statement: &str) -> Query {
        let values = self.values.iter().zip(1..);
        values.fold(engine.query(statement), |query, (it, n)| query.param(&format!("p{n}"), it))
    }

    /// Empty where a turn lacks it.
    pub fn label(&mut self, dimension: &Dimension) -> String {
        match dimension {
            Dimension::Tag(name) => format!("tags[{}]", self.bind("String", name.as_str())),
            _ => format!("`{dimension}`"),
        }
    }

    /// A FROM and a WHERE clause. FINAL leaves one row of each turn before anything is filtered.
    pub fn selected(&mut self, selection: &Selection) -> String {
        let (range, passes) =
            (self.range("started_at", selection), self.filters(&selection.filters));
        let having = selection.having.iter().map(|&it| format!(" AND {} IS NOT NULL", figure(it)));
        format!("FROM turns FINAL WHERE NOT is_gone AND {range} AND {passes}{}", joined(having, ""))
    }

    pub fn range(&mut self, time: &str, selection: &Selection) -> String {
        let (from, to) = (self.bind("Int64", selection.from.0), self.bind("Int64", selection.to.0));
        format!("{time} >= {from} AND {time} < {to}")
    }

    pub fn filters(&mut self, filters: &BTreeMap<Dimension, Vec<String>>) -> String {
        let mut clauses = vec!["true".to_owned()];
        for (dimension, labels) in filters {
            let (label, allowed) = (self.label(dimension), self.bind("Array(String)", &labels[..]));
            clauses.push(format!("{label} IN {allowed}"));
        }
        clauses.join(" AND ")
    }
}
