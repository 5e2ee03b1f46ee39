//! Why one turn was slow.

use serde::Serialize;
use tokenglass_model::Metric::{self, *};
use tokenglass_model::{Dimension, Turn};
use utoipa::ToSchema;

use super::incident::{excess, lead};
use super::judge::{Against, Charge, Judge};
use super::parts::{Subject, flip};
use super::rule::Proof;
use super::wording::{comparison, figure, rounded};
use super::{Cause, Rule};
use crate::Table;

/// A turn is judged on the first of these that it has.
const WAITS: [Metric; 9] = [
    TtftVisible,
    TtftCallback,
    TtftRequest,
    E2eFirstAudio,
    E2eFirstText,
    E2eFirstAudioSent,
    E2eFromRelease,
    Waited,
    TtftServer,
];
/// And then on each of these, for how the rest of the reply came.
const STREAMING: [Metric; 6] =
    [StallNetwork, StallMainThread, JankRatio, PaintGapP95, GapMax, AudioUnderrunTime];

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TurnVerdict {
    pub cause: Cause,
    #[schema(value_type = String)]
    pub rule: Rule,
    /// What was slow. Null where nothing was measured.
    pub metric: Option<Metric>,
    /// How much of it is the cause's, in its unit. Null where no time was lost.
    pub excess: Option<f64>,
    /// The turns that it was compared with. Null where the defaults stood in for them.
    pub peers: Option<usize>,
    pub sentence: String,
    /// The figure that the sentence quotes. Where it is of `metric` itself, and that has phases, it
    /// is of what they leave.
    pub part: Option<Support>,
    pub evidence: Vec<Support>,
    pub remedy: &'static str,
    pub remedy_link: String,
}

/// A figure that a verdict rests on.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Support {
    pub metric: Metric,
    pub value: f64,
    pub usual: Option<f64>,
}

/// The metrics that a table of peers needs.
pub fn metrics_for_verdicts() -> Vec<Metric> {
    let subjects = WAITS.into_iter().chain(STREAMING).filter_map(|metric| Subject::of(metric).ok());
    let mut metrics: Vec<Metric> = subjects.flat_map(|subject| subject.metrics()).collect();
    metrics.sort_unstable();
    metrics.dedup();
    metrics
}

/// For each turn, a verdict for each cause, the weightiest first. One that was not slow has none.
pub fn verdicts(mut peers: Table, turns: &[Turn]) -> Vec<Vec<TurnVerdict>> {
    for turn in turns {
        peers.insert(turn);
    }
    let wait_of = |turn: &Turn| WAITS.into_iter().find(|wait| turn.metrics.contains_key(wait));
    let mut all: Vec<Vec<TurnVerdict>> = vec![Vec::new(); turns.len()];
    for subject in WAITS.into_iter().chain(STREAMING).filter_map(|metric| Subject::of(metric).ok())
    {
        let metric = subject.metric;
        let is_judged = |turn: &Turn| {
            wait_of(turn) == Some(metric)
                || (STREAMING.contains(&metric) && turn.metrics.contains_key(&metric))
        };
        let mut judge = None;
        for (turn, found) in turns.iter().zip(&mut all).filter(|(turn, _)| is_judged(turn)) {
            let judge = judge.get_or_insert_with(|| Judge::new(&peers, &subject));
            for verdict in peers.row_of(turn).map(|row| of_row(judge, row)).unwrap_or_default() {
                let is_said = |own: &TurnVerdict| own.cause == verdict.cause;
                if !found.iter().any(is_said) {
                    found.push(verdict);
                }
            }
        }
    }
    for (turn, found) in turns.iter().zip(&mut all) {
        let is_flagged =
            |dimension| turn.dimensions.get(&dimension).is_some_and(|flag| flag == "true");
        if turn.metrics.get(&VadSplitRate).is_some_and(|&rate| rate > 0.0)
            && !found.iter().any(|own| own.rule == Rule::Split)
        {
            let sentence = "The agent took its turn while the speaker was only pausing.";
            found.push(TurnVerdict::bare(Rule::Split, Some(VadSplitRate), sentence));
        }
        if found.is_empty() && is_flagged(Dimension::FeltSlow) {
            let sentence = match wait_of(turn) {
                Some(_) => "Nothing that was measured was unusually slow.",
                None => "No wait was measured.",
            };
            found.push(TurnVerdict::bare(Rule::NothingSlow, wait_of(turn), sentence));
        }
    }
    all
}

/// Peers can all suffer from one fault, so a turn that is like them is also held to the defaults.
/// There, only a cause that has evidence counts, unless the peers are all failures too.
fn of_row(judge: &Judge, row: usize) -> Vec<TurnVerdict> {
    let mut against = Against::Peers;
    let mut charges = judge.charges(row, against);
    if charges.is_empty() {
        against = Against::Guide;
        charges = judge.charges(row, against);
        let has_failed = judge.subject.metric == Waited;
        charges.retain(|charge| has_failed || charge.rule.proof() != Proof::Elimination);
    }
    charges.sort_by_key(|charge| charge.rule.cause());
    let mut causes: Vec<&[Charge]> =
        charges.chunk_by(|a, b| a.rule.cause() == b.rule.cause()).collect();
    causes.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    causes.into_iter().filter_map(|charges| TurnVerdict::of(judge, charges, against)).collect()
}

impl TurnVerdict {
    fn bare(rule: Rule, metric: Option<Metric>, sentence: &str) -> Self {
        Self {
            cause: rule.cause(),
            rule,
            metric,
            excess: None,
            peers: None,
            sentence: sentence.into(),
            part: None,
            evidence: Vec::new(),
            remedy: rule.remedy(),
            remedy_link: rule.cause().remedy_link(),
        }
    }

    fn of(judge: &Judge, charges: &[Charge], against: Against) -> Option<Self> {
        let (rule, part) = lead(charges)?;
        let Charge { row, size, usual, .. } = *charges.iter().find(|own| own.part == part)?;
        let metric = judge.subject.metric;
        let peers = judge.peers_of(row, part).filter(|_| against == Against::Peers);

        let basis = if peers.is_some() { "the usual" } else { "a default of" };
        let (value, usual) = (flip(part, size), flip(part, usual));
        let figures = comparison(judge.subject, part, value, usual, basis);
        let sentence = if WAITS.contains(&metric) {
            format!(
                "{} of the wait is {}: {figures}.",
                figure(excess(charges), metric),
                rule.subject()
            )
        } else {
            format!("What made the reply uneven is {}: {figures}.", rule.subject())
        };

        let of_parts = charges.iter().filter(|own| !judge.subject.is_rest(own.part)).map(|own| {
            Support { metric: own.part, value: rounded(own.size), usual: Some(rounded(own.usual)) }
        });
        let signs =
            rule.evidence().iter().filter(|&&sign| charges.iter().all(|own| own.part != sign));
        let of_signs = signs.filter_map(|&metric| {
            let (value, usual) = (judge.sign(row, metric)?, judge.usual_sign(row, metric));
            Some(Support { metric, value: rounded(value), usual: usual.map(rounded) })
        });
        Some(Self {
            excess: Some(rounded(excess(charges))),
            peers: peers.map(|(_, count)| count - 1),
            part: Some(Support {
                metric: part,
                value: rounded(value),
                usual: Some(rounded(usual)),
            }),
            evidence: of_parts.chain(of_signs).collect(),
            ..Self::bare(rule, Some(metric), &sentence)
        })
    }
}
