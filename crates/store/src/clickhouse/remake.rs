//! Brings the turns in line with the evidence, while other collectors may be doing the same.
//!
//! Nothing is locked. A row's version counts the evidence behind it, so the row of whoever saw the
//! most wins, whenever it lands. A row that should be no more is outdone by a tombstone.
//!
//! That leaves the server turn of a collector that has not yet seen the beacon, which the beacon's
//! collector must know of in order to end it. So a server turn is first noted in the outline, and
//! is written only if the trace has not grown by then. Of two collectors that each write and then
//! read, at least one sees the other.

use std::collections::{BTreeSet, HashMap};

use tokenglass_model::{
    ClientReport, Evidence, SpanId, TraceId, Turn, TurnDetail, TurnId, assemble, latest_reports,
};

use super::engine::{Engine, off_thread};
use super::evidence::{self, Place};
use super::outline::{self, Entry, ORIGIN, PLACED, REPORT, SPAN, contenders};
use super::plan::{Job, plan};
use super::turns::{Rows, Version};
use super::work::{self, Touched, WHOLE};
use crate::Result;

/// A trace that grows under each of these attempts becomes new work.
const ATTEMPTS: usize = 3;
/// Bounds the memory where many long traces are touched at once.
const PIECES_AT_ONCE: usize = 20_000;

pub(super) async fn remake(engine: &Engine, epoch: u32, mut touched: Touched) -> Result<()> {
    for _ in 0..ATTEMPTS {
        let mut jobs = plan(engine, std::mem::take(&mut touched)).await?.into_iter().peekable();
        while jobs.peek().is_some() {
            let (mut some, mut places) = (Vec::new(), BTreeSet::new());
            while let Some(job) = jobs.next_if(|_| places.len() < PIECES_AT_ONCE) {
                places.extend(job.places());
                some.push(job);
            }
            let pieces = evidence::at(engine, places).await?;
            let draft = off_thread(move || Draft::of(epoch, &some, &pieces)).await?;
            let again = draft.write(engine).await?;
            touched.spans.extend(again.into_iter().map(|trace| (trace, WHOLE)));
        }
    }
    work::add(engine, touched).await
}

#[derive(Default)]
struct Draft {
    rows: Rows,
    unplaced: Vec<Unplaced>,
    /// The traces that must be read again.
    again: Vec<u128>,
}

/// The server turns of one trace that the outline does not know yet.
struct Unplaced {
    trace: u128,
    counts: (usize, usize),
    version: Version,
    turns: Vec<Turn>,
}

impl Draft {
    fn of(epoch: u32, jobs: &[Job], pieces: &HashMap<Place, Evidence>) -> Self {
        let mut draft = Self::default();
        jobs.iter().for_each(|job| draft.add(epoch, job, pieces));
        draft
    }

    fn add(&mut self, epoch: u32, job: &Job, pieces: &HashMap<Place, Evidence>) {
        let named = |report: &ClientReport| report.span_id.map_or(0, SpanId::get);
        let mut together = Vec::from_iter(job.spans.iter().filter_map(|place| pieces.get(place)));
        let has_all = job.places().all(|place| pieces.contains_key(&place));
        let (mut turns, mut claimed) = (Vec::new(), BTreeSet::new());
        for (id, reports) in &job.reports {
            let own = Vec::from_iter(contenders(reports).filter_map(|it| pieces.get(&it.place())));
            let latest = latest_reports(own.iter().copied()).next();
            let is_here = |it: &&ClientReport| it.trace_id.map_or(0, TraceId::get) == job.trace;
            let Some(span) = latest.filter(is_here).map(named) else { continue };
            if job.inside.as_ref().is_none_or(|inside| inside.contains(&span)) {
                claimed.insert(span);
                together.extend(own);
            } else if job.reported.contains(id) {
                // It joins nothing, and would take the one exchange that was read for the only one.
                turns.extend(assemble(own));
            }
        }
        turns.extend(assemble(together));

        let (of_clients, of_server): (Vec<Turn>, Vec<Turn>) = (turns.into_iter())
            .map(|detail| detail.turn)
            .partition(|turn| job.reports.contains_key(&turn.id.get()));
        for turn in of_clients {
            let reports = &job.reports[&turn.id.get()];
            let version = Version::new(epoch, (reports.len(), job.counts.0)).having_read(has_all);
            let mut left = BTreeSet::from_iter(reports.iter().map(|report| report.started_at));
            left.remove(&turn.started_at.0);
            left.into_iter().for_each(|at| self.rows.add_tombstone(turn.id.get(), at, version));
            self.rows.add(&turn, version);
        }

        if job.sampled.iter().all(|span| claimed.contains(span)) {
            let version = Version::new(epoch, job.counts).having_read(has_all);
            self.add_server_turns(version, job, of_server);
        } else {
            // All that stood for a crowd have named something else since.
            self.again.push(job.trace);
        }
    }

    fn add_server_turns(&mut self, version: Version, job: &Job, mut turns: Vec<Turn>) {
        let mut left = job.placed.clone();
        turns.retain(|turn| {
            let is_placed = left.remove(&(turn.id.get(), turn.started_at.0));
            if is_placed {
                self.rows.add(turn, version);
            }
            !is_placed
        });
        left.into_iter().for_each(|(id, at)| self.rows.add_tombstone(id, at, version));
        if !turns.is_empty() {
            self.unplaced.push(Unplaced { trace: job.trace, counts: job.counts, version, turns });
        }
    }

    /// Returns the traces that must be read again.
    async fn write(self, engine: &Engine) -> Result<Vec<u128>> {
        let Self { mut rows, unplaced, mut again } = self;
        let mut notes = Vec::new();
        for Unplaced { trace, turns, .. } in &unplaced {
            for turn in turns {
                let note = Entry { started_at: turn.started_at.0, ..Entry::default() };
                notes.push(Entry { key: *trace, kind: PLACED, other: turn.id.get(), ..note });
                notes.push(Entry { key: turn.id.get(), kind: ORIGIN, other: *trace, ..note });
            }
        }
        outline::add(engine, notes).await?;

        let ids = unplaced.iter().map(|unplaced| unplaced.trace).collect();
        let now = outline::traces(engine, ids, &BTreeSet::new()).await?;
        for Unplaced { trace, counts, version, turns } in unplaced {
            if now.get(&trace).is_some_and(|trace| trace.counts() == counts) {
                turns.iter().for_each(|turn| rows.add(turn, version));
            } else {
                again.push(trace);
            }
        }
        rows.insert(engine).await?;
        Ok(again)
    }
}

/// Assembles one turn. Its timeline and its spans are kept only in the evidence.
pub(super) async fn detail(engine: &Engine, id: TurnId) -> Result<Option<TurnDetail>> {
    let found = outline::read(engine, vec![id.get()], &[REPORT, ORIGIN]).await?;
    let Some(entries) = found.into_values().next() else { return Ok(None) };
    let mut places = BTreeSet::new();
    if entries[0].kind == ORIGIN {
        let whole = Touched { spans: [(entries[0].other, WHOLE)].into(), ..Touched::default() };
        places.extend(plan(engine, whole).await?.iter().flat_map(Job::places));
    } else {
        let traces = contenders(&entries).map(|report| report.other).filter(|&id| id != 0);
        let spans = outline::read(engine, traces.collect(), &[SPAN]).await?;
        places.extend(contenders(&entries).chain(spans.values().flatten()).map(Entry::place));
    }
    let pieces = evidence::at(engine, places).await?;
    off_thread(move || assemble(pieces.values()).into_iter().find(|it| it.turn.id == id)).await
}
