//! One commit's evidence: reads what it joins, admits what is new, and remakes the turns it touches.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use tokenglass_model::{
    ClientReport, Evidence, SpanId, Timestamp, TraceId, Turn, TurnId, assemble, supersedes,
};

use super::Changes;
use super::exchanges::Exchanges;
use super::trace::{Arrival, Trace};
use crate::embedded::evidence::{Archive, Key, Piece};
use crate::{Appended, Result};

/// A repeat of an outdated report is looked for in this many blocks. One that is missed only takes room.
const REPEATS_SOUGHT: usize = 8;

pub struct Intake<'a, 'b> {
    archive: &'a mut Archive<'b>,
    clients: HashMap<TurnId, Client>,
    /// The traces that have spans, or are getting some.
    traces: HashMap<TraceId, (Trace, Change)>,
    changes: Changes,
}

struct Client {
    /// The report that counts.
    report: Option<Box<Evidence>>,
    /// The turn's start before this commit, if it was there.
    stored_start: Option<Timestamp>,
    is_new: bool,
}

impl Client {
    fn report(&self) -> Option<&ClientReport> {
        match self.report.as_deref()? {
            Evidence::Client(report) => Some(report),
            Evidence::Span(_) => None,
        }
    }
}

/// What happened to one trace.
#[derive(Default)]
struct Change {
    new_spans: BTreeSet<SpanId>,
    /// Whether the new spans can bear on any turn of the trace, and not only on their exchanges.
    is_to_the_whole: bool,
    /// The turns whose new report names the trace, or whose former one did.
    clients: BTreeSet<TurnId>,
    /// The spans that those reports name.
    named: BTreeSet<SpanId>,
}

impl<'a, 'b> Intake<'a, 'b> {
    pub fn new(archive: &'a mut Archive<'b>) -> Self {
        let (clients, traces, changes) = Default::default();
        Self { archive, clients, traces, changes }
    }

