//! What has been acknowledged and is still to be assembled. Any collector can finish it.

use std::collections::BTreeSet;

use clickhouse::Row;
use serde::{Deserialize, Serialize};
use tokenglass_model::Evidence;

use super::engine::{Engine, random};
use crate::Result;

/// In place of a span's id: anything in the trace may have changed.
pub(super) const WHOLE: u64 = 0;

/// A collector that has work this old, and has finished none in that time, is taken for dead.
const ABANDONED_AFTER_S: u32 = 3;

/// The ids that new evidence has.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Touched {
    pub turns: BTreeSet<u128>,
    /// Each under its trace.
    pub spans: BTreeSet<(u128, u64)>,
}

impl Touched {
    pub fn add(&mut self, piece: &Evidence) {
        match piece {
            Evidence::Client(report) => self.turns.insert(report.id.get()),
            Evidence::Span(span) => self.spans.insert((span.trace_id.get(), span.id.get())),
        };
    }

    pub fn size(&self) -> usize {
        self.turns.len() + self.spans.len()
    }
}

#[derive(Default, Row, Serialize)]
struct Work {
    id: u64,
    is_done: bool,
    collector: u64,
    size: u64,
    turns: Vec<u128>,
    spans: Vec<(u128, u64)>,
}

pub(super) async fn add(engine: &Engine, touched: Touched) -> Result<()> {
    if touched.size() == 0 {
        return Ok(());
    }
    let work = Work {
        id: random(),
        is_done: false,
        collector: engine.collector,
        size: touched.size() as u64,
        turns: Vec::from_iter(touched.turns),
        spans: Vec::from_iter(touched.spans),
    };
    engine.insert("work", &[work]).await
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whose {
    OwnOrAbandoned,
    Anyones,
}

#[derive(Row, Deserialize)]
pub(super) struct Waiting {
    pub id: u64,
    pub size: u64,
    pub collector: u64,
}

/// Oldest first. Its age is by the engine's clock, so the collectors' clocks do not matter.
pub(super) async fn waiting(engine: &Engine, whose: Whose) -> Result<Vec<Waiting>> {
    let lately = format!("now64(3) - INTERVAL {ABANDONED_AFTER_S} SECOND");
    let is_taken = match whose {
        Whose::Anyones => "true".into(),
        Whose::OwnOrAbandoned => format!(
            "collector = {{own:UInt64}} OR at < {lately} AND collector GLOBAL NOT IN
                 (SELECT collector FROM work WHERE is_done AND at >= {lately})"
        ),
    };
    let query = engine.query(&format!(
        "SELECT id, size, collector FROM work FINAL WHERE NOT is_done AND ({is_taken}) ORDER BY at"
    ));
    Ok(query.param("own", engine.collector).fetch_all().await?)
}

/// With the work that it is of. That leaves out what another collector has finished meanwhile, and
/// what a replica does not have yet.
pub(super) async fn touched(engine: &Engine, ids: &[u64]) -> Result<(Vec<u64>, Touched)> {
    #[derive(Row, Deserialize)]
    struct Ids {
        id: u64,
        turns: Vec<u128>,
        spans: Vec<(u128, u64)>,
    }
    let query = engine.query(
        "SELECT id, turns, spans FROM work FINAL WHERE id IN {ids:Array(UInt64)} AND NOT is_done",
    );
    let (mut found, mut touched) = (Vec::new(), Touched::default());
    for Ids { id, turns, spans } in query.param("ids", ids).fetch_all().await? {
        found.push(id);
        touched.turns.extend(turns);
        touched.spans.extend(spans);
    }
    Ok((found, touched))
}

pub(super) async fn finish(engine: &Engine, ids: &[u64]) -> Result<()> {
    let done = |&id| Work { id, is_done: true, collector: engine.collector, ..Work::default() };
    engine.insert("work", &Vec::from_iter(ids.iter().map(done))).await
}

/// Changes whenever work is finished. Finished rows last an hour, so the hour keeps it from ever
/// coming back to an earlier value.
pub(super) const REVISION: &str = "SELECT hex(cityHash64(intDiv(toUnixTimestamp(now()), 3600),
    uniqExact(id), max(at))) FROM work WHERE is_done";

/// For changes to the turns that were no one's work.
pub(super) async fn move_revision(engine: &Engine) -> Result<()> {
    finish(engine, &[random()]).await
}
