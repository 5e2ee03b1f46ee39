//! Counts the attempts at a model call that failed, and those that were rate-limited.

use super::calls::Call;
use super::layout::Node;
use crate::{Metric, Metrics, Span};

const TOO_MANY_REQUESTS: u16 = 429;

/// An SDK can retry without a trace of it, so seeing no retry leaves the count unknown.
pub(super) fn attempts(nodes: &[Node], calls: &[Call], answering: Option<&Call>) -> Metrics {
    let until = answering.map_or(f64::MIN, |call| call.start);
    let so_far = || calls.iter().filter(|call| !call.is_aside && call.start <= until);
    let failed = count(nodes, so_far(), Span::failed_before_output);
    // The attempt that a turn ended on was not retried.
    let is_final = answering.is_some_and(|call| {
        call.output.is_none() && nodes[call.members[0]].span.failed_before_output()
    });
    let seen = failed.saturating_sub(usize::from(is_final));
    let stated = nodes.iter().filter_map(|node| node.span.measures.get(&Metric::Retries).copied());
    let retries = stated.chain((seen > 0).then_some(seen as f64)).reduce(f64::max);

    let limited = count(nodes, calls.iter(), |span| span.http_status == Some(TOO_MANY_REQUESTS));
    let figures = [
        (Metric::Retries, retries),
        (Metric::RateLimited, (limited > 0).then_some(limited as f64)),
    ];
    figures.into_iter().filter_map(|(metric, value)| Some((metric, value?))).collect()
}

/// One attempt can show at several depths, and to caller and callee, so the fullest view counts.
fn count<'a>(
    nodes: &[Node],
    calls: impl Iterator<Item = &'a Call>,
    matches: impl Fn(&Span) -> bool,
) -> usize {
    let (mut by_callers, mut by_callees) = (0, 0);
    for call in calls {
        let members = call.members.iter().map(|&index| &nodes[index]);
        let mut depths: Vec<usize> =
            members.filter(|node| matches(node.span)).map(|node| node.depth).collect();
        depths.sort_unstable();
        let most = depths.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap_or(0);
        let is_callee = nodes[call.members[0]].span.is_server;
        *(if is_callee { &mut by_callees } else { &mut by_callers }) += most;
    }
    by_callers.max(by_callees)
}
