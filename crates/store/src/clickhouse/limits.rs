//! Holds each trace to its limit of spans. Collectors that fill one trace at the same moment can
//! each pass the limit by what they insert.

use std::collections::{BTreeMap, HashMap, HashSet};

use tokenglass_model::{
    Evidence, SPANS_PER_CONVERSATION, SPANS_PER_EXCHANGE, SPANS_PER_TRACE, Span, Stage,
};

use super::engine::{Engine, IDS_PER_QUERY};
use super::outline::{self, SPAN};
use crate::Result;

pub(super) enum Verdict {
    Store,
    /// The trace is full, and has a span with this id.
    Known,
    Refuse,
}

/// What is in the traces that new spans could fill.
pub(super) struct Limits(HashMap<u128, Contents>);

#[derive(Default)]
struct Contents {
    ids: HashSet<u64>,
    digests: HashSet<u64>,
    exchanges: usize,
}

fn room(exchanges: usize) -> usize {
    (SPANS_PER_TRACE + SPANS_PER_EXCHANGE * exchanges).min(SPANS_PER_CONVERSATION)
}

impl Limits {
    pub async fn read(engine: &Engine, pieces: &[&Evidence]) -> Result<Self> {
        // The spans that each trace would have, and the exchanges that it has.
        let mut sizes: BTreeMap<u128, (usize, usize)> = BTreeMap::new();
        for piece in pieces {
            if let Evidence::Span(span) = piece {
                sizes.entry(span.trace_id.get()).or_default().0 += 1;
            }
        }
        for keys in Vec::from_iter(sizes.keys().copied()).chunks(IDS_PER_QUERY) {
            let query = engine.query(
                "SELECT key, count(), uniqExactIf(span_id, is_voice) FROM outline
                 WHERE key IN {keys:Array(UInt128)} AND kind = 'span' GROUP BY key",
            );
            let stored: Vec<(u128, u64, u64)> = query.param("keys", keys).fetch_all().await?;
            for (trace, spans, exchanges) in stored {
                let size = sizes.entry(trace).or_default();
                *size = (size.0 + spans as usize, exchanges as usize);
            }
        }
        sizes.retain(|_, &mut (spans, exchanges)| spans > room(exchanges));

        let mut traces: HashMap<_, _> = sizes.keys().map(|&id| (id, Contents::default())).collect();
        for (trace, spans) in outline::read(engine, sizes.into_keys().collect(), &[SPAN]).await? {
            let contents = traces.entry(trace).or_default();
            spans.iter().for_each(|span| contents.add(span.span_id, span.digest, span.is_voice));
        }
        Ok(Self(traces))
    }

    pub fn admit(&mut self, span: &Span, digest: u64) -> Verdict {
        let Some(trace) = self.0.get_mut(&span.trace_id.get()) else { return Verdict::Store };
        if trace.digests.len() < room(trace.exchanges) {
            trace.add(span.id.get(), digest, span.stage == Stage::Exchange);
            Verdict::Store
        } else if trace.ids.contains(&span.id.get()) {
            Verdict::Known
        } else {
            Verdict::Refuse
        }
    }
}

impl Contents {
    fn add(&mut self, id: u64, digest: u64, is_exchange: bool) {
        self.exchanges += usize::from(self.ids.insert(id) && is_exchange);
        self.digests.insert(digest);
    }
}
