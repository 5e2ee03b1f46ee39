//! One trace's spans, and the clients' turns that name it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};

use tokenglass_model::{
    ClientReport, Evidence, SPANS_PER_CONVERSATION, SPANS_PER_EXCHANGE, SPANS_PER_TRACE, Span,
    SpanId, Stage, Timestamp, TraceId, TurnId, is_better_copy,
};

use crate::Result;
use crate::embedded::evidence::{Archive, Key, Piece};

#[derive(Default)]
pub struct Trace {
    /// The copy that counts of each span.
    spans: BTreeMap<SpanId, Box<Evidence>>,
    /// Of every copy's line.
    digests: BTreeSet<(SpanId, u64)>,
    /// Pairs of a parent and a span of which any copy names it.
    parentage: BTreeSet<(SpanId, SpanId)>,
    exchanges: usize,
    /// The turns whose report names the trace, by the span that it names.
    links: BTreeMap<Option<SpanId>, BTreeSet<TurnId>>,
    chat_links: BTreeSet<TurnId>,
    /// The turns that the spans make without a beacon, with their starts.
    pub server_turns: BTreeMap<TurnId, Timestamp>,
}

#[derive(PartialEq)]
pub enum Arrival {
    New,
    /// It differs from a copy that is there.
    Copy,
    Repeat,
    Refused,
}

impl Trace {
    /// Without its links and server turns.
    pub fn spans_of(archive: &mut Archive, id: TraceId) -> Result<Self> {
        let mut trace = Self::default();
        archive.each(Key::Spans(id), |piece| trace.add(piece))?;
        Ok(trace)
    }

    pub fn read_links(&mut self, archive: &mut Archive, id: TraceId) -> Result<()> {
        let mut turns = Vec::new();
        archive.each(Key::Links(id), |piece| turns.extend(piece.evidence.turn_id()))?;
        // A later report may name another trace.
        for turn in turns {
            if let Some(Evidence::Client(report)) = archive.report(turn)?.as_deref()
                && report.trace_id == Some(id)
            {
                self.link(report);
            }
        }
        Ok(())
    }

    pub fn judge(&self, span: &Span, line: &[u8]) -> Arrival {
        let room = SPANS_PER_TRACE + SPANS_PER_EXCHANGE * self.exchanges;
        let is_full = self.digests.len() >= room.min(SPANS_PER_CONVERSATION);
        match self.spans.contains_key(&span.id) {
            true if is_full || self.digests.contains(&(span.id, digest(line))) => Arrival::Repeat,
            true => Arrival::Copy,
            false if is_full => Arrival::Refused,
            false => Arrival::New,
        }
    }

    pub fn add(&mut self, Piece { evidence, line }: Piece) {
        let Evidence::Span(span) = &*evidence else { return };
        self.digests.insert((span.id, digest(&line)));
        self.parentage.extend(span.parent_id.map(|parent| (parent, span.id)));
        let kept = self.span(span.id);
        if kept.is_none_or(|kept| is_better_copy(span, kept)) {
            let was_exchange = kept.is_some_and(|kept| kept.stage == Stage::Exchange);
            self.exchanges += usize::from(span.stage == Stage::Exchange);
            self.exchanges -= usize::from(was_exchange);
            self.spans.insert(span.id, evidence);
        }
    }

    pub fn link(&mut self, report: &ClientReport) {
        self.links.entry(report.span_id).or_default().insert(report.id);
        if !report.is_voice() {
            self.chat_links.insert(report.id);
        }
    }

    pub fn unlink(&mut self, report: &ClientReport) {
        self.links.entry(report.span_id).or_default().remove(&report.id);
        self.chat_links.remove(&report.id);
    }

    pub fn has_spans(&self) -> bool {
        !self.spans.is_empty()
    }

    /// How much would have to be read to know the trace again.
    pub fn size(&self) -> usize {
        self.digests.len() + self.links.values().map(BTreeSet::len).sum::<usize>()
    }

    /// Whether each exchange can be remade alone. A beacon that names only the trace joins its
    /// first exchange until there is a second, and a chat beacon can join any span outside them.
    pub fn is_divisible(&self) -> bool {
        self.exchanges >= 2 && self.chat_links.is_empty()
    }

    pub fn piece(&self, id: SpanId) -> Option<&Evidence> {
        self.spans.get(&id).map(Box::as_ref)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Evidence> {
        self.spans.values().map(Box::as_ref)
    }

    pub fn span(&self, id: SpanId) -> Option<&Span> {
        match self.piece(id)? {
            Evidence::Span(span) => Some(span),
            Evidence::Client(_) => None,
        }
    }

    pub fn children(&self, parent: SpanId) -> impl Iterator<Item = &Span> {
        let first = SpanId::new(1).map(|least| self.parentage.range((parent, least)..));
        (first.into_iter().flatten().take_while(move |(own, _)| *own == parent))
            .filter_map(|&(_, child)| self.span(child))
            .filter(move |child| child.parent_id == Some(parent))
    }

    pub fn linked(&self) -> impl Iterator<Item = TurnId> {
        self.links.values().flatten().copied()
    }

    pub fn linked_to(&self, span: SpanId) -> impl Iterator<Item = TurnId> {
        self.links.get(&Some(span)).into_iter().flatten().copied()
    }

    /// Enough turns to settle which spans are left for server turns. Beacons that name the same span
    /// take the same spans, so one stands for all. That bounds the work where a page sends every
    /// turn under one trace.
    pub fn claimants(&self) -> BTreeSet<TurnId> {
        let spans = self.spans.keys().chain(self.parentage.iter().map(|(parent, _)| parent));
        (spans.map(|&id| Some(id)).chain([None]))
            .filter_map(|named| self.links.get(&named)?.first().copied())
            .collect()
    }
}

fn digest(line: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(line);
    hasher.finish()
}
