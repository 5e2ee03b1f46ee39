//! Finds that part of a long conversation which some new evidence bears on.

use std::collections::{BTreeSet, HashSet};
use std::iter::successors;

use tokenglass_model::{EXCHANGE_ANCESTORS, Span, SpanId, Stage};

use super::trace::Trace;

pub struct Exchanges {
    pub roots: BTreeSet<SpanId>,
    /// The spans of those exchanges.
    pub inside: Vec<SpanId>,
    /// The spans that give them dimensions.
    pub above: BTreeSet<SpanId>,
}

impl Exchanges {
    /// Those that hold a new or a named span, or take dimensions from a new one.
    pub fn touched(trace: &Trace, new: &BTreeSet<SpanId>, named: &BTreeSet<SpanId>) -> Self {
        let mut roots = holding(trace, new.union(named).copied());
        roots.extend(beneath(trace, new));

        let (mut inside, mut pending) = (Vec::new(), Vec::from_iter(roots.iter().copied()));
        while let Some(id) = pending.pop() {
            pending.extend(trace.children(id).filter(|it| !is_exchange(it)).map(|it| it.id));
            inside.push(id);
        }
        let parent = |span: &&Span| trace.span(span.parent_id?).filter(|it| !is_exchange(it));
        let above = (roots.iter())
            .flat_map(|&root| successors(trace.span(root), parent).skip(1).take(EXCHANGE_ANCESTORS))
            .map(|span| span.id)
            .collect();
        Self { roots, inside, above }
    }
}

fn is_exchange(span: &Span) -> bool {
    span.stage == Stage::Exchange
}

fn holding(trace: &Trace, ids: impl Iterator<Item = SpanId>) -> BTreeSet<SpanId> {
    let mut climbed = HashSet::new();
    let exchange_above = |id| {
        successors(trace.span(id), |span| trace.span(span.parent_id?))
            .take_while(|span| climbed.insert(span.id))
            .find(|span| is_exchange(span))
    };
    ids.filter_map(exchange_above).map(|span| span.id).collect()
}

fn beneath(trace: &Trace, ids: &BTreeSet<SpanId>) -> Vec<SpanId> {
    let (mut level, mut seen) = (Vec::from_iter(ids.iter().copied()), ids.clone());
    let mut found = Vec::new();
    for _ in 0..EXCHANGE_ANCESTORS {
        for child in std::mem::take(&mut level).into_iter().flat_map(|id| trace.children(id)) {
            if is_exchange(child) {
                found.push(child.id);
            } else if seen.insert(child.id) {
                level.push(child.id);
            }
        }
    }
    found
}
