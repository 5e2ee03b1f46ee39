//! The time that a turn lost to one kind of span. Where such spans overlap, it counts once.

use super::calls::{self, Call};
use super::layout::Node;
use crate::Stage;
use crate::assemble::to_microsecond;

/// Pauses to collect garbage, clipped to the turn.
pub(super) fn paused(nodes: &[Node]) -> Option<f64> {
    let (pauses, work): (Vec<&Node>, Vec<&Node>) =
        nodes.iter().partition(|node| node.span.stage == Stage::Gc);
    covered(pauses, work.into_iter().map(Node::end).reduce(f64::max)?)
}

/// Tools and retrieval, up to the start of the last model call that can be the reply.
pub(super) fn in_tools(nodes: &[Node], calls: &[Call]) -> Option<f64> {
    let tools =
        nodes.iter().filter(|node| matches!(node.span.stage, Stage::Tool | Stage::Retrieval));
    covered(tools.collect(), calls::last(calls).filter(|call| !call.is_aside)?.start)
}

fn covered(mut nodes: Vec<&Node>, end: f64) -> Option<f64> {
    nodes.sort_by(|a, b| a.start.total_cmp(&b.start));
    let (mut total, mut counted_until) = (0.0, 0.0_f64);
    for node in &nodes {
        let until = node.end().min(end);
        total += (until - node.start.max(counted_until)).max(0.0);
        counted_until = counted_until.max(until);
    }
    (!nodes.is_empty()).then(|| to_microsecond(total))
}
