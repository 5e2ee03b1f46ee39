//! The outline: narrow rows, in order of id, that say which evidence a turn or a trace has.
//!
//! Ids are plain numbers here, and 0 stands for none.

use std::collections::{BTreeMap, BTreeSet};

use clickhouse::Row;
use serde::{Deserialize, Serialize};
use tokenglass_model::{Evidence, SpanId, Stage, TraceId};

use super::engine::{Engine, IDS_PER_QUERY};
use super::evidence::Place;
use crate::Result;

/// Under a turn. `other` and `span_id` are the trace and the span that the report names.
pub(super) const REPORT: i8 = 1;
/// Under a trace. `is_voice` marks an exchange.
pub(super) const SPAN: i8 = 2;
/// Under a trace: a report of the turn `other` names it.
pub(super) const LINK: i8 = 3;
/// Under a trace: its server turn `other` may have a row at `started_at`.
pub(super) const PLACED: i8 = 4;
/// Under a server turn, whose trace is `other`.
pub(super) const ORIGIN: i8 = 5;

/// Beacons that name the same span take the same spans, so this many can stand for all.
const OF_A_CROWD: u64 = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Row, Serialize, Deserialize)]
pub(super) struct Entry {
    pub key: u128,
    pub kind: i8,
    pub span_id: u64,
    pub other: u128,
    pub digest: u64,
    pub started_at: i64,
    pub parent_id: u64,
    pub seq: u32,
    pub is_voice: bool,
}

impl Entry {
    pub fn of(piece: &Evidence, (started_at, digest): Place) -> impl Iterator<Item = Self> + use<> {
        let trace = piece.trace_id().map_or(0, TraceId::get);
        let entry = match piece {
            Evidence::Client(report) => Self {
                key: report.id.get(),
                kind: REPORT,
                span_id: report.span_id.map_or(0, SpanId::get),
                other: trace,
                digest,
                started_at,
                parent_id: 0,
                seq: report.seq,
                is_voice: report.is_voice(),
            },
            Evidence::Span(span) => Self {
                key: trace,
                kind: SPAN,
                span_id: span.id.get(),
                other: 0,
                digest,
                started_at,
                parent_id: span.parent_id.map_or(0, SpanId::get),
                seq: 0,
                is_voice: span.stage == Stage::Exchange,
            },
        };
        [entry].into_iter().chain(entry.link())
    }

    /// The row under the trace that a report names.
    pub fn link(self) -> Option<Self> {
        let link = Self { key: self.other, kind: LINK, other: self.key, ..self };
        (self.kind == REPORT && self.other != 0).then_some(link)
    }

    pub fn place(&self) -> Place {
        (self.started_at, self.digest)
    }
}

/// A link must not show before its report. One server shows both at once, and shards do not.
pub(super) async fn add(engine: &Engine, entries: Vec<Entry>) -> Result<()> {
    let is_later = |entry: &Entry| entry.kind == LINK && engine.address.cluster.is_some();
    let (later, first): (Vec<Entry>, Vec<Entry>) = entries.into_iter().partition(is_later);
    engine.insert("outline", &first).await?;
    engine.insert("outline", &later).await
}

/// Without repeats, by key.
pub(super) type Entries = BTreeMap<u128, Vec<Entry>>;

pub(super) async fn read(engine: &Engine, keys: Vec<u128>, kinds: &[i8]) -> Result<Entries> {
    let mut found = Entries::new();
    for keys in keys.chunks(IDS_PER_QUERY) {
        let query = engine.query(
            "SELECT key, kind, span_id, other, digest, started_at, parent_id, seq, is_voice
             FROM outline WHERE key IN {keys:Array(UInt128)} AND kind IN {kinds:Array(Int8)}",
        );
        let mut rows = query.param("keys", keys).param("kinds", kinds).fetch::<Entry>()?;
        while let Some(entry) = rows.next().await? {
            found.entry(entry.key).or_default().push(entry);
        }
    }
    for entries in found.values_mut() {
        entries.sort_unstable();
        entries.dedup();
    }
    Ok(found)
}

/// Where the reports are that have the highest `seq`. Their content decides between them.
pub(super) fn contenders(reports: &[Entry]) -> impl Iterator<Item = &Entry> {
    let highest = reports.iter().map(|report| report.seq).max();
    reports.iter().filter(move |report| Some(report.seq) == highest)
}

/// The turns that have ever named one span of a trace, or only the trace.
#[derive(Row, Deserialize)]
pub(super) struct Links {
    trace: u128,
    pub span_id: u64,
    rows: u64,
    turns_in_all: u64,
    pub are_voice: bool,
    pub turns: Vec<u128>,
}

impl Links {
    pub fn is_sample(&self) -> bool {
        (self.turns.len() as u64) < self.turns_in_all
    }
}

#[derive(Default)]
pub(super) struct Trace {
    pub spans: Vec<Entry>,
    pub placed: Vec<Entry>,
    /// Only those that can join: they name one of the spans, a parent of one, or no span.
    pub links: Vec<Links>,
}

impl Trace {
    /// Its spans and its links, in the order of reading. They grow with all that bears on its
    /// server turns.
    pub fn counts(&self) -> (usize, usize) {
        (self.spans.len(), self.links.iter().map(|links| links.rows as usize).sum())
    }
}

/// Of a crowd of turns that name one span, only the traces `in_full` list all.
pub(super) async fn traces(
    engine: &Engine,
    ids: Vec<u128>,
    in_full: &BTreeSet<u128>,
) -> Result<BTreeMap<u128, Trace>> {
    let mut traces = BTreeMap::new();
    for (id, entries) in read(engine, ids, &[SPAN, PLACED]).await? {
        let (spans, placed) = entries.into_iter().partition(|entry| entry.kind == SPAN);
        traces.insert(id, Trace { spans, placed, links: Vec::new() });
    }
    for keys in Vec::from_iter(traces.keys().copied()).chunks(IDS_PER_QUERY) {
        let query = engine.query(&format!(
            "SELECT key, span_id, uniqExact(other, digest), uniqExact(other), min(is_voice),
                 if(key IN {{in_full:Array(UInt128)}}, groupUniqArray(other),
                    groupUniqArray({OF_A_CROWD})(other))
             FROM outline
             WHERE key IN {{keys:Array(UInt128)}} AND kind = 'link' AND (key, span_id) GLOBAL IN (
                 SELECT key, arrayJoin([span_id, parent_id, 0]) FROM outline
                 WHERE key IN {{keys:Array(UInt128)}} AND kind = 'span')
             GROUP BY key, span_id
             SETTINGS use_index_for_in_with_subqueries = 0"
        ));
        let in_full = Vec::from_iter(keys.iter().filter(|key| in_full.contains(key)));
        let query = query.param("keys", keys).param("in_full", in_full);
        for links in query.fetch_all::<Links>().await? {
            traces.entry(links.trace).or_default().links.push(links);
        }
    }
    Ok(traces)
}
