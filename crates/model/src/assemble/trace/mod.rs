//! Decides which spans of a trace belong to which turn.
//!
//! What a beacon joins depends on itself and the spans alone, so none alters another's turn.

mod requests;
mod tree;

use std::collections::HashMap;

use crate::{Span, SpanId, Stage};
use requests::Requests;
pub(super) use tree::Tree;

pub(super) struct Trace<'a> {
    pub tree: Tree<'a>,
    requests: Requests,
    /// By the id that a beacon might name, whether or not that span is here. `None` is the trace.
    held: HashMap<Option<SpanId>, Held>,
    /// The innermost model spans that were not refused, in each span's subtree.
    calls_under: Vec<usize>,
    calls_of_request: Vec<usize>,
}

/// The requests at or under a span.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    One(usize),
    Several,
}

/// The spans that a beacon joins.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Claim {
    Request(usize),
    /// One of several exchanges in a request, as on a WebSocket.
    Subtree(usize),
}

/// The beacon's link fits more than one request.
pub(super) struct Ambiguous;

impl<'a> Trace<'a> {
    pub fn new(spans: &[&'a Span]) -> Self {
        let tree = Tree::new(spans);
        let requests = Requests::of(&tree);
        let held = held_requests(&tree, &requests);

        let mut calls_under = vec![0; spans.len()];
        let mut calls_of_request = vec![0; requests.all.len()];
        for (index, span) in tree.spans.iter().enumerate().rev() {
            let Some(owner) = requests.owners[index] else { continue };
            if span.stage == Stage::Llm && calls_under[index] == 0 && !span.failed_before_output() {
                calls_under[index] = 1;
                calls_of_request[owner] += 1;
            }
            if let Some(parent) = tree.parents[index]
                && requests.owners[parent] == Some(owner)
            {
                calls_under[parent] += calls_under[index];
            }
        }
        Self { tree, requests, held, calls_under, calls_of_request }
    }

    /// What a beacon joins by naming `span_id`, or only the trace.
    pub fn claim(&self, span_id: Option<SpanId>) -> Result<Option<Claim>, Ambiguous> {
        let named = span_id.and_then(|id| self.tree.find(id));
        let inside = named.and_then(|index| Some((index, self.requests.owners[index]?)));
        Ok(match (self.held.get(&span_id), inside) {
            (Some(Held::Several), _) => return Err(Ambiguous),
            (Some(&Held::One(request)), _) if inside.is_none_or(|(_, own)| own != request) => {
                Some(Claim::Request(request))
            }
            // A backend may hand on its upstream's trace header, which names an inner span.
            (_, Some((index, own))) if self.calls_under[index] == self.calls_of_request[own] => {
                Some(Claim::Request(own))
            }
            (_, inside) => inside.map(|(index, _)| Claim::Subtree(index)),
        })
    }

    pub fn members(&self, claim: Claim) -> Vec<usize> {
        match claim {
            Claim::Request(request) => self.requests.all[request].members.clone(),
            Claim::Subtree(root) => {
                let owners = &self.requests.owners;
                self.tree.subtree(root).filter(|&index| owners[index] == owners[root]).collect()
            }
        }
    }

    /// What `claims` leave of each request, with the span that gives its turn an id.
    pub fn unclaimed(
        &self,
        claims: impl Iterator<Item = Claim>,
    ) -> impl Iterator<Item = (SpanId, Vec<usize>)> {
        let mut is_claimed = vec![false; self.tree.spans.len()];
        for index in claims.flat_map(|claim| self.members(claim)) {
            is_claimed[index] = true;
        }
        self.requests.all.iter().map(move |request| {
            let left = request.members.iter().copied().filter(|&index| !is_claimed[index]);
            (request.anchor, left.collect())
        })
    }
}

fn held_requests(tree: &Tree, requests: &Requests) -> HashMap<Option<SpanId>, Held> {
    let mut held = HashMap::new();
    let add = |held: &mut HashMap<_, Held>, id, more| {
        let known = held.entry(id).or_insert(more);
        if *known != more {
            *known = Held::Several;
        }
    };

    // Neither a redirect nor a stray tool span can be the request that a page waited for.
    let could_answer = |&index: &usize| {
        let span = tree.spans[index];
        let is_redirect = span.http_status.is_some_and(|status| (300..400).contains(&status));
        (span.is_server || matches!(span.stage, Stage::Llm | Stage::Backend)) && !is_redirect
    };
    let counts: Vec<bool> =
        requests.all.iter().map(|request| request.members.iter().any(could_answer)).collect();

    for (index, span) in tree.spans.iter().enumerate().rev() {
        let owner = requests.owners[index];
        let is_outermost = tree.parents[index].is_none_or(|at| requests.owners[at] != owner);
        if let Some(request) = owner.filter(|&request| is_outermost && counts[request]) {
            add(&mut held, Some(span.id), Held::One(request));
            add(&mut held, None, Held::One(request));
        }
        if let (Some(&below), Some(parent)) = (held.get(&Some(span.id)), tree.parent_id(index)) {
            add(&mut held, Some(parent), below);
        }
    }
    held
}
