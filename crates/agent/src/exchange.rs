//! One question and its answer, from the end of speech on.

use std::time::{Duration, Instant};

use tokenglass_export::{Span, Value, count, ms, text};
use tokenglass_stream::Outcome;
use tokenglass_voice::Tally;

use crate::spans::Trace;
use crate::switches::Switches;
use crate::trail::{Stage, Trail};

/// Speech that starts this soon after the endpoint is the rest of the same utterance.
const SPLIT_WINDOW: Duration = Duration::from_secs(1);

pub(crate) struct Exchange {
    pub trace: Trace,
    last_voice: Instant,
    released: Instant,
    /// Kept in case the speaker goes on.
    pub audio: Vec<i16>,
    pub question: String,
    /// As much as has been sent.
    pub answer: String,
    pub asr: Option<Stage>,
    /// Of the committed call. A wasted one is only counted, since nobody waited for it.
    pub trail: Trail,
    pub first_audio: Option<Instant>,
    pub end: Option<(Instant, Outcome)>,
}

/// Why an exchange is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Closing {
    /// It had ended, or the page has left.
    Quiet,
    CutIn,
    Split,
}

impl Exchange {
    pub fn new(last_voice: Instant, released: Instant, audio: Vec<i16>) -> Self {
        Self {
            trace: Trace::new(),
            last_voice,
            released,
            audio,
            question: String::new(),
            answer: String::new(),
            asr: None,
            trail: Trail::default(),
            first_audio: None,
            end: None,
        }
    }

    /// Until then it is not known whether the utterance was cut in two.
    pub fn settles_at(&self) -> Instant {
        self.released + SPLIT_WINDOW
    }

    /// `early` counts this exchange's early calls.
    pub fn spans(self, closing: Closing, switches: &Switches, early: Tally) -> Vec<Span> {
        let mut root = Stage { end: self.end, ..Stage::new("e2e", self.last_voice) };
        root.note([
            // An early call's audio is ready before it may be sent.
            ("e2e.first_audio_ms", ms(self.first_audio.map(|at| at - self.last_voice))),
            ("e2e.early_hits", count(Some(early.hits))),
            ("e2e.wasted_calls", count(Some(early.wasted))),
            ("session.id", text(switches.session.as_deref())),
            ("tokenglass.source", text(switches.source.as_deref())),
        ]);
        let end = Some((self.released, Outcome::Ok));
        let mut vad = Stage { end, ..Stage::new("vad", self.last_voice) };
        vad.note([("vad.split", Some(Value::BoolValue(closing == Closing::Split)))]);
        let stages = [vad].into_iter().chain(self.asr).chain(self.trail.stages()).collect();
        let cut = if closing == Closing::Quiet { "cancelled" } else { "interrupted" };
        self.trace.spans(root, stages, cut)
    }
}
