//! The time that a turn lost to garbage collection.

use super::layout::Node;
use crate::Stage;
use crate::assemble::to_microsecond;

/// Pauses are clipped to the turn, and count once where they overlap.
pub(super) fn paused(nodes: &[Node]) -> Option<f64> {
    let (mut pauses, work): (Vec<&Node>, Vec<&Node>) =
        nodes.iter().partition(|node| node.span.stage == Stage::Gc);
    let end = work.into_iter().map(Node::end).reduce(f64::max)?;
    pauses.sort_by(|a, b| a.start.total_cmp(&b.start));

    let (mut total, mut counted_until) = (0.0, 0.0_f64);
    for pause in &pauses {
        let until = pause.end().min(end);
        total += (until - pause.start.max(counted_until)).max(0.0);
        counted_until = counted_until.max(until);
    }
    (!pauses.is_empty()).then(|| to_microsecond(total))
}
