//! Decides what each turn means for a budget.

use std::collections::HashMap;

use tokenglass_model::{Dimension, Metric, MetricGroup, Outcome, SeenBy, Turn};

use crate::Budget;

/// Beside the budget's own metric and `waited`, all that grades and alerts read of a turn.
pub const DIMENSIONS_READ: [Dimension; 9] = [
    Dimension::App,
    Dimension::Kind,
    Dimension::Browser,
    Dimension::Witness,
    Dimension::Hidden,
    Dimension::ClockJump,
    Dimension::Source,
    Dimension::User,
    Dimension::Session,
];

/// What decides whether a metric gets measured at all.
const INSTRUMENTATION: [Dimension; 4] =
    [Dimension::App, Dimension::Kind, Dimension::Browser, Dimension::Witness];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grade {
    Within(f64),
    Beyond(f64),
    Failed,
    /// The person gave up after the limit had passed, and was still waiting.
    Abandoned,
}

#[derive(Debug, Clone, Copy)]
pub struct Graded<'a> {
    pub turn: &'a Turn,
    pub grade: Grade,
}

impl Graded<'_> {
    pub fn is_miss(&self) -> bool {
        !matches!(self.grade, Grade::Within(_))
    }
}

/// The turns that say something about `budget`, in their given order.
pub fn grade<'a>(budget: &Budget, turns: &'a [Turn]) -> Vec<Graded<'a>> {
    let reach = Reach::of(budget.metric, turns);
    let graded = |turn: &'a Turn| {
        let value = turn.metrics.get(&budget.metric).copied();
        let grade = match (turn.outcome, value) {
            (_, None) if !reach.includes(turn) => return None,
            (Outcome::Error | Outcome::Truncated, _) => Grade::Failed,
            (_, Some(value)) if budget.admits(value) => Grade::Within(value),
            (_, Some(value)) => Grade::Beyond(value),
            (_, None) if gave_up_after_limit(budget, turn) => Grade::Abandoned,
            (_, None) => return None,
        };
        Some(Graded { turn, grade })
    };
    turns.iter().filter_map(graded).collect()
}

fn gave_up_after_limit(budget: &Budget, turn: &Turn) -> bool {
    // A hidden tab paints nothing, however soon the reply came.
    let is_painted = matches!(budget.metric, Metric::TtftVisible | Metric::FirstFeedback);
    matches!(budget.metric.group(), MetricGroup::Wait | MetricGroup::VoiceWait)
        && budget.is_ceiling()
        && !(is_painted && is_flagged(turn, &Dimension::Hidden))
        && turn.metrics.get(&Metric::Waited).is_some_and(|&waited| !budget.admits(waited))
}

fn is_flagged(turn: &Turn, flag: &Dimension) -> bool {
    label(turn, flag) == Some("true")
}

fn label<'a>(turn: &'a Turn, dimension: &Dimension) -> Option<&'a str> {
    turn.dimensions.get(dimension).map(String::as_str)
}

/// Which turns could have had a metric. Where it is never measured, as long tasks are not in
/// Safari, counting the failures would count misses and no passes.
struct Reach<'a> {
    metric: Metric,
    /// For each of [`INSTRUMENTATION`], the labels of turns that ended well, and whether any of
    /// those has the metric.
    measured: [HashMap<Option<&'a str>, bool>; INSTRUMENTATION.len()],
}

impl<'a> Reach<'a> {
    fn of(metric: Metric, turns: &'a [Turn]) -> Self {
        let mut measured = INSTRUMENTATION.map(|_| HashMap::new());
        for turn in turns {
            let has_metric = turn.metrics.contains_key(&metric);
            let is_ordinary = turn.outcome == Outcome::Ok
                && !is_flagged(turn, &Dimension::Hidden)
                && !is_flagged(turn, &Dimension::ClockJump);
            if has_metric || is_ordinary {
                for (dimension, labels) in INSTRUMENTATION.iter().zip(&mut measured) {
                    *labels.entry(label(turn, dimension)).or_insert(false) |= has_metric;
                }
            }
        }
        Self { metric, measured }
    }

    fn includes(&self, turn: &'a Turn) -> bool {
        // A wait whose two halves did not join is two turns, and must not be counted twice.
        let is_other_half = matches!(
            (self.metric.seen_by(), label(turn, &Dimension::Witness)),
            (SeenBy::Client, Some("server")) | (SeenBy::Server, Some("client"))
        );
        let kinds = self.metric.kind().zip(label(turn, &Dimension::Kind));
        let is_of_other_kind = kinds.is_some_and(|(needed, own)| needed != own);
        !is_other_half
            && !is_of_other_kind
            && (INSTRUMENTATION.iter().zip(&self.measured))
                .all(|(dimension, labels)| labels.get(&label(turn, dimension)) != Some(&false))
    }
}
