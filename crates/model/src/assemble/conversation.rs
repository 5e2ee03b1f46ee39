//! Divides a trace that holds a conversation into its exchanges.
//!
//! An exchange's turn depends only on the spans beneath it and on a few above it, so a store can
//! remake it without reading the rest of the conversation.

use std::collections::HashMap;
use std::iter::successors;

use crate::{Dimension, Dimensions, EXCHANGE_ANCESTORS, Span, SpanId, Stage};

/// These describe one call or request, and not the conversation beneath it.
const NOT_INHERITED: [Dimension; 4] =
    [Dimension::Model, Dimension::Provider, Dimension::ColdStart, Dimension::Split];

pub(super) struct Exchange<'a> {
    pub root: &'a Span,
    /// With the root, ordered by id.
    pub spans: Vec<&'a Span>,
    pub inherited: Dimensions,
}

pub(super) struct Conversation<'a> {
    pub exchanges: Vec<Exchange<'a>>,
    /// The spans outside every exchange, ordered by id.
    pub rest: Vec<&'a Span>,
    owners: HashMap<SpanId, usize>,
}

impl<'a> Conversation<'a> {
    /// `spans` have distinct ids, and are ordered by them. Absent where none is an exchange.
    pub fn of(spans: &[&'a Span]) -> Option<Self> {
        let is_exchange = |span: &&Span| span.stage == Stage::Exchange;
        let roots: Vec<&Span> = spans.iter().copied().filter(is_exchange).collect();
        if roots.is_empty() {
            return None;
        }
        let mut children: HashMap<Option<SpanId>, Vec<&Span>> = HashMap::new();
        for span in spans.iter().copied().filter(|span| !is_exchange(span)) {
            children.entry(span.parent_id).or_default().push(span);
        }

        let mut owners = HashMap::new();
        let mut exchanges = Vec::with_capacity(roots.len());
        for root in roots {
            let (mut members, mut pending) = (Vec::new(), vec![root]);
            while let Some(span) = pending.pop() {
                owners.insert(span.id, exchanges.len());
                pending.extend(children.remove(&Some(span.id)).unwrap_or_default());
                members.push(span);
            }
            members.sort_by_key(|span| span.id);
            exchanges.push(Exchange { root, spans: members, inherited: inherited(root, spans) });
        }
        let rest = spans.iter().copied().filter(|span| !owners.contains_key(&span.id)).collect();
        Some(Self { exchanges, rest, owners })
    }

    /// The exchange that a beacon joins by naming `span_id`, or only the trace.
    pub fn named(&self, span_id: Option<SpanId>) -> Option<usize> {
        match span_id {
            Some(id) => self.owners.get(&id).copied(),
            None => (self.exchanges.len() == 1).then_some(0),
        }
    }
}

/// The nearest ancestor's word stands. A conversation that names no session is one of its own.
fn inherited(root: &Span, spans: &[&Span]) -> Dimensions {
    let parent = |span: &Span| {
        let index = spans.binary_search_by_key(&span.parent_id?, |span| span.id).ok()?;
        Some(spans[index]).filter(|parent| parent.stage != Stage::Exchange)
    };
    let mut dimensions = Dimensions::new();
    for ancestor in successors(parent(root), |span| parent(span)).take(EXCHANGE_ANCESTORS) {
        for (dimension, label) in &ancestor.dimensions {
            dimensions.entry(dimension.clone()).or_insert_with(|| label.clone());
        }
    }
    dimensions.retain(|dimension, _| !NOT_INHERITED.contains(dimension));
    dimensions.entry(Dimension::Session).or_insert_with(|| root.trace_id.to_string());
    dimensions
}
