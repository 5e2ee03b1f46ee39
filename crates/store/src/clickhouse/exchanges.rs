//! Finds in a conversation's outline the part that some new evidence bears on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::iter::successors;

use tokenglass_model::EXCHANGE_ANCESTORS;

use super::outline::{Entry, Trace};

#[derive(Default)]
pub(super) struct Exchanges {
    pub roots: Vec<u64>,
    /// The roots and the spans beneath them.
    pub inside: HashSet<u64>,
    /// The spans that give them dimensions.
    pub above: HashSet<u64>,
}

impl Exchanges {
    /// The exchanges that hold one of the `new` or `named` spans, or lie just beneath a new one.
    /// Absent where the whole trace must be assembled.
    pub fn touched(trace: &Trace, new: &BTreeSet<u64>, named: &BTreeSet<u64>) -> Option<Self> {
        let mut spans: HashMap<u64, &Entry> = HashMap::new();
        for span in &trace.spans {
            // Which of two copies counts is in their bodies.
            let shape = |span: &Entry| (span.parent_id, span.is_voice);
            if spans.insert(span.span_id, span).is_some_and(|copy| shape(copy) != shape(span)) {
                return None;
            }
        }
        let mut roots = Vec::from_iter(trace.spans.iter().filter(|span| span.is_voice));
        roots.sort_by_key(|root| (root.started_at, root.span_id));
        let mut seen = HashSet::new();
        roots.retain(|root| seen.insert(root.span_id));

        // The first exchange ends the trace's other server turns, and the second parts it from
        // beacons that name only the trace. Collectors cannot tell which two came first, but
        // whichever of the earliest two comes last finds both.
        let is_opening = roots.len() < 2 || roots[..2].iter().any(|it| new.contains(&it.span_id));
        // A chat beacon can join any span outside the exchanges.
        if is_opening || trace.links.iter().any(|links| !links.are_voice) {
            return None;
        }

        let mut children: HashMap<u64, Vec<u64>> = HashMap::new();
        for span in spans.values().filter(|span| !span.is_voice) {
            children.entry(span.parent_id).or_default().push(span.span_id);
        }
        let parent = |span: &Entry| spans.get(&span.parent_id).copied().filter(|it| !it.is_voice);
        let mut touched = Self::default();
        for root in roots {
            let (mut members, mut pending) = (Vec::new(), vec![root.span_id]);
            while let Some(id) = pending.pop() {
                pending.extend(children.remove(&id).unwrap_or_default());
                members.push(id);
            }
            let above = successors(parent(root), |span| parent(span)).take(EXCHANGE_ANCESTORS);
            let above = Vec::from_iter(above.map(|span| span.span_id));
            if members.iter().any(|id| new.contains(id) || named.contains(id))
                || above.iter().any(|id| new.contains(id))
            {
                touched.roots.push(root.span_id);
                touched.inside.extend(members);
                touched.above.extend(above);
            }
        }
        Some(touched)
    }
}
