//! The turns that a search for a pattern works on: a sample of those hit, and one of the others.

use std::collections::HashMap;

use crate::diagnosis::chance::divergence;
use crate::diagnosis::sample::evenly;
use crate::{Labels, Table};

const MOST_HITS: usize = 3000;
const MOST_OTHERS: usize = 12_000;
/// A pattern needs this many hits.
pub(in crate::diagnosis) const FEWEST_HITS: f64 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub row: usize,
    pub is_hit: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub hits: f64,
    pub others: f64,
}

impl Tally {
    pub fn add(&mut self, case: &Case) {
        *(if case.is_hit { &mut self.hits } else { &mut self.others }) += 1.0;
    }

    pub fn of<'c>(cases: impl IntoIterator<Item = &'c Case>) -> Self {
        let mut tally = Self::default();
        cases.into_iter().for_each(|case| tally.add(case));
        tally
    }

    pub fn count(self) -> f64 {
        self.hits + self.others
    }

    pub fn less(self, part: Self) -> Self {
        Self { hits: self.hits - part.hits, others: self.others - part.others }
    }
}

pub(in crate::diagnosis) struct Cases<'a> {
    pub(super) table: &'a Table,
    /// In order of time.
    pub(super) all: Vec<Case>,
    pub(super) total: Tally,
    /// One person's slow turns are not independent. This many count as one.
    pub clustering: f64,
    /// The turns that one sampled hit, and one sampled other, stand for.
    weights: Tally,
    /// How many times as often a pattern's turns must be hit as the rest.
    least_lift: f64,
}

impl<'a> Cases<'a> {
    pub fn new(table: &'a Table, hits: &[usize], others: &[usize], least_lift: f64) -> Self {
        let mut all: Vec<Case> = (evenly(hits, MOST_HITS).map(|row| Case { row, is_hit: true }))
            .chain(evenly(others, MOST_OTHERS).map(|row| Case { row, is_hit: false }))
            .collect();
        all.sort_by_key(|case| case.row);
        let weight = |rows: &[usize], most| (rows.len() as f64 / most as f64).max(1.0);
        let weights = Tally { hits: weight(hits, MOST_HITS), others: weight(others, MOST_OTHERS) };
        Self::of(table, all, weights, least_lift)
    }

    fn of(table: &'a Table, all: Vec<Case>, weights: Tally, least_lift: f64) -> Self {
        let total = Tally::of(&all);
        let people = table.people();
        let clustering = people.map_or(1.0, |people| clustering(&all, total, people));
        Self { table, all, total, clustering, weights, least_lift }
    }

    pub(super) fn within(&self, contains: impl Fn(usize) -> bool) -> Self {
        let all = self.all.iter().copied().filter(|case| contains(case.row)).collect();
        Self::of(self.table, all, self.weights, self.least_lift)
    }

    pub(super) fn time(&self, case: &Case) -> i64 {
        self.table.started_at(case.row).0
    }

    /// The surprise of the hits gathering in `inside` as they do: half the G statistic.
    pub(super) fn surprise(&self, inside: Tally) -> f64 {
        let outside = self.total.less(inside);
        let share = self.total.hits / self.total.count();
        if inside.hits < FEWEST_HITS || inside.hits <= share * inside.count() {
            return 0.0;
        }
        let of = |tally: Tally| divergence(tally.hits, tally.count(), share);
        (of(inside) + of(outside)) / self.clustering
    }

    /// Whether `inside` is hit far more often than the rest of `whole`.
    pub(super) fn stands_out(&self, inside: Tally, whole: Tally) -> bool {
        let rate = |tally: Tally| {
            let hits = tally.hits * self.weights.hits;
            hits / (hits + tally.others * self.weights.others)
        };
        rate(inside) >= self.least_lift * rate(whole.less(inside))
    }
}

/// The design effect: one, and the other hits of a hit's person beyond what chance would give.
fn clustering(cases: &[Case], total: Tally, people: &Labels) -> f64 {
    let mut by_person: HashMap<u32, Tally> = HashMap::new();
    for case in cases.iter().filter(|case| people.code(case.row) != Labels::NONE) {
        by_person.entry(people.code(case.row)).or_default().add(case);
    }
    let pairs = |count: f64| count * (count - 1.0);
    let seen: f64 = by_person.values().map(|own| pairs(own.hits)).sum();
    let possible: f64 = by_person.values().map(|own| pairs(own.count())).sum();
    let due = possible * pairs(total.hits) / pairs(total.count()).max(1.0);
    1.0 + (seen - due).max(0.0) / total.hits.max(1.0)
}
