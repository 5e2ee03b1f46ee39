//! The spans of one trace as a forest. Parents may be missing, and cycles are cut.

use std::collections::HashMap;
use std::ops::Range;

use crate::assemble::preorder::preorder;
use crate::{Span, SpanId};

/// Parents come before their children, and each subtree is one range of indices.
pub(in crate::assemble) struct Tree<'a> {
    pub spans: Vec<&'a Span>,
    pub parents: Vec<Option<usize>>,
    ends: Vec<usize>,
    indices: HashMap<SpanId, usize>,
}

impl<'a> Tree<'a> {
    /// `spans` have distinct ids, and are ordered by them.
    pub fn new(spans: &[&'a Span]) -> Self {
        let find = |id| spans.binary_search_by_key(&id, |span| span.id).ok();
        let mut parents: Vec<_> = spans.iter().map(|span| span.parent_id.and_then(find)).collect();
        cut_cycles(&mut parents);

        let mut siblings: Vec<usize> = (0..spans.len()).collect();
        siblings.sort_by_key(|&index| (spans[index].clock, spans[index].start_ns));
        let order = preorder(&parents, &siblings);
        let indices: HashMap<_, _> = order.iter().map(|&old| spans[old].id).zip(0..).collect();
        let parents: Vec<_> =
            order.iter().map(|&old| parents[old].map(|old| indices[&spans[old].id])).collect();

        let mut ends: Vec<usize> = (1..=spans.len()).collect();
        for (index, parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                ends[parent] = ends[parent].max(ends[index]);
            }
        }
        Self { spans: order.into_iter().map(|old| spans[old]).collect(), parents, ends, indices }
    }

    pub fn find(&self, id: SpanId) -> Option<usize> {
        self.indices.get(&id).copied()
    }

    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self.ends[index]
    }

    /// The parent's id, whether or not that span is here, unless the link closed a cycle.
    pub fn parent_id(&self, index: usize) -> Option<SpanId> {
        let is_real = |id: &SpanId| self.parents[index].is_some() || self.find(*id).is_none();
        self.spans[index].parent_id.filter(is_real)
    }
}

/// Makes the lowest index of each cycle a root.
fn cut_cycles(parents: &mut [Option<usize>]) {
    let mut reached_from = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| reached_from[index].is_none()) {
            reached_from[index] = Some(start);
            next = parents[index];
        }
        if let Some(entry) = next.filter(|&index| reached_from[index] == Some(start)) {
            let others = std::iter::successors(parents[entry], |&index| parents[index]);
            let lowest = others.take_while(|&index| index != entry).fold(entry, usize::min);
            parents[lowest] = None;
        }
    }
}
