//! Finds when hits happen: since a moment or a release, daily, or with a period.

use tokenglass_model::{Dimension, Timestamp};

use super::cases::{Cases, Tally};
use super::period::{self, FEWEST_ROUNDS};
use super::who::{Label, best_label};
use super::window::{Cycle, Recurrence, densest, recurring};
use crate::diagnosis::chance::is_significant;
use crate::{Labels, Table};

pub(in crate::diagnosis) const DAY_MS: f64 = 86_400_000.0;
/// A cycle that is on for more of its period than this is no incident that recurs.
const LONGEST_DUTY: f64 = 0.5;
/// An incident is over only if its having gone on would be this surprising.
const ENDED_SURPRISE: f64 = 7.0;
/// An incident began with a release if the release's turns began this near to its first hit.
const NEAR_CASES: usize = 10;
/// A release is gone once this many of its turns were due, and none came.
const GONE_CASES: f64 = 20.0;

#[derive(Clone, Copy)]
pub(in crate::diagnosis) enum Timing<'a> {
    Since {
        at: Timestamp,
        until: Option<Timestamp>,
        release: Option<Label<'a>>,
    },
    /// Only the turns of one release, which may run beside others.
    Release {
        at: Timestamp,
        until: Option<Timestamp>,
        release: Label<'a>,
    },
    Daily(Cycle),
    Periodic(Cycle),
}

impl Timing<'_> {
    pub fn contains(&self, table: &Table, row: usize) -> bool {
        let time = table.started_at(row);
        match self {
            Self::Since { at, until, .. } => *at <= time && until.is_none_or(|until| time <= until),
            Self::Release { release, .. } => release.contains(row),
            Self::Daily(cycle) | Self::Periodic(cycle) => cycle.contains(time.0),
        }
    }
}

struct Candidate<'a> {
    timing: Timing<'a>,
    inside: Tally,
    surprise: f64,
    comparisons: f64,
}

pub(super) fn when<'a>(cases: &Cases<'a>) -> Option<Timing<'a>> {
    best(cases, [since(cases), release(cases), daily(cases), periodic(cases)])
}

pub(in crate::diagnosis) fn period_of(cases: &Cases) -> Option<Cycle> {
    match best(cases, [periodic(cases)])? {
        Timing::Periodic(cycle) => Some(cycle),
        _ => None,
    }
}

/// A description that had more ways to fit must fit that much better.
fn best<'a>(
    cases: &Cases,
    candidates: impl IntoIterator<Item = Option<Candidate<'a>>>,
) -> Option<Timing<'a>> {
    let merit = |own: &Candidate| own.surprise - own.comparisons.ln();
    (candidates.into_iter().flatten())
        .filter(|own| is_significant(own.surprise, own.comparisons))
        .filter(|own| cases.stands_out(own.inside, cases.total))
        .max_by(|a, b| merit(a).total_cmp(&merit(b)))
        .map(|own| own.timing)
}

/// A window runs from one hit to another.
fn windows(cases: &Cases) -> f64 {
    cases.total.hits.powi(2)
}

fn since<'a>(cases: &Cases<'a>) -> Option<Candidate<'a>> {
    let window = densest(cases, &cases.all)?;
    let (first, last) = (window.places.start, window.places.end - 1);
    let time = |place: usize| Timestamp(cases.time(&cases.all[place]));
    let to_the_end = cases.surprise(Tally::of(&cases.all[first..]));
    let until = (window.surprise - to_the_end >= ENDED_SURPRISE).then(|| time(last));

    let release = cases.table.column(&Dimension::Release).and_then(|column| {
        let near = first.saturating_sub(NEAR_CASES)..(first + NEAR_CASES).min(last);
        let label = Label { column, code: column.code(cases.all[near.end].row) };
        let began = cases.all.iter().position(|case| label.contains(case.row))?;
        (label.code != Labels::NONE && began > 0 && near.contains(&began)).then_some(label)
    });
    Some(Candidate {
        timing: Timing::Since { at: time(first), until, release },
        inside: window.inside,
        surprise: window.surprise,
        comparisons: windows(cases),
    })
}

fn release<'a>(cases: &Cases<'a>) -> Option<Candidate<'a>> {
    let column = cases.table.column(&Dimension::Release)?;
    let best = best_label(cases, &cases.all, column)?;
    let first = cases.all.iter().find(|case| best.label.contains(case.row))?;
    let after = cases.all.iter().rev().position(|case| best.label.contains(case.row))?;
    let is_withdrawn = after as f64 * best.inside.count() / cases.total.count() >= GONE_CASES;
    let until =
        is_withdrawn.then(|| Timestamp(cases.time(&cases.all[cases.all.len() - 1 - after])));
    Some(Candidate {
        timing: Timing::Release { at: Timestamp(cases.time(first)), until, release: best.label },
        inside: best.inside,
        surprise: best.surprise,
        comparisons: column.code_count() as f64,
    })
}

fn daily<'a>(cases: &Cases) -> Option<Candidate<'a>> {
    let Recurrence { cycle, window, rounds } = recurring(cases, DAY_MS)?;
    (rounds >= 2 && cycle.length <= LONGEST_DUTY * DAY_MS).then(|| Candidate {
        timing: Timing::Daily(cycle),
        inside: window.inside,
        surprise: window.surprise,
        comparisons: windows(cases),
    })
}

fn periodic<'a>(cases: &Cases) -> Option<Candidate<'a>> {
    let hits = cases.all.iter().filter(|case| case.is_hit);
    let times: Vec<i64> = hits.map(|case| cases.time(case)).collect();
    if times.len() < FEWEST_ROUNDS {
        return None;
    }
    let (periods, tried) = period::candidates(&times);
    let Recurrence { cycle, window, rounds } = (periods.into_iter())
        .filter(|&period| (period / DAY_MS - 1.0).abs() > 0.05)
        .filter_map(|period| recurring(cases, period))
        .max_by(|a, b| a.window.surprise.total_cmp(&b.window.surprise))?;
    // Any few bursts fit some period, so the hits of one round count as one.
    let by_rounds = window.surprise * rounds as f64 / window.inside.hits;
    let comparisons = tried * windows(cases);
    let is_regular = rounds >= FEWEST_ROUNDS
        && cycle.length <= LONGEST_DUTY * cycle.period
        && is_significant(by_rounds, tried);
    is_regular.then_some(Candidate {
        timing: Timing::Periodic(cycle),
        inside: window.inside,
        surprise: window.surprise,
        comparisons,
    })
}
