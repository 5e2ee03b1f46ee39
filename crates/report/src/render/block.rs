//! The parts of a document. Their text is raw: each format escapes it.

use tokenglass_analysis::{Bucket, PhaseShare};

use super::figures::{UNKNOWN, figure};
use crate::Kind;
use tokenglass_model::{Metric, Unit};

pub enum Block {
    Title(String),
    Heading(String),
    /// Heads the conclusion, which a terminal shows last and a page first.
    Conclusion(String),
    Facts(Vec<(&'static str, String)>),
    Remarks(Vec<(Tone, String)>),
    Table(Table),
    Phases(Phases),
    Histogram(Vec<Bucket>),
    /// Every round's wait, in the order that they ran. Only a page has room for it.
    Timeline(Metric, Vec<Point>),
    Footnote(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

pub struct Table {
    pub columns: Vec<(&'static str, Align)>,
    pub rows: Vec<(Option<Tone>, Vec<String>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub struct Phases {
    pub typical: Vec<PhaseShare>,
    /// Empty where it is withheld.
    pub slow: Vec<PhaseShare>,
}

pub struct Point {
    pub seq: i64,
    pub kind: Kind,
    /// None for a failed round.
    pub wait: Option<f64>,
}

impl Tone {
    pub fn word(self) -> &'static str {
        match self {
            Self::Good => "ok",
            Self::Doubtful => "warning",
            Self::Bad => "failed",
        }
    }
}

impl Phases {
    pub fn names(&self) -> impl Iterator<Item = Metric> {
        let is_known =
            |name: &Metric| self.typical.iter().chain(&self.slow).any(|p| p.name == *name);
        Metric::ALL.iter().copied().filter(is_known)
    }

    /// A phase's part of the typical wait, from 0 to 1.
    pub fn share(&self, name: Metric) -> Option<f64> {
        let total = total(&self.typical);
        value(&self.typical, name).filter(|_| total > 0.0).map(|value| value / total)
    }

    pub fn table(&self) -> Table {
        let row = |name: Metric| {
            let ms = |band| figure(value(band, name), Unit::Ms);
            let share = self
                .share(name)
                .map_or(UNKNOWN.to_owned(), |share| format!("{:.0}%", share * 100.0));
            (None, vec![name.to_string(), ms(&self.typical), ms(&self.slow), share])
        };
        let figures = ["typical, ms", "slow, ms", "of typical"].map(|title| (title, Align::Right));
        Table {
            columns: [&[("phase", Align::Left)], &figures[..]].concat(),
            rows: self.names().map(row).collect(),
        }
    }
}

pub fn total(band: &[PhaseShare]) -> f64 {
    band.iter().map(|phase| phase.value).sum()
}

fn value(band: &[PhaseShare], name: Metric) -> Option<f64> {
    band.iter().find(|phase| phase.name == name).map(|phase| phase.value)
}
