//! Many turns as compact columns: four bytes for a figure, and a dictionary code for a label.

use std::collections::HashMap;

use tokenglass_model::{Dimension, Metric, Timestamp, Turn, TurnId};

/// Rows are in order of time. A column takes no room until a turn has a value for it.
#[derive(Debug, Clone)]
pub struct Table {
    ids: Vec<TurnId>,
    started_at: Vec<Timestamp>,
    /// By metric. NaN, or a column that ends early, means unknown.
    figures: Vec<Vec<f32>>,
    labels: Vec<Labels>,
    /// The turns that the rows stand for, which are more where they are a sample.
    pub selected: u64,
}

/// One dimension's column.
#[derive(Debug, Clone)]
pub struct Labels {
    pub dimension: Dimension,
    codes: Vec<u32>,
    texts: Vec<String>,
    known: HashMap<String, u32>,
}

impl Table {
    pub fn new(dimensions: impl IntoIterator<Item = Dimension>) -> Self {
        let column = |dimension| Labels {
            dimension,
            codes: Vec::new(),
            texts: vec![String::new()],
            known: HashMap::new(),
        };
        Self {
            ids: Vec::new(),
            started_at: Vec::new(),
            figures: vec![Vec::new(); Metric::ALL.len()],
            labels: dimensions.into_iter().map(column).collect(),
            selected: 0,
        }
    }

    /// Adds a row without values. No earlier row may have started later.
    pub fn push(&mut self, id: TurnId, started_at: Timestamp) -> usize {
        self.ids.push(id);
        self.started_at.push(started_at);
        self.selected += 1;
        self.len() - 1
    }

    pub fn set_figure(&mut self, row: usize, metric: Metric, value: f64) {
        set(&mut self.figures[metric as usize], row, value as f32, f32::NAN);
    }

    /// Sets a whole column.
    pub fn set_figures(&mut self, metric: Metric, values: impl Iterator<Item = Option<f64>>) {
        self.figures[metric as usize] =
            values.map(|it| it.map_or(f32::NAN, |it| it as f32)).collect();
    }

    /// `column` is the dimension's place among those that the table was made with. Returns the
    /// label's code.
    pub fn set_label(&mut self, row: usize, column: usize, text: &str) -> u32 {
        let Labels { codes, texts, known, .. } = &mut self.labels[column];
        let code = known.get(text).copied().unwrap_or_else(|| {
            known.insert(text.into(), texts.len() as u32);
            texts.push(text.into());
            texts.len() as u32 - 1
        });
        set(codes, row, code, Labels::NONE);
        code
    }

    /// As [`Self::set_label`], for a label whose code is known.
    pub fn set_code(&mut self, row: usize, column: usize, code: u32) {
        set(&mut self.labels[column].codes, row, code, Labels::NONE);
    }

    /// Puts `turn` in its place in time, over any row that it has already, and returns that row.
    pub fn insert(&mut self, turn: &Turn) -> usize {
        let row = self.row_of(turn).unwrap_or_else(|| {
            let row = self.started_at.partition_point(|&at| at <= turn.started_at);
            self.ids.insert(row, turn.id);
            self.started_at.insert(row, turn.started_at);
            self.selected += 1;
            for column in self.figures.iter_mut().filter(|column| column.len() > row) {
                column.insert(row, f32::NAN);
            }
            for column in self.labels.iter_mut().filter(|column| column.codes.len() > row) {
                column.codes.insert(row, Labels::NONE);
            }
            row
        });
        for (&metric, &value) in &turn.metrics {
            self.set_figure(row, metric, value);
        }
        for column in 0..self.labels.len() {
            if let Some(text) = turn.dimensions.get(&self.labels[column].dimension) {
                self.set_label(row, column, text);
            }
        }
        row
    }

    pub fn row_of(&self, turn: &Turn) -> Option<usize> {
        let first = self.started_at.partition_point(|&at| at < turn.started_at);
        (first..self.len())
            .take_while(|&row| self.started_at[row] == turn.started_at)
            .find(|&row| self.ids[row] == turn.id)
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn id(&self, row: usize) -> TurnId {
        self.ids[row]
    }

    pub fn started_at(&self, row: usize) -> Timestamp {
        self.started_at[row]
    }

    pub fn figure(&self, row: usize, metric: Metric) -> Option<f64> {
        let value = *self.figures[metric as usize].get(row)?;
        (!value.is_nan()).then_some(f64::from(value))
    }

    pub fn label(&self, row: usize, dimension: &Dimension) -> Option<&str> {
        let column = self.column(dimension)?;
        Some(column.code(row)).filter(|&code| code != Labels::NONE).map(|code| column.text(code))
    }

    /// Absent where no turn has the dimension.
    pub fn column(&self, dimension: &Dimension) -> Option<&Labels> {
        self.columns().find(|column| column.dimension == *dimension)
    }

    /// Users, or sessions where the app names none.
    pub fn people(&self) -> Option<&Labels> {
        self.column(&Dimension::User).or_else(|| self.column(&Dimension::Session))
    }

    pub fn columns(&self) -> impl Iterator<Item = &Labels> {
        self.labels.iter().filter(|column| !column.codes.is_empty())
    }
}

impl Labels {
    /// The code of a turn that lacks the dimension.
    pub const NONE: u32 = 0;

    pub fn code(&self, row: usize) -> u32 {
        self.codes.get(row).copied().unwrap_or(Self::NONE)
    }

    pub fn text(&self, code: u32) -> &str {
        &self.texts[code as usize]
    }

    /// Every code is below this.
    pub fn code_count(&self) -> usize {
        self.texts.len()
    }
}

fn set<T: Copy>(column: &mut Vec<T>, row: usize, value: T, unknown: T) {
    if column.len() == row {
        return column.push(value);
    }
    if column.len() < row {
        column.resize(row + 1, unknown);
    }
    column[row] = value;
}
