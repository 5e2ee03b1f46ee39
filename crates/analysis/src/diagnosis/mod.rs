//! Says why turns are slow: a verdict for one, and findings across many.
//!
//! The judge charges each turn's excess over its peers to a rule. A cause's charges are then
//! searched for who is hit and when, and become a finding unless they are ordinary spread.

mod cause;
mod chance;
mod clockwork;
mod coincidence;
mod finding;
mod incident;
mod judge;
mod parts;
mod pattern;
mod rule;
mod sample;
mod spread;
mod verdict;
mod wording;

use std::collections::BTreeMap;

use serde::Serialize;
use tokenglass_model::{Dimension, Metric, Outcome};
use utoipa::ToSchema;

use crate::Table;
pub use cause::Cause;
pub use finding::{Finding, Users, When};
use judge::{Against, Charge, Judge};
pub use parts::{NotDiagnosable, Subject};
pub use rule::Rule;
pub use verdict::{Support, TurnVerdict, metrics_for_verdicts, verdicts};
pub use wording::figure as format_figure;

/// A finding with less of the slow time than this is left out.
const LEAST_SHARE: f64 = 0.02;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Diagnosis {
    pub metric: Metric,
    /// The turns that were read and have the metric.
    pub turns: usize,
    /// Those with a part beyond its ordinary spread.
    pub slow_turns: usize,
    /// Turns that were read, and failed or were abandoned before they had the metric.
    pub unfinished: usize,
    /// The share of the selected turns that was read. Below 1, they are an even sample.
    pub sampled: f64,
    /// Null below 100 turns. For a frame rate it is the lowest hundredth's edge.
    pub p99: Option<f64>,
    /// Largest share first. What their shares leave is ordinary spread.
    pub findings: Vec<Finding>,
}

/// The dimensions that a table needs, besides the apps' own tags.
pub fn dimensions_for_diagnosis() -> Vec<Dimension> {
    use Dimension::*;
    [pattern::SEGMENTS, &[Kind, Release, Session, ServerBasis, ColdStart, Status, Outcome]].concat()
}

pub fn diagnose(table: &Table, subject: &Subject) -> Diagnosis {
    let judge = Judge::new(table, subject);
    let mut charges: Vec<Charge> =
        judge.rows.iter().flat_map(|&row| judge.charges(row, Against::Peers)).collect();
    let slow_turns = charges.chunk_by(|a, b| a.row == b.row).count();
    let all_excess = incident::excess(&charges);
    clockwork::gather(&judge, &mut charges, incident::LEAST_LIFT);
    if subject.counts_splits() || charges.iter().any(|charge| charge.rule == Rule::Split) {
        charges.extend(splits(table));
        charges.sort_by_key(|charge| charge.row);
    }

    // What is unexplained in different ways is not one thing.
    let mut by_cause: BTreeMap<(Cause, Option<Rule>), Vec<Charge>> = BTreeMap::new();
    for charge in charges {
        let cause = charge.rule.cause();
        let key = (cause, (cause == Cause::Unexplained).then_some(charge.rule));
        by_cause.entry(key).or_default().push(charge);
    }
    let mut findings = Vec::new();
    // Queueing is the first cause, so it comes before the misses that it reclaims.
    while let Some(((cause, _), charges)) = by_cause.pop_first() {
        for mut incident in incident::incidents(&judge, charges, LEAST_SHARE * all_excess) {
            if cause == Cause::Queueing
                && let Some(misses) = by_cause.get_mut(&(Cause::CacheMiss, None))
            {
                coincidence::reclaim(table, &mut incident, misses);
            }
            findings.push(Finding::of(&judge, &incident, all_excess));
        }
    }
    findings.sort_by(|a, b| b.share.total_cmp(&a.share));

    Diagnosis {
        metric: subject.metric,
        turns: judge.rows.len(),
        slow_turns,
        unfinished: unfinished(table, subject.metric),
        sampled: if table.is_empty() { 1.0 } else { table.len() as f64 / table.selected as f64 },
        p99: finding::p99(&judge, &[]),
        findings,
    }
}

/// An utterance that was cut in two counts even where the reply was quick, or never came.
fn splits(table: &Table) -> impl Iterator<Item = Charge> {
    let part = Metric::VadSplitRate;
    (0..table.len())
        .filter(move |&row| table.figure(row, part).is_some_and(|rate| rate > 0.0))
        .map(move |row| Charge { row, rule: Rule::Split, part, size: 1.0, usual: 0.0, excess: 0.0 })
}

fn unfinished(table: &Table, metric: Metric) -> usize {
    let could_have =
        |row| metric.kind().is_none_or(|kind| table.label(row, &Dimension::Kind) == Some(kind));
    let without =
        (0..table.len()).filter(|&row| table.figure(row, metric).is_none() && could_have(row));
    let outcomes = without.filter_map(|row| table.label(row, &Dimension::Outcome));
    outcomes.filter(|&outcome| outcome != Outcome::Ok.name()).count()
}
