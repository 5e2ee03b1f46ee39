//! Counts of turns by their labels and by where their values fall. They are all that histograms
//! and budgets need, however many turns there are.

use std::collections::BTreeMap;

use tokenglass_model::{Dimension, Metric, Turn};

use crate::Sum;
use crate::clause::label;

#[derive(Debug, Clone, PartialEq)]
pub struct CountQuery {
    pub dimensions: Vec<Dimension>,
    pub scales: Vec<Scale>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scale {
    pub metric: Metric,
    /// Taken off the metric. A turn then needs both to have a value.
    pub minus: Option<Metric>,
    /// Ascending.
    pub edges: Vec<f64>,
}

/// The turns that share their labels. Each is in exactly one cell of each scale.
#[derive(Debug, Clone, PartialEq)]
pub struct Counted {
    /// One for each of the query's dimensions.
    pub labels: Vec<Option<String>>,
    /// Those that hold a turn, ordered by scale and place.
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    /// An index into the query's scales.
    pub scale: usize,
    pub place: Place,
    pub turns: u64,
    /// Of the values, and so zero unless the place is a [`Place::Value`].
    pub sum: Sum,
}

/// The numbers count the edges that are at or below the figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Value(usize),
    /// A turn without a value is placed by how long it `waited`.
    Waited(usize),
    Neither,
}

impl Scale {
    pub fn new(metric: Metric, edges: impl Into<Vec<f64>>) -> Self {
        Self { metric, minus: None, edges: edges.into() }
    }

    #[inline]
    pub fn edges_up_to(&self, value: f64) -> usize {
        self.edges.partition_point(|&edge| edge <= value)
    }

    fn place(&self, turn: &Turn) -> (Place, Sum) {
        let figure = |metric| turn.metrics.get(&metric).copied();
        let value = figure(self.metric).zip(self.minus.map_or(Some(0.0), figure));
        match (value.map(|(value, less)| value - less), figure(Metric::Waited)) {
            (Some(value), _) => (Place::Value(self.edges_up_to(value)), Sum::of(value)),
            (None, Some(waited)) => (Place::Waited(self.edges_up_to(waited)), Sum::default()),
            (None, None) => (Place::Neither, Sum::default()),
        }
    }
}

impl CountQuery {
    /// What a store must answer, ordered by labels.
    pub fn answer(&self, turns: &[Turn]) -> Vec<Counted> {
        let mut groups: BTreeMap<Vec<Option<String>>, BTreeMap<_, Cell>> = BTreeMap::new();
        for turn in turns {
            let labels = self.dimensions.iter().map(|name| label(turn, name).map(String::from));
            let cells = groups.entry(labels.collect()).or_default();
            for (scale, (place, sum)) in self.scales.iter().map(|it| it.place(turn)).enumerate() {
                let empty = Cell { scale, place, turns: 0, sum: Sum::default() };
                let cell = cells.entry((scale, place)).or_insert(empty);
                cell.turns += 1;
                cell.sum += sum;
            }
        }
        (groups.into_iter())
            .map(|(labels, cells)| Counted { labels, cells: cells.into_values().collect() })
            .collect()
    }
}

/// The cells of one scale that hold values, each with the number of edges at or below them.
pub fn valued(groups: &[Counted], scale: usize) -> impl Iterator<Item = (usize, &Cell)> {
    groups.iter().flat_map(|group| &group.cells).filter_map(move |cell| match cell.place {
        Place::Value(bucket) if cell.scale == scale => Some((bucket, cell)),
        _ => None,
    })
}
