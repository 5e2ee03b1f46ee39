//! Decides what each turn means for a budget.

use std::collections::BTreeMap;
use std::ops::Range;

use tokenglass_model::{Dimension, Metric, MetricGroup, Outcome, SeenBy, Turn};

use super::Scope;
use crate::clause::label;
use crate::{Budget, Clause};

/// What decides whether a metric gets measured at all.
const INSTRUMENTATION: [Dimension; 4] =
    [Dimension::App, Dimension::Kind, Dimension::Browser, Dimension::Witness];

const FAILURES: [Outcome; 2] = [Outcome::Error, Outcome::Truncated];

/// The outcomes of turns whose own value stands.
pub const RANKED_OUTCOMES: [Outcome; 3] = [Outcome::Ok, Outcome::Cancelled, Outcome::Interrupted];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grade {
    Within,
    Beyond,
    Failed,
    /// The person gave up after the limit had passed, and was still waiting.
    Abandoned,
}

/// The turns that say something about a budget.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub turns: usize,
    /// Failed and abandoned turns included.
    pub misses: usize,
    pub failed: usize,
    pub abandoned: usize,
}

impl FromIterator<(Grade, usize)> for Tally {
    fn from_iter<I: IntoIterator<Item = (Grade, usize)>>(grades: I) -> Self {
        let mut tally = Self::default();
        for (grade, turns) in grades {
            tally.turns += turns;
            tally.misses += if grade == Grade::Within { 0 } else { turns };
            tally.failed += if grade == Grade::Failed { turns } else { 0 };
            tally.abandoned += if grade == Grade::Abandoned { turns } else { 0 };
        }
        tally
    }
}

/// What earns each grade. No turn passes two clauses, and one that passes none does not count.
#[derive(Debug)]
pub struct Rubric(Vec<(Grade, Clause)>);

impl Rubric {
    /// `turns` show where the metric gets measured.
    pub fn new<'a>(budget: &Budget, turns: impl Iterator<Item = &'a Turn>) -> Self {
        let metric = budget.metric;
        let (good, bad) = budget.good_and_bad();
        let measured = |outcomes: &[Outcome], range: Range<f64>| Clause {
            filters: Scope::from([ending_as(outcomes)]),
            lacking: None,
            within: Some((metric, range)),
        };
        let reach = reach(metric, turns);
        let unmeasured = |outcomes: &[Outcome], within| Clause {
            filters: reach.clone().into_iter().chain([ending_as(outcomes)]).collect(),
            lacking: Some(metric),
            within,
        };
        let mut clauses = vec![
            (Grade::Within, measured(&RANKED_OUTCOMES, good)),
            (Grade::Beyond, measured(&RANKED_OUTCOMES, bad.clone())),
            (Grade::Failed, measured(&FAILURES, f64::NEG_INFINITY..f64::INFINITY)),
            (Grade::Failed, unmeasured(&FAILURES, None)),
        ];
        if matches!(metric.group(), MetricGroup::Wait | MetricGroup::VoiceWait)
            && budget.is_ceiling()
        {
            let mut gave_up = unmeasured(&RANKED_OUTCOMES, Some((Metric::Waited, bad)));
            // A hidden tab paints nothing, however soon the reply came.
            if matches!(metric, Metric::TtftVisible | Metric::FirstFeedback) {
                gave_up.filters.insert(Dimension::Hidden, vec![String::new(), "false".into()]);
            }
            clauses.push((Grade::Abandoned, gave_up));
        }
        Self(clauses)
    }

    pub fn grade(&self, turn: &Turn) -> Option<Grade> {
        self.0.iter().find(|(_, clause)| clause.admits(turn)).map(|(grade, _)| *grade)
    }

    /// A turn that passes any of these has one of the `wanted` grades.
    pub fn clauses(&self, wanted: impl Fn(Grade) -> bool) -> Vec<Clause> {
        self.0.iter().filter(|(grade, _)| wanted(*grade)).map(|(_, it)| it.clone()).collect()
    }
}

fn ending_as(outcomes: &[Outcome]) -> (Dimension, Vec<String>) {
    (Dimension::Outcome, outcomes.iter().map(|outcome| outcome.name().into()).collect())
}

/// Which turns could have had a metric. Where it is never measured, as long tasks are not in
/// Safari, counting the failures would count misses and no passes.
fn reach<'a>(metric: Metric, turns: impl Iterator<Item = &'a Turn>) -> Scope {
    // For each label: whether any turn has the metric. It is unknown until one has, or ends well.
    let mut measured = INSTRUMENTATION.map(|_| BTreeMap::<&str, Option<bool>>::new());
    for turn in turns {
        let is_flagged = |flag| label(turn, &flag) == Some("true");
        let has_metric = turn.metrics.contains_key(&metric);
        let is_ordinary = turn.outcome == Outcome::Ok
            && !is_flagged(Dimension::Hidden)
            && !is_flagged(Dimension::ClockJump);
        for (dimension, labels) in INSTRUMENTATION.iter().zip(&mut measured) {
            let known = labels.entry(label(turn, dimension).unwrap_or_default()).or_default();
            *known = (*known).max((has_metric || is_ordinary).then_some(has_metric));
        }
    }
    let narrowed = |(dimension, labels): (Dimension, BTreeMap<&str, Option<bool>>)| {
        let reached: Vec<String> = (labels.iter())
            .filter(|&(label, known)| {
                *known != Some(false) && could_have(metric, &dimension, label)
            })
            .map(|(&label, _)| label.into())
            .collect();
        (reached.len() < labels.len()).then_some((dimension, reached))
    };
    INSTRUMENTATION.into_iter().zip(measured).filter_map(narrowed).collect()
}

fn could_have(metric: Metric, dimension: &Dimension, label: &str) -> bool {
    match dimension {
        // A wait whose two halves did not join is two turns, and must not be counted twice.
        Dimension::Witness => !matches!(
            (metric.seen_by(), label),
            (SeenBy::Client, "server") | (SeenBy::Server, "client")
        ),
        Dimension::Kind => label.is_empty() || metric.kind().is_none_or(|needed| needed == label),
        _ => true,
    }
}
