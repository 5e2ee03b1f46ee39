//! Times one reply. The caller is the clock: each read comes with the time since the request.

use std::time::Duration;

use crate::gaps::GapLog;
use crate::{Ending, Framing, Gaps, Outcome, Output, Parser, ServerShare, Usage, server_timing};

/// A reply that takes less came as one burst, which says nothing of the model's pace.
const SHORTEST_STREAM: Duration = Duration::from_millis(50);

/// What was not measured is absent.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Measurement {
    pub outcome: Outcome,
    /// Without one, any output was plain text or a guess.
    pub dialect: Option<&'static str>,
    pub model: Option<String>,
    pub first_byte: Option<Duration>,
    /// Text, reasoning, a tool call or audio.
    pub first_output: Option<Duration>,
    /// The first text that is not blank.
    pub first_answer: Option<Duration>,
    /// Between the network reads that complete output.
    pub gaps: Option<Gaps>,
    /// (last output - first output) / (tokens - 1)
    pub time_per_token: Option<Duration>,
    pub reply_chars: Option<u64>,
    pub usage: Usage,
    /// The engine's own figures, else those in Server-Timing.
    pub server: ServerShare,
}

pub struct Meter {
    parser: Parser,
    first_byte: Option<Duration>,
    last_read: Duration,
    arrivals: Arrivals,
}

impl Default for Meter {
    fn default() -> Self {
        Self::new(Framing::default())
    }
}

impl Meter {
    pub fn new(framing: Framing) -> Self {
        let (parser, arrivals) = (Parser::new(framing), Arrivals::default());
        Self { parser, first_byte: None, last_read: Duration::ZERO, arrivals }
    }

    /// Takes a Server-Timing header or trailer, with all its lines joined.
    pub fn server_timing(&mut self, list: &str) {
        server_timing::read(list, &mut self.parser.reader.facts.backend);
    }

    /// Bytes that bear the same time are one network read.
    pub fn read(&mut self, at: Duration, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        self.first_byte.get_or_insert(at);
        self.last_read = self.last_read.max(at);
        self.arrivals.add(self.last_read, self.parser.push(bytes));
    }

    pub fn has_output(&self) -> bool {
        self.arrivals.first.is_some()
    }

    /// Some of the body went by unread.
    pub fn lose_track(&mut self) {
        self.parser.reader.facts.has_hole = true;
    }

    pub fn finish(mut self, ending: Ending) -> Measurement {
        if ending == Ending::Closed {
            self.arrivals.add(self.last_read, self.parser.close());
        }
        let is_stream = self.parser.is_stream();
        let (facts, arrivals) = (self.parser.reader.facts, self.arrivals);
        let saw_it_all = is_stream && !facts.has_hole;
        let knows_the_text = facts.dialect.is_some() || (is_stream && arrivals.size > 0);

        // Reasoning that was not streamed was over before the first output.
        let unseen = facts.usage.reasoning.filter(|_| !facts.has_reasoning).unwrap_or(0);
        let tokens = facts.usage.output.and_then(|all| all.checked_sub(unseen));
        let outcome = facts.outcome(ending);
        // In a reply that broke off, the count may be of another moment than the last output.
        let tokens = tokens.filter(|_| outcome == Outcome::Ok && !facts.has_other_candidates);
        Measurement {
            outcome,
            dialect: facts.dialect,
            first_byte: self.first_byte,
            first_output: arrivals.first.filter(|_| is_stream),
            first_answer: arrivals.first_answer.filter(|_| is_stream),
            time_per_token: tokens.filter(|_| saw_it_all).and_then(|n| arrivals.time_per_token(n)),
            reply_chars: (knows_the_text && !facts.has_hole).then_some(arrivals.answer_chars),
            gaps: arrivals.gaps.summary().filter(|_| saw_it_all),
            usage: facts.usage,
            server: ServerShare {
                queue: facts.engine.queue.or(facts.backend.queue),
                prefill: facts.engine.prefill.or(facts.backend.prefill),
            },
            model: facts.model,
        }
    }
}

#[derive(Default)]
struct Arrivals {
    first: Option<Duration>,
    first_answer: Option<Duration>,
    last: Duration,
    gaps: GapLog,
    size: usize,
    size_of_first: usize,
    answer_chars: u64,
}

impl Arrivals {
    fn add(&mut self, at: Duration, output: &Output) {
        if output.size == 0 {
            return;
        }
        if *self.first.get_or_insert(at) == at {
            self.size_of_first += output.size;
        } else if at > self.last {
            self.gaps.add(at - self.last);
        }
        self.last = at;
        self.size += output.size;
        if !output.answer.is_empty() {
            self.first_answer.get_or_insert(at);
            self.answer_chars += output.answer.chars().count() as u64;
        }
    }

    fn time_per_token(&self, tokens: u64) -> Option<Duration> {
        let streaming = self.last - self.first?;
        if streaming < SHORTEST_STREAM || self.size_of_first > self.size / 2 {
            return None;
        }
        streaming.checked_div(tokens.checked_sub(1)?.try_into().ok()?)
    }
}
