//! Finds the one or two labels that best tell the turns that were hit from the others.

use tokenglass_model::Dimension::{self, *};

use super::cases::{Case, Cases, Tally};
use crate::Labels;
use crate::diagnosis::chance::is_significant;

/// Where two say the same, the earlier is named. Those that only restate a symptom are left out,
/// and a release counts as a time.
pub(in crate::diagnosis) const SEGMENTS: &[Dimension] = &[
    App,
    Environment,
    Region,
    Provider,
    Model,
    AsrModel,
    TtsModel,
    Instance,
    Feature,
    Device,
    Os,
    Browser,
    Network,
    Framework,
    Transport,
    Protocol,
    PushToTalk,
    FirstTurn,
    Connection,
    Dialect,
    Gpu,
    Memory,
    User,
];

/// Pairs are sought among the turns of this many of the best single labels.
const FIRSTS_OF_PAIRS: usize = 6;
/// A later dimension must beat an earlier one by this factor.
const MARGIN: f64 = 1.03;

#[derive(Clone, Copy)]
pub(in crate::diagnosis) struct Label<'a> {
    pub column: &'a Labels,
    pub code: u32,
}

impl Label<'_> {
    pub fn contains(&self, row: usize) -> bool {
        self.column.code(row) == self.code
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub label: Label<'a>,
    pub inside: Tally,
    pub surprise: f64,
}

/// A bystander loses to the label that it merely goes along with, which fits the hits better. A
/// second label is added only where it is significant given the best single one.
pub(super) fn who<'a>(cases: &Cases<'a>) -> Vec<Label<'a>> {
    let built_in = SEGMENTS.iter().filter_map(|dimension| cases.table.column(dimension));
    let tags = cases.table.columns().filter(|column| column.dimension.is_tag());
    let columns: Vec<&Labels> = built_in.chain(tags).collect();
    let shared = || columns.iter().copied().filter(|column| column.dimension != User);
    let comparisons = shared().map(Labels::code_count).sum::<usize>() as f64;

    let mut singles: Vec<Candidate> =
        shared().filter_map(|column| best_label(cases, &cases.all, column)).collect();
    let single = preferred(singles.iter().copied(), |own| own.surprise);
    singles.sort_by(|a, b| b.surprise.total_cmp(&a.surprise));
    let pairs = singles.iter().take(FIRSTS_OF_PAIRS).filter_map(|first| {
        let inside: Vec<Case> =
            cases.all.iter().copied().filter(|case| first.label.contains(case.row)).collect();
        let seconds = shared().filter_map(|column| best_label(cases, &inside, column));
        let narrowing = seconds.filter(|second| cases.stands_out(second.inside, first.inside));
        Some((first.label, preferred(narrowing, |own| own.surprise)?))
    });
    let pair = preferred(pairs, |(_, second)| second.surprise).filter(|(_, second)| {
        let gain = second.surprise - single.map_or(0.0, |single| single.surprise);
        is_significant(second.surprise, comparisons * comparisons)
            && gain >= (comparisons * FIRSTS_OF_PAIRS as f64).ln()
            && cases.stands_out(second.inside, cases.total)
    });
    let single = single.filter(|single| {
        is_significant(single.surprise, comparisons) && cases.stands_out(single.inside, cases.total)
    });
    match (one_person(cases), pair, single) {
        (Some(person), ..) => vec![person],
        (_, Some((first, second)), _) => vec![first, second.label],
        (_, _, single) => single.map(|single| single.label).into_iter().collect(),
    }
}

/// The person who has most of the hits, and far more than their share.
fn one_person<'a>(cases: &Cases<'a>) -> Option<Label<'a>> {
    let column = cases.table.column(&User)?;
    let best = best_label(cases, &cases.all, column)?;
    let is_alone = best.inside.hits * 4.0 > cases.total.hits * 3.0
        && is_significant(best.surprise * cases.clustering, column.code_count() as f64)
        && cases.stands_out(best.inside, cases.total);
    is_alone.then_some(best.label)
}

/// The value of `column` whose turns among `among` are the most surprising within all cases.
pub(super) fn best_label<'a>(
    cases: &Cases,
    among: &[Case],
    column: &'a Labels,
) -> Option<Candidate<'a>> {
    let mut tallies = vec![Tally::default(); column.code_count()];
    for case in among {
        tallies[column.code(case.row) as usize].add(case);
    }
    let candidates =
        (0..).zip(tallies).filter(|&(code, _)| code != Labels::NONE).map(|(code, inside)| {
            Candidate { label: Label { column, code }, inside, surprise: cases.surprise(inside) }
        });
    candidates.filter(|own| own.surprise > 0.0).max_by(|a, b| a.surprise.total_cmp(&b.surprise))
}

fn preferred<T>(options: impl Iterator<Item = T>, merit: impl Fn(&T) -> f64) -> Option<T> {
    options.reduce(|kept, next| if merit(&next) > MARGIN * merit(&kept) { next } else { kept })
}
