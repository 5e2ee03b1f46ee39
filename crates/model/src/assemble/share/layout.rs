//! Lays a turn's spans on one time axis, without comparing the timestamps of two resources.

use std::collections::HashMap;

use crate::assemble::TRIMMABLE_MS;
use crate::assemble::trace::Tree;
use crate::{Clock, Span, Stage};

pub(super) struct Node<'a> {
    pub span: &'a Span,
    pub parent: Option<usize>,
    pub depth: usize,
    /// Milliseconds from the start of the outermost span.
    pub start: f64,
    pub footing: Footing,
}

impl Node<'_> {
    pub fn end(&self) -> f64 {
        self.start + self.span.duration
    }
}

/// How far a node's start can be trusted, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Footing {
    Clock,
    Estimated,
    /// Good enough to draw, and not to measure.
    Unknown,
}

/// `members` are indices of `tree`, ascending. The nodes come in the same order.
pub(super) fn lay_out<'a>(tree: &Tree<'a>, members: &[usize]) -> Vec<Node<'a>> {
    let parent_of = |index: usize| members.binary_search(&tree.parents[index]?).ok();

    // Siblings of one resource keep their distances: each such block has a first span and a length.
    let mut blocks: HashMap<(Option<usize>, Clock), (&Span, f64)> = HashMap::new();
    for &index in members {
        let span = tree.spans[index];
        let (first, length) = blocks.entry((parent_of(index), span.clock)).or_insert((span, 0.0));
        *length = length.max(span.start_since(first).unwrap_or(0.0) + span.duration);
    }

    // A pause may have begun before the turn did.
    let mut spans = members.iter().map(|&index| tree.spans[index]);
    let Some(origin) = spans.clone().find(|span| span.stage != Stage::Gc).or(spans.next()) else {
        return Vec::new();
    };
    let mut nodes: Vec<Node> = Vec::with_capacity(members.len());
    for &index in members {
        let (span, parent) = (tree.spans[index], parent_of(index));
        let above = parent.map(|parent| &nodes[parent]);
        let (start, footing) = match (span.start_since(origin), above) {
            (Some(start), _) => (start, Footing::Clock),
            (None, Some(above)) => place_under(above, span, blocks[&(parent, span.clock)]),
            (None, None) => (0.0, Footing::Unknown),
        };
        let depth = above.map_or(0, |above| above.depth + 1);
        nodes.push(Node { span, parent, depth, start, footing });
    }
    nodes
}

fn place_under(parent: &Node, span: &Span, (first, length): (&Span, f64)) -> (f64, Footing) {
    if let Some(ms) = span.start_since(parent.span) {
        return (parent.start + ms, parent.footing);
    }
    // A relayed stream ends when its source does, so the parent's spare time came before it.
    let spare = parent.span.duration - length;
    // A call may be closed once its headers arrive, but it began with the work that it asked for.
    let is_call = matches!(parent.span.stage, Stage::Http | Stage::Llm | Stage::Backend);
    let footing =
        if spare >= -TRIMMABLE_MS || is_call { Footing::Estimated } else { Footing::Unknown };
    let latest = parent.span.first_output.map_or(spare, |output| output.ms.min(spare));
    let start = parent.start + latest.max(0.0) + span.start_since(first).unwrap_or(0.0);
    (start, footing.max(parent.footing))
}
