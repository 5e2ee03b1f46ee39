//! Lists a turn's spans for its page.

use super::layout::{Footing, Node};
use crate::assemble::preorder::preorder;
use crate::assemble::to_microsecond;
use crate::{Dimension, Placed, TurnSpan};

const MOST_LISTED: usize = 500;

/// In tree order, with siblings by their start. Some servers make a span for every chunk that they
/// send, so recognised spans and their ancestors are the last to be left out.
pub(super) fn list(nodes: &[Node]) -> Vec<TurnSpan> {
    let parents: Vec<_> = nodes.iter().map(|node| node.parent).collect();
    let mut by_start: Vec<usize> = (0..nodes.len()).collect();
    by_start.sort_by(|&a, &b| nodes[a].start.total_cmp(&nodes[b].start));

    let mut matters: Vec<bool> = nodes.iter().map(|node| node.span.stage.is_recognised()).collect();
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            matters[parent] |= matters[index];
        }
    }
    let mut spare = MOST_LISTED.saturating_sub(matters.iter().filter(|&&it| it).count());
    let mut has_room = || spare.checked_sub(1).inspect(|&left| spare = left).is_some();

    (preorder(&parents, &by_start).into_iter())
        .filter(|&index| matters[index] || has_room())
        .take(MOST_LISTED)
        .map(|index| entry(nodes, &nodes[index]))
        .collect()
}

fn entry(nodes: &[Node], node: &Node) -> TurnSpan {
    let span = node.span;
    let model = span.dimensions.get(&Dimension::Model);
    let stage = span.stage.name();
    TurnSpan {
        id: span.id,
        parent_id: node.parent.map(|parent| nodes[parent].span.id),
        name: span.tool.as_ref().or(model).map_or(stage.into(), |own| format!("{stage} {own}")),
        stage: span.stage,
        service: span.service.clone(),
        depth: node.depth,
        start: to_microsecond(node.start),
        duration: to_microsecond(span.duration),
        placed: if node.footing == Footing::Clock { Placed::Clock } else { Placed::Estimated },
        first_output: span.first_output.map(|first| to_microsecond(first.ms)),
        first_answer: span.first_answer.map(to_microsecond),
        outcome: span.outcome,
        http_status: span.http_status,
        model: model.cloned(),
        metrics: span.measures.clone(),
    }
}
