//! Dates the turns, and batches them into requests.

use std::collections::{BTreeMap, VecDeque};
use std::f64::consts::TAU;
use std::fmt::Write;
use std::mem::take;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use tokenglass_model::{DAY_MS, Timestamp};

use crate::beacon;
use crate::options::{Options, Witnesses};
use crate::spans::{self, Span};
use crate::turn::{Calendar, Turn};

/// The default of OpenTelemetry's batch processor.
const SPANS_PER_EXPORT: usize = 512;
const INSTANCES: u64 = 6;
/// Spans are exported in the order in which they end, so a trace is spread over several exports.
/// This is how far the backend's time moves on with each turn.
const MS_BETWEEN_TURNS: f64 = 4.0;

pub static TOLD_TO_STOP: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Default)]
pub struct Counts {
    /// Distinct turns in beacons.
    pub turns: u64,
    pub resent: u64,
    pub spans: u64,
    pub traces: u64,
    pub bytes: u64,
    pub retries: u64,
}

impl Counts {
    pub fn add(&mut self, other: Self) {
        self.turns += other.turns;
        self.resent += other.resent;
        self.spans += other.spans;
        self.traces += other.traces;
        self.bytes += other.bytes;
        self.retries += other.retries;
    }
}

#[derive(Clone, Copy, Default)]
pub enum Route {
    #[default]
    Beacons,
    Traces,
}

#[derive(Default)]
pub struct Request {
    pub route: Route,
    /// Of a beacon, only the turns.
    pub body: Vec<u8>,
    pub counts: Counts,
    pub ledger: String,
}

pub struct Traffic<'a> {
    options: &'a Options,
    calendar: Calendar,
    started: Instant,
    next_turn: u64,
    is_over: bool,
    beacon: Request,
    /// By the number of the turn after which the person says so: their turn's number and date.
    felt_slow: BTreeMap<(u64, u64), f64>,
    /// By the number of the turn after which they end, each with its instance.
    open_spans: BTreeMap<u64, Vec<(usize, Span)>>,
    ended_spans: [Vec<Span>; INSTANCES as usize],
    ready: VecDeque<Request>,
}

pub fn now_ms() -> f64 {
    Timestamp::from(SystemTime::now()).0 as f64
}

impl<'a> Traffic<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            calendar: Calendar { until: options.until.unwrap_or_else(now_ms) },
            started: Instant::now(),
            next_turn: 0,
            is_over: false,
            beacon: Request::default(),
            felt_slow: BTreeMap::new(),
            open_spans: BTreeMap::new(),
            ended_spans: Default::default(),
            ready: VecDeque::new(),
        }
    }

    /// Each turn's report arrives when it ends. Days are three times as busy as nights.
    fn end_of(&self, number: u64) -> f64 {
        let (Some(days), Some(turns)) = (self.options.days, self.options.turns) else {
            return now_ms();
        };
        let days_ago = days * (1.0 - number as f64 / turns as f64);
        self.calendar.until - (days_ago + 0.5 * (TAU * days_ago).sin() / TAU) * DAY_MS as f64
    }

    fn add_turn(&mut self, number: u64) {
        let (ended_at, witnesses) = (self.end_of(number), self.options.witnesses);
        let mut turn = Turn::draw(self.options.seed, number, ended_at, self.calendar);
        if witnesses != Witnesses::Spans {
            if let Some(later) = turn.felt_slow_after {
                self.felt_slow.insert((number + later, number), ended_at);
            }
            self.report(&mut turn, false);
        }
        if witnesses == Witnesses::Spans || (witnesses == Witnesses::Both && turn.is_traced) {
            let instance = (turn.trace_id as u64 % INSTANCES) as usize;
            for span in spans::of(&mut turn) {
                let due = number + (span.end / MS_BETWEEN_TURNS) as u64;
                self.open_spans.entry(due).or_default().push((instance, span));
            }
        }
    }

    fn release_due(&mut self, number: u64) {
        while let Some(due) = self.felt_slow.first_entry().filter(|due| due.key().0 <= number) {
            let ((_, earlier), ended_at) = due.remove_entry();
            self.report(&mut Turn::draw(self.options.seed, earlier, ended_at, self.calendar), true);
        }
        while let Some(due) = self.open_spans.first_entry().filter(|due| *due.key() <= number) {
            for (instance, span) in due.remove() {
                self.ended_spans[instance].push(span);
                if self.ended_spans[instance].len() == SPANS_PER_EXPORT {
                    self.export(instance);
                }
            }
        }
    }

    fn report(&mut self, turn: &mut Turn, felt_slow: bool) {
        let Request { body, counts, ledger, .. } = &mut self.beacon;
        if !body.is_empty() {
            body.push(b',');
        }
        beacon::write(turn, felt_slow, body);
        counts.turns += u64::from(!felt_slow);
        counts.resent += u64::from(felt_slow);
        if self.options.ledger.is_some() {
            _ = writeln!(ledger, "turn {:032x} {}", turn.id, u8::from(felt_slow));
        }
        if counts.turns + counts.resent >= self.options.batch as u64 {
            self.close_beacon();
        }
    }

    fn close_beacon(&mut self) {
        let mut request = take(&mut self.beacon);
        self.beacon.body.reserve(request.body.capacity());
        request.counts.bytes = request.body.len() as u64;
        self.ready.push_back(request);
    }

    fn export(&mut self, instance: usize) {
        let spans = take(&mut self.ended_spans[instance]);
        let body = spans::export(instance, &spans);
        let counts = Counts {
            spans: spans.len() as u64,
            traces: spans.iter().filter(|span| span.is_root).count() as u64,
            bytes: body.len() as u64,
            ..Counts::default()
        };
        let mut ledger = String::new();
        for span in spans.iter().filter(|_| self.options.ledger.is_some()) {
            _ = writeln!(ledger, "span {:032x} {:016x}", span.trace_id, span.id);
        }
        self.ready.push_back(Request { route: Route::Traces, body, counts, ledger });
    }

    /// Sends what is still held, so that every trace ends up whole.
    fn finish(&mut self) {
        self.is_over = true;
        self.release_due(u64::MAX);
        if !self.beacon.body.is_empty() {
            self.close_beacon();
        }
        for instance in 0..self.ended_spans.len() {
            if !self.ended_spans[instance].is_empty() {
                self.export(instance);
            }
        }
    }
}

impl Iterator for Traffic<'_> {
    type Item = Request;

    fn next(&mut self) -> Option<Request> {
        let Options { turns, seconds, rate, .. } = *self.options;
        let is_late = seconds.is_some_and(|most| self.started.elapsed().as_secs_f64() >= most);
        while self.ready.is_empty() && !self.is_over {
            if is_late || TOLD_TO_STOP.load(Ordering::Relaxed) || Some(self.next_turn) == turns {
                self.finish();
            } else {
                self.add_turn(self.next_turn);
                self.release_due(self.next_turn);
                self.next_turn += 1;
            }
        }
        if let Some(rate) = rate {
            let due = Duration::from_secs_f64(self.next_turn as f64 / rate);
            sleep(due.saturating_sub(self.started.elapsed()));
        }
        self.ready.pop_front()
    }
}
