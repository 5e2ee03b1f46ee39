//! Works out from the outline which evidence must be read, and which turns it decides.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tokenglass_model::{SpanId, TraceId, TurnId};

use super::engine::Engine;
use super::evidence::Place;
use super::exchanges::Exchanges;
use super::outline::{self, Entries, Entry, REPORT, Trace, contenders};
use super::work::{Touched, WHOLE};
use crate::Result;

/// What is assembled in one piece: a trace or a part of one, or a turn that names no trace.
#[derive(Default)]
pub(super) struct Job {
    pub trace: u128,
    /// See [`Trace::counts`].
    pub counts: (usize, usize),
    pub spans: Vec<Place>,
    /// Where only some exchanges are read, the spans in them.
    pub inside: Option<HashSet<u64>>,
    /// The turns with a new report.
    pub reported: BTreeSet<u128>,
    /// The reports of those, and of the turns that have named one of the spans.
    pub reports: Entries,
    /// The spans that more turns have named than are read.
    pub sampled: Vec<u64>,
    /// Where the server turns of these spans may have rows: by id and start.
    pub placed: BTreeSet<(u128, i64)>,
}

impl Job {
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let reports = self.reports.values().flat_map(|reports| contenders(reports));
        self.spans.iter().copied().chain(reports.map(Entry::place))
    }
}

#[derive(Default)]
struct Change {
    new_spans: BTreeSet<u64>,
    /// The turns with a new report that name the trace, or once did.
    reported: BTreeSet<u128>,
    named: BTreeSet<u64>,
}

pub(super) async fn plan(engine: &Engine, touched: Touched) -> Result<Vec<Job>> {
    let mut reports = outline::read(engine, Vec::from_iter(touched.turns), &[REPORT]).await?;
    let moves = Vec::from_iter(reports.values().flat_map(|reports| notes_of_moves(reports)));
    outline::add(engine, moves).await?;

    let mut jobs = Vec::new();
    let mut changes: BTreeMap<u128, Change> = BTreeMap::new();
    for (trace, span) in touched.spans {
        changes.entry(trace).or_default().new_spans.insert(span);
    }
    let in_full = BTreeSet::from_iter(changes.keys().copied());
    for (&turn, own) in &reports {
        for report in own.iter().filter(|report| report.other != 0) {
            let change = changes.entry(report.other).or_default();
            change.reported.insert(turn);
            change.named.insert(report.span_id);
        }
        if contenders(own).any(|report| report.other == 0) {
            let reports = Entries::from([(turn, Vec::new())]);
            jobs.push(Job { reported: [turn].into(), reports, ..Job::default() });
        }
    }

    let mut traces = outline::traces(engine, changes.keys().copied().collect(), &in_full).await?;
    for (id, change) in changes {
        jobs.push(job(id, traces.remove(&id).unwrap_or_default(), change));
    }

    let linked = jobs.iter().flat_map(|job| job.reports.keys().copied());
    let unread = BTreeSet::from_iter(linked.filter(|turn| !reports.contains_key(turn)));
    reports.extend(outline::read(engine, Vec::from_iter(unread), &[REPORT]).await?);
    for (turn, own) in jobs.iter_mut().flat_map(|job| &mut job.reports) {
        *own = reports.get(turn).cloned().unwrap_or_default();
    }
    Ok(jobs)
}

/// A turn that names another span or trace than before can give a server turn back. One more link
/// under each that it has named makes their counts grow, and so that turn's version.
fn notes_of_moves(reports: &[Entry]) -> impl Iterator<Item = Entry> {
    let target = |report: &Entry| (report.other, report.span_id);
    let has_moved = reports.iter().any(|report| target(report) != target(&reports[0]));
    let links = reports.iter().filter(move |_| has_moved).filter_map(|report| report.link());
    links.map(|link| Entry { digest: reports.len() as u64, ..link })
}

fn job(id: u128, trace: Trace, change: Change) -> Job {
    let Change { new_spans, reported, named } = change;
    let can_join = trace.links.iter().any(|links| named.contains(&links.span_id));
    let part = if new_spans.contains(&WHOLE) {
        None
    } else if new_spans.is_empty() && !can_join {
        Some(Exchanges::default())
    } else {
        Exchanges::touched(&trace, &new_spans, &named)
    };

    let is_inside = |span| part.as_ref().is_none_or(|part| part.inside.contains(&span));
    let is_above = |span| part.as_ref().is_some_and(|part| part.above.contains(&span));
    let spans = trace.spans.iter().filter(|span| is_inside(span.span_id) || is_above(span.span_id));
    let links = Vec::from_iter(trace.links.iter().filter(|links| is_inside(links.span_id)));
    let turns = links.iter().flat_map(|links| &links.turns).chain(&reported);

    let turn_of = |&root| Some(TurnId::of_request(TraceId::new(id)?, SpanId::new(root)?).get());
    let of_part: Option<HashSet<u128>> =
        part.as_ref().map(|part| part.roots.iter().filter_map(turn_of).collect());
    let placed = (trace.placed.iter().map(|entry| (entry.other, entry.started_at)))
        .filter(|(turn, _)| of_part.as_ref().is_none_or(|turns| turns.contains(turn)));
    Job {
        trace: id,
        counts: trace.counts(),
        spans: spans.map(Entry::place).collect(),
        reports: turns.map(|&turn| (turn, Vec::new())).collect(),
        sampled: links.iter().filter(|it| it.is_sample()).map(|links| links.span_id).collect(),
        placed: placed.collect(),
        reported,
        inside: part.map(|part| part.inside),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_exchange_of_a_long_conversation_reads_no_more_evidence_than_the_third() {
        let span = |span_id, parent_id, is_voice| Entry {
            span_id,
            parent_id,
            is_voice,
            digest: span_id,
            ..Entry::default()
        };
        let read = |exchanges: u64, new: u64| {
            let exchange = |n| [span(10 * n, 1, true), span(10 * n + 1, 10 * n, false)];
            let spans = (1..=exchanges).flat_map(exchange).chain([span(1, 0, false)]).collect();
            let change = Change { new_spans: [new].into(), ..Change::default() };
            job(1, Trace { spans, ..Trace::default() }, change).spans.len()
        };
        assert_eq!([read(3, 30), read(600, 6000), read(600, 6001)], [3, 3, 3]);
        // The conversation's own span reaches every exchange.
        assert_eq!(read(600, 1), 2 * 600 + 1);
    }
}
