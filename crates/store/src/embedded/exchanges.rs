//! Reads only that part of a long conversation which some new evidence bears on.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};

use rusqlite::Connection;
use tokenglass_model::{EXCHANGE_ANCESTORS, Span, SpanId, Stage, TraceId, is_better_copy};

use super::evidence;
use crate::Result;

pub(super) struct Exchanges<'a> {
    db: &'a Connection,
    trace: TraceId,
    /// The copy that counts of each span that was asked for.
    read: HashMap<SpanId, Option<Span>>,
    climbed: HashSet<SpanId>,
    /// The exchanges that were found to be touched.
    pub touched: BTreeSet<SpanId>,
}

impl<'a> Exchanges<'a> {
    pub fn new(db: &'a Connection, trace: TraceId) -> Self {
        Self { db, trace, read: HashMap::new(), climbed: HashSet::new(), touched: BTreeSet::new() }
    }

    fn span(&mut self, id: SpanId) -> Result<Option<&Span>> {
        let known = match self.read.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let copies = evidence::copies(self.db, self.trace, id)?.into_iter();
                new.insert(copies.reduce(|a, b| if is_better_copy(&b, &a) { b } else { a }))
            }
        };
        Ok(known.as_ref())
    }

    /// Notes the exchange that holds `id`.
    pub fn touch_above(&mut self, id: SpanId) -> Result<()> {
        let mut next = Some(id);
        while let Some(id) = next.filter(|&id| self.climbed.insert(id)) {
            let Some(span) = self.span(id)? else { break };
            next = span.parent_id;
            if span.stage == Stage::Exchange {
                self.touched.insert(id);
                break;
            }
        }
        Ok(())
    }

    /// Notes the exchanges that take dimensions from any of `ids`.
    pub fn touch_below(&mut self, ids: &BTreeSet<SpanId>) -> Result<()> {
        let (mut level, mut seen) = (Vec::from_iter(ids.iter().copied()), ids.clone());
        for _ in 0..EXCHANGE_ANCESTORS {
            for parent in std::mem::take(&mut level) {
                for (child, is_exchange) in self.children(parent)? {
                    if is_exchange {
                        self.touched.insert(child);
                    } else if seen.insert(child) {
                        level.push(child);
                    }
                }
            }
        }
        Ok(())
    }

    /// Each with whether it is an exchange.
    fn children(&mut self, parent: SpanId) -> Result<BTreeSet<(SpanId, bool)>> {
        let mut children = BTreeSet::new();
        for id in evidence::children(self.db, self.trace, parent)? {
            let child = self.span(id)?.filter(|span| span.parent_id == Some(parent));
            children.extend(child.map(|span| (id, span.stage == Stage::Exchange)));
        }
        Ok(children)
    }

    /// The spans of the touched exchanges, and then those above them that give them dimensions.
    pub fn spans(&mut self) -> Result<(Vec<Span>, Vec<Span>)> {
        let (mut inside, mut above) = (Vec::new(), HashMap::new());
        let mut pending = Vec::from_iter(self.touched.iter().copied());
        while let Some(id) = pending.pop() {
            let children = self.children(id)?.into_iter();
            pending.extend(children.filter(|(_, is_exchange)| !is_exchange).map(|(id, _)| id));
            inside.extend(self.span(id)?.cloned());
        }
        for root in self.touched.clone() {
            let mut next = self.span(root)?.and_then(|span| span.parent_id);
            for _ in 0..EXCHANGE_ANCESTORS {
                let Some(id) = next else { break };
                let ancestor = self.span(id)?.filter(|span| span.stage != Stage::Exchange);
                next = ancestor.and_then(|span| span.parent_id);
                above.extend(ancestor.map(|span| (id, span.clone())));
            }
        }
        Ok((inside, above.into_values().collect()))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tokenglass_model::{ClientReport, Clock, Evidence, Outcome, Timestamp, TurnId};

    use super::super::assembly::Stale;
    use super::super::{reads, schema};
    use super::*;

    const CONVERSATION: u64 = 1;

    fn span(id: u64, parent: u64, stage: Stage) -> Evidence {
        let span = Span::new(TraceId::new(1).unwrap(), SpanId::new(id).unwrap(), Clock(0), 0, 9.0);
        Evidence::Span(Span { stage, parent_id: SpanId::new(parent), ..span })
    }

    /// Commits `piece` alone, and returns how many pieces of evidence that read.
    fn work_for(db: &Connection, piece: Evidence) -> usize {
        evidence::BODIES_READ.set(0);
        let mut stale = Stale::default();
        stale.append(db, &[piece]).unwrap();
        stale.remake(db).unwrap();
        evidence::BODIES_READ.get()
    }

    #[test]
    fn the_last_exchange_of_a_long_conversation_takes_no_more_work_than_the_third() {
        let db = schema::open_for_writing(Path::new(":memory:")).unwrap();
        let mut work = Vec::new();
        for number in 1..=60 {
            let root = 10 * number;
            let id = TurnId::new(number.into()).unwrap();
            let mut report = ClientReport::new(id, Timestamp(0), Outcome::Ok);
            (report.trace_id, report.span_id) = (TraceId::new(1), SpanId::new(root));
            report.marks.audible = Some(900.0);
            let pieces = [
                span(root + 1, CONVERSATION, Stage::Speech),
                span(root + 2, root, Stage::Llm),
                span(root, CONVERSATION, Stage::Exchange),
                Evidence::Client(report),
                span(root + 3, root, Stage::Tts),
            ];
            work.push(pieces.map(|piece| work_for(&db, piece)).iter().sum::<usize>());
            assert_eq!(reads::count_turns(&db).unwrap(), number);
        }
        assert!(work[2] > 0 && work[2..].iter().all(|&read| read == work[2]), "{work:?}");
        // The conversation's own span reaches every exchange, and reads each piece once.
        assert_eq!(work_for(&db, span(CONVERSATION, 0, Stage::Other)), 5 * 60 + 1);
    }
}
