//! Gathers the spans that describe one model call, such as an SDK's, the tap's and the engine's.

use std::cmp::Reverse;

use super::layout::{Footing, Node};
use crate::assemble::TRIMMABLE_MS;
use crate::{Basis, Metric, Outcome, Stage};

#[derive(Clone)]
pub(super) struct Call {
    /// Its model and HTTP spans in tree order. The first is the outermost model span.
    pub members: Vec<usize>,
    /// Made by a tool or for retrieval, so its output is not the reply.
    pub is_aside: bool,
    pub start: f64,
    pub end: f64,
    pub outcome: Outcome,
    pub output: Option<Output>,
    pub engine_prefill: Option<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Output {
    /// On the turn's axis.
    pub at: f64,
    pub footing: Footing,
    pub basis: Basis,
    /// As the innermost model span saw it.
    pub prefill: f64,
}

/// Ordered by start.
pub(super) fn gather(nodes: &[Node]) -> Vec<Call> {
    let mut found: Vec<(Vec<usize>, bool)> = Vec::new();
    let mut places: Vec<(Option<usize>, bool)> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let (mut call, mut is_aside) = node.parent.map_or((None, false), |parent| places[parent]);
        match node.span.stage {
            Stage::Tool | Stage::Retrieval => (call, is_aside) = (None, true),
            Stage::Agent => call = None,
            Stage::Llm if call.is_none() => {
                call = Some(found.len());
                found.push((vec![index], is_aside));
            }
            Stage::Llm | Stage::Http => call.into_iter().for_each(|call| found[call].0.push(index)),
            _ => {}
        }
        places.push((call, is_aside));
    }
    let mut calls: Vec<Call> =
        found.into_iter().map(|(members, is_aside)| describe(nodes, members, is_aside)).collect();
    calls.sort_by(|a, b| a.start.total_cmp(&b.start));
    calls
}

fn describe(nodes: &[Node], members: Vec<usize>, is_aside: bool) -> Call {
    let outermost = &nodes[members[0]];
    let all = || members.iter().map(|&index| &nodes[index]);
    let models = || all().filter(|node| node.span.stage == Stage::Llm);
    // An SDK can take a stream that broke off for a whole one, where the tap beneath it cannot.
    let broke_off = models().map(|node| node.span.outcome).rfind(|&own| own != Outcome::Error);
    let outcome = match (outermost.span.outcome, broke_off) {
        (Outcome::Ok, Some(Outcome::Truncated)) => Outcome::Truncated,
        (outcome, _) => outcome,
    };
    let engine_prefill = models()
        .filter_map(|node| Some((node.depth, *node.span.measures.get(&Metric::PhasePrefill)?)))
        .min_by_key(|&(depth, _)| Reverse(depth))
        .map(|(_, ms)| ms);
    let (start, end, output) = (outermost.start, outermost.end(), output(nodes, &members));
    Call { members, is_aside, start, end, outcome, output, engine_prefill }
}

/// The outermost span knows best when the output reached the backend, and the innermost how long
/// the model took. Either gives way to a span that waited for real content.
fn output(nodes: &[Node], members: &[usize]) -> Option<Output> {
    let seen =
        || members.iter().filter_map(|&index| Some((index, nodes[index].span.first_output?)));
    let (outer, first) =
        seen().min_by_key(|(index, first)| (!first.basis.is_content(), nodes[*index].depth))?;
    let (inner, own) = seen()
        .min_by_key(|(index, first)| (!first.basis.is_content(), Reverse(nodes[*index].depth)))?;

    let stated = |metric| nodes[inner].span.measures.get(&metric).copied().unwrap_or(0.0);
    let before = stated(Metric::PhaseConnect) + stated(Metric::PhaseQueue);
    let retrying = last_attempt(nodes, members, inner, own.ms).unwrap_or(0.0);
    Some(Output {
        at: nodes[outer].start + first.ms,
        footing: nodes[outer].footing,
        basis: own.basis,
        prefill: (own.ms - before.max(retrying)).max(0.0),
    })
}

/// Where a model span covers failed HTTP attempts: the time from its start to that of the next one.
fn last_attempt(nodes: &[Node], members: &[usize], model: usize, output_ms: f64) -> Option<f64> {
    let attempts = (members.iter().map(|&index| &nodes[index]))
        .filter(|node| node.parent == Some(model))
        .filter_map(|node| Some((node.span, node.span.start_since(nodes[model].span)?)))
        .filter(|&(_, start)| start <= output_ms);
    let mut after_failure = attempts.skip_while(|(span, _)| !span.failed_before_output());
    after_failure.find(|(span, _)| !span.failed_before_output()).map(|(_, start)| start)
}

/// The calls whose output can be the reply.
pub(super) fn of_reply(calls: &[Call]) -> impl Iterator<Item = &Call> + Clone {
    let are_all_aside = calls.iter().all(|call| call.is_aside);
    calls.iter().filter(move |call| are_all_aside || !call.is_aside)
}

/// The call that made the first output, or without any output the one that ended last.
///
/// A backend may keep a call's output to itself, as with a tool call. So where the reply is known
/// to have begun by `reply_at`, a later call that had output by then is the one.
pub(super) fn answering(calls: &[Call], reply_at: Option<f64>) -> Option<&Call> {
    let mut outputs: Vec<(&Call, Output)> =
        of_reply(calls).filter_map(|call| Some((call, call.output?))).collect();
    if outputs.iter().any(|(_, output)| output.basis.is_content()) {
        outputs.retain(|(_, output)| output.basis.is_content());
    }
    outputs.sort_by(|a, b| a.1.at.total_cmp(&b.1.at));
    let answering = outputs.into_iter().reduce(|chosen, (next, output)| {
        let is_in_time = reply_at.is_some_and(|at| output.at <= at + TRIMMABLE_MS);
        let follows = next.start >= chosen.0.end - TRIMMABLE_MS;
        if is_in_time && follows { (next, output) } else { chosen }
    });
    answering.map(|(call, _)| call).or_else(|| last(calls))
}

pub(super) fn last(calls: &[Call]) -> Option<&Call> {
    of_reply(calls).max_by(|a, b| a.end.total_cmp(&b.end))
}