    /// This comes before any piece is admitted, because the stored turns are those of the old evidence.
    pub fn read_what_precedes<'e>(
        &mut self,
        pieces: impl Iterator<Item = &'e Evidence> + Clone,
        mut kept: impl FnMut(TraceId) -> Option<Trace>,
    ) -> Result<()> {
        self.archive.expect(pieces.clone().flat_map(|piece| {
            let own = match piece {
                Evidence::Client(report) => Key::Report(report.id),
                Evidence::Span(span) => Key::Links(span.trace_id),
            };
            piece.trace_id().map(Key::Spans).into_iter().chain([own])
        }))?;

        let mut gets_spans: HashMap<TraceId, bool> = HashMap::new();
        for piece in pieces {
            if let Some(trace) = piece.trace_id() {
                *gets_spans.entry(trace).or_default() |= piece.turn_id().is_none();
            }
            if let Some(id) = piece.turn_id()
                && let Some(former) = self.client(id)?.report().and_then(|it| it.trace_id)
            {
                gets_spans.entry(former).or_default();
            }
        }
        for (id, gets_spans) in gets_spans {
            let trace = match kept(id) {
                Some(trace) => Some(trace),
                None => self.read_trace(id, gets_spans)?,
            };
            self.traces.extend(trace.map(|trace| (id, (trace, Change::default()))));
        }
        Ok(())
    }

    fn client(&mut self, id: TurnId) -> Result<&mut Client> {
        Ok(match self.clients.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let report = self.archive.report(id)?;
                let stored_start = report.as_deref().map(Evidence::started_at);
                new.insert(Client { report, stored_start, is_new: false })
            }
        })
    }

    fn read_trace(&mut self, id: TraceId, gets_spans: bool) -> Result<Option<Trace>> {
        let mut trace = Trace::spans_of(self.archive, id)?;
        if !trace.has_spans() && !gets_spans {
            return Ok(None);
        }
        trace.read_links(self.archive, id)?;
        if trace.has_spans() {
            let turns = self.assemble(trace.pieces(), &trace.claimants())?;
            let of_spans = turns.iter().filter(|turn| turn.id.is_of_request());
            trace.server_turns = of_spans.map(|turn| (turn.id, turn.started_at)).collect();
        }
        Ok(Some(trace))
    }

    pub fn admit(&mut self, pieces: Vec<Piece>) -> Result<Appended> {
        let mut appended = Appended::default();
        for piece in pieces {
            match piece.evidence.turn_id() {
                Some(id) => self.admit_report(id, piece)?,
                None => appended.refused_spans += usize::from(!self.admit_span(piece)),
            }
        }
        Ok(appended)
    }

    /// Returns false where the span is refused.
    fn admit_span(&mut self, piece: Piece) -> bool {
        let Evidence::Span(span) = &*piece.evidence else { return false };
        let (trace, change) = self.traces.entry(span.trace_id).or_default();
        let arrival = trace.judge(span, &piece.line);
        if matches!(arrival, Arrival::New | Arrival::Copy) {
            change.new_spans.insert(span.id);
            // A copy that differs can move spans between exchanges.
            change.is_to_the_whole |= arrival == Arrival::Copy || !trace.is_divisible();
            self.archive.recent.write().add(&piece, [Key::Spans(span.trace_id)]);
            trace.add(piece);
        }
        arrival != Arrival::Refused
    }

    fn admit_report(&mut self, id: TurnId, piece: Piece) -> Result<()> {
        let Evidence::Client(report) = &*piece.evidence else { return Ok(()) };
        let former = self.clients.get(&id).and_then(Client::report);
        if former.is_some_and(|former| !supersedes(report, former)) {
            if former != Some(report) && !self.is_stored(id, &piece)? {
                self.archive.recent.write().add(&piece, [Key::Outdated(id)]);
            }
            return Ok(());
        }
        for (report, counts) in former.map(|it| (it, false)).into_iter().chain([(report, true)]) {
            if let Some((trace, change)) = report.trace_id.and_then(|it| self.traces.get_mut(&it)) {
                if counts {
                    trace.link(report)
                } else {
                    trace.unlink(report)
                }
                change.clients.insert(id);
                change.named.extend(report.span_id);
            }
        }
        let keys = report.trace_id.map(Key::Links).into_iter().chain([Key::Report(id)]);
        self.archive.recent.write().add(&piece, keys);
        let client = self.client(id)?;
        (client.report, client.is_new) = (Some(piece.evidence), true);
        Ok(())
    }

    fn is_stored(&mut self, id: TurnId, piece: &Piece) -> Result<bool> {
        for key in [Key::Report(id), Key::Outdated(id)] {
            let is_same = |line: &[u8]| line == piece.line;
            if self.archive.recent.read().lines(key).rev().take(REPEATS_SOUGHT).any(is_same) {
                return Ok(true);
            }
            for block in self.archive.places(key)?.into_iter().rev().take(REPEATS_SOUGHT) {
                if self.archive.in_block(block, key)?.iter().any(|own| is_same(&own.line)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Returns the traces too, as they are now.
    pub fn remake(mut self) -> Result<(Changes, Vec<(TraceId, Trace)>)> {
        for client in self.clients.values().filter(|client| client.is_new) {
            let Some(report) = client.report() else { continue };
            if report.trace_id.is_none_or(|trace| !self.traces.contains_key(&trace)) {
                self.changes.gone.extend(client.stored_start.map(|start| (report.id, start)));
                let turns = assemble(client.report.as_deref());
                self.changes.made.extend(turns.into_iter().map(|detail| detail.turn));
                self.changes.assembled += 1;
            }
        }
        let mut traces = Vec::with_capacity(self.traces.len());
        for (id, (mut trace, change)) in std::mem::take(&mut self.traces) {
            if !(change.new_spans.is_empty() && change.clients.is_empty()) {
                self.remake_trace(id, &mut trace, change)?;
            }
            traces.push((id, trace));
        }
        Ok((self.changes, traces))
    }

    fn remake_trace(&mut self, id: TraceId, trace: &mut Trace, change: Change) -> Result<()> {
        let Change { new_spans, is_to_the_whole, mut clients, named } = change;
        let link_of = |turn: &TurnId| self.clients.get(turn).and_then(Client::report);
        clients.retain(|turn| link_of(turn).is_some_and(|report| report.trace_id == Some(id)));

        let (turns, outdated): (_, Vec<TurnId>) = if trace.is_divisible() && !is_to_the_whole {
            let Exchanges { roots, inside, above } = Exchanges::touched(trace, &new_spans, &named);
            // One that names only the trace joins nothing, which the few exchanges here would hide.
            let (mut joining, apart): (BTreeSet<_>, _) = (clients.iter())
                .partition(|turn| link_of(turn).is_some_and(|report| report.span_id.is_some()));
            joining.extend(inside.iter().flat_map(|&span| trace.linked_to(span)));
            let spans = inside.iter().chain(&above).filter_map(|&span| trace.piece(span));
            let mut turns = self.assemble(spans, &joining)?;
            turns.extend(self.assemble([].into_iter(), &apart)?);
            clients.extend(joining);
            (turns, roots.iter().map(|&root| TurnId::of_request(id, root)).collect())
        } else {
            if !new_spans.is_empty() {
                clients.extend(trace.linked());
            }
            let turns = self.assemble(trace.pieces(), &(&clients | &trace.claimants()))?;
            (turns, trace.server_turns.keys().copied().collect())
        };

        let gone = outdated.iter().filter_map(|turn| trace.server_turns.remove_entry(turn));
        self.changes.gone.extend(gone);
        for turn in turns {
            let stored_start = if turn.id.is_of_request() {
                trace.server_turns.insert(turn.id, turn.started_at)
            } else if clients.contains(&turn.id) {
                self.client(turn.id)?.stored_start
            } else {
                continue;
            };
            self.changes.gone.extend(stored_start.map(|start| (turn.id, start)));
            self.changes.made.push(turn);
        }
        Ok(())
    }

    fn assemble<'t>(
        &mut self,
        spans: impl Iterator<Item = &'t Evidence>,
        clients: &BTreeSet<TurnId>,
    ) -> Result<Vec<Turn>> {
        for &id in clients {
            self.client(id)?;
        }
        let mut pieces: Vec<&Evidence> = spans.collect();
        pieces.extend(clients.iter().filter_map(|id| self.clients[id].report.as_deref()));
        self.changes.assembled += pieces.len();
        Ok(assemble(pieces).into_iter().map(|detail| detail.turn).collect())
    }
}
