//! What a stream has said about itself.

use std::time::Duration;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Ok,
    Error,
    Truncated,
    Cancelled,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Truncated => "truncated",
            Self::Cancelled => "cancelled",
        }
    }
}

/// How the transport ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Closed,
    Broke,
    /// The reader left.
    Cancelled,
}

/// Counts of tokens. `input` includes `cached`, and `output` includes `reasoning`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    pub input: Option<u64>,
    pub cached: Option<u64>,
    pub output: Option<u64>,
    pub reasoning: Option<u64>,
}

impl Usage {
    /// Counts are running totals, and a later frame may leave some out.
    pub(crate) fn update(&mut self, newer: Self) {
        self.input = newer.input.or(self.input);
        self.cached = newer.cached.or(self.cached);
        self.output = newer.output.or(self.output);
        self.reasoning = newer.reasoning.or(self.reasoning);
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ServerShare {
    pub queue: Option<Duration>,
    pub prefill: Option<Duration>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Facts {
    /// Absent for plain text and for formats that are not known.
    pub dialect: Option<&'static str>,
    pub model: Option<String>,
    pub usage: Usage,
    /// The model engine's own timings.
    pub engine: ServerShare,
    /// What was said in Server-Timing.
    pub backend: ServerShare,
    /// Some of the body could not be read, and may have held anything.
    pub has_hole: bool,
    pub(crate) has_reasoning: bool,
    /// Usage then counts tokens that were not timed.
    pub(crate) has_other_candidates: bool,
    /// Anthropic's tokens written to the cache, which a later frame may leave out.
    pub(crate) cache_writes: u64,
    /// The reply is complete, though usage may still follow.
    pub(crate) is_finished: bool,
    /// Nothing more will follow.
    pub(crate) is_over: bool,
    pub(crate) failure: Option<Outcome>,
}

impl Facts {
    pub fn outcome(&self, ending: Ending) -> Outcome {
        let lacks_its_ending = self.dialect.is_some() && !self.is_finished && !self.has_hole;
        self.failure.unwrap_or(match ending {
            Ending::Closed if lacks_its_ending => Outcome::Truncated,
            Ending::Broke if !self.is_over => Outcome::Truncated,
            Ending::Cancelled if !self.is_finished => Outcome::Cancelled,
            _ => Outcome::Ok,
        })
    }

    pub(crate) fn fail(&mut self) {
        self.failure = Some(Outcome::Error);
    }

    pub(crate) fn end(&mut self) {
        (self.is_finished, self.is_over) = (true, true);
    }

    /// Takes a status in the words that OpenAI and Gemini share.
    pub(crate) fn end_with(&mut self, status: &str) {
        self.end();
        match status {
            "failed" => self.fail(),
            "cancelled" => self.failure = Some(Outcome::Cancelled),
            _ => {}
        }
    }

    /// A prefill of zero is an engine's way of not saying.
    pub(crate) fn set_engine(&mut self, queue: Option<Duration>, prefill: Option<Duration>) {
        if prefill.is_some_and(|prefill| !prefill.is_zero()) {
            self.engine = ServerShare { queue, prefill };
        }
    }
}

/// Absent where the number is negative or absurdly large.
pub(crate) fn from_ms(ms: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(ms / 1000.0).ok()
}
