//! Adds up a turn's tokens, counting each model call once however many spans report it.

use std::collections::HashMap;

use super::calls::Call;
use super::layout::Node;
use crate::{Metric, Metrics};

pub(in crate::assemble) const TOKENS: [Metric; 4] =
    [Metric::TokensInput, Metric::TokensCached, Metric::TokensOutput, Metric::TokensReasoning];

/// A count that only some of the reporting calls give is unknown for the turn.
pub(super) fn usage(nodes: &[Node], calls: &[Call]) -> Metrics {
    let (served, made): (Vec<&Call>, Vec<&Call>) =
        calls.iter().partition(|call| nodes[call.members[0]].span.is_server);
    let mut usages: Vec<Metrics> = made.into_iter().map(|call| of_call(nodes, call)).collect();

    // Where an SDK does not pass on its own span's id, the tap's span of that call lands beside it.
    let counts = |usage: &Metrics| {
        [Metric::TokensInput, Metric::TokensOutput].map(|key| usage.get(&key).map(|n| *n as u64))
    };
    let mut unmatched: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, usage) in usages.iter().enumerate() {
        unmatched.entry(counts(usage)).or_default().push(index);
    }
    for usage in served.into_iter().map(|call| of_call(nodes, call)) {
        match unmatched.get_mut(&counts(&usage)).and_then(Vec::pop) {
            Some(twin) => usages[twin].extend(usage),
            None => usages.push(usage),
        }
    }

    usages.retain(|usage| !usage.is_empty());
    let total = |metric| usages.iter().map(|usage| usage.get(&metric)).sum::<Option<f64>>();
    let known = TOKENS.into_iter().filter_map(|metric| Some((metric, total(metric)?)));
    known.filter(|_| !usages.is_empty()).collect()
}

/// Each count comes from the outermost spans that give it.
fn of_call(nodes: &[Node], call: &Call) -> Metrics {
    let count = |metric| {
        let reported = (call.members.iter().map(|&index| &nodes[index]))
            .filter_map(|node| Some((node.depth, *node.span.measures.get(&metric)?)));
        let outermost = reported.clone().map(|(depth, _)| depth).min()?;
        Some((metric, reported.filter(|&(depth, _)| depth == outermost).map(|(_, n)| n).sum()))
    };
    TOKENS.into_iter().filter_map(count).collect()
}
