//! Divides a trace into server requests, each of which can be one turn. Beacons play no part.

use std::collections::HashMap;

use super::tree::Tree;
use crate::{Clock, Metric, Span, SpanId, Stage};

pub(super) struct Request {
    /// Gives the request's own turn its id.
    pub anchor: SpanId,
    /// In tree order. The outermost ones share a clock, and the first started first.
    pub members: Vec<usize>,
}

pub(super) struct Requests {
    pub all: Vec<Request>,
    /// The request of each span. Spans above every request, such as a page's own, have none.
    pub owners: Vec<Option<usize>>,
}

impl Requests {
    pub fn of(tree: &Tree) -> Self {
        let holds_work = holds_work(tree);
        let mut all: Vec<Request> = Vec::new();
        let mut owners: Vec<Option<usize>> = Vec::with_capacity(tree.spans.len());
        // Both are keyed by what siblings of one process share.
        let mut loose: HashMap<(Option<SpanId>, Clock), usize> = HashMap::new();
        let mut last_served: HashMap<(Option<SpanId>, Clock), usize> = HashMap::new();

        for (index, &span) in tree.spans.iter().enumerate() {
            let inherited = (tree.parents[index].and_then(|parent| owners[parent]))
                .filter(|&request| !comes_after(span, tree.spans[all[request].members[0]]));
            let siblings = (tree.parent_id(index), span.clock);
            let owner = if inherited.is_some() {
                inherited
            } else if span.is_server || span.stage == Stage::Backend {
                let earlier = last_served.insert(siblings, index);
                let retried = earlier.filter(|&earlier| is_retry(span, tree.spans[earlier]));
                retried.and_then(|earlier| owners[earlier]).or(Some(all.len()))
            } else {
                holds_work[index].then(|| *loose.entry(siblings).or_insert(all.len()))
            };
            if owner == Some(all.len()) {
                all.push(Request { anchor: span.id, members: Vec::new() });
            }
            if let Some(owner) = owner {
                all[owner].members.push(index);
            }
            owners.push(owner);
        }

        // A parent ends last and so arrives last. Naming the turn after it keeps the turn's id.
        let mut first_under: HashMap<SpanId, usize> = HashMap::new();
        for ((parent, _), request) in loose {
            if let Some(parent) = parent.filter(|&id| tree.find(id).is_none()) {
                let first = first_under.entry(parent).or_insert(request);
                *first = request.min(*first);
            }
        }
        for (parent, request) in first_under {
            all[request].anchor = parent;
        }
        Self { all, owners }
    }
}

/// Marks the recognised spans and their ancestors in the same process, which stand in for a
/// request where no server span was sent.
fn holds_work(tree: &Tree) -> Vec<bool> {
    let mut holds: Vec<bool> = tree.spans.iter().map(|span| span.stage.is_recognised()).collect();
    for (index, span) in tree.spans.iter().enumerate().rev() {
        if let Some(parent) = tree.parents[index] {
            holds[parent] |=
                holds[index] && !span.is_server && span.clock == tree.spans[parent].clock;
        }
    }
    holds
}

/// A page can continue the trace of the request that loaded it. Its later requests are their own.
fn comes_after(span: &Span, outermost: &Span) -> bool {
    span.is_server
        && outermost.is_server
        && span.stage != Stage::Llm
        && outermost.stage != Stage::Llm
        && span.start_since(outermost).is_some_and(|ms| ms > outermost.duration)
}

/// Whether `span` says that it is the attempt after the failed `earlier`.
fn is_retry(span: &Span, earlier: &Span) -> bool {
    let retries = |span: &Span| span.measures.get(&Metric::Retries).copied().unwrap_or(0.0);
    span.parent_id.is_some() && earlier.failed_before_output() && retries(span) > retries(earlier)
}
