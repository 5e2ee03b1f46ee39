//! Holds the audio of the utterance under way, and has it transcribed.
//!
//! The endpoint takes only whole files, so a partial transcript is one more request. Partials are
//! asked for only in a pause, where they can change something.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokenglass_export::{count, ms, text};
use tokenglass_voice::SAMPLE_RATE;
use tokio::task::JoinSet;

use crate::Agent;
use crate::services::{ServiceError, Transcript};
use crate::switches::Delays;
use crate::trail::Stage;

/// Speech is noticed a little after it starts.
const LEAD_SAMPLES: usize = SAMPLE_RATE as usize * 2 / 5;
/// The 30 s that Whisper hears at once. Of a longer utterance, the end is kept.
const MOST_SAMPLES: usize = SAMPLE_RATE as usize * 30;
const PARTIAL_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) enum Heard {
    Partial(Transcript),
    Final(Result<Transcript, ServiceError>),
}

/// The requests since the speaker last fell silent.
#[derive(Default)]
struct Pause {
    requests: JoinSet<Option<Heard>>,
    asked_at: Vec<Instant>,
    partials_at: Vec<Instant>,
}

pub(crate) struct Transcriber {
    agent: Arc<Agent>,
    audio: VecDeque<i16>,
    is_in_utterance: bool,
    pause: Option<Pause>,
}

impl Transcriber {
    pub fn new(agent: Arc<Agent>) -> Self {
        Self { agent, audio: VecDeque::new(), is_in_utterance: false, pause: None }
    }

    pub fn push(&mut self, samples: &[i16]) {
        let most = if self.is_in_utterance { MOST_SAMPLES } else { LEAD_SAMPLES };
        self.audio.drain(..self.audio.len().saturating_sub(most));
        self.audio.extend(samples);
    }

    /// The speaker started or went on. `earlier` is the part of the utterance that was cut off.
    pub fn speak(&mut self, earlier: Vec<i16>) {
        earlier.into_iter().rev().for_each(|sample| self.audio.push_front(sample));
        (self.is_in_utterance, self.pause) = (true, None);
    }

    pub fn pause(&mut self) {
        self.pause = Some(Pause::default());
    }

    /// Asks for a partial if one is due. The first `at_once` do not wait for each other.
    pub fn ask_partial(&mut self, at_once: usize, most: usize, delays: Option<Delays>) {
        let Some(pause) = self.pause.as_mut().filter(|_| self.is_in_utterance) else { return };
        let asked = pause.asked_at.len();
        let has_room = asked < most && (asked < at_once || pause.requests.is_empty());
        if has_room && pause.asked_at.last().is_none_or(|at| at.elapsed() >= PARTIAL_INTERVAL) {
            // A partial that fails costs only the head start. The final one reports the fault.
            self.ask(delays, |result| result.ok().map(Heard::Partial));
        }
    }

    /// Ends the utterance, and returns its audio.
    pub fn ask_final(&mut self, delays: Option<Delays>) -> Vec<i16> {
        self.ask(delays, |result| Some(Heard::Final(result)));
        self.is_in_utterance = false;
        std::mem::take(&mut self.audio).into()
    }

    fn ask(
        &mut self,
        delays: Option<Delays>,
        wrap: fn(Result<Transcript, ServiceError>) -> Option<Heard>,
    ) {
        let (agent, audio) = (self.agent.clone(), Vec::from(self.audio.clone()));
        let pause = self.pause.get_or_insert_default();
        pause.asked_at.push(Instant::now());
        pause.requests.spawn(async move { wrap(agent.services.transcribe(&audio, delays).await) });
    }

    /// Absent at once where nothing is on its way.
    pub async fn next(&mut self) -> Option<Heard> {
        let pause = self.pause.as_mut()?;
        loop {
            if let Ok(Some(heard)) = pause.requests.join_next().await? {
                pause.partials_at.extend(matches!(heard, Heard::Partial(_)).then(Instant::now));
                return Some(heard);
            }
        }
    }

    /// Cancels what is still on its way, and returns the `asr` stage, still open.
    pub fn take_stage(&mut self) -> Option<Stage> {
        let Pause { asked_at, partials_at, .. } = self.pause.take()?;
        let mut stage = Stage::new("asr", *asked_at.first()?);
        let wanted_partials = asked_at.len() > 1;
        stage.note([
            ("asr.model", text(Some(&self.agent.settings.asr.model))),
            ("asr.partial_first_ms", ms(partials_at.first().map(|&at| at - stage.start))),
            ("asr.partials", count(wanted_partials.then_some(partials_at.len()))),
        ]);
        Some(stage)
    }
}
