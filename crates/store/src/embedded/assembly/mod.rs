//! Works out how new evidence changes the turns, so that they stay what `assemble` makes of it all.

mod exchanges;
mod intake;
mod trace;

use std::collections::HashMap;

use tokenglass_model::{Evidence, Timestamp, TraceId, Turn, TurnDetail, TurnId, assemble};

use super::evidence::{Archive, Piece};
use crate::{Appended, Result};
use intake::Intake;
use trace::Trace;

/// A smaller trace costs less to read again than to keep.
const LARGE_TRACE: usize = 32;
const MOST_KEPT: usize = 60_000;

#[derive(Default)]
pub struct Changes {
    /// Turns that are gone or remade, each with the start that it had.
    pub gone: Vec<(TurnId, Timestamp)>,
    pub made: Vec<Turn>,
    /// The pieces that were given to `assemble`. Tests count work by it, as timing would be unsteady.
    pub assembled: usize,
}

/// Keeps large traces between commits, or a conversation would take time that grows with the square
/// of its length.
#[derive(Default)]
pub struct Assembler {
    /// Each with the commit that last used it.
    large: HashMap<TraceId, (u64, Trace)>,
    commits: u64,
}

impl Assembler {
    /// Adds the pieces to the archive's recent evidence, except for repeats and for spans past their
    /// trace's limit.
    pub fn take(
        &mut self,
        archive: &mut Archive,
        appends: Vec<Vec<Piece>>,
    ) -> Result<(Vec<Appended>, Changes)> {
        let mut intake = Intake::new(archive);
        let kept = |id| self.large.remove(&id).map(|(_, trace)| trace);
        intake.read_what_precedes(appends.iter().flatten().map(|it| &*it.evidence), kept)?;
        let appended = appends.into_iter().map(|it| intake.admit(it)).collect::<Result<_>>()?;
        let (changes, traces) = intake.remake()?;
        self.keep(traces);
        Ok((appended, changes))
    }

    fn keep(&mut self, traces: Vec<(TraceId, Trace)>) {
        self.commits += 1;
        let mut large = traces.into_iter().filter(|(_, it)| it.size() >= LARGE_TRACE).peekable();
        if large.peek().is_none() {
            return;
        }
        let mut idle: Vec<_> =
            self.large.iter().map(|(&id, (at, it))| (*at, id, it.size())).collect();
        idle.sort_unstable();
        let mut held: usize = idle.iter().map(|&(.., size)| size).sum();
        for (_, id, size) in idle {
            if held <= MOST_KEPT {
                break;
            }
            self.large.remove(&id);
            held -= size;
        }
        self.large.extend(large.map(|(id, trace)| (id, (self.commits, trace))));
    }
}

/// A client's turn, with all that only its own page shows.
pub fn client_turn(archive: &mut Archive, id: TurnId) -> Result<Option<TurnDetail>> {
    let Some(report) = archive.report(id)? else { return Ok(None) };
    let trace = report.trace_id().map(|trace| Trace::spans_of(archive, trace)).transpose()?;
    let turns = assemble(trace.iter().flat_map(Trace::pieces).chain([&*report]));
    Ok(turns.into_iter().find(|detail| detail.turn.id == id))
}

/// All turns of a trace that has spans.
pub fn turns_of_trace(archive: &mut Archive, id: TraceId) -> Result<Vec<TurnDetail>> {
    let mut trace = Trace::spans_of(archive, id)?;
    trace.read_links(archive, id)?;
    let reports = trace.linked().filter_map(|turn| archive.report(turn).transpose());
    let reports: Vec<Box<Evidence>> = reports.collect::<Result<_>>()?;
    Ok(assemble(trace.pieces().chain(reports.iter().map(Box::as_ref))))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use parking_lot::RwLock;
    use tokenglass_model::{ClientReport, Clock, Outcome, Span, SpanId, Stage};

    use super::*;
    use crate::embedded::evidence::directory::Directory;
    use crate::embedded::schema;

    const CONVERSATION: u64 = 1;

    fn span(id: u64, parent: u64, stage: Stage) -> Evidence {
        let span = Span::new(TraceId::new(1).unwrap(), SpanId::new(id).unwrap(), Clock(0), 0, 9.0);
        Evidence::Span(Span { stage, parent_id: SpanId::new(parent), ..span })
    }

    fn report(number: u64, span: u64) -> ClientReport {
        let mut report =
            ClientReport::new(TurnId::new(number.into()).unwrap(), Timestamp(0), Outcome::Ok);
        (report.trace_id, report.span_id) = (TraceId::new(1), SpanId::new(span));
        report
    }

    /// Takes each piece alone, and returns how many pieces that had assembled.
    fn worker() -> impl FnMut(Evidence) -> usize {
        let db = schema::open_for_writing(Path::new(":memory:")).unwrap();
        let (recent, mut assembler) = (RwLock::default(), Assembler::default());
        move |piece| {
            let mut archive = Archive::new(&db, Directory::open(&db).unwrap(), &recent);
            let pieces = vec![vec![Piece::new(piece).unwrap()]];
            assembler.take(&mut archive, pieces).unwrap().1.assembled
        }
    }

    #[test]
    fn the_last_exchange_of_a_long_conversation_takes_no_more_work_than_the_tenth() {
        let (mut work_for, mut work) = (worker(), Vec::new());
        for number in 1..=60 {
            let root = 10 * number;
            let mut heard = report(number, root);
            heard.marks.audible = Some(900.0);
            let pieces = [
                span(root + 1, CONVERSATION, Stage::Speech),
                span(root + 2, root, Stage::Llm),
                span(root, CONVERSATION, Stage::Exchange),
                Evidence::Client(heard),
                span(root + 3, root, Stage::Tts),
            ];
            work.push(pieces.map(&mut work_for).iter().sum::<usize>());
        }
        assert!(work[9] > 0 && work[9..].iter().all(|&pieces| pieces == work[9]), "{work:?}");
        // The conversation's own span reaches every exchange.
        assert_eq!(work_for(span(CONVERSATION, 0, Stage::Other)), 4 * 60 + 1);
    }

    #[test]
    fn a_page_that_sends_every_turn_under_one_span_costs_the_same_for_each() {
        let mut work_for = worker();
        work_for(span(1, 0, Stage::Llm));
        let work = Vec::from_iter((1..=100).map(|n| work_for(Evidence::Client(report(n, 1)))));
        assert!(work.iter().all(|&pieces| pieces <= 5), "{work:?}");
    }
}
